//! "Blending", in floats or, for 8-bit UNORM formats, in 16-bit fixed point.

use jit::{Builder, Float, Int, Short};
use texel::{Format, Numeric};

use super::advanced_blend;
use crate::api::{AdvancedBlend, Blend, BlendFactor, BlendOp};

/// The colours that blending takes, apart from the destination.
#[derive(Clone, Copy)]
pub struct Sources<T> {
    pub first: [T; 4],
    pub second: [T; 4],
    pub constant: [T; 4],
}

impl<T: Copy> Sources<T> {
    fn map<U>(self, convert: impl Fn(T) -> U) -> Sources<U> {
        Sources {
            first: self.first.map(&convert),
            second: self.second.map(&convert),
            constant: self.constant.map(&convert),
        }
    }
}

/// The words of the texel that results.
pub fn blend<'a>(
    b: &'a Builder,
    format: Format,
    blend: Blend,
    sources: Sources<Float<'a>>,
    stored: &[Int<'a>],
) -> Vec<Int<'a>> {
    let info = format.info();
    if info.numeric == Numeric::Unorm && info.channels.iter().flatten().all(|channel| channel.bits == 8) {
        return vec![blend_bytes(format, blend, sources, stored[0])];
    }
    let sources = sources.map(|value| within_range(format, value));
    let operands = Operands { sources, destination: sampling::decode(b, format, stored).map(Int::as_float) };
    encode(b, format, operands.blend(blend))
}

pub fn blend_advanced<'a>(
    b: &'a Builder,
    format: Format,
    state: AdvancedBlend,
    source: [Float<'a>; 4],
    stored: &[Int<'a>],
) -> Vec<Int<'a>> {
    let source = source.map(|value| within_range(format, value));
    let precision = match format.info().channels[0] {
        Some(red) if format.info().numeric == Numeric::Unorm => 0.5 / ((1u32 << red.bits) - 1) as f32,
        _ => 0.0,
    };
    let result = advanced_blend::blend(
        state,
        precision,
        source,
        sampling::decode(b, format, stored).map(Int::as_float),
    );
    encode(b, format, result)
}

fn encode<'a>(b: &'a Builder, format: Format, color: [Float<'a>; 4]) -> Vec<Int<'a>> {
    let color =
        if format.info().numeric == Numeric::Sfloat { color.map(Float::canonical_nan) } else { color };
    sampling::encode(b, format, color.map(Float::as_int)).to_vec()
}

fn within_range(format: Format, value: Float) -> Float {
    match format.info().numeric {
        Numeric::Unorm | Numeric::Srgb => value.clamp(0.0, 1.0),
        Numeric::Snorm => value.clamp(-1.0, 1.0),
        _ => value,
    }
}

/// One channel of many fragments.
trait Channel: Copy {
    fn zero(self) -> Self;
    /// A colour as a factor, or one minus it.
    fn factor(self, complement: bool) -> Self;
    fn scaled(self, factor: Self) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn least(self, other: Self) -> Self;
    fn greatest(self, other: Self) -> Self;
}

struct Operands<T> {
    sources: Sources<T>,
    destination: [T; 4],
}

impl<T: Channel> Operands<T> {
    fn blend(&self, blend: Blend) -> [T; 4] {
        std::array::from_fn(|channel| {
            let equation = if channel == 3 { blend.alpha } else { blend.color };
            let (source, destination) = (self.sources.first[channel], self.destination[channel]);
            let terms = [
                self.term(source, equation.source, channel),
                self.term(destination, equation.destination, channel),
            ];
            match equation.op {
                BlendOp::Add => terms[0].plus(terms[1]),
                BlendOp::Subtract => terms[0].minus(terms[1]),
                BlendOp::ReverseSubtract => terms[1].minus(terms[0]),
                BlendOp::Min => source.least(destination),
                BlendOp::Max => source.greatest(destination),
            }
        })
    }

    fn term(&self, value: T, factor: BlendFactor, channel: usize) -> T {
        use BlendFactor::*;
        let (Sources { first, second, constant }, destination) = (self.sources, self.destination);
        value.scaled(match factor {
            Zero => return value.zero(),
            One => return value,
            SrcAlphaSaturate if channel == 3 => return value,
            SrcAlphaSaturate => first[3].factor(false).least(destination[3].factor(true)),
            SrcColor | OneMinusSrcColor => first[channel].factor(factor != SrcColor),
            SrcAlpha | OneMinusSrcAlpha => first[3].factor(factor != SrcAlpha),
            DstColor | OneMinusDstColor => destination[channel].factor(factor != DstColor),
            DstAlpha | OneMinusDstAlpha => destination[3].factor(factor != DstAlpha),
            ConstantColor | OneMinusConstantColor => constant[channel].factor(factor != ConstantColor),
            ConstantAlpha | OneMinusConstantAlpha => constant[3].factor(factor != ConstantAlpha),
            Src1Color | OneMinusSrc1Color => second[channel].factor(factor != Src1Color),
            Src1Alpha | OneMinusSrc1Alpha => second[3].factor(factor != Src1Alpha),
        })
    }
}

impl Channel for Float<'_> {
    fn zero(self) -> Self {
        self.builder().float(0.0)
    }

    fn factor(self, complement: bool) -> Self {
        if complement { 1.0 - self } else { self }
    }

    fn scaled(self, factor: Self) -> Self {
        self * factor
    }

    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn minus(self, other: Self) -> Self {
        self - other
    }

    fn least(self, other: Self) -> Self {
        self.min(other)
    }

    fn greatest(self, other: Self) -> Self {
        self.max(other)
    }
}

