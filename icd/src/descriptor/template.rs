//! Descriptor update templates.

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
    pub fn apply(&self, target: Target, data: Span) {
        for entry in &self.entries {
            let ty = entry.descriptor_type;
            let stride = if ty == vk::DescriptorType::INLINE_UNIFORM_BLOCK { 1 } else { entry.stride };
            let value = |index| read_value(ty, data.skip((entry.offset + index * stride) as u64));
            target.store(
                ty,
                (entry.dst_binding, entry.dst_array_element),
                (0..entry.descriptor_count as usize).map(value),
            );
        }
    }
}

fn read_value(ty: vk::DescriptorType, data: Span) -> Value {
    if ty == vk::DescriptorType::INLINE_UNIFORM_BLOCK {
        Value::InlineByte(data.read(0))
    } else if is_buffer(ty) {
        let [buffer, offset, range] = data.read(0);
        Value::Buffer(vk::DescriptorBufferInfo { buffer: vk::Buffer::from_raw(buffer), offset, range })
    } else if is_texel_buffer(ty) {
        Value::TexelBuffer(vk::BufferView::from_raw(data.read(0)))
    } else {
        let [sampler, view] = data.read(0);
        Value::Image(vk::Sampler::from_raw(sampler), vk::ImageView::from_raw(view))
    }
}

/// The application's data for a template.
pub fn template_data(data: *const u8) -> Span {
    // SAFETY: valid usage puts a value wherever the template says, for the length of the command.
    unsafe { Span::unbounded(data) }
}

pub fn create_descriptor_update_template(
    _: &Device,
    info: &Valid<vk::DescriptorUpdateTemplateCreateInfo>,
    allocator: Allocator,
) -> Result<vk::DescriptorUpdateTemplate> {
    let _room = os::memory::Headroom::new(size_of_val(info.descriptor_update_entries()))?;
    let entries = info.descriptor_update_entries().to_vec();
    allocator.create(UpdateTemplate { entries, bind_point: info.pipeline_bind_point })
}

pub fn update_descriptor_set_with_template(
    _: &Device,
    set: &DescriptorSet,
    template: &UpdateTemplate,
    data: *const u8,
) {
    template.apply(set.target(), template_data(data));
}
