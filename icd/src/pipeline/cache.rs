//! Pipeline caches, which hold machine code. Data that is damaged, or from another build, is ignored.

use std::sync::atomic::{AtomicUsize, Ordering};

use os::memory::Headroom;
use runtime::Archive;

use crate::device::Device;
use crate::physical::{CACHE_UUID, DEVICE_ID, VENDOR_ID};
use crate::prelude::*;

pub struct PipelineCache {
    archive: Archive,
    /// The size that the program was last told, unless it has added to the cache since. Draws add code too, but to
    /// the program they do not change the cache, so that size must still do.
    told_bytes: AtomicUsize,
}

object!(PipelineCache, vk::PipelineCache, destroy_pipeline_cache);

impl PipelineCache {
    /// For a command that adds to it.
    pub fn archive(&self) -> &Archive {
        self.told_bytes.store(usize::MAX, Ordering::Relaxed);
        &self.archive
    }
}

fn header() -> Vec<u8> {
    let size = size_of::<vk::PipelineCacheHeaderVersionOne>() as u32;
    let words = [size, vk::PipelineCacheHeaderVersion::ONE.as_raw() as u32, VENDOR_ID, DEVICE_ID];
    words.into_iter().flat_map(u32::to_le_bytes).chain(CACHE_UUID).collect()
}

pub fn create_pipeline_cache(
    device: &Device,
    info: &Valid<vk::PipelineCacheCreateInfo>,
    allocator: Allocator,
) -> Result<vk::PipelineCache> {
    let records = info.initial_data().strip_prefix(&*header()).unwrap_or_default();
    let _room = Headroom::new(2 * records.len())?;
    let archive = Archive::read(&device.host.compiler, records);
    allocator.create(PipelineCache { archive, told_bytes: usize::MAX.into() })
}

pub fn merge_pipeline_caches(
    device: &Device,
    cache: &PipelineCache,
    sources: &[Valid<vk::PipelineCache>],
) -> Result {
    Ok(sources
        .iter()
        .try_for_each(|source| cache.archive().merge(&device.host.compiler, &source.get().archive))?)
}

/// Where room is short, as many whole pieces are written as fit.
pub fn get_pipeline_cache_data(
    device: &Device,
    cache: &PipelineCache,
    out: Enumeration<u8, usize>,
) -> Result {
    let mut pieces = cache.archive.records(&device.host.compiler)?;
    pieces.insert(0, header());
    let (room, mut bytes) = (out.capacity(), 0);
    let fits = |piece: &&Vec<u8>| {
        bytes += piece.len();
        room.is_none_or(|room| bytes <= room)
    };
    let whole = pieces.iter().take_while(fits).count();
    out.fill(pieces[..whole].iter().flatten().copied())?;
    match room {
        None => cache.told_bytes.store(bytes, Ordering::Relaxed),
        Some(room) if whole < pieces.len() && room < cache.told_bytes.load(Ordering::Relaxed) => {
            return Err(vk::Result::INCOMPLETE.into());
        }
        Some(_) => {}
    }
    Ok(())
}
