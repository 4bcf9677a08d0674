//! Launches, callable shaders, payloads and recursion.

use super::*;

#[test]
fn each_invocation_runs_once_in_all_three_kinds_of_launch() {
    let gpu = Gpu::new();
    let maintenance = gpu.extension(ash::khr::ray_tracing_maintenance1::Device::new);
    let (data, world) = (gpu.zeros::<u32>(2200), gpu.scene(&[]));
    let source =
        shader("layout(shaderRecordEXT) buffer Record { uint bias; };", "atomicAdd(data[i], i + bias);");
    let rays =
        gpu.ray_groups(&[data.storage(), world.binding()]).general(GENERATION, &source).record(&[7]).build();
    let [generation, miss, hit, callable] = &rays.tables;
    for size in [[37, 19, 3], [1, 300, 1], [1000, 1, 1], [1, 1, 270], [300, 3, 2], [5, 0, 5]] {
        let mut command = vec![generation.device_address, generation.size, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        command.extend([u64::from(size[0]) | u64::from(size[1]) << 32, size[2].into()]);
        let address = gpu.buffer(&command).address();
        data.write(&[0u32; 2200]);
        gpu.run(|cmd| {
            cmd.trace_rays(&rays, size);
            cmd.barrier();
            raw!(gpu.ray_commands().cmd_trace_rays_indirect(
                *cmd,
                generation,
                miss,
                hit,
                callable,
                address + 88
            ));
            cmd.barrier();
            raw!(maintenance.cmd_trace_rays_indirect2(*cmd, address));
        });
        let count: u32 = size.iter().product();
        assert_eq!(data.read::<u32>(), each(2200, |i| if i < count { 3 * (i + 7) } else { 0 }), "{size:?}");
    }
}

#[test]
fn callables_are_chosen_in_divergent_loops_and_read_their_records() {
    let gpu = Gpu::new();
    let caller = shader(
        "layout(location = 0) callableDataEXT uint value;",
        "value = i;
        uint kept = 3 * i;
        for (uint n = 0; n < i % 7; n++) {
            if ((i + n) % 5 == 0) continue;
            executeCallableEXT((i + n) % 3, 0);
            kept ^= value;
            if (i % 11 == 0) return;
        }
        data[i] = value + kept;",
    );
    let given = "layout(location = 0) callableDataInEXT uint value;
        layout(shaderRecordEXT) buffer Record { uint factors[2]; };";
    let (add, multiply) = (shader(given, "value += factors[i & 1];"), shader(given, "value *= factors[0];"));
    let found = launch(&gpu, gpu.scene(&[]), 600, |rays| {
        let rays = rays.general(GENERATION, &caller).general(CALLABLE, &add).record(&[10, 20]);
        rays.general(CALLABLE, &multiply).record(&[3]).general(CALLABLE, &add).record(&[500, 600])
    });
    let expected = |i: u32| {
        let (mut value, mut kept) = (i, 3 * i);
        for n in (0..i % 7).filter(|n| !(i + n).is_multiple_of(5)) {
            value = [value + 10 + 10 * (i & 1), value * 3, value + 500 + 100 * (i & 1)][(i + n) as usize % 3];
            kept ^= value;
            if i.is_multiple_of(11) {
                return 0;
            }
        }
        value + kept
    };
    assert_eq!(found, each(600, expected));
}

#[test]
fn large_and_mixed_payloads_keep_their_bits() {
    let gpu = Gpu::new();
    let ty =
        "struct Mixed { bool flag; uint16_t small; double wide; uint bits; float nan; uvec3 many[200]; };";
    let caller = shader(
        &format!("{ty} layout(location = 0) callableDataEXT Mixed d;"),
        "d.flag = i % 2 == 0; d.small = uint16_t(i); d.wide = i + 0.5lf; d.bits = ~i; d.nan = sqrt(-1.0 - i);
        for (uint n = 0; n < 200; n++) d.many[n] = uvec3(n, i, ~n);
        if (i % 3 != 0) executeCallableEXT(0, 0);
        data[i] = d.many[i].x + ~d.many[199 - i].z;",
    );
    let callee = shader(
        &format!("{ty} layout(location = 0) callableDataInEXT Mixed d;"),
        "if (d.bits == ~i && floatBitsToUint(d.nan) == 0x7fc00000)
            d.many[i].x += d.many[7].y + uint(d.flag) + d.small + uint(2 * d.wide);",
    );
    let found =
        launch(&gpu, gpu.scene(&[]), 50, |rays| rays.general(GENERATION, &caller).general(CALLABLE, &callee));
    assert_eq!(found, each(50, |i| 199 + if i % 3 != 0 { 4 * i + 1 + (1 - i % 2) } else { 0 }));
}

#[test]
fn a_second_incoming_payload_serves_a_shader_s_own_ray() {
    without_validation("Vulkan allows one incoming payload, but renderers have two");
    let gpu = Gpu::new();
    let first = shader(PAYLOAD, "payload = i; trace(0, 0, 0); data[i] = payload;");
    let shadow = "layout(location = 1) rayPayloadInEXT uvec2 shadow;";
    let lit = shader(
        &format!("{GIVEN} {shadow}"),
        "shadow = uvec2(100, 200);
        traceRayEXT(world, 0, 0xff, 0, 0, 1, vec3(0), 0.0, vec3(1), 1.0, 1);
        payload += shadow.x + shadow.y;",
    );
    let found = launch(&gpu, gpu.scene(&[]), 9, |rays| {
        let rays = rays.general(GENERATION, &first).general(MISS, &lit);
        let rays = rays.general(MISS, &shader(shadow, "shadow.y += i;"));
        rays.with(|rays| rays.info.max_pipeline_ray_recursion_depth = 2)
    });
    assert_eq!(found, each(9, |i| 300 + 2 * i));
}

#[test]
fn recursion_goes_31_deep_from_a_thread_with_a_small_stack() {
    let work = || {
        let gpu = Gpu::new();
        let first = shader(PAYLOAD, "payload = i % 31; trace(0, 0, 0); data[i] = payload;");
        let again = shader(
            GIVEN,
            "uint own[100], left = payload;
            for (uint n = 0; n < 100; n++) own[(n + i) % 100] = n + left;
            payload = left - 1;
            if (left > 0) trace(0, 0, 0); else payload = 0;
            payload += own[(i + 2) % 100];",
        );
        let triangles: Vec<_> = (0..40).map(|n| triangle(2 * n, 1.0)).collect();
        launch(&gpu, scene_of(&gpu, &[gpu.triangles(&triangles)]), 80, |rays| {
            let rays = rays.general(GENERATION, &first).general(MISS, &again).general(CLOSEST_HIT, &again);
            rays.with(|rays| rays.info.max_pipeline_ray_recursion_depth = 31)
        })
    };
    let found = std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
    assert_eq!(found, each(80, |i| (0..=i % 31).map(|left| left + 2).sum()));
}

#[test]
fn a_caller_and_its_callee_each_have_the_subgroup_size_that_they_require() {
    const PLACE: &str = "(gl_SubgroupSize << 8 | subgroupAdd(1u) << 4 | gl_SubgroupInvocationID)";
    let place = |size: u32, rank: u32| size << 8 | size.min(8) << 4 | (rank % size.min(8));
    let caller = shader(
        "layout(location = 0) callableDataEXT uint value;",
        &format!(
            "uint own = {PLACE}; value = 0; if (i % 2 == 1) executeCallableEXT(0, 0); data[i] = own << 16 | value;"
        ),
    );
    let callee = shader("layout(location = 0) callableDataInEXT uint value;", &format!("value = {PLACE};"));
    let gpu = Gpu::new();
    for sizes in [[4, 64], [32, 4]] {
        let required = sizes.map(|size| {
            vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default().required_subgroup_size(size)
        });
        let found = launch(&gpu, gpu.scene(&[]), 80, |rays| {
            rays.general(GENERATION, &caller).general(CALLABLE, &callee).with(|rays| {
                for (stage, required) in rays.stages.iter_mut().zip(&required) {
                    stage.p_next = std::ptr::from_ref(required).cast();
                }
            })
        });
        assert_eq!(found, each(80, |i| place(sizes[0], i) << 16 | (i % 2 * place(sizes[1], i / 2))));
    }
}
