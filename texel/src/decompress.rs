//! Turns blocks of a compressed format into texels of [`Format::decoded`].

use bytemuck::{cast_slice, cast_slice_mut};

use crate::{Compression, Format, Kind, Numeric, astc};

/// Room for the texels of the largest block, row after row.
type Texels = [u32; 12 * 12];

/// Decodes one row of blocks. `write` gets each row of each block with its position in texels,
/// also where that lies beyond the image.
pub fn decompress_row(format: Format, blocks: &[u8], mut write: impl FnMut(u32, u32, &[u8])) {
    let info = format.info();
    let (Kind::Compressed(scheme), Some(decoded)) = (info.kind, format.decoded()) else { return };
    let row_bytes = (info.block[0] * decoded.bytes()) as usize;
    let mut texels = [0; 144];
    for (block, column) in blocks.chunks_exact(info.bytes as usize).zip(0..) {
        decode_block(scheme, info.numeric, info.block, block, &mut texels);
        for (row, y) in cast_slice::<_, u8>(&texels).chunks_exact(row_bytes).zip(0..info.block[1]) {
            write(column * info.block[0], y, row);
        }
    }
}

fn decode_block(scheme: Compression, numeric: Numeric, size: [u32; 2], block: &[u8], texels: &mut Texels) {
    let signed = numeric.is_signed();
    match scheme {
        Compression::Bc1 => bcdec_rs::bc1(block, cast_slice_mut(texels), 16),
        Compression::Bc2 => bcdec_rs::bc2(block, cast_slice_mut(texels), 16),
        Compression::Bc3 => bcdec_rs::bc3(block, cast_slice_mut(texels), 16),
        Compression::Bc4 | Compression::Bc5 => channels(block, texels, |half| bc4(half, signed)),
        Compression::Bc6 => bc6(block, signed, texels),
        Compression::Bc7 => bcdec_rs::bc7(block, cast_slice_mut(texels), 16),
        Compression::Etc2 => etc2(block, texels, texture2ddecoder::decode_etc2_rgb_block),
        Compression::Etc2Alpha => etc2(block, texels, texture2ddecoder::decode_etc2_rgba8_block),
        Compression::Etc2PunchThrough => {
            etc2(block, texels, texture2ddecoder::decode_etc2_rgba1_block);
            // The decoder leaves a colour in transparent texels, which are black.
            texels[..16].iter_mut().filter(|texel| **texel >> 24 == 0).for_each(|texel| *texel = 0);
        }
        Compression::EacR | Compression::EacRg => channels(block, texels, |half| eac(half, signed)),
        Compression::Astc => {
            let texels = &mut texels[..(size[0] * size[1]) as usize];
            astc::decode(block, size, texels);
            swap_red_and_blue(texels);
        }
    }
}

/// Interleaves 16-bit channels that are each coded in eight bytes.
fn channels(block: &[u8], texels: &mut Texels, decode: impl Fn(&[u8]) -> [u16; 16]) {
    let texels: &mut [u16] = cast_slice_mut(texels);
    for (channel, half) in block.chunks_exact(8).enumerate() {
        for (index, value) in decode(half).into_iter().enumerate() {
            texels[index * block.len() / 8 + channel] = value;
        }
    }
}

fn to_16_bits(value: f32, signed: bool) -> u16 {
    if signed { (value.max(-1.0) * 32767.0).round() as i16 as u16 } else { (value * 65535.0).round() as u16 }
}

fn bc4(block: &[u8], signed: bool) -> [u16; 16] {
    let mut values = [0.0; 16];
    bcdec_rs::bc4_float(block, &mut values, 4, signed);
    values.map(|value| to_16_bits(value, signed))
}

fn bc6(block: &[u8], signed: bool, texels: &mut Texels) {
    const ONE: u16 = 0x3c00;
    let mut rgb = [[0; 3]; 16];
    bcdec_rs::bc6h_half(block, rgb.as_flattened_mut(), 12, signed);
    for (texel, [r, g, b]) in cast_slice_mut::<_, [u16; 4]>(texels).iter_mut().zip(rgb) {
        *texel = [r, g, b, ONE];
    }
}

fn etc2(block: &[u8], texels: &mut Texels, decode_bgra: fn(&[u8], &mut [u32])) {
    decode_bgra(block, &mut texels[..16]);
    swap_red_and_blue(&mut texels[..16]);
}

fn swap_red_and_blue(texels: &mut [u32]) {
    for texel in texels {
        *texel = texel.swap_bytes().rotate_right(8);
    }
}

/// All eleven bits of an EAC channel ("Format Unsigned R11 EAC" in the Khronos Data Format
/// Specification); the ETC2 decoder keeps only eight.
fn eac(block: &[u8], signed: bool) -> [u16; 16] {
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
    let bits = u64::from_be_bytes(bytemuck::pod_read_unaligned(block));
    let base = if signed { i32::from(block[0] as i8).max(-127) * 8 } else { i32::from(block[0]) * 8 + 4 };
    let multiplier = (i32::from(block[1] >> 4) * 8).max(1);
    let (low, high) = if signed { (-1023, 1023) } else { (0, 2047) };
    std::array::from_fn(|texel| {
        // Indices run down the columns.
        let index = (bits >> (45 - 3 * (texel % 4 * 4 + texel / 4))) as usize;
        let modifier = MODIFIERS[usize::from(block[1] & 15)][index & 3];
        let value = base + multiplier * if index & 4 == 0 { modifier } else { !modifier };
        to_16_bits(value.clamp(low, high) as f32 / high as f32, signed)
    })
}
