//! What machine-learning kernels lean on: chains of half floats, products of bytes, and regular indices.

use half::f16;

use super::*;

/// Rounds as half-float arithmetic does, with the one NaN.
fn rounded(x: f32) -> f16 {
    if x.is_nan() { f16::from_bits(0x7e00) } else { f16::from_f32(x) }
}

#[test]
fn halves_round_at_each_step_and_moved_nans_keep_their_bits() {
    let mut inputs: Vec<[u16; 3]> = noise(512);
    let specials = [0x7c01, 0xfe00, 0xffff, 0x7c00, 0xfc00, 0x8000, 0x0001, 0x7bff];
    inputs
        .iter_mut()
        .zip(0..)
        .take(256)
        .for_each(|(x, i)| *x = [specials[i % 8], specials[i / 8 % 8], i as u16 / 64]);
    let head = "shared float16_t passed[32];";
    let body = "float16_t sum = uint16BitsToFloat16(x[0]), term = uint16BitsToFloat16(x[1]), kept[3];
        for (int k = 0; k < 3; k++) kept[k] = sum;
        for (uint k = 0; k < x[2] % 4; k++) {
            sum = sum * 0.75hf + term;
            kept[k] = k == 1 ? 0.0hf : max(-sum, -2.0hf);
        }
        passed[i % 32] = sum;
        barrier();
        float16_t other = passed[i % 32 ^ 1], chosen = kept[x[1] % 3];
        y = float16_t[](sum, other, other - sum, chosen, chosen * chosen)";
    let own = each(&inputs, |[first, term, count]| {
        let (mut sum, mut kept) = (f16::from_bits(first), [f16::from_bits(first); 3]);
        for (k, kept) in kept.iter_mut().enumerate().take(usize::from(count % 4)) {
            sum = rounded(rounded(sum.to_f32() * 0.75).to_f32() + f16::from_bits(term).to_f32());
            *kept = if k == 1 { f16::ZERO } else { rounded((-sum.to_f32()).max(-2.0)) };
        }
        (sum, kept[usize::from(term % 3)])
    });
    let expected = (0..inputs.len()).map(|i| {
        let ((sum, chosen), (other, _)) = (own[i], own[i ^ 1]);
        let (difference, square) = (other.to_f32() - sum.to_f32(), chosen.to_f32() * chosen.to_f32());
        [sum, other, rounded(difference), chosen, rounded(square)].map(f16::to_bits)
    });
    let got: Vec<[u16; 5]> = map(&Gpu::new(), head, ["uint16_t[3]", "float16_t[5]"], body, &inputs);
    assert_close(&got, &expected.collect::<Vec<_>>(), 0.0);
}

#[test]
fn products_of_bytes_are_exact_whatever_is_known_of_them() {
    let head = "OpCapability DotProduct\nOpCapability DotProductInput4x8BitPacked";
    let mut inputs = noise::<u32>(32);
    inputs[..5].copy_from_slice(&[0x8080_8080, u32::MAX, 0x7f7f_7f7f, 0x80ff_80ff, 0xff7f_ff7f]);
    for (instruction, signs) in
        [("OpSDot", [true, true]), ("OpSUDot", [true, false]), ("OpUDot", [false, false])]
    {
        for masks in [[0xff, 0xff], [0x0f, 0xff], [0xff, 0x7f], [0x7f, 0xff], [0xff, 0x3f], [0x7f, 0x7f]] {
            let [first, second] = masks.map(|mask: u32| mask * 0x0101_0101);
            let globals = &format!("%first = OpConstant %uint {first}\n%second = OpConstant %uint {second}");
            let body = &format!(
                "%a = OpBitwiseAnd %uint %x %first
                %lower = OpShiftRightLogical %uint %x %8
                %b = OpBitwiseAnd %uint %lower %second
                %y = {instruction} %uint %a %b PackedVectorFormat4x8Bit"
            );
            let byte = |word: u32, at: u32, is_signed: bool| {
                if is_signed { i32::from((word >> at) as i8) } else { i32::from((word >> at) as u8) }
            };
            let product = |x: u32, at| byte(x & first, at, signs[0]) * byte(x >> 8 & second, at, signs[1]);
            Assembly { head, globals, body, ..Assembly::default() }
                .check(&inputs, |x| [0, 8, 16, 24].map(|at| product(x, at)).iter().sum::<i32>() as u32);
        }
    }
}

