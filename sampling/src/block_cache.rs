//! Decoded blocks of the formats that are too intricate for lane code: BC6H, BC7, ETC2, EAC and ASTC.
//!
//! Each thread has a small direct-mapped cache for each format that it meets. Where a block lies only picks
//! its slot. The tag is the block's own bits, which every read compares with the image's, so no write to an
//! image, by whatever route, can leave a slot stale.

use std::cell::RefCell;

use jit::{Import, Int, LANES, Mask, Ptr, Type};
use texel::{BlockDecoder, Format};

use super::{Words, memory};

/// A slot is the bits of a block, in this many 64-bit words, and then its texels.
const TAG_WORDS: usize = 2;
/// A cache holds the blocks under a few tiles, and fits beside them in a core's second-level cache.
const CACHE_WORDS: usize = (256 << 10) / 8;
/// With fewer, the largest blocks would too often displace each other.
const MIN_SLOTS: usize = 256;
/// Blocks of one slice that are less than this many texels apart across, and near each other down, never share
/// a slot.
pub(crate) const CACHED_WIDTH: u32 = 256;

/// What lane code and the host agree on about the cache of a format.
#[derive(Clone, Copy)]
struct Shape {
    decoder: BlockDecoder,
    block_bytes: usize,
    texel_bytes: usize,
    slot_words: usize,
    /// A power of two.
    slots: usize,
}

impl Shape {
    fn of(format: Format) -> Shape {
        let (decoder, decoded) =
            BlockDecoder::new(format).zip(format.decoded()).expect("the format has a decoder");
        let slot_words = TAG_WORDS + decoder.words();
        let slots = (1 << (CACHE_WORDS / slot_words).ilog2()).max(MIN_SLOTS);
        Shape {
            decoder,
            block_bytes: format.bytes() as usize,
            texel_bytes: decoded.bytes() as usize,
            slot_words,
            slots,
        }
    }
}

/// Where a texel lies.
pub(super) struct Place<'a> {
    /// Of its block's slice, and of the block, from the base of the view.
    pub slice_offset: Int<'a>,
    pub offset: Int<'a>,
    /// Of the block in the slice.
    pub row: Int<'a>,
    pub column: Int<'a>,
    /// Its number in the block.
    pub texel: Int<'a>,
}

/// The reads of one subgroup at one place, as offsets in bytes.
#[repr(C)]
struct Reads {
    /// In the image.
    blocks: [u32; LANES],
    /// These two are in the cache.
    slots: [u32; LANES],
    texels: [u32; LANES],
}

pub static READ_TEXELS: Import = Import::new(
    "read_compressed_texels",
    &[Type::I32, Type::I64, Type::I64, Type::I32, Type::I64],
    None,
    read_texels as *const (),
);

/// The texel at each place.
pub(super) fn read<'a>(
    format: Format,
    base: Ptr<'a>,
    places: &[Place<'a>],
    mask: Mask<'a>,
) -> Vec<Words<'a>> {
    let (b, width, shape) = (base.builder(), mask.width(), Shape::of(format));
    let (count, bytes) = (places.len() * width, shape.texel_bytes);
    let [reads, texels] = [size_of::<Reads>(), LANES * bytes].map(|size| b.stack_slot(count * size));
    // A linear filter reaches a block further on each side.
    let slots_per_row = (CACHED_WIDTH / format.info().block[0] + 2) | 1;
    // Lanes that do not matter may be anywhere, and must not cost a block each. They follow one that does.
    let lanes = Int::from_fn(width, |part| {
        mask.part(part).select(b.lane_indices(1), b.int(0) + mask.part(part).bits().trailing_zeros())
    });
    for (index, place) in places.iter().enumerate() {
        // Slices start at slots that are scattered by Fibonacci hashing.
        let first =
            ((place.slice_offset + base.address().truncate()) * 0x9e37_79b9u32) >> (32 - shape.slots.ilog2());
        let number = (first + place.row * slots_per_row + place.column) & (shape.slots as u32 - 1);
        let [block, slot] =
            [place.offset, number * (8 * shape.slot_words) as u32].map(|offset| offset.permute(lanes));
        let texel = slot + ((place.texel << bytes.ilog2()) + (8 * TAG_WORDS) as u32);
        for part in 0..width {
            for (field, offsets) in [block, slot, texel].into_iter().enumerate() {
                (reads + ((index * width + part) * size_of::<Reads>() + field * 4 * LANES))
                    .store(offsets.part(part));
            }
        }
    }
    b.call(
        &READ_TEXELS,
        &[b.u32(format as u32), base.address(), reads.address(), b.u32(count as u32), texels.address()],
    );
    (0..places.len())
        .map(|index| memory::load_parts(texels + index * width * LANES * bytes, bytes, width))
        .collect()
}

