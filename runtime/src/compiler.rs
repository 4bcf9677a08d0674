//! Turns lane IR into runnable code on the chosen back end, unless the cache has it.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use jit::{Backend, Builder, Image, Import};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::backlog::Backlog;
use crate::cache::KernelCache;
use crate::disk::DiskCache;
use crate::kernel::Loaded;
use crate::watchdog::{self, Watchdog};
use crate::{CacheFolder, CacheScope, Diagnostics, Error, Kernel, Signature, digest, trace};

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
    /// They are the same threads for all hosts of the process that say so.
    pub shares_workers: bool,
    pub dump: Dump,
    pub diagnostics: Diagnostics,
}

impl Options {
    /// One thread, which prints and looks out for nothing.
    pub fn new(backend: Backend) -> Options {
        Options {
            backend,
            threads: 1,
            shares_workers: false,
            dump: Dump::default(),
            diagnostics: Diagnostics::default(),
        }
    }
}

pub struct Compiler {
    pub options: Options,
    imports: &'static [&'static Import],
    watchdog: Arc<Watchdog>,
    pub(crate) cache: Arc<KernelCache>,
    pub(crate) backlog: Arc<Backlog<EarlyJob>>,
    /// Nobody waits for its kernels, so it leaves out those that another thread is compiling.
    is_early: bool,
    /// Where a compiler that [`Compiler::listing`] made keeps what it compiles.
    listing: Option<OnceLock<Listing>>,
}

pub(crate) type EarlyJob = Box<dyn FnOnce(&Compiler) + Send>;

/// A kernel in readable form.
pub struct Listing {
    pub lanes: String,
    pub assembly: String,
    pub statistics: jit::Statistics,
}

