//! Memory, and the objects that give it meaning: buffers, images, their views, and samplers.

mod address;
mod address_space;
mod aliases;
mod allocation;
mod backing;
mod buffer;
mod compact_view;
pub mod contents;
mod directory;
mod heap_views;
mod host_copy;
mod image;
mod image_view;
mod memory;
mod modifier;
pub mod recycler;
mod replay;
mod sampler;
mod sole_users;
mod sparse;
mod subresources;
mod tracking;
pub mod transfer;

pub use address::*;
pub use aliases::may_be_aliased;
pub use allocation::Allocation;
pub use buffer::*;
pub use compact_view::compact_view;
pub use directory::{DESCRIPTOR_BUFFERS, TRANSFER_BUFFERS};
pub use host_copy::*;
pub use image::*;
pub use image_view::*;
pub use memory::*;
pub use sampler::*;
pub use sparse::*;
pub use subresources::Subresources;
