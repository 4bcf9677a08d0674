//! Atomics on buffers and workgroup memory, lane by lane from the lowest.

use jit::{Ptr, Scalar, Type};

use super::Vectoriser;
use super::lanes::{Staged, join_words, split_words};
use crate::image::{self, AtomicOp};
use crate::ir::{Results, Space, Value};

/// The common operations on memory that only this thread sees, without the cost of a lock.
fn unshared<'a>(op: AtomicOp, old: Scalar<'a>, operand: Scalar<'a>) -> Option<Scalar<'a>> {
    Some(match op {
        AtomicOp::Exchange => operand,
        AtomicOp::Add => old + operand,
        AtomicOp::SignedMin => old.min(operand),
        AtomicOp::SignedMax => old.max(operand),
        AtomicOp::UnsignedMin => old.umin(operand),
        AtomicOp::UnsignedMax => old.umax(operand),
        AtomicOp::And => old & operand,
        AtomicOp::Or => old | operand,
        _ => return None,
    })
}

fn apply<'a>(
    space: Space,
    op: AtomicOp,
    place: Ptr<'a>,
    operands: &[Scalar<'a>],
    bytes: usize,
) -> Scalar<'a> {
    if let (Space::Workgroup, &[operand]) = (space, operands) {
        let old = place.load_scalar(bytes);
        if let Some(new) = unshared(op, old, operand) {
            place.store_scalar(new, bytes);
            return old;
        }
    }
    image::atomic(op, place, operands, if bytes == 8 { Type::I64 } else { Type::I32 })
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
        let (b, bytes) = (self.b, 4 * words);
        let (address, operands) = args.split_at(space.address_words());
        let lanes = self.lane_address(space, address);
        let staged: Vec<_> = operands
            .iter()
            .enumerate()
            .map(|(index, &word)| self.staged(word, address.len() + index))
            .collect();
        let old = self.lane_by_lane(self.effect_mask(), args.len(), words, |lane| {
            let operand = |words: &[Staged<'a>]| match words {
                [low, high] => join_words(low.lane(lane), high.lane(lane)),
                _ => words[0].lane(lane),
            };
            let operands: Vec<_> = staged.chunks(words).map(operand).collect();
            let (place, within) = lanes.at(lane);
            let zero = if words == 2 { b.i64(0) } else { b.i32(0) };
            let old = b.if_likely_else(within(bytes), || apply(space, op, place, &operands, bytes), || zero);
            if words == 2 { split_words(old).to_vec() } else { vec![old] }
        });
        results.iter().zip(old).for_each(|(result, vector)| self.define_vector(result, vector));
    }
}
