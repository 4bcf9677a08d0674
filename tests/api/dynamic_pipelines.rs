//! State that is set by commands gives what the same state gives in a pipeline.

use ash::ext::{
    color_write_enable, extended_dynamic_state2, extended_dynamic_state3, vertex_input_dynamic_state,
};
use vk::{BlendFactor, BlendOp, CompareOp, DynamicState as Dynamic};

use crate::harness::reference::{screen, vertex};
use crate::harness::*;

const SIZE: u32 = 24;

/// With all of these, a pipeline needs no structure for rasterization.
const RASTERIZATION: [Dynamic; 8] = [
    Dynamic::DEPTH_CLAMP_ENABLE_EXT,
    Dynamic::RASTERIZER_DISCARD_ENABLE,
    Dynamic::POLYGON_MODE_EXT,
    Dynamic::CULL_MODE,
    Dynamic::FRONT_FACE,
    Dynamic::DEPTH_BIAS_ENABLE,
    Dynamic::DEPTH_BIAS,
    Dynamic::LINE_WIDTH,
];

/// Overlapping triangles of both windings, some of which leave the depth range.
fn scene() -> Vec<Vertex> {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut corner = || {
        let point = [(); 2].map(|()| rng.f64() * f64::from(SIZE));
        vertex(SIZE, point, 1.6 * rng.f32() - 0.4, [(); 4].map(|()| rng.f32()))
    };
    (0..36).map(|_| corner()).collect()
}

/// Draws with the static state that `change` makes, and again with only `set` making it. Both must differ from
/// what the state that `base` makes gives.
#[track_caller]
fn check(
    dynamic: &[Dynamic],
    base: fn(&mut Graphics),
    change: fn(&mut Graphics),
    set: impl Fn(&Gpu, vk::CommandBuffer),
) {
    let gpu = Gpu::new();
    let [colour, depth] =
        [RGBA8, Format::D32_SFLOAT_S8_UINT].map(|format| gpu.multisampled(format, SIZE, SIZE, 4));
    let resolved = gpu.image(RGBA8, SIZE, SIZE);
    let pass = gpu
        .pass(&[colour, depth])
        .clear_depth_stencil(0.6, 0)
        .resolve(resolved, vk::ResolveModeFlags::AVERAGE);
    let plain = pass.coloured(&scene()).with(base);
    let picture = |graphics: Graphics, set: &dyn Fn(vk::CommandBuffer)| {
        let pipeline = graphics.build();
        pass.run(|cmd| {
            // Binding must leave what the pipeline does not hold.
            set(*cmd);
            cmd.bind(&pipeline).draw(0..36);
        });
        resolved.read::<[u8; 4]>()
    };
    let expected = picture(plain.clone().with(change), &|_| {});
    assert_ne!(picture(plain.clone(), &|_| {}), expected, "{dynamic:?} changes nothing");
    let mut open = plain.with(|g| g.dynamic = dynamic.to_vec());
    if dynamic == RASTERIZATION {
        open.raster = Default::default();
    }
    let actual = picture(open, &|cmd| set(&gpu, cmd));
    actual.assert_eq(|x, y| expected[(x, y)]);
}

fn depth_tested(g: &mut Graphics) {
    *g = g.clone().depth_test(CompareOp::LESS);
}

fn added(g: &mut Graphics) {
    *g = g.clone().blending(BlendFactor::SRC_ALPHA, BlendOp::ADD, BlendFactor::ONE);
}

