//! Places in the input of a build, whose extent only follows from its description.

use bytemuck::Pod;

#[derive(Clone, Copy)]
pub struct Address(u64);

impl Address {
    /// # Safety
    /// While a build runs, all that its description says lies there is readable, as is what that points to.
    pub unsafe fn new(address: u64) -> Self {
        Self(address)
    }

    #[inline(always)]
    pub(super) fn offset(self, bytes: u64) -> Self {
        Self(self.0.wrapping_add(bytes))
    }

    #[inline(always)]
    pub(super) fn read<T: Pod>(self) -> T {
        // SAFETY: the promise made to `new`.
        unsafe { std::ptr::with_exposed_provenance::<T>(self.0 as usize).read_unaligned() }
    }

    pub(super) fn bytes(self, count: u64) -> std::ops::Range<u64> {
        self.0..self.0.saturating_add(count)
    }

    pub(super) fn follow(self) -> Self {
        Self(self.read())
    }
}
