//! The one memory heap: all that the system allows the process.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

pub use os::memory_quota as size;

static USAGE: AtomicU64 = AtomicU64::new(0);

/// The bytes that the process has allocated.
pub fn usage() -> u64 {
    USAGE.load(Ordering::Relaxed)
}

/// The heap, less what the program is known to fill outside it.
pub fn budget() -> u64 {
    size().saturating_sub(os::private_bytes().saturating_sub(usage())).max(1)
}

/// Bytes that count as used until this is dropped.
pub struct Charge(u64);

impl Charge {
    /// Pages cost nothing until they are touched, so the system would grant far more and kill the process later.
    pub fn new(bytes: u64) -> io::Result<Self> {
        // Asking the system takes longer than a small allocation does.
        let room = if bytes < size() / 256 { size() } else { budget() };
        let with_bytes = |used: u64| used.checked_add(bytes).filter(|&total| total <= room);
        match USAGE.fetch_update(Ordering::Relaxed, Ordering::Relaxed, with_bytes) {
            Ok(_) => Ok(Self(bytes)),
            Err(used) => {
                Err(io::Error::other(format!("the heap's budget is {room}, of which {used} are in use")))
            }
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        USAGE.fetch_sub(self.0, Ordering::Relaxed);
    }
}
