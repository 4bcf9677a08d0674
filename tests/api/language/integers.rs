//! Integers of every width, and their dot products.

use super::*;

/// Checks each `GLSL => Rust` on pairs of `a` and `b`, at random and at the type's edges.
macro_rules! check_operations {
    ($gpu:expr, $type:ty, $name:literal, |$a:ident, $b:ident| $($glsl:literal => $rust:expr,)*) => {{
        let edges = [0, 1, 2, <$type>::MAX, <$type>::MAX - 1, <$type>::MIN + 1, !0];
        let mut inputs: Vec<[$type; 2]> = noise(100);
        inputs.extend(edges.iter().flat_map(|&a| edges.map(|b| [a, b])));
        let expressions = [$($glsl),*].map(|text| format!("T({text})")).join(", ");
        let head = format!("#define T {}\n#define BITS {}", $name, <$type>::BITS);
        let body = format!("T a = x[0], b = x[1]; y = T[]({expressions})");
        let result_type = format!("T[{}]", [$($glsl),*].len());
        let expected = each(&inputs, |[$a, $b]| -> [$type; _] { [$($rust as $type),*] });
        assert_close(&map($gpu, &head, ["T[2]", &result_type], &body, &inputs), &expected, 0.0);
    }};
}

#[test]
fn arithmetic_wraps_at_each_width() {
    let gpu = Gpu::new();
    macro_rules! check_types {
        ($($type:ty: $name:literal),*) => {$(
            check_operations!(&gpu, $type, $name, |a, b|
                "a + b" => a.wrapping_add(b),
                "a - b" => a.wrapping_sub(b),
                "a * b" => a.wrapping_mul(b),
                "-a" => a.wrapping_neg(),
                "(a >> 1) / (b | T(1))" => (a >> 1) / (b | 1),
                "a / T(7)" => a / 7,
                "a % T(10)" => a.rem_euclid(10),
                "a << (b & T(BITS - 1))" => a.wrapping_shl(b as u32),
                "a >> (b & T(BITS - 1))" => a.wrapping_shr(b as u32),
                "~a ^ a & b" => !a ^ a & b,
                "min(a, b)" => a.min(b),
                "clamp(a, T(3), T(90))" => a.clamp(3, 90),
                "a < b" => (a < b),
                "a >= b" => (a >= b),
                "int8_t(a)" => a as i8,
                "int64_t(a) >> 33" => (a as i64 >> 33),
                "double(a >> 12)" => (a >> 12.min(<$type>::BITS - 1)) as f64,
            );
        )*};
    }
    check_types!(i16: "int16_t", u16: "uint16_t", i32: "int", u32: "uint", i64: "int64_t", u64: "uint64_t");
    macro_rules! check_bytes {
        ($($type:ty: $name:literal),*) => {$(
            check_operations!(&gpu, $type, $name, |a, b|
                "a * b + a" => a.wrapping_mul(b).wrapping_add(a),
                "(a >> 1) / (b | T(1))" => (a >> 1) / (b | 1),
                "max(a, b)" => a.max(b),
                "int(a) >> 5" => (a as i32 >> 5),
            );
        )*};
    }
    check_bytes!(i8: "int8_t", u8: "uint8_t");
}

#[test]
fn bits_are_counted_found_and_moved() {
    let gpu = Gpu::new();
    check_operations!(&gpu, u32, "uint", |a, b|
        "bitCount(a)" => a.count_ones(),
        "findLSB(a)" => if a == 0 { -1 } else { a.trailing_zeros() as i32 },
        "findMSB(a)" => (31 - a.leading_zeros() as i32),
        "findMSB(int(a))" => (31 - (a ^ (a as i32 >> 31) as u32).leading_zeros() as i32),
        "bitfieldReverse(a)" => a.reverse_bits(),
        "bitfieldExtract(a, 0, int(b % 33))" => (u64::from(a) & ((1 << (b % 33)) - 1)),
        "bitfieldExtract(int(a), int(b % 28), 5)" => ((a << (27 - b % 28)) as i32 >> 27),
        "bitfieldInsert(a, b, 4, 9)" => a & !0x1ff0 | b << 4 & 0x1ff0,
    );
}

#[test]
fn carries_and_high_halves_are_exact() {
    let inputs = noise::<[u32; 2]>(64);
    let body = "int high, low;
        uaddCarry(x.x, x.y, y.x); usubBorrow(x.x, x.y, y.y); umulExtended(x.x, x.y, y.z, y.w);
        imulExtended(int(x.x), int(x.y), high, low); y.w = high";
    let expected = each(&inputs, |[a, b]| {
        let high = [(u64::from(a) * u64::from(b)) as i64, i64::from(a as i32) * i64::from(b as i32)];
        [a.checked_add(b).is_none().into(), (a < b).into(), (high[0] >> 32) as u32, (high[1] >> 32) as u32]
    });
    assert_close(&map(&Gpu::new(), "", ["uvec2", "uvec4"], body, &inputs), &expected, 0.0);
}

#[test]
fn packed_dot_products_saturate() {
    let head = "OpCapability DotProduct\nOpCapability DotProductInput4x8BitPacked";
    let dot = |x: u32, first: fn(u8) -> i32, second: fn(u8) -> i32| -> i32 {
        x.to_le_bytes().into_iter().zip((!x).to_le_bytes()).map(|(a, b)| first(a) * second(b)).sum()
    };
    let (signed, unsigned) = (|byte: u8| i32::from(byte as i8), |byte: u8| i32::from(byte));
    let mut inputs = noise::<u32>(64);
    inputs[..2].copy_from_slice(&[0x8000_0010, 0xffff_ff80]);
    let check = |instruction: &str, expected: &dyn Fn(u32) -> u32| {
        let body = &format!("%other = OpNot %uint %x\n%y = {instruction} PackedVectorFormat4x8Bit");
        Assembly { head, body, ..Assembly::default() }.check(&inputs, expected);
    };
    check("OpSUDot %uint %x %other", &|x| dot(x, signed, unsigned) as u32);
    check("OpSDotAccSat %uint %x %other %x", &|x| dot(x, signed, signed).saturating_add(x as i32) as u32);
    check("OpUDotAccSat %uint %x %other %x", &|x| (dot(x, unsigned, unsigned) as u32).saturating_add(x));
}

#[test]
fn the_least_middle_and_greatest_of_three() {
    let (gpu, head) = (Gpu::new(), "#extension GL_AMD_shader_trinary_minmax : require");
    let inputs = each(&noise::<[i16; 3]>(64), |three| three.map(i32::from));
    let sorted = |key: fn(&i32) -> i64| {
        each(&inputs, |mut three| {
            three.sort_by_key(key);
            three
        })
    };
    let signed = sorted(|&x| x.into());
    for (ty, expected) in [("ivec3", &signed), ("vec3", &signed), ("uvec3", &sorted(|&x| (x as u32).into()))]
    {
        let body = format!(
            "{ty} v = {ty}(x); y = ivec3(min3(v.x, v.y, v.z), mid3(v.x, v.y, v.z), max3(v.x, v.y, v.z))"
        );
        assert_close(&map(&gpu, head, ["ivec3"; 2], &body, &inputs), expected, 0.0);
    }
}
