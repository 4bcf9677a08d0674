//! Images: as pixels with a sampler, or as callbacks.

use std::ffi::{c_char, c_void};

use scoria_shader::{
    AddressMode, CompareOp, Extent, Filter, Lookup, Position, Sampler, Texel, Texture, TextureCallbacks,
};

use crate::boundary::{Outcome, ScoriaResult, create, deliver, given, guard, invalid, items, text};

/// An image in the driver's own layout. The shader's declaration decides whether it is flat, an array, a
/// cube, a volume or a texel buffer.
pub struct ScoriaTexture(pub Texture);

/// The size of an image. Zero stands for one, except in the width.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaExtent {
    pub width: u32,
    pub height: u32,
    pub depth: u32,
    /// A cube has six.
    pub layers: u32,
    /// How many mip levels it has.
    pub levels: u32,
}

impl From<ScoriaExtent> for Extent {
    fn from(ScoriaExtent { width, height, depth, layers, levels }: ScoriaExtent) -> Extent {
        let [height, depth, layers, levels] = [height, depth, layers, levels].map(|count| count.max(1));
        Extent { width, height, depth, layers, levels }
    }
}

/// The bits of red, green, blue and alpha, as the type of the shader's image has them.
#[repr(C)]
#[derive(Clone, Copy)]
pub union ScoriaTexel {
    pub f32: [f32; 4],
    pub i32: [i32; 4],
    pub u32: [u32; 4],
}

impl From<ScoriaTexel> for Texel {
    fn from(texel: ScoriaTexel) -> Texel {
        // SAFETY: every member fills the union, and any bits are a `u32`.
        Texel(unsafe { texel.u32 })
    }
}

/// As in `VkSamplerCreateInfo`, with Vulkan's numbers. All zeros take the nearest texel of the first level.
#[repr(C)]
pub struct ScoriaSampler {
    /// 0 nearest, 1 linear.
    pub mag_filter: i32,
    pub min_filter: i32,
    pub mipmap_filter: i32,
    /// 0 repeat, 1 mirrored repeat, 2 clamp to edge, 3 clamp to border, 4 mirror clamp to edge.
    pub address: [i32; 3],
    pub lod_bias: f32,
    pub min_lod: f32,
    pub max_lod: f32,
    /// Above 1, it turns anisotropic filtering on.
    pub max_anisotropy: f32,
    /// 0 never, 1 less, 2 equal, 3 less or equal, 4 greater, 5 not equal, 6 greater or equal, 7 always.
    pub compare: i32,
    pub border: ScoriaTexel,
}

impl ScoriaSampler {
    pub fn checked(&self) -> Outcome<Sampler> {
        let unknown = |number, name| invalid(format!("{number} is no {name} of a sampler"));
        let filter = |number| Filter::from_vk(number).ok_or_else(|| unknown(number, "filter"));
        let [u, v, w] = self
            .address
            .map(|number| AddressMode::from_vk(number).ok_or_else(|| unknown(number, "address mode")));
        let mut sampler = Sampler::NEAREST;
        (sampler.mag_filter, sampler.min_filter) = (filter(self.mag_filter)?, filter(self.min_filter)?);
        (sampler.mipmap_filter, sampler.address) = (filter(self.mipmap_filter)?, [u?, v?, w?]);
        (sampler.lod_bias, sampler.min_lod, sampler.max_lod) = (self.lod_bias, self.min_lod, self.max_lod);
        (sampler.max_anisotropy, sampler.border) = (self.max_anisotropy, self.border.into());
        sampler.compare =
            CompareOp::from_vk(self.compare).ok_or_else(|| unknown(self.compare, "comparison"))?;
        Ok(sampler)
    }
}

/// Copies `size` bytes of pixels: level after level, each made of its layers or depths, each of rows with no
/// gaps. `format` is Vulkan's name for it, such as "R8G8B8A8_SRGB".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_texture_create(
    format: *const c_char,
    extent: ScoriaExtent,
    pixels: *const c_void,
    size: usize,
    texture: Option<&mut *mut ScoriaTexture>,
) -> ScoriaResult {
    create(texture, || {
        // SAFETY: the header's contract.
        let (format, pixels) =
            unsafe { (text("format", format)?, items::<u8>("pixels", pixels.cast(), size)?) };
        Ok(ScoriaTexture(Texture::new(format, extent.into(), pixels)?))
    })
}

