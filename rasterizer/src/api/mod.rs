//! What callers describe: state, attachments and commands.

mod blend;
mod cleared_tiles;
mod commands;
mod limits;
mod shading_rate;
mod state;

pub use blend::*;
pub use cleared_tiles::*;
pub use commands::*;
pub use limits::*;
pub use shading_rate::*;
pub use state::*;
