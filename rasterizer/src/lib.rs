//! Draws to pixels.
//!
//! A pass collects its commands in a batch. Workers then turn chunks of primitives into binned
//! triangles (`front`), and render each tile from its load to its store (`tile`). Shaders, with the
//! fixed function around them, are generated code (`codegen`); `rules` says which short cuts a draw may take.

mod batch;
mod bins;
mod blend_state;
mod bounds;
mod chunk;
mod codegen;
mod commands;
mod depth;
mod feedback;
mod front;
mod geometry;
mod listing;
mod pass;
mod pipeline;
mod planes;
mod program;
mod rules;
mod scratch;
mod simd;
mod stand_in;
mod state;
mod target;
mod tessellation;
mod tile;
mod variants;
mod varyings;
mod viewport;

pub use blend_state::*;
pub use commands::*;
pub use geometry::{MAX_GEOMETRY_INVOCATIONS, MAX_GEOMETRY_VERTICES};
pub use listing::AttachmentFormats;
pub use pass::{Pass, Rasterizer};
pub use program::{Program, Stages};
pub use shader::Error;
pub use state::*;
pub use tessellation::{MAX_PATCH_SIZE, MAX_TESSELLATION_LEVEL};
