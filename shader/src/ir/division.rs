//! Division by a constant, as a multiplication: Granlund and Montgomery, "Division by Invariant Integers using
//! Multiplication" (1994).

use super::{Builder, Op, Value};

impl Builder {
    /// The divisor is above one.
    pub(super) fn divide_unsigned(&mut self, a: Value, divisor: u32) -> Value {
        if divisor.is_power_of_two() {
            return self.immediate(Op::ShrU, a, divisor.ilog2());
        }
        let (most, bits) = (self.function.known_bits(a).possible, divisor.ilog2() + 1);
        if most < divisor {
            return self.constant(0);
        }
        // For a dividend of `n` bits, this has `n + 1`, and the product's top is the quotient.
        let factor = |n: u32| (1u128 << (n + bits)).div_ceil(divisor.into()) as u32;
        match most.ilog2() + 1 {
            n @ ..16 => {
                let product = self.immediate(Op::IMul, a, factor(n));
                self.immediate(Op::ShrU, product, n + bits)
            }
            ..32 => {
                let high = self.immediate(Op::UMulHigh, a, factor(31));
                self.immediate(Op::ShrU, high, bits - 1)
            }
            // The factor's top bit is cut off, so the dividend is added, in a way that cannot overflow.
            _ => {
                let high = self.immediate(Op::UMulHigh, a, factor(32));
                let difference = self.op(Op::ISub, &[a, high]);
                let half = self.immediate(Op::ShrU, difference, 1);
                let sum = self.op(Op::IAdd, &[half, high]);
                self.immediate(Op::ShrU, sum, bits - 1)
            }
        }
    }

    /// The divisor is not zero.
    pub(super) fn divide_signed(&mut self, a: Value, divisor: i32) -> Value {
        let (magnitude, sign) = (divisor.unsigned_abs(), self.immediate(Op::ShrS, a, 31));
        let quotient = if self.function.known_bits(a).is_non_negative() {
            self.immediate(Op::UDiv, a, magnitude)
        } else if magnitude.is_power_of_two() {
            let bias = self.immediate(Op::And, sign, magnitude - 1);
            let biased = self.op(Op::IAdd, &[a, bias]);
            self.immediate(Op::ShrS, biased, magnitude.ilog2())
        } else {
            // Read as signed, the factor is 2³² too small, which adding the dividend makes up for.
            let factor = (1u64 << (32 + magnitude.ilog2())).div_ceil(magnitude.into());
            let high = self.immediate(Op::SMulHigh, a, factor as u32);
            let sum = self.op(Op::IAdd, &[high, a]);
            let floor = self.immediate(Op::ShrS, sum, magnitude.ilog2());
            self.op(Op::ISub, &[floor, sign])
        };
        let zero = self.constant(0);
        if divisor < 0 { self.op(Op::ISub, &[zero, quotient]) } else { quotient }
    }
}
