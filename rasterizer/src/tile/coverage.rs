//! Finds the samples that triangles cover, exactly, and applies the depth test where it can come first.

use super::edges::{Edges, WINDOW};
use super::fragments::Fragments;
use super::scissor::Scissor;
use crate::layout::{BLOCK_PIXELS, BLOCKS, BLOCKS_ACROSS, PIXEL_X, PIXEL_Y, place};
use crate::pipeline::EarlyDepth;
use crate::simd::{Floats, Ints, Isa, LANES};

/// The tests that decide which samples of a block stay.
pub struct CoverageTests<'a> {
    pub edges: &'a Edges,
    pub scissor: &'a Scissor,
    pub sample_mask: u32,
    pub depth: Option<EarlyDepth>,
    pub depth_range: [f32; 2],
    pub depth_plane: &'a mut [u32],
}

impl CoverageTests<'_> {
    /// Adds the blocks that keep some samples to `fragments`. `WHOLE` ones are known to be covered.
    #[inline(always)]
    pub fn run<I: Isa, const SAMPLES: usize, const WHOLE: bool>(
        &mut self,
        blocks: &[u32],
        fragments: &mut Fragments,
    ) {
        let (places, masks) = fragments.room::<SAMPLES>(blocks.len());
        let (edges, scissor) = (self.edges, Some(self.scissor).filter(|scissor| !WHOLE && scissor.cuts()));
        let mut enabled = [u16::MAX; SAMPLES];
        for (sample, enabled) in enabled.iter_mut().enumerate().filter(|_| SAMPLES > 1) {
            *enabled = 0u16.wrapping_sub((self.sample_mask >> sample & 1) as u16);
        }
        let mut kept = 0;
        if let Some(test) = self.depth {
            let plane = &mut self.depth_plane[..BLOCKS * SAMPLES * BLOCK_PIXELS];
            let (range, all_enabled) = (self.depth_range, enabled == [u16::MAX; SAMPLES]);
            for &place in blocks {
                let block = Block::<I>::new(edges, place);
                let stored =
                    &mut plane[place::block(place) * SAMPLES * BLOCK_PIXELS..][..SAMPLES * BLOCK_PIXELS];
                let mut outside = if WHOLE { [[Ints::splat(0); 2]; SAMPLES] } else { block.outside() };
                if scissor.is_some() || !all_enabled {
                    drop_samples(&mut outside, enabled, self.scissor.pixels(place::block(place)));
                }
                let mask = block.test_depth(outside, &test, range, stored);
                (places[kept], masks[kept]) = (place, mask);
                kept += usize::from(mask != [0; SAMPLES]);
            }
        } else if WHOLE {
            places.copy_from_slice(blocks);
            masks.fill(enabled);
            kept = if enabled == [0; SAMPLES] { 0 } else { blocks.len() };
        } else {
            for &place in blocks {
                let mut mask = masks_of(Block::<I>::new(edges, place).outside::<SAMPLES>());
                let pixels = scissor.map_or(u16::MAX, |scissor| scissor.pixels(place::block(place)));
                for (mask, enabled) in mask.iter_mut().zip(enabled) {
                    *mask = !*mask & enabled & pixels;
                }
                (places[kept], masks[kept]) = (place, mask);
                kept += usize::from(mask != [0; SAMPLES]);
            }
        }
        fragments.advance(kept);
    }
}

/// A value for each sample, in the upper and the lower half of a block.
type Samples<I, const SAMPLES: usize> = [[Ints<I>; 2]; SAMPLES];

/// For each sample, a bit for each pixel whose value is negative.
#[inline(always)]
fn masks_of<I: Isa, const SAMPLES: usize>(values: Samples<I, SAMPLES>) -> [u16; SAMPLES] {
    let mut masks = [0; SAMPLES];
    if SAMPLES == 1 {
        masks[0] = (values[0][0].signs() | values[0][1].signs() << LANES) as u16;
    }
    for (pair, &[[a, b], [c, d]]) in masks.as_chunks_mut().0.iter_mut().zip(values.as_chunks().0) {
        *pair = bytemuck::cast::<_, [u16; 2]>(Ints::signs_of_four([a, b, c, d]));
    }
    masks
}

