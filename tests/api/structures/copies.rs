//! Clones, compaction and serialisation.

use vk::{
    AccelerationStructureCompatibilityKHR as Compatibility, CopyAccelerationStructureModeKHR as Mode,
    QueryType,
};

use super::*;

#[test]
fn a_copy_fits_the_queried_size_and_can_be_updated() {
    let (gpu, [before, after]) = (Gpu::new(), [1, 2].map(|seed| shuffled_grid(500, seed)));
    let sizes =
        [QueryType::ACCELERATION_STRUCTURE_SIZE_KHR, QueryType::ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR];
    for (mode, ty) in [Mode::CLONE, Mode::COMPACT].into_iter().zip(sizes) {
        let vertices = gpu.buffer(&tiles(&before));
        let flags = Flags::ALLOW_UPDATE | Flags::ALLOW_COMPACTION;
        let build = gpu.prepare_build(&[Geometry::triangles_at(vertices.address(), 500)], flags);
        let size = property(&gpu, build.run(), ty);
        assert!(size < build.sizes.acceleration_structure_size);
        let structure = gpu.blank_structure(Level::BOTTOM_LEVEL, size);
        let info = vk::CopyAccelerationStructureInfoKHR::default()
            .src(build.structure.raw)
            .dst(structure.raw)
            .mode(mode);
        gpu.run(|cmd| raw!(gpu.structures().cmd_copy_acceleration_structure(*cmd, &info)));
        build.structure.buffer.write(&vec![0u8; size as usize]);
        assert_eq!(probe(&gpu, structure, &before), each_primitive(500));
        vertices.write(&tiles(&after));
        assert_eq!(probe(&gpu, Build { structure, ..build }.update().run(), &after), each_primitive(500));
    }
}

#[test]
fn a_serialised_scene_is_restored_on_another_device() {
    let points = shuffled_grid(60, 3);
    let (bottom, mut top, old_address) = {
        let gpu = Gpu::new();
        let bottom = gpu.structure(&[gpu.triangles(&tiles(&points))]);
        let inactive = Placement { reference: 0, ..bottom.placed() };
        let top = gpu.scene(&[bottom.placed().moved([50.0, 0.0, 0.0]), inactive, bottom.placed()]);
        let counts = [bottom, top].map(|structure| {
            property(
                &gpu,
                structure,
                QueryType::ACCELERATION_STRUCTURE_SERIALIZATION_BOTTOM_LEVEL_POINTERS_KHR,
            )
        });
        let [saved_bottom, saved_top] = [bottom, top].map(|structure| serialise(&gpu, structure));
        assert_eq!([saved_bottom[ADDRESS_COUNT], saved_top[ADDRESS_COUNT]], counts);
        assert_eq!((counts[0], saved_top[SERIALISED_SIZE]), (0, 8 * saved_top.len() as u64));
        (saved_bottom, saved_top, bottom.address())
    };
    let gpu = Gpu::new();
    let new_bottom = gpu.blank_structure(Level::BOTTOM_LEVEL, bottom[DESERIALISED_SIZE]);
    let new_top = gpu.blank_structure(Level::TOP_LEVEL, top[DESERIALISED_SIZE]);
    let count = top[ADDRESS_COUNT] as usize;
    for address in top[ADDRESSES..][..count].iter_mut().filter(|address| **address != 0) {
        assert_eq!(std::mem::replace(address, new_bottom.address()), old_address);
    }
    // A top level may be restored first.
    for (words, structure) in [(top, new_top), (bottom, new_bottom)] {
        let info = deserialisation(aligned(&gpu, &words).1, structure);
        gpu.run(|cmd| raw!(gpu.structures().cmd_copy_memory_to_acceleration_structure(*cmd, &info)));
    }
    assert_eq!(
        probe_scene(&gpu, new_top, &points),
        (0..60).map(|index| Some([2, 0, index])).collect::<Vec<_>>()
    );
}

#[test]
fn another_version_is_incompatible() {
    let gpu = Gpu::new();
    let version: [u8; 32] = bytemuck::cast(*serialise(&gpu, gpu.structure(&[])).first_chunk::<4>().unwrap());
    assert_eq!(version[..16], gpu.instance.extended::<vk::PhysicalDeviceIDProperties>().driver_uuid);
    let ask = |version: &[u8; 32]| {
        let info = vk::AccelerationStructureVersionInfoKHR::default().version_data(version);
        raw!(gpu.structures().get_device_acceleration_structure_compatibility(&info))
    };
    assert_eq!(ask(&version), Compatibility::COMPATIBLE);
    for byte in [0, 15, 16, 31] {
        let mut other = version;
        other[byte] ^= 1;
        assert_eq!(ask(&other), Compatibility::INCOMPATIBLE);
    }
}

#[test]
fn a_replayed_structure_has_the_address_that_was_captured() {
    without_validation("the last replay leaves out the memory, as the conformance suite does");
    let gpu = Gpu::new();
    let create = |(memory_address, address): (u64, u64)| {
        let info = vk::BufferCreateInfo::default()
            .flags(vk::BufferCreateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY)
            .usage(
                vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR
                    | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS,
            );
        let buffer = gpu.own(raw!(gpu.create_buffer(&info.size(4096), None)), ash::Device::destroy_buffer);
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(
            vk::MemoryAllocateFlags::DEVICE_ADDRESS | vk::MemoryAllocateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY,
        );
        let mut place =
            vk::MemoryOpaqueCaptureAddressAllocateInfo::default().opaque_capture_address(memory_address);
        let needs = vk::MemoryAllocateInfo::default()
            .allocation_size(4096)
            .push_next(&mut flags)
            .push_next(&mut place);
        let memory = gpu.own(raw!(gpu.allocate_memory(&needs, None)), ash::Device::free_memory);
        raw!(gpu.bind_buffer_memory(buffer, memory, 0)).unwrap();
        let info = vk::AccelerationStructureCreateInfoKHR::default()
            .create_flags(vk::AccelerationStructureCreateFlagsKHR::DEVICE_ADDRESS_CAPTURE_REPLAY)
            .ty(Level::GENERIC)
            .device_address(address);
        let structure = raw!(
            gpu.structures().create_acceleration_structure(&info.buffer(buffer).offset(512).size(1024), None)
        )
        .unwrap();
        let address = gpu.structure_address(structure);
        raw!(gpu.structures().destroy_acceleration_structure(structure, None));
        let memory = vk::DeviceMemoryOpaqueCaptureAddressInfo::default().memory(memory);
        (raw!(gpu.get_device_memory_opaque_capture_address(&memory)), address)
    };
    let captured = gpu.briefly(|| create((0, 0)));
    assert!(captured.1.is_multiple_of(256) && create((0, 0)).1 != captured.1);
    assert_eq!(gpu.briefly(|| create(captured)), captured);
    assert_eq!(create((0, captured.1)).1, captured.1);
}
