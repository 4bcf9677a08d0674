//! The application's pointers as safe Rust: structures, their chains, arrays and two-call enumerations.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use crate::vk::{self, TaggedStructure};

/// A structure, pointer or handle from the application that is as its valid usage demands. Only unsafe code can
/// make one, so safe code may follow it.
///
/// A handle is null, or names an object of its type that lives for as long as the driver has a use for it. Where
/// the specification says that a pointer or a handle is ignored, it may dangle, and must not be followed. An array
/// whose pointer is null reads as empty.
#[repr(transparent)]
pub struct Valid<T>(T);

impl<T> Valid<T> {
    /// # Safety
    /// The value, and all that it points to, is as the type says.
    #[inline]
    pub unsafe fn new(value: &T) -> &Self {
        // SAFETY: `Valid` is transparent.
        unsafe { &*std::ptr::from_ref(value).cast() }
    }
}

impl<H: vk::Handle + Copy> Clone for Valid<H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H: vk::Handle + Copy> Copy for Valid<H> {}

/// Defines the accessor of a member that is as valid as its structure.
macro_rules! member {
    ($name:ident, $field:ident, $valid:ty) => {
        #[inline]
        pub fn $name(&self) -> &$valid {
            // SAFETY: the contract of `Valid`.
            unsafe { Valid::new(&self.$field) }
        }
    };
}
pub(crate) use member;

impl<T: TaggedStructure> Valid<T> {
    /// The structures chained after this one, each with its tag.
    pub(crate) fn links(
        &self,
    ) -> impl Iterator<Item = (vk::StructureType, *mut vk::BaseOutStructure<'static>)> {
        // SAFETY: a tagged structure begins like `BaseOutStructure`.
        links_from(unsafe { (*std::ptr::from_ref(self).cast::<vk::BaseOutStructure>()).p_next })
    }

    /// The structure of type `U` in the `pNext` chain.
    #[inline]
    pub fn next<U: TaggedStructure>(&self) -> Option<&Valid<U>> {
        let (_, link) = self.links().find(|(tag, _)| *tag == U::STRUCTURE_TYPE)?;
        // SAFETY: the tag says that the link is a `U`.
        Some(unsafe { &*link.cast() })
    }

    /// The output structure of type `U` in the `pNext` chain.
    #[inline]
    pub fn next_mut<U: TaggedStructure>(&mut self) -> Option<&mut Valid<U>> {
        let (_, link) = self.links().find(|(tag, _)| *tag == U::STRUCTURE_TYPE)?;
        // SAFETY: the tag says that the link is a `U`, and the chain of an output is writable.
        Some(unsafe { &mut *link.cast() })
    }
}

#[inline]
fn links_from(
    mut link: *mut vk::BaseOutStructure<'static>,
) -> impl Iterator<Item = (vk::StructureType, *mut vk::BaseOutStructure<'static>)> {
    std::iter::from_fn(move || {
        let current = link;
        // SAFETY: the link comes from a `Valid` structure, so it is null or a tagged structure.
        let header = *unsafe { current.as_ref() }?;
        link = header.p_next;
        Some((header.s_type, current))
    })
}

impl<T> Deref for Valid<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: TaggedStructure> DerefMut for Valid<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// The count and the array of a command that is called twice: for the count, then for the items.
pub struct Enumeration<'a, T, Count = u32> {
    count: &'a mut Count,
    items: Option<&'a mut [T]>,
}

impl<'a, T, Count: Copy + TryFrom<usize> + TryInto<usize>> Enumeration<'a, T, Count> {
    /// # Safety
    /// `count` is writable, and `items` is null or has room for that many.
    pub unsafe fn new(count: *mut Count, items: *mut T) -> Self {
        // SAFETY: the caller's promise. The count is read only when there is an array.
        unsafe {
            let items = (!items.is_null()).then(|| slice_mut(items, (*count).try_into().unwrap_or(0)));
            Self { count: &mut *count, items }
        }
    }

