//! The limits that the rasterizer is built to.

/// The most colour attachments in a pass.
pub const MAX_COLOR_ATTACHMENTS: usize = 8;
/// The most viewports.
pub const MAX_VIEWPORTS: usize = 16;
/// The most vertex bindings, and the most vertex attributes.
pub const MAX_VERTEX_INPUTS: usize = 32;
/// The greatest width and height of a framebuffer or a viewport.
pub const MAX_FRAMEBUFFER_SIZE: u32 = 16384;
/// The greatest point size and line width.
pub const MAX_POINT_SIZE: f32 = 1024.0;
/// In pixels, the most that a draw can add to conservative rasterization's overestimate.
pub const MAX_EXTRA_OVERESTIMATION: f32 = 4.0;
/// The bits of precision in framebuffer coordinates.
pub const SUBPIXEL_BITS: u32 = 8;
/// The most vertex streams, and the most transform feedback buffers.
pub const MAX_STREAMS: usize = 4;
/// The most task or mesh workgroups in one grid.
pub const MAX_MESH_WORKGROUPS: u32 = 1 << 22;
/// The logarithm of a tile's width and height in pixels.
pub(crate) const TILE_SHIFT: u32 = 6;
