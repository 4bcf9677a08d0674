//! Every choice that changes the value of a floating-point expression. All later passes keep bits.
//!
//! **An instruction's result follows from the values of its operands and from its own rules.** So a
//! multiplication is fused with an addition only inside one instruction, such as a dot product, a matrix
//! product or `mix`, where the shader cannot name the product. A division is always a division.
//!
//! Vulkan would let `OpFAdd` take in the `OpFMul` before it, but no rule for that meets both of these needs:
//!
//! - *A value has one meaning.* A fused sum sees the exact product `p`, and all else sees it rounded. Then
//!   `p - floor(p)` can be negative, and so can `p - c` where `p >= c`. The second shows that any sum is at
//!   risk, however plain its operands: what spoils it is another use of `p`. That use may be a copy that no
//!   compiler can recognise, such as the product of the same numbers loaded again.
//! - *An expression has one value*, or two shaders disagree about a position. So the other uses of `p` must
//!   not decide, and nor must its way to the sum, through variables, calls or vectors.

use rspirv::spirv::{Decoration, FPFastMathMode};

use super::binary::Inst;
use super::code::{Code, Num};
use super::{Result, Translator};

/// What may be done to an instruction: "Precision and Operation of SPIR-V Instructions".
#[derive(Clone, Copy)]
pub struct Rules {
    contract: bool,
    /// NaNs, infinities and the sign of zero must come out as IEEE 754 says.
    pub keep_specials: bool,
}

impl Rules {
    pub const RELAXED: Rules = Rules { contract: true, keep_specials: false };

    pub fn from_mode(bits: u32) -> Rules {
        use FPFastMathMode as Mode;
        let mode = Mode::from_bits_retain(bits);
        if mode.contains(Mode::FAST) {
            return Rules::RELAXED;
        }
        let keep_specials = !mode.contains(Mode::NOT_NAN | Mode::NOT_INF | Mode::NSZ);
        Rules { contract: mode.contains(Mode::ALLOW_CONTRACT), keep_specials }
    }
}

/// Arithmetic under one instruction's rules.
#[derive(Clone, Copy)]
pub struct Real<'c> {
    pub b: &'c Code,
    rules: Rules,
}

impl<'m> Translator<'m> {
    pub(super) fn real(&self, inst: Inst) -> Result<Real<'m>> {
        let mut rules = self.modes.rules(self.ty(inst.ty)?.scalar);
        if self.module.survey.decorates_arithmetic {
            let decorated = self.module.decorations.of(inst.id);
            rules = decorated.get(Decoration::FPFastMathMode).map_or(rules, Rules::from_mode);
            rules.contract &= !decorated.has(Decoration::NoContraction);
        }
        Ok(Real { b: self.b, rules })
    }
}

impl Real<'_> {
    pub fn mul_add(self, x: Num, y: Num, addend: Num) -> Num {
        if self.rules.contract { self.b.fma(x, y, addend) } else { self.b.fadd(self.b.fmul(x, y), addend) }
    }

    /// `minuend - x * y`.
    pub fn sub_product(self, minuend: Num, x: Num, y: Num) -> Num {
        let b = self.b;
        if self.rules.contract { b.fma(b.fneg(x), y, minuend) } else { b.fsub(minuend, b.fmul(x, y)) }
    }

    pub fn sum_of_products(self, mut factors: impl Iterator<Item = (Num, Num)>) -> Num {
        let Some((x, y)) = factors.next() else { return self.b.word(0) };
        factors.fold(self.b.fmul(x, y), |sum, (x, y)| self.mul_add(x, y, sum))
    }

    /// Not fused, so that equal products cancel exactly, as in the cross product of parallel vectors.
    pub fn difference_of_products(self, [w, x]: [Num; 2], [y, z]: [Num; 2]) -> Num {
        self.b.fsub(self.b.fmul(w, x), self.b.fmul(y, z))
    }

    pub fn dot(self, x: &[Num], y: &[Num]) -> Num {
        self.sum_of_products(x.iter().copied().zip(y.iter().copied()))
    }

    /// Exact at both ends.
    pub fn mix(self, x: Num, y: Num, weight: Num) -> Num {
        let b = self.b;
        if self.rules.contract && !self.rules.keep_specials {
            return b.fma(y, weight, self.sub_product(x, weight, x));
        }
        self.mul_add(x, b.fsub(b.float(x, 1.0), weight), b.fmul(y, weight))
    }

    /// `OpFMod`, which takes the sign of the divisor.
    pub fn modulo(self, x: Num, y: Num) -> Num {
        self.excess(x, y, Code::floor, y)
    }

    /// `OpFRem`, which takes the sign of the dividend.
    pub fn remainder(self, x: Num, y: Num) -> Num {
        let b = self.b;
        let limit = b.select(b.flt(x, b.float(x, 0.0)), b.fneg(b.fabs(y)), b.fabs(y));
        self.excess(x, y, Code::trunc, limit)
    }

    /// `x - y * round(x / y)`, which lies between zero and `limit`.
    fn excess(self, x: Num, y: Num, round: fn(&Code, Num) -> Num, limit: Num) -> Num {
        let (b, zero) = (self.b, self.b.float(x, 0.0));
        let times = round(b, b.fdiv(x, y));
        if is_power_of_two(b, y) {
            // The quotient and the product are exact.
            return self.sub_product(x, times, y);
        }
        // Not fused, so that a rounded multiple of the divisor leaves zero. Near a multiple, the roundings can
        // overstep either end.
        let excess = b.fsub(x, b.fmul(times, y));
        b.fmin(b.fmax(limit, zero), b.fmax(b.fmin(limit, zero), excess))
    }

    /// `FMin`, which may give either operand if one is NaN. It gives a constant if it can, as GPUs do.
    pub fn min(self, x: Num, y: Num) -> Num {
        if self.rules.keep_specials { self.number_min(x, y) } else { self.constant_last(x, y, Code::fmin) }
    }

    pub fn max(self, x: Num, y: Num) -> Num {
        if self.rules.keep_specials { self.number_max(x, y) } else { self.constant_last(x, y, Code::fmax) }
    }

    /// `NMin`, which gives the other operand if one is NaN.
    pub fn number_min(self, x: Num, y: Num) -> Num {
        self.extreme_number(x, y, Code::fmin, Code::or)
    }

    pub fn number_max(self, x: Num, y: Num) -> Num {
        self.extreme_number(x, y, Code::fmax, Code::and)
    }

    fn constant_last(self, x: Num, y: Num, operation: Binary) -> Num {
        if self.b.known(x).is_some() { operation(self.b, y, x) } else { operation(self.b, x, y) }
    }

    fn extreme_number(self, x: Num, y: Num, extreme: Binary, merge_signs: Binary) -> Num {
        let b = self.b;
        let (x, y) = if b.known(x).is_some() { (y, x) } else { (x, y) };
        let result = b.select(b.feq(y, y), extreme(b, x, y), x);
        if self.rules.keep_specials { b.select(b.feq(x, y), merge_signs(b, x, y), result) } else { result }
    }
}

type Binary = fn(&Code, Num, Num) -> Num;

fn is_power_of_two(b: &Code, x: Num) -> bool {
    b.known_float(x).is_some_and(|value| value.is_normal() && value.to_bits() << 12 == 0)
}
