//! Identities that keep every bit.
//!
//! Sums are kept as `variable + constant`, so that neighbouring addresses share their variable part.

use super::{Builder, Inst, Op, TRUE, Value};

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
            [a] => self.unary(op, a),
            _ => None,
        }
    }

    fn unary(&mut self, op: Op, a: Value) -> Option<Value> {
        use Op::*;
        let inner = self
            .function
            .producer(a)
            .filter(|inst| !inst.args.is_empty())
            .map(|inst| (inst.op, inst.args[0]));
        match (op, inner) {
            (Canonical, Some((FromBits, bits))) => Some(bits),
            (UToF, _) if self.function.known_bits(a).is_non_negative() => Some(self.op(SToF, &[a])),
            (FromHalf, Some((ToHalf, float))) => Some(self.op(RoundToHalf, &[float])),
            (ToHalf, Some((RoundToHalf, float))) => Some(self.op(ToHalf, &[float])),
            (RoundToHalf, _) => self.is_half(a).then_some(a),
            _ => None,
        }
    }

    /// Whether a float that was computed needs no rounding to be a half.
    fn is_half(&self, value: Value) -> bool {
        const EXACT_INTEGERS: u32 = 1 << half::f16::MANTISSA_DIGITS;
        let is_widened = |value| {
            self.function
                .producer(value)
                .is_some_and(|inst| matches!(inst.op, Op::FromHalf | Op::RoundToHalf))
        };
        let is_exact = |bits| super::evaluate(Op::RoundToHalf, &[bits]) == Some(bits);
        match self.function.producer(value) {
            Some(Inst { op: Op::SToF, args, .. }) => {
                self.function.known_bits(args[0]).possible <= EXACT_INTEGERS
            }
            Some(Inst { op: Op::FNeg | Op::FAbs | Op::FMin | Op::FMax, args, .. }) => {
                args.iter().all(|&arg| is_widened(arg) || self.function.constant(arg).is_some_and(is_exact))
            }
            _ => is_widened(value),
        }
    }

    pub(super) fn immediate(&mut self, op: Op, value: Value, constant: u32) -> Value {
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
        let known = self.function.known_bits(a);
        Some(match (op, c) {
            (IAdd | ISub | Or | Xor | Shl | ShrU | ShrS | UMax, 0) | (IMul | UDiv | SDiv, 1) => a,
            (UMin, TRUE) => a,
            (And, _) if known.possible & !c == 0 => a,
            (IMul | UMulHigh | SMulHigh | And | UMin | ULt | UDiv | SDiv | URem | SRem, 0) => {
                self.constant(0)
            }
            (Or, TRUE) => self.constant(TRUE),
            (ISub, _) => self.immediate(IAdd, a, c.wrapping_neg()),
            (Shl, _) => self.immediate(IMul, a, 1 << (c % 32)),
            (ShrU | ShrS, 32..) => self.immediate(op, a, c % 32),
            (UDiv, _) => self.divide_unsigned(a, c),
            (SDiv, _) => self.divide_signed(a, c as i32),
            (ShrS, _) if known.is_non_negative() => self.immediate(ShrU, a, c),
            (ShrS, _) => return self.extend_field(a, c),
            (ShrU, _) if known.possible >> c == 0 => self.constant(0),
            (SRem, _) if known.is_non_negative() => self.immediate(URem, a, (c as i32).unsigned_abs()),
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
        if op != Op::IMul {
            return None;
        }
        // The bits that such a mask clears leave the word anyway.
        if let Some((inner, mask)) = self.matching(Op::And, a)
            && mask.trailing_ones() + c.trailing_zeros() >= 32
        {
            return Some(self.immediate(op, inner, c));
        }
        let (inner, addend) = self.matching(Op::IAdd, a)?;
        let product = self.immediate(Op::IMul, inner, c);
        Some(self.immediate(Op::IAdd, product, addend.wrapping_mul(c)))
    }

    /// A field that is extended with its sign need not be moved down first.
    fn extend_field(&mut self, raised: Value, count: u32) -> Option<Value> {
        let (lowered, factor) =
            self.matching(Op::IMul, raised).filter(|(_, factor)| factor.is_power_of_two())?;
        let (word, down) = self.matching(Op::ShrU, lowered)?;
        (down..=count).contains(&factor.ilog2()).then(|| {
            let raised = self.immediate(Op::IMul, word, factor >> down);
            self.immediate(Op::ShrS, raised, count)
        })
    }

    fn between_variables(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        use Op::*;
        match op {
            And | Or | SMin | SMax | UMin | UMax if a == b => Some(a),
            ISub | Xor | SLt | ULt if a == b => Some(self.constant(0)),
            IEq if a == b => Some(self.constant(TRUE)),
            SLt | ULt => {
                let [(variable, first), (other, second)] =
                    [a, b].map(|sum| self.function.split_constant(sum));
                let outcome =
                    self.function.compare_sums(op, variable.filter(|_| variable == other)?, [first, second]);
                Some(self.constant(outcome?))
            }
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
