//! However draws are batched, hidden and packed, the picture is that of one triangle after another.

use crate::coverage::random_triangles;
use crate::harness::reference::{covers, sample_location, vertex};
use crate::harness::*;

const SIZE: u32 = 128;

/// Each of these takes another way through a tile.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Opaque,
    Added,
    /// Discards odd columns.
    Cutout,
    DepthOnly,
    Untested,
}

const STYLES: [Style; 5] = [Style::Opaque, Style::Added, Style::Cutout, Style::DepthOnly, Style::Untested];

fn pipeline(pass: &Pass, vertices: &[Vertex], style: Style) -> Pipeline {
    let discard = if style == Style::Cutout { "if (int(gl_FragCoord.x) % 2 == 1) discard;" } else { "" };
    let shader = format!(
        "layout(location = 0) flat in vec4 number;
        layout(location = 0) out vec4 colour;
        void main() {{ {discard} colour = number; }}"
    );
    let graphics = pass.coloured(vertices).stage(Stage::FRAGMENT, shader.as_str());
    let tested = if style == Style::Untested { graphics } else { graphics.depth_test(vk::CompareOp::LESS) };
    match style {
        Style::Added => tested.blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::ONE),
        Style::DepthOnly => tested.with(|state| state.blends[0].color_write_mask = Default::default()),
        _ => tested,
    }
    .build()
}

fn check_mixed_draws(samples: u32) {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(7));
    let target = gpu.multisampled(Format::R32_SFLOAT, SIZE, SIZE, samples);
    let pass = gpu.pass(&[target, gpu.multisampled(Format::D32_SFLOAT, SIZE, SIZE, samples)]);
    let triangles = random_triangles(SIZE, 300, 16);
    let depths: Vec<f32> = (0..triangles.len()).map(|n| 1.0 - (n + rng.usize(..60)) as f32 / 512.0).collect();
    let styles: Vec<usize> = triangles.chunks(3).map(|_| rng.usize(..STYLES.len())).collect();
    let corners = |n: usize| triangles[n].map(|point| vertex(SIZE, point, depths[n], [n as f32; 4]));
    let vertices: Vec<_> = (0..triangles.len()).flat_map(corners).collect();
    let pipelines = STYLES.map(|style| pipeline(&pass, &vertices, style));
    pass.run(|cmd| {
        (0..).zip(&styles).for_each(|(n, &style)| cmd.bind(&pipelines[style]).draw(9 * n..9 * n + 9))
    });

    let expected = |x: u32, y: u32, sample: u32| {
        let [right, down] = sample_location(samples, sample);
        let (mut colour, mut depth) = (0.0, 1.0);
        for n in (0..triangles.len())
            .filter(|&n| covers(triangles[n], [f64::from(x) + right, f64::from(y) + down]))
        {
            match STYLES[styles[n / 3]] {
                Style::Untested => colour = n as f32,
                Style::Cutout if x % 2 == 1 => {}
                _ if depths[n] >= depth => {}
                Style::Opaque | Style::Cutout => (colour, depth) = (n as f32, depths[n]),
                Style::Added => (colour, depth) = (colour + n as f32, depths[n]),
                Style::DepthOnly => depth = depths[n],
            }
        }
        colour
    };
    if samples == 1 {
        target.read::<f32>().assert_eq(|x, y| expected(x, y, 0));
    } else {
        target.read_sample(2).assert_eq(|x, y| [expected(x, y, 2), 0.0, 0.0, 1.0]);
    }
}

#[test]
fn draws_of_every_kind_keep_their_order() {
    check_mixed_draws(1);
}

#[test]
fn draws_of_every_kind_keep_their_order_in_each_sample() {
    check_mixed_draws(4);
}

#[test]
fn a_draw_that_fills_several_batches_loses_nothing() {
    const ROUNDS: u32 = 24;
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32_SFLOAT, SIZE, SIZE + 70);
    let pass = gpu.pass(&[target]).clear_colour([0.5; 4]);
    let dots = "void main() {
        int pixel = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
        vec2 at = vec2(pixel % 128, pixel / 128 % 128) + 1.5 * vec2(corner == 1, corner == 2);
        gl_Position = vec4(at / vec2(64, 99) - 1, 0, 1);
    }";
    let graphics = pass.graphics(dots, "layout(location = 0) out float one; void main() { one = 1; }");
    let pipeline = graphics.blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::ONE).build();
    pass.draw(&pipeline, 3 * SIZE * SIZE * ROUNDS);
    target.read::<f32>().assert_eq(|_, y| if y < SIZE { ROUNDS as f32 + 0.5 } else { 0.5 });
}

