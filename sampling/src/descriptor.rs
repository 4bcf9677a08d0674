//! Image views, texel buffers and samplers as generated code reads them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use texel::{Aspect, Format, GRAIN_BYTES, Image, Kind, PAGE_BYTES, Surface};

use super::key::{ImageState, SamplerState};
use super::{AddressMode, CompareOp, Filter, ImageKey, Reduction, SamplerKey, Swizzle, YcbcrConversion};

/// As many levels as an image of 16,384 texels a side has.
const MAX_LEVELS: usize = 15;

/// An image view or a texel buffer, in bytes that point to nothing but its texels. All zeros is the null descriptor.
///
/// It is packed so that a sampler fits behind it in the 256 bytes that descriptor buffers allow.
///
/// For a paged image, addresses are those of entries in its page table. Offsets and pitches count grains and lead from
/// tile to tile, and a row's pitch shares its word with the [shape](TILE_FIELDS) of the level's tiles. In place of the
/// samples' pitch is the first slice within a tile or, for a texel buffer, the first byte within a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct ImageDescriptor {
    /// Always the first four bytes.
    pub key: ImageKey,
    pub(super) levels: u32,
    /// The address of the first level's first texel.
    pub(super) base: u64,
    /// Width, height and slices of the first level.
    pub(super) extent: [u32; 3],
    pub(super) samples: u32,
    pub(super) sample_pitch: u32,
    /// The pitches of each level, or of each plane: a multi-planar image has one level.
    pub(super) row_pitch: [u32; MAX_LEVELS],
    pub(super) slice_pitch: [u32; MAX_LEVELS],
    /// Where each level lies from `base`, or else what [`chroma_words`] says.
    pub(super) offset: [u32; MAX_LEVELS],
    /// Relative to the view's first level. It comes last, since code loads sixteen words of each list.
    pub(super) min_lod: f32,
}

/// Where the three [shifts](texel::Tile::shifts) of a tile start in a paged row's pitch, and where they end.
pub(super) const TILE_FIELDS: [u32; 4] = [20, 25, 29, 32];

fn tile_word(shifts: [u8; 3]) -> u32 {
    shifts.into_iter().zip(TILE_FIELDS).map(|(shift, start)| u32::from(shift) << start).sum()
}

/// How far a level lies from the base of a view that starts with `first`.
fn level_offset(first: &Surface, level: &Surface) -> u32 {
    let distance = (level.base.addr() - first.base.addr()) as u32;
    let grains = |entries: u32| entries * (PAGE_BYTES / GRAIN_BYTES) as u32;
    level.paging.map_or(distance, |paging| grains(distance / 8) + u32::from(paging.grain))
}

