//! Clips lines and triangles to half-spaces ("Primitive Clipping"), after Sutherland and Hodgman.

use std::ops::Range;

use smallvec::SmallVec;

use super::exact::{cross, two_sum};

/// The most clip distances.
pub const MAX_DISTANCES: usize = 8;

/// The numbers of the planes, in the order in which they cut.
pub const SIDES: Range<usize> = 0..4;
pub const DEPTHS: Range<usize> = 4..6;
pub const DISTANCES: Range<usize> = 6..6 + MAX_DISTANCES;

/// Bits of [`Volume::planes_outside`].
const UNPROJECTABLE: u16 = 1 << 15;
pub const BEYOND_SIDES: u16 = UNPROJECTABLE | ((1 << SIDES.end) - 1);

/// A point of a primitive.
#[derive(Clone, Copy, Debug, Default)]
pub struct Corner {
    pub position: [f64; 4],
    pub distances: [f64; MAX_DISTANCES],
}

/// What is left of a line or a triangle.
pub struct Clipped {
    /// The primitive's own vertices, and then one for each cut.
    pub corners: SmallVec<[Corner; 10]>,
    cuts: SmallVec<[Cut; 8]>,
    /// The numbers of the corners that remain, in order.
    outline: SmallVec<[usize; 8]>,
    /// The planes that some vertex is outside. No others can cut it.
    outside: u16,
}

/// Where an edge crosses a plane.
#[derive(Clone, Copy)]
struct Cut {
    ends: [usize; 2],
    /// Those of the ends, each as a sum of two parts. A far end's would otherwise not tell one plane from
    /// another.
    distances: [[f64; 2]; 2],
}

impl Cut {
    /// The value here of something that is linear along the edge. Terms cancel before they are rounded, so
    /// far ends cost no precision. Neither the order of the ends nor the sign of the distances changes a bit,
    /// so triangles that share the edge agree, and so do opposite clip distances.
    #[inline]
    fn mix(&self, [a, b]: [f64; 2]) -> f64 {
        let [[from, from_rest], [to, to_rest]] = self.distances;
        if a == b { a } else { (cross(from, b, to, a) + (from_rest * b - to_rest * a)) / (from - to) }
    }
}

impl Clipped {
    /// `outside` has the bits of [`Volume::planes_outside`] for all the vertices together. Nothing is left of
    /// a primitive with a coordinate that is not finite.
    #[inline(always)]
    pub fn new<const N: usize>(vertices: &[Corner; N], outside: u16) -> Self {
        let is_finite = outside & UNPROJECTABLE == 0
            || vertices.iter().flat_map(|vertex| vertex.position).all(f64::is_finite);
        let outline =
            SmallVec::from_buf_and_len(std::array::from_fn(|corner| corner), if is_finite { N } else { 0 });
        Self { corners: SmallVec::from_slice(vertices), cuts: SmallVec::new(), outline, outside }
    }

    /// How many vertices the primitive had.
    pub fn size(&self) -> usize {
        self.corners.len() - self.cuts.len()
    }

    pub fn is_whole(&self) -> bool {
        self.cuts.is_empty() && self.outline.len() == self.size()
    }

    /// Given the values of something at the primitive's vertices, appends those at the other corners.
    pub fn extend_values(&self, values: &mut SmallVec<[f64; 16]>) {
        for cut in &self.cuts {
            values.push(cut.mix(cut.ends.map(|end| values[end])));
        }
    }

    /// The corners that remain and have a place in the framebuffer.
    pub fn visible(&self) -> impl Iterator<Item = usize> {
        self.outline.iter().copied().filter(|&corner| is_projectable(&self.corners[corner]))
    }
}

/// The half-spaces that primitives are clipped to.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    /// The least and greatest x/w and y/w.
    pub sides: [[f64; 2]; 2],
    /// The least z/w, when depth is clipped.
    pub near: Option<f64>,
    pub distances: usize,
}

