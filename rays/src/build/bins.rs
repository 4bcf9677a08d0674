//! Finds the plane that divides references at the least cost by the surface area heuristic, after Wald, "On fast
//! construction of SAH-based bounding volume hierarchies" (2007). The three axes lie along the lanes.

use super::bounds::{Bounds, Extent, Reference};
use super::quad::Quad;

/// Maps centres to `N` bins along each axis.
#[derive(Clone, Copy)]
pub struct Grid<const N: usize> {
    origin: Quad,
    scale: Quad,
}

impl<const N: usize> Grid<N> {
    #[inline]
    pub fn over(centres: Bounds) -> Self {
        // The last centre stays short of bin `N`. Along a flat axis all fall in bin 0.
        let reach = N as f32 - 1.0 / 64.0;
        let scale = centres.size().max(Quad::splat(1e-36)).0.map(|size| reach / size);
        Self { origin: centres.low, scale: Quad(scale) * Quad([1.0, 1.0, 1.0, 0.0]) }
    }
}

/// Lies before one bin of a grid.
#[derive(Clone, Copy)]
pub struct Plane {
    axis: usize,
    origin: f32,
    scale: f32,
    bin: f32,
}

impl Plane {
    #[inline(always)]
    pub fn has_on_left(&self, reference: &Reference) -> bool {
        (reference.centre_along(self.axis) - self.origin) * self.scale < self.bin
    }
}

/// One bin of each axis.
#[derive(Clone, Copy)]
struct Bin {
    bounds: [Bounds; 3],
    counts: [u32; 4],
}

impl Bin {
    const EMPTY: Self = Self { bounds: [Bounds::EMPTY; 3], counts: [0; 4] };

    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        for axis in 0..3 {
            self.bounds[axis] = self.bounds[axis].union(other.bounds[axis]);
        }
        for lane in 0..4 {
            self.counts[lane] += other.counts[lane];
        }
    }

    /// The area times the number of leaves, as a leaf takes as long to test however full it is. It is NaN for
    /// an empty bin.
    #[inline(always)]
    fn cost<const LEAF: usize>(&self, unit: Quad) -> Quad {
        let [x, y, z] = self.bounds;
        let [x, y, z, _] = Quad::transpose([x.size(), y.size(), z.size(), Quad::splat(0.0)]);
        let (x, y, z) = (x * unit, y * unit, z * unit);
        let leaves = self.counts.map(|count| count.div_ceil(LEAF as u32));
        (x * (y + z) + y * z) * Quad::from_counts(leaves)
    }
}

pub struct Bins<const N: usize>([Bin; N]);

impl<const N: usize> Bins<N> {
    pub const EMPTY: Self = Self([Bin::EMPTY; N]);

    #[inline]
    pub fn add(&mut self, grid: Grid<N>, references: &[Reference]) {
        for reference in references {
            let places = ((reference.centre() - grid.origin) * grid.scale).truncate();
            for (axis, &place) in places[..3].iter().enumerate() {
                let bin = &mut self.0[place as usize % N];
                bin.bounds[axis] = bin.bounds[axis].union(reference.0);
                bin.counts[axis] += 1;
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(bin, other)| bin.merge(other));
    }

    /// Nothing if no plane has references on both sides, or if they have no area to judge by.
    #[inline]
    pub fn best_plane<const LEAF: usize>(&self, grid: Grid<N>, extent: &Extent) -> Option<Plane> {
        // Lengths are measured against the longest, so that areas are in range at any scale.
        let unit = Quad::splat(1.0 / extent.bounds.longest_side().max(f32::MIN_POSITIVE));
        let (mut right, mut right_costs) = (Bin::EMPTY, [Quad::splat(0.0); N]);
        for bin in (1..N).rev() {
            right.merge(&self.0[bin]);
            right_costs[bin] = right.cost::<LEAF>(unit);
        }
        // Costs sort as their bits do, with NaNs of either sign last. The lowest bits carry the plane along.
        let (mut left, mut best, low_bits) = (Bin::EMPTY, u32::MAX, 4 * N as u32 - 1);
        for (bin, (last, &right_cost)) in (1..).zip(self.0.iter().zip(&right_costs[1..])) {
            left.merge(last);
            for (axis, cost) in (0..3).zip((left.cost::<LEAF>(unit) + right_cost).0) {
                best = best.min(cost.to_bits() & !low_bits | bin << 2 | axis);
            }
        }
        let (axis, bin) = (best as usize & 3, ((best & low_bits) >> 2) as f32);
        let plane = Plane { axis, origin: grid.origin.0[axis], scale: grid.scale.0[axis], bin };
        (low_bits < best && best < f32::INFINITY.to_bits()).then_some(plane)
    }
}
