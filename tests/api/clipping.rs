//! Clipping shifts no varying, depth or edge, however large the primitive.

use vk::{BlendFactor, BlendOp, LineRasterizationModeKHR as LineMode, PrimitiveTopology as Topology};

use crate::harness::reference::{Colour, centre, clip_weights, interpolate};
use crate::harness::*;

const SIZE: u32 = 64;
/// One pixel in normalised device coordinates.
const PIXEL: f64 = 2.0 / SIZE as f64;
const NEAR: f32 = 0.0625;
const REACHES: [f32; 5] = [1e3, 1e6, 1e9, 1e15, 1e30];

/// A point of the ground, which the eye looks along from a height of one. Depth is reversed, with no far
/// plane. With `finite` zero, it is a direction.
fn ground([x, ahead]: [f32; 2], finite: f32) -> Vertex {
    [[x, finite, NEAR * finite, ahead], [x, ahead, finite, 0.0]]
}

/// Where the ground's point is seen, from the varying; and its height in the picture again, from depth and 1/w.
const SEEN: &str = "layout(location = 0) in vec4 at;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(at.xz / at.y, gl_FragCoord.z / 0.0625, gl_FragCoord.w * at.z); }";

fn device_coordinates(x: u32, y: u32) -> [f32; 2] {
    centre(x, y).map(|c| (c * PIXEL - 1.0) as f32)
}

/// Adds up what the primitives draw, so that a pixel which is covered twice shows.
fn draw(
    gpu: &Gpu,
    vertices: &[Vertex],
    fragment: &str,
    change: impl for<'p> FnOnce(Graphics<'p>) -> Graphics<'p>,
) -> Pixels<Colour> {
    let target = gpu.image(RGBA32F, SIZE, SIZE);
    let pass = gpu.pass(&[target]);
    let graphics = pass.coloured(vertices).stage(Stage::FRAGMENT, fragment);
    let pipeline = change(graphics.blending(BlendFactor::ONE, BlendOp::ADD, BlendFactor::ONE)).build();
    pass.draw(&pipeline, vertices.len() as u32);
    target.read()
}

/// Checks the pixels that show the ground, to a fiftieth of a pixel.
#[track_caller]
fn check_ground(picture: &Pixels<Colour>, is_covered: impl Fn(u32, u32) -> bool) {
    picture.assert_close(PIXEL / 50.0, |x, y| {
        let [across, down] = device_coordinates(x, y);
        if is_covered(x, y) { [across, down, down, down] } else { [0.0; 4] }
    });
}

#[test]
fn a_ground_plane_shows_what_each_ray_hits() {
    let gpu = Gpu::new();
    let square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
    for reach in REACHES {
        let vertices = square.map(|corner: [f32; 2]| ground(corner.map(|c| c * reach), 1.0));
        check_ground(&draw(&gpu, &vertices, SEEN, |graphics| graphics), |_, y| y >= SIZE / 2);
    }
    let directions = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]].map(|way| ground(way, 0.0));
    let fan: Vec<_> =
        (0..4).flat_map(|i| [directions[i], directions[(i + 1) % 4], ground([0.0; 2], 1.0)]).collect();
    check_ground(&draw(&gpu, &fan, SEEN, |graphics| graphics), |_, y| y >= SIZE / 2);
}

/// Writing a clip distance takes triangles off the fastest route. `colour.w` is the distance.
const CUTTING: &str = "layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 colour;
    layout(location = 0) out vec4 varying_colour;
    out float gl_ClipDistance[1];
    void main() { gl_Position = position; gl_ClipDistance[0] = colour.w; varying_colour = vec4(colour.xyz, 0); }";

