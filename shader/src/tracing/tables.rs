//! Shader binding tables.

use std::cell::Cell;

use super::program::{GroupHandle, GroupShaders, RayProgram};

/// A [`GroupHandle`], and then zeros.
pub const GROUP_HANDLE_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
pub struct BindingTable {
    address: u64,
    /// Below 2 GiB, as for any buffer that shaders read.
    size: u32,
    stride: u64,
}

/// Why an index names no group.
#[derive(Clone, Copy)]
pub(super) enum Absence {
    PastTheEnd,
    UnknownHandle,
}

/// An entry of a table.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub shaders: GroupShaders,
    /// Of the data after the handle.
    pub offset: u32,
}

/// The entries of one table that a worker has looked up lately. No table changes during a launch.
pub(super) struct RecentEntries([Cell<Option<(u32, Entry)>>; 64]);

impl Default for RecentEntries {
    fn default() -> Self {
        RecentEntries([const { Cell::new(None) }; _])
    }
}

impl RecentEntries {
    /// An index with no entry is looked up each time, so that each invocation's fault is seen.
    #[inline]
    pub fn get(&self, index: u32, look_up: impl FnOnce() -> Option<Entry>) -> Entry {
        let place = &self.0[index as usize % self.0.len()];
        match place.get() {
            Some((known, entry)) if known == index => entry,
            _ => look_up().inspect(|&entry| place.set(Some((index, entry)))).unwrap_or_default(),
        }
    }
}

impl BindingTable {
    /// # Safety
    /// Unless the address is null, the entries that rays choose are readable while a launch uses the table.
    pub unsafe fn new(address: u64, size: u64, stride: u64) -> BindingTable {
        let size = if address == 0 { 0 } else { size.min(i32::MAX as u64) as u32 };
        BindingTable { address, size, stride }
    }

    pub(super) fn words(&self) -> [u32; 3] {
        [self.address as u32, (self.address >> 32) as u32, self.size]
    }

    pub(super) fn entries(&self) -> u64 {
        let last = u64::from(self.size).checked_sub(GROUP_HANDLE_BYTES as u64);
        last.map_or(0, |last| last / self.stride.max(1) + 1)
    }

    #[inline]
    pub(super) fn entry(&self, program: &RayProgram, index: u32) -> Result<Entry, Absence> {
        let start = self.stride.saturating_mul(index.into());
        let end = start.saturating_add(GROUP_HANDLE_BYTES as u64);
        if end > self.size.into() {
            return Err(Absence::PastTheEnd);
        }
        // SAFETY: the promise of `new`.
        let handle = unsafe { ((self.address + start) as *const GroupHandle).read_unaligned() };
        match program.groups.get(&handle) {
            Some(&shaders) => Ok(Entry { shaders, offset: end as u32 }),
            None if handle == 0 => Ok(Entry::default()),
            None => Err(Absence::UnknownHandle),
        }
    }
}
