//! Binding descriptor buffers. A set's table is the buffer from the set's offset on.

use shader::MAX_SETS;

use super::{BindPoint, CommandBuffer};
use crate::descriptor::{PipelineLayout, set_table};
use crate::prelude::*;
use crate::resource::DESCRIPTOR_BUFFERS;

pub fn cmd_bind_descriptor_buffers_ext(
    cmd: &mut CommandBuffer,
    infos: &[Valid<vk::DescriptorBufferBindingInfoEXT>],
) {
    if infos.len() > MAX_SETS {
        return cmd.fail(invalid!("{} descriptor buffers are over the limit of {MAX_SETS}", infos.len()));
    }
    for (bound, info) in cmd.state.descriptor_buffers.iter_mut().zip(infos) {
        // A tool that replays a capture need not have asked for the address.
        *bound = DESCRIPTOR_BUFFERS.rest_at(info.address).unwrap_or_else(|| {
            // SAFETY: valid usage puts the descriptors that shaders name at this address.
            unsafe { Span::unbounded(std::ptr::with_exposed_provenance(info.address as usize)) }
        });
    }
}

#[inline]
fn set_offsets(cmd: &mut CommandBuffer, point: BindPoint, first: u32, indices: &[u32], offsets: &[u64]) {
    let state = &mut cmd.state;
    for ((set, &index), &offset) in (first as usize..MAX_SETS).zip(indices).zip(offsets) {
        let buffer = state.descriptor_buffers.get(index as usize).filter(|buffer| buffer.address() != 0);
        let table = buffer.map(|buffer| buffer.skip(offset)).unwrap_or_default();
        state.descriptors[point as usize].set_table(set_table(set), table);
    }
}

pub fn cmd_set_descriptor_buffer_offsets_ext(
    cmd: &mut CommandBuffer,
    point: vk::PipelineBindPoint,
    _: Valid<vk::PipelineLayout>,
    first: u32,
    indices: &[u32],
    offsets: &[u64],
) {
    let Some(point) = cmd.bind_point(point) else { return };
    set_offsets(cmd, point, first, indices, offsets);
}

pub fn cmd_set_descriptor_buffer_offsets2_ext(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::SetDescriptorBufferOffsetsInfoEXT>,
) {
    for point in BindPoint::of_stages(info.stage_flags) {
        set_offsets(cmd, point, info.first_set, info.buffer_indices(), info.offsets());
    }
}

/// A set of nothing but immutable samplers is a push with no writes.
pub fn cmd_bind_descriptor_buffer_embedded_samplers_ext(
    cmd: &mut CommandBuffer,
    point: vk::PipelineBindPoint,
    layout: &PipelineLayout,
    set: u32,
) {
    let Some(point) = cmd.bind_point(point) else { return };
    cmd.push_descriptors(point, layout, set, |_| {});
}

pub fn cmd_bind_descriptor_buffer_embedded_samplers2_ext(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::BindDescriptorBufferEmbeddedSamplersInfoEXT>,
) {
    for point in BindPoint::of_stages(info.stage_flags) {
        cmd.push_descriptors(point, &info.layout().get(), info.set, |_| {});
    }
}
