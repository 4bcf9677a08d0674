//! What shaders are told of hits, and what they decide.

use super::*;

const SEE_THROUGH: vk::GeometryFlagsKHR = vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION;

#[test]
fn a_closest_hit_shader_gets_every_built_in() {
    let gpu = Gpu::new();
    let geometries =
        [gpu.triangles(&[triangle(50, 1.0)]), gpu.triangles(&[triangle(60, 1.0), triangle(0, 2.0)])];
    let bottom =
        gpu.prepare_build(&geometries, vk::BuildAccelerationStructureFlagsKHR::ALLOW_DATA_ACCESS).run();
    let transform = [[2.0, 0.0, 0.0, 1.0], [0.0, 4.0, 0.0, -1.0], [0.0, 0.0, 0.5, 3.0]];
    let placed = Placement {
        transform,
        custom_index_and_mask: 0x0f00_0063,
        record_offset_and_flags: 1,
        ..bottom.placed()
    };
    let world = gpu.scene(&[bottom.placed().moved([0.0, 100.0, 0.0]), placed]);
    // The record is 1 + 2 + 1 * 2. The operands' high bits do not count.
    let first = shader(
        PAYLOAD,
        "traceRayEXT(world, gl_RayFlagsOpaqueEXT, 0x135, 0x12, 0x22, 0, vec3(2, 0, -1), 0.5, vec3(0, 0, 2), 9.0, 0);",
    );
    let hit = shader(
        "hitAttributeEXT vec2 weights; layout(shaderRecordEXT) buffer Record { uint number; };
        uint at = 0; void put(vec3 v) { for (int n = 0; n < 3; n++) data[at++] = floatBitsToUint(v[n]); }",
        "put(gl_WorldRayOriginEXT); put(gl_WorldRayDirectionEXT); put(gl_ObjectRayOriginEXT);
        put(gl_ObjectRayDirectionEXT); put(vec3(gl_RayTminEXT, gl_HitTEXT, number)); put(vec3(weights, gl_HitKindEXT));
        put(vec3(gl_InstanceID, gl_InstanceCustomIndexEXT, gl_GeometryIndexEXT));
        put(vec3(gl_PrimitiveID, gl_IncomingRayFlagsEXT, gl_CullMaskEXT));
        put(gl_ObjectToWorldEXT * vec4(1, 2, 4, 1)); put(gl_WorldToObjectEXT * vec4(3, 7, 5, 1));
        for (int n = 0; n < 3; n++) put(gl_HitTriangleVertexPositionsEXT[n]);",
    );
    let data = gpu.zeros::<[f32; 3]>(13);
    let rays = gpu.ray_groups(&[data.storage(), world.binding()]).general(GENERATION, &first);
    let rays = (0..5).fold(rays, |rays, _| rays.group(&[])).general(CLOSEST_HIT, &hit).record(&[77]).build();
    gpu.run(|cmd| cmd.trace_rays(&rays, [1; 3]));
    // The triangle's normal, by the right hand, points along the ray: it is seen from behind.
    let expected = [
        [[2.0, 0.0, -1.0], [0.0, 0.0, 2.0], [0.5, 0.25, -8.0], [0.0, 0.0, 4.0], [0.5, 2.5, 77.0]].as_slice(),
        &[[0.5, 0.25, 255.0], [1.0, 99.0, 1.0], [1.0, 1.0, 53.0], [3.0, 7.0, 5.0], [1.0, 2.0, 4.0]],
        &triangle(0, 2.0),
    ];
    assert_eq!(data.read::<[f32; 3]>(), expected.concat());
}

#[test]
fn each_of_many_instances_finds_its_own_record() {
    let gpu = Gpu::new();
    let bottom = gpu.structure(&[gpu.triangles(&[triangle(0, 1.0)])]);
    let placed = |i: u32| Placement {
        record_offset_and_flags: i * 64 % 129,
        ..bottom.placed().moved([i as f32, 0.0, 0.0])
    };
    let world = gpu.scene(&(0..300).map(placed).collect::<Vec<_>>());
    let hit = shader("layout(shaderRecordEXT) buffer Record { uint number; };", "data[i] = number;");
    let found = launch(&gpu, world, 300, |rays| {
        let rays = rays.general(GENERATION, &shader(PAYLOAD, "trace(0, 0, 0);")).general(CLOSEST_HIT, &hit);
        (1..129).fold(rays, |rays, number| rays.again().record(&[number]))
    });
    assert_eq!(found, each(300, |i| i * 64 % 129));
}

