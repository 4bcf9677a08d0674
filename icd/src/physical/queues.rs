//! Queue families. Every queue takes turns on the same workers; the narrower families let a program's paths
//! for asynchronous compute and transfer run as they do on a GPU.

use vk::QueueFlags as Can;

use crate::prelude::*;

const fn family(queue_flags: u32, queue_count: u32) -> vk::QueueFamilyProperties {
    vk::QueueFamilyProperties {
        queue_flags: Can::from_raw(queue_flags | Can::SPARSE_BINDING.as_raw()),
        queue_count,
        timestamp_valid_bits: 64,
        min_image_transfer_granularity: vk::Extent3D { width: 1, height: 1, depth: 1 },
    }
}

pub const QUEUE_FAMILIES: [vk::QueueFamilyProperties; 3] = [
    family(Can::GRAPHICS.as_raw() | Can::COMPUTE.as_raw() | Can::TRANSFER.as_raw(), 8),
    family(Can::COMPUTE.as_raw() | Can::TRANSFER.as_raw(), 2),
    family(Can::TRANSFER.as_raw(), 2),
];

pub fn get_physical_device_queue_family_properties(out: Enumeration<vk::QueueFamilyProperties>) {
    out.fill(QUEUE_FAMILIES).ok();
}

pub fn get_physical_device_queue_family_properties2(out: Enumeration<Valid<vk::QueueFamilyProperties2>>) {
    let write = |out: &mut Valid<vk::QueueFamilyProperties2>, family| {
        out.queue_family_properties = family;
        if let Some(global) = out.next_mut::<vk::QueueFamilyGlobalPriorityProperties>() {
            use vk::QueueGlobalPriorityKHR as Priority;
            // A priority is a hint, so each can be granted.
            let priorities = [Priority::LOW, Priority::MEDIUM, Priority::HIGH, Priority::REALTIME];
            global.priority_count = priorities.len() as u32;
            global.priorities[..priorities.len()].copy_from_slice(&priorities);
        }
        if let Some(optimal) = out.next_mut::<vk::QueueFamilyOptimalImageTransferGranularityPropertiesKHR>() {
            optimal.optimal_image_transfer_granularity = vk::Extent3D { width: 1, height: 1, depth: 1 };
        }
        if let Some(ownership) = out.next_mut::<vk::QueueFamilyOwnershipTransferPropertiesKHR>() {
            ownership.optimal_image_transfer_to_queue_families = (1 << QUEUE_FAMILIES.len()) - 1;
        }
    };
    out.fill_with(QUEUE_FAMILIES, write).ok();
}
