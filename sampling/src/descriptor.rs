//! Image views, texel buffers and samplers as generated code reads them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use texel::{Aspect, Format, Image, Kind, Surface};

use super::key::{ImageState, SamplerState};
use super::{AddressMode, CompareOp, Filter, ImageKey, Reduction, SamplerKey, Swizzle, YcbcrConversion};

/// More levels than the largest image has.
pub(super) const MAX_LEVELS: usize = 16;

/// An image view or a texel buffer. All zeros is the null descriptor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ImageDescriptor {
    /// Always the first four bytes.
    pub key: ImageKey,
    pub(super) levels: u32,
    /// The address of the first level's first texel.
    pub(super) base: u64,
    /// The address of the view's [`LevelTable`].
    pub(super) table: u64,
    /// Width, height and slices of the first level.
    pub(super) extent: [u32; 3],
    pub(super) samples: u32,
    pub(super) row_pitch: u32,
    pub(super) slice_pitch: u32,
    pub(super) sample_pitch: u32,
    /// Relative to the view's first level.
    pub(super) min_lod: f32,
}

/// Where each level of a view lies.
#[derive(Debug, Default)]
#[repr(C, align(64))]
pub(super) struct LevelTable {
    /// From the descriptor's base.
    pub offset: [u32; MAX_LEVELS],
    pub row_pitch: [u32; MAX_LEVELS],
    pub slice_pitch: [u32; MAX_LEVELS],
    /// The chroma planes of a multi-planar view.
    pub chroma: [ImageDescriptor; 2],
}

#[derive(Clone, Debug)]
pub struct ViewDescription {
    pub format: Format,
    /// `Color` stands for all planes of a multi-planar image.
    pub aspect: Aspect,
    pub levels: Range<u32>,
    /// Array layers, or depths of a 3D image (`0..u32::MAX` for all). Cut to what exists.
    pub slices: Range<u32>,
    pub swizzle: [Swizzle; 4],
    /// As `VkImageViewMinLodCreateInfoEXT` gives it, counted from the image's first level.
    pub min_lod: f32,
    pub ycbcr: Option<YcbcrConversion>,
}

/// Owns what an image's descriptor points to, so it must outlive each use of the descriptor.
#[derive(Debug)]
pub struct ImageView {
    descriptor: ImageDescriptor,
    _table: Box<LevelTable>,
}

impl ImageView {
    pub fn new(image: Image, view: &ViewDescription) -> ImageView {
        let surface = |aspect, level| level_surface(image, view, aspect, level);
        let first = surface(view.aspect, view.levels.start);
        let mut table = Box::<LevelTable>::default();
        for (index, level) in view.levels.clone().take(MAX_LEVELS).enumerate() {
            let level = surface(view.aspect, level);
            table.offset[index] = (level.base.addr() - first.base.addr()) as u32;
            table.row_pitch[index] = level.row_pitch as u32;
            table.slice_pitch[index] = level.slice_pitch as u32;
        }
        let planar = view.format.info().kind == Kind::MultiPlanar && view.aspect == Aspect::Color;
        if planar {
            table.chroma =
                [1, 2].map(|plane| ImageDescriptor::of(&surface(Aspect::Plane(plane), view.levels.start)));
        }
        let levels = view.levels.len().clamp(1, MAX_LEVELS) as u32;
        let min_lod = (view.min_lod - view.levels.start as f32).clamp(0.0, (levels - 1) as f32);
        let state = ImageState {
            format: if planar { view.format } else { first.format },
            swizzle: std::array::from_fn(|index| plain_swizzle(view, index)),
            mipmapped: levels > 1,
            min_lod: min_lod > 0.0,
            ycbcr: view.ycbcr,
        };
        let table_address = std::ptr::from_ref(&*table).expose_provenance() as u64;
        let descriptor = ImageDescriptor {
            key: state.key(),
            levels,
            table: table_address,
            min_lod,
            ..ImageDescriptor::of(&first)
        };
        ImageView { descriptor, _table: table }
    }

    /// Serves sampled images, storage images and input attachments alike.
    pub fn descriptor(&self) -> ImageDescriptor {
        self.descriptor
    }
}

fn level_surface(image: Image, view: &ViewDescription, aspect: Aspect, level: u32) -> Surface {
    image.surface(aspect, level).viewed_as(view.format.aspect_format(aspect)).sliced(view.slices.clone())
}

/// One spelling for each swizzle.
fn plain_swizzle(view: &ViewDescription, index: usize) -> Swizzle {
    let own = [Swizzle::R, Swizzle::G, Swizzle::B, Swizzle::A][index];
    if view.swizzle[index] == own { Swizzle::Identity } else { view.swizzle[index] }
}

