//! The interface to the Vulkan loader: the exported symbols, the thunks, and look-up by name.

use std::ffi::{CStr, c_char};
use std::sync::LazyLock;

use generated::Extensions;
use rustc_hash::FxHashMap;

use crate::device::Device;
use crate::guard::{Handler, guard, guard_result};
use crate::handle::Argument;
use crate::instance::Instance;

generated::entry_points!();

/// Where the thunks find each command's function.
mod commands {
    pub use super::{device_proc_addr as get_device_proc_addr, instance_proc_addr as get_instance_proc_addr};
    pub use crate::debug_utils::*;
    pub use crate::deferred::*;
    pub use crate::descriptor::*;
    pub use crate::indirect::*;
    pub use crate::instance::*;
    pub use crate::logical_device::*;
    pub use crate::physical::*;
    pub use crate::pipeline::*;
    pub use crate::present::*;
    pub use crate::private_data::*;
    pub use crate::queue::*;
    pub use crate::record::*;
    pub use crate::render_pass::*;
    pub use crate::resource::*;
    pub use crate::structure::*;
    pub use crate::sync::*;
}

const LOADER_INTERFACE: u32 = 7;

/// # Safety
/// `version` is readable and writable.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: *mut u32) -> vk::Result {
    // SAFETY: the caller's promise.
    unsafe { *version = LOADER_INTERFACE.min(*version) };
    vk::Result::SUCCESS
}

/// # Safety
/// As for `vkGetInstanceProcAddr`.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn vk_icdGetInstanceProcAddr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the caller's promise.
    let (instance, name) = unsafe { (Argument::from_c(*Valid::new(&instance)), ffi::string(name)?) };
    // From interface 7 on, the loader may ask for its own functions here.
    let own: *const () = match name.to_bytes() {
        b"vk_icdNegotiateLoaderICDInterfaceVersion" => vk_icdNegotiateLoaderICDInterfaceVersion as _,
        b"vk_icdGetPhysicalDeviceProcAddr" => vk_icdGetPhysicalDeviceProcAddr as _,
        _ => return instance_proc_addr(instance, Some(name)),
    };
    EntryPoint::new("", Level::Global, &[], own).function()
}

/// # Safety
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn vk_icdGetPhysicalDeviceProcAddr(
    _instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the caller's promise.
    let entry = find(unsafe { ffi::string(name) }?)?;
    (entry.level == Level::PhysicalDevice).then(|| entry.function())?
}

/// The loader asks for every command that it knows, which is most of the time that a new device takes.
fn find(name: &CStr) -> Option<&'static EntryPoint> {
    static ROWS: LazyLock<FxHashMap<&[u8], usize>> =
        LazyLock::new(|| ENTRY_POINTS.iter().map(|entry| entry.name.as_bytes()).zip(0..).collect());
    Some(&ENTRY_POINTS[*ROWS.get(name.to_bytes())?])
}

fn is_enabled(entry: &EntryPoint, version: u32, extension: impl Fn(generated::Extension) -> bool) -> bool {
    entry.providers.iter().any(|provider| match *provider {
        Core(minor) => minor <= vk::api_version_minor(version),
        By(name) => extension(name),
    })
}

/// An instance offers every command of the device's extensions, since any device may enable them.
pub fn instance_proc_addr(instance: Option<&Instance>, name: Option<&CStr>) -> vk::PFN_vkVoidFunction {
    let entry = find(name?)?;
    let offered = |enabled: &Extensions| {
        let available = |name| !generated::EXTENSIONS[name as usize].instance || enabled.contains(name);
        is_enabled(entry, generated::API_VERSION, available)
    };
    let global = entry.level == Level::Global || entry.name == "vkGetInstanceProcAddr";
    (global || offered(&instance?.extensions)).then(|| entry.function())?
}

pub fn device_proc_addr(device: &Device, name: Option<&CStr>) -> vk::PFN_vkVoidFunction {
    let entry = find(name?).filter(|entry| entry.level == Level::Device)?;
    is_enabled(entry, device.api_version, |name| device.extensions.contains(name))
        .then(|| entry.function())?
}
