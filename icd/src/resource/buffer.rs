//! Buffers and buffer views.

use std::sync::{Arc, OnceLock};

use sampling::ImageDescriptor;
use shader::diagnose::{Absence, Lease, Resource};
use texel::PAGE_BYTES;
use vk::{BufferCreateFlags as Create, BufferUsageFlags2 as Usage, Handle as _};

use super::address_space::{AddressSpace, texel_buffer};
use super::directory::{DESCRIPTOR_BUFFERS, Listing, TRANSFER_BUFFERS, Tenancy};
use super::replay::Placement;
use super::{
    ALLOCATION_ALIGNMENT, DeviceMemory, bound_range, report_binding, requirements, write_requirements,
};
use crate::checking::{is_checking, lease};
use crate::handle::Object;
use crate::hazard::Registration;
use crate::physical::limits::{MAX_BUFFER_SIZE, MEMORY_ALIGNMENT};
use crate::physical::required_format;
use crate::prelude::*;

pub struct Buffer {
    size: u64,
    alignment: u64,
    /// Empty until memory is bound, unless the buffer is sparse.
    pub span: Span,
    pub(super) sparse: Option<Arc<AddressSpace>>,
    pub lease: Lease,
    usage: Usage,
    /// Filled once the application knows the address.
    listings: OnceLock<[Option<Listing>; 2]>,
    tenancy: Option<Tenancy>,
    registration: Option<Registration>,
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
    let (size, alignment) = (info.size, alignment(info));
    let mut buffer = Buffer {
        size,
        alignment,
        span: Span::default(),
        sparse: None,
        lease: Lease::default(),
        usage: usage(info),
        listings: OnceLock::new(),
        tenancy: None,
        registration: None,
    };
    if info.flags.contains(Create::SPARSE_BINDING) {
        let partly_resident = info.flags.contains(Create::SPARSE_RESIDENCY);
        let space = AddressSpace::mapped(size, partly_resident, Placement::of_buffer(info))?;
        buffer.place(space.window().unwrap_or_default().cut(0, size), &Lease::default());
        buffer.sparse = Some(Arc::new(space));
    }
    let (is_sparse, handle) = (buffer.sparse.is_some(), allocator.create(buffer)?);
    if is_sparse {
        // SAFETY: the buffer has a handle, which nobody else knows yet.
        unsafe { Valid::new(&handle).get().change(|buffer| buffer.register()) };
    }
    Ok(handle)
}

impl Buffer {
    /// Unless it is sparse, a buffer lies where its memory does, and has nothing of its own to replay.
    pub fn capture_address(&self) -> u64 {
        self.sparse.as_ref().map_or(0, |space| space.capture_address())
    }

    /// Lets checked mode's reports name it by its memory.
    ///
    /// # Safety
    /// It has a handle.
    unsafe fn register(&mut self) {
        // SAFETY: the caller's promise.
        let handle = unsafe { self.handle() };
        self.registration = None;
        self.registration = is_checking()
            .then(|| Registration::new(handle.as_raw(), handle.given_name(), &[self.span], Vec::new()));
    }

    fn place(&mut self, span: Span, memory: &Lease) {
        self.span = span;
        self.lease = lease(Resource::Buffer(span.address()..span.address() + span.size()), memory);
    }
}

fn usage(info: &Valid<vk::BufferCreateInfo>) -> Usage {
    let wide = info.next::<vk::BufferUsageFlags2CreateInfo>();
    wide.map_or(Usage::from_raw(info.usage.as_raw().into()), |wide| wide.usage)
}

fn alignment(info: &Valid<vk::BufferCreateInfo>) -> u64 {
    match usage(info).contains(Usage::ACCELERATION_STRUCTURE_STORAGE) {
        _ if info.flags.contains(Create::SPARSE_BINDING) => PAGE_BYTES,
        true => ALLOCATION_ALIGNMENT,
        false => MEMORY_ALIGNMENT,
    }
}

pub fn get_buffer_memory_requirements(buffer: &Buffer) -> vk::MemoryRequirements {
    requirements(buffer.size, buffer.alignment)
}

pub fn get_buffer_memory_requirements2(
    info: &Valid<vk::BufferMemoryRequirementsInfo2>,
    out: &mut Valid<vk::MemoryRequirements2>,
) {
    write_requirements(get_buffer_memory_requirements(&info.buffer().get()), out);
}

pub fn get_device_buffer_memory_requirements(
    info: &Valid<vk::DeviceBufferMemoryRequirements>,
    out: &mut Valid<vk::MemoryRequirements2>,
) {
    let needs = info.create_info().map(|buffer| requirements(buffer.size, alignment(buffer)));
    write_requirements(needs.unwrap_or_default(), out);
}

pub fn bind_buffer_memory(buffer: &mut Buffer, memory: &DeviceMemory, offset: u64) -> Result {
    buffer.place(bound_range(memory, offset, buffer.size)?, &memory.lease);
    memory.bind_linear(offset, buffer.size);
    buffer.tenancy = Some(memory.ownership.tenancy());
    // SAFETY: only a buffer that has a handle is bound to memory.
    unsafe { buffer.register() };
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
    let directories = [
        (&DESCRIPTOR_BUFFERS, Usage::SAMPLER_DESCRIPTOR_BUFFER_EXT | Usage::RESOURCE_DESCRIPTOR_BUFFER_EXT),
        (&TRANSFER_BUFFERS, Usage::TRANSFER_SRC | Usage::TRANSFER_DST),
    ];
    let list = |(directory, usage)| {
        buffer.usage.intersects(usage).then(|| Listing::new(directory, buffer.span, buffer.tenancy.clone()))
    };
    if buffer.span.size() > 0 {
        buffer.listings.get_or_init(|| directories.map(list));
    }
    buffer.span.address()
}

pub fn get_buffer_opaque_capture_address(info: &Valid<vk::BufferDeviceAddressInfo>) -> u64 {
    info.buffer().get().capture_address()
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
    Ok(match texel_buffer(address, size, required_format(format)?) {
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
        _lease: lease(Resource::View(&descriptor, None), &info.buffer().get().lease),
    })
}
