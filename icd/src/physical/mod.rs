//! The physical device: what it is, and what it can do.

#[cfg(test)]
mod document;
mod extensions;
mod formats;
pub mod heap;
pub mod limits;
mod matrices;
mod properties;
mod queues;
mod sparse;

use std::ffi::CStr;
use std::sync::Arc;

pub use extensions::*;
pub use formats::*;
use generated::Extensions;
pub use matrices::*;
pub use properties::*;
pub use queues::*;
pub use sparse::*;

use crate::messengers::Messengers;
use crate::prelude::*;

/// It carries what a device inherits from the instance.
pub struct PhysicalDevice {
    pub api_version: u32,
    pub extensions: Extensions,
    pub messengers: Arc<Messengers>,
}

object!(PhysicalDevice, vk::PhysicalDevice);

pub fn enumerate_device_extension_properties(
    layer: Option<&CStr>,
    out: Enumeration<vk::ExtensionProperties>,
) -> Result {
    list_extensions(layer, false, out)
}

pub fn enumerate_device_layer_properties(out: Enumeration<vk::LayerProperties>) -> Result {
    Ok(out.fill([])?)
}

pub fn get_physical_device_tool_properties(
    out: Enumeration<Valid<vk::PhysicalDeviceToolProperties>>,
) -> Result {
    Ok(out.fill([])?)
}

pub fn get_physical_device_features() -> vk::PhysicalDeviceFeatures {
    generated::core_features()
}

pub fn get_physical_device_features2(out: &mut Valid<vk::PhysicalDeviceFeatures2>) {
    generated::fill_features(out);
}

pub fn get_physical_device_memory_properties() -> vk::PhysicalDeviceMemoryProperties {
    use vk::MemoryPropertyFlags as Flags;
    let property_flags =
        Flags::DEVICE_LOCAL | Flags::HOST_VISIBLE | Flags::HOST_COHERENT | Flags::HOST_CACHED;
    vk::PhysicalDeviceMemoryProperties::default()
        .memory_types(&[vk::MemoryType { property_flags, heap_index: 0 }; limits::MEMORY_TYPES])
        .memory_heaps(&[vk::MemoryHeap { size: heap::size(), flags: vk::MemoryHeapFlags::DEVICE_LOCAL }])
}

pub fn get_physical_device_memory_properties2(out: &mut Valid<vk::PhysicalDeviceMemoryProperties2>) {
    out.memory_properties = get_physical_device_memory_properties();
    if let Some(budget) = out.next_mut::<vk::PhysicalDeviceMemoryBudgetPropertiesEXT>() {
        (budget.heap_budget, budget.heap_usage) = Default::default();
        (budget.heap_budget[0], budget.heap_usage[0]) = (heap::budget(), heap::usage());
    }
}

/// How memory of a handle type can be shared, if it can.
pub fn external_memory(kind: vk::ExternalMemoryHandleTypeFlags) -> Option<vk::ExternalMemoryProperties> {
    use vk::{ExternalMemoryFeatureFlags as Can, ExternalMemoryHandleTypeFlags as Kind};
    let (external_memory_features, export_from_imported_handle_types) = match kind {
        Kind::OPAQUE_FD if os::sharing::IS_SUPPORTED => (Can::IMPORTABLE | Can::EXPORTABLE, kind),
        Kind::HOST_ALLOCATION_EXT | Kind::HOST_MAPPED_FOREIGN_MEMORY_EXT => (Can::IMPORTABLE, Kind::empty()),
        Kind::DMA_BUF_EXT if !offers_dma_bufs() => return None,
        Kind::DMA_BUF_EXT if os::dma_buf::can_create() => (Can::IMPORTABLE | Can::EXPORTABLE, kind),
        Kind::DMA_BUF_EXT => (Can::IMPORTABLE, Kind::empty()),
        _ => return None,
    };
    Some(vk::ExternalMemoryProperties {
        external_memory_features,
        export_from_imported_handle_types,
        compatible_handle_types: kind,
    })
}

pub fn get_physical_device_external_buffer_properties(
    info: &Valid<vk::PhysicalDeviceExternalBufferInfo>,
    out: &mut Valid<vk::ExternalBufferProperties>,
) {
    let unshared = vk::ExternalMemoryProperties::default().compatible_handle_types(info.handle_type);
    let plain_flags = vk::BufferCreateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY;
    let shared = external_memory(info.handle_type).filter(|_| plain_flags.contains(info.flags));
    out.external_memory_properties = shared.unwrap_or_else(|| {
        log::info!("such a buffer cannot be shared as {:?}", info.handle_type);
        unshared
    });
}
