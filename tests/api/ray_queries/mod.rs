//! Ray queries: what they hit and report, their flags, and the stages and variables that hold them.

mod hits;
mod watertight;

use crate::harness::*;

/// `start(query, ..)` aims a ray down the z axis from `(x, y, -1)`.
const DOWNWARDS: &str = "#extension GL_EXT_ray_query : require
    layout(binding = 0) uniform accelerationStructureEXT world;
    #define start(query, flags, x, y) rayQueryInitializeEXT(query, world, flags, 1, vec3(x, y, -1), 0, vec3(0, 0, 1), 99)
    #define committed_t(query) rayQueryGetIntersectionTEXT(query, true)
    ";

/// A triangle around `(x, 0)` at depth `z`. A ray down the z axis sees its back.
fn facet(x: f32, z: f32) -> [[f32; 3]; 3] {
    [[x - 0.4, -1.0, z], [x + 0.4, -1.0, z], [x, 1.0, z]]
}

/// A ray from `(i, 0)` hits it at `t = i + 1`.
fn stairs(gpu: &Gpu) -> Binding {
    let steps: Vec<_> = (0..64).map(|step| facet(step as f32, step as f32)).collect();
    gpu.scene(&[gpu.structure(&[gpu.triangles(&steps)]).placed()]).binding()
}

/// What `body` leaves in `result`, for each `i` below `count`.
fn results(gpu: &Gpu, world: Binding, count: usize, body: &str) -> Vec<f32> {
    let results = gpu.zeros::<f32>(count);
    let shader = format!(
        "{DOWNWARDS} layout(local_size_x = {count}) in;
        layout(binding = 1) buffer Results {{ float results[]; }};
        void main() {{ uint i = gl_LocalInvocationIndex; float result = 0; {body} results[i] = result; }}"
    );
    gpu.dispatch(shader, &[world, results.storage()], [1, 1, 1]);
    results.read()
}

#[test]
fn a_subgroup_of_64_traces_with_some_lanes_of_each_half() {
    let gpu = Gpu::new();
    let results = gpu.zeros::<f32>(64);
    let shader = format!(
        "{DOWNWARDS} layout(local_size_x = 64) in;
        layout(binding = 1) buffer Results {{ float results[]; }};
        void main() {{
            uint i = gl_LocalInvocationIndex;
            if (i % 5 == 0) return;
            rayQueryEXT query;
            start(query, gl_RayFlagsNoOpaqueEXT, i, 0);
            while (rayQueryProceedEXT(query)) rayQueryConfirmIntersectionEXT(query);
            results[i] = subgroupMax(round(committed_t(query))) + 100 * round(committed_t(query));
        }}"
    );
    gpu.dispatch_in_subgroups(64, shader, &[stairs(&gpu), results.storage()]);
    let expected = (0..64u16).map(|i| if i % 5 == 0 { 0.0 } else { f32::from(64 + 100 * (i + 1)) });
    assert_eq!(results.read::<f32>(), expected.collect::<Vec<_>>());
}

#[test]
fn flags_of_rays_instances_and_geometries_decide_what_is_hit_and_offered() {
    const RAY_FLAGS: [u32; 10] = [0, 1, 2, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200, 0x21];
    let gpu = Gpu::new();
    let flipped = |[a, b, c]: [[f32; 3]; 3]| [b, a, c];
    let clear = |geometry: Geometry| geometry.flags(vk::GeometryFlagsKHR::empty());
    let facets = |x| gpu.triangles(&[facet(x, 0.0), flipped(facet(x + 1.0, 0.0))]);
    let cube = |x: f32| gpu.boxes(&[[[x - 0.4, -1.0, 0.0], [x + 0.4, 1.0, 1.0]]]);
    let bottoms =
        [[facets(0.0), clear(facets(2.0))], [cube(4.0), clear(cube(5.0))]].map(|all| gpu.structure(&all));
    for of_instance in [0, 1, 2, 3, 4, 8] {
        let placed =
            bottoms.map(|one| Placement { record_offset_and_flags: of_instance << 24, ..one.placed() });
        let body = format!(
            "rayQueryEXT query;
            start(query, uint[]({})[i / 6], i % 6, 0);
            while (rayQueryProceedEXT(query))
                result += rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT
                    ? 2 : rayQueryGetIntersectionCandidateAABBOpaqueEXT(query) ? 4 : 8;
            result += rayQueryGetIntersectionTypeEXT(query, true);",
            RAY_FLAGS.map(|flags| flags.to_string()).join(", ")
        );
        let expected = |(flags, x): (u32, usize)| {
            let (is_box, is_front) = (x >= 4, (x % 2 == 1) != (of_instance & 2 != 0));
            let forced = |flags: u32, opaque| (flags & (3 * opaque) != 0).then_some(flags & opaque != 0);
            let is_opaque = forced(flags, 1).or(forced(of_instance, 4)).unwrap_or(matches!(x, 0 | 1 | 4));
            let by_face = if is_box || of_instance & 1 != 0 { 0 } else { 0x10 << u32::from(is_front) };
            match (is_box, is_opaque) {
                _ if flags & (by_face | 0x80 >> u32::from(is_opaque) | 0x100 << u32::from(is_box)) != 0 => {
                    0.0
                }
                (false, true) => 1.0,
                (false, false) => 2.0,
                (true, true) => 4.0,
                (true, false) => 8.0,
            }
        };
        let cases = RAY_FLAGS.into_iter().flat_map(|flags| (0..6).map(move |x| (flags, x)));
        let found = results(&gpu, gpu.scene(&placed).binding(), 60, &body);
        assert_eq!(found, cases.map(expected).collect::<Vec<_>>(), "instance flags {of_instance}");
    }
}

