//! Boxes, and the references that stand for primitives while a tree is made.

use bytemuck::{Pod, Zeroable, cast};

use super::quad::Quad;
use crate::layout::{PADDING, Planes};

/// The fourth lanes mean nothing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Bounds {
    pub low: Quad,
    pub high: Quad,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Quad::splat(f32::INFINITY), high: Quad::splat(f32::NEG_INFINITY) };

    #[inline(always)]
    pub fn point(point: Quad) -> Self {
        Self { low: point, high: point }
    }

    /// NaNs in `other` are left out.
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { low: other.low.min(self.low), high: other.high.max(self.high) }
    }

    #[inline(always)]
    pub fn size(self) -> Quad {
        self.high - self.low
    }

    #[inline]
    pub fn longest_side(self) -> f32 {
        self.size().greatest_axis()
    }

    /// Half the surface. No product of floats leaves the range of a double.
    #[inline]
    pub fn area(self) -> f64 {
        let [x, y, z, _] = self.size().0.map(f64::from);
        x * (y + z) + y * z
    }

    /// The largest coordinate.
    #[inline]
    pub fn reach(self) -> f32 {
        (Quad::splat(0.0) - self.low).max(self.high).greatest_axis()
    }

    /// Grown as traversal needs, as though it reached at least so far. The result is finite, or else [`Self::EMPTY`].
    #[inline]
    pub fn padded(self, least_reach: f32) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let finite = |corner: Quad| corner.max(Quad::splat(f32::MIN)).min(Quad::splat(f32::MAX));
        let padding =
            Quad::splat(PADDING * self.reach().max(least_reach).clamp(f32::MIN_POSITIVE / PADDING, f32::MAX));
        Self { low: finite(self.low - padding), high: finite(self.high + padding) }
    }

    #[inline]
    pub fn from_corners([low, high]: [[f32; 3]; 2]) -> Self {
        Self { low: Quad::point(low), high: Quad::point(high) }
    }

    pub fn corners(self) -> [[f32; 3]; 2] {
        [self.low, self.high].map(|Quad([x, y, z, _])| [x, y, z])
    }

    #[inline]
    pub fn load(planes: &Planes, slot: usize) -> Self {
        let corner = |side: usize| [planes[0][side][slot], planes[1][side][slot], planes[2][side][slot]];
        Self::from_corners([corner(0), corner(1)])
    }

    #[inline]
    pub fn store(self, planes: &mut Planes, slot: usize) {
        for (axis, [low, high]) in planes.iter_mut().enumerate() {
            (low[slot], high[slot]) = (self.low.0[axis], self.high.0[axis]);
        }
    }

    /// The union of all slots.
    #[inline]
    pub fn around(planes: &Planes) -> Self {
        let halve = |[a, b, c, d]: [Quad; 4]| Self { low: a.min(b), high: c.max(d) };
        let [x, y, z] = cast::<_, [[Quad; 4]; 3]>(*planes);
        Self::around_lanes([halve(x), halve(y), halve(z)])
    }

    /// The union of four boxes that lie along the lanes, given axis by axis.
    #[inline(always)]
    pub fn around_lanes([x, y, z]: [Self; 3]) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (
            Quad::transpose([x.low, y.low, z.low, z.low]),
            Quad::transpose([x.high, y.high, z.high, z.high]),
        );
        Self { low: a.min(b).min(c.min(d)), high: e.max(f).max(g.max(h)) }
    }

    /// Also true of a box with a NaN.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.low.min(self.high).equal_axes(self.low) != 7 || self.high.equal_axes(self.high) != 7
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Id {
    pub geometry: u32,
    pub primitive: u32,
}

/// A primitive's box, with its id in the fourth lanes. It only guides the splits, so it need not be exact.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Reference(pub Bounds);

impl Reference {
    /// Sums and differences of coordinates up to this are finite.
    const FARTHEST: f32 = f32::MAX / 8.0;
    /// Makes an index below 2²⁹ a normal float, since arithmetic on denormals is slow.
    const TAG: u32 = 1 << 30;

    #[inline(always)]
    pub fn new(bounds: Bounds, id: Id) -> Self {
        // Adding zero leaves no negative zero, so a union has the same bits in any order.
        let corner = |corner: Quad, index: u32| {
            let near = corner.max(Quad::splat(-Self::FARTHEST)).min(Quad::splat(Self::FARTHEST));
            let [x, y, z, _] = (near + Quad::splat(0.0)).0;
            Quad([x, y, z, f32::from_bits(index | Self::TAG)])
        };
        Self(Bounds { low: corner(bounds.low, id.geometry), high: corner(bounds.high, id.primitive) })
    }

    #[inline(always)]
    pub fn id(&self) -> Id {
        let index = |corner: Quad| corner.0[3].to_bits() ^ Self::TAG;
        Id { geometry: index(self.0.low), primitive: index(self.0.high) }
    }

    /// Twice the centre, which sorts as well.
    #[inline(always)]
    pub fn centre(&self) -> Quad {
        self.0.low + self.0.high
    }

    #[inline(always)]
    pub fn centre_along(&self, axis: usize) -> f32 {
        self.0.low.0[axis & 3] + self.0.high.0[axis & 3]
    }
}

/// The box around some references, and that around their centres.
#[derive(Clone, Copy)]
pub struct Extent {
    pub bounds: Bounds,
    pub centres: Bounds,
}

impl Extent {
    pub const EMPTY: Self = Self { bounds: Bounds::EMPTY, centres: Bounds::EMPTY };

    #[inline]
    pub fn of(references: &[Reference]) -> Self {
        references.iter().fold(Self::EMPTY, |extent, reference| {
            Self { bounds: reference.0, centres: Bounds::point(reference.centre()) }.union(extent)
        })
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { bounds: other.bounds.union(self.bounds), centres: other.centres.union(self.centres) }
    }
}
