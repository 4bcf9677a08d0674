//! Descriptor update templates.

use std::ffi::c_void;

use vk::Handle as _;

use super::{DescriptorSet, Target, Value, is_buffer, is_texel_buffer};
use crate::prelude::*;

pub struct UpdateTemplate {
    entries: Vec<vk::DescriptorUpdateTemplateEntry>,
    /// Only push descriptors use it.
    pub bind_point: vk::PipelineBindPoint,
}

object!(UpdateTemplate, vk::DescriptorUpdateTemplate, destroy_descriptor_update_template);

impl UpdateTemplate {
    pub fn apply(&self, target: Target, data: &Valid<*const c_void>) {
        for entry in &self.entries {
            let ty = entry.descriptor_type;
            let stride = if ty == vk::DescriptorType::INLINE_UNIFORM_BLOCK { 1 } else { entry.stride };
            let place = |index| data.cast::<u8>().wrapping_add(entry.offset + index * stride);
            // SAFETY: valid usage puts a value wherever the template says, for the length of the command.
            let value = |index| unsafe { read_value(ty, Span::unbounded(place(index))) };
            target.store(
                ty,
                (entry.dst_binding, entry.dst_array_element),
                (0..entry.descriptor_count as usize).map(value),
            );
        }
    }
}

/// # Safety
/// The data start with a value of this type, whose handles are valid.
unsafe fn read_value(ty: vk::DescriptorType, data: Span) -> Value {
    // SAFETY: the caller's promise.
    unsafe {
        if ty == vk::DescriptorType::INLINE_UNIFORM_BLOCK {
            Value::InlineByte(data.read(0))
        } else if ty == vk::DescriptorType::ACCELERATION_STRUCTURE_KHR {
            Value::Structure(*Valid::new(&vk::AccelerationStructureKHR::from_raw(data.read(0))))
        } else if is_buffer(ty) {
            let [buffer, offset, range] = data.read(0);
            Value::Buffer { buffer: *Valid::new(&vk::Buffer::from_raw(buffer)), offset, range }
        } else if is_texel_buffer(ty) {
            Value::TexelBuffer(*Valid::new(&vk::BufferView::from_raw(data.read(0))))
        } else {
            let [sampler, view] = data.read(0);
            Value::Image(
                *Valid::new(&vk::Sampler::from_raw(sampler)),
                *Valid::new(&vk::ImageView::from_raw(view)),
            )
        }
    }
}

pub fn create_descriptor_update_template(
    info: &Valid<vk::DescriptorUpdateTemplateCreateInfo>,
    allocator: Allocator,
) -> Result<vk::DescriptorUpdateTemplate> {
    let _room = os::memory::Headroom::new(size_of_val(info.descriptor_update_entries()))?;
    let entries = info.descriptor_update_entries().to_vec();
    allocator.create(UpdateTemplate { entries, bind_point: info.pipeline_bind_point })
}

pub fn update_descriptor_set_with_template(
    set: &DescriptorSet,
    template: &UpdateTemplate,
    data: Valid<*const c_void>,
) {
    template.apply(set.target(), &data);
}
