//! Loaded functions, and the executable memory that they own.

use std::io::{self, Write};
use std::sync::{Arc, LazyLock};

use memmap2::{Mmap, MmapOptions};

use super::image::{Body, Machine};
use super::{Backend, Error, Image, Symbol, interpreter};
use crate::ir::{Function, MAX_PARAMS};

/// Any function of up to six integers. The supported ABIs pass them in registers, so a callee that takes
/// fewer, or narrower ones, ignores the rest.
type Routine = unsafe extern "C" fn(u64, u64, u64, u64, u64, u64) -> u64;

/// # Safety
/// `address` must be that of an `extern "C"` function of integers, for which this call is safe.
#[inline]
pub(super) unsafe fn call_address(address: *const (), arguments: &[u64]) -> u64 {
    let [a, b, c, d, e, f]: [u64; MAX_PARAMS] =
        std::array::from_fn(|i| arguments.get(i).copied().unwrap_or(0));
    // SAFETY: the caller vouches for the function, and `Routine` says why its type serves.
    unsafe { std::mem::transmute::<*const (), Routine>(address)(a, b, c, d, e, f) }
}

enum Entry {
    /// Never writable and executable at once.
    Machine {
        name: String,
        pages: Mmap,
        code_bytes: usize,
    },
    Interpreted(Arc<Function>),
}

/// The callable functions of an [`Image`].
pub struct Code {
    entries: Vec<Entry>,
}

impl Code {
    /// Compiles and loads one function.
    pub fn compile(backend: Backend, function: Function) -> Result<Code, Error> {
        Image::compile(backend, function)?.load()
    }

    pub(super) fn load(image: &Image) -> Result<Code, Error> {
        if !image.backend.is_supported() {
            return Err(Error::new(format!("this CPU cannot run {} code", image.backend.name())));
        }
        let entries = image.definitions.iter().map(|definition| match &definition.body {
            Body::Machine(machine) => Ok(Entry::Machine {
                name: definition.name.clone(),
                pages: map(machine).map_err(|cause| Error::new(format!("no executable memory: {cause}")))?,
                code_bytes: machine.statistics.code_bytes,
            }),
            Body::Interpreted(function) => Ok(Entry::Interpreted(function.clone())),
        });
        Ok(Code { entries: entries.collect::<Result<_, _>>()? })
    }

    /// Calls the first function, and gives its result or else zero. An `I32` is the low half of its word.
    ///
    /// # Safety
    /// With these arguments, every access that the function makes and every import that it calls must be
    /// valid, and its promises about unchanging memory must hold.
    #[inline]
    pub unsafe fn call(&self, arguments: &[u64]) -> u64 {
        // SAFETY: the caller's promise is the same.
        unsafe { self.call_symbol(Symbol(0), arguments) }
    }

    /// # Safety
    /// As for [`Self::call`].
    #[inline]
    pub unsafe fn call_symbol(&self, Symbol(index): Symbol, arguments: &[u64]) -> u64 {
        match &self.entries[index] {
            // SAFETY: the pages start with a function that this CPU runs, and the caller vouches for the rest.
            Entry::Machine { pages, .. } => unsafe { call_address(pages.as_ptr().cast(), arguments) },
            // SAFETY: the function was verified, and the caller vouches for the rest.
            Entry::Interpreted(function) => unsafe { interpreter::run(function, arguments) },
        }
    }

    /// Names the functions for Linux `perf`, by adding them to `/tmp/perf-PID.map`.
    pub fn write_perf_map(&self) -> io::Result<()> {
        let path = format!("/tmp/perf-{}.map", std::process::id());
        let mut map = std::fs::File::options().create(true).append(true).open(path)?;
        for entry in &self.entries {
            if let Entry::Machine { name, pages, code_bytes } = entry {
                map.write_all(format!("{:x} {code_bytes:x} {name}\n", pages.as_ptr().addr()).as_bytes())?;
            }
        }
        Ok(())
    }
}

/// SELinux and sandboxes can forbid a process to make memory executable.
pub(super) fn may_execute() -> bool {
    static ALLOWED: LazyLock<bool> = LazyLock::new(|| {
        let trial = MmapOptions::new().len(1).map_anon().and_then(|page| page.make_exec());
        !trial.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    });
    *ALLOWED
}

fn map(machine: &Machine) -> io::Result<Mmap> {
    let mut pages = MmapOptions::new().len(machine.bytes.len()).populate().map_anon()?;
    pages.copy_from_slice(&machine.bytes);
    let table = machine.bytes.len() - 8 * machine.imports.len();
    for (word, import) in pages[table..].chunks_exact_mut(8).zip(&machine.imports) {
        word.copy_from_slice(&(import.address.expose_provenance() as u64).to_le_bytes());
    }
    let pages = pages.make_exec()?;
    #[cfg(target_arch = "aarch64")]
    publish(&pages);
    Ok(pages)
}

/// ARM's instruction fetch does not see stores by itself, and other cores may hold what they fetched from these
/// addresses when older code lay there.
#[cfg(target_arch = "aarch64")]
fn publish(code: &[u8]) {
    unsafe extern "C" {
        fn __clear_cache(start: *const u8, end: *const u8);
    }
    let range = code.as_ptr_range();
    // SAFETY: the range is mapped, and neither call changes memory. A kernel may refuse the barrier, which leaves
    // the one that each thread passes on its next return from the kernel.
    unsafe {
        __clear_cache(range.start, range.end);
        libc::syscall(libc::SYS_membarrier, libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0);
        libc::syscall(libc::SYS_membarrier, libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0);
    }
}