#[test]
fn a_road_to_the_horizon_is_precise_without_being_clipped() {
    let gpu = Gpu::new();
    for (reach, vertex) in REACHES.into_iter().flat_map(|reach| [(reach, COLOURED), (reach, CUTTING)]) {
        let road = [[0.0, reach], [-0.75, 1.0], [0.75, 1.0]].map(|point| ground(point, 1.0));
        let picture = draw(&gpu, &road, SEEN, |graphics| graphics.stage(Stage::VERTEX, vertex));
        check_ground(&picture, |x, y| {
            let [across, down] = device_coordinates(x, y);
            across.abs() < 0.75 * down
        });
    }
}

#[test]
fn no_sample_looks_beyond_the_horizon() {
    let gpu = Gpu::new();
    let plane = [[-1e9, 1e9], [0.0, -1e9], [1e9, 1e9]].map(|point| ground(point, 1.0));
    // The horizon runs through the centres of a row.
    let picture =
        draw(&gpu, &plane, VERTEX_COLOUR, |graphics| graphics.with(|state| state.viewports[0].y = 0.5));
    let ahead: Vec<f32> = (0..SIZE).map(|x| picture[(x, SIZE / 2)][1]).collect();
    assert!(ahead.iter().all(|ahead| (1e3..=1e9).contains(ahead)), "{ahead:?}");
}

#[test]
fn lines_to_the_horizon_show_what_each_ray_hits() {
    let gpu = Gpu::new();
    let styles = [(LineMode::RECTANGULAR, 2), (LineMode::RECTANGULAR, 6), (LineMode::BRESENHAM, 4)];
    for (reach, (mode, width)) in REACHES.into_iter().flat_map(|reach| styles.map(|style| (reach, style))) {
        let state = vk::PipelineRasterizationLineStateCreateInfoKHR::default().line_rasterization_mode(mode);
        let ends = [[0.0, reach], [0.0, -reach], [reach, -reach]].map(|point| ground(point, 1.0));
        // Of the triangle, only the same line is in sight. Its corner on the horizon is as good as a point.
        let ways: [(&[Vertex], _); 3] = [
            (&ends[..2], Topology::LINE_LIST),
            (&[ends[1], ends[0]], Topology::LINE_LIST),
            (&ends, Topology::TRIANGLE_LIST),
        ];
        for (vertices, topology) in ways {
            let picture = draw(&gpu, vertices, SEEN, |graphics| {
                graphics.topology(topology).with(|graphics| {
                    graphics.raster =
                        graphics.raster.line_width(width as f32).polygon_mode(vk::PolygonMode::LINE);
                    graphics.raster.p_next = (&raw const state).cast();
                })
            });
            // Clipping gives the triangle more edges, along the horizon and the picture's border.
            let rows = if vertices.len() == 2 { 0..SIZE } else { SIZE / 2 + width..SIZE - width };
            for (x, y) in rows.flat_map(|y| (0..SIZE - width).map(move |x| (x, y))) {
                let [_, down] = device_coordinates(x, y);
                let is_covered = y >= SIZE / 2 && ((SIZE - width) / 2..(SIZE + width) / 2).contains(&x);
                let expected = if is_covered { [0.0, down, down, down] } else { [0.0; 4] };
                let got = picture[(x, y)];
                assert!(
                    got.distance(expected) < PIXEL / 50.0,
                    "{reach} {mode:?} {topology:?}: {x}, {y} is {got:?}"
                );
            }
        }
    }
}

