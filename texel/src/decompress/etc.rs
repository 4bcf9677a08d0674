//! ETC2 and EAC. Their bits are numbered as in a big-endian word, and their texels down the columns.

use std::array::from_fn;

type Color = [u8; 4];

/// "Format RGB ETC2".
pub(super) fn opaque(block: u128, texels: &mut [Color]) {
    let word = Word::of(block, 0);
    word.colors(word.bits(33, 1) == 1, true, texels);
}

/// "Format RGB ETC2 with punchthrough alpha", where the bit that chose the individual mode says opaque.
pub(super) fn punch_through(block: u128, texels: &mut [Color]) {
    let word = Word::of(block, 0);
    word.colors(true, word.bits(33, 1) == 1, texels);
}

/// "Format RGBA ETC2".
pub(super) fn with_alpha(block: u128, texels: &mut [Color]) {
    opaque(block >> 64, texels);
    let word = Word::of(block, 0);
    let (base, multiplier) = (i32::from(word.bits(56, 8)), i32::from(word.bits(52, 4)));
    let palette = word.modifiers().map(|modifier| (base + multiplier * modifier).clamp(0, 255) as u8);
    for (index, texel) in texels[..16].iter_mut().enumerate() {
        texel[3] = palette[word.channel_index(index)];
    }
}

/// "Format Unsigned R11 EAC" and its relatives: one channel or two, whichever `texels` has room for. Each
/// value of eleven bits becomes the nearest of sixteen.
pub(super) fn eac(block: u128, signed: bool, texels: &mut [u16]) {
    let channels = texels.len() / 16;
    for channel in 0..channels {
        let word = Word::of(block, channel);
        let (base, multiplier) = (word.bits(56, 8), (8 * i32::from(word.bits(52, 4))).max(1));
        let palette = word.modifiers().map(|modifier| {
            if signed {
                let value = (8 * i32::from(base as i8).max(-127) + multiplier * modifier).clamp(-1023, 1023);
                ((value * 32767 + 511 * value.signum()) / 1023) as u16
            } else {
                let value = (8 * i32::from(base) + 4 + multiplier * modifier).clamp(0, 2047);
                ((value * 65535 + 1023) / 2047) as u16
            }
        });
        for index in 0..16 {
            texels[index * channels + channel] = palette[word.channel_index(index)];
        }
    }
}

/// The number by which a block knows the texel that has this place row by row.
fn down_the_columns(index: usize) -> usize {
    index % 4 * 4 + index / 4
}

/// An opaque colour from channels of 4 bits.
fn from_nibbles([r, g, b]: [u8; 3]) -> Color {
    [r * 17, g * 17, b * 17, 255]
}

fn lighter(color: Color, by: u8) -> Color {
    from_fn(|channel| color[channel].saturating_add([by, by, by, 0][channel]))
}

fn darker(color: Color, by: u8) -> Color {
    from_fn(|channel| color[channel].saturating_sub([by, by, by, 0][channel]))
}

/// Of the T and H modes.
const DISTANCES: [u8; 8] = [3, 6, 11, 16, 23, 32, 41, 64];

/// Eight bytes of a block.
#[derive(Clone, Copy)]
struct Word(u64);

impl Word {
    fn of(block: u128, half: usize) -> Word {
        Word(((block >> (64 * half)) as u64).swap_bytes())
    }

    fn bits(self, lowest: usize, count: u32) -> u8 {
        (self.0 >> lowest & ((1 << count) - 1)) as u8
    }

    fn colors(self, differential: bool, opaque: bool, texels: &mut [Color]) {
        let first = [59, 51, 43].map(|lowest| self.bits(lowest, 5));
        let second: [u8; 3] = from_fn(|channel| {
            first[channel].wrapping_add_signed((self.bits(56 - 8 * channel, 3) << 5) as i8 >> 5)
        });
        let widened = |[r, g, b]: [u8; 3]| [r << 3 | r >> 2, g << 3 | g >> 2, b << 3 | b >> 2, 255];
        let individual = |lowest: usize| from_nibbles([16, 8, 0].map(|above| self.bits(lowest + above, 4)));
        // The modes that ETC2 adds hide where a difference leaves the range of five bits.
        let mut palettes = match second {
            _ if !differential => self.subblocks([individual(44), individual(40)], opaque),
            [32..=255, _, _] => [self.t_mode(); 2],
            [_, 32..=255, _] => [self.h_mode(); 2],
            [_, _, 32..=255] => return self.planar(texels),
            _ => self.subblocks([widened(first), widened(second)], opaque),
        };
        if !opaque {
            (palettes[0][2], palettes[1][2]) = ([0; 4], [0; 4]);
        }
        let in_second: usize = if self.bits(32, 1) == 1 { 0xcccc } else { 0xff00 };
        for (index, texel) in texels[..16].iter_mut().enumerate() {
            let place = down_the_columns(index);
            *texel = palettes[in_second >> place & 1]
                [usize::from(self.bits(16 + place, 1) << 1 | self.bits(place, 1))];
        }
    }

