//! Bilinear filtering of texels that are four floats, with the bits of [`Kernel::linear`].
//!
//! Texels are filtered as they lie in memory, two to a vector, and only the results are sorted into
//! channels. In most full-screen passes lanes are also exactly one texel apart, and then need no
//! addresses and weights of their own.

use jit::{Float, LANES, Ptr, Scalar};
use texel::Numeric;

use super::filter::{Color, Fraction, Kernel};
use super::footprint::Footprint;
use super::grid::first_lane;
use super::view::View;
use super::wrap::{Axis, BIASED_ZERO, WHOLE};
use super::{FILTER_PRECISION_BITS, Grid, Reduction};

pub(super) fn applies(footprint: &Footprint, kernel: &Kernel) -> bool {
    let layout = &footprint.view.layout;
    layout.numeric == Numeric::Sfloat
        && layout.channels[3].is_some()
        && layout.bytes <= 16
        && footprint.view.has_rows()
        && kernel.reduction == Reduction::WeightedAverage
        && kernel.compare.is_none()
        && footprint.axes.len() == 2
}

pub(super) fn linear<'a>(footprint: &Footprint<'a, '_>, grid: Option<Grid>) -> Color<'a> {
    let plain =
        footprint.level.first && footprint.slice.is_none() && !footprint.axes.iter().any(Axis::mirrors);
    let Some(grid) = grid.filter(|_| plain) else { return scattered(footprint, false) };
    let (b, width) = (footprint.view.builder(), footprint.mask.width());
    let color = b.var([b.float(0.0).broadcast(width); 4]);
    b.block(|done| {
        b.block(|irregular| {
            let positions =
                [0, 1].map(|axis| footprint.axes[axis].biased(grid.places(b, axis, width)).as_int());
            let [across, down] = positions.map(|position| position.eq(first_lane(position.part(0))));
            b.break_if(irregular, (across & down).all().eq(0));
            let origin = positions.map(|position| position.extract(0) - BIASED_ZERO);
            for ((along, origin), lanes) in footprint.axes.iter().zip(origin).zip(grid.size(width)) {
                let room = (along.end() - ((lanes - 1) * WHOLE - 1)).max(0).extract(0);
                b.break_if(irregular, origin.uge(room));
            }
            color.set(Block { view: footprint.view, grid, width, origin }.filter());
            b.break_(done);
        });
        color.set(scattered(footprint, grid == Grid::Quads));
    });
    color.get()
}

fn two_texels<'a>(view: &View, address: Ptr<'a>) -> Float<'a> {
    if view.layout.bytes == 8 {
        address.load_low::<jit::kind::I16>(16).f16_to_float()
    } else {
        address.load()
    }
}

/// Joins the four vectors of each part.
fn by_parts<'a>(width: usize, part: impl Fn(usize) -> [Float<'a>; 4]) -> [Float<'a>; 4] {
    let parts: Vec<_> = (0..width).map(part).collect();
    std::array::from_fn(|index| Float::from_fn(width, |part| parts[part][index]))
}

/// Each lane has its own texels and weights.
fn scattered<'a>(footprint: &Footprint<'a, '_>, in_quads: bool) -> Color<'a> {
    let (places, width) = (footprint.places(), footprint.mask.width());
    let [across, down] = [0, 1].map(|axis| Fraction::new(footprint.axes[axis].weight()).0.broadcast(width));
    let down = down.to_stack();
    if in_quads {
        // The first lane of each row of pixels, and where it is likely to read in the block below.
        let (firsts, offsets) = ((0..2 * width).map(|row| row / 2 * LANES + row % 2 * 2), places.row(0).1);
        let ahead = (offsets.extract(LANES * width - 6) - offsets.extract(0)) * 2;
        for (base, offsets) in [0, 1].map(|row| places.row(row)) {
            firsts.clone().for_each(|lane| (base + ahead + offsets.extract(lane)).prefetch());
        }
    }
    let columns = |lane: usize| {
        let [top, bottom] = [0, 1].map(|row| {
            let (base, offsets) = places.row(row);
            two_texels(footprint.view, base + offsets.extract(lane))
        });
        Fraction((down + 4 * lane).load_splat()).mix_exactly(footprint.view, top, bottom)
    };
    by_parts(width, |part| {
        Float::transpose(std::array::from_fn(|lane| {
            let [low, high] = [lane, lane + LANES / 2].map(|lane| columns(part * LANES + lane));
            let fraction = Fraction(across.part(part).shuffle([lane as u8; 4]));
            fraction.mix_exactly(footprint.view, low.halves(high, [0, 2]), low.halves(high, [1, 3]))
        }))
    })
}

/// Lanes that cover the grid inside the image, with equal weights.
struct Block<'a, 'v> {
    view: &'v View<'a>,
    grid: Grid,
    width: usize,
    /// The position of the first lane, across and down.
    origin: [Scalar<'a>; 2],
}

impl<'a> Block<'a, '_> {
    /// Texels of no weight are not read.
    fn filter(&self) -> Color<'a> {
        let (view, b) = (self.view, self.view.builder());
        let [x, y] = self.origin.map(|origin| origin >> FILTER_PRECISION_BITS);
        let corner =
            (view.base() + (y * view.row_pitch() + x * view.texel_bytes())).address().as_ptr().unchanging();
        // Tiles are too narrow for the processor to foresee the rows below.
        let rows = self.grid.size(self.width)[1];
        (rows..2 * rows).for_each(|row| (corner + view.row_pitch() * row).prefetch());
        let weights = self.origin.map(|origin| origin & (WHOLE - 1));
        let colors = |blends: [bool; 2]| {
            let fractions = [0, 1].map(|axis| blends[axis].then(|| Fraction::of_scalar(weights[axis])));
            by_parts(self.width, |part| {
                let pairs = std::array::from_fn(|pair| self.pair(corner, part * LANES + 2 * pair, fractions));
                Float::transpose(pairs).map(|channel| channel.permute(b.ints([0, 4, 1, 5, 2, 6, 3, 7])))
            })
        };
        let by_rows = |across| b.if_else(weights[1], || colors([across, true]), || colors([across, false]));
        b.if_else(weights[0], || by_rows(true), || by_rows(false))
    }

    /// The colours of a lane and of the lane to its right.
    fn pair(&self, corner: Ptr<'a>, lane: usize, fractions: [Option<Fraction<'a>>; 2]) -> Float<'a> {
        let (view, [x, y]) = (self.view, self.grid.place(lane));
        let load =
            |x: i32, y: i32| two_texels(view, corner + view.row_pitch() * y + x * view.layout.bytes as i32);
        let blend = |axis: usize, texels: &dyn Fn(i32) -> Float<'a>| match fractions[axis] {
            Some(fraction) => fraction.mix_floats(view, texels(0), texels(1)),
            None => texels(0),
        };
        blend(0, &|across| blend(1, &|down| load(x + across, y + down)))
    }
}
