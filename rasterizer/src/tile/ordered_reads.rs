//! Rasterization order attachment access. Shaders read input attachments from memory, so what earlier
//! primitives drew is stored before a triangle that may read it.

use super::{Tile, TileOp, attachments};
use crate::layout::Chunk;
use crate::simd::dispatch;

impl<'a> Tile<'a> {
    /// Adds the triangles of a chunk that a set of bits names, counted from `first`.
    #[inline(never)]
    pub(super) fn add_for_ordered_reads(&mut self, chunk: &'a Chunk, first: usize, bits: u64) {
        let batch = self.context.batch;
        for bit in (0..u64::BITS as usize).filter(|bit| bits >> bit & 1 != 0) {
            let bounds = chunk.pixel_bounds(first + bit).intersect(self.bounds);
            let reads = batch.pipeline(&batch.draws[chunk.triangles[first + bit].tag.draw()]).ordered_reads;
            if reads && !bounds.intersect(self.unstored).is_empty() {
                self.store_changes();
            }
            self.unstored = self.unstored.union(bounds);
            self.triangles.extend(chunk, first, 1 << bit);
            if self.triangles.is_full() {
                self.complete();
            }
        }
    }

    fn store_changes(&mut self) {
        self.complete();
        let (target, bounds) = (self.context.target, std::mem::take(&mut self.unstored));
        let changed = self.changed;
        self.load(changed);
        for (index, attachment) in attachments(target).filter(|(index, _)| changed >> index & 1 != 0) {
            self.update_planes(index);
            let region = self.region_within(attachment.texels(), bounds);
            dispatch(TileOp::Store {
                region,
                planes: &self.planes[attachment.start..],
                samples: target.layout.samples,
            });
            if attachment.original.is_some() {
                self.resolve(attachment, bounds);
            }
        }
    }
}
