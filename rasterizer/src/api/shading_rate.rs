//! The sizes of fragments, and how a draw chooses among them ("Fragment Shading Rates").

use sampling::numbered;
use texel::Surface;

/// The most samples that a fragment of several pixels has in all, and in each of them.
pub const MAX_COARSE_COVERAGE: usize = 16;
pub const MAX_COARSE_SAMPLES: usize = 4;
/// The least width and height of the pixels under one texel of a [`ShadingRateAttachment`]. The largest quad of
/// fragments has this size, so none has two rates.
pub const MIN_RATE_TEXEL_SIZE: u32 = 8;

/// The logarithms of a fragment's width and height in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rate(pub [u8; 2]);

impl Rate {
    pub const FINE: Self = Self([0, 0]);
    /// The other rates that there are, by width and then by height. Of those that fit into any size, the first is the largest.
    pub const COARSE: [Self; 6] =
        [Self([2, 2]), Self([2, 1]), Self([1, 2]), Self([1, 1]), Self([1, 0]), Self([0, 1])];

    /// From the low four bits of a shader's word or an attachment's texel.
    #[inline]
    pub fn decode(bits: u32) -> Self {
        Self([(bits >> 2 & 3) as u8, (bits & 3) as u8])
    }

    pub fn encode(self) -> u32 {
        u32::from(self.0[0] << 2 | self.0[1])
    }

    #[inline]
    pub fn size(self) -> [usize; 2] {
        self.0.map(|logarithm| 1 << logarithm)
    }

    #[inline]
    pub fn pixels(self) -> usize {
        1 << (self.0[0] + self.0[1])
    }

    pub fn works_with(self, samples: usize) -> bool {
        self == Self::FINE || samples <= MAX_COARSE_SAMPLES && self.pixels() * samples <= MAX_COARSE_COVERAGE
    }

    /// The largest rate that fits into this one.
    fn clamp(self, samples: usize) -> Self {
        let fits = |rate: &Self| rate.0[0] <= self.0[0] && rate.0[1] <= self.0[1] && rate.works_with(samples);
        Self::COARSE.into_iter().find(fits).unwrap_or(Self::FINE)
    }
}

numbered!(CombinerOp { Keep, Replace, Min, Max, Mul });

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShadingRate {
    pub rate: Rate,
    /// With the primitive's rate, and then with the attachment's.
    pub combiners: [CombinerOp; 2],
}

impl ShadingRate {
    /// "Combining the Fragment Shading Rates", with all inputs clamped.
    pub(crate) fn combine(&self, others: [Rate; 2], samples: usize) -> Rate {
        self.combiners.iter().zip(others).fold(self.rate.clamp(samples), |Rate(a), (op, other)| {
            let Rate(b) = other.clamp(samples);
            let combined = [0, 1].map(|axis| match op {
                CombinerOp::Keep => a[axis],
                CombinerOp::Replace => b[axis],
                CombinerOp::Min => a[axis].min(b[axis]),
                CombinerOp::Max => a[axis].max(b[axis]),
                CombinerOp::Mul => a[axis] + b[axis],
            });
            Rate(combined).clamp(samples)
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ShadingRateAttachment {
    /// Of bytes. If it has one slice, that serves all layers.
    pub surface: Surface,
    /// The pixels under each texel: powers of two, from [`MIN_RATE_TEXEL_SIZE`] up.
    pub texel_size: [u32; 2],
}
