//! Lists the blocks that triangles may touch, and tells apart those that they cover whole.

use bytemuck::Zeroable;

use super::edges::{Edges, WINDOW};
use super::layout::{BLOCKS, place};
use super::scissor::Scissor;
use crate::bounds::Bounds;
use crate::simd::{Ints, Isa, LANES};

/// The list is worked off when it is this long.
const ENOUGH: usize = 512;

/// The places of blocks whose samples are still to be tested.
#[derive(Zeroable)]
pub struct Blocks {
    places: [u32; ENOUGH + 2 * BLOCKS],
    len: usize,
}

impl Blocks {
    /// Until then, there is room for any triangle.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len >= ENOUGH
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn take(&mut self) -> &[u32] {
        &self.places[..std::mem::take(&mut self.len)]
    }

    #[inline(always)]
    fn push<I: Isa>(&mut self, places: Ints<I>, wanted: u8) {
        places.permute(Ints::compaction(wanted)).store(&mut self.places[self.len..]);
        self.len += wanted.count_ones() as usize;
    }

    /// Adds those of the 4×4 blocks from `corner` on that have a bit in `touched`.
    #[inline(always)]
    pub fn add_small<I: Isa>(&mut self, corner: u32, touched: u32) {
        const RIGHT: i32 = place::RIGHT as i32;
        const DOWN: i32 = place::DOWN as i32;
        let two_rows =
            [0, RIGHT, 2 * RIGHT, 3 * RIGHT, DOWN, DOWN + RIGHT, DOWN + 2 * RIGHT, DOWN + 3 * RIGHT];
        let upper = Ints::<I>::splat(corner as i32) + Ints::new(two_rows);
        self.push(upper, touched as u8);
        self.push(upper + Ints::splat(2 * DOWN), (touched >> 8) as u8);
    }

    /// Adds the blocks that an edge or the scissor cuts here, and the others to `whole`.
    #[inline(always)]
    pub fn add_large<I: Isa, const SAMPLES: usize>(
        &mut self,
        whole: &mut Blocks,
        edges: &Edges,
        index: usize,
        scissor: &Scissor,
    ) {
        let index = index % WINDOW;
        let [left, top, right, bottom] = edges.blocks[index].to_le_bytes();
        let [kept, uncut] = scissor.blocks();
        let span =
            Bounds { low: [left.into(), top.into()], high: [i32::from(right) + 1, i32::from(bottom) + 1] }
                .intersect(kept);
        let stamp = (edges.corner[index] & !place::BLOCK_MASK) as i32;
        for left in (span.low[0]..span.high[0]).step_by(LANES) {
            let columns = Ints::<I>::indices() + Ints::splat(left);
            // Each edge's greatest value in a block, and how far below that its least one is.
            let (mut greatest, mut ranges, mut down) = ([columns; 3], [columns; 3], [columns; 3]);
            for edge in 0..3 {
                let (a, b) = (edges.a[edge][index] as i32, edges.b[edge][index] as i32);
                let (mut least_c, mut greatest_c) = (i32::MAX, i32::MIN);
                for sample in &edges.c[..SAMPLES] {
                    let c = sample[edge][index] as i32;
                    (least_c, greatest_c) = (least_c.min(c), greatest_c.max(c));
                }
                let first = greatest_c + 4 * b * span.low[1] + 3 * (a.max(0) + b.max(0));
                greatest[edge] = Ints::splat(4 * a) * columns + Ints::splat(first);
                ranges[edge] = Ints::splat(3 * (a.abs() + b.abs()) + greatest_c - least_c);
                down[edge] = Ints::splat(4 * b);
            }
            let before = |end: i32| (1u32 << (end - left).clamp(0, LANES as i32)) - 1;
            let (inside, uncut_columns) =
                (before(span.high[0]), before(uncut.high[0]) & !before(uncut.low[0]));
            let mut places =
                columns.shl(place::BLOCK_SHIFT) + Ints::splat(stamp + span.low[1] * place::DOWN as i32);
            for row in span.low[1]..span.high[1] {
                let touched = !(greatest[0] | greatest[1] | greatest[2]).signs() & inside;
                let cut = (greatest[0] - ranges[0]) | (greatest[1] - ranges[1]) | (greatest[2] - ranges[2]);
                let uncut = if (uncut.low[1]..uncut.high[1]).contains(&row) { uncut_columns } else { 0 };
                let covered = touched & uncut & !cut.signs();
                whole.push(places, covered as u8);
                self.push(places, (touched ^ covered) as u8);
                greatest = [greatest[0] + down[0], greatest[1] + down[1], greatest[2] + down[2]];
                places = places + Ints::splat(place::DOWN as i32);
            }
        }
    }
}
