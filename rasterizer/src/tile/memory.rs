//! Moves samples between attachments and the planes of a tile.

use std::ops::Range;

use bytemuck::Zeroable;
use texel::Surface;

use super::scissor::Scissor;
use crate::api::{ClearRecord, TileEntry};
use crate::layout::{BLOCK_PIXELS, BLOCKS, BLOCKS_ACROSS, Bounds, TILE_SIZE, plane_words};
use crate::simd::{Ints, Isa, LANES, Stream, prefetch};

/// A row of a tile, with each texel filled up to one, two or four words.
type Row = [u32; 4 * TILE_SIZE];

/// Room for a row of a tile as it lies in an attachment.
type RowCopy = [u8; size_of::<Row>()];

/// What rows pass through, unless they are whole and lie in memory as in a [`Row`].
#[derive(Zeroable)]
struct Staging {
    rows: [Row; 2],
    copy: RowCopy,
}

/// The part of an attachment that lies in one tile.
pub struct Region<'a> {
    surface: &'a Surface,
    /// Counted from `origin`.
    bounds: Bounds,
    origin: [i32; 2],
    layer: u32,
    /// Of a texel.
    bytes: usize,
    stream: Option<Stream>,
    entry: Option<&'a TileEntry>,
}

impl<'a> Region<'a> {
    /// # Safety
    /// The surface's image must be valid, and nothing else may use these texels meanwhile.
    #[inline]
    pub unsafe fn new(
        (surface, cleared): (&'a Surface, ClearRecord),
        bounds: Bounds,
        origin: [i32; 2],
        layer: u32,
    ) -> Self {
        let high =
            if layer < surface.slices { [surface.width as i32, surface.height as i32] } else { [0; 2] };
        let bounds = bounds.intersect(Bounds { low: [0; 2], high });
        // SAFETY: the caller's promise.
        let entry = if bounds.is_empty() { None } else { unsafe { cleared.entry(origin, layer) } };
        let bounds = if bounds.is_empty() { Bounds::default() } else { bounds.relative_to(origin) };
        Self { surface, bounds, origin, layer, bytes: surface.format.bytes() as usize, stream: None, entry }
    }

    /// If so, it is written past the caches.
    pub fn streaming(mut self, streams: bool) -> Self {
        self.stream = streams.then(|| Stream);
        self
    }

    /// Of a texel in a [`Row`].
    fn words(&self) -> usize {
        self.bytes.div_ceil(4).next_power_of_two()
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

    /// A row of the region, if it lies together.
    #[inline(always)]
    fn row_address(&self, y: usize, sample: usize) -> Option<*mut [u8]> {
        let [x, y, layer, sample] = self.position(y, sample).filter(|_| self.surface.paging.is_none())?;
        let start = self.surface.address(x, y, layer, sample);
        Some(std::ptr::slice_from_raw_parts_mut(start, self.columns().len() * self.bytes))
    }

    /// Takes one of the region's rows to its columns of `row`.
    #[inline(always)]
    fn read_row(&self, y: usize, sample: usize, row: &mut Row, copy: &mut RowCopy) {
        let Some(position) = self.position(y, sample) else { return };
        // SAFETY: the row lies within the surface, and `new` was promised the sole use of it.
        let texels = unsafe {
            self.row_address(y, sample).map(|texels| &*texels).unwrap_or_else(|| {
                let copy = &mut copy[..self.columns().len() * self.bytes];
                self.surface.read_row(position, copy.as_mut_ptr(), copy.len());
                copy
            })
        };
        pad(texels, self.bytes, &mut row[self.columns().start * self.words()..]);
    }

    /// Writes the first of some texels to a row, if that is one of the region's.
    #[inline(always)]
    fn write_row(&mut self, y: usize, sample: usize, texels: &[u8]) {
        let Some(position) = self.position(y, sample) else { return };
        let texels = &texels[..self.columns().len() * self.bytes];
        // SAFETY: as for `read_row`. A region that streams writes each row once, and reads none.
        unsafe {
            match (self.row_address(y, sample), &mut self.stream) {
                (Some(row), Some(stream)) => stream.copy(texels, &mut *row),
                (Some(row), None) => (*row).copy_from_slice(texels),
                (None, _) => self.surface.write_row(position, texels.as_ptr(), texels.len()),
            }
        }
    }

    /// Two rows that need no staging.
    #[inline(always)]
    fn whole_rows(&mut self, pair: usize, sample: usize) -> Option<[&mut [u32]; 2]> {
        if self.columns().len() != TILE_SIZE || self.bytes != 4 * self.words() || self.stream.is_some() {
            return None;
        }
        let (upper, lower) = (self.row_address(2 * pair, sample)?, self.row_address(2 * pair + 1, sample)?);
        // SAFETY: as for `read_row`. Different rows do not overlap, and `self` stays borrowed for both.
        let (upper, lower) = unsafe { (&mut *upper, &mut *lower) };
        Some([bytemuck::try_cast_slice_mut(upper).ok()?, bytemuck::try_cast_slice_mut(lower).ok()?])
    }

    /// Asks for the rows some way below a pair. They are too short for the processor to foresee.
    #[inline(always)]
    fn prefetch_below(&self, pair: usize, sample: usize) {
        const AHEAD: usize = 6;
        for y in if pair == 0 { 2 } else { 2 * pair + AHEAD }..2 * pair + AHEAD + 2 {
            let Some(row) = self.row_address(y, sample).filter(|_| self.stream.is_none()) else { continue };
            (0..row.len()).step_by(64).for_each(|line| prefetch(row.cast::<u8>().wrapping_add(line)));
        }
    }

    /// Whether it has all of the surface that lies in its tile.
    fn is_whole(&self) -> bool {
        let size = [self.surface.width, self.surface.height];
        let high = [0, 1].map(|axis| (size[axis] as i32 - self.origin[axis]).min(TILE_SIZE as i32));
        self.bounds == Bounds { low: [0; 2], high }
    }

    /// Stores one texel everywhere, unless the tile is known to hold it.
    #[inline]
    pub fn fill(self, texel: [u32; 4]) {
        match self.entry {
            Some(entry) if entry.holds(texel) => return,
            Some(entry) if self.is_whole() => entry.set(texel),
            Some(entry) => entry.forget(),
            None => {}
        }
        self.fill_rows(texel);
    }

    /// With no record, rows that still hold the last clear are only read. Their lines stay clean, in all cores' caches.
    fn fill_rows(mut self, texel: [u32; 4]) {
        let (row, mut copy) = (std::array::from_fn(|word| texel[word & (self.words() - 1)]), [0; _]);
        let texels = unpad(&row, 0, self.bytes, &mut copy);
        for sample in 0..self.surface.samples as usize {
            let Range { start, end } = self.row_pairs();
            // A read as the first touch of a huge page would have the system break it up.
            for y in [2 * start, self.bounds.high[1].max(1) as usize - 1] {
                self.write_row(y, sample, texels);
            }
            let mut is_clear = self.stream.is_none() && self.entry.is_none();
            for pair in start..end {
                self.prefetch_below(pair, sample);
                for y in [2 * pair, 2 * pair + 1] {
                    is_clear = is_clear && self.holds(y, sample, texels);
                    if !is_clear {
                        self.write_row(y, sample, texels);
                    }
                }
            }
        }
    }

    /// Whether a row is known to be the first of some texels.
    #[inline(always)]
    fn holds(&self, y: usize, sample: usize, texels: &[u8]) -> bool {
        // SAFETY: as for `read_row`.
        self.row_address(y, sample).is_some_and(|row| texels.starts_with(unsafe { &*row }))
    }

    /// Of a texel of one word, only the bits of `keep` are loaded.
    #[inline(always)]
    pub fn load<I: Isa>(mut self, planes: &mut [u32], samples: usize, keep: u32) {
        let (words, mut staging) = (self.bytes.div_ceil(4), None);
        for sample in 0..samples.min(self.surface.samples as usize) {
            for pair in self.row_pairs() {
                self.prefetch_below(pair, sample);
                let rows = if let Some([upper, lower]) = self.whole_rows(pair, sample) {
                    [&*upper, &*lower]
                } else {
                    let Staging { rows, copy } = staging.get_or_insert_with(Staging::zeroed);
                    for (half, row) in rows.iter_mut().enumerate() {
                        self.read_row(2 * pair + half, sample, row, copy);
                    }
                    [&rows[0][..], &rows[1][..]]
                };
                let planes = &mut planes[pair_start(pair, sample, samples)..];
                match words {
                    1 => rows_to_quads::<I>(rows, planes, samples, keep),
                    2 => two_word_rows_to_quads::<I>(rows, planes, samples),
                    3 => four_word_rows_to_quads::<I, 3>(rows, planes, samples),
                    _ => four_word_rows_to_quads::<I, 4>(rows, planes, samples),
                }
            }
        }
    }

    #[inline(always)]
    pub fn store<I: Isa>(mut self, planes: &[u32], samples: usize) {
        self.entry.inspect(|entry| entry.forget());
        let (bytes, first, mut staging) = (self.bytes, self.columns().start, None);
        for sample in 0..samples.min(self.surface.samples as usize) {
            for pair in self.row_pairs() {
                self.prefetch_below(pair, sample);
                let (planes, whole) =
                    (&planes[pair_start(pair, sample, samples)..], self.whole_rows(pair, sample));
                let is_staged = whole.is_none();
                let rows = whole.unwrap_or_else(|| {
                    staging.get_or_insert_with(Staging::zeroed).rows.each_mut().map(|row| &mut row[..])
                });
                match bytes.div_ceil(4) {
                    1 => quads_to_rows::<I>(planes, rows, samples),
                    2 => quads_to_two_word_rows::<I>(planes, rows, samples),
                    3 => quads_to_four_word_rows::<I, 3>(planes, rows, samples),
                    _ => quads_to_four_word_rows::<I, 4>(planes, rows, samples),
                }
                if let Some(Staging { rows, copy }) = staging.as_mut().filter(|_| is_staged) {
                    for (half, row) in rows.iter().enumerate() {
                        self.write_row(2 * pair + half, sample, unpad(row, first, bytes, copy));
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn pair_start(pair: usize, sample: usize, samples: usize) -> usize {
    (pair / 2 * BLOCKS_ACROSS * samples + sample) * BLOCK_PIXELS + pair % 2 * LANES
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
fn four_word_rows_to_quads<I: Isa, const PLANES: usize>(
    rows: [&[u32]; 2],
    planes: &mut [u32],
    samples: usize,
) {
    let (upper, lower) = (rows[0].as_chunks().0.as_chunks().0, rows[1].as_chunks().0.as_chunks().0);
    for (block, ([a, b, e, f], [c, d, g, h])) in upper.iter().zip(lower).enumerate() {
        for (word, lanes) in
            Ints::<I>::from_groups([a, b, c, d, e, f, g, h]).into_iter().enumerate().take(PLANES)
        {
            lanes.store(&mut planes[word * plane_words(samples) + block * samples * BLOCK_PIXELS..]);
        }
    }
}

#[inline(always)]
fn quads_to_four_word_rows<I: Isa, const PLANES: usize>(
    planes: &[u32],
    [upper, lower]: [&mut [u32]; 2],
    samples: usize,
) {
    let (upper, lower) =
        (upper.as_chunks_mut().0.as_chunks_mut().0, lower.as_chunks_mut().0.as_chunks_mut().0);
    for (block, (upper, lower)) in upper.iter_mut().zip(lower).enumerate() {
        let mut words = [Ints::<I>::splat(0); 4];
        for (word, lanes) in words[..PLANES].iter_mut().enumerate() {
            *lanes = Ints::load(&planes[word * plane_words(samples) + block * samples * BLOCK_PIXELS..]);
        }
        let [a, b, c, d, e, f, g, h] = Ints::to_groups(words);
        (*upper, *lower) = ([a, b, e, f], [c, d, g, h]);
    }
}

/// Fills each texel of so many bytes up to one, two or four words.
#[inline(always)]
fn pad(texels: &[u8], bytes: usize, words: &mut [u32]) {
    match bytes {
        1 => words.iter_mut().zip(texels).for_each(|(word, &texel)| *word = texel.into()),
        2 => {
            let texels = texels.as_chunks().0;
            words.iter_mut().zip(texels).for_each(|(word, &texel)| *word = u16::from_le_bytes(texel).into());
        }
        3 => resize_each::<3, 4>(texels, bytemuck::cast_slice_mut(words)),
        6 => resize_each::<6, 8>(texels, bytemuck::cast_slice_mut(words)),
        12 => resize_each::<12, 16>(texels, bytemuck::cast_slice_mut(words)),
        _ => bytemuck::cast_slice_mut(words)[..texels.len()].copy_from_slice(texels),
    }
}

/// The texels of a row from the column `first` on, as they lie in memory.
#[inline(always)]
fn unpad<'r>(row: &'r Row, first: usize, bytes: usize, copy: &'r mut RowCopy) -> &'r [u8] {
    let words = &row[..TILE_SIZE];
    match bytes {
        1 => copy.iter_mut().zip(words).for_each(|(texel, &word)| *texel = word as u8),
        2 => {
            let texels = copy.as_chunks_mut().0;
            texels.iter_mut().zip(words).for_each(|(texel, &word)| *texel = (word as u16).to_le_bytes());
        }
        3 => resize_each::<4, 3>(bytemuck::cast_slice(words), copy),
        6 => resize_each::<8, 6>(bytemuck::cast_slice(&row[..2 * TILE_SIZE]), copy),
        12 => resize_each::<16, 12>(bytemuck::cast_slice(row), copy),
        _ => return &bytemuck::cast_slice(row)[first * bytes..],
    }
    &copy[first * bytes..]
}

#[inline(always)]
fn resize_each<const FROM: usize, const TO: usize>(from: &[u8], to: &mut [u8]) {
    for (from, to) in from.as_chunks::<FROM>().0.iter().zip(to.as_chunks_mut::<TO>().0) {
        *to = [0; TO];
        to[..FROM.min(TO)].copy_from_slice(&from[..FROM.min(TO)]);
    }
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
