//! Moves whole texels between memory and lanes, touching no byte beyond them.

use jit::{Int, LANES, Mask, Ptr, Scalar};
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
    scatter_to(&at_offsets(base, offsets, mask.width()), words, mask, bytes);
}

/// The address of the texel of a lane whose number is known at run time.
pub(super) type Addresses<'a> = Box<dyn Fn(Scalar<'a>) -> Ptr<'a> + 'a>;

pub(super) fn at_offsets<'a>(base: Ptr<'a>, offsets: Int<'a>, width: usize) -> Addresses<'a> {
    let offsets = offsets.broadcast(width).to_stack();
    Box::new(move |lane| base + offsets.index(lane, 4).load_i32())
}

pub(super) fn scatter_to<'a>(address: &Addresses<'a>, words: &[Int<'a>], mask: Mask<'a>, bytes: usize) {
    let words: Vec<_> = words.iter().map(|word| word.broadcast(mask.width()).to_stack()).collect();
    mask.builder().for_each_bit(mask.bits(), |lane| {
        let texel = address(lane);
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
        copy_texel(texel, to + side * bytes, bytes);
    }
}

pub(super) fn copy_texel<'a>(from: Ptr<'a>, to: Ptr<'a>, bytes: usize) {
    for (offset, size) in pieces(bytes, 8) {
        (to + offset).store_scalar((from + offset).load_scalar(size), size);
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

/// Loads the consecutive texels of `width` parts.
pub(super) fn load_parts(address: Ptr, bytes: usize, width: usize) -> Words {
    let parts: Vec<_> = (0..width).map(|part| load_texels(address + part * LANES * bytes, bytes)).collect();
    (0..bytes.div_ceil(4)).map(|word| Int::from_fn(width, |part| parts[part][word])).collect()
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
