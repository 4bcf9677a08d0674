//! Points, lines, polygon modes, layers and viewports.

use crate::harness::reference::{centre, screen, vertex};
use crate::harness::*;

const SIZE: u32 = 128;
const WHITE: [f32; 4] = [1.0; 4];

/// How often each pixel was drawn.
fn count_hits(points: &[[f64; 2]], change: impl for<'p> FnOnce(Graphics<'p>) -> Graphics<'p>) -> Pixels<f32> {
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32_SFLOAT, SIZE, SIZE);
    let vertices: Vec<_> = points.iter().map(|&point| vertex(SIZE, point, 0.0, WHITE)).collect();
    let pass = gpu.pass(&[target]);
    let add = pass.coloured(&vertices).blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::ONE);
    pass.draw(&change(add).build(), vertices.len() as u32);
    target.read()
}

fn draw_lines(
    points: &[[f64; 2]],
    width: f32,
    lines: vk::PipelineRasterizationLineStateCreateInfoKHR,
) -> Pixels<f32> {
    count_hits(points, |graphics| {
        graphics.topology(vk::PrimitiveTopology::LINE_STRIP).with(|state| {
            state.raster.line_width = width;
            state.raster.p_next = (&raw const lines).cast();
        })
    })
}

fn line_mode(mode: vk::LineRasterizationModeKHR) -> vk::PipelineRasterizationLineStateCreateInfoKHR<'static> {
    vk::PipelineRasterizationLineStateCreateInfoKHR::default().line_rasterization_mode(mode)
}

#[test]
fn points_are_squares_with_coordinates() {
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32G32_SFLOAT, SIZE, SIZE);
    let pass = gpu.pass(&[target]);
    let point = "void main() { gl_Position = vec4(0.0625, -0.96875, 0, 1); gl_PointSize = 16; }";
    let shader = "layout(location = 0) out vec2 colour; void main() { colour = gl_PointCoord; }";
    pass.draw(&pass.graphics(point, shader).topology(vk::PrimitiveTopology::POINT_LIST).build(), 1);
    target.read::<[f32; 2]>().assert_close(1e-6, |x, y| {
        let coordinates = [(x as f32 + 0.5 - 60.0) / 16.0, (y as f32 + 0.5 + 6.0) / 16.0];
        if coordinates.iter().all(|c| (0.0..1.0).contains(c)) { coordinates } else { [0.0; 2] }
    });
}

#[test]
fn a_rectangular_line_covers_its_rectangle() {
    let (start, direction, length) = ([10.25, 20.0], [0.8, 0.6], 100.0);
    let end = [0, 1].map(|axis| start[axis] + length * direction[axis]);
    draw_lines(&[start, end], 7.0, line_mode(vk::LineRasterizationModeKHR::RECTANGULAR)).assert_where(
        0.0,
        |x, y| {
            let [x, y] = [centre(x, y)[0] - start[0], centre(x, y)[1] - start[1]];
            let (along, across) = (x * direction[0] + y * direction[1], y * direction[0] - x * direction[1]);
            let inside = along.min(length - along).min(3.5 - across.abs());
            (inside.abs() > 0.01).then_some(f32::from(inside > 0.0))
        },
    );
}

#[test]
fn a_bresenham_strip_draws_each_joint_once_and_leaves_out_its_end() {
    let corners = [[2.5, 3.5], [92.5, 33.5], [92.5, 100.5]];
    draw_lines(&corners, 1.0, line_mode(vk::LineRasterizationModeKHR::BRESENHAM)).assert_eq(|x, y| {
        f32::from((2..92).contains(&x) && y == 3 + (x - 1) / 3 || x == 92 && (33..100).contains(&y))
    });
}

#[test]
fn the_stipple_pattern_runs_on_along_a_strip() {
    const PATTERN: u16 = 0b1011_0001_1100_1101;
    let lines = line_mode(vk::LineRasterizationModeKHR::BRESENHAM)
        .stippled_line_enable(true)
        .line_stipple_factor(3)
        .line_stipple_pattern(PATTERN);
    draw_lines(&[[5.5, 9.5], [42.5, 9.5], [120.5, 9.5]], 1.0, lines).assert_eq(|x, y| {
        f32::from(y == 9 && (5..120).contains(&x) && PATTERN >> ((x - 5) / 3 % 16) & 1 != 0)
    });
}

#[test]
fn polygon_modes_draw_the_corners_of_unculled_triangles() {
    let corners = [[4.5, 4.5], [90.5, 7.5], [30.5, 80.5], [9.5, 9.5], [20.5, 70.5], [99.5, 20.5]];
    let hits = count_hits(&corners, |graphics| {
        graphics.with(|state| {
            state.raster =
                state.raster.polygon_mode(vk::PolygonMode::POINT).cull_mode(vk::CullModeFlags::BACK);
            state.raster.front_face = vk::FrontFace::CLOCKWISE;
        })
    });
    hits.assert_eq(|x, y| f32::from(corners[..3].contains(&centre(x, y))));
}

#[test]
fn primitives_choose_their_layer_and_viewport() {
    let gpu = Gpu::new();
    let target = gpu.image_with(Format::R32_UINT, SIZE, SIZE, |info| info.array_layers(3));
    let mut pass = gpu.pass(&[target]);
    pass.layers = 3;
    let steered = "#extension GL_ARB_shader_viewport_layer_array : require
        layout(location = 0) in vec4 position;
        layout(location = 0) flat out uint number;
        void main() {
            gl_Position = position;
            gl_Layer = gl_InstanceIndex % 3;
            gl_ViewportIndex = gl_InstanceIndex % 2;
            number = gl_InstanceIndex;
        }";
    let shader = "layout(location = 0) flat in uint number;
        layout(location = 0) out uint colour;
        void main() { colour = number; }";
    let graphics =
        pass.graphics(steered, shader).vertices(&screen(0.0, WHITE), &[(RGBA32F, 0)]).with(|state| {
            state.viewports = vec![state.viewports[0].width(50.0), state.viewports[0].x(50.0)];
            state.scissors = vec![state.scissors[0]; 2];
        });
    let pipeline = graphics.build();
    pass.run(|cmd| raw!(gpu.cmd_draw(*cmd.bind(&pipeline), 3, 200, 0, 0)));
    let last = |x: u32, y: u32| (0..200).rfind(|n| n % 3 == y / SIZE && n % 2 == u32::from(x >= 50));
    target.read::<u32>().assert_where(0.0, last);
}
