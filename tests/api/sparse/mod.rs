//! Sparse resources: what their bound and unbound blocks hold, by every route.

mod buffers;
mod images;

use ash::prelude::VkResult;

use crate::harness::*;

const BLOCK: u64 = 1 << 16;

/// What so many blocks of a sparse resource need.
fn needs(gpu: &Gpu, count: u64) -> vk::MemoryRequirements {
    let info = vk::BufferCreateInfo::default().flags(vk::BufferCreateFlags::SPARSE_BINDING);
    let info = info.size(count * BLOCK).usage(vk::BufferUsageFlags::TRANSFER_SRC);
    let model = gpu.own(raw!(gpu.create_buffer(&info, None)), ash::Device::destroy_buffer);
    raw!(gpu.get_buffer_memory_requirements(model))
}

fn blocks(gpu: &Gpu, count: u64) -> vk::DeviceMemory {
    gpu.allocate(needs(gpu, count))
}

/// Binds and waits.
fn bind(gpu: &Gpu, info: vk::BindSparseInfo) -> VkResult<()> {
    let fence = gpu.fence();
    raw!(gpu.queue_bind_sparse(gpu.queue, &[info], fence))?;
    raw!(gpu.wait_for_fences(&[fence], true, PATIENCE_NS))
}

/// One block of a resource, from one of some memory.
fn block(place: u64, memory: vk::DeviceMemory, source: u64) -> vk::SparseMemoryBind {
    vk::SparseMemoryBind::default()
        .resource_offset(place * BLOCK)
        .size(BLOCK)
        .memory(memory)
        .memory_offset(source * BLOCK)
}
