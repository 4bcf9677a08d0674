//! The logical device. Its threads start when it is first given work.

use std::ffi::CStr;
use std::sync::Arc;

use generated::Extensions;
use shader::Engine;

use crate::instance::enable_extensions;
use crate::physical::{PhysicalDevice, QUEUE_COUNT};
use crate::prelude::*;
use crate::queue::{Queue, Scheduler};
use crate::settings::SETTINGS;

pub struct Device {
    /// The version that the application asked for.
    pub api_version: u32,
    /// Those of the instance and of the device.
    pub extensions: Extensions,
    pub engine: Arc<Engine>,
    pub scheduler: Arc<Scheduler>,
    queues: Vec<vk::Queue>,
}

object!(Device, vk::Device);

impl Drop for Device {
    fn drop(&mut self) {
        self.scheduler.stop();
        self.queues.iter().for_each(|&queue| Allocator::SYSTEM.destroy(queue));
    }
}

pub fn create_device(
    physical: &PhysicalDevice,
    info: &Valid<vk::DeviceCreateInfo>,
    allocator: Allocator,
) -> Result<vk::Device> {
    let extensions = enable_extensions(physical.extensions, info.enabled_extension_names(), false)?;
    if let Some(feature) = generated::unsupported_feature(info) {
        let reason = format_args!("the feature {feature} is not supported");
        return Err(Error::refusal(vk::Result::ERROR_FEATURE_NOT_PRESENT, reason));
    }
    let queue_count = count_queues(info)?;
    let engine = Arc::new(Engine::new(SETTINGS.engine_options()));
    let scheduler = Arc::new(Scheduler::new(engine.clone(), queue_count));
    let mut device =
        Device { api_version: physical.api_version, extensions, engine, scheduler, queues: Vec::new() };
    for index in 0..queue_count {
        device.queues.push(Allocator::SYSTEM.create(Queue { scheduler: device.scheduler.clone(), index })?);
    }
    allocator.create(device)
}

fn count_queues(info: &Valid<vk::DeviceCreateInfo>) -> Result<usize> {
    match info.queue_create_infos() {
        [] => Ok(0),
        [only] if only.queue_family_index == 0 && only.queue_count <= QUEUE_COUNT => {
            Ok(only.queue_count as usize)
        }
        _ => Err(Error::new(
            vk::Result::ERROR_INITIALIZATION_FAILED,
            format_args!("there is one queue family, with {QUEUE_COUNT} queues"),
        )),
    }
}

pub fn destroy_device(device: vk::Device, allocator: Allocator) {
    allocator.destroy(device);
}

pub fn get_device_proc_addr(device: &Device, name: Option<&CStr>) -> vk::PFN_vkVoidFunction {
    crate::entry::device_proc_addr(device, name?)
}

pub fn get_device_queue(device: &Device, _family: u32, index: u32) -> vk::Queue {
    device.queues.get(index as usize).copied().unwrap_or_default()
}

pub fn get_device_queue2(device: &Device, info: &Valid<vk::DeviceQueueInfo2>) -> vk::Queue {
    if info.flags.is_empty() { get_device_queue(device, 0, info.queue_index) } else { vk::Queue::null() }
}

pub fn device_wait_idle(device: &Device) -> Result {
    device.scheduler.wait_idle(0..device.queues.len())
}

pub fn get_device_group_peer_memory_features(
    _: &Device,
    _heap: u32,
    _local: u32,
    _remote: u32,
) -> vk::PeerMemoryFeatureFlags {
    use vk::PeerMemoryFeatureFlags as Peer;
    Peer::COPY_SRC | Peer::COPY_DST | Peer::GENERIC_SRC | Peer::GENERIC_DST
}
