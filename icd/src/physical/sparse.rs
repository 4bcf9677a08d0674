//! The blocks of partly resident images.

use texel::{Format, Kind};
use vk::{ImageAspectFlags as Aspects, ImageCreateFlags as Create};

use super::formats::{image_limits, known_format};
use crate::prelude::*;

/// Each plane is bound by itself, in blocks of the standard shape for its texels.
pub fn sparse_aspects(
    format: Format,
    samples: u32,
    volume: bool,
) -> impl Iterator<Item = vk::SparseImageFormatProperties> {
    let masks: &[Aspects] = match format.info().kind {
        Kind::MultiPlanar => &[Aspects::PLANE_0, Aspects::PLANE_1, Aspects::PLANE_2],
        Kind::Depth | Kind::DepthStencil => &[Aspects::DEPTH, Aspects::STENCIL],
        Kind::Stencil => &[Aspects::STENCIL],
        _ => &[Aspects::COLOR],
    };
    format.planes().zip(masks).filter(move |_| format.fills_tiles()).map(move |(plane, &aspect_mask)| {
        let [width, height, depth] = plane.format.sparse_block(samples, volume);
        let image_granularity = vk::Extent3D { width, height, depth };
        let is_standard = plane.format.bytes() <= 16;
        let flags =
            if is_standard { Default::default() } else { vk::SparseImageFormatFlags::NONSTANDARD_BLOCK_SIZE };
        vk::SparseImageFormatProperties { aspect_mask, image_granularity, flags }
    })
}

fn supported_aspects(
    format: vk::Format,
    shape: vk::ImageType,
    samples: vk::SampleCountFlags,
    usage: vk::ImageUsageFlags,
    tiling: vk::ImageTiling,
) -> impl Iterator<Item = vk::SparseImageFormatProperties> {
    let limits =
        image_limits(format, shape, tiling, usage, Create::SPARSE_BINDING | Create::SPARSE_RESIDENCY);
    let is_supported =
        limits.is_ok_and(|limits| limits.sample_counts.contains(samples) && !samples.is_empty());
    let aspects = move |format| sparse_aspects(format, samples.as_raw(), shape == vk::ImageType::TYPE_3D);
    known_format(format).filter(|_| is_supported).into_iter().flat_map(aspects)
}

pub fn get_physical_device_sparse_image_format_properties(
    format: vk::Format,
    shape: vk::ImageType,
    samples: vk::SampleCountFlags,
    usage: vk::ImageUsageFlags,
    tiling: vk::ImageTiling,
    out: Enumeration<vk::SparseImageFormatProperties>,
) {
    out.fill(supported_aspects(format, shape, samples, usage, tiling)).ok();
}

pub fn get_physical_device_sparse_image_format_properties2(
    info: &Valid<vk::PhysicalDeviceSparseImageFormatInfo2>,
    out: Enumeration<Valid<vk::SparseImageFormatProperties2>>,
) {
    let aspects = supported_aspects(info.format, info.ty, info.samples, info.usage, info.tiling);
    out.fill_with(aspects, |out, properties| out.properties = properties).ok();
}
