//! Blending, logic operations, write masks and several attachments.

use crate::harness::reference::{Colour, blend, decode_srgb, encode_srgb, from_unorm8, screen, to_unorm8};
use crate::harness::*;
use vk::{BlendFactor, BlendOp};

const CONSTANT: Colour = [0.2, 0.9, 0.4, 0.7];
pub const COPY_TEXTURE: &str = "layout(binding = 0) uniform texture2D source;
    layout(location = 0) out vec4 colour;
    void main() { colour = texelFetch(source, ivec2(gl_FragCoord), 0); }";

pub fn noise(width: u32, height: u32, seed: u64) -> Pixels<[u8; 4]> {
    let mut rng = fastrand::Rng::with_seed(seed);
    Pixels::from_fn(width, height, |_, _| rng.u32(..).to_le_bytes())
}

/// Fifteen states, in which each factor takes each of the four places.
fn states() -> impl Iterator<Item = vk::PipelineColorBlendAttachmentState> {
    (0..15).map(|n| {
        let factor = |shift: i32| BlendFactor::from_raw((n + shift) % 15);
        vk::PipelineColorBlendAttachmentState {
            blend_enable: vk::TRUE,
            src_color_blend_factor: factor(0),
            dst_color_blend_factor: factor(1),
            color_blend_op: BlendOp::from_raw(n % 3),
            src_alpha_blend_factor: factor(4),
            dst_alpha_blend_factor: factor(9),
            alpha_blend_op: BlendOp::from_raw(n % 5),
            color_write_mask: vk::ColorComponentFlags::from_raw(if n % 4 == 3 { n as u32 } else { 15 }),
        }
    })
}

/// Blends noise over noise in each state. `decode` and `encode` are the format's conversions.
fn check_blending<T: bytemuck::Pod + Close>(
    format: Format,
    tolerance: f64,
    decode: impl Fn(T) -> Colour,
    encode: impl Fn(Colour) -> T,
) {
    let gpu = Gpu::new();
    let (source, destination) = (noise(17, 9, 1), noise(17, 9, 2));
    let stored = |x, y| encode(from_unorm8(destination[(x, y)]));
    let target = gpu.image(format, 17, 9);
    let pass = gpu.pass(&[target]).load();
    let texture = gpu.image(RGBA8, 17, 9).write(&source.values).view().texture();
    let graphics = pass.graphics(FULL_SCREEN, COPY_TEXTURE).bindings(&[texture]);
    for state in states() {
        target.fill(stored);
        let blending = graphics.clone().with(|g| (g.blends[0], g.blend.blend_constants) = (state, CONSTANT));
        pass.draw(&blending.build(), 3);
        println!("{state:?}");
        let expected =
            |x, y| encode(blend(&state, CONSTANT, from_unorm8(source[(x, y)]), decode(stored(x, y))));
        target.read().assert_close(tolerance, expected);
    }
}

#[test]
fn every_factor_blends_unorm() {
    check_blending(RGBA8, 1.0, from_unorm8, to_unorm8);
}

#[test]
fn every_factor_blends_floats() {
    check_blending(RGBA32F, 1e-6, |texel| texel, |colour| colour);
}

#[test]
fn srgb_blends_in_linear_light() {
    check_blending(
        Format::R8G8B8A8_SRGB,
        1.0,
        |t| decode_srgb(from_unorm8(t)),
        |c| to_unorm8(encode_srgb(c)),
    );
}

#[test]
fn overlapping_triangles_blend_in_order() {
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32_SFLOAT, 8, 8);
    let pass = gpu.pass(&[target]);
    let values = (0..5000).map(|n| (n * n % 101) as f32);
    let vertices: Vec<_> = values.clone().flat_map(|value| screen(0.0, [value; 4])).collect();
    let graphics =
        pass.coloured(&vertices).stage(Stage::FRAGMENT, VERTEX_COLOUR.replace(" in ", " flat in "));
    pass.draw(&graphics.blending(BlendFactor::ONE, BlendOp::SUBTRACT, BlendFactor::ONE).build(), 15000);
    let expected = values.fold(0.0, |stored, value| value - stored);
    target.read::<f32>().assert_eq(|_, _| expected);
}

#[test]
fn the_second_source_is_a_factor() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA8, 8, 8);
    let pass = gpu.pass(&[target]).clear_colour([1.0; 4]);
    let shader = "layout(location = 0, index = 0) out vec4 first;
        layout(location = 0, index = 1) out vec4 second;
        void main() { first = vec4(0.4); second = vec4(0, 0.5, 1, 0.8); }";
    let graphics = pass.graphics(FULL_SCREEN, shader);
    pass.draw(
        &graphics.blending(BlendFactor::SRC1_COLOR, BlendOp::ADD, BlendFactor::ONE_MINUS_SRC1_ALPHA).build(),
        3,
    );
    target.read().assert_close(1.0, |_, _| to_unorm8([0.2, 0.4, 0.6, 0.52]));
}

#[test]
fn every_logic_operation_follows_its_truth_table() {
    let gpu = Gpu::new();
    let target = gpu.image(Format::R8_UINT, 8, 8);
    let pass = gpu.pass(&[target]).load();
    let graphics =
        pass.graphics(FULL_SCREEN, "layout(location = 0) out uint bits; void main() { bits = 0x33; }");
    for op in 0..16 {
        target.fill(|_, _| 0x55u8);
        let logic = graphics.blend.logic_op_enable(true).logic_op(vk::LogicOp::from_raw(op));
        pass.draw(&graphics.clone().with(|state| state.blend = logic).build(), 3);
        // With these operands, an operation's result spells its own number.
        target.read().assert_eq(|_, _| op as u8 * 0x11);
    }
}

#[test]
fn each_attachment_has_its_own_format_and_state() {
    let gpu = Gpu::new();
    let formats =
        [Format::B8G8R8A8_UNORM, Format::R16G16_SFLOAT, Format::R32G32_SINT, Format::R5G6B5_UNORM_PACK16];
    let targets = formats.map(|format| gpu.image(format, 70, 70));
    let pass = gpu.pass(&targets).clear_colour([0.25; 4]);
    let shader = "layout(location = 0) out vec4 bytes;
        layout(location = 1) out vec2 halves;
        layout(location = 2) out ivec2 integers;
        layout(location = 3) out vec3 packed;
        void main() {
            bytes = vec4(2, 0.4, -1, 1);
            halves = floor(gl_FragCoord.xy);
            integers = -ivec2(gl_FragCoord);
            packed = vec3(1, 0, 1);
        }";
    let mut graphics =
        pass.graphics(FULL_SCREEN, shader).blending(BlendFactor::ONE, BlendOp::ADD, BlendFactor::ONE);
    [0, 2, 3].into_iter().for_each(|index| graphics.blends[index].blend_enable = vk::FALSE);
    graphics.blends[0].color_write_mask = !vk::ColorComponentFlags::A & vk::ColorComponentFlags::RGBA;
    pass.draw(&graphics.build(), 3);
    targets[0].read::<[u8; 4]>().assert_eq(|_, _| [0, 102, 255, 64]);
    targets[1].read().assert_eq(|x, y| [x, y].map(|c| half::f16::from_f32(c as f32 + 0.25).to_bits()));
    targets[2].read().assert_eq(|x, y| [-(x as i32), -(y as i32)]);
    targets[3].read().assert_eq(|_, _| 0xf81fu16);
}
