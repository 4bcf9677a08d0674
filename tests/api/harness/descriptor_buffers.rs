//! Descriptor buffers made from the lists of resources that sets are made from.

use ash::ext::descriptor_buffer;
use ash::vk::{self, BufferUsageFlags as Usage, DescriptorType as Type};

use super::{Binding, Buffer, Cmd, Descriptor, Gpu, Pipeline, Source, Stage};

const USAGE: Usage = Usage::from_raw(
    Usage::SAMPLER_DESCRIPTOR_BUFFER_EXT.as_raw() | Usage::RESOURCE_DESCRIPTOR_BUFFER_EXT.as_raw(),
);

pub struct DescriptorBuffers<'g> {
    gpu: &'g Gpu,
    pub raw: descriptor_buffer::Device,
    pub properties: vk::PhysicalDeviceDescriptorBufferPropertiesEXT<'static>,
}

impl<'g> DescriptorBuffers<'g> {
    pub fn new(gpu: &'g Gpu) -> Self {
        let mut properties = vk::PhysicalDeviceDescriptorBufferPropertiesEXT::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
        raw!(gpu.instance.get_physical_device_properties2(gpu.instance.physical, &mut all));
        Self { gpu, raw: gpu.extension(descriptor_buffer::Device::new), properties }
    }

    pub fn layout(&self, info: vk::DescriptorSetLayoutCreateInfo) -> vk::DescriptorSetLayout {
        self.gpu
            .set_layout(info.flags(info.flags | vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT))
    }

    pub fn layout_of(&self, bindings: &[Binding]) -> vk::DescriptorSetLayout {
        self.layout(vk::DescriptorSetLayoutCreateInfo::default().bindings(&self.gpu.layout_entries(bindings)))
    }

    /// As on a device with the robustness features, which is enough for one without if the sizes agree.
    pub fn get(&self, kind: Type, data: vk::DescriptorDataEXT) -> Vec<u8> {
        let sizes = &self.properties;
        let size = match kind {
            Type::UNIFORM_BUFFER => sizes.robust_uniform_buffer_descriptor_size,
            Type::STORAGE_BUFFER => sizes.robust_storage_buffer_descriptor_size,
            Type::UNIFORM_TEXEL_BUFFER => sizes.robust_uniform_texel_buffer_descriptor_size,
            Type::COMBINED_IMAGE_SAMPLER => sizes.combined_image_sampler_descriptor_size,
            Type::SAMPLED_IMAGE => sizes.sampled_image_descriptor_size,
            Type::STORAGE_IMAGE => sizes.storage_image_descriptor_size,
            Type::ACCELERATION_STRUCTURE_KHR => sizes.acceleration_structure_descriptor_size,
            _ => unimplemented!("{kind:?}"),
        };
        let mut bytes = vec![0; size];
        raw!(self.raw.get_descriptor(&vk::DescriptorGetInfoEXT::default().ty(kind).data(data), &mut bytes));
        bytes
    }

    /// The descriptors of a binding, one after another.
    pub fn descriptors(&self, binding: &Binding) -> Vec<u8> {
        let get = |descriptor: &Descriptor| match descriptor {
            Descriptor::Buffer(info) => {
                let buffer = vk::BufferDeviceAddressInfo::default().buffer(info.buffer);
                let address = raw!(self.gpu.get_buffer_device_address(&buffer)) + info.offset;
                let range = vk::DescriptorAddressInfoEXT::default().address(address).range(info.range);
                self.get(binding.kind, vk::DescriptorDataEXT { p_storage_buffer: &range })
            }
            Descriptor::Image(info) => {
                self.get(binding.kind, vk::DescriptorDataEXT { p_sampled_image: info })
            }
            Descriptor::Structure(structure) => {
                let acceleration_structure = self.gpu.structure_address(*structure);
                self.get(binding.kind, vk::DescriptorDataEXT { acceleration_structure })
            }
            Descriptor::Texels(_) => unimplemented!("a view does not tell its address"),
        };
        binding.descriptors.iter().flat_map(get).collect()
    }

    /// The bytes of a set whose n-th binding starts with the n-th part, padded so that another set may follow.
    pub fn set(&self, layout: vk::DescriptorSetLayout, parts: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
        let size = raw!(self.raw.get_descriptor_set_layout_size(layout));
        let mut set =
            vec![0; size.next_multiple_of(self.properties.descriptor_buffer_offset_alignment) as usize];
        for (binding, part) in (0..).zip(parts) {
            let offset = raw!(self.raw.get_descriptor_set_layout_binding_offset(layout, binding));
            set[offset as usize..][..part.len()].copy_from_slice(&part);
        }
        set
    }

    pub fn buffer(&self, bytes: &[u8]) -> Buffer<'g> {
        self.gpu.buffer_also_for(USAGE, bytes)
    }

    pub fn compute(&self, source: impl Source, sets: &[vk::DescriptorSetLayout]) -> Pipeline {
        let info = vk::ComputePipelineCreateInfo::default()
            .flags(vk::PipelineCreateFlags::DESCRIPTOR_BUFFER_EXT)
            .stage(self.gpu.stage(Stage::COMPUTE, source));
        self.gpu.create_compute(info.layout(self.gpu.pipeline_layout(sets))).unwrap()
    }

    pub fn bind(&self, cmd: Cmd, buffer: Buffer) {
        let info = vk::DescriptorBufferBindingInfoEXT::default().address(buffer.address()).usage(USAGE);
        raw!(self.raw.cmd_bind_descriptor_buffers(*cmd, &[info]));
    }

    /// Of set 0, in the buffer that is bound.
    pub fn set_offset(&self, cmd: Cmd, pipeline: &Pipeline, offset: usize) {
        let Pipeline { point, layout, .. } = *pipeline;
        raw!(self.raw.cmd_set_descriptor_buffer_offsets(*cmd, point, layout, 0, &[0], &[offset as u64]));
    }

    /// Runs one workgroup on the set at the start of a buffer, and waits.
    pub fn dispatch(&self, pipeline: &Pipeline, buffer: Buffer) {
        self.gpu.run(|cmd| {
            self.bind(cmd, buffer);
            self.set_offset(cmd, pipeline, 0);
            cmd.bind(pipeline).dispatch([1; 3]);
        });
    }
}
