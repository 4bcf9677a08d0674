//! What a stage reads and writes, and the execution modes that fixed function must know.

pub const MAX_WORKGROUP_INVOCATIONS: u32 = 1024;
pub const MAX_WORKGROUP_MEMORY_BYTES: u32 = 64 << 10;
/// The most rows or columns of a cooperative matrix.
pub const MAX_MATRIX_SIDE: u32 = 256;

/// A descriptor binding, as the shader names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

/// Interface words are numbered by slot: `4 * location + component`, then the built-ins.
///
/// A 16-bit float travels as a 32-bit one, a 16-bit integer is extended by its sign or with zeros,
/// and a 64-bit component takes two slots.
pub mod slot {
    pub const USER_COUNT: u32 = 128;
    /// The second source of dual-source blending, among a fragment shader's outputs.
    pub const SECOND_SOURCE: u32 = 32;
    pub const POSITION: u32 = 128;
    pub const POINT_SIZE: u32 = 132;
    pub const LAYER: u32 = 133;
    pub const VIEWPORT_INDEX: u32 = 134;
    /// A geometry shader's output and a fragment shader's input. Other stages read a system value.
    pub const PRIMITIVE_ID: u32 = 135;
    pub const CLIP_DISTANCE: u32 = 136;
    pub const CULL_DISTANCE: u32 = 144;
    /// Tessellation levels are in the patch ports.
    pub const TESS_LEVEL_OUTER: u32 = 152;
    pub const TESS_LEVEL_INNER: u32 = 156;
    /// A mesh shader has no levels, and its primitive port uses their slots for what no later stage sees.
    pub const PRIMITIVE_INDICES: u32 = TESS_LEVEL_OUTER;
    pub const CULL_PRIMITIVE: u32 = PRIMITIVE_INDICES + 3;
    pub const FRAG_DEPTH: u32 = 158;
    pub const SAMPLE_MASK: u32 = 159;
    pub const STENCIL_REFERENCE: u32 = 160;
    /// Three weights that a fragment shader reads with perspective, and three without. No stage writes them.
    pub const BARY_COORD: u32 = 161;
    pub const BARY_COORD_NO_PERSP: u32 = 164;
    pub const BARYCENTRICS: std::ops::Range<u32> = BARY_COORD..BARY_COORD_NO_PERSP + 3;
    pub const PRIMITIVE_SHADING_RATE: u32 = 167;
    /// In checked mode, a bit for each user's slot that is defined. A fragment shader writes other words there: a bit
    /// for each slot that is undefined, one for each of those that it has computed, and the cause of the latter.
    pub const SHADOWS: std::ops::Range<u32> = 168..172;
    pub const COUNT: u32 = 172;
}

/// A set of slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Slots([u64; 3]);

impl Slots {
    pub fn insert(&mut self, slot: u32) {
        self.0[slot as usize / 64] |= 1 << (slot % 64);
    }

    pub fn contains(&self, slot: u32) -> bool {
        self.0.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 != 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> + use<> {
        let mut words = self.0;
        std::iter::from_fn(move || {
            let (first, word) = (0..).step_by(64).zip(&mut words).find(|(_, word)| **word != 0)?;
            Some(first + std::mem::replace(word, *word & (*word - 1)).trailing_zeros())
        })
    }
}

/// A kind of shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum StageKind {
    /// A vertex shader.
    Vertex,
    /// A tessellation control shader.
    TessellationControl,
    /// A tessellation evaluation shader.
    TessellationEvaluation,
    /// A geometry shader.
    Geometry,
    /// A fragment shader.
    Fragment,
    /// A compute shader.
    #[default]
    Compute,
    /// A task shader.
    Task,
    /// A mesh shader.
    Mesh,
    /// A ray generation shader.
    RayGeneration,
    /// An intersection shader.
    Intersection,
    /// An any-hit shader.
    AnyHit,
    /// A closest-hit shader.
    ClosestHit,
    /// A miss shader.
    Miss,
    /// A callable shader.
    Callable,
}

impl StageKind {
    /// Whether it is a stage of a ray-tracing pipeline.
    pub fn traces_rays(self) -> bool {
        use StageKind::*;
        matches!(self, RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable)
    }

    pub(crate) fn has_workgroups(self) -> bool {
        matches!(self, StageKind::Compute | StageKind::Task | StageKind::Mesh)
    }
}

