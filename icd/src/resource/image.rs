//! Images. `texel` decides where their parts lie.

use std::ops::Range;
use std::sync::Arc;

use rasterizer::{ClearRecord, ClearedTiles};
use shader::diagnose::{Lease, Resource};
use texel::{Aspect, ImageDescription, ImageLayout, Kind, PAGE_BYTES, Surface, Tiling};
use vk::{ImageAspectFlags as Aspects, ImageCreateFlags as Create, ImageUsageFlags as Usage};

use super::address_space::AddressSpace;
use super::heap_views::HeapViews;
use super::modifier;
use super::replay::Placement;
use super::tracking::Tracking;
use super::{DeviceMemory, bound_range_with, requirements, write_requirements};
use crate::checking::{is_checking, lease};
use crate::handle::Object;
use crate::physical::limits::{MAX_IMAGE_SIZE, MAX_LAYERS, MEMORY_ALIGNMENT, SAMPLE_COUNTS};
use crate::physical::{LINEAR_MODIFIER, may_be_paged, required_format};
use crate::prelude::*;

pub struct Image {
    layout: ImageLayout,
    /// Only a disjoint image uses more than the first. That of a paged image is its page table.
    bindings: [Span; 3],
    /// If it is sparse or paged, once it has been created.
    space: Option<Arc<AddressSpace>>,
    pub(super) is_sparse: bool,
    pub(super) is_partly_resident: bool,
    /// Somebody else has laid it out in a dma-buf, which may end with its last row.
    is_foreign: bool,
    is_attachment: bool,
    cleared_tiles: Option<Arc<ClearedTiles>>,
    pub lease: Lease,
    pub(super) heap_views: HeapViews,
    pub(super) tracking: Tracking,
    pub is_volume: bool,
    /// It is a volume that can be viewed as an array.
    pub(super) has_layered_slices: bool,
}

object!(Image, vk::Image, destroy_image);

impl Image {
    /// For a structure of the driver's own, which has no chain.
    pub fn new(info: &vk::ImageCreateInfo) -> Result<Self> {
        Self::with_rows(info, Tiling::Linear)
    }

    pub(super) fn described(info: &Valid<vk::ImageCreateInfo>) -> Result<Self> {
        let rows = modifier::rows(info, required_format(info.format)?)?;
        let kinds = info.next::<vk::ExternalMemoryImageCreateInfo>().map(|external| external.handle_types);
        let is_dma_buf =
            kinds.is_some_and(|kinds| kinds.contains(vk::ExternalMemoryHandleTypeFlags::DMA_BUF_EXT));
        Ok(Self { is_foreign: is_dma_buf && rows != Tiling::Linear, ..Self::with_rows(info, rows)? })
    }

    /// `rows` is the tiling unless that is optimal.
    fn with_rows(info: &vk::ImageCreateInfo, rows: Tiling) -> Result<Self> {
        let vk::Extent3D { width, height, depth } = info.extent;
        let (layers, samples) = (info.array_layers, info.samples.as_raw());
        if width.max(height).max(depth) > MAX_IMAGE_SIZE || layers > MAX_LAYERS {
            let message = format_args!(
                "an image of {width}x{height}x{depth} with {layers} layers is over the limits of \
                 {MAX_IMAGE_SIZE} texels a side and {MAX_LAYERS} layers"
            );
            return Err(Error::out_of_device_memory(message));
        }
        if !SAMPLE_COUNTS.contains(info.samples) {
            return Err(invalid!("images have 1, 2, 4 or 8 samples, not {samples}"));
        }
        let (format, is_volume) = (required_format(info.format)?, info.image_type == vk::ImageType::TYPE_3D);
        let lay_out = |tiling| {
            let (extent, disjoint) = ([width, height, depth], info.flags.contains(Create::DISJOINT));
            ImageLayout::new(ImageDescription {
                format,
                extent,
                levels: info.mip_levels,
                layers,
                samples,
                tiling,
                disjoint,
            })
        };
        let may_page = may_be_paged(format, info.image_type, info.tiling, info.flags);
        let paged = || lay_out(Tiling::Paged { volume: is_volume });
        let layout = match (info.flags.contains(Create::SPARSE_RESIDENCY), may_page) {
            (true, true) => paged(),
            (true, false) => {
                return Err(invalid!("such an image of {:?} cannot be partly resident", info.format));
            }
            (false, true) => lay_out(Tiling::Optimal).or_else(|_| paged()),
            (false, false) if info.tiling == vk::ImageTiling::OPTIMAL => lay_out(Tiling::Optimal),
            (false, false) => lay_out(rows),
        };
        Ok(Self {
            layout: layout.map_err(Error::out_of_device_memory)?,
            bindings: Default::default(),
            space: None,
            is_sparse: info.flags.contains(Create::SPARSE_BINDING),
            is_partly_resident: info.flags.contains(Create::SPARSE_RESIDENCY),
            is_foreign: false,
            is_attachment: info.usage.intersects(Usage::COLOR_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT),
            cleared_tiles: None,
            lease: Lease::default(),
            heap_views: HeapViews::default(),
            tracking: Tracking::new(is_volume && info.flags.contains(Create::TYPE_2D_ARRAY_COMPATIBLE)),
            is_volume,
            has_layered_slices: info.flags.contains(Create::TYPE_2D_ARRAY_COMPATIBLE),
        })
    }

