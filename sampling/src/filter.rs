//! Combines the texels of a footprint ("Depth Compare Operation" and "Texel Filtering").
//!
//! Formats of four 8-bit UNORM or sRGB channels are weighted in 16-bit fixed point, two texels to
//! an instruction. All others are decoded to floats first.

use jit::{Float, Int, Scalar, Short};
use texel::Numeric;

use super::footprint::{Pair, Rows};
use super::view::View;
use super::wrap::WHOLE;
use super::{CompareOp, Reduction, convert, srgb};

pub(super) type Color<'a> = [Float<'a>; 4];

/// The weights of a footprint in fixed point add up to this.
const FIXED_WEIGHT: i32 = 1 << 14;
/// Makes a shuffle of bytes give zero.
const ZERO_BYTE: u8 = 128;

#[derive(Clone, Copy)]
pub(super) struct Kernel<'a, 'v> {
    pub view: &'v View<'a>,
    pub reduction: Reduction,
    /// The comparison and its reference.
    pub compare: Option<(CompareOp, Float<'a>)>,
}

/// The share of the second of two values, negated so that the sign tells whether it has any.
#[derive(Clone, Copy)]
pub(super) struct Fraction<'a>(pub Float<'a>);

impl<'a> Fraction<'a> {
    /// `weight` parts of [`WHOLE`].
    pub fn new(weight: Int<'a>) -> Self {
        Fraction((-weight).to_float() * (1.0 / WHOLE as f32))
    }

    pub fn of_scalar(weight: Scalar<'a>) -> Self {
        let table: Vec<f32> = (0..WHOLE).map(|weight| (-weight) as f32 / WHOLE as f32).collect();
        Fraction(weight.builder().data(bytemuck::cast_slice(&table)).index(weight, 4).load_splat())
    }

    /// For values of fixed point.
    fn mix(self, first: Float<'a>, second: Float<'a>) -> Float<'a> {
        (first - second).mul_add(self.0, first)
    }

    /// For the floats of a view, where the share is not zero. A difference would make a NaN of an infinity.
    pub fn mix_floats(self, view: &View, first: Float<'a>, second: Float<'a>) -> Float<'a> {
        let sum = (-second).mul_add(self.0, first * (self.0 + 1.0));
        // The products of shorter floats are exact, so equal texels give themselves anyway.
        let is_rounded = view.layout.channels.iter().flatten().any(|channel| channel.bits > 16);
        if is_rounded { first.eq(second).select(first, sum) } else { sum }
    }

    /// The same for any share. One of zero would not cancel a value that is not finite.
    pub fn mix_exactly(self, view: &View, first: Float<'a>, second: Float<'a>) -> Float<'a> {
        self.0.select_by_sign(self.mix_floats(view, first, second), first)
    }
}

/// The lowest byte of each lane, as the low or the high byte of both its halves.
fn in_both_halves(weight: Int, high: bool) -> Short {
    let pattern =
        std::array::from_fn(|byte| if (byte % 2 == 1) == high { byte as u8 & !3 } else { ZERO_BYTE });
    weight.shuffle_bytes_by(pattern).as_short()
}