struct Cache {
    shape: Shape,
    memory: Vec<u64>,
}

thread_local! {
    /// By format.
    static CACHES: RefCell<Vec<Option<Cache>>> = const { RefCell::new(Vec::new()) };
}

/// `None` if memory is short.
#[cold]
fn add_cache(caches: &mut Vec<Option<Cache>>, format: Format) -> Option<()> {
    caches.try_reserve_exact(Format::ALL.len() - caches.len()).ok()?;
    caches.resize_with(Format::ALL.len(), || None);
    let (shape, mut memory) = (Shape::of(format), Vec::new());
    memory.try_reserve_exact(shape.slots * shape.slot_words).ok()?;
    // No slot is ever empty, since every tag names some block.
    memory.resize(shape.slot_words, 0);
    replace(&shape.decoder, &mut memory, 0);
    (1..shape.slots).for_each(|_| memory.extend_from_within(..shape.slot_words));
    caches[format as usize] = Some(Cache { shape, memory });
    Some(())
}

#[cold]
#[inline(never)]
fn replace(decoder: &BlockDecoder, slot: &mut [u64], block: u128) {
    let (tag, texels) = slot.split_at_mut(TAG_WORDS);
    tag.copy_from_slice(&[block as u64, (block >> 64) as u64]);
    decoder.decode(block, texels);
}

impl Shape {
    /// # Safety
    /// As for [`read_texels`], where `memory` has every slot that the reads name.
    #[inline(always)]
    unsafe fn serve(&self, memory: &mut [u64], base: *const u8, reads: &[Reads], texels: *mut u8) {
        // SAFETY: the caller's promise, and the types have the format's sizes.
        unsafe {
            match (self.block_bytes, self.texel_bytes) {
                (8, 2) => self.serve_as::<u64, u16>(memory, base, reads, texels.cast()),
                (8, _) => self.serve_as::<u64, u32>(memory, base, reads, texels.cast()),
                (_, 4) => self.serve_as::<u128, u32>(memory, base, reads, texels.cast()),
                _ => self.serve_as::<u128, u64>(memory, base, reads, texels.cast()),
            }
        }
    }

    /// Each texel is copied at once, since the next read may displace its block.
    ///
    /// # Safety
    /// As for [`Self::serve`]. The types must be as large as the format's blocks and texels.
    unsafe fn serve_as<Block: Into<u128>, Texel>(
        &self,
        memory: &mut [u64],
        base: *const u8,
        reads: &[Reads],
        texels: *mut Texel,
    ) {
        let memory = memory.as_mut_ptr();
        for (index, reads) in reads.iter().enumerate() {
            for lane in 0..LANES {
                // SAFETY: the offsets are those of a block of the image, of a slot, and of a texel in that slot.
                // The caller has room for a texel for each read.
                unsafe {
                    let block = base.add(reads.blocks[lane] as usize).cast::<Block>().read_unaligned().into();
                    let slot = memory.byte_add(reads.slots[lane] as usize);
                    if *slot != block as u64
                        || (size_of::<Block>() > 8 && *slot.add(1) != (block >> 64) as u64)
                    {
                        replace(&self.decoder, std::slice::from_raw_parts_mut(slot, self.slot_words), block);
                    }
                    let texel = memory.byte_add(reads.texels[lane] as usize).cast::<Texel>().read();
                    texels.add(index * LANES + lane).write_unaligned(texel);
                }
            }
        }
    }
}

