//! The Vulkan driver: objects, command recording and the queue executor.
//!
//! Each Vulkan command is a safe function named after it, in the file of its object. `entry` holds the
//! generated thunks that call them. The application's pointers are followed only by `generated::ffi`,
//! `handle` and `span`.

mod debug_utils;
mod descriptor;
mod device;
mod diagnostics;
mod entry;
mod error;
mod files;
mod guard;
mod handle;
mod instance;
mod logger;
mod messengers;
mod physical;
mod pipeline;
mod present;
mod private_data;
mod queue;
mod record;
mod render_pass;
mod resource;
mod settings;
mod span;
mod sync;

pub use entry::{
    vk_icdGetInstanceProcAddr, vk_icdGetPhysicalDeviceProcAddr, vk_icdNegotiateLoaderICDInterfaceVersion,
};

#[global_allocator]
static ALLOCATOR: os::memory::Allocator = os::memory::Allocator;

/// Where the thunks find each command's function.
mod commands {
    pub use crate::debug_utils::*;
    pub use crate::descriptor::*;
    pub use crate::device::*;
    pub use crate::diagnostics::*;
    pub use crate::instance::*;
    pub use crate::physical::*;
    pub use crate::pipeline::*;
    pub use crate::present::*;
    pub use crate::private_data::*;
    pub use crate::queue::*;
    pub use crate::record::*;
    pub use crate::render_pass::*;
    pub use crate::resource::*;
    pub use crate::sync::*;
}

/// What nearly every command needs.
mod prelude {
    pub use generated::ffi::{Enumeration, Valid};
    pub use generated::vk;

    pub use crate::device::Device;
    pub use crate::error::{Error, Result};
    pub(crate) use crate::handle::object;
    pub use crate::handle::{Allocator, Handle, Ref};
    pub use crate::span::Span;
}
