//! Between a format's packed words and its channels ("Fixed-Point Data Conversions" and
//! "Floating-Point Format Conversions" in the specification).

use jit::{Builder, Float, Int};
use texel::{Channel, Format, FormatInfo, Kind, Numeric};

use super::{Words, srgb};

/// R, G, B and A, as the bits of floats or, for integer formats, as integers. Missing channels are
/// 0, 0, 0 and 1. Depth and stencil come in R, and a 64-bit channel as its low and high word in R
/// and G. Bits of `words` beyond the texel are ignored.
pub fn decode<'a>(b: &'a Builder, format: Format, words: &[Int<'a>]) -> [Int<'a>; 4] {
    decode_layout(b, format.info(), words)
}

/// The inverse of [`decode`]. Values are clamped to the format's range and rounded to nearest;
/// unused bits are zero. Of 64-bit channels, the four words make R and G. Float formats keep a NaN's bits, so make computed ones canonical first.
pub fn encode<'a>(b: &'a Builder, format: Format, channels: [Int<'a>; 4]) -> Words<'a> {
    encode_layout(b, format.info(), channels)
}

/// The bits of one, as shaders see this format.
pub(super) fn one(info: &FormatInfo) -> u32 {
    if info.numeric.is_integer() { 1 } else { 1f32.to_bits() }
}

/// Whether the texel is four 8-bit channels that stand for 0 to 1.
pub(crate) fn is_four_bytes_unorm(info: &FormatInfo) -> bool {
    matches!(info.numeric, Numeric::Unorm | Numeric::Srgb)
        && info.channels.iter().all(|channel| channel.is_some_and(|channel| channel.bits == 8))
}

pub(super) fn is_64_bit(info: &FormatInfo) -> bool {
    info.channels[0].is_some_and(|red| red.bits == 64)
}

/// Alpha is never encoded by the sRGB curve.
fn channel_numeric(info: &FormatInfo, index: usize) -> Numeric {
    if info.numeric == Numeric::Srgb && index == 3 { Numeric::Unorm } else { info.numeric }
}

fn all_ones(bits: u32) -> u32 {
    u32::MAX >> (32 - bits)
}

pub(super) fn decode_layout<'a>(b: &'a Builder, info: &FormatInfo, words: &[Int<'a>]) -> [Int<'a>; 4] {
    if is_64_bit(info) {
        return [words[0], words[1], b.int(0), b.int(0)];
    }
    std::array::from_fn(|index| match info.channels[index] {
        None => b.uint(if index == 3 { one(info) } else { 0 }),
        Some(channel) if info.kind == Kind::SharedExponent => {
            let scale = ((words[0] >> 27) + (127 - 24)) << 23;
            (((words[0] >> u32::from(channel.shift)) & 511).to_float() * scale.as_float()).as_int()
        }
        Some(channel) => {
            decode_channel(words[usize::from(channel.shift / 32)], channel, channel_numeric(info, index))
        }
    })
}

fn decode_channel(word: Int, channel: Channel, numeric: Numeric) -> Int {
    let (shift, bits) = (u32::from(channel.shift % 32), u32::from(channel.bits));
    if bits == 32 {
        return word;
    }
    let unsigned = || if shift + bits == 32 { word >> shift } else { (word >> shift) & all_ones(bits) };
    let signed = || (word << (32 - shift - bits)).sar(32 - bits);
    let max = all_ones(bits) as f32;
    let value = match numeric {
        Numeric::Uint => return unsigned(),
        Numeric::Sint => return signed(),
        // A reciprocal is too coarse to bring every 24-bit value back.
        Numeric::Unorm if bits > 16 => unsigned().to_float() / max,
        // A field can stay where it is, as scaling by a power of two is exact.
        Numeric::Unorm if shift + bits < 32 => {
            (word & (all_ones(bits) << shift)).to_float() * (1.0 / max / (1u32 << shift) as f32)
        }
        Numeric::Unorm => unsigned().to_float() * (1.0 / max),
        Numeric::Snorm => (signed().to_float() * (1.0 / all_ones(bits - 1) as f32)).max(-1.0),
        Numeric::Uscaled => unsigned().to_float(),
        Numeric::Sscaled => signed().to_float(),
        Numeric::Srgb => srgb::decode(unsigned().to_float()),
        Numeric::Ufloat => (unsigned() << (15 - bits)).f16_bits_to_float(),
        Numeric::Sfloat => both_halves(word)[shift as usize / 16],
    };
    value.as_int()
}

/// The two half floats of each word, which share the shuffles that bring them together.
fn both_halves(word: Int) -> [Float; 2] {
    let sorted = word.shuffle_bytes_by([0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15]);
    let sorted = sorted.permute64([0, 2, 1, 3]).as_short();
    [sorted.f16_to_float(), sorted.high_half().f16_to_float()]
}

pub(super) fn encode_layout<'a>(b: &'a Builder, info: &FormatInfo, channels: [Int<'a>; 4]) -> Words<'a> {
    if is_64_bit(info) {
        return (0..info.bytes as usize / 4)
            .map(|word| channels.get(word).copied().unwrap_or(b.int(0)))
            .collect();
    }
    if info.kind == Kind::SharedExponent {
        return Words::from_slice(&[encode_shared_exponent(channels)]);
    }
    if is_four_bytes_unorm(info) {
        return Words::from_slice(&[encode_four_bytes(b, info, channels)]);
    }
    let mut words = Words::from_elem(b.int(0), info.bytes.div_ceil(4) as usize);
    for (index, channel) in info.channels.iter().enumerate() {
        if let Some(Channel { shift, bits }) = *channel {
            let field = encode_channel(channels[index], bits.into(), channel_numeric(info, index));
            words[usize::from(shift / 32)] |= field << u32::from(shift % 32);
        }
    }
    words
}

/// Packing saturates, which takes care of negative values and NaN.
fn encode_four_bytes<'a>(b: &'a Builder, info: &FormatInfo, channels: [Int<'a>; 4]) -> Int<'a> {
    let mut bytes = channels;
    for (index, channel) in info.channels.iter().flatten().enumerate() {
        let value = b.float(1.0).min(channels[index].as_float());
        let code =
            if channel_numeric(info, index) == Numeric::Srgb { srgb::encode(value) } else { value * 255.0 };
        bytes[usize::from(channel.shift / 8)] = code.round_to_int();
    }
    let planar = bytes[0].pack(bytes[1]).pack_unsigned(bytes[2].pack(bytes[3]));
    planar.shuffle_bytes_by([0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]).as_int()
}

fn encode_channel(bits_of_value: Int, bits: u32, numeric: Numeric) -> Int {
    if bits == 32 {
        return bits_of_value;
    }
    let value = bits_of_value.as_float();
    let number = value & value.ordered(value).as_float();
    let (max, signed_max) = (all_ones(bits), (all_ones(bits) >> 1) as i32);
    match numeric {
        Numeric::Uint => bits_of_value.umin(max),
        Numeric::Sint => bits_of_value.clamp(!signed_max, signed_max) & max,
        Numeric::Unorm => (value.clamp(0.0, 1.0) * max as f32).round_to_int(),
        Numeric::Snorm => (number.clamp(-1.0, 1.0) * signed_max as f32).round_to_int() & max,
        Numeric::Uscaled => value.clamp(0.0, max as f32).round_to_int(),
        Numeric::Sscaled => number.clamp(!signed_max as f32, signed_max as f32).round_to_int() & max,
        Numeric::Srgb => srgb::encode(value.clamp(0.0, 1.0)).round_to_int(),
        Numeric::Ufloat => encode_small_float(value, bits - 5),
        Numeric::Sfloat => value.to_f16_bits(),
    }
}

/// An unsigned float with the exponent of a half float. Finite values stay finite.
fn encode_small_float(value: Float, mantissa_bits: u32) -> Int {
    let dropped = 10 - mantissa_bits;
    let largest = (65536 - (32768 >> mantissa_bits)) as f32;
    let half = value.clamp(0.0, largest).to_f16_bits();
    let finite = (half + all_ones(dropped - 1) + ((half >> dropped) & 1)) >> dropped;
    let infinity = 31u32 << mantissa_bits;
    value
        .is_nan()
        .select(infinity | 1 << (mantissa_bits - 1), value.eq(f32::INFINITY).select(infinity, finite))
}

/// "RGB to Shared Exponent Conversion" in the specification.
fn encode_shared_exponent([r, g, b, _]: [Int; 4]) -> Int {
    let rgb = [r, g, b].map(|channel| channel.as_float().clamp(0.0, 65408.0));
    let largest = rgb[0].max(rgb[1]).max(rgb[2]);
    // Rounding the mantissa to nine bits first carries into the exponent when it has to.
    let exponent = (((largest.as_int() + (1 << 14)) >> 23) - (127 - 16)).max(0);
    let scale = ((127 + 24 - exponent) << 23).as_float();
    let [r, g, b] = rgb.map(|channel| channel.mul_add(scale, 0.5).to_int());
    r | g << 9 | b << 18 | exponent << 27
}
