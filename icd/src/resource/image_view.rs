//! Image views, as descriptors and as attachments.

use std::ops::Range;

use rasterizer::ClearRecord;
use sampling::{ImageDescriptor, Swizzle, ViewDescription};
use shader::diagnose::{Lease, Resource};
use texel::{Aspect, Format, Surface};

use super::{Image, Subresources, first_aspect};
use crate::checking::{distinct, lease};
use crate::physical::required_format;
use crate::prelude::*;

pub struct ImageView {
    sampled: ImageDescriptor,
    /// Only storage descriptors see that a view is sliced.
    storage: ImageDescriptor,
    image: Ref<Image>,
    format: Format,
    aspect: Aspect,
    level: u32,
    slices: Range<u32>,
    _leases: [Lease; 2],
}

object!(ImageView, vk::ImageView, destroy_image_view);

impl ImageView {
    pub fn descriptor(&self) -> ImageDescriptor {
        self.sampled
    }

    pub fn storage_descriptor(&self) -> ImageDescriptor {
        self.abandon_cleared_tiles();
        self.storage
    }

    /// The view's first level as a colour, depth or stencil attachment, if its format has that aspect.
    /// An attachment has both depth and stencil whatever the view's aspect mask says.
    pub fn attachment(&self, aspect: Aspect) -> Option<Surface> {
        let (depth, stencil) = (self.format.has_depth(), self.format.has_stencil());
        let aspect = match aspect {
            Aspect::Depth => depth.then_some(aspect),
            Aspect::Stencil => stencil.then_some(aspect),
            _ => (!depth && !stencil).then_some(self.aspect),
        }?;
        let surface = self.image.surface(aspect, self.level).viewed_as(self.format.aspect_format(aspect));
        Some(surface.sliced(self.slices.clone()))
    }

    /// What is known of the same.
    pub fn clear_record(&self, aspect: Aspect) -> ClearRecord {
        self.image.clear_record(aspect, self.level, self.slices.start)
    }

    /// This must come before anything but a pass can write through the view.
    pub fn abandon_cleared_tiles(&self) {
        if self.level == 0 {
            self.image.abandon_cleared_tiles();
        }
    }

    /// Some layers of the same.
    pub fn subresources(&self, aspect: Aspect, layers: &[Range<u32>]) -> Option<Subresources> {
        let at = |layer: u32| self.slices.start.saturating_add(layer).min(self.slices.end);
        let slices: Vec<_> = layers.iter().map(|layers| at(layers.start)..at(layers.end)).collect();
        let own = if aspect == Aspect::Color { self.aspect } else { aspect };
        self.attachment(aspect).map(|_| self.image.part(own, self.level..self.level + 1, &slices))
    }
}

pub fn swizzle(mapping: vk::ComponentMapping) -> [Swizzle; 4] {
    [mapping.r, mapping.g, mapping.b, mapping.a]
        .map(|source| Swizzle::from_vk(source.as_raw()).unwrap_or_default())
}

pub(super) fn describe_view(info: &Valid<vk::ImageViewCreateInfo>) -> Result<ViewDescription> {
    let (image, range) = (info.image().get(), info.subresource_range);
    let conversion =
        info.next::<vk::SamplerYcbcrConversionInfo>().and_then(|ycbcr| ycbcr.conversion().try_get());
    Ok(ViewDescription {
        format: required_format(info.format)?,
        aspect: first_aspect(range.aspect_mask),
        levels: image.levels(range.base_mip_level, range.level_count),
        slices: match info.view_type {
            vk::ImageViewType::TYPE_3D => 0..u32::MAX,
            _ => range.base_array_layer..range.base_array_layer.saturating_add(range.layer_count),
        },
        swizzle: conversion.map_or_else(|| swizzle(info.components), |conversion| conversion.swizzle),
        min_lod: info.next::<vk::ImageViewMinLodCreateInfoEXT>().map_or(0.0, |limit| limit.min_lod),
        ycbcr: conversion.map(|conversion| conversion.conversion),
    })
}

pub(super) fn storage_descriptor(
    info: &Valid<vk::ImageViewCreateInfo>,
    sampled: ImageDescriptor,
) -> ImageDescriptor {
    storage_depths(info).map_or(sampled, |depths| sampled.sliced(depths))
}

/// Nothing unless the view is sliced.
pub(super) fn storage_depths(info: &Valid<vk::ImageViewCreateInfo>) -> Option<Range<u32>> {
    let part = info.next::<vk::ImageViewSlicedCreateInfoEXT>()?;
    Some(part.slice_offset..part.slice_offset.saturating_add(part.slice_count))
}

pub fn create_image_view(
    info: &Valid<vk::ImageViewCreateInfo>,
    allocator: Allocator,
) -> Result<vk::ImageView> {
    let (image, view) = (info.image().get(), describe_view(info)?);
    let mut sampled = ImageDescriptor::new(image.texels(), &view);
    if !info.flags.contains(vk::ImageViewCreateFlags::DESCRIPTOR_BUFFER_CAPTURE_REPLAY_EXT) {
        sampled = distinct(sampled);
    }
    let storage = storage_descriptor(info, sampled);
    let _leases = [(sampled, None), (storage, storage_depths(info))].map(|(descriptor, depths)| {
        lease(Resource::View(&descriptor, image.texture(&view, depths)), &image.lease)
    });
    let ViewDescription { format, aspect, levels, slices, .. } = view;
    allocator.create(ImageView {
        _leases,
        sampled,
        storage,
        image,
        format,
        aspect,
        level: levels.start,
        slices,
    })
}
