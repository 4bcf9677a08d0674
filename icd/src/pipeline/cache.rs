//! Pipeline caches. One holds its header and no code, which the specification allows.

use crate::physical::{DEVICE_ID, VENDOR_ID, release_uuid};
use crate::prelude::*;

pub struct PipelineCache;

object!(PipelineCache, vk::PipelineCache, destroy_pipeline_cache);

pub fn create_pipeline_cache(
    _: &Device,
    _: &Valid<vk::PipelineCacheCreateInfo>,
    allocator: Allocator,
) -> Result<vk::PipelineCache> {
    allocator.create(PipelineCache)
}

pub fn merge_pipeline_caches(_: &Device, _: &PipelineCache, _sources: &[vk::PipelineCache]) -> Result {
    Ok(())
}

pub fn get_pipeline_cache_data(_: &Device, _: &PipelineCache, out: Enumeration<u8, usize>) -> Result {
    let size = size_of::<vk::PipelineCacheHeaderVersionOne>();
    if out.capacity().is_some_and(|capacity| capacity < size) {
        // Part of a header would be no cache, so nothing is written.
        out.fill([])?;
        return Err(vk::Result::INCOMPLETE.into());
    }
    let words = [size as u32, vk::PipelineCacheHeaderVersion::ONE.as_raw() as u32, VENDOR_ID, DEVICE_ID];
    Ok(out.fill(words.into_iter().flat_map(u32::to_le_bytes).chain(release_uuid()))?)
}
