//! The depth and stencil tests.

use crate::harness::reference::{self, centre, compare, covers, screen, vertex};
use crate::harness::*;
use vk::{CompareOp, StencilOp};

use crate::coverage::random_triangles;

const WHITE: [f32; 4] = [1.0; 4];
const DEPTH_STENCIL: Format = Format::D32_SFLOAT_S8_UINT;

#[test]
fn every_depth_comparison_tests_and_writes() {
    let gpu = Gpu::new();
    let stored = |x: u32, y: u32| ((x + y) % 5) as f32 / 4.0;
    for op in (0..8).map(CompareOp::from_raw) {
        let (colour, depth) = (gpu.image(RGBA8, 19, 9).fill(|_, _| 0), gpu.image(Format::D32_SFLOAT, 19, 9));
        let pass = gpu.pass(&[colour, depth.fill(stored)]).load();
        pass.draw(&pass.coloured(&screen(0.5, WHITE)).depth_test(op).build(), 3);
        let passes = |x, y| compare(op, 0.5, stored(x, y));
        colour.read::<u32>().assert_eq(|x, y| if passes(x, y) { u32::MAX } else { 0 });
        depth.read::<f32>().assert_eq(|x, y| if passes(x, y) { 0.5 } else { stored(x, y) });
    }
}

#[test]
fn the_nearest_triangle_wins_and_order_breaks_ties() {
    let gpu = Gpu::new();
    let triangles = random_triangles(128, 120, 4);
    let z = |n: usize| (n * 7 % 10) as f32 / 16.0;
    let corners = |n: usize| triangles[n].map(|p| vertex(128, p, z(n), [(n + 1) as f32 / 255.0; 4]));
    let vertices: Vec<_> = (0..triangles.len()).flat_map(corners).collect();
    let hits = Pixels::from_fn(128, 128, |x, y| {
        (0..triangles.len()).filter(|&n| covers(triangles[n], centre(x, y))).collect::<Vec<_>>()
    });
    let cases = [
        (Format::D16_UNORM, CompareOp::LESS),
        (Format::D24_UNORM_S8_UINT, CompareOp::LESS),
        (Format::D32_SFLOAT, CompareOp::LESS_OR_EQUAL),
    ];
    for (format, op) in cases {
        let colour = gpu.image(Format::R8_UNORM, 128, 128);
        let pass = gpu.pass(&[colour, gpu.image(format, 128, 128)]);
        pass.draw(&pass.coloured(&vertices).depth_test(op).build(), vertices.len() as u32);
        let later_wins = |old, new| if compare(op, z(new), z(old)) { new } else { old };
        colour
            .read()
            .assert_eq(|x, y| hits[(x, y)].iter().copied().reduce(later_wins).map_or(0, |n| n as u8 + 1));
    }
}

#[test]
fn depth_goes_through_the_viewport_range_and_the_bias() {
    let gpu = Gpu::new();
    let depth = gpu.image(Format::D16_UNORM, 16, 16);
    let pass = gpu.pass(&[depth]);
    let slope = [[-1.0, -1.0, 0.0, 1.0], [3.0, -1.0, 1.0, 1.0], [-1.0, 3.0, 0.0, 1.0]].map(|p| [p, WHITE]);
    let graphics = pass.coloured(&slope).stage(Stage::FRAGMENT, "void main() {}").with(|state| {
        state.viewports[0] = state.viewports[0].min_depth(0.75).max_depth(0.25);
        state.raster = state.raster.depth_bias_enable(true).depth_bias_slope_factor(2.0);
    });
    pass.draw(&graphics.depth_test(CompareOp::LESS).build(), 3);
    depth
        .read::<u16>()
        .assert_close(1.0, |x, _| ((0.75 - (x as f32 + 0.5 - 2.0) / 64.0) * 65535.0).round() as u16);
}

#[test]
fn exported_depth_is_tested_and_discarded_fragments_write_none() {
    let gpu = Gpu::new();
    let depth = gpu.image(Format::D32_SFLOAT, 16, 16);
    let pass = gpu.pass(&[depth]).clear_depth_stencil(0.25, 0);
    let shader = "void main() {
            if (int(gl_FragCoord.y) % 3 == 0) discard;
            gl_FragDepth = floor(gl_FragCoord.x) / 16;
        }";
    pass.draw(&pass.graphics(FULL_SCREEN, shader).depth_test(CompareOp::LESS).build(), 3);
    depth.read::<f32>().assert_eq(|x, y| if y % 3 == 0 { 0.25 } else { (x as f32 / 16.0).min(0.25) });
}

