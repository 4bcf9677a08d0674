//! The objects of `VK_EXT_device_generated_commands`. `record/sequences.rs` makes the commands.

mod execution_set;
mod layout;

pub use execution_set::*;
pub use layout::*;
