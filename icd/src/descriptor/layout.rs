//! Descriptor set layouts: where each binding lies in a set's memory.
//!
//! Dynamic buffers come first, in the order of their offsets. Binding a set copies them with the offsets
//! applied, and shaders read the rest in place.

use std::sync::Arc;

use sampling::SamplerDescriptor;
use shader::{BufferDescriptor, TextureDescriptor, UNIFORM_BUFFER_ALIGNMENT};
use vk::DescriptorType as Type;

use crate::physical::limits::{MAX_DESCRIPTORS, MAX_INLINE_BLOCK_SIZE, MAX_INLINE_BLOCKS};
use crate::prelude::*;

pub const SAMPLER_OFFSET: u64 = std::mem::offset_of!(TextureDescriptor, sampler) as u64;

pub struct Binding {
    pub number: u32,
    pub ty: Type,
    /// Elements, or bytes of an inline uniform block. For a variable count, its upper bound.
    pub count: u32,
    pub offset: u64,
    pub stride: u64,
    pub variable: bool,
    pub immutable_samplers: Vec<SamplerDescriptor>,
}

impl Binding {
    fn new(
        info: &Valid<vk::DescriptorSetLayoutBinding>,
        flags: vk::DescriptorBindingFlags,
        mutable_types: &[Type],
    ) -> Self {
        let ty = info.descriptor_type;
        let samplers = if has_sampler(ty) { info.immutable_samplers() } else { &[] };
        Self {
            number: info.binding,
            ty,
            count: info.descriptor_count,
            offset: 0,
            stride: mutable_types.iter().copied().map(descriptor_size).max().unwrap_or(descriptor_size(ty))
                as u64,
            variable: flags.contains(vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT),
            immutable_samplers: samplers.iter().map(|sampler| sampler.get().0).collect(),
        }
    }

    pub fn is_dynamic(&self) -> bool {
        is_dynamic(self.ty)
    }

    pub fn is_inline(&self) -> bool {
        self.ty == Type::INLINE_UNIFORM_BLOCK
    }

    pub fn element_offset(&self, element: u32) -> u64 {
        self.offset + u64::from(element) * self.stride
    }

    fn end(&self, count: u32) -> u64 {
        self.element_offset(count).next_multiple_of(UNIFORM_BUFFER_ALIGNMENT.into())
    }
}

/// What a set holds of a dynamic buffer. Shaders read only the descriptor.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct DynamicBuffer {
    pub descriptor: BufferDescriptor,
    /// The bytes from the descriptor's address to the end of the buffer.
    pub remaining: u64,
    pub padding: u64,
}

impl DynamicBuffer {
    /// The range moved by an offset, and cut where it would leave the buffer.
    pub fn offset_by(self, offset: u32) -> BufferDescriptor {
        let offset = self.remaining.min(offset.into());
        let size = self.descriptor.size.min(self.remaining - offset);
        BufferDescriptor { address: self.descriptor.address + offset, size }
    }
}

/// The distance between the elements of a binding, in a set and in a descriptor buffer alike.
pub fn descriptor_size(ty: Type) -> usize {
    match ty {
        Type::INLINE_UNIFORM_BLOCK => 1,
        Type::ACCELERATION_STRUCTURE_KHR => size_of::<BufferDescriptor>(),
        _ if is_dynamic(ty) => size_of::<DynamicBuffer>(),
        _ if is_buffer(ty) => size_of::<BufferDescriptor>(),
        _ => size_of::<TextureDescriptor>(),
    }
}

fn is_dynamic(ty: Type) -> bool {
    matches!(ty, Type::UNIFORM_BUFFER_DYNAMIC | Type::STORAGE_BUFFER_DYNAMIC)
}

pub fn has_sampler(ty: Type) -> bool {
    matches!(ty, Type::SAMPLER | Type::COMBINED_IMAGE_SAMPLER)
}

pub fn is_buffer(ty: Type) -> bool {
    matches!(
        ty,
        Type::UNIFORM_BUFFER
            | Type::STORAGE_BUFFER
            | Type::UNIFORM_BUFFER_DYNAMIC
            | Type::STORAGE_BUFFER_DYNAMIC
    )
}

pub struct SetLayout {
    /// Sorted by number.
    pub bindings: Vec<Binding>,
    pub dynamic_bytes: u64,
    pub size: u64,
    /// It describes a descriptor buffer.
    pub is_for_buffers: bool,
}

