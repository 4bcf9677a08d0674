//! `GLSL.std.450`, within the bounds of "Precision of Individual Operations".

use std::f64::consts::PI;
use std::ops::Range;

use super::*;

/// The error that is allowed: the larger of some units in the last place and an absolute one.
type Bound = (f64, f64);

#[track_caller]
fn check(
    gpu: &Gpu,
    expression: &str,
    range: Range<f64>,
    (ulps, absolute): Bound,
    exact: fn(f64, f64) -> f64,
) {
    let spread =
        |bits: u32| (range.start + (range.end - range.start) * f64::from(bits) / 2f64.powi(32)) as f32;
    let inputs = each(&noise::<[u32; 2]>(1000), |pair| pair.map(spread));
    let body = format!("float a = x.x, b = x.y; y = {expression}");
    for (result, [a, b]) in map::<_, f32>(gpu, "", ["vec2", "float"], &body, &inputs).into_iter().zip(inputs)
    {
        let exact = exact(a.into(), b.into());
        let ulp = 2f64.powf(exact.abs().log2().floor() - 23.0);
        let error = (f64::from(result) - exact).abs();
        assert!(error <= absolute.max(ulps * ulp), "{expression} of {a}, {b} is {result}, not {exact}");
    }
}

#[test]
fn exponentials_and_logarithms() {
    let (gpu, near_one) = (&Gpu::new(), 2f64.powi(-21));
    check(gpu, "exp2(a)", -1.0..1.0, (3.0, 0.0), |a, _| a.exp2());
    check(gpu, "exp2(a)", -125.0..127.0, (3.0, 0.0), |a, _| a.exp2());
    check(gpu, "exp(a)", -1.0..1.0, (3.0, 0.0), |a, _| a.exp());
    check(gpu, "exp(a)", 40.0..80.0, (83.0, 0.0), |a, _| a.exp());
    check(gpu, "log2(a)", 0.5..2.0, (0.0, near_one), |a, _| a.log2());
    check(gpu, "log2(a)", 2.0..1e6, (3.0, 0.0), |a, _| a.log2());
    check(gpu, "log(a)", 1e-6..0.5, (3.0, 0.0), |a, _| a.ln());
    check(gpu, "pow(a, b)", 0.25..4.0, (32.0, 0.0), f64::powf);
    check(gpu, "pow(a, 2.5)", 0.25..4.0, (16.0, 0.0), |a, _| a.powf(2.5));
    check(gpu, "inversesqrt(a)", 1e-3..1e3, (2.0, 0.0), |a, _| a.sqrt().recip());
    check(gpu, "a / b", 1e-3..1e3, (2.5, 0.0), |a, b| a / b);
}

#[test]
fn circular_and_hyperbolic_functions() {
    let (gpu, circular) = (&Gpu::new(), (0.0, 2f64.powi(-11)));
    check(gpu, "sin(a)", -PI..PI, circular, |a, _| a.sin());
    check(gpu, "cos(a)", -PI..PI, circular, |a, _| a.cos());
    check(gpu, "tan(a)", -1.0..1.0, circular, |a, _| a.tan());
    check(gpu, "asin(a)", -1.0..1.0, (4096.0, 0.0), |a, _| a.asin());
    check(gpu, "acos(a)", -1.0..1.0, (4096.0, 0.0), |a, _| a.acos());
    check(gpu, "atan(a)", -50.0..50.0, (4096.0, 0.0), |a, _| a.atan());
    check(gpu, "atan(a, b)", -5.0..5.0, (4096.0, 0.0), f64::atan2);
    check(gpu, "sinh(a)", -5.0..5.0, (13.0, 4e-7), |a, _| a.sinh());
    check(gpu, "cosh(a)", -5.0..5.0, (13.0, 0.0), |a, _| a.cosh());
    check(gpu, "tanh(a)", -20.0..20.0, (16.0, 4e-7), |a, _| a.tanh());
    check(gpu, "asinh(a)", 0.0..100.0, (8.0, 1e-6), |a, _| a.asinh());
    check(gpu, "acosh(a)", 1.1..100.0, (8.0, 1e-6), |a, _| a.acosh());
    check(gpu, "atanh(a)", -0.9..0.9, (8.0, 1e-6), |a, _| a.atanh());
}

/// Their precision is inherited from `(exp(x) ± exp(-x)) * 0.5`, whose first term overflows before the result does.
#[test]
fn hyperbolic_functions_overflow_with_the_exponential() {
    let (body, infinity) = ("y = vec2(sinh(x), cosh(x))", f32::INFINITY);
    let results = map::<f32, [f32; 2]>(&Gpu::new(), "", ["float", "vec2"], body, &[89.0, -89.4, 88.5]);
    assert_eq!(results[..2], [[infinity; 2], [-infinity, infinity]]);
    assert!(results[2].iter().all(|&result| (f64::from(result) / 88.5f64.cosh() - 1.0).abs() < 1e-4));
}

