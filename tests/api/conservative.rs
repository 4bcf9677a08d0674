//! Conservative rasterization, against the distance between each pixel's square and the primitive.

use vk::{ConservativeRasterizationModeEXT as Mode, PrimitiveTopology as Topology};

use crate::coverage::random_triangles;
use crate::harness::reference::{Colour, centre, clip_weights, edge, interpolate, vertex};
use crate::harness::*;

const SIZE: u32 = 48;
/// Pixels that come this close to deciding otherwise may go either way.
const DOUBT: f64 = 2.0 / 256.0;

/// Adds up what each primitive's fragments give, with the mode and the size set dynamically.
fn draw(
    gpu: &Gpu,
    vertices: &[Vertex],
    topology: Topology,
    (mode, extra): (Mode, f32),
    value: &str,
) -> Pixels<Colour> {
    let (samples, target) = (gpu.multisampled(RGBA32F, SIZE, SIZE, 4), gpu.image(RGBA32F, SIZE, SIZE));
    let pass = gpu.pass(&[samples]).resolve(target, vk::ResolveModeFlags::AVERAGE);
    let shader = format!(
        "#extension GL_NV_conservative_raster_underestimation : require
        layout(location = 0) in vec4 v; layout(location = 0) out vec4 colour;
        void main() {{ colour = {value}; }}"
    );
    let graphics = pass.coloured(vertices).stage(Stage::FRAGMENT, shader).topology(topology).with(|state| {
        state.raster.line_width = 5.0;
        state.dynamic = vec![
            vk::DynamicState::CONSERVATIVE_RASTERIZATION_MODE_EXT,
            vk::DynamicState::EXTRA_PRIMITIVE_OVERESTIMATION_SIZE_EXT,
        ];
    });
    let pipeline = graphics.blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::ONE).build();
    let dynamic = gpu.extension(ash::ext::extended_dynamic_state3::Device::new);
    pass.run(|cmd| {
        raw!(dynamic.cmd_set_conservative_rasterization_mode(*cmd, mode));
        raw!(dynamic.cmd_set_extra_primitive_overestimation_size(*cmd, extra));
        cmd.bind(&pipeline).draw(0..vertices.len() as u32);
    });
    target.read()
}

/// For each edge of a convex outline, how far inside it are the corners of a square around `middle`.
fn insides(outline: &[[f64; 2]], middle: [f64; 2], radius: f64) -> impl Iterator<Item = [f64; 4]> {
    let sign = edge(outline[0], outline[1], outline[2]).signum();
    let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]
        .map(|[x, y]| [middle[0] + x * radius, middle[1] + y * radius]);
    (0..outline.len())
        .map(move |i| corners.map(|p| sign * edge(outline[i], outline[(i + 1) % outline.len()], p)))
}

/// No axis separates them.
fn touches(outline: &[[f64; 2]], middle: [f64; 2], radius: f64) -> bool {
    let overlaps = |axis: usize| {
        outline.iter().any(|p| p[axis] <= middle[axis] + radius)
            && outline.iter().any(|p| p[axis] >= middle[axis] - radius)
    };
    overlaps(0)
        && overlaps(1)
        && insides(outline, middle, radius).all(|corners| corners.iter().any(|&d| d >= 0.0))
}

fn contains(outline: &[[f64; 2]], middle: [f64; 2], radius: f64) -> bool {
    insides(outline, middle, radius).flatten().all(|distance| distance >= 0.0)
}

/// Counts the fragments of each pixel, and those that are fully covered.
fn check(vertices: &[Vertex], topology: Topology, outlines: &[Vec<[f64; 2]>]) {
    let gpu = Gpu::new();
    for state @ (mode, extra) in
        [(Mode::OVERESTIMATE, 0.0), (Mode::OVERESTIMATE, 1.25), (Mode::UNDERESTIMATE, 1.25)]
    {
        let count = |test: fn(&[[f64; 2]], [f64; 2], f64) -> bool, pixel, radius| {
            let [sure, possible] = [radius, radius + DOUBT]
                .map(|radius| outlines.iter().filter(|outline| test(outline, pixel, radius)).count());
            (sure == possible).then_some(sure as f32)
        };
        for (full, weight) in [("gl_FragFullyCoveredNV", 1.0), ("0", 0.0)] {
            draw(&gpu, vertices, topology, state, &format!("vec4(1, {full}, 0, 0)")).assert_where(
                0.0,
                |x, y| {
                    let within = count(contains, centre(x, y), 0.5)?;
                    let touched = count(touches, centre(x, y), 0.5 + f64::from(extra))?;
                    Some([
                        if mode == Mode::OVERESTIMATE { touched } else { within },
                        weight * within,
                        0.0,
                        0.0,
                    ])
                },
            );
        }
    }
}

