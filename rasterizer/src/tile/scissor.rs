//! The part of a tile that a rectangle keeps.

use crate::layout::{BLOCKS_ACROSS, Bounds, TILE_SIZE};

const TILE: Bounds = Bounds { low: [0; 2], high: [TILE_SIZE as i32; 2] };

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
        let bounds = bounds.intersect(TILE);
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
    pub fn cuts(&self) -> bool {
        self.bounds != TILE
    }

    /// The blocks that keep some pixels, and those that keep all.
    #[inline(always)]
    pub fn blocks(&self) -> [Bounds; 2] {
        let Bounds { low, high } = self.bounds;
        let inner = Bounds { low: [(low[0] + 3) / 4, (low[1] + 3) / 4], high: [high[0] / 4, high[1] / 4] };
        [self.bounds.cells(2), inner]
    }

    #[inline(always)]
    pub fn pixels(&self, block: usize) -> u16 {
        self.columns[block % BLOCKS_ACROSS] & self.rows[block / BLOCKS_ACROSS % BLOCKS_ACROSS]
    }
}
