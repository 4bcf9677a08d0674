//! The blocks of fragments that wait to be shaded in a tile, and the removal of hidden ones.

use super::layout::{BLOCKS, place};

/// A flag in a listed place: nothing but the colours of these fragments can be seen.
pub const MAY_HIDE: u32 = 1;
/// A flag in a listed place: these fragments replace all colours beneath them.
pub const OPAQUE: u32 = 2;

/// Places in primitive order, each with sixteen bits of coverage for each sample.
#[derive(Default)]
pub struct Fragments {
    places: Vec<u32>,
    masks: Vec<u16>,
    len: usize,
}

impl Fragments {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The `count` entries after the end.
    #[inline(always)]
    pub fn room<const SAMPLES: usize>(&mut self, count: usize) -> (&mut [u32], &mut [[u16; SAMPLES]]) {
        let end = self.len + count;
        if self.places.len() < end || self.masks.len() < end * SAMPLES {
            self.grow(end, SAMPLES);
        }
        (&mut self.places[self.len..end], &mut self.masks.as_chunks_mut().0[self.len..end])
    }

    #[cold]
    fn grow(&mut self, len: usize, samples: usize) {
        self.places.resize(self.places.len().max(len), 0);
        self.masks.resize(self.masks.len().max(len * samples), 0);
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.len += count;
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    /// Empties the list, and returns the samples that no later opaque fragment covers.
    ///
    /// Every listed sample passed its depth test when its turn came, so walking backwards with one
    /// bit for each sample settles visibility, also for blended fragments in between.
    #[inline(always)]
    pub fn take_visible<const SAMPLES: usize>(&mut self) -> (&mut [u32], &mut [[u16; SAMPLES]]) {
        let len = std::mem::take(&mut self.len);
        let (places, masks) = self.room::<SAMPLES>(len);
        let mut covered = [[0u16; SAMPLES]; BLOCKS];
        let mut first = len;
        for index in (0..len).rev() {
            let (place, mut mask) = (places[index], masks[index]);
            let may_hide = 0u16.wrapping_sub((place & MAY_HIDE) as u16);
            let opaque = 0u16.wrapping_sub((place & OPAQUE) as u16 >> 1);
            let covered = &mut covered[place::block(place)];
            for sample in 0..SAMPLES {
                mask[sample] &= !(covered[sample] & may_hide);
                covered[sample] |= mask[sample] & opaque;
            }
            (places[first - 1], masks[first - 1]) = (place, mask);
            first -= usize::from(mask != [0; SAMPLES]);
        }
        (&mut places[first..], &mut masks[first..])
    }
}
