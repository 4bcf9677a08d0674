//! Decoded blocks of the formats that are too intricate for lane code: BC6H, BC7, ETC2, EAC and ASTC.
//!
//! Each thread has a small direct-mapped cache for each format that it meets. A block is found by its
//! bits and not by its address, so no write to an image, by whatever route, can leave an entry stale.

use std::cell::RefCell;

use jit::{Import, Int, LANES, Ptr, Type};
use texel::{BlockDecoder, Format};

use super::{Words, memory};

pub(super) static READ_TEXELS: Import = Import::new(
    "read_compressed_texels",
    &[Type::I32, Type::I64, Type::I64, Type::I64, Type::I32, Type::I64],
    None,
    read_texels as *const (),
);

/// The texels at `places`, each the offset of a block from `base` and the number of a texel in it.
pub(super) fn read<'a>(
    format: Format,
    base: Ptr<'a>,
    places: &[(Int<'a>, Int<'a>)],
    width: usize,
) -> Vec<Words<'a>> {
    let (b, bytes) = (base.builder(), texel_bytes(format));
    let count = places.len() * width * LANES;
    let [offsets, numbers, texels] = [4, 4, bytes].map(|size| b.stack_slot(count * size));
    let first_lane = |place: usize, part: usize| (place * width + part) * LANES;
    for (place, (offset, number)) in places.iter().enumerate() {
        (offsets + 4 * first_lane(place, 0)).store(offset.broadcast(width));
        (numbers + 4 * first_lane(place, 0)).store(number.broadcast(width));
    }
    let [base, offsets, numbers] = [base, offsets, numbers].map(Ptr::address);
    b.call(
        &READ_TEXELS,
        &[b.u32(format as u32), base, offsets, numbers, b.u32(count as u32), texels.address()],
    );
    let words = |place| {
        let load = |part| memory::load_texels(texels + bytes * first_lane(place, part), bytes);
        let parts: Vec<_> = (0..width).map(load).collect();
        (0..bytes.div_ceil(4)).map(|word| Int::from_fn(width, |part| parts[part][word])).collect()
    };
    (0..places.len()).map(words).collect()
}

fn texel_bytes(format: Format) -> usize {
    format.decoded().unwrap_or(format).bytes() as usize
}

/// The arguments of one call.
struct Request<'r> {
    base: *const u8,
    offsets: &'r [u32],
    numbers: &'r [u32],
    texels: *mut u8,
}

/// A slot is the bits of a block, in this many words, and then its texels.
const TAG_WORDS: usize = 2;
/// A cache holds the blocks under a few tiles, and fits beside them in a core's second-level cache.
const CACHE_WORDS: usize = (256 << 10) / 8;
/// With fewer, the largest blocks would too often displace their neighbours.
const MIN_SLOTS: usize = 256;

struct Cache<Memory> {
    decoder: BlockDecoder,
    block_bytes: usize,
    texel_bytes: usize,
    slot_words: usize,
    /// Leaves as many bits of a hash as number the slots.
    shift: u32,
    memory: Memory,
}

thread_local! {
    /// By format.
    static CACHES: RefCell<Vec<Option<Cache<Vec<u64>>>>> = const { RefCell::new(Vec::new()) };
}

impl Cache<Vec<u64>> {
    /// `None` if memory is short.
    #[cold]
    fn add_to(caches: &mut Vec<Option<Self>>, format: Format) -> Option<()> {
        let slot_words = TAG_WORDS + BlockDecoder::new(format)?.words();
        let words = slot_words * (1 << (CACHE_WORDS / slot_words).ilog2()).max(MIN_SLOTS);
        let mut memory = Vec::new();
        memory.try_reserve_exact(words).ok()?;
        memory.resize(words, 0);
        caches.try_reserve_exact(Format::ALL.len() - caches.len()).ok()?;
        caches.resize_with(Format::ALL.len(), || None);
        caches[format as usize] = Cache::new(format, memory);
        Some(())
    }
}

impl<Memory: AsMut<[u64]>> Cache<Memory> {
    /// `memory` is zeros, with room for at least two slots.
    fn new(format: Format, mut memory: Memory) -> Option<Self> {
        let decoder = BlockDecoder::new(format)?;
        let slot_words = TAG_WORDS + decoder.words();
        let shift = u64::BITS - (memory.as_mut().len() / slot_words).ilog2();
        // Every tag now names the block of zeros, but only the first slot is ever asked for it.
        decoder.decode(0, &mut memory.as_mut()[TAG_WORDS..]);
        let (block_bytes, texel_bytes) = (format.bytes() as usize, texel_bytes(format));
        Some(Cache { decoder, block_bytes, texel_bytes, slot_words, shift, memory })
    }

    /// # Safety
    /// As for [`read_texels`], with this cache's format.
    unsafe fn serve(&mut self, request: &Request) {
        // SAFETY: the caller's promise, and the types have the format's sizes.
        unsafe {
            match (self.block_bytes, self.texel_bytes) {
                (8, 2) => self.serve_as::<u64, u16>(request),
                (8, _) => self.serve_as::<u64, u32>(request),
                (_, 4) => self.serve_as::<u128, u32>(request),
                _ => self.serve_as::<u128, u64>(request),
            }
        }
    }