impl Volume {
    /// Their sum is negative outside the plane.
    #[inline(always)]
    fn terms(&self, plane: usize, corner: &Corner) -> [f64; 2] {
        let [x, y, z, w] = corner.position;
        match plane {
            0 => [x, -self.sides[0][0] * w],
            1 => [-x, self.sides[0][1] * w],
            2 => [y, -self.sides[1][0] * w],
            3 => [-y, self.sides[1][1] * w],
            4 => [z, -self.near.unwrap_or(0.0) * w],
            5 => [-z, w],
            _ => [corner.distances[plane - DISTANCES.start], 0.0],
        }
    }

    #[inline(always)]
    fn is_inside(&self, plane: usize, corner: &Corner) -> bool {
        let [a, b] = self.terms(plane, corner);
        a + b >= 0.0
    }

    /// A bit for each plane that a corner is outside, and [`UNPROJECTABLE`].
    #[inline(always)]
    pub fn planes_outside(&self, corner: &Corner) -> u16 {
        let bit = |plane: usize| u16::from(!self.is_inside(plane, corner)) << plane;
        let depth = if self.near.is_some() { bit(4) | bit(5) } else { 0 };
        let user: u16 = DISTANCES.take(self.distances).map(bit).sum();
        bit(0)
            | bit(1)
            | bit(2)
            | bit(3)
            | depth
            | user
            | if is_projectable(corner) { 0 } else { UNPROJECTABLE }
    }

    /// The corner at which an edge leaves a half-space.
    fn crossing(&self, plane: usize, primitive: &mut Clipped, inside: usize, outside: usize) -> usize {
        let (from, to) = (&primitive.corners[inside], &primitive.corners[outside]);
        let ([a, b], [c, d]) = (self.terms(plane, from), self.terms(plane, to));
        let distances = [two_sum(a, b), two_sum(c, d)];
        if distances[0][0] == 0.0 {
            return inside;
        }
        let cut = Cut { ends: [inside, outside], distances };
        let mut corner = *from;
        let values = corner.position.iter_mut().chain(&mut corner.distances[..self.distances]);
        for (value, &other) in values.zip(to.position.iter().chain(&to.distances)) {
            *value = cut.mix([*value, other]);
        }
        primitive.cuts.push(cut);
        primitive.corners.push(corner);
        primitive.corners.len() - 1
    }

    pub fn clip_to_all(&self, primitive: &mut Clipped) {
        self.clip(primitive, SIDES.start..DISTANCES.end);
    }

    /// Says whether any of the planes has cut the primitive.
    pub fn clip(&self, primitive: &mut Clipped, planes: Range<usize>) -> bool {
        let (outside, mut has_cut) = (primitive.outside, false);
        for plane in planes.filter(|&plane| outside >> plane & 1 != 0) {
            let is_inside = |primitive: &Clipped, corner| self.is_inside(plane, &primitive.corners[corner]);
            if primitive.outline.iter().all(|&corner| is_inside(primitive, corner)) {
                continue;
            }
            has_cut = true;
            let (outline, is_closed) = (std::mem::take(&mut primitive.outline), primitive.size() > 2);
            for (index, &corner) in outline.iter().enumerate() {
                let (next, stays) =
                    (*outline.get(index + 1).unwrap_or(&outline[0]), is_inside(primitive, corner));
                if stays {
                    primitive.outline.push(corner);
                }
                if stays != is_inside(primitive, next) && (is_closed || index == 0) {
                    let [inside, outside] = if stays { [corner, next] } else { [next, corner] };
                    let crossing = self.crossing(plane, primitive, inside, outside);
                    if crossing != inside {
                        primitive.outline.push(crossing);
                    }
                }
            }
        }
        has_cut
    }
}

#[inline(always)]
fn is_projectable(corner: &Corner) -> bool {
    corner.position[3] as f32 > 0.0 && corner.position.iter().all(|value| value.is_finite())
}
