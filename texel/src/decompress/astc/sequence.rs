//! "Integer Sequence Encoding", and the unquantization of the weights and colour values that it holds.

use std::array::from_fn;
use std::sync::LazyLock;

/// How many values each range has. Weights use the first twelve, and colours all but the first four.
const LEVELS: [u32; 21] = [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256];
const FIRST_OF_COLORS: usize = 4;

/// The values that an integer can take. Each is some plain bits and, above them, a trit, a quint or nothing.
#[derive(Clone, Copy)]
pub(super) struct Range(usize);

struct Tables {
    trits: [[u8; 5]; 256],
    quints: [[u8; 3]; 128],
    /// By range and by value.
    weights: [[u8; 32]; 12],
    colors: [[u8; 256]; 21],
    /// By the number of pairs of values, and by the bits that they may take.
    color_ranges: [[Option<u8>; 128]; 10],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let largest_range = |count: usize, bits: usize| {
        let fits = |&range: &usize| Range(range).sequence_bits(count) as usize <= bits;
        (FIRST_OF_COLORS..LEVELS.len()).rfind(fits).map(|range| range as u8)
    };
    Tables {
        trits: from_fn(|packed| trits(packed as u8)),
        quints: from_fn(|packed| quints(packed as u8)),
        weights: from_fn(|range| from_fn(|value| Range(range).weight(value as u32 % LEVELS[range]))),
        colors: from_fn(|range| from_fn(|value| Range(range).color(value as u32 % LEVELS[range]))),
        color_ranges: from_fn(|pairs| from_fn(|bits| largest_range(2 * pairs, bits))),
    }
});

impl Range {
    /// A row of "ASTC weight range encodings", counted through both precisions.
    pub fn of_weights(index: u32) -> Range {
        Range(index as usize)
    }

    /// The largest range in which `count` values fit `bits` ("Data Size Determination").
    pub fn of_colors(count: usize, bits: u32) -> Option<Range> {
        TABLES.color_ranges[count / 2][bits as usize].map(|range| Range(range.into()))
    }

    fn plain_bits(self) -> u32 {
        LEVELS[self.0].trailing_zeros()
    }

    /// 3 with a trit, 5 with a quint, or else 1.
    fn radix(self) -> u32 {
        LEVELS[self.0] >> self.plain_bits()
    }

    /// The bits that `count` integers take.
    pub fn sequence_bits(self, count: usize) -> u32 {
        let shared = match self.radix() {
            3 => (8 * count).div_ceil(5),
            5 => (7 * count).div_ceil(3),
            _ => 0,
        };
        count as u32 * self.plain_bits() + shared as u32
    }

    /// Weights from 0 to 64, from the low end of `stream`.
    pub fn read_weights(self, stream: u128, weights: &mut [u8]) {
        self.read(stream, &TABLES.weights[self.0], weights);
    }

    /// Values from 0 to 255, from the low end of `stream`.
    pub fn read_colors(self, stream: u128, values: &mut [u8]) {
        self.read(stream, &TABLES.colors[self.0], values);
    }

    fn read(self, stream: u128, unquantized: &[u8], values: &mut [u8]) {
        // The bits that a last, partial group lacks are zeros.
        let stream = stream & ((1 << self.sequence_bits(values.len())) - 1);
        let groups = Groups { stream, plain_bits: self.plain_bits(), unquantized };
        match self.radix() {
            3 => groups.read([2, 2, 1, 2, 1], &TABLES.trits, values),
            5 => groups.read([3, 2, 2], &TABLES.quints, values),
            _ => groups.read([0; 4], &[[0; 4]], values),
        }
    }

    /// "Weight Unquantization".
    fn weight(self, value: u32) -> u8 {
        let weight = match LEVELS[self.0] {
            3 => [0, 32, 63][value as usize],
            5 => [0, 16, 32, 47, 63][value as usize],
            6 => self.unscrambled(value, "0000000", 50),
            10 => self.unscrambled(value, "0000000", 28),
            12 => self.unscrambled(value, "b000b0b", 23),
            20 => self.unscrambled(value, "b0000b0", 13),
            24 => self.unscrambled(value, "cb000cb", 11),
            _ => self.replicated(value, 6),
        };
        weight + u8::from(weight > 32)
    }

