//! What went wrong, as a kind for programs and a sentence for people.

use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Its text names the cause, and what was expected instead.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    text: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A name, type or size does not fit the shader, or something that it needs was not given.
    InvalidArgument,
    /// The module breaks a rule of SPIR-V or Vulkan.
    InvalidShader,
    /// The bytes are no [`CodeImage`](crate::CodeImage), or a damaged one.
    InvalidImage,
    /// The request is valid, but past a limit or not implemented.
    Unsupported,
    /// The system refused memory.
    OutOfMemory,
    /// Checked mode found the shader doing something whose result is undefined.
    Fault,
    /// The watchdog stopped the shader. What it was to write is incomplete.
    Timeout,
}

impl Error {
    /// Which kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn of_compiler(error: shader::Error) -> Error {
        let kind = match error {
            shader::Error::Invalid(_) => ErrorKind::InvalidShader,
            shader::Error::Unsupported(_) | shader::Error::Limit(_) => ErrorKind::Unsupported,
            shader::Error::OutOfMemory(_) => ErrorKind::OutOfMemory,
        };
        kind.because(error.to_string())
    }
}

impl ErrorKind {
    pub(crate) fn because(self, text: impl Into<String>) -> Error {
        Error { kind: self, text: text.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A failed test shows this form, so quotes stay unescaped.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.text)
    }
}

impl std::error::Error for Error {}

pub(crate) fn invalid(text: impl Into<String>) -> Error {
    ErrorKind::InvalidArgument.because(text)
}

/// Fails with an invalid argument unless the condition holds.
macro_rules! require {
    ($condition:expr, $($text:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::invalid(format!($($text)*)));
        }
    };
}
pub(crate) use require;

/// The error for something that is not among what there is.
pub(crate) fn absent(wanted: String, present: impl Iterator<Item = String>) -> Error {
    match &present.collect::<Vec<_>>()[..] {
        [] => invalid(format!("there is no {wanted}, nor any other")),
        present => invalid(format!("there is no {wanted}, only {}", present.join(", "))),
    }
}

pub(crate) fn zeros<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>> {
    let refused =
        |()| ErrorKind::OutOfMemory.because(format!("no memory for {} bytes", count * size_of::<T>()));
    bytemuck::allocation::try_zeroed_vec(count).map_err(refused)
}
