//! Moves samples between attachments and the planes of a tile.

use std::ops::Range;

use bytemuck::Zeroable;
use texel::Surface;

use super::scissor::Scissor;
use crate::layout::{BLOCK_PIXELS, BLOCKS, BLOCKS_ACROSS, Bounds, TILE_SIZE, plane_words};
use crate::simd::{Ints, Isa, LANES, prefetch};

/// Two rows of a tile, in each of up to four planes.
type RowPairs = [[[u32; TILE_SIZE]; 2]; 4];

/// Room for a row of a tile as it lies in an attachment.
type RowCopy = [u8; TILE_SIZE * 16];

/// Calls a function that is generic over the size of an attachment's texels.
macro_rules! by_size {
    ($bytes:expr, $function:ident $arguments:tt) => {
        by_size!($bytes, $function $arguments, 1 2 3 4 6 8 12 16)
    };
    ($bytes:expr, $function:ident $arguments:tt, $($size:literal)*) => {
        match $bytes {
            $($size => $function::<$size> $arguments,)*
            other => unreachable!("no attachment has texels of {other} bytes"),
        }
    };
}

/// The part of an attachment that lies in one tile.
pub struct Region<'a> {
    surface: &'a Surface,
    /// Counted from `origin`.
    bounds: Bounds,
    origin: [i32; 2],
    layer: u32,
}

impl<'a> Region<'a> {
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

    /// Where a row starts in the surface, if it is one of the region's.
    #[inline(always)]
    fn position(&self, y: usize, sample: usize) -> Option<[u32; 4]> {
        let (left, top) = ((self.origin[0] + self.bounds.low[0]) as u32, self.origin[1] as u32);
        let exists = (self.bounds.low[1]..self.bounds.high[1]).contains(&(y as i32));
        exists.then_some([left, top + y as u32, self.layer, sample as u32])
    }

