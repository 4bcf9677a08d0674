//! Tests through the Vulkan API.
