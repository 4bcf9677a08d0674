//! Device memory. It is always mapped and coherent.

use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::sync::Arc;

use rasterizer::ClearedTiles;
use runtime::contents::{Cause, Tracking};
use shader::diagnose::{Lease, Resource};
use texel::PAGE_BYTES;
use vk::ExternalMemoryHandleTypeFlags as Kind;

use super::aliases::Alias;
use super::allocation::{Allocation, SLACK};
use super::backing::Backing;
use super::modifier::DMA_BUF_PADDING;
use super::replay::Placement;
use super::sole_users::SoleUsers;
use crate::checking::{is_checking, lease};
use crate::device::Device;
use crate::files;
use crate::handle::Object;
use crate::hazard::{TrackedMemory, host_command, track};
use crate::physical::heap::Charge;
use crate::physical::limits::{MEMORY_ALIGNMENT, MEMORY_TYPES};
use crate::prelude::*;
use crate::undefined::{check_exposed, is_poisoning, poison};

const ALL_MEMORY_TYPES: u32 = (1 << MEMORY_TYPES) - 1;
/// Its pages can show at several addresses without being moved, which would lose what the host writes meanwhile.
const SPARSE_MEMORY_TYPE: u32 = 1;
/// Of the memory that the driver allocates. An acceleration structure's address has to be a multiple of it.
pub const ALLOCATION_ALIGNMENT: u64 = 256;

pub struct DeviceMemory {
    /// It comes first, to be dropped while the memory is still there.
    tracked: Option<TrackedMemory>,
    pub span: Span,
    pub lease: Lease,
    /// It ends before the memory does.
    pub(super) tracking: Tracking,
    /// What other devices and processes share the memory through.
    file: Option<File>,
    dma_buf: Option<File>,
    /// Memory that the application has lent has none.
    pub(super) backing: Option<Arc<Backing>>,
    pub(super) ownership: super::directory::Ownership,
    sole_users: SoleUsers,
    _charge: Option<Charge>,
    _alias: Option<Alias>,
}

object!(DeviceMemory, vk::DeviceMemory, free_memory);

impl DeviceMemory {
    fn over(span: Span, backing: Option<Backing>, file: Option<File>) -> Self {
        Self {
            tracked: TrackedMemory::new(span),
            span,
            lease: lease(Resource::Storage, &Lease::default()),
            tracking: Tracking::default(),
            file,
            dma_buf: None,
            backing: backing.map(Arc::new),
            ownership: Default::default(),
            sole_users: SoleUsers::default(),
            _charge: None,
            _alias: None,
        }
    }

    /// The same pages may be imported again, or be those of other memory.
    fn aliased(self) -> Self {
        Self { _alias: Some(Alias::new(self.span)), ..self }
    }

    fn map(device: &Device, size: u64, file: Option<File>, placement: Option<Placement>) -> io::Result<Self> {
        let allocation = match (placement, &file) {
            (Some(placement), file) => {
                Allocation::placed(file.as_ref(), size as usize, placement.address(size))?
            }
            (None, Some(file)) => Allocation::shared(file, size as usize)?,
            // Small pages that nothing has touched show where the host writes.
            (None, None) if is_checking() => Allocation::placed(None, size as usize, 0)?,
            (None, None) => {
                let backing = Backing::recycled(size, || match size as usize {
                    bytes if device.has_sparse_binding && size >= PAGE_BYTES => {
                        Allocation::zeroed_pages(bytes)
                    }
                    bytes => Allocation::aligned(bytes, ALLOCATION_ALIGNMENT as usize),
                })?;
                let sole_users = SoleUsers::of_private_memory();
                return Ok(Self { sole_users, ..Self::over(backing.span(), Some(backing), None) });
            }
        };
        Ok(Self::over(allocation.span(), Some(Backing::new(allocation, file.is_some())), file))
    }

