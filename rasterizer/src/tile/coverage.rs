//! Finds the samples that triangles cover, exactly, and applies the depth test where it can come first.

use std::ops::Range;

use super::fragments::Fragments;
use super::layout::{
    BLOCK_PIXELS, BLOCKS_ACROSS, MAX_SAMPLES, PIXEL_X, PIXEL_Y, TILE_SIZE, place, sample_offsets,
};
use super::planes::{Corners, WINDOW, Window};
use crate::bounds::Bounds;
use crate::chunk::Tag;
use crate::depth::{Bias, EarlyDepth};
use crate::front::covered_span;
use crate::simd::{Floats, Ints, Isa, LANES};
use crate::state::SUBPIXEL_BITS;
use crate::viewport::PIXEL;

/// No edge function changes by this much across a tile, so a greater one can be cut to it.
const FAR: i32 = 1_040_000_000;

type Row = [u32; WINDOW];

/// A window's triangles in one tile. A sample of the pixel at `x`, `y` is inside an edge where
/// `a * x + b * y + c` is not negative.
pub struct Edges {
    a: [Row; 3],
    b: [Row; 3],
    c: [[Row; 3]; MAX_SAMPLES],
    /// The first and last column and row of blocks, a byte each.
    blocks: Row,
    origin: [Row; 2],
    /// At the origin, and the two gradients.
    depth: [Row; 3],
    /// From the centre to each sample.
    depth_offsets: [Row; MAX_SAMPLES],
}

impl Default for Edges {
    fn default() -> Self {
        const ROW: Row = [0; WINDOW];
        Self {
            a: [ROW; 3],
            b: [ROW; 3],
            c: [[ROW; 3]; MAX_SAMPLES],
            blocks: ROW,
            origin: [ROW; 2],
            depth: [ROW; 3],
            depth_offsets: [ROW; MAX_SAMPLES],
        }
    }
}

/// The pixels of each block that a scissor rectangle keeps.
#[derive(Default)]
pub struct Scissor {
    bounds: Bounds,
    columns: [u16; BLOCKS_ACROSS],
    rows: [u16; BLOCKS_ACROSS],
}

impl Scissor {
    /// The bounds are counted from the tile's corner.
    #[inline]
    pub fn set(&mut self, bounds: Bounds) {
        let bounds = bounds.intersect(Bounds { low: [0; 2], high: [TILE_SIZE as i32; 2] });
        if bounds == self.bounds {
            return;
        }
        const FIRST_COLUMNS: [u16; 5] = [0, 0x0505, 0x0f0f, 0x5f5f, 0xffff];
        const FIRST_ROWS: [u16; 5] = [0, 0x0033, 0x00ff, 0x33ff, 0xffff];
        self.bounds = bounds;
        for block in 0..BLOCKS_ACROSS {
            let before = |edge: i32| (edge - 4 * block as i32).clamp(0, 4) as usize;
            self.columns[block] =
                FIRST_COLUMNS[before(bounds.high[0])] & !FIRST_COLUMNS[before(bounds.low[0])];
            self.rows[block] = FIRST_ROWS[before(bounds.high[1])] & !FIRST_ROWS[before(bounds.low[1])];
        }
    }

    #[inline(always)]
    pub fn pixels(&self, block: usize) -> u16 {
        self.columns[block % BLOCKS_ACROSS] & self.rows[block / BLOCKS_ACROSS % BLOCKS_ACROSS]
    }
}

/// The tests that decide, with the edges, which samples stay.
pub struct Tests<'a> {
    pub scissor: &'a Scissor,
    pub sample_mask: u32,
    pub depth: EarlyDepth,
    pub depth_range: [f32; 2],
    pub depth_plane: &'a mut [u32],
}

