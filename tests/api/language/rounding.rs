//! What Vulkan leaves open and programs still count on: the arithmetic of `docs/determinism.md`.

use half::f16;

use super::*;

/// Numbers between -100 and 100.
fn numbers<const N: usize>() -> Vec<[f32; N]>
where
    [i32; N]: Pod,
{
    each(&noise::<[i32; N]>(1000), |bits| bits.map(|bits| bits as f32 * (100.0 / 2f32.powi(31))))
}

/// Checks each bit of an expression in `a`, `b` and `c`, which follows the statements in `body`.
#[track_caller]
fn check(gpu: &Gpu, inputs: &[[f32; 3]], body: &str, expected: fn(f32, f32, f32) -> f32) {
    let head = "float same(float p) { return p; } shared float kept[32];";
    let source = format!("float a = x.x, b = x.y, c = x.z; {body}");
    for (result, &[a, b, c]) in
        map::<_, f32>(gpu, head, ["vec3", "float"], &source, inputs).iter().zip(inputs)
    {
        assert_eq!(*result, expected(a, b, c), "{body}, of {a}, {b} and {c}");
    }
}

#[test]
fn division_rounds_correctly_in_every_form() {
    let (gpu, inputs) = (&Gpu::new(), &numbers());
    check(gpu, inputs, "y = a / b", |a, b, _| a / b);
    check(gpu, inputs, "y = a / 41", |a, _, _| a / 41.0);
    check(gpu, inputs, "y = (x / c).y", |_, b, c| b / c);
    check(gpu, inputs, "y = (x / vec3(3, 7, 0.1)).z", |_, _, c| c / 0.1);
    check(gpu, inputs, "y = (x / float(gl_NumWorkGroups.y + 40)).x", |a, _, _| a / 41.0);
    check(gpu, inputs, "y = float(dvec3(x).x / 49.0lf - double(a) / (c * 0 + 49))", |_, _, _| 0.0);
    check(gpu, inputs, "y = (f16vec3(x) / 41.0hf).x", |a, _, _| {
        (f16::from_f32(a) / f16::from_f32(41.0)).into()
    });
}

#[test]
fn functions_that_divide_give_whole_quotients() {
    let gpu = &Gpu::new();
    let inputs: &Vec<_> = &(1..=255u8).map(|n| [f32::from(n) * 41.0, 41.0, n.into()]).collect();
    check(gpu, inputs, "y = mod(a, b) + mod(a, 41) + mod(x, c).x", |_, _, _| 0.0);
    check(gpu, inputs, "y = normalize(vec3(0, -c, 0)).y", |_, _, _| -1.0);
    check(gpu, inputs, "y = inverse(mat2(c, 0, 0, 1))[1][1]", |_, _, _| 1.0);
    check(gpu, inputs, "y = smoothstep(0, c, c) + smoothstep(0, 41, b)", |_, _, _| 2.0);
    check(gpu, inputs, "y = unpackUnorm4x8(uint(c)).x", |_, _, c| c / 255.0);
    check(gpu, inputs, "y = unpackSnorm2x16(uint(a)).x", |a, _, _| a / 32767.0);
}

#[test]
fn projection_finds_the_edge_of_a_texel() {
    let gpu = Gpu::new();
    let image = gpu.image(Format::R32_SFLOAT, 2, 1).write(&[0f32, 1.0]);
    let results = gpu.zeros::<f32>(128);
    let shader = "layout(local_size_x = 128) in;
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 1) buffer Results { float results[]; };
        void main() {
            uint i = gl_LocalInvocationIndex;
            results[i] = textureProjLod(image, vec3(1, 1, 2) * (i + 1), 0).r;
        }";
    let nearest = gpu.sampler(|info| info.mag_filter(ash::vk::Filter::NEAREST));
    gpu.dispatch(shader, &[image.sampled(nearest), results.storage()], [1; 3]);
    assert_eq!(results.read::<f32>(), [1.0; 128]);
}

#[test]
fn remainders_stay_between_zero_and_the_divisor() {
    let near = |n: u16| [f32::next_down, f32::next_up, |x| x].map(|step| step(f32::from(n) * 0.7));
    let inputs: Vec<f32> = (1..=400).flat_map(near).flat_map(|x| [x, -x]).collect();
    let formula = |x: f32, round: fn(f32) -> f32| x - round(x / 0.7) * 0.7;
    assert!(inputs.iter().any(|&x| formula(x, f32::floor) < 0.0));
    let run = |instruction: &str| {
        let body = &format!(
            "%f = OpBitcast %float %x\n%r = {instruction} %float %f %divisor\n%y = OpBitcast %uint %r"
        );
        let shader = Assembly { globals: "%divisor = OpConstant %float 0.7", body, ..Assembly::default() };
        each(&shader.run_on(inputs.len(), bytemuck::cast_slice(&inputs)), f32::from_bits)
    };
    assert_close(&run("OpFMod"), &each(&inputs, |x| formula(x, f32::floor).clamp(0.0, 0.7)), 0.0);
    let remainder = |x: f32| formula(x.abs(), f32::trunc).clamp(0.0, 0.7).copysign(x);
    assert_close(&run("OpFRem"), &each(&inputs, remainder), 0.0);
}

