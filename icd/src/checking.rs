//! What checked mode needs to know: which resources exist, and which stray accesses a program has asked to allow.

use std::sync::atomic::{AtomicU32, Ordering};

use sampling::ImageDescriptor;
use shader::Robustness;
use shader::diagnose::{Lease, Resource};

use crate::prelude::*;
use crate::settings::SETTINGS;

#[inline]
pub fn is_checking() -> bool {
    SETTINGS.diagnostics.checks.is_some()
}

/// Tells checked mode that a resource exists, for as long as the lease and its parent do.
pub fn lease(resource: Resource, parent: &Lease) -> Lease {
    if is_checking() { Lease::new(resource, parent) } else { Lease::default() }
}

/// Checked mode knows a view by the bytes of its descriptor, so there no two views have the same.
pub fn distinct(descriptor: ImageDescriptor) -> ImageDescriptor {
    static VIEWS: AtomicU32 = AtomicU32::new(0);
    if is_checking() { descriptor.tagged(VIEWS.fetch_add(1, Ordering::Relaxed)) } else { descriptor }
}

/// The features of Vulkan 1.0 that a device enables, in either place.
pub fn core_features(info: &Valid<vk::DeviceCreateInfo>) -> vk::PhysicalDeviceFeatures {
    let chained = info.next::<vk::PhysicalDeviceFeatures2>().map(|all| all.features);
    chained.or(info.enabled_features().copied()).unwrap_or_default()
}

/// What the features of a device allow shaders to do.
pub fn device_robustness(info: &Valid<vk::DeviceCreateInfo>) -> Robustness {
    let buffers = core_features(info).robust_buffer_access == vk::TRUE;
    let images = [
        info.next::<vk::PhysicalDeviceVulkan13Features>().map(|features| features.robust_image_access),
        info.next::<vk::PhysicalDeviceImageRobustnessFeatures>().map(|features| features.robust_image_access),
        info.next::<vk::PhysicalDeviceRobustness2FeaturesKHR>().map(|features| features.robust_image_access2),
    ];
    Robustness {
        uniform_buffers: buffers,
        storage_buffers: buffers,
        images: images.contains(&Some(vk::TRUE)),
    }
}

/// What a pipeline or a stage asks for, where it does not leave that to `outer`.
pub fn robustness<T: vk::TaggedStructure>(outer: Robustness, info: &Valid<T>) -> Robustness {
    use vk::{PipelineRobustnessBufferBehavior as Buffers, PipelineRobustnessImageBehavior as Images};
    let Some(asked) = info.next::<vk::PipelineRobustnessCreateInfo>() else { return outer };
    let buffers =
        |asked, outer| if asked == Buffers::DEVICE_DEFAULT { outer } else { asked != Buffers::DISABLED };
    Robustness {
        uniform_buffers: buffers(asked.uniform_buffers, outer.uniform_buffers),
        storage_buffers: buffers(asked.storage_buffers, outer.storage_buffers),
        images: if asked.images == Images::DEVICE_DEFAULT {
            outer.images
        } else {
            asked.images != Images::DISABLED
        },
    }
}
