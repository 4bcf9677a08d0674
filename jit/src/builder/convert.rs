//! Conversions between the lane types of wide values.

use super::wide::Parts;
use super::{Byte, Double, Float, Int, Kind, Long, Short, Wide};
use crate::ir::{Binary, Conversion, Lane, Op, Shift, Widening};

const TWO_TO_31: f32 = 2_147_483_648.0;

impl<'a, K: Kind> Wide<'a, K> {
    fn convert<R: Kind>(self, conversion: Conversion) -> Wide<'a, R> {
        self.apply(Op::Convert(conversion), &[], 0)
    }

    fn extend<R: Kind>(self, widening: Widening) -> Wide<'a, R> {
        self.apply(Op::Widen(widening), &[], 0)
    }

    fn both_halves(self) -> [Self; 2] {
        [self, self.high_half()]
    }
}

impl<'a> Float<'a> {
    /// The value, if it is the same constant in every lane.
    pub fn constant(self) -> Option<f32> {
        self.constant_bits().map(f32::from_bits)
    }

    /// Truncates, in one instruction. A NaN or a value out of range gives `i32::MIN`.
    pub fn to_int(self) -> Int<'a> {
        self.convert(Conversion::F32ToI32)
    }

    /// Rounds to nearest even, in one instruction. A NaN or a value out of range gives `i32::MIN`.
    pub fn round_to_int(self) -> Int<'a> {
        self.convert(Conversion::F32ToI32Round)
    }

    /// Rust's `as i32`: truncates and saturates, and a NaN gives zero.
    pub fn to_int_saturating(self) -> Int<'a> {
        (self.to_int() ^ self.ge(TWO_TO_31).as_int()) & self.ordered(self).as_int()
    }

    /// Rust's `as u32`: truncates and saturates, and a NaN gives zero.
    pub fn to_uint_saturating(self) -> Int<'a> {
        let positive = self.max(0.0);
        let low = positive.to_int();
        let high = (positive - TWO_TO_31).to_int() & low.sar(31);
        low | high | positive.ge(2.0 * TWO_TO_31).as_int()
    }

    /// Lanes 0 to 3 and lanes 4 to 7.
    pub fn to_doubles(self) -> [Double<'a>; 2] {
        self.both_halves().map(|half| half.convert(Conversion::F32ToF64))
    }

    pub fn from_doubles(doubles: [Double<'a>; 2]) -> Self {
        let [low, high]: [Self; 2] = doubles.map(|half| half.convert(Conversion::F64ToF32));
        low.halves(high, [0, 2])
    }

    /// Eight half floats, rounded to nearest even, in the low half; the high half is zero.
    pub fn to_f16_packed(self) -> Short<'a> {
        self.convert(Conversion::F32ToF16)
    }

    /// The bits of a half float, rounded to nearest even, in each 32-bit lane.
    pub fn to_f16_bits(self) -> Int<'a> {
        self.to_f16_packed().widen_unsigned()
    }
}

impl<'a> Int<'a> {
    /// The value, if it is the same constant in every lane.
    pub fn constant(self) -> Option<i32> {
        self.constant_bits().map(|bits| bits as i32)
    }

