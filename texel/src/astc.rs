//! ASTC blocks of the LDR profile. The decoder takes any block for legal and also decodes HDR colours,
//! so the texels that get the error colour ("Illegal Encodings" in the Khronos Data Format
//! Specification) are found here.

const ERROR_COLOR: u32 = 0xffff_00ff;

/// Gives blue, green, red and alpha, row after row.
pub(crate) fn decode(bytes: &[u8], [width, height]: [u32; 2], texels: &mut [u32]) {
    let block = Block(u128::from_le_bytes(bytemuck::pod_read_unaligned(bytes)));
    let Some(hdr) = hdr_partitions(block, [width, height]) else { return texels.fill(ERROR_COLOR) };
    texture2ddecoder::decode_astc_block(bytes, width as usize, height as usize, texels);
    if hdr != 0 {
        let spread = if width * height < 31 { 2 } else { 1 };
        for (texel, index) in texels.iter_mut().zip(0..) {
            if hdr >> block.partition(index % width * spread, index / width * spread) & 1 == 1 {
                *texel = ERROR_COLOR;
            }
        }
    }
}

/// The weights of a block.
struct Grid {
    size: [u32; 2],
    /// How many values each can take.
    levels: u32,
    planes: u32,
}

#[derive(Clone, Copy)]
struct Block(u128);

impl Block {
    fn bits(self, first: u32, count: u32) -> u32 {
        (self.0 >> first) as u32 & ((1 << count) - 1)
    }

    /// `None` for a reserved block mode.
    fn grid(self) -> Option<Grid> {
        const LEVELS: [[u32; 6]; 2] = [[2, 3, 4, 5, 6, 8], [10, 12, 16, 20, 24, 32]];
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
        Some(Grid { size, levels: LEVELS[precise as usize][range as usize], planes })
    }

    /// "Partition Pattern Generation".
    fn partition(self, x: u32, y: u32) -> u32 {
        let count = self.bits(11, 2) + 1;
        let seed = self.bits(13, 10) + (count - 1) * 1024;
        let mut random = (seed ^ seed >> 15).wrapping_mul(0xeede_0891);
        random = (random ^ random >> 5).wrapping_mul(0x1_0001);
        random ^= random >> 7;
        random ^= random >> 3;
        random ^= random << 6;
        random ^= random >> 17;
        let shifts = [if seed & 2 == 0 { 5 } else { 4 }, if count == 3 { 6 } else { 5 }];
        let slope = |partition: u32, axis: u32| {
            (random >> (8 * partition + 4 * axis) & 15).pow(2) >> shifts[((seed ^ axis ^ 1) & 1) as usize]
        };
        let height =
            |&index: &u32| (slope(index, 0) * x + slope(index, 1) * y + (random >> (14 - 4 * index))) & 63;
        (0..count).rev().max_by_key(height).unwrap_or(0)
    }

    fn is_legal_void_extent(self) -> bool {
        let [left, right, top, bottom] = [12, 25, 38, 51].map(|first| self.bits(first, 13));
        let unbounded = left & right & top & bottom == 0x1fff;
        self.bits(9, 3) == 0b110 && (unbounded || (left < right && top < bottom))
    }
}

/// The bits that `count` integers of `levels` values take.
fn sequence_bits(count: u32, levels: u32) -> u32 {
    let shared = match levels >> levels.trailing_zeros() {
        3 => (8 * count).div_ceil(5),
        5 => (7 * count).div_ceil(3),
        _ => 0,
    };
    count * levels.trailing_zeros() + shared
}

/// A bit for each partition with HDR colours, or `None` if the whole block is illegal.
fn hdr_partitions(block: Block, footprint: [u32; 2]) -> Option<u32> {
    const HDR_MODES: [u32; 6] = [2, 3, 7, 11, 14, 15];
    if block.bits(0, 9) == 0x1fc {
        return block.is_legal_void_extent().then_some(0);
    }
    let Grid { size, levels, planes } = block.grid()?;
    let (weights, partitions) = (size[0] * size[1] * planes, block.bits(11, 2) + 1);
    let weight_bits = sequence_bits(weights, levels);
    let fits = size[0] <= footprint[0] && size[1] <= footprint[1] && weights <= 64;
    if !fits || !(24..=96).contains(&weight_bits) || (partitions, planes) == (4, 2) {
        return None;
    }
    // Partitions with modes of their own keep some of the bits for them just below the weights.
    let class = block.bits(23, 2).checked_sub(1).filter(|_| partitions > 1);
    let spilled = if class.is_some() { 3 * partitions - 4 } else { 0 };
    let own = block.bits(25, 4) | block.bits(128 - weight_bits - spilled, spilled) << 4;
    let modes = (0..partitions).map(|partition| match class {
        _ if partitions == 1 => block.bits(13, 4),
        None => own,
        Some(class) => (class + (own >> partition & 1)) << 2 | own >> (partitions + 2 * partition) & 3,
    });
    let values: u32 = modes.clone().map(|mode| 2 * (mode / 4 + 1)).sum();
    let header_bits = if partitions == 1 { 17 } else { 29 } + spilled + 2 * (planes - 1);
    let hdr = modes.zip(0..).map(|(mode, partition)| u32::from(HDR_MODES.contains(&mode)) << partition);
    (values <= 18 && header_bits + sequence_bits(values, 6) + weight_bits <= 128).then(|| hdr.sum())
}
