//! The front end: from a job's draws to a chunk of binned triangles.

mod assembly;
mod clip;
mod cull;
mod emit;
mod exact;
mod fan;
mod homogeneous;
mod lines;
mod patches;
mod polygon;
mod primitives;
mod streams;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

pub use assembly::{Piece, Shape, find_strips};
pub use cull::{Faces, covered_span};
use os::memory::reserve;
pub use patches::{PatchRange, Patches, control};
pub use primitives::Primitives;
use runtime::{CacheScope, Compiler, Host, Kernel};
use shader::{Error, Stage, TextureKeys};

use crate::batch::{Batch, Bound, DrawRecord, Job, Run};
use crate::bins::TILE_SHIFT;
use crate::chunk::{Chunk, Progress, Tag};
use crate::codegen::{self, VertexArguments};
use crate::commands::Counter;
use crate::pipeline::Pipeline;
use crate::program::{PrimitiveVariant, PrimitiveVariants};
use crate::scratch::{Fallible, Spare};
use crate::simd::{Group, Isa, LANES, Vectorised, dispatch};
use crate::state::ProvokingVertex;
use crate::target::Target;
use crate::tessellation::Pattern;
use crate::tile::Packing;
use assembly::Assembled;
use cull::{Culling, PADDING, TriangleList};
use emit::Emitter;
use streams::Streams;

/// The memory that a worker keeps after a batch.
const KEPT_BYTES: usize = 4 << 20;

/// Draws what a chunk holds so far, after all that comes before it.
type Spill<'a> = &'a (dyn Fn(&Chunk) -> Fallible + Sync);

pub struct Context<'a> {
    pub host: &'a Host,
    pub batch: &'a Batch,
    pub target: &'a Target,
    /// Only a job that runs alone has it.
    pub spill: Option<Spill<'a>>,
}

impl Context<'_> {
    #[inline]
    fn is_stopped(&self) -> bool {
        self.host.monitor.is_stopped()
    }

    /// Draws and empties a chunk in the middle of its job, where that is possible.
    #[cold]
    fn spill(&self, chunk: &mut Chunk) -> Fallible {
        let Some(draw) = self.spill else { return Ok(()) };
        chunk.bin(|| self.is_stopped())?;
        draw(chunk)?;
        chunk.clear();
        Ok(())
    }
}

/// The working memory of one thread.
#[derive(Default)]
pub struct Worker {
    assembled: Assembled,
    /// For each eight projected vertices, their clip coordinates.
    clip_positions: Spare<[[f32; LANES]; 4]>,
    /// Vertices as the vertex shader wrote them.
    shaded: Spare<Group>,
    strip_starts: Vec<u32>,
    pattern: Pattern,
    /// Some primitives of that.
    partial: Pattern,
    streams: Streams,
    emitted: emit::Scratch,
}

/// One instance of a run.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub context: &'a Context<'a>,
    pub run: &'a Run,
    pub record: &'a DrawRecord,
    pub pipeline: &'a Pipeline,
    /// Counted from the draw's first.
    pub number: u32,
}

impl<'a> Instance<'a> {
    /// The code of one of the stages between the vertex shader and rasterization.
    fn kernel<S>(
        &self,
        stage: usize,
        pick: fn(&PrimitiveVariants) -> &PrimitiveVariant<S>,
        compile: impl FnOnce(&Compiler, &CacheScope, &Stage, Option<&TextureKeys>) -> Result<Kernel<S>, Error>,
    ) -> Option<&'a Kernel<S>> {
        let Context { host, batch, .. } = self.context;
        let variant =
            pick(&batch.primitive_variants[self.record.bound.primitive_variants as usize]).as_ref()?;
        let stage = self.pipeline.linked.stages.primitive_stages()[stage]?;
        batch.check(variant.code.kernel(0, || {
            compile(&host.compiler, &self.pipeline.linked.scope, stage, variant.textures.as_ref())
        }))
    }
}

