//! Multisampled coverage, shading and resolves.

use crate::harness::reference::{covers, sample_location, screen, vertex};
use crate::harness::*;

use crate::coverage::random_triangles;

const SIZE: u32 = 64;

fn position(x: u32, y: u32, samples: u32, sample: u32) -> [f64; 2] {
    let [dx, dy] = sample_location(samples, sample);
    [f64::from(x) + dx, f64::from(y) + dy]
}

fn check_coverage_and_resolve(samples: u32) {
    let gpu = Gpu::new();
    let triangles = random_triangles(SIZE, 60, 16);
    let shade = |n: usize| (n * 37 % 256) as f32 / 255.0;
    let corners = |n: usize| triangles[n].map(|p| vertex(SIZE, p, 0.9 - n as f32 / 100.0, [shade(n); 4]));
    // Front to back, so that each sample's depth test decides.
    let vertices: Vec<_> = (0..triangles.len()).rev().flat_map(corners).collect();
    let [colour, depth] =
        [RGBA8, Format::D32_SFLOAT].map(|format| gpu.multisampled(format, SIZE, SIZE, samples));
    let resolved = gpu.image(RGBA8, SIZE, SIZE);
    let pass = gpu.pass(&[colour, depth]).resolve(resolved, vk::ResolveModeFlags::AVERAGE);
    pass.draw(&pass.coloured(&vertices).depth_test(vk::CompareOp::LESS).build(), vertices.len() as u32);

    let seen =
        |x, y, s| triangles.iter().rposition(|&t| covers(t, position(x, y, samples, s))).map_or(0.0, shade);
    for sample in 0..samples {
        colour.read_sample(sample).assert_close(1e-6, |x, y| [seen(x, y, sample); 4]);
    }
    let mean = |x, y| (0..samples).map(|sample| seen(x, y, sample)).sum::<f32>() / samples as f32;
    resolved.read().assert_close(1.0, |x, y| reference::to_unorm8([mean(x, y); 4]));
}

#[test]
fn two_samples_are_covered_tested_and_resolved() {
    check_coverage_and_resolve(2);
}

#[test]
fn four_samples_are_covered_tested_and_resolved() {
    check_coverage_and_resolve(4);
}

#[test]
fn eight_samples_are_covered_tested_and_resolved() {
    check_coverage_and_resolve(8);
}

#[test]
fn shading_is_for_each_pixel_unless_an_input_is_for_each_sample() {
    let gpu = Gpu::new();
    let target = gpu.multisampled(RGBA32F, 16, 16, 4);
    let pass = gpu.pass(&[target]);
    for (qualifier, shaded) in [("", 1), ("sample", 4)] {
        let shader = format!(
            "layout(location = 0) {qualifier} in vec2 uv;
            layout(location = 0) out vec4 colour;
            void main() {{ colour = vec4(uv * 16, bitCount(gl_SampleMaskIn[0]), 1); }}"
        );
        pass.draw(&pass.graphics(FULL_SCREEN, shader).build(), 3);
        for sample in 0..4 {
            target.read_sample(sample).assert_close(1e-4, |x, y| {
                let [x, y] = position(x, y, shaded, sample % shaded);
                [x as f32, y as f32, (4 / shaded) as f32, 1.0]
            });
        }
    }
}

#[test]
fn the_pipeline_and_the_shader_both_mask_samples() {
    let gpu = Gpu::new();
    let target = gpu.multisampled(RGBA8, 16, 2, 4);
    let pass = gpu.pass(&[target]);
    let shader = "layout(location = 0) out vec4 colour;
        void main() { colour = vec4(1); gl_SampleMask[0] = int(gl_FragCoord.x); }";
    let graphics = pass.graphics(FULL_SCREEN, shader);
    pass.draw(
        &graphics.with(|state| state.multisample = state.multisample.sample_mask(&[0b1011])).build(),
        3,
    );
    for sample in 0..4 {
        target.read_sample(sample).assert_eq(|x, _| [((x & 0b1011) >> sample & 1) as f32; 4]);
    }
}

