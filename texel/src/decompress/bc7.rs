//! "BC7". Each mode is compiled apart, so that its fields lie at constant places.

use super::gradient::{Gradient, ONES, channel};

/// A row of "Mode-dependent BPTC parameters".
struct Mode {
    subsets: usize,
    partition_bits: u32,
    rotation_bits: u32,
    selection_bits: u32,
    color_bits: u32,
    alpha_bits: u32,
    /// How many further low bits each subset has: one for each of its endpoints, one for both, or none.
    p_bits: u32,
    index_bits: [u32; 2],
}

const fn mode(subsets: usize, header: [u32; 3], endpoint: [u32; 3], index_bits: [u32; 2]) -> Mode {
    let ([partition_bits, rotation_bits, selection_bits], [color_bits, alpha_bits, p_bits]) =
        (header, endpoint);
    Mode {
        subsets,
        partition_bits,
        rotation_bits,
        selection_bits,
        color_bits,
        alpha_bits,
        p_bits,
        index_bits,
    }
}

const MODES: [Mode; 8] = [
    mode(3, [4, 0, 0], [4, 0, 2], [3, 0]),
    mode(2, [6, 0, 0], [6, 0, 1], [3, 0]),
    mode(3, [6, 0, 0], [5, 0, 0], [2, 0]),
    mode(2, [6, 0, 0], [7, 0, 2], [2, 0]),
    mode(1, [0, 2, 1], [5, 6, 0], [2, 3]),
    mode(1, [0, 2, 0], [7, 8, 0], [2, 2]),
    mode(1, [0, 0, 0], [7, 7, 2], [4, 0]),
    mode(2, [6, 0, 0], [5, 5, 2], [2, 0]),
];

/// Writes 64 bytes.
pub(super) fn decode(block: u128, texels: &mut [u8]) {
    let sums = match (block as u8).trailing_zeros() {
        0 => interpolate::<0>(block),
        1 => interpolate::<1>(block),
        2 => interpolate::<2>(block),
        3 => interpolate::<3>(block),
        4 => interpolate::<4>(block),
        5 => interpolate::<5>(block),
        6 => interpolate::<6>(block),
        7 => interpolate::<7>(block),
        _ => [0; 16],
    };
    for (byte, sum) in texels[..64].iter_mut().zip(bytemuck::cast_slice::<_, u16>(&sums)) {
        *byte = ((sum + 32) >> 6) as u8;
    }
}

/// The bits of a block that have not been read.
struct Fields(u128);

impl Fields {
    #[inline(always)]
    fn take(&mut self, count: u32) -> u64 {
        let field = self.0 as u64 & ((1 << count) - 1);
        self.0 >>= count;
        field
    }

    /// Sixteen indices of `bits` each. That of an anchor is stored without its top bit, which is zero.
    #[inline(always)]
    fn take_indices(&mut self, bits: u32, anchors: &[u8]) -> u64 {
        anchors.iter().fold(self.take(16 * bits - anchors.len() as u32), |indices, &anchor| {
            indices + (indices & u64::MAX << (u32::from(anchor) * bits + bits - 1))
        })
    }
}

/// Each texel, times 64.
fn interpolate<const MODE: usize>(block: u128) -> [u64; 16] {
    let mode = const { &MODES[MODE] };
    let mut fields = Fields(block >> (MODE + 1));
    let partition = fields.take(mode.partition_bits) as usize;
    let (rotation, selection) = (fields.take(mode.rotation_bits) as u32, fields.take(mode.selection_bits));
    // The channel that changes places with alpha is the one with indices of its own.
    let apart = (rotation + 3) % 4;
    let second = match (mode.index_bits[1], selection) {
        (0, _) => 0,
        (_, 0) => channel(apart),
        _ => !channel(apart),
    };
    let rotate = |color: u64| {
        let difference = (color >> 48 ^ color >> (16 * apart)) & 0xffff;
        color ^ difference << 48 ^ difference << (16 * apart)
    };
    let mut gradients = [Gradient::default(); 4];
    for (gradient, &[from, to]) in gradients.iter_mut().zip(&endpoints(mode, &mut fields)[..mode.subsets]) {
        *gradient = Gradient::new([rotate(from), rotate(to)], second);
    }
    let (subsets, anchors) = match mode.subsets {
        1 => (0, [0; 3]),
        2 => (TWO_SUBSETS[partition], [0, SECOND_ANCHOR[partition], 0]),
        _ => (THREE_SUBSETS[partition], [0, LATER_ANCHORS[partition][0], LATER_ANCHORS[partition][1]]),
    };
    let [first_bits, second_bits] = mode.index_bits;
    let first = fields.take_indices(first_bits, &anchors[..mode.subsets]);
    let second = if second_bits == 0 { 0 } else { fields.take_indices(second_bits, &[0]) };
    let mut sums = [0; 16];
    for (sum, texel) in sums.iter_mut().zip(0..16) {
        let weights = [weight(first, first_bits, texel), weight(second, second_bits, texel)];
        *sum = gradients[(subsets >> (2 * texel) & 3) as usize].at(weights);
    }
    sums
}

