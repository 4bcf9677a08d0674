//! Core instructions that compute component by component, and integer dot products.

use rspirv::spirv::Op;

use super::binary::{Id, Inst};
use super::code::{Code, Num, Nums};
use super::integer::Sign::{self, Signed, Unsigned};
use super::rewrite::Real;
use super::{Result, Translator, unsupported};
use crate::ir;

type Binary = fn(&Code, Num, Num) -> Num;

/// How an instruction of two operands widens them, and what it computes.
fn binary_operation(op: Op) -> Option<(Sign, Binary)> {
    use Op::*;
    Some(match op {
        IAdd => (Unsigned, Code::add),
        ISub => (Unsigned, Code::sub),
        IMul => (Unsigned, Code::mul),
        UDiv => (Unsigned, |b, x, y| b.div(Unsigned, x, y)),
        SDiv => (Signed, |b, x, y| b.div(Signed, x, y)),
        UMod => (Unsigned, |b, x, y| b.rem(Unsigned, x, y)),
        SRem => (Signed, |b, x, y| b.rem(Signed, x, y)),
        SMod => (Signed, Code::modulo),
        ShiftLeftLogical => (Unsigned, Code::shift_left),
        ShiftRightLogical => (Unsigned, |b, x, y| b.shift_right(Unsigned, x, y)),
        ShiftRightArithmetic => (Signed, |b, x, y| b.shift_right(Signed, x, y)),
        BitwiseAnd | LogicalAnd => (Unsigned, Code::and),
        BitwiseOr | LogicalOr => (Unsigned, Code::or),
        BitwiseXor | LogicalNotEqual => (Unsigned, Code::xor),
        LogicalEqual => (Unsigned, |b, x, y| b.not(b.xor(x, y))),
        IEqual => (Unsigned, Code::equal),
        INotEqual => (Unsigned, |b, x, y| b.not(b.equal(x, y))),
        ULessThan => (Unsigned, |b, x, y| b.less(Unsigned, x, y)),
        SLessThan => (Signed, |b, x, y| b.less(Signed, x, y)),
        UGreaterThan => (Unsigned, |b, x, y| b.less(Unsigned, y, x)),
        SGreaterThan => (Signed, |b, x, y| b.less(Signed, y, x)),
        ULessThanEqual => (Unsigned, |b, x, y| b.not(b.less(Unsigned, y, x))),
        SLessThanEqual => (Signed, |b, x, y| b.not(b.less(Signed, y, x))),
        UGreaterThanEqual => (Unsigned, |b, x, y| b.not(b.less(Unsigned, x, y))),
        SGreaterThanEqual => (Signed, |b, x, y| b.not(b.less(Signed, x, y))),
        FAdd => (Signed, Code::fadd),
        FSub => (Signed, Code::fsub),
        FMul | VectorTimesScalar | MatrixTimesScalar => (Signed, Code::fmul),
        FDiv => (Signed, Code::fdiv),
        FOrdEqual => (Signed, Code::feq),
        FOrdNotEqual => (Signed, |b, x, y| b.or(b.flt(x, y), b.flt(y, x))),
        FOrdLessThan => (Signed, Code::flt),
        FOrdGreaterThan => (Signed, |b, x, y| b.flt(y, x)),
        FOrdLessThanEqual => (Signed, Code::fle),
        FOrdGreaterThanEqual => (Signed, |b, x, y| b.fle(y, x)),
        FUnordEqual => (Signed, |b, x, y| b.not(b.or(b.flt(x, y), b.flt(y, x)))),
        FUnordNotEqual => (Signed, |b, x, y| b.not(b.feq(x, y))),
        FUnordLessThan => (Signed, |b, x, y| b.not(b.fle(y, x))),
        FUnordGreaterThan => (Signed, |b, x, y| b.not(b.fle(x, y))),
        FUnordLessThanEqual => (Signed, |b, x, y| b.not(b.flt(y, x))),
        FUnordGreaterThanEqual => (Signed, |b, x, y| b.not(b.flt(x, y))),
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn arithmetic(&mut self, inst: Inst) -> Result<()> {
        use Op::*;
        let (b, [x, y, z, w]) = (self.b, [0, 1, 2, 3].map(|index| inst.arg(index)));
        if let Some((sign, operation)) = binary_operation(inst.op) {
            return self.map(inst, sign, [x, y], |[x, y]| operation(b, x, y));
        }
        match inst.op {
            FMod | FRem => {
                let (real, operation) =
                    (self.real(inst)?, if inst.op == FMod { Real::modulo } else { Real::remainder });
                self.map_floats(inst, [x, y], |[x, y]| operation(real, x, y))
            }
            FNegate => self.map_floats(inst, [x], |[x]| b.fneg(x)),
            FmaKHR => {
                // Rounding to a float first could move a half's result onto a tie.
                let is_half = self.ty(inst.ty)?.scalar.bits() == 16;
                let exact = |x| if is_half { b.to_double(x) } else { x };
                self.map_floats(inst, [x, y, z], |[x, y, z]| b.fma(exact(x), exact(y), exact(z)))
            }
            IsNan => self.map_floats(inst, [x], |[x]| b.is_nan(x)),
            IsInf => self.map_floats(inst, [x], |[x]| b.is_infinite(x)),
            SNegate => self.map(inst, Unsigned, [x], |[x]| b.negate(x)),
            Not | LogicalNot => self.map(inst, Unsigned, [x], |[x]| b.not(x)),
            Any => self.define(inst, [b.any(self.stored(x)?.1)]),
            All => self.define(inst, [b.all(self.stored(x)?.1)]),
            BitCount => self.map(inst, Unsigned, [x], |[x]| b.count_bits(x)),
            BitReverse => {
                let spare = 32u32.saturating_sub(self.ty(inst.ty)?.scalar.bits());
                self.map(inst, Unsigned, [x], |[x]| b.shift_right_by(b.reverse_bits(x), spare))
            }
            BitFieldInsert => self.map(inst, Unsigned, [x, y, z, w], |[x, field, offset, count]| {
                b.insert_field(x, field, offset.low(), count.low())
            }),
            BitFieldSExtract | BitFieldUExtract => {
                let sign = if inst.op == BitFieldSExtract { Signed } else { Unsigned };
                self.map(inst, sign, [x, y, z], |[x, offset, count]| {
                    b.extract_field(sign, x, offset.low(), count.low())
                })
            }
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => self.extended_arithmetic(inst),
            SDot | SDotAccSat => self.integer_dot(inst, [Signed, Signed]),
            UDot | UDotAccSat => self.integer_dot(inst, [Unsigned, Unsigned]),
            SUDot | SUDotAccSat => self.integer_dot(inst, [Signed, Unsigned]),
            _ => unsupported("this instruction"),
        }
    }

    /// The instructions that give a low and a high half.
    fn extended_arithmetic(&mut self, inst: Inst) -> Result<()> {
        let (b, sign) = (self.b, if inst.op == Op::SMulExtended { Signed } else { Unsigned });
        let bits = self.stored(inst.arg(0))?.0.bits();
        let cut = |x| b.resize(Unsigned, bits, x);
        let carry = |x, y| cut(b.and(b.less(Unsigned, x, y), b.word(1)));
        let operands = self.widened(inst.arg(0), sign)?.into_iter().zip(self.widened(inst.arg(1), sign)?);
        let (low, high): (Nums, Nums) = operands
            .map(|(x, y)| match inst.op {
                Op::IAddCarry => (cut(b.add(x, y)), carry(cut(b.add(x, y)), y)),
                Op::ISubBorrow => (cut(b.sub(x, y)), carry(x, y)),
                _ if bits < 32 => (cut(b.mul(x, y)), cut(b.shift_right_by(b.mul(x, y), bits))),
                _ => (b.mul(x, y), b.mul_high(sign, x, y)),
            })
            .unzip();
        self.define(inst, low.into_iter().chain(high))
    }

    fn integer_dot(&mut self, inst: Inst, signs: [Sign; 2]) -> Result<()> {
        let (b, bits) = (self.b, self.ty(inst.ty)?.scalar.bits());
        let mut sum =
            if let (Some(x), Some(y)) = (self.four_bytes(inst.arg(0))?, self.four_bytes(inst.arg(1))?) {
                let dot = b.op(ir::Op::Dot4x8(signs[0] == Signed, signs[1] == Signed), &[x, y]);
                b.resize(signs[0], bits.max(32), dot)
            } else {
                let (x, y) = (self.widened(inst.arg(0), signs[0])?, self.widened(inst.arg(1), signs[1])?);
                let widen = |side: usize, x| b.resize(signs[side], bits.max(32), x);
                let products = x.into_iter().zip(y).map(|(x, y)| b.mul(widen(0, x), widen(1, y)));
                products.fold(widen(0, b.word(0)), |sum, product| b.add(sum, product))
            };
        if matches!(inst.op, Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat) {
            sum = b.add_saturating(signs[0], bits, sum, self.widened(inst.arg(2), signs[0])?[0]);
        }
        self.define_widened(inst, signs[0], &[sum])
    }

    /// An operand as one word, if it is packed or a short vector of bytes.
    fn four_bytes(&self, id: Id) -> Result<Option<Num>> {
        let (scalar, components) = self.stored(id)?;
        Ok(match (scalar.bits(), &components[..]) {
            (32, &[packed]) => Some(packed),
            (8, bytes) if bytes.len() <= 4 => Some(self.b.pack(8, bytes)[0]),
            _ => None,
        })
    }
}
