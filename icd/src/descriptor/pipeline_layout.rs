//! Pipeline layouts. Each set has tables of its own, so no set's layout depends on another's.

use std::sync::Arc;

use shader::{BindingLayout, DescriptorSource, MAX_SETS, PUSH_CONSTANT_BYTES};

use super::SetLayout;
use crate::prelude::*;

pub struct PipelineLayout {
    pub sets: Vec<Option<Arc<SetLayout>>>,
    pub for_shaders: Arc<shader::Layout>,
}

object!(PipelineLayout, vk::PipelineLayout, destroy_pipeline_layout);

pub fn set_table(set: usize) -> usize {
    2 * set
}

/// The table of a set's dynamic buffers.
pub fn dynamic_table(set: usize) -> usize {
    set_table(set) + 1
}

/// How much of what is bound some shaders may read, and so how much a draw or dispatch keeps.
#[derive(Clone, Copy, Default)]
pub struct LayoutSize {
    pub tables: usize,
    pub push_constant_bytes: usize,
    /// The push constants choose descriptors.
    pub has_heaps: bool,
}

impl LayoutSize {
    pub fn of(layout: &shader::Layout) -> Self {
        let tables = layout.bindings.values().map(|binding| binding.table as usize + 1).max().unwrap_or(0);
        Self {
            tables,
            push_constant_bytes: layout.push_constant_bytes as usize,
            has_heaps: layout.mappings().is_some(),
        }
    }

    pub fn include(&mut self, other: Self) {
        self.tables = self.tables.max(other.tables);
        self.push_constant_bytes = self.push_constant_bytes.max(other.push_constant_bytes);
        self.has_heaps |= other.has_heaps;
    }
}

pub fn create_pipeline_layout(
    info: &Valid<vk::PipelineLayoutCreateInfo>,
    allocator: Allocator,
) -> Result<vk::PipelineLayout> {
    allocator.create(pipeline_layout(info.set_layouts(), info.push_constant_ranges())?)
}

pub fn pipeline_layout(
    set_layouts: &[Valid<vk::DescriptorSetLayout>],
    push_constant_ranges: &[vk::PushConstantRange],
) -> Result<PipelineLayout> {
    let sets: Vec<_> = set_layouts.iter().map(|set| Some(set.try_get()?.0.clone())).collect();
    let ends = push_constant_ranges.iter().map(|range| range.offset.saturating_add(range.size));
    let push_constant_bytes = ends.max().unwrap_or(0);
    if sets.len() > MAX_SETS || push_constant_bytes as usize > PUSH_CONSTANT_BYTES {
        return Err(invalid!(
            "{} sets and {push_constant_bytes} bytes of push constants are over the limits of {MAX_SETS} and {PUSH_CONSTANT_BYTES}",
            sets.len()
        ));
    }
    let present = sets.iter().enumerate().filter_map(|(index, set)| Some((index, set.as_deref()?)));
    let bindings = present.flat_map(|(index, set)| binding_layouts(index, set)).collect();
    let in_buffers = sets.iter().flatten().any(|set| set.is_for_buffers);
    let source = if in_buffers { DescriptorSource::Buffers } else { DescriptorSource::Sets };
    Ok(PipelineLayout {
        for_shaders: Arc::new(shader::Layout { bindings, push_constant_bytes, source, wide_indices: false }),
        sets,
    })
}

fn binding_layouts(index: usize, set: &SetLayout) -> impl Iterator<Item = (shader::Binding, BindingLayout)> {
    set.bindings.iter().map(move |binding| {
        let (table, start) = if binding.is_dynamic() {
            (dynamic_table(index), 0)
        } else {
            (set_table(index), set.dynamic_bytes)
        };
        let layout = BindingLayout {
            table: table as u32,
            offset: (binding.offset - start) as u32,
            stride: binding.stride as u32,
            count: binding.count,
            inline_block: binding.is_inline(),
        };
        (shader::Binding { set: index as u32, binding: binding.number }, layout)
    })
}