/// The two ends of each subset, with 8 bits a channel.
#[inline(always)]
fn endpoints(mode: &Mode, fields: &mut Fields) -> [[u64; 2]; 3] {
    let mut subsets = [[0; 2]; 3];
    for index in 0..4 {
        for end in subsets[..mode.subsets].as_flattened_mut() {
            *end |= fields.take(if index < 3 { mode.color_bits } else { mode.alpha_bits }) << (16 * index);
        }
    }
    let extra = mode.p_bits.min(1);
    for ends in &mut subsets[..mode.subsets] {
        let p_bits = fields.take(mode.p_bits);
        for (end, low) in ends.iter_mut().zip([p_bits & 1, p_bits >> (mode.p_bits - extra)]) {
            let color = (*end << extra) | (low * ONES);
            let replicated = |bits: u32| (color << (8 - bits) | color >> (2 * bits - 8)) & (255 * ONES);
            let alpha = if mode.alpha_bits == 0 { 255 * ONES } else { replicated(mode.alpha_bits + extra) };
            *end = replicated(mode.color_bits + extra) & !channel(3) | alpha & channel(3);
        }
    }
    subsets
}

/// "BPTC interpolation factors".
#[inline(always)]
fn weight(indices: u64, bits: u32, texel: u32) -> u32 {
    let index = (indices >> (bits * texel)) as usize;
    u32::from(match bits {
        0 => 0u8,
        2 => [0, 21, 43, 64][index & 3],
        3 => [0, 9, 18, 27, 37, 46, 55, 64][index & 7],
        _ => [0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64][index & 15],
    })
}

/// "Partition table for 2-subset BPTC", with two bits for each texel from the lowest up.
const TWO_SUBSETS: [u32; 64] = [
    0x50505050, 0x40404040, 0x54545454, 0x54505040, 0x50404000, 0x55545450, 0x55545040, 0x54504000,
    0x50400000, 0x55555450, 0x55544000, 0x54400000, 0x55555440, 0x55550000, 0x55555500, 0x55000000,
    0x55150100, 0x00004054, 0x15010000, 0x00405054, 0x00004050, 0x15050100, 0x05010000, 0x40505054,
    0x00404050, 0x05010100, 0x14141414, 0x05141450, 0x01155440, 0x00555500, 0x15014054, 0x05414150,
    0x44444444, 0x55005500, 0x11441144, 0x05055050, 0x05500550, 0x11114444, 0x41144114, 0x44111144,
    0x15055054, 0x01055040, 0x05041050, 0x05455150, 0x14414114, 0x50050550, 0x41411414, 0x00141400,
    0x00041504, 0x00105410, 0x10541000, 0x04150400, 0x50410514, 0x41051450, 0x05415014, 0x14054150,
    0x41050514, 0x41505014, 0x40011554, 0x54150140, 0x50505500, 0x00555050, 0x15151010, 0x54540404,
];

/// "Partition table for 3-subset BPTC", likewise.
const THREE_SUBSETS: [u32; 64] = [
    0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
    0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
    0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
    0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
    0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
    0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
    0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
    0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254,
];

/// The anchor of the second of two subsets. That of the first is texel 0.
const SECOND_ANCHOR: [u8; 64] = [
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2, 8, 2, 2, 8, 8, 15, 2, 8, 2, 2, 8,
    8, 2, 2, 15, 15, 6, 8, 2, 8, 15, 15, 2, 8, 2, 2, 2, 15, 15, 6, 6, 2, 6, 8, 15, 15, 2, 2, 15, 15, 15, 15,
    15, 2, 2, 15,
];

/// The anchors of the second and third of three subsets, the earlier texel first.
#[rustfmt::skip]
const LATER_ANCHORS: [[u8; 2]; 64] = [
    [3, 15], [3, 8], [8, 15], [3, 15], [8, 15], [3, 15], [3, 15], [8, 15],
    [8, 15], [8, 15], [6, 15], [6, 15], [6, 15], [5, 15], [3, 15], [3, 8],
    [3, 15], [3, 8], [8, 15], [3, 15], [3, 15], [3, 8], [6, 15], [8, 10],
    [3, 5], [8, 15], [6, 8], [6, 10], [8, 15], [5, 15], [10, 15], [8, 15],
    [8, 15], [3, 15], [3, 15], [5, 10], [6, 10], [8, 10], [8, 9], [10, 15],
    [6, 15], [3, 15], [8, 15], [5, 15], [3, 15], [6, 15], [6, 15], [8, 15],
    [3, 15], [3, 15], [5, 15], [5, 15], [5, 15], [8, 15], [5, 15], [10, 15],
    [5, 15], [10, 15], [8, 15], [13, 15], [3, 15], [12, 15], [3, 15], [3, 8],
];
