//! Depth bias, and the depth test in the form that runs before shading.

use crate::api::{CompareOp, DepthBias, DepthBiasRepresentation};
use crate::layout::TileLayout;
use crate::simd::{Floats, Ints, Isa, LANES};

/// Depth bias for one attachment format ("Depth Bias Computation").
#[derive(Clone, Copy, Debug)]
pub struct Bias {
    state: DepthBias,
    /// The unit of the constant term, unless it follows each triangle's exponent.
    unit: Option<f32>,
}

impl Bias {
    pub fn new(state: DepthBias, layout: &TileLayout) -> Self {
        let unit = match (state.representation, layout.depth_scale()) {
            (DepthBiasRepresentation::Float, _) => Some(1.0),
            (_, Some(scale)) if state.exact => Some(1.0 / (scale + 1.0)),
            // A float near one cannot hold a single step of a 24-bit format.
            (_, Some(scale)) => Some((1.0 / scale).max(f32::EPSILON)),
            (DepthBiasRepresentation::ForceUnorm, None) => Some(f32::EPSILON / 2.0),
            (DepthBiasRepresentation::Format, None) => None,
        };
        Self { state, unit }
    }

    #[inline]
    pub fn offset(&self, gradients: [f32; 2], greatest_depth: f32) -> f32 {
        const EXPONENT: u32 = 0x7f80_0000;
        let DepthBias { constant, clamp, slope, .. } = self.state;
        let unit = self.unit.unwrap_or(f32::from_bits(greatest_depth.to_bits() & EXPONENT) * f32::EPSILON);
        let offset = slope * gradients[0].abs().max(gradients[1].abs()) + constant * unit;
        match clamp {
            limit if limit > 0.0 => offset.min(limit),
            limit if limit < 0.0 => offset.max(limit),
            _ => offset,
        }
    }
}

/// A depth test without branches. Even a difference of floats has bits that are negative, zero or
/// positive as it is, so each comparison accepts one interval, which `shift` moves above `threshold`.
#[derive(Clone, Copy, Debug, Default)]
pub struct EarlyDepth {
    shift: i32,
    threshold: i32,
    write: bool,
    scale: Option<f32>,
}

impl EarlyDepth {
    pub fn new(compare: CompareOp, write: bool, layout: &TileLayout) -> Self {
        let (shift, threshold) = match compare {
            CompareOp::Never => (0, i32::MAX),
            CompareOp::Less => (i32::MIN, -1),
            CompareOp::Equal => (i32::MAX, i32::MAX - 1),
            CompareOp::LessOrEqual => (i32::MAX, -1),
            CompareOp::Greater => (0, 0),
            CompareOp::NotEqual => (i32::MIN, i32::MIN),
            CompareOp::GreaterOrEqual => (0, -1),
            CompareOp::Always => (0, i32::MIN),
        };
        Self { shift, threshold, write, scale: layout.depth_scale() }
    }

    /// Tests and updates sixteen samples, unless `outside` is negative. Returns those that passed.
    #[inline(always)]
    pub fn apply<I: Isa>(
        &self,
        depths: [Floats<I>; 2],
        range: [f32; 2],
        outside: [Ints<I>; 2],
        stored: &mut [u32],
    ) -> [Ints<I>; 2] {
        let (least, greatest) = (Floats::splat(range[0]), Floats::splat(range[1]));
        let [upper, lower] = [depths[0].max(least).min(greatest), depths[1].max(least).min(greatest)];
        let new = match self.scale {
            Some(scale) => [(upper * Floats::splat(scale)).round(), (lower * Floats::splat(scale)).round()],
            None => [upper.bits(), lower.bits()],
        };
        let (old, mut passed) = ([Ints::load(stored), Ints::load(&stored[LANES..])], outside);
        for half in 0..2 {
            let difference = match self.scale {
                Some(_) => new[half] - old[half],
                None => (new[half].as_floats() - old[half].as_floats()).bits(),
            };
            let accepted = (difference + Ints::splat(self.shift)).gt(Ints::splat(self.threshold));
            passed[half] = outside[half].not_and(accepted);
        }
        if self.write {
            passed[0].select(new[0], old[0]).store(stored);
            passed[1].select(new[1], old[1]).store(&mut stored[LANES..]);
        }
        passed
    }
}
