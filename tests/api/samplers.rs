//! The less common states of samplers, and the agreement of the sampler's paths.

use crate::harness::reference::{self, Colour, cube_face, from_unorm8};
use crate::harness::*;
use vk::{Filter, SamplerAddressMode as Address};

use crate::blending::noise;
use crate::sampling::{evaluate, linear, numbered_levels, points};

#[test]
fn neighbouring_lanes_do_not_change_a_sample() {
    let gpu = Gpu::new();
    let inner: Vec<_> = points().iter().map(|p| [0.5 + p[0] / 9.0, 0.5 + p[1] / 9.0, 0.0, 0.0]).collect();
    let mixed: Vec<_> = inner.iter().flat_map(|&p| [p, [0.0, 1.0, 0.5, 0.0]]).collect();
    let texels = noise(64, 16, 1).values;
    for format in [RGBA8, Format::B8G8R8A8_SRGB, Format::R8_UNORM, Format::R16G16B16A16_SFLOAT, RGBA32F] {
        let image = gpu.image_with(format, 16, 16, |info| info.mip_levels(2));
        (0..2).for_each(|level| _ = image.level(level).write(&texels));
        let binding = image.sampled(gpu.sampler(linear));
        let bits = |points: &[Colour]| -> Vec<_> {
            let colours = evaluate(&gpu, "sampler2D", binding.clone(), "textureLod(t, p.xy, p.z)", points);
            colours.into_iter().map(|colour| colour.map(f32::to_bits)).collect()
        };
        assert_eq!(bits(&inner), bits(&mixed).into_iter().step_by(2).collect::<Vec<_>>(), "{format:?}");
    }
}

#[test]
fn descriptors_chosen_at_run_time_give_the_same_bits() {
    let gpu = Gpu::new();
    let bindings = [RGBA8, Format::R8G8B8A8_SRGB, Format::R16G16_SNORM]
        .map(|format| gpu.image(format, 9, 7).write(&noise(9, 7, 2).values).sampled(gpu.sampler(linear)));
    let each = bindings
        .clone()
        .map(|binding| evaluate(&gpu, "sampler2D", binding, "textureLod(t, p.xy, 0)", &points()));
    let expression = "textureLod(t[nonuniformEXT(i % 3)], p.xy, 0)";
    let chosen = evaluate(&gpu, "sampler2D[3]", Binding::array(bindings), expression, &points());
    assert_eq!(chosen, (0..chosen.len()).map(|i| each[i % 3][i]).collect::<Vec<_>>());
}

#[test]
fn wild_coordinates_stay_inside_the_image() {
    let gpu = Gpu::new();
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 3e38, -3e9, 1e7, -1e-30, 0.0];
    let places: Vec<_> = (0..512).map(|n| [wild[n % 8], wild[n / 8 % 8], wild[n / 64], 0.0]).collect();
    for (kind, layers, expression) in [
        ("sampler2D", 1, "textureLodOffset(t, p.xy, p.z, ivec2(-8, 7))"),
        ("sampler2DArray", 2, "textureGrad(t, p.xyz, p.yz, p.zx)"),
        ("samplerCube", 6, "textureLod(t, p.xyz, p.x)"),
    ] {
        let flags = if layers == 6 { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { Default::default() };
        let image = gpu.image_with(RGBA8, 5, 5, |info| info.mip_levels(3).array_layers(layers).flags(flags));
        (0..3).for_each(|level| _ = image.level(level).fill(|_, _| [255u8; 4]));
        for mode in
            [Address::REPEAT, Address::MIRRORED_REPEAT, Address::CLAMP_TO_EDGE, Address::MIRROR_CLAMP_TO_EDGE]
        {
            let sampler = gpu.sampler(|s| {
                linear(s)
                    .address_mode_u(mode)
                    .address_mode_v(mode)
                    .anisotropy_enable(true)
                    .max_anisotropy(4.0)
            });
            let sampled = evaluate(&gpu, kind, image.sampled(sampler), expression, &places);
            assert_eq!(sampled, [[1.0; 4]; 512], "{kind}, {mode:?}");
        }
    }
}

