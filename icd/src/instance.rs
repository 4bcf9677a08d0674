//! The instance. Creating one starts no thread and generates no code.

use std::ffi::{CStr, c_char};
use std::sync::Arc;

use generated::{API_VERSION, EXTENSIONS, Extensions};

use crate::error::refuse_each;
use crate::messengers::Messengers;
use crate::physical::PhysicalDevice;
use crate::prelude::*;

pub struct Instance {
    pub extensions: Extensions,
    pub messengers: Arc<Messengers>,
    physical_device: vk::PhysicalDevice,
}

object!(Instance, vk::Instance);

impl Drop for Instance {
    fn drop(&mut self) {
        Allocator::SYSTEM.destroy(self.physical_device);
    }
}

pub fn create_instance(info: &Valid<vk::InstanceCreateInfo>, allocator: Allocator) -> Result<vk::Instance> {
    crate::logger::start();
    let extensions = enable_extensions(Extensions::NONE, info.enabled_extension_names(), true)?;
    let api_version = info.application_info().map_or(0, |application| application.api_version);
    let messengers = Arc::<Messengers>::default();
    let physical_device = Allocator::SYSTEM.create(PhysicalDevice {
        api_version,
        extensions,
        messengers: messengers.clone(),
    })?;
    allocator.create(Instance { extensions, messengers, physical_device })
}

pub fn destroy_instance(instance: vk::Instance, allocator: Allocator) {
    allocator.destroy(instance);
}

pub fn get_instance_proc_addr(instance: Option<&Instance>, name: Option<&CStr>) -> vk::PFN_vkVoidFunction {
    crate::entry::instance_proc_addr(instance, name?)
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
    list_extensions(layer, true, out)
}

pub fn enumerate_physical_devices(instance: &Instance, out: Enumeration<vk::PhysicalDevice>) -> Result {
    Ok(out.fill([instance.physical_device])?)
}

pub fn enumerate_physical_device_groups(
    instance: &Instance,
    out: Enumeration<Valid<vk::PhysicalDeviceGroupProperties>>,
) -> Result {
    Ok(out.fill_with([instance.physical_device], |group, device| {
        group.physical_device_count = 1;
        group.physical_devices = Default::default();
        group.physical_devices[0] = device;
        group.subset_allocation = vk::FALSE;
    })?)
}

pub fn enable_extensions<'a>(
    mut enabled: Extensions,
    names: impl Iterator<Item = &'a CStr>,
    instance: bool,
) -> Result<Extensions> {
    let unknown = names.filter(|name| !enabled.insert(name, instance)).map(CStr::to_string_lossy);
    refuse_each("extension", unknown, vk::Result::ERROR_EXTENSION_NOT_PRESENT)?;
    Ok(enabled)
}

pub fn list_extensions(
    layer: Option<&CStr>,
    instance: bool,
    out: Enumeration<vk::ExtensionProperties>,
) -> Result {
    if layer.is_some() {
        return Err(vk::Result::ERROR_LAYER_NOT_PRESENT.into());
    }
    let rows = EXTENSIONS.iter().filter(|row| row.instance == instance);
    Ok(out.fill_with(rows, |out, row| {
        *out = vk::ExtensionProperties {
            extension_name: padded(row.name.to_bytes()),
            spec_version: row.revision,
        };
    })?)
}

/// A string as a fixed array of C characters.
pub fn padded<const N: usize>(text: &[u8]) -> [c_char; N] {
    let mut array = [0; N];
    array[..N - 1].iter_mut().zip(text).for_each(|(out, &byte)| *out = byte as c_char);
    array
}
