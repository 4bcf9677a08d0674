//! Images with a DRM format modifier, which is always the linear one.

use texel::{Format, PlanePlace, Tiling};

use crate::physical::LINEAR_MODIFIER;
use crate::prelude::*;

/// Twice the longest row of texels.
const MAX_ROW_PITCH: u32 = 1 << 20;
/// Sampling may read a row and a little more past the end of an image, which others leave no room for in a dma-buf.
/// So many zeros follow one.
pub const DMA_BUF_PADDING: usize = 2 * MAX_ROW_PITCH as usize;

fn refuse(why: impl std::fmt::Display) -> Error {
    Error::new(vk::Result::ERROR_INVALID_DRM_FORMAT_MODIFIER_PLANE_LAYOUT_EXT, why)
}

/// How the rows of an image that is not optimally tiled lie.
pub fn rows(info: &Valid<vk::ImageCreateInfo>, format: Format) -> Result<Tiling> {
    let explicit = info.next::<vk::ImageDrmFormatModifierExplicitCreateInfoEXT>();
    let Some(explicit) = explicit.filter(|_| info.tiling == vk::ImageTiling::DRM_FORMAT_MODIFIER_EXT) else {
        return Ok(Tiling::Linear);
    };
    let (layouts, planes) = (explicit.plane_layouts(), format.planes().count());
    let is_one_picture =
        [info.mip_levels, info.array_layers, info.extent.depth, info.samples.as_raw()] == [1; 4];
    if explicit.drm_format_modifier != LINEAR_MODIFIER || layouts.len() != planes || !is_one_picture {
        return Err(refuse(format_args!("the image has to be one linear picture of {planes} planes")));
    }
    let mut places = [PlanePlace::default(); 3];
    for ((place, layout), plane) in places.iter_mut().zip(layouts).zip(format.planes()) {
        let (&vk::SubresourceLayout { offset, row_pitch, .. }, texel) = (layout, plane.format.info());
        let row =
            info.extent.width.div_ceil(plane.subsampling[0] * texel.block[0]).saturating_mul(texel.bytes);
        // Only atomics need any.
        let alignment = if plane.format.capabilities().atomic { texel.bytes.into() } else { 1 };
        let fits =
            (row.into()..=MAX_ROW_PITCH.into()).contains(&row_pitch) && offset <= texel::MAX_IMAGE_BYTES;
        if !fits || !(offset | row_pitch).is_multiple_of(alignment) {
            return Err(refuse(format_args!(
                "rows of {row} bytes cannot lie {row_pitch} apart from offset {offset}: the pitch may be at most \
                 {MAX_ROW_PITCH}, and both must be multiples of {alignment}"
            )));
        }
        *place = PlanePlace { offset: offset as u32, row_pitch: row_pitch as u32 };
    }
    Ok(Tiling::Explicit(places))
}