impl Edges {
    #[inline(always)]
    pub fn set_up<I: Isa, const SAMPLES: usize>(
        &mut self,
        window: &Window,
        count: usize,
        origin: [i32; 2],
        depth: bool,
    ) {
        for first in (0..count).step_by(LANES) {
            let corners = window.corners::<I>(first, origin);
            let tags = Ints::<I>::load(bytemuck::cast_slice(&window.tags[first..]));
            let spread = (tags & Ints::splat(Tag::WHOLE_PIXELS as i32)).eq(Ints::splat(0));
            for edge in 0..3 {
                self.set_up_edge::<I, SAMPLES>(&corners, edge, spread, first);
            }
            let ([left, right], [top, bottom]) =
                (block_span(corners.x, SAMPLES), block_span(corners.y, SAMPLES));
            (left | top.shl(8) | right.shl(16) | bottom.shl(24)).store(&mut self.blocks[first..]);
            if depth {
                self.set_up_depth::<I, SAMPLES>(&corners, first);
            }
        }
    }

    #[inline(always)]
    fn set_up_edge<I: Isa, const SAMPLES: usize>(
        &mut self,
        corners: &Corners<I>,
        edge: usize,
        spread: Ints<I>,
        first: usize,
    ) {
        let (x, y, next) = (corners.x[edge], corners.y[edge], (edge + 1) % 3);
        let (a, b, zero) = (y - corners.y[next], corners.x[next] - x, Ints::splat(0));
        a.store(&mut self.a[edge][first..]);
        b.store(&mut self.b[edge][first..]);
        // A sample on an edge belongs to the triangle only if that is a top or a left edge.
        let bias = (a.gt(zero) | a.eq(zero) & b.gt(zero)).not_and(Ints::splat(-1));
        for sample in 0..SAMPLES {
            // The product needs 48 bits, so whole pixels and the rest are multiplied apart. The
            // former may wrap, but only where its estimate shows that the edge is far away.
            let [right, down] = sample_offsets(SAMPLES)[sample];
            let (whole_x, part_x) = split((Ints::splat(right * PIXEL / 16) & spread) - x);
            let (whole_y, part_y) = split((Ints::splat(down * PIXEL / 16) & spread) - y);
            let exact = a * whole_x + b * whole_y + (a * part_x + b * part_y + bias).shr(SUBPIXEL_BITS);
            let estimate = a.to_floats().mul_add(whole_x.to_floats(), b.to_floats() * whole_y.to_floats());
            let far = estimate.bits().select(Ints::splat(-FAR), Ints::splat(FAR));
            estimate
                .abs()
                .lt(Floats::splat(FAR as f32))
                .select(exact, far)
                .store(&mut self.c[sample][edge][first..]);
        }
    }

    #[inline(always)]
    fn set_up_depth<I: Isa, const SAMPLES: usize>(&mut self, corners: &Corners<I>, first: usize) {
        let planes = corners.planes();
        corners.z[0].bits().store(&mut self.depth[0][first..]);
        for axis in 0..2 {
            planes.origin[axis].bits().store(&mut self.origin[axis][first..]);
            planes.depth[axis].bits().store(&mut self.depth[1 + axis][first..]);
        }
        for sample in 0..if SAMPLES > 1 { SAMPLES } else { 0 } {
            let [right, down] = sample_offsets(SAMPLES)[sample];
            let down = planes.depth[1] * Floats::splat(down as f32 / 16.0);
            let offset = planes.depth[0].mul_add(Floats::splat(right as f32 / 16.0), down);
            offset.bits().store(&mut self.depth_offsets[sample][first..]);
        }
    }

    pub fn add_bias(&mut self, window: &Window, triangles: Range<usize>, bias: &Bias) {
        for index in triangles {
            let [depth, across, down] = self.depth.each_ref().map(|row| f32::from_bits(row[index]));
            self.depth[0][index] =
                (depth + bias.offset([across, down], window.greatest_depth(index))).to_bits();
        }
    }

