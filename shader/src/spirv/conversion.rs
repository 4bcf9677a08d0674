//! Conversions, bit casts and packing.

use rspirv::spirv::{Decoration, FPRoundingMode, Op};

use super::binary::Inst;
use super::code::{Code, Num, Nums};
use super::integer::Sign::{self, Signed, Unsigned};
use super::types::Scalar;
use super::{Result, Translator, unsupported};
use crate::ir;

impl Code {
    /// Joins stored numbers of `bits` bits into words, the first in the lowest bits.
    pub fn pack(&self, bits: u32, numbers: &[Num]) -> Nums {
        if bits >= 32 {
            return numbers.iter().flat_map(|x| x.words().map(Num::Word)).collect();
        }
        let join = |parts: &[Num]| {
            self.any(parts.iter().zip(0..).map(|(&x, index)| self.shift_left_by(x, index * bits)))
        };
        numbers.chunks((32 / bits) as usize).map(join).collect()
    }

    /// The number of `bits` bits at `index` among packed words, widened.
    pub fn unpack(&self, sign: Sign, bits: u32, words: &[Num], index: u32) -> Num {
        let word = |index: u32| words.get(index as usize).copied().unwrap_or_else(|| self.word(0));
        match bits {
            64 => Num::pair(word(2 * index), word(2 * index + 1)),
            32 => word(index),
            _ => self.extract_field(
                sign,
                word(index * bits / 32),
                self.word(index * bits % 32),
                self.word(bits),
            ),
        }
    }
}

/// The largest value of a normalised integer.
fn normalised_one(sign: Sign, bits: u32) -> f64 {
    ((1 << sign.pick(bits - 1, bits)) - 1).into()
}

impl Translator<'_> {
    pub(super) fn convert(&mut self, inst: Inst) -> Result<()> {
        let (b, bits, operand) = (self.b, self.ty(inst.ty)?.scalar.bits(), [inst.arg(0)]);
        let sign = if matches!(inst.op, Op::ConvertFToU | Op::ConvertUToF | Op::UConvert) {
            Unsigned
        } else {
            Signed
        };
        match inst.op {
            Op::ConvertFToU | Op::ConvertFToS => {
                self.map(inst, sign, operand, |[x]| b.float_to_int(sign, bits, x))
            }
            Op::ConvertUToF | Op::ConvertSToF => {
                self.map(inst, sign, operand, |[x]| b.int_to_float(sign, bits, x))
            }
            Op::QuantizeToF16 => self.map_floats(inst, operand, |[x]| b.quantize_to_half(x)),
            Op::FConvert => {
                match self
                    .module
                    .decorations
                    .of(inst.id)
                    .get(Decoration::FPRoundingMode)
                    .and_then(FPRoundingMode::from_u32)
                {
                    None | Some(FPRoundingMode::RTE) => self.map_floats(inst, operand, |[x]| x),
                    Some(FPRoundingMode::RTZ) if self.ty(inst.ty)?.scalar == Scalar::BFloat => self
                        .define(inst, self.floats(inst.arg(0))?.into_iter().map(|x| b.truncate_to_bfloat(x))),
                    Some(FPRoundingMode::RTZ) => self
                        .define(inst, self.floats(inst.arg(0))?.into_iter().map(|x| b.truncate_to(bits, x))),
                    Some(mode) => unsupported(format!("rounding mode {mode:?}")),
                }
            }
            _ => self.map(inst, sign, operand, |[x]| x),
        }
    }

    pub(super) fn bitcast(&mut self, inst: Inst) -> Result<()> {
        let (b, value) = (self.b, self.span(inst.arg(0))?);
        let (from, to) = (self.types[value.ty].scalar, *self.ty(inst.ty)?);
        let exposed: Nums = self.split(value).into_iter().map(|x| b.exposed(from, x)).collect();
        let bits = to.scalar.bits();
        let keeps_bits = bits >= 32 && to.scalar.is_float();
        let marked = |x: Num| if keeps_bits { x.map(|word| b.op(ir::Op::FromBits, &[word])) } else { x };
        if from.bits() == bits {
            return self.define(inst, exposed.into_iter().map(marked));
        }
        let words = b.pack(from.bits(), &exposed);
        self.define(inst, (0..to.count.min(4)).map(|index| marked(b.unpack(Unsigned, bits, &words, index))))
    }

    /// Between a physical pointer and an integer of any width.
    pub(super) fn convert_address(&mut self, inst: Inst) -> Result<()> {
        let value = self.span(inst.arg(0))?;
        self.define_widened(inst, Unsigned, &self.split(value))
    }

    pub(super) fn pack_normalised(&mut self, inst: Inst, sign: Sign, bits: u32) -> Result<()> {
        let b = self.b;
        let quantise = |x| {
            let clamped = b.fmin(b.fmax(x, b.float(x, sign.pick(-1.0, 0.0))), b.float(x, 1.0));
            let rounded = b.round_even(b.fmul(clamped, b.float(x, normalised_one(sign, bits))));
            b.resize(sign, bits, b.float_to_int(Signed, 32, rounded))
        };
        let parts: Nums = self.floats(inst.arg(0))?.into_iter().map(quantise).collect();
        self.define(inst, b.pack(bits, &parts))
    }

    pub(super) fn unpack_normalised(&mut self, inst: Inst, sign: Sign, bits: u32) -> Result<()> {
        let (b, word) = (self.b, self.scalar(inst.arg(0))?);
        let component = |index| {
            let x = b.int_to_float(Signed, 32, b.unpack(sign, bits, &[word], index));
            let fraction = b.fdiv(x, b.float(x, normalised_one(sign, bits)));
            if sign == Signed { b.fmax(fraction, b.float(x, -1.0)) } else { fraction }
        };
        self.define(inst, (0..32 / bits).map(component))
    }

    pub(super) fn pack_halves(&mut self, inst: Inst) -> Result<()> {
        let halves: Nums = self.floats(inst.arg(0))?.into_iter().map(|x| self.b.to_half(x)).collect();
        self.define(inst, self.b.pack(16, &halves))
    }

    pub(super) fn unpack_halves(&mut self, inst: Inst) -> Result<()> {
        let (b, word) = (self.b, self.scalar(inst.arg(0))?);
        self.define(inst, [word, b.shift_right_by(word, 16)].map(|half| b.widen_half(half)))
    }
}
