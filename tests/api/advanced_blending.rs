//! `VK_EXT_blend_operation_advanced`.

use crate::blending::{COPY_TEXTURE, noise};
use crate::harness::reference::{Colour, from_unorm8};
use crate::harness::*;
use vk::{BlendOp as Op, BlendOverlapEXT as Overlap};

/// Blends noise over noise, and gives each pixel's source, destination and premultiplied result.
fn blended(gpu: &Gpu, op: Op, overlap: Overlap, premultiplied: bool, opaque: bool) -> Vec<[Colour; 3]> {
    let [source, destination] = [1, 2].map(|seed| {
        let straight = noise(16, 8, seed).values.into_iter().map(from_unorm8);
        straight.map(|[r, g, b, a]| [r, g, b, if opaque { 1.0 } else { a }]).collect::<Vec<_>>()
    });
    let stored = |colours: &[Colour]| {
        let scaled =
            |&[r, g, b, a]: &Colour| if premultiplied { [r * a, g * a, b * a, a] } else { [r, g, b, a] };
        gpu.image(RGBA32F, 16, 8).write(&colours.iter().map(scaled).collect::<Vec<_>>())
    };
    let target = stored(&destination);
    let pass = gpu.pass(&[target]).load();
    let mut advanced = vk::PipelineColorBlendAdvancedStateCreateInfoEXT::default()
        .src_premultiplied(premultiplied)
        .dst_premultiplied(premultiplied)
        .blend_overlap(overlap);
    let mut graphics = pass.graphics(FULL_SCREEN, COPY_TEXTURE).bindings(&[stored(&source).view().texture()]);
    graphics.blend = graphics.blend.push_next(&mut advanced);
    pass.draw(&graphics.blending(vk::BlendFactor::ZERO, op, vk::BlendFactor::ZERO).build(), 3);
    let results = target.read::<Colour>().values;
    let weighted = |[r, g, b, a]: Colour| if premultiplied { [r, g, b, a] } else { [r * a, g * a, b * a, a] };
    (0..results.len()).map(|i| [source[i], destination[i], weighted(results[i])]).collect()
}

#[test]
fn porter_duff_operations_show_their_parts_of_a_pixel() {
    // What shows where both cover, and whether the source and the destination show by themselves.
    let operations = [
        (Op::ZERO_EXT, None, 0.0, 0.0),
        (Op::SRC_EXT, Some(0), 1.0, 0.0),
        (Op::DST_EXT, Some(1), 0.0, 1.0),
        (Op::SRC_OVER_EXT, Some(0), 1.0, 1.0),
        (Op::DST_OVER_EXT, Some(1), 1.0, 1.0),
        (Op::SRC_IN_EXT, Some(0), 0.0, 0.0),
        (Op::DST_IN_EXT, Some(1), 0.0, 0.0),
        (Op::SRC_OUT_EXT, None, 1.0, 0.0),
        (Op::DST_OUT_EXT, None, 0.0, 1.0),
        (Op::SRC_ATOP_EXT, Some(0), 0.0, 1.0),
        (Op::DST_ATOP_EXT, Some(1), 1.0, 0.0),
        (Op::XOR_EXT, None, 1.0, 1.0),
    ];
    let gpu = Gpu::new();
    for (n, (op, shared, source_shows, destination_shows)) in operations.into_iter().enumerate() {
        let overlap = Overlap::from_raw(n as i32 % 3);
        for [s, d, result] in blended(&gpu, op, overlap, n % 2 == 0, false) {
            let both = match overlap {
                Overlap::CONJOINT => s[3].min(d[3]),
                Overlap::DISJOINT => (s[3] + d[3] - 1.0).max(0.0),
                _ => s[3] * d[3],
            };
            let expected = [0, 1, 2, 3].map(|c| {
                let [s_value, d_value] = if c == 3 { [1.0; 2] } else { [s[c], d[c]] };
                shared.map_or(0.0, |which: usize| [s_value, d_value][which] * both)
                    + source_shows * s_value * (s[3] - both)
                    + destination_shows * d_value * (d[3] - both)
            });
            assert_close(&result, &expected, 1e-5);
        }
    }
}

