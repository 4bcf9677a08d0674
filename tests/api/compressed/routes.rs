//! A compressed image behaves as the plain image of its texels does, and holds nothing but its blocks.

use vk::{Filter, ImageCreateFlags as Create, ImageUsageFlags as Usage, SamplerAddressMode as Address};

use super::{block_shape, bytes, column, converted, random_blocks};
use crate::copies::blit;
use crate::harness::reference::Colour;
use crate::harness::*;
use crate::sampling::{evaluate, linear, points};

/// Each size of block and of texel, decoded in lanes and through the cache: the format, and that of its
/// texels with their bytes.
const FORMATS: [(Format, Format, usize); 8] = [
    (Format::BC1_RGBA_SRGB_BLOCK, Format::R8G8B8A8_SRGB, 4),
    (Format::BC4_SNORM_BLOCK, Format::R16_SNORM, 2),
    (Format::BC5_UNORM_BLOCK, Format::R16G16_UNORM, 4),
    (Format::BC7_UNORM_BLOCK, Format::R8G8B8A8_UNORM, 4),
    (Format::EAC_R11_UNORM_BLOCK, Format::R16_UNORM, 2),
    (Format::ETC2_R8G8B8A1_UNORM_BLOCK, Format::R8G8B8A8_UNORM, 4),
    (Format::ASTC_6X5_UNORM_BLOCK, Format::R16G16B16A16_SFLOAT, 8),
    (Format::ASTC_12X10_SRGB_BLOCK, Format::R8G8B8A8_SRGB, 4),
];

/// An image of random blocks, and a plain one in which their texels were put in place one by one.
fn twins<'g>(
    gpu: &'g Gpu,
    (format, plain, texel_bytes): (Format, Format, usize),
    [width, height]: [u32; 2],
    adjust: impl Fn(vk::ImageCreateInfo<'static>) -> vk::ImageCreateInfo<'static>,
) -> [Image<'g>; 2] {
    let images = [format, plain].map(|format| gpu.image_with(format, width, height, &adjust));
    let [across, down] = block_shape(format).0;
    for level in 0..images[0].info.mip_levels {
        let vk::Extent3D { width, height, depth } = images[0].level(level).extent();
        let (columns, rows, slices) =
            (width.div_ceil(across), height.div_ceil(down), depth * images[0].info.array_layers);
        let blocks = random_blocks(format, (columns * rows * slices) as usize, level.into());
        let decoded = converted(gpu, column(gpu, format, &blocks), plain);
        let decoded: Vec<u8> = match texel_bytes {
            2 => decoded.read::<[u8; 2]>().values.concat(),
            4 => decoded.read::<[u8; 4]>().values.concat(),
            _ => decoded.read::<[u8; 8]>().values.concat(),
        };
        let texel = |n: u32| {
            let (x, y, slice) = (n % width, n / width % height, n / width / height);
            let block = (slice * rows + y / down) * columns + x / across;
            &decoded[((block * down + y % down) * across + x % across) as usize * texel_bytes..]
                [..texel_bytes]
        };
        images[0].level(level).write(&bytes(format, &blocks));
        images[1]
            .level(level)
            .write(&(0..width * height * slices).flat_map(texel).copied().collect::<Vec<_>>());
    }
    images
}

#[track_caller]
fn assert_alike(gpu: &Gpu, images: [Image; 2], sampler: vk::Sampler, kind: &str, expression: &str) {
    let [compressed, plain] =
        images.map(|image| evaluate(gpu, kind, image.sampled(sampler), expression, &points()));
    assert!(plain.iter().any(|colour| *colour != plain[0]), "{expression} is constant");
    assert!(compressed == plain, "{expression} of {:?}", images[0].info.format);
}

fn addressed(info: vk::SamplerCreateInfo, mode: Address) -> vk::SamplerCreateInfo {
    info.address_mode_u(mode).address_mode_v(mode).address_mode_w(mode)
}

