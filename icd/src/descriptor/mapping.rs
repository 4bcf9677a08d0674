//! The mappings of a stage that uses descriptor heaps, in place of a pipeline layout.

use std::sync::Arc;

use shader::{Binding, DataPlace, HeapMapping, HeapPlace, Layout, Mapping, MappingSource};

use crate::prelude::*;
use crate::resource::sampler_descriptor;

/// The layout that a stage of a pipeline is compiled for.
pub fn stage_layout(
    layout: Valid<vk::PipelineLayout>,
    flags: vk::PipelineCreateFlags2,
    stage: &Valid<vk::PipelineShaderStageCreateInfo>,
) -> Result<Arc<Layout>> {
    let mut layout = match flags.contains(vk::PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT) {
        true => Arc::new(Layout::of_heaps(mappings(stage)?)),
        false => layout.try_get().map(|layout| layout.for_shaders.clone()).unwrap_or_default(),
    };
    if flags.contains(vk::PIPELINE_CREATE_2_64_BIT_INDEXING_BIT_EXT) {
        Arc::make_mut(&mut layout).wide_indices = true;
    }
    Ok(layout)
}

/// Those that are chained to a stage or a shader.
pub fn mappings(info: &Valid<impl vk::TaggedStructure>) -> Result<Vec<Mapping>> {
    let infos =
        info.next::<vk::ShaderDescriptorSetAndBindingMappingInfoEXT>().map_or(&[][..], |all| all.mappings());
    let mut mappings = Vec::new();
    os::memory::reserve(&mut mappings, infos.len())?;
    for info in infos {
        mappings.push(Mapping {
            first: Binding { set: info.descriptor_set, binding: info.first_binding },
            binding_count: info.binding_count,
            kinds: info.resource_mask,
            source: source(info)?,
        });
    }
    Ok(mappings)
}

fn source(info: &Valid<vk::DescriptorSetAndBindingMappingEXT>) -> Result<MappingSource> {
    use DataPlace::{Indirect, Push, ShaderRecord};
    let heap_data =
        info.heap_data().map(|data| MappingSource::HeapData(data.heap_offset, Push(data.push_offset)));
    let data = info
        .push_data_offset()
        .copied()
        .map(Push)
        .or(info.shader_record_data_offset().copied().map(ShaderRecord));
    let address = (info.push_address_offset().copied().map(Push))
        .or(info.shader_record_address_offset().copied().map(ShaderRecord))
        .or(info
            .indirect_address()
            .map(|at| Indirect { push_offset: at.push_offset, offset: at.address_offset }));
    match heap_data.or(data.map(MappingSource::Data)).or(address.map(MappingSource::Address)) {
        Some(source) => Ok(source),
        None => heap_mapping(info).map(MappingSource::Heap),
    }
}

fn heap_mapping(info: &Valid<vk::DescriptorSetAndBindingMappingEXT>) -> Result<HeapMapping> {
    use DataPlace::{Push, ShaderRecord};
    let place =
        |offset, index, index_stride, array_stride| HeapPlace { offset, index, index_stride, array_stride };
    let behind = |push_offset, offset| Some(DataPlace::Indirect { push_offset, offset });
    let (own, sampler, shares_index, embedded) = if let Some(at) = info.constant_offset() {
        (
            place(at.heap_offset, None, 0, at.heap_array_stride),
            place(at.sampler_heap_offset, None, 0, at.sampler_heap_array_stride),
            vk::FALSE,
            at.embedded_sampler(),
        )
    } else if let Some(at) = info.push_index() {
        let [own, sampler] = [at.push_offset, at.sampler_push_offset].map(|offset| Some(Push(offset)));
        (
            place(at.heap_offset, own, at.heap_index_stride, at.heap_array_stride),
            place(
                at.sampler_heap_offset,
                sampler,
                at.sampler_heap_index_stride,
                at.sampler_heap_array_stride,
            ),
            at.use_combined_image_sampler_index,
            at.embedded_sampler(),
        )
    } else if let Some(at) = info.shader_record_index() {
        let [own, sampler] = [at.shader_record_offset, at.sampler_shader_record_offset]
            .map(|offset| Some(ShaderRecord(offset)));
        (
            place(at.heap_offset, own, at.heap_index_stride, at.heap_array_stride),
            place(
                at.sampler_heap_offset,
                sampler,
                at.sampler_heap_index_stride,
                at.sampler_heap_array_stride,
            ),
            at.use_combined_image_sampler_index,
            at.embedded_sampler(),
        )
    } else if let Some(at) = info.indirect_index() {
        let (own, sampler) = (
            behind(at.push_offset, at.address_offset),
            behind(at.sampler_push_offset, at.sampler_address_offset),
        );
        (
            place(at.heap_offset, own, at.heap_index_stride, at.heap_array_stride),
            place(
                at.sampler_heap_offset,
                sampler,
                at.sampler_heap_index_stride,
                at.sampler_heap_array_stride,
            ),
            at.use_combined_image_sampler_index,
            at.embedded_sampler(),
        )
    } else if let Some(at) = info.indirect_index_array() {
        let (own, sampler) = (
            behind(at.push_offset, at.address_offset),
            behind(at.sampler_push_offset, at.sampler_address_offset),
        );
        (
            place(at.heap_offset, own, at.heap_index_stride, 0),
            place(at.sampler_heap_offset, sampler, at.sampler_heap_index_stride, 0),
            at.use_combined_image_sampler_index,
            at.embedded_sampler(),
        )
    } else {
        return Err(invalid!("the mapping source {} is not supported", info.source));
    };
    Ok(HeapMapping {
        own,
        sampler,
        shares_index: shares_index != vk::FALSE,
        lists_indices: info.indirect_index_array().is_some(),
        embedded: embedded.map(sampler_descriptor).transpose()?.map(bytemuck::cast),
    })
}
