//! Moves whole texels between memory and lanes, touching no byte beyond them.

use jit::{Int, Mask, Ptr};
use smallvec::SmallVec;

/// The 32-bit words of one texel in each lane, lowest first. A texel of under four bytes lies in the
/// low bits of its word.
pub type Words<'a> = SmallVec<[Int<'a>; 4]>;

/// Splits a texel into accesses of at most `largest` bytes: their offsets and sizes.
fn pieces(bytes: usize, largest: usize) -> impl Iterator<Item = (usize, usize)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let size = (1 << (bytes - offset).checked_ilog2()?).min(largest);
        offset += size;
        Some((offset - size, size))
    })
}

fn consecutive_offsets<'a>(address: Ptr<'a>, bytes: usize) -> Int<'a> {
    address.builder().ints(std::array::from_fn(|lane| (lane * bytes) as i32))
}

/// Loads a texel of `bytes` bytes from each lane's offset. Every lane is read.
pub fn gather_texels<'a>(base: Ptr<'a>, offsets: Int<'a>, bytes: usize) -> Words<'a> {
    let mut words = Words::new();
    for (offset, size) in pieces(bytes, 16) {
        let base = base + offset;
        match size {
            16 => words.extend(base.gather_words::<4>(offsets)),
            8 => words.extend(base.gather_words::<2>(offsets)),
            4 => words.push(base.gather(offsets)),
            _ if offset % 4 == 0 => words.push(base.gather_narrow(offsets, size)),
            _ => words[offset / 4] |= base.gather_narrow(offsets, size) << (offset % 4 * 8),
        }
    }
    words
}

/// Stores the texel of each lane in the mask at its offset, lowest lane first.
pub fn scatter_texels<'a>(base: Ptr<'a>, offsets: Int<'a>, words: &[Int<'a>], mask: Mask<'a>, bytes: usize) {
    let width = mask.width();
    let offsets = offsets.broadcast(width).to_stack();
    let words: Vec<_> = words.iter().map(|word| word.broadcast(width).to_stack()).collect();
    base.builder().for_each_bit(mask.bits(), |lane| {
        let texel = base + offsets.index(lane, 4).load_i32();
        for (offset, size) in pieces(bytes, 4) {
            let piece = (words[offset / 4].index(lane, 4) + offset % 4).load_scalar(size);
            (texel + offset).store_scalar(piece, size);
        }
    });
}

/// Puts two texels side by side, in at least four bytes.
pub(super) fn copy_pair<'a>(from: [Ptr<'a>; 2], to: Ptr<'a>, bytes: usize) {
    // The processor forwards one store to the load that follows, but not two.
    if matches!(bytes, 1 | 2 | 4) {
        let [left, right] = from.map(|texel| texel.load_scalar(bytes).zero_extend());
        return to.store_scalar(left | right << (8 * bytes), (2 * bytes).max(4));
    }
    for (side, texel) in from.into_iter().enumerate() {
        for (offset, size) in pieces(bytes, 8) {
            (to + (side * bytes + offset)).store_scalar((texel + offset).load_scalar(size), size);
        }
    }
}

/// Loads eight consecutive texels into one part.
pub fn load_texels(address: Ptr, bytes: usize) -> Words {
    match bytes {
        1 | 2 | 4 => Words::from_slice(&[address.load_widened(bytes, false)]),
        8 => Words::from_slice(&Int::split_longs([address.load(), (address + 32).load()])),
        _ => gather_texels(address, consecutive_offsets(address, bytes), bytes),
    }
}

/// Loads two quads that lie side by side, from four texels of 4, 8 or 16 bytes in each of two rows.
pub(super) fn load_quads<'a>([top, bottom]: [Ptr<'a>; 2], bytes: usize) -> Words<'a> {
    match bytes {
        4 => Words::from_slice(&[top.load_halves::<jit::kind::I32>(bottom).permute64([0, 2, 1, 3])]),
        8 => [[0, 2, 0, 2], [1, 3, 1, 3]]
            .into_iter()
            .map(|words| Int::shuffle_with(top.load(), bottom.load(), words))
            .collect(),
        _ => Words::from(Int::transpose(
            [top, top + 16, bottom, bottom + 16].map(|left| left.load_halves(left + 32)),
        )),
    }
}

/// Stores eight consecutive texels from one part. Bits of the words beyond a texel must be zero.
pub fn store_texels<'a>(address: Ptr<'a>, words: &[Int<'a>], bytes: usize) {
    let shorts = || words[0].pack_unsigned(words[0]).permute64([0, 2, 0, 2]);
    match bytes {
        1 => address.store_low(shorts().pack_unsigned(shorts()), 8),
        2 => address.store_low(shorts(), 16),
        4 => address.store(words[0]),
        8 => {
            let [low, high] = Int::join_longs([words[0], words[1]]);
            address.store(low);
            (address + 32).store(high);
        }
        16 => {
            for (index, texels) in
                Int::transpose([words[0], words[1], words[2], words[3]]).into_iter().enumerate()
            {
                (address + 16 * index).store_halves(address + 16 * (index + 4), texels);
            }
        }
        _ => scatter_texels(
            address,
            consecutive_offsets(address, bytes),
            words,
            address.builder().mask(true),
            bytes,
        ),
    }
}
