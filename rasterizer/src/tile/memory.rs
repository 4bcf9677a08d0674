//! Moves samples between attachments and the planes of a tile.

use std::ops::Range;

use bytemuck::Zeroable;
use texel::Surface;

use super::layout::{BLOCK_PIXELS, BLOCKS, BLOCKS_ACROSS, TILE_SIZE, plane_words};
use super::scissor::Scissor;
use crate::bounds::Bounds;
use crate::simd::{Ints, Isa, LANES};

/// Two rows of a tile, in each of up to four planes.
type RowPairs = [[[u32; TILE_SIZE]; 2]; 4];

/// The part of an attachment that lies in one tile.
pub struct Patch<'a> {
    surface: &'a Surface,
    /// Counted from `origin`.
    bounds: Bounds,
    origin: [i32; 2],
    layer: u32,
}

impl<'a> Patch<'a> {
    /// # Safety
    /// The surface's memory must be valid, and nothing else may use these texels meanwhile.
    pub unsafe fn new(surface: &'a Surface, bounds: Bounds, origin: [i32; 2], layer: u32) -> Self {
        let high =
            if layer < surface.slices { [surface.width as i32, surface.height as i32] } else { [0; 2] };
        let bounds = bounds.intersect(Bounds { low: [0; 2], high });
        let bounds = if bounds.is_empty() { Bounds::default() } else { bounds.relative_to(origin) };
        Self { surface, bounds, origin, layer }
    }

    fn columns(&self) -> Range<usize> {
        self.bounds.low[0] as usize..self.bounds.high[0] as usize
    }

    fn row_pairs(&self) -> Range<usize> {
        self.bounds.low[1] as usize / 2..(self.bounds.high[1] as usize).div_ceil(2)
    }

    #[inline(always)]
    fn row(&mut self, y: usize, sample: usize) -> Option<&mut [u8]> {
        if !(self.bounds.low[1]..self.bounds.high[1]).contains(&(y as i32)) {
            return None;
        }
        let (x, y) = ((self.origin[0] + self.bounds.low[0]) as u32, self.origin[1] as u32 + y as u32);
        let start = self.surface.address(x, y, self.layer, sample as u32);
        let bytes = self.columns().len() * self.surface.format.bytes() as usize;
        // SAFETY: the row lies within the surface, and `new` was promised the sole use of it.
        Some(unsafe { std::slice::from_raw_parts_mut(start, bytes) })
    }

    /// Two rows as words, if they are aligned and span the tile.
    #[inline(always)]
    fn whole_rows(&mut self, pair: usize, sample: usize) -> Option<[&mut [u32]; 2]> {
        if self.columns().len() != TILE_SIZE {
            return None;
        }
        let upper = std::ptr::from_mut(self.row(2 * pair, sample)?);
        let lower = self.row(2 * pair + 1, sample)?;
        // SAFETY: different rows do not overlap, and `self` stays borrowed for both.
        let upper = unsafe { &mut *upper };
        Some([bytemuck::try_cast_slice_mut(upper).ok()?, bytemuck::try_cast_slice_mut(lower).ok()?])
    }

    /// Only the bits of `keep` are loaded from each word.
    #[inline(always)]
    pub fn load<I: Isa>(mut self, planes: &mut [u32], samples: usize, keep: u32) {
        let (bytes, columns) = (self.surface.format.bytes() as usize, self.columns());
        let mut staged: Option<RowPairs> = None;
        for sample in 0..samples.min(self.surface.samples as usize) {
            for pair in self.row_pairs() {
                if let (4, Some([upper, lower])) = (bytes, self.whole_rows(pair, sample)) {
                    rows_to_quads::<I>(
                        [upper, lower],
                        &mut planes[pair_start(0, pair, sample, samples)..],
                        samples,
                        keep,
                    );
                    continue;
                }
                let rows = staged.get_or_insert_with(Zeroable::zeroed);
                for half in 0..2 {
                    if let Some(texels) = self.row(2 * pair + half, sample) {
                        split_texels(texels, bytes, rows, half, columns.clone());
                    }
                }
                for word in 0..bytes.div_ceil(4) {
                    let plane = &mut planes[pair_start(word, pair, sample, samples)..];
                    rows_to_quads::<I>([&rows[word][0], &rows[word][1]], plane, samples, keep);
                }
            }
        }
    }