/// Copies the texel of each read to `texels`.
///
/// # Safety
/// Only code that [`read`] wrote may call this, for places that exist.
unsafe extern "C" fn read_texels(
    format: u32,
    base: *const u8,
    reads: *const Reads,
    count: u32,
    texels: *mut u8,
) {
    // SAFETY: the caller stored that many.
    let (index, reads) = (format as usize, unsafe { std::slice::from_raw_parts(reads, count as usize) });
    let served = CACHES.try_with(|caches| {
        let caches = &mut *caches.borrow_mut();
        if caches.get(index).is_none_or(Option::is_none) {
            add_cache(caches, Format::ALL[index])?;
        }
        // SAFETY: the caller's promise, and its code was written for a cache of this shape.
        caches[index]
            .as_mut()
            .map(|cache| unsafe { cache.shape.serve(&mut cache.memory, base, reads, texels) })
    });
    if served != Ok(Some(())) {
        // SAFETY: the caller's promise.
        unsafe { serve_from_one_slot(Format::ALL[index], base, reads, texels) };
    }
}

/// For a thread that is short of memory, or that is ending and has lost its caches.
///
/// # Safety
/// As for [`read_texels`].
#[cold]
#[inline(never)]
unsafe fn serve_from_one_slot(format: Format, base: *const u8, reads: &[Reads], texels: *mut u8) {
    let (shape, mut slot) = (Shape::of(format), [0; TAG_WORDS + BlockDecoder::MAX_WORDS]);
    replace(&shape.decoder, &mut slot, 0);
    for (index, reads) in reads.iter().enumerate() {
        let within_slot = std::array::from_fn(|lane| reads.texels[lane] - reads.slots[lane]);
        let reads = [Reads { blocks: reads.blocks, slots: [0; LANES], texels: within_slot }];
        // SAFETY: the caller's promise, and these reads name the first slot alone.
        unsafe { shape.serve(&mut slot, base, &reads, texels.add(index * LANES * shape.texel_bytes)) };
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    /// Blocks fight over a few slots, and one of them is the block that new slots hold.
    #[test]
    fn a_cache_and_a_lone_slot_give_what_the_decoder_does() {
        const FORMAT: Format = Format::ASTC_4x4_SRGB_BLOCK;
        let (shape, mut rng) = (Shape::of(FORMAT), fastrand::Rng::with_seed(1));
        let blocks: [u128; 9] =
            from_fn(|index| if index == 0 { 0 } else { rng.u128(..) << 64 | 0xffff_ffff_ffff_fdfc });
        let reads: [Reads; 50] = from_fn(|_| {
            let slots = from_fn(|_| 8 * (rng.usize(shape.slots - 20..shape.slots) * shape.slot_words) as u32);
            let texels = slots.map(|slot| slot + 16 + 4 * rng.u32(..16));
            Reads { blocks: from_fn(|_| 16 * rng.u32(..9)), slots, texels }
        });
        let color = |offset: u32| match blocks[offset as usize / 16].to_le_bytes() {
            [0, ..] => [255, 0, 255, 255],
            [.., r, _, g, _, b, _, a] => [r, g, b, a],
        };
        let expected = reads.each_ref().map(|reads| reads.blocks.map(color));
        let (base, [mut cached, mut alone]) = (blocks.as_ptr().cast(), [[[[0; 4]; LANES]; 50]; 2]);
        // SAFETY: all offsets are in range, and both arrays have room.
        unsafe {
            read_texels(FORMAT as u32, base, reads.as_ptr(), 50, cached.as_mut_ptr().cast());
            serve_from_one_slot(FORMAT, base, &reads, alone.as_mut_ptr().cast());
        }
        assert!(cached == expected && alone == expected);
    }
}