    fn map_shareable(size: u64, placement: Option<Placement>) -> io::Result<Self> {
        let wanted = placement.map_or(0, |placement| placement.address(size));
        let allocation = Allocation::shareable(size as usize, wanted)?;
        Ok(Self::over(allocation.span(), Some(Backing::new(allocation, true)), None))
    }

    /// `pages` is the same memory as a plain file, if there is one.
    fn map_dma_buf(
        dma_buf: File,
        pages: Option<File>,
        size: u64,
        placement: Option<Placement>,
    ) -> io::Result<Self> {
        let wanted =
            placement.map_or(0, |placement| placement.address(size.saturating_add(DMA_BUF_PADDING as u64)));
        let allocation =
            Allocation::padded(pages.as_ref().unwrap_or(&dma_buf), size as usize, DMA_BUF_PADDING, wanted)?;
        let memory = Self::over(allocation.span(), Some(Backing::new(allocation, true)), pages);
        Ok(Self { dma_buf: Some(dma_buf), ..memory })
    }

    /// Has checked mode look for the host's writes, unless others may write too.
    fn note_mapping(&self) {
        let is_private = self.file.is_none() && self.dma_buf.is_none();
        self.tracked.iter().filter(|_| is_private).for_each(TrackedMemory::map);
    }

    /// Tells checked mode of new memory. It cannot follow what is written to pages that show elsewhere too.
    fn with_shadow(mut self, is_zeroed: bool) -> Self {
        if is_poisoning() && !is_zeroed {
            poison(self.span);
        }
        let range = 0..self.span.size();
        if is_checking() && self.backing.as_ref().is_some_and(|backing| !backing.is_shared(&range)) {
            let cause = if is_zeroed { Cause::NONE } else { Cause::NEW };
            // SAFETY: in checked mode memory is a mapping of its own, which is dropped after this.
            self.tracking = unsafe { Tracking::new(self.span.addresses(), cause, is_poisoning()) };
        }
        self
    }

    /// Says that the host can make sense of a range, as a buffer or a linear image lies there.
    pub(super) fn bind_linear(&self, offset: u64, size: u64) {
        self.tracking.shadow().inspect(|shadow| shadow.bind_linear(self.span.cut(offset, size).addresses()));
    }

    pub(super) fn is_dma_buf(&self) -> bool {
        self.dma_buf.is_some()
    }

    fn new(
        device: &Device,
        size: u64,
        memory_type: u32,
        exports: Kind,
        placement: Option<Placement>,
    ) -> io::Result<Self> {
        let charge = Charge::new(size)?;
        // The room after the end is for vector loads, as in any allocation.
        let file_size = size + SLACK as u64;
        let is_shared_now = memory_type == SPARSE_MEMORY_TYPE || !os::sparse::CAN_SHARE_LATER;
        let is_for_sparse = is_shared_now && device.has_sparse_binding && size >= PAGE_BYTES;
        let memory = if exports.contains(Kind::DMA_BUF_EXT) {
            let (pages, dma_buf) = os::dma_buf::create(file_size)?;
            Self::map_dma_buf(dma_buf, Some(pages), size, placement)?
        } else if is_for_sparse && exports.is_empty() {
            Self::map_shareable(size, placement)?
        } else {
            let file = (!exports.is_empty()).then(|| os::sharing::in_memory(file_size)).transpose()?;
            Self::map(device, size, file, placement)?
        };
        Ok(Self { _charge: Some(charge), ..memory })
    }

    /// The heap's usage leaves it out, as whoever exported it has been charged.
    fn imported(
        device: &Device,
        file: File,
        kind: Kind,
        size: u64,
        placement: Option<Placement>,
    ) -> io::Result<Self> {
        let is_dma_buf = kind == Kind::DMA_BUF_EXT;
        let available = if is_dma_buf { os::dma_buf::size_of_file(&file)? } else { file.metadata()?.len() };
        match is_dma_buf {
            _ if available < size => Err(io::Error::other("it is smaller than the allocation")),
            true => Self::map_dma_buf(file, None, size, placement),
            false => Self::map(device, size, Some(file), placement),
        }
    }
}

