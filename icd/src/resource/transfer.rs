//! Transfers with their regions resolved to memory. Queues and host image copies both run them.

use runtime::Host;
use runtime::contents::Cause;
use sampling::Filter;
use sampling::transfer;
use sampling::transfer::{Blit, Region, ResolveMode};
use texel::{Aspect, Surface};

use super::{Image, aspects, first_aspect};
use crate::checking::is_checking;
use crate::prelude::*;

pub enum Transfer {
    Bytes {
        source: Span,
        destination: Span,
    },
    Fill {
        destination: Span,
        word: u32,
    },
    Copy {
        source: Surface,
        region: Region,
        destination: Surface,
        origin: [u32; 3],
    },
    Resolve {
        source: Surface,
        region: Region,
        destination: Surface,
        origin: [u32; 3],
        mode: ResolveMode,
    },
    Clear {
        surface: Surface,
        region: Region,
        value: [u32; 4],
    },
    Blit(Blit),
    /// Only recorded in checked mode.
    Discard {
        surface: Surface,
        region: Region,
        cause: Cause,
    },
}

impl Transfer {
    /// Whether it is over before another thread could take it on.
    #[inline]
    pub fn is_brief(&self) -> bool {
        const BRIEF_BYTES: u64 = 64 << 10;
        let bytes = |surface: &Surface, extent: [u32; 3]| {
            let sides = extent.into_iter().zip([surface.width, surface.height, surface.slices]);
            let texel = u64::from(surface.format.bytes() * surface.samples);
            sides.map(|(wanted, most)| wanted.min(most).into()).fold(texel, u64::saturating_mul)
        };
        BRIEF_BYTES
            >= match self {
                Self::Discard { .. } => 0,
                Self::Bytes { source, destination } => source.size().min(destination.size()),
                Self::Fill { destination, .. } => destination.size(),
                Self::Copy { source: surface, region, .. }
                | Self::Resolve { source: surface, region, .. }
                | Self::Clear { surface, region, .. } => bytes(surface, region.extent),
                Self::Blit(Blit { destination, destination_corners: [near, far], .. }) => {
                    bytes(destination, [0, 1, 2].map(|axis| near[axis].abs_diff(far[axis]))).saturating_mul(4)
                }
            }
    }

    pub fn run(&self, host: &Host) -> Result {
        // SAFETY: spans and surfaces name bound memory, which valid usage keeps alive and free of races.
        unsafe {
            match *self {
                Self::Bytes { source, destination } => {
                    let size = source.size().min(destination.size()) as usize;
                    transfer::copy_bytes(&host.pool, source.start(), destination.start(), size);
                }
                Self::Fill { destination, word } => {
                    transfer::fill_words(
                        &host.pool,
                        destination.start(),
                        destination.size() as usize & !3,
                        word,
                    );
                }
                Self::Copy { source, region, destination, origin } => {
                    transfer::copy(&host.pool, &source, region, &destination, origin);
                }
                Self::Resolve { source, region, destination, origin, mode } => {
                    transfer::resolve(host, &source, region, &destination, origin, mode)?;
                }
                Self::Clear { surface, region, value } => transfer::clear(host, &surface, region, value)?,
                Self::Blit(ref blit) => transfer::blit(host, blit)?,
                Self::Discard { .. } => {}
            }
        }
        Ok(())
    }
}

/// Where the transfers that a region turns into go.
pub type Sink<'a> = &'a mut dyn FnMut(Transfer);

/// A corner of a box in one level of an image.
#[derive(Clone, Copy)]
pub struct Place {
    pub image: Ref<Image>,
    pub subresource: vk::ImageSubresourceLayers,
    pub offset: vk::Offset3D,
}

impl Place {
    pub fn new(image: Ref<Image>, subresource: vk::ImageSubresourceLayers, offset: vk::Offset3D) -> Self {
        Self { image, subresource, offset }
    }

    pub fn surface(&self, aspect: Aspect) -> Surface {
        self.image.surface(aspect, self.subresource.mip_level)
    }

    fn destination(&self, aspect: Aspect) -> Surface {
        self.image.destination(aspect, self.subresource.mip_level)
    }

    /// The box, with layers or depths as its third axis.
    pub(super) fn region(&self, extent: vk::Extent3D) -> Region {
        let layers = self.image.layers(self.subresource.base_array_layer, self.subresource.layer_count);
        let (z, depth) = match self.image.is_volume {
            true => (self.offset.z as u32, extent.depth),
            false => (layers.start, layers.len() as u32),
        };
        Region {
            origin: [self.offset.x as u32, self.offset.y as u32, z],
            extent: [extent.width, extent.height, depth],
        }
    }
}

/// Texels in a buffer or in host memory. A zero length or height means that of the copy.
#[derive(Clone, Copy)]
pub struct Rows {
    pub memory: Span,
    pub row_length: u32,
    pub image_height: u32,
}

impl Rows {
    /// The rows as a surface, unless the copy would reach past the end of their memory.
    fn surface(&self, of: &Surface, [width, height, slices]: [u32; 3]) -> Result<Surface> {
        let (row_length, image_height) = (self.row_length.max(width), self.image_height.max(height));
        let surface = Surface::in_buffer(self.memory.start(), of.format, row_length, image_height, slices);
        let block = of.format.info().block;
        let last = |count: u32| count.saturating_sub(1);
        let end = surface.address(width.div_ceil(block[0]), last(height.div_ceil(block[1])), last(slices), 0);
        let (needed, available) = (end.addr().wrapping_sub(surface.base.addr()) as u64, self.memory.size());
        if needed > available {
            return Err(invalid!("an image copy needs {needed} bytes of a buffer that has {available} left"));
        }
        Ok(surface)
    }
}

