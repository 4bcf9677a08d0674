//! Transform feedback and its queries. The tests of other stages use it to see their primitives.

use ash::ext::transform_feedback;
use vk::PrimitiveTopology as Topology;

use crate::harness::*;

/// What a buffer holds where nothing was captured.
pub const UNTOUCHED: u32 = 0xdead_beef;

/// Passes on each vertex's index.
pub const NUMBERED: &str = "
    layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out uint number;
    void main() { number = gl_VertexIndex + 1000000 * gl_InstanceIndex; gl_PointSize = 1; }";

/// A device and a pass for draws that are captured and not drawn.
pub struct Recorder<'g> {
    gpu: &'g Gpu,
    pub pass: Pass<'g>,
    commands: transform_feedback::DeviceFn,
}

impl<'g> Recorder<'g> {
    pub fn new(gpu: &'g Gpu) -> Self {
        let commands = gpu.extension(transform_feedback::Device::new).fp().clone();
        Self { gpu, pass: gpu.pass(&[gpu.image(RGBA8, 4, 4)]), commands }
    }

    pub fn graphics(&self, vertex: &str, topology: Topology) -> Graphics<'_> {
        let graphics = self.pass.graphics(vertex, PUSHED_COLOUR).topology(topology);
        graphics.with(|state| {
            state.stages.truncate(1);
            state.raster.rasterizer_discard_enable = vk::TRUE;
        })
    }

    /// Captures what `draw` draws. The first buffer starts and ends at the offset in `counter`.
    fn feedback(&self, cmd: Cmd, buffers: &[Buffer], counter: Buffer, draw: impl FnOnce()) {
        let handles: Vec<_> = buffers.iter().map(|buffer| buffer.raw).collect();
        let (count, offsets, none) = (handles.len() as u32, [0; 4], std::ptr::null());
        let bind = self.commands.cmd_bind_transform_feedback_buffers_ext;
        raw!(bind(*cmd, 0, count, handles.as_ptr(), offsets.as_ptr(), none));
        raw!((self.commands.cmd_begin_transform_feedback_ext)(*cmd, 0, 1, &counter.raw, none));
        draw();
        raw!((self.commands.cmd_end_transform_feedback_ext)(*cmd, 0, 1, &counter.raw, none));
    }

    /// The words that reach buffer 0, of which there may be `limit`.
    pub fn capture(&self, pipeline: &Pipeline, limit: usize, draw: impl FnOnce(Cmd)) -> Vec<u32> {
        let (out, counter) = (self.gpu.buffer(&vec![UNTOUCHED; limit + 64]), self.gpu.zeros::<u32>(1));
        self.pass.run(|cmd| self.feedback(cmd.bind(pipeline), &[out], counter, || draw(cmd)));
        let (mut words, count) = (out.read(), counter.read::<u32>()[0] as usize / 4);
        assert!(words.split_off(count).iter().all(|&word| word == UNTOUCHED));
        words
    }
}

#[test]
fn every_topology_is_captured_with_its_provoking_vertex_first_or_last() {
    let cases: [(Topology, u32, &[u32], &[u32]); 10] = [
        (Topology::POINT_LIST, 2, &[0, 1], &[0, 1]),
        (Topology::LINE_LIST, 5, &[0, 1, 2, 3], &[0, 1, 2, 3]),
        (Topology::LINE_STRIP, 3, &[0, 1, 1, 2], &[0, 1, 1, 2]),
        (Topology::TRIANGLE_LIST, 5, &[0, 1, 2], &[0, 1, 2]),
        (Topology::TRIANGLE_STRIP, 4, &[0, 1, 2, 1, 3, 2], &[0, 1, 2, 2, 1, 3]),
        (Topology::TRIANGLE_FAN, 4, &[1, 2, 0, 2, 3, 0], &[0, 1, 2, 0, 2, 3]),
        (Topology::LINE_LIST_WITH_ADJACENCY, 8, &[1, 2, 5, 6], &[1, 2, 5, 6]),
        (Topology::LINE_STRIP_WITH_ADJACENCY, 5, &[1, 2, 2, 3], &[1, 2, 2, 3]),
        (Topology::TRIANGLE_LIST_WITH_ADJACENCY, 7, &[0, 2, 4], &[0, 2, 4]),
        (Topology::TRIANGLE_STRIP_WITH_ADJACENCY, 8, &[0, 2, 4, 2, 6, 4], &[0, 2, 4, 4, 2, 6]),
    ];
    let gpu = Gpu::new();
    let recorder = Recorder::new(&gpu);
    for (topology, count, first, last) in cases {
        for (mode, expected) in [first, last].into_iter().enumerate() {
            let provoking = vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT::default()
                .provoking_vertex_mode(vk::ProvokingVertexModeEXT::from_raw(mode as i32));
            let graphics = recorder.graphics(NUMBERED, topology);
            let pipeline = graphics.with(|state| state.raster.p_next = (&raw const provoking).cast()).build();
            assert_eq!(recorder.capture(&pipeline, 8, |cmd| cmd.draw(0..count)), expected, "{topology:?}");
        }
    }
}

