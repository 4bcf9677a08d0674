//! Finds the samples that triangles cover, exactly, and applies the depth and stencil tests where they can come first.

use super::compact::retain;
use super::edges::{Edges, WINDOW};
use super::fragments::Fragments;
use super::scissor::Scissor;
use crate::layout::{BLOCK_PIXELS, BLOCKS, BLOCKS_ACROSS, PIXEL_X, PIXEL_Y, place};
use crate::pipeline::{EarlyDepth, EarlyStencil};
use crate::simd::{Group, Ints, Isa, LANES, Sixteen, Width};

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
    pub stencil: Option<&'a EarlyStencil>,
    /// Four to a word.
    pub stencil_bytes: &'a mut [u32],
    /// Room for the masks of the longest list of blocks.
    pub masks: &'a mut [u16],
}

impl CoverageTests<'_> {
    /// Adds the blocks that keep some samples to `fragments`. `WHOLE` ones are known to be covered.
    #[inline(always)]
    pub fn run<I: Isa, const SAMPLES: usize, const WHOLE: bool>(
        &mut self,
        mut places: &mut [u32],
        fragments: &mut Fragments,
    ) {
        let mut enabled = [u16::MAX; SAMPLES];
        for (sample, enabled) in enabled.iter_mut().enumerate() {
            *enabled = 0u16.wrapping_sub((self.sample_mask >> sample & 1) as u16);
        }
        let is_masked = !WHOLE && self.scissor.cuts() || enabled != [u16::MAX; SAMPLES];
        let (edges, range) = (self.edges, self.depth_range);
        let coverage = Coverage::<SAMPLES, WHOLE>(is_masked.then_some((enabled, self.scissor)));
        let masks = self.masks.as_chunks_mut::<SAMPLES>().0;
        match (self.stencil, self.depth) {
            (Some(stencil), depth) => {
                let bytes = &mut self.stencil_bytes.as_chunks_mut().0.as_chunks_mut::<SAMPLES>().0[..BLOCKS];
                if stencil.rejects_blocks() && (!WHOLE || depth.is_some()) {
                    places = keep_passing::<I, SAMPLES>(places, stencil, bytes);
                }
                let depth = depth.as_ref().map(|test| (test, range));
                for (&place, mask) in places.iter().zip(&mut *masks) {
                    let block = Block::new(edges, place);
                    let (outside, bytes) = (coverage.outside::<I>(&block), &mut bytes[block.number]);
                    *mask = block.test_stencil(outside, stencil, bytes, depth, self.depth_plane);
                }
            }
            (None, Some(test)) => {
                let plane = &mut self.depth_plane[..BLOCKS * SAMPLES * BLOCK_PIXELS];
                for (&place, mask) in places.iter().zip(&mut *masks) {
                    let block = Block::new(edges, place);
                    *mask = masks_of(block.test_depth(coverage.outside::<I>(&block), &test, range, plane));
                }
            }
            (None, None) => {
                for (&place, mask) in places.iter().zip(&mut *masks) {
                    *mask =
                        masks_of(coverage.outside::<I>(&Block::new(edges, place))).map(|outside| !outside);
                }
            }
        }
        if self.shades {
            fragments.extend(places, masks);
        }
    }
}

/// Drops the blocks in which no sample would pass the stencil test, before their coverage is known. Both faces must
/// fail, or one triangle of the list could change the block for the next.
#[inline(always)]
fn keep_passing<'p, I: Isa, const SAMPLES: usize>(
    places: &'p mut [u32],
    stencil: &EarlyStencil,
    bytes: &[[Group; SAMPLES]],
) -> &'p mut [u32] {
    retain(
        places,
        #[inline(always)]
        |&place| {
            let (groups, mut fails) = (&bytes[place::block(place)], Ints::<I>::splat(-1));
            for sample in (0..SAMPLES).step_by(2) {
                let stored = load_pair(groups, sample);
                fails = fails & stencil.faces[0].fails(stored) & stencil.faces[1].fails(stored);
            }
            fails.byte_signs() != u32::MAX
        },
    )
}

/// A value for each sample of a block.
type Samples<I, const SAMPLES: usize> = [Ints<I, Sixteen>; SAMPLES];

/// Stencil is a group of bytes for each sample of a block, so a vector holds a sample and the next. A lone sample fills
/// both halves.
#[inline(always)]
fn load_pair<I: Isa, const SAMPLES: usize>(groups: &[Group; SAMPLES], sample: usize) -> Ints<I> {
    if SAMPLES == 1 {
        Ints::from_halves(&groups[0], &groups[0])
    } else {
        Ints::load(groups[sample..].as_flattened())
    }
}