/// Fills the chunk of each job that need not run alone.
pub fn run(context: &Context, chunks: &mut [Chunk], workers: &[Mutex<Worker>]) {
    let count =
        context.batch.jobs.iter().filter(|job| matches!(job, Job::Runs { alone: false, .. })).count().max(1);
    let jobs = Mutex::new(context.batch.jobs.iter().zip(chunks));
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let (pool, compiled) = (&context.host.pool, AtomicUsize::new(0));
    let to_compile = if pool.threads() > 1 { &context.batch.to_compile[..] } else { &[] };
    pool.run(count + to_compile.len(), &|number| {
        while let Some(bound) = to_compile.get(compiled.fetch_add(1, Ordering::Relaxed)) {
            if !context.is_stopped() {
                compile_ahead(context, bound);
            }
        }
        let mut worker = workers[number].lock().unwrap_or_else(PoisonError::into_inner);
        while let Some((job, chunk)) = next() {
            chunk.progress = match job {
                Job::Runs { alone: true, .. } => Progress::Waiting,
                _ => worker.run_job(context, job, chunk).map_or(Progress::Failed, |()| Progress::Filled),
            };
        }
        worker.trim();
    });
}

/// Fills one chunk on this thread.
pub fn run_alone(context: &Context, job: &Job, chunk: &mut Chunk, worker: &Mutex<Worker>) -> Fallible {
    let (_mode, mut worker) =
        (jit::FloatMode::standard(), worker.lock().unwrap_or_else(PoisonError::into_inner));
    let outcome = worker.run_job(context, job, chunk);
    worker.trim();
    outcome
}

/// Any fragments can be packed as quads.
fn compile_ahead(Context { host, batch, .. }: &Context, bound: &Bound) {
    let variant = &batch.fragment_variants[bound.fragment_variant as usize];
    let linked = &batch.pipelines[bound.pipeline as usize].linked;
    variant.code.kernel(Packing::Quads as usize, || {
        codegen::compile_fragment(&host.compiler, linked, variant, Packing::Quads)
    });
}

impl Worker {
    fn trim(&mut self) {
        if self.assembled.bytes() + self.clip_positions.bytes() + self.shaded.bytes() + self.streams.bytes()
            > KEPT_BYTES
        {
            *self = Self::default();
        }
    }

    fn run_job(&mut self, context: &Context, job: &Job, chunk: &mut Chunk) -> Fallible {
        chunk.clear();
        match job {
            _ if context.is_stopped() => Ok(()),
            Job::Fill(fill) => {
                let mut layers = fill.layers.clone().filter(|&layer| context.target.renders(layer));
                layers.try_for_each(|layer| chunk.bins.add_rectangle(layer, fill.bounds.cells(TILE_SHIFT)))
            }
            Job::Runs { runs, .. } => {
                dispatch(Runs { worker: self, context, runs: &context.batch.runs[runs.clone()], chunk })
            }
        }
    }

    #[inline(always)]
    fn run<I: Isa>(&mut self, context: &Context, run: &Run, chunk: &mut Chunk) -> Fallible {
        let record = &context.batch.draws[run.draw as usize];
        let pipeline = context.batch.pipeline(record);
        if let Some(tessellator) = &pipeline.linked.tessellator {
            let instance = Instance { context, run, record, pipeline, number: run.instances.start };
            return self.evaluate(instance, tessellator, chunk);
        }
        let pieces = &context.batch.pieces[run.pieces.clone()];
        self.assembled.assemble(&record.draw, &pipeline.shape, pieces, pipeline.exact_vertices)?;
        pipeline.count(Counter::VertexInvocations, (self.assembled.count * run.instances.len()) as u64);
        for number in run.instances.clone().take_while(|_| !context.is_stopped()) {
            let instance = Instance { context, run, record, pipeline, number };
            if pipeline.projected {
                self.run_projected::<I>(instance, chunk)?;
            } else {
                self.run_general(instance, pieces, chunk)?;
            }
        }
        Ok(())
    }

    /// Plain triangles go straight into the chunk.
    #[inline(always)]
    fn run_projected<I: Isa>(&mut self, instance: Instance, chunk: &mut Chunk) -> Fallible {
        let Instance { context, run, record, pipeline, .. } = instance;
        let (base, stride, kept) = (chunk.vertices.len(), pipeline.vertex_groups(), chunk.triangles.len());
        if !shade(instance, &self.assembled, stride, &mut chunk.vertices, &mut self.clip_positions)? {
            return Ok(());
        }
        let list =
            TriangleList { corners: &self.assembled.corners, base: base as u32, stride: stride as u32 };
        pipeline.count(Counter::PrimitivesGenerated(0), list.len() as u64);
        if !pipeline.rasterization.discard {
            pipeline.count(Counter::ClippingInvocations, list.len() as u64);
            pipeline.count(Counter::ClippingPrimitives, list.len() as u64);
            let culling = Culling {
                tag: Tag::new(run.draw, 0),
                scissor: context.batch.frames(record)[0].scissor,
                multisampled: pipeline.samples > 1,
                provoking_last: pipeline.shape.provoking_vertex == ProvokingVertex::Last,
                faces: pipeline.faces,
            };
            chunk.set_layer(run.view)?;
            let mut next = 0;
            loop {
                next = cull::cull::<I, true>(list, next, &culling, chunk)?;
                if next == list.len() {
                    break;
                }
                let emitter = Emitter::new(instance, chunk, &mut self.emitted);
                primitives::fill_projected(emitter, list, next, self.clip_positions.storage())?;
                next += 1;
            }
        }
        if chunk.triangles.len() == kept {
            chunk.vertices.truncate(base);
        }
        Ok(())
    }