#[inline(always)]
fn drop_samples<I: Isa, const SAMPLES: usize>(
    outside: &mut Samples<I, SAMPLES>,
    enabled: [u16; SAMPLES],
    pixels: u16,
) {
    for sample in 0..SAMPLES {
        let dropped = Ints::splat((!(enabled[sample] & pixels)).into());
        for half in 0..2 {
            outside[sample][half] = outside[sample][half] | dropped.shl_each(Ints::new(BIT_TO_SIGN[half]));
        }
    }
}

/// One block of one triangle.
struct Block<'a, I> {
    edges: &'a Edges,
    index: usize,
    /// Of the pixels of the upper half.
    x: Ints<I>,
    y: Ints<I>,
}

impl<'a, I: Isa> Block<'a, I> {
    #[inline(always)]
    fn new(edges: &'a Edges, place: u32) -> Self {
        let block = place::block(place);
        Self {
            edges,
            index: (place >> place::TRIANGLE_SHIFT) as usize % WINDOW,
            x: Ints::new(BLOCK_X.0[block % BLOCKS_ACROSS]),
            y: Ints::new(BLOCK_Y.0[block / BLOCKS_ACROSS]),
        }
    }

    #[inline(always)]
    fn splat(&self, row: &[u32; WINDOW]) -> Ints<I> {
        Ints::splat(row[self.index] as i32)
    }

    /// Negative where a sample is outside the triangle.
    #[inline(always)]
    fn outside<const SAMPLES: usize>(&self) -> Samples<I, SAMPLES> {
        let mut outside = [[Ints::splat(0); 2]; SAMPLES];
        for edge in 0..3 {
            let b = self.splat(&self.edges.b[edge]);
            let (centre, two_rows) = (self.splat(&self.edges.a[edge]) * self.x + b * self.y, b + b);
            for (sample, outside) in outside.iter_mut().enumerate() {
                let upper = centre + self.splat(&self.edges.c[sample][edge]);
                *outside = [outside[0] | upper, outside[1] | (upper + two_rows)];
            }
        }
        outside
    }

    /// Fragment code computes the same depths.
    #[inline(always)]
    fn test_depth<const SAMPLES: usize>(
        &self,
        outside: Samples<I, SAMPLES>,
        test: &EarlyDepth,
        range: [f32; 2],
        stored: &mut [u32],
    ) -> [u16; SAMPLES] {
        let Edges { origin, depth, depth_offsets, .. } = self.edges;
        let x = self.x.to_floats() - self.splat(&origin[0]).as_floats();
        let y = self.y.to_floats() - self.splat(&origin[1]).as_floats();
        let column = self.splat(&depth[1]).as_floats().mul_add(x, self.splat(&depth[0]).as_floats());
        let down = self.splat(&depth[2]).as_floats();
        let centres = [down.mul_add(y, column), down.mul_add(y + Floats::splat(2.0), column)];
        let mut passed = outside;
        for sample in 0..SAMPLES {
            let mut depths = centres;
            if SAMPLES > 1 {
                let offset = self.splat(&depth_offsets[sample]).as_floats();
                depths = [depths[0] + offset, depths[1] + offset];
            }
            passed[sample] = test.apply(depths, range, outside[sample], &mut stored[sample * BLOCK_PIXELS..]);
        }
        masks_of(passed)
    }
}

const BIT_TO_SIGN: [[i32; LANES]; 2] = [[31, 30, 29, 28, 27, 26, 25, 24], [23, 22, 21, 20, 19, 18, 17, 16]];

/// Those of the upper half of each column or row of blocks.
#[repr(align(32))]
struct Coordinates([[i32; LANES]; BLOCKS_ACROSS]);

static BLOCK_X: Coordinates = block_coordinates(PIXEL_X);
static BLOCK_Y: Coordinates = block_coordinates(PIXEL_Y);

const fn block_coordinates(pixels: [i32; BLOCK_PIXELS]) -> Coordinates {
    let mut table = [[0; LANES]; BLOCKS_ACROSS];
    let mut step = 0;
    while step < LANES * BLOCKS_ACROSS {
        table[step / LANES][step % LANES] = 4 * (step / LANES) as i32 + pixels[step % LANES];
        step += 1;
    }
    Coordinates(table)
}