#[test]
fn layers_and_levels_are_sampled_gathered_and_fetched() {
    let gpu = Gpu::new();
    let modes = [Address::REPEAT, Address::CLAMP_TO_BORDER, Address::MIRRORED_REPEAT, Address::CLAMP_TO_EDGE];
    for (index, formats) in FORMATS.into_iter().enumerate() {
        let images = twins(&gpu, formats, [29, 22], |info| info.mip_levels(4).array_layers(3));
        let mode = modes[(index + index / 4) % 4];
        let smooth = gpu.sampler(|s| addressed(linear(s), mode));
        let others = [
            (gpu.sampler(|s| addressed(s, mode)), "textureLodOffset(t, p.xyz, p.w + 1, ivec2(3, -2))"),
            (smooth, "textureGather(t, p.xyz)"),
            // Some are out of range.
            (smooth, "texelFetch(t, ivec3(p.xyz * vec3(8, 6, 1) + vec3(14, 11, 1.5)), int(p.w + 1.5))"),
            (
                gpu.sampler(|s| addressed(linear(s), mode).anisotropy_enable(true).max_anisotropy(4.0)),
                "textureGrad(t, p.xyz, p.zw / 8, p.yx / 30)",
            ),
        ];
        for (sampler, expression) in
            [(smooth, "textureLod(t, p.xyz, p.w + 1)"), others[index % 4], others[(index + 1) % 4]]
        {
            assert_alike(&gpu, images, sampler, "sampler2DArray", expression);
        }
    }
}

#[test]
fn cubes_and_volumes_are_filtered() {
    let gpu = Gpu::new();
    let sampler = gpu.sampler(linear);
    for formats in [FORMATS[0], FORMATS[6]] {
        let cubes = twins(&gpu, formats, [9, 9], |info| {
            info.flags(Create::CUBE_COMPATIBLE).array_layers(12).mip_levels(4)
        });
        assert_alike(&gpu, cubes, sampler, "samplerCubeArray", "textureLod(t, p, p.x + 1.5)");
        let extent = vk::Extent3D { width: 13, height: 7, depth: 5 };
        let volumes = twins(&gpu, formats, [13, 7], |info| {
            info.image_type(vk::ImageType::TYPE_3D).extent(extent).mip_levels(2)
        });
        assert_alike(&gpu, volumes, sampler, "sampler3D", "textureLod(t, p.xyz, p.w)");
    }
}

#[test]
fn textures_chosen_at_run_time_keep_their_own_formats() {
    let gpu = Gpu::new();
    let (sampler, images) =
        (gpu.sampler(linear), FORMATS.map(|formats| twins(&gpu, formats, [20, 20], |info| info)));
    let [compressed, plain] = [0, 1].map(|side| {
        let array = Binding::array(images.map(|twins| twins[side].sampled(sampler)));
        evaluate(&gpu, "sampler2D[8]", array, "textureLod(t[nonuniformEXT(i % 8)], p.xy, 0)", &points())
    });
    assert_eq!(compressed, plain);
}

/// The images are wider than the strips that a blit works in, and the blocks outnumber the cache's slots.
#[test]
fn blits_scale_and_mirror() {
    let gpu = Gpu::new();
    for formats in [FORMATS[0], FORMATS[3], FORMATS[6]] {
        let images = twins(&gpu, formats, [600, 60], |info| info);
        for (corners, filter) in [
            ([(0, 60), (600, 0)], Filter::LINEAR),
            ([(0, 0), (300, 30)], Filter::LINEAR),
            ([(700, 3), (5, 44)], Filter::LINEAR),
            ([(9, 1), (100, 17)], Filter::NEAREST),
        ] {
            let [compressed, plain] = images.map(|image| {
                let copy = gpu.image(RGBA32F, 700, 60).fill(|_, _| [0f32; 4]);
                blit(&gpu, image, copy, corners, filter);
                copy.read::<Colour>()
            });
            compressed.assert_eq(|x, y| plain[(x, y)]);
        }
    }
}

