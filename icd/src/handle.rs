//! Handles. Each is the address of a [`Slot`] that holds the object.
//!
//! Everything here rests on the API's valid usage: a handle that the application passes is null or
//! names a live object of its type, objects outlive the work that uses them, and an object that a
//! command changes without a lock is externally synchronized. The driver never makes up a handle.

use std::alloc::Layout;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use generated::ffi::Valid;
use generated::vk::{self, Handle as _};

use crate::error::{Error, Result};

/// The loader replaces this with its dispatch table in dispatchable objects.
const LOADER_MAGIC: usize = 0x01cd_c0de;

/// So many freed bytes wait to be used again, before their pages go back to the system.
const KEPT_BYTES: usize = 16 << 20;

#[repr(C)]
struct Slot<T> {
    loader_data: usize,
    notes: OnceLock<Box<Mutex<Notes>>>,
    object: T,
}

/// What the application may attach to any object.
#[derive(Default)]
pub struct Notes {
    pub name: Option<String>,
    /// Pairs of a private data slot's number and its value.
    pub private_data: Vec<(u64, u64)>,
}

/// The notes of the object behind a handle of any type.
pub fn notes<'a>(handle: u64) -> MutexGuard<'a, Notes> {
    // SAFETY: the handle names a slot, and the fields before the object do not depend on its type.
    let notes = unsafe { &(*(handle as *const Slot<()>)).notes };
    lock(notes.get_or_init(Box::default))
}

/// Locks a mutex whose data stay consistent even if a holder panics.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub trait Object: Sized {
    type Handle: Handle<Object = Self>;

    /// The handle through which this object was found.
    fn handle(&self) -> Self::Handle {
        let slot = std::ptr::from_ref(self).expose_provenance() - std::mem::offset_of!(Slot<Self>, object);
        Self::Handle::from_raw(slot as u64)
    }
}

pub trait Handle: vk::Handle + Copy {
    type Object;

    #[inline]
    fn try_get(self) -> Option<Ref<Self::Object>> {
        let slot = NonNull::new(self.as_raw() as *mut Slot<Self::Object>)?;
        // SAFETY: the handle names a slot, which the field lies within.
        Some(Ref(unsafe { NonNull::new_unchecked(&raw mut (*slot.as_ptr()).object) }))
    }

    #[inline]
    #[track_caller]
    fn get(self) -> Ref<Self::Object> {
        self.try_get().expect("a required handle is VK_NULL_HANDLE")
    }
}

/// Ties an object to its handle type and, given a name, defines the command that destroys it.
macro_rules! object {
    ($object:ty, $handle:ty $(, $destroy:ident)?) => {
        impl $crate::handle::Object for $object {
            type Handle = $handle;
        }

        impl $crate::handle::Handle for $handle {
            type Object = $object;
        }

        impl $crate::handle::Argument<$handle> for $handle {
            unsafe fn from_c(handle: $handle) -> Self {
                handle
            }
        }

        $(pub fn $destroy(_: &$crate::device::Device, handle: $handle, allocator: $crate::handle::Allocator) {
            allocator.destroy(handle);
        })?
    };
}
pub(crate) use object;

/// An object, or part of one, that the application keeps alive for as long as the driver uses it.
pub struct Ref<T>(NonNull<T>);

// SAFETY: a `Ref` is a shared reference with no lifetime.
unsafe impl<T: Sync> Send for Ref<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Ref<T> {}

impl<T> Ref<T> {
    pub fn try_map<U>(self, part: impl FnOnce(&T) -> Option<&U>) -> Option<Ref<U>> {
        part(&self).map(|part| Ref(NonNull::from(part)))
    }

    /// The object, for as long as the work that is being executed.
    #[inline]
    pub fn during<'work>(self) -> &'work T {
        // SAFETY: objects outlive the work that uses them.
        unsafe { self.0.as_ref() }
    }

    /// Changes an object that the current command has to itself.
    pub fn change<R>(mut self, change: impl FnOnce(&mut T) -> R) -> R {
        // SAFETY: the object is externally synchronized.
        change(unsafe { self.0.as_mut() })
    }
}

impl<T> Deref for Ref<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.during()
    }
}

impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ref<T> {}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

