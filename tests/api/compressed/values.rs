//! Texels against the formulas of the Khronos Data Format Specification.

use std::array::from_fn;

use half::f16;

use super::{block_shape, column, converted, legal_astc, random_blocks};
use crate::harness::reference::{Colour, decode_srgb, from_unorm8, mix};
use crate::harness::*;
use crate::sampling::evaluate;

const BLACK: Colour = [0.0, 0.0, 0.0, 1.0];
const MAGENTA: Colour = [1.0, 0.0, 1.0, 1.0];
/// Half a step of 8 and of 16 bits, and a little for the arithmetic.
const NEAREST_8: f64 = 0.5 / 255.0 + 1e-6;
const NEAREST_16: f64 = 0.5 / 65535.0 + 2e-7;
const NEAREST_SIGNED_16: f64 = 0.5 / 32767.0 + 2e-7;

fn field(block: u128, first: usize, count: usize) -> u32 {
    (block >> first) as u32 & ((1 << count) - 1)
}

/// Checks a fetch and a blit of every texel against `expected`, which gets a block and a texel's number.
#[track_caller]
fn check(
    gpu: &Gpu,
    format: Format,
    blocks: &[u128],
    tolerance: f64,
    expected: impl Fn(u128, usize) -> Colour,
) {
    println!("{format:?}");
    let (image, [across, down]) = (column(gpu, format, blocks), block_shape(format).0);
    let count = (across * down) as usize;
    let expected: Vec<_> =
        (0..blocks.len() * count).map(|n| expected(blocks[n / count], n % count)).collect();
    let places: Vec<_> =
        (0..expected.len() as u32).map(|n| [(n % across) as f32, (n / across) as f32, 0.0, 0.0]).collect();
    let fetched = evaluate(gpu, "texture2D", image.view().texture(), "texelFetch(t, ivec2(p), 0)", &places);
    assert_close(&fetched, &expected, tolerance);
    assert_close(&converted(gpu, image, RGBA32F).read::<Colour>().values, &expected, tolerance);
}

/// `fourth` is the last colour of the palette with one midpoint, if the format has that palette.
fn bc1(block: u128, texel: usize, fourth: Option<Colour>) -> Colour {
    let [first, second] = [0, 16].map(|start: usize| {
        let channel =
            |place: usize, bits: usize| field(block, start + place, bits) as f32 / ((1 << bits) - 1) as f32;
        [channel(11, 5), channel(5, 6), channel(0, 5), 1.0]
    });
    let palette = match fourth.filter(|_| field(block, 0, 16) <= field(block, 16, 16)) {
        Some(fourth) => [first, second, mix(first, second, 0.5), fourth],
        None => [first, second, mix(first, second, 1.0 / 3.0), mix(first, second, 2.0 / 3.0)],
    };
    palette[field(block, 32 + 2 * texel, 2) as usize]
}

fn bc4(block: u128, texel: usize, signed: bool) -> f32 {
    let end =
        |byte: u8| if signed { (f32::from(byte as i8) / 127.0).max(-1.0) } else { f32::from(byte) / 255.0 };
    let (first, second) = (end(block as u8), end((block >> 8) as u8));
    let falls = if signed { block as i8 > (block >> 8) as i8 } else { first > second };
    match field(block, 16 + 3 * texel, 3) {
        0 => first,
        1 => second,
        code if falls => first + (second - first) * (code - 1) as f32 / 7.0,
        6 => -f32::from(signed),
        7 => 1.0,
        code => first + (second - first) * (code - 1) as f32 / 5.0,
    }
}

#[test]
fn bc1_to_bc5_give_the_nearest_value() {
    let gpu = Gpu::new();
    let mut blocks = random_blocks(Format::BC1_RGB_UNORM_BLOCK, 1500, 1);
    // Equal ends choose the second palette, and -128 stands for -127.
    blocks.extend([0x1234_1234, 0x8080, 0x7f80, 0x807f, 0x8081].map(|ends| blocks[0] >> 32 << 32 | ends));
    let with_alpha = |[r, g, b, _]: Colour, alpha| [r, g, b, alpha];
    check(&gpu, Format::BC1_RGB_UNORM_BLOCK, &blocks, NEAREST_8, |block, n| bc1(block, n, Some(BLACK)));
    check(&gpu, Format::BC1_RGBA_UNORM_BLOCK, &blocks, NEAREST_8, |block, n| bc1(block, n, Some([0.0; 4])));
    check(&gpu, Format::BC2_UNORM_BLOCK, &blocks, NEAREST_8, |block, n| {
        with_alpha(bc1(block >> 64, n, None), field(block, 4 * n, 4) as f32 / 15.0)
    });
    check(&gpu, Format::BC3_UNORM_BLOCK, &blocks, NEAREST_8, |block, n| {
        with_alpha(bc1(block >> 64, n, None), bc4(block, n, false))
    });
    for (one, two, signed, tolerance) in [
        (Format::BC4_UNORM_BLOCK, Format::BC5_UNORM_BLOCK, false, NEAREST_16),
        (Format::BC4_SNORM_BLOCK, Format::BC5_SNORM_BLOCK, true, NEAREST_SIGNED_16),
    ] {
        check(&gpu, one, &blocks, tolerance, |block, n| [bc4(block, n, signed), 0.0, 0.0, 1.0]);
        check(&gpu, two, &blocks, tolerance, |block, n| {
            [bc4(block, n, signed), bc4(block >> 64, n, signed), 0.0, 1.0]
        });
    }
}

