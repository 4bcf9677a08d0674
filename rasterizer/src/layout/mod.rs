//! The records and memory layouts through which generated code, the front end and the tiles agree.

mod arguments;
mod bins;
mod bounds;
mod captured;
mod chunk;
mod coarse;
mod planes;
mod primitives;
mod records;
mod tile;
mod varyings;
mod viewport;

pub use arguments::*;
pub use bins::*;
pub use bounds::*;
pub use captured::*;
pub use chunk::*;
pub use coarse::*;
pub use planes::*;
pub use primitives::*;
pub use records::*;
pub use tile::*;
pub use varyings::*;
pub use viewport::*;
