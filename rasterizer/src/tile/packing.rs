//! Packs the fragments of blocks into full vectors.

use crate::layout::{BLOCK_PIXELS, BLOCKS, place, quad_coverage_shift};
use crate::scratch::{Fallible, reserve_total};
use crate::simd::{Ints, Isa, LANES};

/// The most blocks that are packed at once.
pub const MAX_BLOCKS: usize = 256;

/// The most lanes that code takes in one step.
const MAX_STEP: usize = 4 * LANES;

/// The bits of a place that do not name its triangle.
const POSITION: u32 = (1 << place::TRIANGLE_SHIFT) - 1;

/// The place of each quad or pixel, and the coverage of each quad.
#[derive(Default)]
pub struct Packed {
    pub places: Vec<u32>,
    pub coverage: Vec<u32>,
}

impl Packed {
    /// Makes room for the worst case, in which each sample of each quad has a step to itself.
    pub fn reserve(&mut self, samples: usize) -> Fallible {
        let len = MAX_BLOCKS * MAX_STEP * samples + MAX_STEP;
        reserve_total(&mut self.places, len)?;
        reserve_total(&mut self.coverage, len)
    }

    #[inline(always)]
    pub fn lengthen(&mut self, count: usize) {
        if self.places.len() < count + MAX_STEP {
            self.places.resize(count + MAX_STEP, 0);
            self.coverage.resize(count + MAX_STEP, 0);
        }
    }

    /// Returns the number of pixels. The last one is repeated to fill any vector.
    #[inline(always)]
    pub fn pixels<I: Isa, const SAMPLES: usize>(
        &mut self,
        places: &[u32],
        masks: &[[u16; SAMPLES]],
    ) -> usize {
        self.lengthen(places.len() * BLOCK_PIXELS);
        let mut count = 0;
        for (&place, mask) in places.iter().zip(masks) {
            for (half, bits) in mask[0].to_le_bytes().into_iter().enumerate() {
                let first = Ints::<I>::splat((place | (half * LANES) as u32) as i32);
                (first | Ints::compaction(bits)).store(&mut self.places[count..]);
                count += bits.count_ones() as usize;
            }
        }
        let last = self.places[count - 1];
        self.places[count..][..MAX_STEP].fill(last);
        count
    }

    /// Returns the number of quads. Empty ones follow to fill any vector.
    #[inline(always)]
    pub fn quads<I: Isa, const SAMPLES: usize>(&mut self, places: &[u32], masks: &[[u16; SAMPLES]]) -> usize {
        self.lengthen(4 * places.len());
        let mut count = 0;
        for (places, masks) in places.as_chunks().0.iter().zip(masks.as_chunks().0) {
            count += self.push_two_blocks::<I, SAMPLES>(count, *places, masks);
        }
        if let ([place], [mask]) = (places.as_chunks::<2>().1, masks.as_chunks::<2>().1) {
            count += self.push_two_blocks::<I, SAMPLES>(count, [*place; 2], &[*mask, [0; SAMPLES]]);
        }
        self.pad(count, count + LANES);
        count
    }

    #[inline(always)]
    fn push_two_blocks<I: Isa, const SAMPLES: usize>(
        &mut self,
        at: usize,
        places: [u32; 2],
        masks: &[[u16; SAMPLES]; 2],
    ) -> usize {
        let (quads, mut coverage) = (Ints::<I>::new([0, 4, 8, 12, 0, 4, 8, 12]), Ints::splat(0));
        for sample in (0..SAMPLES).step_by(2) {
            let pair = |mask: &[u16; SAMPLES]| {
                [u32::from(mask[sample]) | mask.get(sample + 1).map_or(0, |&next| u32::from(next) << 16); 4]
            };
            let bits = Ints::from_halves(&pair(&masks[0]), &pair(&masks[1])).shr_each(quads);
            coverage = coverage | (bits & Ints::splat(0x000f_000f)).shl(quad_coverage_shift(sample));
        }
        let kept = !coverage.eq(Ints::splat(0)).signs() as u8;
        let order = Ints::compaction(kept);
        (Ints::from_halves(&[places[0]; 4], &[places[1]; 4]) | quads)
            .permute(order)
            .store(&mut self.places[at..]);
        coverage.permute(order).store(&mut self.coverage[at..]);
        kept.count_ones() as usize
    }

