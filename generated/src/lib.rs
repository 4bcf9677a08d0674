//! Entry points and tables made from `vk.xml` and `support.txt`, and the few types that they rest on.
//!
//! `ffi`, `rows` and `support` are written by hand. `generator/` writes the other modules.

#[rustfmt::skip]
mod accessors;
#[rustfmt::skip]
mod entry_points;
pub mod ffi;
#[rustfmt::skip]
mod properties;
mod rows;
mod support;
#[rustfmt::skip]
mod tables;
#[rustfmt::skip]
pub mod vk;

pub use properties::Properties;
pub use rows::{ExtensionInfo, Feature, FeatureStructure};
pub use support::{
    EntryPoint, Extensions, Level, Provider, core_features, fill_features, unsupported_features,
};
pub use tables::{API_VERSION, EXTENSIONS, Extension, FEATURE_STRUCTURES};
