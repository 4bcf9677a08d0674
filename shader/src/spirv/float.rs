//! Exactly specified arithmetic on floats (words) and doubles (pairs), and conversions.

use super::code::{Code, Num};
use super::integer::Sign;
use crate::ir::{DoubleOp, Op};
use crate::math::{Function, Routine};

const SIGN_BIT: u32 = 1 << 31;

macro_rules! operations {
    ($($name:ident($first:ident $(, $rest:ident)*): $single:ident $double:ident;)*) => {$(
        pub fn $name(&self, $first: Num $(, $rest: Num)*) -> Num {
            let op = if $first.is_pair() { Op::Double(DoubleOp::$double) } else { Op::$single };
            self.op(op, &[$first $(, $rest)*])
        }
    )*};
}

/// The bits of mantissa and the exponent's bias.
fn encoding(model: Num) -> (u32, u32) {
    if model.is_pair() { (52, 1023) } else { (23, 127) }
}

impl Code {
    operations! {
        fadd(x, y): FAdd Add;
        fsub(x, y): FSub Sub;
        fmul(x, y): FMul Mul;
        fdiv(x, y): FDiv Div;
        fma(x, y, z): Fma Fma;
        sqrt(x): FSqrt Sqrt;
        fmin(x, y): FMin Min;
        fmax(x, y): FMax Max;
        floor(x): Floor Floor;
        ceil(x): Ceil Ceil;
        trunc(x): Trunc Trunc;
        round_even(x): RoundEven RoundEven;
        feq(x, y): FEq Eq;
        flt(x, y): FLt Lt;
        fle(x, y): FLe Le;
        canonical(x): Canonical Canonical;
    }

    /// A constant of the same width as `model`.
    pub fn float(&self, model: Num, value: f64) -> Num {
        if model.is_pair() { self.long(value.to_bits()) } else { self.word((value as f32).to_bits()) }
    }

    pub fn known_float(&self, x: Num) -> Option<f64> {
        self.known(x)
            .map(|bits| if x.is_pair() { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() })
    }

    pub fn fneg(&self, x: Num) -> Num {
        match x {
            Num::Word(_) => self.op(Op::FNeg, &[x]),
            Num::Pair(..) => self.on_high_word(x, |high| self.xor(high, self.word(SIGN_BIT))),
        }
    }

    pub fn fabs(&self, x: Num) -> Num {
        match x {
            Num::Word(_) => self.op(Op::FAbs, &[x]),
            Num::Pair(..) => self.on_high_word(x, |high| self.and(high, self.word(!SIGN_BIT))),
        }
    }

    /// Gives a non-negative `magnitude` the sign of `x`.
    pub fn with_sign_of(&self, x: Num, magnitude: Num) -> Num {
        self.on_high_word(magnitude, |high| {
            self.or(high, self.and(self.canonical(x).high(), self.word(SIGN_BIT)))
        })
    }

    fn on_high_word(&self, x: Num, change: impl FnOnce(Num) -> Num) -> Num {
        let x = self.canonical(x);
        if x.is_pair() { Num::pair(x.low(), change(x.high())) } else { change(x) }
    }

    pub fn is_nan(&self, x: Num) -> Num {
        self.not(self.feq(x, x))
    }

    pub fn is_infinite(&self, x: Num) -> Num {
        self.feq(self.fabs(x), self.float(x, f64::INFINITY))
    }

    pub fn reciprocal(&self, x: Num) -> Num {
        self.fdiv(self.float(x, 1.0), x)
    }

    /// Doubles need only the precision of floats here.
    pub fn math(&self, function: Function, args: &[Num]) -> Num {
        let floats: super::code::Nums = args.iter().map(|&x| self.to_float(x)).collect();
        let result = self.op(Op::Math(function), &floats);
        if args[0].is_pair() { self.to_double(result) } else { result }
    }

    pub fn to_float(&self, x: Num) -> Num {
        if x.is_pair() { self.op(Op::Double(DoubleOp::ToFloat), &[x]) } else { x }
    }

    pub fn to_double(&self, x: Num) -> Num {
        if x.is_pair() { x } else { self.op(Op::Double(DoubleOp::FromFloat), &[x]) }
    }

    /// A float that rounds to the same half as `x` does, in any direction.
    fn towards_half(&self, x: Num) -> Num {
        if x.is_pair() { self.op(Op::Routine(Routine::DoubleToOddFloat), &[x]) } else { x }
    }

    /// Halves are moved as plain bits, so their NaNs get the one pattern as they are made.
    pub fn to_half(&self, x: Num) -> Num {
        self.op(Op::ToHalf, &[self.towards_half(x)])
    }

    pub fn widen_half(&self, x: Num) -> Num {
        self.op(Op::FromHalf, &[x])
    }