/// The signs of such a pair, as bytes.
#[inline(always)]
fn narrow_pair<I: Isa, const SAMPLES: usize>(values: &Samples<I, SAMPLES>, sample: usize) -> Ints<I> {
    Ints::narrow(values[sample], values[(sample + 1) % SAMPLES])
}

/// Enters the signs of a pair's bytes among the masks of a block.
#[inline(always)]
fn set_pair<I: Isa, const SAMPLES: usize>(masks: &mut [u16; SAMPLES], sample: usize, bytes: Ints<I>) {
    let (bits, count) = (bytemuck::cast::<_, [u16; 2]>(bytes.byte_signs()), SAMPLES.min(2));
    masks[sample..][..count].copy_from_slice(&bits[..count]);
}

/// For each sample, a bit for each pixel whose value is negative.
#[inline(always)]
fn masks_of<I: Isa, const SAMPLES: usize>(values: Samples<I, SAMPLES>) -> [u16; SAMPLES] {
    if SAMPLES == 1 {
        return [values[0].signs() as u16; SAMPLES];
    }
    let mut masks = [0; SAMPLES];
    for sample in (0..SAMPLES).step_by(2) {
        set_pair(&mut masks, sample, narrow_pair(&values, sample));
    }
    masks
}

/// The inverse of [`masks_of`], for one sample.
#[inline(always)]
fn signs_of<I: Isa>(mask: u16) -> Ints<I, Sixteen> {
    const BIT_TO_SIGN: [u32; BLOCK_PIXELS] = [31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16];
    Ints::splat(mask.into()).shl_each(Ints::load(&BIT_TO_SIGN))
}

/// The pixels of each sample that are enabled and the scissor, unless they keep everything.
struct Coverage<'a, const SAMPLES: usize, const WHOLE: bool>(Option<([u16; SAMPLES], &'a Scissor)>);

impl<const SAMPLES: usize, const WHOLE: bool> Coverage<'_, SAMPLES, WHOLE> {
    /// Negative where a sample is not covered.
    #[inline(always)]
    fn outside<I: Isa>(&self, block: &Block) -> Samples<I, SAMPLES> {
        let mut outside = if WHOLE { [Ints::splat(0); SAMPLES] } else { block.outside() };
        if let Some((enabled, scissor)) = &self.0 {
            let pixels = scissor.pixels(block.number);
            for sample in 0..SAMPLES {
                outside[sample] = outside[sample] | signs_of(!(enabled[sample] & pixels));
            }
        }
        outside
    }
}

/// One block of one triangle.
struct Block<'a> {
    edges: &'a Edges,
    /// Of the triangle in its window, and of the block in its tile.
    index: usize,
    number: usize,
    x: &'static Coordinates,
    y: &'static Coordinates,
}

impl<'a> Block<'a> {
    #[inline(always)]
    fn new(edges: &'a Edges, place: u32) -> Self {
        let number = place::block(place);
        let (x, y) = (&COLUMNS[number % BLOCKS_ACROSS], &ROWS[number / BLOCKS_ACROSS]);
        Self { edges, index: place::triangle(place) % WINDOW, number, x, y }
    }

    #[inline(always)]
    fn splat<I: Isa, W: Width>(&self, row: &[u32; WINDOW]) -> Ints<I, W> {
        Ints::splat(row[self.index] as i32)
    }

    /// Negative where a sample is outside the triangle.
    #[inline(always)]
    fn outside<I: Isa, const SAMPLES: usize>(&self) -> Samples<I, SAMPLES> {
        let Edges { a, b, c, two_rows, .. } = self.edges;
        let (x, y) = (Ints::<I>::load(&self.x.upper_half), Ints::<I>::load(&self.y.upper_half));
        let mut outside = [Ints::splat(0); SAMPLES];
        for edge in 0..3 {
            let upper = x * self.splat(&a[edge]) + (y * self.splat(&b[edge]) + self.splat(&c[0][edge]));
            let first = upper.join(upper + self.splat(&two_rows[edge]));
            outside[0] = outside[0] | first;
            for sample in 1..SAMPLES {
                outside[sample] = outside[sample] | (first + self.splat(&c[sample][edge]));
            }
        }
        outside
    }