#[test]
fn large_draws_are_captured_in_order() {
    const COUNT: u32 = 50_000;
    let gpu = Gpu::new();
    let recorder = Recorder::new(&gpu);
    let pipeline = recorder.graphics(NUMBERED, Topology::POINT_LIST).build();
    let words =
        recorder.capture(&pipeline, 4 * COUNT as usize, |cmd| raw!(gpu.cmd_draw(*cmd, COUNT, 4, 0, 0)));
    assert!(words.into_iter().eq((0..4 * COUNT).map(|i| i % COUNT + i / COUNT * 1_000_000)));
}

#[test]
fn a_counter_resumes_a_capture_and_sizes_a_draw() {
    let gpu = Gpu::new();
    let recorder = Recorder::new(&gpu);
    let pipeline = recorder.graphics(NUMBERED, Topology::POINT_LIST).build();
    let (out, counter) = (gpu.buffer(&[UNTOUCHED; 7]), gpu.buffer(&[4u32]));
    for vertices in [10..12, 20..23] {
        recorder
            .pass
            .run(|cmd| recorder.feedback(cmd.bind(&pipeline), &[out], counter, || cmd.draw(vertices)));
    }
    assert_eq!(out.read::<u32>(), [UNTOUCHED, 10, 11, 20, 21, 22, UNTOUCHED]);
    let draw = recorder.commands.cmd_draw_indirect_byte_count_ext;
    assert_eq!(
        recorder.capture(&pipeline, 8, |cmd| raw!(draw(*cmd, 1, 0, counter.raw, 0, 8, 4))),
        [0, 1, 2, 3]
    );
}

#[test]
fn streams_fill_their_own_buffers_and_queries_count_what_overflows() {
    let shader = "layout(points) in;
        layout(points, max_vertices = 3) out;
        layout(location = 0) in uint number[];
        layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out uint plain;
        layout(location = 1, stream = 2, xfb_buffer = 1, xfb_offset = 4, xfb_stride = 8) out uint spaced;
        void main() {
            spaced = 100 + number[0];
            EmitStreamVertex(2);
            plain = number[0];
            EmitStreamVertex(0);
            if (number[0] % 2 == 1) { spaced = 200 + number[0]; EmitStreamVertex(2); }
        }";
    let gpu = Gpu::new();
    let recorder = Recorder::new(&gpu);
    let vertex = NUMBERED.replace(", xfb_buffer = 0, xfb_offset = 0", "");
    let pipeline = recorder.graphics(&vertex, Topology::POINT_LIST).stage(Stage::GEOMETRY, shader).build();
    let buffers = [gpu.buffer(&[7u32; 5]), gpu.buffer(&[7u32; 9])];
    let pools = [vk::QueryType::TRANSFORM_FEEDBACK_STREAM_EXT, vk::QueryType::PRIMITIVES_GENERATED_EXT]
        .map(|kind| gpu.query_pool(vk::QueryPoolCreateInfo::default().query_type(kind).query_count(2)));
    let queries = || pools.into_iter().flat_map(|pool| [(pool, 0, 0), (pool, 1, 2)]);
    recorder.pass.run(|cmd| {
        for (pool, query, stream) in queries() {
            raw!((recorder.commands.cmd_begin_query_indexed_ext)(
                *cmd,
                pool,
                query,
                Default::default(),
                stream
            ));
        }
        cmd.bind(&pipeline).draw(0..2);
        recorder.feedback(cmd, &buffers, gpu.zeros::<u32>(1), || cmd.draw(0..4));
        for (pool, query, stream) in queries() {
            raw!((recorder.commands.cmd_end_query_indexed_ext)(*cmd, pool, query, stream));
        }
    });
    assert_eq!(buffers[0].read::<u32>(), [0, 1, 2, 3, 7]);
    assert_eq!(buffers[1].read::<u32>(), [7, 100, 7, 101, 7, 201, 7, 102, 7]);
    assert_eq!(gpu.query_results::<[u64; 2]>(pools[0], 2), [[4, 4], [4, 6]]);
    assert_eq!(gpu.query_results::<u64>(pools[1], 2), [6, 9]);
}

#[test]
fn without_a_geometry_shader_only_stream_zero_has_anything_to_draw() {
    let gpu = Gpu::new();
    let white = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|[x, y]| [[x, y, 0.0, 1.0], [1.0; 4]]);
    for (stream, expected) in [(0, u32::MAX), (1, 0)] {
        let target = gpu.image(RGBA8, 2, 2);
        let pass = gpu.pass(&[target]);
        let mut choice =
            vk::PipelineRasterizationStateStreamCreateInfoEXT::default().rasterization_stream(stream);
        let mut graphics = pass.coloured(&white);
        graphics.raster = graphics.raster.push_next(&mut choice);
        pass.draw(&graphics.build(), 3);
        assert_eq!(target.read::<u32>().values, [expected; 4]);
    }
}
