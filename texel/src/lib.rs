//! The format table, image addressing and block decompression.

mod capabilities;
mod decompress;
mod format;
mod layout;
mod surface;
mod table;

pub use capabilities::Capabilities;
pub use decompress::BlockDecoder;
pub use format::{Aspect, Channel, Compression, FormatInfo, Kind, Numeric, Plane};
pub use layout::{ALIGNMENT, ImageDescription, ImageLayout, MAX_IMAGE_BYTES, SubresourceLayout, TooLarge};
pub use surface::{Image, Surface};
pub use table::Format;
