//! The interpolation between two colours that BC7 and ASTC share.
//!
//! A colour is a `u64` with 16 bits for each of R, G, B and A, so that one product serves all four.

/// One in each channel.
pub(super) const ONES: u64 = 0x0001_0001_0001_0001;

/// The bits of one channel.
pub(super) const fn channel(index: u32) -> u64 {
    0xffff << (16 * index)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Gradient {
    start: u64,
    /// A channel that falls borrows from the next one. The sum repays that, as no result is negative.
    slopes: [u64; 2],
}

impl Gradient {
    /// The ends have 8 bits a channel. The channels in `second` follow the second weight.
    #[inline(always)]
    pub fn new([from, to]: [u64; 2], second: u64) -> Gradient {
        let slope = |channels: u64| (to & channels).wrapping_sub(from & channels);
        Gradient { start: 64 * from, slopes: [slope(!second), slope(second)] }
    }

    /// `(64 - weight) * from + weight * to`, for weights from 0 to 64.
    #[inline(always)]
    pub fn at(&self, [first, second]: [u32; 2]) -> u64 {
        let rise = |plane: usize, weight: u32| self.slopes[plane].wrapping_mul(weight.into());
        self.start.wrapping_add(rise(0, first)).wrapping_add(rise(1, second))
    }
}
