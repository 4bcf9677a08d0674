//! One ray on its way through a structure. All its state is here, so that it can stop at a candidate and go on.

use std::ptr::with_exposed_provenance;

use bytemuck::{Pod, Zeroable};

use crate::layout::{Child, Instance, MAX_DEPTH, Triangles, WIDTH};

/// As in SPIR-V's `RayFlags`.
pub mod ray_flags {
    pub const OPAQUE: u32 = 1;
    pub const NO_OPAQUE: u32 = 2;
    pub const TERMINATE_ON_FIRST_HIT: u32 = 4;
    pub const SKIP_CLOSEST_HIT: u32 = 8;
    pub const CULL_BACK_FACING: u32 = 0x10;
    pub const CULL_FRONT_FACING: u32 = 0x20;
    pub const CULL_OPAQUE: u32 = 0x40;
    pub const CULL_NO_OPAQUE: u32 = 0x80;
    pub const SKIP_TRIANGLES: u32 = 0x100;
    pub const SKIP_BOXES: u32 = 0x200;
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Ray {
    pub origin: [f32; 3],
    pub t_min: f32,
    pub direction: [f32; 3],
    /// Shrinks to the distance of each hit that is committed.
    pub t_max: f32,
    /// The address of a top-level structure, or zero.
    pub structure: u64,
    /// Of [`ray_flags`].
    pub flags: u32,
    /// Only the low eight bits count.
    pub cull_mask: u32,
}

/// Numbered as SPIR-V's committed intersection types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum HitKind {
    None,
    Triangle,
    Box,
}

/// Zeros are no hit.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Hit {
    /// For a candidate box, zero. While nothing is committed, the end of the ray, which shaders compare with.
    pub t: f32,
    /// The weights of a triangle's second and third vertex.
    pub barycentrics: [f32; 2],
    pub primitive: u32,
    /// The geometry's index, and above it the kind, the facing and the opacity.
    pub description: u32,
    /// The leaf's [`Child`], with the lane in place of the kind.
    pub place: u32,
    /// The address of the [`Instance`].
    pub instance: u64,
}

impl Hit {
    pub const GEOMETRY_BITS: u32 = 0xff_ffff;
    pub const KIND_SHIFT: u32 = 24;
    pub const KIND_BITS: u32 = 3;
    pub const FRONT_FACING: u32 = 1 << 30;
    pub const OPAQUE: u32 = 1 << 31;

    #[inline]
    pub fn kind(&self) -> HitKind {
        match self.description >> Self::KIND_SHIFT & Self::KIND_BITS {
            0 => HitKind::None,
            1 => HitKind::Triangle,
            _ => HitKind::Box,
        }
    }

    #[inline]
    pub fn geometry(&self) -> u32 {
        self.description & Self::GEOMETRY_BITS
    }

    #[inline]
    pub fn is_front_facing(&self) -> bool {
        self.description & Self::FRONT_FACING != 0
    }

    /// After the instance's and the ray's flags.
    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.description & Self::OPAQUE != 0
    }

    /// # Safety
    /// It must be a hit, and its structures must still exist.
    #[inline]
    pub unsafe fn instance(&self) -> &Instance {
        // SAFETY: the caller's promise.
        unsafe { &*with_exposed_provenance(self.instance as usize) }
    }

    /// In object space.
    ///
    /// # Safety
    /// It must be a hit of a triangle, and its structures must still exist.
    pub unsafe fn vertices(&self) -> [[f32; 3]; 3] {
        // SAFETY: the caller's promise.
        let leaf: &Triangles = unsafe {
            &*with_exposed_provenance(self.instance().structure as usize + Child(self.place).offset())
        };
        leaf.vertices.map(|corner| corner.map(|lanes| lanes[self.place as usize % WIDTH]))
    }
}

/// What the box test needs of a ray in one space. `plane * reciprocal + near` is where it enters a slab.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Slabs {
    pub reciprocal: [f32; 3],
    pub near: [f32; 3],
    pub far: [f32; 4],
    /// For each axis, the offset in a node of the planes where the ray enters, and then of those where it leaves.
    pub sides: [[u8; 3]; 2],
    /// The offset of its octant's part of the table of orders.
    pub orders: u16,
    /// The address of the structure.
    pub base: u64,
    unused: u64,
}

/// What the leaves need of a ray in object space. Its axes are turned so that it runs mostly along the last.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sheared {
    pub origin: [f32; 4],
    /// The slopes of the first two axes against the last, and the direction along the last.
    pub shear: [f32; 4],
    /// The offset of each axis in a leaf's corner.
    pub axes: [u8; 4],
    /// The instance's.
    pub flags: u32,
    pub instance: u64,
    unused: [u64; 2],
}

/// A node leaves at most seven siblings behind on each level of two structures. Below them lies a sentinel, and a
/// whole vector is written above. The rest makes a query an odd number of cache lines, so that many share a cache well.
const STACK: usize = 2 * MAX_DEPTH * (WIDTH - 1) + 2 * WIDTH;

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Query {
    pub ray: Ray,
    /// The index of the stack's top, or [`Self::FRESH`].
    pub(crate) top: u32,
    /// The lanes of the leaf on top that have been candidates.
    pub(crate) offered: u32,
    unused: [u32; 2],
    pub committed: Hit,
    /// No hit, unless the query has stopped at one.
    pub candidate: Hit,
    /// In world space and in object space.
    pub(crate) slabs: [Slabs; 2],
    pub(crate) sheared: Sheared,
    /// The parts still to visit, and where the ray enters them.
    pub(crate) stack: [Child; STACK],
    pub(crate) distances: [f32; STACK],
}

const _: () = assert!(size_of::<Query>() % 128 == 64);

impl Query {
    pub(crate) const FRESH: u32 = u32::MAX;

    /// Writes only the first two cache lines, so a query is cheap to use again.
    #[inline]
    pub fn start(&mut self, ray: Ray) {
        (self.ray, self.top, self.offered) = (ray, Self::FRESH, 0);
        (self.committed, self.candidate) = (Hit { t: ray.t_max, ..Hit::zeroed() }, Hit::zeroed());
    }

    /// Makes the candidate the closest hit, at `t`. This ends a ray that wants only its first hit.
    #[inline]
    pub fn commit(&mut self, t: f32) {
        (self.committed, self.ray.t_max) = (Hit { t, ..self.candidate }, t);
        if self.ray.flags & ray_flags::TERMINATE_ON_FIRST_HIT != 0 {
            self.terminate();
        }
    }

    #[inline]
    pub fn terminate(&mut self) {
        self.top = 0;
    }
}
