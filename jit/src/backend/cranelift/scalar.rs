//! Operations that give a scalar.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, types};

use super::half::{Pair, vector_type};
use super::translate::{Translator, emit, scalar_type};
use crate::ir::{Condition, Inst, Op, ScalarOp, ScalarUnary};

impl Translator<'_> {
    pub fn scalar_operation(&self, inst: &Inst) -> clif::Value {
        let operand = |index: usize| self.scalar(inst.args[index]);
        match inst.op {
            Op::Scalar(op) => self.scalar_binary(op, scalar_type(inst.ty), operand(0), operand(1)),
            Op::ScalarUnary(op) => self.scalar_unary(op, operand(0)),
            Op::Compare(condition) => {
                let holds = emit!(self, icmp(condition_code(condition), operand(0), operand(1)));
                emit!(self, uextend(types::I32, holds))
            }
            Op::Choose => emit!(self, select(operand(0), operand(1), operand(2))),
            Op::Extract(lane) => {
                let (index, per_half) = (inst.imm as usize, 16 / lane.bytes());
                let half = self.vector(inst.args[0])[index / per_half].cast(vector_type(lane));
                let value = half.extract(index % per_half);
                if lane.bytes() < 4 { emit!(self, uextend(types::I32, value)) } else { value }
            }
            Op::SignBits(lane) => {
                self.sign_bits(self.vector(inst.args[0]).map(|half| half.cast(vector_type(lane))))
            }
            op => unreachable!("{op:?} gives no scalar"),
        }
    }

    pub fn sign_bits(&self, halves: Pair) -> clif::Value {
        let [low, high] = halves.map(|half| emit!(self, vhigh_bits(types::I32, half.value)));
        emit!(self, bor(low, emit!(self, ishl_imm_u(high, i64::from(halves[0].ty.lane_count())))))
    }

    fn scalar_binary(&self, op: ScalarOp, ty: clif::Type, a: clif::Value, b: clif::Value) -> clif::Value {
        match op {
            ScalarOp::Add => emit!(self, iadd(a, b)),
            ScalarOp::Sub => emit!(self, isub(a, b)),
            ScalarOp::Mul => emit!(self, imul(a, b)),
            ScalarOp::And => emit!(self, band(a, b)),
            ScalarOp::Or => emit!(self, bor(a, b)),
            ScalarOp::Xor => emit!(self, bxor(a, b)),
            ScalarOp::Shl => emit!(self, ishl(a, b)),
            ScalarOp::Shr => emit!(self, ushr(a, b)),
            ScalarOp::Sar => emit!(self, sshr(a, b)),
            _ => self.divide(op, ty, a, b),
        }
    }

    /// Cranelift traps on a zero divisor and on overflow. A divisor of 0 or -1 becomes 1, which leaves no
    /// remainder, and the quotient is then the product with the true divisor.
    fn divide(&self, op: ScalarOp, ty: clif::Type, a: clif::Value, b: clif::Value) -> clif::Value {
        let signed = i64::from(matches!(op, ScalarOp::DivSigned | ScalarOp::RemSigned));
        let shifted = emit!(self, iadd(b, self.integer(ty, signed)));
        let traps = emit!(self, icmp(IntCC::UnsignedLessThanOrEqual, shifted, self.integer(ty, signed)));
        let divisor = emit!(self, select(traps, self.integer(ty, 1), b));
        let quotient = match op {
            ScalarOp::RemSigned => return emit!(self, srem(a, divisor)),
            ScalarOp::RemUnsigned => return emit!(self, urem(a, divisor)),
            ScalarOp::DivSigned => emit!(self, sdiv(a, divisor)),
            _ => emit!(self, udiv(a, divisor)),
        };
        emit!(self, select(traps, emit!(self, imul(a, b)), quotient))
    }

    fn scalar_unary(&self, op: ScalarUnary, a: clif::Value) -> clif::Value {
        match op {
            ScalarUnary::TrailingZeros => emit!(self, ctz(a)),
            ScalarUnary::LeadingZeros => emit!(self, clz(a)),
            ScalarUnary::CountOnes => emit!(self, popcnt(a)),
            ScalarUnary::SignExtend => emit!(self, sextend(types::I64, a)),
            ScalarUnary::ZeroExtend => emit!(self, uextend(types::I64, a)),
            ScalarUnary::Truncate => emit!(self, ireduce(types::I32, a)),
        }
    }
}

fn condition_code(condition: Condition) -> IntCC {
    match condition {
        Condition::Eq => IntCC::Equal,
        Condition::Ne => IntCC::NotEqual,
        Condition::Lt => IntCC::SignedLessThan,
        Condition::Le => IntCC::SignedLessThanOrEqual,
        Condition::Gt => IntCC::SignedGreaterThan,
        Condition::Ge => IntCC::SignedGreaterThanOrEqual,
        Condition::Below => IntCC::UnsignedLessThan,
        Condition::BelowEq => IntCC::UnsignedLessThanOrEqual,
        Condition::Above => IntCC::UnsignedGreaterThan,
        Condition::AboveEq => IntCC::UnsignedGreaterThanOrEqual,
    }
}
