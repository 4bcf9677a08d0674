//! The sRGB curve as minimax polynomials. Errors are given in steps of the 8-bit code.

use jit::{Float, Short};

fn polynomial<'a>(x: Float<'a>, highest_first: &[f32]) -> Float<'a> {
    let first = x.builder().float(highest_first[0]);
    highest_first[1..].iter().fold(first, |sum, &coefficient| sum.mul_add(x, coefficient))
}

/// From a code between 0 and 255, within 0.013 steps, and exact at both ends.
pub fn decode(code: Float) -> Float {
    const CURVE: [f32; 6] = [-7.546321e-14, 2.6456861e-11, -1.760839e-8, 2.369009e-5, -8.933528e-3, 1.0];
    // Written in the distance from white, where it is therefore exactly one.
    let curve = polynomial(255.0 - code, &CURVE);
    code.lt(10.5).select(code * (1.0 / (255.0 * 12.92)), curve)
}

/// To a code that is not yet rounded, within 0.04 steps. The input is at most one; below zero the
/// result is too, and NaN stays NaN.
pub fn encode(linear: Float) -> Float {
    // A polynomial in the square root, whose even and odd terms need not wait for that root.
    const EVEN: [f32; 4] = [-241.657_49, -1_275.810_6, -484.366_53, -10.769_148];
    const ODD: [f32; 3] = [871.768_4, 994.103_4, 401.694_06];
    let curve = linear.sqrt().mul_add(polynomial(linear, &ODD), polynomial(linear, &EVEN));
    linear.gt(0.003_130_8).select(curve, linear * (255.0 * 12.92))
}

/// What [`decode_fixed`] gives for white.
pub const FIXED_ONE: f32 = 32752.0;

/// From a code that is repeated in both bytes of each lane, within 0.12 steps.
pub fn decode_fixed(code: Short) -> Short {
    let past_knee = code.sub_saturate_unsigned(2750);
    let factor = past_knee.mul_high_unsigned(15854 - past_knee.mul_high_unsigned(3306)) + 20752;
    code.mul_high_unsigned(2552) + past_knee.mul_high_unsigned(past_knee).mul_high_unsigned(factor)
}
