//! Command recording. State is resolved as it is recorded, so that executing a list translates nothing.

mod arena;
mod array;
mod binding;
mod buffer;
mod copy;
mod dispatch;
mod draw;
mod dynamic_state;
pub mod list;
mod pool;
mod query;
mod rendering;
mod subpass;
mod synchronization;

pub use binding::*;
pub use buffer::*;
pub use copy::*;
pub use dispatch::*;
pub use draw::*;
pub use dynamic_state::*;
pub use pool::*;
pub use query::*;
pub use rendering::*;
pub use subpass::*;
pub use synchronization::*;
