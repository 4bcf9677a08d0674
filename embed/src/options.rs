//! How an entry point is compiled and run.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use runtime::{Checks, Diagnostics, Host};

use crate::error::require;
use crate::{ErrorKind, Number, Result, Scalar, Stage};

const MAX_THREADS: usize = 1024;

/// What executes shaders. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Machine code for x86-64 with AVX2.
    Avx2,
    /// Machine code for AArch64, and for x86-64 with SSE4.2.
    Cranelift,
    /// Slow, but it runs anywhere and needs no executable memory.
    Interpreter,
    /// Machine code for x86-64 with AVX-512. It is the default where the CPU has that.
    Avx512,
}

impl Backend {
    /// Whether this CPU and this process can use it.
    pub fn is_available(self) -> bool {
        self.of_jit().is_supported()
    }

    fn of_jit(self) -> jit::Backend {
        match self {
            Backend::Avx512 => jit::Backend::Avx512,
            Backend::Avx2 => jit::Backend::Avx2,
            Backend::Cranelift => jit::Backend::Cranelift,
            Backend::Interpreter => jit::Backend::Interpreter,
        }
    }
}

/// The choices for a [`Runtime`](crate::Runtime). Only the stage and the constants change its results.
///
/// ```
/// use scoria_shader::{Backend, Options};
///
/// let options = Options::new().constant(0, 16u32).backend(Backend::Interpreter).checked(true);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) stage: Option<Stage>,
    pub(crate) constants: BTreeMap<u32, (Scalar, u64)>,
    backend: Option<Backend>,
    threads: Option<usize>,
    timeout: Option<Duration>,
    optimise: bool,
    checked: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options::new()
    }
}

impl Options {
    /// The driver's defaults: optimised code on the fastest back end, all cores, and a watchdog of 60 s.
    pub fn new() -> Options {
        Options {
            stage: None,
            constants: BTreeMap::new(),
            backend: None,
            threads: None,
            timeout: Some(Duration::from_secs(60)),
            optimise: true,
            checked: false,
        }
    }

    /// Chooses among entry points that have the same name.
    pub fn stage(self, stage: Stage) -> Options {
        Options { stage: Some(stage), ..self }
    }

    /// Gives the specialization constant with this id a value.
    pub fn constant<T: Number>(mut self, id: u32, value: T) -> Options {
        self.constants.insert(id, (T::SCALAR, value.into_bits()));
        self
    }

    /// Chooses the back end.
    pub fn backend(self, backend: Backend) -> Options {
        Options { backend: Some(backend), ..self }
    }

    /// How many threads share a batch or dispatch, the calling one included: 1 to 1024. Each runtime starts
    /// its own when it first has enough work for them.
    pub fn threads(self, threads: usize) -> Options {
        Options { threads: Some(threads), ..self }
    }

    /// How much CPU time one invocation or workgroup may take before the call ends with [`ErrorKind::Timeout`].
    /// `None` turns the watchdog off.
    pub fn timeout(self, timeout: Option<Duration>) -> Options {
        Options { timeout, ..self }
    }

    /// Without optimisation, the shader IR stays as it was translated.
    pub fn optimise(self, optimise: bool) -> Options {
        Options { optimise, ..self }
    }

    /// Checked mode ends a call with [`ErrorKind::Fault`] if the shader went out of bounds, raced in workgroup
    /// memory or read it uninitialised, or met a barrier in divergent control flow.
    pub fn checked(self, checked: bool) -> Options {
        Options { checked, ..self }
    }

    pub(crate) fn host(&self) -> Result<Host> {
        static CORES: LazyLock<usize> = LazyLock::new(|| os::cpu_quota().min(MAX_THREADS));
        let backend = self.backend.map_or_else(jit::Backend::best, Backend::of_jit);
        if !backend.is_supported() {
            let text = format!("the {} back end cannot run on this machine", backend.name());
            return Err(ErrorKind::Unsupported.because(text));
        }
        let threads = self.threads.unwrap_or_else(|| *CORES);
        require!(
            (1..=MAX_THREADS).contains(&threads),
            "{threads} threads, where 1 to {MAX_THREADS} are allowed"
        );
        require!(self.timeout != Some(Duration::ZERO), "a timeout of zero leaves no time to run");
        let diagnostics = Diagnostics {
            timeout: self.timeout,
            checks: self.checked.then(Checks::default),
            follows_accesses: false,
            coverage: false,
            unoptimised: !self.optimise,
            prefers_calls: false,
            lists_variables: true,
        };
        Ok(Host::new(
            runtime::Options { threads, diagnostics, ..runtime::Options::new(backend) },
            &shader::IMPORTS,
        ))
    }
}
