//! Floats of every width, the controls on their arithmetic, and the bits that moves must keep.

use half::f16;

use super::*;

/// Numbers between -8 and 8.
fn numbers<const N: usize>() -> Vec<[f64; N]>
where
    [i64; N]: Pod,
{
    each(&noise::<[i64; N]>(100), |bits| bits.map(|bits| bits as f64 / (1u64 << 60) as f64))
}

#[test]
fn doubles_round_correctly() {
    let inputs = numbers::<2>();
    let body = "precise double[8] r = double[](x.x + x.y, x.x * x.y, x.x / x.y, sqrt(abs(x.x)), floor(x.x),
        float(x.x), int(x.x), int64_t(x.x * 1e15lf)); y = r";
    let expected = each(&inputs, |[a, b]| {
        [a + b, a * b, a / b, a.abs().sqrt(), a.floor(), (a as f32).into(), a.trunc(), (a * 1e15).trunc()]
    });
    assert_close(&map(&Gpu::new(), "", ["dvec2", "double[8]"], body, &inputs), &expected, 0.0);
}

#[test]
fn halves_round_after_each_operation() {
    let inputs = each(&numbers::<2>(), |pair| pair.map(|x| f16::from_f64(x).to_bits()));
    let body =
        "precise f16vec4 r = f16vec4(x.x + x.y, x.x * x.y + x.x, x.x / x.y, double(x.x) * 1e-5lf); y = r";
    let expected = each(&inputs, |pair| {
        let [a, b] = pair.map(f16::from_bits);
        [a + b, a * b + a, a / b, f16::from_f64(a.to_f64() * 1e-5)].map(f16::to_bits)
    });
    assert_close(&map(&Gpu::new(), "", ["f16vec2", "f16vec4"], body, &inputs), &expected, 0.0);
}

#[test]
fn halves_turn_to_degrees_by_a_factor_that_is_a_half() {
    let inputs: Vec<u16> = (0x300..0x400).collect();
    let expected = each(&inputs, |bits| (f16::from_bits(bits) * f16::from_f64(1f64.to_degrees())).to_bits());
    assert_close(&map(&Gpu::new(), "", ["float16_t"; 2], "y = degrees(x)", &inputs), &expected, 0.0);
}

#[test]
fn precise_forbids_fusing() {
    let inputs = each(&numbers::<3>(), |three| three.map(|x| x as f32));
    let results: Vec<f32> =
        map(&Gpu::new(), "", ["vec3", "float"], "precise float r = x.x * x.y + x.z; y = r", &inputs);
    assert_close(&results, &each(&inputs, |[a, b, c]| a * b + c), 0.0);
}

/// Checks the bits that `body` makes in `%r` of the floats in `%f`. Any NaN stands for any other.
#[track_caller]
fn check_floats(shader: Assembly, inputs: [f32; 8], expected: impl Fn(f32) -> f32) {
    let body = &format!("%f = OpBitcast %float %x\n{}\n%y = OpBitcast %uint %r", shader.body);
    let results = Assembly { body, ..shader }.run_on(8, &inputs.map(f32::to_bits));
    let bits = |x: f32| if x.is_nan() { f32::NAN } else { x }.to_bits();
    assert_eq!(each(&results, |word| bits(f32::from_bits(word))), inputs.map(|x| bits(expected(x))));
}

const SPECIALS: [f32; 8] = [0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 1e-40, -3e-39, 1.1];

#[test]
fn execution_modes_preserve_special_values() {
    let shader = Assembly {
        head: "OpCapability SignedZeroInfNanPreserve\nOpCapability DenormPreserve",
        annotations: "OpExecutionMode %main SignedZeroInfNanPreserve 32\nOpExecutionMode %main DenormPreserve 32",
        globals: "%zero = OpConstant %float 0\n%two = OpConstant %float 2",
        ..Assembly::default()
    };
    check_floats(Assembly { body: "%r = OpFMul %float %f %zero", ..shader }, SPECIALS, |x| x * 0.0);
    check_floats(Assembly { body: "%r = OpFAdd %float %f %zero", ..shader }, SPECIALS, |x| x + 0.0);
    check_floats(Assembly { body: "%r = OpFMul %float %f %two", ..shader }, SPECIALS, |x| x * 2.0);
}

#[test]
fn fast_math_flags_forbid_what_they_leave_out() {
    let inputs = [1.1, 2.3, 3.7, 0.3, 5.9, 7.7, 0.9, 1.7];
    let head = "OpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\"";
    let body = "%square = OpFMul %float %f %f\n%r = OpFSub %float %square %f";
    assert!(inputs.iter().any(|&x: &f32| x.mul_add(x, -x) != x * x - x));
    for annotations in
        ["OpExecutionModeId %main FPFastMathDefault %float %0", "OpDecorate %r FPFastMathMode 0"]
    {
        check_floats(Assembly { head, annotations, body, ..Assembly::default() }, inputs, |x| x * x - x);
    }
}

