//! The bytes of an acceleration structure: a [`Header`], and then nodes and leaves in any order.
//!
//! Parts name each other by offsets, so a structure can be moved. Only an [`Instance`] holds an address.

use bytemuck::{Pod, Zeroable};

/// The children of a node, and the primitives of a leaf. One vector tests them all.
pub const WIDTH: usize = jit::LANES;
/// Every part starts at a multiple of this.
pub const ALIGNMENT: usize = 64;
/// The most nodes between the root of one structure and a leaf, the root included. It sizes each ray's stack.
pub const MAX_DEPTH: usize = 16;
/// Marks the geometry word of an opaque primitive. The bits below 24 are the geometry's index.
pub const OPAQUE: u32 = 1 << 31;

/// Each box is grown by this much of its largest coordinate, and each ray by this much of its origin's.
///
/// With `u` = 2⁻²⁴ and `m` the sum of those coordinates, the triangle test sees a vertex at most `6um` from where it
/// is, and the box test a plane at most `4um`. So a ray that hits a triangle hits every box around it.
pub const PADDING: f32 = 1.0 / (1 << 20) as f32;

/// What a [`Child`] names. The low bit says that it is met in object space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Kind {
    /// A [`Node`] of a top-level structure.
    TopNode = 2,
    /// A [`Node`] of a bottom-level structure.
    BottomNode = 3,
    Instance = 4,
    Triangles = 5,
    Boxes = 7,
}

/// A part's kind and offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Child(pub u32);

impl Child {
    pub const NONE: Child = Child(0);
    pub const KIND_BITS: u32 = 7;
    /// Without its kind, a child counts units of this many bytes.
    pub const UNIT: usize = 8;
    /// The size of the largest structure.
    pub const REACH: usize = Self::UNIT << 32;

    #[inline]
    pub fn new(kind: Kind, offset: usize) -> Child {
        debug_assert!(offset.is_multiple_of(ALIGNMENT) && offset < Self::REACH);
        Child((offset / Self::UNIT) as u32 | kind as u32)
    }

    #[inline]
    pub fn kind(self) -> Option<Kind> {
        use Kind::*;
        [None, None, Some(TopNode), Some(BottomNode), Some(Instance), Some(Triangles), None, Some(Boxes)]
            [(self.0 & Self::KIND_BITS) as usize]
    }

    /// In bytes, from the start of the header.
    #[inline]
    pub fn offset(self) -> usize {
        (self.0 & !Self::KIND_BITS) as usize * Self::UNIT
    }
}

/// Traversal reads only the root, so zeros are an empty structure.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// A node, a single leaf, or none.
    pub root: Child,
}

/// For each axis, the lower planes of eight boxes and then the upper ones, grown by [`PADDING`].
pub type Planes = [[[f32; WIDTH]; 2]; 3];

/// No ray hits these.
pub const EMPTY_PLANES: Planes = [[[f32::INFINITY; WIDTH], [f32::NEG_INFINITY; WIDTH]]; 3];

/// A child's slot stands for a corner of the node, with bit `k` set on the upper side of axis `k`, and the builder puts
/// each child near its corner. A ray visits slots in rising order of `slot ^ octant`, where `octant` has the signs of
/// its direction, which is roughly front to back with no sorting (Ylitie, Karras and Laine, "Efficient incoherent ray
/// traversal on GPUs through compressed wide BVHs", 2017).
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// Unused slots, which may be anywhere, are as in [`EMPTY_PLANES`].
    pub planes: Planes,
    pub children: [Child; WIDTH],
    pub spare: [u32; WIDTH],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Triangles {
    /// By corner, axis and lane. Unused lanes and inactive triangles are all NaN.
    pub vertices: [[[f32; WIDTH]; 3]; 3],
    pub primitives: [u32; WIDTH],
    /// With [`OPAQUE`].
    pub geometries: [u32; WIDTH],
    pub spare: [u32; WIDTH],
}

/// Procedural primitives.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Boxes {
    /// Unused lanes and inactive boxes are as in [`EMPTY_PLANES`].
    pub planes: Planes,
    pub primitives: [u32; WIDTH],
    /// With [`OPAQUE`].
    pub geometries: [u32; WIDTH],
}

/// A leaf of a top-level structure. Its second half is a `VkAccelerationStructureInstanceKHR`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// By columns. Where there is no inverse, zeros, through which no ray passes.
    pub world_to_object: [[f32; 3]; 4],
    /// Read along with the last column.
    pub zero: f32,
    /// Its place in the build's input.
    pub index: u32,
    pub spare: [u32; 2],
    /// By rows.
    pub object_to_world: [[f32; 4]; 3],
    /// 24 bits and 8.
    pub custom_index_and_mask: u32,
    /// 24 bits of offset in the shader binding table, and 8 of [`instance_flags`].
    pub record_offset_and_flags: u32,
    /// The address of a bottom-level structure, or zero.
    pub structure: u64,
}

/// As in `VkGeometryInstanceFlagBitsKHR`.
pub mod instance_flags {
    pub const FACING_CULL_DISABLE: u32 = 1;
    pub const FLIP_FACING: u32 = 2;
    pub const FORCE_OPAQUE: u32 = 4;
    pub const FORCE_NO_OPAQUE: u32 = 8;
}
