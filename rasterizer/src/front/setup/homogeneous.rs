//! The planes of a triangle, straight from its clip coordinates. They need no vertex to have a place in the
//! framebuffer. See Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates".
//!
//! A value `v` that is linear in clip space is `a x + b y + c w` on the triangle, for some a, b and c. So
//! `v / w` is linear in the framebuffer, and Cramer's rule gives its coefficients from the three vertices.

use super::clip::Corner;
use super::exact::dot_of_differences;
use crate::layout::{PIXEL, Transform};

/// Something at an origin, and its gradients there for one pixel.
#[derive(Clone, Copy, Debug)]
pub struct Tangent {
    pub value: f64,
    pub gradients: [f64; 2],
}

impl Tangent {
    pub fn constant(value: f64) -> Self {
        Self { value, gradients: [0.0; 2] }
    }

    /// The most that it changes from one pixel to a neighbour.
    pub fn slope(self) -> f64 {
        self.gradients[0].abs() + self.gradients[1].abs()
    }

    pub fn divided_by(self, divisor: Self) -> Self {
        let value = self.value / divisor.value;
        let gradient = |axis: usize| (self.gradients[axis] - value * divisor.gradients[axis]) / divisor.value;
        Self { value, gradients: [0, 1].map(gradient) }
    }
}

pub struct Basis {
    positions: [[f64; 4]; 3],
    /// For each of x, y and w, the cofactor of each vertex, as a difference of two products. Coordinates
    /// have 24 bits, so those are exact.
    cofactors: [[[f64; 2]; 3]; 3],
    determinant: f64,
    transform: Transform,
    /// In normalised device coordinates.
    origin: [f64; 2],
}

impl Basis {
    /// A triangle that is seen edge on has none.
    pub fn new(vertices: &[Corner], transform: Transform) -> Option<Self> {
        let positions = [0, 1, 2].map(|vertex| vertices[vertex].position);
        let cofactors = [[1, 3], [3, 0], [0, 1]].map(|[u, v]| {
            [[1, 2], [2, 0], [0, 1]]
                .map(|[j, k]| [positions[j][u] * positions[k][v], positions[j][v] * positions[k][u]])
        });
        let determinant = dot_of_differences(positions.map(|position| position[0]), &cofactors[0]);
        (determinant != 0.0).then_some(Self {
            positions,
            cofactors,
            determinant,
            transform,
            origin: [0.0; 2],
        })
    }

    pub fn is_clockwise(&self) -> bool {
        let [across, down, _] = self.transform.scale;
        (self.determinant > 0.0) == ((across > 0.0) == (down > 0.0))
    }

    /// Names the point of the framebuffer, in pixels, at which planes are given.
    pub fn set_origin(&mut self, point: [f64; 2]) {
        let Transform { scale, offset } = self.transform;
        self.origin = [0, 1]
            .map(|axis| (point[axis] * f64::from(PIXEL) - f64::from(offset[axis])) / f64::from(scale[axis]));
    }

    /// The plane of `v / w`, given `v` at the vertices.
    pub fn over_w(&self, values: [f64; 3]) -> Tangent {
        /// Terms this much greater than the sums leave them 43 good bits.
        const HARMLESS: f64 = 1024.0;
        let terms = self
            .cofactors
            .map(|pairs| [0, 1, 2].map(|vertex| values[vertex] * (pairs[vertex][0] - pairs[vertex][1])));
        let mut sums = terms.map(|[a, b, c]| a + b + c);
        let greatest = |values: &[f64]| values.iter().fold(0.0, |greatest, value| value.abs().max(greatest));
        if greatest(terms.as_flattened()) > HARMLESS * greatest(&sums) {
            sums = self.cofactors.each_ref().map(|pairs| dot_of_differences(values, pairs));
        }
        let [a, b, c] = sums.map(|sum| sum / self.determinant);
        let step = |axis: usize| f64::from(PIXEL) / f64::from(self.transform.scale[axis]);
        Tangent { value: a * self.origin[0] + b * self.origin[1] + c, gradients: [a * step(0), b * step(1)] }
    }

    pub fn inverse_w(&self) -> Tangent {
        self.over_w([1.0; 3])
    }

    /// The plane of something that is linear in the framebuffer.
    pub fn linear(&self, values: [f64; 3]) -> Tangent {
        self.over_w([0, 1, 2].map(|vertex| values[vertex] * self.positions[vertex][3]))
    }

    pub fn depth(&self) -> Tangent {
        let [z, w] = [2, 3].map(|axis| self.positions.map(|position| position[axis]));
        // A sky on the far plane must have that very depth.
        let is_level = [[0, 1], [1, 2], [2, 0]].into_iter().all(|[i, j]| z[i] * w[j] == z[j] * w[i]);
        let plane = match (0..3).find(|&vertex| is_level && w[vertex] != 0.0) {
            Some(vertex) => Tangent::constant(z[vertex] / w[vertex]),
            None => self.over_w(z),
        };
        let (scale, offset) = (f64::from(self.transform.scale[2]), f64::from(self.transform.offset[2]));
        Tangent { value: plane.value * scale + offset, gradients: plane.gradients.map(|slope| slope * scale) }
    }
}
