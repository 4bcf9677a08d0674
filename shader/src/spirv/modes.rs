//! Entry points and their execution modes.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op};

use super::binary::{Id, Inst};
use super::module::Module;
use super::rewrite::Rules;
use super::types::Scalar;
use super::{Result, Translator, invalid, unsupported};
use crate::interface::{Domain, OutputPrimitive, Spacing, StageKind};

/// The modes that only the front end needs to know.
pub struct Modes {
    /// For 16, 32 and 64 bits, and then for bfloat16.
    rules: [Rules; 4],
    has_fast_math_default: bool,
    pub transform_feedback: bool,
    /// Each four invocations of a compute shader form a square, for the sake of derivatives.
    pub square_quads: bool,
}

impl Default for Modes {
    fn default() -> Modes {
        Modes {
            rules: [Rules::RELAXED; 4],
            has_fast_math_default: false,
            transform_feedback: false,
            square_quads: false,
        }
    }
}

fn width_index(bits: u32) -> usize {
    (bits as usize / 32).min(2)
}

fn type_index(scalar: Scalar) -> usize {
    if let Scalar::BFloat = scalar { 3 } else { width_index(scalar.bits()) }
}

impl Modes {
    pub fn rules(&self, scalar: Scalar) -> Rules {
        self.rules[type_index(scalar)]
    }

    /// Once any type has a default, the others have no fast math.
    fn set_fast_math_default(&mut self, scalar: Scalar, mode: u32) {
        if !std::mem::replace(&mut self.has_fast_math_default, true) {
            self.rules.fill(Rules::from_mode(0));
        }
        self.rules[type_index(scalar)] = Rules::from_mode(mode);
    }
}

pub fn kind_of(model: u32) -> Option<StageKind> {
    Some(match ExecutionModel::from_u32(model)? {
        ExecutionModel::Vertex => StageKind::Vertex,
        ExecutionModel::TessellationControl => StageKind::TessellationControl,
        ExecutionModel::TessellationEvaluation => StageKind::TessellationEvaluation,
        ExecutionModel::Geometry => StageKind::Geometry,
        ExecutionModel::TaskEXT => StageKind::Task,
        ExecutionModel::MeshEXT => StageKind::Mesh,
        ExecutionModel::Fragment => StageKind::Fragment,
        ExecutionModel::GLCompute => StageKind::Compute,
        ExecutionModel::RayGenerationKHR => StageKind::RayGeneration,
        ExecutionModel::IntersectionKHR => StageKind::Intersection,
        ExecutionModel::AnyHitKHR => StageKind::AnyHit,
        ExecutionModel::ClosestHitKHR => StageKind::ClosestHit,
        ExecutionModel::MissKHR => StageKind::Miss,
        ExecutionModel::CallableKHR => StageKind::Callable,
        _ => return None,
    })
}

pub fn find_entry_point<'m>(module: &'m Module, kind: StageKind, name: &str) -> Result<Inst<'m>> {
    let matches = |inst: &Inst| {
        inst.op == Op::EntryPoint && kind_of(inst.arg(0)) == Some(kind) && inst.string(2).0 == name.as_bytes()
    };
    module
        .globals()
        .find(matches)
        .map_or_else(|| invalid(format!("the module has no {kind:?} entry point named \"{name}\"")), Ok)
}

