//! Vertex input and assembly: formats, indices, instances, topologies and indirect draws.

use crate::harness::reference::{centre, covers, vertex};
use crate::harness::*;

/// Puts vertex n of instance i on pixel (n, i) of a 16 x 16 target, with `value` as its colour.
fn plotter(inputs: &str, value: &str) -> String {
    format!(
        "{inputs}
        layout(location = 0) out vec4 colour;
        void main() {{
            gl_Position = vec4((vec2(gl_VertexIndex, gl_InstanceIndex) + 0.5) / 8 - 1, 0, 1);
            gl_PointSize = 1;
            colour = {value};
        }}"
    )
}

#[test]
fn attributes_are_converted_and_padded() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA32F, 16, 16);
    let pass = gpu.pass(&[target]);
    let shader = gpu.stage(Stage::VERTEX, plotter("layout(location = 0) in vec4 a;", "a"));
    let cases: [(Format, [u32; 3], [f32; 4]); 7] = [
        (RGBA8, [0xff33_6600, 0, 0], [0.0, 0.4, 0.2, 1.0]),
        (Format::B8G8R8A8_UNORM, [0xff33_6600, 0, 0], [0.2, 0.4, 0.0, 1.0]),
        (Format::R8G8_SNORM, [0x807f, 0, 0], [1.0, -1.0, 0.0, 1.0]),
        (Format::R16G16_SFLOAT, [0xc100_3800, 0, 0], [0.5, -2.5, 0.0, 1.0]),
        (Format::R16_UNORM, [0x3333, 0, 0], [0.2, 0.0, 0.0, 1.0]),
        (Format::A2B10G10R10_UNORM_PACK32, [0x4000_03ff, 0, 0], [1.0, 0.0, 0.0, 1.0 / 3.0]),
        (Format::R32G32B32_SFLOAT, [1.5, -2.0, 1e9].map(f32::to_bits), [1.5, -2.0, 1e9, 1.0]),
    ];
    for (format, [a, b, c], expected) in cases {
        let graphics = pass.graphics(FULL_SCREEN, VERTEX_COLOUR).with(|state| state.stages[0] = shader);
        let graphics = graphics.vertices(&[[7, a, b, c]; 11], &[(format, 4)]);
        pass.draw(&graphics.topology(vk::PrimitiveTopology::POINT_LIST).build(), 11);
        target.read().assert_close(1e-6, |x, y| if x < 11 && y == 0 { expected } else { [0.0; 4] });
    }
}

/// Draws indices 4, 9 and 2 with a vertex offset of -1, for instances 5 to 7, by way of `draw`.
fn check_indexed<T: bytemuck::Pod + From<u8>>(kind: vk::IndexType, draw: impl FnOnce(&Gpu, Cmd)) {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA32F, 16, 16);
    let pass = gpu.pass(&[target]);
    let inputs = "layout(location = 0) in float each_vertex; layout(location = 1) in float each_instance;";
    let shader = plotter(inputs, "vec4(each_vertex, each_instance, gl_BaseVertex, gl_BaseInstance)");
    let squares: Vec<_> = (0..16).map(|i| (i * i) as f32).collect();
    let graphics = pass.graphics(shader, VERTEX_COLOUR).vertices(&squares, &[(Format::R32_SFLOAT, 0); 2]);
    let graphics = graphics.topology(vk::PrimitiveTopology::POINT_LIST).with(|state| {
        state
            .vertex_bindings
            .push(state.vertex_bindings[0].binding(1).input_rate(vk::VertexInputRate::INSTANCE));
        state.attributes[1].binding = 1;
    });
    let (pipeline, indices) = (graphics.build(), gpu.buffer(&[1, 1, 4, 9, 2, 1].map(T::from)));
    pass.run(|cmd| {
        raw!(gpu.cmd_bind_vertex_buffers(*cmd.bind(&pipeline), 1, &[pipeline.vertices.unwrap()], &[4]));
        raw!(gpu.cmd_bind_index_buffer(*cmd, indices.raw, size_of::<T>() as u64, kind));
        draw(&gpu, cmd);
    });
    target.read().assert_eq(|x, y| match (x, y) {
        (3 | 8 | 1, 5..8) => [(x * x) as f32, ((y + 1) * (y + 1)) as f32, -1.0, 5.0],
        _ => [0.0; 4],
    });
}

#[test]
fn indexed_instanced_draws_apply_every_offset() {
    let draw = |gpu: &Gpu, cmd: Cmd| raw!(gpu.cmd_draw_indexed(*cmd, 3, 3, 1, -1, 5));
    check_indexed::<u8>(vk::IndexType::UINT8_KHR, draw);
    check_indexed::<u16>(vk::IndexType::UINT16, draw);
    check_indexed::<u32>(vk::IndexType::UINT32, draw);
}

#[test]
fn indirect_draws_take_their_parameters_from_a_buffer() {
    check_indexed::<u16>(vk::IndexType::UINT16, |gpu, cmd| {
        let draws = gpu.buffer(&[[1, 3, 1, -1, 5, 0], [2, 3, 2, -1, 5, 0]]);
        raw!(gpu.cmd_draw_indexed_indirect(*cmd, draws.raw, 0, 2, 24));
    });
}

