//! `bfloat16_t`. Its matrices are tested with the others.

use half::{bf16, f16};

use super::*;

const HEAD: &str = "#extension GL_EXT_bfloat16 : require\n";

fn rounded(x: f32) -> u16 {
    if x.is_nan() { 0x7fc0 } else { bf16::from_f32(x).to_bits() }
}

#[test]
fn floats_round_to_the_nearest_even() {
    let mut bits: Vec<u32> = noise(256);
    bits.extend([0x3f80_8000, 0x3f81_8000, 0x3f80_8001, 0x7f7f_ffff, 0xff80_0000, 0x8000, 0x1_8000]);
    bits.extend([0x7f80_0001, 0xffff_ffff, 0x8000_0000]);
    let floats = each(&bits, f32::from_bits);
    let found: Vec<u16> = map(&Gpu::new(), HEAD, ["float", "bfloat16_t"], "y = bfloat16_t(x)", &floats);
    assert_eq!(found, each(&floats, rounded));
}

#[test]
fn conversions_go_by_way_of_floats() {
    let (gpu, bits) = (Gpu::new(), noise::<u16>(200));
    let floats: Vec<u32> = map(&gpu, HEAD, ["bfloat16_t", "float"], "y = float(x)", &bits);
    assert_eq!(floats, each(&bits, |bits| u32::from(bits) << 16));
    let from_halves: Vec<u16> = map(&gpu, HEAD, ["float16_t", "bfloat16_t"], "y = bfloat16_t(x)", &bits);
    assert_eq!(from_halves, each(&bits, |bits| rounded(f16::from_bits(bits).to_f32())));
    let integers = noise::<i16>(200);
    let back: Vec<i32> = map(&gpu, HEAD, ["int16_t", "int"], "y = int(bfloat16_t(x))", &integers);
    assert_eq!(back, each(&integers, |x| bf16::from_f32(x.into()).to_f32() as i32));
}

#[test]
fn a_dot_product_rounds_once() {
    let vectors = each(&noise::<[i8; 4]>(100), |vector| vector.map(f32::from));
    let body = "y = dot(bf16vec4(x), bf16vec4(x.yzwx))";
    let found: Vec<u16> = map(&Gpu::new(), HEAD, ["vec4", "bfloat16_t"], body, &vectors);
    assert_eq!(found, each(&vectors, |[a, b, c, d]| rounded(a * b + b * c + c * d + d * a)));
}
