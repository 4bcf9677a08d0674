//! A render pass instance that is being executed.

mod patches;
mod run;

use std::ops::Range;
use std::ptr;
use std::sync::{Arc, Mutex};

use runtime::Host;
use shader::{Error, TextureKeys};

use crate::batch::{Batch, Bound, DrawRecord, Fill, Run};
use crate::codegen::{FragmentKey, VertexKey};
use crate::commands::*;
use crate::front::{self, Piece};
use crate::pipeline::{Pipeline, Queries};
use crate::rules;
use crate::scratch::{capacity_bytes, no_room_for};
use crate::state::{MAX_COLOR_ATTACHMENTS, MAX_VIEWPORTS, Multisample, Viewport};
use crate::target::{self, Resolvers, Target};
use crate::tile::layout::standard_locations;
use crate::tile::{DEPTH, Goal, STENCIL, TileLayout, Tiles};
use crate::viewport::Frame;

/// What starting on an instance costs, in primitives.
const INSTANCE_WEIGHT: u32 = 16;
/// The memory that the list of a draw's strips keeps after a pass.
const KEPT_STRIP_BYTES: usize = 4 << 20;

/// Executes passes. It keeps working memory from one to the next, so a queue owns one.
pub struct Rasterizer {
    host: Arc<Host>,
    batch: Batch,
    chunks: run::Chunks,
    front_workers: Vec<Mutex<front::Worker>>,
    tiles: Tiles,
    resolvers: Resolvers,
    strips: Vec<Range<u32>>,
}

impl Rasterizer {
    pub fn new(host: Arc<Host>) -> Self {
        let threads = host.pool.threads();
        Self {
            host,
            batch: Batch::default(),
            chunks: run::Chunks::default(),
            front_workers: std::iter::repeat_with(Mutex::default).take(threads).collect(),
            tiles: Tiles::new(threads),
            resolvers: Resolvers::default(),
            strips: Vec::new(),
        }
    }

    /// Starts a pass. Its commands take effect by the time that it is flushed or ended.
    ///
    /// # Safety
    /// The surfaces of `info`, and all that the resources of the pass's draws point to, must stay
    /// valid until the pass ends. Nothing else may use the render area of an attachment meanwhile.
    pub unsafe fn begin<'a>(&'a mut self, info: &PassInfo) -> Pass<'a> {
        self.batch.clear();
        let target = Target::new(&self.host.compiler, info, &self.batch.error);
        Pass {
            rasterizer: self,
            target,
            current: None,
            queries: Queries::new(),
            feedback: None,
            failure: None,
        }
    }
}

/// A pass between its beginning and its end.
pub struct Pass<'a> {
    rasterizer: &'a mut Rasterizer,
    target: Target,
    current: Option<Current<'a>>,
    queries: Queries,
    feedback: Option<[FeedbackBuffer; MAX_STREAMS]>,
    /// Why the rest of the pass is left out.
    failure: Option<Error>,
}

/// What the last draw had bound, and what was derived from that.
struct Current<'a> {
    bindings: Bindings<'a>,
    bound: Bound,
    vertex_key: VertexKey,
    fragment_key: FragmentKey,
    /// Of the vertex and the fragment stage.
    textures: [TextureKeys; 2],
}

/// Some of a draw's primitives.
struct Part {
    view: u32,
    instances: Range<u32>,
    first_primitive: u32,
    primitives: u32,
}

impl<'a> Pass<'a> {
    pub fn draw(&mut self, bindings: Bindings<'a>, draw: &Draw) {
        if draw.count == 0 || draw.instance_count == 0 || self.is_abandoned() {
            return;
        }
        self.prepare_for(&bindings);
        let mut strips = std::mem::take(&mut self.rasterizer.strips);
        if front::find_strips(draw, bindings.state.assembly.primitive_restart, &mut strips).is_err() {
            return self.abandon(no_room_for("the strips of a draw"));
        }
        if !self.make_room(Batch::make_room_for_draw) {
            return;
        }
        self.record(bindings, draw);
        let pipeline = self.pipeline();
        let primitives: u32 = strips.iter().map(|strip| pipeline.shape.primitives(strip.len() as u32)).sum();
        let seen = !pipeline.rasterization.discard || pipeline.linked.front_writes_memory();
        if !self.queries.is_empty() {
            let copies =
                u64::from(draw.instance_count) * u64::from(self.target.view_mask.count_ones().max(1));
            let vertices: u64 = strips.iter().map(|strip| strip.len() as u64).sum();
            pipeline.count(Counter::InputVertices, copies * vertices);
            pipeline.count(Counter::InputPrimitives, copies * u64::from(primitives));
        }
        if primitives > 0 && (seen || !self.queries.is_empty() || self.feedback.is_some()) {
            let mut views = self.target.view_mask.max(1);
            while views != 0 && !self.is_abandoned() {
                let view = views.trailing_zeros();
                match &bindings.program.linked.tessellator {
                    None => self.divide(bindings, draw, &strips, primitives, view),
                    Some(tessellator) => {
                        self.divide_patches(bindings, draw, &strips, &tessellator.patch, view)
                    }
                }
                views &= views - 1;
            }
        }
        self.rasterizer.strips = strips;
    }