#[test]
fn the_first_extended_states_are_dynamic() {
    check(
        &[Dynamic::CULL_MODE, Dynamic::FRONT_FACE, Dynamic::PRIMITIVE_TOPOLOGY],
        |_| {},
        |g| {
            g.raster = g.raster.cull_mode(vk::CullModeFlags::BACK).front_face(vk::FrontFace::CLOCKWISE);
            g.assembly.topology = vk::PrimitiveTopology::TRIANGLE_FAN;
        },
        |gpu, cmd| {
            raw!(gpu.cmd_set_cull_mode(cmd, vk::CullModeFlags::BACK));
            raw!(gpu.cmd_set_front_face(cmd, vk::FrontFace::CLOCKWISE));
            raw!(gpu.cmd_set_primitive_topology(cmd, vk::PrimitiveTopology::TRIANGLE_FAN));
        },
    );
    check(
        &[Dynamic::DEPTH_TEST_ENABLE, Dynamic::DEPTH_WRITE_ENABLE, Dynamic::DEPTH_COMPARE_OP],
        |_| {},
        depth_tested,
        |gpu, cmd| {
            raw!(gpu.cmd_set_depth_test_enable(cmd, true));
            raw!(gpu.cmd_set_depth_write_enable(cmd, true));
            raw!(gpu.cmd_set_depth_compare_op(cmd, CompareOp::LESS));
        },
    );
    check(
        &[Dynamic::STENCIL_TEST_ENABLE, Dynamic::STENCIL_OP],
        |g| g.depth_stencil.front = g.depth_stencil.front.compare_mask(1).write_mask(1),
        |g| {
            g.depth_stencil.stencil_test_enable = vk::TRUE;
            g.depth_stencil.front =
                g.depth_stencil.front.pass_op(vk::StencilOp::INVERT).compare_op(CompareOp::EQUAL);
        },
        |gpu, cmd| {
            let (keep, invert) = (vk::StencilOp::KEEP, vk::StencilOp::INVERT);
            raw!(gpu.cmd_set_stencil_test_enable(cmd, true));
            raw!(gpu.cmd_set_stencil_op(
                cmd,
                vk::StencilFaceFlags::FRONT,
                keep,
                invert,
                keep,
                CompareOp::EQUAL
            ));
            raw!(gpu.cmd_set_stencil_op(cmd, vk::StencilFaceFlags::BACK, keep, keep, keep, CompareOp::NEVER));
        },
    );
}

#[test]
fn the_second_extended_states_are_dynamic() {
    without_validation("the layer goes by the static discard, though that state is dynamic");
    check(
        &[Dynamic::RASTERIZER_DISCARD_ENABLE],
        |g| g.raster.rasterizer_discard_enable = vk::TRUE,
        |g| g.raster.rasterizer_discard_enable = vk::FALSE,
        |gpu, cmd| raw!(gpu.cmd_set_rasterizer_discard_enable(cmd, false)),
    );
    check(
        &[Dynamic::DEPTH_BIAS_ENABLE],
        |g| {
            depth_tested(g);
            g.raster.depth_bias_slope_factor = 4.0;
        },
        |g| g.raster.depth_bias_enable = vk::TRUE,
        |gpu, cmd| raw!(gpu.cmd_set_depth_bias_enable(cmd, true)),
    );
    check(
        &[Dynamic::LOGIC_OP_EXT],
        |g| g.blend = g.blend.logic_op_enable(true).logic_op(vk::LogicOp::OR),
        |g| g.blend.logic_op = vk::LogicOp::XOR,
        |gpu, cmd| {
            let extension = gpu.extension(extended_dynamic_state2::Device::new);
            raw!(extension.cmd_set_logic_op(cmd, vk::LogicOp::XOR));
        },
    );
}

