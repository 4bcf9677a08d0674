//! "Conservative Rasterization", by changing a primitive's outline and keeping its planes.
//!
//! A pixel touches a convex primitive if its centre lies in the primitive dilated by the pixel's square, and is
//! within it if its centre lies in the eroded one. Tiles fill those polygons like any others.

use super::convex::{self, Polygon};
use super::emit::{Destination, Emitter, Point, snap};
use super::homogeneous::Tangent;
use crate::api::{ConservativeMode, MAX_EXTRA_OVERESTIMATION};
use crate::layout::{PIXEL, POINT_COORD, SharedPlanes, Tag};
use crate::scratch::Fallible;

/// Half a pixel, and one step more: for snapping, and so that the top-left rule drops no pixel that is touched.
const RADIUS: i32 = PIXEL / 2 + 1;

/// Fills the pixels of a convex outline with the planes that were prepared last. It faces as `clockwise` says.
pub fn fill(emitter: &mut Emitter, outline: &[[i32; 2]], clockwise: bool, planes: SharedPlanes) -> Fallible {
    let (pipeline, before) = (emitter.instance.pipeline, emitter.destination());
    let mut draw = |mut polygon: Polygon, flags: u32| {
        if polygon.len() < 3 {
            return Ok(());
        }
        if !clockwise {
            polygon[1..].reverse();
        }
        emitter.send_to(Destination { flags: before.flags | Tag::WHOLE_PIXELS | flags, ..before })?;
        emitter.fan_with_planes(&polygon, clockwise, planes)
    };
    if pipeline.rasterization.conservative == ConservativeMode::Underestimate {
        draw(convex::erode(outline, RADIUS), Tag::FULLY_COVERED)?;
    } else {
        let extra = pipeline.rasterization.extra_overestimation.clamp(0.0, MAX_EXTRA_OVERESTIMATION);
        let outer = convex::dilate(outline, RADIUS + (extra * PIXEL as f32).ceil() as i32);
        let inner =
            if pipeline.ignores_full_coverage { Polygon::new() } else { convex::erode(outline, RADIUS) };
        if inner.len() < 3 {
            draw(outer, 0)?;
        } else {
            convex::ring(&outer, &inner).try_for_each(|fan| draw(fan, 0))?;
            draw(inner, Tag::FULLY_COVERED)?;
        }
    }
    emitter.send_to(before)
}

/// A point, or a line with no length.
#[inline(never)]
pub fn fill_square(emitter: &mut Emitter, point: &Point, size: f64) -> Fallible {
    let [x, y] = point.position;
    let outline = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
        .map(|[right, down]| snap([x + right * size, y + down * size]));
    let slots = &emitter.instance.pipeline.varyings().slots;
    let planes =
        share_level_planes(emitter, point, |index, value| match slots[index].wrapping_sub(POINT_COORD) {
            0 => Tangent { value: 0.5, gradients: [1.0 / size, 0.0] },
            1 => Tangent { value: 0.5, gradients: [0.0, 1.0 / size] },
            _ => Tangent::constant(value),
        });
    fill(emitter, &outline, true, planes)
}

/// Prepares planes that have a point's depth and w everywhere. `tangent` gets each varying's position and value.
pub fn share_level_planes(
    emitter: &mut Emitter,
    point: &Point,
    tangent: impl Fn(usize, f64) -> Tangent,
) -> SharedPlanes {
    let origin = snap(point.position).map(|fixed| f64::from(fixed) / f64::from(PIXEL));
    let [inverse_w, depth] = [point.inverse_w, point.z].map(|value| Tangent::constant(value.into()));
    emitter
        .share_tangents(origin, inverse_w, depth, [point.between[0]], |index, [value]| tangent(index, value))
}