#[test]
fn a_long_diagonal_line_keeps_its_varyings_and_its_smooth_sides() {
    let (gpu, size) = (Gpu::new(), 1024);
    let target = gpu.image(Format::R32G32_SFLOAT, size, size);
    let pass = gpu.pass(&[target]);
    let ends = [[[-3.0, -3.0, 0.0, 1.0], [-1024.0; 4]], [[3.0, 3.0, 0.0, 1.0], [2048.0; 4]]];
    let fragment = "layout(location = 0) noperspective in vec4 v; layout(location = 0) out vec4 colour;
        void main() { colour = vec4(v.x - (gl_FragCoord.x + gl_FragCoord.y) / 2, 1, 0, 1); }";
    let smooth = vk::PipelineRasterizationLineStateCreateInfoKHR::default()
        .line_rasterization_mode(LineMode::RECTANGULAR_SMOOTH);
    let graphics = pass.coloured(&ends).stage(Stage::FRAGMENT, fragment).topology(Topology::LINE_LIST);
    let graphics = graphics.blending(BlendFactor::SRC_ALPHA, BlendOp::ADD, BlendFactor::ZERO);
    pass.draw(&graphics.with(|state| state.raster.p_next = (&raw const smooth).cast()).build(), 2);
    target.read::<[f32; 2]>().assert_where(1e-3, |x, y| {
        let distance = x.abs_diff(y) as f32 / 2f32.sqrt();
        (4..2 * size - 4).contains(&(x + y)).then_some([0.0, (1.0 - distance).max(0.0)])
    });
}

#[test]
fn linear_and_flat_varyings_are_right_on_triangles_that_pass_the_eye() {
    let gpu = Gpu::new();
    let corners = [[0.25, -3e5, -1e5, -2e5], [-4e5, 4e5, 1e5, 3e5], [3.0, 2.0, 0.5, 2.0]];
    let colours = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]];
    let vertices = [0, 1, 2].map(|i| [corners[i], colours[i]]);
    for qualifier in ["noperspective", "flat"] {
        let fragment = format!(
            "layout(location = 0) {qualifier} in vec4 v; layout(location = 0) out vec4 c; void main() {{ c = v; }}"
        );
        let picture = draw(&gpu, &vertices, &fragment, |graphics| {
            graphics.with(|state| state.raster.depth_clamp_enable = vk::TRUE)
        });
        assert!(picture.values.iter().filter(|pixel| pixel[3] == 1.0).count() > 500);
        picture.assert_close(1e-3, |x, y| {
            let weights = clip_weights(SIZE, corners, centre(x, y));
            match qualifier {
                _ if weights.iter().any(|&weight| weight < 0.0) => [0.0; 4],
                "flat" => colours[0],
                _ => interpolate([0, 1, 2].map(|i| weights[i] * f64::from(corners[i][3])), colours),
            }
        });
    }
}

/// Triangles in front of the eye, around it and far beyond the picture, with random varyings.
fn random_triangle(rng: &mut fastrand::Rng, number: usize) -> [Vertex; 3] {
    [(); 3].map(|()| {
        let mut between = |low: f32, high: f32| low + (high - low) * rng.f32();
        let (reach, least_w) = [(2.0, 1.0), (4.0, -1.0), (1e5, 0.5)][number % 3];
        let w = between(least_w, 2.0);
        let position = [between(-reach, reach), between(-reach, reach), between(-0.2, 1.1) * w, w];
        [position, [between(0.0, 1.0), between(0.0, 1.0), between(0.0, 1.0), between(-1.0, 1.0)]]
    })
}

