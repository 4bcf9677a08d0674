//! Turns a block of a compressed format into texels of [`Format::decoded`], as the Khronos Data Format
//! Specification describes. Titles in quotation marks here and below are its sections and tables.

mod astc;
mod bc7;
mod etc;
mod gradient;
#[cfg(test)]
mod tests;

use bytemuck::cast_slice_mut;

use crate::{Compression, Format, Kind, Numeric};

/// Decodes the blocks of one format.
#[derive(Clone, Copy)]
pub struct BlockDecoder {
    decode: fn(u128, [u32; 2], &mut [u64]),
    footprint: [u32; 2],
    words: usize,
}

impl BlockDecoder {
    /// The most that [`Self::words`] can be.
    pub const MAX_WORDS: usize = 12 * 12;

    /// `None` for formats without blocks, and for BC1 to BC5, which the sampler's own code decodes.
    pub fn new(format: Format) -> Option<BlockDecoder> {
        use {Compression::*, Numeric::*};
        let info = format.info();
        let Kind::Compressed(scheme) = info.kind else { return None };
        let decode: fn(u128, [u32; 2], &mut [u64]) = match (scheme, info.numeric) {
            (Bc1 | Bc2 | Bc3 | Bc4 | Bc5, _) => return None,
            (Bc6, Sfloat) => |block, _, texels| bc6(block, true, texels),
            (Bc6, _) => |block, _, texels| bc6(block, false, texels),
            (Bc7, _) => |block, _, texels| bc7::decode(block, cast_slice_mut(texels)),
            (Etc2, _) => |block, _, texels| etc::opaque(block, cast_slice_mut(texels)),
            (Etc2PunchThrough, _) => |block, _, texels| etc::punch_through(block, cast_slice_mut(texels)),
            (Etc2Alpha, _) => |block, _, texels| etc::with_alpha(block, cast_slice_mut(texels)),
            (EacR | EacRg, Snorm) => |block, _, texels| etc::eac(block, true, cast_slice_mut(texels)),
            (EacR | EacRg, _) => |block, _, texels| etc::eac(block, false, cast_slice_mut(texels)),
            (Astc, Srgb) => |block, footprint, texels| astc::srgb(block, footprint, cast_slice_mut(texels)),
            (Astc, Sfloat) => astc::hdr,
            (Astc, _) => astc::float16,
        };
        let bytes = info.block[0] * info.block[1] * format.decoded()?.bytes();
        Some(BlockDecoder { decode, footprint: info.block, words: bytes.div_ceil(8) as usize })
    }

    /// How many 64-bit words the texels of a block take.
    pub fn words(&self) -> usize {
        self.words
    }

    /// Writes the texels row after row. `block` is its bytes read as a little-endian number.
    pub fn decode(&self, block: u128, texels: &mut [u64]) {
        (self.decode)(block, self.footprint, &mut texels[..self.words]);
    }
}

const HALF_ONE: u16 = 0x3c00;

fn bc6(block: u128, signed: bool, texels: &mut [u64]) {
    let mut rgb = [[0; 3]; 16];
    bcdec_rs::bc6h_half(&block.to_le_bytes(), rgb.as_flattened_mut(), 12, signed);
    for (texel, [r, g, b]) in cast_slice_mut::<_, [u16; 4]>(texels).iter_mut().zip(rgb) {
        *texel = [r, g, b, HALF_ONE];
    }
}
