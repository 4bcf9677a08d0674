//! Graphics state. A pipeline's static state is dynamic state that binding it sets.

use generated::vk::{self, DynamicState, GraphicsPipelineLibraryFlagsEXT as Part};
use rasterizer::{ColorTarget, MAX_VERTEX_INPUTS, MAX_VIEWPORTS};

#[derive(Clone, Default)]
pub struct GraphicsState {
    pub draw: rasterizer::State,
    /// Unless this is set, depth is clipped when it is not clamped.
    pub depth_clip: Option<bool>,
    /// A command has chosen the rasterization stream, which is otherwise left over from a pipeline.
    pub is_stream_set: bool,
    pub viewport_count: usize,
    pub viewports: [vk::Viewport; MAX_VIEWPORTS],
    pub scissors: [vk::Rect2D; MAX_VIEWPORTS],
    pub strides: [u32; MAX_VERTEX_INPUTS],
}

/// Replaces items from `first` on, as far as there are any.
#[inline]
pub fn overwrite<T>(items: &mut [T], first: usize, values: impl Iterator<Item = T>) {
    items.iter_mut().skip(first).zip(values).for_each(|(item, value)| *item = value);
}

/// Names the dynamic states that are newer than `ash` like the others.
pub trait NewerStates {
    const DEPTH_CLAMP_RANGE_EXT: DynamicState = vk::DYNAMIC_STATE_DEPTH_CLAMP_RANGE_EXT;
}

impl NewerStates for DynamicState {}

/// The structure that gives some state to a pipeline. One that is null or ignored leaves that state as it was set.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The create info itself, which is always there.
    Pipeline,
    VertexInput,
    Tessellation,
    Rasterization,
    Viewports,
    /// What extends the viewports' structure.
    DepthRange,
    DepthStencil,
    Multisample,
    Color,
}

/// State that is static or dynamic as a whole.
struct Piece {
    part: Part,
    source: Source,
    /// Any one of these makes it dynamic.
    dynamic: &'static [DynamicState],
    copy: fn(&mut GraphicsState, &GraphicsState),
}

/// Each row is `dynamic states: fields;` or `dynamic states: { copying function };`.
macro_rules! pieces {
    ($($part:ident $source:ident { $($($dynamic:ident)|*: $how:tt;)* })*) => {
        &[$($(Piece {
            part: Part::$part,
            source: Source::$source,
            dynamic: &[$(DynamicState::$dynamic),*],
            copy: pieces!($how),
        },)*)*]
    };
    (($($($field:ident).+),+)) => {
        |to, from| { $(to.$($field).+.clone_from(&from.$($field).+);)+ }
    };
    ({ $copy:expr }) => {
        $copy
    };
}

