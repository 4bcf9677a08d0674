//! From a coordinate along one axis to the texels that it touches ("Wrapping Operation").

use jit::{Float, Int, Mask};

use super::{AddressMode, FILTER_PRECISION_BITS};

/// The weight of a whole texel.
pub(super) const WHOLE: i32 = 1 << FILTER_PRECISION_BITS;

/// Beyond every image, yet far from overflow.
const FAR: f32 = (1 << 30) as f32;

/// From 2^23 to 2^24, the bits of a float count in ones. Adding this to a position that lies in or
/// near an image therefore rounds it to an integer.
const BIAS: i32 = (1 << 23) + (1 << 21);
/// The bits of a [biased](Axis::biased) position of zero.
pub(super) const BIASED_ZERO: i32 = (BIAS as f32).to_bits() as i32;

/// One axis of a sample in one level.
#[derive(Clone, Copy)]
pub(super) struct Axis<'a> {
    /// Within one period, for the modes that repeat.
    coordinate: Float<'a>,
    unnormalized: bool,
    pub mode: AddressMode,
    pub size: Int<'a>,
    offset: Option<Int<'a>>,
    /// A texel of no weight has no effect, so any readable memory can stand in for it.
    weighted: bool,
    /// The position is kept between the centres of the first and the last texel.
    clamped: bool,
    /// The position, if it was found earlier.
    pub known_position: Option<Int<'a>>,
}

/// A texel along one axis.
#[derive(Clone, Copy)]
pub(super) struct Tap<'a> {
    /// Always within the image.
    pub index: Int<'a>,
    /// The border colour stands in for it.
    pub border: Mask<'a>,
}

/// Brings a coordinate into the first period of the modes that repeat.
pub(super) fn reduce(coordinate: Float, mode: AddressMode) -> Float {
    match mode {
        AddressMode::Repeat => coordinate - coordinate.floor(),
        AddressMode::MirroredRepeat => (coordinate * 0.5).floor().mul_add(-2.0, coordinate),
        _ => coordinate,
    }
}

impl<'a> Axis<'a> {
    /// `coordinate` has been through [`reduce`].
    pub fn new(
        coordinate: Float<'a>,
        unnormalized: bool,
        mode: AddressMode,
        size: Int<'a>,
        offset: Option<Int<'a>>,
    ) -> Self {
        Axis {
            coordinate,
            unnormalized,
            mode,
            size,
            offset: offset.filter(|offset| offset.constant() != Some(0)),
            weighted: false,
            clamped: false,
            known_position: None,
        }
    }

    /// For a linear filter that reaches into the neighbouring faces of a cube.
    pub fn weighted(self) -> Self {
        Axis { weighted: true, ..self }
    }

    /// For any other linear filter. Where a mode repeats the edge texel, the filter gives that texel
    /// alone, so the position can stop at its centre and nothing is left to wrap.
    pub fn folded(self) -> Self {
        let coordinate = match (self.mode, self.offset) {
            (AddressMode::ClampToEdge, _) => self.coordinate,
            (AddressMode::MirrorClampToEdge, None) => self.coordinate.abs(),
            (AddressMode::MirroredRepeat, None) => self.coordinate.min(2.0 - self.coordinate),
            _ => return self.weighted(),
        };
        Axis { coordinate, mode: AddressMode::ClampToEdge, clamped: true, ..self.weighted() }
    }

