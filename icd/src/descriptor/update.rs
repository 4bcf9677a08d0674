//! Writing and copying descriptors, for sets and push descriptors alike.

use sampling::ImageDescriptor;
use shader::BufferDescriptor;
use shader::diagnose::{Absence, lock_descriptors};
use vk::DescriptorType as Type;

use super::{Binding, DynamicBuffer, SAMPLER_OFFSET, SetLayout, has_sampler, is_buffer};
use crate::checking::is_checking;
use crate::prelude::*;
use crate::resource::buffer_range;
use crate::structure::structure_address;

/// What the application gives for one element.
pub enum Value {
    Image(Valid<vk::Sampler>, Valid<vk::ImageView>),
    Buffer { buffer: Valid<vk::Buffer>, offset: u64, range: u64 },
    TexelBuffer(Valid<vk::BufferView>),
    Structure(Valid<vk::AccelerationStructureKHR>),
    InlineByte(u8),
}

pub fn is_texel_buffer(ty: Type) -> bool {
    matches!(ty, Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER)
}

pub fn image_descriptor(ty: Type, view: Valid<vk::ImageView>) -> ImageDescriptor {
    match view.try_get() {
        Some(view) if ty == Type::STORAGE_IMAGE => view.storage_descriptor(),
        Some(view) => view.descriptor(),
        None => Absence::Null.image(),
    }
}

pub fn buffer_descriptor(address: u64, size: u64) -> BufferDescriptor {
    match address {
        0 => Absence::Null.buffer(),
        _ => BufferDescriptor { address, size },
    }
}

/// Shaders use only the address. The size tells checked mode that it is one.
pub fn structure_descriptor(address: u64) -> BufferDescriptor {
    BufferDescriptor { address, size: (address != 0).into() }
}

/// The memory of a set.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub layout: &'a SetLayout,
    pub memory: Span,
}

impl Target<'_> {
    pub fn write(self, write: &Valid<vk::WriteDescriptorSet>) {
        let (ty, start) = (write.descriptor_type, (write.dst_binding, write.dst_array_element));
        if ty == Type::INLINE_UNIFORM_BLOCK {
            let bytes = write
                .next::<vk::WriteDescriptorSetInlineUniformBlock>()
                .map_or(&[][..], |block| block.data());
            self.store(ty, start, bytes.iter().copied().map(Value::InlineByte));
        } else if ty == Type::ACCELERATION_STRUCTURE_KHR {
            let chained = write.next::<vk::WriteDescriptorSetAccelerationStructureKHR>();
            let structures = chained.map_or(&[][..], |chained| chained.acceleration_structures());
            self.store(ty, start, structures.iter().copied().map(Value::Structure));
        } else if is_buffer(ty) {
            let value = |info: &Valid<vk::DescriptorBufferInfo>| Value::Buffer {
                buffer: *info.buffer(),
                offset: info.offset,
                range: info.range,
            };
            self.store(ty, start, write.buffer_info().iter().map(value));
        } else if is_texel_buffer(ty) {
            self.store(ty, start, write.texel_buffer_view().iter().copied().map(Value::TexelBuffer));
        } else {
            self.store(
                ty,
                start,
                write.image_info().iter().map(|info| Value::Image(*info.sampler(), *info.image_view())),
            );
        }
    }

    /// Stores values from a binding and element on.
    pub fn store(self, ty: Type, (binding, element): (u32, u32), values: impl Iterator<Item = Value>) {
        let _writing = is_checking().then(lock_descriptors);
        for (value, (binding, element)) in values.zip(self.layout.elements(binding, element)) {
            self.store_one(ty, binding, element, value);
        }
    }

    /// Handles that the type does not use may be stale, so they are not followed.
    fn store_one(self, ty: Type, binding: &Binding, element: u32, value: Value) {
        let place = self.element(binding, element);
        match value {
            Value::Image(sampler, view) => {
                if ty != Type::SAMPLER {
                    place.write(0, image_descriptor(ty, view));
                }
                if has_sampler(ty) && binding.immutable_samplers.is_empty() {
                    place.write(
                        SAMPLER_OFFSET,
                        sampler.try_get().map(|sampler| sampler.0).unwrap_or_default(),
                    );
                }
            }
            Value::Buffer { buffer, offset, range } => {
                let span = buffer_range(buffer, offset, range);
                let descriptor = buffer_descriptor(span.address(), span.size());
                if binding.is_dynamic() {
                    let remaining = buffer_range(buffer, offset, vk::WHOLE_SIZE).size();
                    place.write(0, DynamicBuffer { descriptor, remaining, padding: 0 });
                } else {
                    place.write(0, descriptor);
                }
            }
            Value::TexelBuffer(view) => {
                place.write(0, view.try_get().map_or(Absence::Null.image(), |view| view.descriptor))
            }
            Value::Structure(structure) => place.write(0, structure_descriptor(structure_address(structure))),
            Value::InlineByte(byte) => place.write(0, byte),
        }
    }

    fn element(self, binding: &Binding, element: u32) -> Span {
        self.memory.cut(binding.element_offset(element), binding.stride)
    }
}

fn copy_descriptors(copy: &Valid<vk::CopyDescriptorSet>) {
    let (source, destination) = (copy.src_set().get(), copy.dst_set().get());
    let (source, destination) = (source.target(), destination.target());
    let from = source.layout.elements(copy.src_binding, copy.src_array_element);
    let to = destination.layout.elements(copy.dst_binding, copy.dst_array_element);
    let _writing = is_checking().then(lock_descriptors);
    for (from, (binding, element)) in from.zip(to).take(copy.descriptor_count as usize) {
        let writable = if binding.immutable_samplers.is_empty() { binding.stride } else { SAMPLER_OFFSET };
        destination.element(binding, element).cut(0, writable).copy_from(source.element(from.0, from.1));
    }
}

pub fn update_descriptor_sets(
    writes: &[Valid<vk::WriteDescriptorSet>],
    copies: &[Valid<vk::CopyDescriptorSet>],
) {
    writes.iter().for_each(|write| write.dst_set().get().target().write(write));
    copies.iter().for_each(copy_descriptors);
}