#[test]
fn the_third_extended_states_are_dynamic() {
    let third = |gpu: &Gpu| gpu.extension(extended_dynamic_state3::Device::new);
    check(
        &[Dynamic::POLYGON_MODE_EXT, Dynamic::DEPTH_CLAMP_ENABLE_EXT],
        |_| {},
        |g| g.raster = g.raster.polygon_mode(vk::PolygonMode::LINE).depth_clamp_enable(true),
        |gpu, cmd| {
            raw!(third(gpu).cmd_set_polygon_mode(cmd, vk::PolygonMode::LINE));
            raw!(third(gpu).cmd_set_depth_clamp_enable(cmd, true));
        },
    );
    check(
        &[Dynamic::SAMPLE_MASK_EXT, Dynamic::ALPHA_TO_COVERAGE_ENABLE_EXT, Dynamic::ALPHA_TO_ONE_ENABLE_EXT],
        |_| {},
        |g| {
            g.multisample =
                g.multisample.sample_mask(&[0xb]).alpha_to_coverage_enable(true).alpha_to_one_enable(true)
        },
        |gpu, cmd| {
            raw!(third(gpu).cmd_set_sample_mask(cmd, vk::SampleCountFlags::TYPE_4, &[0xb]));
            raw!(third(gpu).cmd_set_alpha_to_coverage_enable(cmd, true));
            raw!(third(gpu).cmd_set_alpha_to_one_enable(cmd, true));
        },
    );
    check(
        &[Dynamic::COLOR_BLEND_ENABLE_EXT, Dynamic::COLOR_BLEND_EQUATION_EXT, Dynamic::COLOR_WRITE_MASK_EXT],
        |_| {},
        |g| {
            added(g);
            g.blends[0].color_write_mask = vk::ColorComponentFlags::G;
        },
        |gpu, cmd| {
            let equation = vk::ColorBlendEquationEXT::default()
                .src_color_blend_factor(BlendFactor::SRC_ALPHA)
                .dst_color_blend_factor(BlendFactor::ONE);
            raw!(third(gpu).cmd_set_color_blend_enable(cmd, 0, &[vk::TRUE]));
            raw!(third(gpu).cmd_set_color_blend_equation(cmd, 0, &[equation]));
            raw!(third(gpu).cmd_set_color_write_mask(cmd, 0, &[vk::ColorComponentFlags::G]));
        },
    );
    check(
        &[Dynamic::COLOR_BLEND_ADVANCED_EXT],
        added,
        |g| g.blends[0] = g.blends[0].color_blend_op(BlendOp::SCREEN_EXT).alpha_blend_op(BlendOp::SCREEN_EXT),
        |gpu, cmd| {
            let screen = vk::ColorBlendAdvancedEXT::default().advanced_blend_op(BlendOp::SCREEN_EXT);
            raw!(third(gpu).cmd_set_color_blend_advanced(
                cmd,
                0,
                &[screen.src_premultiplied(true).dst_premultiplied(true)]
            ));
        },
    );
}

#[test]
fn rasterization_that_is_all_dynamic_needs_no_structure() {
    check(
        &RASTERIZATION,
        |_| {},
        |g| g.raster = g.raster.cull_mode(vk::CullModeFlags::BACK).depth_clamp_enable(true),
        |gpu, cmd| {
            let third = gpu.extension(extended_dynamic_state3::Device::new);
            raw!(third.cmd_set_depth_clamp_enable(cmd, true));
            raw!(gpu.cmd_set_rasterizer_discard_enable(cmd, false));
            raw!(third.cmd_set_polygon_mode(cmd, vk::PolygonMode::FILL));
            raw!(gpu.cmd_set_cull_mode(cmd, vk::CullModeFlags::BACK));
            raw!(gpu.cmd_set_front_face(cmd, vk::FrontFace::COUNTER_CLOCKWISE));
            raw!(gpu.cmd_set_depth_bias_enable(cmd, false));
        },
    );
}

#[test]
fn colour_writes_are_switched_off_by_a_command() {
    check(
        &[Dynamic::COLOR_WRITE_ENABLE_EXT],
        |_| {},
        |g| g.blends[0].color_write_mask = Default::default(),
        |gpu, cmd| {
            let extension = gpu.extension(color_write_enable::Device::new);
            raw!((extension.fp().cmd_set_color_write_enable_ext)(cmd, 1, &vk::FALSE));
        },
    );
}

#[test]
fn vertex_input_is_dynamic_and_need_not_be_aligned() {
    check(
        &[Dynamic::VERTEX_INPUT_EXT],
        |_| {},
        |g| g.attributes[1] = g.attributes[1].format(Format::R16G16B16A16_UNORM).offset(17),
        |gpu, cmd| {
            let binding = vk::VertexInputBindingDescription2EXT::default().stride(32).divisor(1);
            let position = vk::VertexInputAttributeDescription2EXT::default().format(RGBA32F);
            let colour = position.location(1).format(Format::R16G16B16A16_UNORM).offset(17);
            let extension = gpu.extension(vertex_input_dynamic_state::Device::new);
            raw!(extension.cmd_set_vertex_input(cmd, &[binding], &[position, colour]));
        },
    );
}

