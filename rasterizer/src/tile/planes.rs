//! The plane equations of eight triangles at a time ("Basic Polygon Rasterization").

use crate::chunk::{Chunk, Tag, Triangle};
use crate::simd::{Floats, Group, Ints, Isa, LANES, determinant};
use crate::viewport::PIXEL;

/// The most triangles that are set up together.
pub const WINDOW: usize = 64;

/// A triangle of some chunk.
#[derive(Clone, Copy, Default)]
pub struct Binned {
    pub triangle: Triangle,
    pub chunk: u32,
}

/// The positions of a few triangles, copied side by side.
pub struct Window {
    positions: [[Group; WINDOW]; 3],
    pub tags: [Tag; WINDOW],
}

impl Default for Window {
    fn default() -> Self {
        Self { positions: [[[0; 4]; WINDOW]; 3], tags: [Tag(0); WINDOW] }
    }
}

impl Window {
    #[inline(always)]
    pub fn set(&mut self, index: usize, binned: &Binned, chunks: &[Chunk]) {
        let vertices = &*chunks[binned.chunk as usize].vertices;
        for corner in 0..3 {
            self.positions[corner][index] = vertices[binned.triangle.corners[corner] as usize];
        }
        self.tags[index] = binned.triangle.tag;
    }

    /// Triangles `first..first + 8`, with x and y counted from `origin`, in pixels.
    #[inline(always)]
    pub fn corners<I: Isa>(&self, first: usize, origin: [i32; 2]) -> Corners<I> {
        let (a, b, c) = (self.corner(0, first), self.corner(1, first), self.corner(2, first));
        let (left, top) = (Ints::splat(origin[0] * PIXEL), Ints::splat(origin[1] * PIXEL));
        Corners {
            x: [a[0] - left, b[0] - left, c[0] - left],
            y: [a[1] - top, b[1] - top, c[1] - top],
            z: [a[2].as_floats(), b[2].as_floats(), c[2].as_floats()],
            inverse_w: [a[3].as_floats(), b[3].as_floats(), c[3].as_floats()],
        }
    }

    #[inline(always)]
    fn corner<I: Isa>(&self, corner: usize, first: usize) -> [Ints<I>; 4] {
        Ints::from_groups(self.positions[corner].as_chunks::<LANES>().0[first / LANES].each_ref())
    }

    /// The greatest magnitude among a triangle's depths.
    pub fn greatest_depth(&self, index: usize) -> f32 {
        self.positions.iter().map(|corners| f32::from_bits(corners[index][2]).abs()).fold(0.0, f32::max)
    }
}

pub struct Corners<I> {
    pub x: [Ints<I>; 3],
    pub y: [Ints<I>; 3],
    pub z: [Floats<I>; 3],
    pub inverse_w: [Floats<I>; 3],
}

/// Gradients are for one pixel, in x and in y.
pub struct Planes<I> {
    /// The first vertex, where pixel centres are integers. It is exact, so no result depends on the tile.
    pub origin: [Floats<I>; 2],
    /// The gradients of the weights of the second and third vertex.
    pub weights: [[Floats<I>; 2]; 2],
    pub depth: [Floats<I>; 2],
}

impl<I: Isa> Corners<I> {
    #[inline(always)]
    pub fn planes(&self) -> Planes<I> {
        let Self { x, y, z, .. } = *self;
        let (x1, y1) = ((x[1] - x[0]).to_floats(), (y[1] - y[0]).to_floats());
        let (x2, y2) = ((x[2] - x[0]).to_floats(), (y[2] - y[0]).to_floats());
        let scale = Floats::splat(PIXEL as f32) / determinant(x1, y2, y1, x2);
        let weights = [[y2 * scale, x2 * scale.negated()], [y1 * scale.negated(), x1 * scale]];
        let (z1, z2) = (z[1] - z[0], z[2] - z[0]);
        let (half, unit) = (Ints::splat(PIXEL / 2), Floats::splat(1.0 / PIXEL as f32));
        Planes {
            origin: [(x[0] - half).to_floats() * unit, (y[0] - half).to_floats() * unit],
            weights,
            depth: [
                z1.mul_add(weights[0][0], z2 * weights[1][0]),
                z1.mul_add(weights[0][1], z2 * weights[1][1]),
            ],
        }
    }
}
