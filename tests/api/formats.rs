//! Conversion between texels and colours, in both directions.

use crate::harness::reference::{Colour, decode_srgb, encode_srgb, from_unorm8};
use crate::harness::*;
use bytemuck::Pod;
use half::f16;
use vk::Filter;

use crate::blending::noise;
use crate::copies::blit;
use crate::sampling::{evaluate, linear};

fn convert<T: Pod, U: Pod>(gpu: &Gpu, texels: &[T], from: Format, to: Format) -> Vec<U> {
    let width = texels.len() as u32;
    let (source, destination) = (gpu.image(from, width, 1).write(texels), gpu.image(to, width, 1));
    blit(gpu, source, destination, [(0, 0), (width as i32, 1)], Filter::NEAREST);
    destination.read().values
}

/// Checks that each texel decodes to its colour, and that the colour encodes to the texel.
fn assert_means<T: Pod + PartialEq + std::fmt::Debug>(
    gpu: &Gpu,
    format: Format,
    pairs: impl Iterator<Item = (T, Colour)>,
) {
    println!("{format:?}");
    let (texels, colours): (Vec<T>, Vec<Colour>) = pairs.unzip();
    assert_close(&convert::<T, Colour>(gpu, &texels, format, RGBA32F), &colours, 2e-7);
    assert_eq!(convert::<Colour, T>(gpu, &colours, RGBA32F, format), texels);
}

#[test]
fn packed_channels_lie_where_their_names_say() {
    let gpu = Gpu::new();
    let field = |word: u32, (shift, bits): (u32, u32)| match bits {
        0 => 1.0,
        _ => (word >> shift & ((1 << bits) - 1)) as f32 / ((1 << bits) - 1) as f32,
    };
    for (format, fields) in [
        (Format::R5G6B5_UNORM_PACK16, [(11, 5), (5, 6), (0, 5), (0, 0)]),
        (Format::A1R5G5B5_UNORM_PACK16, [(10, 5), (5, 5), (0, 5), (15, 1)]),
        (Format::B4G4R4A4_UNORM_PACK16, [(4, 4), (8, 4), (12, 4), (0, 4)]),
    ] {
        let pairs =
            (0..=u16::MAX).step_by(257).map(|texel| (texel, fields.map(|place| field(texel.into(), place))));
        assert_means(&gpu, format, pairs);
    }
    for (format, fields) in [
        (Format::A2B10G10R10_UNORM_PACK32, [(0, 10), (10, 10), (20, 10), (30, 2)]),
        (Format::B8G8R8A8_UNORM, [(16, 8), (8, 8), (0, 8), (24, 8)]),
    ] {
        let words = (0..301u32).map(|n| n.wrapping_mul(0x9e37_79b9));
        assert_means(&gpu, format, words.map(|texel| (texel, fields.map(|place| field(texel, place)))));
    }
}

#[test]
fn texels_of_every_size_convert_both_ways() {
    let gpu = Gpu::new();
    let snorm = |code: i8| f32::from(code) / 127.0;
    assert_means(&gpu, Format::R8_SNORM, (-127..=127).map(|code| (code, [snorm(code), 0.0, 0.0, 1.0])));
    let rgb = (0..=255u8).map(|n| [n, !n, n / 3]);
    assert_means(&gpu, Format::R8G8B8_UNORM, rgb.map(|[r, g, b]| ([r, g, b], from_unorm8([r, g, b, 255]))));
    let colours = || (0..43).map(|n| [n as f32, -0.25 * n as f32, 1000.0 - n as f32, 1.0]);
    let halves = |colour: Colour| colour.map(|channel| f16::from_f32(channel).to_bits());
    assert_means(&gpu, Format::R16G16B16A16_SFLOAT, colours().map(|colour| (halves(colour), colour)));
    assert_means(&gpu, Format::R16G16B16_SFLOAT, colours().map(|c| ([0, 1, 2].map(|i| halves(c)[i]), c)));
    assert_means(&gpu, Format::R32G32B32_SFLOAT, colours().map(|c| ([c[0], c[1], c[2]], c)));
}

#[test]
fn small_floats_convert_and_saturate() {
    let gpu = Gpu::new();
    let small = |bits: u32, mantissa: u32| f16::from_bits((bits << (10 - mantissa)) as u16).to_f32();
    let pairs =
        (0..31 * 64).map(|n| (n | n << 11 | (n / 2) << 22, [small(n, 6), small(n, 6), small(n / 2, 5), 1.0]));
    assert_means(&gpu, Format::B10G11R11_UFLOAT_PACK32, pairs);
    let extremes: Vec<u32> =
        convert(&gpu, &[[-1.0, 1e9, f32::INFINITY, 0.0]], RGBA32F, Format::B10G11R11_UFLOAT_PACK32);
    assert_eq!(extremes, [0x7bf << 11 | 0x3e0 << 22]);

    let shared = (0..32).map(|exponent| {
        let colour = [300.0, 7.0, 511.0].map(|mantissa: f32| mantissa * 2f32.powi(exponent as i32 - 24));
        (300u32 | 7 << 9 | 511 << 18 | exponent << 27, [colour[0], colour[1], colour[2], 1.0])
    });
    assert_means(&gpu, Format::E5B9G9R9_UFLOAT_PACK32, shared);
}

