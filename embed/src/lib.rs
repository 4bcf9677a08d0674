//! Runs SPIR-V shaders on the CPU with no Vulkan, with the same results as the Scoria driver.
//!
//! ```
//! use scoria_shader::{Bindings, Module, Options, Runtime};
//!
//! let module = Module::new(&std::fs::read("examples/tone.frag.spv")?)?;
//! let mut shader = Runtime::new(&module, "main", &Options::new())?;
//! shader.set_input("radiance", &[3.0f32, 1.0, 0.0])?;
//! shader.run(1, &mut Bindings::new().push_constants(&[1.0f32]))?;
//! assert_eq!(shader.output::<f32>("colour")?, [0.75, 0.5, 0.0, 1.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Module`] describes its entry points. A [`Runtime`] runs one of them on the resources in a
//! [`Bindings`]. A [`CodeImage`] holds entry points that were compiled ahead of time.
//!
//! The crate is a safe face on the driver's own compiler. It reads no environment variable and prints nothing.

#![deny(missing_docs)]

mod batch;
mod bindings;
mod callbacks;
mod code;
mod error;
mod image;
mod json;
mod module;
mod number;
mod options;
mod runtime;
mod selector;
mod slot;
mod source;
mod tables;
mod texture;
mod workgroup;

pub use bindings::Bindings;
pub use callbacks::{Lookup, Position, TextureCallbacks};
pub use code::Form;
pub use error::{Error, ErrorKind, Result};
pub use image::{CodeImage, Symbol};
pub use module::Module;
pub use number::Number;
pub use options::{Backend, Options};
pub use runtime::Runtime;
pub use sampling::{AddressMode, CompareOp, Filter};
pub use selector::Selector;
pub use shader::reflection::{
    Block, Constant, Descriptor, DescriptorKind, EntryPoint, Member, Scalar, Stage, Variable,
};
pub use slot::Slot;
pub use texture::{Extent, Sampler, Texel, Texture};
pub use workgroup::WorkgroupMemory;

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Manual;
