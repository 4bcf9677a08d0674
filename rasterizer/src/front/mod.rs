//! The front end: from a job's draws to a chunk of binned triangles.

mod assembly;
mod clip;
mod cull;
mod emit;
mod lines;
mod patches;
mod primitives;
mod streams;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

pub use assembly::{Piece, Shape, find_strips};
pub use cull::{Faces, covered_span};
pub use patches::{PatchRange, Patches, control};
pub use primitives::Primitives;
use shader::{Engine, Error, Kernel, Shelf, Stage, TextureKeys};

use crate::batch::{Batch, Bound, DrawRecord, Job, Run};
use crate::chunk::{Chunk, Spare, Tag};
use crate::codegen::{self, VertexArguments};
use crate::commands::Counter;
use crate::pipeline::Pipeline;
use crate::simd::{Group, Isa, LANES, Vectorised, dispatch};
use crate::state::ProvokingVertex;
use crate::target::Target;
use crate::tessellation::Pattern;
use crate::tile::{Packing, TILE_SHIFT};
use assembly::Assembled;
use cull::{Culling, PADDING, TriangleList};
use emit::Emitter;
use streams::Streams;

pub struct Context<'a> {
    pub engine: &'a Engine,
    pub batch: &'a Batch,
    pub target: &'a Target,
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
    fn kernel(
        &self,
        stage: usize,
        compile: impl FnOnce(&Engine, &Shelf, &Stage, Option<&TextureKeys>) -> Result<Kernel, Error>,
    ) -> Option<&'a Kernel> {
        let Context { engine, batch, .. } = self.context;
        let variant =
            batch.primitive_variants[self.record.bound.primitive_variants as usize][stage].as_ref()?;
        let stage = self.pipeline.linked.stages.primitive_stages()[stage]?;
        batch.check(
            variant
                .kernel(0, || compile(engine, &self.pipeline.linked.shelf, stage, variant.textures.as_ref())),
        )
    }
}

pub fn run(context: &Context, chunks: &mut [Chunk], workers: &[Mutex<Worker>]) {
    let count = context.batch.jobs.iter().filter(|job| matches!(job, Job::Runs(_))).count().max(1);
    let jobs = Mutex::new(context.batch.jobs.iter().zip(chunks));
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let (pool, compiled) = (context.engine.pool(), AtomicUsize::new(0));
    let to_compile = if pool.threads() > 1 { &context.batch.to_compile[..] } else { &[] };
    pool.run(count + to_compile.len(), &|number| {
        while let Some(bound) = to_compile.get(compiled.fetch_add(1, Ordering::Relaxed)) {
            compile_ahead(context, bound);
        }
        let mut worker = workers[number].lock().unwrap_or_else(PoisonError::into_inner);
        while let Some((job, chunk)) = next() {
            worker.run_job(context, job, chunk);
        }
    });
}

/// Any fragments can be packed as quads.
fn compile_ahead(Context { engine, batch, .. }: &Context, bound: &Bound) {
    let variant = &batch.fragment_variants[bound.fragment_variant as usize];
    let linked = &batch.pipelines[bound.pipeline as usize].linked;
    variant.kernel(Packing::Quads as usize, || {
        codegen::compile_fragment(engine, linked, variant, Packing::Quads)
    });
}

impl Worker {
    fn run_job(&mut self, context: &Context, job: &Job, chunk: &mut Chunk) {
        chunk.clear();
        match job {
            Job::Fill(fill) => {
                (chunk.tiles, chunk.layers) = (fill.bounds.cells(TILE_SHIFT), fill.layers.clone())
            }
            Job::Runs(runs) => {
                dispatch(Runs { worker: self, context, runs: &context.batch.runs[runs.clone()], chunk })
            }
        }
    }

