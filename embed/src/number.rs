//! The Rust types that stand for a shader's numbers.

use crate::Scalar;

/// `f32`, `f64`, `i32`, `u32`, `i64`, `u64` or `bool`. A shader's 8-bit and 16-bit numbers travel as the
/// 32-bit ones of their kind.
pub trait Number: Bits {}

pub trait Bits: Copy {
    const SCALAR: Scalar;
    fn into_bits(self) -> u64;
    fn of_bits(bits: u64) -> Self;
}

macro_rules! numbers {
    ($($type:ty: $scalar:expr, $into:expr, $of:expr;)*) => {$(
        impl Number for $type {}

        impl Bits for $type {
            const SCALAR: Scalar = $scalar;

            fn into_bits(self) -> u64 {
                let into: fn($type) -> u64 = $into;
                into(self)
            }

            fn of_bits(bits: u64) -> $type {
                let of: fn(u64) -> $type = $of;
                of(bits)
            }
        }
    )*};
}

numbers! {
    f32: Scalar::Float(32), |x| x.to_bits().into(), |bits| f32::from_bits(bits as u32);
    f64: Scalar::Float(64), f64::to_bits, f64::from_bits;
    i32: Scalar::Int(32), |x| x.cast_unsigned().into(), |bits| bits as i32;
    u32: Scalar::Uint(32), u64::from, |bits| bits as u32;
    i64: Scalar::Int(64), i64::cast_unsigned, u64::cast_signed;
    u64: Scalar::Uint(64), |x| x, |bits| bits;
    bool: Scalar::Bool, |x| if x { u32::MAX.into() } else { 0 }, |bits| bits != 0;
}

/// The type in which a shader's number travels.
pub fn carrier(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::Int(bits) => Scalar::Int(bits.max(32)),
        Scalar::Uint(bits) => Scalar::Uint(bits.max(32)),
        Scalar::Float(bits) => Scalar::Float(bits.max(32)),
        Scalar::BFloat16 => Scalar::Float(32),
        other => other,
    }
}

/// How many 32-bit words a number takes.
pub fn words<T: Number>() -> usize {
    size_of::<T>().div_ceil(4)
}

pub fn into_words<T: Number>(numbers: &[T]) -> Vec<u32> {
    match words::<T>() {
        1 => numbers.iter().map(|x| x.into_bits() as u32).collect(),
        _ => numbers.iter().flat_map(|x| [x.into_bits() as u32, (x.into_bits() >> 32) as u32]).collect(),
    }
}

pub fn of_words<T: Number>(all: &[u32]) -> impl Iterator<Item = T> {
    let join = |parts: &[u32]| parts.iter().rfold(0, |bits, &word| bits << 32 | u64::from(word));
    all.chunks_exact(words::<T>()).map(move |parts| T::of_bits(join(parts)))
}