    /// Whether some `step` quads, at most eight, that share a vector cover one sample twice.
    #[inline(always)]
    pub fn quads_overlap<I: Isa>(&self, count: usize, step: usize) -> bool {
        let mut shared = Ints::<I>::splat(0);
        for first in (0..count).step_by(LANES) {
            let places = Ints::<I>::load(&self.places[first..]) & Ints::splat(POSITION as i32);
            let coverage = Ints::load(&self.coverage[first..]);
            for distance in 1..step {
                let others = Ints::indices() ^ Ints::splat(distance as i32);
                shared = shared | places.eq(places.permute(others)) & coverage & coverage.permute(others);
            }
        }
        shared.eq(Ints::splat(0)).signs() != 0xff
    }

    /// As [`Self::quads`], for code that reads the tile: no `step` quads that share a vector cover
    /// one sample twice. With `each_sample`, a quad is listed once for each sample that it covers.
    /// With `alone`, no vector has the same quad twice. Which two quads make a subgroup does not depend on `step`.
    pub fn separate_quads<const SAMPLES: usize>(
        &mut self,
        places: &[u32],
        masks: &[[u16; SAMPLES]],
        step: usize,
        each_sample: bool,
        alone: bool,
    ) -> usize {
        const _: () = assert!(BLOCKS << place::BLOCK_SHIFT <= 1 << place::SAMPLE_SHIFT);
        self.lengthen(4 * places.len() * step * if each_sample { SAMPLES } else { 1 });
        let mut count = 0;
        let mut push = |place: u32, coverage: u32| {
            let overlaps = |other: usize| {
                let difference = self.places[other] ^ place;
                match alone {
                    true => difference.trailing_zeros() >= place::SAMPLE_SHIFT && coverage != 0,
                    false => difference & POSITION == 0 && self.coverage[other] & coverage != 0,
                }
            };
            if (count & !(step - 1)..count).any(overlaps) {
                let (last, next_step) = (count - 1, count.next_multiple_of(step));
                let partner =
                    (count % 2 == 1 && !overlaps(last)).then(|| (self.places[last], self.coverage[last]));
                self.pad(count, next_step);
                count = next_step;
                if let Some(partner) = partner {
                    (self.places[count], self.coverage[count]) = partner;
                    self.coverage[last] = 0;
                    count += 1;
                }
            }
            (self.places[count], self.coverage[count]) = (place, coverage);
            count += usize::from(coverage != 0);
        };
        for (&place, mask) in places.iter().zip(masks) {
            if !each_sample {
                (0..4).for_each(|quad| push(place | quad << 2, quad_coverage(mask, quad)));
                continue;
            }
            for (sample, bits) in (0..).zip(mask) {
                for quad in 0..4 {
                    push(
                        place | quad << 2 | sample << place::SAMPLE_SHIFT,
                        u32::from(bits >> (4 * quad) & 0xf),
                    );
                }
            }
        }
        self.pad(count, count + MAX_STEP / 4);
        count
    }

    #[inline(always)]
    fn pad(&mut self, count: usize, end: usize) {
        let last = self.places[count - 1];
        self.places[count..end].fill(last);
        self.coverage[count..end].fill(0);
    }
}

#[inline(always)]
fn quad_coverage<const SAMPLES: usize>(mask: &[u16; SAMPLES], quad: u32) -> u32 {
    if SAMPLES == 1 {
        return u32::from(mask[0]) >> (4 * quad) & 0xf;
    }
    let mut coverage = 0;
    for sample in (0..SAMPLES).step_by(2) {
        let pair = u32::from(mask[sample]) | u32::from(mask[sample + 1]) << 16;
        coverage |= (pair >> (4 * quad) & 0x000f_000f) << quad_coverage_shift(sample);
    }
    coverage
}
