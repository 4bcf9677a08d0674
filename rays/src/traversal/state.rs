//! The rays of one call, and their stacks, as generated code sees them.

use std::mem::offset_of;

use jit::{Builder, Byte, Int, Ptr, Scalar, Var};

use crate::Query;
use crate::layout::{ALIGNMENT, Child, Node, WIDTH};
use crate::query::Slabs;

/// The rays that take turns. One byte for each fills a vector.
pub const BATCH: usize = 32;
/// The bytes of one octant's orders.
pub const OCTANT_BYTES: usize = 4 << WIDTH;

/// For each octant and each set of slots that were missed, the others from the last to visit to the first, in nibbles.
fn orders() -> Vec<u32> {
    let order = |octant: u32, missed: u32| {
        let slots = (0..WIDTH as u32).map(|rank| rank ^ octant).filter(|slot| missed >> slot & 1 == 0);
        slots.fold(0, |nibbles, slot| nibbles << 4 | slot)
    };
    (0..8).flat_map(|octant| (0..1 << WIDTH).map(move |missed| order(octant, missed))).collect()
}

/// What a ray keeps from one step to the next within a round.
#[repr(C, align(256))]
struct Cursor {
    query: u64,
    /// The address of the part on top of its stack, and of the slabs for that.
    part: u64,
    slabs: u64,
    notes: [[f32; WIDTH]; 5],
}

pub struct Batch<'a> {
    cursors: Ptr<'a>,
    /// The low byte of the child on top of each ray's stack, or zero if the ray has stopped.
    tops: Ptr<'a>,
    orders: Ptr<'a>,
    /// The rays that have a candidate.
    pub stopped: Var<'a, Scalar<'a>>,
}

impl<'a> Batch<'a> {
    pub fn new(queries: Ptr<'a>, offsets: Ptr<'a>, rays: Scalar<'a>) -> Self {
        let b = rays.builder();
        let (tops, cursors) = (b.stack_slot(BATCH), b.stack_slot(BATCH * size_of::<Cursor>()));
        tops.store(b.int(0));
        b.for_each_bit(rays, |index| {
            let query = queries + offsets.index(index, 4).load_i32();
            (cursors.index(index, size_of::<Cursor>()) + offset_of!(Cursor, query))
                .store_i64(query.address());
        });
        let orders = b.data(bytemuck::cast_slice(&orders()));
        Batch { cursors, tops, orders, stopped: b.var(b.u32(0)) }
    }

    pub fn tops(&self) -> Byte<'a> {
        self.tops.load()
    }

    pub fn for_each<'s>(&'s self, rays: Scalar<'a>, step: impl FnOnce(Walker<'a, 's>)) {
        let b = rays.builder();
        b.for_each_bit(rays, |index| {
            let cursor = self.cursors.index(index, size_of::<Cursor>()).address().as_ptr();
            let query = (cursor + offset_of!(Cursor, query)).load_ptr();
            step(Walker { b, batch: self, index, cursor, query });
        });
    }
}

/// One ray of a batch.
#[derive(Clone, Copy)]
pub struct Walker<'a, 's> {
    pub b: &'a Builder,
    batch: &'s Batch<'a>,
    pub index: Scalar<'a>,
    cursor: Ptr<'a>,
    pub query: Ptr<'a>,
}

