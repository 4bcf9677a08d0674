//! "Chroma Reconstruction" and "Sampler Y′CbCr Conversion".

use jit::{Float, Int};
use texel::{Channel, FormatInfo, Kind};

use super::filter::Color;
use super::lod::Vector;
use super::view::View;
use super::{Filter, YcbcrConversion, YcbcrModel};

/// Whether luma and chroma have to be read apart.
pub(super) fn has_planes(layout: &FormatInfo) -> bool {
    matches!(layout.kind, Kind::Interleaved422 | Kind::MultiPlanar)
}

/// Views whose texels hold some of a format's channels, each in its own place.
struct Planes<'a> {
    luma: View<'a>,
    /// One view with both chroma channels, or those of Cb and of Cr.
    chroma: Vec<View<'a>>,
    subsampled: [bool; 2],
}

impl<'a> Planes<'a> {
    fn new(view: &View<'a>) -> Self {
        let part = |plane, bytes, channels| {
            let mut layout = view.layout;
            (layout.kind, layout.bytes, layout.channels) = (Kind::Color, bytes, channels);
            View { plane, layout, ..*view }
        };
        if view.layout.kind == Kind::Interleaved422 {
            let [cr, luma, cb, _] = view.layout.channels;
            let chroma = part(0, view.layout.bytes, [cr, None, cb, None]);
            return Planes {
                luma: part(0, view.layout.bytes / 2, [None, luma, None, None]),
                chroma: vec![View { half_width: true, ..chroma }],
                subsampled: [true, false],
            };
        }
        let planes: Vec<_> = view.state.format.planes().collect();
        let plane = |index: usize, pick: fn([Option<Channel>; 4]) -> [Option<Channel>; 4]| {
            let info = planes[index].format.info();
            part(index, info.bytes, pick(info.channels))
        };
        let chroma = match planes.len() {
            2 => vec![plane(1, |[cb, cr, ..]| [cr, None, cb, None])],
            _ => {
                vec![plane(1, |[cb, ..]| [None, None, cb, None]), plane(2, |[cr, ..]| [cr, None, None, None])]
            }
        };
        let luma = plane(0, |[luma, ..]| [None, luma, None, None]);
        Planes { luma, chroma, subsampled: planes[1].subsampling.map(|factor| factor > 1) }
    }
}

/// Cr, Y′, Cb and one, by "Implicit Reconstruction". `sample` filters the first level of one plane.
pub(super) fn sample_planes<'a>(
    view: &View<'a>,
    place: &Vector<'a>,
    filter: Filter,
    sample: impl Fn(&View<'a>, Vector<'a>, Filter) -> Color<'a>,
) -> Color<'a> {
    let planes = Planes::new(view);
    let conversion = view.state.ycbcr.unwrap_or_default();
    let chroma_filter = if planes.subsampled == [false; 2] { filter } else { conversion.chroma_filter };
    let mut coordinates = place.clone();
    for (axis, coordinate) in coordinates.iter_mut().enumerate().take(2) {
        if planes.subsampled[axis] && !conversion.midpoint[axis] && chroma_filter == Filter::Linear {
            let texel_size = 1.0 / planes.luma.first_level().size[axis].to_float();
            *coordinate = texel_size.mul_add(0.5, *coordinate);
        }
    }
    let sample_chroma = |view| sample(view, coordinates.clone(), chroma_filter);
    let chroma: Vec<_> = planes.chroma.iter().map(sample_chroma).collect();
    let mut color = chroma[chroma.len() - 1];
    color[2] = chroma[0][2];
    color[1] = sample(&planes.luma, place.clone(), filter)[1];
    color
}

/// Range expansion and model conversion, after the swizzle.
pub(super) fn to_rgb<'a>(
    conversion: YcbcrConversion,
    layout: &FormatInfo,
    color: [Int<'a>; 4],
) -> [Int<'a>; 4] {
    let [cr, luma, cb, alpha] = color.map(Int::as_float);
    let codes = (1u64 << layout.channels[0].map_or(8, |channel| channel.bits.min(32))) as f64;
    let (max, step) = (codes - 1.0, codes / 256.0);
    let expand =
        |value: Float<'a>, zero: f64, span: f64| value.mul_add((max / span) as f32, (-zero / span) as f32);
    let (luma, chroma_span) = if conversion.narrow_range {
        (expand(luma, 16.0 * step, 219.0 * step), 224.0 * step)
    } else {
        (luma, max)
    };
    let [cr, cb] = [cr, cb].map(|chroma| expand(chroma, 128.0 * step, chroma_span));
    let (red, blue): (f64, f64) = match conversion.model {
        YcbcrModel::RgbIdentity => return color,
        YcbcrModel::Identity => return [cr, luma, cb, alpha].map(Float::as_int),
        YcbcrModel::Bt709 => (0.2126, 0.0722),
        YcbcrModel::Bt601 => (0.299, 0.114),
        YcbcrModel::Bt2020 => (0.2627, 0.0593),
    };
    let in_own = |share: f64| (2.0 - 2.0 * share) as f32;
    let in_green = |share: f64| (-share * (2.0 - 2.0 * share) / (1.0 - red - blue)) as f32;
    let green = cr.mul_add(in_green(red), cb.mul_add(in_green(blue), luma));
    [cr.mul_add(in_own(red), luma), green, cb.mul_add(in_own(blue), luma), alpha].map(Float::as_int)
}
