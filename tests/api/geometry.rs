//! Geometry shaders.

use vk::PrimitiveTopology as Topology;

use crate::feedback::Recorder;
use crate::harness::*;

pub const INDEXED: &str = "layout(location = 0) out uint number; void main() { number = gl_VertexIndex; }";

/// A shader whose `put` emits a captured number.
fn emitter(input: &str, output: &str, body: &str) -> String {
    format!(
        "layout({input}) in;
        layout({output}) out;
        layout(location = 0) in uint number[];
        layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out uint emitted;
        layout(binding = 0) buffer Count {{ uint count; }};
        void put(uint value) {{ emitted = value; EmitVertex(); }}
        void main() {{ atomicAdd(count, 1); {body} }}"
    )
}

/// The captured numbers, and how many invocations ran.
fn run(topology: Topology, shader: &str, vertices: u32, limit: usize) -> (Vec<u32>, u32) {
    let gpu = Gpu::new();
    let (recorder, count) = (Recorder::new(&gpu), gpu.zeros::<u32>(1));
    let graphics = recorder.graphics(INDEXED, topology).stage(Stage::GEOMETRY, shader);
    let words =
        recorder.capture(&graphics.bindings(&[count.storage()]).build(), limit, |cmd| cmd.draw(0..vertices));
    (words, count.read()[0])
}

#[test]
fn adjacent_vertices_reach_the_shader() {
    let cases: [(Topology, &str, u32, &[u32]); 3] = [
        (Topology::LINE_STRIP_WITH_ADJACENCY, "lines_adjacency", 5, &[0, 1, 2, 3, 1, 2, 3, 4]),
        (Topology::TRIANGLE_LIST_WITH_ADJACENCY, "triangles_adjacency", 6, &[0, 1, 2, 3, 4, 5]),
        (
            Topology::TRIANGLE_STRIP_WITH_ADJACENCY,
            "triangles_adjacency",
            10,
            &[0, 1, 2, 6, 4, 3, 2, 5, 6, 8, 4, 0, 4, 2, 6, 9, 8, 7],
        ),
    ];
    let body = "for (int i = 0; i < number.length(); i++) put(number[i]);";
    for (topology, input, vertices, expected) in cases {
        assert_eq!(
            run(topology, &emitter(input, "points, max_vertices = 6", body), vertices, 18).0,
            expected
        );
    }
}

#[test]
fn strips_end_where_the_shader_says_and_with_each_invocation() {
    let body =
        "for (uint i = 0; i < 7; i++) { put(10 * number[0] + i); if (i == number[0]) EndPrimitive(); }";
    let shader = emitter("points", "triangle_strip, max_vertices = 7", body);
    let triangles = |first: u32, end: u32| {
        (first..end.max(2) - 2).flat_map(move |i| [i, i + 1 + (i - first) % 2, i + 2 - (i - first) % 2])
    };
    let strips = |n: u32| triangles(10 * n, 11 * n + 1).chain(triangles(11 * n + 1, 10 * n + 7));
    assert_eq!(run(Topology::POINT_LIST, &shader, 7, 120).0, (0..7).flat_map(strips).collect::<Vec<_>>());
}

#[test]
fn output_follows_the_order_of_primitives_and_then_of_invocations() {
    const LINES: u32 = 3000;
    let body = "for (int i = 0; i < (gl_PrimitiveIDIn + gl_InvocationID) % 4; i++)
        put(number[i % 2] << 8 | gl_InvocationID << 2 | i);";
    let shader = emitter("lines, invocations = 7", "points, max_vertices = 40", body);
    let (words, invocations) = run(Topology::LINE_LIST, &shader, 2 * LINES, 21 * LINES as usize);
    let emitted = |line, id| (0..(line + id) % 4).map(move |i| (2 * line + i % 2) << 8 | id << 2 | i);
    assert!(words.into_iter().eq((0..LINES).flat_map(|line| (0..7).flat_map(move |id| emitted(line, id)))));
    assert_eq!(invocations, 7 * LINES);
}

#[test]
fn emitted_triangles_choose_their_layer_and_id_and_are_counted() {
    let shader = "layout(points, invocations = 3) in;
        layout(triangle_strip, max_vertices = 4) out;
        void main() {
            for (int i = 0; i < 4; i++) {
                gl_Position = vec4((gl_PrimitiveIDIn + (i & 1)) / 2.0 - 1, (i & 2) - 1, 0, 1);
                gl_Layer = gl_InvocationID;
                gl_PrimitiveID = 7 * gl_PrimitiveIDIn;
                EmitVertex();
            }
        }";
    let fragment =
        "layout(location = 0) out uvec2 colour; void main() { colour = uvec2(gl_PrimitiveID, gl_Layer); }";
    let gpu = Gpu::new();
    let target = gpu.image_with(Format::R32G32_UINT, 32, 8, |info| info.array_layers(3));
    let pass = gpu.pass(&[target]);
    let pipeline = pass
        .graphics(INDEXED, fragment)
        .stage(Stage::GEOMETRY, shader)
        .topology(Topology::POINT_LIST)
        .build();
    let statistics = vk::QueryPipelineStatisticFlags::GEOMETRY_SHADER_INVOCATIONS
        | vk::QueryPipelineStatisticFlags::GEOMETRY_SHADER_PRIMITIVES;
    let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::PIPELINE_STATISTICS);
    let pool = gpu.query_pool(info.query_count(1).pipeline_statistics(statistics));
    pass.run(|cmd| {
        raw!(gpu.cmd_begin_query(*cmd, pool, 0, Default::default()));
        cmd.bind(&pipeline).draw(0..4);
        raw!(gpu.cmd_end_query(*cmd, pool, 0));
    });
    target.read::<[u32; 2]>().assert_eq(|x, y| [x / 8 * 7, y / 8]);
    assert_eq!(gpu.query_results::<[u64; 2]>(pool, 1), [[12, 24]]);
}
