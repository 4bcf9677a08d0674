//! Why a structure could not be built or copied.

use std::fmt;

use os::memory::OutOfMemory;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    OutOfMemory(OutOfMemory),
    Limit { name: &'static str, count: u64, most: u64 },
    NoRoom { needed: usize, size: usize },
    NoScratch,
    NotBuilt,
    OtherKind,
    Incompatible,
    Damaged(&'static str),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OutOfMemory(cause) => cause.fmt(f),
            Self::Limit { name, count, most } => write!(f, "a build of {count} is over {name} ({most})"),
            Self::NoRoom { needed, size } => write!(
                f,
                "the acceleration structure needs {needed} bytes, and its destination has only {size}"
            ),
            Self::NoScratch => f.write_str("a build has no scratch memory"),
            Self::NotBuilt => f.write_str("the source acceleration structure has not been built"),
            Self::OtherKind => {
                f.write_str("an update has another type of geometry than its source was built from")
            }
            Self::Incompatible => {
                f.write_str("the acceleration structure was serialised by another driver or release")
            }
            Self::Damaged(cause) => write!(f, "the serialised acceleration structure is damaged: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<OutOfMemory> for Error {
    fn from(cause: OutOfMemory) -> Self {
        Self::OutOfMemory(cause)
    }
}