#[test]
fn generated_hits_shorten_the_ray_and_a_query_can_end_early() {
    let gpu = Gpu::new();
    let layers: Vec<_> = (0..40).map(|z| [[-9.0, -1.0, z as f32], [9.0, 1.0, z as f32 + 0.5]]).collect();
    let world = gpu.scene(&[gpu.structure(&[gpu.boxes(&layers)]).placed()]).binding();
    let body = "rayQueryEXT query;
        start(query, i == 2 ? gl_RayFlagsTerminateOnFirstHitEXT : 0, 0, 0);
        if (i == 4) rayQueryTerminateEXT(query);
        while (rayQueryProceedEXT(query)) {
            int layer = rayQueryGetIntersectionPrimitiveIndexEXT(query, false);
            bool is_nearer = rayQueryGetIntersectionTypeEXT(query, true) == 0 || layer + 1.25 < committed_t(query);
            if (i == 1 && layer >= 7 && is_nearer || i == 2) rayQueryGenerateIntersectionEXT(query, layer + 1.25);
            if (i == 3) rayQueryTerminateEXT(query);
            result++;
        }
        if (i == 1) result = committed_t(query) + 100 * rayQueryGetIntersectionTypeEXT(query, true);";
    assert_eq!(results(&gpu, world, 5, body), [40.0, 208.25, 1.0, 1.0, 0.0]);
}

#[test]
fn queries_in_arrays_keep_their_state_across_barriers_and_branches() {
    let gpu = Gpu::new();
    let body = "rayQueryEXT queries[3];
        for (uint k = 0; k < 3; k++) start(queries[(i + k) % 3], gl_RayFlagsNoOpaqueEXT, (i + k) % 64, 0);
        rayQueryProceedEXT(queries[i % 3]);
        barrier();
        if (i % 2 == 1) { start(queries[i % 3], 0, 5, 0); rayQueryProceedEXT(queries[i % 3]); }
        else rayQueryConfirmIntersectionEXT(queries[i % 3]);
        barrier();
        rayQueryProceedEXT(queries[(i + 2) % 3]);
        result = committed_t(queries[i % 3]) + 100 * rayQueryGetIntersectionTEXT(queries[(i + 2) % 3], false);";
    let expected = |i: u32| (if i % 2 == 1 { 6 } else { i % 64 + 1 } + 100 * ((i + 2) % 64 + 1)) as f32;
    assert_eq!(results(&gpu, stairs(&gpu), 96, body), (0..96).map(expected).collect::<Vec<_>>());
}

#[test]
fn rays_that_are_no_rays_hit_nothing() {
    without_validation("the rays are not finite, and one query is never started");
    let gpu = Gpu::new();
    let body = "rayQueryEXT query;
        float odd = uintBitsToFloat(i % 2 == 0 ? 0x7f800000 : 0x7fc00000);
        vec3 origin = vec3(0, 0, -1), direction = vec3(0, 0, i == 12 ? 0 : 1);
        if (i < 6) origin[i / 2] = odd; else if (i < 12) direction[i / 2 - 3] = odd;
        if (i != 13) rayQueryInitializeEXT(query, world, 0, 1, origin, -0.0, direction, i == 14 ? odd : 9);
        while (rayQueryProceedEXT(query)) {}
        result = committed_t(query) + rayQueryGetIntersectionObjectToWorldEXT(query, true)[1][1];";
    // A ray that misses keeps its length, and a query that was never started reads as zeros.
    assert_eq!(results(&gpu, stairs(&gpu), 16, body), [&[9.0; 13][..], &[0.0, 2.0, 2.0]].concat());
}

