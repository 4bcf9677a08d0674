//! The commands of a pass that have not run yet, divided into jobs for the front end.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use os::memory::reserve;
use runtime::Kernel;
use shader::{Error, Resources};

use crate::bins::{Bins, TILE_SHIFT};
use crate::bounds::Bounds;
use crate::chunk::Tag;
use crate::codegen::{FragmentKey, VertexKey};
use crate::commands::{Draw, VertexBuffer};
use crate::front::{PatchRange, Piece};
use crate::pipeline::Pipeline;
use crate::program::PrimitiveVariants;
use crate::scratch::Fallible;
use crate::state::{MAX_VERTEX_INPUTS, MAX_VIEWPORTS};
use crate::variants::Variant;
use crate::viewport::Frame;

/// The primitives of a job. Larger jobs share more vertices, and smaller ones spread better.
pub const JOB_PRIMITIVES: u32 = 4096;

/// A batch runs when its vertices and bins are expected to take this much memory.
const BATCH_BYTES: usize = 16 << 20;
const MAX_JOBS: usize = 512;
/// It also runs when the tables of its draws take this much.
const TABLE_BYTES: usize = 16 << 20;
/// Those tables get room for this many draws at a time.
const DRAWS_AT_ONCE: usize = 32;

/// A draw, with the positions in the batch's tables of all that it has bound.
#[derive(Clone, Copy)]
pub struct DrawRecord {
    pub draw: Draw,
    pub resources: Resources,
    pub bound: Bound,
}

#[derive(Clone, Copy, Default)]
pub struct Bound {
    pub pipeline: u32,
    pub vertex_variant: u32,
    pub fragment_variant: u32,
    /// Only a program with stages between those two has them.
    pub primitive_variants: u32,
    pub first_frame: u32,
    pub frame_count: u32,
    /// There is one for each binding of the vertex variant's key.
    pub first_vertex_buffer: u32,
}

/// The same primitives of one draw, for some instances in one view.
pub struct Run {
    pub draw: u32,
    pub view: u32,
    /// Counted from the draw's first.
    pub instances: Range<u32>,
    /// Among the batch's pieces or, for a tessellated draw, its patches.
    pub pieces: Range<usize>,
    pub first_primitive: u32,
}

/// A clear inside the pass.
#[derive(Clone)]
pub struct Fill {
    pub attachment: usize,
    pub texel: [u32; 4],
    pub bounds: Bounds,
    pub layers: Range<u32>,
}

/// Each job fills the chunk of the same number.
pub enum Job {
    Runs { runs: Range<usize>, alone: bool },
    Fill(Fill),
}

#[derive(Default)]
pub struct Batch {
    pub pipelines: Vec<Pipeline>,
    pub vertex_variants: Vec<Arc<Variant<VertexKey>>>,
    pub fragment_variants: Vec<Arc<Variant<FragmentKey>>>,
    /// Fragment variants that are to be compiled beside the front end, as each was first bound.
    pub to_compile: Vec<Bound>,
    pub primitive_variants: Vec<PrimitiveVariants>,
    pub frames: Vec<Frame>,
    pub vertex_buffers: Vec<VertexBuffer>,
    pub draws: Vec<DrawRecord>,
    pub pieces: Vec<Piece>,
    pub patches: Vec<PatchRange>,
    pub runs: Vec<Run>,
    pub jobs: Vec<Job>,
    /// Whether any draw runs fragment code.
    pub shades: bool,
    /// Whether any fragment code has work that is worth spreading over threads in a small area.
    pub greatest_cost: u32,
    pub has_ordered_reads: bool,
    /// The first reason that a draw was left out.
    pub error: OnceLock<Error>,
    /// How much more the last job takes.
    room: u32,
    bytes: usize,
    /// How many draws the tables are known to have room for.
    reserved_draws: usize,
}

impl Batch {
    pub fn clear(&mut self) {
        self.pipelines.clear();
        self.vertex_variants.clear();
        self.fragment_variants.clear();
        self.to_compile.clear();
        self.primitive_variants.clear();
        self.frames.clear();
        self.vertex_buffers.clear();
        self.draws.clear();
        self.pieces.clear();
        self.patches.clear();
        self.has_ordered_reads = false;
        self.runs.clear();
        self.jobs.clear();
        (self.shades, self.greatest_cost, self.room, self.bytes) = (false, 0, 0, 0);
        self.reserved_draws = 0;
    }

