//! What follows from a program and a state, worked out once for all the draws that share them.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::batch::JOB_PRIMITIVES;
use crate::codegen::{FragmentKey, Uniforms, VertexKey};
use crate::commands::{Counter, Counters};
use crate::depth::{Bias, EarlyDepth};
use crate::front::{Faces, Shape};
use crate::geometry::Amplifier;
use crate::program::Linked;
use crate::rules::{self, Plan};
use crate::state::{LineMode, Lines, PolygonMode, Rasterization, State, Topology};
use crate::tessellation::MAX_PATCH_SIZE;
use crate::tile::{ATTACHMENTS, Prices, TileLayout};
use crate::varyings::Varyings;

pub type Queries = SmallVec<[Arc<Counters>; 2]>;

pub struct Pipeline {
    pub linked: Arc<Linked>,
    pub shape: Shape,
    pub lower_left_origin: bool,
    /// The most primitives that the geometry shader makes of one.
    pub amplification: u32,
    /// How many primitives, before that, fill a job.
    pub job_primitives: u32,
    pub runs_alone: bool,
    pub feedback: bool,
    /// Its input attachments show all earlier primitives.
    pub ordered_reads: bool,
    pub rasterization: Rasterization,
    pub lines: Lines,
    pub faces: Faces,
    pub samples: usize,
    pub sample_mask: u32,
    /// Vertex code writes positions in the framebuffer, not the shader's outputs.
    pub projected: bool,
    pub exact_vertices: bool,
    pub smooth_lines: bool,
    pub plan: Plan,
    pub prices: Prices,
    pub early_depth: Option<EarlyDepth>,
    pub bias: Option<Bias>,
    /// The attachments that it may change, a bit for each.
    pub writes: u32,
    pub uniforms: Uniforms,
    pub queries: Queries,
}

impl Pipeline {
    pub fn new(
        linked: &Arc<Linked>,
        state: &State,
        layout: TileLayout,
        queries: &Queries,
        feedback: bool,
    ) -> (Self, VertexKey, FragmentKey) {
        let rasterization = state.rasterization;
        let projected = rules::projects_in_vertex_code(linked, state, feedback);
        let shape = Shape {
            topology: if linked.tessellator.is_some() {
                Topology::PatchList
            } else {
                state.assembly.topology
            },
            provoking_vertex: state.assembly.provoking_vertex,
            patch_size: state.tessellation.patch_control_points.min(MAX_PATCH_SIZE),
            adjacency: linked.stages.geometry.is_some(),
        };
        let draws_lines = match linked.primitive_size().unwrap_or(shape.size()) {
            3 => rasterization.polygon_mode == PolygonMode::Line,
            size => size == 2,
        };
        let smooth_lines = draws_lines && state.lines.mode == LineMode::Smooth;
        let counting = !queries.is_empty();
        let mut key = FragmentKey::new(linked, state, layout, smooth_lines, counting);
        let writes = (0..ATTACHMENTS).filter(|&index| key.writes(index)).map(|index| 1 << index).sum();
        let plan = rules::plan(linked, &mut key);
        // With several samples, the mask is applied along with coverage.
        let masked_out = layout.samples == 1 && state.multisample.sample_mask & 1 == 0;
        let draws_empty_stream = linked.amplifier.is_none() && rasterization.stream != 0;
        let discard = rasterization.discard || masked_out || draws_empty_stream;
        let amplification = linked.amplifier.as_ref().map_or(1, Amplifier::amplification);
        let pipeline = Self {
            linked: linked.clone(),
            shape,
            lower_left_origin: state.tessellation.lower_left_origin,
            amplification,
            job_primitives: (JOB_PRIMITIVES / amplification).max(jit::LANES as u32),
            runs_alone: rules::runs_alone(state, draws_lines),
            feedback,
            ordered_reads: linked.fragment_declarations.reads_input_attachments
                && (state.color.ordered_reads || state.depth_stencil.ordered_reads),
            rasterization: Rasterization { discard, ..rasterization },
            lines: state.lines,
            faces: Faces::new(&rasterization),
            samples: layout.samples,
            sample_mask: state.multisample.sample_mask,
            projected,
            exact_vertices: rules::needs_exact_vertices(linked, counting),
            smooth_lines,
            plan,
            prices: Prices::new(linked, &plan),
            early_depth: plan.early_depth.map(|test| EarlyDepth::new(test.compare, test.write, &layout)),
            bias: rasterization.depth_bias_enable.then(|| Bias::new(rasterization.depth_bias, &layout)),
            writes,
            uniforms: Uniforms::new(state),
            queries: queries.clone(),
        };
        (pipeline, VertexKey::new(linked, state, projected), key)
    }

    #[inline]
    pub fn varyings(&self) -> &Varyings {
        self.linked.varyings(self.smooth_lines)
    }

    /// The groups from one vertex of a chunk to the next.
    #[inline]
    pub fn vertex_groups(&self) -> usize {
        1 + self.varyings().groups()
    }

    /// The memory that a primitive which vertex code does not project is expected to take in a chunk.
    pub fn general_primitive_bytes(&self) -> usize {
        let captures: usize = self.linked.captures.iter().map(Vec::len).sum();
        let captured = if self.feedback { 3 * size_of::<u32>() * captures } else { 0 };
        (40 + 4 * 16 * self.vertex_groups() + captured) * self.amplification as usize
    }

    #[inline]
    pub fn count(&self, counter: Counter, amount: u64) {
        for query in &self.queries {
            query.add(counter, amount);
        }
    }
}