impl SetLayout {
    fn new(info: &Valid<vk::DescriptorSetLayoutCreateInfo>) -> Self {
        let flags = info
            .next::<vk::DescriptorSetLayoutBindingFlagsCreateInfo>()
            .map_or(&[][..], |f| f.binding_flags());
        let mutable = info.next::<vk::MutableDescriptorTypeCreateInfoEXT>();
        let binding = |(index, info): (usize, &Valid<vk::DescriptorSetLayoutBinding>)| {
            let list = mutable
                .filter(|_| info.descriptor_type == Type::MUTABLE_EXT)
                .and_then(|mutable| mutable.mutable_descriptor_type_lists().get(index));
            let types = list.map_or(&[][..], |list| list.descriptor_types());
            Binding::new(info, flags.get(index).copied().unwrap_or_default(), types)
        };
        let mut bindings: Vec<_> = info.bindings().iter().enumerate().map(binding).collect();
        bindings.sort_by_key(|binding| binding.number);
        let mut size = 0;
        let [dynamic_bytes, size] = [true, false].map(|dynamic| {
            for binding in bindings.iter_mut().filter(|binding| binding.is_dynamic() == dynamic) {
                binding.offset = size;
                size = binding.end(binding.count);
            }
            size
        });
        let is_for_buffers = info.flags.contains(vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT);
        Self { bindings, dynamic_bytes, size, is_for_buffers }
    }

    /// The size of a set whose variable binding, if there is one, has this count.
    pub fn size_with(&self, variable_count: u32) -> u64 {
        self.bindings.last().filter(|last| last.variable).map_or(self.size, |last| last.end(variable_count))
    }

    /// Readies zeroed memory to be a set.
    pub fn initialise(&self, memory: Span) {
        for binding in &self.bindings {
            for (element, &sampler) in (0..).zip(&binding.immutable_samplers) {
                memory.write(binding.element_offset(element) + SAMPLER_OFFSET, sampler);
            }
        }
    }

    /// The elements from one on, which run over into the following bindings as updates do.
    pub fn elements(&self, binding: u32, element: u32) -> impl Iterator<Item = (&Binding, u32)> {
        let first = self.bindings.partition_point(|candidate| candidate.number < binding);
        let mut skipped = element;
        self.bindings[first..].iter().flat_map(move |binding| {
            let start = skipped.min(binding.count);
            skipped -= start;
            (start..binding.count).map(move |element| (binding, element))
        })
    }

    fn is_supported(&self) -> bool {
        let counts = |inline| {
            self.bindings.iter().filter(move |b| b.is_inline() == inline).map(|b| u64::from(b.count))
        };
        counts(false).sum::<u64>() <= MAX_DESCRIPTORS.into()
            && counts(true).all(|bytes| bytes <= MAX_INLINE_BLOCK_SIZE.into())
            && counts(true).count() <= MAX_INLINE_BLOCKS as usize
    }

    fn max_variable_count(&self) -> u32 {
        let fixed = self.bindings.iter().filter(|binding| !binding.variable && !binding.is_inline());
        match self.bindings.last().filter(|last| last.variable) {
            Some(last) if last.is_inline() => MAX_INLINE_BLOCK_SIZE,
            Some(_) => fixed.fold(MAX_DESCRIPTORS, |left, binding| left.saturating_sub(binding.count)),
            None => 0,
        }
    }
}

/// Sets and pipeline layouts share the layout, since they may outlive its handle.
pub struct DescriptorSetLayout(pub Arc<SetLayout>);

object!(DescriptorSetLayout, vk::DescriptorSetLayout, destroy_descriptor_set_layout);

pub fn create_descriptor_set_layout(
    info: &Valid<vk::DescriptorSetLayoutCreateInfo>,
    allocator: Allocator,
) -> Result<vk::DescriptorSetLayout> {
    let layout = SetLayout::new(info);
    if layout.size > i32::MAX as u64 {
        let message = format_args!("the set is far over maxPerSetDescriptors ({MAX_DESCRIPTORS})");
        return Err(Error::out_of_device_memory(message));
    }
    allocator.create(DescriptorSetLayout(Arc::new(layout)))
}

pub fn get_descriptor_set_layout_support(
    info: &Valid<vk::DescriptorSetLayoutCreateInfo>,
    out: &mut Valid<vk::DescriptorSetLayoutSupport>,
) {
    let layout = SetLayout::new(info);
    out.supported = layout.is_supported().into();
    if out.supported == vk::FALSE {
        log::info!(
            "a set has at most {MAX_DESCRIPTORS} descriptors, and {MAX_INLINE_BLOCKS} inline blocks of \
             {MAX_INLINE_BLOCK_SIZE} bytes"
        );
    }
    if let Some(out) = out.next_mut::<vk::DescriptorSetVariableDescriptorCountLayoutSupport>() {
        out.max_variable_descriptor_count = layout.max_variable_count();
    }
}
