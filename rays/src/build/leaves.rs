//! The three kinds of leaf, and what their primitives look like to the builder.

use bytemuck::{Pod, Zeroable, cast};

use super::bounds::{Bounds, Id};
use super::input::Geometry;
use super::quad::Quad;
use crate::layout::{Boxes, EMPTY_PLANES, Kind, OPAQUE, Triangles, WIDTH};

/// The primitive of an unused lane.
const UNUSED: u32 = u32::MAX;

pub struct Input<'a> {
    pub geometries: &'a [Geometry],
    /// Degenerate primitives stay, as an update may mend them.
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

#[inline(always)]
fn triangle_bounds([a, b, c]: [Quad; 3]) -> Bounds {
    Bounds { low: a.min(b).min(c), high: a.max(b).max(c) }
}

/// It is finite, and not degenerate by Vulkan's definition: no two corners are one, and it is no line along an axis.
#[inline(always)]
fn can_be_hit([a, b, c]: [Quad; 3]) -> bool {
    let (ab, bc, ca) = (a.equal_axes(b), b.equal_axes(c), c.equal_axes(a));
    let (zero, flat_axes) = (Quad::splat(0.0), ab & bc);
    let is_finite = (a * zero + b * zero + c * zero).equal_axes(zero) == 7;
    // One more than all three axes is 8.
    let corners_differ = ((ab + 1) | (bc + 1) | (ca + 1)) < 8;
    is_finite & corners_differ & (flat_axes & flat_axes.wrapping_sub(1) == 0)
}

impl Leaf<WIDTH> for Triangles {
    const KIND: Kind = Kind::Triangles;

    #[inline(always)]
    fn place(input: &Input, geometry: &Geometry, primitive: u32) -> Option<Bounds> {
        let corners = geometry.triangle(primitive);
        if can_be_hit(corners) {
            return Some(triangle_bounds(corners));
        }
        let is_active = !corners.iter().any(|corner| corner.0[0].is_nan());
        (is_active && input.keeps_degenerate).then_some(Bounds::point(corners[0]))
    }

    #[inline]
    fn new(input: &Input, ids: &[Id]) -> (Self, Bounds) {
        let mut leaf = Self { primitives: [UNUSED; WIDTH], ..Self::zeroed() };
        let (mut corners, mut bounds) = ([[Quad::splat(f32::NAN); WIDTH]; 3], Bounds::EMPTY);
        for (lane, &id) in (0..WIDTH).zip(ids) {
            let Some(geometry) = input.geometry(id) else { continue };
            (leaf.primitives[lane], leaf.geometries[lane]) = (id.primitive, geometry_word(geometry, id));
            [corners[0][lane], corners[1][lane], corners[2][lane]] = geometry.triangle(id.primitive);
        }
        // The loop above is short, so that its cache misses overlap.
        for lane in 0..ids.len().min(WIDTH) {
            let triangle = [corners[0][lane], corners[1][lane], corners[2][lane]];
            if can_be_hit(triangle) {
                bounds = bounds.union(triangle_bounds(triangle));
            } else {
                corners.iter_mut().for_each(|corner| corner[lane] = Quad::splat(f32::NAN));
            }
        }
        for (axes, lanes) in leaf.vertices.iter_mut().zip(corners) {
            let [first, second]: [[Quad; 4]; 2] = cast(lanes);
            let ([x0, y0, z0], [x1, y1, z1]) = (Quad::transpose(first), Quad::transpose(second));
            *axes = cast([x0, x1, y0, y1, z0, z1]);
        }
        (leaf, bounds.padded(0.0))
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
