//! Linear filtering where lanes are exactly one texel apart, as in most full-screen passes.
//!
//! Such lanes have the same weights and their texels lie in rows. Float texels are then filtered as
//! they lie in memory, two to a vector, and only the results are sorted into channels. The bits are
//! those of [`Kernel::linear`].

use jit::{Float, Int, Ptr, Scalar};
use texel::Numeric;

use super::filter::{Color, Kernel, interpolate};
use super::footprint::Footprint;
use super::grid::first_lane;
use super::wrap::{Axis, WHOLE};
use super::{FILTER_PRECISION_BITS, Grid, Reduction};

/// The texels under all lanes.
pub(super) struct Block<'a, 'f> {
    footprint: &'f Footprint<'a, 'f>,
    grid: Grid,
    /// Across and down.
    positions: [Int<'a>; 2],
}

impl<'a, 'f> Block<'a, 'f> {
    /// `None` unless the image is of a kind that gains.
    pub fn new(footprint: &'f Footprint<'a, 'f>, kernel: &Kernel, grid: Grid) -> Option<Self> {
        let layout = &footprint.view.layout;
        let gains = layout.numeric == Numeric::Sfloat
            && layout.channels[3].is_some()
            && layout.bytes <= 16
            && kernel.reduction == Reduction::WeightedAverage
            && kernel.compare.is_none()
            && footprint.level.first
            && footprint.slice.is_none();
        let [across, down] = footprint.axes.as_slice() else { return None };
        let position = |axis: &Axis<'a>| axis.unclamped_position().broadcast(footprint.mask.width());
        gains.then(|| Block { footprint, grid, positions: [across, down].map(position) })
    }

    fn origin(&self, axis: usize, part: usize) -> Scalar<'a> {
        self.positions[axis].part(part).extract(0)
    }

    fn weight(&self, axis: usize) -> Scalar<'a> {
        self.origin(axis, 0) & (WHOLE - 1)
    }

    /// Whether each part covers the grid, inside the image and with the weights of the first part.
    pub fn is_aligned(&self) -> Scalar<'a> {
        let b = self.footprint.view.builder();
        let regular = |axis: usize| {
            let position = self.positions[axis];
            (position - (self.grid.places(b, axis) << FILTER_PRECISION_BITS)).eq(first_lane(position))
        };
        let mut aligned = (regular(0) & regular(1)).all();
        for (axis, along) in self.footprint.axes.iter().enumerate() {
            let room = (along.end() - ((self.grid.size()[axis] - 1) * WHOLE - 1)).max(0).extract(0);
            for part in 0..self.footprint.mask.width() {
                let origin = self.origin(axis, part);
                aligned = aligned & origin.ult(room) & (origin & (WHOLE - 1)).eq(self.weight(axis));
            }
        }
        aligned
    }

    /// The block must be aligned. Texels of no weight are not read.
    pub fn filter(&self) -> Color<'a> {
        let (view, width) = (self.footprint.view, self.footprint.mask.width());
        let b = view.builder();
        let corner = |part: usize| {
            let [x, y] = [0, 1].map(|axis| self.origin(axis, part) >> FILTER_PRECISION_BITS);
            let offset = y * view.row_pitch() + x * view.texel_bytes();
            (view.base() + offset).address().as_ptr().unchanging()
        };
        let corners: Vec<_> = (0..width).map(corner).collect();
        let pairs = |blends: [bool; 2]| -> Color<'a> {
            let parts: Vec<Color> = corners
                .iter()
                .map(|&corner| {
                    std::array::from_fn(|pair| self.pair(corner, self.grid.place(2 * pair), blends))
                })
                .collect();
            std::array::from_fn(|pair| Float::from_fn(width, |part| parts[part][pair]))
        };
        let by_rows = |across| b.if_else(self.weight(1), || pairs([across, true]), || pairs([across, false]));
        let pairs = b.if_else(self.weight(0), || by_rows(true), || by_rows(false));
        Float::transpose(pairs).map(|channel| channel.permute(b.ints([0, 4, 1, 5, 2, 6, 3, 7])))
    }

    /// The colours of the lane at a place in the grid, and of the lane to its right.
    fn pair(&self, corner: Ptr<'a>, [x, y]: [i32; 2], blends: [bool; 2]) -> Float<'a> {
        let view = self.footprint.view;
        let load = |x: i32, y: i32| -> Float<'a> {
            let address = corner + view.row_pitch() * y + x * view.layout.bytes as i32;
            if view.layout.bytes == 8 {
                address.load_low::<jit::kind::I16>(16).f16_to_float()
            } else {
                address.load()
            }
        };
        let blend = |axis: usize, texels: &dyn Fn(i32) -> Float<'a>| match blends[axis] {
            true => interpolate(texels(0), texels(1), self.positions[axis].part(0) & (WHOLE - 1)),
            false => texels(0),
        };
        blend(1, &|down| blend(0, &|across| load(x + across, y + down)))
    }
}