/// A colour is a byte with eight more bits, so one is `0xff00`. As a factor, one is `0xffff`.
impl Channel for Short<'_> {
    fn zero(self) -> Self {
        self.builder().short(0)
    }

    fn factor(self, complement: bool) -> Self {
        let factor = self + (self >> 8);
        if complement { !factor } else { factor }
    }

    fn scaled(self, factor: Self) -> Self {
        self.mul_high_unsigned(factor)
    }

    fn plus(self, other: Self) -> Self {
        self.add_saturate_unsigned(other)
    }

    fn minus(self, other: Self) -> Self {
        self.sub_saturate_unsigned(other)
    }

    fn least(self, other: Self) -> Self {
        self.umin(other)
    }

    fn greatest(self, other: Self) -> Self {
        self.umax(other)
    }
}

const FIXED_ONE: i32 = 0xff00;

/// Two subgroups share each vector of 16-bit lanes; a lone one fills both places.
fn blend_bytes<'a>(format: Format, blend: Blend, sources: Sources<Float<'a>>, stored: Int<'a>) -> Int<'a> {
    let (b, width) = (stored.builder(), stored.width());
    let pairs = |value: Int<'a>| {
        [0, 1].map(|odd| Int::from_fn(width.div_ceil(2), |pair| value.part((2 * pair + odd) % width)))
    };
    // Packing takes what is negative or was NaN to zero.
    let sources = sources.map(|value| {
        let [even, odd] = pairs((b.float(1.0).min(value) * FIXED_ONE as f32).round_to_int());
        even.pack_unsigned(odd)
    });
    let [even, odd] = pairs(stored.shuffle_bytes_by([0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]));
    let ([low, high], zero) = ([even.zip_low(odd), even.zip_high(odd)].map(Int::as_byte), b.int(0).as_byte());
    let bytes = [zero.zip_low(low), zero.zip_high(low), zero.zip_low(high), zero.zip_high(high)]
        .map(|byte| byte.as_short());

    let places = format.info().channels.map(|channel| channel.map(|channel| usize::from(channel.shift / 8)));
    let missing = |channel| b.short(if channel == 3 { FIXED_ONE } else { 0 });
    let destination =
        std::array::from_fn(|channel| places[channel].map_or(missing(channel), |place| bytes[place]));
    let result = Operands { sources, destination }.blend(blend);

    let rounded = |place: usize| {
        let channel = places.iter().position(|&other| other == Some(place));
        channel.map_or(b.short(0), |channel| result[channel].add_saturate_unsigned(0x80))
    };
    let [low, high] = [0, 2].map(|place| rounded(place) >> 8 | rounded(place + 1) & 0xff00);
    let texels = [low.zip_low(high), low.zip_high(high)];
    Int::from_fn(width, |part| texels[part % 2].part(part / 2).as_int())
}
