//! The fields that say how the rest of a block is laid out, and its "Illegal Encodings".

use super::endpoints;
use super::sequence::Range;

pub(super) const MAX_WEIGHTS: usize = 64;
pub(super) const MAX_COLOR_VALUES: usize = 18;

#[derive(Clone, Copy)]
pub(super) struct Block(pub u128);

/// The weights of a block.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub size: [u32; 2],
    pub range: Range,
    pub planes: u32,
}

impl Grid {
    pub fn count(&self) -> usize {
        (self.size[0] * self.size[1] * self.planes) as usize
    }
}

impl Block {
    pub fn bits(self, first: u32, count: u32) -> u32 {
        (self.0 >> first) as u32 & ((1 << count) - 1)
    }

    /// "Block Mode". `None` for a reserved one, and for a void extent.
    fn grid(self) -> Option<Grid> {
        let (a, b) = (self.bits(5, 2), self.bits(7, 2));
        let (mut precise, mut planes) = (self.bits(9, 1), self.bits(10, 1) + 1);
        let (range, size) = match (self.bits(0, 2), self.bits(2, 2)) {
            (0, range) => {
                let size = match (b, a) {
                    (0, _) => [12, a + 2],
                    (1, _) => [a + 2, 12],
                    (2, _) => {
                        (precise, planes) = (0, 1);
                        [a + 6, self.bits(9, 2) + 6]
                    }
                    (_, 0) => [6, 10],
                    (_, 1) => [10, 6],
                    _ => return None,
                };
                (range, size)
            }
            (range, 0) => (range, [b + 4, a + 2]),
            (range, 1) => (range, [b + 8, a + 2]),
            (range, 2) => (range, [a + 2, b + 8]),
            (range, _) if b < 2 => (range, [a + 2, b + 6]),
            (range, _) => (range, [b, a + 2]),
        };
        let range = (range << 1 | self.bits(4, 1)).checked_sub(2)?;
        Some(Grid { size, range: Range::of_weights(6 * precise + range), planes })
    }

    /// The one colour of a legal block of the kind that "Void-Extent Blocks" describes, if it has this dynamic range.
    pub fn void_extent_color(self, hdr: bool) -> Option<u64> {
        let [left, right, top, bottom] = [12, 25, 38, 51].map(|first| self.bits(first, 13));
        let unbounded = left & right & top & bottom == 0x1fff;
        let legal =
            self.bits(0, 12) == 0xdfc | u32::from(hdr) << 9 && (unbounded || (left < right && top < bottom));
        legal.then_some((self.0 >> 64) as u64)
    }
}

pub(super) struct Header {
    pub grid: Grid,
    /// The channel that follows the second plane of weights.
    pub second_plane: Option<u32>,
    pub partitions: u32,
    /// The colour endpoint mode of each partition.
    pub modes: [u32; 4],
    /// The first bit of the values that endpoints are made from.
    pub color_start: u32,
    pub color_values: usize,
    pub color_range: Range,
}

impl Header {
    /// `None` for an illegal block, and for a void extent.
    pub fn new(block: Block, footprint: [u32; 2]) -> Option<Header> {
        let (grid, partitions) = (block.grid()?, block.bits(11, 2) + 1);
        let weight_bits = grid.range.sequence_bits(grid.count());
        let fits =
            grid.size[0] <= footprint[0] && grid.size[1] <= footprint[1] && grid.count() <= MAX_WEIGHTS;
        if !fits || !(24..=96).contains(&weight_bits) || (partitions, grid.planes) == (4, 2) {
            return None;
        }
        // Partitions with modes of their own keep some of the bits for them just below the weights.
        let class = block.bits(23, 2).checked_sub(1).filter(|_| partitions > 1);
        let spilled = if class.is_some() { 3 * partitions - 4 } else { 0 };
        let own = block.bits(25, 4) | block.bits(128 - weight_bits - spilled, spilled) << 4;
        let modes = [0, 1, 2, 3].map(|partition| match class {
            _ if partitions == 1 => block.bits(13, 4),
            None => own,
            Some(class) => (class + (own >> partition & 1)) << 2 | own >> (partitions + 2 * partition) & 3,
        });
        let color_values = modes[..partitions as usize].iter().copied().map(endpoints::value_count).sum();
        if color_values > MAX_COLOR_VALUES {
            return None;
        }
        let color_start = if partitions == 1 { 17 } else { 29 };
        let color_end = 128 - weight_bits - spilled - 2 * (grid.planes - 1);
        let color_range = Range::of_colors(color_values, color_end.checked_sub(color_start)?)?;
        let second_plane = (grid.planes == 2).then(|| block.bits(color_end, 2));
        Some(Header { grid, second_plane, partitions, modes, color_start, color_values, color_range })
    }
}
