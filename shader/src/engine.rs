//! Turns lane IR into runnable code on the chosen back end, and owns the workers that run it.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use jit::{Backend, Builder, Code, Image, Type};

use crate::compute::Scratch;
use crate::diagnose::{self, Diagnostics, Monitor, Watchdog};
use crate::image::Routines;
use crate::{Error, Pool, Shelf};

/// Which forms of each shader are printed on standard error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dump {
    /// The shader IR after every pass.
    pub passes: bool,
    /// The shader IR after the last pass.
    pub shader: bool,
    pub lanes: bool,
    pub assembly: bool,
    /// Names generated code for `perf`, in a map file.
    pub perf_map: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub backend: Backend,
    /// How many threads share a job, the one that starts it included.
    pub threads: usize,
    pub dump: Dump,
}

/// Stored code finds the watchdog's flags at an offset, which must not depend on who compiled the library.
#[repr(C)]
pub struct Engine {
    pub(crate) monitor: Monitor,
    options: Options,
    pool: Pool,
    pub(crate) scratch: Scratch,
    pub(crate) routines: Routines,
    /// The code of the kernels that belong to no program.
    pub shared: Shelf,
    /// Where an engine that [`Engine::listing`] made keeps what it compiles.
    pub(crate) listing: Option<OnceLock<Listing>>,
}

/// A kernel in readable form.
pub struct Listing {
    pub lanes: String,
    pub assembly: String,
    pub statistics: jit::Statistics,
}

/// One function, ready to run on any thread.
pub struct Kernel {
    code: Code,
    stack_bytes: usize,
    /// Only a kernel that might not end has one.
    watchdog: Option<Arc<Watchdog>>,
}

impl Engine {
    /// Starts no thread and generates no code.
    pub fn new(options: Options) -> Engine {
        Engine {
            options,
            pool: Pool::new(options.threads),
            scratch: Scratch::new(options.threads.max(1)),
            routines: Routines::default(),
            shared: Shelf::keeping(),
            monitor: Monitor::new(Diagnostics::default(), 1),
            listing: None,
        }
    }

    pub fn with_diagnostics(mut self, diagnostics: Diagnostics) -> Engine {
        self.monitor = Monitor::new(diagnostics, self.pool.threads());
        self
    }

    #[inline]
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    pub fn options(&self) -> Options {
        self.options
    }

    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// The kernel that `compile` makes with the engine that it is given.
    pub fn listing(&self, compile: impl FnOnce(&Engine) -> Result<Kernel, Error>) -> Result<Listing, Error> {
        let mut engine = Engine::new(Options { dump: Dump::default(), ..self.options });
        engine.listing = Some(OnceLock::new());
        compile(&engine)?;
        let listing = engine.listing.take().and_then(OnceLock::into_inner);
        listing.ok_or_else(|| Error::Invalid("nothing was compiled".into()))
    }

    /// Compiles the function that `build` writes.
    pub fn compile(
        &self,
        name: &str,
        parameters: &[Type],
        result: Option<Type>,
        build: impl FnOnce(&Builder),
    ) -> Result<Kernel, Error> {
        self.load(name, &self.image(name, parameters, result, build)?)
    }

    /// As [`Self::compile`], but the code is not loaded.
    pub fn image(
        &self,
        name: &str,
        parameters: &[Type],
        result: Option<Type>,
        build: impl FnOnce(&Builder),
    ) -> Result<Image, Error> {
        os::memory::attempt(|| self.generate(name, parameters, result, build))?
    }

    fn generate(
        &self,
        name: &str,
        parameters: &[Type],
        result: Option<Type>,
        build: impl FnOnce(&Builder),
    ) -> Result<Image, Error> {
        let _mode = jit::FloatMode::standard();
        let _slice = crate::trace::compiling(|| format!("{name} to machine code"));
        let Options { backend, dump, .. } = self.options;
        let builder = Builder::new(name, parameters, result);
        build(&builder);
        let function = builder.finish();
        if dump.lanes {
            print_form(name, "lane IR", &function);
        }
        let listed = self.listing.as_ref().map(|listing| (listing, function.to_string()));
        let image = Image::compile(backend, function).map_err(|error| no_code(name, error))?;
        if let Some((listing, lanes)) = listed {
            listing.get_or_init(|| Listing {
                lanes,
                assembly: image.disassembly(),
                statistics: image.statistics(),
            });
        }
        if dump.assembly {
            print_form(name, "assembly", &image.disassembly());
        }
        Ok(image)
    }

    pub fn load(&self, name: &str, image: &Image) -> Result<Kernel, Error> {
        let stack_bytes = image.statistics().frame_bytes;
        let code = image.load().map_err(|error| no_code(name, error))?;
        if self.options.dump.perf_map
            && let Err(error) = code.write_perf_map()
        {
            log::warn!("cannot write the perf map: {error}");
        }
        let watchdog = image.calls(&diagnose::ANSWER).then(|| self.monitor.watchdog.clone());
        Ok(Kernel { code, stack_bytes, watchdog })
    }
}

fn no_code(name: &str, error: jit::Error) -> Error {
    Error::OutOfMemory(format!("no code for {name}: {error}"))
}

impl Kernel {
    /// # Safety
    /// The arguments must be what the kernel was written for, and it may use all that they point to.
    #[inline]
    pub unsafe fn call(&self, arguments: &[u64]) -> u64 {
        /// Frames below this size fit on any thread's stack.
        const SMALL_FRAME: usize = 32 << 10;
        /// Room for the host routines that a kernel calls.
        const MARGIN: usize = 512 << 10;
        // SAFETY: the caller's promise.
        let call = || unsafe { self.code.call(arguments) };
        let run = || self.watchdog.as_ref().map_or_else(call, |watchdog| watchdog.watch(call));
        if self.stack_bytes < SMALL_FRAME {
            return run();
        }
        stacker::maybe_grow(self.stack_bytes + MARGIN, self.stack_bytes + 2 * MARGIN, run)
    }
}

pub(crate) fn print_form(name: &str, form: &str, text: &dyn Display) {
    eprintln!("; {name}: {form}\n{text}");
}
