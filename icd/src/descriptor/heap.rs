//! The descriptors of heaps, which are written from create infos with no object between.

use std::cell::Cell;
use std::collections::BTreeSet;

use bytemuck::Pod;
use sampling::{CompactImage, CompactSampler};
use shader::diagnose::Absence;
use shader::{HEAP_BUFFER_BYTES, HEAP_IMAGE_BYTES, HEAP_SAMPLER_BYTES};
use vk::DescriptorType as Type;

use super::{buffer_descriptor, is_texel_buffer, structure_descriptor};
use crate::device::Device;
use crate::handle::lock;
use crate::physical::limits::MAX_SAMPLERS;
use crate::prelude::*;
use crate::resource::{compact_view, sampler_descriptor, texel_buffer_descriptor};

fn has_texels(ty: Type) -> bool {
    is_texel_buffer(ty) || matches!(ty, Type::SAMPLED_IMAGE | Type::STORAGE_IMAGE | Type::INPUT_ATTACHMENT)
}

pub fn get_physical_device_descriptor_size_ext(ty: Type) -> u64 {
    (match ty {
        Type::SAMPLER => HEAP_SAMPLER_BYTES,
        _ if has_texels(ty) => HEAP_IMAGE_BYTES,
        _ => HEAP_BUFFER_BYTES,
    }) as u64
}

fn store<T: Pod>(descriptor: T, out: &Valid<vk::HostAddressRangeEXT>) -> Result {
    let Some(out) = out.address().get(..size_of::<T>()) else {
        return Err(invalid!("{} bytes do not fit in a range of {}", size_of::<T>(), out.size));
    };
    out.iter().zip(bytemuck::bytes_of(&descriptor)).for_each(|(out, &byte)| Cell::set(out, byte));
    Ok(())
}

pub fn write_sampler_descriptors_ext(
    infos: &[Valid<vk::SamplerCreateInfo>],
    out: &[Valid<vk::HostAddressRangeEXT>],
) -> Result {
    infos
        .iter()
        .zip(out)
        .try_for_each(|(info, out)| store(CompactSampler::new(&sampler_descriptor(info)?), out))
}

pub fn write_resource_descriptors_ext(
    infos: &[Valid<vk::ResourceDescriptorInfoEXT>],
    out: &[Valid<vk::HostAddressRangeEXT>],
) -> Result {
    infos.iter().zip(out).try_for_each(|(info, out)| {
        if has_texels(info.ty) {
            return store(image(info)?, out);
        }
        let (address, size) = info.address_range().map_or((0, 0), |range| (range.address, range.size));
        let is_structure = info.ty == Type::ACCELERATION_STRUCTURE_KHR;
        store(
            if is_structure { structure_descriptor(address) } else { buffer_descriptor(address, size) },
            out,
        )
    })
}

fn image(info: &Valid<vk::ResourceDescriptorInfoEXT>) -> Result<CompactImage> {
    if let Some(view) = info.image().and_then(|image| image.view()) {
        return compact_view(view, info.ty == Type::STORAGE_IMAGE);
    }
    let Some(texels) = info.texel_buffer() else { return Ok(Absence::Null.compact_image()) };
    let vk::DeviceAddressRangeKHR { address, size } = texels.address_range;
    Ok(match texel_buffer_descriptor(address, size, texels.format)? {
        null if null == Absence::Null.image() => Absence::Null.compact_image(),
        descriptor => CompactImage::of_one_level(&descriptor),
    })
}

/// The data are those for descriptor buffers.
pub fn get_image_opaque_capture_data_ext(
    images: &[Valid<vk::Image>],
    data: &mut [Valid<vk::HostAddressRangeEXT>],
) -> Result {
    for (image, out) in images.iter().zip(data) {
        out.address()
            .iter()
            .zip(image.get().capture_address().to_ne_bytes())
            .for_each(|(out, byte)| out.set(byte));
    }
    Ok(())
}

/// A sampler's descriptor holds its border, so an index is only a name that no other colour has.
pub fn register_custom_border_color_ext(
    device: &Device,
    _: &Valid<vk::SamplerCustomBorderColorCreateInfoEXT>,
    is_requested: bool,
    index: &mut u32,
) -> Result {
    os::memory::check()?;
    let mut taken = lock(&device.border_colors);
    if !is_requested {
        *index = free_index(&taken).ok_or(vk::Result::ERROR_TOO_MANY_OBJECTS)?;
    }
    if taken.insert(*index) { Ok(()) } else { Err(vk::Result::ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS.into()) }
}

/// Gaps are looked for only once the last index is taken.
fn free_index(taken: &BTreeSet<u32>) -> Option<u32> {
    let next = taken.last().map_or(0, |last| last.saturating_add(1));
    (next..MAX_SAMPLERS).chain(0..MAX_SAMPLERS).find(|index| !taken.contains(index))
}

pub fn unregister_custom_border_color_ext(device: &Device, index: u32) {
    lock(&device.border_colors).remove(&index);
}