impl Compiler {
    pub(crate) fn new(
        options: Options,
        imports: &'static [&'static Import],
        watchdog: Arc<Watchdog>,
    ) -> Self {
        let (cache, backlog) = (Arc::new(KernelCache::new()), Arc::new(Backlog::new()));
        Compiler { options, imports, watchdog, cache, backlog, is_early: false, listing: None }
    }

    /// The compiler that the jobs of the backlog are given.
    pub(crate) fn early(&self) -> Compiler {
        let (watchdog, cache, backlog) = (self.watchdog.clone(), self.cache.clone(), self.backlog.clone());
        Compiler { watchdog, cache, backlog, is_early: true, listing: None, ..*self }
    }

    /// Whatever goes wrong here does so again, and is reported, when the kernel is needed.
    pub(crate) fn run_early(&self, job: EarlyJob) {
        _ = catch_unwind(AssertUnwindSafe(|| job(&self.early())));
    }

    /// Returns when all that was to be compiled early is in the cache.
    pub(crate) fn finish_backlog(&self) {
        self.backlog.finish(|job| self.run_early(job));
    }

    /// Whether it prints what it compiles.
    pub(crate) fn dumps(&self) -> bool {
        (Dump { perf_map: false, ..self.options.dump }) != Dump::default()
    }

    /// Shares what it makes with other processes. `build` must name the source that the program was built from.
    pub fn use_disk(&self, folder: CacheFolder, build: impl Hash) {
        let Options { backend, diagnostics, dump: _, threads: _, shares_workers: _ } = self.options;
        // Only what is compiled can be printed.
        if !self.dumps() {
            // The linker's hash also tells apart flags and dependencies that the source does not fix.
            let maker = digest((build, os::build_id(), backend.target(), diagnostics));
            self.cache.disk.get_or_init(|| DiskCache::new(folder, maker));
        }
    }

    /// What `make` gives, here or in an earlier process. With the options, `name` and `source` must decide all of it.
    pub fn intermediate<T: Serialize + DeserializeOwned>(
        &self,
        (name, source): (&str, impl Hash),
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let decode = |bytes: &[u8]| postcard::from_bytes(bytes).ok();
        self.cache.on_disk((name, source), decode, |made| postcard::to_stdvec(made).ok(), make)
    }

    /// Names all that its code depends on besides the source and the build.
    pub fn target(&self) -> String {
        let Diagnostics { timeout, checks, coverage, unoptimised, prefers_calls, .. } =
            self.options.diagnostics;
        let switches = [
            (timeout.is_some(), ", watchdog"),
            (checks.is_some(), ", checked"),
            (checks.is_some_and(|checks| checks.nan), ", nan"),
            (checks.is_some_and(|checks| checks.robust), ", robust"),
            (checks.is_some_and(|checks| checks.undefined), ", undefined"),
            (checks.is_some_and(|checks| checks.poison), ", poison"),
            (coverage, ", coverage"),
            (unoptimised, ", unoptimised"),
            (prefers_calls, ", calls"),
        ];
        let switches = switches.into_iter().filter_map(|(is_on, word)| is_on.then_some(word));
        [self.options.backend.target().trim_end()].into_iter().chain(switches).collect()
    }

    /// The function that `build` writes. With the program and `name`, `variant` must decide all of it.
    pub fn kernel<S: Signature>(
        &self,
        scope: &CacheScope,
        (name, variant): (&str, impl Hash),
        build: impl FnOnce(&Builder),
    ) -> Result<Kernel<S>, Error> {
        let full_name = || match scope.owner.as_ref().filter(|_| self.names_kernels()) {
            Some(owner) => format!("{name} {owner}"),
            None => name.into(),
        };
        self.cached(scope, (name, variant), &full_name, build)
    }

    /// Whether a profile or a trace will show the names of kernels.
    #[inline]
    pub fn names_kernels(&self) -> bool {
        self.options.dump.perf_map || trace::is_on()
    }

    /// As [`Self::kernel`], for one that belongs to no program.
    pub fn shared_kernel<S: Signature>(
        &self,
        (name, variant): (&str, impl Hash + Debug),
        build: impl FnOnce(&Builder),
    ) -> Result<Kernel<S>, Error> {
        self.cached(&self.cache.shared, (name, &variant), &|| format!("{name} {variant:?}"), build)
    }

    fn cached<S: Signature>(
        &self,
        scope: &CacheScope,
        key: impl Hash,
        name: &dyn Fn() -> String,
        build: impl FnOnce(&Builder),
    ) -> Result<Kernel<S>, Error> {
        // A listing needs the lane IR, which no tier has.
        let unstored = CacheScope::new(scope.program);
        let (scope, key) = (if self.listing.is_some() { &unstored } else { scope }, digest(key));
        let loaded = || self.cache.get(scope, key).map(|loaded| Kernel(loaded, PhantomData));
        if let Some(kernel) = loaded() {
            return Ok(kernel);
        }
        let _claim = match self.backlog.try_claim((scope.program, key)) {
            Some(claim) => claim,
            None if self.is_early => return Err(Error::Invalid("another thread has the kernel".into())),
            None => self.backlog.claim((scope.program, key), |job| self.run_early(job)),
        };
        if let Some(kernel) = loaded() {
            return Ok(kernel);
        }
        let name = name();
        let image = self.cache.image((scope, key), self.imports, || self.image::<S>(&name, build))?;
        let kernel = self.load(&name, &image)?;
        self.cache.insert(scope, key, &kernel.0);
        Ok(kernel)
    }

    /// The kernel that `compile` makes with the compiler that it is given.
    pub fn listing<T>(&self, compile: impl FnOnce(&Compiler) -> Result<T, Error>) -> Result<Listing, Error> {
        let options = Options { dump: Dump::default(), ..self.options };
        let listing = Some(OnceLock::new());
        let compiler = Compiler { listing, ..Compiler::new(options, self.imports, self.watchdog.clone()) };
        compile(&compiler)?;
        let listing = compiler.listing.and_then(OnceLock::into_inner);
        listing.ok_or_else(|| Error::Invalid("nothing was compiled".into()))
    }

    /// Compiles the function that `build` writes, and neither loads nor keeps it.
    pub fn image<S: Signature>(&self, name: &str, build: impl FnOnce(&Builder)) -> Result<Image, Error> {
        os::memory::attempt(|| {
            let _mode = jit::FloatMode::standard();
            let _slice = trace::compiling(|| format!("{name} to machine code"));
            let native_parts = self.options.backend.native_parts();
            let builder = Builder::new(name, S::PARAMETERS, S::RESULT).with_native_parts(native_parts);
            build(&builder);
            self.generate(name, builder.finish())
        })?
    }

    fn generate(&self, name: &str, function: jit::Function) -> Result<Image, Error> {
        let Options { backend, dump, .. } = self.options;
        if dump.lanes {
            print_form(name, "lane IR", &function);
        }
        let listed = self.listing.as_ref().map(|listing| (listing, function.to_string()));
        let image = Image::compile(backend, function).map_err(|error| no_code(name, error))?;
        if let Some((listing, lanes)) = listed {
            _ = listing.set(Listing { lanes, assembly: image.disassembly(), statistics: image.statistics() });
        }
        if dump.assembly {
            print_form(name, "assembly", &image.disassembly());
        }
        Ok(image)
    }

    /// # Safety
    /// The bytes must be those of an image of that signature, which this build made for this [`Self::target`].
    pub unsafe fn load_stored<S>(&self, name: &str, bytes: &[u8]) -> Option<Kernel<S>> {
        self.load(name, &Image::from_bytes(bytes, self.imports).ok()?).ok()
    }

    fn load<S>(&self, name: &str, image: &Image) -> Result<Kernel<S>, Error> {
        let code = image.load().map_err(|error| no_code(name, error))?;
        if self.options.dump.perf_map
            && let Err(error) = code.write_perf_map(name)
        {
            log::warn!("cannot write the perf map: {error}");
        }
        let watchdog = image.calls(&watchdog::HEARTBEAT).then(|| self.watchdog.clone());
        Ok(Kernel(Arc::new(Loaded { code, statistics: image.statistics(), watchdog }), PhantomData))
    }
}

fn no_code(name: &str, error: jit::Error) -> Error {
    Error::OutOfMemory(format!("no code for {name}: {error}"))
}

pub fn print_form(name: &str, form: &str, text: &dyn Display) {
    eprintln!("; {name}: {form}\n{text}");
}
