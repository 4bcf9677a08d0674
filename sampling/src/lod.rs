//! "Scale Factor Operation, LOD Operation and Image Level(s) Selection".

use jit::{Float, Int, Mask};
use smallvec::SmallVec;

use super::cube::Face;
use super::operation::Operands;
use super::view::{Sampler, View};
use super::wrap::WHOLE;
use super::{Dim, Filter, ImageOp, ImageOpKind, Lod, MAX_LOD_BIAS};

/// One value for each axis of the image.
pub(super) type Vector<'a> = SmallVec<[Float<'a>; 3]>;

/// The line along which an anisotropic filter spreads its probes.
pub(super) struct Probes<'a> {
    /// A whole number from one to the sampler's limit.
    pub count: Float<'a>,
    /// The pixel's extent along the line.
    pub span: Vector<'a>,
}

pub(super) struct Detail<'a> {
    /// Biased, but not clamped.
    pub unclamped: Float<'a>,
    /// What the sampler and the instruction allow.
    range: [Float<'a>; 2],
    pub probes: Option<Probes<'a>>,
}

impl<'a> Detail<'a> {
    pub fn new(
        op: ImageOp,
        view: &View<'a>,
        sampler: &Sampler<'a>,
        operands: &Operands<'_, Int<'a>>,
        face: Option<&Face<'a>>,
    ) -> Self {
        let mut bias = sampler.lod_bias();
        if op.kind == ImageOpKind::Sample(Lod::Bias) {
            bias = (bias + operands.lod[0].as_float()).clamp(-MAX_LOD_BIAS, MAX_LOD_BIAS);
        }
        let (unclamped, probes) = if op.kind == ImageOpKind::Sample(Lod::Explicit) {
            (operands.lod[0].as_float() + bias, None)
        } else {
            let (squared_scale, probes) = scale_factor(op, view, sampler, operands, face);
            (log2(squared_scale).mul_add(0.5, bias), probes)
        };
        let [low, high] = sampler.lod_range();
        let low = operands.min_lod.map_or(low, |min_lod| min_lod.as_float().max(low));
        Detail { unclamped, range: [low, high], probes }
    }

    pub fn is_minified(&self) -> Mask<'a> {
        self.unclamped.clamp(self.range[0], self.range[1]).gt(0.0)
    }

    /// The level to read, with a fraction only if levels are blended.
    pub fn level(&self, view: &View<'a>, filter: Filter) -> Float<'a> {
        let low = view.min_lod().unwrap_or(view.builder().float(0.0));
        let [low, high] = self.range.map(|end| end.clamp(low, view.last_level().to_float()));
        let level = self.unclamped.clamp(low, high);
        if filter == Filter::Nearest { (level + 0.5).ceil() - 1.0 } else { level }
    }

    /// The finer level, and the weight of the next one, which is below [`WHOLE`].
    pub fn blend(&self, view: &View<'a>) -> (Int<'a>, Int<'a>) {
        let fixed = (self.level(view, Filter::Linear) * WHOLE as f32).round_to_int();
        (fixed >> WHOLE.ilog2(), fixed & (WHOLE - 1))
    }
}

/// Within 0.001, and exact for powers of two. Zero gives -127, and NaN of either sign a large number.
fn log2(x: Float) -> Float {
    let linear = x.abs().as_int().to_float().mul_add(1.0 / (1 << 23) as f32, -127.0);
    let fraction = linear - linear.floor();
    (-fraction).mul_add(fraction, fraction).mul_add(fraction.mul_add(-0.159_216_84, 0.422_863_55), linear)
}

/// The square of the number of texels that one probe spans.
fn scale_factor<'a>(
    op: ImageOp,
    view: &View<'a>,
    sampler: &Sampler<'a>,
    operands: &Operands<'_, Int<'a>>,
    face: Option<&Face<'a>>,
) -> (Float<'a>, Option<Probes<'a>>) {
    let size = view.first_level().size;
    let squared_length = |derivative: &Vector<'a>| {
        let mut texels = derivative.iter().zip(size).map(|(&along, size)| along * size.to_float());
        let first = texels.next().expect("an image has an axis");
        texels.fold(first * first, |sum, along| along.mul_add(along, sum))
    };
    let coordinates = || operands.coordinates[..op.dim.axes()].iter().map(|coordinate| coordinate.as_float());
    let (derivatives, lengths);
    if op.kind != ImageOpKind::Sample(Lod::Gradient) && op.dim != Dim::Cube {
        // Lanes 1 and 2 of a quad work out the two directions at once.
        let deltas: Vector = coordinates().map(|value| value - value.shuffle([0; 4])).collect();
        derivatives =
            [1, 2].map(|lane| deltas.iter().map(|delta| delta.shuffle([lane; 4])).collect::<Vector>());
        lengths = [1, 2].map(|lane| squared_length(&deltas).shuffle([lane; 4]));
    } else {
        derivatives = [0, 1].map(|direction| {
            let derivative: Vector = match operands.lod.chunks_exact(op.dim.axes()).nth(direction) {
                Some(gradient) => gradient.iter().map(|along| along.as_float()).collect(),
                None => coordinates()
                    .map(|value| value.shuffle([direction as u8 + 1; 4]) - value.shuffle([0; 4]))
                    .collect(),
            };
            match face {
                Some(face) => {
                    Vector::from_slice(&face.derivative([derivative[0], derivative[1], derivative[2]]))
                }
                None => derivative,
            }
        });
        lengths = [squared_length(&derivatives[0]), squared_length(&derivatives[1])];
    }
    let longest = lengths[0].max(lengths[1]);
    if !sampler.state.anisotropic || view.layout.numeric.is_integer() {
        return (longest, None);
    }
    // Probes less than a texel apart would add nothing.
    let shortest = lengths[0].min(lengths[1]).max(1.0);
    let ratio = (longest / shortest).sqrt().clamp(1.0, sampler.max_anisotropy());
    let count = (ratio - RATIO_TOLERANCE).ceil();
    let across = lengths[0].gt(lengths[1]);
    let along_longest = derivatives[0].iter().zip(&derivatives[1]).map(|(&x, &y)| across.select(x, y));
    // Bounded, so that a derivative that is not finite cannot spoil a single probe.
    let span = along_longest.map(|along: Float| along.clamp(-1e6, 1e6)).collect();
    // This is `longest` over the square of the ratio, with no wait for the division and the root.
    let narrowest = longest * (1.0 / (sampler.max_anisotropy() * sampler.max_anisotropy()));
    (shortest.clamp(narrowest, longest), Some(Probes { count, span }))
}

/// How far the ratio of anisotropy may pass a whole number before it costs another probe.
const RATIO_TOLERANCE: f32 = 0.125;
