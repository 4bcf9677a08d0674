//! "HDR Endpoint Decoding": from the values of a partition to two colours with 12-bit, nearly logarithmic channels.

use std::array::from_fn;

type Color = [i32; 4];

const ONE: i32 = 0x780;
const LARGEST: i32 = 0xfff;

/// `None` for the LDR modes. The alpha of mode 14 is that of an LDR mode.
pub(super) fn hdr(mode: u32, v: [i32; 8]) -> Option<[Color; 2]> {
    let grey = |ends: [i32; 2]| ends.map(|luminance| [luminance; 3]);
    let (rgb, alpha) = match mode {
        2 if v[1] >= v[0] => (grey([v[0] << 4, v[1] << 4]), [ONE; 2]),
        2 => (grey([(v[1] << 4) + 8, (v[0] << 4) - 8]), [ONE; 2]),
        3 => (grey(small_range(v[0], v[1])), [ONE; 2]),
        7 => (base_and_scale(v), [ONE; 2]),
        11 => (two_colors(v), [ONE; 2]),
        14 => (two_colors(v), [v[6], v[7]]),
        15 => (two_colors(v), two_alphas(v[6], v[7])),
        _ => return None,
    };
    Some(from_fn(|end| {
        [rgb[end][0], rgb[end][1], rgb[end][2], alpha[end]].map(|value| value.clamp(0, LARGEST))
    }))
}

fn bit(value: i32, index: u32) -> i32 {
    value >> index & 1
}

fn sign_extended(value: i32, bits: u32) -> i32 {
    value << (32 - bits) >> (32 - bits)
}

/// Puts the major component, which was decoded as red, in its place.
fn with_major(mut ends: [[i32; 3]; 2], major: i32) -> [[i32; 3]; 2] {
    ends.iter_mut().for_each(|end| end.swap(0, major as usize));
    ends
}

/// Mode 3.
fn small_range(first: i32, second: i32) -> [i32; 2] {
    let coarse = bit(first, 7);
    let offset_bits = (0x10 << coarse) - 1;
    let base = (second & !offset_bits) << 4 | (first & 0x7f) << (1 + coarse);
    [base, base + ((second & offset_bits) << (1 + coarse))]
}

/// Mode 7.
fn base_and_scale(v: [i32; 8]) -> [[i32; 3]; 2] {
    const R: usize = 0;
    const G: usize = 1;
    const B: usize = 2;
    const S: usize = 3;
    /// "ASTC HDR mode 7 endpoint bit mode": the bits of red, and the field and place of each extra bit.
    const LAYOUTS: [(u32, [(usize, u32); 7]); 6] = [
        (11, [(R, 9), (R, 8), (R, 7), (R, 10), (R, 6), (S, 6), (S, 5)]),
        (11, [(R, 8), (G, 5), (R, 7), (B, 5), (R, 6), (R, 10), (R, 9)]),
        (10, [(R, 9), (R, 8), (R, 7), (R, 6), (S, 7), (S, 6), (S, 5)]),
        (9, [(R, 8), (G, 5), (R, 7), (B, 5), (R, 6), (S, 6), (S, 5)]),
        (8, [(G, 6), (G, 5), (B, 6), (B, 5), (R, 6), (R, 7), (S, 5)]),
        (7, [(G, 6), (G, 5), (B, 6), (B, 5), (R, 6), (S, 6), (S, 5)]),
    ];
    let (major, layout) = match (bit(v[1], 7) | bit(v[2], 7) << 1, v[0] >> 6) {
        (3, 3) => (0, 5),
        (3, major) => (major, 4),
        other => other,
    };
    let (red_bits, places) = LAYOUTS[layout as usize];
    let mut fields = [v[0] & 0x3f, v[1] & 0x1f, v[2] & 0x1f, v[3] & 0x1f];
    for ((value, index), (field, place)) in
        [(1, 6), (1, 5), (2, 6), (2, 5), (3, 7), (3, 6), (3, 5)].into_iter().zip(places)
    {
        fields[field] |= bit(v[value], index) << place;
    }
    let [red, green, blue, scale] = fields.map(|field| field << (12 - red_bits));
    let base = if layout == 5 { [red, green, blue] } else { [red, red - green, red - blue] };
    with_major([base.map(|channel| channel - scale), base], major)
}

/// Mode 11.
fn two_colors(v: [i32; 8]) -> [[i32; 3]; 2] {
    const A: usize = 0;
    const C: usize = 1;
    const B0: usize = 2;
    const B1: usize = 3;
    const D0: usize = 4;
    const D1: usize = 5;
    /// "ASTC HDR mode 11 endpoint bit mode": the bits of each d, and the field and place of each extra bit.
    const LAYOUTS: [(u32, [(usize, u32); 6]); 8] = [
        (7, [(B0, 6), (B1, 6), (D0, 6), (D1, 6), (D0, 5), (D1, 5)]),
        (6, [(B0, 6), (B1, 6), (B0, 7), (B1, 7), (D0, 5), (D1, 5)]),
        (7, [(A, 9), (C, 6), (D0, 6), (D1, 6), (D0, 5), (D1, 5)]),
        (6, [(B0, 6), (B1, 6), (A, 9), (C, 6), (D0, 5), (D1, 5)]),
        (5, [(B0, 6), (B1, 6), (B0, 7), (B1, 7), (A, 9), (A, 10)]),
        (6, [(A, 9), (A, 10), (C, 7), (C, 6), (D0, 5), (D1, 5)]),
        (5, [(B0, 6), (B1, 6), (A, 11), (C, 6), (A, 9), (A, 10)]),
        (6, [(A, 9), (A, 10), (A, 11), (C, 6), (D0, 5), (D1, 5)]),
    ];
    let major = bit(v[4], 7) | bit(v[5], 7) << 1;
    if major == 3 {
        return from_fn(|end| [v[end] << 4, v[2 + end] << 4, (v[4 + end] & 0x7f) << 5]);
    }
    let layout = bit(v[1], 7) | bit(v[2], 7) << 1 | bit(v[3], 7) << 2;
    let (d_bits, places) = LAYOUTS[layout as usize];
    let mut fields =
        [v[0] | bit(v[1], 6) << 8, v[1] & 0x3f, v[2] & 0x3f, v[3] & 0x3f, v[4] & 0x1f, v[5] & 0x1f];
    for ((value, index), (field, place)) in
        [(2, 6), (3, 6), (4, 6), (5, 6), (4, 5), (5, 5)].into_iter().zip(places)
    {
        fields[field] |= bit(v[value], index) << place;
    }
    fields[D0..].iter_mut().for_each(|d| *d = sign_extended(*d, d_bits));
    // Each second layout gives `a` one more bit, from nine to twelve.
    let [a, c, b0, b1, d0, d1] = fields.map(|field| field << (3 - layout / 2));
    with_major([[a - c, a - b0 - c - d0, a - b1 - c - d1], [a, a - b0, a - b1]], major)
}

/// Of mode 15.
fn two_alphas(first: i32, second: i32) -> [i32; 2] {
    let layout = bit(first, 7) | bit(second, 7) << 1;
    if layout == 3 {
        return [first, second].map(|alpha| (alpha & 0x7f) << 5);
    }
    let offset_bits = 6 - layout as u32;
    let base = first & 0x7f | (second & 0x7f) >> offset_bits << 7;
    [base, base + sign_extended(second, offset_bits)].map(|alpha| alpha << (4 - layout))
}
