//! The extended instructions: `GLSL.std.450`, and the minimum and maximum of three.

use std::f64::consts::{LN_2, LOG2_E, PI};

use rspirv::spirv::GlslStd450Op as Glsl;

use super::binary::Inst;
use super::code::{Num, Nums};
use super::integer::Sign::{Signed, Unsigned};
use super::rewrite::Real;
use super::{Result, Translator, invalid, unsupported};
use crate::ir::InterpolateAt;
use crate::math::Function;

fn transcendental(op: Glsl) -> Option<Function> {
    Some(match op {
        Glsl::Sin => Function::Sin,
        Glsl::Cos => Function::Cos,
        Glsl::Tan => Function::Tan,
        Glsl::Asin => Function::Asin,
        Glsl::Acos => Function::Acos,
        Glsl::Atan => Function::Atan,
        Glsl::Sinh => Function::Sinh,
        Glsl::Cosh => Function::Cosh,
        Glsl::Tanh => Function::Tanh,
        Glsl::Asinh => Function::Asinh,
        Glsl::Acosh => Function::Acosh,
        Glsl::Atanh => Function::Atanh,
        Glsl::Exp2 => Function::Exp2,
        Glsl::Log2 => Function::Log2,
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn extended(&mut self, inst: Inst) -> Result<()> {
        use Glsl::*;
        let set = self.module.definition(inst.arg(0))?.string(0).0;
        if set == super::binary::PRINTF_SET {
            return self.printf(inst);
        }
        if set == b"SPV_AMD_shader_trinary_minmax" {
            return self.among_three(Inst { args: inst.args_from(2), ..inst }, inst.arg(1));
        }
        let Some(op) = Glsl::from_u32(inst.arg(1)).filter(|_| set == b"GLSL.std.450") else {
            return unsupported(format!("instruction {} of {}", inst.arg(1), String::from_utf8_lossy(set)));
        };
        let inst = Inst { args: inst.args_from(2), ..inst };
        match op {
            SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb | FindSMsb | FindUMsb => {
                self.integer_function(inst, op)
            }
            Length | Distance | Cross | Normalize | FaceForward | Reflect | Refract => {
                self.geometric_function(inst, op)
            }
            Modf | ModfStruct | Frexp | FrexpStruct => self.decompose(inst, op),
            Determinant => self.determinant(inst),
            MatrixInverse => self.inverse(inst),
            PackSnorm4x8 => self.pack_normalised(inst, Signed, 8),
            PackUnorm4x8 => self.pack_normalised(inst, Unsigned, 8),
            PackSnorm2x16 => self.pack_normalised(inst, Signed, 16),
            PackUnorm2x16 => self.pack_normalised(inst, Unsigned, 16),
            UnpackSnorm4x8 => self.unpack_normalised(inst, Signed, 8),
            UnpackUnorm4x8 => self.unpack_normalised(inst, Unsigned, 8),
            UnpackSnorm2x16 => self.unpack_normalised(inst, Signed, 16),
            UnpackUnorm2x16 => self.unpack_normalised(inst, Unsigned, 16),
            PackHalf2x16 => self.pack_halves(inst),
            UnpackHalf2x16 => self.unpack_halves(inst),
            PackDouble2x32 | UnpackDouble2x32 => self.bitcast(inst),
            InterpolateAtCentroid => self.interpolate(inst, InterpolateAt::Centroid),
            InterpolateAtSample => self.interpolate(inst, InterpolateAt::Sample),
            InterpolateAtOffset => self.interpolate(inst, InterpolateAt::Offset),
            _ => self.float_function(inst, op),
        }
    }

    fn float_function(&mut self, inst: Inst, op: Glsl) -> Result<()> {
        use Glsl::*;
        let (b, real) = (self.b, self.real(inst)?);
        let [x, y, z] = [0, 1, 2].map(|index| inst.arg(index));
        let scaled = |x, factor| b.fmul(x, b.float(x, factor));
        if let Some(function) = transcendental(op) {
            return self.map_floats(inst, [x], |[x]| b.math(function, &[x]));
        }
        match op {
            Round | RoundEven => self.map_floats(inst, [x], |[x]| b.round_even(x)),
            Trunc => self.map_floats(inst, [x], |[x]| b.trunc(x)),
            Floor => self.map_floats(inst, [x], |[x]| b.floor(x)),
            Ceil => self.map_floats(inst, [x], |[x]| b.ceil(x)),
            Fract => self.map_floats(inst, [x], |[x]| b.fsub(x, b.floor(x))),
            FAbs => self.map_floats(inst, [x], |[x]| b.fabs(x)),
            FSign => self.map_floats(inst, [x], |[x]| {
                let zero = b.float(x, 0.0);
                b.select(b.flt(zero, x), b.float(x, 1.0), b.select(b.flt(x, zero), b.float(x, -1.0), zero))
            }),
            Radians | Degrees => {
                // The specification rounds the factor to the result's type.
                let exact = if op == Radians { PI / 180.0 } else { 180.0 / PI };
                let is_half = self.ty(inst.ty)?.scalar.bits() == 16;
                let factor = if is_half { half::f16::from_f64(exact).to_f64() } else { exact };
                self.map_floats(inst, [x], |[x]| scaled(x, factor))
            }
            Atan2 => self.map_floats(inst, [x, y], |args| b.math(Function::Atan2, &args)),
            Pow => self.map_floats(inst, [x, y], |args| b.math(Function::Pow, &args)),
            Exp => self.map_floats(inst, [x], |[x]| b.math(Function::Exp2, &[scaled(x, LOG2_E)])),
            Log => self.map_floats(inst, [x], |[x]| scaled(b.math(Function::Log2, &[x]), LN_2)),
            Sqrt => self.map_floats(inst, [x], |[x]| b.sqrt(x)),
            InverseSqrt => self.map_floats(inst, [x], |[x]| b.reciprocal(b.sqrt(x))),
            FMin => self.map_floats(inst, [x, y], |[x, y]| real.min(x, y)),
            FMax => self.map_floats(inst, [x, y], |[x, y]| real.max(x, y)),
            FClamp => self.map_floats(inst, [x, y, z], |[x, low, high]| real.min(real.max(x, low), high)),
            NMin => self.map_floats(inst, [x, y], |[x, y]| real.number_min(x, y)),
            NMax => self.map_floats(inst, [x, y], |[x, y]| real.number_max(x, y)),
            NClamp => self
                .map_floats(inst, [x, y, z], |[x, low, high]| real.number_min(real.number_max(x, low), high)),
            FMix => self.map_floats(inst, [x, y, z], |[x, y, weight]| real.mix(x, y, weight)),
            Step => self.map_floats(inst, [x, y], |[edge, x]| {
                b.select(b.flt(x, edge), b.float(x, 0.0), b.float(x, 1.0))
            }),
            SmoothStep => self.map_floats(inst, [x, y, z], |[low, high, x]| smooth_step(real, low, high, x)),
            Fma => self.map_floats(inst, [x, y, z], |[x, y, z]| b.fma(x, y, z)),
            Ldexp => self.map_floats(inst, [x, y], |[x, exponent]| b.ldexp(x, exponent)),
            _ => unsupported(format!("{op:?} of GLSL.std.450")),
        }
    }

    fn integer_function(&mut self, inst: Inst, op: Glsl) -> Result<()> {
        use Glsl::*;
        let (b, [x, y, z]) = (self.b, [0, 1, 2].map(|index| inst.arg(index)));
        let sign = if matches!(op, UMin | UMax | UClamp) { Unsigned } else { Signed };
        match op {
            SAbs => self.map(inst, sign, [x], |[x]| b.max(sign, x, b.negate(x))),
            SSign => self.map(inst, sign, [x], |[x]| b.clamp(sign, x, b.int(x, -1), b.int(x, 1))),
            UMin | SMin => self.map(inst, sign, [x, y], |[x, y]| b.min(sign, x, y)),
            UMax | SMax => self.map(inst, sign, [x, y], |[x, y]| b.max(sign, x, y)),
            UClamp | SClamp => self.map(inst, sign, [x, y, z], |[x, low, high]| b.clamp(sign, x, low, high)),
            FindILsb => self.map(inst, sign, [x], |[x]| b.lowest_bit(x)),
            FindSMsb => self.map(inst, sign, [x], |[x]| b.highest_bit(b.xor(x, b.sign_mask(x)))),
            _ => {
                let positions: Nums =
                    self.widened(x, Unsigned)?.into_iter().map(|x| b.highest_bit(x)).collect();
                self.define_widened(inst, Signed, &positions)
            }
        }
    }

    /// The least, greatest and middle value, each of floats, unsigned and signed integers in turn.
    fn among_three(&mut self, inst: Inst, number: u32) -> Result<()> {
        let index @ 0..9 = number.wrapping_sub(1) else {
            return unsupported(format!("instruction {number} of SPV_AMD_shader_trinary_minmax"));
        };
        let (b, real, is_float) = (self.b, self.real(inst)?, index.is_multiple_of(3));
        let sign = if index % 3 == 1 { Unsigned } else { Signed };
        let min = |x, y| if is_float { real.min(x, y) } else { b.min(sign, x, y) };
        let max = |x, y| if is_float { real.max(x, y) } else { b.max(sign, x, y) };
        self.map(inst, sign, [0, 1, 2].map(|index| inst.arg(index)), |[x, y, z]| match index / 3 {
            0 => min(min(x, y), z),
            1 => max(max(x, y), z),
            _ => max(min(x, y), min(max(x, y), z)),
        })
    }

    fn geometric_function(&mut self, inst: Inst, op: Glsl) -> Result<()> {
        let (b, real, x) = (self.b, self.real(inst)?, self.floats(inst.arg(0))?);
        let length = |x: &[Num]| if let [x] = *x { b.fabs(x) } else { b.sqrt(real.dot(x, x)) };
        let y =
            if matches!(op, Glsl::Length | Glsl::Normalize) { x.clone() } else { self.floats(inst.arg(1))? };
        let pairs = || x.iter().copied().zip(y.iter().copied());
        let zero = b.float(x[0], 0.0);
        let result: Nums = match op {
            Glsl::Length => Nums::from_elem(length(&x), 1),
            Glsl::Distance => {
                Nums::from_elem(length(&pairs().map(|(x, y)| b.fsub(x, y)).collect::<Nums>()), 1)
            }
            Glsl::Normalize => {
                let length = length(&x);
                x.iter().map(|&x| b.fdiv(x, length)).collect()
            }
            Glsl::Cross if x.len() == 3 && y.len() == 3 => {
                let component =
                    |(i, j): (usize, usize)| real.difference_of_products([x[i], y[j]], [x[j], y[i]]);
                [(1, 2), (2, 0), (0, 1)].into_iter().map(component).collect()
            }
            Glsl::FaceForward => {
                let faces = b.flt(real.dot(&self.floats(inst.arg(2))?, &y), zero);
                x.iter().map(|&normal| b.select(faces, normal, b.fneg(normal))).collect()
            }
            Glsl::Reflect => {
                let twice = b.fmul(real.dot(&y, &x), b.float(zero, 2.0));
                pairs().map(|(incident, normal)| real.sub_product(incident, twice, normal)).collect()
            }
            Glsl::Refract => {
                let (ratio, cosine, one) = (
                    b.round_to(zero.bits(), self.scalar(inst.arg(2))?),
                    real.dot(&y, &x),
                    b.float(zero, 1.0),
                );
                let square =
                    real.sub_product(one, b.fmul(ratio, ratio), real.sub_product(one, cosine, cosine));
                let (bend, reflects) = (real.mul_add(ratio, cosine, b.sqrt(square)), b.flt(square, zero));
                pairs()
                    .map(|(incident, normal)| {
                        b.select(reflects, zero, real.sub_product(b.fmul(ratio, incident), bend, normal))
                    })
                    .collect()
            }
            _ => return invalid("a cross product takes vectors of three components"),
        };
        self.define_floats(inst, &result)
    }

    /// `Modf` and `Frexp`, whose second result goes through a pointer or into a struct.
    fn decompose(&mut self, inst: Inst, op: Glsl) -> Result<()> {
        let (b, (scalar, _)) = (self.b, self.stored(inst.arg(0))?);
        let pointer =
            if matches!(op, Glsl::Modf | Glsl::Frexp) { Some(self.pointer(inst.arg(1))?) } else { None };
        let second_type = match pointer {
            Some(pointer) => pointer.ty,
            None => self.types.part(self.type_id(inst.ty)?, 1)?.0,
        };
        let split = |x| {
            if matches!(op, Glsl::Frexp | Glsl::FrexpStruct) {
                return b.frexp(x);
            }
            let fraction = b.select(b.is_infinite(x), b.float(x, 0.0), b.fsub(x, b.trunc(x)));
            (b.with_sign_of(x, b.fabs(fraction)), b.trunc(x))
        };
        let second_scalar = self.types[second_type].scalar;
        let narrowed =
            |(first, second)| (b.narrow(scalar, Signed, first), b.narrow(second_scalar, Signed, second));
        let (first, second): (Nums, Nums) =
            self.floats(inst.arg(0))?.into_iter().map(split).map(narrowed).unzip();
        let Some(pointer) = pointer else { return self.define(inst, first.into_iter().chain(second)) };
        let start = self.words.len();
        self.words.extend(second.into_iter().flat_map(Num::words));
        let second = self.close(second_type, start)?;
        self.store(pointer, second)?;
        self.define(inst, first)
    }
}

fn smooth_step(real: Real, low: Num, high: Num, x: Num) -> Num {
    let b = real.b;
    let ramp = b.fdiv(b.fsub(x, low), b.fsub(high, low));
    let t = b.fmin(b.fmax(ramp, b.float(x, 0.0)), b.float(x, 1.0));
    b.fmul(b.fmul(t, t), real.mul_add(t, b.float(x, -2.0), b.float(x, 3.0)))
}
