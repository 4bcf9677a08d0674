//! Finds the shading rates of a tile, and packs its blocks into coarse quads.

use super::packing::Packed;
use super::triangles::Triangles;
use crate::api::{MIN_RATE_TEXEL_SIZE, Rate, ShadingRate, ShadingRateAttachment};
use crate::layout::{BLOCK_PIXELS, BLOCKS, BLOCKS_ACROSS, Part, TILE_SIZE, place};

const CELL_SIZE: usize = MIN_RATE_TEXEL_SIZE as usize;
const CELLS_ACROSS: usize = TILE_SIZE / CELL_SIZE;
/// The list of coarse quads is shaded when it is this long, and a primitive has ended.
const ENOUGH: usize = 512;
/// The most coarse quads in a tile, and the most empty ones before and after a primitive's.
const MOST: usize = 2 * BLOCKS + 2 * 8;
/// The bits of a place that name a pixel of the tile.
const PIXEL_MASK: u32 = (BLOCKS * BLOCK_PIXELS - 1) as u32;

/// The attachment's texel for each cell of a tile.
pub struct AttachmentRates {
    cells: [u8; CELLS_ACROSS * CELLS_ACROSS],
    /// A bit for each value among them.
    present: u16,
}

impl AttachmentRates {
    /// # Safety
    /// The attachment's memory must be valid.
    pub unsafe fn new(attachment: Option<&ShadingRateAttachment>, origin: [i32; 2], layer: u32) -> Self {
        let Some(ShadingRateAttachment { surface, texel_size }) = attachment else {
            return Self { cells: [0; _], present: 1 };
        };
        let slice = if surface.slices > 1 { layer } else { 0 };
        let cells = std::array::from_fn(|cell| {
            let within = [cell % CELLS_ACROSS, cell / CELLS_ACROSS];
            let [x, y] = [0, 1].map(|axis| {
                (origin[axis] as u32 + (within[axis] * CELL_SIZE) as u32) >> texel_size[axis].max(1).ilog2()
            });
            if x >= surface.width || y >= surface.height || slice >= surface.slices {
                return 0;
            }
            let mut texel = 0;
            // SAFETY: the texel lies within the surface, for which the caller vouches.
            unsafe { surface.read_row([x, y, slice, 0], &raw mut texel, 1) };
            texel & 15
        });
        Self { cells, present: cells.iter().fold(0, |present, texel| present | 1 << texel) }
    }

    /// The rates in the tile of primitives that ask for one.
    pub fn combine(&self, state: &ShadingRate, primitive: Rate, samples: usize) -> Rates<'_> {
        let mut by_texel = [Rate::FINE; 16];
        for texel in (0..16).filter(|texel| self.present >> texel & 1 != 0) {
            by_texel[texel as usize] = state.combine([primitive, Rate::decode(texel)], samples);
        }
        Rates { attachment: self, by_texel }
    }
}

pub struct Rates<'a> {
    attachment: &'a AttachmentRates,
    by_texel: [Rate; 16],
}

impl Rates<'_> {
    /// Whether some block may have a coarse rate.
    pub fn include(&self, rate: Rate) -> bool {
        self.by_texel.contains(&rate)
    }

    #[inline]
    pub fn at(&self, place: u32) -> Rate {
        let (block, per_cell) = (place::block(place), CELL_SIZE / 4);
        let cell = block % BLOCKS_ACROSS / per_cell + block / BLOCKS_ACROSS / per_cell * CELLS_ACROSS;
        self.by_texel[usize::from(self.attachment.cells[cell] & 15)]
    }
}

/// Lists the coarse quads of one rate.
pub struct CoarseQuads {
    pub rate: Rate,
    /// The quads that share a vector: a power of two.
    pub step: usize,
    /// No vector may have the same quad twice.
    pub separate: bool,
}

impl CoarseQuads {
    /// Calls `shade` with each full list and its length. All of a primitive's samples in one coarse quad meet in one
    /// entry, whichever blocks and triangles they come from.
    pub fn pack<'m, const SAMPLES: usize>(
        &self,
        blocks: impl Iterator<Item = (u32, &'m [u16; SAMPLES])>,
        triangles: &Triangles,
        packed: &mut Packed,
        mut shade: impl FnMut(&Packed, usize),
    ) {
        packed.lengthen(2 * (ENOUGH + MOST));
        let ([width, height], rate) = (self.rate.size(), self.rate);
        // The bits of a place that tell the parts of a coarse quad apart.
        let within = Part { rate, corner: [2 * width - 2, 2 * height - 2] }.place();
        // The smallest coarse quads are half a block: where the second starts, and the pixels of the first.
        let (second, pixels) = match [width, height] {
            [_, 1] => (8, 0x00ff),
            [1, _] => (4, 0x0f0f),
            _ => (0, 0xffff),
        };
        // For each quad of pixels, where the list may have the latest entry that starts there.
        let mut latest = [0u16; 4 * BLOCKS];
        let (mut count, mut triangle, mut primitive) = (0, usize::MAX, 0);
        for (block, mask) in blocks {
            let own = (block >> place::TRIANGLE_SHIFT) as usize;
            if own != triangle && (triangle == usize::MAX || !triangles.are_pieces_of_one([triangle, own])) {
                primitive = block & !PIXEL_MASK;
                if count >= ENOUGH {
                    self.pad(packed, count);
                    shade(packed, std::mem::take(&mut count));
                }
            }
            triangle = own;
            let (column, row) = (block & within & place::RIGHT, block & within & place::DOWN);
            let part = Part { rate, corner: [column, row].map(|bit| if bit == 0 { 0 } else { 4 }) };
            for half in [0, second].into_iter().take(if second == 0 { 1 } else { 2 }) {
                let bits = mask
                    .iter()
                    .rev()
                    .fold(0, |bits, sample| bits << BLOCK_PIXELS | u64::from(sample >> half & pixels));
                if bits == 0 {
                    continue;
                }
                let position = block & PIXEL_MASK & !within | half;
                let latest = &mut latest[position as usize / 4];
                let mut entry = usize::from(*latest);
                let is_listed = entry < count && packed.places[entry] & PIXEL_MASK == position;
                if !is_listed || packed.places[entry] != primitive | position {
                    if self.separate && is_listed && entry >= count & !(self.step - 1) {
                        count = self.pad(packed, count);
                    }
                    (entry, *latest, count) = (count, count as u16, count + 1);
                    packed.places[entry] = primitive | position;
                    packed.coverage[2 * entry..][..2].fill(0);
                }
                let bits = bits << part.coverage_shift(0, SAMPLES);
                packed.coverage[2 * entry] |= bits as u32;
                packed.coverage[2 * entry + 1] |= (bits >> 32) as u32;
            }
        }
        if count > 0 {
            self.pad(packed, count);
            shade(packed, count);
        }
    }

    /// Fills the last vector with empty quads, and returns the length with those.
    fn pad(&self, packed: &mut Packed, count: usize) -> usize {
        let (last, end) = (packed.places[count - 1], count.next_multiple_of(self.step));
        packed.places[count..end].fill(last);
        packed.coverage[2 * count..2 * end].fill(0);
        end
    }
}
