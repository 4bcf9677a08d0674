//! `VK_EXT_debug_utils`: messengers, object names and labels.

use std::sync::Arc;

use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
use vk::DebugUtilsMessageTypeFlagsEXT as Kind;

use crate::handle::annotations;
use crate::instance::Instance;
use crate::messengers::{Listener, Messengers};
use crate::prelude::*;
use crate::queue::Queue;
use crate::record::CommandBuffer;

pub struct Messenger {
    all: Arc<Messengers>,
    listener: Arc<Listener>,
}

object!(Messenger, vk::DebugUtilsMessengerEXT, destroy_debug_utils_messenger_ext);

impl Drop for Messenger {
    fn drop(&mut self) {
        self.all.remove(&self.listener);
    }
}

pub fn create_debug_utils_messenger_ext(
    instance: &Instance,
    info: &Valid<vk::DebugUtilsMessengerCreateInfoEXT>,
    allocator: Allocator,
) -> Result<vk::DebugUtilsMessengerEXT> {
    allocator.create(Messenger { all: instance.messengers.clone(), listener: instance.messengers.add(info) })
}

pub fn submit_debug_utils_message_ext(
    instance: &Instance,
    severity: Severity,
    kinds: Kind,
    data: &Valid<vk::DebugUtilsMessengerCallbackDataEXT>,
) {
    instance.messengers.deliver(severity, kinds, data);
}

pub fn set_debug_utils_object_name_ext(info: &Valid<vk::DebugUtilsObjectNameInfoEXT>) -> Result {
    // The loader owns the handles of surfaces and messengers.
    let ours =
        ![vk::ObjectType::SURFACE_KHR, vk::ObjectType::DEBUG_UTILS_MESSENGER_EXT].contains(&info.object_type);
    os::memory::check()?;
    if ours && info.object_handle != 0 && info.object_type.as_raw() > vk::ObjectType::DEVICE.as_raw() {
        let name = info.object_name().filter(|name| !name.is_empty());
        annotations(info.object_handle()).name = name.map(|name| name.to_string_lossy().into_owned());
    }
    Ok(())
}

// Tags and these labels are for layers and tools. The specification asks nothing of a driver.

pub fn set_debug_utils_object_tag_ext(_: &Valid<vk::DebugUtilsObjectTagInfoEXT>) -> Result {
    Ok(())
}

pub fn queue_insert_debug_utils_label_ext(_: &Queue, _: &Valid<vk::DebugUtilsLabelEXT>) {}
pub fn cmd_insert_debug_utils_label_ext(_: &CommandBuffer, _: &Valid<vk::DebugUtilsLabelEXT>) {}
