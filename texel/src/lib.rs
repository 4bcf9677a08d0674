//! The format table, image addressing and block decompression.

mod capabilities;
mod decompress;
mod format;
mod layout;
mod surface;
mod table;
mod tile;

pub use capabilities::Capabilities;
pub use decompress::BlockDecoder;
pub use format::{Aspect, Channel, Compression, FormatInfo, Kind, Numeric, Plane};
pub use layout::{
    ALIGNMENT, ImageDescription, ImageLayout, MAX_IMAGE_BYTES, MAX_PAGED_IMAGE_BYTES, MipTail, PlanePlace,
    SHORTEST_PADDED_ROW, SubresourceLayout, Tiling, TooLarge,
};
pub use surface::{Image, Paging, Surface};
pub use table::Format;
pub use tile::{GRAIN_BYTES, PAGE_BYTES, Tile};
