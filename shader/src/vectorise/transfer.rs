//! Moves up to 16 bytes for each lane between memory and vectors, where every lane's address is valid.

use jit::{Int, LANES, Ptr, kind};

use super::patterns::Steps;
use crate::ir::Access;

/// The lanes in half a vector.
const QUAD: usize = LANES / 2;

/// Consecutive bytes of each lane. Those past the end of an access are unspecified.
pub(super) type Words<'a> = [Int<'a>; 4];

/// The address of each lane, counted through all parts.
pub(super) type Addresses<'a, 'f> = &'f dyn Fn(usize) -> Ptr<'a>;

pub(super) fn words_of<'a>(bytes: usize, word: impl Fn(usize) -> Int<'a>) -> Words<'a> {
    let mut words = [word(0); 4];
    (1..bytes.div_ceil(4)).for_each(|index| words[index] = word(index));
    words
}

fn low_bits(bytes: usize) -> u32 {
    u32::MAX >> (32 - 8 * bytes)
}

/// The element of `bytes` that starts at byte `at`.
pub(super) fn unpack<'a>(words: &Words<'a>, at: usize, bytes: usize) -> Int<'a> {
    let shifted = words[at / 4] >> (at % 4 * 8);
    if at % 4 + bytes == 4 { shifted } else { shifted & low_bits(bytes) }
}

pub(super) fn pack<'a>(access: Access, elements: &[Int<'a>]) -> Words<'a> {
    let bytes = usize::from(access.bytes);
    words_of(access.span(), |word| {
        let placed = elements.iter().skip(4 * word / bytes).take(4 / bytes).zip((0..).step_by(8 * bytes));
        let placed = placed.map(|(&element, shift): (_, usize)| (element & low_bits(bytes)) << shift);
        placed.reduce(|all, next| all | next).expect("a word has an element")
    })
}

pub(super) fn load_each<'a>(bytes: usize, width: usize, address: Addresses<'a, '_>) -> Words<'a> {
    let narrow = |at: usize, bytes: usize| {
        Int::from_fn(width, |part| {
            let lane = |lane| (address(part * LANES + lane) + at).load_repeated::<kind::I32>(bytes);
            (1..LANES).fold(lane(0), |lanes, index| lanes.blend(lane(index), 1 << index))
        })
    };
    if bytes == 16 {
        return Int::load_lanes(width, address);
    }
    let pair = (bytes >= 8).then(|| Int::load_lanes::<2>(width, address));
    words_of(bytes, |word| match (pair, bytes - 4 * word) {
        (Some(pair), _) if word < 2 => pair[word],
        (_, 4..) => Int::load_lanes::<1>(width, &|lane| address(lane) + 4 * word)[0],
        (_, 3) => narrow(4 * word, 2) & 0xffff | narrow(4 * word + 2, 1) << 16,
        (_, rest) => narrow(4 * word, rest),
    })
}

/// Whether [`load_dense`] serves lanes this far apart, by reading all that lies between them.
pub(super) fn is_dense(stride: i32, bytes: usize) -> bool {
    matches!(stride, 1 | 2 | 4 | 8) && (bytes <= stride as usize || (stride == 4 && bytes.is_multiple_of(4)))
}

pub(super) fn load_dense<'a>(bytes: usize, stride: usize, starts: &[Ptr<'a>]) -> Words<'a> {
    words_of(bytes, |word| {
        Int::from_fn(starts.len(), |part| {
            if stride < 8 {
                return (starts[part] + 4 * word).load_widened(stride, false);
            }
            let [low, high] = [0, 32].map(|at| (starts[part] + at).load::<kind::I32>());
            low.shuffle_with(high, [0, 2, 0, 2].map(|lane| lane + word as u8)).permute64([0, 2, 1, 3])
        })
    })
}

/// Serves lanes that lie close together, by one load for each four and a shuffle for each word. It reads between the
/// lanes, but not around them.
pub(super) fn load_shuffled<'a>(bytes: usize, steps: Steps, starts: &[Ptr<'a>]) -> Option<Words<'a>> {
    let extent = |steps: &[i32]| Some(*steps.iter().min()?..*steps.iter().max()? + bytes as i32);
    let (all, quads) = (extent(&steps)?, [extent(&steps[..QUAD])?, extent(&steps[QUAD..])?]);
    let length = 1 << all.len().min(16).ilog2();
    if quads.iter().any(|quad| quad.len() > length)
        || quads.iter().all(|quad| quad.len() == bytes) && bytes >= 4
    {
        return None;
    }
    let firsts = quads.map(|quad| quad.start.min(all.end - length as i32));
    let loaded = Int::from_fn(starts.len(), |part| match firsts.map(|first| starts[part] + first) {
        [low, high] if length == 16 => low.load_halves(high),
        [low, high] => {
            low.load_repeated::<kind::I32>(length).blend(high.load_repeated::<kind::I32>(length), 0xf0)
        }
    });
    Some(words_of(bytes, |word| {
        let index = |at: usize| ((steps[at / 4] - firsts[at / 16]) as usize + 4 * word + at % 4) as u8 % 16;
        loaded.shuffle_bytes(loaded.builder().bytes(std::array::from_fn(index)))
    }))
}

