//! `libscoria`: `scoria-shader` behind opaque handles and result codes.
//!
//! `cbindgen` makes `include/scoria.h` from this crate, so doc comments are written for C. The rules at the top
//! of that header, which are in `cbindgen.toml`, are the safety contract of every function here.

mod bindings;
mod boundary;
mod image;
mod module;
mod options;
mod runtime;
mod texture;

#[global_allocator]
static ALLOCATOR: os::memory::Allocator = os::memory::Allocator;