const PIECES: &[Piece] = pieces! {
    VERTEX_INPUT_INTERFACE VertexInput {
        VERTEX_INPUT_EXT: (draw.vertex_input);
        VERTEX_INPUT_EXT | VERTEX_INPUT_BINDING_STRIDE: (strides);
        PRIMITIVE_TOPOLOGY: (draw.assembly.topology);
        PRIMITIVE_RESTART_ENABLE: (draw.assembly.primitive_restart);
    }
    PRE_RASTERIZATION_SHADERS Viewports {
        VIEWPORT_WITH_COUNT: (viewport_count);
        VIEWPORT | VIEWPORT_WITH_COUNT: (viewports);
        SCISSOR | SCISSOR_WITH_COUNT: (scissors);
    }
    PRE_RASTERIZATION_SHADERS DepthRange {
        DEPTH_CLAMP_RANGE_EXT: (draw.rasterization.depth_clamp_range);
        DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT: (draw.rasterization.negative_one_to_one);
    }
    PRE_RASTERIZATION_SHADERS Tessellation {
        PATCH_CONTROL_POINTS_EXT: (draw.tessellation.patch_control_points);
        TESSELLATION_DOMAIN_ORIGIN_EXT: (draw.tessellation.lower_left_origin);
    }
    PRE_RASTERIZATION_SHADERS Rasterization {
        PROVOKING_VERTEX_MODE_EXT: (draw.assembly.provoking_vertex);
        RASTERIZER_DISCARD_ENABLE: (draw.rasterization.discard);
        RASTERIZATION_STREAM_EXT: (draw.rasterization.stream, is_stream_set);
        POLYGON_MODE_EXT: (draw.rasterization.polygon_mode);
        CONSERVATIVE_RASTERIZATION_MODE_EXT: (draw.rasterization.conservative);
        EXTRA_PRIMITIVE_OVERESTIMATION_SIZE_EXT: (draw.rasterization.extra_overestimation);
        CULL_MODE: (draw.rasterization.cull_front, draw.rasterization.cull_back);
        FRONT_FACE: (draw.rasterization.front_is_clockwise);
        DEPTH_CLAMP_ENABLE_EXT: (draw.rasterization.depth_clamp);
        DEPTH_CLIP_ENABLE_EXT: (depth_clip);
        DEPTH_BIAS_ENABLE: (draw.rasterization.depth_bias_enable);
        DEPTH_BIAS: (draw.rasterization.depth_bias);
        LINE_WIDTH: (draw.lines.width);
        LINE_RASTERIZATION_MODE_EXT: (draw.lines.mode);
        LINE_STIPPLE_ENABLE_EXT: (draw.lines.stipple_enable);
        LINE_STIPPLE_KHR: (draw.lines.stipple_factor, draw.lines.stipple_pattern);
    }
    PRE_RASTERIZATION_SHADERS Pipeline {
        FRAGMENT_SHADING_RATE_KHR: (draw.shading_rate);
    }
    FRAGMENT_SHADER DepthStencil {
        DEPTH_TEST_ENABLE: (draw.depth_stencil.depth_test);
        DEPTH_WRITE_ENABLE: (draw.depth_stencil.depth_write);
        DEPTH_COMPARE_OP: (draw.depth_stencil.depth_compare);
        DEPTH_BOUNDS_TEST_ENABLE: (draw.depth_stencil.depth_bounds_test);
        DEPTH_BOUNDS: (draw.depth_stencil.depth_bounds);
        STENCIL_TEST_ENABLE: (draw.depth_stencil.stencil_test);
        STENCIL_OP: (draw.depth_stencil.front.ops, draw.depth_stencil.back.ops);
        STENCIL_COMPARE_MASK: (draw.depth_stencil.front.compare_mask, draw.depth_stencil.back.compare_mask);
        STENCIL_WRITE_MASK: (draw.depth_stencil.front.write_mask, draw.depth_stencil.back.write_mask);
        STENCIL_REFERENCE: (draw.depth_stencil.front.reference, draw.depth_stencil.back.reference);
        : (draw.multisample.min_sample_shading, draw.depth_stencil.ordered_reads);
    }
    FRAGMENT_OUTPUT_INTERFACE Multisample {
        RASTERIZATION_SAMPLES_EXT: (draw.multisample.samples);
        SAMPLE_MASK_EXT: (draw.multisample.sample_mask);
        SAMPLE_LOCATIONS_ENABLE_EXT: (draw.multisample.custom_locations);
        SAMPLE_LOCATIONS_EXT: (draw.multisample.locations);
        ALPHA_TO_COVERAGE_ENABLE_EXT: (draw.multisample.alpha_to_coverage);
        ALPHA_TO_ONE_ENABLE_EXT: (draw.multisample.alpha_to_one);
    }
    FRAGMENT_OUTPUT_INTERFACE Color {
        LOGIC_OP_ENABLE_EXT: (draw.color.logic_op_enable);
        LOGIC_OP_EXT: (draw.color.logic_op);
        : (draw.color.ordered_reads);
        BLEND_CONSTANTS: (draw.color.blend_constants);
        COLOR_WRITE_ENABLE_EXT: { |to, from| copy_targets(to, from, |to, from| to.write_enable = from.write_enable) };
        COLOR_WRITE_MASK_EXT: { |to, from| copy_targets(to, from, |to, from| to.write_mask = from.write_mask) };
        COLOR_BLEND_ENABLE_EXT: { |to, from| copy_targets(to, from, |to, from| to.blend_enable = from.blend_enable) };
        COLOR_BLEND_EQUATION_EXT: { |to, from| copy_targets(to, from, |to, from| to.blend = from.blend) };
        COLOR_BLEND_EQUATION_EXT | COLOR_BLEND_ADVANCED_EXT:
            { |to, from| copy_targets(to, from, |to, from| to.advanced = from.advanced) };
    }
};

