//! Images as pixels with a format, and the samplers that filter them.

use bytemuck::{Pod, Zeroable};
use sampling::transfer;
use sampling::transfer::Region;
use sampling::{Dim, ImageDescriptor, MAX_TEXEL_BUFFER_ELEMENTS, SamplerDescription, ViewDescription};
use texel::{Aspect, Format, ImageDescription, ImageLayout, Surface, Tiling};

use crate::error::{invalid, require, zeros};
use crate::{AddressMode, CompareOp, Descriptor, DescriptorKind, ErrorKind, Filter, Result, Scalar};

const MAX_SIDE: u32 = 16384;
const MAX_SLICES: u32 = 2048;

/// The bits of red, green, blue and alpha. It converts to and from four `f32`, `i32` or `u32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Texel(pub [u32; 4]);

macro_rules! texels {
    ($($type:ty)*) => {$(
        impl From<[$type; 4]> for Texel {
            fn from(channels: [$type; 4]) -> Texel {
                Texel(bytemuck::cast(channels))
            }
        }

        impl From<Texel> for [$type; 4] {
            fn from(texel: Texel) -> [$type; 4] {
                bytemuck::cast(texel.0)
            }
        }
    )*};
}
texels!(f32 i32 u32);

/// The size of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// In texels: up to 16,384, or 2²⁷ for a texel buffer.
    pub width: u32,
    /// Up to 16,384.
    pub height: u32,
    /// Up to 2,048.
    pub depth: u32,
    /// Up to 2,048, unless it has depth. A cube has six.
    pub layers: u32,
    /// How many mip levels it has.
    pub levels: u32,
}

impl Extent {
    /// One flat picture.
    pub const fn new(width: u32, height: u32) -> Extent {
        Extent { width, height, depth: 1, layers: 1, levels: 1 }
    }

    pub(crate) fn check(self) -> Result<()> {
        let Extent { width, height, depth, layers, levels } = self;
        let is_row = [height, depth, layers, levels] == [1; 4];
        let limits = [
            ("width", width, if is_row { MAX_TEXEL_BUFFER_ELEMENTS } else { MAX_SIDE }),
            ("height", height, MAX_SIDE),
            ("depth", depth, MAX_SLICES),
            ("layer count", layers, if depth > 1 { 1 } else { MAX_SLICES }),
            ("level count", levels, (width | height | depth | 1).ilog2() + 1),
        ];
        for (name, value, most) in limits {
            require!(
                (1..=most).contains(&value),
                "a {name} of {value}, where this image may have 1 to {most}"
            );
        }
        Ok(())
    }

    /// The width, the height, and the depth or the layers of a level.
    pub(crate) fn of_level(self, level: u32) -> [u32; 3] {
        let [width, height, depth] = [self.width, self.height, self.depth].map(|side| (side >> level).max(1));
        [width, height, depth * self.layers]
    }
}

/// How a texture is sampled, as in `VkSamplerCreateInfo`. Start from one of the constants.
///
/// ```
/// use scoria_shader::{AddressMode, Sampler};
///
/// let mut clamped = Sampler::LINEAR;
/// clamped.address = [AddressMode::ClampToEdge; 3];
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampler {
    /// The filter where texels are larger than pixels.
    pub mag_filter: Filter,
    /// The filter where they are smaller.
    pub min_filter: Filter,
    /// The filter between levels.
    pub mipmap_filter: Filter,
    /// What lies beyond the edges, for each axis.
    pub address: [AddressMode; 3],
    /// Added to each level of detail.
    pub lod_bias: f32,
    /// The least level of detail.
    pub min_lod: f32,
    /// The greatest level of detail.
    pub max_lod: f32,
    /// From 1, which turns anisotropic filtering off, to 16.
    pub max_anisotropy: f32,
    /// How a shadow lookup compares its reference with a depth.
    pub compare: CompareOp,
    /// The colour beyond the edges for [`AddressMode::ClampToBorder`].
    pub border: Texel,
}