#[test]
fn a_word_in_a_buffer_decides_whether_a_draw_happens() {
    let gpu = Gpu::new();
    let (target, words) = (gpu.image(Format::R32_SFLOAT, 8, 8), gpu.buffer(&[0u32, 5]));
    let pass = gpu.pass(&[target]);
    let vertices = [1.0, 2.0, 4.0, 8.0].map(|value| screen(0.0, [value; 4]));
    let pipeline = pass
        .coloured(vertices.as_flattened())
        .blending(BlendFactor::ONE, BlendOp::ADD, BlendFactor::ONE)
        .build();
    let extension = gpu.extension(ash::ext::conditional_rendering::Device::new);
    pass.run(|cmd| {
        for n in 0..4 {
            let info = vk::ConditionalRenderingBeginInfoEXT::default()
                .buffer(words.raw)
                .offset(u64::from(n % 2 * 4));
            let info = info.flags(vk::ConditionalRenderingFlagsEXT::from_raw(n / 2));
            raw!((extension.fp().cmd_begin_conditional_rendering_ext)(*cmd, &info));
            cmd.bind(&pipeline).draw(3 * n..3 * n + 3);
            raw!((extension.fp().cmd_end_conditional_rendering_ext)(*cmd));
        }
    });
    target.read::<f32>().assert_close(1e-5, |_, _| 2.0 + 4.0);
}

#[test]
fn a_pipeline_leaves_the_state_that_it_does_not_include() {
    without_validation("against \"Dynamic State\", the layer counts state that a pipeline ignores as static");
    let gpu = Gpu::new();
    let [colour, depth] = [RGBA8, Format::D32_SFLOAT].map(|format| gpu.image(format, SIZE, SIZE));
    let pass = gpu.pass(&[colour, depth]).clear_depth_stencil(0.6, 0);
    let dynamic = [
        Dynamic::DEPTH_TEST_ENABLE,
        Dynamic::DEPTH_COMPARE_OP,
        Dynamic::COLOR_WRITE_MASK_EXT,
        Dynamic::SCISSOR,
    ];
    let pipeline = pass.coloured(&scene()).with(|g| g.dynamic = dynamic.to_vec()).build();
    let picture = |between: &Pipeline| {
        gpu.run(|cmd| {
            raw!(gpu.cmd_set_depth_test_enable(*cmd, true));
            raw!(gpu.cmd_set_depth_compare_op(*cmd, CompareOp::LESS));
            let masks = [vk::ColorComponentFlags::R | vk::ColorComponentFlags::A];
            raw!(
                gpu.extension(extended_dynamic_state3::Device::new).cmd_set_color_write_mask(*cmd, 0, &masks)
            );
            raw!(gpu.cmd_set_scissor(*cmd, 0, &[vk::Extent2D { width: 20, height: SIZE }.into()]));
            cmd.bind(between).render(&pass, |cmd| cmd.bind(&pipeline).draw(0..36));
        });
        colour.read::<[u8; 4]>()
    };
    let expected = picture(&pipeline);
    assert!(expected.values.iter().any(|texel| texel[0] > 0));
    let only = |image, dynamic: &[Dynamic]| {
        gpu.pass(&[image]).coloured(&scene()).with(|g| g.dynamic = dynamic.to_vec()).build()
    };
    let discarding = pass.coloured(&scene()).with(|g| g.raster.rasterizer_discard_enable = vk::TRUE).build();
    for between in
        [only(colour, &dynamic[2..]), only(depth, &[dynamic[0], dynamic[1], dynamic[3]]), discarding]
    {
        picture(&between).assert_eq(|x, y| expected[(x, y)]);
    }
}
