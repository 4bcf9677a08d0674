//! Which pixels a triangle covers: the top-left rule, culling, scissors and viewports.

use crate::harness::reference::{centre, covers, edge, screen, vertex};
use crate::harness::*;

const SIZE: u32 = 128;
pub type Triangle = [[f64; 2]; 3];

/// Triangles of all sizes in and around a square, with their corners on a grid of `steps` to the pixel.
pub fn random_triangles(size: u32, count: usize, steps: i32) -> Vec<Triangle> {
    let mut rng = fastrand::Rng::with_seed(count as u64);
    let triangle = |_| {
        let reach = [1, 3, 10, size as i32][rng.usize(..4)] * steps;
        let middle = [(); 2].map(|()| rng.i32(0..size as i32 * steps));
        [middle; 3].map(|corner| corner.map(|c| f64::from(c + rng.i32(-reach..=reach)) / f64::from(steps)))
    };
    (0..count).map(triangle).collect()
}

/// For each pixel, the sum of the numbers (from 1) of the triangles that were drawn on it.
fn draw_numbered(triangles: &[Triangle], change: impl FnOnce(&mut Graphics)) -> Pixels<f32> {
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32_SFLOAT, SIZE, SIZE);
    let numbered = |(n, corners): (u16, &Triangle)| corners.map(|p| vertex(SIZE, p, 0.0, [n.into(); 4]));
    let vertices: Vec<_> = (1..).zip(triangles).flat_map(numbered).collect();
    let flat = "layout(location = 0) flat in vec4 number;
        layout(location = 0) out vec4 colour;
        void main() { colour = number; }";
    let pass = gpu.pass(&[target]);
    let graphics = pass.coloured(&vertices).stage(Stage::FRAGMENT, flat).with(change);
    let pipeline = graphics.blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::ONE).build();
    pass.draw(&pipeline, vertices.len() as u32);
    target.read()
}

fn sum_of_numbers(triangles: &[Triangle], drawn: impl Fn(Triangle) -> bool) -> f32 {
    (1u16..).zip(triangles).filter(|(_, triangle)| drawn(**triangle)).map(|(n, _)| f32::from(n)).sum()
}

#[test]
fn a_full_screen_triangle_fills_an_odd_target() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA8, 131, 67);
    let pass = gpu.pass(&[target]);
    let shader = "layout(location = 0) out vec4 colour;
        void main() { colour = vec4(floor(gl_FragCoord.xy) / 255, 0, 1); }";
    pass.draw(&pass.graphics(FULL_SCREEN, shader).build(), 3);
    target.read::<[u8; 4]>().assert_eq(|x, y| [x as u8, y as u8, 0, 255]);
}

#[test]
fn edges_through_pixel_centres_follow_the_top_left_rule() {
    let triangles = random_triangles(SIZE, 100, 2);
    draw_numbered(&triangles, |_| {})
        .assert_eq(|x, y| sum_of_numbers(&triangles, |t| covers(t, centre(x, y))));
}

#[test]
fn corners_keep_eight_sub_pixel_bits() {
    let triangles = random_triangles(SIZE, 101, 256);
    draw_numbered(&triangles, |_| {})
        .assert_eq(|x, y| sum_of_numbers(&triangles, |t| covers(t, centre(x, y))));
}

#[test]
fn a_mesh_covers_each_pixel_once() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA8, 100, 75);
    let mut rng = fastrand::Rng::with_seed(1);
    let grid = Pixels::from_fn(61, 61, |x, y| {
        let [x, y] = [x, y].map(|i| (i as f32 - 30.0 + 0.4 * rng.f32()) / 29.0);
        [[x, y, 0.0, 1.0].map(|c| c * (1.0 + x * x)), [1.0 / 255.0; 4]]
    });
    let corners = [(0, 0), (1, 0), (0, 1), (1, 0), (1, 1), (0, 1)];
    let vertices: Vec<_> =
        (0..3600).flat_map(|i| corners.map(|(x, y)| grid[(i % 60 + x, i / 60 + y)])).collect();
    let pass = gpu.pass(&[target]);
    let add = pass.coloured(&vertices).blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::ONE);
    pass.draw(&add.build(), vertices.len() as u32);
    target.read::<[u8; 4]>().assert_eq(|_, _| [1; 4]);
}

#[test]
fn culling_follows_the_front_face() {
    let triangles = random_triangles(SIZE, 20, 16);
    for face in [vk::FrontFace::CLOCKWISE, vk::FrontFace::COUNTER_CLOCKWISE] {
        for mode in (1..4).map(vk::CullModeFlags::from_raw) {
            let kept = |[a, b, c]: Triangle| {
                let front = (edge(a, b, c) > 0.0) == (face == vk::FrontFace::CLOCKWISE);
                !mode.contains(if front { vk::CullModeFlags::FRONT } else { vk::CullModeFlags::BACK })
            };
            draw_numbered(&triangles, |state| state.raster = state.raster.front_face(face).cull_mode(mode))
                .assert_eq(|x, y| sum_of_numbers(&triangles, |t| kept(t) && covers(t, centre(x, y))));
        }
    }
}

#[test]
fn a_negative_viewport_height_flips_the_picture() {
    let triangles = random_triangles(SIZE, 21, 16);
    let flipped: Vec<_> = triangles.iter().map(|t| t.map(|[x, y]| [x, f64::from(SIZE) - y])).collect();
    draw_numbered(&triangles, |state| {
        state.viewports[0] = state.viewports[0].y(SIZE as f32).height(-(SIZE as f32))
    })
    .assert_eq(|x, y| sum_of_numbers(&flipped, |t| covers(t, centre(x, y))));
}

#[test]
fn the_viewport_and_the_scissor_both_bound_a_draw() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA8, SIZE, SIZE);
    let pass = gpu.pass(&[target]);
    let dynamic = vec![vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
    let pipeline = pass.coloured(&screen(0.0, [1.0; 4])).with(|state| state.dynamic = dynamic).build();
    let viewport =
        vk::Viewport { x: 11.0, y: -5.0, width: 200.0, height: 80.0, min_depth: 0.0, max_depth: 1.0 };
    let scissor =
        vk::Rect2D { offset: vk::Offset2D { x: 3, y: 7 }, extent: vk::Extent2D { width: 66, height: 500 } };
    pass.run(|cmd| {
        raw!(gpu.cmd_set_viewport(*cmd, 0, &[viewport]));
        raw!(gpu.cmd_set_scissor(*cmd, 0, &[scissor]));
        cmd.bind(&pipeline).draw(0..3);
    });
    let inside = |x, y| (11..69).contains(&x) && (7..75).contains(&y);
    target.read::<u32>().assert_eq(|x, y| if inside(x, y) { u32::MAX } else { 0 });
}

#[test]
fn rasterizer_discard_draws_nothing() {
    let discard = |state: &mut Graphics| {
        state.raster.rasterizer_discard_enable = vk::TRUE;
        state.stages.retain(|stage| stage.stage == Stage::VERTEX);
    };
    draw_numbered(&random_triangles(SIZE, 20, 16), discard).assert_eq(|_, _| 0.0);
}