impl Sampler {
    /// The nearest texel of the nearest level, repeating. A shadow lookup passes if its reference is no greater.
    pub const NEAREST: Sampler = Sampler {
        mag_filter: Filter::Nearest,
        min_filter: Filter::Nearest,
        mipmap_filter: Filter::Nearest,
        address: [AddressMode::Repeat; 3],
        lod_bias: 0.0,
        min_lod: 0.0,
        max_lod: 1000.0,
        max_anisotropy: 1.0,
        compare: CompareOp::LessOrEqual,
        border: Texel([0; 4]),
    };

    /// The same, but linear within and between levels.
    pub const LINEAR: Sampler = Sampler {
        mag_filter: Filter::Linear,
        min_filter: Filter::Linear,
        mipmap_filter: Filter::Linear,
        ..Sampler::NEAREST
    };

    pub(crate) fn description(&self) -> SamplerDescription {
        SamplerDescription {
            mag_filter: self.mag_filter,
            min_filter: self.min_filter,
            mipmap_filter: self.mipmap_filter,
            address: self.address,
            lod_bias: self.lod_bias,
            min_lod: self.min_lod,
            max_lod: self.max_lod,
            max_anisotropy: Some(self.max_anisotropy).filter(|&most| most > 1.0),
            compare: Some(self.compare),
            border: self.border.0,
            ..SamplerDescription::default()
        }
    }
}

#[repr(C, align(64))]
#[derive(Clone, Copy, Zeroable)]
struct CacheLine([u8; 64]);

/// An image in the driver's own layout. The shader's declaration decides whether it is flat, an array, a cube,
/// a volume or a texel buffer.
///
/// ```
/// use scoria_shader::{Extent, Texture};
///
/// let ramp = Texture::new("R32_SFLOAT", Extent::new(2, 1), &[0.25f32, 0.75])?;
/// assert_eq!(ramp.pixels::<f32>()?, [0.25, 0.75]);
/// # Ok::<(), scoria_shader::Error>(())
/// ```
#[derive(Clone)]
pub struct Texture {
    format: Format,
    extent: Extent,
    layout: ImageLayout,
    memory: Vec<CacheLine>,
}

impl Texture {
    /// Copies `pixels`: level after level, each made of its layers or depths, each of rows with no gaps.
    ///
    /// `format` is Vulkan's name for any format of one plane that the driver samples, such as `R8G8B8A8_SRGB`,
    /// `D32_SFLOAT` or `BC7_UNORM_BLOCK`.
    pub fn new<T: Pod>(format: &str, extent: Extent, pixels: &[T]) -> Result<Texture> {
        let format = find_format(format)?;
        extent.check()?;
        let layout = ImageLayout::new(ImageDescription {
            format,
            extent: [extent.width, extent.height, extent.depth],
            levels: extent.levels,
            layers: extent.layers,
            samples: 1,
            tiling: Tiling::Optimal,
            disjoint: false,
        });
        let layout = layout.map_err(|error| ErrorKind::Unsupported.because(error.to_string()))?;
        let mut texture = Texture { format, extent, layout, memory: Vec::new() };
        let (expected, given) = (texture.packed_bytes(), size_of_val(pixels));
        require!(
            given == expected,
            "this {} texture takes {expected} bytes of pixels, not {given}",
            format.name()
        );
        texture.memory = zeros((texture.layout.size(0) as usize).div_ceil(size_of::<CacheLine>()))?;
        let (memory, pool) = (texture.memory.as_mut_ptr(), runtime::Pool::new(1));
        let image = texture.image(memory);
        for (level, packed) in texture.packed_levels(pixels.as_ptr().cast_mut().cast()) {
            // SAFETY: the pixels are as long as the packed levels, and the image lies in memory of its own.
            unsafe {
                transfer::copy(&pool, &packed, Region::WHOLE, &image.surface(Aspect::Color, level), [0; 3])
            };
        }
        Ok(texture)
    }

    /// What it holds now, in the order that [`Self::new`] takes.
    pub fn pixels<T: Pod>(&self) -> Result<Vec<T>> {
        let (bytes, unit) = (self.packed_bytes(), size_of::<T>());
        require!(
            bytes.is_multiple_of(unit),
            "{bytes} bytes of pixels are no whole number of {unit}-byte values"
        );
        let (mut pixels, pool) = (zeros::<T>(bytes / unit)?, runtime::Pool::new(1));
        let image = self.image(self.memory.as_ptr().cast_mut());
        for (level, packed) in self.packed_levels(pixels.as_mut_ptr().cast()) {
            // SAFETY: the pixels are as long as the packed levels, and the image is only read.
            unsafe {
                transfer::copy(&pool, &image.surface(Aspect::Color, level), Region::WHOLE, &packed, [0; 3])
            };
        }
        Ok(pixels)
    }

