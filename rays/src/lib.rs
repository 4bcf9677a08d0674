//! Acceleration structures: their bytes, their builder, and the one traversal that ray queries and ray-tracing
//! pipelines share. It knows no Vulkan handle.

pub mod build;
mod copies;
mod error;
mod lanes;
pub mod layout;
mod memory;
mod query;
mod traversal;
mod validate;

pub use copies::{FORMAT, Property, Version, copy, deserialise, serialise};
pub use error::Error;
pub use lanes::{QueryLanes, RAY_WORDS};
pub use memory::{Memory, header_at, instances_at};
pub use query::{Hit, HitKind, Query, Ray, ray_flags};
pub use traversal::{PROCEED, Traversal};
