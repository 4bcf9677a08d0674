//! The state that fragment code is made for, less whatever has no effect.

use shader::slot;
use texel::{Format, Numeric};

use super::shaders::Shaders;
use super::variants::Key;
use crate::api::{
    AdvancedBlend, Blend, ColorState, CompareOp, DepthStencil, LogicOp, MAX_COLOR_ATTACHMENTS, State,
    StencilFace, StencilOp, StencilOps,
};
use crate::layout::{DEPTH, FragmentFn, STENCIL, TileLayout};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FragmentKey {
    pub layout: TileLayout,
    /// The attachments that are written.
    pub colors: [Option<Color>; MAX_COLOR_ATTACHMENTS],
    pub tests: Tests,
    pub sample_shading: SampleShading,
    pub alpha_to_coverage: bool,
    pub alpha_to_one: bool,
    pub smooth_lines: bool,
    /// Whether samples and invocations are counted.
    pub counting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    pub format: Format,
    pub location: u8,
    /// The channels that the format has and that are not written.
    pub kept: u8,
    pub combine: Combine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Combine {
    Replace,
    Blend(Blend),
    Advanced(AdvancedBlend),
    Logic(LogicOp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tests {
    pub timing: Timing,
    pub depth: Option<DepthTest>,
    pub depth_bounds: bool,
    /// For front faces, then back faces.
    pub stencil: Option<[StencilOps; 2]>,
}

/// When tests run, relative to the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timing {
    Early,
    Late,
    /// Late, but the shader is skipped where a trial without writes shows that all samples fail.
    LateAfterTrial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DepthTest {
    pub compare: CompareOp,
    pub write: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleShading {
    Off,
    /// The shader asks for it, and says which inputs are taken at the sample.
    ByShader,
    /// All inputs are taken at the sample.
    ByState,
}

impl FragmentKey {
    pub fn new(
        shaders: &Shaders,
        state: &State,
        layout: TileLayout,
        smooth_lines: bool,
        counting: bool,
    ) -> Self {
        let (multisample, outputs) = (&state.multisample, &shaders.fragment_usage.outputs);
        let sample_shading = match layout.samples {
            1 => SampleShading::Off,
            samples if multisample.min_sample_shading.is_some_and(|share| share * samples as f32 > 1.0) => {
                SampleShading::ByState
            }
            _ if shaders.fragment_declarations.sample_shading => SampleShading::ByShader,
            _ => SampleShading::Off,
        };
        let is_written = |color: &Color| {
            let first = 4 * u32::from(color.location);
            first < slot::SECOND_SOURCE && (first..first + 4).any(|slot| outputs.contains(slot))
        };
        Self {
            layout,
            colors: std::array::from_fn(|index| {
                Color::new(&state.color, index, layout.formats[index]?).filter(is_written)
            }),
            tests: Tests::new(&state.depth_stencil, &layout),
            sample_shading,
            alpha_to_coverage: multisample.alpha_to_coverage
                && outputs.contains(3)
                && !shaders.fragment_declarations.has_integer_alpha,
            alpha_to_one: multisample.alpha_to_one,
            smooth_lines,
            counting,
        }
    }

    pub fn writes(&self, attachment: usize) -> bool {
        match attachment {
            DEPTH => self.tests.depth.is_some_and(|depth| depth.write),
            STENCIL => self.tests.writes_stencil(),
            _ => self.colors[attachment].is_some(),
        }
    }
}

impl Color {
    fn new(state: &ColorState, index: usize, format: Format) -> Option<Self> {
        let (target, info) = (&state.targets[index], format.info());
        let present: u8 =
            (0..4).filter(|&channel| info.channels[channel].is_some()).map(|channel| 1 << channel).sum();
        // "Logical Operations": they turn blending off, also for formats that they do not apply to.
        let combine = match info.numeric {
            Numeric::Srgb | Numeric::Sfloat | Numeric::Ufloat if state.logic_op_enable => Combine::Replace,
            _ if state.logic_op_enable => Combine::Logic(state.logic_op),
            numeric if target.blend_enable && !numeric.is_integer() => {
                target.advanced.map_or(Combine::Blend(target.blend), Combine::Advanced)
            }
            _ => Combine::Replace,
        };
        let color =
            Self { format, location: state.locations.0[index]?, kept: present & !target.write_mask, combine };
        (target.write_enable && color.kept != present).then_some(color)
    }

    /// Whether the bits of a NaN go from the shader to the attachment.
    pub fn copies_floats(&self) -> bool {
        let numeric = self.format.info().numeric;
        numeric.is_integer() || numeric == Numeric::Sfloat && self.combine == Combine::Replace
    }

    pub fn reads_destination(&self) -> bool {
        self.kept != 0 || self.combine != Combine::Replace
    }
}

impl Tests {
    fn new(state: &DepthStencil, layout: &TileLayout) -> Self {
        let (has_depth, has_stencil) = (layout.formats[DEPTH].is_some(), layout.formats[STENCIL].is_some());
        let depth = DepthTest { compare: state.depth_compare, write: state.depth_write };
        let depth_matters = depth.write || depth.compare != CompareOp::Always;
        let ops = |face: StencilFace| match face.write_mask {
            0 => StencilOps { compare: face.ops.compare, ..StencilOps::default() },
            _ => face.ops,
        };
        let stencil = [ops(state.front), ops(state.back)];
        Self {
            timing: Timing::Late,
            depth: (has_depth && state.depth_test && depth_matters).then_some(depth),
            depth_bounds: has_depth && state.depth_bounds_test,
            stencil: (has_stencil && state.stencil_test && stencil != [StencilOps::default(); 2])
                .then_some(stencil),
        }
    }

    pub fn any(&self) -> bool {
        self.depth.is_some() || self.depth_bounds || self.stencil.is_some()
    }

    pub fn writes_stencil(&self) -> bool {
        self.stencil.iter().flatten().any(|ops| [ops.fail, ops.pass, ops.depth_fail] != [StencilOp::Keep; 3])
    }

    pub fn failures_write_stencil(&self) -> bool {
        self.stencil.iter().flatten().any(|ops| [ops.fail, ops.depth_fail] != [StencilOp::Keep; 2])
    }

    pub fn writes(&self) -> bool {
        self.depth.is_some_and(|depth| depth.write) || self.writes_stencil()
    }
}

impl Key for FragmentKey {
    type Signature = FragmentFn;
}
