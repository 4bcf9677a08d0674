//! Memory that holds machine code, as Apple's "Porting just-in-time compilers to Apple silicon" has it.

use std::ffi::c_void;
use std::sync::LazyLock;
use std::{io, ptr, slice};

unsafe extern "C" {
    fn sys_icache_invalidate(start: *mut c_void, size: usize);
}

/// Pages of `MAP_JIT`, which each thread sees as either writable or executable.
pub struct Executable {
    address: usize,
    size: usize,
}

/// Lets this thread write such pages, and so run none of them, until it is dropped.
struct Writing;

impl Writing {
    fn begin() -> Self {
        // SAFETY: the code that runs meanwhile is not generated.
        unsafe { libc::pthread_jit_write_protect_np(0) };
        Self
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        // SAFETY: this is how every thread starts.
        unsafe { libc::pthread_jit_write_protect_np(1) };
    }
}

impl Executable {
    pub fn new(size: usize, fill: impl FnOnce(&mut [u8])) -> io::Result<Self> {
        let access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_JIT;
        // SAFETY: the mapping replaces no other.
        let start = unsafe { libc::mmap(ptr::null_mut(), size, access, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let pages = Self { address: start.expose_provenance(), size };
        let writing = Writing::begin();
        // SAFETY: the pages are new, of this size, and writable for now.
        fill(unsafe { slice::from_raw_parts_mut(start.cast(), size) });
        drop(writing);
        // SAFETY: the range is mapped.
        unsafe { sys_icache_invalidate(start, size) };
        Ok(pages)
    }

    #[inline]
    pub fn start(&self) -> *const () {
        ptr::with_exposed_provenance(self.address)
    }

    pub fn name_for_profiler(&self, _name: &str, _bytes: usize) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "only Linux has perf"))
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        // SAFETY: the pages are this object's.
        unsafe { libc::munmap(self.start().cast_mut().cast(), self.size) };
    }
}

/// A program with the hardened runtime needs the entitlement `com.apple.security.cs.allow-jit`. One with
/// `single-jit` gets one mapping in all its life, which would serve only one kernel.
pub fn may_execute() -> bool {
    static ALLOWED: LazyLock<bool> = LazyLock::new(|| {
        let is_refused =
            |_| Executable::new(1, |_| {}).is_err_and(|error| error.kind() != io::ErrorKind::OutOfMemory);
        !(0..2).any(is_refused)
    });
    *ALLOWED
}