    /// Runs what must be complete before a draw can join the batch.
    #[inline]
    fn prepare_for(&mut self, bindings: &Bindings) {
        if self.target.has_pending_clears
            && bindings.program.linked.fragment_declarations.reads_input_attachments
        {
            self.flush();
        }
        if !self.current.as_ref().is_some_and(|current| ptr::eq(current.bindings.state, bindings.state)) {
            self.place_samples(&bindings.state.multisample);
        }
    }

    #[inline]
    fn is_abandoned(&self) -> bool {
        self.failure.is_some() || self.rasterizer.host.monitor.is_stopped()
    }

    fn abandon(&mut self, cause: Error) {
        self.failure.get_or_insert(cause);
    }

    /// Runs the batch if `attempt` finds no room in it. Says whether the pass goes on.
    #[inline(always)]
    fn make_room(&mut self, attempt: impl Fn(&mut Batch) -> bool) -> bool {
        if attempt(&mut self.rasterizer.batch) {
            return true;
        }
        self.run(Goal::Progress);
        if !attempt(&mut self.rasterizer.batch) {
            self.abandon(no_room_for("the commands of a render pass"));
        }
        !self.is_abandoned()
    }

    /// As [`Self::make_room`], for a run of the last draw.
    #[inline]
    fn make_room_for_run(&mut self, bindings: Bindings<'a>, draw: &Draw, pieces: usize) -> bool {
        if !self.make_room(|batch| batch.make_room_for_job(pieces)) {
            return false;
        }
        if self.current.is_none() {
            if !self.make_room(Batch::make_room_for_draw) {
                return false;
            }
            self.record(bindings, draw);
        }
        true
    }

    /// All draws of a batch have the same samples.
    fn place_samples(&mut self, state: &Multisample) {
        let layout = self.target.layout;
        let samples =
            if self.target.has_attachments() { layout.samples } else { target::sample_count(state.samples) };
        let locations =
            if state.custom_locations && samples > 1 { state.locations } else { standard_locations(samples) };
        if (samples, locations) != (layout.samples, layout.locations) {
            self.run(Goal::Progress);
            self.target.layout = TileLayout { samples, locations, ..layout };
        }
    }

    fn pipeline(&self) -> &Pipeline {
        let batch = &self.rasterizer.batch;
        &batch.pipelines[batch.pipelines.len() - 1]
    }

    /// Adds the runs of one view of a draw.
    #[inline]
    fn divide(
        &mut self,
        bindings: Bindings<'a>,
        draw: &Draw,
        strips: &[Range<u32>],
        primitives: u32,
        view: u32,
    ) {
        let pipeline = self.pipeline();
        // The stipple pattern runs on along a strip.
        let indivisible =
            pipeline.lines.stipple_enable && pipeline.shape.is_line_strip() && !pipeline.shape.adjacency;
        let (job_primitives, amplification) = (pipeline.job_primitives, pipeline.amplification);
        let limit = if indivisible { u32::MAX } else { job_primitives };
        let mut instance = 0;
        while instance < draw.instance_count {
            let mut instances = 1;
            if draw.instance_count > 1 && primitives <= job_primitives {
                let room =
                    self.rasterizer.batch.instances_that_fit(primitives * amplification + INSTANCE_WEIGHT);
                instances = room.min(draw.instance_count - instance);
            }
            let (mut first_primitive, mut cursor) = (0, (0, 0));
            while first_primitive < primitives {
                let count = limit.min(primitives - first_primitive);
                if !self.make_room_for_run(bindings, draw, strips.len().min(count as usize)) {
                    return;
                }
                let part = Part {
                    view,
                    instances: instance..instance + instances,
                    first_primitive,
                    primitives: count,
                };
                self.push_part(part, draw, strips, &mut cursor);
                first_primitive += count;
            }
            instance += instances;
        }
    }