#[test]
fn lanes_share_a_divisor() {
    let divisors = [0, 1, 2, 3, 7, 641, 1 << 16, i32::MAX, i32::MIN, i32::MIN + 1, -7, -1];
    let mut inputs: Vec<i32> = noise(32 * divisors.len());
    for (dividends, divisor) in inputs.chunks_mut(32).zip(divisors) {
        dividends[..7].copy_from_slice(&[divisor, divisor.wrapping_sub(1), 0, -1, 1, i32::MIN, i32::MAX]);
    }
    let body =
        "int d = inputs[32 * gl_WorkGroupID.x]; y = ivec3(x / d, uint(x) / uint(d), uint(x) % uint(d))";
    let expected = inputs.iter().enumerate().map(|(i, &x)| match divisors[i / 32] {
        0 => [0; 3],
        d => [x.wrapping_div(d), (x as u32 / d as u32) as i32, (x as u32 % d as u32) as i32],
    });
    assert_close(&map(&Gpu::new(), "", ["int", "ivec3"], body, &inputs), &expected.collect::<Vec<_>>(), 0.0);
}

#[test]
fn a_count_indexes_memory_whether_or_not_the_lanes_agree_on_it() {
    let inputs: Vec<u32> = (0..128).map(|i| if i < 64 { 3 + i / 32 } else { i % 5 }).collect();
    let body = "uint n = 0;
        while (n < x) n++;
        y = inputs[n * 16 + i % 2];
        for (; n < 6; n++) y = y * 7 + inputs[n * 16 + i % 4 * 3 + 32]";
    let expected = inputs.iter().zip(0..).map(|(&x, i): (_, usize)| {
        let first = inputs[x as usize * 16 + i % 2];
        (x as usize..6).fold(first, |y, n| y * 7 + inputs[n * 16 + i % 4 * 3 + 32])
    });
    assert_close(&map(&Gpu::new(), "", ["uint", "uint"], body, &inputs), &expected.collect::<Vec<_>>(), 0.0);
}

/// The group's number spoils any guess that it is aligned, and the buffer ends among the last indices.
#[test]
fn regular_indices_reach_their_elements() {
    type Index = (&'static str, fn(usize, usize) -> usize);
    let indices: [Index; 9] = [
        ("l % 2 * 9", |l, _| l % 2 * 9),
        ("l / 2 + g", |l, g| l / 2 + g),
        ("l / 4 * 5 + l % 4", |l, _| l / 4 * 5 + l % 4),
        ("l ^ 5", |l, _| l ^ 5),
        ("(l * 8 + 3) & 31", |l, _| (l * 8 + 3) & 31),
        ("(l * 8 + g * 6) / 32", |l, g| (l * 8 + g * 6) / 32),
        ("(l + g) % 4 * 3", |l, g| (l + g) % 4 * 3),
        ("63 - l", |l, _| 63 - l),
        ("l / 8 + (l & 6) * 8 + g", |l, g| l / 8 + (l & 6) * 8 + g),
    ];
    let gpu = Gpu::new();
    for (ty, bytes) in
        [("uint8_t", 1), ("uint16_t", 2), ("u8vec3", 3), ("uint", 4), ("u16vec3", 6), ("uvec4", 16)]
    {
        let elements = noise::<u8>(52 * bytes);
        let (input, output) = (gpu.buffer(&elements), gpu.zeros::<u8>(8 * 32 * 2 * indices.len() * bytes));
        let reads = indices
            .map(|(index, _)| format!("outputs[at++] = inputs[{index}]; outputs[at++] = tile[{index}];"));
        let shader = format!(
            "layout(local_size_x = 32) in;
            layout(binding = 0, scalar) readonly buffer Inputs {{ {ty} inputs[]; }};
            layout(binding = 1, scalar) buffer Outputs {{ {ty} outputs[]; }};
            shared {ty} tile[64];
            void main() {{
                uint l = gl_LocalInvocationIndex, g = gl_WorkGroupID.x, at = gl_GlobalInvocationID.x * {};
                tile[l] = inputs[l];
                tile[l + 32] = inputs[l + 32];
                barrier();
                {}
            }}",
            2 * indices.len(),
            reads.concat()
        );
        gpu.dispatch(shader, &[input.storage(), output.storage()], [8, 1, 1]);
        let read = (0..8 * 32).flat_map(|i| indices.map(|(_, index)| [index(i % 32, i / 32); 2])).flatten();
        let places = read.flat_map(|index| index * bytes..(index + 1) * bytes);
        let expected: Vec<u8> = places.map(|place| elements.get(place).copied().unwrap_or(0)).collect();
        assert_close(&output.read(), &expected, 0.0);
    }
}