    /// Converts signed lanes.
    pub fn to_float(self) -> Float<'a> {
        self.convert(Conversion::I32ToF32)
    }

    pub fn unsigned_to_float(self) -> Float<'a> {
        (self >> 16).to_float().mul_add(65536.0, (self & 0xffff).to_float())
    }

    /// Converts the half float in the low 16 bits of each lane.
    pub fn f16_bits_to_float(self) -> Float<'a> {
        Float::from_fn(self.width(), |part| {
            // The two halves of a word are taken apart together.
            let (words, is_high) = self.part(part).source_of_low_short();
            let quads = words.shuffle_bytes_by([0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15]);
            let sorted = quads.permute64([0, 2, 1, 3]).as_short();
            if is_high { sorted.high_half() } else { sorted }.f16_to_float()
        })
    }

    /// The words that the low 16 bits of this one part were taken from, and whether they were the high 16 there.
    fn source_of_low_short(self) -> (Self, bool) {
        let inst = self.builder.draft.borrow().function[self.single()];
        let operand = |index: usize| Self::new(self.builder, Parts::one(inst.args[index]));
        match inst.op {
            Op::ShiftBy(Shift::Right, Lane::I32) if inst.imm == 16 => (operand(0), true),
            Op::Binary(Binary::And, _) if operand(1).constant() == Some(0xffff) => (operand(0), false),
            _ => (self, false),
        }
    }

    /// Signed lanes 0 to 3 and lanes 4 to 7.
    pub fn to_doubles(self) -> [Double<'a>; 2] {
        self.both_halves().map(|half| half.convert(Conversion::I32ToF64))
    }

    pub fn unsigned_to_doubles(self) -> [Double<'a>; 2] {
        (self ^ i32::MIN).to_doubles().map(|half| half + f64::from(TWO_TO_31))
    }

    /// Truncates. A NaN or a value out of range gives `i32::MIN`.
    pub fn from_doubles(doubles: [Double<'a>; 2]) -> Self {
        let [low, high]: [Self; 2] = doubles.map(|half| half.convert(Conversion::F64ToI32));
        low.halves(high, [0, 2])
    }

    /// The low words and the high words of lanes 0 to 3 and lanes 4 to 7. This also narrows a mask.
    pub fn split_longs([first, second]: [Long<'a>; 2]) -> [Self; 2] {
        [[0, 2, 0, 2], [1, 3, 1, 3]]
            .map(|words| first.shuffle_with(second, words).permute64([0, 2, 1, 3]).cast())
    }

    /// The inverse of [`Self::split_longs`].
    pub fn join_longs(words: [Self; 2]) -> [Long<'a>; 2] {
        let [low, high] = words.map(|word| word.permute64([0, 2, 1, 3]));
        [low.zip_low(high).cast(), low.zip_high(high).cast()]
    }

    /// Saturates signed lanes to `i16`: `a0..a3 b0..b3 | a4..a7 b4..b7`.
    pub fn pack(self, other: Self) -> Short<'a> {
        self.binary(Binary::Pack, other)
    }

    /// Saturates signed lanes to `u16`, in the order of [`Self::pack`].
    pub fn pack_unsigned(self, other: Self) -> Short<'a> {
        self.binary(Binary::PackUnsigned, other)
    }
}

impl<'a> Short<'a> {
    /// Converts the eight half floats in the low half.
    pub fn f16_to_float(self) -> Float<'a> {
        self.convert(Conversion::F16ToF32)
    }

    /// The eight lanes of the low half, extended with their signs.
    pub fn widen(self) -> Int<'a> {
        self.extend(Widening::I16To32)
    }

    pub fn widen_unsigned(self) -> Int<'a> {
        self.extend(Widening::U16To32)
    }

    /// Saturates signed lanes to `i8`: `a0..a7 b0..b7 | a8..a15 b8..b15`.
    pub fn pack(self, other: Self) -> Byte<'a> {
        self.binary(Binary::Pack, other)
    }

    /// Saturates signed lanes to `u8`, in the order of [`Self::pack`].
    pub fn pack_unsigned(self, other: Self) -> Byte<'a> {
        self.binary(Binary::PackUnsigned, other)
    }
}

impl<'a> Byte<'a> {
    /// The sixteen bytes of the low half, extended with their signs.
    pub fn widen(self) -> Short<'a> {
        self.extend(Widening::I8To16)
    }

    pub fn widen_unsigned(self) -> Short<'a> {
        self.extend(Widening::U8To16)
    }

    /// The lowest eight bytes, extended with their signs.
    pub fn widen_to_int(self) -> Int<'a> {
        self.extend(Widening::I8To32)
    }

    pub fn widen_to_int_unsigned(self) -> Int<'a> {
        self.extend(Widening::U8To32)
    }
}
