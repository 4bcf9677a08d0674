//! Random draws: formats, samplers, state, shaders and vertices.

use fastrand::Rng;

use super::shaders::{HELPERS, Writer, float_bits, pick, special_float};
use crate::harness::*;

/// Parts of four tiles.
const SIZE: [u32; 2] = [83, 70];

/// Room for a texel of any format.
type Texel = [u32; 4];

const COLOUR_FORMATS: [Format; 12] = [
    RGBA8,
    RGBA32F,
    Format::B8G8R8A8_SRGB,
    Format::R8G8B8A8_SNORM,
    Format::R8G8_UNORM,
    Format::R5G6B5_UNORM_PACK16,
    Format::A2B10G10R10_UNORM_PACK32,
    Format::B10G11R11_UFLOAT_PACK32,
    Format::R16G16_UNORM,
    Format::R16G16B16A16_SFLOAT,
    Format::R32_SFLOAT,
    Format::R32G32_SFLOAT,
];

const SAMPLED_FORMATS: [Format; 8] = [
    Format::E5B9G9R9_UFLOAT_PACK32,
    Format::D16_UNORM,
    Format::BC1_RGBA_SRGB_BLOCK,
    Format::BC5_SNORM_BLOCK,
    Format::BC6H_SFLOAT_BLOCK,
    Format::BC7_UNORM_BLOCK,
    Format::ETC2_R8G8B8A8_UNORM_BLOCK,
    Format::ASTC_5X4_UNORM_BLOCK,
];

const DEPTH_FORMATS: [Format; 3] = [Format::D16_UNORM, Format::D24_UNORM_S8_UINT, Format::D32_SFLOAT_S8_UINT];

/// Some of the roots are NaNs that the CPU makes.
const VERTEX_SHADER: &str = "
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 colour;
    layout(location = 0) out vec4 v;
    layout(location = 1) out float root;
    void main() { gl_Position = position; gl_PointSize = 3; v = colour; root = sqrt(colour.x); }";

fn one_in(rng: &mut Rng, times: u32) -> bool {
    rng.u32(..times) == 0
}

fn texels(rng: &mut Rng, count: u32) -> Vec<Texel> {
    (0..count).map(|_| [(); 4].map(|()| float_bits(rng))).collect()
}

/// With `generic`, the shader picks its texture at run time, so its code cannot be specialised on that.
pub fn run(gpu: &Gpu, seed: u64, generic: bool) -> Vec<u32> {
    let rng = &mut Rng::with_seed(!seed);
    let ([width, height], samples) = (SIZE, pick(rng, &[1, 1, 4]));
    let formats = [pick(rng, &COLOUR_FORMATS), pick(rng, &COLOUR_FORMATS), pick(rng, &DEPTH_FORMATS)];
    let [colour, _, depth] = formats.map(|format| gpu.image(format, width, height));
    let attachments = formats.map(|format| gpu.multisampled(format, width, height, samples));
    let clear = [(); 4].map(|()| f32::from_bits(float_bits(rng)));
    let mut pass = gpu.pass(&attachments).clear_colour(clear).clear_depth_stencil(0.9, 3);
    let mut results = vec![attachments[0], attachments[1], attachments[2].depth()];
    if samples > 1 {
        pass = pass
            .resolve(colour, vk::ResolveModeFlags::AVERAGE)
            .resolve(depth, vk::ResolveModeFlags::SAMPLE_ZERO);
        results = vec![colour, depth.depth()];
    }

    let (texture, kind) = texture(rng, gpu);
    let textures = Binding::array([texture.clone(), texture]);
    let uniforms = gpu.buffer(&[[[0; 4]].as_slice(), &texels(rng, 16)].concat());
    let vertices = vertices(rng);
    let shader = fragment_shader(rng, kind, if generic { "zero" } else { "0" });
    let graphics = pass
        .graphics(VERTEX_SHADER, shader)
        .vertices(&vertices, &[(RGBA32F, 0), (RGBA32F, 16)])
        .bindings(&[textures, uniforms.storage()]);
    let pipeline = graphics.with(|state| choose_state(rng, state)).build();
    pass.draw(&pipeline, vertices.len() as u32);
    results.iter().flat_map(|image| image.read::<Texel>().values.into_flattened()).collect()
}