#[test]
fn every_edge_of_a_cube_meets_its_neighbour() {
    let gpu = Gpu::new();
    let texels = noise(4, 24, 8);
    let cube =
        gpu.image_with(RGBA8, 4, 4, |info| info.flags(vk::ImageCreateFlags::CUBE_COMPATIBLE).array_layers(6));
    let nearest = |direction| {
        let (face, [s, t]) = cube_face(direction);
        from_unorm8(texels[((s * 4.0) as u32, face * 4 + (t * 4.0) as u32)])
    };
    let (mut places, mut expected) = (Vec::new(), Vec::new());
    for n in 0..48 {
        let direction = |[a, b]: [f32; 2]| {
            let mut direction = [[a, -a][n & 1], [b, -b][n >> 1 & 1], [-0.75, 0.25][n >> 2 & 1]];
            direction.rotate_left(n / 16);
            direction
        };
        let [x, y, z] = direction([[1.0, 0.9999], [0.9999, 1.0]][n >> 3 & 1]);
        places.push([x, y, z, 0.0]);
        expected.push(reference::mix(nearest(direction([1.0, 0.9])), nearest(direction([0.9, 1.0])), 0.5));
    }
    let binding = cube.write(&texels.values).sampled(gpu.sampler(linear));
    assert_close(
        &evaluate(&gpu, "samplerCube", binding, "textureLod(t, p.xyz, 0)", &places),
        &expected,
        0.005,
    );
}

#[test]
fn reductions_ignore_texels_of_no_weight() {
    let gpu = Gpu::new();
    let image = gpu.image(Format::R32_SFLOAT, 2, 2).write(&[2f32, 1.0, 4.0, 3.0]);
    let places = [[0.25, 0.25], [0.3, 0.25], [0.25, 0.3], [0.5, 0.5]].map(|[s, t]| [s, t, 0.0, 0.0]);
    for (mode, expected) in [
        (vk::SamplerReductionMode::MIN, [2.0, 1.0, 2.0, 1.0]),
        (vk::SamplerReductionMode::MAX, [2.0, 2.0, 4.0, 4.0]),
    ] {
        let mut reduction = vk::SamplerReductionModeCreateInfo::default().reduction_mode(mode);
        let binding = image.sampled(gpu.sampler(|s| linear(s).push_next(&mut reduction)));
        assert_eq!(
            evaluate(&gpu, "sampler2D", binding, "textureLod(t, p.xy, 0).r", &places),
            expected.map(|r| [r; 4])
        );
    }
}

#[test]
fn each_lane_chooses_between_the_two_filters() {
    let gpu = Gpu::new();
    let image = gpu.image(Format::R32_SFLOAT, 2, 1).write(&[0f32, 8.0]);
    let binding = image.sampled(gpu.sampler(|s| s.mag_filter(Filter::LINEAR).min_filter(Filter::NEAREST)));
    let places = [-1.0, 0.0, 0.01, 3.0].map(|lod| [0.375, 0.5, lod, 0.0]);
    let sampled = evaluate(&gpu, "sampler2D", binding, "textureLod(t, p.xy, p.z).r", &places);
    assert_eq!(sampled, [2.0, 2.0, 0.0, 0.0].map(|r| [r; 4]));
}

#[test]
fn a_border_fills_only_the_channels_of_the_format() {
    let gpu = Gpu::new();
    let image = gpu.image(Format::R8G8_UNORM, 2, 2).fill(|_, _| [0u8; 2]);
    let sampler = gpu.sampler(|s| {
        linear(s).address_mode_u(Address::CLAMP_TO_BORDER).border_color(vk::BorderColor::FLOAT_OPAQUE_WHITE)
    });
    let places = [-1.0, 0.0, 0.5, 1.125].map(|s| [s, 0.5, 0.0, 0.0]);
    let sampled = evaluate(&gpu, "sampler2D", image.sampled(sampler), "textureLod(t, p.xy, 0)", &places);
    assert_eq!(sampled, [1.0, 0.5, 0.0, 0.75].map(|white| [white, white, 0.0, 1.0]));
}

#[test]
fn fetches_out_of_range_give_zero() {
    let gpu = Gpu::new();
    let places = [[15.0, 15.0, 2.0], [16.0, 0.0, 2.0], [0.0, -1.0, 2.0], [0.0, 0.0, 7.0], [0.0, 0.0, -1.0]];
    let places = places.map(|[x, y, level]| [x, y, level, 0.0]);
    let fetched = evaluate(
        &gpu,
        "texture2D",
        numbered_levels(&gpu).view().texture(),
        "texelFetch(t, ivec2(p), int(p.z))",
        &places,
    );
    assert_eq!(fetched, [2.0, 0.0, 0.0, 0.0, 0.0].map(|value| [value; 4]));
}
