//! "Advanced Blend Operations".

use std::array::from_fn;

use jit::Float;

use crate::api::{AdvancedBlend, AdvancedOp, Overlap};

type Rgb<'a> = [Float<'a>; 3];

/// `precision` is how far storing the destination may have moved it.
pub fn blend<'a>(
    state: AdvancedBlend,
    precision: f32,
    source: [Float<'a>; 4],
    destination: [Float<'a>; 4],
) -> [Float<'a>; 4] {
    let colors = [(source, state.source_premultiplied), (destination, state.destination_premultiplied)];
    let result = if state.op < AdvancedOp::Plus {
        let [source, destination] =
            colors.map(|(color, premultiplied)| if premultiplied { divided(color) } else { color });
        composite(state, precision, source, destination)
    } else {
        let [source, destination] =
            colors.map(|(color, premultiplied)| if premultiplied { color } else { multiplied(color) });
        from_fn(|channel| additional(state.op, channel, source, destination))
    };
    let result = if state.destination_premultiplied { result } else { divided(result) };
    if state.clamp { result.map(|value| value.clamp(0.0, 1.0)) } else { result }
}

fn divided([red, green, blue, alpha]: [Float; 4]) -> [Float; 4] {
    let [red, green, blue] = [red, green, blue].map(|value| alpha.eq(0.0).select(0.0f32, value / alpha));
    [red, green, blue, alpha]
}

fn multiplied([red, green, blue, alpha]: [Float; 4]) -> [Float; 4] {
    [red * alpha, green * alpha, blue * alpha, alpha]
}

/// Sums the parts of a pixel that both colours cover, that the source alone does, and that the destination does.
fn composite<'a>(
    AdvancedBlend { op, overlap, .. }: AdvancedBlend,
    precision: f32,
    [source @ .., s]: [Float<'a>; 4],
    [destination @ .., d]: [Float<'a>; 4],
) -> [Float<'a>; 4] {
    let areas = match overlap {
        Overlap::Uncorrelated => [s * d, s * (1.0 - d), d * (1.0 - s)],
        Overlap::Conjoint => [s.min(d), (s - d).max(0.0), (d - s).max(0.0)],
        Overlap::Disjoint => [(s + d - 1.0).max(0.0), s.min(1.0 - d), d.min(1.0 - s)],
    };
    let colors = [mix(op, precision, source, destination), source, destination];
    from_fn(|channel| {
        let parts = (0..3).filter(|&part| shown_parts(op)[part]);
        let terms =
            parts.map(|part| colors[part].get(channel).map_or(areas[part], |&value| value * areas[part]));
        terms.reduce(|sum, term| sum + term).unwrap_or(s.builder().float(0.0))
    })
}

/// The specification's X, Y and Z.
fn shown_parts(op: AdvancedOp) -> [bool; 3] {
    use AdvancedOp::*;
    match op {
        Zero => [false; 3],
        SrcIn | DstIn => [true, false, false],
        SrcOut => [false, true, false],
        DstOut => [false, false, true],
        Src | DstAtop => [true, true, false],
        Dst | SrcAtop | Invert | InvertRgb => [true, false, true],
        Xor => [false, true, true],
        _ => [true; 3],
    }
}

/// The colour where both cover.
fn mix<'a>(op: AdvancedOp, precision: f32, source: Rgb<'a>, destination: Rgb<'a>) -> Rgb<'a> {
    match op {
        AdvancedOp::HslHue => with_luminosity(with_saturation(source, destination), destination),
        AdvancedOp::HslSaturation => with_luminosity(with_saturation(destination, source), destination),
        AdvancedOp::HslColor => with_luminosity(source, destination),
        AdvancedOp::HslLuminosity => with_luminosity(destination, source),
        // Colours that added up to one before rounding still do.
        AdvancedOp::HardMix => {
            from_fn(|channel| (source[channel] + destination[channel]).ge(1.0 - precision).as_float() & 1.0)
        }
        _ => from_fn(|channel| mix_channel(op, source[channel], destination[channel])),
    }
}

fn mix_channel<'a>(op: AdvancedOp, s: Float<'a>, d: Float<'a>) -> Float<'a> {
    use AdvancedOp::*;
    let light = |by: Float<'a>| by.le(0.5).select(2.0 * s * d, 1.0 - 2.0 * (1.0 - s) * (1.0 - d));
    let dodge = |by: Float<'a>| -> Float { by.ge(1.0).select(1.0f32, (d / (1.0 - by)).min(1.0)) };
    let burn = |by: Float<'a>| -> Float { by.le(0.0).select(0.0f32, 1.0 - ((1.0 - d) / by).min(1.0)) };
    let signed = 2.0 * s - 1.0;
    match op {
        Dst | DstOver | DstIn | DstAtop => d,
        Multiply => s * d,
        Screen => s + d - s * d,
        Overlay => light(d),
        HardLight => light(s),
        Darken => s.min(d),
        Lighten => s.max(d),
        ColorDodge => d.le(0.0).select(0.0f32, dodge(s)),
        ColorBurn => d.ge(1.0).select(1.0f32, burn(s)),
        SoftLight => {
            let brighter: Float = d.le(0.25).select(d * ((16.0 * d - 12.0) * d + 3.0), d.sqrt() - d);
            let change: Float = s.le(0.5).select(d * (1.0 - d), brighter);
            d + signed * change
        }
        Difference => (d - s).abs(),
        Exclusion => s + d - 2.0 * s * d,
        Invert => 1.0 - d,
        InvertRgb => s * (1.0 - d),
        LinearDodge => (s + d).min(1.0),
        LinearBurn => (s + d - 1.0).max(0.0),
        VividLight => s.lt(0.5).select(burn(2.0 * s), dodge(signed)),
        LinearLight => (2.0 * s + d - 1.0).clamp(0.0, 1.0),
        PinLight => signed.gt(d).select(signed.max(0.0), d.min(2.0 * s)),
        _ => s,
    }
}

fn luminosity([red, green, blue]: Rgb) -> Float {
    red * 0.30 + green * 0.59 + blue * 0.11
}

fn extremes([red, green, blue]: Rgb) -> [Float; 2] {
    [red.min(green).min(blue), red.max(green).max(blue)]
}

fn with_saturation<'a>(color: Rgb<'a>, model: Rgb<'a>) -> Rgb<'a> {
    let ([least, greatest], [low, high]) = (extremes(color), extremes(model));
    let own = greatest - least;
    color.map(|value| own.gt(0.0).select((value - least) * (high - low) / own, 0.0f32))
}

/// A colour that leaves the unit cube is drawn towards the grey of its luminosity.
fn with_luminosity<'a>(color: Rgb<'a>, model: Rgb<'a>) -> Rgb<'a> {
    let change = luminosity(model) - luminosity(color);
    let color = color.map(|value| value + change);
    let (grey, [least, greatest]) = (luminosity(color), extremes(color));
    color.map(|value| {
        let value: Float = least.lt(0.0).select(grey + (value - grey) * grey / (grey - least), value);
        greatest.gt(1.0).select(grey + (value - grey) * (1.0 - grey) / (greatest - grey), value)
    })
}

/// The "Additional RGB Blend Operations", on premultiplied colours.
fn additional<'a>(
    op: AdvancedOp,
    channel: usize,
    source: [Float<'a>; 4],
    destination: [Float<'a>; 4],
) -> Float<'a> {
    use AdvancedOp::*;
    let (s, d, source_alpha, destination_alpha) =
        (source[channel], destination[channel], source[3], destination[3]);
    let alpha = (source_alpha + destination_alpha).min(1.0);
    match (op, channel) {
        (Plus, _) => s + d,
        (PlusClamped, _) => (s + d).min(1.0),
        (PlusClampedAlpha | PlusDarker, 3) => alpha,
        (PlusClampedAlpha, _) => alpha.min(s + d),
        (PlusDarker, _) => (alpha - ((source_alpha - s) + (destination_alpha - d))).max(0.0),
        (Minus, _) => d - s,
        (MinusClamped, _) => (d - s).max(0.0),
        (Contrast, 0..3) => {
            0.5 * destination_alpha + 2.0 * (d - 0.5 * destination_alpha) * (s - 0.5 * source_alpha)
        }
        (InvertOvg, 3) => s + d - s * d,
        (InvertOvg, _) => source_alpha * (1.0 - d) + (1.0 - source_alpha) * d,
        (Red, 0) | (Green, 1) | (Blue, 2) => s,
        _ => d,
    }
}