    /// Makes room for a draw and all that it binds. Says no if the tables may not grow, or cannot.
    #[inline]
    pub fn make_room_for_draw(&mut self) -> bool {
        self.draws.len() < self.reserved_draws
            || self.table_bytes() < TABLE_BYTES && self.reserve_draws().is_ok()
    }

    fn table_bytes(&self) -> usize {
        size_of_val(&self.draws[..])
            + size_of_val(&self.pipelines[..])
            + size_of_val(&self.frames[..])
            + size_of_val(&self.vertex_buffers[..])
    }

    fn reserve_draws(&mut self) -> Fallible {
        reserve(&mut self.pipelines, DRAWS_AT_ONCE)?;
        reserve(&mut self.vertex_variants, DRAWS_AT_ONCE)?;
        reserve(&mut self.fragment_variants, DRAWS_AT_ONCE)?;
        reserve(&mut self.to_compile, DRAWS_AT_ONCE)?;
        reserve(&mut self.primitive_variants, DRAWS_AT_ONCE)?;
        reserve(&mut self.frames, DRAWS_AT_ONCE * MAX_VIEWPORTS)?;
        reserve(&mut self.vertex_buffers, DRAWS_AT_ONCE * MAX_VERTEX_INPUTS)?;
        reserve(&mut self.draws, DRAWS_AT_ONCE)?;
        self.reserved_draws = self.draws.len() + DRAWS_AT_ONCE;
        Ok(())
    }

    /// Makes room for a job, and for a run of so many pieces. Says no if the batch may not grow, or cannot.
    #[inline]
    pub fn make_room_for_job(&mut self, pieces: usize) -> bool {
        self.bytes < BATCH_BYTES
            && self.jobs.len() < MAX_JOBS
            && reserve(&mut self.jobs, 1).is_ok()
            && reserve(&mut self.runs, 1).is_ok()
            && reserve(&mut self.pieces, pieces).is_ok()
            && reserve(&mut self.patches, 1).is_ok()
    }

    pub fn push_fill(&mut self, fill: Fill) {
        self.bytes += Bins::rectangle_bytes(fill.bounds.cells(TILE_SHIFT)) * fill.layers.len();
        self.jobs.push(Job::Fill(fill));
    }

    /// How many instances, each of this weight, the next run should have.
    #[inline]
    pub fn instances_that_fit(&self, weight: u32) -> u32 {
        (if self.room >= weight { self.room } else { JOB_PRIMITIVES } / weight).max(1)
    }

    /// Adds a run of the last draw. The weight counts primitives; `bytes` is the memory that they are expected to take.
    #[inline]
    pub fn push_run(&mut self, run: Run, weight: u32, bytes: usize) {
        self.runs.push(run);
        self.bytes += bytes;
        let runs_alone = self.pipelines.last().is_some_and(|pipeline| pipeline.runs_alone);
        match self.jobs.last_mut() {
            Some(Job::Runs { runs, alone }) if self.room >= weight => {
                runs.end += 1;
                *alone |= runs_alone;
            }
            _ => {
                self.jobs.push(Job::Runs { runs: self.runs.len() - 1..self.runs.len(), alone: runs_alone });
                self.room = JOB_PRIMITIVES;
            }
        }
        self.room = self.room.saturating_sub(weight);
    }

    #[inline]
    pub fn pipeline(&self, record: &DrawRecord) -> &Pipeline {
        &self.pipelines[record.bound.pipeline as usize]
    }

    #[inline]
    pub fn frames(&self, record: &DrawRecord) -> &[Frame] {
        &self.frames[record.bound.first_frame as usize..][..record.bound.frame_count as usize]
    }

    #[inline]
    pub fn frame(&self, record: &DrawRecord, tag: Tag) -> &Frame {
        &self.frames[record.bound.first_frame as usize + tag.viewport()]
    }

    /// Notes why there is no kernel, if there is none.
    #[inline]
    pub fn check<'k, S>(&self, kernel: &'k Result<Kernel<S>, Error>) -> Option<&'k Kernel<S>> {
        kernel.as_ref().inspect_err(|&error| _ = self.error.get_or_init(|| error.clone())).ok()
    }
}
