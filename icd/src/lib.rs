//! The Vulkan driver: objects, command recording and the queue executor.