#[test]
fn the_two_sides_of_a_clip_distance_make_up_the_very_bits_of_the_whole() {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(1));
    let targets = [RGBA32F, Format::D32_SFLOAT].map(|format| gpu.image(format, SIZE, SIZE));
    let pass = gpu.pass(&targets);
    let fragment = "layout(location = 0) in vec4 v; layout(location = 0) out vec4 colour;
        void main() { colour = vec4(v.x, dFdx(v.y), gl_FragCoord.z, 1); }";
    let last = vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT::default()
        .provoking_vertex_mode(vk::ProvokingVertexModeEXT::LAST_VERTEX);
    let triangles: Vec<_> = (0..30).map(|number| random_triangle(&mut rng, number)).collect();
    let opposite = |triangle: [Vertex; 3]| triangle.map(|[position, [r, g, b, d]]| [position, [r, g, b, -d]]);
    let vertices: Vec<_> =
        triangles.iter().flat_map(|&triangle| [triangle, opposite(triangle)]).flatten().collect();
    let [whole, cut] = [COLOURED, CUTTING].map(|vertex| {
        let graphics = pass.coloured(&vertices).stage(Stage::VERTEX, vertex).stage(Stage::FRAGMENT, fragment);
        let graphics = graphics.blending(BlendFactor::ONE, BlendOp::ADD, BlendFactor::ONE).with(|state| {
            state.raster = state
                .raster
                .depth_bias_enable(true)
                .depth_bias_slope_factor(0.5)
                .depth_bias_constant_factor(99.0);
            state.raster.p_next = (&raw const last).cast();
        });
        graphics.depth_test(vk::CompareOp::ALWAYS).build()
    });
    let (mut same, mut moved) = (0, 0);
    for first in (0..vertices.len() as u32).step_by(6) {
        let [whole, halves] = [(&whole, 3), (&cut, 6)].map(|(pipeline, count)| {
            pass.run(|cmd| cmd.bind(pipeline).draw(first..first + count));
            targets[0].read::<Colour>().values.into_iter().zip(targets[1].read::<f32>().values)
        });
        for (whole, halves) in whole.zip(halves) {
            // A cut's ends are snapped, which can move an outer edge past a sample.
            if (whole.0[3] == 0.0) != (halves.0[3] == 0.0) {
                moved += 1;
            } else {
                assert_eq!(whole, halves, "from vertex {first}");
                same += usize::from(whole.0[3] != 0.0);
            }
        }
    }
    assert!(same > 10_000 && moved < 5, "{same} pixels are the same, and {moved} have moved");
}

#[test]
fn a_clipped_sliver_has_the_slopes_of_its_triangle() {
    let gpu = Gpu::new();
    // The near and far planes leave a strip that is a hundredth of a pixel high, around the centres of a row.
    let (middle, steepness) = (device_coordinates(0, 20)[1], 100.0 / PIXEL as f32);
    let corners = [[-1e3, -1.0], [1e3, -1.0], [0.0, 1e3]];
    let vertices = corners.map(|[x, y]| [[x, y, 0.5 + steepness * (y - middle), 1.0], [x, y, 0.0, 0.0]]);
    let fragment = "layout(location = 0) in vec4 v; layout(location = 0) out vec4 colour;
        void main() { colour = vec4(dFdx(v.xy), dFdy(v.y), dFdy(gl_FragCoord.z) / 100); }";
    let step = PIXEL as f32;
    draw(&gpu, &vertices, fragment, |graphics| graphics)
        .assert_close(1e-5, |_, y| if y == 20 { [step, 0.0, step, 1.0] } else { [0.0; 4] });
}

#[test]
fn a_closed_mesh_around_the_eye_covers_each_sample_once() {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(2));
    let target = gpu.multisampled(Format::R32_SFLOAT, SIZE, SIZE, 4);
    let pass = gpu.pass(&[target]);
    for size in [1.0, 1e4, 1e12, 1e25] {
        // Octahedra, each face of which lies in one octant of some skewed axes.
        let mut vertices = Vec::new();
        for _ in 0..8 {
            let axes = [(); 3].map(|()| [(); 3].map(|()| rng.f32() - 0.5));
            let tips = axes.map(|axis| {
                [1.0, -1.0].map(|sign| {
                    let scale = sign * if rng.bool() { size } else { 1.0 };
                    let [x, y, w] = axis.map(|c| c * scale);
                    [[x, y, w, w], [1.0; 4]]
                })
            });
            vertices.extend((0..8).flat_map(|face| [0, 1, 2].map(|axis| tips[axis][face >> axis & 1])));
        }
        let graphics = pass.coloured(&vertices).blending(BlendFactor::ONE, BlendOp::ADD, BlendFactor::ONE);
        pass.draw(&graphics.build(), vertices.len() as u32);
        (0..4).for_each(|sample| target.read_sample(sample).assert_eq(|_, _| [8.0, 0.0, 0.0, 1.0]));
    }
}
