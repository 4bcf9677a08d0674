//! Acceleration structures: their bytes, their builder, and the one traversal that ray queries and ray-tracing
//! pipelines share. It knows no Vulkan handle.

mod lanes;
pub mod layout;
mod query;
mod traversal;

pub use lanes::{QueryLanes, RAY_WORDS};
pub use query::{Hit, HitKind, Query, Ray, ray_flags};
pub use traversal::{PROCEED, Traversal};