    /// Lists the blocks that a triangle may touch, each with the bits of `stamp`, and counts them.
    #[inline(always)]
    pub fn list_blocks<I: Isa, const SAMPLES: usize>(
        &self,
        index: usize,
        stamp: u32,
        scissor: &Scissor,
        places: &mut [u32],
    ) -> usize {
        const RIGHT: u32 = 1 << place::BLOCK_SHIFT;
        const DOWN: u32 = RIGHT * BLOCKS_ACROSS as u32;
        let index = index % WINDOW;
        let span = self.blocks[index];
        let extent = (span >> 16).wrapping_sub(span & 0xffff);
        if extent & !0x0101 == 0 {
            let corner = stamp + (span & 0xff) * RIGHT + (span >> 8 & 0xff) * DOWN;
            let (wide, tall) = (extent & 1, extent >> 8);
            let second = if wide != 0 { RIGHT } else { DOWN };
            places[..4].copy_from_slice(&[corner, corner + second, corner + DOWN, corner + DOWN + RIGHT]);
            return 1 << (wide + tall);
        }
        let [left, top, right, bottom] = span.to_le_bytes().map(i32::from);
        let blocks =
            Bounds { low: [left, top], high: [right + 1, bottom + 1] }.intersect(scissor.bounds.cells(2));
        let lanes = Ints::<I>::new([0, 1, 2, 3, 4, 5, 6, 7]);
        // Each edge is tested at the block's innermost pixel, or one beyond it if samples are spread.
        let (near, far) = if SAMPLES > 1 { (-1, 4) } else { (0, 3) };
        let (mut starts, mut across, mut down) = ([lanes; 3], [lanes; 3], [lanes; 3]);
        for edge in 0..3 {
            let (a, b) = (Ints::splat(self.a[edge][index] as i32), Ints::splat(self.b[edge][index] as i32));
            let x =
                (lanes + Ints::splat(blocks.low[0])).shl(2) + a.select(Ints::splat(near), Ints::splat(far));
            let y = Ints::splat(4 * blocks.low[1]) + b.select(Ints::splat(near), Ints::splat(far));
            starts[edge] = a * x + b * y + Ints::splat(self.c[0][edge][index] as i32);
            (across[edge], down[edge]) = (a.shl(5), b.shl(2));
        }
        let mut count = 0;
        let columns = (1u32 << blocks.size()[0]) - 1;
        let mut row = (lanes + Ints::splat(blocks.low[0])).shl(place::BLOCK_SHIFT)
            + Ints::splat((stamp + blocks.low[1] as u32 * DOWN) as i32);
        for _ in blocks.low[1]..blocks.high[1] {
            let touched = !(starts[0] | starts[1] | starts[2]).signs() & columns & 0xff;
            row.permute(Ints::compaction(touched as u8)).store(&mut places[count..]);
            count += touched.count_ones() as usize;
            if columns > 0xff {
                let outside = (starts[0] + across[0]) | (starts[1] + across[1]) | (starts[2] + across[2]);
                let touched = !outside.signs() & columns >> LANES;
                let further = row + Ints::splat((LANES as u32 * RIGHT) as i32);
                further.permute(Ints::compaction(touched as u8)).store(&mut places[count..]);
                count += touched.count_ones() as usize;
            }
            starts = [starts[0] + down[0], starts[1] + down[1], starts[2] + down[2]];
            row = row + Ints::splat(DOWN as i32);
        }
        count
    }

    /// Turns the `count` listed blocks after the end of `fragments` into those that have samples.
    #[inline(always)]
    pub fn test_blocks<I: Isa, const SAMPLES: usize, const DEPTH: bool>(
        &self,
        count: usize,
        tests: &mut Tests,
        fragments: &mut Fragments,
    ) {
        let (places, masks) = fragments.room::<SAMPLES>(count);
        let mut kept = 0;
        for listed in 0..count {
            let place = places[listed];
            let mask = self.test_block::<I, SAMPLES, DEPTH>(place, tests);
            (places[kept], masks[kept]) = (place, mask);
            kept += usize::from(mask != [0; SAMPLES]);
        }
        fragments.advance(kept);
    }

