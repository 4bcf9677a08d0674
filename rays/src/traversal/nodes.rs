//! The test of eight boxes.

use std::mem::offset_of;

use jit::{Float, Int, Ptr, Scalar};

use super::state::Walker;
use crate::layout::Node;
use crate::query::Slabs;

/// Gives where the ray enters each box, and a bit for each that it misses.
pub fn test<'a>(ray: Walker<'a, '_>, slabs: Ptr<'a>, planes: Ptr<'a>) -> (Int<'a>, Scalar<'a>) {
    let splats = |field: usize| [0, 1, 2].map(|axis| -> Float { (slabs + field + 4 * axis).load_splat() });
    let reciprocals = splats(offset_of!(Slabs, reciprocal));
    let distances = |side: usize, offsets: [Float<'a>; 3]| {
        [0, 1, 2].map(|axis| {
            let plane: Float =
                (planes + (slabs + offset_of!(Slabs, sides) + 3 * side + axis).load_u8()).load();
            plane.mul_add(reciprocals[axis], offsets[axis]).as_int()
        })
    };
    // There are no NaNs here, and negative floats need only be less than the others. So integers serve.
    let ([t_min, t_max], [x, y, z]) = (ray.range(), distances(0, splats(offset_of!(Slabs, near))));
    let enters = x.max(y).max(z.max(t_min));
    let [x, y, z] = distances(1, splats(offset_of!(Slabs, far)));
    (enters, enters.gt(x.min(y).min(z.min(t_max))).bits())
}

/// Replaces the node on top of the stack by the children that the ray hits.
pub fn visit(ray: Walker<'_, '_>) {
    let (node, slabs) = (ray.part(), ray.slabs_of_part());
    let (enters, missed) = test(ray, slabs, node + offset_of!(Node, planes));
    let entries = [(node + offset_of!(Node, children)).load(), enters];
    ray.go_to(ray.push(ray.top(), entries, missed, (slabs + offset_of!(Slabs, orders)).load_u16()) - 1);
}
