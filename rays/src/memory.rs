//! The bytes that a structure lies in.

use bytemuck::Pod;

use crate::error::Error;
use crate::layout::{Child, Header, Instance};

/// Memory of the application's. Accesses are cut to the range, and what lies outside reads as zeros.
#[derive(Clone, Copy)]
pub struct Memory {
    address: usize,
    size: usize,
}

impl Memory {
    /// # Safety
    /// The bytes that are used stay mapped meanwhile, and nothing else writes them.
    pub unsafe fn new(start: *mut u8, size: usize) -> Self {
        Self { address: start.expose_provenance(), size }
    }

    #[inline]
    pub(crate) fn start(self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.address)
    }

    pub(crate) fn size(self) -> usize {
        self.size
    }

    /// The part of a range that exists.
    #[inline]
    pub(crate) fn cut(self, offset: usize, size: usize) -> Self {
        let offset = offset.min(self.size);
        Self { address: self.address + offset, size: size.min(self.size - offset) }
    }

    #[inline]
    pub(crate) fn read<T: Pod>(self, offset: usize) -> T {
        let place = self.cut(offset, usize::MAX);
        if place.size < size_of::<T>() {
            T::zeroed()
        } else {
            // SAFETY: the bytes lie within the range, and any bits are a valid `T`.
            unsafe { place.start().cast::<T>().read_unaligned() }
        }
    }

    #[inline]
    pub(crate) fn write<T: Pod>(self, offset: usize, value: &T) {
        let place = self.cut(offset, usize::MAX);
        if place.size >= size_of::<T>() {
            // SAFETY: the bytes lie within the range, which no reference points into.
            unsafe {
                place.start().copy_from_nonoverlapping(std::ptr::from_ref(value).cast(), size_of::<T>())
            }
        }
    }

    /// Copies as much as both hold.
    pub(crate) fn copy_from(self, source: Self) {
        // SAFETY: the bytes lie within both ranges.
        unsafe { std::ptr::copy(source.start(), self.start(), self.size.min(source.size)) }
    }

    pub(crate) fn digest(self) -> runtime::Digest {
        // SAFETY: nothing writes the bytes meanwhile.
        runtime::digest(unsafe { std::slice::from_raw_parts(self.start(), self.size) })
    }

    /// The first bytes, if there are so many.
    pub(crate) fn with_room(self, needed: usize) -> Result<Self, Error> {
        if needed <= self.size {
            Ok(self.cut(0, needed))
        } else {
            Err(Error::NoRoom { needed, size: self.size })
        }
    }

    /// The header of the structure that has been built here.
    pub(crate) fn header(self) -> Result<Header, Error> {
        let fits =
            |header: &Header| header.leaf_kind().is_some() && header.size() <= self.size.min(Child::REACH);
        Some(self.read(0)).filter(fits).ok_or(Error::NotBuilt)
    }
}

/// # Safety
/// A structure must lie at the address, built or not.
pub unsafe fn header_at(address: u64) -> Header {
    Memory { address: address as usize, size: size_of::<Header>() }.read(0)
}

/// # Safety
/// A top level must have been built at the address, and must stay there meanwhile.
pub unsafe fn instances_at(address: u64) -> impl Iterator<Item = Instance> {
    // SAFETY: the caller's promise.
    let header = unsafe { header_at(address) };
    let memory = Memory { address: address as usize, size: header.size() };
    (0..header.leaves as usize).map(move |leaf| memory.read(header.leaf(leaf).offset()))
}
