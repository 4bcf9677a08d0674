//! Descriptor heaps, whose commands are newer than `ash`.

use std::ffi::CStr;

use bytemuck::Pod;

use super::vk::{self, DescriptorType as Type};
use super::{Buffer, Cmd, Gpu, Image, Pipeline, Source, Stage};

type Write<T> =
    unsafe extern "system" fn(vk::Device, u32, *const T, *const vk::HostAddressRangeEXT) -> vk::Result;
type Record<T> = unsafe extern "system" fn(vk::CommandBuffer, *const T);

/// A resource heap and a sampler heap, each of [`Heaps::SLOTS`] slots that any descriptor fits.
pub struct Heaps<'g> {
    gpu: &'g Gpu,
    pub resources: Buffer<'g>,
    pub samplers: Buffer<'g>,
}

impl<'g> Heaps<'g> {
    pub const SLOT: u32 = 128;
    pub const SLOTS: u32 = 16;

    /// They start as garbage.
    pub fn new(gpu: &'g Gpu) -> Self {
        let mut random = fastrand::Rng::with_seed(0);
        let [resources, samplers] = [(); 2].map(|()| {
            let bytes: Vec<_> = (0..Self::SLOT * Self::SLOTS).map(|_| random.u8(..)).collect();
            gpu.buffer_also_for(vk::BUFFER_USAGE_DESCRIPTOR_HEAP_BIT_EXT, &bytes)
        });
        Self { gpu, resources, samplers }
    }

    /// `F` must be the command's type.
    fn command<F: Copy>(&self, name: &CStr) -> F {
        let function =
            raw!(self.gpu.instance.get_device_proc_addr(self.gpu.handle(), name.as_ptr())).unwrap();
        // SAFETY: each caller names the type that the registry gives the command.
        unsafe { std::mem::transmute_copy(&function) }
    }

    fn write<T>(&self, command: &CStr, heap: Buffer, slot: u32, info: T) {
        let mut bytes = heap.read::<u8>();
        let place = &mut bytes[(slot * Self::SLOT) as usize..][..Self::SLOT as usize];
        let range = vk::HostAddressRangeEXT { address: place.as_mut_ptr().cast(), size: place.len() };
        raw!(self.command::<Write<T>>(command)(self.gpu.handle(), 1, &info, &range)).result().unwrap();
        heap.write(&bytes);
    }

    fn write_resource(&self, slot: u32, ty: Type, data: vk::ResourceDescriptorDataEXT) {
        let info = vk::ResourceDescriptorInfoEXT { ty, data, ..Default::default() };
        self.write(c"vkWriteResourceDescriptorsEXT", self.resources, slot, info);
    }

    pub fn buffer(&self, slot: u32, ty: Type, buffer: Buffer) {
        let range = vk::DeviceAddressRangeKHR { address: buffer.address(), size: buffer.size };
        self.write_resource(slot, ty, vk::ResourceDescriptorDataEXT { p_address_range: &range });
    }

    /// The selected part of an image.
    pub fn image(&self, slot: u32, ty: Type, view_type: vk::ImageViewType, image: Image) {
        let view = vk::ImageViewCreateInfo::default().image(image.raw).view_type(view_type);
        let view = view.format(image.info.format).subresource_range(image.range);
        let info = vk::ImageDescriptorInfoEXT {
            p_view: &view,
            layout: vk::ImageLayout::GENERAL,
            ..Default::default()
        };
        self.write_resource(slot, ty, vk::ResourceDescriptorDataEXT { p_image: &info });
    }

    pub fn sampler(&self, slot: u32, info: vk::SamplerCreateInfo) {
        self.write(c"vkWriteSamplerDescriptorsEXT", self.samplers, slot, info);
    }

    pub fn bind(&self, cmd: Cmd) {
        for (command, heap) in
            [(c"vkCmdBindResourceHeapEXT", self.resources), (c"vkCmdBindSamplerHeapEXT", self.samplers)]
        {
            let heap_range = vk::DeviceAddressRangeKHR { address: heap.address(), size: heap.size };
            let info = vk::BindHeapInfoEXT { heap_range, ..Default::default() };
            raw!(self.command::<Record<_>>(command)(*cmd, &info));
        }
    }

    pub fn push<T: Pod>(&self, cmd: Cmd, data: &[T]) {
        let data = vk::HostAddressRangeConstEXT { address: data.as_ptr().cast(), size: size_of_val(data) };
        raw!(self.command::<Record<_>>(c"vkCmdPushDataEXT")(
            *cmd,
            &vk::PushDataInfoEXT { data, ..Default::default() }
        ));
    }

    /// What a stage or a shader chains. It points to the mappings.
    pub fn chain(
        mappings: &[vk::DescriptorSetAndBindingMappingEXT],
    ) -> vk::ShaderDescriptorSetAndBindingMappingInfoEXT {
        vk::ShaderDescriptorSetAndBindingMappingInfoEXT {
            mapping_count: mappings.len() as u32,
            p_mappings: mappings.as_ptr(),
            ..Default::default()
        }
    }

    /// What a pipeline chains.
    pub fn flags() -> vk::PipelineCreateFlags2CreateInfoKHR<'static> {
        vk::PipelineCreateFlags2CreateInfoKHR::default().flags(vk::PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT)
    }

    pub fn try_compute(
        &self,
        source: impl Source,
        mappings: &[vk::DescriptorSetAndBindingMappingEXT],
    ) -> ash::prelude::VkResult<Pipeline> {
        let (chain, mut flags) = (Self::chain(mappings), Self::flags());
        let mut stage = self.gpu.stage(Stage::COMPUTE, source);
        stage.p_next = (&raw const chain).cast();
        self.gpu.create_compute(vk::ComputePipelineCreateInfo::default().stage(stage).push_next(&mut flags))
    }

    /// Runs one workgroup, and waits.
    pub fn dispatch<T: Pod>(
        &self,
        source: impl Source,
        mappings: &[vk::DescriptorSetAndBindingMappingEXT],
        data: &[T],
    ) {
        let pipeline = self.try_compute(source, mappings).unwrap();
        self.gpu.run(|cmd| {
            self.bind(cmd);
            self.push(cmd, data);
            cmd.bind(&pipeline).dispatch([1; 3]);
        });
    }
}
