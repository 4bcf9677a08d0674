//! The binds of `vkQueueBindSparse`, and what a program has to know to make them.

use std::ops::Range;
use std::sync::Arc;

use os::memory::reserve;
use os::sparse::MAPPINGS_PER_CHANGE;
use texel::PAGE_BYTES;

use super::address_space::{AddressSpace, Source};
use super::{Image, bound_range, first_aspect};
use crate::physical::sparse_aspects;
use crate::prelude::*;

/// One change to the pages of a resource.
struct Bind {
    space: Arc<AddressSpace>,
    range: Range<u64>,
    source: Option<Source>,
}

/// The binds of one batch, with neighbours joined.
#[derive(Default)]
pub struct Binds(Vec<Bind>);

impl Bind {
    fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    fn adjoins(&self, next: &Bind) -> bool {
        Arc::ptr_eq(&self.space, &next.space) && self.range.end == next.range.start
    }

    fn continues_in(&self, next: &Bind) -> bool {
        self.adjoins(next)
            && match (&self.source, &next.source) {
                (Some(own), Some(next)) => {
                    Arc::ptr_eq(&own.backing, &next.backing) && own.offset + self.size() == next.offset
                }
                (own, next) => own.is_none() && next.is_none(),
            }
    }

    /// The memory that is to show at a second address, and its range.
    fn alias(&self) -> Option<(&Source, Range<u64>)> {
        let source = self.source.as_ref().filter(|_| self.space.window().is_some())?;
        Some((source, source.offset..source.offset + self.size()))
    }
}

fn sparse(space: Option<&Arc<AddressSpace>>) -> Result<&Arc<AddressSpace>> {
    space.ok_or_else(|| invalid!("the resource was not created for sparse binding"))
}

fn cannot_bind(cause: std::io::Error) -> Error {
    Error::out_of_device_memory(format_args!("cannot bind sparse memory: {cause}"))
}

impl Binds {
    pub fn new(info: &Valid<vk::BindSparseInfo>) -> Result<Self> {
        let mut binds = Self::default();
        for buffer in info.buffer_binds() {
            binds.add_opaque(sparse(buffer.buffer().get().sparse.as_ref())?, buffer.binds())?;
        }
        for image in info.image_opaque_binds() {
            binds.add_opaque(sparse(image.image().get().sparse())?, image.binds())?;
        }
        for image in info.image_binds() {
            image.binds().iter().try_for_each(|bind| binds.add_box(&image.image().get(), bind))?;
        }
        Ok(binds)
    }

    fn add_opaque(&mut self, space: &Arc<AddressSpace>, binds: &[Valid<vk::SparseMemoryBind>]) -> Result {
        binds.iter().try_for_each(|bind| {
            let range = bind.resource_offset..bind.resource_offset.saturating_add(bind.size);
            self.add(space, range, *bind.memory(), bind.memory_offset)
        })
    }

    /// Its blocks take consecutive memory: across, then down, then in depth.
    fn add_box(&mut self, image: &Image, bind: &Valid<vk::SparseImageMemoryBind>) -> Result {
        let vk::ImageSubresource { aspect_mask, mip_level, array_layer } = bind.subresource;
        let (vk::Offset3D { x, y, z }, vk::Extent3D { width, height, depth }) = (bind.offset, bind.extent);
        let origin = [x as u32, y as u32, if image.is_volume { z as u32 } else { array_layer }];
        let rows =
            image.texels().layout.pages(first_aspect(aspect_mask), mip_level, origin, [width, height, depth]);
        let rows = rows.ok_or_else(|| {
            invalid!("level {mip_level} of the image has no sparse blocks for {width}x{height}x{depth} texels at {origin:?}")
        })?;
        let mut offset = bind.memory_offset;
        for row in rows {
            self.add(sparse(image.sparse())?, row.clone(), *bind.memory(), offset)?;
            offset = offset.saturating_add(row.end - row.start);
        }
        Ok(())
    }

