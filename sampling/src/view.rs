//! Reads descriptors in lane code, and finds the texels of a level.

use std::mem::offset_of;

use jit::{Builder, Float, Int, Kind, Ptr, Scalar, Wide};
use texel::{FormatInfo, Numeric};

use super::descriptor::chroma_words;
use super::key::{ImageState, SamplerState};
use super::{Dim, ImageOp, SamplerDescriptor, Swizzle, compact, convert};

/// The offset of a field of an image descriptor.
macro_rules! image_field {
    ($field:ident) => {
        std::mem::offset_of!($crate::ImageDescriptor, $field)
    };
}
pub(super) use image_field;

/// An image descriptor, with what is known about it.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub descriptor: Ptr<'a>,
    pub state: ImageState,
    /// The layout of a texel: that of the format, of the part of it that is being read, or of what its
    /// blocks decode to.
    pub layout: FormatInfo,
    pub dim: Dim,
    /// The width is half the descriptor's, as for the chroma of an interleaved format.
    pub half_width: bool,
    /// Which plane of a multi-planar image is being read.
    pub plane: usize,
    /// Each texel reads as one word, and decodes to it in every channel: 1.0 if it has no memory, and else zero.
    pub residency: bool,
}

/// The level of a view that each lane reads.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    /// From the view's base.
    pub offset: Int<'a>,
    /// Width, height and slices.
    pub size: [Int<'a>; 3],
    /// Of a row and of a slice.
    pub pitch: [Int<'a>; 2],
    /// All lanes read the first level.
    pub first: bool,
}

impl<'a> Level<'a> {
    /// How many bytes `steps` texels of `bytes` each are along an axis.
    pub fn distance(&self, bytes: u32, axis: usize, steps: Int<'a>) -> Int<'a> {
        match axis {
            0 if bytes.is_power_of_two() => steps << bytes.ilog2(),
            0 => steps * bytes,
            _ => steps * self.pitch[axis - 1],
        }
    }
}

impl<'a> View<'a> {
    pub fn new(descriptor: Ptr<'a>, state: ImageState, op: ImageOp) -> View<'a> {
        let (descriptor, state) = compact::follow(descriptor, state);
        let layout = *state.format.decoded().unwrap_or(state.format).info();
        View { descriptor, state, layout, dim: op.dim, half_width: false, plane: 0, residency: op.residency }
    }

    pub fn builder(&self) -> &'a Builder {
        self.descriptor.builder()
    }

    /// What an [`ImageDescriptor`](crate::ImageDescriptor) has at an offset.
    fn at(&self, offset: usize) -> Ptr<'a> {
        self.descriptor + if self.state.compact { compact::place(offset) } else { offset }
    }

    pub fn field<K: Kind>(&self, offset: usize) -> Wide<'a, K> {
        self.at(offset).load_splat()
    }

    /// Where the plane's address lies, which its width and height follow.
    fn plane_start(&self) -> usize {
        const { assert!(image_field!(extent) == image_field!(base) + 8) };
        if self.plane == 0 { image_field!(base) } else { image_field!(offset) + 4 * chroma_words(self.plane) }
    }

    pub fn base(&self) -> Ptr<'a> {
        self.at(self.plane_start()).load_ptr()
    }

    /// Of the first level.
    pub fn row_pitch(&self) -> Scalar<'a> {
        self.at(image_field!(row_pitch) + 4 * self.plane).load_i32()
    }

    pub fn is_compressed(&self) -> bool {
        self.state.format.is_compressed()
    }

    /// Whether an offset from the base leads to a texel, and its neighbours lie beside it.
    pub fn has_rows(&self) -> bool {
        !self.is_compressed() && !self.state.paged
    }

    /// Whether texels are floats, as those that ASTC's linear forms decode to are.
    pub fn is_float(&self) -> bool {
        matches!(self.layout.numeric, Numeric::Sfloat | Numeric::Ufloat)
    }

    pub fn texel_bytes(&self) -> usize {
        self.layout.bytes as usize
    }

    /// Of a texel or block in memory.
    pub fn stored_bytes(&self) -> u32 {
        if self.is_compressed() { self.state.format.bytes() } else { self.layout.bytes }
    }

    /// How many coordinates address a texel within a layer or face.
    pub fn axes(&self) -> usize {
        if self.dim == Dim::Cube { 2 } else { self.dim.axes() }
    }

    pub fn last_level(&self) -> Int<'a> {
        self.field::<jit::kind::I32>(image_field!(levels)) - 1
    }

    /// The view's own minimum LOD, if it has one.
    pub fn min_lod(&self) -> Option<Float<'a>> {
        self.state.min_lod.then(|| self.field(image_field!(min_lod)))
    }

    /// A compact descriptor has only the address and the row pitch of a chroma plane.
    fn compact_chroma(&self, subsampling: [u32; 2]) -> Level<'a> {
        let (mut level, row_pitch) = (View { plane: 0, ..*self }.first_level(), self.row_pitch().splat());
        for (size, factor) in level.size.iter_mut().zip(subsampling) {
            *size = (*size + (factor - 1)) >> factor.ilog2();
        }
        Level { pitch: [row_pitch, row_pitch * level.size[1]], ..level }
    }

    pub fn first_level(&self) -> Level<'a> {
        if self.state.compact
            && self.plane > 0
            && let Some(plane) = self.state.format.planes().nth(self.plane)
        {
            return self.compact_chroma(plane.subsampling);
        }
        let places = [self.plane_start() + 8, self.plane_start() + 12, image_field!(extent) + 8];
        let mut size: [Int; 3] = places.map(|place| self.field(place));
        if self.half_width {
            size[0] = (size[0] + 1) >> 1;
        }
        let pitch = [image_field!(row_pitch), image_field!(slice_pitch)]
            .map(|list| self.field(list + 4 * self.plane));
        let has_offset = self.state.paged && self.plane == 0;
        let offset = if has_offset { self.field(image_field!(offset)) } else { self.builder().int(0) };
        Level { offset, size, pitch, first: true }
    }

    /// `index` must be a level of the view in every lane.
    pub fn level(&self, index: Int<'a>) -> Level<'a> {
        let first = self.first_level();
        if !self.state.mipmapped || index.constant() == Some(0) {
            return first;
        }
        let is_volume = self.dim == Dim::D3;
        let derived =
            self.state.compact.then(|| compact::level_lists(self.descriptor, self.state.format, is_volume));
        let look_up = |list: usize| {
            let column = [image_field!(offset), image_field!(row_pitch), image_field!(slice_pitch)][list];
            let stored = || [0, 32].map(|half| (self.descriptor.unchanging() + (column + half)).load());
            let [low, high]: [Int; 2] = derived.map_or_else(stored, |lists| lists[list]);
            (index << 28).select_by_sign(high.permute(index), low.permute(index))
        };
        let shrinks = |axis| axis < 2 || is_volume;
        Level {
            offset: look_up(0),
            size: [0, 1, 2].map(|axis| {
                if shrinks(axis) { (first.size[axis] >> index).max(1) } else { first.size[axis] }
            }),
            pitch: [look_up(1), look_up(2)],
            first: false,
        }
    }

    /// How many bytes `steps` texels along an axis are.
    pub fn distance(&self, level: &Level<'a>, axis: usize, steps: Int<'a>) -> Int<'a> {
        level.distance(self.layout.bytes, axis, steps)
    }

    pub fn decode(&self, words: &[Int<'a>]) -> [Int<'a>; 4] {
        if self.residency {
            [words[0]; 4]
        } else {
            convert::decode_layout(self.builder(), &self.layout, words)
        }
    }

    pub fn swizzle(&self, mut channels: [Int<'a>; 4]) -> [Int<'a>; 4] {
        if self.residency {
            return channels;
        }
        // Blocks decode to a format with alpha, through which a border or a texel out of range would show.
        if self.is_compressed() && self.state.format.info().channels[3].is_none() {
            channels[3] = self.builder().float(1.0).as_int();
        }
        self.swizzle_with_one(channels, convert::one(&self.layout))
    }

    pub fn has_64_bit_channels(&self) -> bool {
        convert::is_64_bit(&self.layout)
    }

    /// The eight words of a texel with 64-bit channels, from those that it has.
    pub fn widen(&self, words: &[Int<'a>]) -> Vec<Int<'a>> {
        let words = &words[..words.len().min(self.texel_bytes().div_ceil(4))];
        let word =
            |index: usize| words.get(index).copied().unwrap_or(self.builder().int((index == 6).into()));
        let low = self.swizzle_with_one([0, 2, 4, 6].map(word), 1);
        let high = self.swizzle_with_one([1, 3, 5, 7].map(word), 0);
        low.into_iter().zip(high).flat_map(<[Int; 2]>::from).collect()
    }

    fn swizzle_with_one(&self, channels: [Int<'a>; 4], one: u32) -> [Int<'a>; 4] {
        std::array::from_fn(|index| match self.state.swizzle[index] {
            Swizzle::Identity => channels[index],
            Swizzle::Zero => self.builder().int(0),
            Swizzle::One => self.builder().uint(one),
            source => channels[source as usize - Swizzle::R as usize],
        })
    }
}

/// A sampler descriptor, with what is known about it.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    pub descriptor: Ptr<'a>,
    pub state: SamplerState,
}

impl<'a> Sampler<'a> {
    fn field(&self, offset: usize) -> Float<'a> {
        (self.descriptor + offset).load_splat()
    }

    pub fn lod_bias(&self) -> Float<'a> {
        self.field(offset_of!(SamplerDescriptor, lod_bias))
    }

    pub fn lod_range(&self) -> [Float<'a>; 2] {
        [offset_of!(SamplerDescriptor, min_lod), offset_of!(SamplerDescriptor, max_lod)]
            .map(|end| self.field(end))
    }

    pub fn max_anisotropy(&self) -> Float<'a> {
        let stored = || self.field(offset_of!(SamplerDescriptor, max_anisotropy));
        self.state.max_anisotropy().map_or_else(stored, |most| self.descriptor.builder().float(most))
    }

    pub fn border(&self) -> [Int<'a>; 4] {
        [0, 4, 8, 12].map(|channel| self.field(offset_of!(SamplerDescriptor, border) + channel).as_int())
    }
}
