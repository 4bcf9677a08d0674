//! Input that breaks the rules.

use super::*;

#[test]
fn a_damaged_serialisation_is_refused() {
    let child = in_child(&[], || {
        without_validation("the input is bad on purpose");
        let gpu = Gpu::new();
        let saved = serialise(&gpu, gpu.structure(&[gpu.triangles(&tiles(&shuffled_grid(100, 1)))]));
        let structure = gpu.blank_structure(Level::BOTTOM_LEVEL, saved[DESERIALISED_SIZE]);
        let restore = |word: usize, flipped: u64| {
            let mut damaged = saved.clone();
            damaged[word] ^= flipped;
            let info = deserialisation(damaged.as_ptr() as u64, structure);
            raw!(gpu.structures().copy_memory_to_acceleration_structure(Default::default(), &info))
        };
        assert_eq!(restore(0, 0), Ok(()));
        for word in [0, 3, SERIALISED_SIZE, DESERIALISED_SIZE, ADDRESS_COUNT, ADDRESSES, 40, saved.len() - 1]
        {
            assert_eq!(
                [1, 1 << 40].map(|bit| restore(word, bit)),
                [Err(vk::Result::ERROR_UNKNOWN); 2],
                "{word}"
            );
        }
        let mut damaged = saved.clone();
        damaged[100] ^= 1;
        let info = deserialisation(aligned(&gpu, &damaged).1, structure);
        gpu.submit(
            gpu.record(|cmd| raw!(gpu.structures().cmd_copy_memory_to_acceleration_structure(*cmd, &info))),
        )
    });
    assert_eq!(child.result, "Err(ERROR_DEVICE_LOST)");
    let count = |words| child.stderr.lines().filter(|line| line.contains(words)).count();
    assert_eq!([count("another driver or release"), count("is damaged")], [4, 13], "{}", child.stderr);
}

#[test]
fn a_build_that_does_not_fit_or_has_no_source_is_refused() {
    let child = in_child(&[], || {
        without_validation("the input is bad on purpose");
        let (gpu, triangles) = (Gpu::new(), tiles(&shuffled_grid(100, 1)));
        let build = gpu.prepare_build(&[gpu.triangles(&triangles)], Flags::ALLOW_UPDATE);
        let small = Build { structure: gpu.blank_structure(Level::BOTTOM_LEVEL, 1024), ..build.clone() };
        let mut huge = build.clone();
        huge.ranges[0].primitive_count = u32::MAX;
        [small, build.update(), huge].map(|build| {
            raw!(gpu.structures().build_acceleration_structures(
                Default::default(),
                &[build.info()],
                &[&build.ranges]
            ))
        })
    });
    assert_eq!(child.result, format!("{:?}", [Err::<(), _>(vk::Result::ERROR_UNKNOWN); 3]));
    let lines: Vec<_> = child.stderr.lines().collect();
    assert_eq!(lines.len(), 3, "{lines:?}");
    for (line, cause) in lines.iter().zip(["has only 1024", "has not been built", "maxPrimitiveCount"]) {
        assert!(line.contains(cause), "{line}");
    }
}

#[test]
fn a_singular_instance_is_missed() {
    without_validation("the input is bad on purpose");
    let gpu = Gpu::new();
    let tile = gpu.structure(&[gpu.triangles(&[around([0.0; 2], 1.0, 0.0)])]);
    let placed = |entry: f32| Placement { transform: [[entry; 4]; 3], ..tile.placed() };
    let scene = gpu.scene(&[
        placed(0.0),
        placed(1.0),
        placed(f32::NAN),
        placed(f32::INFINITY),
        tile.placed().moved([0.0, 0.0, 9.0]),
    ]);
    assert_eq!(probe_scene(&gpu, scene, &[[0.0; 2], [5.0; 2]]), [Some([4, 0, 0]), None]);
}

#[test]
fn checked_mode_reports_instances_of_what_is_gone_or_was_never_built() {
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        without_validation("the input is bad on purpose");
        let gpu = Gpu::new();
        let tile = || gpu.structure(&[gpu.triangles(&[around([0.0; 2], 1.0, 0.0)])]);
        let (good, blank) = (tile().placed(), gpu.blank_structure(Level::BOTTOM_LEVEL, 1024).placed());
        let placements = gpu.buffer(&[good, blank]);
        let build =
            gpu.prepare_build(&[Geometry::instances_at(placements.address(), 2, false)], Flags::empty());
        build.run();
        placements.write(&[gpu.briefly(|| tile().placed()), good]);
        build.run();
    });
    let lines: Vec<_> = child.stderr.lines().collect();
    assert_eq!(lines.len(), 2, "{lines:?}");
    assert!(
        lines[0].contains("instance 1 of a build") && lines[0].contains("has not been built"),
        "{lines:?}"
    );
    assert!(
        lines[1].contains("instance 0 of a build") && lines[1].contains("has been destroyed"),
        "{lines:?}"
    );
}

#[test]
fn checked_mode_stops_a_build_whose_input_lies_in_no_buffer() {
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        without_validation("the input is bad on purpose");
        let attempt = |indices: [u32; 6], count: usize, scratch_offset: u64| {
            let gpu = Gpu::new();
            let mut geometry = gpu.triangles(&[around([0.0; 2], 1.0, 0.0); 2]);
            geometry.raw.geometry.triangles.index_type = vk::IndexType::UINT32;
            geometry.raw.geometry.triangles.index_data.device_address = gpu.input(&indices);
            geometry.range.primitive_count = count as u32;
            let mut build = gpu.prepare_build(&[geometry], Flags::empty());
            build.base.scratch_data.device_address =
                raw!(build.base.scratch_data.device_address) + scratch_offset;
            gpu.submit(gpu.record(|cmd| build.record(cmd))).is_ok()
        };
        let good = [0, 1, 2, 3, 4, 5];
        [
            attempt(good, 2, 0),
            attempt(good, 3, 0),
            attempt([0, 1, 2, 3, 4, 6], 2, 0),
            attempt(good, 2, 1 << 50),
        ]
    });
    assert_eq!(child.result, "[true, false, false, false]");
    let lines: Vec<_> = child.stderr.lines().collect();
    let causes = [
        "indices in geometry 0 of a build: 36 bytes",
        "vertices in geometry 0 of a build: 84 bytes",
        "scratch memory",
    ];
    assert!(
        lines.len() == 3 && lines.iter().zip(causes).all(|(line, cause)| line.contains(cause)),
        "{lines:?}"
    );
}
