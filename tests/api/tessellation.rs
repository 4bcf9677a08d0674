//! Tessellation: its two shaders, domains, spacings and origins.

use crate::feedback::Recorder;
use crate::geometry::INDEXED;
use crate::harness::*;

/// A control shader that only sets levels, which may depend on the patch's `id`.
fn levels(outer: &str, inner: &str) -> String {
    format!(
        "layout(vertices = 1) out;
        void main() {{
            int id = gl_PrimitiveID;
            gl_TessLevelOuter = float[4]({outer});
            gl_TessLevelInner = float[2]({inner});
        }}"
    )
}

fn tessellated<'p>(graphics: Graphics<'p>, size: u32, control: &str, evaluation: &str) -> Graphics<'p> {
    let graphics = graphics.stage(Stage::TESSELLATION_CONTROL, control);
    graphics.stage(Stage::TESSELLATION_EVALUATION, evaluation).with(|state| {
        state.assembly.topology = vk::PrimitiveTopology::PATCH_LIST;
        state.tessellation.patch_control_points = size;
    })
}

fn captured<'p>(recorder: &'p Recorder, size: u32, control: &str, evaluation: &str) -> Graphics<'p> {
    tessellated(recorder.graphics(INDEXED, vk::PrimitiveTopology::PATCH_LIST), size, control, evaluation)
}

/// The coordinates of each primitive's vertices, for one patch.
fn coordinates(mode: &str, control: &str, origin: vk::TessellationDomainOrigin) -> Vec<[f32; 3]> {
    let evaluation = format!(
        "layout({mode}) in;
        layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec3 place;
        void main() {{ place = gl_TessCoord; gl_PointSize = 1; }}"
    );
    let gpu = Gpu::new();
    let recorder = Recorder::new(&gpu);
    let origin = vk::PipelineTessellationDomainOriginStateCreateInfo::default().domain_origin(origin);
    let graphics = captured(&recorder, 1, control, &evaluation);
    let pipeline = graphics.with(|state| state.tessellation.p_next = (&raw const origin).cast()).build();
    bytemuck::pod_collect_to_vec(&recorder.capture(&pipeline, 4096, |cmd| cmd.draw(0..1)))
}

#[test]
fn triangles_cover_their_domain_and_wind_by_the_order_and_the_origin() {
    use vk::TessellationDomainOrigin as Origin;
    let control = levels("2, 3, 4, 5", "4, 3");
    // A patch has two triangles for each inner vertex, and two fewer than its outer vertices besides.
    for (domain, count, twice_the_area) in [("triangles", 2 * 7 + 9 - 2, 1.0), ("quads", 2 * 6 + 14 - 2, 2.0)]
    {
        let windings = [
            ("cw", Origin::UPPER_LEFT, 1.0),
            ("ccw", Origin::UPPER_LEFT, -1.0),
            ("cw", Origin::LOWER_LEFT, -1.0),
        ];
        for (order, origin, sign) in windings {
            let corners = coordinates(&format!("{domain}, {order}"), &control, origin);
            let area =
                |[a, b, c]: &[[f32; 3]; 3]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
            let areas: Vec<f32> =
                corners.as_chunks().0.iter().map(|triangle| sign * area(triangle)).collect();
            assert_eq!(areas.len(), count);
            assert!(areas.iter().all(|&area| area > 0.0));
            assert_close(&[areas.iter().sum()], &[twice_the_area], 1e-5);
        }
    }
}

#[test]
fn each_outer_level_divides_its_own_edge() {
    let control = levels("2, 3, 4, 5", "2, 2");
    let on_edges = |mode, edges: &[(usize, f32)]| -> Vec<usize> {
        let points = coordinates(mode, &control, Default::default());
        edges.iter().map(|&(axis, at)| points.iter().filter(|point| point[axis] == at).count()).collect()
    };
    assert_eq!(on_edges("triangles, point_mode", &[(0, 0.0), (1, 0.0), (2, 0.0)]), [3, 4, 5]);
    assert_eq!(on_edges("quads, point_mode", &[(0, 0.0), (1, 0.0), (0, 1.0), (1, 1.0)]), [3, 4, 5, 6]);
    assert_eq!(on_edges("isolines, point_mode", &[(1, 0.0), (1, 0.5), (1, 1.0)]), [4, 4, 0]);
}

#[test]
fn fractional_spacings_have_two_short_segments() {
    let cases: [(&str, &[f32]); 3] = [
        ("equal_spacing", &[0.25; 4]),
        ("fractional_even_spacing", &[0.15, 0.15, 0.35, 0.35]),
        ("fractional_odd_spacing", &[0.02, 0.02, 0.32, 0.32, 0.32]),
    ];
    for (spacing, expected) in cases {
        let ends =
            coordinates(&format!("isolines, {spacing}"), &levels("1, 3.2, 0, 0", "0, 0"), Default::default());
        let mut lengths: Vec<f32> = ends.chunks(2).map(|line| (line[1][0] - line[0][0]).abs()).collect();
        lengths.sort_by(f32::total_cmp);
        assert_close(&lengths, expected, 1e-5);
    }
}

