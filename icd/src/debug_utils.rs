//! `VK_EXT_debug_utils`: messengers, object names and labels.

use std::ffi::CString;
use std::sync::{Arc, Mutex, Weak};

use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
use vk::DebugUtilsMessageTypeFlagsEXT as Kind;

use crate::handle::{lock, notes};
use crate::instance::Instance;
use crate::prelude::*;
use crate::queue::Queue;
use crate::record::CommandBuffer;

struct Listener {
    severities: Severity,
    kinds: Kind,
    callback: vk::PFN_vkDebugUtilsMessengerCallbackEXT,
    user_data: usize,
}

pub struct Messenger {
    _listener: Arc<Listener>,
}

object!(Messenger, vk::DebugUtilsMessengerEXT);

/// The log is the process's, so its messages go to the messengers of every instance.
static LISTENERS: Mutex<Vec<Weak<Listener>>> = Mutex::new(Vec::new());

pub fn create_debug_utils_messenger_ext(
    _: &Instance,
    info: &Valid<vk::DebugUtilsMessengerCreateInfoEXT>,
    allocator: Allocator,
) -> Result<vk::DebugUtilsMessengerEXT> {
    let listener = Arc::new(Listener {
        severities: info.message_severity,
        kinds: info.message_type,
        callback: info.pfn_user_callback,
        user_data: info.p_user_data.expose_provenance(),
    });
    let mut listeners = lock(&LISTENERS);
    listeners.retain(|listener| listener.strong_count() > 0);
    listeners.push(Arc::downgrade(&listener));
    allocator.create(Messenger { _listener: listener })
}

pub fn destroy_debug_utils_messenger_ext(
    _: &Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    allocator: Allocator,
) {
    allocator.destroy(messenger);
}

pub fn submit_debug_utils_message_ext(
    _: &Instance,
    severity: Severity,
    kinds: Kind,
    data: &Valid<vk::DebugUtilsMessengerCallbackDataEXT>,
) {
    deliver(severity, kinds, data);
}

/// Passes on one of the driver's own messages.
pub fn forward(level: log::Level, message: &str) {
    let severity = match level {
        log::Level::Error => Severity::ERROR,
        log::Level::Warn => Severity::WARNING,
        log::Level::Info => Severity::INFO,
        log::Level::Debug | log::Level::Trace => Severity::VERBOSE,
    };
    let message = CString::new(message).unwrap_or_default();
    let data = vk::DebugUtilsMessengerCallbackDataEXT::default().message_id_name(c"Scoria").message(&message);
    deliver(severity, Kind::GENERAL, &data);
}

fn deliver(severity: Severity, kinds: Kind, data: &vk::DebugUtilsMessengerCallbackDataEXT) {
    let listeners: Vec<_> = lock(&LISTENERS).iter().filter_map(Weak::upgrade).collect();
    for listener in
        listeners.iter().filter(|l| l.severities.intersects(severity) && l.kinds.intersects(kinds))
    {
        if let Some(callback) = listener.callback {
            let user_data = std::ptr::with_exposed_provenance_mut(listener.user_data);
            // SAFETY: the callback stays valid for as long as its messenger lives.
            unsafe { callback(severity, kinds, data, user_data) };
        }
    }
}

pub fn set_debug_utils_object_name_ext(_: &Device, info: &Valid<vk::DebugUtilsObjectNameInfoEXT>) -> Result {
    // The loader owns the handles of surfaces and messengers.
    let ours =
        ![vk::ObjectType::SURFACE_KHR, vk::ObjectType::DEBUG_UTILS_MESSENGER_EXT].contains(&info.object_type);
    if ours && info.object_handle != 0 && info.object_type.as_raw() > vk::ObjectType::DEVICE.as_raw() {
        let name = info.object_name().filter(|name| !name.is_empty());
        notes(info.object_handle).name = name.map(|name| name.to_string_lossy().into_owned());
    }
    Ok(())
}

/// An object's name in quotes if the application gave it one, or else its handle.
pub fn describe(handle: impl Handle) -> String {
    let handle = handle.as_raw();
    notes(handle).name.as_ref().map_or_else(|| format!("{handle:#x}"), |name| format!("{name:?}"))
}

// Tags and these labels are for layers and tools. The specification asks nothing of a driver.

pub fn set_debug_utils_object_tag_ext(_: &Device, _: &Valid<vk::DebugUtilsObjectTagInfoEXT>) -> Result {
    Ok(())
}

pub fn queue_insert_debug_utils_label_ext(_: &Queue, _: &Valid<vk::DebugUtilsLabelEXT>) {}
pub fn cmd_insert_debug_utils_label_ext(_: &CommandBuffer, _: &Valid<vk::DebugUtilsLabelEXT>) {}