    fn packed_levels(&self, start: *mut u8) -> impl Iterator<Item = (u32, Surface)> {
        (0..self.extent.levels).scan(start, |next, level| {
            let [width, height, slices] = self.extent.of_level(level);
            let surface = Surface::in_buffer(*next, self.format, width, height, slices);
            *next = surface.address(0, 0, slices, 0);
            Some((level, surface))
        })
    }

    fn packed_bytes(&self) -> usize {
        let levels = self.packed_levels(std::ptr::null_mut());
        levels.map(|(_, surface)| surface.slice_pitch * surface.slices as usize).sum()
    }

    fn image(&self, memory: *mut CacheLine) -> texel::Image<'_> {
        texel::Image { layout: &self.layout, bindings: [memory.cast(); 3] }
    }

    pub(crate) fn view(&self) -> ImageDescriptor {
        self.view_at(self.memory.as_ptr().cast_mut())
    }

    pub(crate) fn view_mut(&mut self) -> ImageDescriptor {
        let memory = self.memory.as_mut_ptr();
        self.view_at(memory)
    }

    fn view_at(&self, memory: *mut CacheLine) -> ImageDescriptor {
        let view = ViewDescription {
            format: self.format,
            aspect: Aspect::Color,
            levels: 0..self.extent.levels,
            slices: 0..u32::MAX,
            swizzle: Default::default(),
            min_lod: 0.0,
            ycbcr: None,
        };
        ImageDescriptor::new(self.image(memory), &view)
    }

    /// The error says what the declaration needs instead.
    pub(crate) fn suits(&self, declared: &Descriptor) -> std::result::Result<(), String> {
        let Some(image) = declared.image else { return Ok(()) };
        let Extent { width, height, depth, layers, levels } = self.extent;
        let (fits, shape) = match image.dim {
            _ if image.multisampled => (false, "callbacks, as it is multisampled"),
            Dim::Buffer => ([height, depth, layers, levels] == [1; 4], "a single row"),
            _ if width > MAX_SIDE => (false, "a narrower texture"),
            Dim::D1 => ([height, depth] == [1; 2], "a height and a depth of 1"),
            Dim::D2 => (depth == 1, "a depth of 1"),
            Dim::D3 => (layers == 1, "a single layer"),
            Dim::Cube => (width == height && layers.is_multiple_of(6), "square layers in sixes"),
        };
        if !fits {
            return Err(format!("{shape}, not {:?}", self.extent));
        }
        let (info, name) = (self.format.info(), self.format.name());
        let bits = if info.channels[0].is_some_and(|red| red.bits == 64) { 64 } else { 32 };
        let texels = match (info.numeric.is_integer(), info.numeric.is_signed()) {
            (true, true) => Scalar::Int(bits),
            (true, false) => Scalar::Uint(bits),
            (false, _) => Scalar::Float(bits),
        };
        if texels != crate::number::carrier(image.scalar) {
            return Err(format!("a format that holds {}, but {name} holds {texels}", image.scalar));
        }
        if declared.kind == DescriptorKind::StorageImage && !self.format.capabilities().storage {
            return Err(format!("a format for storage images, which {name} is not"));
        }
        Ok(())
    }
}

fn find_format(given: &str) -> Result<Format> {
    let capitals = given.trim().to_ascii_uppercase();
    let name = capitals.strip_prefix("VK_FORMAT_").unwrap_or(&capitals);
    let found = Format::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name));
    let &format = found
        .ok_or_else(|| invalid(format!("{given:?} is not the name of a format, as R8G8B8A8_UNORM is")))?;
    if !format.capabilities().sampled || format.needs_ycbcr_conversion() || format.planes().count() > 1 {
        return Err(ErrorKind::Unsupported.because(format!("a texture cannot have the format {name}")));
    }
    Ok(format)
}