pub fn allocate_memory(
    device: &Device,
    info: &Valid<vk::MemoryAllocateInfo>,
    allocator: Allocator,
) -> Result<vk::DeviceMemory> {
    let (size, placement) = (info.allocation_size, Placement::of(info));
    let finish = |memory: DeviceMemory| {
        placement.map_or(Ok(()), |placement| placement.check(memory.span))?;
        allocator.create(memory)
    };
    if let Some(import) =
        info.next::<vk::ImportMemoryHostPointerInfoEXT>().filter(|i| !i.handle_type.is_empty())
    {
        // SAFETY: the application keeps imported memory mapped for as long as it is used.
        let span = unsafe { Span::new(import.p_host_pointer.cast(), size as usize) };
        return finish(DeviceMemory::over(span, None, None).aliased());
    }
    if let Some(import) = info.next::<vk::ImportMemoryFdInfoKHR>().filter(|i| !i.handle_type.is_empty()) {
        let adopt = |file| {
            finish(
                DeviceMemory::imported(device, file, import.handle_type, size, placement)
                    .map_err(files::unusable)?
                    .aliased(),
            )
        };
        // SAFETY: the descriptor is the one that the application offers.
        return unsafe { files::import(import.fd, adopt) };
    }
    let exports =
        info.next::<vk::ExportMemoryAllocateInfo>().map_or(Kind::empty(), |export| export.handle_types);
    let memory =
        DeviceMemory::new(device, size, info.memory_type_index, exports, placement).map_err(|cause| {
            Error::out_of_device_memory(format_args!("cannot allocate {size} bytes: {cause}"))
        })?;
    let flags = info.next::<vk::MemoryAllocateFlagsInfo>().map(|info| info.flags).unwrap_or_default();
    finish(memory.with_shadow(flags.contains(vk::MEMORY_ALLOCATE_ZERO_INITIALIZE_BIT_EXT)))
}

/// What a buffer or an image of this size needs.
pub fn requirements(size: u64, alignment: u64) -> vk::MemoryRequirements {
    // Sparse resources take whole blocks.
    let (unit, memory_type_bits) = match alignment {
        PAGE_BYTES => (PAGE_BYTES, 1 << SPARSE_MEMORY_TYPE),
        _ => (MEMORY_ALIGNMENT, ALL_MEMORY_TYPES),
    };
    let size = size.checked_next_multiple_of(unit).unwrap_or(size);
    vk::MemoryRequirements { size, alignment, memory_type_bits }
}

pub fn write_requirements(needs: vk::MemoryRequirements, out: &mut Valid<vk::MemoryRequirements2>) {
    out.memory_requirements = needs;
    if let Some(out) = out.next_mut::<vk::MemoryDedicatedRequirements>() {
        (out.prefers_dedicated_allocation, out.requires_dedicated_allocation) = (vk::FALSE, vk::FALSE);
    }
}

/// The part of some memory that a resource is bound to.
pub fn bound_range(memory: &DeviceMemory, offset: u64, size: u64) -> Result<Span> {
    bound_range_with(memory, offset, size, || None).map(|(span, _)| span)
}

/// The same for an image, which gets its record of cleared tiles if nothing else can write there.
pub(super) fn bound_range_with(
    memory: &DeviceMemory,
    offset: u64,
    size: u64,
    record: impl FnOnce() -> Option<ClearedTiles>,
) -> Result<(Span, Option<Arc<ClearedTiles>>)> {
    let span = memory.span.cut(offset, size);
    if span.size() < size {
        // SAFETY: only memory that has a handle is bound.
        let (available, name) = (memory.span.size(), unsafe { memory.handle() }.describe());
        return Err(invalid!(
            "{size} bytes at offset {offset} do not fit in memory {}, which has {available}",
            name
        ));
    }
    Ok((span, memory.sole_users.enter(span.addresses(), record)))
}

