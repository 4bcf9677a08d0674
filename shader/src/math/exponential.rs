//! Exponentials, logarithms and hyperbolic functions. Denormal operands and results may count as zero.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};
use std::iter::{once, successors};

use jit::{Float, Int};

use super::{odd_series, polynomial};

const MANTISSA_BITS: u32 = 23;
/// A minimax fit of `2^x` over 0 to 1, with a relative error of 9e-8.
const POWER_OF_TWO: [f32; 6] = [1.0, 0.6931513, 0.24016444, 0.05579994, 0.009016996, 0.001867146];
/// A minimax fit of `log2(1 + x) / x` for `1 + x` from √½ to √2, with a relative error of 2e-7.
const LOGARITHM: [f32; 8] =
    [LOG2_E.next_down(), -0.7213528, 0.48092324, -0.3602396, 0.2870985, -0.24887735, 0.23404448, -0.14581282];
/// Below this, the hyperbolic functions' formulas cancel and three terms of their series do better.
const SERIES_LIMIT: f32 = 0.125;
/// Twice the largest exponent that is multiplied out. Each squaring doubles the error.
const MOST_HALVES: f32 = 512.0;

pub fn exp2(x: Float<'_>) -> Float<'_> {
    // In this order a NaN survives. The two ends make the exponents of zero and of infinity.
    let b = x.builder();
    let x = b.float(128.0).min(b.float(-127.0).max(x));
    let whole = x.floor();
    let biased = whole + ((1 << MANTISSA_BITS) + 127) as f32;
    polynomial(x - whole, &POWER_OF_TWO) * (biased.as_int() << MANTISSA_BITS).as_float()
}

/// The logarithm of a positive normal number, infinity or NaN.
fn log2_of_positive(x: Float<'_>) -> Float<'_> {
    let exponent = (x.as_int() - FRAC_1_SQRT_2.to_bits()).sar(MANTISSA_BITS);
    let excess = (x.as_int() - (exponent << MANTISSA_BITS)).as_float() - 1.0f32;
    x.lt(f32::INFINITY).select(polynomial(excess, &LOGARITHM).mul_add(excess, exponent.to_float()), x)
}

pub fn log2(x: Float<'_>) -> Float<'_> {
    let special: Float = x.le(-f32::MIN_POSITIVE).select(f32::NAN, f32::NEG_INFINITY);
    x.lt(f32::MIN_POSITIVE).select(special, log2_of_positive(x))
}

/// Whole exponents and their halves are multiplied out, so that a power that a float can hold, such as
/// `pow(10, 2)`, is exact. `pow(0, 0)` is one.
pub fn pow<'a>(base: Float<'a>, exponent: Float<'a>) -> Float<'a> {
    let b = base.builder();
    if let Some(constant) = exponent.constant_bits().map(f32::from_bits) {
        let halves = 2.0 * constant.abs();
        if halves > MOST_HALVES || halves.trunc() != halves {
            return power_by_logarithm(base, exponent);
        }
        let power = constant_power(base, halves as u32);
        return if constant < 0.0 { 1.0 / power } else { power };
    }
    let halves = exponent.abs() * 2.0f32;
    let is_multiplied = halves.min(MOST_HALVES).trunc().eq(halves);
    let width = base.width().max(exponent.width());
    let result = b.var(b.float(0.0).broadcast(width));
    b.if_((!is_multiplied).any(), || result.set(power_by_logarithm(base, exponent)));
    b.if_(is_multiplied.any(), || {
        let halves: Float = is_multiplied.select(halves, 0.0f32);
        let power = varying_power(base.broadcast(width), halves.to_int().broadcast(width));
        let power: Float = exponent.lt(0.0f32).select(1.0 / power, power);
        result.set(is_multiplied.select(power, result.get()));
    });
    result.get()
}

/// A negative base, for which Vulkan defines no result, counts as zero.
fn power_by_logarithm<'a>(base: Float<'a>, exponent: Float<'a>) -> Float<'a> {
    let logarithm: Float = base.lt(f32::MIN_POSITIVE).select(f32::MIN, log2_of_positive(base));
    exp2(logarithm * exponent)
}

/// `base^(halves / 2)`. The bits of `halves` choose, lowest first, among the root, the base and its squares.
fn varying_power<'a>(base: Float<'a>, halves: Int<'a>) -> Float<'a> {
    let b = base.builder();
    let first: Float = (halves << 31).select_by_sign(base.sqrt(), 1.0f32);
    let state = b.var((first, (base, halves >> 1)));
    b.loop_(|repeat| {
        let (product, (square, bits)) = state.get();
        state.set(((bits << 31).select_by_sign(product * square, product), (square * square, bits >> 1)));
        b.break_if(repeat, (bits >> 1).eq(0).all());
    });
    state.get().0
}

/// The products of [`varying_power`], in the same order.
fn constant_power(base: Float<'_>, halves: u32) -> Float<'_> {
    let squares = successors(Some(base), |&square| Some(square * square));
    let factors = (0..u32::BITS - halves.leading_zeros()).zip(once(base.sqrt()).chain(squares));
    let chosen = factors.filter(|(bit, _)| halves >> bit & 1 == 1).map(|(_, factor)| factor);
    chosen.reduce(|product, factor| product * factor).unwrap_or(base.builder().float(1.0))
}

/// `e^|x| / 2` and `e^-|x| / 2`. The specification's formulas overflow where `e^|x|` does, and so must these.
fn half_exponentials(x: Float<'_>) -> (Float<'_>, Float<'_>) {
    let growing = exp2(x.abs() * LOG2_E) * 0.5f32;
    (growing, x.builder().float(0.25) / growing)
}

/// An odd function: its series near zero, and `elsewhere`, its value at `|x|`, beyond.
fn odd_function<'a>(x: Float<'a>, series: &[f32], elsewhere: Float<'a>) -> Float<'a> {
    let magnitude: Float = x.abs().lt(SERIES_LIMIT).select(odd_series(x.abs(), series), elsewhere);
    magnitude.copy_sign(x)
}

pub fn sinh(x: Float<'_>) -> Float<'_> {
    let (growing, decaying) = half_exponentials(x);
    odd_function(x, &[1.0 / 6.0, 1.0 / 120.0], growing - decaying)
}

pub fn cosh(x: Float<'_>) -> Float<'_> {
    let (growing, decaying) = half_exponentials(x);
    growing + decaying
}

pub fn tanh(x: Float<'_>) -> Float<'_> {
    let decaying = exp2(x.abs() * (-2.0 * LOG2_E));
    let ratio = (x.builder().float(1.0) - decaying) / (decaying + 1.0f32);
    odd_function(x, &[-1.0 / 3.0, 2.0 / 15.0, -17.0 / 315.0], ratio)
}

/// `ln(x + sqrt(x² + addend))`, without overflow in the square.
fn area(x: Float<'_>, addend: f32) -> Float<'_> {
    let huge = x.gt(1e9f32);
    let doubling: Float = huge.select(LN_2, 0.0f32);
    log2(huge.select(x, x + x.mul_add(x, addend).sqrt())).mul_add(LN_2, doubling)
}

pub fn asinh(x: Float<'_>) -> Float<'_> {
    odd_function(x, &[-1.0 / 6.0, 3.0 / 40.0, -5.0 / 112.0], area(x.abs(), 1.0))
}

pub fn acosh(x: Float<'_>) -> Float<'_> {
    area(x, -1.0)
}

pub fn atanh(x: Float<'_>) -> Float<'_> {
    let ratio = (x.abs() + 1.0f32) / (x.builder().float(1.0) - x.abs());
    odd_function(x, &[1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0], log2(ratio) * (0.5 * LN_2))
}
