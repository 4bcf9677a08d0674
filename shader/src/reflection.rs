//! What a module says of an entry point. The library passes these types on, so they are a public promise.

use std::fmt;

use sampling::Dim;

use crate::StageKind;

/// A kind of shader that has a meaning outside a Vulkan device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Stage {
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
}

impl Stage {
    pub(crate) fn of(kind: StageKind) -> Option<Stage> {
        use Stage::*;
        let all = [Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment, Compute];
        all.into_iter().find(|&stage| StageKind::from(stage) == kind)
    }
}

impl From<Stage> for StageKind {
    fn from(stage: Stage) -> StageKind {
        match stage {
            Stage::Vertex => StageKind::Vertex,
            Stage::TessellationControl => StageKind::TessellationControl,
            Stage::TessellationEvaluation => StageKind::TessellationEvaluation,
            Stage::Geometry => StageKind::Geometry,
            Stage::Fragment => StageKind::Fragment,
            Stage::Compute => StageKind::Compute,
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        StageKind::from(*self).fmt(f)
    }
}

/// An entry point and its interface, for given values of the specialization constants.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name that the module gives it.
    pub name: String,
    /// The kind of shader.
    pub stage: Stage,
    /// Each as SPIR-V spells it, with its operands: `LocalSize 8 8 1`.
    pub execution_modes: Vec<String>,
    /// Ones, unless it is a compute shader.
    pub workgroup_size: [u32; 3],
    /// The inputs, built-ins included.
    pub inputs: Vec<Variable>,
    /// The outputs, built-ins included.
    pub outputs: Vec<Variable>,
    /// The descriptors that it uses, by set and binding.
    pub descriptors: Vec<Descriptor>,
    /// The push constants, if it uses any.
    pub push_constants: Option<Block>,
    /// The module's specialization constants, by id.
    pub constants: Vec<Constant>,
    /// Whether it has a control barrier.
    pub uses_barriers: bool,
    /// Whether it takes derivatives, samples at an implicit level of detail, or has quad operations.
    pub uses_derivatives: bool,
    /// Whether it can discard a fragment.
    pub uses_discard: bool,
}

/// The type of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scalar {
    /// A boolean.
    Bool,
    /// A signed integer of this many bits.
    Int(u8),
    /// An unsigned integer of this many bits.
    Uint(u8),
    /// A float of this many bits.
    Float(u8),
    /// The upper 16 bits of a 32-bit float.
    BFloat16,
}

/// An input or output made of one type of number. Each member of a struct or block is one of these.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// With dots before members. It is empty if the module has no names.
    pub name: String,
    /// Its first location, unless it is a built-in.
    pub location: Option<u32>,
    /// Its first component in that location.
    pub component: u32,
    /// As SPIR-V spells it: `FragCoord`.
    pub built_in: Option<String>,
    /// Such as `vec4<f32>`.
    pub type_name: String,
    /// The type of its numbers.
    pub scalar: Scalar,
    /// How many numbers it has. For an array over vertices, this is of one vertex.
    pub length: u32,
    /// The size of those numbers in bytes.
    pub size: u32,
    /// Its other decorations as SPIR-V spells them: `Flat`, `Index 1`.
    pub decorations: Vec<String>,
    /// Whether the code mentions it.
    pub is_used: bool,
    /// The slot of each word, unless it is a system value.
    #[doc(hidden)]
    pub slots: Vec<u32>,
}

/// What is bound at a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DescriptorKind {
    /// A uniform buffer.
    UniformBuffer,
    /// A storage buffer.
    StorageBuffer,
    /// An image, texel buffer or input attachment that is only read.
    SampledImage,
    /// A storage image or storage texel buffer.
    StorageImage,
    /// A sampler.
    Sampler,
    /// An image with its sampler.
    CombinedImageSampler,
}

/// A variable that is bound by set and binding. Several may share a binding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Descriptor {
    /// The variable's name, or else its block's.
    pub name: String,
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// What must be bound.
    pub kind: DescriptorKind,
    /// How many array elements it has, or `None` if the shader leaves that open.
    pub count: Option<u32>,
    /// Of one element, such as `image2DArray<f32>`.
    pub type_name: String,
    /// The layout of a buffer.
    pub block: Option<Block>,
    #[doc(hidden)]
    pub image: Option<ImageType>,
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageType {
    pub dim: Dim,
    pub multisampled: bool,
    pub scalar: Scalar,
}

/// The layout of a buffer or of push constants.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// In bytes, up to the end of the last member. An array of open length counts as empty.
    pub size: u32,
    /// Its members in order, with those of each struct in the place of that struct.
    pub members: Vec<Member>,
}

/// A member of a [`Block`], or a variable in workgroup memory.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// It is empty if the module has no names.
    pub name: String,
    /// Such as `array<f32, 4>`.
    pub type_name: String,
    /// In bytes.
    pub offset: u32,
    /// In bytes; zero for an array of open length.
    pub size: u32,
}

/// A specialization constant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Constant {
    /// It is empty if the module has no names.
    pub name: String,
    /// Its `SpecId`, which GLSL calls `constant_id`.
    pub id: u32,
    /// Its type.
    pub scalar: Scalar,
    /// The bits of its value.
    pub bits: u64,
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Scalar::Bool => f.write_str("bool"),
            Scalar::Int(bits) => write!(f, "i{bits}"),
            Scalar::Uint(bits) => write!(f, "u{bits}"),
            Scalar::Float(bits) => write!(f, "f{bits}"),
            Scalar::BFloat16 => f.write_str("bf16"),
        }
    }
}
