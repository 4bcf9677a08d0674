//! How fragments of several pixels are listed for fragment code.
//!
//! A *coarse quad* is 2×2 fragments. Its place is that of its first pixel, and it has two words of coverage: the
//! sixteen bits of each sample of each of its blocks, row by row, as if that pixel began a block.

use super::tile::{BLOCK_PIXELS, place};
use crate::api::Rate;

/// One of the quads of pixels that make up a coarse quad. At the fine rate, there is only the first.
#[derive(Clone, Copy)]
pub struct Part {
    pub rate: Rate,
    /// Its first pixel, counted from the coarse quad's.
    pub corner: [usize; 2],
}

impl Part {
    pub fn all(rate: Rate) -> impl Iterator<Item = Self> {
        let [width, _] = rate.size();
        (0..rate.pixels())
            .map(move |number| Self { rate, corner: [2 * (number % width), 2 * (number / width)] })
    }

    /// What it adds to the coarse quad's place.
    #[inline]
    pub fn place(self) -> u32 {
        let [x, y] = self.corner.map(|pixels| pixels as u32);
        x / 4 * place::RIGHT + y / 4 * place::DOWN + (x & 2) * 2 + (y & 2) * 4
    }

    /// In the coarse quad's coverage, where the four bits of one of so many samples start.
    #[inline]
    pub fn coverage_shift(self, sample: usize, samples: usize) -> usize {
        let block = self.corner[0] / 4 + self.corner[1] / 4 * self.rate.size()[0].div_ceil(2);
        (block * samples + sample) * BLOCK_PIXELS + self.place() as usize % BLOCK_PIXELS
    }

    fn pixels(self) -> [[usize; 2]; 4] {
        [0, 1, 2, 3].map(|lane| [self.corner[0] + lane % 2, self.corner[1] + lane / 2])
    }

    /// For each of its pixels, the lane of the fragment that it belongs to.
    pub fn fragments(self) -> [u8; 4] {
        let [width, height] = self.rate.size();
        self.pixels().map(|[x, y]| (x / width + 2 * (y / height)) as u8)
    }

    /// For each of its pixels, a sample's *coverage index* in that fragment ("Multisampling").
    pub fn coverage_indices(self, sample: usize, samples: usize) -> [usize; 4] {
        let [width, height] = self.rate.size();
        self.pixels().map(|[x, y]| sample + samples * (width * height - 1 - (x % width + y % height * width)))
    }
}