impl std::fmt::Display for StageKind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            StageKind::Vertex => "vertex",
            StageKind::TessellationControl => "tessellation control",
            StageKind::TessellationEvaluation => "tessellation evaluation",
            StageKind::Geometry => "geometry",
            StageKind::Fragment => "fragment",
            StageKind::Compute => "compute",
            StageKind::Task => "task",
            StageKind::Mesh => "mesh",
            StageKind::RayGeneration => "ray generation",
            StageKind::Intersection => "intersection",
            StageKind::AnyHit => "any-hit",
            StageKind::ClosestHit => "closest-hit",
            StageKind::Miss => "miss",
            StageKind::Callable => "callable",
        })
    }
}

/// The interfaces that are indexed at run time, by vertex and slot. The patch ports ignore the vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Port {
    VertexInput,
    VertexOutput,
    PatchInput,
    PatchOutput,
    /// A mesh shader's outputs for each primitive, which stands in the place of the vertex.
    PrimitiveOutput,
}

/// A built-in input that no earlier stage writes. The number is a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum SystemValue {
    /// `SubgroupLocalInvocationId`.
    Lane,
    LocalInvocationId(u8),
    LocalInvocationIndex,
    SubgroupId,
    WorkgroupId(u8),
    NumWorkgroups(u8),
    VertexIndex,
    InstanceIndex,
    BaseVertex,
    BaseInstance,
    DrawIndex,
    ViewIndex,
    InvocationId,
    PrimitiveId,
    PatchVertices,
    TessCoord(u8),
    FragCoord(u8),
    /// A boolean.
    FrontFacing,
    PointCoord(u8),
    SampleId,
    SamplePosition(u8),
    SampleMask,
    /// The framebuffer layer that a fragment belongs to, where its input attachments are read.
    AttachmentLayer,
    Ray(RayValue),
    /// A boolean.
    FullyCovered,
    ShadingRate,
    /// One of the [`ATTRIBUTE_WORDS`] of a location.
    Attribute(u8, u8),
}

/// They say where a vertex attribute lies: the two words of its buffer's address, the buffer's size, the offset, the
/// stride and the index. The last has the offset of each component, or 255 for a constant.
pub const ATTRIBUTE_WORDS: usize = 7;

/// A word that a ray-tracing shader is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum RayValue {
    LaunchSize(u8),
    /// Of the binding table that chose the shader: the two words of its address, and its size.
    Table(u8),
    /// Of the record of the call that started the invocation.
    Record(u8),
    /// Of the [`Instance`](rays::layout::Instance) that is hit.
    Instance(u8),
}

impl RayValue {
    /// Whether it is the same for all invocations of a wave.
    pub fn is_common(self) -> bool {
        matches!(self, RayValue::LaunchSize(_) | RayValue::Table(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Domain {
    Triangles,
    Quads,
    Isolines,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Spacing {
    Equal,
    FractionalEven,
    FractionalOdd,
}

/// A geometry shader emits strips of them, and a mesh shader lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum OutputPrimitive {
    Points,
    Lines,
    Triangles,
}

impl OutputPrimitive {
    pub fn vertices(self) -> usize {
        self as usize + 1
    }
}

/// One word that transform feedback captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Capture {
    pub slot: u32,
    pub stream: u32,
    pub buffer: u32,
    /// In bytes, from the start of the vertex's record.
    pub offset: u32,
    pub stride: u32,
}

/// Bytes of workgroup memory. Both numbers are multiples of a cache line.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Extent {
    pub start: u32,
    pub size: u32,
}

impl Extent {
    pub fn new(start: u32, bytes: u32) -> Extent {
        Extent { start, size: bytes.max(1).next_multiple_of(64) }
    }

    pub fn end(self) -> u32 {
        self.start + self.size
    }
}

/// What a stage's code does, after optimisation.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub inputs: Slots,
    pub outputs: Slots,
    pub system_values: Vec<SystemValue>,
    /// It stores to buffers or images, or has atomics.
    pub writes_memory: bool,
    pub discards: bool,
    /// It takes derivatives, samples at an implicit level, or otherwise can tell its quad's lanes apart.
    pub needs_quads: bool,
    pub uses_subgroups: bool,
    /// It calls an interpolation function.
    pub interpolates: bool,
    pub has_barriers: bool,
    /// Its code needs [`Resources::preamble`](crate::Resources::preamble).
    pub has_preamble: bool,
    /// Running it in a spare lane, on arbitrary inputs, could hang, fault or be seen.
    pub needs_exact_lanes: bool,
    /// A rough count of the operations of one invocation, with loops and samples weighted.
    pub cost: u32,
    /// How many subgroups at a time (1, 2 or 4) hide the most latency without spilling.
    pub width: usize,
    /// One of the target's registers holds two subgroups, so that a second costs little.
    pub pairs_subgroups: bool,
}
