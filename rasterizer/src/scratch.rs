//! Working memory, which grows with the program's input and so may run out.

use bytemuck::Pod;
use os::memory::{OutOfMemory, reserve};
use shader::Error;

pub type Fallible<T = ()> = Result<T, OutOfMemory>;

pub fn no_room_for(what: &str) -> Error {
    Error::OutOfMemory(format!("no room for {what}"))
}

/// Lets a list grow to `len` items without allocating.
#[inline]
pub fn reserve_total<T>(list: &mut Vec<T>, len: usize) -> Fallible {
    reserve(list, len.saturating_sub(list.len()))
}

pub fn capacity_bytes<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}

/// A list that keeps its storage initialised, so that whole vectors can be written past its end.
#[derive(Default)]
pub struct PaddedVec<T> {
    storage: Vec<T>,
    len: usize,
}

impl<T: Pod> PaddedVec<T> {
    /// At least `count` places after the end, with arbitrary contents.
    #[inline]
    pub fn room(&mut self, count: usize) -> Fallible<&mut [T]> {
        if self.storage.len() < self.len + count {
            self.grow(self.len + count)?;
        }
        Ok(&mut self.storage[self.len..])
    }

    #[cold]
    fn grow(&mut self, len: usize) -> Fallible {
        reserve_total(&mut self.storage, len)?;
        self.storage.resize(len, T::zeroed());
        Ok(())
    }

    /// The items, and all the room that has been made after them.
    #[inline]
    pub fn storage(&self) -> &[T] {
        &self.storage
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.storage())
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.len += count;
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<T> std::ops::Deref for PaddedVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.storage[..self.len]
    }
}

impl<T> std::ops::DerefMut for PaddedVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[..self.len]
    }
}
