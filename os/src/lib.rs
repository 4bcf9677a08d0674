//! What the driver asks of the system. It knows nothing of shaders or Vulkan.

pub mod memory;
mod process;
mod thread;

pub use process::PerProcess;
pub use thread::{CpuClock, spawn_thread};
