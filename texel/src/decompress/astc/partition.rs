//! "Partition Pattern Generation": each partition has a sawtooth, and a texel belongs to the highest.

pub(super) struct Pattern {
    /// The slopes across and down and the start of each sawtooth. Those of absent partitions are zero.
    teeth: [[u16; 3]; 4],
}

impl Pattern {
    pub fn new(index: u32, partitions: u32, [width, height]: [u32; 2]) -> Pattern {
        let mut teeth = [[0; 3]; 4];
        if partitions == 1 {
            return Pattern { teeth };
        }
        let seed = index + (partitions - 1) * 1024;
        let random = hash(seed);
        let spread = if width * height < 31 { 2 } else { 1 };
        let shifts = [if seed & 2 == 0 { 5 } else { 4 }, if partitions == 3 { 6 } else { 5 }];
        for (tooth, partition) in teeth.iter_mut().zip(0..partitions) {
            let slope = |axis: u32| {
                (random >> (8 * partition + 4 * axis) & 15).pow(2) >> shifts[((seed ^ axis ^ 1) & 1) as usize]
            };
            *tooth = [spread * slope(0), spread * slope(1), random >> (14 - 4 * partition) & 63]
                .map(|value| value as u16);
        }
        Pattern { teeth }
    }

    /// Of the texels in these columns of a row.
    #[inline(always)]
    pub fn partitions<const N: usize>(&self, columns: [u16; N], y: u16) -> [u16; N] {
        let mut highest = [0i16; N];
        for (&[across, down, start], partition) in self.teeth.iter().zip(0..4) {
            for (highest, x) in highest.iter_mut().zip(columns) {
                // The low bits let the first of equal heights win.
                *highest =
                    (*highest).max(((across * x + down * y + start) as i16 & 63) << 2 | (3 - partition));
            }
        }
        std::array::from_fn(|x| !highest[x] as u16 & 3)
    }
}

/// `hash52`, with its shifts and sums gathered into products.
fn hash(seed: u32) -> u32 {
    let mut random = (seed ^ seed >> 15).wrapping_mul(0xeede_0891);
    random = (random ^ random >> 5).wrapping_mul(0x1_0001);
    random ^= random >> 7;
    random ^= random >> 3;
    random ^= random << 6;
    random ^ random >> 17
}