#[test]
fn a_mask_of_no_samples_drops_fragments_after_their_primitives_are_counted() {
    use vk::QueryPipelineStatisticFlags as Statistic;
    let gpu = Gpu::new();
    let target = gpu.image(RGBA8, 16, 16);
    let pass = gpu.pass(&[target]);
    let graphics =
        pass.graphics(FULL_SCREEN, "layout(location = 0) out vec4 c; void main() { c = vec4(1); }");
    let pipeline = graphics.with(|state| state.multisample = state.multisample.sample_mask(&[0b10])).build();
    let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::PIPELINE_STATISTICS);
    let statistics = Statistic::CLIPPING_INVOCATIONS | Statistic::FRAGMENT_SHADER_INVOCATIONS;
    let pool = gpu.query_pool(info.query_count(1).pipeline_statistics(statistics));
    pass.run(|cmd| {
        raw!(gpu.cmd_begin_query(*cmd, pool, 0, Default::default()));
        cmd.bind(&pipeline).draw(0..3);
        raw!(gpu.cmd_end_query(*cmd, pool, 0));
    });
    target.read::<[u8; 4]>().assert_eq(|_, _| [0; 4]);
    assert_eq!(gpu.query_results::<[u64; 2]>(pool, 1), [[1, 0]]);
}

#[test]
fn alpha_to_coverage_grows_with_alpha() {
    let gpu = Gpu::new();
    let resolved = gpu.image(RGBA8, 8, 8);
    let pass = gpu.pass(&[gpu.multisampled(RGBA8, 8, 8, 4)]).resolve(resolved, vk::ResolveModeFlags::AVERAGE);
    for (alpha, tolerance) in [(0.0, 0.0), (0.5, 64.0), (1.0, 0.0)] {
        let graphics = pass.coloured(&screen(0.0, [1.0, 1.0, 1.0, alpha]));
        let state = graphics.multisample.alpha_to_coverage_enable(true).alpha_to_one_enable(true);
        pass.draw(&graphics.with(|graphics| graphics.multisample = state).build(), 3);
        resolved.read().assert_close(tolerance, |_, _| reference::to_unorm8([alpha; 4]));
    }
}

#[test]
fn an_integer_alpha_leaves_coverage_alone() {
    let gpu = Gpu::new();
    let format = vk::Format::R8G8B8A8_UINT;
    let resolved = gpu.image(format, 8, 8);
    let pass =
        gpu.pass(&[gpu.multisampled(format, 8, 8, 4)]).resolve(resolved, vk::ResolveModeFlags::SAMPLE_ZERO);
    let graphics = pass
        .graphics(FULL_SCREEN, "layout(location = 0) out uvec4 id; void main() { id = uvec4(5, 6, 7, 0); }");
    pass.draw(&graphics.with(|state| state.multisample.alpha_to_coverage_enable = vk::TRUE).build(), 3);
    resolved.read::<[u8; 4]>().assert_eq(|_, _| [5, 6, 7, 0]);
}

#[test]
fn depth_resolves_in_every_mode() {
    use vk::ResolveModeFlags as Mode;
    let gpu = Gpu::new();
    let resolved = gpu.image(Format::D32_SFLOAT, 9, 9);
    let shader = "void main() { gl_FragDepth = float[](0.25, 0.125, 0.75, 0.5)[gl_SampleID]; }";
    for (mode, expected) in
        [(Mode::SAMPLE_ZERO, 0.25), (Mode::AVERAGE, 0.40625), (Mode::MIN, 0.125), (Mode::MAX, 0.75)]
    {
        let pass = gpu.pass(&[gpu.multisampled(Format::D32_SFLOAT, 9, 9, 4)]).resolve(resolved, mode);
        pass.draw(&pass.graphics(FULL_SCREEN, shader).depth_test(vk::CompareOp::ALWAYS).build(), 3);
        resolved.read::<f32>().assert_eq(|_, _| expected);
    }
}

#[test]
fn the_resolve_command_averages_a_region() {
    let gpu = Gpu::new();
    let (source, resolved) =
        (gpu.multisampled(RGBA32F, 16, 16, 4), gpu.image(RGBA32F, 16, 16).fill(|_, _| [9f32; 4]));
    let pass = gpu.pass(&[source]);
    let shader = "layout(location = 0) out vec4 colour;
        void main() { colour = vec4(floor(gl_FragCoord.xy), gl_SampleID, 1 << gl_SampleID); }";
    pass.draw(&pass.graphics(FULL_SCREEN, shader).build(), 3);
    let region = vk::ImageResolve {
        src_subresource: source.layers(),
        src_offset: vk::Offset3D { x: 3, y: 1, z: 0 },
        dst_subresource: resolved.layers(),
        dst_offset: vk::Offset3D { x: 0, y: 4, z: 0 },
        extent: vk::Extent3D { width: 11, height: 12, depth: 1 },
    };
    let layout = vk::ImageLayout::GENERAL;
    gpu.run(|cmd| raw!(gpu.cmd_resolve_image(*cmd, source.raw, layout, resolved.raw, layout, &[region])));
    resolved.read().assert_eq(|x, y| {
        if x < 11 && y >= 4 { [x as f32 + 3.0, y as f32 - 3.0, 1.5, 3.75] } else { [9.0; 4] }
    });
}