    /// How many items fit, unless only the count is wanted.
    pub fn capacity(&self) -> Option<usize> {
        self.items.as_ref().map(|items| items.len())
    }

    /// Writes each value through `write`. The error is `VK_INCOMPLETE`.
    pub fn fill_with<V>(
        self,
        values: impl IntoIterator<Item = V>,
        mut write: impl FnMut(&mut T, V),
    ) -> Result<(), vk::Result> {
        let mut values = values.into_iter();
        let count = match self.items {
            Some(items) => items.iter_mut().zip(&mut values).map(|(item, value)| write(item, value)).count(),
            None => values.by_ref().count(),
        };
        *self.count = Count::try_from(count).map_err(|_| vk::Result::ERROR_OUT_OF_HOST_MEMORY)?;
        values.next().map_or(Ok(()), |_| Err(vk::Result::INCOMPLETE))
    }

    /// Writes the values as they are. The error is `VK_INCOMPLETE`.
    pub fn fill(self, values: impl IntoIterator<Item = T>) -> Result<(), vk::Result> {
        self.fill_with(values, |item, value| *item = value)
    }
}

/// An array whose items lie a given number of bytes apart.
pub struct Strided<'a, T> {
    next: *const T,
    remaining: usize,
    stride: usize,
    borrow: PhantomData<&'a T>,
}

impl<T> Strided<'_, T> {
    /// # Safety
    /// There are `count` readable items, `stride` bytes apart, from `first` on.
    pub unsafe fn new(first: *const T, count: usize, stride: usize) -> Self {
        Self { next: first, remaining: count, stride, borrow: PhantomData }
    }
}

impl<T: Copy> Iterator for Strided<'_, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.remaining = self.remaining.checked_sub(1)?;
        // SAFETY: the promise made to `new`.
        let item = unsafe { self.next.read_unaligned() };
        self.next = self.next.wrapping_byte_add(self.stride);
        Some(item)
    }
}

/// # Safety
/// `first` is null, or `count` is zero, or it points to `count` items that outlive `'a`.
#[inline]
pub unsafe fn slice<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if first.is_null() || count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
}

/// # Safety
/// As for [`slice()`], and nothing else uses the items during `'a`.
#[inline]
pub unsafe fn slice_mut<'a, T>(first: *mut T, count: usize) -> &'a mut [T] {
    if first.is_null() || count == 0 {
        &mut []
    } else {
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts_mut(first, count) }
    }
}

/// # Safety
/// `item` is null or outlives `'a`.
#[inline]
pub(crate) unsafe fn optional<'a, T>(item: *const T) -> Option<&'a T> {
    // SAFETY: the caller's promise.
    unsafe { item.as_ref() }
}

/// # Safety
/// `text` is null, or a C string that outlives `'a`.
#[inline]
pub unsafe fn string<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

/// # Safety
/// As for [`slice()`], and each item is as for [`string`].
pub(crate) unsafe fn strings<'a>(
    first: *const *const c_char,
    count: usize,
) -> impl Iterator<Item = &'a CStr> {
    // SAFETY: the caller's promise.
    unsafe { slice(first, count).iter().filter_map(|&text| string(text)) }
}

/// A string as a fixed array of C characters.
pub fn padded<const N: usize>(text: &[u8]) -> [c_char; N] {
    let mut array = [0; N];
    array[..N - 1].iter_mut().zip(text).for_each(|(out, &byte)| *out = byte as c_char);
    array
}

/// The bits of a clear colour, whichever member of the union the application set.
pub fn color_bits(color: &vk::ClearColorValue) -> [u32; 4] {
    // SAFETY: every member is four 32-bit numbers.
    unsafe { color.uint32 }
}

/// The bits of a clear value. Depth and stencil are the first two words.
pub fn clear_bits(value: &vk::ClearValue) -> [u32; 4] {
    // SAFETY: every member is plain numbers, and the colour spans the union.
    unsafe { value.color.uint32 }
}
