//! Why a shader or a kernel could not be made.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The input breaks a rule of SPIR-V or Vulkan.
    Invalid(String),
    /// The input is valid, but asks for something that is not implemented.
    Unsupported(String),
    /// The input is past a stated limit.
    Limit(String),
    OutOfMemory(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Invalid(cause) => write!(f, "invalid shader: {cause}"),
            Error::Unsupported(cause) => write!(f, "not supported: {cause}"),
            Error::Limit(cause) => write!(f, "past a limit: {cause}"),
            Error::OutOfMemory(cause) => write!(f, "out of memory: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<os::memory::OutOfMemory> for Error {
    fn from(cause: os::memory::OutOfMemory) -> Self {
        Error::OutOfMemory(cause.to_string())
    }
}
