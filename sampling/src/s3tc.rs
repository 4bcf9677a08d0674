//! BC1 to BC5 ("S3TC" and "RGTC" in the Khronos Data Format Specification).
//!
//! A texel of these takes fewer instructions to decode in lanes than to look up in a cache. Its exact
//! value is rounded to the nearest of 8 bits, or of 16 for BC4 and BC5.

use jit::{Builder, Int, Ptr, Short};
use texel::{Compression, FormatInfo};

use super::{Words, memory};

pub(super) fn decodes(scheme: Compression) -> bool {
    use Compression::*;
    matches!(scheme, Bc1 | Bc2 | Bc3 | Bc4 | Bc5)
}

/// Texel number `texel` of the block at each lane's offset.
pub(super) fn read<'a>(
    scheme: Compression,
    info: &FormatInfo,
    base: Ptr<'a>,
    offsets: Int<'a>,
    texel: Int<'a>,
) -> Words<'a> {
    let block = memory::gather_texels(base, offsets, info.bytes as usize);
    let half = |index: usize| [block[2 * index], block[2 * index + 1]];
    let (b, signed) = (base.builder(), info.numeric.is_signed());
    let to_16_bits = if signed { 32767.0 / 127.0 } else { 65535.0 / 255.0 };
    let channel = |index| interpolated(half(index), texel, signed, to_16_bits);
    Words::from_slice(&[match scheme {
        Compression::Bc1 => {
            let [ends, _] = half(0);
            // Codes from 4 up stand for the palette of three colours and black.
            let code = color_code(half(0), texel) | b.int(4).and_not((ends & 0xffff).gt(ends >> 16).as_int());
            let fourth = if info.channels[3].is_some() { 0 } else { OPAQUE };
            color(ends, code)
                | b.ints([OPAQUE, OPAQUE, OPAQUE, OPAQUE, OPAQUE, OPAQUE, OPAQUE, fourth]).permute(code)
        }
        Compression::Bc2 => {
            let [low, high] = half(0);
            let alpha = ((texel << 28).select_by_sign(high, low) >> ((texel & 7) << 2)) << 28;
            color(half(1)[0], color_code(half(1), texel)) | alpha | alpha >> 4
        }
        Compression::Bc3 => {
            color(half(1)[0], color_code(half(1), texel)) | interpolated(half(0), texel, false, 1.0) << 24
        }
        Compression::Bc4 => channel(0),
        _ => channel(0) & 0xffff | channel(1) << 16,
    }])
}

const OPAQUE: i32 = 0xff << 24;

/// For each code, the weights of two ends that lie in the two halves of a lane.
fn weights<'a>(b: &'a Builder, table: [[i32; 2]; 8], code: Int<'a>) -> Short<'a> {
    b.ints(table.map(|[first, second]| first | second << 16)).permute(code).as_short()
}

fn color_code<'a>([_, codes]: [Int<'a>; 2], texel: Int<'a>) -> Int<'a> {
    (codes >> (texel + texel)) & 3
}

/// R, G and B in the three low bytes.
fn color<'a>(ends: Int<'a>, code: Int<'a>) -> Int<'a> {
    const TWELFTHS: [[i32; 2]; 8] = [[12, 0], [0, 12], [8, 4], [4, 8], [12, 0], [0, 12], [6, 6], [0, 0]];
    let (weights, ends) = (weights(ends.builder(), TWELFTHS, code), ends.as_short());
    // With the factor rounded up, halves round up. Its error stays below the gap between sums that do not.
    let channel = |ends: Short<'a>, largest: u32| {
        ends.mul_add_pairs(weights).as_short().mul_high_round((255u32 << 15).div_ceil(12 * largest)).as_int()
    };
    channel(ends >> 11, 31) | channel((ends >> 5) & 63, 63) << 8 | channel(ends & 31, 31) << 16
}

/// A channel with two ends of 8 bits and codes of 3, times `scale`.
fn interpolated<'a>([low, high]: [Int<'a>; 2], texel: Int<'a>, signed: bool, scale: f64) -> Int<'a> {
    /// Sevenths and fifths are both whole numbers of these.
    const PARTS: i32 = 35;
    const FALLING: [[i32; 2]; 8] =
        [[35, 0], [0, 35], [30, 5], [25, 10], [20, 15], [15, 20], [10, 25], [5, 30]];
    const RISING: [[i32; 2]; 8] = [[35, 0], [0, 35], [28, 7], [21, 14], [14, 21], [7, 28], [0, 0], [0, 0]];
    let b = low.builder();
    let (codes, column) = ((texel << 28).select_by_sign(high >> 8, low >> 16 | high << 16), texel & 7);
    // A permutation reads only the low three bits of a code.
    let code = codes >> (column + column + column);
    let doubled = low.shuffle_bytes_by([0, 0, 1, 1, 4, 4, 5, 5, 8, 8, 9, 9, 12, 12, 13, 13]).as_short();
    let (ends, least, most) = if signed { (doubled.sar(8), -127, 127) } else { (doubled >> 8, 0, 255) };
    let extremes = b.ints([0, 0, 0, 0, 0, 0, least * PARTS, most * PARTS]).permute(code);
    let rise = ends.mul_add_pairs(b.int(1 << 16 | 0xffff).as_short());
    let ends = if signed { ends.max(least) } else { ends };
    let sum = rise.select_by_sign(
        ends.mul_add_pairs(weights(b, FALLING, code)),
        ends.mul_add_pairs(weights(b, RISING, code)) + extremes,
    );
    (sum.to_float() * (scale / f64::from(PARTS)) as f32).round_to_int()
}