impl ImageDescriptor {
    /// A null descriptor that can be told from those with other tags.
    pub fn null(tag: u64) -> ImageDescriptor {
        ImageDescriptor { table: tag, ..ImageDescriptor::default() }
    }

    /// A view of one level with no swizzle.
    pub fn of(surface: &Surface) -> ImageDescriptor {
        ImageDescriptor {
            key: ImageState::plain(surface.format).key(),
            levels: 1,
            base: surface.base.expose_provenance() as u64,
            table: 0,
            extent: [surface.width, surface.height, surface.slices],
            samples: surface.samples,
            row_pitch: surface.row_pitch as u32,
            slice_pitch: surface.slice_pitch as u32,
            sample_pitch: surface.sample_pitch as u32,
            min_lod: 0.0,
        }
    }

    /// The depths of a 3D view of one level that exist among `slices`.
    pub fn sliced(mut self, slices: Range<u32>) -> ImageDescriptor {
        let start = slices.start.min(self.extent[2].saturating_sub(1));
        self.base += u64::from(start) * u64::from(self.slice_pitch);
        self.extent[2] = slices.end.max(start + 1).min(self.extent[2]) - start;
        self
    }

    /// A texel buffer over `bytes` bytes at `base`, of at most [`MAX_TEXEL_BUFFER_ELEMENTS`] texels.
    pub fn texel_buffer(base: *mut u8, bytes: u64, format: Format) -> ImageDescriptor {
        match bytes.checked_div(format.bytes().into()).unwrap_or(0).min(MAX_TEXEL_BUFFER_ELEMENTS.into()) {
            0 => ImageDescriptor::default(),
            texels => ImageDescriptor::of(&Surface::in_buffer(base, format, texels as u32, 1, 1)),
        }
    }
}

pub const MAX_TEXEL_BUFFER_ELEMENTS: u32 = 1 << 27;
pub const MAX_ANISOTROPY: f32 = 16.0;
pub const MAX_LOD_BIAS: f32 = 16.0;
/// Bits of a filter's weights, between texels and between levels.
pub const FILTER_PRECISION_BITS: u32 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct SamplerDescription {
    pub mag_filter: Filter,
    pub min_filter: Filter,
    pub mipmap_filter: Filter,
    pub address: [AddressMode; 3],
    pub lod_bias: f32,
    pub min_lod: f32,
    pub max_lod: f32,
    /// `None` with anisotropy disabled.
    pub max_anisotropy: Option<f32>,
    pub compare: Option<CompareOp>,
    /// The bits of four floats or four integers, for standard and custom colours alike.
    pub border: [u32; 4],
    pub unnormalized: bool,
    pub reduction: Reduction,
    pub non_seamless_cube: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SamplerDescriptor {
    /// Always the first four bytes.
    pub key: SamplerKey,
    pub(super) lod_bias: f32,
    pub(super) min_lod: f32,
    pub(super) max_lod: f32,
    pub(super) border: [u32; 4],
    pub(super) max_anisotropy: f32,
    padding: u32,
}

impl SamplerDescriptor {
    pub fn new(sampler: &SamplerDescription) -> SamplerDescriptor {
        let max_anisotropy = sampler.max_anisotropy.unwrap_or(1.0).clamp(1.0, MAX_ANISOTROPY);
        let last_lod_of_first_level = if sampler.mipmap_filter == Filter::Nearest { 0.25 } else { 0.0 };
        let state = SamplerState {
            mag_filter: sampler.mag_filter,
            min_filter: sampler.min_filter,
            mipmap_filter: sampler.mipmap_filter,
            address: sampler.address,
            compare: sampler.compare.unwrap_or_default(),
            reduction: sampler.reduction,
            // Whoever asks for nearest filters alone wants whole texels.
            anisotropic: max_anisotropy > 1.0
                && [sampler.min_filter, sampler.mag_filter].contains(&Filter::Linear),
            unnormalized: sampler.unnormalized,
            seamless: !sampler.non_seamless_cube,
            first_level_only: sampler.max_lod <= last_lod_of_first_level,
        };
        SamplerDescriptor {
            key: state.key(),
            lod_bias: sampler.lod_bias.clamp(-MAX_LOD_BIAS, MAX_LOD_BIAS),
            min_lod: sampler.min_lod,
            max_lod: sampler.max_lod,
            border: sampler.border,
            max_anisotropy,
            padding: 0,
        }
    }
}
