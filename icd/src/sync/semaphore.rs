//! Semaphores. A binary one is a timeline too: its n-th signal reaches the value n.

use vk::{ExternalSemaphoreFeatureFlags as Can, ExternalSemaphoreHandleTypeFlags as Kind};

use super::{Payload, Point, SIGNALLED};
use crate::physical::PhysicalDevice;
use crate::prelude::*;

pub struct Semaphore {
    payload: Payload,
    binary: bool,
}

object!(Semaphore, vk::Semaphore, destroy_semaphore);

/// The point of a wait that is being submitted. A binary semaphore ignores the value.
pub fn wait_point(semaphore: vk::Semaphore, value: u64) -> Point {
    let Semaphore { payload, binary } = &*semaphore.get();
    let timeline = payload.consume();
    Point { value: if *binary { timeline.next_binary_wait() } else { value }, timeline }
}

/// The point of a signal that is being submitted. A binary semaphore ignores the value.
pub fn signal_point(semaphore: vk::Semaphore, value: u64) -> Point {
    let Semaphore { payload, binary } = &*semaphore.get();
    let timeline = payload.current();
    Point { value: if *binary { timeline.next_binary_signal() } else { value }, timeline }
}

/// The first value of a timeline semaphore, or nothing for a binary one.
fn initial_value<T: vk::TaggedStructure>(info: &Valid<T>) -> Option<u64> {
    let kind = info.next::<vk::SemaphoreTypeCreateInfo>()?;
    (kind.semaphore_type == vk::SemaphoreType::TIMELINE).then_some(kind.initial_value)
}

pub fn create_semaphore(
    _: &Device,
    info: &Valid<vk::SemaphoreCreateInfo>,
    allocator: Allocator,
) -> Result<vk::Semaphore> {
    let export = info.next::<vk::ExportSemaphoreCreateInfo>();
    let exportable = export.is_some_and(|export| export.handle_types.contains(Kind::OPAQUE_FD));
    let initial = initial_value(info);
    let payload = Payload::new(initial.unwrap_or(0), exportable)?;
    allocator.create(Semaphore { payload, binary: initial.is_none() })
}

pub fn get_semaphore_counter_value(device: &Device, semaphore: &Semaphore) -> Result<u64> {
    device.scheduler.poll(|| false)?;
    Ok(semaphore.payload.current().value())
}

pub fn signal_semaphore(device: &Device, info: &Valid<vk::SemaphoreSignalInfo>) -> Result {
    device.scheduler.signal([signal_point(info.semaphore, info.value)]);
    Ok(())
}

pub fn wait_semaphores(device: &Device, info: &Valid<vk::SemaphoreWaitInfo>, timeout: u64) -> Result {
    let pairs = info.semaphores().iter().zip(info.values());
    let points = pairs.map(|(&semaphore, &value)| wait_point(semaphore, value));
    device.scheduler.wait_for(points, !info.flags.contains(vk::SemaphoreWaitFlags::ANY), timeout)
}

pub fn get_physical_device_external_semaphore_properties(
    _: &PhysicalDevice,
    info: &Valid<vk::PhysicalDeviceExternalSemaphoreInfo>,
    out: &mut Valid<vk::ExternalSemaphoreProperties>,
) {
    let copied = if initial_value(info).is_none() { Kind::SYNC_FD } else { Kind::empty() };
    let kinds = Kind::OPAQUE_FD | copied;
    (out.export_from_imported_handle_types, out.compatible_handle_types, out.external_semaphore_features) =
        if kinds.contains(info.handle_type) {
            (info.handle_type | copied, kinds, Can::IMPORTABLE | Can::EXPORTABLE)
        } else {
            log::info!("such a semaphore cannot be shared as {:?}", info.handle_type);
            Default::default()
        };
}

pub fn import_semaphore_fd_khr(_: &Device, info: &Valid<vk::ImportSemaphoreFdInfoKHR>) -> Result {
    let temporary = info.flags.contains(vk::SemaphoreImportFlags::TEMPORARY);
    // SAFETY: the descriptor is the one that the application offers.
    unsafe { info.semaphore.get().payload.import(info.fd, info.handle_type == Kind::SYNC_FD, temporary) }
}

pub fn get_semaphore_fd_khr(device: &Device, info: &Valid<vk::SemaphoreGetFdInfoKHR>) -> Result<i32> {
    if info.handle_type != Kind::SYNC_FD {
        return info.semaphore.get().payload.export_opaque();
    }
    device.scheduler.wait_for([wait_point(info.semaphore, 0)].into_iter(), true, u64::MAX)?;
    Ok(SIGNALLED)
}
