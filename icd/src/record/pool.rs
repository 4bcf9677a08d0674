//! Command pools. Each command buffer has memory of its own, which it keeps from one recording to the next.

use super::CommandBuffer;
use crate::device::Device;
use crate::pool::Pool;
use crate::prelude::*;

pub type CommandPool = Pool<CommandBuffer>;

object!(CommandPool, vk::CommandPool, destroy_command_pool);

pub fn create_command_pool(
    _: &Valid<vk::CommandPoolCreateInfo>,
    allocator: Allocator,
) -> Result<vk::CommandPool> {
    // Each thread that records or submits usually makes a pool first.
    allocator.create(CommandPool::new()).inspect(|_| os::memory::prepare_thread())
}

pub fn reset_command_pool(pool: &mut CommandPool, flags: vk::CommandPoolResetFlags) -> Result {
    let release = flags.contains(vk::CommandPoolResetFlags::RELEASE_RESOURCES);
    pool.0.values_mut().for_each(|cmd| cmd.get_mut().reset(release));
    Ok(())
}

pub fn trim_command_pool(pool: &mut CommandPool, _: vk::CommandPoolTrimFlags) {
    pool.0.shrink_to_fit();
}

pub fn allocate_command_buffers(
    device: &Device,
    info: &Valid<vk::CommandBufferAllocateInfo>,
    out: &mut [vk::CommandBuffer],
) -> Result {
    let make = |_| Ok(CommandBuffer::new(device, info.level));
    // SAFETY: the pool is externally synchronized.
    unsafe { info.command_pool().get().change(|pool| pool.allocate(out, make)) }
}

pub fn free_command_buffers(pool: &mut CommandPool, buffers: &[Valid<vk::CommandBuffer>]) {
    pool.free(buffers);
}
