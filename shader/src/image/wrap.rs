//! From a coordinate along one axis to the texels that it touches ("Wrapping Operation").

use jit::{Float, Int, Mask};

use super::{AddressMode, FILTER_PRECISION_BITS};

/// The weight of a whole texel.
pub(super) const WHOLE: i32 = 1 << FILTER_PRECISION_BITS;

/// Beyond every image, yet far from overflow.
const FAR: f32 = (1 << 30) as f32;

/// One axis of a sample in one level.
#[derive(Clone, Copy)]
pub(super) struct Axis<'a> {
    /// Within one period, for the modes that repeat.
    coordinate: Float<'a>,
    unnormalized: bool,
    pub mode: AddressMode,
    pub size: Int<'a>,
    offset: Option<Int<'a>>,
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
        }
    }

    /// What a coordinate of one is, in units of 2^-`bits` texels.
    fn scale(&self, bits: u32) -> Float<'a> {
        let texels = if self.unnormalized { self.size.builder().int(1) } else { self.size };
        (texels << bits).to_float()
    }

    fn with_offset(&self, index: Int<'a>) -> Int<'a> {
        self.offset.map_or(index, |offset| index + offset)
    }

    fn bounded(&self, position: Float<'a>) -> Float<'a> {
        match self.mode {
            AddressMode::Repeat | AddressMode::MirroredRepeat => position,
            _ => position.clamp(-FAR, FAR),
        }
    }

    pub fn nearest(&self) -> Tap<'a> {
        let index = self.with_offset(self.bounded(self.coordinate * self.scale(0)).floor().to_int());
        // One is the reduced form of a tiny negative coordinate, and belongs to the last texel.
        if self.mode == AddressMode::Repeat && self.offset.is_none() {
            self.inside(index)
        } else {
            self.wrap(index)
        }
    }

    /// The distance from the centre of the first texel, in units of a weight.
    fn position(&self) -> Float<'a> {
        self.coordinate.mul_add(self.scale(FILTER_PRECISION_BITS), -(WHOLE / 2) as f32)
    }

    /// The weight of the second of the two texels of a linear filter, below [`WHOLE`].
    pub fn weight(&self) -> Int<'a> {
        self.position().round_to_int() & (WHOLE - 1)
    }

    /// The first of those two texels, and whether both lie inside, so that nothing has to wrap.
    pub fn interior(&self) -> (Int<'a>, Mask<'a>) {
        let first = self.with_offset(self.position().round_to_int().sar(FILTER_PRECISION_BITS));
        (first, (self.size - 1).gt(first).and_not(first.sar(31).as_mask()))
    }

    /// The first of those two texels, not wrapped yet.
    pub fn first(&self) -> Int<'a> {
        self.with_offset(self.bounded(self.position()).round_to_int().sar(FILTER_PRECISION_BITS))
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
