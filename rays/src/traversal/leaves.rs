//! What becomes of the primitives that a ray hits: culling by opacity, and then a commit or a candidate.

use std::mem::offset_of;

use jit::{Float, Int, Mask, Ptr, Scalar};

use super::nodes;
use super::state::Walker;
use crate::layout::{Boxes, Child, instance_flags};
use crate::query::Sheared;
use crate::{Hit, HitKind, Query, ray_flags};

/// All ones if `flags` has `flag`, or else zero.
pub fn has(flags: Scalar<'_>, flag: u32) -> Scalar<'_> {
    (flags << (31 - flag.ilog2())).sar(31)
}

/// The leaf on top of a ray's stack.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    top: Scalar<'a>,
    pub address: Ptr<'a>,
}

impl<'a> Leaf<'a> {
    pub fn on_top(ray: Walker<'a, '_>) -> Self {
        Leaf { top: ray.top(), address: ray.part() }
    }

    /// `stays` is zero or one.
    pub fn leave_unless(self, ray: Walker<'a, '_>, stays: Scalar<'a>) {
        let offered = ray.query + offset_of!(Query, offered);
        offered.store_i32(offered.load_i32() & -stays);
        ray.go_to(self.top - 1 + stays);
    }

    /// Takes the nearest of `hits` that is new and not culled. `primitives` and `geometries` are the leaf's fields.
    /// `describe` writes a lane's distance and weights to a [`Hit`], and gives more bits of its description.
    pub fn report(
        self,
        ray: Walker<'a, '_>,
        (kind, [primitives, geometries]): (HitKind, [usize; 2]),
        hits: Scalar<'a>,
        distances: Float<'a>,
        describe: impl FnOnce(Ptr<'a>, Scalar<'a>) -> Scalar<'a>,
    ) {
        let (b, query, flags) = (ray.b, ray.query, ray.flags());
        let (sheared, offered) = (query + offset_of!(Query, sheared), query + offset_of!(Query, offered));
        let of_instance = (sheared + offset_of!(Sheared, flags)).load_i32();
        let built: Int = (self.address + geometries).load();
        let placed = (built.sign_bits() | has(of_instance, instance_flags::FORCE_OPAQUE))
            & !has(of_instance, instance_flags::FORCE_NO_OPAQUE);
        let opaque = (placed | has(flags, ray_flags::OPAQUE)) & !has(flags, ray_flags::NO_OPAQUE);
        let culled =
            opaque & has(flags, ray_flags::CULL_OPAQUE) | !opaque & has(flags, ray_flags::CULL_NO_OPAQUE);
        let hits = hits & !(culled | offered.load_i32());

        let take_nearest = || {
            let lane = nearest(hits, distances);
            let is_opaque = opaque >> lane & 1;
            let commits = if kind == HitKind::Triangle { is_opaque } else { b.u32(0) };
            let hit = query + commits.select(offset_of!(Query, committed), offset_of!(Query, candidate));
            let hit = hit.address().as_ptr();
            let bits =
                describe(hit, lane) | is_opaque << Hit::OPAQUE.ilog2() | (kind as u32) << Hit::KIND_SHIFT;
            let word = |field: usize| (self.address + field).index(lane, 4).load_i32();
            (hit + offset_of!(Hit, primitive)).store_i32(word(primitives));
            (hit + offset_of!(Hit, description)).store_i32(word(geometries) & Hit::GEOMETRY_BITS | bits);
            (hit + offset_of!(Hit, place))
                .store_i32(ray.entry(self.top).load_i32() & !Child::KIND_BITS | lane);
            (hit + offset_of!(Hit, instance)).store_i64((sheared + offset_of!(Sheared, instance)).load_i64());
            b.if_else(commits, || self.commit(ray, hit), || self.offer(ray, hits, lane));
        };
        b.if_else(hits, take_nearest, || self.leave_unless(ray, b.u32(0)));
    }

    /// The leaf's other hits are no nearer, so it is done with.
    fn commit(self, ray: Walker<'a, '_>, hit: Ptr<'a>) {
        (ray.query + offset_of!(Query, ray.t_max)).store_i32((hit + offset_of!(Hit, t)).load_i32());
        (ray.query + offset_of!(Query, offered)).store_i32(0);
        ray.go_to(ray.prune((self.top - 1) & !has(ray.flags(), ray_flags::TERMINATE_ON_FIRST_HIT)));
    }

    /// A leaf with more hits stays on the stack, at a distance that is never pruned.
    fn offer(self, ray: Walker<'a, '_>, hits: Scalar<'a>, lane: Scalar<'a>) {
        let (bit, offered) = (ray.b.u32(1) << lane, ray.query + offset_of!(Query, offered));
        let has_more = hits.ne(bit);
        offered.store_i32((offered.load_i32() | bit) & -has_more);
        ray.distance(self.top).store_i32(0);
        ray.stop(self.top - 1 + has_more);
    }
}

/// The first of the lanes in `hits` that has the least distance. None of those is negative or NaN.
fn nearest<'a>(hits: Scalar<'a>, distances: Float<'a>) -> Scalar<'a> {
    let keys: Int = Mask::from_bits(hits, 1).select(distances.as_int(), i32::MAX);
    let least = keys.min(keys.halves(keys, [1, 0]));
    let least = least.min(least.shuffle([2, 3, 0, 1]));
    keys.eq(least.min(least.shuffle([1, 0, 3, 2]))).bits().trailing_zeros()
}

pub fn visit_boxes(ray: Walker<'_, '_>) {
    let (b, leaf) = (ray.b, Leaf::on_top(ray));
    let (enters, missed) = nodes::test(ray, ray.slabs_of_part(), leaf.address + offset_of!(Boxes, planes));
    let hits = (missed ^ 0xff) & !has(ray.flags(), ray_flags::SKIP_BOXES);
    let fields = [offset_of!(Boxes, primitives), offset_of!(Boxes, geometries)];
    leaf.report(ray, (HitKind::Box, fields), hits, enters.as_float(), |hit, _| {
        hit.store_low(b.int(0), 16);
        b.u32(0)
    });
}