const _: () = assert!(PIECES.len() <= u64::BITS as usize);

fn copy_targets(to: &mut GraphicsState, from: &GraphicsState, copy: impl Fn(&mut ColorTarget, &ColorTarget)) {
    to.draw.color.targets.iter_mut().zip(&from.draw.color.targets).for_each(|(to, from)| copy(to, from));
}

/// One bit for each of `PIECES`.
fn mask(includes: impl Fn(&Piece) -> bool) -> u64 {
    PIECES.iter().rev().fold(0, |bits, piece| bits << 1 | u64::from(includes(piece)))
}

fn copy(mut pieces: u64, to: &mut GraphicsState, from: &GraphicsState) {
    while pieces != 0 {
        (PIECES[pieces.trailing_zeros() as usize].copy)(to, from);
        pieces &= pieces - 1;
    }
}

/// Some of the pieces of a state.
#[derive(Default)]
pub struct StaticState {
    pub values: GraphicsState,
    /// Those that binding sets.
    pieces: u64,
    /// Those of absent structures. The pipeline's own draws take their defaults, and others what was set before.
    lent: u64,
    pub has_dynamic_stream: bool,
}

impl StaticState {
    /// The pieces of some parts of a pipeline that are not dynamic.
    pub fn new(values: GraphicsState, parts: Part, dynamic: &[DynamicState], sources: &[Source]) -> Self {
        let is_static =
            |piece: &Piece| parts.contains(piece.part) && !piece.dynamic.iter().any(|d| dynamic.contains(d));
        let has_dynamic_stream = parts.contains(Part::PRE_RASTERIZATION_SHADERS)
            && dynamic.contains(&DynamicState::RASTERIZATION_STREAM_EXT);
        let mut state = Self { values, pieces: mask(is_static), lent: 0, has_dynamic_stream };
        state.leave_out(|source| !sources.contains(&source));
        state
    }

    /// The defaults of the pieces that no command sets, which hold for shader objects.
    pub fn without_commands() -> Self {
        Self { pieces: mask(|piece| piece.dynamic.is_empty()), has_dynamic_stream: true, ..Self::default() }
    }

    pub fn leave_out(&mut self, is_absent: impl Fn(Source) -> bool) {
        let absent = self.pieces & mask(|piece| is_absent(piece.source) && !piece.dynamic.is_empty());
        self.pieces &= !absent;
        // A pipeline that lacks vertex input or viewports never reads them.
        self.lent |= absent & mask(|piece| !matches!(piece.source, Source::VertexInput | Source::Viewports));
    }

    pub fn apply(&self, state: &mut GraphicsState) {
        copy(self.pieces, state, &self.values);
    }

    /// Shows `look` the state that a draw of this pipeline has. What that covers waits in `aside`.
    pub fn for_draw<T>(
        &self,
        state: &mut GraphicsState,
        aside: &mut GraphicsState,
        look: impl FnOnce(&mut GraphicsState) -> T,
    ) -> T {
        copy(self.lent, aside, state);
        copy(self.lent, state, &self.values);
        let outcome = look(state);
        copy(self.lent, state, aside);
        outcome
    }

    /// Takes in the state of a library.
    pub fn merge(&mut self, library: &Self) {
        copy(library.pieces | library.lent, &mut self.values, &library.values);
        self.pieces |= library.pieces;
        self.lent |= library.lent;
        self.has_dynamic_stream |= library.has_dynamic_stream;
    }
}
