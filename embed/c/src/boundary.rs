//! What crosses between C and Rust: results, text, pointers and typed numbers.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;

use scoria_shader::{Error, ErrorKind};

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(clippy::enum_variant_names, reason = "C has no namespaces")]
pub enum ScoriaResult {
    /// All went well.
    ScoriaOk = 0,
    /// A name, type or size does not fit the shader, or something that it needs was not given.
    ScoriaInvalidArgument = 1,
    /// The module breaks a rule of SPIR-V or Vulkan.
    ScoriaInvalidShader = 2,
    /// The bytes are no image, or a damaged one.
    ScoriaInvalidImage = 3,
    /// The request is valid, but past a limit or not implemented.
    ScoriaUnsupported = 4,
    /// The system refused memory.
    ScoriaOutOfMemory = 5,
    /// Checked mode found the shader doing something whose result is undefined.
    ScoriaFault = 6,
    /// The watchdog stopped the shader.
    ScoriaTimeout = 7,
    /// A defect in the library.
    ScoriaInternalError = 8,
}

pub struct Failure(ScoriaResult, String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let result = match error.kind() {
            ErrorKind::InvalidArgument => ScoriaResult::ScoriaInvalidArgument,
            ErrorKind::InvalidShader => ScoriaResult::ScoriaInvalidShader,
            ErrorKind::InvalidImage => ScoriaResult::ScoriaInvalidImage,
            ErrorKind::Unsupported => ScoriaResult::ScoriaUnsupported,
            ErrorKind::OutOfMemory => ScoriaResult::ScoriaOutOfMemory,
            ErrorKind::Fault => ScoriaResult::ScoriaFault,
            ErrorKind::Timeout => ScoriaResult::ScoriaTimeout,
            _ => ScoriaResult::ScoriaInternalError,
        };
        Failure(result, error.to_string())
    }
}

pub fn invalid(text: String) -> Failure {
    Failure(ScoriaResult::ScoriaInvalidArgument, text)
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The cause of this thread's last failure. It lasts until the next one.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_last_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of a function, and lets no panic out.
pub fn guard(body: impl FnOnce() -> Outcome) -> ScoriaResult {
    let Failure(result, text) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return ScoriaResult::ScoriaOk,
        Ok(Err(failure)) => failure,
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
            Failure(ScoriaResult::ScoriaInternalError, format!("internal error: {text}"))
        }
    };
    // A thread that is ending has nowhere to keep the text.
    _ = LAST_ERROR.try_with(|last| last.replace(c_string(&text)));
    result
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub fn given<T>(name: &str, pointer: Option<T>) -> Outcome<T> {
    pointer.ok_or_else(|| invalid(format!("{name} is null")))
}

/// Makes an object for C to own. `place` is null unless that succeeds.
pub fn create<T>(place: Option<&mut *mut T>, make: impl FnOnce() -> Outcome<T>) -> ScoriaResult {
    guard(|| {
        let place = given("the place for the new object", place)?;
        *place = std::ptr::null_mut();
        *place = Box::into_raw(Box::new(make()?));
        Ok(())
    })
}

/// # Safety
/// The pointer must be null, or point to text that ends with a zero byte.
pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Outcome<&'a str> {
    given(name, (!pointer.is_null()).then_some(()))?;
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| invalid(format!("{name} is not UTF-8")))
}

/// A pointer that Rust can make a slice of, if the memory is there.
pub fn array<T>(name: &str, pointer: *const T, count: usize) -> Outcome<*mut [T]> {
    let start = if count == 0 { std::ptr::dangling() } else { pointer };
    given(name, (!start.is_null()).then_some(()))?;
    if !start.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return Err(invalid(format!("{name} is misaligned, or its count of {count} is too large")));
    }
    Ok(std::ptr::slice_from_raw_parts_mut(start.cast_mut(), count))
}

/// # Safety
/// The pointer must be null, or point to so many values.
pub unsafe fn items<'a, T>(name: &str, pointer: *const T, count: usize) -> Outcome<&'a [T]> {
    // SAFETY: the caller's promise.
    array(name, pointer, count).map(|array| unsafe { slice::from_raw_parts(array.cast(), count) })
}

/// Copies results to memory that must be exactly as long.
///
/// # Safety
/// The pointer must be null, or point to room for so many values.
pub unsafe fn deliver<T: Copy>(results: &[T], pointer: *mut T, count: usize) -> Outcome {
    if count != results.len() {
        return Err(invalid(format!("there are {} values, and room for {count} was given", results.len())));
    }
    // SAFETY: the caller's promise.
    unsafe {
        array("the place for the values", pointer, count)?.cast::<T>().copy_from(results.as_ptr(), count)
    };
    Ok(())
}

/// The C type of a shader's numbers. Those of 8 and 16 bits travel as the 32-bit ones of their kind.
pub type ScoriaType = u32;
/// `float`
pub const SCORIA_TYPE_F32: ScoriaType = 0;
/// `double`
pub const SCORIA_TYPE_F64: ScoriaType = 1;
/// `int32_t`
pub const SCORIA_TYPE_I32: ScoriaType = 2;
/// `uint32_t`
pub const SCORIA_TYPE_U32: ScoriaType = 3;
/// `int64_t`
pub const SCORIA_TYPE_I64: ScoriaType = 4;
/// `uint64_t`
pub const SCORIA_TYPE_U64: ScoriaType = 5;
/// `bool`
pub const SCORIA_TYPE_BOOL: ScoriaType = 6;

/// Calls a function with the Rust type that a [`ScoriaType`] stands for.
macro_rules! with_type {
    ($type:expr, $function:ident $arguments:tt) => {{
        use $crate::boundary::*;
        match $type {
            SCORIA_TYPE_F32 => $function::<f32> $arguments,
            SCORIA_TYPE_F64 => $function::<f64> $arguments,
            SCORIA_TYPE_I32 => $function::<i32> $arguments,
            SCORIA_TYPE_U32 => $function::<u32> $arguments,
            SCORIA_TYPE_I64 => $function::<i64> $arguments,
            SCORIA_TYPE_U64 => $function::<u64> $arguments,
            SCORIA_TYPE_BOOL => $function::<bool> $arguments,
            other => Err(invalid(format!("{other} is no ScoriaType"))),
        }
    }};
}
pub(crate) use with_type;