/// Serves lanes that share few addresses, by reading each of those once.
pub(super) fn load_repeating<'a>(bytes: usize, steps: Steps, starts: &[Ptr<'a>]) -> Option<Words<'a>> {
    let distinct = || (0..LANES).filter(|&lane| !steps[..lane].contains(&steps[lane]));
    if bytes % 4 == 3 || distinct().count() * bytes.div_ceil(4) > LANES {
        return None;
    }
    let sharing = |lane: usize| (0..LANES).map(|other| u8::from(steps[other] == steps[lane]) << other).sum();
    Some(words_of(bytes, |word| {
        Int::from_fn(starts.len(), |part| {
            let load = |lane: usize| -> Int<'a> {
                (starts[part] + steps[lane] + 4 * word).load_repeated((bytes - 4 * word).min(4))
            };
            distinct().skip(1).fold(load(0), |lanes, lane| lanes.blend(load(lane), sharing(lane)))
        })
    }))
}

/// Serves 16 bytes where each quad's lanes share two addresses, in the same way.
pub(super) fn load_two_in_each_quad<'a>(bytes: usize, steps: Steps, starts: &[Ptr<'a>]) -> Option<Words<'a>> {
    let second = (1..QUAD).find(|&lane| steps[lane] != steps[0]).filter(|_| bytes == 16)?;
    let sources: [usize; QUAD] = std::array::from_fn(|lane| if steps[lane] == steps[0] { 0 } else { second });
    if (0..LANES).any(|lane| steps[lane] != steps[lane / QUAD * QUAD + sources[lane % QUAD]]) {
        return None;
    }
    let [a, b] = [0, second].map(|lane| {
        Int::from_fn(starts.len(), |part| {
            (starts[part] + steps[lane]).load_halves(starts[part] + steps[lane + QUAD])
        })
    });
    // The first shuffle gives each quad `a a b b`.
    let order = std::array::from_fn(|lane| lane as u8 % 2 + if sources[lane] == 0 { 0 } else { 2 });
    Some(words_of(bytes, |word| a.shuffle_with(b, [word as u8; 4]).shuffle(order)))
}

/// Lanes write in order, so the highest wins a collision.
pub(super) fn store_each<'a>(bytes: usize, words: &Words<'a>, part: usize, address: Addresses<'a, '_>) {
    let words = words.map(|word| word.part(part));
    let place = |lane: usize| address(part * LANES + lane);
    if bytes == 16 {
        let rows = Int::transpose(words);
        (0..4).for_each(|row| place(row).store_low(rows[row], 16));
        return (0..4).for_each(|row| place(row + 4).store_low(rows[row].high_half(), 16));
    }
    let pairs = [words[0].zip_low(words[1]), words[0].zip_high(words[1])];
    for lane in 0..LANES {
        let mut at = 0;
        if bytes >= 8 {
            place(lane).store_scalar(pairs[lane / 2 % 2].as_long().extract(lane / 4 * 2 + lane % 2), 8);
            at = 8;
        }
        while at < bytes {
            let length = 1 << (bytes - at).min(4).ilog2();
            (place(lane) + at).store_scalar(words[at / 4].extract(lane) >> (at % 4 * 8), length);
            at += length;
        }
    }
}

/// Stores one subgroup's lanes of 1, 2, 4 or 8 bytes, one after the other.
pub(super) fn store_dense<'a>(bytes: usize, words: &Words<'a>, part: usize, start: Ptr<'a>) {
    let (first, second) = (words[0].part(part), words[1].part(part));
    match bytes {
        4 => start.store(first),
        8 => {
            start.store_halves(start + 32, first.zip_low(second));
            (start + 16).store_halves(start + 48, first.zip_high(second));
        }
        _ => {
            let packed =
                first.shuffle_bytes_by(std::array::from_fn(|at| (at / bytes * 4 + at % bytes) as u8 % 16));
            let order = if bytes == 1 { [0, 4, 0, 0, 0, 0, 0, 0] } else { [0, 1, 4, 5, 0, 0, 0, 0] };
            start.store_low(packed.permute(start.builder().ints(order)), LANES * bytes);
        }
    }
}
