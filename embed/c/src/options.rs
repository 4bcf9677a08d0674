//! How an entry point is compiled and run.

use std::ffi::c_void;
use std::time::Duration;

use scoria_shader::{Backend, Number, Options, Stage};

use crate::boundary::{Outcome, ScoriaResult, ScoriaType, create, given, guard, invalid, items, with_type};

/// The choices for a runtime. Only the stage and the constants change its results. Null stands for the
/// defaults: optimised code on the fastest back end, all cores, and a watchdog of 60 s.
pub struct ScoriaOptions(Options);

/// A kind of shader.
pub type ScoriaStage = u32;
/// A vertex shader.
pub const SCORIA_STAGE_VERTEX: ScoriaStage = 0;
/// A fragment shader.
pub const SCORIA_STAGE_FRAGMENT: ScoriaStage = 1;
/// A compute shader.
pub const SCORIA_STAGE_COMPUTE: ScoriaStage = 2;

/// What executes shaders. All give the same bits.
pub type ScoriaBackend = u32;
/// Machine code for x86-64 with AVX2.
pub const SCORIA_BACKEND_AVX2: ScoriaBackend = 0;
/// Machine code for AArch64, and for x86-64 with SSE4.2.
pub const SCORIA_BACKEND_CRANELIFT: ScoriaBackend = 1;
/// Slow, but it runs anywhere and needs no executable memory.
pub const SCORIA_BACKEND_INTERPRETER: ScoriaBackend = 2;
/// Machine code for x86-64 with AVX-512.
pub const SCORIA_BACKEND_AVX512: ScoriaBackend = 3;

pub fn or_default(options: Option<&ScoriaOptions>) -> Options {
    options.map(|options| options.0.clone()).unwrap_or_default()
}

fn change(
    options: Option<&mut ScoriaOptions>,
    change: impl FnOnce(Options) -> Outcome<Options>,
) -> ScoriaResult {
    guard(|| {
        let options = given("options", options)?;
        change(options.0.clone()).map(|changed| options.0 = changed)
    })
}

/// Starts from the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_options_create(options: Option<&mut *mut ScoriaOptions>) -> ScoriaResult {
    create(options, || Ok(ScoriaOptions(Options::new())))
}

/// Chooses among entry points that have the same name.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_options_set_stage(
    options: Option<&mut ScoriaOptions>,
    stage: ScoriaStage,
) -> ScoriaResult {
    change(options, |options| match stage {
        SCORIA_STAGE_VERTEX => Ok(options.stage(Stage::Vertex)),
        SCORIA_STAGE_FRAGMENT => Ok(options.stage(Stage::Fragment)),
        SCORIA_STAGE_COMPUTE => Ok(options.stage(Stage::Compute)),
        _ => Err(invalid(format!("{stage} is no ScoriaStage"))),
    })
}

/// Gives the specialization constant with this id the one number at `value`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_options_set_constant(
    options: Option<&mut ScoriaOptions>,
    id: u32,
    r#type: ScoriaType,
    value: *const c_void,
) -> ScoriaResult {
    unsafe fn set<T: Number>(options: Options, id: u32, value: *const c_void) -> Outcome<Options> {
        // SAFETY: the caller's promise.
        Ok(options.constant(id, unsafe { items::<T>("value", value.cast(), 1) }?[0]))
    }
    // SAFETY: the header's contract.
    change(options, |options| unsafe { with_type!(r#type, set(options, id, value)) })
}

/// Chooses the back end.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_options_set_backend(
    options: Option<&mut ScoriaOptions>,
    backend: ScoriaBackend,
) -> ScoriaResult {
    change(options, |options| match backend {
        SCORIA_BACKEND_AVX512 => Ok(options.backend(Backend::Avx512)),
        SCORIA_BACKEND_AVX2 => Ok(options.backend(Backend::Avx2)),
        SCORIA_BACKEND_CRANELIFT => Ok(options.backend(Backend::Cranelift)),
        SCORIA_BACKEND_INTERPRETER => Ok(options.backend(Backend::Interpreter)),
        _ => Err(invalid(format!("{backend} is no ScoriaBackend"))),
    })
}

/// How many threads share a batch or dispatch, the calling one included: 1 to 1024.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_options_set_threads(
    options: Option<&mut ScoriaOptions>,
    threads: usize,
) -> ScoriaResult {
    change(options, |options| Ok(options.threads(threads)))
}

/// How much CPU time one invocation or workgroup may take before the call ends with `SCORIA_TIMEOUT`.
/// Zero turns the watchdog off.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_options_set_timeout(
    options: Option<&mut ScoriaOptions>,
    seconds: f64,
) -> ScoriaResult {
    change(options, |options| match Duration::try_from_secs_f64(seconds) {
        Ok(timeout) => Ok(options.timeout(Some(timeout).filter(|timeout| !timeout.is_zero()))),
        Err(_) => Err(invalid(format!("{seconds} is no number of seconds"))),
    })
}

/// Without optimisation, the shader IR stays as it was translated.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_options_set_optimise(
    options: Option<&mut ScoriaOptions>,
    optimise: bool,
) -> ScoriaResult {
    change(options, |options| Ok(options.optimise(optimise)))
}

/// Checked mode ends a call with `SCORIA_FAULT` if the shader did something whose result is undefined.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_options_set_checked(
    options: Option<&mut ScoriaOptions>,
    checked: bool,
) -> ScoriaResult {
    change(options, |options| Ok(options.checked(checked)))
}

/// Frees options.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_options_destroy(options: Option<Box<ScoriaOptions>>) {
    drop(options);
}