    /// "Endpoint Unquantization".
    fn color(self, value: u32) -> u8 {
        let (pattern, step) = match LEVELS[self.0] {
            3 | 5 => return 0,
            6 => ("000000000", 204),
            10 => ("000000000", 113),
            12 => ("b000b0bb0", 93),
            20 => ("b0000bb00", 54),
            24 => ("cb000cbcb", 44),
            40 => ("cb0000cbc", 26),
            48 => ("dcb000dcb", 22),
            80 => ("dcb0000dc", 13),
            96 => ("edcb000ed", 11),
            160 => ("edcb0000e", 6),
            192 => ("fedcb000f", 5),
            _ => return self.replicated(value, 8),
        };
        self.unscrambled(value, pattern, step)
    }

    fn replicated(self, value: u32, width: u32) -> u8 {
        let (bits, copies) = (self.plain_bits(), width.div_ceil(self.plain_bits()));
        ((0..copies).fold(0, |all, _| all << bits | value) >> (copies * bits - width)) as u8
    }

    /// `pattern` and `step` are the columns B and C of the tables of unquantization parameters, in which
    /// the plain bits are named from `a` upward.
    fn unscrambled(self, value: u32, pattern: &str, step: u32) -> u8 {
        let bit = |name: u8| name.checked_sub(b'a').map_or(0, |place| value >> place & 1);
        let spread = pattern.bytes().fold(0, |all, name| all << 1 | bit(name));
        let mirror = (value & 1) * ((1 << pattern.len()) - 1);
        let sum = (value >> self.plain_bits()) * step + spread;
        (mirror & 1 << (pattern.len() - 2) | (sum ^ mirror) >> 2) as u8
    }
}

/// A sequence, in the groups of integers whose trits or quints are packed together.
struct Groups<'t> {
    stream: u128,
    plain_bits: u32,
    unquantized: &'t [u8],
}

impl Groups<'_> {
    /// `shares` are the bits of the packed digits that follow the plain bits of each integer.
    fn read<const N: usize>(mut self, shares: [u32; N], digits: &[[u8; N]], values: &mut [u8]) {
        let group_bits = N as u32 * self.plain_bits + shares.iter().sum::<u32>();
        for group in values.chunks_mut(N) {
            let (mut bits, mut plain, mut packed, mut filled) = (self.stream as u64, [0; N], 0, 0);
            for (plain, share) in plain.iter_mut().zip(shares) {
                *plain = bits as usize & ((1 << self.plain_bits) - 1);
                bits >>= self.plain_bits;
                packed |= (bits as usize & ((1 << share) - 1)) << filled;
                (bits, filled) = (bits >> share, filled + share);
            }
            for ((value, plain), digit) in group.iter_mut().zip(plain).zip(digits[packed]) {
                *value = self.unquantized[usize::from(digit) << self.plain_bits | plain];
            }
            self.stream >>= group_bits;
        }
    }
}

fn trits(t: u8) -> [u8; 5] {
    let (c, t3, t4) = match (t >> 2 & 7, t >> 5 & 3) {
        (7, _) => (t >> 5 << 2 | t & 3, 2, 2),
        (_, 3) => (t & 31, t >> 7, 2),
        (_, t3) => (t & 31, t3, t >> 7),
    };
    match (c & 3, c >> 2 & 3) {
        (3, t0) => [t0.min(2), c >> 4, 2, t3, t4],
        (t0, 3) => [t0, 2, 2, t3, t4],
        (t0, t1) => [t0, t1, c >> 4, t3, t4],
    }
}

fn quints(q: u8) -> [u8; 3] {
    let (c, q2) = match (q >> 1 & 3, q >> 5) {
        (3, 0) => return [4, 4, if q & 1 == 1 { 4 } else { q >> 3 }],
        (3, top) => (q & 0b11001 | (top ^ 3) << 1, 4),
        (_, top) => (q & 31, top),
    };
    if c & 7 == 5 { [c >> 3, 4, q2] } else { [c & 7, c >> 3, q2] }
}