#[test]
fn common_functions() {
    let (gpu, exact, close) = (&Gpu::new(), (0.5, 0.0), (4.0, 4e-6));
    check(gpu, "floor(a) + 10 * ceil(b)", -9.0..9.0, exact, |a, b| a.floor() + 10.0 * b.ceil());
    check(gpu, "trunc(a) + 10 * sign(b)", -9.0..9.0, exact, |a, b| a.trunc() + 10.0 * b.signum());
    check(gpu, "roundEven(floor(a) / 2)", -9.0..9.0, exact, |a, _| (a.floor() / 2.0).round_ties_even());
    check(gpu, "fract(a)", -9.0..9.0, exact, |a, _| a - a.floor());
    check(gpu, "modf(a, b) - b", -9.0..9.0, exact, |a, _| a.fract() - a.trunc());
    check(gpu, "clamp(a, -1, abs(b))", -3.0..3.0, exact, |a, b| a.clamp(-1.0, b.abs()));
    check(gpu, "step(a, b)", -3.0..3.0, exact, |a, b| f64::from(b >= a));
    check(gpu, "ldexp(a, int(b))", -99.0..99.0, exact, |a, b| a * b.trunc().exp2());
    let frexp = |a: f64, _| a / (a.log2().floor() + 1.0).exp2() + a.log2().floor() + 1.0;
    check(gpu, "0; int e; y = frexp(a, e); y += e", 1e-3..9.0, exact, frexp);
    check(gpu, "mod(a, 0.75)", -9.0..9.0, close, |a, _| a.rem_euclid(0.75));
    check(gpu, "mix(2, a, b)", 0.0..1.0, close, |a, b| 2.0 + (a - 2.0) * b);
    check(gpu, "smoothstep(0, 1, a)", 0.0..1.0, close, |a, _| a * a * (3.0 - 2.0 * a));
    check(gpu, "degrees(a) + radians(b)", 0.0..9.0, close, |a, b| a.to_degrees() + b.to_radians());
}

#[test]
fn geometry_and_matrices() {
    let (gpu, close) = (&Gpu::new(), (16.0, 1e-5));
    check(gpu, "distance(vec2(a, 1), vec2(0, b))", -3.0..3.0, close, |a, b| a.hypot(1.0 - b));
    check(gpu, "normalize(vec3(a, b, 1)).x", -3.0..3.0, close, |a, b| a / a.hypot(b).hypot(1.0));
    check(gpu, "cross(vec3(a, b, 1), vec3(2, 3, b)).y", -3.0..3.0, close, |a, b| 2.0 - a * b);
    check(gpu, "reflect(x, vec2(0.6, 0.8)).x", -3.0..3.0, close, |a, b| a - 1.2 * (0.6 * a + 0.8 * b));
    check(gpu, "faceforward(x, x, vec2(0, 1)).x", -3.0..3.0, close, |a, b| -a * b.signum());
    let refracted = |a: f64, _| -(1.0 - 0.36 * a * a).sqrt();
    check(gpu, "refract(vec2(0.6, -0.8), vec2(0, 1), a).y", 0.1..1.5, close, refracted);
    check(gpu, "determinant(mat3(a, 1, 0, 2, b, 1, 0, 3, 1))", -3.0..3.0, close, |a, b| a * (b - 3.0) - 2.0);
    let identity =
        "0; mat4 m = mat4(4) + outerProduct(x.xyyx, x.yxxx); y = (inverse(m) * m * vec4(1, 2, 3, 4)).z";
    check(gpu, identity, 0.0..1.0, close, |_, _| 3.0);
    check(gpu, "(x * transpose(mat2x3(1, 2, 3, 4, 5, 6))).z", -3.0..3.0, close, |a, b| 3.0 * a + 6.0 * b);
}

#[test]
fn packing_undoes_unpacking() {
    // Neither a NaN nor the least signed number comes back the same.
    let inputs = each(&noise::<u32>(200), |x| x & 0xbfff_bfff | 0x0101_0101);
    let body = "y = uint[](packUnorm4x8(unpackUnorm4x8(x)), packSnorm4x8(unpackSnorm4x8(x)),
        packUnorm2x16(unpackUnorm2x16(x)), packSnorm2x16(unpackSnorm2x16(x)), packHalf2x16(unpackHalf2x16(x)),
        unpackDouble2x32(packDouble2x32(uvec2(x, 1))).x, uint(round(unpackUnorm4x8(x).z * 255)))";
    let expected = each(&inputs, |x| [x, x, x, x, x, x, x >> 16 & 0xff]);
    assert_close(&map(&Gpu::new(), "", ["uint", "uint[7]"], body, &inputs), &expected, 0.0);
}