    /// What a coordinate of one is, in units of 2^-`bits` texels.
    fn scale(&self, bits: u32) -> Float<'a> {
        let texels = if self.unnormalized { self.size.builder().int(1) } else { self.size };
        (texels << bits).to_float()
    }

    fn bounded(&self, position: Float<'a>) -> Float<'a> {
        match self.mode {
            AddressMode::Repeat | AddressMode::MirroredRepeat => position,
            _ => position.clamp(-FAR, FAR),
        }
    }

    pub fn nearest(&self) -> Tap<'a> {
        let position = self.coordinate * self.scale(0);
        match (self.mode, self.offset) {
            // One is the reduced form of a tiny negative coordinate, and belongs to the last texel.
            (AddressMode::Repeat, None) => self.inside(position.to_int()),
            (AddressMode::ClampToEdge, None) => self.inside(position.max(0.0).to_int()),
            (AddressMode::MirroredRepeat, None) => {
                self.inside(position.to_int().min(self.size + self.size - 1 - position.to_int()).max(0))
            }
            (_, offset) => {
                let index = self.bounded(position).floor().to_int();
                self.wrap(offset.map_or(index, |offset| index + offset))
            }
        }
    }

    /// The distance from the centre of the first texel in units of a weight, plus `addend`.
    fn distance(&self, addend: Int<'a>) -> Float<'a> {
        let addend = self.offset.map_or(addend, |offset| (offset << FILTER_PRECISION_BITS) + addend);
        self.coordinate.mul_add(self.scale(FILTER_PRECISION_BITS), (addend - WHOLE / 2).to_float())
    }

    /// The [position](Self::position) of the last texel.
    pub fn end(&self) -> Int<'a> {
        (self.size - 1) << FILTER_PRECISION_BITS
    }

    /// Whether texels far outside the image matter, where a biased position would be wrong.
    pub fn mirrors(&self) -> bool {
        matches!(self.mode, AddressMode::MirroredRepeat | AddressMode::MirrorClampToEdge)
    }

    /// The position `back` texels earlier, not clamped, in the low bits of a float.
    pub fn biased(&self, back: Int<'a>) -> Float<'a> {
        self.distance(BIAS - (back << FILTER_PRECISION_BITS))
    }

    /// The first of the two texels of a linear filter, and below it the bits of the second one's weight.
    pub fn position(&self) -> Int<'a> {
        if let Some(position) = self.known_position {
            return position;
        }
        let zero = self.size.builder().int(0);
        let biased = match self.mode {
            _ if self.mirrors() => return self.bounded(self.distance(zero)).round_to_int(),
            _ if self.clamped => self.biased(zero).clamp(BIAS as f32, (self.end() + BIASED_ZERO).as_float()),
            AddressMode::ClampToEdge if !self.weighted => self.biased(zero).max((1 << 23) as f32),
            _ => self.biased(zero),
        };
        biased.as_int() - BIASED_ZERO
    }

    /// The weight of the second of those two texels, below [`WHOLE`].
    pub fn weight(&self) -> Int<'a> {
        self.position() & (WHOLE - 1)
    }

    /// A texel of the image, and whether it and the memory after it serve as those two texels.
    pub fn interior(&self) -> (Int<'a>, Mask<'a>) {
        let position = self.position();
        if self.clamped {
            return (position >> FILTER_PRECISION_BITS, position.builder().mask(true));
        }
        let inside = position.umin(self.end());
        let serves = if self.weighted { inside.eq(position) } else { inside.lt(self.end()) };
        (inside >> FILTER_PRECISION_BITS, serves)
    }

    /// The first of those two texels, not wrapped yet.
    pub fn first(&self) -> Int<'a> {
        self.position().sar(FILTER_PRECISION_BITS)
    }

    pub fn linear(&self) -> [Tap<'a>; 2] {
        let (first, second) = (self.first(), self.first() + 1);
        if self.mode == AddressMode::Repeat && self.offset.is_none() {
            // Only -1 and `size` can be outside.
            return [self.inside(first), self.inside(second & second.lt(self.size).as_int())];
        }
        [self.wrap(first), self.wrap(second)]
    }

    /// Anything outside, as comes of a NaN, becomes the last texel.
    fn inside(&self, index: Int<'a>) -> Tap<'a> {
        Tap { index: index.umin(self.size - 1), border: index.builder().mask(false) }
    }

    pub fn wrap(&self, index: Int<'a>) -> Tap<'a> {
        let modulo = |period: Int<'a>| {
            index - ((index.to_float() + 0.5) / period.to_float()).floor().to_int() * period
        };
        match self.mode {
            AddressMode::Repeat => self.inside(modulo(self.size)),
            AddressMode::MirroredRepeat => {
                let period = self.size + self.size;
                let index = modulo(period);
                self.inside(index.min(period - 1 - index))
            }
            AddressMode::ClampToEdge => self.inside(index.max(0)),
            AddressMode::MirrorClampToEdge => self.inside(index ^ index.sar(31)),
            AddressMode::ClampToBorder => {
                let tap = self.inside(index);
                Tap { border: tap.index.ne(index), ..tap }
            }
        }
    }
}
