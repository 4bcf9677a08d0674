//! Buffers and buffer views.

use std::sync::OnceLock;

use sampling::ImageDescriptor;
use shader::diagnose::{Absence, Lease, Resource};

use super::directory::Listing;
use super::{DeviceMemory, bound_range, report_binding, requirements, write_requirements};
use crate::checking::lease;
use crate::physical::limits::MAX_BUFFER_SIZE;
use crate::physical::required_format;
use crate::prelude::*;

pub struct Buffer {
    size: u64,
    /// Empty until memory is bound.
    pub span: Span,
    lease: Lease,
    /// Only a descriptor buffer has one, which is filled once the application knows the address.
    listing: Option<OnceLock<Listing>>,
}

object!(Buffer, vk::Buffer, destroy_buffer);

/// A range of a buffer, which is empty if the handle is null.
#[inline]
pub fn buffer_range(buffer: Valid<vk::Buffer>, offset: u64, size: u64) -> Span {
    buffer.try_get().map_or_else(Span::default, |buffer| buffer.span.cut(offset, size))
}

pub fn create_buffer(info: &Valid<vk::BufferCreateInfo>, allocator: Allocator) -> Result<vk::Buffer> {
    if info.size > MAX_BUFFER_SIZE {
        let message =
            format_args!("a buffer of {} bytes is over maxBufferSize ({MAX_BUFFER_SIZE})", info.size);
        return Err(Error::out_of_device_memory(message));
    }
    let listing = holds_descriptors(info).then(OnceLock::new);
    allocator.create(Buffer { size: info.size, span: Span::default(), lease: Lease::default(), listing })
}

fn holds_descriptors(info: &Valid<vk::BufferCreateInfo>) -> bool {
    use vk::BufferUsageFlags2 as Usage;
    let wide = info.next::<vk::BufferUsageFlags2CreateInfo>();
    let usage = wide.map_or(Usage::from_raw(info.usage.as_raw().into()), |wide| wide.usage);
    usage.intersects(Usage::SAMPLER_DESCRIPTOR_BUFFER_EXT | Usage::RESOURCE_DESCRIPTOR_BUFFER_EXT)
}

pub fn get_buffer_memory_requirements(buffer: &Buffer) -> vk::MemoryRequirements {
    requirements(buffer.size)
}

pub fn get_buffer_memory_requirements2(
    info: &Valid<vk::BufferMemoryRequirementsInfo2>,
    out: &mut Valid<vk::MemoryRequirements2>,
) {
    write_requirements(info.buffer().get().size, out);
}

pub fn get_device_buffer_memory_requirements(
    info: &Valid<vk::DeviceBufferMemoryRequirements>,
    out: &mut Valid<vk::MemoryRequirements2>,
) {
    write_requirements(info.create_info().map_or(0, |buffer| buffer.size), out);
}

pub fn bind_buffer_memory(buffer: &mut Buffer, memory: &DeviceMemory, offset: u64) -> Result {
    buffer.span = bound_range(memory, offset, buffer.size)?;
    let start = buffer.span.address();
    buffer.lease = lease(Resource::Buffer(start..start + buffer.size), &memory.lease);
    Ok(())
}

pub fn bind_buffer_memory2(infos: &[Valid<vk::BindBufferMemoryInfo>]) -> Result {
    let mut outcome = Ok(());
    for info in infos {
        let bind = |buffer: &mut Buffer| bind_buffer_memory(buffer, &info.memory().get(), info.memory_offset);
        // SAFETY: the buffer is externally synchronized.
        outcome = outcome.and(report_binding(info, unsafe { info.buffer().get().change(bind) }));
    }
    outcome
}

pub fn get_buffer_device_address(info: &Valid<vk::BufferDeviceAddressInfo>) -> u64 {
    let buffer = info.buffer().get();
    if let Some(listing) = buffer.listing.as_ref().filter(|_| buffer.span.size() > 0) {
        listing.get_or_init(|| Listing::new(buffer.span));
    }
    buffer.span.address()
}

/// A buffer lies where its memory does, so there is nothing of its own to replay.
pub fn get_buffer_opaque_capture_address(_: &Valid<vk::BufferDeviceAddressInfo>) -> u64 {
    0
}

pub struct BufferView {
    pub descriptor: ImageDescriptor,
    _lease: Lease,
}

object!(BufferView, vk::BufferView, destroy_buffer_view);

pub fn texel_buffer_descriptor(address: u64, size: u64, format: vk::Format) -> Result<ImageDescriptor> {
    if address == 0 {
        return Ok(Absence::Null.image());
    }
    let start = std::ptr::with_exposed_provenance_mut(address as usize);
    Ok(match ImageDescriptor::texel_buffer(start, size, required_format(format)?) {
        empty if empty == ImageDescriptor::default() => Absence::Null.image(),
        descriptor => descriptor,
    })
}

pub fn create_buffer_view(
    info: &Valid<vk::BufferViewCreateInfo>,
    allocator: Allocator,
) -> Result<vk::BufferView> {
    let span = buffer_range(*info.buffer(), info.offset, info.range);
    let descriptor = texel_buffer_descriptor(span.address(), span.size(), info.format)?;
    allocator.create(BufferView {
        descriptor,
        _lease: lease(Resource::View(&descriptor), &info.buffer().get().lease),
    })
}
