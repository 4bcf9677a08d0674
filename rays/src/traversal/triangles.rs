//! The watertight test of eight triangles (Woop, Benthin and Wald, 2013).
//!
//! Vertices are sheared so that the ray is the last axis, and each edge function is a difference of two rounded
//! products. Rounding is monotonic, so a difference that is not zero has the exact sign, and neighbours agree on it.

use std::mem::offset_of;

use jit::{Float, Int, Mask, Ptr, Scalar};

use super::leaves::{Leaf, has};
use super::state::Walker;
use crate::layout::{Triangles, WIDTH, instance_flags};
use crate::query::Sheared;
use crate::{Hit, HitKind, Query, ray_flags};

const ROW_BYTES: usize = 4 * WIDTH;

/// By corner and axis.
type Corners<'a> = [[Float<'a>; 3]; 3];

fn sheared<'a>(ray: Walker<'a, '_>, field: usize) -> Ptr<'a> {
    ray.query + offset_of!(Query, sheared) + field
}

/// The direction along the last axis.
fn speed<'a>(ray: Walker<'a, '_>) -> Float<'a> {
    sheared(ray, offset_of!(Sheared, shear) + 8).load_splat()
}

fn corners<'a>(ray: Walker<'a, '_>, leaf: Leaf<'a>) -> Corners<'a> {
    let splats =
        |field: usize| [0, 1, 2].map(|axis| -> Float { sheared(ray, field + 4 * axis).load_splat() });
    let (origin, shear) = (splats(offset_of!(Sheared, origin)), splats(offset_of!(Sheared, shear)));
    let rows = [0, 1, 2].map(|axis| leaf.address + sheared(ray, offset_of!(Sheared, axes) + axis).load_u8());
    [0, 1, 2].map(|corner| {
        let at = offset_of!(Triangles, vertices) + 3 * ROW_BYTES * corner;
        let [x, y, z] = [0, 1, 2].map(|axis| (rows[axis] + at).load::<jit::kind::F32>() - origin[axis]);
        [(-shear[0]).mul_add(z, x), (-shear[1]).mul_add(z, y), z]
    })
}

/// The ends of the edge that lies opposite each corner.
fn edges([a, b, c]: Corners<'_>) -> [[[Float<'_>; 3]; 2]; 3] {
    [[b, c], [c, a], [a, b]]
}

/// It is exact for a triangle that lies across the last axis.
fn distance<'a>(ray: Walker<'a, '_>, [a, b, c]: Corners<'a>, [u, v, w]: [Float<'a>; 3]) -> Float<'a> {
    (w.mul_add(c[2] - a[2], v * (b[2] - a[2])) / (u + v + w) + a[2]) / speed(ray)
}

/// Tests the leaf on top of the stack. Gives one if the ray may hit it, which [`settle`] must then decide.
pub fn test<'a>(ray: Walker<'a, '_>) -> Scalar<'a> {
    let leaf = Leaf::on_top(ray);
    let corners = corners(ray, leaf);
    let [u, v, w] = edges(corners).map(|[p, q]| p[0] * q[1] - p[1] * q[0]);
    let (t, [t_min, t_max]) = (distance(ray, corners, [u, v, w]), ray.range().map(Int::as_float));
    let inside = u.min(v).min(w).ge(0.0) | u.max(v).max(w).le(0.0);
    let struck = inside.and_not(t.le(t_min) | t.ge(t_max));
    for (row, value) in [u, v, w, t, struck.as_float()].into_iter().enumerate() {
        (ray.notes() + ROW_BYTES * row).store(value);
    }
    let is_struck = struck.bits().ne(0);
    leaf.leave_unless(ray, is_struck);
    is_struck
}

/// Gives the weights, the distance and the hits again, where an edge function has come out as zero.
///
/// Its products were equal, so its exact value is the difference of their rounding errors. If that is zero too, the ray
/// is moved by `(δ, δ²)`, which adds `δ(p.y - q.y) + δ²(q.x - p.x)`. So just one triangle owns a shared edge or vertex.
fn break_ties<'a>(ray: Walker<'a, '_>, leaf: Leaf<'a>) -> ([Float<'a>; 4], Mask<'a>) {
    let corners = corners(ray, leaf);
    let or_else = |first: Float<'a>, second: Float<'a>| first.eq(0.0).select(second, first);
    let [u, v, w] = edges(corners).map(|[p, q]| {
        let (left, right) = (p[0] * q[1], p[1] * q[0]);
        let weight = or_else(left - right, p[0].mul_add(q[1], -left) - p[1].mul_add(q[0], -right));
        [weight, or_else(weight, or_else(p[1] - q[1], q[0] - p[0]))]
    });
    let inside = u[1].min(v[1]).min(w[1]).gt(0.0) | u[1].max(v[1]).max(w[1]).lt(0.0);
    ([u[0], v[0], w[0], distance(ray, corners, [u[0], v[0], w[0]])], inside)
}

/// Commits or offers the nearest of the hits that [`test`] found.
pub fn settle<'a>(ray: Walker<'a, '_>) {
    let (b, leaf) = (ray.b, Leaf::on_top(ray));
    let [u, v, w, t, struck]: [Float; 5] = [0, 1, 2, 3, 4].map(|row| (ray.notes() + ROW_BYTES * row).load());
    let is_clear = (u.abs().min(v.abs()).min(w.abs()).eq(0.0) & struck.as_mask()).none();
    let ([u, v, w, t], inside) =
        b.if_likely_else(is_clear, || ([u, v, w, t], struck.as_mask()), || break_ties(ray, leaf));
    let ([t_min, t_max], area) = (ray.range().map(Int::as_float), u + v + w);

    // The area is the normal's product with the direction, divided by the speed. That is negative from the front.
    let (flags, of_instance) = (ray.flags(), sheared(ray, offset_of!(Sheared, flags)).load_i32());
    let front =
        (area.as_int() ^ speed(ray).as_int()).sign_bits() ^ has(of_instance, instance_flags::FLIP_FACING);
    let by_face =
        front & has(flags, ray_flags::CULL_FRONT_FACING) | !front & has(flags, ray_flags::CULL_BACK_FACING);
    let culled = by_face & !has(of_instance, instance_flags::FACING_CULL_DISABLE);
    let hits =
        (inside & t.gt(t_min) & t.lt(t_max)).bits() & !(culled | has(flags, ray_flags::SKIP_TRIANGLES));

    let fields = [offset_of!(Triangles, primitives), offset_of!(Triangles, geometries)];
    leaf.report(ray, (HitKind::Triangle, fields), hits, t, |hit, lane| {
        let pick = |value: Float<'a>| value.permute(lane.splat());
        // Adding zero turns minus zero into zero.
        let weights = pick(v).blend(pick(w), 0b100) / pick(area) + 0.0;
        hit.store_low(weights.blend(pick(t), 1), 16);
        (front >> lane & 1) << Hit::FRONT_FACING.ilog2()
    });
}
