//! Finds the samples that triangles cover, exactly, and applies the depth and stencil tests where they can come first.

use super::edges::{Edges, WINDOW};
use super::fragments::Fragments;
use super::scissor::Scissor;
use crate::layout::{BLOCK_PIXELS, BLOCKS, BLOCKS_ACROSS, PIXEL_X, PIXEL_Y, place};
use crate::pipeline::{EarlyDepth, EarlyStencil};
use crate::simd::{Floats, Group, Ints, Isa, LANES};

/// The tests that decide which samples of a block stay.
pub struct CoverageTests<'a> {
    pub edges: &'a Edges,
    pub scissor: &'a Scissor,
    pub sample_mask: u32,
    /// Whether anything is left to do for the samples that stay.
    pub shades: bool,
    pub depth: Option<EarlyDepth>,
    pub depth_range: [f32; 2],
    pub depth_plane: &'a mut [u32],
    /// For back faces, then front faces.
    pub stencil: Option<&'a [EarlyStencil; 2]>,
    /// Four to a word.
    pub stencil_bytes: &'a mut [u32],
}

impl CoverageTests<'_> {
    /// Adds the blocks that keep some samples to `fragments`. `WHOLE` ones are known to be covered.
    #[inline(always)]
    pub fn run<I: Isa, const SAMPLES: usize, const WHOLE: bool>(
        &mut self,
        blocks: &[u32],
        fragments: &mut Fragments,
    ) {
        let (places, mut masks) = fragments.room::<SAMPLES>(blocks.len());
        let (edges, scissor) = (self.edges, Some(self.scissor).filter(|scissor| !WHOLE && scissor.cuts()));
        let mut enabled = [u16::MAX; SAMPLES];
        for (sample, enabled) in enabled.iter_mut().enumerate().filter(|_| SAMPLES > 1) {
            *enabled = 0u16.wrapping_sub((self.sample_mask >> sample & 1) as u16);
        }
        places.copy_from_slice(blocks);
        if let (Some(test), None) = (self.depth, self.stencil) {
            let plane = &mut self.depth_plane[..BLOCKS * SAMPLES * BLOCK_PIXELS];
            let (range, all_enabled) = (self.depth_range, enabled == [u16::MAX; SAMPLES]);
            for (&place, mask) in blocks.iter().zip(&mut *masks) {
                let block = Block::<I>::new(edges, place);
                let stored = &mut plane[block.number * SAMPLES * BLOCK_PIXELS..][..SAMPLES * BLOCK_PIXELS];
                let mut outside = if WHOLE { [[Ints::splat(0); 2]; SAMPLES] } else { block.outside() };
                if scissor.is_some() || !all_enabled {
                    drop_samples(&mut outside, enabled, self.scissor.pixels(block.number));
                }
                *mask = block.test_depth(outside, &test, range, stored);
            }
        } else if WHOLE {
            masks.fill(enabled);
        } else {
            for (&place, mask) in blocks.iter().zip(&mut *masks) {
                *mask = Block::<I>::new(edges, place).covered(enabled, scissor);
            }
        }
        if let Some(faces) = self.stencil {
            let covered = remove_empty(places, masks);
            for (&place, mask) in places.iter().zip(&mut masks[..covered]) {
                *mask = self.test_stencil_and_depth(faces, &Block::<I>::new(edges, place), *mask);
            }
            masks = &mut masks[..covered];
        }
        if self.shades {
            let kept = remove_empty(places, masks);
            fragments.advance(kept);
        }
    }

    /// Returns the samples that pass both.
    #[inline(always)]
    fn test_stencil_and_depth<I: Isa, const SAMPLES: usize>(
        &mut self,
        faces: &[EarlyStencil; 2],
        block: &Block<I>,
        covered: [u16; SAMPLES],
    ) -> [u16; SAMPLES] {
        let face = &faces[(self.edges.front_facing >> block.index & 1) as usize];
        // A group holds one sample of each pixel, and a vector two such groups.
        let groups = &mut self.stencil_bytes.as_chunks_mut::<4>().0[block.number * SAMPLES..][..SAMPLES];
        let mut passed = covered;
        for sample in (0..SAMPLES).step_by(2) {
            let bits = face.test(load_pair::<I>(groups, sample)) & bits_of_pair(&covered, sample);
            passed[sample] = bits as u16;
            if SAMPLES > 1 {
                passed[sample + 1] = (bits >> BLOCK_PIXELS) as u16;
            }
        }
        let mut both = passed;
        if let Some(test) = &self.depth {
            let mut outside = [[Ints::splat(0); 2]; SAMPLES];
            drop_samples(&mut outside, passed, u16::MAX);
            let stored =
                &mut self.depth_plane[block.number * SAMPLES * BLOCK_PIXELS..][..SAMPLES * BLOCK_PIXELS];
            both = block.test_depth(outside, test, self.depth_range, stored);
        }
        for sample in (0..SAMPLES).step_by(2) {
            let outcomes =
                [bits_of_pair(&covered, sample), bits_of_pair(&passed, sample), bits_of_pair(&both, sample)];
            match face.update(load_pair::<I>(groups, sample), outcomes) {
                new if SAMPLES == 1 => groups[0] = new.halves()[0],
                new => new.store(groups[sample..].as_flattened_mut()),
            }
        }
        both
    }
}

/// Returns how many blocks are left. It is a loop of its own, because a store whose address waits for one
/// block's tests can hold up the loads of the next.
#[inline(always)]
fn remove_empty<const SAMPLES: usize>(places: &mut [u32], masks: &mut [[u16; SAMPLES]]) -> usize {
    let (places, mut kept) = (&mut places[..masks.len()], 0);
    for index in 0..masks.len() {
        let mask = masks[index];
        (places[kept], masks[kept]) = (places[index], mask);
        kept += usize::from(mask != [0; SAMPLES]);
    }
    kept
}

/// The stencil of a sample and of the next, if there is one.
#[inline(always)]
fn load_pair<I: Isa>(groups: &[Group], sample: usize) -> Ints<I> {
    if groups.len() == 1 {
        Ints::from_halves(&groups[0], &[0; 4])
    } else {
        Ints::load(groups[sample..].as_flattened())
    }
}

#[inline(always)]
fn bits_of_pair(masks: &[u16], sample: usize) -> u32 {
    u32::from(masks[sample]) | masks.get(sample + 1).map_or(0, |&next| u32::from(next) << BLOCK_PIXELS)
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
    /// Of the triangle in its window, and of the block in its tile.
    index: usize,
    number: usize,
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
            number: block,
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
            let centre = self.splat(&self.edges.a[edge]) * self.x + self.splat(&self.edges.b[edge]) * self.y;
            for (sample, outside) in outside.iter_mut().enumerate() {
                let upper = centre + self.splat(&self.edges.c[sample][edge]);
                let lower = centre + self.splat(&self.edges.lower_c[sample][edge]);
                *outside = [outside[0] | upper, outside[1] | lower];
            }
        }
        outside
    }

    #[inline(always)]
    fn covered<const SAMPLES: usize>(
        &self,
        enabled: [u16; SAMPLES],
        scissor: Option<&Scissor>,
    ) -> [u16; SAMPLES] {
        let mut masks = masks_of(self.outside::<SAMPLES>());
        let pixels = scissor.map_or(u16::MAX, |scissor| scissor.pixels(self.number));
        for (mask, enabled) in masks.iter_mut().zip(enabled) {
            *mask = !*mask & enabled & pixels;
        }
        masks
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