#[test]
fn every_graphics_stage_traces_and_so_do_helper_invocations() {
    let gpu = Gpu::new();
    let with_depth = |rest: &str| {
        format!(
            "{DOWNWARDS} float depth(float x) {{
                rayQueryEXT query; start(query, 0, x, 0); rayQueryProceedEXT(query); return committed_t(query);
            }} {rest}"
        )
    };
    let vertex = "layout(location = 0) out float chain;
        void main() { chain = depth(1); }";
    let control = "layout(vertices = 1) out;
        layout(location = 0) in float given[];
        layout(location = 0) out float chain[];
        void main() {
            chain[gl_InvocationID] = depth(given[0]);
            gl_TessLevelOuter = float[](1, 1, 1, 1);
            gl_TessLevelInner = float[](1, 1);
        }";
    let evaluation = "layout(triangles) in;
        layout(location = 0) in float given[];
        layout(location = 0) out float chain;
        void main() { chain = depth(given[0]); }";
    let geometry = "layout(triangles) in;
        layout(points, max_vertices = 1) out;
        layout(location = 0) in float given[];
        layout(location = 0) out float chain;
        void main() { chain = depth(given[0]); gl_Position = vec4(-0.5, -0.5, 0, 1); gl_PointSize = 1; EmitVertex(); }";
    let fragment = "layout(location = 0) in float given;
        layout(location = 0) out vec4 colour;
        void main() { colour = vec4(depth(given), dFdx(depth(10 * floor(gl_FragCoord.x))), 0, 1); }";
    let target = gpu.image(RGBA32F, 2, 2);
    let pass = gpu.pass(&[target]);
    let pipeline = pass
        .graphics(with_depth(vertex), with_depth(fragment))
        .stage(Stage::TESSELLATION_CONTROL, with_depth(control))
        .stage(Stage::TESSELLATION_EVALUATION, with_depth(evaluation))
        .stage(Stage::GEOMETRY, with_depth(geometry))
        .topology(vk::PrimitiveTopology::PATCH_LIST)
        .bindings(&[stairs(&gpu)])
        .with(|graphics| graphics.tessellation.patch_control_points = 1)
        .build();
    pass.draw(&pipeline, 1);
    assert_eq!(target.read::<[f32; 4]>()[(0, 0)], [6.0, 10.0, 0.0, 1.0]);
}

#[test]
fn checked_mode_reports_structures_that_were_never_built_or_are_gone() {
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        without_validation("the structures are unfit on purpose");
        let gpu = Gpu::new();
        let bottom = || gpu.structure(&[gpu.triangles(&[facet(0.0, 1.0)])]);
        let good = bottom();
        let placements = gpu.buffer(&[good.placed(); 2]);
        let orphan =
            gpu.prepare_build(&[Geometry::instances_at(placements.address(), 2, false)], Default::default());
        let (fit, blank) = (
            gpu.scene(&[good.placed()]),
            gpu.blank_structure(vk::AccelerationStructureTypeKHR::TOP_LEVEL, 1024),
        );
        // These go last, so that no other structure takes their places.
        let gone = gpu.briefly(|| {
            placements.write(&[good.placed(), bottom().placed()]);
            orphan.run();
            gpu.scene(&[good.placed()]).address()
        });
        let addresses = [fit.address(), 0, blank.address(), good.address(), orphan.structure.address(), gone];
        let (given, found) = (gpu.buffer(&addresses), gpu.zeros::<f32>(6));
        let trace = |index: usize| {
            format!(
                "rayQueryInitializeEXT(query, accelerationStructureEXT(addresses[{index}]), 0, 1,
                    vec3(0), 0, vec3(0, 0, 1), 9);
                rayQueryProceedEXT(query);
                found[{index}] = rayQueryGetIntersectionTEXT(query, true);"
            )
        };
        let shader = format!(
            "#extension GL_EXT_ray_query : require
            #extension GL_EXT_ray_tracing : require
            layout(binding = 1) buffer Given {{ uvec2 addresses[]; }};
            layout(binding = 0) buffer Found {{ float found[]; }};
            void main() {{ rayQueryEXT query; {} }}",
            (0..6).map(trace).collect::<String>()
        );
        gpu.dispatch(shader, &[found.storage(), given.storage()], [1, 1, 1]);
        found.read::<f32>()
    });
    assert_eq!(child.result, "[1.0, 9.0, 9.0, 9.0, 9.0, 9.0]", "a ray that misses keeps its length");
    let endings = [
        "which was never built",
        "which is a bottom level",
        "whose instance 1 names",
        "which does not exist",
    ];
    assert_eq!(child.stderr.lines().count(), endings.len(), "{}", child.stderr);
    assert!(endings.iter().all(|ending| child.stderr.contains(ending)), "{}", child.stderr);
}

#[test]
fn the_watchdog_stops_rays_that_meet_billions_of_coincident_triangles() {
    const COPIES: usize = 100_000;
    let child = in_child(&[("SCORIA_TIMEOUT", "0.2")], || {
        let gpu = Gpu::new();
        let bottom = gpu.structure(&[gpu.triangles(&vec![facet(0.0, 0.0); COPIES])]);
        let shader = format!(
            "{DOWNWARDS} layout(local_size_x = 256) in;
            void main() {{ rayQueryEXT query; start(query, 0, 0, 0); rayQueryProceedEXT(query); }}"
        );
        let pipeline = gpu.compute(shader, &[gpu.scene(&vec![bottom.placed(); COPIES]).binding()]);
        gpu.submit(gpu.record(|cmd| cmd.bind(&pipeline).dispatch([1, 1, 1])))
    });
    assert_eq!(child.result, "Err(ERROR_DEVICE_LOST)");
    assert!(child.stderr.contains("was stopped after running for 0.2 s"), "{}", child.stderr);
}
