//! The stored weights of a block, and their "Weight Infill".

use std::array::from_fn;

use super::header::{Block, Grid, MAX_WEIGHTS};

pub(super) struct Weights {
    /// Of each plane, with room after the last weight that the infill reads but gives no share.
    planes: [[u8; 2 * MAX_WEIGHTS]; 2],
    pitch: usize,
    /// From one texel to the next, across and down, in 1024ths of the grid's spacing.
    steps: [u16; 2],
}

impl Weights {
    #[inline(always)]
    pub fn new(block: Block, grid: Grid, footprint: [u32; 2]) -> Weights {
        let mut planes = [[0; _]; 2];
        grid.range.read_weights(block.0.reverse_bits(), &mut planes[0][..grid.count()]);
        if grid.planes == 2 {
            for index in 0..grid.count() / 2 {
                (planes[0][index], planes[1][index]) = (planes[0][2 * index], planes[0][2 * index + 1]);
            }
        }
        let step = |axis: usize| (1024 + footprint[axis] / 2) / (footprint[axis] - 1) * (grid.size[axis] - 1);
        Weights { planes, pitch: grid.size[0] as usize, steps: [step(0) as u16, step(1) as u16] }
    }

    /// The weights of the texels in these columns of each row.
    #[inline(always)]
    pub fn infill<const N: usize>(&self, plane: usize, columns: [u16; N], rows: &mut [[u16; N]]) {
        let s: [u16; N] = from_fn(|x| (columns[x] * self.steps[0] + 32) >> 6);
        // For each column, the weights to its left and to its right as the two bytes of a word.
        let neighbours = |grid_row: u16| -> [u16; N] {
            let stored = &self.planes[plane][usize::from(grid_row) * self.pitch..][..17];
            let mut pairs = [0; N];
            for (pair, s) in pairs.iter_mut().zip(s) {
                let left = usize::from(s >> 4 & 15);
                *pair = u16::from_le_bytes([stored[left], stored[left + 1]]);
            }
            pairs
        };
        let (mut grid_row, mut above, mut below) = (0, neighbours(0), neighbours(1));
        for (row, y) in rows.iter_mut().zip(0..) {
            let t = (y * self.steps[1] + 32) >> 6;
            while grid_row < t >> 4 {
                (grid_row, above, below) = (grid_row + 1, below, neighbours(grid_row + 2));
            }
            *row = from_fn(|x| {
                let (across, down) = (s[x] & 15, t & 15);
                let diagonal = (across * down + 8) >> 4;
                let upper = (above[x] & 255) * (16 + diagonal - across - down)
                    + (above[x] >> 8) * (across - diagonal);
                let lower = (below[x] & 255) * (down - diagonal) + (below[x] >> 8) * diagonal;
                (upper + lower + 8) >> 4
            });
        }
    }
}
