//! ETC2 and EAC.

use texture2ddecoder::{decode_etc2_rgb_block, decode_etc2_rgba1_block, decode_etc2_rgba8_block};

pub(super) fn opaque(block: u128, texels: &mut [u32]) {
    in_rgba_order(block, texels, decode_etc2_rgb_block);
}

pub(super) fn with_alpha(block: u128, texels: &mut [u32]) {
    in_rgba_order(block, texels, decode_etc2_rgba8_block);
}

pub(super) fn punch_through(block: u128, texels: &mut [u32]) {
    in_rgba_order(block, texels, decode_etc2_rgba1_block);
    // The decoder leaves a colour in transparent texels, which are black.
    texels.iter_mut().for_each(|texel| *texel = if *texel >> 24 == 0 { 0 } else { *texel });
}

fn in_rgba_order(block: u128, texels: &mut [u32], decode_bgra: impl Fn(&[u8], &mut [u32])) {
    decode_bgra(&block.to_le_bytes(), texels);
    for texel in texels {
        *texel = *texel & 0xff00_ff00 | (*texel & 0x00ff_00ff).rotate_left(16);
    }
}

/// One or two channels, whichever `texels` has room for, with all eleven bits ("Format Unsigned R11 EAC").
/// The ETC2 decoder keeps only eight.
pub(super) fn eac(block: u128, signed: bool, texels: &mut [u16]) {
    let channels = texels.len() / 16;
    for channel in 0..channels {
        let bits = ((block >> (64 * channel)) as u64).swap_bytes();
        let palette = eac_palette(bits, signed);
        for texel in 0..16 {
            // Indices run down the columns.
            let index = bits >> (45 - 3 * (texel % 4 * 4 + texel / 4)) & 7;
            texels[texel * channels + channel] = palette[index as usize];
        }
    }
}

fn eac_palette(bits: u64, signed: bool) -> [u16; 8] {
    /// The negative modifiers; each positive one is its complement.
    const MODIFIERS: [[i32; 4]; 16] = [
        [-3, -6, -9, -15],
        [-3, -7, -10, -13],
        [-2, -5, -8, -13],
        [-2, -4, -6, -13],
        [-3, -6, -8, -12],
        [-3, -7, -9, -11],
        [-4, -7, -8, -11],
        [-3, -5, -8, -11],
        [-2, -6, -8, -10],
        [-2, -5, -8, -10],
        [-2, -4, -8, -10],
        [-2, -5, -7, -10],
        [-3, -4, -7, -10],
        [-1, -2, -3, -10],
        [-4, -6, -8, -9],
        [-3, -5, -7, -9],
    ];
    let [base, choices, ..] = bits.to_be_bytes();
    let base = if signed { i32::from(base as i8).max(-127) * 8 } else { i32::from(base) * 8 + 4 };
    let multiplier = (i32::from(choices >> 4) * 8).max(1);
    std::array::from_fn(|index| {
        let modifier = MODIFIERS[usize::from(choices & 15)][index & 3];
        let value = base + multiplier * if index < 4 { modifier } else { !modifier };
        // The nearest value of 16 bits.
        if signed {
            ((value.clamp(-1023, 1023) * 32767 + 511 * value.signum()) / 1023) as u16
        } else {
            ((value.clamp(0, 2047) * 65535 + 1023) / 2047) as u16
        }
    })
}
