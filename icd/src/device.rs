//! The logical device. Its threads start when it is first given work.

use std::ffi::CStr;
use std::sync::Arc;

use generated::Extensions;
use shader::Engine;
use shader::diagnose::Robustness;

use crate::error::refuse_each;
use crate::instance::enable_extensions;
use crate::physical::{PhysicalDevice, QUEUE_FAMILIES};
use crate::prelude::*;
use crate::queue::{Queue, Scheduler};
use crate::settings::SETTINGS;

/// So many freed bytes are not worth returning to the system, as a new device would soon want them.
const KEPT_WITHOUT_DEVICE: usize = 4 << 20;

pub struct Device {
    /// The version that the application asked for.
    pub api_version: u32,
    /// Those of the instance and of the device.
    pub extensions: Extensions,
    pub robustness: Robustness,
    pub engine: Arc<Engine>,
    pub stages: shader::StagePool,
    pub scheduler: Arc<Scheduler>,
    queues: Vec<(QueueName, vk::Queue)>,
}

/// What the application asks for a queue by.
#[derive(PartialEq)]
struct QueueName {
    flags: vk::DeviceQueueCreateFlags,
    family: u32,
    index: u32,
}

object!(Device, vk::Device);

impl Drop for Device {
    fn drop(&mut self) {
        self.scheduler.stop();
        self.queues.iter().for_each(|&(_, queue)| Allocator::SYSTEM.destroy(queue));
    }
}

pub fn create_device(
    physical: &PhysicalDevice,
    info: &Valid<vk::DeviceCreateInfo>,
    allocator: Allocator,
) -> Result<vk::Device> {
    let extensions = enable_extensions(physical.extensions, info.enabled_extension_names(), false)?;
    refuse_each("feature", generated::unsupported_features(info), vk::Result::ERROR_FEATURE_NOT_PRESENT)?;
    os::memory::prepare_thread();
    let queues = queue_names(info)?;
    let engine = Arc::new(Engine::new(SETTINGS.engine_options()).with_diagnostics(SETTINGS.diagnostics));
    let scheduler = Arc::new(Scheduler::new(engine.clone(), physical.messengers.clone(), queues.len()));
    let mut device = Device {
        api_version: physical.api_version,
        extensions,
        robustness: crate::diagnostics::device_robustness(info),
        engine,
        stages: Default::default(),
        scheduler,
        queues: Vec::new(),
    };
    for (index, name) in queues.into_iter().enumerate() {
        let queue = Allocator::SYSTEM.create(Queue::new(device.scheduler.clone(), index))?;
        device.queues.push((name, queue));
    }
    allocator.create(device)
}

fn queue_names(info: &Valid<vk::DeviceCreateInfo>) -> Result<Vec<QueueName>> {
    let mut names = Vec::new();
    for request in info.queue_create_infos() {
        let (flags, family, count) = (request.flags, request.queue_family_index, request.queue_count);
        let offered = QUEUE_FAMILIES.get(family as usize).map_or(0, |family| family.queue_count);
        if count > offered {
            let message = format_args!("queue family {family} has {offered} queues, not {count}");
            return Err(Error::new(vk::Result::ERROR_INITIALIZATION_FAILED, message));
        }
        names.extend((0..count).map(|index| QueueName { flags, family, index }));
    }
    Ok(names)
}

pub fn destroy_device(device: vk::Device, allocator: Allocator) {
    allocator.destroy(device);
    os::memory::trim(KEPT_WITHOUT_DEVICE);
}

pub fn get_device_proc_addr(device: &Device, name: Option<&CStr>) -> vk::PFN_vkVoidFunction {
    crate::entry::device_proc_addr(device, name?)
}

fn find_queue(device: &Device, wanted: QueueName) -> vk::Queue {
    device.queues.iter().find(|(name, _)| *name == wanted).map(|&(_, queue)| queue).unwrap_or_default()
}

pub fn get_device_queue(device: &Device, family: u32, index: u32) -> vk::Queue {
    find_queue(device, QueueName { flags: Default::default(), family, index })
}

pub fn get_device_queue2(device: &Device, info: &Valid<vk::DeviceQueueInfo2>) -> vk::Queue {
    find_queue(
        device,
        QueueName { flags: info.flags, family: info.queue_family_index, index: info.queue_index },
    )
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