impl Translator<'_> {
    pub(super) fn read_modes(&mut self, function: Id) -> Result<()> {
        let module = self.module;
        for inst in module.globals() {
            if matches!(inst.op, Op::ExecutionMode | Op::ExecutionModeId) && inst.arg(0) == function {
                self.current = inst;
                let Some(mode) = ExecutionMode::from_u32(inst.arg(1)) else {
                    return unsupported(format!("execution mode {}", inst.arg(1)));
                };
                self.read_mode(mode, [2, 3, 4].map(|index| inst.arg(index)))?;
            }
        }
        self.settle_workgroup_size();
        Ok(())
    }

    fn read_mode(&mut self, mode: ExecutionMode, args: [u32; 3]) -> Result<()> {
        use ExecutionMode::*;
        let declared = &mut self.declarations;
        let tessellates = declared.kind != StageKind::Geometry;
        match mode {
            LocalSize => declared.workgroup_size = args,
            LocalSizeId => {
                self.declarations.workgroup_size =
                    [self.constant(args[0])?, self.constant(args[1])?, self.constant(args[2])?];
            }
            Invocations => declared.invocations = args[0],
            OutputVertices => declared.output_vertices = Some(args[0]),
            OutputPrimitivesEXT => declared.output_primitives = Some(args[0]),
            SpacingEqual => declared.spacing = Some(Spacing::Equal),
            SpacingFractionalEven => declared.spacing = Some(Spacing::FractionalEven),
            SpacingFractionalOdd => declared.spacing = Some(Spacing::FractionalOdd),
            VertexOrderCw | VertexOrderCcw => declared.clockwise = Some(mode == VertexOrderCw),
            PointMode => declared.point_mode = true,
            Triangles if tessellates => declared.domain = Some(Domain::Triangles),
            Quads => declared.domain = Some(Domain::Quads),
            Isolines => declared.domain = Some(Domain::Isolines),
            OutputPoints => declared.output_primitive = Some(OutputPrimitive::Points),
            OutputLineStrip | OutputLinesEXT => declared.output_primitive = Some(OutputPrimitive::Lines),
            OutputTriangleStrip | OutputTrianglesEXT => {
                declared.output_primitive = Some(OutputPrimitive::Triangles)
            }
            EarlyFragmentTests => declared.early_fragment_tests = true,
            PostDepthCoverage => declared.post_depth_coverage = true,
            PixelInterlockOrderedEXT
            | PixelInterlockUnorderedEXT
            | SampleInterlockOrderedEXT
            | SampleInterlockUnorderedEXT => {
                declared.interlock = true;
            }
            Xfb => self.modes.transform_feedback = true,
            DerivativeGroupQuadsKHR => self.modes.square_quads = true,
            SignedZeroInfNanPreserve => self.modes.rules[width_index(args[0])].keep_specials = true,
            FPFastMathDefault => {
                let (scalar, mode) = (self.ty(args[0])?.scalar, self.constant(args[1])?);
                self.modes.set_fast_math_default(scalar, mode);
            }
            // The draw's topology gives a geometry shader's input.
            InputPoints | InputLines | InputLinesAdjacency | Triangles | InputTrianglesAdjacency => {}
            // It has been read already.
            Shader64BitIndexingEXT => {}
            // Promises that the shader makes.
            DepthReplacing
            | DepthGreater
            | DepthLess
            | DepthUnchanged
            | StencilRefReplacingEXT
            | LocalSizeHint
            | LocalSizeHintId => {}
            // What always holds.
            OriginUpperLeft
            | DenormPreserve
            | RoundingModeRTE
            | SubgroupUniformControlFlowKHR
            | MaximallyReconvergesKHR
            | DerivativeGroupLinearKHR
            | QuadDerivativesKHR
            | RequireFullQuadsKHR => {}
            _ => return unsupported(format!("execution mode {mode:?}")),
        }
        Ok(())
    }

    /// A constant with the `WorkgroupSize` decoration takes precedence over the modes.
    fn settle_workgroup_size(&mut self) {
        let is_size = |&(_, built_in): &(Id, u32)| built_in == BuiltIn::WorkgroupSize as u32;
        for (id, _) in self.module.decorations.all(Decoration::BuiltIn).filter(is_size) {
            let Ok((_, sizes)) = self.stored(id) else { continue };
            for (size, number) in self.declarations.workgroup_size.iter_mut().zip(sizes) {
                *size = self.b.known(number).unwrap_or(0) as u32;
            }
        }
    }
}
