//! Says what went wrong in a shader and where: the watchdog, checked mode and `debugPrintfEXT`.
//!
//! The front end describes places in the source as [`Site`]s, and checks are ordinary shader IR that ends
//! in a [`Probe`] when it finds something. A probe calls the host with its site as constant data, so code
//! holds no address. The host leaves a [`Report`] with the engine's [`Monitor`], for whoever started the work.

mod finding;
mod host;
mod lifetime;
mod loops;
mod monitor;
mod printf;
mod site;
mod watchdog;

use std::time::Duration;

use bytemuck::{Pod, Zeroable};

pub use host::IMPORT;
pub(crate) use host::{INVOCATION_WORDS, message};
pub use lifetime::{Absence, Lease, Resource, lock_descriptors};
pub(crate) use loops::polled_site;
pub use monitor::{Monitor, Report, ReportKind};
pub(crate) use printf::Argument;
pub use site::Sites;
pub(crate) use site::{Probe, ProbeKind, Site, emit_probe};
pub(crate) use watchdog::{ANSWER, Flags, Watchdog, excused};

/// What an engine looks out for. It changes the code that is generated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Diagnostics {
    /// How much CPU time one invocation or workgroup may take.
    pub timeout: Option<Duration>,
    pub checks: Option<Checks>,
    /// Shader IR stays as it was translated. Results are the same.
    pub unoptimised: bool,
    /// Stages say where their workgroup variables lie.
    pub lists_variables: bool,
}

/// The legal things that checked mode reports besides faults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Checks {
    /// NaN written to a position or a colour.
    pub nan: bool,
    /// Accesses out of bounds that [`Robustness`] defines.
    pub robust: bool,
}

/// Which accesses out of bounds a stage is allowed to make. Their results are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Robustness {
    pub uniform_buffers: bool,
    pub storage_buffers: bool,
    pub images: bool,
}

/// Names a draw or dispatch in reports. Only whoever starts the work gives the numbers a meaning.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Origin {
    pub pipeline: u64,
    pub label: u64,
}
