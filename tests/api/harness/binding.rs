//! Descriptor sets made from lists of resources.

use std::slice;

use ash::vk;

use super::Gpu;

#[derive(Clone, Copy)]
pub enum Descriptor {
    Buffer(vk::DescriptorBufferInfo),
    Image(vk::DescriptorImageInfo),
    Texels(vk::BufferView),
    Structure(vk::AccelerationStructureKHR),
}

/// What one binding holds. The n-th of a list is binding n of set 0.
#[derive(Clone)]
pub struct Binding {
    pub kind: vk::DescriptorType,
    pub descriptors: Vec<Descriptor>,
    /// The layout holds the sampler of the only descriptor.
    immutable: bool,
}

impl Binding {
    pub fn new(kind: vk::DescriptorType, descriptor: Descriptor) -> Self {
        Self { kind, descriptors: vec![descriptor], immutable: false }
    }

    pub fn immutable(self) -> Self {
        Self { immutable: true, ..self }
    }

    pub fn array(elements: impl IntoIterator<Item = Binding>) -> Self {
        let join = |mut array: Self, element: Self| {
            array.descriptors.extend(element.descriptors);
            array
        };
        elements.into_iter().reduce(join).unwrap()
    }
}

impl Descriptor {
    /// A write of this descriptor that lacks only its destination and type, and for a structure its chained handle.
    pub fn write(&self) -> vk::WriteDescriptorSet<'_> {
        let write = vk::WriteDescriptorSet::default();
        match self {
            Self::Buffer(info) => write.buffer_info(slice::from_ref(info)),
            Self::Image(info) => write.image_info(slice::from_ref(info)),
            Self::Texels(view) => write.texel_buffer_view(slice::from_ref(view)),
            Self::Structure(_) => write.descriptor_count(1),
        }
    }
}

impl Gpu {
    /// The entries of a set layout that fits `bindings`.
    pub fn layout_entries(&self, bindings: &[Binding]) -> Vec<vk::DescriptorSetLayoutBinding<'static>> {
        let entry = |(index, binding): (u32, &Binding)| {
            let stages = match binding.kind {
                vk::DescriptorType::INPUT_ATTACHMENT => vk::ShaderStageFlags::FRAGMENT,
                _ => vk::ShaderStageFlags::ALL,
            };
            vk::DescriptorSetLayoutBinding::default()
                .binding(index)
                .descriptor_type(binding.kind)
                .descriptor_count(binding.descriptors.len() as u32)
                .stage_flags(stages)
        };
        (0..).zip(bindings).map(entry).collect()
    }

    pub fn set_layout(&self, info: vk::DescriptorSetLayoutCreateInfo) -> vk::DescriptorSetLayout {
        self.own(
            raw!(self.create_descriptor_set_layout(&info, None)),
            ash::Device::destroy_descriptor_set_layout,
        )
    }

    pub fn descriptor_pool(&self, info: vk::DescriptorPoolCreateInfo) -> vk::DescriptorPool {
        self.own(raw!(self.create_descriptor_pool(&info, None)), ash::Device::destroy_descriptor_pool)
    }

    /// A set that holds `bindings`, and its layout.
    pub fn set(&self, bindings: &[Binding]) -> (vk::DescriptorSet, vk::DescriptorSetLayout) {
        let mut entries = self.layout_entries(bindings);
        for (entry, binding) in entries.iter_mut().zip(bindings).filter(|(_, binding)| binding.immutable) {
            if let Descriptor::Image(info) = &binding.descriptors[0] {
                entry.p_immutable_samplers = &info.sampler;
            }
        }
        let layouts = [self.set_layout(vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries))];
        let sizes: Vec<_> = entries
            .iter()
            .map(|entry| vk::DescriptorPoolSize {
                ty: entry.descriptor_type,
                descriptor_count: entry.descriptor_count,
            })
            .collect();
        let pool =
            self.descriptor_pool(vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes));
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let set = raw!(self.allocate_descriptor_sets(&info)).unwrap()[0];
        for (index, binding) in (0..).zip(bindings) {
            self.update(set, index, 0, binding);
        }
        (set, layouts[0])
    }

    /// Writes `binding` into a set, from the array element `first` on.
    pub fn update(&self, set: vk::DescriptorSet, index: u32, first: u32, binding: &Binding) {
        for (element, descriptor) in (first..).zip(&binding.descriptors) {
            let mut write = descriptor.write().dst_set(set).dst_binding(index).dst_array_element(element);
            let mut chained = vk::WriteDescriptorSetAccelerationStructureKHR::default();
            if let Descriptor::Structure(structure) = descriptor {
                chained = chained.acceleration_structures(slice::from_ref(structure));
                write = write.push_next(&mut chained);
            }
            raw!(self.update_descriptor_sets(&[write.descriptor_type(binding.kind)], &[]));
        }
    }

    /// A layout with these sets, and with all the push constants for all stages.
    pub fn pipeline_layout(&self, sets: &[vk::DescriptorSetLayout]) -> vk::PipelineLayout {
        let size = self.limits().max_push_constants_size;
        let constants = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL).size(size)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(&constants);
        self.own(raw!(self.create_pipeline_layout(&info, None)), ash::Device::destroy_pipeline_layout)
    }
}
