//! Presentation: surfaces and swapchains on X11, Wayland and no display at all.
//!
//! A swapchain's images lie in memory that the display server maps too, so presenting copies nothing on our
//! side. `vkQueuePresentKHR` finishes the frame, and no later work, and hands it over before it returns: Wayland demands that,
//! and it keeps every use of the application's connection on the application's thread. No present mode waits
//! for a refresh.

mod frames;
mod headless;
mod picture;
mod surface;
mod swapchain;
mod wayland;
mod window;
mod x11;

pub use headless::create_headless_surface_ext;
pub use surface::*;
pub use swapchain::*;
pub use wayland::{create_wayland_surface_khr, get_physical_device_wayland_presentation_support_khr};
pub use x11::{
    create_xcb_surface_khr, create_xlib_surface_khr, get_physical_device_xcb_presentation_support_khr,
    get_physical_device_xlib_presentation_support_khr,
};
