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

#[test]
fn a_smooth_line_puts_its_coverage_in_alpha() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA32F, SIZE, SIZE);
    let pass = gpu.pass(&[target]);
    let ends = [[10.0, 20.25], [100.0, 20.25]].map(|end| vertex(SIZE, end, 0.0, WHITE));
    let lines = line_mode(vk::LineRasterizationModeKHR::RECTANGULAR_SMOOTH);
    let graphics = pass.coloured(&ends).topology(vk::PrimitiveTopology::LINE_LIST).with(|state| {
        state.raster.line_width = 4.0;
        state.raster.p_next = (&raw const lines).cast();
    });
    pass.draw(&graphics.build(), 2);
    let pixels = target.read::<[f32; 4]>();
    assert_close(
        &[17, 18, 19, 21, 22, 23].map(|y| pixels[(50, y)][3]),
        &[0.0, 0.75, 1.0, 1.0, 0.25, 0.0],
        0.01,
    );
}

#[test]
fn the_line_polygon_mode_draws_three_edges() {
    let lines = line_mode(vk::LineRasterizationModeKHR::BRESENHAM);
    let hits = count_hits(&[[4.5, 4.5], [64.5, 4.5], [4.5, 64.5]], |graphics| {
        graphics.with(|state| {
            state.raster.polygon_mode = vk::PolygonMode::LINE;
            state.raster.p_next = (&raw const lines).cast();
        })
    });
    hits.assert_eq(|x, y| f32::from(x >= 4 && y >= 4 && x + y <= 68 && (x == 4 || y == 4 || x + y == 68)));
}

#[test]
fn flat_values_and_ids_follow_the_last_vertex_if_it_provokes() {
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32G32_UINT, SIZE, SIZE);
    let pass = gpu.pass(&[target]);
    let points = [[0.0, 0.0], [128.0, 0.0], [0.0, 128.0], [128.0, 128.0]];
    let vertices: Vec<_> =
        (0u8..).zip(points).map(|(n, point)| vertex(SIZE, point, 0.0, [n.into(); 4])).collect();
    let provoking = vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT::default()
        .provoking_vertex_mode(vk::ProvokingVertexModeEXT::LAST_VERTEX);
    for (id, step) in [("0", 0), ("gl_PrimitiveID", 1)] {
        let shader = format!(
            "layout(location = 0) flat in vec4 number;
            layout(location = 0) out uvec2 colour;
            void main() {{ colour = uvec2(number.x, {id}); }}"
        );
        let graphics = pass.coloured(&vertices).stage(Stage::FRAGMENT, shader);
        let graphics = graphics.topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
        pass.draw(&graphics.with(|state| state.raster.p_next = (&raw const provoking).cast()).build(), 4);
        target.read::<[u32; 2]>().assert_eq(|x, y| if x + y < 127 { [2, 0] } else { [3, step] });
    }
}

#[test]
fn triangles_get_the_same_bits_whether_or_not_vertex_code_projects_them() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA32F, SIZE, SIZE);
    let pass = gpu.pass(&[target]);
    let scattered = |distance: &str| {
        format!(
            "layout(location = 0) out vec4 colour;
            void main() {{
                colour = fract(vec4(0.137, 0.719, 0.377, 0.911) * gl_VertexIndex);
                gl_Position = colour * vec4(3, 3, 1.2, 2) - vec4(1.5, 1.5, 0.1, 0.1);
                {distance}
            }}"
        )
    };
    let [projected, general] = ["", "gl_ClipDistance[0] = 1;"].map(|distance| {
        let graphics = pass.graphics(scattered(distance), VERTEX_COLOUR);
        pass.draw(&graphics.topology(vk::PrimitiveTopology::TRIANGLE_STRIP).build(), 100);
        target.read::<[u32; 4]>()
    });
    assert!(projected.values.iter().filter(|&&pixel| pixel != [0; 4]).count() > 8000);
    general.assert_eq(|x, y| projected[(x, y)]);
}

#[test]
fn each_view_is_drawn_to_its_own_layer() {
    let gpu = Gpu::new();
    let target = gpu.image_with(Format::R32G32_UINT, 16, 16, |info| info.array_layers(4));
    gpu.pass(&[target]).run(|_| {});
    let mut pass = gpu.pass(&[target]);
    pass.view_mask = 0b1101;
    let shifted = "#extension GL_EXT_multiview : require
        void main() { gl_Position = vec4(gl_ViewIndex / 2.0 - 0.9375, -0.9375, 0, 1); gl_PointSize = 1; }";
    let shader = "#extension GL_EXT_multiview : require
        layout(location = 0) out uvec2 colour;
        void main() { colour = uvec2(1, gl_ViewIndex); }";
    pass.draw(&pass.graphics(shifted, shader).topology(vk::PrimitiveTopology::POINT_LIST).build(), 1);
    let drawn = |x, y| [0, 2, 3].into_iter().find(|view| (x, y) == (4 * view, 16 * view));
    target.read::<[u32; 2]>().assert_eq(|x, y| drawn(x, y).map_or([0; 2], |view| [1, view]));
}