/// Also gives the sampler's type in GLSL.
fn texture(rng: &mut Rng, gpu: &Gpu) -> (Binding, &'static str) {
    let kind = pick(rng, &["2D", "2D", "2D", "2DArray", "Cube", "3D"]);
    let is_plain = kind == "3D" || !one_in(rng, 3);
    let format = pick(rng, if is_plain { &COLOUR_FORMATS[..] } else { &SAMPLED_FORMATS });
    let width = pick(rng, &[8, 13, 32]);
    let image = gpu.image_with(format, width, if kind == "Cube" { width } else { 16 }, |info| {
        let info = info
            .mip_levels(rng.u32(1..=4))
            .usage(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST);
        match kind {
            "2DArray" => info.array_layers(3),
            "Cube" => info.array_layers(6).flags(vk::ImageCreateFlags::CUBE_COMPATIBLE),
            "3D" => info.image_type(vk::ImageType::TYPE_3D).extent(info.extent.depth(5)),
            _ => info,
        }
    });
    for level in (0..image.info.mip_levels).map(|level| image.level(level)) {
        let vk::Extent3D { width, height, depth } = level.extent();
        level.write(&texels(rng, width * height * depth * image.info.array_layers));
    }
    let mut filter = || pick(rng, &[vk::Filter::LINEAR, vk::Filter::LINEAR, vk::Filter::NEAREST]);
    let (magnify, minify) = (filter(), filter());
    let [u, v, w] = [(); 3].map(|()| vk::SamplerAddressMode::from_raw(rng.i32(0..5)));
    let sampler = gpu.sampler(|info| {
        info.mag_filter(magnify)
            .min_filter(minify)
            .mipmap_mode(vk::SamplerMipmapMode::from_raw(rng.i32(0..2)))
            .address_mode_u(u)
            .address_mode_v(v)
            .address_mode_w(w)
            .border_color(vk::BorderColor::from_raw(2 * rng.i32(0..3)))
            .mip_lod_bias(2.0 * rng.f32() - 1.0)
            .anisotropy_enable(one_in(rng, 5))
            .max_anisotropy(4.0)
    });
    (image.sampled(sampler), kind)
}

/// Triangles from a pixel to the whole target in size, a few of them with special floats.
fn vertices(rng: &mut Rng) -> Vec<Vertex> {
    let mut triangle = |_| {
        let reach = pick(rng, &[0.05, 0.05, 0.2, 0.2, 0.2, 0.5, 0.5, 3.0]);
        let middle = [2.0 * rng.f32() - 1.0, 2.0 * rng.f32() - 1.0, rng.f32(), 1.0];
        [(); 3].map(|()| {
            let position = middle.map(|part| part + reach * (rng.f32() - 0.5));
            let vertex = [position, middle.map(|_| 1.5 * rng.f32() - 0.25)];
            vertex.map(|vector| vector.map(|part| if one_in(rng, 150) { special_float(rng) } else { part }))
        })
    };
    (0..60).flat_map(&mut triangle).collect()
}

