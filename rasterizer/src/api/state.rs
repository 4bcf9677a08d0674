//! Fixed-function state. All of it is dynamic: a draw names the snapshot that it uses.

use sampling::numbered;
use smallvec::SmallVec;
use texel::Format;

use super::blend::ColorState;
use super::shading_rate::ShadingRate;

/// The state of a draw, apart from what tends to change from one draw to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub vertex_input: VertexInput,
    pub assembly: Assembly,
    pub tessellation: Tessellation,
    pub rasterization: Rasterization,
    pub lines: Lines,
    pub multisample: Multisample,
    pub shading_rate: ShadingRate,
    pub depth_stencil: DepthStencil,
    pub color: ColorState,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct VertexInput {
    pub attributes: SmallVec<[VertexAttribute; 8]>,
}

/// An attribute, with the rate of its binding. Strides belong to [`crate::VertexBuffer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VertexAttribute {
    pub location: u32,
    pub binding: u32,
    pub format: Format,
    pub offset: u32,
    pub rate: InputRate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum InputRate {
    #[default]
    Vertex,
    /// A divisor of zero gives every instance the first one's value.
    Instance { divisor: u32 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Assembly {
    pub topology: Topology,
    pub primitive_restart: bool,
    pub provoking_vertex: ProvokingVertex,
}

numbered!(
    Topology = TriangleList {
        PointList,
        LineList,
        LineStrip,
        TriangleList,
        TriangleStrip,
        TriangleFan,
        LineListWithAdjacency,
        LineStripWithAdjacency,
        TriangleListWithAdjacency,
        TriangleStripWithAdjacency,
        PatchList,
    }
);

numbered!(ProvokingVertex { First, Last });

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tessellation {
    pub patch_control_points: u32,
    pub lower_left_origin: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rasterization {
    pub discard: bool,
    pub polygon_mode: PolygonMode,
    pub conservative: ConservativeMode,
    /// In pixels, how much further an overestimate reaches on each side.
    pub extra_overestimation: f32,
    pub cull_front: bool,
    pub cull_back: bool,
    pub front_is_clockwise: bool,
    pub depth_clamp: bool,
    /// What `depth_clamp` clamps to, in place of each viewport's range.
    pub depth_clamp_range: Option<[f32; 2]>,
    /// The opposite of `depth_clamp`, unless the application sets it apart.
    pub depth_clip: bool,
    /// A float attachment takes depths outside [0, 1].
    pub unrestricted_depth: bool,
    /// The view volume spans z from -w, not from 0.
    pub negative_one_to_one: bool,
    pub depth_bias_enable: bool,
    pub depth_bias: DepthBias,
    /// The vertex stream that is rasterized.
    pub stream: u32,
}

impl Default for Rasterization {
    fn default() -> Self {
        Self {
            discard: false,
            polygon_mode: PolygonMode::Fill,
            conservative: ConservativeMode::Disabled,
            extra_overestimation: 0.0,
            cull_front: false,
            cull_back: false,
            front_is_clockwise: false,
            depth_clamp: false,
            depth_clamp_range: None,
            depth_clip: true,
            unrestricted_depth: false,
            negative_one_to_one: false,
            depth_bias_enable: false,
            depth_bias: DepthBias::default(),
            stream: 0,
        }
    }
}

numbered!(PolygonMode { Fill, Line, Point });

numbered!(ConservativeMode { Disabled, Overestimate, Underestimate });

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthBias {
    pub constant: f32,
    pub clamp: f32,
    pub slope: f32,
    pub representation: DepthBiasRepresentation,
    /// The unit of a fixed-point format is 2^-n, even where that may not change a depth.
    pub exact: bool,
}

numbered!(
    /// The unit of [`DepthBias::constant`].
    DepthBiasRepresentation { Format, ForceUnorm, Float }
);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lines {
    pub width: f32,
    pub mode: LineMode,
    pub stipple_enable: bool,
    pub stipple_factor: u32,
    pub stipple_pattern: u16,
}

impl Default for Lines {
    fn default() -> Self {
        Self {
            width: 1.0,
            mode: LineMode::Rectangular,
            stipple_enable: false,
            stipple_factor: 1,
            stipple_pattern: u16::MAX,
        }
    }
}

/// Lines are strict, so the default mode is the rectangular one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LineMode {
    #[default]
    Rectangular,
    Bresenham,
    Smooth,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Multisample {
    /// 1, 2, 4 or 8.
    pub samples: u32,
    /// Whether several samples lie at `locations`, and not at the standard ones.
    pub custom_locations: bool,
    pub locations: SampleLocations,
    pub sample_mask: u32,
    /// `minSampleShading`, if sample shading is on.
    pub min_sample_shading: Option<f32>,
    pub alpha_to_coverage: bool,
    pub alpha_to_one: bool,
}

/// The x and y of each sample, in sixteenths of a pixel from its centre: -8 to 7.
pub type SampleLocations = [[i8; 2]; 8];

impl Default for Multisample {
    fn default() -> Self {
        Self {
            samples: 1,
            custom_locations: false,
            locations: SampleLocations::default(),
            sample_mask: u32::MAX,
            min_sample_shading: None,
            alpha_to_coverage: false,
            alpha_to_one: false,
        }
    }
}

/// Tests for which the pass has no attachment are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthStencil {
    pub depth_test: bool,
    pub depth_write: bool,
    pub depth_compare: CompareOp,
    pub depth_bounds_test: bool,
    pub depth_bounds: [f32; 2],
    pub stencil_test: bool,
    pub front: StencilFace,
    pub back: StencilFace,
    /// Input attachments show earlier primitives without a barrier.
    pub ordered_reads: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StencilFace {
    pub ops: StencilOps,
    pub compare_mask: u8,
    pub write_mask: u8,
    pub reference: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StencilOps {
    pub fail: StencilOp,
    pub pass: StencilOp,
    pub depth_fail: StencilOp,
    pub compare: CompareOp,
}

numbered!(CompareOp = Always { Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always });

numbered!(StencilOp {
    Keep,
    Zero,
    Replace,
    IncrementAndClamp,
    DecrementAndClamp,
    Invert,
    IncrementAndWrap,
    DecrementAndWrap,
});

/// A viewport and its scissor rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    pub min_depth: f32,
    pub max_depth: f32,
    pub scissor: Rect,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}