#[test]
fn the_draw_count_comes_from_a_buffer() {
    check_indexed::<u16>(vk::IndexType::UINT16, |gpu, cmd| {
        let (draws, count) = (gpu.buffer(&[[3, 3, 1, -1, 5], [6, 9, 0, 0, 0]]), gpu.buffer(&[2, 1]));
        raw!(gpu.cmd_draw_indexed_indirect_count(*cmd, draws.raw, 0, count.raw, 4, 2, 20));
    });
}

#[test]
fn strips_and_fans_keep_their_winding_and_restart() {
    use vk::PrimitiveTopology as Topology;
    let points = [[1., 1.], [15., 2.], [14., 14.], [2., 15.], [20., 3.], [30., 1.], [31., 30.], [18., 20.]];
    type Triangles = &'static [[usize; 3]];
    let cases: [(Topology, &[u16], Triangles); 3] = [
        (
            Topology::TRIANGLE_STRIP,
            &[0, 1, 3, 2, !0, 4, 5, 7, 6],
            &[[0, 1, 3], [1, 3, 2], [4, 5, 7], [5, 7, 6]],
        ),
        (Topology::TRIANGLE_FAN, &[0, 1, 2, 3, !0, 4, !0, 4, 5, 6], &[[1, 2, 0], [2, 3, 0], [5, 6, 4]]),
        (Topology::TRIANGLE_STRIP_WITH_ADJACENCY, &[0, 7, 1, 7, 3, 7, 2, 7], &[[0, 1, 3], [1, 3, 2]]),
    ];
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32_SFLOAT, 32, 32);
    let pass = gpu.pass(&[target]);
    let vertices: Vec<_> = (1u8..).zip(points).map(|(n, p)| vertex(32, p, 0.0, [n.into(); 4])).collect();
    let flat = VERTEX_COLOUR.replace(" in ", " flat in ");
    for (topology, indices, triangles) in cases {
        let graphics =
            pass.coloured(&vertices).stage(Stage::FRAGMENT, &flat).topology(topology).with(|state| {
                state.assembly.primitive_restart_enable = vk::TRUE;
                state.raster.cull_mode = vk::CullModeFlags::FRONT;
            });
        let pipeline = graphics.build();
        pass.run(|cmd| {
            raw!(gpu.cmd_bind_index_buffer(*cmd, gpu.buffer(indices).raw, 0, vk::IndexType::UINT16));
            raw!(gpu.cmd_draw_indexed(*cmd.bind(&pipeline), indices.len() as u32, 1, 0, 0, 0));
        });
        target.read().assert_eq(|x, y| {
            let hit = triangles.iter().find(|corners| covers(corners.map(|i| points[i]), centre(x, y)));
            hit.map_or(0.0, |[provoking, ..]| *provoking as f32 + 1.0)
        });
    }
}

#[test]
fn a_divisor_repeats_attributes_from_the_first_instance_on() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA32F, 16, 16);
    let pass = gpu.pass(&[target]);
    let numbers: Vec<f32> = (0..16u8).map(f32::from).collect();
    for divisor in [0, 3] {
        let divisors = [vk::VertexInputBindingDivisorDescriptionKHR { binding: 0, divisor }];
        let divisors =
            vk::PipelineVertexInputDivisorStateCreateInfoKHR::default().vertex_binding_divisors(&divisors);
        let graphics = pass.graphics(plotter("layout(location = 0) in float a;", "vec4(a)"), VERTEX_COLOUR);
        let graphics = graphics.vertices(&numbers, &[(Format::R32_SFLOAT, 0)]).with(|state| {
            state.vertex_bindings[0].input_rate = vk::VertexInputRate::INSTANCE;
            state.vertex_input.p_next = (&raw const divisors).cast();
        });
        let pipeline = graphics.topology(vk::PrimitiveTopology::POINT_LIST).build();
        pass.run(|cmd| raw!(gpu.cmd_draw(*cmd.bind(&pipeline), 16, 14, 0, 2)));
        let element = |instance: u32| 2 + instance.checked_div(divisor).unwrap_or(0);
        target.read().assert_eq(|_, y| [y.checked_sub(2).map_or(0, element) as f32; 4]);
    }
}

#[test]
fn a_multi_draw_numbers_its_draws() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA32F, 16, 16);
    let pass = gpu.pass(&[target]);
    let graphics = pass.graphics(plotter("", "vec4(gl_DrawID + 1)"), VERTEX_COLOUR);
    let pipeline = graphics.topology(vk::PrimitiveTopology::POINT_LIST).build();
    let draws = [(9, 2), (0, 0), (3, 1)]
        .map(|(first_vertex, vertex_count)| vk::MultiDrawInfoEXT { first_vertex, vertex_count });
    let draw = gpu.extension(ash::ext::multi_draw::Device::new).fp().cmd_draw_multi_ext;
    pass.run(|cmd| raw!(draw(*cmd.bind(&pipeline), 3, draws.as_ptr(), 16, 0, 8)));
    target.read().assert_eq(|x, _| match x {
        9 | 10 => [1f32; 4],
        3 => [3.0; 4],
        _ => [0.0; 4],
    });
}
