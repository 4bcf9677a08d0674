//! Atomics on buffers and workgroup memory. Lanes take their turns from the lowest.

use jit::{Int, LANES, Scalar, Type};
use sampling::AtomicOp;

use super::Vectoriser;
use super::address::{Bounds, Region};
use super::arithmetic::{integer, scalar};
use super::lanes::{Staged, join_words, split_words};
use super::uniformity::Shape;
use crate::ir::{Op, Results, Space, Value};

/// The arithmetic of an atomic whose operands may be combined beforehand, and its neutral operand.
fn associative(op: AtomicOp) -> Option<(Op, u32)> {
    Some(match op {
        AtomicOp::Add => (Op::IAdd, 0),
        AtomicOp::SignedMin => (Op::SMin, i32::MAX as u32),
        AtomicOp::SignedMax => (Op::SMax, i32::MIN as u32),
        AtomicOp::UnsignedMin => (Op::UMin, u32::MAX),
        AtomicOp::UnsignedMax => (Op::UMax, 0),
        AtomicOp::And => (Op::And, u32::MAX),
        AtomicOp::Or => (Op::Or, 0),
        AtomicOp::Xor => (Op::Xor, 0),
        _ => return None,
    })
}

impl<'a> Vectoriser<'a, '_> {
    pub(super) fn atomic(
        &mut self,
        space: Space,
        op: AtomicOp,
        words: usize,
        args: &[Value],
        results: Results,
    ) {
        let (address, operands) = args.split_at(space.address_words());
        let offset = address[address.len() - 1];
        let update = || match (associative(op).filter(|_| words == 1), self.region(space, address)) {
            (Some((combine, _)), Some(region @ Region { bounds: Bounds::Clamped(_), .. })) => {
                vec![self.update_unshared(combine, region, offset, operands[0])]
            }
            (Some(arithmetic), Some(_)) if self.shape(offset) == Shape::Uniform => {
                vec![self.update_once(space, op, arithmetic, address, operands[0])]
            }
            _ => self.update_by_lane(space, op, words, address, operands),
        };
        let old = match self.private_sums.filter(|_| space == Space::Storage) {
            Some(table) => {
                self.add_privately(table, offset, operands[0], || drop(update()));
                vec![self.b.int(0)]
            }
            None => update(),
        };
        results.iter().zip(old).for_each(|(result, vector)| self.define_vector(result, vector));
    }

    /// Memory that only this thread sees needs no lock.
    pub(super) fn update_unshared(
        &self,
        combine: Op,
        region: Region<'a>,
        offset: Value,
        operand: Value,
    ) -> Int<'a> {
        let offsets = region.confine_active(self.vector(offset).broadcast(self.width), self.effect_mask());
        let update = |lane: usize| {
            let place = region.base + offsets.extract(lane);
            let old = place.load_i32();
            place.store_i32(scalar(combine, &[old, self.lane_of(operand, lane)]));
            old
        };
        let part = |part: usize| {
            (0..LANES).fold(self.b.int(0), |old, lane| old.insert(lane, update(part * LANES + lane)))
        };
        Int::from_fn(self.width, part) & self.effect_mask().as_int()
    }

    /// Lanes that share an address share one locked operation, which is what threads contend for.
    fn update_once(
        &self,
        space: Space,
        op: AtomicOp,
        (combine, neutral): (Op, u32),
        address: &[Value],
        operand: Value,
    ) -> Int<'a> {
        let (b, mask) = (self.b, self.effect_mask());
        let (operands, total) = (self.staged(operand, 0), b.var(b.u32(neutral)));
        let earlier = self.lane_by_lane(mask, 1, 1, |lane| {
            let before = total.get();
            total.set(scalar(combine, &[before, operands.lane(lane)]));
            vec![before]
        });
        let (place, within) = self.lane_address(space, address).at(b.i32(0), 0);
        let update = || {
            let old = sampling::atomic(op, place, &[total.get()], Type::I32).splat();
            integer(combine, &[old, earlier[0]], None) & mask.as_int()
        };
        b.if_else(mask.any() & within(4), update, || b.int(0))
    }

    fn update_by_lane(
        &self,
        space: Space,
        op: AtomicOp,
        words: usize,
        address: &[Value],
        operands: &[Value],
    ) -> Vec<Int<'a>> {
        let (b, ty) = (self.b, if words == 2 { Type::I64 } else { Type::I32 });
        let lanes = self.lane_address(space, address);
        let staged: Vec<_> =
            operands.iter().zip(address.len()..).map(|(&word, row)| self.staged(word, row)).collect();
        self.lane_by_lane(self.effect_mask(), address.len() + operands.len(), words, |lane| {
            let operand = |words: &[Staged<'a>]| match words {
                [low, high] => join_words(low.lane(lane), high.lane(lane)),
                _ => words[0].lane(lane),
            };
            let operands: Vec<Scalar<'a>> = staged.chunks(words).map(operand).collect();
            let (place, within) = lanes.at(lane, 0);
            let old = b.if_likely_else(
                within(4 * words),
                || sampling::atomic(op, place, &operands, ty),
                || b.scalar(ty, 0),
            );
            if words == 2 { split_words(old).to_vec() } else { vec![old] }
        })
    }
}