/// Copies out what it holds now, in the same order and size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_texture_get_pixels(
    texture: Option<&ScoriaTexture>,
    pixels: *mut c_void,
    size: usize,
) -> ScoriaResult {
    // SAFETY: the header's contract.
    guard(|| unsafe { deliver(&given("texture", texture)?.0.pixels::<u8>()?, pixels.cast(), size) })
}

/// Frees a texture. Bindings that hold it must not be run afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_texture_destroy(texture: Option<Box<ScoriaTexture>>) {
    drop(texture);
}

/// One texel of an image. It is always within the extent.
#[repr(C)]
pub struct ScoriaPosition {
    /// Across, down, and the depth or the layer.
    pub coordinates: [u32; 3],
    pub level: u32,
    pub sample: u32,
}

/// What a shader samples. Components that its image does not have are zero.
#[repr(C)]
pub struct ScoriaLookup {
    /// As the shader gives them, after any projection. The layer of an array comes last.
    pub coordinates: [f32; 4],
    /// In texels.
    pub offset: [i32; 3],
    /// False if the shader names a level of detail.
    pub has_gradients: bool,
    /// How the coordinates change across and down the screen.
    pub gradients: [[f32; 3]; 2],
    /// The level of detail, or with gradients the bias.
    pub lod: f32,
    /// The least level of detail that the shader allows.
    pub min_lod: f32,
}

/// An image that the caller serves, from any of the runtime's threads. A run fails if it needs a function
/// that is null, or a gather, an atomic, a level-of-detail query or a 64-bit texel.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaCallbacks {
    /// The first argument of each function.
    pub context: *mut c_void,
    /// Answers size and level queries.
    pub extent: ScoriaExtent,
    /// How many samples each texel has. Zero stands for one.
    pub samples: u32,
    /// Serves `imageLoad`, `texelFetch` and `subpassLoad`.
    pub read: Option<extern "C" fn(context: *mut c_void, at: &ScoriaPosition, texel: &mut ScoriaTexel)>,
    /// Serves `imageStore`.
    pub write: Option<extern "C" fn(context: *mut c_void, at: &ScoriaPosition, texel: &ScoriaTexel)>,
    /// Serves `texture` and its kin.
    pub sample: Option<extern "C" fn(context: *mut c_void, lookup: &ScoriaLookup, texel: &mut ScoriaTexel)>,
    /// Serves `texture` with a shadow sampler.
    pub compare: Option<extern "C" fn(context: *mut c_void, lookup: &ScoriaLookup, reference: f32) -> f32>,
}

// SAFETY: the header says that the functions are called from any thread.
unsafe impl Sync for ScoriaCallbacks {}

fn position(&Position { coordinates, level, sample, .. }: &Position) -> ScoriaPosition {
    ScoriaPosition { coordinates, level, sample }
}

fn lookup(&Lookup { coordinates, offset, gradients, lod, min_lod, .. }: &Lookup) -> ScoriaLookup {
    let (has_gradients, gradients) = (gradients.is_some(), gradients.unwrap_or_default());
    ScoriaLookup { coordinates, offset, has_gradients, gradients, lod, min_lod }
}

impl TextureCallbacks for ScoriaCallbacks {
    fn extent(&self) -> Extent {
        self.extent.into()
    }

    fn samples(&self) -> u32 {
        self.samples.max(1)
    }

    fn read(&self, at: &Position) -> Option<Texel> {
        let mut texel = ScoriaTexel { u32: [0; 4] };
        self.read?(self.context, &position(at), &mut texel);
        Some(texel.into())
    }

    fn write(&self, at: &Position, texel: Texel) -> Option<()> {
        self.write.map(|write| write(self.context, &position(at), &ScoriaTexel { u32: texel.0 }))
    }

    fn sample(&self, wanted: &Lookup) -> Option<Texel> {
        let mut texel = ScoriaTexel { u32: [0; 4] };
        self.sample?(self.context, &lookup(wanted), &mut texel);
        Some(texel.into())
    }

    fn compare(&self, wanted: &Lookup, reference: f32) -> Option<f32> {
        Some(self.compare?(self.context, &lookup(wanted), reference))
    }
}
