//! Ray-tracing pipelines, which run as a wavefront: Laine, Karras and Aila, "Megakernels Considered Harmful", 2013.
//!
//! A tile of the launch is a wave of the ray generation shader, on one thread. A shader is split into phases at
//! its calls, as a compute shader is at barriers, so the host gets the calls of a whole wave at once. It traverses
//! the rays, and sorts them by the shader that each needs next into new waves, whose lanes are full again. Nothing
//! but the launch and the shaders' own results decides who shares a wave, or a subgroup in it.

mod frame;
mod job;
mod launch;
mod program;
mod tables;
mod traversal;
mod worker;

pub use launch::RayLaunch;
pub use program::{GroupHandle, RayGroup, RayProgram, RayShader};
pub use tables::{BindingTable, GROUP_HANDLE_BYTES};
pub use worker::MAX_RAY_RECURSION;
