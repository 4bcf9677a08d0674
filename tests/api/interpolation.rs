//! Interpolation of varyings, and clipping.

use crate::harness::reference::{Colour, centre, clip_weights, interpolate};
use crate::harness::*;

const SIZE: u32 = 64;
const COLOURS: [Colour; 3] = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]];
/// A triangle in steep perspective, with its corners on the sub-pixel grid.
const STEEP: [[f32; 4]; 3] = [[-0.875, -0.75, 0.25, 1.0], [3.5, -2.0, 3.0, 4.0], [0.5, 1.875, 1.0, 2.0]];

type Corners = [[f32; 4]; 3];

/// Draws a triangle whose fragments output `expression`, where `v` is the colour under `qualifier`.
fn draw(
    corners: Corners,
    qualifier: &str,
    expression: &str,
    change: impl FnOnce(&mut Graphics),
) -> Pixels<Colour> {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA32F, SIZE, SIZE);
    let fragment = format!(
        "layout(location = 0) {qualifier} in vec4 v;
        layout(location = 0) out vec4 colour;
        void main() {{ colour = {expression}; }}"
    );
    let pass = gpu.pass(&[target]);
    let vertices = [0, 1, 2].map(|i| [corners[i], COLOURS[i]]);
    pass.draw(&pass.coloured(&vertices).stage(Stage::FRAGMENT, fragment).with(change).build(), 3);
    target.read()
}

/// What a pixel shows: `shade` of the weights inside the triangle and the depth range, zero outside, and
/// nothing to check where rounding decides which.
fn seen(
    corners: Corners,
    clips_depth: bool,
    pixel: [f64; 2],
    shade: impl Fn([f64; 3]) -> Colour,
) -> Option<Colour> {
    let inside = |point| {
        let weights = clip_weights(SIZE, corners, point);
        let [_, _, z, w] = interpolate(weights, corners);
        weights.iter().all(|&weight| weight > 0.0) && (!clips_depth || (0.0..w).contains(&z))
    };
    let near = [[-0.05, -0.05], [0.05, -0.05], [-0.05, 0.05], [0.05, 0.05]];
    match near.iter().filter(|[x, y]| inside([pixel[0] + x, pixel[1] + y])).count() {
        0 => Some([0.0; 4]),
        4 => Some(shade(clip_weights(SIZE, corners, pixel))),
        _ => None,
    }
}

fn check(
    corners: Corners,
    qualifier: &str,
    expression: &str,
    tolerance: f64,
    shade: impl Fn([f64; 3]) -> Colour,
) {
    let picture = draw(corners, qualifier, expression, |_| {});
    picture.assert_where(tolerance, |x, y| seen(corners, true, centre(x, y), &shade));
}

#[test]
fn varyings_are_perspective_correct() {
    check(STEEP, "", "v", 1e-5, |weights| interpolate(weights, COLOURS));
}

#[test]
fn noperspective_varyings_are_linear_on_the_screen() {
    let on_screen = |weights: [f64; 3]| [0, 1, 2].map(|i| weights[i] * f64::from(STEEP[i][3]));
    check(STEEP, "noperspective", "v", 1e-5, |weights| interpolate(on_screen(weights), COLOURS));
}

#[test]
fn flat_varyings_come_from_the_first_vertex_even_if_it_is_clipped() {
    check(STEEP, "flat", "v", 0.0, |_| COLOURS[0]);
    check([[-0.875, -0.75, -1.0, 1.0], STEEP[1], STEEP[2]], "flat", "v", 0.0, |_| COLOURS[0]);
}

#[test]
fn frag_coord_holds_depth_and_the_reciprocal_of_w() {
    check(STEEP, "", "vec4(gl_FragCoord.zw, gl_FrontFacing, 1)", 1e-5, |weights| {
        let [_, _, z, w] = interpolate(weights, STEEP);
        [z / w, 1.0 / w, 0.0, 1.0]
    });
}

#[test]
fn derivatives_are_right_up_to_the_edges() {
    let flat = [[-0.5, -0.5, 0.0, 1.0], [0.5, -0.5, 0.0, 1.0], [-0.5, 0.0, 0.0, 1.0]];
    let expression = "vec4(dFdx(v.g), dFdy(v.b), dFdyFine(v.r), fwidth(v.r))";
    check(flat, "", expression, 1e-6, |_| [1.0, 2.0, -2.0, 3.0].map(|n| n / 32.0));
}

#[test]
fn triangles_are_clipped_by_every_plane_and_behind_the_eye() {
    let cases = [
        [[-0.9, -0.8, -0.5, 1.0], [0.9, -0.5, 0.5, 1.0], [0.1, 0.9, 1.6, 1.0]],
        [[-3.0, -2.0, 0.5, 1.0], [4.0, -0.5, 0.5, 1.5], [0.1, 5.0, 0.5, 2.0]],
        [[-0.9, 0.5, 0.5, 1.0], [0.9, 0.6, 0.5, 1.0], [0.1, -1.5, -1.0, -0.5]],
        [[0.1, -0.3, 0.9, 1.0], [2.0, 2.0, -1.0, -0.4], [-2.0, 2.0, -1.0, 0.0]],
        [[-3e4, -1e4, 0.5, 1.0], [0.5, -0.5, 0.5, 1.0], [-1e4, 5e4, 0.5, 1.0]],
    ];
    for corners in cases {
        check(corners, "", "v", 2e-3, |weights| interpolate(weights, COLOURS));
    }
}

#[test]
fn depth_clamp_turns_depth_clipping_off() {
    let corners = [[-0.875, -0.75, -0.5, 1.0], [0.875, -0.5, 0.5, 1.0], [0.125, 0.875, 1.5, 1.0]];
    draw(corners, "", "v", |state| state.raster.depth_clamp_enable = vk::TRUE).assert_where(1e-5, |x, y| {
        seen(corners, false, centre(x, y), |weights| interpolate(weights, COLOURS))
    });
}

#[test]
fn clip_distances_cut_and_cull_distances_drop() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA8, SIZE, SIZE);
    let shader = "out float gl_ClipDistance[2], gl_CullDistance[1];
        void main() {
            vec2 p = vec2(gl_VertexIndex % 3 & 2, gl_VertexIndex % 3 << 1 & 2) * 2 - 1;
            gl_Position = vec4(p, 0, 1);
            gl_ClipDistance[0] = gl_VertexIndex < 3 ? p.x + 0.5 : 1;
            gl_ClipDistance[1] = 0.25 - p.y;
            gl_CullDistance[0] = 0.5 - gl_VertexIndex;
        }";
    let pass = gpu.pass(&[target]);
    let pipeline = pass.graphics(shader, PUSHED_COLOUR).build();
    pass.run(|cmd| cmd.bind(&pipeline).push(&pipeline, &[1f32; 4]).draw(0..6));
    target.read::<u32>().assert_eq(|x, y| if x >= 16 && y < 40 { u32::MAX } else { 0 });
}