    /// # Safety
    /// As for [`Self::serve`]. The types must be as large as the format's blocks and texels.
    unsafe fn serve_as<Block: Into<u128>, Texel: Copy>(&mut self, request: &Request) {
        let Request { base, offsets, numbers, texels } = *request;
        let (memory, slot_words, shift) = (self.memory.as_mut(), self.slot_words, self.shift);
        for (index, (&offset, &number)) in offsets.iter().zip(numbers).enumerate() {
            // SAFETY: the offset is that of a block of the image.
            let block: u128 = unsafe { base.add(offset as usize).cast::<Block>().read_unaligned() }.into();
            let (low, high) = (block as u64, (block >> 64) as u64);
            // Multiply-shift hashing (Dietzfelbinger and others, 1997).
            let hash = low
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .wrapping_add(high.wrapping_mul(0xd6e8_feb8_6659_fd93));
            let start = (hash >> shift) as usize * slot_words;
            // SAFETY: the shift leaves the number of a slot. The texel's number is below the count that a slot
            // holds, and the caller has room for as many texels as there are offsets.
            unsafe {
                let slot = memory.get_unchecked_mut(start..start + slot_words);
                if *slot.get_unchecked(0) != low || (size_of::<Block>() > 8 && *slot.get_unchecked(1) != high)
                {
                    replace(&self.decoder, slot, block);
                }
                let texel = slot.as_ptr().add(TAG_WORDS).cast::<Texel>().add(number as usize).read();
                texels.cast::<Texel>().add(index).write_unaligned(texel);
            }
        }
    }
}

#[cold]
#[inline(never)]
fn replace(decoder: &BlockDecoder, slot: &mut [u64], block: u128) {
    let (tag, texels) = slot.split_at_mut(TAG_WORDS);
    tag.copy_from_slice(&[block as u64, (block >> 64) as u64]);
    decoder.decode(block, texels);
}

/// Copies `count` texels to `texels`.
///
/// # Safety
/// Only code that [`read`] wrote may call this, with the offsets of blocks and the numbers of texels that exist.
unsafe extern "C" fn read_texels(
    format: u32,
    base: *const u8,
    offsets: *const u32,
    numbers: *const u32,
    count: u32,
    texels: *mut u8,
) {
    // SAFETY: the caller stored that many of each.
    let [offsets, numbers] =
        [offsets, numbers].map(|list| unsafe { std::slice::from_raw_parts(list, count as usize) });
    let (index, request) = (format as usize, Request { base, offsets, numbers, texels });
    let served = CACHES.try_with(|caches| {
        let caches = &mut *caches.borrow_mut();
        if caches.get(index).is_none_or(Option::is_none) {
            Cache::add_to(caches, Format::ALL[index])?;
        }
        // SAFETY: the caller's promise.
        caches[index].as_mut().map(|cache| unsafe { cache.serve(&request) })
    });
    if served != Ok(Some(())) {
        // SAFETY: the caller's promise.
        unsafe { serve_from_the_stack(Format::ALL[index], &request) };
    }
}

/// For a thread that is short of memory, or that is ending and has lost its caches.
///
/// # Safety
/// As for [`read_texels`].
#[cold]
#[inline(never)]
unsafe fn serve_from_the_stack(format: Format, request: &Request) {
    let cache = Cache::new(format, [0; 4 * (TAG_WORDS + BlockDecoder::MAX_WORDS)]);
    // SAFETY: the caller's promise.
    unsafe { cache.expect("code is only written for formats with a decoder").serve(request) };
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Blocks come back after others have displaced them, and the first is the one that new tags name.
    #[test]
    fn both_kinds_of_cache_give_what_the_decoder_does() {
        let (format, mut rng) = (Format::BC7_UNORM_BLOCK, fastrand::Rng::with_seed(1));
        let blocks: Vec<u128> = (0..3000).map(|index| if index == 0 { 0 } else { rng.u128(..) }).collect();
        let offsets: Vec<u32> = (0..9000).map(|index| index % 3000 * 16).collect();
        let numbers: Vec<u32> = offsets.iter().map(|_| rng.u32(..16)).collect();
        let expected = offsets.iter().zip(&numbers).map(|(&offset, &number)| {
            let mut texels = [0; 8];
            BlockDecoder::new(format).unwrap().decode(blocks[offset as usize / 16], &mut texels);
            bytemuck::cast::<_, [u32; 16]>(texels)[number as usize]
        });
        let (base, [mut kept, mut passing]) = (blocks.as_ptr().cast(), [[0u32; 9000]; 2]);
        // SAFETY: the offsets and numbers are in range, and both arrays have room.
        unsafe {
            read_texels(
                format as u32,
                base,
                offsets.as_ptr(),
                numbers.as_ptr(),
                9000,
                kept.as_mut_ptr().cast(),
            );
            let texels = passing.as_mut_ptr().cast();
            serve_from_the_stack(format, &Request { base, offsets: &offsets, numbers: &numbers, texels });
        }
        assert!(expected.eq(kept) && kept == passing);
    }
}