    /// The cursor is a strip and a primitive in it, and moves past the part.
    #[inline]
    fn push_part(&mut self, part: Part, draw: &Draw, strips: &[Range<u32>], cursor: &mut (usize, u32)) {
        let pipeline = self.pipeline();
        let vertex_bytes = 16 * pipeline.vertex_groups();
        let primitive_bytes = match (pipeline.projected, draw.indices.is_some()) {
            (true, true) => 20 + vertex_bytes * 5 / 8,
            (true, false) => 20 + vertex_bytes * 3,
            (false, _) => pipeline.general_primitive_bytes(),
        };
        let (shape, amplification, batch) =
            (pipeline.shape, pipeline.amplification, &mut self.rasterizer.batch);
        let (first_piece, mut wanted) = (batch.pieces.len(), part.primitives);
        while wanted > 0 {
            let strip = strips[cursor.0].clone();
            let total = shape.primitives(strip.len() as u32);
            let end = total.min(cursor.1.saturating_add(wanted));
            if end > cursor.1 {
                batch.pieces.push(Piece { strip, primitives: cursor.1..end });
            }
            wanted -= end - cursor.1;
            *cursor = if end == total { (cursor.0 + 1, 0) } else { (cursor.0, end) };
        }
        let Part { view, instances, first_primitive, primitives } = part;
        let weight = (primitives * amplification)
            .saturating_add(INSTANCE_WEIGHT)
            .saturating_mul(instances.len() as u32);
        let bytes = primitives as usize * instances.len() * primitive_bytes;
        let (draw, pieces) = (batch.draws.len() as u32 - 1, first_piece..batch.pieces.len());
        batch.push_run(Run { draw, view, instances, pieces, first_primitive }, weight, bytes);
    }

    /// Adds a draw to the batch's table, with whatever changed since the last one.
    #[inline]
    fn record(&mut self, bindings: Bindings<'a>, draw: &Draw) {
        let same_pipeline = |current: &Current| {
            ptr::eq(current.bindings.program, bindings.program)
                && ptr::eq(current.bindings.state, bindings.state)
        };
        let fresh = !self.current.as_ref().is_some_and(same_pipeline);
        if fresh {
            self.current = Some(self.derive(bindings));
        }
        let (Some(current), batch) = (&mut self.current, &mut self.rasterizer.batch) else { return };
        if fresh || !ptr::eq(current.bindings.viewports, bindings.viewports) {
            current.bind_viewports(&bindings, &self.target, batch);
        }
        if fresh || !ptr::eq(current.bindings.vertex_buffers, bindings.vertex_buffers) {
            current.bound.first_vertex_buffer = batch.vertex_buffers.len() as u32;
            let buffer =
                |binding: u32| bindings.vertex_buffers.get(binding as usize).copied().unwrap_or_default();
            batch
                .vertex_buffers
                .extend(current.vertex_key.streams.iter().map(|stream| buffer(stream.binding)));
        }
        if fresh || current.bindings.resources.tables != bindings.resources.tables {
            current.bind_textures(&bindings, fresh, batch);
        }
        current.bindings = bindings;
        batch.draws.push(DrawRecord { draw: *draw, resources: bindings.resources, bound: current.bound });
    }