    #[inline(always)]
    fn subblocks(self, bases: [Color; 2], opaque: bool) -> [[Color; 4]; 2] {
        const MODIFIERS: [[u8; 2]; 8] =
            [[2, 8], [5, 17], [9, 29], [13, 42], [18, 60], [24, 80], [33, 106], [47, 183]];
        from_fn(|half| {
            let (base, [small, large]) = (bases[half], MODIFIERS[usize::from(self.bits(37 - 3 * half, 3))]);
            [
                lighter(base, if opaque { small } else { 0 }),
                lighter(base, large),
                darker(base, small),
                darker(base, large),
            ]
        })
    }

    fn t_mode(self) -> [Color; 4] {
        let first =
            from_nibbles([self.bits(59, 2) << 2 | self.bits(56, 2), self.bits(52, 4), self.bits(48, 4)]);
        let second = from_nibbles([44, 40, 36].map(|lowest| self.bits(lowest, 4)));
        let distance = DISTANCES[usize::from(self.bits(34, 2) << 1 | self.bits(32, 1))];
        [first, lighter(second, distance), second, darker(second, distance)]
    }

    fn h_mode(self) -> [Color; 4] {
        let (green, blue) =
            (self.bits(56, 3) << 1 | self.bits(52, 1), self.bits(51, 1) << 3 | self.bits(47, 3));
        let first = from_nibbles([self.bits(59, 4), green, blue]);
        let second = from_nibbles([43, 39, 35].map(|lowest| self.bits(lowest, 4)));
        let by =
            DISTANCES[usize::from(self.bits(34, 1) << 2 | self.bits(32, 1) << 1 | u8::from(first >= second))];
        [lighter(first, by), darker(first, by), lighter(second, by), darker(second, by)]
    }

    fn planar(self, texels: &mut [Color]) {
        let widened =
            |r: u8, g: u8, b: u8| [r << 2 | r >> 4, g << 1 | g >> 6, b << 2 | b >> 4, 255].map(i16::from);
        let origin = widened(
            self.bits(57, 6),
            self.bits(56, 1) << 6 | self.bits(49, 6),
            self.bits(48, 1) << 5 | self.bits(43, 2) << 3 | self.bits(39, 3),
        );
        let right = widened(self.bits(34, 5) << 1 | self.bits(32, 1), self.bits(25, 7), self.bits(19, 6));
        let below = widened(self.bits(13, 6), self.bits(6, 7), self.bits(0, 6));
        for (texel, index) in texels[..16].iter_mut().zip(0..16) {
            *texel = from_fn(|c| {
                let rise = index % 4 * (right[c] - origin[c]) + index / 4 * (below[c] - origin[c]);
                (origin[c] + ((rise + 2) >> 2)).clamp(0, 255) as u8
            });
        }
    }

    /// Of a word that holds one channel: which of the modifiers a texel has.
    fn channel_index(self, texel: usize) -> usize {
        self.bits(45 - 3 * down_the_columns(texel), 3).into()
    }

    fn modifiers(self) -> [i32; 8] {
        /// The negative modifiers; each positive one is its complement.
        const MODIFIERS: [[i32; 4]; 16] = [
            [-3, -6, -9, -15],
            [-3, -7, -10, -13],
            [-2, -5, -8, -13],
            [-2, -4, -6, -13],
            [-3, -6, -8, -12],
            [-3, -7, -9, -11],
            [-4, -7, -8, -11],
            [-3, -5, -8, -11],
            [-2, -6, -8, -10],
            [-2, -5, -8, -10],
            [-2, -4, -8, -10],
            [-2, -5, -7, -10],
            [-3, -4, -7, -10],
            [-1, -2, -3, -10],
            [-4, -6, -8, -9],
            [-3, -5, -7, -9],
        ];
        let negative = MODIFIERS[usize::from(self.bits(48, 4))];
        from_fn(|index| if index < 4 { negative[index] } else { !negative[index - 4] })
    }
}