/// Where in `offset` a chroma plane has the two words of its address, then its width and its height.
pub(super) fn chroma_words(plane: usize) -> usize {
    4 * plane - 3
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

fn level_surface(image: Image, view: &ViewDescription, aspect: Aspect, level: u32) -> Surface {
    image.surface(aspect, level).viewed_as(view.format.aspect_format(aspect)).sliced(view.slices.clone())
}

/// One spelling for each swizzle.
fn plain_swizzle(view: &ViewDescription, index: usize) -> Swizzle {
    let own = [Swizzle::R, Swizzle::G, Swizzle::B, Swizzle::A][index];
    if view.swizzle[index] == own { Swizzle::Identity } else { view.swizzle[index] }
}

impl ImageDescriptor {
    /// Serves sampled images, storage images and input attachments alike.
    pub fn new(image: Image, view: &ViewDescription) -> ImageDescriptor {
        let surface = |aspect, level| level_surface(image, view, aspect, level);
        let first = surface(view.aspect, view.levels.start);
        let planar = view.format.info().kind == Kind::MultiPlanar && view.aspect == Aspect::Color;
        let levels = if planar { 1 } else { view.levels.len().clamp(1, MAX_LEVELS) as u32 };
        let min_lod = (view.min_lod - view.levels.start as f32).clamp(0.0, (levels - 1) as f32);
        let state = ImageState {
            format: if planar { view.format } else { first.format },
            swizzle: std::array::from_fn(|index| plain_swizzle(view, index)),
            mipmapped: levels > 1,
            min_lod: min_lod > 0.0,
            ycbcr: view.ycbcr,
            paged: first.paging.is_some(),
            compact: false,
        };
        let mut descriptor =
            ImageDescriptor { key: state.key(), levels, min_lod, ..ImageDescriptor::of(&first) };
        for index in 1..levels as usize {
            let level = surface(view.aspect, view.levels.start + index as u32);
            descriptor.offset[index] = level_offset(&first, &level);
            descriptor.set_pitches(index, &level);
        }
        for index in (1..3).filter(|_| planar) {
            let plane = surface(Aspect::Plane(index as _), view.levels.start);
            let base = plane.base.expose_provenance() as u64;
            let words = [base as u32, (base >> 32) as u32, plane.width, plane.height];
            descriptor.offset[chroma_words(index)..][..4].copy_from_slice(&words);
            descriptor.set_pitches(index, &plane);
        }
        descriptor
    }

    pub fn is_paged(&self) -> bool {
        self.key.state().is_some_and(|state| state.paged)
    }

    /// The addresses that hold all of the view's texels, unless it is paged or has several planes. Any bits are safe.
    pub fn bytes(&self) -> Option<Range<u64>> {
        let Some(state) = self.key.state() else { return Some(0..0) };
        // Levels lie in order. Those of a volume have fewer slices than the first, which only makes this generous.
        let last = (self.levels as usize).clamp(1, MAX_LEVELS) - 1;
        let slice = match self.slice_pitch[last] {
            // The longest texel buffer takes 4 GiB, which wraps.
            0 => u64::from(self.extent[0]) * u64::from(state.format.bytes()),
            pitch => pitch.into(),
        };
        let size = slice.saturating_mul(self.extent[2].into()).saturating_add(self.offset[last].into());
        let is_one_range = !state.paged && state.format.info().kind != Kind::MultiPlanar;
        is_one_range.then(|| self.base..self.base.saturating_add(size))
    }

    /// Of a texel buffer's first texel.
    pub fn address(&self) -> u64 {
        if self.is_paged() { u64::from(self.offset[1]) | u64::from(self.offset[2]) << 32 } else { self.base }
    }

    /// Of a texel buffer. Any bits are safe.
    pub fn buffer_texels(&self) -> Option<Surface> {
        Some(Surface::in_buffer(self.address() as *mut u8, self.key.state()?.format, self.extent[0], 1, 1))
    }

    fn set_pitches(&mut self, index: usize, surface: &Surface) {
        let pitches = [surface.row_pitch, surface.slice_pitch];
        [self.row_pitch[index], self.slice_pitch[index]] = match surface.paging {
            None => pitches.map(|bytes| bytes as u32),
            Some(paging) => {
                let [row, slice] = pitches.map(|bytes| (bytes as u64 / GRAIN_BYTES) as u32);
                [row | tile_word(paging.tile.shifts), slice]
            }
        };
    }

    /// The same descriptor, told from its equals by a word that it has no use for: the offset of a level that it
    /// lacks, or else the pitch of its one sample.
    pub fn tagged(mut self, tag: u32) -> ImageDescriptor {
        *self.offset[self.levels as usize..].last_mut().unwrap_or(&mut self.sample_pitch) = tag;
        self
    }

    /// A view of one level with no swizzle.
    pub fn of(surface: &Surface) -> ImageDescriptor {
        let mut descriptor = ImageDescriptor {
            key: ImageState { paged: surface.paging.is_some(), ..ImageState::plain(surface.format) }.key(),
            levels: 1,
            base: surface.base.expose_provenance() as u64,
            extent: [surface.width, surface.height, surface.slices],
            samples: surface.samples,
            sample_pitch: surface
                .paging
                .map_or(surface.sample_pitch as u32, |paging| paging.first_slice.into()),
            ..ImageDescriptor::default()
        };
        descriptor.offset[0] = level_offset(surface, surface);
        descriptor.set_pitches(0, surface);
        descriptor
    }

    /// The depths of a 3D view of one level that exist among `slices`.
    pub fn sliced(mut self, slices: Range<u32>) -> ImageDescriptor {
        let start = slices.start.min(self.extent[2].saturating_sub(1));
        if self.is_paged() {
            let depth = 1 << (self.row_pitch[0] >> TILE_FIELDS[2]);
            self.offset[0] += start / depth * self.slice_pitch[0];
            self.sample_pitch = start % depth;
        } else {
            self.base += u64::from(start) * u64::from(self.slice_pitch[0]);
        }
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

    /// The same texel buffer, reached through a page table at `offset`. A texel may cross from one page to the next, so
    /// those that are bound must be neighbours in memory.
    pub fn through_pages(mut self, table: u64, offset: u64) -> ImageDescriptor {
        let Some(state) = self.key.state() else { return self };
        self.key = ImageState { paged: true, ..state }.key();
        [self.offset[1], self.offset[2]] = [self.base as u32, (self.base >> 32) as u32];
        (self.base, self.sample_pitch) = (table + offset / PAGE_BYTES * 8, (offset % PAGE_BYTES) as u32);
        self.row_pitch[0] = tile_word([PAGE_BYTES.ilog2() as u8, 0, 0]);
        self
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
            anisotropy_steps: 0,
        };
        SamplerDescriptor {
            key: state.key(),
            lod_bias: sampler.lod_bias.clamp(-MAX_LOD_BIAS, MAX_LOD_BIAS),
            min_lod: sampler.min_lod,
            max_lod: sampler.max_lod,
            border: sampler.border,
            max_anisotropy,
        }
    }
}
