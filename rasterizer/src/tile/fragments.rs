//! The blocks of fragments that wait to be shaded in a tile, and the removal of hidden ones.

use std::ops::Range;

use super::layout::{BLOCKS, place};
use crate::chunk::Tag;
use crate::rules::Plan;
use crate::scratch::{Fallible, reserve_total};

/// Places in primitive order, each with sixteen bits of coverage for each sample.
#[derive(Default)]
pub struct Fragments {
    places: Vec<u32>,
    masks: Vec<u16>,
    len: usize,
    runs: Vec<Run>,
}

/// Blocks of one draw and viewport.
struct Run {
    tag: Tag,
    blocks: Range<usize>,
    may_hide: bool,
    opaque: bool,
}

impl Fragments {
    pub fn reserve(&mut self, blocks: usize, runs: usize, samples: usize) -> Fallible {
        reserve_total(&mut self.places, blocks)?;
        reserve_total(&mut self.masks, blocks * samples)?;
        reserve_total(&mut self.runs, runs)
    }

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

    /// Says what the blocks since the last call belong to.
    #[inline(always)]
    pub fn end_run(&mut self, tag: Tag, plan: &Plan) {
        let (start, tag) = (self.runs.last().map_or(0, |run| run.blocks.end), tag.with(Tag::INCIDENTAL));
        match self.runs.last_mut() {
            _ if !plan.shades || self.len == start => self.len = start,
            Some(last) if last.tag == tag => last.blocks.end = self.len,
            _ => self.runs.push(Run {
                tag,
                blocks: start..self.len,
                may_hide: plan.may_hide,
                opaque: plan.opaque,
            }),
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
        self.runs.clear();
    }

    /// Removes the samples that a later opaque fragment covers.
    ///
    /// Every listed sample passed its depth test when its turn came, so walking backwards with one
    /// bit for each sample settles visibility, also for blended fragments in between.
    #[inline(always)]
    pub fn remove_hidden<const SAMPLES: usize>(&mut self) {
        let Some(last) = self.runs.iter().rposition(|run| run.opaque) else { return };
        if (self.places[0] ^ self.places[self.runs[last].blocks.end - 1]) >> place::TRIANGLE_SHIFT == 0 {
            return;
        }
        let mut covered = [[0u16; SAMPLES]; BLOCKS];
        for run in self.runs[..=last].iter_mut().rev() {
            let places = &mut self.places[run.blocks.clone()];
            let masks = &mut self.masks.as_chunks_mut::<SAMPLES>().0[run.blocks.clone()];
            let (may_hide, opaque) =
                (0u16.wrapping_sub(run.may_hide.into()), 0u16.wrapping_sub(run.opaque.into()));
            let mut first = places.len();
            for index in (0..places.len()).rev() {
                let (place, mut mask) = (places[index], masks[index]);
                let covered = &mut covered[place::block(place)];
                for sample in 0..SAMPLES {
                    mask[sample] &= !(covered[sample] & may_hide);
                    covered[sample] |= mask[sample] & opaque;
                }
                (places[first - 1], masks[first - 1]) = (place, mask);
                first -= usize::from(mask != [0; SAMPLES]);
            }
            run.blocks.start += first;
        }
    }

    /// The runs in order, with their places and masks.
    #[inline(always)]
    pub fn runs<const SAMPLES: usize>(&self) -> impl Iterator<Item = (Tag, &[u32], &[[u16; SAMPLES]])> {
        let masks = self.masks.as_chunks().0;
        let visible = self.runs.iter().filter(|run| !run.blocks.is_empty());
        visible.map(|run| (run.tag, &self.places[run.blocks.clone()], &masks[run.blocks.clone()]))
    }
}