    /// Copies a row that does not lie together, as in a paged image, to the start of `copy`.
    #[cold]
    fn read_row<'c>(&self, y: usize, sample: usize, copy: &'c mut RowCopy) -> Option<&'c [u8]> {
        let row = &mut copy[..self.columns().len() * self.surface.format.bytes() as usize];
        // SAFETY: the row lies within the surface, and `new` was promised the sole use of it.
        unsafe { self.surface.read_row(self.position(y, sample)?, row.as_mut_ptr(), row.len()) };
        Some(row)
    }

    /// The reverse of [`Self::read_row`].
    #[cold]
    fn write_row(&mut self, y: usize, sample: usize, copy: &RowCopy) {
        let row = &copy[..self.columns().len() * self.surface.format.bytes() as usize];
        if let Some(position) = self.position(y, sample) {
            // SAFETY: as for `read_row`.
            unsafe { self.surface.write_row(position, row.as_ptr(), row.len()) };
        }
    }

    /// A row of the region, if it lies together.
    #[inline(always)]
    fn row(&mut self, y: usize, sample: usize) -> Option<&mut [u8]> {
        let [x, y, layer, sample] = self.position(y, sample).filter(|_| self.surface.paging.is_none())?;
        let start = self.surface.address(x, y, layer, sample);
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

    /// Asks for the rows some way below a pair. They are too short for the processor to foresee.
    #[inline(always)]
    fn prefetch_below(&mut self, pair: usize, sample: usize) {
        const AHEAD: usize = 6;
        for y in if pair == 0 { 2 } else { 2 * pair + AHEAD }..2 * pair + AHEAD + 2 {
            self.row(y, sample)
                .into_iter()
                .flat_map(|row| row.chunks(64))
                .for_each(|line| prefetch(line.as_ptr()));
        }
    }

    /// Stores one texel everywhere.
    pub fn fill(mut self, texel: [u32; 4]) {
        let (bytes, mut pattern) = (self.surface.format.bytes() as usize, [0; TILE_SIZE * 16]);
        by_size!(bytes, repeat_texel(texel, &mut pattern));
        for sample in 0..self.surface.samples as usize {
            for pair in self.row_pairs() {
                self.prefetch_below(pair, sample);
                for half in 0..2 {
                    if let Some(row) = self.row(2 * pair + half, sample) {
                        row.copy_from_slice(&pattern[..row.len()]);
                    } else {
                        self.write_row(2 * pair + half, sample, &pattern);
                    }
                }
            }
        }
    }

    /// Of a texel of one word, only the bits of `keep` are loaded.
    #[inline(always)]
    pub fn load<I: Isa>(mut self, planes: &mut [u32], samples: usize, keep: u32) {
        let (bytes, columns) = (self.surface.format.bytes() as usize, self.columns());
        let mut staged: Option<RowPairs> = None;
        for sample in 0..samples.min(self.surface.samples as usize) {
            for pair in self.row_pairs() {
                self.prefetch_below(pair, sample);
                let plane = &mut planes[pair_start(0, pair, sample, samples)..];
                if let (4 | 8 | 16, Some([upper, lower])) = (bytes, self.whole_rows(pair, sample)) {
                    match bytes {
                        4 => rows_to_quads::<I>([upper, lower], plane, samples, keep),
                        8 => two_word_rows_to_quads::<I>([upper, lower], plane, samples),
                        _ => four_word_rows_to_quads::<I>([upper, lower], plane, samples),
                    }
                    continue;
                }
                let rows = staged.get_or_insert_with(Zeroable::zeroed);
                for half in 0..2 {
                    if let Some(texels) = self.row(2 * pair + half, sample) {
                        by_size!(bytes, split_texels(texels, rows, half, columns.clone()));
                    } else if let Some(texels) = self.read_row(2 * pair + half, sample, &mut [0; _]) {
                        by_size!(bytes, split_texels(texels, rows, half, columns.clone()));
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
                self.prefetch_below(pair, sample);
                let plane = &planes[pair_start(0, pair, sample, samples)..];
                if let (4 | 8 | 16, Some(rows)) = (bytes, self.whole_rows(pair, sample)) {
                    match bytes {
                        4 => quads_to_rows::<I>(plane, rows, samples),
                        8 => quads_to_two_word_rows::<I>(plane, rows, samples),
                        _ => quads_to_four_word_rows::<I>(plane, rows, samples),
                    }
                    continue;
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
                        by_size!(bytes, join_texels(rows, half, columns.clone(), texels));
                    } else if self.surface.paging.is_some() {
                        let copy: &mut RowCopy = &mut [0; _];
                        by_size!(bytes, join_texels(rows, half, columns.clone(), copy));
                        self.write_row(2 * pair + half, sample, copy);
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

#[inline(always)]
fn quads_to_two_word_rows<I: Isa>(planes: &[u32], rows: [&mut [u32]; 2], samples: usize) {
    for block in 0..BLOCKS_ACROSS {
        let words = &planes[block * samples * BLOCK_PIXELS..];
        let [upper, lower] = Ints::<I>::load(words).zip_words(Ints::load(&words[plane_words(samples)..]));
        upper.store(&mut rows[0][LANES * block..]);
        lower.store(&mut rows[1][LANES * block..]);
    }
}

#[inline(always)]
fn two_word_rows_to_quads<I: Isa>(rows: [&[u32]; 2], planes: &mut [u32], samples: usize) {
    for block in 0..BLOCKS_ACROSS {
        let words = &mut planes[block * samples * BLOCK_PIXELS..];
        let [even, odd] =
            Ints::<I>::load(&rows[0][LANES * block..]).zip_words(Ints::load(&rows[1][LANES * block..]));
        let [low, high] = even.zip_words(odd);
        low.store(words);
        high.store(&mut words[plane_words(samples)..]);
    }
}

#[inline(always)]
fn four_word_rows_to_quads<I: Isa>(rows: [&[u32]; 2], planes: &mut [u32], samples: usize) {
    let (upper, lower) = (rows[0].as_chunks().0.as_chunks().0, rows[1].as_chunks().0.as_chunks().0);
    for (block, ([a, b, e, f], [c, d, g, h])) in upper.iter().zip(lower).enumerate() {
        for (word, lanes) in Ints::<I>::from_groups([a, b, c, d, e, f, g, h]).into_iter().enumerate() {
            lanes.store(&mut planes[word * plane_words(samples) + block * samples * BLOCK_PIXELS..]);
        }
    }
}

#[inline(always)]
fn quads_to_four_word_rows<I: Isa>(planes: &[u32], [upper, lower]: [&mut [u32]; 2], samples: usize) {
    let (upper, lower) =
        (upper.as_chunks_mut().0.as_chunks_mut().0, lower.as_chunks_mut().0.as_chunks_mut().0);
    for (block, (upper, lower)) in upper.iter_mut().zip(lower).enumerate() {
        let mut words = [Ints::<I>::splat(0); 4];
        for (word, lanes) in words.iter_mut().enumerate() {
            *lanes = Ints::load(&planes[word * plane_words(samples) + block * samples * BLOCK_PIXELS..]);
        }
        let [a, b, c, d, e, f, g, h] = Ints::to_groups(words);
        (*upper, *lower) = ([a, b, e, f], [c, d, g, h]);
    }
}

#[inline(always)]
fn split_texels<const BYTES: usize>(texels: &[u8], rows: &mut RowPairs, half: usize, columns: Range<usize>) {
    for (x, texel) in (columns.start..columns.end.min(TILE_SIZE)).zip(texels.as_chunks::<BYTES>().0) {
        let mut words = [[0; 4]; 4];
        words.as_flattened_mut()[..BYTES].copy_from_slice(texel);
        for (row, word) in rows.iter_mut().zip(words).take(BYTES.div_ceil(4)) {
            row[half][x] = u32::from_le_bytes(word);
        }
    }
}

#[inline(always)]
fn join_texels<const BYTES: usize>(rows: &RowPairs, half: usize, columns: Range<usize>, texels: &mut [u8]) {
    let row = |word: usize| &rows[word][half][columns.clone()];
    let words = row(0).iter().zip(row(1)).zip(row(2)).zip(row(3));
    for ((((a, b), c), d), texel) in words.zip(texels.as_chunks_mut::<BYTES>().0) {
        let bytes = [a.to_le_bytes(), b.to_le_bytes(), c.to_le_bytes(), d.to_le_bytes()];
        texel.copy_from_slice(&bytes.as_flattened()[..BYTES]);
    }
}

fn repeat_texel<const BYTES: usize>(texel: [u32; 4], row: &mut [u8]) {
    let bytes = bytemuck::bytes_of(&texel);
    row.as_chunks_mut::<BYTES>().0[..TILE_SIZE].fill(std::array::from_fn(|byte| bytes[byte]));
}

/// Gives every sample the value of its pixel's first, in the planes of so many words.
pub fn repeat_first_sample(planes: &mut [u32], samples: usize, words: usize) {
    for word in 0..words {
        let (rows, _) = planes[word * plane_words(samples)..].as_chunks_mut::<BLOCK_PIXELS>();
        for block in rows.chunks_exact_mut(samples).take(BLOCKS) {
            block.fill(block[0]);
        }
    }
}

/// Fills the planes of one attachment with a texel.
#[inline(always)]
pub fn fill(planes: &mut [u32], samples: usize, texel: &[u32]) {
    for (index, &word) in texel.iter().enumerate() {
        planes[index * plane_words(samples)..][..BLOCKS * BLOCK_PIXELS * samples].fill(word);
    }
}

/// Fills a rectangle of one plane.
pub fn fill_within<T: Copy>(plane: &mut [T], samples: usize, value: T, scissor: &Scissor) {
    let [Bounds { low, high }, _] = scissor.blocks();
    let row = |row: i32| (low[0]..high[0]).map(move |column| row as usize * BLOCKS_ACROSS + column as usize);
    for block in (low[1]..high[1]).flat_map(row) {
        let values = &mut plane[block * BLOCK_PIXELS * samples..][..BLOCK_PIXELS * samples];
        match scissor.pixels(block) {
            u16::MAX => values.fill(value),
            pixels => {
                let inside =
                    values.iter_mut().enumerate().filter(|(at, _)| pixels >> (at % BLOCK_PIXELS) & 1 != 0);
                inside.for_each(|(_, stored)| *stored = value);
            }
        }
    }
}
