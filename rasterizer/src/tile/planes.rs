//! The plane equations of eight triangles at a time ("Basic Polygon Rasterization").

use crate::simd::{Floats, Ints, Isa, determinant};
use crate::viewport::PIXEL;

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

    /// The words of [`super::triangles::Gradients`].
    #[inline(always)]
    pub fn gradients(&self, planes: &Planes<I>) -> [[Ints<I>; 4]; 2] {
        let ([[x1, y1], [x2, y2]], w, one) = (planes.weights, self.inverse_w, Floats::splat(1.0));
        let (ratio1, ratio2) = (w[1] / w[0], w[2] / w[0]);
        let (change1, change2) = (ratio1 - one, ratio2 - one);
        [
            [
                planes.origin[0].bits(),
                planes.origin[1].bits(),
                x1.mul_add(change1, x2 * change2).bits(),
                y1.mul_add(change1, y2 * change2).bits(),
            ],
            [(x1 * ratio1).bits(), (y1 * ratio1).bits(), (x2 * ratio2).bits(), (y2 * ratio2).bits()],
        ]
    }
}
