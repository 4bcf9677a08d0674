//! SPIR-V to runnable stages, with sampling, transfers, compute dispatch and the worker pool.
//!
//! ```text
//! SPIR-V ─spirv─▶ shader IR ─passes─▶ Stage ─vectorise─▶ lane IR ─Engine─▶ Kernel
//! ```
//!
//! It depends on `jit` and `texel`, and knows no Vulkan handle or create-info structure.

mod cache;
mod compute;
pub mod diagnose;
mod engine;
mod error;
pub mod image;
mod interface;
mod ir;
pub mod math;
#[cfg(test)]
#[path = "../../jit/src/meter.rs"]
mod meter;
mod passes;
mod pool;
mod resources;
mod spirv;
mod stage;
mod stage_pool;
pub mod standalone;
pub mod trace;
pub mod transfer;
mod variants;
mod vectorise;

pub use cache::{Cache, Digest, Shelf, digest};
pub use compute::{ComputeProgram, Dispatch, Launch, MAX_WORKGROUP_INVOCATIONS, MAX_WORKGROUP_MEMORY_BYTES};
pub use engine::{Dump, Engine, Kernel, Listing, Options};
pub use error::Error;
pub use interface::*;
pub use ir::Binding;
pub use pool::Pool;
pub use resources::*;
pub use spirv::Module;
pub use stage::{Stage, StageSource};
pub use stage_pool::StagePool;
pub use variants::{MAX_TEXTURE_VARIANTS, TextureKeys};
pub use vectorise::{Interpolation, Invocations, StageIo};
