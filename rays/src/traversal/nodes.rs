//! The test of eight boxes.

use std::mem::offset_of;

use jit::{Float, Int, Ptr, Scalar};

use super::state::{Walker, locate};
use crate::layout::Node;
use crate::query::Slabs;

/// Gives where the ray enters each box, and a bit for each that it misses.
pub fn test<'a>(ray: Walker<'a, '_>, slabs: Ptr<'a>, planes: Ptr<'a>) -> (Int<'a>, Scalar<'a>) {
    let distances = |side: usize, offsets: usize| {
        [0, 1, 2].map(|axis| {
            let [reciprocal, offset]: [Float; 2] =
                [offset_of!(Slabs, reciprocal), offsets].map(|at| (slabs + at + 4 * axis).load_splat());
            let plane: Float =
                (planes + (slabs + offset_of!(Slabs, sides) + 3 * side + axis).load_u8()).load();
            plane.mul_add(reciprocal, offset).as_int()
        })
    };
    // There are no NaNs here, and negative floats need only be less than the others. So integers serve.
    let ([t_min, t_max], [x, y, z]) = (ray.range(), distances(0, offset_of!(Slabs, near)));
    let enters = x.max(y).max(z.max(t_min));
    let [x, y, z] = distances(1, offset_of!(Slabs, far));
    (enters, enters.gt(x.min(y).min(z.min(t_max))).bits())
}

/// Replaces the node on top of the stack by the children that the ray hits.
pub fn visit(ray: Walker<'_, '_>) {
    let top = ray.top();
    let child = ray.entry(top).load_i32();
    let slabs = ray.slabs(child & 1);
    let node = locate((slabs + offset_of!(Slabs, base)).load_i64(), child);
    let (enters, missed) = test(ray, slabs, node + offset_of!(Node, planes));
    let children = (node + offset_of!(Node, children)).load();
    ray.go_to(ray.push(top, [children, enters], missed, (slabs + offset_of!(Slabs, orders)).load_u16()) - 1);
}
