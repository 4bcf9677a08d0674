//! Divides a tessellated draw into runs, by what its control shader asks for.

use std::ops::Range;
use std::sync::Arc;

use super::{Pass, Rasterizer};
use crate::batch::{JOB_PRIMITIVES, Run};
use crate::commands::{Bindings, Draw};
use crate::front::{self, PatchRange, Patches, Piece};
use crate::scratch::no_room_for;
use crate::tessellation::PatchLayout;

/// A worker takes as many patches as fill this many words.
const LIST_WORDS: usize = 8 << 10;
/// How many such lists the control shader fills before their patches join the batch.
const LISTS_AT_ONCE: usize = 256;
/// Dividing a patch between jobs evaluates some vertices twice, so it may be this many times as large as a job.
const OVERSIZE: u32 = 4;

impl<'a> Pass<'a> {
    /// Adds the runs of one view of a draw.
    #[inline(never)]
    pub(super) fn divide_patches(
        &mut self,
        bindings: Bindings<'a>,
        draw: &Draw,
        strips: &[Range<u32>],
        layout: &PatchLayout,
        view: u32,
    ) {
        let shape = self.pipeline().shape;
        let step = ((LIST_WORDS / layout.set_words()).max(1) * layout.patches_per_set()) as u32;
        let mut lists = Vec::new();
        for instance in 0..draw.instance_count {
            let mut first_id = 0;
            for strip in strips {
                let total = shape.primitives(strip.len() as u32);
                for first in (0..total).step_by(step as usize) {
                    let count = step.min(total - first);
                    let piece = Piece { strip: strip.clone(), primitives: first..first + count };
                    lists.push(Patches {
                        view,
                        instance,
                        piece,
                        first_id,
                        primitives: Vec::new(),
                        words: Vec::new(),
                    });
                    first_id += count;
                    if lists.len() == LISTS_AT_ONCE {
                        self.control(bindings, draw, std::mem::take(&mut lists));
                        if self.is_abandoned() {
                            return;
                        }
                    }
                }
            }
        }
        self.control(bindings, draw, lists);
    }

    fn control(&mut self, bindings: Bindings<'a>, draw: &Draw, mut lists: Vec<Patches>) {
        let Rasterizer { host, batch, front_workers, .. } = &*self.rasterizer;
        let context = front::Context { host, batch, target: &self.target, spill: None };
        if front::control(&context, &mut lists, front_workers).is_err() {
            return self.abandon(no_room_for("the patches of a draw"));
        }
        let limit = self.pipeline().job_primitives;
        for patches in lists.into_iter().map(Arc::new) {
            let mut push = |range, part, primitives| {
                self.push_patches(
                    bindings,
                    draw,
                    PatchRange { patches: patches.clone(), range, part },
                    primitives,
                );
            };
            let (mut first, mut sum) = (0, 0);
            for (number, &count) in patches.primitives.iter().enumerate() {
                if sum > 0 && sum + count > limit {
                    push(first..number, None, sum);
                    (first, sum) = (number, 0);
                }
                if count <= OVERSIZE * limit {
                    sum += count;
                    continue;
                }
                for start in (0..count).step_by(limit as usize) {
                    let end = count.min(start + limit);
                    push(number..number + 1, Some(start..end), end - start);
                }
                first = number + 1;
            }
            if sum > 0 {
                push(first..patches.primitives.len(), None, sum);
            }
        }
    }

    fn push_patches(&mut self, bindings: Bindings<'a>, draw: &Draw, patches: PatchRange, primitives: u32) {
        if self.is_abandoned() || !self.make_room_for_run(bindings, draw, 0) {
            return;
        }
        let (pipeline, Patches { view, instance, words, .. }) = (self.pipeline(), &*patches.patches);
        let weight = (primitives * pipeline.amplification).min(JOB_PRIMITIVES);
        let bytes = primitives as usize * pipeline.general_primitive_bytes() + size_of_val(&words[..]);
        let batch = &mut self.rasterizer.batch;
        let run = Run {
            draw: batch.draws.len() as u32 - 1,
            view: *view,
            instances: *instance..*instance + 1,
            pieces: batch.patches.len()..batch.patches.len() + 1,
            first_primitive: 0,
        };
        batch.patches.push(patches);
        batch.push_run(run, weight, bytes);
    }
}