/// The weight, out of 64, of a texel of a BC6H or BC7 block with one subset and indices of four bits.
fn bptc_weight(block: u128, texel: usize) -> i32 {
    let index = if texel == 0 { field(block, 65, 3) } else { field(block, 64 + 4 * texel, 4) };
    (64.0 * index as f32 / 15.0).round() as i32
}

#[test]
fn bc6h_and_bc7_interpolate_their_ends() {
    let gpu = Gpu::new();
    let random = random_blocks(Format::BC7_UNORM_BLOCK, 100, 2);
    let between = |[from, to]: [i32; 2], weight: i32| (from * (64 - weight) + to * weight + 32) >> 6;

    let mode_6: Vec<_> = random.iter().map(|bits| bits << 7 | 0x40).collect();
    check(&gpu, Format::BC7_UNORM_BLOCK, &mode_6, 1e-7, |block, n| {
        let end = |channel: usize, end: usize| {
            field(block, 7 + 14 * channel + 7 * end, 7) << 1 | field(block, 63 + end, 1)
        };
        from_unorm8(from_fn(|c| between([0, 1].map(|side| end(c, side) as i32), bptc_weight(block, n)) as u8))
    });

    // The mode with two plain ends of ten bits.
    let mode_3: Vec<_> = random.iter().map(|bits| bits << 5 | 3).collect();
    for (format, signed) in [(Format::BC6H_UFLOAT_BLOCK, false), (Format::BC6H_SFLOAT_BLOCK, true)] {
        let expand = |stored: i32| match (signed, stored << 22 >> 22) {
            (_, 0) => 0,
            (false, -1) => 0xffff,
            (false, _) => stored * 64 + 32,
            (true, value) => value.signum() * if value.abs() >= 511 { 0x7fff } else { value.abs() * 64 + 32 },
        };
        check(&gpu, format, &mode_3, 0.0, |block, n| {
            let channel = |c: usize| {
                let ends = [5, 35].map(|start| expand(field(block, start + 10 * c, 10) as i32));
                let value = between(ends, bptc_weight(block, n));
                let magnitude = (value.abs() * 31) >> if signed { 5 } else { 6 };
                f16::from_bits(magnitude as u16).to_f32().copysign(value as f32)
            };
            [channel(0), channel(1), channel(2), 1.0]
        });
    }
}

/// The number by which ETC2 and EAC know a texel: they count down the columns.
fn down_the_columns(texel: usize) -> usize {
    texel % 4 * 4 + texel / 4
}

#[test]
fn eac_keeps_eleven_bits() {
    const FIRST_MODIFIERS: [i32; 8] = [-3, -6, -9, -15, 2, 5, 8, 14];
    let gpu = Gpu::new();
    let blocks: Vec<_> = random_blocks(Format::EAC_R11_UNORM_BLOCK, 600, 3)
        .iter()
        .map(|bits| bits & !(0xf00 << 64 | 0xf00))
        .collect();
    let eac = |block: u128, texel, signed| {
        let bits = u128::from((block as u64).swap_bytes());
        let modifier = FIRST_MODIFIERS[field(bits, 45 - 3 * down_the_columns(texel), 3) as usize];
        let step = modifier * (8 * field(bits, 52, 4) as i32).max(1);
        match signed {
            false => (8 * i32::from(block as u8) + 4 + step).clamp(0, 2047) as f32 / 2047.0,
            true => (8 * i32::from(block as i8).max(-127) + step).clamp(-1023, 1023) as f32 / 1023.0,
        }
    };
    for (one, two, signed, tolerance) in [
        (Format::EAC_R11_UNORM_BLOCK, Format::EAC_R11G11_UNORM_BLOCK, false, NEAREST_16),
        (Format::EAC_R11_SNORM_BLOCK, Format::EAC_R11G11_SNORM_BLOCK, true, NEAREST_SIGNED_16),
    ] {
        check(&gpu, one, &blocks, tolerance, |block, n| [eac(block, n, signed), 0.0, 0.0, 1.0]);
        check(&gpu, two, &blocks, tolerance, |block, n| {
            [eac(block, n, signed), eac(block >> 64, n, signed), 0.0, 1.0]
        });
    }
}

