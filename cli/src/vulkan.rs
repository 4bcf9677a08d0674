//! Opening a Vulkan library: the driver itself, or the system's loader.

use std::ffi::OsStr;

use anyhow::{Context, Result};
use ash::vk;
use libloading::Library;

/// Opens a library for the rest of the process. `look_up` is its name for `vkGetInstanceProcAddr`.
pub fn open(path: &OsStr, look_up: &str) -> Result<ash::Entry> {
    // SAFETY: callers name a Vulkan driver or loader and its look-up function, which has this type. The
    // library is never closed.
    unsafe {
        let library = Box::leak(Box::new(
            Library::new(path).with_context(|| format!("cannot open {}", path.display()))?,
        ));
        Ok(ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr: *library.get(look_up)? }))
    }
}

/// An instance that lasts for the rest of the process, and its physical devices.
pub fn enumerate(entry: &ash::Entry) -> Result<(ash::Instance, Vec<vk::PhysicalDevice>)> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let info = vk::InstanceCreateInfo::default().application_info(&application);
    // SAFETY: the create info enables nothing, and the instance is never destroyed.
    unsafe {
        let instance = entry.create_instance(&info, None).context("cannot create a Vulkan instance")?;
        let devices = instance.enumerate_physical_devices().context("cannot list the Vulkan devices")?;
        Ok((instance, devices))
    }
}
