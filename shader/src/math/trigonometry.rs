//! Circular functions and their inverses.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use jit::Float;

use super::{odd_series, polynomial};

/// Minimax fits over half a turn each way, good to 4e-7. Their last bits are chosen so that quarter
/// turns give exactly 0 and ±1, and that no result lies outside ±1.
const SINE: [f32; 6] = [TAU.next_down(), -41.34153, 81.59818, -76.59647, 41.266006, -12.354174];
const COSINE: [f32; 7] = [1.0, -19.739206, 64.939156, -85.45073, 60.1719, -25.981436, 6.545902];
/// A minimax fit over 0 to 1, with a relative error of 8e-7.
const ARCTANGENT: [f32; 6] = [-0.3332849, 0.19897868, -0.13544548, 0.08484039, -0.03779606, 0.008106124];

/// The angle in turns, between -½ and ½ however large it is. It is good to 1e-7 up to 2^24 radians.
///
/// This is Cody and Waite's reduction. 1/2π comes in two parts, and the whole turns leave the first product
/// before that is rounded.
fn turns(radians: Float<'_>) -> Float<'_> {
    const EXACT: f64 = 1.0 / std::f64::consts::TAU;
    const HIGH: f32 = EXACT as f32;
    const LOW: f32 = (EXACT - HIGH as f64) as f32;
    let rest = radians.mul_add(LOW, radians.mul_add(HIGH, (radians * -HIGH).round_even()));
    // The count of whole turns was only an estimate.
    rest - rest.round_even()
}

pub fn sin(x: Float<'_>) -> Float<'_> {
    let angle = turns(x);
    angle * polynomial(angle * angle, &SINE)
}

pub fn cos(x: Float<'_>) -> Float<'_> {
    let angle = turns(x);
    polynomial(angle * angle, &COSINE)
}

pub fn atan2<'a>(y: Float<'a>, x: Float<'a>) -> Float<'a> {
    let (rise, run) = (y.abs(), x.abs());
    let steep = rise.gt(run);
    let (small, large): (Float, Float) = (steep.select(run, rise), steep.select(rise, run));
    // Equal sides include two zeros and two infinities, which cannot be divided.
    let diagonal: Float = large.eq(0.0f32).select(0.0f32, 1.0f32);
    let octant = odd_series(small.eq(large).select(diagonal, small / large), &ARCTANGENT);
    let quadrant: Float = steep.select(x.builder().float(FRAC_PI_2) - octant, octant);
    x.select_by_sign(x.builder().float(PI) - quadrant, quadrant).copy_sign(y)
}

/// The other leg of a right triangle whose hypotenuse is 1.
fn other_leg(x: Float<'_>) -> Float<'_> {
    (-x).mul_add(x, 1.0f32).sqrt()
}

pub fn asin(x: Float<'_>) -> Float<'_> {
    atan2(x, other_leg(x))
}

pub fn acos(x: Float<'_>) -> Float<'_> {
    atan2(other_leg(x), x)
}