    /// Gives it the addresses or the page table that it needs before any memory is bound.
    fn with_address_space(mut self, placement: Option<Placement>) -> Result<Self> {
        let space = match (self.is_paged(), self.is_sparse) {
            (true, _) => AddressSpace::paged(self.size(0), placement)?,
            (false, true) if self.description().disjoint => {
                return Err(invalid!("no sparse image is disjoint"));
            }
            (false, true) => AddressSpace::mapped(self.size(0), false, placement)?,
            (false, false) => return Ok(self),
        };
        self.bindings[0] = space.window().or(space.table()).unwrap_or_default();
        self.lease = lease(Resource::Storage, &Lease::default());
        self.heap_views.is_replayed = matches!(placement, Some(Placement::Replay(_)));
        Ok(Self { space: Some(Arc::new(space)), ..self })
    }

    /// Zero unless it has addresses of its own.
    pub fn capture_address(&self) -> u64 {
        self.space.as_ref().map_or(0, |space| space.capture_address())
    }

    pub(super) fn is_paged(&self) -> bool {
        matches!(self.description().tiling, Tiling::Paged { .. })
    }

    pub(super) fn sparse(&self) -> Option<&Arc<AddressSpace>> {
        self.space.as_ref().filter(|_| self.is_sparse)
    }

    fn requirements(&self, plane: Option<Aspects>) -> vk::MemoryRequirements {
        let binding = self.binding(plane);
        let size = if self.is_foreign { self.layout.size_of_picture(binding) } else { self.size(binding) };
        requirements(size, if self.is_sparse { PAGE_BYTES } else { MEMORY_ALIGNMENT })
    }

    /// Allocators map their shared blocks whole, which would cost a large attachment its record of cleared tiles.
    fn write_requirements(&self, plane: Option<Aspects>, out: &mut Valid<vk::MemoryRequirements2>) {
        const LARGE_BYTES: u64 = 1 << 20;
        write_requirements(self.requirements(plane), out);
        if let Some(out) = out.next_mut::<vk::MemoryDedicatedRequirements>() {
            let gains = self.can_record_clears() && !self.is_sparse && self.size(0) >= LARGE_BYTES;
            out.prefers_dedicated_allocation = gains.into();
        }
    }

    fn can_record_clears(&self) -> bool {
        let ImageDescription { format, tiling, .. } = *self.description();
        self.is_attachment && tiling == Tiling::Optimal && format.info().kind != Kind::MultiPlanar
    }

    fn bind_memory(&mut self, binding: usize, memory: &DeviceMemory, offset: u64) -> Result {
        let is_padded = self.is_foreign && memory.is_dma_buf();
        let size = if is_padded { self.layout.size_of_picture(binding) } else { self.size(binding) };
        match self.description().tiling {
            Tiling::Optimal => {}
            Tiling::Paged { .. } => memory.tracking.end(),
            Tiling::Linear | Tiling::Explicit(_) => memory.bind_linear(offset, size),
        }
        let (span, cleared_tiles) = bound_range_with(memory, offset, size, || self.new_cleared_tiles())?;
        self.cleared_tiles = cleared_tiles;
        self.bind(binding, span);
        self.lease = lease(Resource::Storage, &memory.lease);
        // SAFETY: only an image that has a handle is bound to memory.
        unsafe { self.register() };
        Ok(())
    }

