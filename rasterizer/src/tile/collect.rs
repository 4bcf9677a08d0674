//! Gathers the commands that touch a tile, in their order.

use super::Tile;
use super::index::Index;
use crate::batch::Job;
use crate::layout::{Chunk, TileId};
use crate::simd::{Isa, Vectorised, dispatch, prefetch};

/// Another thread wrote the triangles, so this many sets of them are asked for before the first is read.
const AHEAD: usize = 16;

/// Some triangles of a chunk: a first number, and a bit for each from there on.
type Picked<'t> = (&'t Chunk, usize, u64);

impl<'t> Tile<'t> {
    pub(super) fn collect(&mut self, index: &Index, id: TileId) {
        dispatch(Collect { tile: self, index, id });
    }

    #[inline(always)]
    fn add(&mut self, picked: &[Picked<'t>]) {
        for &(chunk, first, bits) in picked {
            if self.context.batch.has_ordered_reads {
                self.add_for_ordered_reads(chunk, first, bits);
                continue;
            }
            self.triangles.extend(chunk, first, bits);
            if self.triangles.is_full() {
                self.complete();
            }
        }
    }
}

struct Collect<'a, 't> {
    tile: &'a mut Tile<'t>,
    index: &'a Index,
    id: TileId,
}

impl Vectorised for Collect<'_, '_> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let Collect { tile, index, id } = self;
        let (context, mask) = (tile.context, id.mask());
        let Some(any) = context.chunks.first() else { return };
        let (mut picked, mut count) = ([(any, 0, 0); AHEAD], 0);
        for bin in index.bins(id).take_while(|_| !context.is_stopped()) {
            if let Job::Clear(clear) = &context.jobs[bin.chunk as usize] {
                tile.add(&picked[..std::mem::take(&mut count)]);
                tile.fill(clear);
                continue;
            }
            let chunk = &context.chunks[bin.chunk as usize];
            let entries = &chunk.bins.entries()[bin.entries.start as usize..bin.entries.end as usize];
            for entry in entries.iter().filter(|entry| entry.tiles & mask != 0) {
                let (first, bits) = (entry.first as usize, entry.triangles_in::<I>(id.position, chunk));
                for end in [bits.trailing_zeros(), (bits | 1).ilog2()] {
                    prefetch(chunk.triangles.as_ptr().wrapping_add(first + end as usize));
                }
                picked[count] = (chunk, first, bits);
                count += 1;
                if count == AHEAD {
                    tile.add(&picked[..std::mem::take(&mut count)]);
                }
            }
        }
        tile.add(&picked[..count]);
    }
}