    /// Everything else passes as lists of shaded vertices and primitives.
    fn run_general(&mut self, instance: Instance, pieces: &[Piece], chunk: &mut Chunk) -> Fallible {
        let (pipeline, corners) = (instance.pipeline, &self.assembled.corners);
        let layout = &pipeline.linked.vertex_layout;
        self.shaded.truncate(0);
        if !shade(instance, &self.assembled, layout.groups(), &mut self.shaded, &mut self.clip_positions)? {
            return Ok(());
        }
        self.strip_starts.clear();
        if pipeline.shape.is_line_strip() {
            let next_start = |start: &mut u32, piece: &Piece| {
                Some(std::mem::replace(start, *start + piece.primitives.len() as u32))
            };
            reserve(&mut self.strip_starts, pieces.len())?;
            self.strip_starts.extend(pieces.iter().scan(0, next_start));
        }
        let primitives = Primitives {
            layout,
            vertices: &self.shaded,
            size: pipeline.shape.size(),
            corners: &corners[..corners.len() - PADDING],
            strip_starts: &self.strip_starts,
            first_id: instance.run.first_primitive,
            id_step: 1,
        };
        self.streams.run(instance, &primitives, chunk, &mut self.emitted)
    }
}

/// Runs vertex code, which appends `stride` groups to `out` for each vertex.
/// Says whether there is code, and it was not stopped.
#[inline(always)]
fn shade(
    instance: Instance,
    assembled: &Assembled,
    stride: usize,
    out: &mut Spare<Group>,
    clip_positions: &mut Spare<[[f32; LANES]; 4]>,
) -> Fallible<bool> {
    let Instance { context: Context { host, batch, .. }, run, record, pipeline, number } = instance;
    let variant = &batch.vertex_variants[record.bound.vertex_variant as usize];
    let buffers =
        &batch.vertex_buffers[record.bound.first_vertex_buffer as usize..][..variant.key.streams.len()];
    let checked = !variant.key.stays_within(buffers, assembled.greatest);
    let compile = || codegen::compile_vertex(&host.compiler, &pipeline.linked, variant, checked);
    let Some(kernel) = batch.check(variant.code.kernel(usize::from(checked), compile)) else {
        return Ok(false);
    };
    let (draw, vectors) = (&record.draw, assembled.count.div_ceil(LANES));
    let arguments = VertexArguments {
        resources: record.resources,
        buffers: buffers.as_ptr(),
        vertices: assembled.vertices[..vectors * LANES].as_ptr(),
        out: out.room(vectors * LANES * stride)?.as_mut_ptr(),
        clip_positions: clip_positions.room(vectors)?.as_mut_ptr(),
        transform: batch.frames(record)[0].transform,
        count: assembled.count as u32,
        instance: number,
        first_instance: draw.first_instance,
        base_vertex: if draw.indices.is_some() { draw.vertex_offset as u32 } else { draw.first },
        draw_index: draw.draw_index,
        view: run.view,
    };
    // SAFETY: the lists have room for whole vectors, fetches are checked here or in the kernel, and
    // `Rasterizer::begin` was promised that resources are valid.
    unsafe { kernel.call(&arguments) };
    out.advance(assembled.count * stride);
    Ok(!instance.context.is_stopped())
}

struct Runs<'a> {
    worker: &'a mut Worker,
    context: &'a Context<'a>,
    runs: &'a [Run],
    chunk: &'a mut Chunk,
}

impl Vectorised<Fallible> for Runs<'_> {
    #[inline(always)]
    fn run<I: Isa>(self) -> Fallible {
        for run in self.runs {
            self.worker.run::<I>(self.context, run, self.chunk)?;
        }
        self.chunk.bin(|| self.context.is_stopped())
    }
}
