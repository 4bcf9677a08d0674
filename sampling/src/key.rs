//! The state of an image view and of a sampler that code is specialised on, and its packed form.

use bytemuck::{Pod, Zeroable};
use texel::Format;

use crate::numbered;

numbered!(Filter { Nearest, Linear });
numbered!(AddressMode { Repeat, MirroredRepeat, ClampToEdge, ClampToBorder, MirrorClampToEdge });
numbered!(CompareOp { Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always });
numbered!(Reduction { WeightedAverage, Min, Max });
numbered!(Swizzle { Identity, Zero, One, R, G, B, A });
numbered!(YcbcrModel { RgbIdentity, Identity, Bt709, Bt601, Bt2020 });

/// A sampler Y′CbCr conversion. Its component mapping is given as the view's swizzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct YcbcrConversion {
    pub model: YcbcrModel,
    pub narrow_range: bool,
    /// Across and down: whether chroma samples lie between luma samples, not on the even ones.
    pub midpoint: [bool; 2],
    pub chroma_filter: Filter,
}

/// All that generated code assumes about an image view. Zero stands for a null descriptor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct ImageKey(pub(super) u32);

/// All that generated code assumes about a sampler.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct SamplerKey(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ImageState {
    pub format: Format,
    pub swizzle: [Swizzle; 4],
    pub mipmapped: bool,
    pub min_lod: bool,
    pub ycbcr: Option<YcbcrConversion>,
    pub paged: bool,
    /// The descriptor is a [`CompactImage`](crate::CompactImage).
    pub compact: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SamplerState {
    pub mag_filter: Filter,
    pub min_filter: Filter,
    pub mipmap_filter: Filter,
    pub address: [AddressMode; 3],
    pub compare: CompareOp,
    pub reduction: Reduction,
    pub anisotropic: bool,
    pub unnormalized: bool,
    pub seamless: bool,
    /// The LOD clamp keeps every sample on the view's first level.
    pub first_level_only: bool,
    /// Zero unless the sampler is compact.
    pub anisotropy_steps: u32,
}

/// Writes or reads the fields of a word, lowest first.
#[derive(Default)]
pub(super) struct Bits {
    pub word: u32,
    position: u32,
}

impl Bits {
    pub fn reading(word: u32) -> Bits {
        Bits { word, position: 0 }
    }

    pub fn put(&mut self, width: u32, value: u32) -> &mut Bits {
        self.word |= value << self.position;
        self.position += width;
        self
    }

    pub fn flag(&mut self, value: bool) -> &mut Bits {
        self.put(1, value.into())
    }

    pub fn take(&mut self, width: u32) -> u32 {
        self.position += width;
        (self.word >> (self.position - width)) & ((1 << width) - 1)
    }

    fn take_as<T: Default>(&mut self, width: u32, from_vk: fn(i32) -> Option<T>) -> T {
        from_vk(self.take(width) as i32).unwrap_or_default()
    }

    pub fn take_flag(&mut self) -> bool {
        self.take(1) == 1
    }
}

/// The first bit of an image's key after those that a Y′CbCr conversion may take.
const PAGED: u32 = 1 << 30;
const COMPACT: u32 = 1 << 31;
/// From this bit on, the key of a compact sampler counts its anisotropy in steps. Others have zeros there.
const ANISOTROPY_SHIFT: u32 = 21;
const ANISOTROPY_STEPS: f32 = 128.0;

impl ImageState {
    /// One level with no swizzle.
    pub fn plain(format: Format) -> ImageState {
        ImageState {
            format,
            swizzle: [Swizzle::Identity; 4],
            mipmapped: false,
            min_lod: false,
            ycbcr: None,
            paged: false,
            compact: false,
        }
    }