    /// The stencil's slices follow those of the depth.
    fn new_cleared_tiles(&self) -> Option<ClearedTiles> {
        let &ImageDescription { format, extent: [width, height, depth], layers, .. } = self.description();
        let slices = depth * layers * (1 + u32::from(format.has_stencil()));
        self.can_record_clears().then(|| ClearedTiles::new(width, height, slices))?
    }

    pub(super) fn clear_record(&self, aspect: Aspect, level: u32, first_slice: u32) -> ClearRecord {
        let ImageDescription { extent: [.., depth], layers, .. } = self.description();
        let before = if aspect == Aspect::Stencil { depth * layers } else { 0 };
        let tiles = self.cleared_tiles.as_ref().filter(|_| level == 0);
        tiles.map(|tiles| tiles.record(before + first_slice)).unwrap_or_default()
    }

    /// This must come before anything but a pass can write to the image.
    pub fn abandon_cleared_tiles(&self) {
        self.cleared_tiles.as_ref().inspect(|tiles| tiles.abandon());
    }

    /// A level that a transfer will write.
    pub fn destination(&self, aspect: Aspect, level: u32) -> Surface {
        if level == 0 {
            self.abandon_cleared_tiles();
        }
        self.surface(aspect, level)
    }

    /// Lets checked mode's reports name it by its memory.
    ///
    /// # Safety
    /// It has a handle.
    pub unsafe fn register(&mut self) {
        if is_checking() {
            // SAFETY: the caller's promise.
            let (handle, texels) = (unsafe { self.handle() }, self.bindings.map(Span::start));
            let texels = texel::Image { layout: &self.layout, bindings: texels };
            let bindings = if self.is_paged() { &[][..] } else { &self.bindings };
            self.tracking.register(handle, bindings, texels);
        }
    }

    pub fn description(&self) -> &ImageDescription {
        self.layout.description()
    }

    pub fn texels(&self) -> texel::Image<'_> {
        texel::Image { layout: &self.layout, bindings: self.bindings.map(Span::start) }
    }

    pub fn surface(&self, aspect: Aspect, level: u32) -> Surface {
        self.texels().surface(aspect, level)
    }

    pub fn levels(&self, first: u32, count: u32) -> Range<u32> {
        first..first.saturating_add(count).min(self.description().levels)
    }

    pub fn layers(&self, first: u32, count: u32) -> Range<u32> {
        first..first.saturating_add(count).min(self.description().layers)
    }

    /// The bytes that a binding needs, which is the whole image unless it is disjoint.
    pub fn size(&self, binding: usize) -> u64 {
        self.layout.size(binding)
    }

    pub fn bind(&mut self, binding: usize, span: Span) {
        match &self.space {
            Some(space) => space.enter(0..span.size(), Some(span)),
            None => self.bindings[binding] = span,
        }
    }

    fn binding(&self, plane: Option<Aspects>) -> usize {
        match plane.map(first_aspect) {
            Some(Aspect::Plane(index)) if self.description().disjoint => index.into(),
            _ => 0,
        }
    }

    fn subresource_layout(&self, subresource: &vk::ImageSubresource) -> vk::SubresourceLayout {
        let aspect = first_aspect(subresource.aspect_mask);
        let texel::SubresourceLayout { offset, size, row_pitch, slice_pitch } =
            self.layout.subresource(aspect, subresource.mip_level, subresource.array_layer);
        vk::SubresourceLayout { offset, size, row_pitch, array_pitch: slice_pitch, depth_pitch: slice_pitch }
    }

    fn write_subresource_layout(
        &self,
        subresource: &vk::ImageSubresource,
        out: &mut Valid<vk::SubresourceLayout2>,
    ) {
        out.subresource_layout = self.subresource_layout(subresource);
        if let Some(out) = out.next_mut::<vk::SubresourceHostMemcpySize>() {
            let surface = self.surface(first_aspect(subresource.aspect_mask), subresource.mip_level);
            let slices = if self.is_volume { surface.slices } else { 1 };
            let packed =
                Surface::in_buffer(surface.base, surface.format, surface.width, surface.height, slices);
            out.size = packed.slice_pitch as u64 * u64::from(slices);
        }
    }
}

