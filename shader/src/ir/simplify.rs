//! Identities that keep every bit.
//!
//! Sums are kept as `variable + constant`, so that neighbouring addresses share their variable part.

use super::{Builder, Op, TRUE, Value};

impl Builder {
    /// A cheaper equal of `op(args)`, where a commutative operation has its constant last.
    pub(super) fn simplify(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        match *args {
            [a, b] if op.is_integer() => match self.function.constant(b) {
                Some(constant) => self.with_constant(op, a, constant),
                None => self.between_variables(op, a, b),
            },
            [a, b] if op == Op::FDiv => {
                // The reciprocal of a power of two is exact.
                let divisor = f32::from_bits(self.function.constant(b).filter(|bits| bits << 9 == 0)?);
                let is_exact = divisor.is_normal() && divisor.recip().is_normal();
                is_exact.then(|| self.immediate(Op::FMul, a, divisor.recip().to_bits()))
            }
            [condition, a, b] if op == Op::Select => self.select(condition, a, b),
            [a] if op == Op::Canonical => {
                self.function.producer(a).filter(|inst| inst.op == Op::FromBits).map(|inst| inst.args[0])
            }
            _ => None,
        }
    }

    fn immediate(&mut self, op: Op, value: Value, constant: u32) -> Value {
        let constant = self.constant(constant);
        self.op(op, &[value, constant])
    }

    /// The operands of `value`, if it is `op(variable, constant)`.
    fn matching(&self, op: Op, value: Value) -> Option<(Value, u32)> {
        let inst = self.function.producer(value).filter(|inst| inst.op == op)?;
        Some((inst.args[0], self.function.constant(inst.args[1])?))
    }

    fn with_constant(&mut self, op: Op, a: Value, c: u32) -> Option<Value> {
        use Op::*;
        Some(match (op, c) {
            (IAdd | ISub | Or | Xor | Shl | ShrU | ShrS | UMax, 0) | (IMul | UDiv | SDiv, 1) => a,
            (And | UMin, TRUE) => a,
            (IMul | UMulHigh | SMulHigh | And | UMin | ULt | UDiv | SDiv | URem | SRem, 0) => {
                self.constant(0)
            }
            (Or, TRUE) => self.constant(TRUE),
            (ISub, _) => self.immediate(IAdd, a, c.wrapping_neg()),
            (Shl, _) => self.immediate(IMul, a, 1 << (c % 32)),
            (ShrU | ShrS, 32..) => self.immediate(op, a, c % 32),
            (UDiv, _) => self.divide_unsigned(a, c),
            (SDiv, _) if c.is_power_of_two() && c as i32 > 0 => {
                let sign = self.immediate(ShrS, a, 31);
                let bias = self.immediate(And, sign, c - 1);
                let biased = self.op(IAdd, &[a, bias]);
                self.immediate(ShrS, biased, c.ilog2())
            }
            (URem, _) if c.is_power_of_two() => self.immediate(And, a, c - 1),
            (URem | SRem, _) => {
                let quotient = self.immediate(if op == URem { UDiv } else { SDiv }, a, c);
                let product = self.immediate(IMul, quotient, c);
                self.op(ISub, &[a, product])
            }
            (IAdd | IMul | And | Or | Xor, _) => return self.reassociate(op, a, c),
            _ => return None,
        })
    }

    fn reassociate(&mut self, op: Op, a: Value, c: u32) -> Option<Value> {
        if let Some((inner, first)) = self.matching(op, a) {
            return Some(self.immediate(op, inner, super::evaluate(op, &[first, c])?));
        }
        let (inner, addend) = self.matching(Op::IAdd, a).filter(|_| op == Op::IMul)?;
        let product = self.immediate(Op::IMul, inner, c);
        Some(self.immediate(Op::IAdd, product, addend.wrapping_mul(c)))
    }

    /// Granlund and Montgomery's division by multiplication, for a divisor above one.
    fn divide_unsigned(&mut self, a: Value, divisor: u32) -> Value {
        if divisor.is_power_of_two() {
            return self.immediate(Op::ShrU, a, divisor.ilog2());
        }
        let bits = divisor.ilog2() + 1;
        let factor = (((1u64 << bits) - u64::from(divisor)) << 32) / u64::from(divisor) + 1;
        let high = self.immediate(Op::UMulHigh, a, factor as u32);
        let difference = self.op(Op::ISub, &[a, high]);
        let half = self.immediate(Op::ShrU, difference, 1);
        let sum = self.op(Op::IAdd, &[half, high]);
        self.immediate(Op::ShrU, sum, bits - 1)
    }

    fn between_variables(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        use Op::*;
        match op {
            And | Or | SMin | SMax | UMin | UMax if a == b => Some(a),
            ISub | Xor | SLt | ULt if a == b => Some(self.constant(0)),
            IEq if a == b => Some(self.constant(TRUE)),
            IAdd | ISub => {
                let [(a, first), (b, second)] =
                    [a, b].map(|term| self.matching(IAdd, term).unwrap_or((term, 0)));
                if (first, second) == (0, 0) {
                    return None;
                }
                let variable = self.op(op, &[a, b]);
                Some(self.immediate(IAdd, variable, super::evaluate(op, &[first, second])?))
            }
            _ => None,
        }
    }

    fn select(&mut self, condition: Value, a: Value, b: Value) -> Option<Value> {
        if let Some((negated, TRUE)) = self.matching(Op::Xor, condition) {
            return Some(self.op(Op::Select, &[negated, b, a]));
        }
        match [condition, a, b].map(|value| self.function.constant(value)) {
            _ if a == b => Some(a),
            [Some(0), ..] => Some(b),
            [Some(_), ..] => Some(a),
            [_, Some(0), Some(TRUE)] => Some(self.not(condition)),
            [_, _, Some(0)] => Some(self.op(Op::And, &[condition, a])),
            [_, Some(TRUE), _] => Some(self.op(Op::Or, &[condition, b])),
            _ if b == condition => Some(self.op(Op::And, &[condition, a])),
            _ if a == condition => Some(self.op(Op::Or, &[condition, b])),
            _ => None,
        }
    }
}
