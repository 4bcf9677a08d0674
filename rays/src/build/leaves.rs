//! The three kinds of leaf, and what their primitives look like to the builder.

use bytemuck::{Pod, cast};

use super::bounds::{Bounds, Id};
use super::input::Geometry;
use super::quad::Quad;
use crate::layout::{Boxes, EMPTY_PLANES, Kind, OPAQUE, Triangles, WIDTH};

/// The primitive of an unused lane.
const UNUSED: u32 = u32::MAX;

pub struct Input<'a> {
    pub geometries: &'a [Geometry],
    /// Degenerate primitives stay, as an update may mend them, or as looking for them takes time.
    pub keeps_degenerate: bool,
    /// The address of the structure that an instance names, or zero. A header can be read there.
    pub locate: fn(u64) -> u64,
}

impl Input<'_> {
    /// An update finds its ids in the application's memory, so they may be anything.
    #[inline(always)]
    pub fn geometry(&self, id: Id) -> Option<&Geometry> {
        self.geometries.get(id.geometry as usize).filter(|geometry| id.primitive < geometry.range.count)
    }
}

/// Holds up to `N` primitives.
pub trait Leaf<const N: usize>: Pod {
    const KIND: Kind;

    /// Where a primitive lies, unless it is left out of the tree.
    fn place(input: &Input, geometry: &Geometry, primitive: u32) -> Option<Bounds>;

    /// Comes with a padded box around all that a ray can hit.
    fn new(input: &Input, ids: &[Id]) -> (Self, Bounds);

    fn ids(&self) -> [Id; N];
}

fn lane_ids(primitives: [u32; WIDTH], geometries: [u32; WIDTH]) -> [Id; WIDTH] {
    std::array::from_fn(|lane| Id { geometry: geometries[lane] & !OPAQUE, primitive: primitives[lane] })
}

fn geometry_word(geometry: &Geometry, id: Id) -> u32 {
    id.geometry | if geometry.is_opaque { OPAQUE } else { 0 }
}

/// The x, y and z of one corner of four triangles.
type Corner = [Quad; 3];

/// A mask of the triangles that are finite, and not degenerate by Vulkan's definition: no two corners are one, and it
/// is no line along an axis.
#[inline(always)]
fn can_be_hit([a, b, c]: [Corner; 3]) -> Quad {
    let equal = |p: Corner, q: Corner| [p[0].equals(q[0]), p[1].equals(q[1]), p[2].equals(q[2])];
    let (ab, bc, ca, zero) = (equal(a, b), equal(b, c), equal(c, a), Quad::splat(0.0));
    let all = |[x, y, z]: [Quad; 3]| x & y & z;
    let [x, y, z] = [ab[0] & bc[0], ab[1] & bc[1], ab[2] & bc[2]];
    let is_degenerate = all(ab) | all(bc) | all(ca) | (x & (y | z)) | (y & z);
    // A product with zero stays zero unless a factor is infinite or NaN.
    let product = |so_far: Quad, [x, y, z]: Corner| so_far * x * y * z;
    is_degenerate.not_and((product(zero, a) + product(zero, b) + product(zero, c)).equals(zero))
}

impl Leaf<WIDTH> for Triangles {
    const KIND: Kind = Kind::Triangles;

    #[inline(always)]
    fn place(input: &Input, geometry: &Geometry, primitive: u32) -> Option<Bounds> {
        let [a, b, c] = geometry.triangle(primitive);
        let is_inactive = a.0[0].is_nan() | b.0[0].is_nan() | c.0[0].is_nan();
        // Other degenerate triangles are rare, and only take up a lane.
        let repeats_corner = || [a.equal_axes(b), b.equal_axes(c), c.equal_axes(a)].contains(&7);
        let is_left_out = is_inactive || (!input.keeps_degenerate && repeats_corner());
        (!is_left_out).then_some(Bounds { low: a.min(b).min(c), high: a.max(b).max(c) })
    }

    #[inline]
    fn new(input: &Input, ids: &[Id]) -> (Self, Bounds) {
        // Zeros are degenerate.
        let (mut primitives, mut geometries) = ([UNUSED; WIDTH], [0; WIDTH]);
        let mut corners = [[Quad::splat(0.0); WIDTH]; 3];
        for (lane, &id) in (0..WIDTH).zip(ids) {
            let Some(geometry) = input.geometry(id) else { continue };
            (primitives[lane], geometries[lane]) = (id.primitive, geometry_word(geometry, id));
            [corners[0][lane], corners[1][lane], corners[2][lane]] = geometry.triangle(id.primitive);
        }
        let (mut vertices, mut axes) = ([[[Quad::splat(0.0); 2]; 3]; 3], [Bounds::EMPTY; 3]);
        for half in 0..2 {
            let corner = |corner: usize| {
                let [x, y, z, _] = Quad::transpose(corners[corner].as_chunks().0[half]);
                [x, y, z]
            };
            let triangles = [corner(0), corner(1), corner(2)];
            let is_live = can_be_hit(triangles);
            let nans = is_live.not_and(Quad::splat(f32::NAN));
            for (out, corner) in vertices.iter_mut().zip(triangles) {
                for axis in 0..3 {
                    out[axis][half] = (corner[axis] & is_live) | nans;
                    axes[axis] = axes[axis].union(Bounds::point(out[axis][half]));
                }
            }
        }
        (
            Self { vertices: cast(vertices), primitives, geometries, spare: [0; WIDTH] },
            Bounds::around_lanes(axes).padded(0.0),
        )
    }

    #[inline]
    fn ids(&self) -> [Id; WIDTH] {
        lane_ids(self.primitives, self.geometries)
    }
}

impl Leaf<WIDTH> for Boxes {
    const KIND: Kind = Kind::Boxes;

    #[inline]
    fn place(input: &Input, geometry: &Geometry, primitive: u32) -> Option<Bounds> {
        let bounds = geometry.bounding_box(primitive);
        if !bounds.is_empty() {
            return Some(bounds);
        }
        (input.keeps_degenerate && !bounds.low.0[0].is_nan()).then_some(Bounds::point(bounds.low))
    }

    fn new(input: &Input, ids: &[Id]) -> (Self, Bounds) {
        let mut leaf = Self { planes: EMPTY_PLANES, primitives: [UNUSED; WIDTH], geometries: [0; WIDTH] };
        for (lane, &id) in (0..WIDTH).zip(ids) {
            let Some(geometry) = input.geometry(id) else { continue };
            (leaf.primitives[lane], leaf.geometries[lane]) = (id.primitive, geometry_word(geometry, id));
            geometry.bounding_box(id.primitive).padded(0.0).store(&mut leaf.planes, lane);
        }
        (leaf, Bounds::around(&leaf.planes))
    }

    fn ids(&self) -> [Id; WIDTH] {
        lane_ids(self.primitives, self.geometries)
    }
}