pub fn aspects(mask: Aspects) -> impl Iterator<Item = Aspect> {
    let all = [
        (Aspects::COLOR, Aspect::Color),
        (Aspects::DEPTH, Aspect::Depth),
        (Aspects::STENCIL, Aspect::Stencil),
        (Aspects::PLANE_0 | Aspects::MEMORY_PLANE_0_EXT, Aspect::Plane(0)),
        (Aspects::PLANE_1 | Aspects::MEMORY_PLANE_1_EXT, Aspect::Plane(1)),
        (Aspects::PLANE_2 | Aspects::MEMORY_PLANE_2_EXT, Aspect::Plane(2)),
    ];
    all.into_iter().filter(move |(bits, _)| mask.intersects(*bits)).map(|(_, aspect)| aspect)
}

pub fn first_aspect(mask: Aspects) -> Aspect {
    aspects(mask).next().unwrap_or(Aspect::Color)
}

pub fn create_image(info: &Valid<vk::ImageCreateInfo>, allocator: Allocator) -> Result<vk::Image> {
    let handle = allocator.create(Image::described(info)?.with_address_space(Placement::of_image(info))?)?;
    if info.flags.contains(Create::SPARSE_BINDING) {
        // SAFETY: the image has a handle, which nobody else knows yet.
        unsafe { Valid::new(&handle).get().change(|image| image.register()) };
    }
    Ok(handle)
}

pub fn get_image_memory_requirements(image: &Image) -> vk::MemoryRequirements {
    image.requirements(None)
}

pub fn get_image_memory_requirements2(
    info: &Valid<vk::ImageMemoryRequirementsInfo2>,
    out: &mut Valid<vk::MemoryRequirements2>,
) {
    let image = info.image().get();
    let plane = info.next::<vk::ImagePlaneMemoryRequirementsInfo>().map(|plane| plane.plane_aspect);
    image.write_requirements(plane, out);
}

/// An image that could not be created needs more memory than there is.
pub fn get_device_image_memory_requirements(
    info: &Valid<vk::DeviceImageMemoryRequirements>,
    out: &mut Valid<vk::MemoryRequirements2>,
) {
    match info.create_info().and_then(|info| Image::described(info).ok()) {
        Some(image) => image.write_requirements(Some(info.plane_aspect), out),
        None => write_requirements(requirements(u64::MAX, MEMORY_ALIGNMENT), out),
    }
}

pub fn bind_image_memory(image: &mut Image, memory: &DeviceMemory, offset: u64) -> Result {
    image.bind_memory(0, memory, offset)
}

pub fn bind_plane(image: &mut Image, info: &Valid<vk::BindImageMemoryInfo>) -> Result {
    let binding = image.binding(info.next::<vk::BindImagePlaneMemoryInfo>().map(|plane| plane.plane_aspect));
    image.bind_memory(binding, &info.memory().get(), info.memory_offset)
}

pub fn get_image_subresource_layout(
    image: &Image,
    subresource: &vk::ImageSubresource,
) -> vk::SubresourceLayout {
    image.subresource_layout(subresource)
}

pub fn get_image_subresource_layout2(
    image: &Image,
    subresource: &Valid<vk::ImageSubresource2>,
    out: &mut Valid<vk::SubresourceLayout2>,
) {
    image.write_subresource_layout(&subresource.image_subresource, out);
}

pub fn get_device_image_subresource_layout(
    info: &Valid<vk::DeviceImageSubresourceInfo>,
    out: &mut Valid<vk::SubresourceLayout2>,
) {
    match (info.create_info().and_then(|info| Image::described(info).ok()), info.subresource()) {
        (Some(image), Some(subresource)) => {
            image.write_subresource_layout(&subresource.image_subresource, out)
        }
        _ => out.subresource_layout = Default::default(),
    }
}

pub fn get_image_drm_format_modifier_properties_ext(
    _: &Image,
    out: &mut Valid<vk::ImageDrmFormatModifierPropertiesEXT>,
) -> Result {
    out.drm_format_modifier = LINEAR_MODIFIER;
    Ok(())
}