    /// Negative where a sample passes. Fragment code computes the same depths.
    #[inline(always)]
    fn test_depth<I: Isa, const SAMPLES: usize>(
        &self,
        outside: Samples<I, SAMPLES>,
        test: &EarlyDepth,
        range: [f32; 2],
        plane: &mut [u32],
    ) -> Samples<I, SAMPLES> {
        let Edges { origin, depth, depth_offsets, .. } = self.edges;
        let stored = &mut plane[self.number * SAMPLES * BLOCK_PIXELS..][..SAMPLES * BLOCK_PIXELS];
        // The two halves of a block have the same columns.
        let x = Ints::<I>::load(&self.x.floats).as_floats() - self.splat(&origin[0]).as_floats();
        let column = x.mul_add(self.splat(&depth[1]).as_floats(), self.splat(&depth[0]).as_floats()).bits();
        let y = Ints::<I, Sixteen>::load(&self.y.floats).as_floats() - self.splat(&origin[1]).as_floats();
        let centres = y.mul_add(self.splat(&depth[2]).as_floats(), column.join(column).as_floats());
        let mut passed = outside;
        for sample in 0..SAMPLES {
            let depths =
                if SAMPLES > 1 { centres + self.splat(&depth_offsets[sample]).as_floats() } else { centres };
            passed[sample] = test.apply(depths, range, outside[sample], &mut stored[sample * BLOCK_PIXELS..]);
        }
        passed
    }

    /// Returns the samples that pass the stencil test, and the depth test if there is one.
    #[inline(always)]
    fn test_stencil<I: Isa, const SAMPLES: usize>(
        &self,
        outside: Samples<I, SAMPLES>,
        stencil: &EarlyStencil,
        groups: &mut [Group; SAMPLES],
        depth: Option<(&EarlyDepth, [f32; 2])>,
        depth_plane: &mut [u32],
    ) -> [u16; SAMPLES] {
        let face = &stencil.faces[(self.edges.front_facing >> self.index & 1) as usize];
        // These have bytes for each pair, at the place of its first sample.
        let [mut covered, mut failed, mut passed] = [[Ints::<I>::splat(0); SAMPLES]; 3];
        for sample in (0..SAMPLES).step_by(2) {
            covered[sample] = narrow_pair(&outside, sample) ^ Ints::splat(-1);
            if stencil.can_fail {
                failed[sample] = face.fails(load_pair(groups, sample)) & covered[sample];
            }
            passed[sample] = covered[sample] ^ failed[sample];
        }
        if let Some((test, range)) = depth {
            let (mut lost, mut masks) = (outside, [0; SAMPLES]);
            for sample in (0..SAMPLES).filter(|_| stencil.can_fail) {
                if sample % 2 == 0 {
                    set_pair(&mut masks, sample, failed[sample]);
                }
                lost[sample] = lost[sample] | signs_of(masks[sample]);
            }
            let both = self.test_depth(lost, test, range, depth_plane);
            for sample in (0..SAMPLES).step_by(2) {
                passed[sample] = narrow_pair(&both, sample);
            }
        }
        let mut masks = [0; SAMPLES];
        for sample in (0..SAMPLES).step_by(2) {
            let outcomes =
                [failed[sample], covered[sample] ^ failed[sample] ^ passed[sample], passed[sample]];
            match face.update(load_pair(groups, sample), stencil.changes, outcomes) {
                new if SAMPLES == 1 => groups[0] = new.halves()[0],
                new => new.store(groups[sample..].as_flattened_mut()),
            }
            set_pair(&mut masks, sample, passed[sample]);
        }
        masks
    }
}

/// Those of the pixels of one column or row of blocks, along its axis.
#[repr(C, align(64))]
struct Coordinates {
    floats: [u32; BLOCK_PIXELS],
    upper_half: [u32; LANES],
}

static COLUMNS: [Coordinates; BLOCKS_ACROSS] = coordinates(PIXEL_X);
static ROWS: [Coordinates; BLOCKS_ACROSS] = coordinates(PIXEL_Y);

const fn coordinates(pixels: [i32; BLOCK_PIXELS]) -> [Coordinates; BLOCKS_ACROSS] {
    let mut table = [const { Coordinates { floats: [0; _], upper_half: [0; _] } }; BLOCKS_ACROSS];
    let mut step = 0;
    while step < BLOCK_PIXELS * BLOCKS_ACROSS {
        let (block, pixel) = (step / BLOCK_PIXELS, step % BLOCK_PIXELS);
        table[block].floats[pixel] = ((4 * block as i32 + pixels[pixel]) as f32).to_bits();
        table[block].upper_half[pixel % LANES] = (4 * block as i32 + pixels[pixel % LANES]) as u32;
        step += 1;
    }
    table
}