#[test]
fn any_hit_shaders_ignore_accept_and_terminate() {
    let gpu = Gpu::new();
    let walls = [3.0, 1.0, 5.0, 2.0, 4.0].map(wall);
    let first = shader(PAYLOAD, "payload = 0; trace(0, 0, 0); data[i] = payload;");
    // Each accepts the walls in its five low bits. From 32 on, the first of those that it meets ends the ray.
    let any = shader(
        &format!("{GIVEN} void pass() {{ ignoreIntersectionEXT; }}"),
        "if ((i >> uint(gl_HitTEXT - 0.5) & 1) == 0) pass();
        if (i >= 32) { payload += 0x100 + (uint(gl_HitTEXT + 0.5) << 4); terminateRayEXT; }",
    );
    let closest = shader(GIVEN, "payload += uint(gl_HitTEXT + 0.5);");
    let found = launch(&gpu, scene_of(&gpu, &[gpu.triangles(&walls).flags(SEE_THROUGH)]), 64, |rays| {
        let rays =
            rays.general(GENERATION, &first).general(MISS, &shader(GIVEN, "payload += uint(gl_RayTmaxEXT);"));
        rays.group(&[(ANY_HIT, &any), (CLOSEST_HIT, &closest)])
    });
    assert_eq!(found[..33], each(33, |i| if i % 32 == 0 { 100 } else { i.trailing_zeros() + 1 }));
    for (i, &payload) in found.iter().enumerate().skip(33) {
        let t = payload & 0xf;
        assert!(payload == 0x100 + 0x11 * t && i >> (t - 1) & 1 == 1, "{i}: {payload:#x}");
    }
}

#[test]
fn intersection_shaders_report_with_attributes_and_hear_the_verdict() {
    let gpu = Gpu::new();
    let attributes = "struct Mark { uint8_t bytes[9]; uint16_t small; double wide; float last[2]; };
        hitAttributeEXT Mark mark;";
    let intersection = shader(
        attributes,
        "float ts[6] = {200, 9, 0.25, 7, 8, 6};
        for (uint n = 0; n < 6; n++) {
            for (uint k = 0; k < 9; k++) mark.bytes[k] = uint8_t(n + k);
            mark.small = uint16_t(i); mark.wide = n; mark.last[1] = ts[n];
            if (reportIntersectionEXT(ts[n], n) && gl_RayTmaxEXT == ts[n]) data[i] |= 1 << n;
        }",
    );
    let any = shader(
        attributes,
        "if (mark.last[1] != gl_HitTEXT || gl_HitKindEXT == i % 6) ignoreIntersectionEXT;",
    );
    let closest = shader(
        attributes,
        "if (mark.small == i && mark.wide == gl_HitKindEXT) data[i] |= uint(mark.bytes[8]) << 8 | uint(gl_HitTEXT) << 16;",
    );
    let boxes = gpu.boxes(&[[[-1.0, -1.0, 1.0], [400.0, 1.0, 10.0]]]).flags(SEE_THROUGH);
    let first = shader(PAYLOAD, "trace(i < 300 ? 0 : gl_RayFlagsOpaqueEXT, 0, 0);");
    let found = launch(&gpu, scene_of(&gpu, &[boxes]), 330, |rays| {
        let hit = [(INTERSECTION, &*intersection), (ANY_HIT, &*any), (CLOSEST_HIT, &*closest)];
        rays.general(GENERATION, &first).group(&hit)
    });
    let expected = |i: u32| {
        let (mut accepted, mut closest) = (0, (100, 0));
        for (n, t) in [(1, 9), (3, 7), (4, 8), (5, 6)] {
            if t <= closest.0 && (i >= 300 || n != i % 6) {
                (accepted, closest) = (accepted | 1 << n, (t, n));
            }
        }
        accepted | (closest.1 + 8) << 8 | closest.0 << 16
    };
    assert_eq!(found, each(330, expected));
}