impl<'a> Kernel<'a, '_> {
    /// One texel, compared if it is to be.
    pub fn texel(&self, words: &[Int<'a>]) -> Color<'a> {
        let color = self.view.decode(words).map(Int::as_float);
        let Some((op, reference)) = self.compare else { return color };
        let b = self.view.builder();
        let reference =
            if self.view.layout.numeric == Numeric::Unorm { reference.clamp(0.0, 1.0) } else { reference };
        let passes = match op {
            CompareOp::Never => b.mask(false),
            CompareOp::Less => reference.lt(color[0]),
            CompareOp::Equal => reference.eq(color[0]),
            CompareOp::LessOrEqual => reference.le(color[0]),
            CompareOp::Greater => reference.gt(color[0]),
            CompareOp::NotEqual => reference.ne(color[0]),
            CompareOp::GreaterOrEqual => reference.ge(color[0]),
            CompareOp::Always => b.mask(true),
        };
        [passes.as_float() & 1.0, b.float(0.0), b.float(0.0), b.float(1.0)]
    }

    fn is_fixed_point(&self) -> bool {
        convert::is_four_bytes_unorm(&self.view.layout)
            && self.reduction == Reduction::WeightedAverage
            && self.compare.is_none()
    }

    fn is_curved(&self, channel: usize) -> bool {
        self.view.layout.numeric == Numeric::Srgb && channel < 3
    }

    /// Filters with the weight of the second texel along each axis, of which only the low byte counts.
    /// The result is in units of its own, which can be averaged before [`Self::normalise`] converts them.
    pub fn linear(&self, rows: &Rows<'a>, weights: &[Int<'a>]) -> Color<'a> {
        let (colors, rest): (Vec<Color>, _) = if self.is_fixed_point() {
            (rows.chunks(2).map(|rows| self.fixed_point(rows, weights)).collect(), weights.get(2..))
        } else {
            (rows.iter().flat_map(Pair::texels).map(|words| self.texel(&words)).collect(), Some(weights))
        };
        let along_axis = |colors: Vec<Color<'a>>, &weight: &Int<'a>| {
            let (firsts, seconds) = colors.split_at(colors.len() / 2);
            let mix = |(&first, &second)| self.mix(first, second, weight & (WHOLE - 1));
            firsts.iter().zip(seconds).map(mix).collect()
        };
        rest.unwrap_or_default().iter().rev().fold(colors, along_axis)[0]
    }

    pub fn normalise(&self, color: Color<'a>) -> Color<'a> {
        if !self.is_fixed_point() {
            return color;
        }
        std::array::from_fn(|channel| {
            let one = if self.is_curved(channel) { srgb::FIXED_ONE } else { 255.0 };
            color[channel] * (1.0 / one / FIXED_WEIGHT as f32)
        })
    }

    /// `second` has `weight` parts of [`WHOLE`].
    pub fn mix(&self, first: Color<'a>, second: Color<'a>, weight: Int<'a>) -> Color<'a> {
        std::array::from_fn(|channel| {
            let (first, second) = (first[channel], second[channel]);
            match self.reduction {
                _ if first.constant().is_some() && first.same_as(second) => first,
                Reduction::WeightedAverage if self.view.is_float() && self.compare.is_none() => {
                    Fraction::new(weight).mix_exactly(self.view, first, second)
                }
                Reduction::WeightedAverage => Fraction::new(weight).mix(first, second),
                Reduction::Min => weight.gt(0).select(second.min(first), first),
                Reduction::Max => weight.gt(0).select(second.max(first), first),
            }
        })
    }

    /// One or two rows.
    fn fixed_point(&self, rows: &[Pair<'a>], weights: &[Int<'a>]) -> Color<'a> {
        let (b, step) = (self.view.builder(), FIXED_WEIGHT / WHOLE);
        let steps = b.int(step << 16 | (-step & 0xffff)).as_short();
        let across = in_both_halves(weights[0], false) * steps + b.int(FIXED_WEIGHT).as_short();
        let row_weights = match weights.get(1) {
            None => [across; 2],
            Some(&down) => {
                let bottom = across.mul_high_unsigned(in_both_halves(down, true));
                [across - bottom, bottom]
            }
        };
        std::array::from_fn(|channel| {
            let terms = rows
                .iter()
                .zip(row_weights)
                .map(|(row, weights)| self.channel(row, channel).mul_add_pairs(weights));
            terms.reduce(|top, bottom| top + bottom).expect("a footprint has a row").to_float()
        })
    }

    /// One channel of the left and the right texel, in the two halves of each lane.
    fn channel(&self, pair: &Pair<'a>, channel: usize) -> Short<'a> {
        let byte = self.view.layout.channels[channel].map_or(0, |channel| channel.shift / 8);
        let sorted = [0, 1].map(|half| {
            pair.vectors[half].shuffle_bytes_by([0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15])
        });
        let words = if byte < 2 { [0, 1, 0, 1] } else { [2, 3, 2, 3] };
        let two_channels = sorted[0].shuffle_with(sorted[1], words).as_short();
        if self.is_curved(channel) {
            let repeated = std::array::from_fn(|index| (index as u8 & !1) | (byte & 1));
            srgb::decode_fixed(two_channels.shuffle_bytes_by(repeated))
        } else if byte & 1 == 0 {
            two_channels & 0xff
        } else {
            two_channels >> 8
        }
    }
}
