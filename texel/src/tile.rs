//! The boxes of texels that a paged image is made of.

use crate::Format;

/// The unit in which a paged image is bound to memory: Vulkan's sparse block.
pub const PAGE_BYTES: u64 = 1 << 16;
/// Offsets in a paged image are multiples of this, so that 32 bits reach a terabyte.
pub const GRAIN_BYTES: u64 = 1 << 8;

/// A box of texels that lie together, within one page. From the outside in: samples, slices, rows, texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// The logarithms of the bytes in a row, of the rows, and of the slices.
    pub shifts: [u8; 3],
    sample_shift: u8,
}

impl Tile {
    /// "Standard Sparse Image Block Shapes". As texels or samples double, the sides take turns to halve,
    /// also past the 16 bytes at which the standard ends.
    pub(crate) fn standard(format: Format, samples: u32, volume: bool) -> Tile {
        let [bytes, samples] = [format.bytes(), samples].map(|count| count.ilog2() as u8);
        let [width, height, depth] = match volume {
            true => [6 - bytes.div_ceil(3), 5 - bytes / 3, 5 - (bytes + 1) / 3],
            false => [8 - bytes / 2 - samples.div_ceil(2), 8 - bytes.div_ceil(2) - samples / 2, 0],
        };
        Tile { shifts: [width + bytes, height, depth], sample_shift: samples }
    }

    /// No larger than it takes to hold so many bytes across, rows and slices.
    pub(crate) fn shrunk_to(self, size: [u32; 3]) -> Tile {
        let shift = |axis: usize| self.shifts[axis].min(size[axis].next_power_of_two().ilog2() as u8);
        Tile { shifts: [0, 1, 2].map(shift), ..self }
    }

    /// How many it takes along each axis to hold so many bytes across, rows and slices.
    pub(crate) fn counts(self, size: [u32; 3]) -> [u64; 3] {
        [0, 1, 2].map(|axis| size[axis].div_ceil(1 << self.shifts[axis]).into())
    }

    pub(crate) fn sample_bytes(self) -> u64 {
        1 << self.shifts.iter().sum::<u8>()
    }

    pub(crate) fn bytes(self) -> u64 {
        self.sample_bytes() << self.sample_shift
    }

    /// The width, height and depth in texels of a format.
    pub(crate) fn extent(self, format: Format) -> [u32; 3] {
        let ([bytes, rows, slices], info) = (self.shifts.map(|shift| 1 << shift), format.info());
        [bytes / info.bytes * info.block[0], rows * info.block[1], slices]
    }
}

impl Format {
    /// Whether images can be paged, which takes texels that fill a tile's rows exactly.
    pub fn fills_tiles(self) -> bool {
        self.planes().all(|plane| plane.format.bytes().is_power_of_two())
    }

    /// The extent in texels of a sparse block, for the format of one plane.
    pub fn sparse_block(self, samples: u32, volume: bool) -> [u32; 3] {
        Tile::standard(self, samples, volume).extent(self)
    }
}