    #[inline(always)]
    fn test_block<I: Isa, const SAMPLES: usize, const DEPTH: bool>(
        &self,
        place: u32,
        tests: &mut Tests,
    ) -> [u16; SAMPLES] {
        let (index, block) = ((place >> place::TRIANGLE_SHIFT) as usize % WINDOW, place::block(place));
        let (x, y) =
            (Ints::<I>::new(BLOCK_X[block % BLOCKS_ACROSS]), Ints::<I>::new(BLOCK_Y[block / BLOCKS_ACROSS]));
        let mut edges = [[x; 3]; 2];
        for edge in 0..3 {
            let b = Ints::splat(self.b[edge][index] as i32);
            edges[0][edge] = Ints::splat(self.a[edge][index] as i32) * x + b * y;
            edges[1][edge] = edges[0][edge] + b + b;
        }
        let pixels = tests.scissor.pixels(block);
        let depths = if DEPTH { self.centre_depths(index, x, y) } else { [x.as_floats(); 2] };
        let stored: &mut [u32] = match DEPTH {
            true => &mut tests.depth_plane[block * SAMPLES * BLOCK_PIXELS..][..SAMPLES * BLOCK_PIXELS],
            false => &mut [],
        };
        let mut mask = [0; SAMPLES];
        for sample in 0..SAMPLES {
            let pixels = if SAMPLES == 1 || tests.sample_mask >> sample & 1 != 0 { pixels } else { 0 };
            for half in 0..2 {
                let mut outside = Ints::splat(0);
                for edge in 0..3 {
                    outside = outside | (edges[half][edge] + Ints::splat(self.c[sample][edge][index] as i32));
                }
                let passed = if DEPTH {
                    let live =
                        outside.not_and(Ints::splat(pixels.into()).shl_each(Ints::new(BIT_TO_SIGN[half])));
                    let depth = match SAMPLES {
                        1 => depths[half],
                        _ => depths[half] + float(self.depth_offsets[sample][index]),
                    };
                    let stored = &mut stored[sample * BLOCK_PIXELS + half * LANES..];
                    tests.depth.apply(depth, tests.depth_range, live, stored).signs()
                } else {
                    outside.signs() ^ 0xff
                };
                mask[sample] |= (passed << (half * LANES)) as u16;
            }
            mask[sample] &= pixels;
        }
        mask
    }

    /// Fragment code computes the same bits.
    #[inline(always)]
    fn centre_depths<I: Isa>(&self, index: usize, x: Ints<I>, y: Ints<I>) -> [Floats<I>; 2] {
        let (x, y) =
            (x.to_floats() - float(self.origin[0][index]), y.to_floats() - float(self.origin[1][index]));
        let (depth, across, down) =
            (float(self.depth[0][index]), float(self.depth[1][index]), float(self.depth[2][index]));
        let column = across.mul_add(x, depth);
        [down.mul_add(y, column), down.mul_add(y + Floats::splat(2.0), column)]
    }
}

#[inline(always)]
fn float<I: Isa>(bits: u32) -> Floats<I> {
    Floats::splat(f32::from_bits(bits))
}

/// Splits the distance to the centre of the tile's first pixel, given that to its corner, into whole
/// pixels and a rest of at most half a pixel.
#[inline(always)]
fn split<I: Isa>(to_corner: Ints<I>) -> (Ints<I>, Ints<I>) {
    let shifted = to_corner + Ints::splat(PIXEL);
    (shifted.shr(SUBPIXEL_BITS), (shifted & Ints::splat(PIXEL - 1)) - Ints::splat(PIXEL / 2))
}

#[inline(always)]
fn block_span<I: Isa>(coordinates: [Ints<I>; 3], samples: usize) -> [Ints<I>; 2] {
    let [first, last] = covered_span(coordinates, samples > 1);
    let (low, high) = (Ints::splat(0), Ints::splat(BLOCKS_ACROSS as i32 - 1));
    [first.shr(2).max(low).min(high), last.shr(2).max(low).min(high)]
}

const BIT_TO_SIGN: [[i32; LANES]; 2] = [[31, 30, 29, 28, 27, 26, 25, 24], [23, 22, 21, 20, 19, 18, 17, 16]];

/// The coordinates of the upper half of each column or row of blocks.
static BLOCK_X: [[i32; LANES]; BLOCKS_ACROSS] = block_coordinates(PIXEL_X);
static BLOCK_Y: [[i32; LANES]; BLOCKS_ACROSS] = block_coordinates(PIXEL_Y);

const fn block_coordinates(pixels: [i32; BLOCK_PIXELS]) -> [[i32; LANES]; BLOCKS_ACROSS] {
    let mut table = [[0; LANES]; BLOCKS_ACROSS];
    let mut step = 0;
    while step < LANES * BLOCKS_ACROSS {
        table[step / LANES][step % LANES] = 4 * (step / LANES) as i32 + pixels[step % LANES];
        step += 1;
    }
    table
}