    #[inline(always)]
    pub fn store<I: Isa>(mut self, planes: &[u32], samples: usize) {
        let (bytes, columns) = (self.surface.format.bytes() as usize, self.columns());
        let mut staged: Option<RowPairs> = None;
        for sample in 0..samples.min(self.surface.samples as usize) {
            for pair in self.row_pairs() {
                let plane = &planes[pair_start(0, pair, sample, samples)..];
                match (bytes, self.whole_rows(pair, sample)) {
                    (4, Some(rows)) => {
                        quads_to_rows::<I>(plane, rows, samples);
                        continue;
                    }
                    (8, Some(rows)) => {
                        quads_to_wide_rows::<I>(plane, rows, samples);
                        continue;
                    }
                    _ => {}
                }
                let rows = staged.get_or_insert_with(Zeroable::zeroed);
                for word in 0..bytes.div_ceil(4) {
                    let [upper, lower] = &mut rows[word];
                    quads_to_rows::<I>(
                        &planes[pair_start(word, pair, sample, samples)..],
                        [upper, lower],
                        samples,
                    );
                }
                for half in 0..2 {
                    if let Some(texels) = self.row(2 * pair + half, sample) {
                        join_texels(rows, half, columns.clone(), texels, bytes);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn pair_start(word: usize, pair: usize, sample: usize, samples: usize) -> usize {
    word * plane_words(samples)
        + (pair / 2 * BLOCKS_ACROSS * samples + sample) * BLOCK_PIXELS
        + pair % 2 * LANES
}

#[inline(always)]
fn rows_to_quads<I: Isa>(rows: [&[u32]; 2], plane: &mut [u32], samples: usize, keep: u32) {
    let (keep, step) = (Ints::<I>::splat(keep as i32), samples * BLOCK_PIXELS);
    for x in (0..TILE_SIZE).step_by(LANES) {
        let (upper, lower) = (Ints::load(&rows[0][x..]) & keep, Ints::load(&rows[1][x..]) & keep);
        let [left, right] = upper.swap_middle_pairs().zip_pairs(lower.swap_middle_pairs());
        left.store(&mut plane[x / 4 * step..]);
        right.store(&mut plane[(x / 4 + 1) * step..]);
    }
}

#[inline(always)]
fn quads_to_rows<I: Isa>(plane: &[u32], rows: [&mut [u32]; 2], samples: usize) {
    let step = samples * BLOCK_PIXELS;
    for x in (0..TILE_SIZE).step_by(LANES) {
        let [upper, lower] =
            Ints::<I>::load(&plane[x / 4 * step..]).zip_pairs(Ints::load(&plane[(x / 4 + 1) * step..]));
        upper.swap_middle_pairs().store(&mut rows[0][x..]);
        lower.swap_middle_pairs().store(&mut rows[1][x..]);
    }
}

/// As [`quads_to_rows`], for texels of two words.
#[inline(always)]
fn quads_to_wide_rows<I: Isa>(planes: &[u32], rows: [&mut [u32]; 2], samples: usize) {
    for block in 0..BLOCKS_ACROSS {
        let words = &planes[block * samples * BLOCK_PIXELS..];
        let [upper, lower] = Ints::<I>::load(words).zip_words(Ints::load(&words[plane_words(samples)..]));
        upper.store(&mut rows[0][LANES * block..]);
        lower.store(&mut rows[1][LANES * block..]);
    }
}

#[inline(always)]
fn split_texels(texels: &[u8], bytes: usize, rows: &mut RowPairs, half: usize, columns: Range<usize>) {
    match bytes {
        1 => split_sized::<1>(texels, rows, half, columns),
        2 => split_sized::<2>(texels, rows, half, columns),
        4 => split_sized::<4>(texels, rows, half, columns),
        8 => split_sized::<8>(texels, rows, half, columns),
        _ => split_any(texels, bytes, rows, half, columns),
    }
}

#[inline(always)]
fn split_sized<const BYTES: usize>(texels: &[u8], rows: &mut RowPairs, half: usize, columns: Range<usize>) {
    let [low, high, ..] = rows;
    let words = low[half][columns.clone()].iter_mut().zip(&mut high[half][columns]);
    for ((low, high), texel) in words.zip(texels.as_chunks::<BYTES>().0) {
        let mut padded = [0; 8];
        padded[..BYTES].copy_from_slice(texel);
        *low = u64::from_le_bytes(padded) as u32;
        if BYTES > 4 {
            *high = (u64::from_le_bytes(padded) >> 32) as u32;
        }
    }
}

fn split_any(texels: &[u8], bytes: usize, rows: &mut RowPairs, half: usize, columns: Range<usize>) {
    for (x, texel) in columns.zip(texels.chunks_exact(bytes)) {
        let mut words = [0u32; 4];
        bytemuck::bytes_of_mut(&mut words)[..bytes].copy_from_slice(texel);
        rows.iter_mut().zip(words).for_each(|(plane, word)| plane[half][x] = word);
    }
}

#[inline(always)]
fn join_texels(rows: &RowPairs, half: usize, columns: Range<usize>, texels: &mut [u8], bytes: usize) {
    match bytes {
        1 => join_sized::<1>(rows, half, columns, texels),
        2 => join_sized::<2>(rows, half, columns, texels),
        4 => join_sized::<4>(rows, half, columns, texels),
        8 => join_sized::<8>(rows, half, columns, texels),
        _ => join_any(rows, half, columns, texels, bytes),
    }
}

#[inline(always)]
fn join_sized<const BYTES: usize>(rows: &RowPairs, half: usize, columns: Range<usize>, texels: &mut [u8]) {
    let words = rows[0][half][columns.clone()].iter().zip(&rows[1][half][columns]);
    for ((&low, &high), texel) in words.zip(texels.as_chunks_mut::<BYTES>().0) {
        texel.copy_from_slice(&(u64::from(low) | u64::from(high) << 32).to_le_bytes()[..BYTES]);
    }
}

fn join_any(rows: &RowPairs, half: usize, columns: Range<usize>, texels: &mut [u8], bytes: usize) {
    for (x, texel) in columns.zip(texels.chunks_exact_mut(bytes)) {
        texel.copy_from_slice(&bytemuck::bytes_of(&rows.each_ref().map(|plane| plane[half][x]))[..bytes]);
    }
}

/// Fills the planes of one attachment with a texel.
#[inline(always)]
pub fn fill(planes: &mut [u32], samples: usize, texel: &[u32]) {
    for (index, &word) in texel.iter().enumerate() {
        planes[index * plane_words(samples)..][..BLOCKS * BLOCK_PIXELS * samples].fill(word);
    }
}

/// As [`fill`], within a rectangle.
pub fn fill_within(planes: &mut [u32], samples: usize, texel: &[u32], scissor: &Scissor) {
    for (index, &word) in texel.iter().enumerate() {
        let plane = &mut planes[index * plane_words(samples)..][..BLOCKS * BLOCK_PIXELS * samples];
        for (block, words) in plane.chunks_exact_mut(BLOCK_PIXELS * samples).enumerate() {
            match scissor.pixels(block) {
                0 => {}
                u16::MAX => words.fill(word),
                pixels => {
                    let inside =
                        words.iter_mut().enumerate().filter(|(at, _)| pixels >> (at % BLOCK_PIXELS) & 1 != 0);
                    inside.for_each(|(_, stored)| *stored = word);
                }
            }
        }
    }
}
