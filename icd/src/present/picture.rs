//! Pixels as display servers and PNG files take them.

use crate::prelude::*;

/// A way to pack a pixel, and the Vulkan formats that do it so.
#[derive(Clone, Copy)]
pub struct PixelFormat {
    /// Many programs take the first that is offered, and expect it to encode sRGB.
    pub formats: &'static [vk::Format],
    pub bytes: usize,
    /// Where red, green and blue lie in the little-endian pixel.
    pub masks: [u32; 3],
}

impl PixelFormat {
    pub const BGRA8: Self = Self {
        formats: &[vk::Format::B8G8R8A8_SRGB, vk::Format::B8G8R8A8_UNORM],
        bytes: 4,
        masks: [0xff_0000, 0xff00, 0xff],
    };
    pub const RGBA8: Self = Self {
        formats: &[vk::Format::R8G8B8A8_SRGB, vk::Format::R8G8B8A8_UNORM],
        bytes: 4,
        masks: [0xff, 0xff00, 0xff_0000],
    };
    const RGB10: Self = Self {
        formats: &[vk::Format::A2R10G10B10_UNORM_PACK32],
        bytes: 4,
        masks: [0x3ff0_0000, 0xf_fc00, 0x3ff],
    };
    const RGB565: Self =
        Self { formats: &[vk::Format::R5G6B5_UNORM_PACK16], bytes: 2, masks: [0xf800, 0x7e0, 0x1f] };
    pub const ALL: &[Self] = &[Self::BGRA8, Self::RGBA8, Self::RGB10, Self::RGB565];

    fn rgb8(self, pixel: &[u8]) -> [u8; 3] {
        let bits = pixel.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        self.masks.map(|mask| {
            let [value, most] = [bits & mask, mask].map(|field| field >> mask.trailing_zeros());
            (if most == 255 { value } else { (value * 255 + most / 2) / most }) as u8
        })
    }
}

/// The pixels of a swapchain's image.
#[derive(Clone, Copy)]
pub struct Picture {
    pub span: Span,
    pub format: PixelFormat,
    pub extent: vk::Extent2D,
    pub row_pitch: usize,
}

impl Picture {
    /// The size of a row without its padding.
    pub fn row_bytes(&self) -> usize {
        self.extent.width as usize * self.format.bytes
    }

    pub fn read_row(&self, y: usize, out: &mut [u8]) {
        self.span.cut((y * self.row_pitch) as u64, self.row_bytes() as u64).read_bytes(out);
    }

    /// Every pixel as three bytes, with the encoding that it has.
    pub fn to_rgb8(self) -> Vec<u8> {
        let mut row = vec![0; self.row_bytes()];
        let mut rgb = Vec::with_capacity(3 * self.extent.width as usize * self.extent.height as usize);
        for y in 0..self.extent.height as usize {
            self.read_row(y, &mut row);
            rgb.extend(row.chunks_exact(self.format.bytes).flat_map(|pixel| self.format.rgb8(pixel)));
        }
        rgb
    }
}