#[test]
fn flags_of_pipelines_and_rays_skip_primitives_and_shaders() {
    use vk::PipelineCreateFlags as Flags;
    let gpu = Gpu::new();
    let boxes = gpu.structure(&[gpu.boxes(&[[[1.0, 0.0, 1.0], [3.0, 1.0, 2.0]]])]);
    let triangles = gpu.structure(&[gpu.triangles(&[triangle(0, 3.0), triangle(1, 3.0), triangle(3, 3.0)])]);
    let world = gpu.scene(&[triangles.placed(), Placement { record_offset_and_flags: 1, ..boxes.placed() }]);
    let first = shader(
        PAYLOAD,
        "payload = 9; trace(i == 3 ? gl_RayFlagsSkipClosestHitShaderEXT : 0, 0, 0); data[i] = payload;",
    );
    let [miss, face, solid] = [0, 1, 2].map(|number| shader(GIVEN, &format!("payload = {number};")));
    let report = shader("", "reportIntersectionEXT(1.5, 0);");
    for (flags, expected) in [
        (Flags::empty(), [1, 2, 2, 9]),
        (Flags::RAY_TRACING_SKIP_AABBS_KHR, [1, 1, 0, 9]),
        (Flags::RAY_TRACING_SKIP_TRIANGLES_KHR, [0, 2, 2, 0]),
    ] {
        let found = launch(&gpu, world, 4, |rays| {
            let rays = rays.general(GENERATION, &first).general(MISS, &miss).general(CLOSEST_HIT, &face);
            rays.group(&[(INTERSECTION, &report), (CLOSEST_HIT, &solid)]).with(|rays| rays.info.flags = flags)
        });
        assert_eq!(found, expected, "{flags:?}");
    }
}

#[test]
fn a_ray_query_lives_through_a_trace() {
    let gpu = Gpu::new();
    let first = shader(
        PAYLOAD,
        "rayQueryEXT query;
        rayQueryInitializeEXT(query, world, gl_RayFlagsNoOpaqueEXT, 0xff, vec3(i + 0.25, 0.25, 0), 0, vec3(0, 0, 1), 1.5 + i % 3);
        while (rayQueryProceedEXT(query)) {
            trace(0, 0, 0);
            data[i] += payload * uint(rayQueryGetIntersectionTEXT(query, false) + 0.5);
        }",
    );
    let world = scene_of(&gpu, &[gpu.triangles(&[1.0, 2.0, 3.0].map(wall)).flags(SEE_THROUGH)]);
    let closest = shader(GIVEN, "payload = i;");
    let found =
        launch(&gpu, world, 70, |rays| rays.general(GENERATION, &first).general(CLOSEST_HIT, &closest));
    assert_eq!(found, each(70, |i| i * [1, 3, 6][i as usize % 3]));
}

#[test]
fn hit_shaders_get_full_subgroups_and_the_same_order_everywhere() {
    let body = || {
        let gpu = Gpu::new();
        let walls: Vec<_> = (0..20).map(|n| wall((n * 7 % 20 + 1) as f32)).collect();
        let first =
            shader(PAYLOAD, "payload = 0; if (i % 4 != 0) trace(0, i % 4 - 1, 0); data[i] = payload;");
        let any = shader(
            GIVEN,
            "payload = payload * 31 + gl_PrimitiveID + subgroupAdd(i); if (gl_PrimitiveID != i % 20) ignoreIntersectionEXT;",
        );
        let count = shader(GIVEN, "payload = subgroupAdd(1u);");
        let found = launch(&gpu, scene_of(&gpu, &[gpu.triangles(&walls).flags(SEE_THROUGH)]), 512, |rays| {
            rays.general(GENERATION, &first)
                .general(CLOSEST_HIT, &count)
                .general(ANY_HIT, &any)
                .general(ANY_HIT, &any)
        });
        assert!(found.iter().skip(1).step_by(4).all(|&lanes| lanes == 8));
        found
    };
    let settings = [
        ("SCORIA_THREADS", "1"),
        ("SCORIA_THREADS", "3"),
        ("SCORIA_BACKEND", "interpreter"),
        ("SCORIA_BACKEND", "cranelift"),
        ("SCORIA_OPTIMISE", "0"),
        ("SCORIA_CHECK", "1"),
    ];
    let children = settings.map(|setting| in_child(&[setting], body));
    for (child, setting) in children.iter().zip(settings) {
        assert_eq!((&child.result, &*child.stderr), (&children[0].result, ""), "{setting:?}");
    }
}