/// Tells the application how one of several bindings went, if it asks.
pub fn report_binding<T: vk::TaggedStructure>(info: &Valid<T>, outcome: Result) -> Result {
    if let Some(out) = info.next::<vk::BindMemoryStatus>().and_then(|status| status.result()) {
        out.set(outcome.as_ref().map_or_else(|error| error.code, |()| vk::Result::SUCCESS));
    }
    outcome
}

pub fn map_memory(
    memory: &DeviceMemory,
    offset: u64,
    size: u64,
    _: vk::MemoryMapFlags,
) -> Result<*mut c_void> {
    memory.note_mapping();
    memory.sole_users.enter(memory.span.cut(offset, size).addresses(), || None);
    if let Some(shadow) = memory.tracking.shadow() {
        // This command cannot lose the device, so here a fault is never fatal.
        _ = check_exposed(shadow, memory.span.cut(offset, size).addresses())
            .inspect_err(|error| error.report("vkMapMemory"));
        shadow.set_mapped(true);
    }
    Ok(memory.span.skip(offset).start().cast())
}

pub fn map_memory2(info: &Valid<vk::MemoryMapInfo>) -> Result<*mut c_void> {
    map_memory(&info.memory().get(), info.offset, info.size, info.flags)
}

pub fn unmap_memory(memory: &DeviceMemory) {
    memory.tracking.shadow().inspect(|shadow| shadow.set_mapped(false));
}

pub fn unmap_memory2(info: &Valid<vk::MemoryUnmapInfo>) -> Result {
    unmap_memory(&info.memory().get());
    Ok(())
}

pub fn flush_mapped_memory_ranges(_: &[Valid<vk::MappedMemoryRange>]) -> Result {
    Ok(())
}

/// It tells checked mode that the host is about to read.
pub fn invalidate_mapped_memory_ranges(ranges: &[Valid<vk::MappedMemoryRange>]) -> Result {
    for range in ranges.iter().filter(|_| is_checking()) {
        let bytes = range.memory().get().span.cut(range.offset, range.size).addresses();
        track(|tracker| {
            tracker.invalidate(&host_command("the host, after vkInvalidateMappedMemoryRanges,"), bytes)
        });
    }
    Ok(())
}

pub fn get_device_memory_commitment(memory: &DeviceMemory) -> u64 {
    memory.span.size()
}

pub fn get_device_memory_opaque_capture_address(
    info: &Valid<vk::DeviceMemoryOpaqueCaptureAddressInfo>,
) -> u64 {
    info.memory().get().span.address()
}

/// A priority chooses between heaps, and there is only one.
pub fn set_device_memory_priority_ext(_: &DeviceMemory, _priority: f32) {}

pub fn get_memory_fd_khr(info: &Valid<vk::MemoryGetFdInfoKHR>) -> Result<i32> {
    let memory = info.memory().get();
    files::export(if info.handle_type == Kind::DMA_BUF_EXT { &memory.dma_buf } else { &memory.file }.as_ref())
}

/// Opaque descriptors may not be asked about.
pub fn get_memory_fd_properties_khr(
    kind: Kind,
    descriptor: i32,
    out: &mut Valid<vk::MemoryFdPropertiesKHR>,
) -> Result {
    if kind != Kind::DMA_BUF_EXT || !os::dma_buf::size(descriptor).is_ok_and(|size| size > 0) {
        let reason = format_args!("file descriptor {descriptor} has no memory properties as {kind:?}");
        return Err(Error::refusal(vk::Result::ERROR_INVALID_EXTERNAL_HANDLE, reason));
    }
    out.memory_type_bits = ALL_MEMORY_TYPES;
    Ok(())
}

pub fn get_memory_host_pointer_properties_ext(
    _: Kind,
    _pointer: Valid<*const c_void>,
    out: &mut Valid<vk::MemoryHostPointerPropertiesEXT>,
) -> Result {
    out.memory_type_bits = ALL_MEMORY_TYPES & !(1 << SPARSE_MEMORY_TYPE);
    Ok(())
}
