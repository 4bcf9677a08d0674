//! A timeline's counters in a file, through which devices and processes share a fence or a semaphore.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use super::Counters;
use crate::files::memory_file;
use crate::resource::Allocation;

const TAG: [u8; 16] = *b"Scoria timeline2";

#[repr(C)]
struct Contents {
    tag: [u8; TAG.len()],
    counters: Counters,
    /// A futex, which changes whenever there is something new to see.
    news: AtomicU32,
}

pub struct SharedPage {
    pub file: File,
    mapping: Allocation,
    retired: AtomicBool,
}

impl SharedPage {
    pub fn new() -> io::Result<Self> {
        let file = memory_file(size_of::<Contents>() as u64)?;
        file.write_all_at(&TAG, 0)?;
        Self::open(file)
    }

    pub fn open(file: File) -> io::Result<Self> {
        let mut bytes = [0; size_of::<Contents>()];
        if file.read_exact_at(&mut bytes, 0).is_err() || !bytes.starts_with(&TAG) {
            return Err(io::Error::other("it is not a fence or a semaphore of this driver"));
        }
        let mapping = Allocation::shared(&file, bytes.len())?;
        Ok(Self { file, mapping, retired: false.into() })
    }

    fn contents(&self) -> &Contents {
        // SAFETY: the mapping is aligned and large enough, and all that changes in it is atomic.
        unsafe { &*self.mapping.span().start().cast() }
    }

    pub fn counters(&self) -> &Counters {
        &self.contents().counters
    }

    fn futex(&self, operation: i32, value: u32) {
        let no_timeout = std::ptr::null::<libc::timespec>();
        // SAFETY: the word stays mapped during the call.
        unsafe {
            libc::syscall(libc::SYS_futex, self.contents().news.as_ptr(), operation, value, no_timeout)
        };
    }

    /// Wakes the watchers in every process.
    pub fn announce(&self) {
        self.contents().news.fetch_add(1, Ordering::AcqRel);
        self.futex(libc::FUTEX_WAKE, i32::MAX as u32);
    }

    /// Calls `changed` now and after each signal, until the page is retired.
    pub fn watch(&self, changed: impl Fn()) {
        loop {
            let seen = self.contents().news.load(Ordering::Acquire);
            if self.retired.load(Ordering::Acquire) {
                break;
            }
            changed();
            self.futex(libc::FUTEX_WAIT, seen);
        }
    }

    pub fn retire(&self) {
        self.retired.store(true, Ordering::Release);
        self.announce();
    }
}
