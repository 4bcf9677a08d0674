//! What is known of each scalar: a bound, and how many of its low bits are zero.
//!
//! It follows from the operands alone, never from a branch, so it holds wherever the value is moved.

use crate::ir::{Condition, Function, Inst, Op, ScalarOp, ScalarUnary, Type};

#[derive(Clone, Copy)]
pub struct Range {
    /// The value, read as unsigned, is no greater.
    pub most: u32,
    pub low_zeros: u32,
}

impl Range {
    /// Also stands for all that is not an `I32`.
    pub const ANY: Range = Range { most: u32::MAX, low_zeros: 0 };

    fn of_constant(constant: u32) -> Range {
        Range { most: constant, low_zeros: constant.trailing_zeros() }
    }

    /// The counter of a loop that runs while it is below `end`.
    pub fn of_counter(start: u32, end: u32, step: u32) -> Range {
        Range::new(Some(end.saturating_sub(1)), (start | step).trailing_zeros())
    }

    /// Without a bound, the value may have wrapped.
    fn new(most: Option<u32>, low_zeros: u32) -> Range {
        let most = most.unwrap_or(u32::MAX) & u32::MAX.unbounded_shl(low_zeros);
        Range { most, low_zeros: if most == 0 { u32::BITS } else { low_zeros } }
    }

    /// The bits that may be set.
    pub fn possible(self) -> u32 {
        u32::MAX.unbounded_shr(self.most.leading_zeros()) & u32::MAX.unbounded_shl(self.low_zeros)
    }

    /// `ranges` has those of all earlier values.
    pub fn of(inst: &Inst, function: &Function, ranges: &[Range]) -> Range {
        if inst.ty != Type::I32 {
            return Range::ANY;
        }
        let operand = |index: usize| ranges[inst.args[index].index()];
        match inst.op {
            Op::Const => Range::of_constant(inst.imm as u32),
            Op::Compare(_) => Range::new(Some(1), 0),
            Op::ScalarUnary(
                ScalarUnary::TrailingZeros | ScalarUnary::LeadingZeros | ScalarUnary::CountOnes,
            ) => Range::new(Some(u32::BITS), 0),
            Op::Scalar(op) => {
                Range::of_arithmetic(op, operand(0), operand(1), function.scalar_constant(inst.args[1]))
            }
            Op::Choose => {
                let (test, set, clear) = (&function[inst.args[0]], operand(1), operand(2));
                let is_least = test.op == Op::Compare(Condition::Below) && test.args[..2] == inst.args[1..3];
                let most = if is_least { set.most.min(clear.most) } else { set.most.max(clear.most) };
                Range::new(Some(most), set.low_zeros.min(clear.low_zeros))
            }
            _ => Range::ANY,
        }
    }

    fn of_arithmetic(op: ScalarOp, a: Range, b: Range, constant: Option<i64>) -> Range {
        let common_zeros = a.low_zeros.min(b.low_zeros);
        match (op, constant.map(|count| count as u32 % u32::BITS)) {
            (ScalarOp::Add, _) => Range::new(a.most.checked_add(b.most), common_zeros),
            (ScalarOp::Sub, _) => Range::new(None, common_zeros),
            (ScalarOp::Mul, _) => Range::new(a.most.checked_mul(b.most), a.low_zeros + b.low_zeros),
            (ScalarOp::And, _) => {
                let possible = a.possible() & b.possible();
                Range::new(Some(possible.min(a.most).min(b.most)), possible.trailing_zeros())
            }
            (ScalarOp::Or | ScalarOp::Xor, _) => Range::new(Some(a.possible() | b.possible()), common_zeros),
            (ScalarOp::Shl, Some(count)) => Range::new(a.most.checked_mul(1 << count), a.low_zeros + count),
            (ScalarOp::Shr, Some(count)) => {
                Range::new(Some(a.most >> count), a.low_zeros.saturating_sub(count))
            }
            (ScalarOp::Shr | ScalarOp::DivUnsigned, _) => Range::new(Some(a.most), 0),
            (ScalarOp::RemUnsigned, _) => Range::new(Some(a.most.min(b.most.saturating_sub(1))), 0),
            _ => Range::ANY,
        }
    }

    /// The result of a comparison with a constant, if it is the same for the whole range.
    pub fn compare(self, condition: Condition, constant: u32) -> Option<bool> {
        use Condition::*;
        let holds = matches!(condition, Ne | Below | BelowEq | Lt | Le);
        let is_settled = match condition {
            Lt | Le | Gt | Ge if (constant as i32) < 0 => false,
            Eq | Ne | Below | AboveEq | Lt | Ge => self.most < constant,
            BelowEq | Above | Le | Gt => self.most <= constant,
        };
        is_settled.then_some(holds)
    }
}