    #[inline(always)]
    fn run<I: Isa>(&mut self, context: &Context, run: &Run, chunk: &mut Chunk) {
        let record = &context.batch.draws[run.draw as usize];
        let pipeline = context.batch.pipeline(record);
        if let Some(tessellator) = &pipeline.linked.tessellator {
            let instance = Instance { context, run, record, pipeline, number: run.instances.start };
            self.evaluate(instance, tessellator, chunk);
            return;
        }
        let pieces = &context.batch.pieces[run.pieces.clone()];
        self.assembled.assemble(&record.draw, &pipeline.shape, pieces, pipeline.exact_vertices);
        pipeline.count(Counter::VertexInvocations, (self.assembled.count * run.instances.len()) as u64);
        for number in run.instances.clone() {
            let instance = Instance { context, run, record, pipeline, number };
            if pipeline.projected {
                self.run_projected::<I>(instance, chunk);
            } else {
                self.run_general(instance, pieces, chunk);
            }
        }
    }

    /// Plain triangles go straight into the chunk.
    #[inline(always)]
    fn run_projected<I: Isa>(&mut self, instance: Instance, chunk: &mut Chunk) {
        let Instance { context, run, record, pipeline, .. } = instance;
        let (base, stride, kept) = (chunk.vertices.len(), pipeline.vertex_groups(), chunk.triangles.len());
        if !shade(instance, &self.assembled, stride, &mut chunk.vertices, &mut self.clip_positions) {
            return;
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
            chunk.set_layer(run.view);
            let mut next = 0;
            loop {
                next = cull::cull::<I>(list, next, &culling, chunk);
                if next == list.len() {
                    break;
                }
                let positions = self.clip_positions.room(0);
                primitives::clip_projected(
                    Emitter::new(instance, chunk, &mut self.emitted),
                    list,
                    next,
                    positions,
                );
                next += 1;
            }
        }
        if chunk.triangles.len() == kept {
            chunk.vertices.truncate(base);
        }
    }

    /// Everything else passes as lists of shaded vertices and primitives.
    fn run_general(&mut self, instance: Instance, pieces: &[Piece], chunk: &mut Chunk) {
        let (pipeline, corners) = (instance.pipeline, &self.assembled.corners);
        let layout = &pipeline.linked.vertex_layout;
        self.shaded.truncate(0);
        if !shade(instance, &self.assembled, layout.groups(), &mut self.shaded, &mut self.clip_positions) {
            return;
        }
        self.strip_starts.clear();
        if pipeline.shape.is_line_strip() {
            let next_start = |start: &mut u32, piece: &Piece| {
                Some(std::mem::replace(start, *start + piece.primitives.len() as u32))
            };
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
        self.streams.run(instance, &primitives, chunk, &mut self.emitted);
    }
}

/// Runs vertex code, which appends `stride` groups to `out` for each vertex. Fails if there is no code.
#[inline(always)]
fn shade(
    instance: Instance,
    assembled: &Assembled,
    stride: usize,
    out: &mut Spare<Group>,
    clip_positions: &mut Spare<[[f32; LANES]; 4]>,
) -> bool {
    let Instance { context: Context { engine, batch, .. }, run, record, pipeline, number } = instance;
    let variant = &batch.vertex_variants[record.bound.vertex_variant as usize];
    let buffers =
        &batch.vertex_buffers[record.bound.first_vertex_buffer as usize..][..variant.key.streams.len()];
    let checked = !variant.key.stays_within(buffers, assembled.greatest);
    let compile = || codegen::compile_vertex(engine, &pipeline.linked, variant, checked);
    let Some(kernel) = batch.check(variant.kernel(usize::from(checked), compile)) else { return false };
    let (draw, vectors) = (&record.draw, assembled.count.div_ceil(LANES));
    let arguments = VertexArguments {
        resources: record.resources,
        buffers: buffers.as_ptr(),
        vertices: assembled.vertices[..vectors * LANES].as_ptr(),
        out: out.room(vectors * LANES * stride).as_mut_ptr(),
        clip_positions: clip_positions.room(vectors).as_mut_ptr(),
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
    unsafe { kernel.call(&[&raw const arguments as u64]) };
    out.advance(assembled.count * stride);
    true
}

struct Runs<'a> {
    worker: &'a mut Worker,
    context: &'a Context<'a>,
    runs: &'a [Run],
    chunk: &'a mut Chunk,
}

impl Vectorised for Runs<'_> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        for run in self.runs {
            self.worker.run::<I>(self.context, run, self.chunk);
        }
        self.chunk.bin();
    }
}
