//! Images that are bound to memory, and views of one level's texels.

use std::ops::Range;

use crate::{Aspect, Format, ImageLayout};

/// An image in memory. It only computes addresses; whoever follows them answers for the memory.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    pub layout: &'a ImageLayout,
    /// The start of each binding. Only disjoint images use more than the first.
    pub bindings: [*mut u8; 3],
}

impl Image<'_> {
    /// Every slice (array layer or depth) of one aspect of one level.
    pub fn surface(&self, aspect: Aspect, level: u32) -> Surface {
        let plane = self.layout.plane(aspect);
        let level = plane.levels[level as usize];
        let [width, height, slices] = level.extent;
        Surface {
            base: self.bindings[plane.binding].wrapping_add(level.offset as usize),
            format: plane.format,
            width,
            height,
            slices,
            samples: self.layout.description().samples,
            row_pitch: level.row_pitch as usize,
            sample_pitch: level.sample_pitch as usize,
            slice_pitch: level.slice_pitch as usize,
        }
    }
}

/// Rows of texels of one single-plane format: one aspect of one level of an image, or part of a
/// buffer. Each sample of a multisampled slice is a picture of its own. In an image, at least 128
/// readable bytes follow any texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    pub base: *mut u8,
    pub format: Format,
    /// In texels, also for compressed formats.
    pub width: u32,
    pub height: u32,
    /// Array layers, or the depth of a 3D image.
    pub slices: u32,
    pub samples: u32,
    pub row_pitch: usize,
    pub sample_pitch: usize,
    pub slice_pitch: usize,
}

// SAFETY: a surface never follows its pointer, and code that does is unsafe itself.
unsafe impl Send for Surface {}
// SAFETY: as for `Send`.
unsafe impl Sync for Surface {}

impl Surface {
    /// Texels in a buffer, where a row is `row_length` texels long and a slice `height` rows high.
    pub fn in_buffer(base: *mut u8, format: Format, row_length: u32, height: u32, slices: u32) -> Surface {
        let info = format.info();
        let row_pitch = row_length.div_ceil(info.block[0]) as usize * info.bytes as usize;
        let slice_pitch = row_pitch * height.div_ceil(info.block[1]) as usize;
        let (width, sample_pitch) = (row_length, slice_pitch);
        Surface { base, format, width, height, slices, samples: 1, row_pitch, sample_pitch, slice_pitch }
    }

    /// The part of `slices` that exists.
    pub fn sliced(self, slices: Range<u32>) -> Surface {
        let start = slices.start.min(self.slices);
        let slices = slices.end.clamp(start, self.slices) - start;
        Surface { base: self.address(0, 0, start, 0), slices, ..self }
    }

    /// The same bytes as another format of the same size. A block that becomes one texel shrinks
    /// the extent.
    pub fn viewed_as(self, format: Format) -> Surface {
        let (from, to) = (self.format.info().block, format.info().block);
        if from == to {
            return Surface { format, ..self };
        }
        let (width, height) = (self.width.div_ceil(from[0]) * to[0], self.height.div_ceil(from[1]) * to[1]);
        Surface { format, width, height, ..self }
    }

    /// Where a texel lies; for block formats, `x` and `y` count blocks.
    #[inline]
    pub fn address(&self, x: u32, y: u32, slice: u32, sample: u32) -> *mut u8 {
        self.base.wrapping_add(
            x as usize * self.format.bytes() as usize
                + y as usize * self.row_pitch
                + sample as usize * self.sample_pitch
                + slice as usize * self.slice_pitch,
        )
    }
}