#[test]
fn every_srgb_code_survives_decoding_and_filtering() {
    let gpu = Gpu::new();
    let (srgb, codes) = (Format::R8G8B8A8_SRGB, (0..=255).map(|code| [code; 4]).collect::<Vec<[u8; 4]>>());
    let decoded: Vec<Colour> = convert(&gpu, &codes, srgb, RGBA32F);
    assert_close(
        &decoded,
        &codes.iter().map(|&code| decode_srgb(from_unorm8(code))).collect::<Vec<_>>(),
        2e-4,
    );
    assert_eq!([decoded[0], decoded[255]], [[0.0; 4], [1.0; 4]]);
    assert_eq!(convert::<Colour, [u8; 4]>(&gpu, &decoded, RGBA32F, srgb), codes);

    let binding = gpu.image(srgb, 256, 1).write(&codes).sampled(gpu.sampler(linear));
    let centres: Vec<_> = (0..256).map(|x| [(x as f32 + 0.5) / 256.0; 4]).collect();
    let filtered = evaluate(&gpu, "sampler2D", binding, "textureLod(t, p.xy, 0)", &centres);
    assert_eq!(filtered[255], [1.0; 4]);
    let encoded: Vec<_> = filtered.into_iter().map(encode_srgb).collect();
    assert_close(&encoded, &codes.into_iter().map(from_unorm8).collect::<Vec<_>>(), 0.15 / 255.0);
}

#[test]
fn halving_gives_the_same_bits_as_any_other_blit() {
    let gpu = Gpu::new();
    for format in [RGBA8, Format::R8G8B8A8_SRGB, Format::R16G16_SFLOAT, Format::A2B10G10R10_UNORM_PACK32] {
        let source = gpu.image(format, 42, 6).write(&noise(42, 6, 9).values);
        let [plain, mirrored] = [[(0, 0), (21, 3)], [(21, 0), (0, 3)]].map(|corners| {
            let destination = gpu.image(format, 21, 3);
            blit(&gpu, source, destination, corners, Filter::LINEAR);
            destination.read::<[u8; 4]>()
        });
        plain.assert_eq(|x, y| mirrored[(20 - x, y)]);
    }
}

#[test]
fn a_refused_image_has_limits_of_zero() {
    let instance = Instance::default();
    let mut limits = vk::ImageFormatProperties::default().max_mip_levels(7);
    let result = raw!((instance.fp_v1_0().get_physical_device_image_format_properties)(
        instance.physical,
        Format::BC7_UNORM_BLOCK,
        vk::ImageType::TYPE_2D,
        vk::ImageTiling::OPTIMAL,
        vk::ImageUsageFlags::COLOR_ATTACHMENT,
        vk::ImageCreateFlags::empty(),
        &mut limits
    ));
    assert_eq!((result, limits.max_mip_levels), (vk::Result::ERROR_FORMAT_NOT_SUPPORTED, 0));
}

#[test]
fn features_that_the_conformance_suite_misjudges_are_not_offered() {
    use vk::FormatFeatureFlags as Feature;
    let instance = Instance::default();
    let forceable = Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_CHROMA_RECONSTRUCTION_EXPLICIT_FORCEABLE;
    let storage = Feature::STORAGE_IMAGE | Feature::STORAGE_TEXEL_BUFFER;
    for (format, withheld) in [
        (Format::G8_B8R8_2PLANE_420_UNORM, forceable),
        (Format::G8B8G8R8_422_UNORM, forceable),
        (Format::A2R10G10B10_SINT_PACK32, storage),
        (Format::A2B10G10R10_SINT_PACK32, storage),
    ] {
        let has = instance.format(format);
        let features = has.linear_tiling_features | has.optimal_tiling_features | has.buffer_features;
        assert_eq!(features & (withheld | Feature::SAMPLED_IMAGE), Feature::SAMPLED_IMAGE, "{format:?}");
    }
}

#[test]
fn srgb_texels_are_fetched_from_buffers() {
    let gpu = Gpu::new();
    let kind = vk::DescriptorType::UNIFORM_TEXEL_BUFFER;
    let texels = gpu.buffer(&[0u8, 0, 0, 255, 128, 0]).texels(kind, Format::B8G8R8_SRGB);
    let fetched = crate::sampling::evaluate(&gpu, "textureBuffer", texels, "texelFetch(t, 1)", &[[0.0; 4]]);
    assert_close(&fetched, &[[0.0, 0.21586, 1.0, 1.0]], 2e-4);
}

#[test]
fn twelve_byte_texels_are_blended_and_resolved() {
    let gpu = Gpu::new();
    let format = Format::R32G32B32_SFLOAT;
    let (samples, resolved) = (gpu.multisampled(format, 70, 9, 4), gpu.image(format, 70, 9));
    gpu.pass(&[samples]).clear_colour([1.0, 2.0, 3.0, 0.0]).run(|_| {});
    let pass = gpu.pass(&[samples]).load().resolve(resolved, vk::ResolveModeFlags::AVERAGE);
    let pipeline = pass.coloured(&reference::screen(0.5, [0.5, 0.25, -8.0, 1.0]));
    pass.draw(
        &pipeline.blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::DST_ALPHA).build(),
        3,
    );
    resolved.read().assert_close(1e-5, |_, _| [1.5f32, 2.25, -5.0]);
}
