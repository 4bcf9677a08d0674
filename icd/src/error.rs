//! Failures, each a `VkResult` and at most one message.

use std::any::Any;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use generated::vk;

/// Any result but `VK_SUCCESS`. One made from a bare code is an ordinary answer, and is not logged.
#[derive(Clone, Debug)]
pub struct Error {
    pub code: vk::Result,
    message: Option<Box<str>>,
}

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

impl Error {
    #[cold]
    pub fn new(code: vk::Result, message: impl Display) -> Self {
        Self { code, message: Some(message.to_string().into()) }
    }

    /// A request that is outside the API, or outside what the driver advertises.
    pub fn invalid(message: impl Display) -> Self {
        Self::new(vk::Result::ERROR_UNKNOWN, message)
    }

    pub fn out_of_device_memory(message: impl Display) -> Self {
        Self::new(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, message)
    }

    /// A refusal that programs expect and recover from, which `SCORIA_LOG=info` explains.
    pub fn refusal(code: vk::Result, reason: impl Display) -> Self {
        log::info!("{reason}");
        code.into()
    }

    pub fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Self::invalid(format_args!("internal error: {}", text.unwrap_or("unknown cause")))
    }

    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// Says what the failure concerns.
    pub fn about(self, subject: impl Display) -> Self {
        Self { message: self.message.map(|message| format!("{subject}: {message}").into()), ..self }
    }

    #[cold]
    pub fn report(&self, context: &str) {
        if let Some(message) = &self.message {
            log::error!("{context}: {message}");
        }
    }
}

/// [`Error::invalid`], with a formatted message.
macro_rules! invalid {
    ($($message:tt)*) => {
        $crate::error::Error::invalid(format_args!($($message)*))
    };
}
pub(crate) use invalid;

/// Fails if there are any names, and says of each that it is not supported.
pub fn refuse_each(kind: &str, names: impl Iterator<Item = impl Display>, code: vk::Result) -> Result {
    let refused = names.inspect(|name| log::info!("the {kind} {name} is not supported")).count();
    if refused == 0 { Ok(()) } else { Err(code.into()) }
}

impl From<vk::Result> for Error {
    fn from(code: vk::Result) -> Self {
        Self { code, message: None }
    }
}

#[inline]
pub fn catch_panic<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(Error::from_panic(&*payload)))
}

impl From<shader::Error> for Error {
    fn from(error: shader::Error) -> Self {
        match error {
            shader::Error::OutOfMemory(_) => Self::new(vk::Result::ERROR_OUT_OF_HOST_MEMORY, error),
            _ => Self::invalid(error),
        }
    }
}

impl From<rays::Error> for Error {
    fn from(error: rays::Error) -> Self {
        match error {
            rays::Error::OutOfMemory(cause) => cause.into(),
            _ => Self::invalid(error),
        }
    }
}

impl From<os::memory::OutOfMemory> for Error {
    fn from(cause: os::memory::OutOfMemory) -> Self {
        shader::Error::from(cause).into()
    }
}
