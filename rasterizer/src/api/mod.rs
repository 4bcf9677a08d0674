//! What callers describe: state, attachments and commands.

mod blend;
mod commands;
mod limits;
mod shading_rate;
mod state;

pub use blend::*;
pub use commands::*;
pub use limits::*;
pub use shading_rate::*;
pub use state::*;
