//! Takes a tile's triangles, in order, to its list of waiting fragments.

use std::ops::Range;

use super::coverage::Tests;
use super::fragments::{MAY_HIDE, OPAQUE};
use super::layout::{BLOCKS, DEPTH, STENCIL, place};
use super::planes::{Binned, WINDOW};
use super::{Scratch, Tile};
use crate::chunk::Tag;
use crate::simd::{Isa, LANES, Vectorised, dispatch};

/// Fragments are shaded when this many blocks or triangles wait, which keeps the lists in cache.
const MAX_WAITING_BLOCKS: usize = 16384;
const MAX_WAITING_TRIANGLES: usize = 8192;

impl Tile<'_> {
    /// Adds the triangles of a chunk that are in a set.
    pub(super) fn add_triangles(&mut self, chunk: usize, bin: &[u64]) {
        let triangles = &*self.context.chunks[chunk].triangles;
        for (word, mut bits) in bin.iter().copied().enumerate() {
            if bits == 0 {
                continue;
            }
            self.scratch.triangles.extend((0..bits.count_ones()).map(|_| {
                let triangle = triangles[64 * word + bits.trailing_zeros() as usize];
                bits &= bits - 1;
                Binned { triangle, chunk: chunk as u32 }
            }));
            if self.scratch.triangles.len() >= MAX_WAITING_TRIANGLES {
                self.complete();
            }
        }
    }

    /// Takes all triangles so far to the tile's planes.
    pub(super) fn complete(&mut self) {
        if self.scratch.triangles.is_empty() {
            return;
        }
        match self.context.target.layout.samples {
            1 => dispatch(Rasterize::<1>(self)),
            4 => dispatch(Rasterize::<4>(self)),
            _ => dispatch(Rasterize::<8>(self)),
        }
        self.shade_waiting();
        self.scratch.triangles.clear();
    }

    #[inline(always)]
    fn rasterize_window<I: Isa, const SAMPLES: usize>(&mut self, first: usize, count: usize) {
        let Scratch { window, edges, triangles, .. } = &mut *self.scratch;
        for (index, binned) in triangles[first..][..count].iter().enumerate() {
            window.set(index, binned, self.context.chunks);
        }
        let has_depth = self.context.target.slots[DEPTH].is_some();
        edges.set_up::<I, SAMPLES>(window, count, self.origin, has_depth);
        let mut start = 0;
        while start < count {
            let tags = &self.scratch.window.tags[start..count];
            let alike = tags.iter().take_while(|tag| (tag.0 ^ tags[0].0) & !Tag::FRONT_FACING == 0).count();
            self.rasterize_run::<I, SAMPLES>(first, start..start + alike, tags[0]);
            start += alike;
        }
    }

    /// Some triangles of the window that starts at `first`, with the same draw and viewport.
    #[inline(always)]
    fn rasterize_run<I: Isa, const SAMPLES: usize>(&mut self, first: usize, run: Range<usize>, tag: Tag) {
        let (batch, target) = (self.context.batch, self.context.target);
        let record = &batch.draws[tag.draw()];
        let (pipeline, frame) = (batch.pipeline(record), batch.frame(record, tag));
        let plan = &pipeline.plan;
        if self.tests_wait && plan.early_depth.is_some() || self.scratch.fragments.len() > MAX_WAITING_BLOCKS
        {
            self.shade_waiting();
        }
        self.tests_wait |= plan.tests_in_code;
        let tested =
            if plan.tests_in_code || plan.early_depth.is_some() { 1 << DEPTH | 1 << STENCIL } else { 0 };
        self.load(pipeline.writes | tested);
        self.changed |= pipeline.writes;

        let Scratch { window, edges, scissor, fragments, .. } = &mut *self.scratch;
        scissor.set(
            if tag.has(Tag::WIDENED) { frame.scissor } else { frame.inner_scissor }.relative_to(self.origin),
        );
        if let Some(bias) = pipeline.bias.as_ref().filter(|_| !tag.has(Tag::WIDENED)) {
            edges.add_bias(window, run.clone(), bias);
        }
        let flags = if plan.may_hide { MAY_HIDE } else { 0 } | if plan.opaque { OPAQUE } else { 0 };
        let (places, _) = fragments.room::<SAMPLES>(run.len() * BLOCKS + LANES);
        let mut count = 0;
        for index in run {
            let stamp = ((first + index) as u32) << place::TRIANGLE_SHIFT | flags;
            count += edges.list_blocks::<I, SAMPLES>(index, stamp, scissor, &mut places[count..]);
        }
        let mut tests = Tests {
            scissor,
            sample_mask: pipeline.sample_mask,
            depth: pipeline.early_depth.unwrap_or_default(),
            depth_range: frame.depth_range,
            depth_plane: &mut self.planes[target.slots[DEPTH].as_ref().map_or(0, |slot| slot.start)..],
        };
        let waiting = fragments.len();
        if pipeline.early_depth.is_some() {
            edges.test_blocks::<I, SAMPLES, true>(count, &mut tests, fragments);
        } else {
            edges.test_blocks::<I, SAMPLES, false>(count, &mut tests, fragments);
        }
        if !plan.shades {
            fragments.truncate(waiting);
        }
    }
}

struct Rasterize<'a, 't, const SAMPLES: usize>(&'a mut Tile<'t>);

impl<const SAMPLES: usize> Vectorised for Rasterize<'_, '_, SAMPLES> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let count = self.0.scratch.triangles.len();
        for first in (0..count).step_by(WINDOW) {
            self.0.rasterize_window::<I, SAMPLES>(first, (count - first).min(WINDOW));
        }
    }
}