#[inline]
pub fn release_freed_memory() {
    os::memory::trim(KEPT_BYTES);
}

/// Where objects are allocated: by the application's callbacks, if it gave any.
#[derive(Clone, Copy)]
pub struct Allocator<'a>(Option<&'a vk::AllocationCallbacks<'a>>);

impl Allocator<'_> {
    pub const SYSTEM: Self = Self(None);

    /// Fails while memory is short, and so also accounts for whatever small things the object holds.
    pub fn create<T: Object>(self, object: T) -> Result<T::Handle> {
        os::memory::check()?;
        let layout = Layout::new::<Slot<T>>();
        let scope = match T::Handle::TYPE {
            vk::ObjectType::INSTANCE => vk::SystemAllocationScope::INSTANCE,
            vk::ObjectType::DEVICE => vk::SystemAllocationScope::DEVICE,
            _ => vk::SystemAllocationScope::OBJECT,
        };
        let slot = self.allocate(layout, scope)?.cast::<Slot<T>>();
        // SAFETY: the memory is fresh, and has the slot's layout.
        unsafe { slot.write(Slot { loader_data: LOADER_MAGIC, notes: OnceLock::new(), object }) };
        Ok(T::Handle::from_raw(slot.as_ptr() as u64))
    }

    /// Ends the object's life, unless the handle is null.
    pub fn destroy<H: Handle>(self, handle: H) {
        let Some(slot) = NonNull::new(handle.as_raw() as *mut Slot<H::Object>) else { return };
        // SAFETY: the slot came from `create` with a compatible allocator, and is not used again.
        unsafe {
            slot.drop_in_place();
            match self.0.and_then(|callbacks| Some((callbacks.pfn_free?, callbacks.p_user_data))) {
                Some((free, user_data)) => free(user_data, slot.as_ptr().cast()),
                None => std::alloc::dealloc(slot.as_ptr().cast(), Layout::new::<Slot<H::Object>>()),
            }
        }
        release_freed_memory();
    }

    fn allocate(self, layout: Layout, scope: vk::SystemAllocationScope) -> Result<NonNull<u8>> {
        // SAFETY: a slot is never empty, and the callbacks are valid during the command.
        let memory = unsafe {
            match self.0.and_then(|callbacks| Some((callbacks.pfn_allocation?, callbacks.p_user_data))) {
                Some((allocate, user_data)) => {
                    allocate(user_data, layout.size(), layout.align(), scope).cast()
                }
                None => std::alloc::alloc(layout),
            }
        };
        NonNull::new(memory).ok_or_else(|| {
            Error::refusal(vk::Result::ERROR_OUT_OF_HOST_MEMORY, "the allocator gave no memory")
        })
    }
}

/// What a thunk can make of a C parameter. The command's function chooses by its signature.
pub trait Argument<C> {
    /// # Safety
    /// The parameter follows the command's valid usage, and the result does not outlive the command.
    unsafe fn from_c(parameter: C) -> Self;
}

impl<T: Object> Argument<T::Handle> for Ref<T> {
    #[inline]
    unsafe fn from_c(handle: T::Handle) -> Self {
        handle.get()
    }
}

impl<T: Object> Argument<T::Handle> for &T {
    #[inline]
    unsafe fn from_c(handle: T::Handle) -> Self {
        handle.get().during()
    }
}

impl<T: Object> Argument<T::Handle> for Option<&T> {
    #[inline]
    unsafe fn from_c(handle: T::Handle) -> Self {
        handle.try_get().map(Ref::during)
    }
}

impl<T: Object> Argument<T::Handle> for &mut T {
    #[inline]
    unsafe fn from_c(handle: T::Handle) -> Self {
        // SAFETY: only commands for which the object is externally synchronized ask for this.
        unsafe { handle.get().0.as_mut() }
    }
}

impl<'a> Argument<*const Valid<vk::AllocationCallbacks<'a>>> for Allocator<'a> {
    unsafe fn from_c(callbacks: *const Valid<vk::AllocationCallbacks<'a>>) -> Self {
        // SAFETY: the pointer is null or valid during the command.
        Self(unsafe { callbacks.as_ref() }.map(Deref::deref))
    }
}
