//! Where each part of an image lies in its memory.
//!
//! From the outside in: planes, mip levels, slices (array layers or depths), samples, rows, texels.

use std::fmt;

use crate::{Aspect, Format, Plane};

/// The most memory that one image may take, so that 32-bit offsets reach all of it.
pub const MAX_IMAGE_BYTES: u64 = (1 << 32) - (1 << 16);

/// The alignment of an image's memory, and of each level in it.
pub const ALIGNMENT: u64 = 64;

/// Room after each plane, so that a vector load that starts at any texel stays in the image. A further
/// row follows it, which a linear filter may read with no weight.
const SLACK: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageDescription {
    pub format: Format,
    pub extent: [u32; 3],
    pub levels: u32,
    pub layers: u32,
    pub samples: u32,
    pub linear: bool,
    /// Each plane is bound to memory of its own.
    pub disjoint: bool,
}

/// An image would take more than [`MAX_IMAGE_BYTES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the image would take more than the limit of {MAX_IMAGE_BYTES} bytes")
    }
}

impl std::error::Error for TooLarge {}

/// As `VkSubresourceLayout`. The offset counts from the memory that the plane is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SubresourceLayout {
    pub offset: u64,
    pub size: u64,
    pub row_pitch: u64,
    /// From one array layer or depth to the next.
    pub slice_pitch: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    pub offset: u64,
    /// Width and height in texels, and the number of slices.
    pub extent: [u32; 3],
    pub row_pitch: u64,
    pub sample_pitch: u64,
    pub slice_pitch: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct PlaneLayout {
    pub format: Format,
    pub binding: usize,
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug)]
pub struct ImageLayout {
    description: ImageDescription,
    pub(crate) planes: Vec<PlaneLayout>,
    binding_sizes: [u64; 3],
}

impl ImageLayout {
    pub fn new(description: ImageDescription) -> Result<ImageLayout, TooLarge> {
        let mut layout = ImageLayout { description, planes: Vec::new(), binding_sizes: [0; 3] };
        for (index, plane) in description.format.planes().enumerate() {
            layout.add_plane(plane, if description.disjoint { index } else { 0 })?;
        }
        Ok(layout)
    }

    fn add_plane(&mut self, Plane { format, subsampling }: Plane, binding: usize) -> Result<(), TooLarge> {
        let ImageDescription { extent, layers, samples, linear, .. } = self.description;
        let info = format.info();
        let within_limit =
            |bytes: Option<u64>| bytes.filter(|&bytes| bytes <= MAX_IMAGE_BYTES).ok_or(TooLarge);
        let mut offset = self.binding_sizes[binding];
        let mut levels = Vec::new();
        for level in 0..self.description.levels.clamp(1, u32::BITS) {
            let [width, height, depth] = extent.map(|size| (size >> level).max(1));
            let (width, height) = (width.div_ceil(subsampling[0]), height.div_ceil(subsampling[1]));
            let slices = depth.checked_mul(layers).ok_or(TooLarge)?;
            let row_pitch =
                row_pitch(u64::from(width.div_ceil(info.block[0])) * u64::from(info.bytes), linear);
            let sample_pitch = within_limit(row_pitch.checked_mul(height.div_ceil(info.block[1]).into()))?;
            let slice_pitch = within_limit(sample_pitch.checked_mul(samples.into()))?;
            let size = within_limit(slice_pitch.checked_mul(slices.into()))?;
            levels.push(Level {
                offset,
                extent: [width, height, slices],
                row_pitch,
                sample_pitch,
                slice_pitch,
            });
            offset = (offset + size).next_multiple_of(ALIGNMENT);
        }
        self.binding_sizes[binding] =
            within_limit(Some(offset + SLACK + levels[0].row_pitch.next_multiple_of(ALIGNMENT)))?;
        self.planes.push(PlaneLayout { format, binding, levels });
        Ok(())
    }

    pub fn description(&self) -> &ImageDescription {
        &self.description
    }

    /// The memory that one binding needs: 0 for the whole image, or a plane of a disjoint one.
    pub fn size(&self, binding: usize) -> u64 {
        self.binding_sizes[binding]
    }

    pub fn subresource(&self, aspect: Aspect, level: u32, layer: u32) -> SubresourceLayout {
        let level = self.plane(aspect).levels[level as usize];
        SubresourceLayout {
            offset: level.offset + u64::from(layer) * level.slice_pitch,
            size: level.slice_pitch * u64::from(level.extent[2] / self.description.layers.max(1)),
            row_pitch: level.row_pitch,
            slice_pitch: level.slice_pitch,
        }
    }

    pub(crate) fn plane(&self, aspect: Aspect) -> &PlaneLayout {
        &self.planes[self.description.format.plane_index(aspect)]
    }
}

/// Rows that are a large power of two apart share a few cache sets, so those get one more line.
fn row_pitch(bytes: u64, linear: bool) -> u64 {
    if linear || bytes < 256 {
        return bytes.next_multiple_of(4);
    }
    let pitch = bytes.next_multiple_of(64);
    if pitch.is_multiple_of(512) { pitch + 64 } else { pitch }
}
