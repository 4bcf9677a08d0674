//! What geometry sources hand to set-up.

use super::varyings::VertexLayout;
use crate::simd::{Group, LANES};

/// The zeros that follow a list of corners, so that eight triangles can be loaded from any point of it.
pub const PADDING: usize = 3 * LANES + 1;

/// Shaded vertices and the primitives that they form. Each stage after the vertex shader takes such
/// a list and gives another.
#[derive(Clone, Copy)]
pub struct Primitives<'a> {
    pub layout: &'a VertexLayout,
    pub vertices: &'a [Group],
    /// The vertices of each primitive.
    pub size: usize,
    /// The provoking vertex is a primitive's first or last, as the pipeline's mode says.
    pub corners: &'a [u32],
    /// The primitives that start a line strip, in order. Empty if lines are not joined.
    pub strip_starts: &'a [u32],
    /// The `PrimitiveId` of the first, unless the layout has that slot.
    pub first_id: u32,
    /// One, or zero for the primitives of a patch.
    pub id_step: u32,
    pub stream: u8,
}

impl<'a> Primitives<'a> {
    /// Separate primitives of stream zero, whose ids are all zero.
    #[inline]
    pub fn new(layout: &'a VertexLayout, vertices: &'a [Group], size: usize, corners: &'a [u32]) -> Self {
        Self { layout, vertices, size, corners, strip_starts: &[], first_id: 0, id_step: 0, stream: 0 }
    }

    pub fn len(&self) -> usize {
        self.corners.len() / self.size
    }

    pub fn id(&self, number: u32) -> u32 {
        self.first_id.wrapping_add(number * self.id_step)
    }

    #[inline(always)]
    pub fn vertex(&self, number: u32) -> &'a [u32] {
        self.vertices[number as usize * self.layout.groups()..][..self.layout.groups()].as_flattened()
    }
}
