//! What the driver can do with each format.

use crate::{Format, Kind, Numeric};

/// Every image format can be the source and destination of copies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capabilities {
    /// Images can be made and copied.
    pub image: bool,
    pub sampled: bool,
    /// The image capabilities hold for linear tiling too.
    pub linear_tiling: bool,
    /// Linear filtering, and minimum and maximum reduction.
    pub filter: bool,
    pub depth_compare: bool,
    /// Storage images and storage texel buffers, with or without a format in the shader.
    pub storage: bool,
    pub atomic: bool,
    pub color_attachment: bool,
    pub blend: bool,
    pub depth_stencil_attachment: bool,
    /// A fragment shading rate attachment.
    pub shading_rates: bool,
    pub blit_source: bool,
    pub blit_destination: bool,
    pub uniform_texel_buffer: bool,
    pub vertex: bool,
    /// Y′CbCr conversion: both chroma locations, and linear and separate filters for implicit reconstruction.
    pub ycbcr: bool,
    pub disjoint: bool,
}

impl Format {
    pub fn capabilities(self) -> Capabilities {
        let info = self.info();
        let filter = !info.numeric.is_integer();
        let sampled = Capabilities {
            image: true,
            sampled: true,
            linear_tiling: true,
            filter,
            ..Capabilities::default()
        };
        match info.kind {
            _ if self.needs_ycbcr_conversion() => {
                Capabilities { ycbcr: true, disjoint: info.kind == Kind::MultiPlanar, ..sampled }
            }
            Kind::Compressed(_) => Capabilities { blit_source: true, ..sampled },
            Kind::Depth | Kind::Stencil | Kind::DepthStencil => Capabilities {
                linear_tiling: false,
                depth_compare: self.has_depth(),
                depth_stencil_attachment: true,
                blit_source: true,
                blit_destination: true,
                ..sampled
            },
            _ => self.color_capabilities(sampled),
        }
    }

    fn color_capabilities(self, sampled: Capabilities) -> Capabilities {
        let info = self.info();
        if info.channels[0].is_some_and(|red| red.bits == 64) {
            let integer = info.numeric.is_integer();
            let (image, one_channel) = (integer && info.bytes.is_power_of_two(), integer && info.bytes == 8);
            return Capabilities {
                image,
                sampled: one_channel,
                linear_tiling: image,
                storage: image,
                atomic: one_channel,
                uniform_texel_buffer: integer,
                ..Capabilities::default()
            };
        }
        let srgb = info.numeric == Numeric::Srgb;
        // As in other drivers, scaled formats are for buffers alone. docs/conformance.md says why.
        if matches!(info.numeric, Numeric::Uscaled | Numeric::Sscaled) {
            return Capabilities { uniform_texel_buffer: true, vertex: true, ..Capabilities::default() };
        }
        let color_attachment = info.kind == Kind::Color && (info.bytes.is_power_of_two() || info.bytes == 12);
        // docs/conformance.md says why shaders cannot store to these.
        let two_bits_signed =
            matches!(self, Format::A2R10G10B10_SINT_PACK32 | Format::A2B10G10R10_SINT_PACK32);
        Capabilities {
            storage: !srgb && !two_bits_signed && info.bytes.is_power_of_two(),
            atomic: matches!(self, Format::R32_UINT | Format::R32_SINT | Format::R32_SFLOAT),
            color_attachment,
            blend: color_attachment && sampled.filter,
            shading_rates: self == Format::R8_UINT,
            blit_source: true,
            blit_destination: true,
            uniform_texel_buffer: true,
            vertex: !srgb,
            ..sampled
        }
    }
}
