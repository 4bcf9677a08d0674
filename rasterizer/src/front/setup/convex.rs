//! Convex polygons in fixed point. They wind clockwise, and no corner lies on a line between two others.

use smallvec::SmallVec;

use super::fan::twice_area;

pub type Polygon = SmallVec<[[i32; 2]; 16]>;

/// The convex hull, by Andrew's monotone chain. Points in a line leave fewer than three corners.
pub fn hull(points: impl IntoIterator<Item = [i32; 2]>) -> Polygon {
    let mut points: Polygon = points.into_iter().collect();
    points.sort_unstable();
    let mut hull = Polygon::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while matches!(hull[start..], [.., a, b] if twice_area(&[a, b, point]) <= 0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// The centres of the squares that touch the hull of some points. The squares reach `radius` to each side.
pub fn dilate(points: &[[i32; 2]], radius: i32) -> Polygon {
    let corners = [[-radius, -radius], [radius, -radius], [radius, radius], [-radius, radius]];
    hull(points.iter().flat_map(|&[x, y]| corners.map(|[right, down]| [x + right, y + down])))
}

/// The centres of the squares that lie within the hull of some points, to the nearest step of fixed point.
pub fn erode(points: &[[i32; 2]], radius: i32) -> Polygon {
    let whole = hull(points.iter().copied());
    let mut rest: SmallVec<[[f64; 2]; 16]> = whole.iter().map(|corner| corner.map(f64::from)).collect();
    for (from, to) in edges(&whole) {
        // Over a square, an edge function falls furthest at the corner that its gradient points away from.
        let (a, b) = (f64::from(from[1] - to[1]), f64::from(to[0] - from[0]));
        let least = |[x, y]: [f64; 2]| {
            a * (x - f64::from(from[0])) + b * (y - f64::from(from[1]))
                - (a.abs() + b.abs()) * f64::from(radius)
        };
        for (start, end) in edges(&std::mem::take(&mut rest)) {
            let (here, there) = (least(start), least(end));
            if here >= 0.0 {
                rest.push(start);
            }
            if (here >= 0.0) != (there >= 0.0) {
                rest.push([0, 1].map(|axis| start[axis] + here / (here - there) * (end[axis] - start[axis])));
            }
        }
    }
    hull(rest.iter().map(|corner| corner.map(|coordinate| coordinate.round_ties_even() as i32)))
}

/// Divides what lies between two polygons into one fan for each inner corner, which comes first in it.
///
/// Each inner edge is joined to the outer corner that lies furthest beyond it, and the outer edges between two
/// such corners to the inner corner between those edges. All these triangles wind clockwise, and their edges
/// cancel but for the two outlines, so they cover the ring once.
pub fn ring<'a>(outer: &'a [[i32; 2]], inner: &'a [[i32; 2]]) -> impl Iterator<Item = Polygon> + 'a {
    let furthest =
        move |from, to| (0..outer.len()).min_by_key(|&at| twice_area(&[from, to, outer[at]])).unwrap_or(0);
    (0..inner.len()).map(move |corner| {
        let [before, apex, after] = [0, 1, 2].map(|step| inner[(corner + step) % inner.len()]);
        let (first, last) = (furthest(before, apex), furthest(apex, after));
        let steps = (last + outer.len() - first) % outer.len();
        let arc = (first..=first + steps).map(|at| outer[at % outer.len()]);
        std::iter::once(apex).chain(arc).chain([after]).collect()
    })
}

fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}
