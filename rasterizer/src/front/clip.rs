//! Clips lines and triangles to half-spaces ("Primitive Clipping").

use smallvec::SmallVec;

/// The most clip distances.
pub const MAX_DISTANCES: usize = 8;

/// A point of a primitive.
#[derive(Clone, Copy, Debug, Default)]
pub struct Corner {
    pub position: [f64; 4],
    /// How much of the primitive's second and third vertex it has.
    pub weights: [f64; 2],
    pub distances: [f64; MAX_DISTANCES],
}

pub type Polygon = SmallVec<[Corner; 8]>;

/// The half-spaces that primitives are clipped to.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    /// The least and greatest x/w and y/w.
    pub sides: [[f64; 2]; 2],
    /// The least z/w, when depth is clipped.
    pub near: Option<f64>,
    pub distances: usize,
}

impl Corner {
    fn towards(&self, other: &Self, t: f64) -> Self {
        fn mix<const N: usize>(a: [f64; N], b: [f64; N], t: f64) -> [f64; N] {
            std::array::from_fn(|index| a[index] + t * (b[index] - a[index]))
        }
        Self {
            position: mix(self.position, other.position, t),
            weights: mix(self.weights, other.weights, t),
            distances: mix(self.distances, other.distances, t),
        }
    }
}

impl Volume {
    fn planes(&self) -> std::ops::Range<usize> {
        (if self.near.is_some() { 0 } else { 2 })..6 + self.distances
    }

    /// Negative outside the plane.
    #[inline(always)]
    fn distance(&self, plane: usize, corner: &Corner) -> f64 {
        let [x, y, z, w] = corner.position;
        match plane {
            0 => z - self.near.unwrap_or(0.0) * w,
            1 => w - z,
            2 => x - self.sides[0][0] * w,
            3 => self.sides[0][1] * w - x,
            4 => y - self.sides[1][0] * w,
            5 => self.sides[1][1] * w - y,
            _ => corner.distances[plane - 6],
        }
    }

    /// A bit for each plane that a corner is outside, and the top one if it cannot be projected.
    #[inline(always)]
    pub fn planes_outside(&self, corner: &Corner) -> u16 {
        let bit = |plane: usize| u16::from(self.distance(plane, corner) >= 0.0) << plane ^ 1 << plane;
        let depth = if self.near.is_some() { bit(0) | bit(1) } else { 0 };
        let user: u16 = (6..6 + self.distances).map(bit).sum();
        depth | bit(2) | bit(3) | bit(4) | bit(5) | user | u16::from(!is_projectable(corner)) << 15
    }

    /// Where an edge crosses a plane. Starting from the inside gives both triangles that share the
    /// edge the same point.
    fn crossing(&self, plane: usize, inside: &Corner, outside: &Corner) -> Corner {
        let (near, far) = (self.distance(plane, inside), self.distance(plane, outside));
        inside.towards(outside, near / (near - far))
    }

    /// Returns whether anything is left.
    pub fn clip_line(&self, ends: &mut [Corner; 2]) -> bool {
        for plane in self.planes() {
            match ends.each_ref().map(|end| self.distance(plane, end) >= 0.0) {
                [true, true] => {}
                [true, false] => ends[1] = self.crossing(plane, &ends[0], &ends[1]),
                [false, true] => ends[0] = self.crossing(plane, &ends[1], &ends[0]),
                [false, false] => return false,
            }
        }
        ends.iter().all(is_projectable)
    }

    pub fn clip_polygon(&self, polygon: &mut Polygon) {
        for plane in self.planes() {
            let is_inside = |corner: &Corner| self.distance(plane, corner) >= 0.0;
            if polygon.iter().all(is_inside) {
                continue;
            }
            let mut kept = Polygon::new();
            for (index, corner) in polygon.iter().enumerate() {
                let next = &polygon[(index + 1) % polygon.len()];
                match (is_inside(corner), is_inside(next)) {
                    (true, true) => kept.push(*corner),
                    (true, false) => kept.extend([*corner, self.crossing(plane, corner, next)]),
                    (false, true) => kept.push(self.crossing(plane, next, corner)),
                    (false, false) => {}
                }
            }
            *polygon = kept;
        }
        polygon.retain(|corner| is_projectable(corner));
    }
}

#[inline(always)]
fn is_projectable(corner: &Corner) -> bool {
    corner.position[3] as f32 > 0.0 && corner.position.iter().all(|value| value.is_finite())
}