#[test]
fn short_segments_lie_where_gpus_put_them() {
    // Halfway between two levels, a short segment is half of one of the finer division.
    for (spacing, level, short) in
        [("even", 5, 1), ("even", 7, 3), ("even", 9, 1), ("odd", 2, 0), ("odd", 6, 1), ("odd", 8, 3)]
    {
        let (layout, outer) =
            (format!("isolines, fractional_{spacing}_spacing"), format!("1, {level}, 0, 0"));
        let ends = coordinates(&layout, &levels(&outer, "0, 0"), Default::default());
        let lengths: Vec<f32> = ends.chunks(2).map(|line| (line[1][0] - line[0][0]).abs()).collect();
        let length = |segment| {
            let is_short = segment == short || segment == level - short;
            0.5 / (level + 1) as f32 + if is_short { 0.0 } else { 0.5 / (level - 1) as f32 }
        };
        assert_close(&lengths, &(0..=level).map(length).collect::<Vec<_>>(), 1e-5);
    }
}

#[test]
fn control_invocations_share_outputs_across_barriers() {
    const PATCHES: u32 = 37;
    let gpu = Gpu::new();
    let recorder = Recorder::new(&gpu);
    for (inputs, outputs) in [(1, 1), (4, 3), (2, 7), (5, 13), (32, 19), (3, 32)] {
        let control = format!(
            "layout(vertices = {outputs}) out;
            layout(location = 0) in uint number[];
            layout(location = 0) out uint value[];
            layout(location = 1) patch out uint ids[2];
            layout(binding = 0) buffer Count {{ uint count; }};
            void main() {{
                atomicAdd(count, 1);
                value[gl_InvocationID] = number[gl_InvocationID % gl_PatchVerticesIn] + 1000 * gl_InvocationID;
                barrier();
                uint next = value[(gl_InvocationID + 1) % {outputs}];
                barrier();
                value[gl_InvocationID] = next;
                if (gl_InvocationID == {outputs} - 1) ids[gl_PrimitiveID % 2] = gl_PrimitiveID;
                gl_TessLevelOuter = float[4](1, gl_PrimitiveID == 5 ? 0 : 1, 0, 0);
            }}"
        );
        let evaluation = "layout(isolines) in;
            layout(location = 0) in uint value[];
            layout(location = 1) patch in uint ids[2];
            layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out uvec2 result;
            void main() { result = uvec2(ids[gl_PrimitiveID % 2], value[gl_PrimitiveID % gl_PatchVerticesIn]); }";
        let count = gpu.zeros::<u32>(1);
        let pipeline = captured(&recorder, inputs, &control, evaluation).bindings(&[count.storage()]).build();
        let expected = (0..PATCHES).filter(|&patch| patch != 5).flat_map(|patch| {
            let source = (patch + 1) % outputs;
            [patch, patch * inputs + source % inputs + 1000 * source].repeat(2)
        });
        let words = recorder.capture(&pipeline, 200, |cmd| cmd.draw(0..PATCHES * inputs));
        assert_eq!(words, expected.collect::<Vec<_>>(), "{inputs} to {outputs} vertices");
        assert_eq!(count.read::<u32>(), [PATCHES * outputs]);
    }
}

#[test]
fn patches_of_any_level_pass_through_a_geometry_shader_in_order() {
    let evaluation = "layout(isolines) in; void main() {}";
    let geometry = "layout(lines) in;
        layout(points, max_vertices = 100) out;
        layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out uint id;
        void main() { id = gl_PrimitiveIDIn; EmitVertex(); }";
    let gpu = Gpu::new();
    let recorder = Recorder::new(&gpu);
    let graphics = captured(&recorder, 1, &levels("id % 70, id % 11, 0, 0", "0, 0"), evaluation);
    let words =
        recorder.capture(&graphics.stage(Stage::GEOMETRY, geometry).build(), 200_000, |cmd| cmd.draw(0..900));
    assert!(words.into_iter().eq((0..900).flat_map(|id| vec![id; ((id % 70).min(64) * (id % 11)) as usize])));
}

#[test]
fn neighbouring_patches_cover_each_pixel_once() {
    let evaluation = "layout(quads, fractional_odd_spacing) in;
        layout(location = 0) out float across;
        void main() {
            across = gl_TessCoord.x;
            gl_Position = vec4((gl_PrimitiveID + across) / 2 - 1, 2 * gl_TessCoord.y - 1, 0, 1);
        }";
    let fragment = "layout(location = 0) in float across;
        layout(location = 0) out vec2 colour;
        void main() { colour = vec2(gl_PrimitiveID + 1, across); }";
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32G32_SFLOAT, 128, 64);
    let pass = gpu.pass(&[target]);
    let add = pass.graphics(INDEXED, fragment).blending(
        vk::BlendFactor::ONE,
        vk::BlendOp::ADD,
        vk::BlendFactor::ONE,
    );
    pass.draw(
        &tessellated(add, 1, &levels("id + 0.7, 9.1, id + 1.7, 2", "5.5 * id, 7.2"), evaluation).build(),
        4,
    );
    target
        .read::<[f32; 2]>()
        .assert_close(1e-3, |x, _| [(x / 32 + 1) as f32, ((x % 32) as f32 + 0.5) / 32.0]);
}