#[test]
fn a_fast_math_default_serves_its_own_type_and_makes_the_others_strict() {
    let head = "OpCapability FloatControls2\nOpCapability Float16\nOpCapability BFloat16TypeKHR
        OpExtension \"SPV_KHR_float_controls2\"\nOpExtension \"SPV_KHR_bfloat16\"";
    let globals = "%half = OpTypeFloat 16\n%bfloat = OpTypeFloat 16 0\n%all = OpConstant %uint 0x7000f
        %vec2 = OpTypeVector %float 2\n%halves = OpTypeVector %half 2";
    let annotations = "OpExecutionModeId %main FPFastMathDefault %bfloat %all";
    let shader = Assembly { head, annotations, globals, ..Assembly::default() };
    // Were one product fused with the sum, the two would not cancel.
    let body = "%minus = OpFNegate %float %f
        %left = OpCompositeConstruct %vec2 %f %f
        %right = OpCompositeConstruct %vec2 %f %minus
        %r = OpDot %float %left %right";
    check_floats(Assembly { body, ..shader }, [1.1, 2.3, 3.7, 0.3, 5.9, 7.7, 0.9, 1.7], |_| 0.0);
    let body = "%h = OpFConvert %half %f
        %minus = OpFNegate %half %h
        %left = OpCompositeConstruct %halves %h %h
        %right = OpCompositeConstruct %halves %h %minus
        %dot = OpDot %half %left %right
        %r = OpFConvert %float %dot";
    check_floats(Assembly { body, ..shader }, [1.1, 2.3, 3.7, 0.3, 5.9, 7.7, 0.9, 1.7], |_| 0.0);
}

#[test]
fn a_fused_multiply_add_rounds_once() {
    let shader = Assembly {
        head: "OpCapability FMAKHR\nOpCapability Float16\nOpExtension \"SPV_KHR_fma\"",
        globals: "%half = OpTypeFloat 16\n%factor = OpConstant %half 683\n%least = OpConstant %half 0x1",
        body: "%h = OpFConvert %half %f\n%sum = OpFmaKHR %half %h %factor %least\n%r = OpFConvert %float %sum",
        ..Assembly::default()
    };
    // 3 × 683 lies halfway between two halves, so the least of addends decides.
    let inputs = [3.0, -3.0, 6.0, 1.0, 3.0, 3.0, 3.0, 3.0];
    check_floats(shader, inputs, |x| match x as i32 {
        3 => 2050.0,
        -3 => -2048.0,
        6 => 4100.0,
        _ => 683.0,
    });
}

#[test]
fn quantizing_flushes_what_a_half_cannot_hold() {
    let shader = Assembly { body: "%r = OpQuantizeToF16 %float %f", ..Assembly::default() };
    let inputs = [1e-6, -1e-6, 1e6, -1e6, 0.5, 1024.0, f32::NAN, 0.0];
    check_floats(shader, inputs, |x| match x.abs() {
        ..1e-5 => 0f32.copysign(x),
        1e5.. => f32::INFINITY.copysign(x),
        _ => x,
    });
}

#[test]
fn flat_inputs_keep_their_bits() {
    const BITS: u32 = 0xffd0_4020;
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32_UINT, 4, 4);
    let vertex = FULL_SCREEN.replace(
        "void main() {",
        &format!("layout(location = 1) out float packed; void main() {{ packed = uintBitsToFloat({BITS}u);"),
    );
    let fragment = "layout(location = 1) flat in float packed;
        layout(location = 0) out uint colour;
        void main() { colour = floatBitsToUint(packed); }";
    let pass = gpu.pass(&[target]);
    pass.draw(&pass.graphics(vertex, fragment).build(), 3);
    target.read::<u32>().assert_eq(|_, _| BITS);
}

#[test]
fn integers_keep_their_bits_in_floats_beside_computed_ones() {
    let inputs: Vec<u32> = (0..64).map(|i| 0xffc0_1200 + i).collect();
    let body = "float f = uintBitsToFloat(x);
        if (x % 2 == 1) f = sqrt(-float(x % 4 - 1));
        floats[i % 32] = f;
        y = uvec2(floatBitsToUint(f), floatBitsToUint(floats[i % 32]))";
    let results: Vec<[u32; 2]> =
        map(&Gpu::new(), "shared float floats[32];", ["uint", "uvec2"], body, &inputs);
    let expected = each(&inputs, |x| [[x, (-0f32).to_bits(), x, f32::NAN.to_bits()][x as usize % 4]; 2]);
    assert_close(&results, &expected, 0.0);
}