#[test]
fn conservative_triangles_have_the_pixels_that_they_touch_or_fill() {
    let mut triangles = random_triangles(SIZE, 24, 16);
    triangles.retain(|&[a, b, c]| edge(a, b, c) != 0.0);
    // One that leaves the guard band, and one between pixel centres.
    triangles.extend([
        [[-49128.0, 21.0], [36.0, 3.0], [30.0, 42.0]],
        [[9.0625, 9.0625], [9.25, 9.0625], [9.0625, 9.25]],
    ]);
    let vertices: Vec<_> = triangles.as_flattened().iter().map(|&p| vertex(SIZE, p, 0.5, [0.0; 4])).collect();
    check(&vertices, Topology::TRIANGLE_LIST, &triangles.iter().map(|t| t.to_vec()).collect::<Vec<_>>());
}

#[test]
fn conservative_lines_and_points_are_rectangles() {
    let ends = [[6.0, 9.0], [38.0, 33.0]];
    let vertices = ends.map(|point| vertex(SIZE, point, 0.5, [0.0; 4]));
    check(&vertices, Topology::LINE_LIST, &[vec![[7.5, 7.0], [39.5, 31.0], [36.5, 35.0], [4.5, 11.0]]]);
    let square = |[x, y]: [f64; 2]| {
        vec![[x - 0.5, y - 0.5], [x + 0.5, y - 0.5], [x + 0.5, y + 0.5], [x - 0.5, y + 0.5]]
    };
    check(&vertices, Topology::POINT_LIST, &ends.map(square));
}

#[test]
fn conservative_fragments_extrapolate_unless_the_triangle_has_no_area() {
    let (gpu, state) = (Gpu::new(), (Mode::OVERESTIMATE, 0.0));
    let colours = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]];
    let corners = [[-0.875, -0.75, 0.25, 1.0], [3.5, -2.0, 3.0, 4.0], [0.5, 1.75, 1.0, 2.0]];
    let picture =
        draw(&gpu, &[0, 1, 2].map(|i| [corners[i], colours[i]]), Topology::TRIANGLE_LIST, state, "v");
    picture.assert_close(1e-4, |x, y| {
        let is_touched = touches(&[[3.0, 6.0], [45.0, 12.0], [30.0, 45.0]], centre(x, y), 0.5);
        if is_touched { interpolate(clip_weights(SIZE, corners, centre(x, y)), colours) } else { [0.0; 4] }
    });

    let vertices = [0, 1, 2].map(|i| vertex(SIZE, [[12.5, 4.5, 20.5][i], 7.25], 0.5, colours[i]));
    draw(&gpu, &vertices, Topology::TRIANGLE_LIST, state, "gl_FrontFacing ? vec4(9) : v")
        .assert_eq(|x, y| if y == 7 && (4..=20).contains(&x) { colours[0] } else { [0.0; 4] });
}

/// A pixel includes its sides, and a primitive's edge covers nothing.
#[test]
fn a_pixel_whose_side_lies_on_an_edge_is_not_fully_covered() {
    let gpu = Gpu::new();
    for (corner, reach) in [(8.0, 80.0), (40.0, -80.0)] {
        let triangle = [[corner, corner], [corner + reach, corner], [corner, corner + reach]];
        let vertices = triangle.map(|point| vertex(SIZE, point, 0.5, [0.0; 4]));
        for mode in [Mode::UNDERESTIMATE, Mode::OVERESTIMATE] {
            draw(&gpu, &vertices, Topology::TRIANGLE_LIST, (mode, 0.0), "vec4(gl_FragFullyCoveredNV)")
                .assert_where(0.0, |x, y| {
                    let inward = [x, y].map(|at| (f64::from(at) + 0.5 - corner) * reach.signum());
                    let is_within = inward.iter().all(|&distance| distance > 0.5);
                    (inward[0] + inward[1] < 78.0).then_some([f32::from(is_within); 4])
                });
        }
    }
}