    fn add(
        &mut self,
        space: &Arc<AddressSpace>,
        range: Range<u64>,
        memory: Valid<vk::DeviceMemory>,
        offset: u64,
    ) -> Result {
        if range.is_empty() || range.end > space.size() || !range.start.is_multiple_of(PAGE_BYTES) {
            return Err(invalid!("{range:?} is no range of blocks in a resource of {} bytes", space.size()));
        }
        let mut bind = Bind { space: space.clone(), range, source: None };
        if let Some(memory) = memory.try_get() {
            // A page table can only lead to whole pages.
            let needed =
                if space.window().is_some() { bind.size() } else { bind.size().next_multiple_of(PAGE_BYTES) };
            bound_range(&memory, offset, needed)?;
            memory.tracking.end();
            let backing = memory.backing.clone().filter(|backing| backing.has_whole_pages());
            let backing = backing.filter(|_| offset.is_multiple_of(PAGE_BYTES)).ok_or_else(|| {
                invalid!("sparse binding takes the sparseBinding feature, and whole blocks of memory that is not the host's")
            })?;
            bind.source = Some(Source { backing, offset });
        }
        reserve(&mut self.0, 1)?;
        match self.0.last_mut().filter(|last| last.continues_in(&bind)) {
            Some(last) => last.range.end = bind.range.end,
            None => self.0.push(bind),
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn are_shared(&self) -> bool {
        self.0.iter().filter_map(Bind::alias).all(|(source, range)| source.backing.is_shared(&range))
    }

    /// The device must be between batches.
    pub fn share(&self) -> Result {
        let mut aliases = self.0.iter().filter_map(Bind::alias);
        aliases.try_for_each(|(source, range)| source.backing.share(&range)).map_err(cannot_bind)
    }

    /// Fails if the batches may take more mappings than the process can have, while a program can still be told.
    pub fn check_room(batches: &[Binds]) -> Result {
        let (mut mappings, mut previous) = (0, None::<&Bind>);
        for bind in batches.iter().flat_map(|binds| &binds.0).filter(|bind| bind.alias().is_some()) {
            mappings += MAPPINGS_PER_CHANGE
                - usize::from(previous.replace(bind).is_some_and(|last| last.adjoins(bind)));
        }
        if mappings == 0 { Ok(()) } else { os::sparse::check_room(mappings).map_err(cannot_bind) }
    }

    /// They must be shared.
    pub fn apply(&self) -> Result {
        self.0
            .iter()
            .try_for_each(|bind| bind.space.bind(bind.range.clone(), bind.source.as_ref()))
            .map_err(cannot_bind)
    }
}

fn requirements(image: &Image) -> impl Iterator<Item = vk::SparseImageMemoryRequirements> {
    let description = image.description();
    let aspects = sparse_aspects(description.format, description.samples, image.is_volume);
    aspects.filter(|_| image.is_partly_resident).map(|format_properties| {
        let tail = image.texels().layout.mip_tail(first_aspect(format_properties.aspect_mask));
        vk::SparseImageMemoryRequirements {
            format_properties,
            image_mip_tail_first_lod: tail.first_level,
            image_mip_tail_size: tail.size,
            image_mip_tail_offset: tail.offset,
            image_mip_tail_stride: tail.stride,
        }
    })
}

fn write_all(image: Option<&Image>, out: Enumeration<Valid<vk::SparseImageMemoryRequirements2>>) {
    out.fill_with(image.into_iter().flat_map(requirements), |out, needs| out.memory_requirements = needs)
        .ok();
}

pub fn get_image_sparse_memory_requirements(
    image: &Image,
    out: Enumeration<vk::SparseImageMemoryRequirements>,
) {
    out.fill(requirements(image)).ok();
}

pub fn get_image_sparse_memory_requirements2(
    info: &Valid<vk::ImageSparseMemoryRequirementsInfo2>,
    out: Enumeration<Valid<vk::SparseImageMemoryRequirements2>>,
) {
    write_all(Some(&info.image().get()), out);
}

pub fn get_device_image_sparse_memory_requirements(
    info: &Valid<vk::DeviceImageMemoryRequirements>,
    out: Enumeration<Valid<vk::SparseImageMemoryRequirements2>>,
) {
    write_all(info.create_info().and_then(|info| Image::described(info).ok()).as_ref(), out);
}