    pub fn key(&self) -> ImageKey {
        let mut bits = Bits::default();
        bits.put(8, self.format as u32 + 1);
        for swizzle in self.swizzle {
            bits.put(3, swizzle as u32);
        }
        bits.flag(self.mipmapped).flag(self.min_lod);
        if let Some(ycbcr) = self.ycbcr {
            bits.flag(true).put(3, ycbcr.model as u32).flag(ycbcr.narrow_range);
            bits.flag(ycbcr.midpoint[0]).flag(ycbcr.midpoint[1]);
            bits.put(1, ycbcr.chroma_filter as u32);
        }
        ImageKey(bits.word | if self.paged { PAGED } else { 0 } | if self.compact { COMPACT } else { 0 })
    }
}

impl ImageKey {
    /// The key of the same view in a heap.
    pub fn compact(self) -> ImageKey {
        ImageKey(self.0 | COMPACT)
    }

    /// `None` for a null descriptor, and for bits that are no key.
    pub(super) fn state(self) -> Option<ImageState> {
        let mut bits = Bits::reading(self.0);
        let format = *Format::ALL.get(bits.take(8).checked_sub(1)? as usize)?;
        // A view has one aspect of a format that has depth and stencil.
        let (can, is_one_aspect) = (format.capabilities(), !(format.has_depth() && format.has_stencil()));
        (is_one_aspect && (can.image || can.uniform_texel_buffer)).then(|| ImageState {
            format,
            swizzle: [(); 4].map(|()| bits.take_as(3, Swizzle::from_vk)),
            mipmapped: bits.take_flag(),
            min_lod: bits.take_flag(),
            ycbcr: bits.take_flag().then(|| YcbcrConversion {
                model: bits.take_as(3, YcbcrModel::from_vk),
                narrow_range: bits.take_flag(),
                midpoint: [bits.take_flag(), bits.take_flag()],
                chroma_filter: bits.take_as(1, Filter::from_vk),
            }),
            paged: self.0 & PAGED != 0,
            compact: self.0 & COMPACT != 0,
        })
    }
}

impl SamplerState {
    /// The most anisotropy, if the key holds it.
    pub fn max_anisotropy(&self) -> Option<f32> {
        (self.anisotropy_steps != 0).then(|| 1.0 + self.anisotropy_steps as f32 / ANISOTROPY_STEPS)
    }

    pub fn key(&self) -> SamplerKey {
        let mut bits = Bits::default();
        bits.put(1, self.mag_filter as u32).put(1, self.min_filter as u32).put(1, self.mipmap_filter as u32);
        for mode in self.address {
            bits.put(3, mode as u32);
        }
        bits.put(3, self.compare as u32).put(2, self.reduction as u32);
        bits.flag(self.anisotropic).flag(self.unnormalized).flag(self.seamless).flag(self.first_level_only);
        SamplerKey(bits.word | self.anisotropy_steps << ANISOTROPY_SHIFT)
    }
}

impl SamplerKey {
    pub(super) fn with_anisotropy(self, most: f32) -> SamplerKey {
        let steps =
            if self.state().anisotropic { ((most - 1.0) * ANISOTROPY_STEPS).ceil() as u32 } else { 0 };
        SamplerKey(self.0 | steps << ANISOTROPY_SHIFT)
    }

    /// The same key if a compact sampler can have it, and else one that it can have.
    pub fn compact(self) -> SamplerKey {
        if self.0 >> ANISOTROPY_SHIFT == 0 { self.with_anisotropy(2.0) } else { self }
    }

    pub(super) fn state(self) -> SamplerState {
        let mut bits = Bits::reading(self.0);
        SamplerState {
            mag_filter: bits.take_as(1, Filter::from_vk),
            min_filter: bits.take_as(1, Filter::from_vk),
            mipmap_filter: bits.take_as(1, Filter::from_vk),
            address: [(); 3].map(|()| bits.take_as(3, AddressMode::from_vk)),
            compare: bits.take_as(3, CompareOp::from_vk),
            reduction: bits.take_as(2, Reduction::from_vk),
            anisotropic: bits.take_flag(),
            unnormalized: bits.take_flag(),
            seamless: bits.take_flag(),
            first_level_only: bits.take_flag(),
            anisotropy_steps: self.0 >> ANISOTROPY_SHIFT,
        }
    }
}