    fn derive(&mut self, bindings: Bindings<'a>) -> Current<'a> {
        let (linked, batch) = (&bindings.program.linked, &mut self.rasterizer.batch);
        let (pipeline, vertex_key, fragment_key) =
            Pipeline::new(linked, bindings.state, self.target.layout, &self.queries, self.feedback.is_some());
        batch.shades |= pipeline.plan.shades;
        batch.has_ordered_reads |= pipeline.ordered_reads;
        batch.greatest_cost = batch.greatest_cost.max(linked.fragment_usage.cost);
        batch.pipelines.push(pipeline);
        let bound = Bound { pipeline: batch.pipelines.len() as u32 - 1, ..Bound::default() };
        Current { bindings, bound, vertex_key, fragment_key, textures: Default::default() }
    }

    pub fn clear(&mut self, clear: &Clear) {
        let attachment = match clear.attachment {
            AttachmentIndex::Color(index) if (index as usize) < MAX_COLOR_ATTACHMENTS => index as usize,
            AttachmentIndex::Color(_) => return,
            AttachmentIndex::Depth => DEPTH,
            AttachmentIndex::Stencil => STENCIL,
        };
        let Some(format) = self.target.layout.formats[attachment] else { return };
        if !self.make_room(|batch| batch.make_room_for_job(0)) {
            return;
        }
        let texel = match sampling::transfer::pack_texel(&self.rasterizer.host.compiler, format, clear.value)
        {
            Ok(texel) => texel,
            Err(error) => return drop(self.rasterizer.batch.error.set(error)),
        };
        self.rasterizer.batch.push_fill(Fill {
            attachment,
            texel,
            bounds: self.target.area.intersect(clear.rect.into()),
            layers: match self.target.view_mask {
                0 => {
                    clear.first_layer
                        ..clear.first_layer.saturating_add(clear.layer_count).min(self.target.layers)
                }
                _ => 0..self.target.layers,
            },
        });
    }

    /// Completes all earlier commands: attachment memory, stores and counters become current.
    /// This is what any barrier inside a pass means.
    pub fn flush(&mut self) {
        self.run(Goal::Current);
    }

    /// Names the queries that later draws count towards.
    pub fn set_queries(&mut self, active: &[Arc<Counters>]) {
        self.queries = active.iter().cloned().collect();
        self.current = None;
    }

    pub fn begin_feedback(&mut self, buffers: [FeedbackBuffer; MAX_STREAMS]) {
        self.feedback = Some(buffers);
        self.current = None;
    }

    /// Returns the offset that each buffer has reached.
    pub fn end_feedback(&mut self) -> [usize; MAX_STREAMS] {
        self.run(Goal::Progress);
        self.feedback.take().unwrap_or_default().map(|buffer| buffer.offset)
    }

    /// Completes the pass. An error says why a draw or a resolve was left out.
    pub fn end(mut self) -> Result<(), Error> {
        let prepared =
            self.target.prepare_resolves(&self.rasterizer.host.compiler, &mut self.rasterizer.resolvers);
        self.run(Goal::End);
        if capacity_bytes(&self.rasterizer.strips) > KEPT_STRIP_BYTES {
            self.rasterizer.strips = Vec::new();
        }
        self.rasterizer.batch.error.take().or(self.failure).map_or(prepared, Err)
    }
}

impl Current<'_> {
    fn bind_viewports(&mut self, bindings: &Bindings, target: &Target, batch: &mut Batch) {
        let none = [Viewport::default()];
        let viewports = if bindings.viewports.is_empty() { &none } else { bindings.viewports };
        let steered = bindings.program.linked.last_layout.word(shader::slot::VIEWPORT_INDEX).is_some();
        let viewports = &viewports[..viewports.len().min(if steered { MAX_VIEWPORTS } else { 1 })];
        (self.bound.first_frame, self.bound.frame_count) =
            (batch.frames.len() as u32, viewports.len() as u32);
        let (rasterization, is_fixed_point) =
            (&bindings.state.rasterization, target.layout.depth_scale().is_some());
        let frame = |viewport| Frame::new(viewport, rasterization, target.area, is_fixed_point);
        batch.frames.extend(viewports.iter().map(frame));
    }

    #[inline]
    fn bind_textures(&mut self, bindings: &Bindings, fresh: bool, batch: &mut Batch) {
        let (program, stages) = (bindings.program, &bindings.program.linked.stages);
        let mut changed = [fresh; 2];
        for (index, stage) in [Some(&stages.vertex), stages.fragment.as_ref()].into_iter().enumerate() {
            if let Some(stage) = stage.filter(|stage| stage.has_texture_keys()) {
                // SAFETY: `Rasterizer::begin` was promised that resources are valid.
                let keys = unsafe { stage.texture_keys(&bindings.resources) };
                changed[index] |= keys != self.textures[index];
                self.textures[index] = keys;
            }
        }
        if program.linked.has_primitive_stages() {
            self.bound.primitive_variants = batch.primitive_variants.len() as u32;
            // SAFETY: `Rasterizer::begin` was promised that resources are valid.
            batch.primitive_variants.push(unsafe { program.primitive_variants(&bindings.resources) });
        }
        if changed[0] {
            self.bound.vertex_variant = batch.vertex_variants.len() as u32;
            batch
                .vertex_variants
                .push(program.vertex_variants.get(&self.vertex_key, Some(&self.textures[0])));
        }
        if changed[1] {
            self.bound.fragment_variant = batch.fragment_variants.len() as u32;
            let variant = program.fragment_variants.get(&self.fragment_key, Some(&self.textures[1]));
            if variant.code.is_new() && rules::compiles_ahead(&batch.pipelines[self.bound.pipeline as usize])
            {
                batch.to_compile.push(self.bound);
            }
            batch.fragment_variants.push(variant);
        }
    }
}