#[test]
fn powers_that_a_float_can_hold_are_exact() {
    let gpu = &Gpu::new();
    let powers =
        (2..=20u32).flat_map(|base| (0..24).filter_map(move |n| Some((base, n, base.checked_pow(n)?))));
    let inputs: &Vec<_> =
        &powers.filter(|power| power.2 <= 1 << 24).map(|(a, b, c)| [a as f32, b as f32, c as f32]).collect();
    check(gpu, inputs, "y = pow(a, b)", |_, _, c| c);
    check(gpu, inputs, "y = pow(a, -b)", |_, _, c| 1.0 / c);
    check(gpu, inputs, "y = pow(a * a, b / 2)", |_, _, c| c);
    check(gpu, inputs, "y = pow(a, 5)", |a, _, _| (a as u32).pow(5) as f32);
    check(gpu, inputs, "y = exp2(b) + log2(1 << int(b))", |_, b, _| (1 << b as u32) as f32 + b);
}

/// Other lanes take other ways through `pow`.
#[test]
fn a_power_is_the_same_with_a_constant_exponent() {
    let gpu = Gpu::new();
    let exponents = [0.0f32, 0.5, 1.0, -2.0, 7.5, 0.3, 255.0, 256.5];
    let inputs: Vec<_> =
        numbers::<1>().iter().zip(exponents.iter().cycle()).map(|([x], &y)| [1.0 + x / 500.0, y]).collect();
    let constant = exponents.map(|y| format!("pow(x.x, {y:?})")).join(", ");
    let body = format!("y = vec2(pow(x.x, x.y), float[]({constant})[i % 8])");
    for ([varying, constant], [x, y]) in
        map::<_, [f32; 2]>(&gpu, "", ["vec2"; 2], &body, &inputs).into_iter().zip(inputs)
    {
        assert_eq!(varying, constant, "pow({x}, {y})");
        assert!(
            (f64::from(varying) / f64::from(x).powf(y.into()) - 1.0).abs() < 2e-5,
            "pow({x}, {y}) is {varying}"
        );
    }
}

#[test]
fn a_product_has_one_value() {
    let (gpu, inputs) = (&Gpu::new(), &numbers());
    check(gpu, inputs, "y = a * b - floor(a * b)", |a, b, _| a * b - (a * b).floor());
    check(gpu, inputs, "y = -float(int(b * a)) + a * b", |a, b, _| (a * b).fract());
    check(gpu, inputs, "y = (x * c - round(x * c)).y", |_, b, c| b * c - (b * c).round_ties_even());
    for difference in [
        "y = a * b - a * b",
        "y = a * b - same(a * b)",
        "kept[i % 32] = -a * b; y = kept[i % 32] + a * b",
        "float p = a * b; y = (p + c) - (a * b + c)",
        "float p = a * b; y = a * b >= p ? a * b - p : 1",
        "y = -a * b; for (uint n = 0; n < gl_NumWorkGroups.y; n++) y += a * b",
        "y = length(cross(x, x))",
        "y = determinant(mat2(a, b, a, b)) + determinant(mat3(x.zxy, x, x))",
    ] {
        check(gpu, inputs, difference, |_, _, _| 0.0);
    }
}

/// Optimisers, and compilers of WGSL, use the product's id itself twice.
#[test]
fn a_product_with_two_uses_has_one_value() {
    let shader = Assembly {
        globals: "%factor = OpConstant %float 0.1",
        body: "%f = OpConvertUToF %float %x\n%p = OpFMul %float %f %factor\n%n = OpConvertFToU %uint %p
            %whole = OpConvertUToF %float %n\n%r = OpFSub %float %p %whole\n%y = OpBitcast %uint %r",
        ..Assembly::default()
    };
    shader.check(&(0..256).collect::<Vec<_>>(), |x| (x as f32 * 0.1).fract().to_bits());
}

#[test]
fn an_expression_has_one_value_whatever_is_done_with_its_parts() {
    let (gpu, inputs) = (&Gpu::new(), &numbers());
    for body in [
        "y = a * b + c",
        "float p = a * b; y = p + c",
        "float p = a * b; kept[i % 32] = p - floor(p); y = p + c",
        "y = same(a * b) + c",
        "y = (x * b).x + c",
    ] {
        check(gpu, inputs, body, |a, b, c| a * b + c);
    }
    check(gpu, inputs, "float weight = 0.3; y = mix(a, b, weight) - mix(a, b, 0.3)", |_, _, _| 0.0);
    check(gpu, inputs, "y = pow(abs(a), same(3)) - pow(abs(a), 3)", |_, _, _| 0.0);
}

#[test]
fn sines_of_large_angles_are_right_and_never_leave_their_range() {
    // Every exponent but that of infinity, and then many of each up to 2^24.
    let angles = noise::<u32>(20_000).into_iter().zip((0..255).chain((120..151).cycle()));
    let inputs: Vec<f32> =
        angles.map(|(bits, exponent)| f32::from_bits(bits & !(255 << 23) | exponent << 23)).collect();
    let results: Vec<[f32; 3]> =
        map(&Gpu::new(), "", ["float", "vec3"], "y = vec3(sin(x), cos(x), tan(x))", &inputs);
    for (result, x) in results.into_iter().zip(inputs) {
        let ([sin, cos, tan], exact) = (result.map(f64::from), f64::from(x));
        assert!(sin.abs() <= 1.0 && cos.abs() <= 1.0, "{x} gives {result:?}");
        // A tangent is judged by the angle that it belongs to.
        let errors = [sin - exact.sin(), cos - exact.cos(), (tan.atan() - exact).sin()];
        assert!(
            x.abs() > 16_777_216.0 || errors.iter().all(|error| error.abs() < 2e-6),
            "{x} gives {result:?}"
        );
    }
}
