//! Loaded functions, and the executable memory that they own.

use std::io;
use std::sync::Arc;

use os::Executable;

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
    Machine { name: String, pages: Executable, code_bytes: usize },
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
            Entry::Machine { pages, .. } => unsafe { call_address(pages.start(), arguments) },
            // SAFETY: the function was verified, and the caller vouches for the rest.
            Entry::Interpreted(function) => unsafe { interpreter::run(function, arguments) },
        }
    }

    /// Names the functions for the system's profiler.
    pub fn write_perf_map(&self) -> io::Result<()> {
        for entry in &self.entries {
            if let Entry::Machine { name, pages, code_bytes } = entry {
                pages.name_for_profiler(name, *code_bytes)?;
            }
        }
        Ok(())
    }
}

fn map(machine: &Machine) -> io::Result<Executable> {
    Executable::new(machine.bytes.len(), |pages| {
        pages.copy_from_slice(&machine.bytes);
        let table = machine.bytes.len() - 8 * machine.imports.len();
        for (word, import) in pages[table..].chunks_exact_mut(8).zip(&machine.imports) {
            word.copy_from_slice(&(import.address.expose_provenance() as u64).to_le_bytes());
        }
    })
}