#[test]
fn a_format_without_alpha_has_an_opaque_border() {
    let gpu = Gpu::new();
    let sampler = gpu.sampler(|s| addressed(s, Address::CLAMP_TO_BORDER));
    for format in [Format::BC1_RGB_UNORM_BLOCK, Format::ETC2_R8G8B8_SRGB_BLOCK, Format::BC6H_UFLOAT_BLOCK] {
        let binding = column(&gpu, format, &[u128::MAX / 5]).sampled(sampler);
        assert_eq!(
            evaluate(&gpu, "sampler2D", binding, "textureLod(t, p.xy, 0)", &[[3.0; 4]]),
            [[0.0, 0.0, 0.0, 1.0]]
        );
    }
}

#[test]
fn an_image_takes_little_more_than_its_blocks() {
    let gpu = Gpu::new();
    for (format, ..) in FORMATS {
        let image = gpu.image_with(format, 1200, 1200, |info| info.flags(Create::MUTABLE_FORMAT));
        let ([across, down], size) = block_shape(format);
        let blocks = u64::from(1200 / across * (1200 / down)) * size as u64;
        let needed = raw!(gpu.get_image_memory_requirements(image.raw)).size;
        assert!(
            (blocks..blocks + blocks / 16).contains(&needed),
            "{format:?} takes {needed} bytes for {blocks}"
        );
    }
}

#[test]
fn blocks_are_seen_however_they_were_written() {
    let gpu = Gpu::new();
    let image = gpu.image_with(Format::ASTC_4X4_UNORM_BLOCK, 4, 4, |info| {
        info.flags(Create::MUTABLE_FORMAT | Create::BLOCK_TEXEL_VIEW_COMPATIBLE | Create::EXTENDED_USAGE)
            .usage(info.usage | Usage::STORAGE | Usage::COLOR_ATTACHMENT)
    });
    let fetch = |format| {
        let mut sampled_only = vk::ImageViewUsageCreateInfo::default().usage(Usage::SAMPLED);
        let mut viewed = image;
        viewed.info.format = format;
        let texels = viewed.view_with(|info| info.push_next(&mut sampled_only)).texture();
        evaluate(&gpu, "texture2D", texels, "texelFetch(t, ivec2(p), 0)", &[[3.0; 4]])[0]
    };
    let mut blocks = image;
    (blocks.info.format, blocks.info.extent) =
        (Format::R32G32B32A32_UINT, vk::Extent3D { width: 1, height: 1, depth: 1 });

    // Void extents, which differ only in their second halves.
    image.write(&[0xffff_fdfc, u32::MAX, 0x8000_0000, 0xffff_0000]);
    assert_eq!(fetch(image.info.format), [0.0, 0.5, 0.0, 1.0]);
    assert_close(&[fetch(Format::ASTC_4X4_SRGB_BLOCK)], &[[0.0, 0.21586, 0.0, 1.0]], 1e-4);

    let store = "layout(binding = 0, rgba32ui) uniform uimage2D blocks;
        void main() { imageStore(blocks, ivec2(0), uvec4(0xfffffdfcu, ~0u, 0xffffu, 0xffff0000u)); }";
    gpu.dispatch(store, &[blocks.storage()], [1, 1, 1]);
    assert_eq!(fetch(image.info.format), [1.0, 0.0, 0.0, 1.0]);

    let pass = gpu.pass(&[blocks]);
    let render =
        "layout(location = 0) out uvec4 block; void main() { block = uvec4(0xfffffdfcu, ~0u, 0u, ~0u); }";
    pass.draw(&pass.graphics(FULL_SCREEN, render).build(), 3);
    assert_eq!(fetch(image.info.format), [0.0, 0.0, 1.0, 1.0]);
}
