//! Command pools. Each command buffer has memory of its own, which it keeps from one recording to the next.

use rustc_hash::FxHashSet;

use super::CommandBuffer;
use crate::prelude::*;

#[derive(Default)]
pub struct CommandPool(FxHashSet<vk::CommandBuffer>);

object!(CommandPool, vk::CommandPool, destroy_command_pool);

impl Drop for CommandPool {
    fn drop(&mut self) {
        self.0.drain().for_each(|cmd| Allocator::SYSTEM.destroy(cmd));
    }
}

pub fn create_command_pool(
    _: &Device,
    _: &Valid<vk::CommandPoolCreateInfo>,
    allocator: Allocator,
) -> Result<vk::CommandPool> {
    // Each thread that records or submits usually makes a pool first.
    allocator.create(CommandPool::default()).inspect(|_| os::memory::prepare_thread())
}

pub fn reset_command_pool(_: &Device, pool: &mut CommandPool, flags: vk::CommandPoolResetFlags) -> Result {
    let release = flags.contains(vk::CommandPoolResetFlags::RELEASE_RESOURCES);
    pool.0.iter().for_each(|cmd| cmd.get().change(|cmd| cmd.reset(release)));
    Ok(())
}

pub fn trim_command_pool(_: &Device, pool: &mut CommandPool, _: vk::CommandPoolTrimFlags) {
    pool.0.shrink_to_fit();
}

pub fn allocate_command_buffers(
    device: &Device,
    info: &Valid<vk::CommandBufferAllocateInfo>,
    out: &mut [vk::CommandBuffer],
) -> Result {
    out.fill(vk::CommandBuffer::null());
    info.command_pool.get().change(|pool| {
        os::memory::grow(|| pool.0.try_reserve(out.len()))?;
        let outcome = out.iter_mut().try_for_each(|out| {
            *out = Allocator::SYSTEM.create(CommandBuffer::new(device, info.level))?;
            pool.0.insert(*out);
            Ok(())
        });
        if outcome.is_err() {
            free_command_buffers(device, pool, out);
            out.fill(vk::CommandBuffer::null());
        }
        outcome
    })
}

pub fn free_command_buffers(_: &Device, pool: &mut CommandPool, buffers: &[vk::CommandBuffer]) {
    buffers.iter().filter(|cmd| pool.0.remove(cmd)).for_each(|&cmd| Allocator::SYSTEM.destroy(cmd));
}
