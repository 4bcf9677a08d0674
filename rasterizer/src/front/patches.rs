//! Tessellation, in two steps. Control shaders run as a draw is recorded. Their levels tell how much each
//! patch will grow, so the batch's jobs, which evaluate the patches, can be even and bounded.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use os::memory::{OutOfMemory, grow};

use super::cull::PADDING;
use super::{Context, Instance, Piece, Primitives, Worker, shade};
use crate::batch::Run;
use crate::chunk::Chunk;
use crate::codegen::{self, EvaluationArguments};
use crate::commands::Counter;
use crate::program::{CONTROL, EVALUATION};
use crate::scratch::Fallible;
use crate::simd::LANES;
use crate::tessellation::Tessellator;

/// Fewer patches than this are not worth waking a thread for.
const PATCHES_PER_WORKER: usize = 128;

/// Consecutive patches of one instance.
pub struct Patches {
    pub view: u32,
    pub instance: u32,
    pub piece: Piece,
    pub first_id: u32,
    /// How many primitives each becomes. Empty until the control shader has run.
    pub primitives: Vec<u32>,
    /// The sets of [`crate::tessellation::PatchLayout`].
    pub words: Vec<u32>,
}

/// What a run evaluates.
pub struct PatchRange {
    pub patches: Arc<Patches>,
    pub range: Range<usize>,
    /// Only these primitives, of a patch that is too large for one job.
    pub part: Option<Range<u32>>,
}

/// Runs the vertex and control shaders of the batch's last draw.
pub fn control(context: &Context, lists: &mut [Patches], workers: &[Mutex<Worker>]) -> Fallible {
    let total: usize = lists.iter().map(|patches| patches.piece.primitives.len()).sum();
    let count = total.div_ceil(PATCHES_PER_WORKER).min(lists.len());
    let (lists, failed) = (Mutex::new(lists.iter_mut()), AtomicBool::new(false));
    let next = || lists.lock().unwrap_or_else(PoisonError::into_inner).next();
    context.host.pool.run(count, &|number| {
        let mut worker = workers[number].lock().unwrap_or_else(PoisonError::into_inner);
        while let Some(patches) = next().filter(|_| !context.is_stopped()) {
            if worker.control(context, patches).is_err() {
                failed.store(true, Ordering::Relaxed);
            }
        }
    });
    if failed.into_inner() { Err(OutOfMemory) } else { Ok(()) }
}

impl Worker {
    /// The patches become no primitives if a stage has no code.
    fn control(&mut self, context: &Context, patches: &mut Patches) -> Fallible {
        let draw = context.batch.draws.len() as u32 - 1;
        let record = &context.batch.draws[draw as usize];
        let run = Run { draw, view: patches.view, instances: 0..0, pieces: 0..0, first_primitive: 0 };
        let pipeline = context.batch.pipeline(record);
        let instance = Instance { context, run: &run, record, pipeline, number: patches.instance };
        let Some(tessellator) = &pipeline.linked.tessellator else { return Ok(()) };
        let layout = &pipeline.linked.vertex_layout;
        let pieces = std::slice::from_ref(&patches.piece);
        self.assembled.assemble(&record.draw, &pipeline.shape, pieces, pipeline.exact_vertices)?;
        self.shaded.truncate(0);
        if !shade(instance, &self.assembled, layout.groups(), &mut self.shaded, &mut self.clip_positions)? {
            return Ok(());
        }
        let input = Primitives {
            layout,
            vertices: &self.shaded,
            size: pipeline.shape.size(),
            corners: &self.assembled.corners[..self.assembled.corners.len() - PADDING],
            strip_starts: &[],
            first_id: patches.first_id,
            id_step: 1,
        };
        let patch = &tessellator.patch;
        let kernel = instance.kernel(
            CONTROL,
            |all| &all.0,
            |compiler, scope, stage, keys| {
                codegen::compile_control(compiler, scope, stage, keys, layout, patch)
            },
        );
        let Some(kernel) = kernel else { return Ok(()) };
        let words = input.len().div_ceil(patch.patches_per_set()) * patch.set_words();
        patches.words = grow(|| bytemuck::try_zeroed_vec(words))?;
        grow(|| patches.primitives.try_reserve_exact(input.len()))?;
        let arguments = input.arguments(instance);
        // SAFETY: there are enough sets, the kernel keeps every index in range, and `Rasterizer::begin`
        // was promised that resources are valid.
        unsafe { kernel.call(&arguments, patches.words.as_mut_ptr().cast()) };
        pipeline.count(Counter::VertexInvocations, self.assembled.count as u64);
        pipeline.count(Counter::ControlPatches, input.len() as u64);
        let levels = (0..input.len()).map(|number| tessellator.levels(&patches.words[patch.start(number)..]));
        patches.primitives.extend(levels.map(|levels| levels.map_or(0, |levels| levels.primitives())));
        Ok(())
    }

    /// Tessellates the patches of a run, unless the evaluation shader has no code.
    #[inline(never)]
    pub(super) fn evaluate(
        &mut self,
        instance: Instance,
        tessellator: &Tessellator,
        chunk: &mut Chunk,
    ) -> Fallible {
        let Instance { context, run, record, pipeline, .. } = instance;
        let PatchRange { patches, range, part } = &context.batch.patches[run.pieces.start];
        let (layout, size) = (&pipeline.linked.evaluation_layout, tessellator.mode.primitive_size());
        let kernel = instance.kernel(
            EVALUATION,
            |all| &all.1,
            |compiler, scope, stage, keys| {
                codegen::compile_evaluation(compiler, scope, stage, keys, tessellator, layout)
            },
        );
        let Some(kernel) = kernel else { return Ok(()) };
        self.pattern.reserve()?;
        for number in range.clone() {
            let words = &patches.words[tessellator.patch.start(number)..];
            let Some(levels) = tessellator.levels(words) else { continue };
            self.pattern.make(levels, tessellator.clockwise == pipeline.lower_left_origin);
            let mut pattern = &self.pattern;
            if let Some(part) = part {
                self.partial.reserve()?;
                self.partial.make_part(pattern, size * part.start as usize..size * part.end as usize);
                pattern = &self.partial;
            }
            let count = pattern.coordinates.len();
            self.shaded.truncate(0);
            let arguments = EvaluationArguments {
                resources: record.resources,
                patch: words.as_ptr(),
                coordinates: pattern.coordinates.as_ptr(),
                out: self.shaded.room(count.next_multiple_of(LANES) * layout.groups())?.as_mut_ptr(),
                count: count as u32,
                id: patches.first_id + number as u32,
                view: run.view,
            };
            // SAFETY: there is room for whole vectors, the kernel keeps every index within the patch, and
            // `Rasterizer::begin` was promised that resources are valid.
            unsafe { kernel.call(&arguments) };
            if context.is_stopped() {
                break;
            }
            self.shaded.advance(count * layout.groups());
            pipeline.count(Counter::EvaluationInvocations, count as u64);
            let output = Primitives {
                layout,
                vertices: &self.shaded,
                size,
                corners: &pattern.corners,
                strip_starts: &[],
                first_id: arguments.id,
                id_step: 0,
            };
            self.streams.run(instance, &output, chunk, &mut self.emitted)?;
        }
        Ok(())
    }
}
