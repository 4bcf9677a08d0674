//! Sparse resources: what their bound and unbound blocks hold, by every route.

mod buffers;
mod images;

use ash::prelude::VkResult;

use crate::harness::*;

const BLOCK: u64 = 1 << 16;

fn blocks(gpu: &Gpu, count: u64) -> vk::DeviceMemory {
    gpu.allocate(vk::MemoryRequirements { size: count * BLOCK, alignment: BLOCK, memory_type_bits: !0 })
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
