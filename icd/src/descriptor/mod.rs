//! Descriptors. A set is a block of plain data that generated code reads when a draw or dispatch runs.

mod buffer;
mod heap;
mod layout;
mod mapping;
mod pipeline_layout;
mod set;
mod template;
mod update;

pub use buffer::*;
pub use heap::*;
pub use layout::*;
pub use mapping::*;
pub use pipeline_layout::*;
pub use set::*;
pub use template::*;
pub use update::*;
