//! Fences: timelines that are zero or one.

use vk::{ExternalFenceFeatureFlags as Can, ExternalFenceHandleTypeFlags as Kind};

use super::{Payload, Point, SIGNALLED};
use crate::physical::PhysicalDevice;
use crate::prelude::*;

pub struct Fence(Payload);

object!(Fence, vk::Fence, destroy_fence);

/// The point at which a fence is signalled, unless the handle is null.
pub fn fence_point(fence: vk::Fence) -> Option<Point> {
    Some(Point { timeline: fence.try_get()?.0.current(), value: 1 })
}

pub fn create_fence(
    _: &Device,
    info: &Valid<vk::FenceCreateInfo>,
    allocator: Allocator,
) -> Result<vk::Fence> {
    let export = info.next::<vk::ExportFenceCreateInfo>();
    let exportable = export.is_some_and(|export| export.handle_types.contains(Kind::OPAQUE_FD));
    let signalled = info.flags.contains(vk::FenceCreateFlags::SIGNALED);
    allocator.create(Fence(Payload::new(signalled.into(), exportable)?))
}

pub fn reset_fences(_: &Device, fences: &[vk::Fence]) -> Result {
    fences.iter().for_each(|fence| fence.get().0.reset());
    Ok(())
}

pub fn get_fence_status(device: &Device, fence: &Fence) -> Result {
    let timeline = fence.0.current();
    if device.scheduler.poll(|| timeline.value() != 0)? { Ok(()) } else { Err(vk::Result::NOT_READY.into()) }
}

pub fn wait_for_fences(device: &Device, fences: &[vk::Fence], all: bool, timeout: u64) -> Result {
    device.scheduler.wait_for(fences.iter().filter_map(|&fence| fence_point(fence)), all, timeout)
}

pub fn get_physical_device_external_fence_properties(
    _: &PhysicalDevice,
    info: &Valid<vk::PhysicalDeviceExternalFenceInfo>,
    out: &mut Valid<vk::ExternalFenceProperties>,
) {
    let kinds = Kind::OPAQUE_FD | Kind::SYNC_FD;
    (out.export_from_imported_handle_types, out.compatible_handle_types, out.external_fence_features) =
        if kinds.contains(info.handle_type) {
            (info.handle_type | Kind::SYNC_FD, kinds, Can::IMPORTABLE | Can::EXPORTABLE)
        } else {
            log::info!("fences cannot be shared as {:?}", info.handle_type);
            Default::default()
        };
}

pub fn import_fence_fd_khr(_: &Device, info: &Valid<vk::ImportFenceFdInfoKHR>) -> Result {
    let temporary = info.flags.contains(vk::FenceImportFlags::TEMPORARY);
    // SAFETY: the descriptor is the one that the application offers.
    unsafe { info.fence.get().0.import(info.fd, info.handle_type == Kind::SYNC_FD, temporary) }
}

pub fn get_fence_fd_khr(device: &Device, info: &Valid<vk::FenceGetFdInfoKHR>) -> Result<i32> {
    let payload = &info.fence.get().during().0;
    if info.handle_type != Kind::SYNC_FD {
        return payload.export_opaque();
    }
    wait_for_fences(device, &[info.fence], true, u64::MAX)?;
    payload.reset();
    Ok(SIGNALLED)
}
