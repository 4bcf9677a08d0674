//! Binding descriptor heaps, which all bind points share. Heaps and sets exclude each other, so they use the same
//! tables, and push data is the push constants.

use shader::{MAX_BUFFER_RANGE, RESOURCE_HEAP_TABLE, SAMPLER_HEAP_TABLE};

use super::{CommandBuffer, push_bytes};
use crate::prelude::*;
use crate::resource::address_range;

fn bind_heap(cmd: &mut CommandBuffer, table: usize, info: &Valid<vk::BindHeapInfoEXT>) {
    match address_range(info.heap_range()) {
        Ok(heap) => {
            let heap = heap.cut(0, MAX_BUFFER_RANGE.into());
            cmd.state.descriptors.iter_mut().for_each(|point| point.set_table(table, heap));
        }
        Err(error) => cmd.fail(error),
    }
}

pub fn cmd_bind_resource_heap_ext(cmd: &mut CommandBuffer, info: &Valid<vk::BindHeapInfoEXT>) {
    bind_heap(cmd, RESOURCE_HEAP_TABLE, info);
}

pub fn cmd_bind_sampler_heap_ext(cmd: &mut CommandBuffer, info: &Valid<vk::BindHeapInfoEXT>) {
    bind_heap(cmd, SAMPLER_HEAP_TABLE, info);
}

/// A secondary is told which heaps its primary will have bound.
pub(super) fn inherit_heaps(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::CommandBufferInheritanceDescriptorHeapInfoEXT>,
) {
    info.resource_heap_bind_info().inspect(|heap| cmd_bind_resource_heap_ext(cmd, heap));
    info.sampler_heap_bind_info().inspect(|heap| cmd_bind_sampler_heap_ext(cmd, heap));
}

pub fn cmd_push_data_ext(cmd: &mut CommandBuffer, info: &Valid<vk::PushDataInfoEXT>) {
    push_bytes(cmd, info.offset, info.data().address());
}
