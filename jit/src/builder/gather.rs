//! Accesses with an address for each lane.
//!
//! They are made of broadcast loads and blends, which beat the gather instructions on AMD CPUs and on Intel
//! ones with current microcode, and which read a whole texel pair or vertex attribute at once.

use super::{Int, Kind, Long, Mask, Ptr, Scalar, Wide};
use crate::LANES;

/// The address of each lane, counted through all parts.
type Addresses<'a, 'f> = &'f dyn Fn(usize) -> Ptr<'a>;

impl<'a> Ptr<'a> {
    /// Loads 4 bytes from each lane's unsigned byte offset. Every lane is read.
    pub fn gather<K: Kind>(self, offsets: Int<'a>) -> Wide<'a, K> {
        self.gather_scaled(offsets, 1)
    }

    /// Loads 4 bytes from `index * stride` for each lane, as from a table. Strides 1, 2, 4 and 8 are free.
    pub fn gather_scaled<K: Kind>(self, indices: Int<'a>, stride: usize) -> Wide<'a, K> {
        let base = self.settled();
        let [words] = Int::load_lanes(indices.width(), &|lane| base.index(indices.extract(lane), stride));
        words.cast()
    }

    /// Loads `N` (1, 2 or 4) consecutive 32-bit words from each lane's unsigned byte offset, and gives one
    /// value for each word. Gathers with the same offsets share the work of taking them apart.
    pub fn gather_words<const N: usize>(self, offsets: Int<'a>) -> [Int<'a>; N] {
        let base = self.settled();
        Int::load_lanes(offsets.width(), &|lane| base + offsets.extract(lane))
    }

    /// Loads 8 bytes from each lane's offset and leaves them whole: lanes `0 1 | 4 5`, and `2 3 | 6 7`.
    /// That is the order of `zip_low` and `zip_high` on 32-bit lanes.
    pub fn gather_pairs(self, offsets: Int<'a>) -> [Long<'a>; 2] {
        let base = self.settled();
        let address = |lane| base + offsets.extract(lane);
        let parts: Vec<_> = (0..offsets.width()).map(|part| load_pairs(part * LANES, &address)).collect();
        [0, 1].map(|pair| Long::from_fn(parts.len(), |part| parts[part][pair].cast()))
    }

    /// Loads 1, 2 or 4 bytes, and no more, from each lane's offset, and extends them with zeros.
    pub fn gather_narrow(self, offsets: Int<'a>, bytes: usize) -> Int<'a> {
        let base = self.settled();
        let address = |lane| base + offsets.extract(lane);
        let repeated = Int::from_fn(offsets.width(), |part| load_words(part * LANES, bytes, &address));
        repeated & (u32::MAX >> (32 - 8 * bytes))
    }

    /// Stores the low 1, 2 or 4 bytes of each lane in the mask at its offset, lowest lane first.
    pub fn scatter<K: Kind>(self, offsets: Int<'a>, value: Wide<'a, K>, mask: Mask<'a>, bytes: usize) {
        let (base, value) = (self.settled(), value.as_int());
        let width = offsets.width().max(value.width()).max(mask.width());
        if mask.constant() == Some(true) {
            for lane in 0..width * LANES {
                (base + offsets.extract(lane)).store_scalar(value.extract(lane), bytes);
            }
            return;
        }
        let (offsets, values) = (offsets.broadcast(width).to_stack(), value.broadcast(width).to_stack());
        self.builder().for_each_bit(mask.broadcast(width).bits(), |lane: Scalar<'a>| {
            (base + offsets.index(lane, 4).load_i32()).store_scalar(values.index(lane, 4).load_i32(), bytes);
        });
    }
}

impl<'a, K: Kind> Wide<'a, K> {
    /// Copies the value to a new stack slot, where lanes can be indexed at run time.
    pub fn to_stack(self) -> Ptr<'a> {
        let slot = self.builder.stack_slot(32 * self.width());
        slot.store(self);
        slot
    }
}

impl<'a> Int<'a> {
    /// Loads `N` (1, 2 or 4) consecutive words from `address(lane)` for each lane of `width` parts.
    pub fn load_lanes<const N: usize>(width: usize, address: Addresses<'a, '_>) -> [Self; N] {
        let parts: Vec<_> = (0..width).map(|part| load_part(part * LANES, N, address)).collect();
        std::array::from_fn(|word| Int::from_fn(width, |part| parts[part][word]))
    }
}

/// Gives the first `words` entries; the others repeat them.
fn load_part<'a>(first: usize, words: usize, address: Addresses<'a, '_>) -> [Int<'a>; 4] {
    match words {
        1 => [load_words(first, 4, address); 4],
        2 => {
            let [a, b] = load_pairs(first, address);
            let (even, odd) = (a.shuffle_with(b, [0, 2, 0, 2]), a.shuffle_with(b, [1, 3, 1, 3]));
            [even, odd, even, odd]
        }
        4 => Int::transpose(std::array::from_fn(|row| {
            address(first + row).load_low(16).halves(address(first + row + 4).load_low::<_>(16), [0, 2])
        })),
        _ => panic!("a lane loads 1, 2 or 4 words, not {words}"),
    }
}

fn load_words<'a>(first: usize, bytes: usize, address: Addresses<'a, '_>) -> Int<'a> {
    let load = |lane| -> Int<'a> { address(first + lane).load_repeated(bytes) };
    let quad = |start: usize| {
        (start + 1..start + 4).fold(load(start), |words, lane| words.blend(load(lane), 1 << lane))
    };
    quad(0).blend(quad(4), 0xf0)
}

fn load_pairs<'a>(first: usize, address: Addresses<'a, '_>) -> [Int<'a>; 2] {
    [first, first + 2].map(|start| {
        let places = [(1, start + 1), (2, start + 4), (3, start + 5)];
        let low = address(start).load_repeated(8);
        places.into_iter().fold(low, |pairs, (place, lane)| address(lane).load_into(pairs, 8, place))
    })
}