#[test]
fn only_early_tests_stop_the_stores_of_hidden_fragments() {
    let gpu = Gpu::new();
    for (layout, expected) in [("", 256), ("layout(early_fragment_tests) in;", 5 * 16)] {
        let depth = gpu.image(Format::D32_SFLOAT, 16, 16).fill(|x, _| f32::from(x < 5));
        let (pass, count) = (gpu.pass(&[depth]).load(), gpu.zeros::<u32>(1));
        let shader = format!(
            "{layout} layout(binding = 0) buffer N {{ uint n; }}; void main() {{ atomicAdd(n, 1); }}"
        );
        let graphics = pass.graphics(FULL_SCREEN, shader).bindings(&[count.storage()]);
        pass.draw(&graphics.depth_test(CompareOp::LESS).build(), 3);
        assert_eq!(count.read::<u32>(), [expected]);
    }
}

#[test]
fn depth_bounds_test_the_stored_depth() {
    let gpu = Gpu::new();
    let colour = gpu.image(RGBA8, 16, 4).fill(|_, _| 0);
    let pass = gpu.pass(&[colour, gpu.image(Format::D32_SFLOAT, 16, 4).fill(|x, _| x as f32 / 16.0)]).load();
    let bounds = vk::PipelineDepthStencilStateCreateInfo::default().depth_bounds_test_enable(true);
    let bounds = bounds.min_depth_bounds(0.25).max_depth_bounds(0.5);
    pass.draw(&pass.coloured(&screen(0.9, WHITE)).with(|state| state.depth_stencil = bounds).build(), 3);
    colour.read::<u32>().assert_eq(|x, _| if (4..=8).contains(&x) { u32::MAX } else { 0 });
}

#[test]
fn every_stencil_comparison_and_operation_honours_the_masks() {
    let gpu = Gpu::new();
    for n in 0..8 {
        let [fail_op, pass_op, depth_fail_op] = [n, n + 3, n + 5].map(|op| StencilOp::from_raw(op % 8));
        let (compare_op, write_mask) = (CompareOp::from_raw(n), [0xff, 0xf6][n as usize % 2]);
        let back = vk::StencilOpState {
            fail_op,
            pass_op,
            depth_fail_op,
            compare_op,
            compare_mask: 0x3d,
            write_mask,
            reference: 0x9b,
        };
        let (colour, both) = (gpu.image(RGBA8, 256, 2).fill(|_, _| 0), gpu.image(DEPTH_STENCIL, 256, 2));
        both.depth().fill(|_, y| y as f32).stencil().fill(|x, _| x as u8);
        let pass = gpu.pass(&[colour, both]).load();
        let graphics = pass.coloured(&screen(0.5, WHITE)).depth_test(CompareOp::LESS);
        pass.draw(
            &graphics
                .with(|s| s.depth_stencil = s.depth_stencil.stencil_test_enable(true).back(back))
                .build(),
            3,
        );

        let passes = |x: u32| compare(compare_op, 0x9b & 0x3d, x & 0x3d);
        colour.read::<u32>().assert_eq(|x, y| if passes(x) && y == 1 { u32::MAX } else { 0 });
        both.depth().read::<f32>().assert_eq(|x, y| if passes(x) && y == 1 { 0.5 } else { y as f32 });
        both.stencil().read::<u8>().assert_eq(|x, y| {
            let op = if passes(x) { [depth_fail_op, pass_op][y as usize] } else { fail_op };
            reference::stencil(op, x as u8, 0x9b) & write_mask as u8 | x as u8 & !write_mask as u8
        });
    }
}

#[test]
fn two_sided_stencil_counts_windings() {
    let gpu = Gpu::new();
    let triangles = random_triangles(64, 50, 4);
    let vertices: Vec<_> = triangles.iter().flatten().map(|&p| vertex(64, p, 0.0, WHITE)).collect();
    let both = gpu.image(DEPTH_STENCIL, 64, 64);
    let pass = gpu.pass(&[both]).clear_depth_stencil(1.0, 1);
    let side = |op| vk::StencilOpState::default().compare_op(CompareOp::ALWAYS).write_mask(0xff).pass_op(op);
    let state = vk::PipelineDepthStencilStateCreateInfo::default().stencil_test_enable(true);
    let state = state.front(side(StencilOp::INCREMENT_AND_WRAP)).back(side(StencilOp::DECREMENT_AND_WRAP));
    let graphics = pass.coloured(&vertices).with(|graphics| {
        graphics.depth_stencil = state;
        graphics.stages.truncate(1);
    });
    pass.draw(&graphics.build(), vertices.len() as u32);
    both.stencil().read::<i8>().assert_eq(|x, y| {
        let hits = triangles.iter().filter(|&&t| covers(t, centre(x, y)));
        1 - hits.map(|&[a, b, c]| reference::edge(a, b, c).signum() as i8).sum::<i8>()
    });
}
