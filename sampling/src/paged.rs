//! Finds texels through the page table of an image that is sparse, or too large for 32-bit offsets.
//!
//! This is [`texel::Surface::for_each_run`] in lane code. A texel with no memory reads as zeros and is not written.

use jit::{Int, LANES, Mask, Ptr};
use texel::{GRAIN_BYTES, PAGE_BYTES};

use super::descriptor::TILE_FIELDS;
use super::memory::{self, Addresses};
use super::view::{Level, View, image_field};
use super::{Dim, Words};

/// Where each lane's texel or compressed block lies.
pub(super) struct Paged<'a> {
    table: Ptr<'a>,
    /// The offset of the page's entry in the table, and that of the texel in the page.
    entry: Int<'a>,
    within: Int<'a>,
    bytes: usize,
}

impl<'a> Paged<'a> {
    /// The position counts blocks, and with the sample must lie within the level in each of `width` parts.
    pub fn new(
        view: &View<'a>,
        level: &Level<'a>,
        [x, y, slice]: [Int<'a>; 3],
        sample: Option<Int<'a>>,
        width: usize,
    ) -> Self {
        let (b, bytes) = (view.builder(), view.stored_bytes());
        let low_bits = |value: Int<'a>, count: Int<'a>| value & ((b.int(1) << count) - 1);
        let [across, down, deep] = [0, 1, 2].map(|axis| {
            (level.pitch[0] << (32 - TILE_FIELDS[axis + 1]))
                >> (32 - TILE_FIELDS[axis + 1] + TILE_FIELDS[axis])
        });
        let start: Int = view.field(image_field!(sample_pitch));
        let (x, z) = match view.dim {
            Dim::Buffer => (level.distance(bytes, 0, x) + start, slice),
            // In checked mode, a view that has no use for its first slice may keep a tag there.
            _ => (level.distance(bytes, 0, x), slice + low_bits(start, deep)),
        };
        let samples: Int = view.field(image_field!(samples));
        let picture = sample.map_or(x >> across, |sample| (x >> across) * samples + sample);
        let row = (picture << deep | low_bits(z, deep)) << down | low_bits(y, down);
        let in_tiles = row << across | low_bits(x, across);
        let row_pitch = level.pitch[0] & ((1u32 << TILE_FIELDS[0]) - 1);
        let (grain_bits, page_bits) = (GRAIN_BYTES.ilog2(), PAGE_BYTES.ilog2());
        let grain =
            level.offset + (y >> down) * row_pitch + (z >> deep) * level.pitch[1] + (in_tiles >> grain_bits);
        let within = (grain << grain_bits | in_tiles & (GRAIN_BYTES as u32 - 1)) & (PAGE_BYTES as u32 - 1);
        Paged {
            table: view.base(),
            entry: ((grain >> (page_bits - grain_bits)) << 3).broadcast(width),
            within: within.broadcast(width),
            bytes: bytes as usize,
        }
    }

    pub fn is_bound(&self) -> Mask<'a> {
        let [low, high] = self.table.gather_words(self.entry);
        (low | high).ne(0)
    }

    /// They are valid where the texel is bound.
    pub fn addresses(&self) -> Addresses<'a> {
        let (entries, within) =
            (memory::at_offsets(self.table, self.entry, self.entry.width()), self.within.to_stack());
        Box::new(move |lane| entries(lane).load_ptr() + within.index(lane, 4).load_i32())
    }

    /// Copies the texel of each lane to `to`, one after the other.
    pub fn copy_to(&self, to: Ptr<'a>) {
        let (b, width) = (to.builder(), self.entry.width());
        let (entries, within) = (memory::at_offsets(self.table, self.entry, width), self.within.to_stack());
        let zeros = b.data(&[0; 32]).address();
        b.for_range(0, LANES * width, 1, |lane, _| {
            let page = entries(lane).load_i64();
            let texel = (page.as_ptr() + within.index(lane, 4).load_i32()).address();
            memory::copy_texel(
                page.eq(0).select(zeros, texel).as_ptr(),
                to.index(lane, self.bytes),
                self.bytes,
            );
        });
    }

    /// The texels, or their [residency](View::residency) if that is what the view reads.
    pub fn read(&self, view: &View<'a>) -> Words<'a> {
        let (b, width) = (view.builder(), self.entry.width());
        if view.residency {
            return Words::from_slice(&[b.float(1.0).as_int().and_not(self.is_bound().as_int())]);
        }
        let copy = b.stack_slot(LANES * width * self.bytes);
        self.copy_to(copy);
        memory::load_parts(copy, self.bytes, width)
    }
}
