//! The one address through which generated code reaches the runtime.

use std::mem::offset_of;
use std::sync::OnceLock;

use jit::Import;

use crate::routines::Routines;
use crate::{Compiler, Kernel, Monitor, Options, Pool};

/// `(host, queries, their offsets, a bit for each)` to a bit for each that has a candidate.
pub type TraversalRoutine = Kernel<fn(*const Host, *mut u8, *const u32, u32) -> u64>;

/// Stored code finds the watchdog's flags at an offset, which must not depend on who compiled the library.
#[repr(C)]
pub struct Host {
    flags: u64,
    pub monitor: Monitor,
    pub compiler: Compiler,
    pub pool: Pool,
    pub routines: Routines,
    pub traversal: OnceLock<TraversalRoutine>,
}

impl Host {
    /// Where the address of the watchdog's [`Flags`](crate::watchdog::Flags) lies.
    pub const FLAGS: usize = offset_of!(Host, flags);

    /// Starts no thread and generates no code. `imports` are all the host routines that stored code may call.
    pub fn new(options: Options, imports: &'static [&'static Import]) -> Host {
        let pool =
            if options.shares_workers { Pool::shared(options.threads) } else { Pool::new(options.threads) };
        let monitor = Monitor::new(options.diagnostics, pool.threads());
        let flags = std::ptr::from_ref(monitor.watchdog.flags()).expose_provenance() as u64;
        let compiler = Compiler::new(options, imports, monitor.watchdog.clone());
        Host { flags, monitor, compiler, pool, routines: Routines::default(), traversal: OnceLock::new() }
    }
}
