//! Surfaces, and what a program may ask about them.

use std::sync::{Arc, Mutex, Weak};

use vk::{ImageUsageFlags as Usage, PresentModeKHR as Mode};

use super::window::Window;
use crate::handle::lock;
use crate::physical::limits::MAX_IMAGE_SIZE;
use crate::prelude::*;

/// One for the program to draw, and one for a compositor to hold.
pub const MIN_IMAGES: u32 = 2;
pub const MAX_IMAGES: u32 = 64;

/// They all behave alike, so a swapchain may switch between any of them.
const MODES: [Mode; 4] = [Mode::IMMEDIATE, Mode::MAILBOX, Mode::FIFO, Mode::FIFO_RELAXED];

pub struct Surface {
    pub window: Arc<dyn Window>,
    claim: Mutex<Weak<Claim>>,
}

/// A swapchain holds this until it is retired, and meanwhile its surface takes no other.
pub struct Claim;

object!(Surface, vk::SurfaceKHR, destroy_surface_khr);

impl Surface {
    pub fn new(window: impl Window + 'static) -> Self {
        Self { window: Arc::new(window), claim: Mutex::default() }
    }

    pub fn claim(&self) -> Result<Arc<Claim>> {
        let (mut current, claim) = (lock(&self.claim), Arc::new(Claim));
        if current.strong_count() > 0 {
            let cause = "the surface has a swapchain already: destroy that first, or pass it as oldSwapchain";
            return Err(Error::new(vk::Result::ERROR_NATIVE_WINDOW_IN_USE_KHR, cause));
        }
        *current = Arc::downgrade(&claim);
        Ok(claim)
    }

    fn formats(&self) -> Result<impl Iterator<Item = vk::SurfaceFormatKHR>> {
        let formats = self.window.describe()?.formats.iter().flat_map(|pixel| pixel.formats);
        Ok(formats
            .map(|&format| vk::SurfaceFormatKHR { format, color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR }))
    }
}

fn square(side: u32) -> vk::Extent2D {
    vk::Extent2D { width: side, height: side }
}

pub fn get_physical_device_surface_support_khr(_family: u32, surface: &Surface) -> Result<vk::Bool32> {
    Ok(surface.formats()?.next().is_some().into())
}

pub fn get_physical_device_surface_capabilities_khr(surface: &Surface) -> Result<vk::SurfaceCapabilitiesKHR> {
    let window = surface.window.describe()?;
    Ok(vk::SurfaceCapabilitiesKHR {
        min_image_count: MIN_IMAGES,
        max_image_count: MAX_IMAGES,
        current_extent: window.extent.unwrap_or(square(u32::MAX)),
        min_image_extent: window.extent.unwrap_or(square(1)),
        max_image_extent: window.extent.unwrap_or(square(MAX_IMAGE_SIZE)),
        max_image_array_layers: 1,
        supported_transforms: vk::SurfaceTransformFlagsKHR::IDENTITY,
        current_transform: vk::SurfaceTransformFlagsKHR::IDENTITY,
        supported_composite_alpha: window.composite_alpha,
        supported_usage_flags: Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::SAMPLED
            | Usage::STORAGE
            | Usage::COLOR_ATTACHMENT
            | Usage::INPUT_ATTACHMENT,
    })
}

pub fn get_physical_device_surface_capabilities2_khr(
    info: &Valid<vk::PhysicalDeviceSurfaceInfo2KHR>,
    out: &mut Valid<vk::SurfaceCapabilities2KHR>,
) -> Result {
    let capabilities = get_physical_device_surface_capabilities_khr(&info.surface().get())?;
    out.surface_capabilities = capabilities;
    if let Some(out) = out.next_mut::<vk::SurfaceProtectedCapabilitiesKHR>() {
        out.supports_protected = vk::FALSE;
    }
    if let Some(out) = out.next_mut::<vk::SurfaceCapabilitiesPresentId2KHR>() {
        out.present_id2_supported = vk::TRUE;
    }
    if let Some(out) = out.next_mut::<vk::SurfaceCapabilitiesPresentWait2KHR>() {
        out.present_wait2_supported = vk::TRUE;
    }
    if let Some(out) = out.next_mut::<vk::SwapchainFlagsSurfaceCapabilitiesEXT>() {
        out.swapchain_supported_flags = vk::SwapchainCreateFlagsKHR::MUTABLE_FORMAT
            | vk::SwapchainCreateFlagsKHR::DEFERRED_MEMORY_ALLOCATION_EXT
            | vk::SWAPCHAIN_CREATE_PRESENT_ID_2_BIT_KHR
            | vk::SWAPCHAIN_CREATE_PRESENT_WAIT_2_BIT_KHR
            | vk::SWAPCHAIN_CREATE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_BIT_EXT;
    }
    if let Some(out) = out.next_mut::<vk::SurfacePresentScalingCapabilitiesKHR>() {
        out.supported_present_scaling = vk::PresentScalingFlagsKHR::empty();
        out.supported_present_gravity_x = vk::PresentGravityFlagsKHR::empty();
        out.supported_present_gravity_y = vk::PresentGravityFlagsKHR::empty();
        out.min_scaled_image_extent = capabilities.min_image_extent;
        out.max_scaled_image_extent = capabilities.max_image_extent;
    }
    if let Some(out) = out.next_mut::<vk::SurfacePresentModeCompatibilityKHR>() {
        // The mode in question has to be in the list, however short that is.
        let asked = info.next::<vk::SurfacePresentModeKHR>().map(|asked| asked.present_mode);
        let mut modes = MODES;
        modes.sort_by_key(|&mode| Some(mode) != asked);
        let written = out.present_modes().iter().zip(modes).map(|(out, mode)| out.set(mode)).count();
        out.present_mode_count = if out.p_present_modes.is_null() { modes.len() } else { written } as u32;
    }
    Ok(())
}

pub fn get_physical_device_surface_formats_khr(
    surface: &Surface,
    out: Enumeration<vk::SurfaceFormatKHR>,
) -> Result {
    Ok(out.fill(surface.formats()?)?)
}

pub fn get_physical_device_surface_formats2_khr(
    info: &Valid<vk::PhysicalDeviceSurfaceInfo2KHR>,
    out: Enumeration<Valid<vk::SurfaceFormat2KHR>>,
) -> Result {
    Ok(out.fill_with(info.surface().get().formats()?, |out, format| out.surface_format = format)?)
}

pub fn get_physical_device_surface_present_modes_khr(
    _: Valid<vk::SurfaceKHR>,
    out: Enumeration<Mode>,
) -> Result {
    Ok(out.fill(MODES)?)
}

pub fn get_physical_device_present_rectangles_khr(surface: &Surface, out: Enumeration<vk::Rect2D>) -> Result {
    Ok(out.fill([surface.window.describe()?.extent.unwrap_or(square(u32::MAX)).into()])?)
}

pub fn get_device_group_present_capabilities_khr(
    out: &mut Valid<vk::DeviceGroupPresentCapabilitiesKHR>,
) -> Result {
    out.present_mask = std::array::from_fn(|device| (device == 0).into());
    out.modes = vk::DeviceGroupPresentModeFlagsKHR::LOCAL;
    Ok(())
}

pub fn get_device_group_surface_present_modes_khr(
    _: Valid<vk::SurfaceKHR>,
) -> Result<vk::DeviceGroupPresentModeFlagsKHR> {
    Ok(vk::DeviceGroupPresentModeFlagsKHR::LOCAL)
}