impl<'a> Walker<'a, '_> {
    pub fn top(self) -> Scalar<'a> {
        (self.query + offset_of!(Query, top)).load_i32()
    }

    pub fn entry(self, height: Scalar<'a>) -> Ptr<'a> {
        self.query.index(height, 4) + offset_of!(Query, stack)
    }

    pub fn distance(self, height: Scalar<'a>) -> Ptr<'a> {
        self.query.index(height, 4) + offset_of!(Query, distances)
    }

    pub fn flags(self) -> Scalar<'a> {
        (self.query + offset_of!(Query, ray.flags)).load_i32()
    }

    /// `t_min` and `t_max` in every lane. Neither is negative, so they compare as integers too.
    pub fn range(self) -> [Int<'a>; 2] {
        [offset_of!(Query, ray.t_min), offset_of!(Query, ray.t_max)].map(|at| (self.query + at).load_splat())
    }

    /// In world space if `space` is 0, and in object space if it is 1.
    pub fn slabs(self, space: Scalar<'a>) -> Ptr<'a> {
        self.query.index(space, size_of::<Slabs>()).address().as_ptr() + offset_of!(Query, slabs)
    }

    /// Finds the part on top of the stack, and has it brought into the cache.
    pub fn fetch(self) {
        let child = self.entry(self.top()).load_i32();
        let slabs = self.slabs(child & 1);
        let base = (slabs + offset_of!(Slabs, base)).load_ptr();
        let part = base.index(child & !Child::KIND_BITS, Child::UNIT).address();
        (self.batch.tops + self.index).store_scalar(child, 1);
        (self.cursor + offset_of!(Cursor, part)).store_i64(part);
        (self.cursor + offset_of!(Cursor, slabs)).store_i64(slabs.address());
        (0..size_of::<Node>()).step_by(ALIGNMENT).for_each(|line| (part.as_ptr() + line).prefetch());
    }

    /// What [`Self::fetch`] found.
    pub fn part(self) -> Ptr<'a> {
        (self.cursor + offset_of!(Cursor, part)).load_ptr()
    }

    pub fn slabs_of_part(self) -> Ptr<'a> {
        (self.cursor + offset_of!(Cursor, slabs)).load_ptr()
    }

    pub fn notes(self) -> Ptr<'a> {
        self.cursor + offset_of!(Cursor, notes)
    }

    /// Goes on with the entry at `top` in the next round.
    pub fn go_to(self, top: Scalar<'a>) {
        (self.query + offset_of!(Query, top)).store_i32(top);
    }

    /// Stops at a candidate, and goes on from `top` in a later call.
    pub fn stop(self, top: Scalar<'a>) {
        self.go_to(top);
        (self.batch.tops + self.index).store_scalar(self.b.u32(0), 1);
        self.batch.stopped.update(|stopped| stopped | self.b.u32(1) << self.index);
    }

    pub fn resume(self) {
        (self.query + offset_of!(Query, candidate)).store(self.b.int(0));
        self.go_to(self.prune(self.top()));
    }

    /// Writes the lanes that are not in `missed` from `height` upwards, and gives the height above them. `orders` is
    /// the offset of an octant's part of the table.
    pub fn push(
        self,
        height: Scalar<'a>,
        [children, distances]: [Int<'a>; 2],
        missed: Scalar<'a>,
        orders: Scalar<'a>,
    ) -> Scalar<'a> {
        let nibbles: Int = (self.batch.orders + orders).index(missed, 4).load_splat();
        let order = nibbles.shr_unsigned(self.b.ints([0, 4, 8, 12, 16, 20, 24, 28]));
        self.entry(height).store(children.permute(order));
        self.distance(height).store(distances.permute(order));
        height + WIDTH - missed.count_ones()
    }

    /// Drops the entries up to `top` that lie beyond `t_max`, so that no step need look. Gives the new top.
    pub fn prune(self, top: Scalar<'a>) -> Scalar<'a> {
        // The last octant pushes slots in rising order.
        let (b, unchanged) = (self.b, self.b.u32(7 * OCTANT_BYTES as u32));
        let ([_, t_max], kept) = (self.range(), b.var(b.u32(1)));
        b.for_range(1, top + 1, WIDTH, |height, _| {
            let entries: [Int; 2] = [self.entry(height).load(), self.distance(height).load()];
            let dropped = entries[1].gt(t_max) | b.lane_indices(1).gt((top - height).splat());
            kept.set(self.push(kept.get(), entries, dropped.bits(), unchanged));
        });
        kept.get() - 1
    }
}
