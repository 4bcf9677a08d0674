//! The instance. Creating one starts no thread and generates no code.

use std::ffi::CStr;
use std::sync::Arc;

use generated::{API_VERSION, Extensions};

use crate::handle::Owned;
use crate::messengers::Messengers;
use crate::physical::{PhysicalDevice, enable_extensions, list_extensions};
use crate::prelude::*;

pub struct Instance {
    pub extensions: Extensions,
    pub messengers: Arc<Messengers>,
    physical_device: Owned<PhysicalDevice>,
}

object!(Instance, vk::Instance, destroy_instance);

impl Instance {
    /// A copy that stands by shows nothing. Were it to fail instead, the loader would tell every program of an error.
    fn shown_device(&self) -> Option<vk::PhysicalDevice> {
        (!os::loader::is_standing_by()).then(|| self.physical_device.handle())
    }
}

pub fn create_instance(info: &Valid<vk::InstanceCreateInfo>, allocator: Allocator) -> Result<vk::Instance> {
    os::stay_loaded();
    crate::logger::start();
    let extensions = enable_extensions(Extensions::NONE, info.enabled_extension_names(), true)?;
    let api_version = info.application_info().map_or(0, |application| application.api_version);
    let messengers = Arc::<Messengers>::default();
    let physical_device =
        Owned::new(PhysicalDevice { api_version, extensions, messengers: messengers.clone() })?;
    allocator.create(Instance { extensions, messengers, physical_device })
}

pub fn enumerate_instance_version() -> Result<u32> {
    Ok(API_VERSION)
}

pub fn enumerate_instance_layer_properties(out: Enumeration<vk::LayerProperties>) -> Result {
    Ok(out.fill([])?)
}

pub fn enumerate_instance_extension_properties(
    layer: Option<&CStr>,
    out: Enumeration<vk::ExtensionProperties>,
) -> Result {
    if os::loader::is_standing_by() { Ok(out.fill([])?) } else { list_extensions(layer, true, out) }
}

pub fn enumerate_physical_devices(instance: &Instance, out: Enumeration<vk::PhysicalDevice>) -> Result {
    Ok(out.fill(instance.shown_device())?)
}

pub fn enumerate_physical_device_groups(
    instance: &Instance,
    out: Enumeration<Valid<vk::PhysicalDeviceGroupProperties>>,
) -> Result {
    Ok(out.fill_with(instance.shown_device(), |group, device| {
        group.physical_device_count = 1;
        group.physical_devices = Default::default();
        group.physical_devices[0] = device;
        group.subset_allocation = vk::FALSE;
    })?)
}
