//! What follows from a program and a state, worked out once for all the draws that share them.

mod cost_model;
mod depth;
mod rules;
mod stencil;
mod topology;

use std::sync::Arc;

pub use cost_model::{FragmentCounts, pays_to_widen};
pub use depth::{Bias, EarlyDepth};
pub use rules::FragmentPlan;
use smallvec::SmallVec;
pub use stencil::EarlyStencil;
pub use topology::{Assembler, Faces};

use crate::api::{Counter, Counters, LineMode, Lines, PolygonMode, Rasterization, ShadingRate, State};
use crate::layout::{ATTACHMENTS, DEPTH, STENCIL, TileLayout, Uniforms, Varyings};
use crate::program::{FragmentKey, GeometryInfo, Shaders, VertexKey};
use crate::simd::Group;
use crate::tessellation::MAX_PATCH_SIZE;
use cost_model::CostModel;

/// The most primitives of a job, if their shaders are short. Larger jobs share more vertices, and smaller ones spread better.
pub const JOB_PRIMITIVES: u32 = 4096;
/// A shader of this cost takes about as long for a primitive as all the rest of the front end.
const PRIMITIVE_COST: u32 = 256;
const HEAVIEST_SHADER: u32 = 32;

pub type Queries = SmallVec<[Arc<Counters>; 2]>;

pub struct Pipeline {
    pub shaders: Arc<Shaders>,
    pub assembler: Assembler,
    pub lower_left_origin: bool,
    /// The most primitives that the geometry shader makes of one.
    pub amplification: u32,
    /// How many plain primitives one is worth, before that, and how many fill the largest job.
    pub primitive_weight: u32,
    pub job_primitives: u32,
    pub runs_alone: bool,
    pub compiles_early: bool,
    pub is_repeatable: bool,
    pub feedback: bool,
    /// Its input attachments show all earlier primitives.
    pub ordered_reads: bool,
    pub rasterization: Rasterization,
    pub lines: Lines,
    pub faces: Faces,
    pub samples: usize,
    pub sample_mask: u32,
    /// Absent if each fragment is one pixel.
    pub shading_rate: Option<ShadingRate>,
    /// Vertex code writes positions in the framebuffer, not the shader's outputs.
    pub projected: bool,
    pub exact_vertices: bool,
    pub shades_gaps: bool,
    pub widens_vertices: bool,
    pub shares_vertices: bool,
    pub keeps_outlines: bool,
    pub ignores_full_coverage: bool,
    pub smooth_lines: bool,
    pub plan: FragmentPlan,
    pub cost_model: CostModel,
    pub early_depth: Option<EarlyDepth>,
    pub early_stencil: Option<EarlyStencil>,
    pub bias: Option<Bias>,
    /// The attachments that it tests, and those that it may change: a bit for each.
    pub tests: u32,
    pub writes: u32,
    pub uniforms: Uniforms,
    pub queries: Queries,
}