#[test]
fn etc2_punches_through_to_transparent_black() {
    let gpu = Gpu::new();
    // The differential mode with a base of (255, 132, 0) and the first table. The indices count down each column.
    let block =
        |opaque: u8| u128::from(u64::from_le_bytes([0xf8, 0x80, 0, opaque << 1, 0xcc, 0xcc, 0xaa, 0xaa]));
    let shifted = |by: i32| from_unorm8([255 + by, 132 + by, by, 255].map(|value| value.clamp(0, 255) as u8));
    for format in [Format::ETC2_R8G8B8_UNORM_BLOCK, Format::ETC2_R8G8B8A1_UNORM_BLOCK] {
        check(&gpu, format, &[block(1)], 1e-7, |_, n| shifted([2, 8, -2, -8][n / 4]));
    }
    let palette = [shifted(0), shifted(8), [0.0; 4], shifted(-8)];
    check(&gpu, Format::ETC2_R8G8B8A1_UNORM_BLOCK, &[block(0)], 1e-7, |_, n| palette[n / 4]);
    // A constant alpha of 77, as its multiplier is zero.
    check(&gpu, Format::ETC2_R8G8B8A8_UNORM_BLOCK, &[block(1) << 64 | 77], 1e-7, |_, n| {
        let [r, g, b, _] = shifted([2, 8, -2, -8][n / 4]);
        [r, g, b, 77.0 / 255.0]
    });
}

/// The 16-bit channels of a texel of a 4 x 4 block from [`legal_astc`], or of a void extent.
fn astc(block: u128, texel: usize, srgb: bool) -> [u32; 4] {
    if block & 0x1ff == 0x1fc {
        return from_fn(|c| field(block, 64 + 16 * c, 16));
    }
    let [mut from, mut to]: [[u32; 4]; 2] =
        from_fn(|end| from_fn(|c| field(block, 17 + 16 * c + 8 * end, 8)));
    if to[..3].iter().sum::<u32>() < from[..3].iter().sum() {
        [from, to] = [to, from].map(|[r, g, b, a]| [(r + b) / 2, (g + b) / 2, b, a]);
    }
    let weight = [0, 21, 43, 64][field(block.reverse_bits(), 2 * texel, 2) as usize];
    let expand = |end: u32| end << 8 | if srgb { 0x80 } else { end };
    from_fn(|c| (expand(from[c]) * (64 - weight) + expand(to[c]) * weight + 32) / 64)
}

/// A half float has eleven significant bits, and the others are dropped.
fn half(value: u32) -> f32 {
    match (32 - value.leading_zeros()).saturating_sub(11) {
        _ if value == 0xffff => 1.0,
        dropped => (value >> dropped << dropped) as f32 / 65536.0,
    }
}

fn void_extent(colour: [u16; 4]) -> u128 {
    u128::from(bytemuck::cast::<_, u64>(colour)) << 64 | 0xffff_ffff_ffff_fdfc
}

#[test]
fn astc_gives_half_floats_or_the_top_bits_of_srgb() {
    let gpu = Gpu::new();
    let mut blocks = random_blocks(Format::ASTC_4X4_UNORM_BLOCK, 300, 4);
    blocks.extend(
        [[0, 1, 3, 4], [0x7fff, 0x8000, 0xfffe, 0xffff], [0xff, 0x100, 0x80f, 0x12ff]].map(void_extent),
    );
    check(&gpu, Format::ASTC_4X4_UNORM_BLOCK, &blocks, 0.0, |block, n| astc(block, n, false).map(half));

    let codes = |block, n| astc(block, n, true).map(|value| (value >> 8) as u8);
    // Less than the smallest step of the curve.
    check(&gpu, Format::ASTC_4X4_SRGB_BLOCK, &blocks, 2e-4, |block, n| {
        decode_srgb(from_unorm8(codes(block, n)))
    });
    let copy = converted(&gpu, column(&gpu, Format::ASTC_4X4_SRGB_BLOCK, &blocks), Format::R8G8B8A8_SRGB);
    copy.read().assert_eq(|x, y| codes(blocks[y as usize / 4], (y % 4 * 4 + x) as usize));
}