#[test]
fn opaque_colours_mix_channel_by_channel() {
    type Mix = fn(f32, f32) -> f32;
    let operations: [(Op, Mix); _] = [
        (Op::MULTIPLY_EXT, |s, d| s * d),
        (Op::SCREEN_EXT, |s, d| 1.0 - (1.0 - s) * (1.0 - d)),
        (Op::OVERLAY_EXT, |s, d| if d <= 0.5 { 2.0 * s * d } else { 2.0 * (s + d - s * d) - 1.0 }),
        (Op::HARDLIGHT_EXT, |s, d| if s <= 0.5 { 2.0 * s * d } else { 2.0 * (s + d - s * d) - 1.0 }),
        (Op::DARKEN_EXT, f32::min),
        (Op::LIGHTEN_EXT, f32::max),
        (Op::COLORDODGE_EXT, |s, d| if d == 0.0 { 0.0 } else { (d / (1.0 - s)).min(1.0) }),
        (Op::COLORBURN_EXT, |s, d| if d == 1.0 { 1.0 } else { (1.0 - (1.0 - d) / s).max(0.0) }),
        (Op::SOFTLIGHT_EXT, |s, d| match (s <= 0.5, d <= 0.25) {
            (true, _) => d - (1.0 - 2.0 * s) * d * (1.0 - d),
            (_, true) => d + (2.0 * s - 1.0) * (16.0 * d * d * d - 12.0 * d * d + 3.0 * d),
            _ => d + (2.0 * s - 1.0) * (d.sqrt() - d),
        }),
        (Op::DIFFERENCE_EXT, |s, d| (s - d).abs()),
        (Op::EXCLUSION_EXT, |s, d| s * (1.0 - d) + d * (1.0 - s)),
        (Op::INVERT_EXT, |_, d| 1.0 - d),
        (Op::INVERT_RGB_EXT, |s, d| s - s * d),
        (Op::LINEARDODGE_EXT, |s, d| (s + d).min(1.0)),
        (Op::LINEARBURN_EXT, |s, d| (s + d).max(1.0) - 1.0),
        (Op::VIVIDLIGHT_EXT, |s, d| match s < 0.5 {
            true => (1.0 - (1.0 - d) / (2.0 * s)).max(0.0),
            false => (d / (2.0 - 2.0 * s)).min(1.0),
        }),
        (Op::LINEARLIGHT_EXT, |s, d| (2.0 * s + d).clamp(1.0, 2.0) - 1.0),
        (Op::PINLIGHT_EXT, |s, d| d.clamp(2.0 * s - 1.0, 2.0 * s)),
        (Op::HARDMIX_EXT, |s, d| f32::from(s + d >= 1.0)),
        (Op::PLUS_EXT, |s, d| s + d),
        (Op::PLUS_CLAMPED_EXT, |s, d| (s + d).min(1.0)),
        (Op::PLUS_CLAMPED_ALPHA_EXT, |s, d| (s + d).min(1.0)),
        (Op::PLUS_DARKER_EXT, |s, d| (s + d - 1.0).max(0.0)),
        (Op::MINUS_EXT, |s, d| d - s),
        (Op::MINUS_CLAMPED_EXT, |s, d| (d - s).max(0.0)),
        (Op::CONTRAST_EXT, |s, d| 0.5 + 2.0 * (d - 0.5) * (s - 0.5)),
        (Op::INVERT_OVG_EXT, |_, d| 1.0 - d),
    ];
    let gpu = Gpu::new();
    for (op, mix) in operations {
        println!("{op:?}");
        for [s, d, result] in blended(&gpu, op, Overlap::UNCORRELATED, true, true) {
            assert_close(&result[..3], &[0, 1, 2].map(|c| mix(s[c], d[c])), 1e-5);
        }
    }
}

#[test]
fn single_channels_are_replaced_after_multiplying_by_alpha() {
    let gpu = Gpu::new();
    for (channel, op) in [Op::RED_EXT, Op::GREEN_EXT, Op::BLUE_EXT].into_iter().enumerate() {
        for [s, d, result] in blended(&gpu, op, Overlap::UNCORRELATED, false, false) {
            let mut expected = [d[0] * d[3], d[1] * d[3], d[2] * d[3], d[3]];
            expected[channel] = s[channel] * s[3];
            assert_close(&result, &expected, 1e-6);
        }
    }
}

#[test]
fn hue_and_luminosity_come_from_the_colours_that_the_operation_names() {
    let luminosity = |c: Colour| 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
    let spread = |c: Colour| c[0].max(c[1]).max(c[2]) - c[0].min(c[1]).min(c[2]);
    let hue = |c: Colour| [0, 1, 2].map(|channel| (c[channel] - luminosity(c)) / spread(c));
    let gpu = Gpu::new();
    // The source is colour 0.
    for (op, [hue_of, saturation_of, luminosity_of]) in [
        (Op::HSL_HUE_EXT, [0, 1, 1]),
        (Op::HSL_SATURATION_EXT, [1, 0, 1]),
        (Op::HSL_COLOR_EXT, [0, 0, 1]),
        (Op::HSL_LUMINOSITY_EXT, [1, 1, 0]),
    ] {
        for colours @ [.., result] in blended(&gpu, op, Overlap::UNCORRELATED, true, true) {
            assert_close(&[luminosity(result)], &[luminosity(colours[luminosity_of])], 1e-5);
            assert_close(&hue(result), &hue(colours[hue_of]), 1e-3);
            let is_clipped = result[..3].iter().any(|value| !(1e-5..1.0 - 1e-5).contains(value));
            let lost = spread(colours[saturation_of]) - spread(result);
            assert!(lost > -1e-5 && (is_clipped || lost < 1e-5), "{op:?} of {colours:?}");
        }
    }
}

#[test]
fn a_hard_mix_forgives_the_rounding_of_its_destination() {
    let gpu = Gpu::new();
    let target = gpu.image(RGBA8, 1, 1);
    let pass = gpu.pass(&[target]).clear_colour([0.75, 0.74, 0.76, 1.0]);
    let source = gpu.image(RGBA32F, 1, 1).write(&[[0.25f32, 0.25, 0.25, 1.0]]);
    let graphics = pass.graphics(FULL_SCREEN, COPY_TEXTURE).bindings(&[source.view().texture()]);
    pass.draw(&graphics.blending(vk::BlendFactor::ZERO, Op::HARDMIX_EXT, vk::BlendFactor::ZERO).build(), 3);
    assert_eq!(target.read::<[u8; 4]>().values, [[255, 0, 255, 255]]);
}
