//! Descriptor buffers: sets that the application lays out in its own memory, from the same bytes.

use std::ffi::c_void;

use bytemuck::{Zeroable, bytes_of};
use shader::TextureDescriptor;
use shader::diagnose::Absence;
use vk::DescriptorType as Type;

use super::{DescriptorSetLayout, buffer_descriptor, image_descriptor, is_buffer, structure_descriptor};
use crate::prelude::*;
use crate::resource::texel_buffer_descriptor;

pub fn get_descriptor_set_layout_size_ext(layout: &DescriptorSetLayout) -> u64 {
    layout.0.size
}

pub fn get_descriptor_set_layout_binding_offset_ext(layout: &DescriptorSetLayout, number: u32) -> u64 {
    let bindings = &layout.0.bindings;
    bindings.binary_search_by_key(&number, |binding| binding.number).map_or(0, |index| bindings[index].offset)
}

/// Copies as much of a descriptor as there is room for.
fn copy_out(descriptor: &[u8], out: &mut [u8]) {
    let length = descriptor.len().min(out.len());
    out[..length].copy_from_slice(&descriptor[..length]);
}

pub fn get_descriptor_ext(info: &Valid<vk::DescriptorGetInfoEXT>, out: &mut [u8]) {
    if is_buffer(info.ty) {
        let range = info.uniform_buffer().or(info.storage_buffer());
        let (address, size) = range.map_or((0, 0), |range| (range.address, range.range));
        copy_out(bytes_of(&buffer_descriptor(address, size)), out);
    } else if let Some(&address) = info.acceleration_structure() {
        copy_out(bytes_of(&structure_descriptor(address)), out);
    } else {
        copy_out(bytes_of(&texture_descriptor(info)), out);
    }
}

fn texture_descriptor(info: &Valid<vk::DescriptorGetInfoEXT>) -> TextureDescriptor {
    let mut descriptor = TextureDescriptor::zeroed();
    let combined = info.combined_image_sampler();
    let image = combined.or(info.sampled_image()).or(info.storage_image()).or(info.input_attachment_image());
    if let Some(image) = image {
        descriptor.image = image_descriptor(info.ty, *image.image_view());
    } else if let Some(texels) = info.uniform_texel_buffer().or(info.storage_texel_buffer()) {
        descriptor.image = texel_buffer_descriptor(texels.address, texels.range, texels.format)
            .inspect_err(|error| error.report("vkGetDescriptorEXT"))
            .unwrap_or_default();
    } else if info.ty != Type::SAMPLER {
        descriptor.image = Absence::Null.image();
    }
    let sampler = info.sampler().or(combined.map(|combined| combined.sampler()));
    descriptor.sampler = sampler.and_then(|sampler| Some(sampler.try_get()?.0)).unwrap_or_default();
    descriptor
}

// A descriptor follows from its create info and from the address of its memory, which is replayed by itself. So the
// only data to capture are the addresses that a buffer or an image may have of its own.

fn capture(address: u64, out: &Valid<*mut c_void>) -> Result {
    // SAFETY: valid usage makes room for as many bytes as the properties say.
    unsafe { out.cast::<u64>().write_unaligned(address) };
    Ok(())
}

pub fn get_buffer_opaque_capture_descriptor_data_ext(
    info: &Valid<vk::BufferCaptureDescriptorDataInfoEXT>,
    out: Valid<*mut c_void>,
) -> Result {
    capture(info.buffer().get().capture_address(), &out)
}

pub fn get_image_opaque_capture_descriptor_data_ext(
    info: &Valid<vk::ImageCaptureDescriptorDataInfoEXT>,
    out: Valid<*mut c_void>,
) -> Result {
    capture(info.image().get().capture_address(), &out)
}

pub fn get_image_view_opaque_capture_descriptor_data_ext(
    _: &Valid<vk::ImageViewCaptureDescriptorDataInfoEXT>,
    _: Valid<*mut c_void>,
) -> Result {
    Ok(())
}

pub fn get_sampler_opaque_capture_descriptor_data_ext(
    _: &Valid<vk::SamplerCaptureDescriptorDataInfoEXT>,
    _: Valid<*mut c_void>,
) -> Result {
    Ok(())
}
