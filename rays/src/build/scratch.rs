//! The arrays that a build works in, which lie in the application's scratch memory.

use bytemuck::{Pod, cast_slice_mut};

use super::binary::Branch;
use super::bounds::{Id, Reference};
use crate::error::Error;
use crate::memory::Memory;

/// A build finds this alignment within the memory.
const ALIGNMENT: usize = 64;
const BYTES_PER_PRIMITIVE: usize =
    2 * size_of::<Reference>() + size_of::<Branch>() + size_of::<Id>() + size_of::<u32>();

/// Each has a place for every primitive.
#[derive(Default)]
pub struct Scratch<'a> {
    pub references: &'a mut [Reference],
    pub spare: &'a mut [Reference],
    pub branches: &'a mut [Branch],
    pub ids: &'a mut [Id],
    pub codes: &'a mut [u32],
}

fn take<'a, T: Pod>(bytes: &mut &'a mut [u8], count: usize) -> Result<&'a mut [T], Error> {
    bytes.split_off_mut(..count * size_of::<T>()).map(cast_slice_mut).ok_or(Error::NoScratch)
}

impl Scratch<'_> {
    pub fn size(primitives: usize) -> usize {
        ALIGNMENT + primitives * BYTES_PER_PRIMITIVE
    }

    /// # Safety
    /// Nothing else uses the memory meanwhile.
    pub unsafe fn new(memory: Memory, count: usize) -> Result<Self, Error> {
        let aligned =
            memory.cut(memory.start().addr().wrapping_neg() % ALIGNMENT, count * BYTES_PER_PRIMITIVE);
        if aligned.size() == 0 {
            return if count == 0 { Ok(Self::default()) } else { Err(Error::NoScratch) };
        }
        // SAFETY: the caller's promise.
        let bytes = &mut unsafe { std::slice::from_raw_parts_mut(aligned.start(), aligned.size()) };
        Ok(Self {
            references: take(bytes, count)?,
            spare: take(bytes, count)?,
            branches: take(bytes, count)?,
            ids: take(bytes, count)?,
            codes: take(bytes, count)?,
        })
    }
}