#[test]
fn ordered_input_attachments_show_every_earlier_primitive() {
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32_UINT, 100, 100);
    let pass = gpu.pass(&[target]);
    let points = "void main() {
        gl_Position = vec4(vec2(gl_VertexIndex * 7 % 90 + 5, gl_VertexIndex * 13 % 90 + 5) / 50 - 1, 0, 1);
        gl_PointSize = 30;
    }";
    let shader = "layout(input_attachment_index = 0, binding = 0) uniform usubpassInput before;
        layout(location = 0) out uint colour;
        void main() { colour = 3 * subpassLoad(before).x + gl_PrimitiveID; }";
    let graphics = pass.graphics(points, shader).topology(vk::PrimitiveTopology::POINT_LIST).with(|state| {
        state.blend.flags = vk::PipelineColorBlendStateCreateFlags::RASTERIZATION_ORDER_ATTACHMENT_ACCESS_EXT;
    });
    pass.draw(&graphics.bindings(&[target.view().input()]).build(), 200);
    target.read::<u32>().assert_eq(|x, y| {
        let covers =
            |n: &u32| [(x, 7), (y, 13)].iter().all(|&(at, step)| (at + 10).wrapping_sub(n * step % 90) < 30);
        (0..200).filter(covers).fold(0, |colour: u32, n| colour.wrapping_mul(3).wrapping_add(n))
    });
}

#[test]
fn a_single_sampled_image_that_is_rendered_with_several_shows_earlier_draws_in_each_sample() {
    without_validation("the layer asks for a multisampled image, but VK-GL-CTS reads such inputs too");
    let gpu = Gpu::new();
    let flag = vk::ImageCreateFlags::MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_EXT;
    let shader = "layout(input_attachment_index = 0, binding = 0) uniform subpassInputMS before;
        layout(location = 0) out float value;
        void main() { value = 2 * subpassLoad(before, gl_SampleID).x + 1; }";
    for is_ordered in [false, true] {
        let target = gpu.image_with(Format::R32_SFLOAT, 100, 100, |info| info.flags(flag)).fill(|_, _| 9f32);
        let mut pass = gpu.pass(&[target]).clear_colour([3.0; 4]);
        pass.samples = vk::SampleCountFlags::TYPE_4;
        let ordered = vk::PipelineColorBlendStateCreateFlags::RASTERIZATION_ORDER_ATTACHMENT_ACCESS_EXT;
        let graphics = pass.graphics(FULL_SCREEN, shader).bindings(&[target.view().input()]);
        let pipeline = graphics
            .with(|state| state.blend.flags = if is_ordered { ordered } else { Default::default() })
            .build();
        let mut several = vk::MultisampledRenderToSingleSampledInfoEXT::default()
            .multisampled_render_to_single_sampled_enable(true)
            .rasterization_samples(pass.samples);
        let colours = [pass.colours[0].resolve_mode(vk::ResolveModeFlags::AVERAGE)];
        let info = vk::RenderingInfo::default().render_area(pass.area).layer_count(1);
        let info = info.color_attachments(&colours).push_next(&mut several);
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT)
            .src_access_mask(vk::AccessFlags2::COLOR_ATTACHMENT_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::FRAGMENT_SHADER)
            .dst_access_mask(vk::AccessFlags2::INPUT_ATTACHMENT_READ)];
        let dependency = vk::DependencyInfo::default().dependency_flags(vk::DependencyFlags::BY_REGION);
        gpu.run(|cmd| {
            raw!(gpu.cmd_begin_rendering(*cmd, &info));
            for _ in 0..3 {
                if !is_ordered {
                    raw!(gpu.cmd_pipeline_barrier2(*cmd, &dependency.memory_barriers(&barriers)));
                }
                cmd.bind(&pipeline).draw(0..3);
            }
            raw!(gpu.cmd_end_rendering(*cmd));
        });
        target.read::<f32>().assert_eq(|_, _| 31.0);
    }
}