    /// The stored form of a float of `bits` bits, rounded to the nearest even.
    pub fn round_to(&self, bits: u32, x: Num) -> Num {
        match bits {
            16 => self.to_half(x),
            64 => self.to_double(x),
            _ => self.to_float(x),
        }
    }

    /// The stored form of a float of `bits` bits, rounded towards zero.
    pub fn truncate_to(&self, bits: u32, x: Num) -> Num {
        let x = if bits == 16 { self.towards_half(x) } else { x };
        let nearest = self.round_to(bits, x);
        let widened = match bits {
            16 => self.widen_half(nearest),
            32 if x.is_pair() => self.to_double(nearest),
            _ => return nearest,
        };
        // Adding a true comparison steps back to the neighbour nearer zero.
        self.add(self.canonical(nearest), self.flt(self.fabs(x), self.fabs(widened)))
    }

    /// `OpQuantizeToF16`, which turns what would be denormal into zero.
    pub fn quantize_to_half(&self, x: Num) -> Num {
        let is_tiny = self.flt(self.fabs(x), self.float(x, half::f16::MIN_POSITIVE.to_f64_const()));
        self.select(is_tiny, self.fmul(x, self.float(x, 0.0)), self.widen_half(self.to_half(x)))
    }

    /// The result is a pair if `bits` is 64.
    pub fn float_to_int(&self, sign: Sign, bits: u32, x: Num) -> Num {
        use Routine::*;
        match x {
            _ if bits == 64 => {
                self.op(Op::Routine(sign.pick(DoubleToS64, DoubleToU64)), &[self.to_double(x)])
            }
            Num::Pair(..) => self.op(Op::Routine(sign.pick(DoubleToS32, DoubleToU32)), &[x]),
            Num::Word(_) => self.op(sign.pick(Op::FToS, Op::FToU), &[x]),
        }
    }

    /// The result is a double if `bits` is 64, and otherwise a float.
    pub fn int_to_float(&self, sign: Sign, bits: u32, x: Num) -> Num {
        use Routine::*;
        match x {
            Num::Word(_) if bits == 64 => {
                // In the low word of 2^52, an unsigned integer is added to it exactly.
                let bias = sign.pick(SIGN_BIT, 0);
                let base = ((1u64 << 52) as f64).to_bits();
                let biased = Num::pair(self.xor(x, self.word(bias)), self.long(base).high());
                self.fsub(biased, self.long(base | u64::from(bias)))
            }
            Num::Word(_) => self.op(sign.pick(Op::SToF, Op::UToF), &[x]),
            _ if bits == 64 => self.op(Op::Routine(sign.pick(S64ToDouble, U64ToDouble)), &[x]),
            _ => self.op(Op::Routine(sign.pick(S64ToFloat, U64ToFloat)), &[x]),
        }
    }

    /// `x * 2^exponent`, in three steps so that each factor is a normal number.
    pub fn ldexp(&self, x: Num, exponent: Num) -> Num {
        let (mantissa_bits, bias) = encoding(x);
        let limit = i64::from(bias - 1);
        let clamp =
            |n, limit: i64| self.clamp(Sign::Signed, n, self.int(n, -limit), self.int(n, limit)).low();
        let exponent = clamp(exponent, 3 * limit);
        let last = clamp(exponent, limit);
        let middle = clamp(self.sub(exponent, last), limit);
        [self.sub(self.sub(exponent, last), middle), middle, last].into_iter().fold(x, |x, step| {
            let high = self.shift_left_by(self.add(step, self.word(bias)), mantissa_bits % 32);
            self.fmul(x, if x.is_pair() { Num::pair(self.word(0), high) } else { high })
        })
    }

    /// The significand, from ½ up to 1, and the exponent.
    pub fn frexp(&self, x: Num) -> (Num, Num) {
        const DENORMAL_SHIFT: u32 = 60;
        let (mantissa_bits, bias) = encoding(x);
        let (shift, field) = (mantissa_bits % 32, 2 * bias + 1);
        let is_small = self.flt(self.fabs(x), self.float(x, 1.0));
        let normal = self.select(is_small, self.fmul(x, self.float(x, (1u64 << DENORMAL_SHIFT) as f64)), x);
        let biased = self.and(self.shift_right_by(normal.high(), shift), self.word(field));
        let excess = self.select(is_small, self.word(bias - 1 + DENORMAL_SHIFT), self.word(bias - 1));
        let significand = self.on_high_word(normal, |high| {
            self.or(self.and(high, self.word(!(field << shift))), self.word((bias - 1) << shift))
        });
        let is_special = self.or(self.is_zero(biased), self.equal(biased, self.word(field)));
        (
            self.select(is_special, x, significand),
            self.select(is_special, self.word(0), self.sub(biased, excess)),
        )
    }
}