#[test]
fn illegal_and_hdr_astc_is_magenta() {
    let gpu = Gpu::new();
    let (grey, legal) = (void_extent([0x8000; 4]), legal_astc(u128::MAX / 7));
    let blocks = [
        grey | 1 << 9,                                       // an HDR void extent
        grey & !(1 << 10),                                   // a reserved bit that is clear
        grey & !(1 << 25),                                   // an extent that ends before it starts
        0,                                                   // a reserved mode
        legal & !0x7ff | 0x014,                              // 12 x 2 weights, which is wider than the block
        legal & !0x7ff | 0x041 | 1 << 4 | 1 << 10 | 3 << 11, // two planes with four partitions
        legal & !0x7ff | 0x001 | 1 << 4,                     // 13 bits of weights
        legal | 3 << 13,                                     // HDR ends
        legal & !(0x3ffff << 11) | 2 << 11 | 12 << 25,       // 24 colour values
    ];
    for format in [Format::ASTC_6X5_UNORM_BLOCK, Format::ASTC_6X5_SRGB_BLOCK] {
        check(&gpu, format, &blocks, 0.0, |_, _| MAGENTA);
    }
}

#[test]
fn hdr_astc_interpolates_logarithms() {
    const ONE: u32 = 0x780;
    let gpu = Gpu::new();
    // The mode, its values, and the ends that they stand for.
    type Ends = [[u32; 4]; 2];
    let cases: [(u128, &[u8], Ends); 8] = [
        (2, &[0x90, 0x70], [[0x708, 0x708, 0x708, ONE], [0x8f8, 0x8f8, 0x8f8, ONE]]),
        (3, &[0x85, 0xa3], [[0xa14, 0xa14, 0xa14, ONE], [0xa20, 0xa20, 0xa20, ONE]]),
        (3, &[0x7f, 0xff], [[0xffe, 0xffe, 0xffe, ONE], [0xfff, 0xfff, 0xfff, ONE]]),
        // Green is 0x482 halves, red and blue are 3 and 4 halves less, and the scale is 0x25 halves.
        (7, &[0x02, 0x83, 0x64, 0x25], [[0x8b4, 0x8ba, 0x8b2, ONE], [0x8fe, 0x904, 0x8fc, ONE]]),
        // In eighths, blue is a = 0x110, with c = 2, b0 = 3, b1 = 0x44, d0 = -1 and d1 = 5.
        (11, &[0x10, 0x42, 0x03, 0x44, 0x7f, 0x85], [[0x628, 0x860, 0x870, ONE], [0x660, 0x868, 0x880, ONE]]),
        (
            15,
            &[0x70, 0x80, 0x71, 0x81, 0xb0, 0xc0, 0xbc, 0xc1],
            [[0x700, 0x710, 0x600, 0x780], [0x800, 0x810, 0x800, 0x820]],
        ),
        // Alpha starts at 0x110 eighths, and falls by one.
        (15, &[0, 0, 0, 0, 0x80, 0x80, 0x90, 0x5f], [[0, 0, 0, 0x880], [0, 0, 0, 0x878]]),
        (
            14,
            &[0x70, 0x80, 0x71, 0x81, 0xb0, 0xc0, 0, 0xff],
            [[0x700, 0x710, 0x600, 0], [0x800, 0x810, 0x800, 0xff]],
        ),
    ];
    let from_logarithm = |value: u32| {
        let (octave, step) = (value >> 11, value as i32 & 0x7ff);
        let mantissa = (3 * step).max(4 * step - 512).max(5 * step - 2048) as u32 / 8;
        f16::from_bits((octave << 10 | mantissa) as u16).to_f32().min(65504.0)
    };
    for (mode, values, [from, to]) in cases {
        let values = values.iter().rev().fold(0, |all, &value| all << 8 | u128::from(value));
        let block = 0x1b1b_1b1b << 96 | values << 17 | mode << 13 | 0x42;
        check(&gpu, Format::ASTC_4X4_SFLOAT_BLOCK, &[block], 0.0, |block, n| {
            let weight = [0, 21, 43, 64][field(block.reverse_bits(), 2 * n, 2) as usize];
            let between =
                |c: usize, scale: u32| (scale * (from[c] * (64 - weight) + to[c] * weight) + 32) / 64;
            from_fn(
                |c| if (mode, c) == (14, 3) { half(between(c, 257)) } else { from_logarithm(between(c, 16)) },
            )
        });
    }

    let mut blocks = random_blocks(Format::ASTC_4X4_UNORM_BLOCK, 50, 5);
    blocks.push(void_extent([0x8000, 1, 0xffff, 0]));
    check(&gpu, Format::ASTC_4X4_SFLOAT_BLOCK, &blocks, 0.0, |block, n| astc(block, n, false).map(half));
    let bright = [1000.0, -2.0, 0.5, 7.0];
    let blocks = [void_extent(bright.map(|value| f16::from_f32(value).to_bits())) | 1 << 9, 0];
    check(
        &gpu,
        Format::ASTC_12X10_SFLOAT_BLOCK,
        &blocks,
        0.0,
        |block, _| if block == 0 { MAGENTA } else { bright },
    );
}
