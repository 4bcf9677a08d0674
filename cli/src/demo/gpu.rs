//! The demo's device and images. The process ends after the demo, so nothing is ever destroyed.

use std::ops::Deref;
use std::path::Path;

use anyhow::{Context, Result};
use ash::vk;

use crate::vulkan;

pub const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub struct Gpu {
    device: ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    queue: vk::Queue,
    pool: vk::CommandPool,
}

/// An image in the `GENERAL` layout, with a view of all its levels.
#[derive(Clone, Copy)]
pub struct Image {
    pub raw: vk::Image,
    pub view: vk::ImageView,
    pub size: vk::Extent2D,
}

impl Gpu {
    pub fn new(library: &Path) -> Result<Self> {
        let (instance, devices) =
            vulkan::enumerate(&vulkan::open(library.as_os_str(), "vk_icdGetInstanceProcAddr")?)?;
        let physical = *devices.first().context("the driver has no device")?;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let features = vk::PhysicalDeviceFeatures::default().sampler_anisotropy(true);
        let mut recent =
            vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&features);
        // SAFETY: Scoria has these features, and its first queue family does everything.
        unsafe {
            let device = instance.create_device(physical, &info.push_next(&mut recent), None)?;
            let (queue, pool) =
                (device.get_device_queue(0, 0), device.create_command_pool(&Default::default(), None)?);
            Ok(Self { device, memory: instance.get_physical_device_memory_properties(physical), queue, pool })
        }
    }

    pub fn allocate(&self, needs: vk::MemoryRequirements) -> Result<vk::DeviceMemory> {
        let suits = |&index: &u32| {
            let flags = self.memory.memory_types[index as usize].property_flags;
            needs.memory_type_bits >> index & 1 == 1 && flags.contains(vk::MemoryPropertyFlags::HOST_COHERENT)
        };
        let index = (0..self.memory.memory_type_count).find(suits).context("no memory type suits")?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the memory type exists.
        Ok(unsafe { self.allocate_memory(&info, None) }?)
    }

    pub fn image(
        &self,
        format: vk::Format,
        size: vk::Extent2D,
        levels: u32,
        samples: vk::SampleCountFlags,
        usage: vk::ImageUsageFlags,
    ) -> Result<Image> {
        let is_depth = usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect = if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(levels).layer_count(1);
        let info =
            vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).usage(usage);
        let info = info.extent(size.into()).mip_levels(levels).array_layers(1).samples(samples);
        // SAFETY: the demo asks for combinations that Vulkan requires, and the image is bound before it is used.
        unsafe {
            let raw = self.create_image(&info, None)?;
            self.bind_image_memory(raw, self.allocate(self.get_image_memory_requirements(raw))?, 0)?;
            let transition = [full_barrier_for(raw).new_layout(LAYOUT).subresource_range(range)];
            let dependency = vk::DependencyInfo::default().image_memory_barriers(&transition);
            self.submit(self.record(|commands| self.cmd_pipeline_barrier2(commands, &dependency))?)?;
            let view = vk::ImageViewCreateInfo::default().image(raw).view_type(vk::ImageViewType::TYPE_2D);
            let view = self.create_image_view(&view.format(format).subresource_range(range), None)?;
            Ok(Image { raw, view, size })
        }
    }

    pub fn record(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<vk::CommandBuffer> {
        let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
        // SAFETY: the command buffer is new, and the pool is used by this thread alone.
        unsafe {
            let commands = self.allocate_command_buffers(&info)?[0];
            self.begin_command_buffer(commands, &Default::default())?;
            record(commands);
            self.barrier(commands);
            self.end_command_buffer(commands)?;
            Ok(commands)
        }
    }

    /// Makes everything before visible to everything after, the host included.
    pub fn barrier(&self, commands: vk::CommandBuffer) {
        let barrier = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
        // SAFETY: the command buffer is recording, outside a render pass.
        unsafe {
            self.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&barrier))
        };
    }

    /// Submits and waits.
    pub fn submit(&self, commands: vk::CommandBuffer) -> Result<()> {
        // SAFETY: the command buffer comes from `record`, and is not pending since every submission is awaited.
        unsafe {
            self.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                vk::Fence::null(),
            )?;
            Ok(self.queue_wait_idle(self.queue)?)
        }
    }
}

fn full_barrier_for(image: vk::Image) -> vk::ImageMemoryBarrier2<'static> {
    vk::ImageMemoryBarrier2::default().image(image).dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
}

impl Deref for Gpu {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.device
    }
}
