//! Commands on the host, and their deferral.

use vk::Handle as _;

use super::*;

#[test]
fn the_host_builds_and_copies_what_the_device_traces() {
    without_validation(
        "the layer takes a structure that the host has deserialised for one that was never built",
    );
    let (gpu, points) = (Gpu::new(), shuffled_grid(300, 1));
    let (commands, triangles, now) = (gpu.structures(), tiles(&points), vk::DeferredOperationKHR::null());
    let build = |geometry| {
        let mut build = gpu.prepare_build(&[geometry], Flags::empty());
        let mut scratch = vec![0u8; build.sizes.build_scratch_size as usize + 1];
        build.base.scratch_data.host_address = scratch[1..].as_mut_ptr().cast();
        raw!(commands.build_acceleration_structures(now, &[build.info()], &[&build.ranges])).unwrap();
        build.structure
    };
    let built = build(Geometry::triangles_at(triangles.as_ptr() as u64, 300));

    let (ty, mut size) = (vk::QueryType::ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR, [0; 8]);
    raw!(commands.write_acceleration_structures_properties(&[built.raw], ty, &mut size, 8)).unwrap();
    let mut saved = vec![0u128; u64::from_ne_bytes(size).div_ceil(16) as usize];
    let info = vk::CopyAccelerationStructureToMemoryInfoKHR::default()
        .src(built.raw)
        .dst(vk::DeviceOrHostAddressKHR { host_address: saved.as_mut_ptr().cast() })
        .mode(vk::CopyAccelerationStructureModeKHR::SERIALIZE);
    raw!(commands.copy_acceleration_structure_to_memory(now, &info)).unwrap();
    let size = bytemuck::cast_slice::<_, u64>(&saved)[DESERIALISED_SIZE];
    let [restored, clone] = [(); 2].map(|()| gpu.blank_structure(Level::BOTTOM_LEVEL, size));
    raw!(
        commands
            .copy_memory_to_acceleration_structure(now, &deserialisation(saved.as_ptr() as u64, restored))
    )
    .unwrap();
    let info = vk::CopyAccelerationStructureInfoKHR::default().src(restored.raw).dst(clone.raw);
    raw!(commands.copy_acceleration_structure(now, &info)).unwrap();

    let placements = [Placement { reference: clone.raw.as_raw(), ..clone.placed() }];
    let top = build(Geometry::instances_at(placements.as_ptr() as u64, 1, false));
    assert_eq!(probe_scene(&gpu, top, &points), each_primitive(300));
}

#[test]
fn a_deferred_build_waits_to_be_joined() {
    let (gpu, points) = (Gpu::new(), shuffled_grid(300, 2));
    let (deferral, triangles) =
        (gpu.extension(ash::khr::deferred_host_operations::Device::new), tiles(&points));
    let operation = raw!(deferral.create_deferred_operation(None)).unwrap();
    let state = || {
        raw!((
            deferral.get_deferred_operation_result(operation),
            deferral.get_deferred_operation_max_concurrency(operation)
        ))
    };
    assert_eq!(state(), (Ok(()), 0));

    let mut build =
        gpu.prepare_build(&[Geometry::triangles_at(triangles.as_ptr() as u64, 300)], Flags::empty());
    let mut scratch = vec![0u8; build.sizes.build_scratch_size as usize];
    build.base.scratch_data.host_address = scratch.as_mut_ptr().cast();
    let (infos, ranges) = ([build.info()], [build.ranges.as_ptr()]);
    let start = gpu.structures().fp().build_acceleration_structures_khr;
    assert_eq!(
        raw!(start(gpu.handle(), operation, 1, infos.as_ptr(), ranges.as_ptr())),
        vk::Result::OPERATION_DEFERRED_KHR
    );
    assert_eq!(state(), (Err(vk::Result::NOT_READY), 1));
    let outcomes = std::thread::scope(|scope| {
        [(); 3]
            .map(|()| scope.spawn(|| raw!(deferral.deferred_operation_join(operation))))
            .map(|thread| thread.join().unwrap())
    });
    assert!(outcomes.contains(&Ok(())));
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Ok(()) | Err(vk::Result::THREAD_DONE_KHR))));
    assert_eq!(state(), (Ok(()), 0));
    raw!(deferral.destroy_deferred_operation(operation, None));
    assert_eq!(probe(&gpu, build.structure, &points), each_primitive(300));
}