pub fn upload(rows: Rows, to: Place, extent: vk::Extent3D, sink: Sink) -> Result {
    let (destination, region) = (to.destination(first_aspect(to.subresource.aspect_mask)), to.region(extent));
    let source = rows.surface(&destination, region.extent)?;
    sink(Transfer::Copy {
        source,
        region: Region { origin: [0; 3], ..region },
        destination,
        origin: region.origin,
    });
    Ok(())
}

pub fn download(from: Place, rows: Rows, extent: vk::Extent3D, sink: Sink) -> Result {
    let (source, region) = (from.surface(first_aspect(from.subresource.aspect_mask)), from.region(extent));
    sink(Transfer::Copy {
        source,
        region,
        destination: rows.surface(&source, region.extent)?,
        origin: [0; 3],
    });
    Ok(())
}

fn surface_pairs(from: Place, to: Place) -> impl Iterator<Item = (Surface, Surface)> {
    let pairs = aspects(from.subresource.aspect_mask).zip(aspects(to.subresource.aspect_mask));
    pairs.map(move |(source, destination)| (from.surface(source), to.destination(destination)))
}

pub fn copy_image(from: Place, to: Place, extent: vk::Extent3D, sink: Sink) {
    let (region, origin) = (from.region(extent), to.region(extent).origin);
    for (source, destination) in surface_pairs(from, to) {
        sink(Transfer::Copy { source, region, destination, origin });
    }
}

/// The modes are that of colour or depth, then that of stencil. Integers are not averaged, but take sample 0.
pub fn resolve_image(
    from: Place,
    to: Place,
    extent: vk::Extent3D,
    modes: [Option<ResolveMode>; 2],
    sink: Sink,
) {
    let (region, origin) = (from.region(extent), to.region(extent).origin);
    for (source, destination) in surface_pairs(from, to) {
        if let Some(mode) = modes[usize::from(source.format.has_stencil())] {
            sink(Transfer::Resolve { source, region, destination, origin, mode });
        }
    }
}

/// Each box runs from its place to the far corner beside it.
pub fn blit_image(from: (Place, vk::Offset3D), to: (Place, vk::Offset3D), filter: Filter, sink: Sink) {
    let corners = |(place, far): (Place, vk::Offset3D)| {
        let layers = place.image.layers(place.subresource.base_array_layer, place.subresource.layer_count);
        let near = place.offset;
        let z =
            if place.image.is_volume { [near.z, far.z] } else { [layers.start as i32, layers.end as i32] };
        [[near.x, near.y, z[0]], [far.x, far.y, z[1]]]
    };
    let (source_corners, destination_corners) = (corners(from), corners(to));
    for (source, destination) in surface_pairs(from.0, to.0) {
        sink(Transfer::Blit(Blit { source, source_corners, destination, destination_corners, filter }));
    }
}

/// Each level of a range, with all of its texels there.
fn levels(image: &Image, range: &vk::ImageSubresourceRange) -> impl Iterator<Item = (u32, Region)> + use<> {
    let layers = image.layers(range.base_array_layer, range.layer_count);
    let region = match image.is_volume {
        true => Region::WHOLE,
        false => Region { origin: [0, 0, layers.start], extent: [u32::MAX, u32::MAX, layers.len() as u32] },
    };
    image.levels(range.base_mip_level, range.level_count).map(move |level| (level, region))
}

/// The bits of one aspect's value, in the first word unless it is a colour.
pub fn aspect_value(clear_bits: [u32; 4], aspect: Aspect) -> [u32; 4] {
    match aspect {
        Aspect::Depth => [clear_bits[0], 0, 0, 0],
        Aspect::Stencil => [clear_bits[1] & 0xff, 0, 0, 0],
        _ => clear_bits,
    }
}

pub fn clear_image(image: &Image, range: &vk::ImageSubresourceRange, clear_bits: [u32; 4], sink: Sink) {
    for aspect in aspects(range.aspect_mask) {
        let value = aspect_value(clear_bits, aspect);
        for (level, region) in levels(image, range) {
            sink(Transfer::Clear { surface: image.destination(aspect, level), region, value });
        }
    }
}

/// A transition from `VK_IMAGE_LAYOUT_UNDEFINED` makes checked mode forget the contents.
pub fn transition(
    image: &Image,
    range: &vk::ImageSubresourceRange,
    layouts: [vk::ImageLayout; 2],
    sink: Sink,
) {
    if !is_checking() || layouts[0] != vk::ImageLayout::UNDEFINED || layouts[1] == layouts[0] {
        return;
    }
    // The colour of a multi-planar image is all its planes.
    let planes = image.description().format.planes().count() as u8;
    let others = (1..planes).map(Aspect::Plane).filter(|_| range.aspect_mask == vk::ImageAspectFlags::COLOR);
    for aspect in aspects(range.aspect_mask).chain(others) {
        for (level, mut region) in levels(image, range) {
            // With `maintenance9`, the layers of a volume may be its slices.
            if image.has_layered_slices && range.layer_count != vk::REMAINING_ARRAY_LAYERS {
                region.extent[2] = range.layer_count;
            }
            region.origin[2] = range.base_array_layer;
            sink(Transfer::Discard {
                surface: image.surface(aspect, level),
                region,
                cause: Cause::TRANSITION,
            });
        }
    }
}
