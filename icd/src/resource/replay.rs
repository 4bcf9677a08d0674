//! Memory whose address a capture tool records, and asks for again when it replays the program.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicU64, Ordering};

use super::allocation::SLACK;
use crate::physical::heap::page_size;
use crate::prelude::*;

/// Far from where the system puts heaps, stacks and libraries, so that another process finds the range free.
const FIRST_CAPTURED_ADDRESS: u64 = 1 << 45;

#[derive(Clone, Copy)]
pub enum Placement {
    Capture,
    Replay(u64),
}

impl Placement {
    pub fn of(info: &Valid<vk::MemoryAllocateInfo>) -> Option<Self> {
        let flags = info.next::<vk::MemoryAllocateFlagsInfo>()?.flags;
        let recorded = info.next::<vk::MemoryOpaqueCaptureAddressAllocateInfo>();
        let recorded = recorded.map(|info| info.opaque_capture_address).filter(|&address| address != 0);
        let placement = recorded.map_or(Self::Capture, Self::Replay);
        flags.contains(vk::MemoryAllocateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY).then_some(placement)
    }

    /// Fails unless the memory lies where it has to.
    pub fn check(self, memory: Span) -> Result {
        match self {
            Self::Replay(address) if address != memory.address() => Err(Error::new(
                vk::Result::ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS,
                format_args!("the {} bytes at the captured address {address:#x} are not free", memory.size()),
            )),
            _ => Ok(()),
        }
    }
}

/// A mapping at the address of a placement, if that was free.
pub struct PlacedMapping(Span);

impl PlacedMapping {
    pub fn new(placement: Placement, file: Option<&File>, size: u64) -> io::Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(FIRST_CAPTURED_ADDRESS);
        let length = (size + SLACK as u64).next_multiple_of(page_size());
        let wanted = match placement {
            Placement::Capture => NEXT.fetch_add(length, Ordering::Relaxed),
            Placement::Replay(address) => address,
        };
        let (flags, descriptor) = match file {
            Some(file) => (libc::MAP_SHARED, file.as_raw_fd()),
            None => (libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE, -1),
        };
        let (hint, access) =
            (std::ptr::without_provenance_mut(wanted as usize), libc::PROT_READ | libc::PROT_WRITE);
        // SAFETY: a hint replaces no mapping, and the new one is this object's until it is dropped.
        unsafe {
            match libc::mmap(hint, length as usize, access, flags, descriptor, 0) {
                libc::MAP_FAILED => Err(io::Error::last_os_error()),
                start => Ok(Self(Span::new(start.cast(), length as usize))),
            }
        }
    }

    pub fn span(&self) -> Span {
        self.0
    }
}

impl Drop for PlacedMapping {
    fn drop(&mut self) {
        // SAFETY: the mapping is this object's, and its users do not outlive it.
        unsafe { libc::munmap(self.0.start().cast(), self.0.size() as usize) };
    }
}
