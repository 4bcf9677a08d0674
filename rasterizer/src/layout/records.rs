//! The triangles of a tile, as fragment code reads them.

use bytemuck::{Pod, Zeroable};

use super::chunk::Tag;
use super::tile::place;
use crate::simd::{Group, LANES};

/// Fragments are shaded when this many triangles wait, which keeps their records in cache.
pub const MAX_WAITING_TRIANGLES: usize = 2048;
pub const MAX_RECORDS: usize = MAX_WAITING_TRIANGLES + u64::BITS as usize + LANES;

/// A triangle of some chunk.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Binned {
    /// The address of each vertex.
    pub corners: [u64; 3],
    pub tag: Tag,
    padding: u32,
}

/// What interpolation needs of a triangle. Gradients are for one pixel, in x and in y.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Gradients {
    /// The first vertex, where pixel centres are integers; then the gradients of 1/w over its own.
    pub origin: Group,
    /// The gradients of the second vertex's weight times that ratio, then those of the third's.
    pub weights: Group,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct DepthPlane {
    /// The depth at the first vertex, with its bias, and the two gradients.
    pub plane: Group,
    padding: Group,
}

/// The parts of a record are equally long, so one scaled index finds them all. They lie apart
/// because most draws need only some.
#[repr(C, align(64))]
#[derive(Clone, Copy, Zeroable)]
pub struct Records {
    pub binned: [Binned; MAX_RECORDS],
    pub gradients: [Gradients; MAX_RECORDS],
    pub depths: [DepthPlane; MAX_RECORDS],
}

const RECORD_BYTES: usize = place::RECORD_UNIT << (place::TRIANGLE_SHIFT - 16);
const _: () = assert!(size_of::<Binned>() == RECORD_BYTES);
const _: () = assert!(size_of::<Gradients>() == RECORD_BYTES && size_of::<DepthPlane>() == RECORD_BYTES);