impl Pipeline {
    pub fn new(
        shaders: &Arc<Shaders>,
        state: &State,
        layout: TileLayout,
        has_rate_attachment: bool,
        queries: &Queries,
        feedback: bool,
    ) -> (Self, VertexKey, FragmentKey) {
        let rasterization = state.rasterization;
        let projected = rules::projects_in_vertex_code(shaders, state, feedback);
        let assembler = Assembler {
            topology: shaders.topology(state),
            provoking_vertex: state.assembly.provoking_vertex,
            patch_size: state.tessellation.patch_control_points.min(MAX_PATCH_SIZE),
            adjacency: shaders.stages.geometry.is_some(),
        };
        let tessellated = shaders.tessellator.as_ref().map(|tessellator| tessellator.mode.primitive_size());
        let size = shaders.geometry.as_ref().map(|geometry| geometry.size).or(tessellated);
        let draws_lines = match size.unwrap_or(assembler.size()) {
            3 => rasterization.polygon_mode == PolygonMode::Line,
            size => size == 2,
        };
        let smooth_lines = draws_lines && state.lines.mode == LineMode::Smooth;
        let (keeps_outlines, mut lines) = (rules::keeps_outlines(state), state.lines);
        if !keeps_outlines && lines.mode == LineMode::Bresenham {
            // The diamond-exit rule leaves out pixels that the line touches.
            lines.mode = LineMode::Rectangular;
        }
        let counting = !queries.is_empty();
        let mut key = FragmentKey::new(shaders, state, layout, smooth_lines, counting);
        let writes = (0..ATTACHMENTS).filter(|&index| key.writes(index)).map(|index| 1 << index).sum();
        let tests = u32::from(key.tests.depth.is_some() || key.tests.depth_bounds) << DEPTH
            | u32::from(key.tests.stencil.is_some()) << STENCIL;
        let coarse = rules::shades_coarsely(shaders, state, layout.samples, has_rate_attachment);
        let plan = rules::plan(shaders, &mut key, coarse);
        let draws_empty_stream = shaders.geometry.is_none() && rasterization.stream != 0;
        let discard = rasterization.discard || draws_empty_stream;
        let amplification = shaders.geometry.as_ref().map_or(1, GeometryInfo::amplification);
        let stages = &shaders.stages;
        let front = [Some(&stages.vertex), stages.evaluation.as_ref(), stages.geometry.as_ref()];
        let cost = front.into_iter().flatten().map(|stage| stage.usage().cost).max().unwrap_or(0);
        let exact_vertices = rules::needs_exact_vertices(shaders, counting);
        let is_counted = counting || stages.vertex.usage().uses_subgroups;
        // Counts of invocations and subgroups would show where a cost, which is only an estimate, cuts a draw.
        let heaviness = if is_counted { 1 } else { (cost / PRIMITIVE_COST).min(HEAVIEST_SHADER) };
        let primitive_weight = amplification.max(heaviness);
        let pipeline = Self {
            shaders: shaders.clone(),
            assembler,
            lower_left_origin: state.tessellation.lower_left_origin,
            amplification,
            primitive_weight,
            job_primitives: (JOB_PRIMITIVES / primitive_weight).max(jit::LANES as u32),
            runs_alone: rules::runs_alone(state, draws_lines),
            compiles_early: rules::compiles_early(shaders, &plan, discard, coarse),
            is_repeatable: rules::is_repeatable(shaders, counting),
            feedback,
            ordered_reads: shaders.fragment_declarations.reads_input_attachments
                && (state.color.ordered_reads || state.depth_stencil.ordered_reads),
            rasterization: Rasterization { discard, ..rasterization },
            lines,
            faces: Faces::new(&rasterization),
            samples: layout.samples,
            sample_mask: state.multisample.sample_mask,
            shading_rate: coarse.then_some(state.shading_rate),
            projected,
            exact_vertices,
            shades_gaps: rules::shades_gaps(shaders),
            widens_vertices: rules::widens_vertices(shaders),
            shares_vertices: rules::shares_vertices(shaders),
            keeps_outlines,
            ignores_full_coverage: rules::ignores_full_coverage(shaders),
            smooth_lines,
            plan,
            cost_model: CostModel::new(shaders, &plan),
            early_depth: plan.early_depth.map(|test| EarlyDepth::new(test.compare, test.write, &layout)),
            early_stencil: plan
                .early_stencil
                .then(|| EarlyStencil::new([state.depth_stencil.back, state.depth_stencil.front])),
            bias: rasterization.depth_bias_enable.then(|| Bias::new(rasterization.depth_bias, &layout)),
            tests,
            writes,
            uniforms: Uniforms::new(state),
            queries: queries.clone(),
        };
        (pipeline, VertexKey::new(shaders, state, projected), key)
    }

    #[inline]
    pub fn varyings(&self) -> &Varyings {
        self.shaders.varyings(self.smooth_lines)
    }

    /// The groups from one vertex of a chunk to the next.
    #[inline]
    pub fn vertex_groups(&self) -> usize {
        1 + self.varyings().groups()
    }

    /// The memory that a primitive is expected to take in a chunk.
    #[inline]
    pub fn primitive_bytes(&self, indexed: bool) -> usize {
        let vertex_bytes = size_of::<Group>() * self.vertex_groups();
        if self.projected {
            return 20 + if indexed { vertex_bytes * 5 / 8 } else { vertex_bytes * 3 };
        }
        let captures: usize = self.shaders.captures.iter().map(Vec::len).sum();
        let captured = if self.feedback { 3 * size_of::<u32>() * captures } else { 0 };
        let outline = if self.keeps_outlines { 0 } else { 256 };
        (40 + 4 * vertex_bytes + outline + captured) * self.amplification as usize
    }

    #[inline]
    pub fn count(&self, counter: Counter, amount: u64) {
        for query in &self.queries {
            query.add(counter, amount);
        }
    }
}
