//! What a structure is built from, and how one primitive is read.

use bytemuck::{Pod, Zeroable};

use super::address::Address;
use super::bounds::Bounds;
use super::quad::Quad;
use super::vertex::VertexFormat;

/// The part of a geometry that is built, as `VkAccelerationStructureBuildRangeInfoKHR` lays it out.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Range {
    pub count: u32,
    /// In bytes, into the indices if there are any.
    pub offset: u32,
    pub first_vertex: u32,
    pub transform_offset: u32,
}

#[derive(Clone, Copy)]
pub enum Indices {
    None,
    Short(Address),
    Long(Address),
}

#[derive(Clone, Copy)]
pub struct Triangles {
    pub format: VertexFormat,
    pub vertices: Address,
    pub stride: u64,
    pub indices: Indices,
    /// Three rows of four floats.
    pub transform: Option<Address>,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Triangles(Triangles),
    Boxes {
        first: Address,
        stride: u64,
    },
    /// An array of [`Placement`]s, or of their addresses.
    Instances {
        first: Address,
        by_pointer: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Geometry {
    pub shape: Shape,
    pub is_opaque: bool,
    pub range: Range,
}

/// `VkAccelerationStructureInstanceKHR`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    pub transform: [[f32; 4]; 3],
    pub custom_index_and_mask: u32,
    pub record_offset_and_flags: u32,
    pub reference: u64,
}

#[inline]
pub fn columns(rows: &[[f32; 4]; 3]) -> [Quad; 4] {
    [0, 1, 2, 3].map(|column| Quad::point(rows.map(|row| row[column])))
}

/// A geometry of another shape has only inactive primitives of the kind that is asked for.
impl Geometry {
    #[inline(always)]
    pub(super) fn triangle(&self, primitive: u32) -> [Quad; 3] {
        let Shape::Triangles(triangles) = &self.shape else { return [Quad::splat(f32::NAN); 3] };
        let (first, offset) = (3 * u64::from(primitive), u64::from(self.range.offset));
        let (vertices, [a, b, c]) = match triangles.indices {
            Indices::None => (triangles.vertices.offset(offset), [first, first + 1, first + 2]),
            Indices::Short(indices) => {
                (triangles.vertices, indices.offset(offset + 2 * first).read::<[u16; 3]>().map(u64::from))
            }
            Indices::Long(indices) => {
                (triangles.vertices, indices.offset(offset + 4 * first).read::<[u32; 3]>().map(u64::from))
            }
        };
        let place = |index: u64| {
            vertices.offset((index + u64::from(self.range.first_vertex)).wrapping_mul(triangles.stride))
        };
        let format = &triangles.format;
        let corners = [format.read(place(a)), format.read(place(b)), format.read(place(c))];
        let Some(transform) = triangles.transform else { return corners };
        let [x, y, z, shift] = columns(&transform.offset(self.range.transform_offset.into()).read());
        corners.map(|Quad(v)| x * Quad::splat(v[0]) + y * Quad::splat(v[1]) + z * Quad::splat(v[2]) + shift)
    }

    #[inline]
    pub(super) fn bounding_box(&self, primitive: u32) -> Bounds {
        let Shape::Boxes { first, stride } = self.shape else { return Bounds::point(Quad::splat(f32::NAN)) };
        Bounds::from_corners(
            first.offset(self.range.offset.into()).offset(stride.wrapping_mul(primitive.into())).read(),
        )
    }

    pub(super) fn placement(&self, primitive: u32) -> Placement {
        let Shape::Instances { first, by_pointer } = self.shape else { return Placement::zeroed() };
        let element =
            |bytes: usize| first.offset(u64::from(self.range.offset) + u64::from(primitive) * bytes as u64);
        if by_pointer { element(size_of::<u64>()).follow() } else { element(size_of::<Placement>()) }.read()
    }
}
