//! Fences: timelines that are zero or one.

use super::{Point, Timeline};
use crate::prelude::*;

pub struct Fence(Timeline);

object!(Fence, vk::Fence, destroy_fence);

/// The point at which a fence is signalled, unless the handle is null.
pub fn fence_point(fence: vk::Fence) -> Option<Point> {
    Some(Point { timeline: fence.try_get()?.map(|fence| &fence.0), value: 1 })
}

pub fn create_fence(
    _: &Device,
    info: &Valid<vk::FenceCreateInfo>,
    allocator: Allocator,
) -> Result<vk::Fence> {
    allocator.create(Fence(Timeline::new(info.flags.contains(vk::FenceCreateFlags::SIGNALED).into())))
}

pub fn reset_fences(_: &Device, fences: &[vk::Fence]) -> Result {
    fences.iter().for_each(|fence| fence.get().0.reset());
    Ok(())
}

pub fn get_fence_status(device: &Device, fence: &Fence) -> Result {
    if device.scheduler.poll(|| fence.0.value() != 0)? { Ok(()) } else { Err(vk::Result::NOT_READY.into()) }
}

pub fn wait_for_fences(device: &Device, fences: &[vk::Fence], all: bool, timeout: u64) -> Result {
    let signalled = |fence: &vk::Fence| fence.get().0.value() != 0;
    device
        .scheduler
        .wait(timeout, || if all { fences.iter().all(signalled) } else { fences.iter().any(signalled) })
}
