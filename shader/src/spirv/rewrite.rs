//! Every choice that changes the value of a floating-point expression.
//!
//! Each is made from the SPIR-V expression and its own rules alone, never from how often or where a
//! value is used, so equal expressions give equal bits in every shader. All later passes keep bits.

use rspirv::spirv::{Decoration, FPFastMathMode, Op};

use super::code::{Code, Num, Nums};
use super::module::{Id, Inst};
use super::{Result, Translator};
use crate::math::Function;

/// Larger constant powers are computed through the logarithm.
const LARGEST_MULTIPLIED_POWER: f64 = 256.0;

/// What may be done to an instruction: "Precision and Operation of SPIR-V Instructions".
#[derive(Clone, Copy)]
pub struct Rules {
    contract: bool,
    reciprocal: bool,
    /// NaNs, infinities and the sign of zero must come out as IEEE 754 says.
    pub keep_specials: bool,
}

impl Rules {
    pub const RELAXED: Rules = Rules { contract: true, reciprocal: true, keep_specials: false };

    pub fn from_mode(bits: u32) -> Rules {
        use FPFastMathMode as Mode;
        let mode = Mode::from_bits_retain(bits);
        if mode.contains(Mode::FAST) {
            return Rules::RELAXED;
        }
        let keep_specials = !mode.contains(Mode::NOT_NAN | Mode::NOT_INF | Mode::NSZ);
        Rules {
            contract: mode.contains(Mode::ALLOW_CONTRACT),
            reciprocal: mode.contains(Mode::ALLOW_RECIP),
            keep_specials,
        }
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
        let mut rules = self.modes.rules(self.ty(inst.ty)?.scalar.bits());
        if self.module.survey.decorates_arithmetic {
            let decorated = self.module.decorations.of(inst.id);
            rules = decorated.get(Decoration::FPFastMathMode).map_or(rules, Rules::from_mode);
            if decorated.has(Decoration::NoContraction) {
                rules = Rules { contract: false, reciprocal: false, ..rules };
            }
        }
        Ok(Real { b: self.b, rules })
    }

    /// `OpFAdd` and `OpFSub`, fused with a multiplication that is one of their operands.
    pub(super) fn sum(&mut self, inst: Inst) -> Result<()> {
        let (b, subtracts) = (self.b, inst.op == Op::FSub);
        let signed = |x| if subtracts { b.fneg(x) } else { x };
        let (left, right) = (inst.arg(0), inst.arg(1));
        let contract = self.real(inst)?.rules.contract;
        if let Some([x, y]) = self.factors(right)?.filter(|_| contract) {
            return self.map_floats(inst, [x, y, left], |[x, y, addend]| b.fma(signed(x), y, addend));
        }
        if let Some([x, y]) = self.factors(left)?.filter(|_| contract) {
            return self.map_floats(inst, [x, y, right], |[x, y, addend]| b.fma(x, y, signed(addend)));
        }
        self.map_floats(inst, [left, right], |[x, y]| if subtracts { b.fsub(x, y) } else { b.fadd(x, y) })
    }

    /// The operands of the multiplication that defines an id, if it may be contracted.
    fn factors(&self, id: Id) -> Result<Option<[Id; 2]>> {
        let product = self.module.definition(id)?;
        let fuses =
            matches!(product.op, Op::FMul | Op::VectorTimesScalar) && self.real(product)?.rules.contract;
        Ok(fuses.then(|| [product.arg(0), product.arg(1)]))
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
        if self.rules.contract && !self.rules.keep_specials && b.known(weight).is_none() {
            return b.fma(y, weight, self.sub_product(x, weight, x));
        }
        self.mul_add(x, b.fsub(b.float(x, 1.0), weight), b.fmul(y, weight))
    }

    /// The reciprocal of a constant, if multiplying by it may stand for dividing.
    fn constant_reciprocal(self, divisor: Num) -> Option<Num> {
        let value = self.b.known_float(divisor)? as f32;
        let is_allowed = is_power_of_two(self.b, divisor) || self.rules.reciprocal && !divisor.is_pair();
        (is_allowed && value.is_normal() && value.recip().is_normal()).then(|| self.b.reciprocal(divisor))
    }

    pub fn divide(self, x: Num, y: Num) -> Num {
        self.constant_reciprocal(y).map_or_else(|| self.b.fdiv(x, y), |reciprocal| self.b.fmul(x, reciprocal))
    }

    /// Divides component by component, with one division if all the divisors are the same.
    pub fn divide_all(self, x: &[Num], y: &[Num]) -> Nums {
        let shares_divisor = y.len() > 1 && y.iter().all(|&divisor| divisor == y[0]);
        if shares_divisor && self.rules.reciprocal && !y[0].is_pair() && self.b.known(y[0]).is_none() {
            let reciprocal = self.b.reciprocal(y[0]);
            return x.iter().map(|&x| self.b.fmul(x, reciprocal)).collect();
        }
        x.iter().zip(y).map(|(&x, &y)| self.divide(x, y)).collect()
    }

    /// Only exact steps are rewritten, so that a multiple of the divisor always leaves zero.
    pub fn remainder(self, x: Num, y: Num, round: fn(&Code, Num) -> Num) -> Num {
        let b = self.b;
        if is_power_of_two(b, y) {
            return self.sub_product(x, round(b, self.divide(x, y)), y);
        }
        b.fsub(x, b.fmul(round(b, b.fdiv(x, y)), y))
    }

    pub fn power(self, base: Num, exponent: Num) -> Num {
        let b = self.b;
        let multiplied = |y: &f64| y.abs() <= LARGEST_MULTIPLIED_POWER && (2.0 * y) as i32 as f64 == 2.0 * y;
        match b.known_float(exponent).filter(multiplied) {
            Some(y) if y < 0.0 => b.reciprocal(self.power_in_halves(base, (-2.0 * y) as u32)),
            Some(y) => self.power_in_halves(base, (2.0 * y) as u32),
            None if b.known_float(base) == Some(2.0) => b.math(Function::Exp2, &[exponent]),
            None => b.math(Function::Pow, &[base, exponent]),
        }
    }

    fn power_in_halves(self, base: Num, halves: u32) -> Num {
        let b = self.b;
        match halves {
            0 => b.float(base, 1.0),
            1 => b.sqrt(base),
            2 => base,
            _ if halves % 2 == 1 => b.fmul(self.power_in_halves(base, halves - 1), b.sqrt(base)),
            _ if halves % 4 == 2 => b.fmul(self.power_in_halves(base, halves - 2), base),
            _ => {
                let root = self.power_in_halves(base, halves / 2);
                b.fmul(root, root)
            }
        }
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