fn fragment_shader(rng: &mut Rng, kind: &str, index: &str) -> String {
    let (at, size) = if kind == "2D" { ("v.xy", 2) } else { ("(2 * v.xyz - 1)", 3) };
    let slope = if ["2D", "2DArray"].contains(&kind) { "v.zw" } else { "v.zwx" };
    let mut lookups = vec![
        format!("texture(t[{index}], {at})"),
        format!("texture(t[{index}], 3 * {at}, v.w)"),
        format!("textureLod(t[{index}], {at}, 3 * v.w)"),
        format!("textureGrad(t[{index}], {at}, {slope} / 8, {slope} * v.x)"),
    ];
    if kind != "3D" {
        lookups.push(format!("textureGather(t[{index}], {at}, 1)"));
    }
    if kind != "Cube" {
        lookups.push(format!("texelFetch(t[{index}], ivec{size}(9 * {at}), 0)"));
    }
    let lookup = lookups.swap_remove(rng.usize(..lookups.len()));
    let interpolation = pick(rng, &["", "", "", "", "flat", "noperspective", "centroid", "sample"]);
    let work = match rng.u8(..3) {
        0 => Writer { rng }.body(&["v0 += second;"]) + "first += unpackUnorm4x8(seen) / 4; second = v0;",
        1 => "second = v * fwidth(first);".into(),
        _ => "first *= v + (floatBitsToUint(root) >> 31);".into(),
    };
    let ending = pick(rng, &["", "", "", "if (first.x > v.y) discard;", "gl_FragDepth = first.y * v.z;"]);
    format!(
        "layout(binding = 0) uniform sampler{kind} t[2];
        layout(binding = 1) readonly buffer Uniforms {{ uint zero; uvec4 words[16]; }};
        layout(location = 0) {interpolation} in vec4 v;
        layout(location = 1) flat in float root;
        layout(location = 0) out vec4 first;
        layout(location = 1) out vec4 second;
        uint varying_word(uint n) {{ return floatBitsToUint(n < 8 ? v[n & 3] : first[n & 3]); }}
        uint uniform_word(uint n) {{ return words[n].x; }}
        {HELPERS}
        void main() {{
            first = second = {lookup};
            {work}
            {ending}
        }}"
    )
}

fn choose_state(rng: &mut Rng, state: &mut Graphics) {
    use vk::{CompareOp as Compare, PrimitiveTopology as Topology};
    let others = [Topology::POINT_LIST, Topology::LINE_LIST, Topology::LINE_STRIP, Topology::TRIANGLE_STRIP];
    state.assembly.topology = if one_in(rng, 4) { pick(rng, &others) } else { Topology::TRIANGLE_LIST };
    state.raster = (state.raster)
        .polygon_mode(if one_in(rng, 8) { vk::PolygonMode::LINE } else { vk::PolygonMode::FILL })
        .cull_mode(vk::CullModeFlags::from_raw(rng.u32(..3)))
        .line_width(pick(rng, &[1.0, 2.5]))
        .depth_clamp_enable(one_in(rng, 4))
        .depth_bias_enable(one_in(rng, 4))
        .depth_bias_constant_factor(100.0 * rng.f32())
        .depth_bias_slope_factor(rng.f32());
    state.multisample.alpha_to_coverage_enable = one_in(rng, 8).into();

    let mut stencil_op = || vk::StencilOp::from_raw(rng.i32(0..8));
    let stencil = vk::StencilOpState {
        fail_op: stencil_op(),
        pass_op: stencil_op(),
        depth_fail_op: stencil_op(),
        compare_op: pick(rng, &[Compare::ALWAYS, Compare::LESS_OR_EQUAL, Compare::NOT_EQUAL]),
        compare_mask: 0xff,
        write_mask: rng.u32(..256),
        reference: 2,
    };
    state.depth_stencil = (state.depth_stencil)
        .depth_test_enable(!one_in(rng, 4))
        .depth_write_enable(!one_in(rng, 4))
        .depth_compare_op(pick(rng, &[Compare::LESS, Compare::LESS_OR_EQUAL, Compare::NOT_EQUAL]))
        .stencil_test_enable(one_in(rng, 4))
        .front(stencil)
        .back(stencil);

    state.blend.blend_constants = [(); 4].map(|()| rng.f32());
    state.blend = state.blend.logic_op_enable(one_in(rng, 12)).logic_op(vk::LogicOp::XOR);
    for blend in &mut state.blends {
        let [source, destination, source_alpha, destination_alpha] =
            [(); 4].map(|()| vk::BlendFactor::from_raw(rng.i32(0..15)));
        *blend = blend
            .blend_enable(rng.bool())
            .src_color_blend_factor(source)
            .dst_color_blend_factor(destination)
            .src_alpha_blend_factor(source_alpha)
            .dst_alpha_blend_factor(destination_alpha)
            .color_blend_op(vk::BlendOp::from_raw(rng.i32(0..5)))
            .alpha_blend_op(vk::BlendOp::from_raw(rng.i32(0..5)))
            .color_write_mask(vk::ColorComponentFlags::from_raw(pick(rng, &[15, 15, 15, 5, 11])));
    }
}
