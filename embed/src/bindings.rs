//! The resources that a caller lends to a run.

use std::collections::BTreeMap;

use bytemuck::Pod;

use crate::{Sampler, Slot, Texture, TextureCallbacks};

/// Buffers, textures, samplers and push constants. What a shader does not use is ignored, so one set of
/// bindings can serve several shaders.
///
/// ```
/// use scoria_shader::{Bindings, Extent, Sampler, Texture};
///
/// let (weights, mut sums) = ([0.5f32; 4], vec![0u32; 64]);
/// let white = Texture::new("R8G8B8A8_UNORM", Extent::new(1, 1), &[255u8; 4])?;
/// let bindings = Bindings::new()
///     .buffer((0, 0), &weights)
///     .buffer_mut((0, 1), &mut sums)
///     .texture((1, 0), &white)
///     .sampler((1, 0), Sampler::LINEAR);
/// # Ok::<(), scoria_shader::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Bindings<'a> {
    pub(crate) resources: BTreeMap<Slot, Resource<'a>>,
    pub(crate) samplers: BTreeMap<Slot, Sampler>,
    pub(crate) push_constants: Vec<u8>,
}

pub(crate) enum Resource<'a> {
    Buffer(&'a [u8]),
    BufferMut(&'a mut [u8]),
    Texture(&'a Texture),
    TextureMut(&'a mut Texture),
    Callbacks(&'a dyn TextureCallbacks),
}

impl<'a> Bindings<'a> {
    /// Nothing is bound.
    pub fn new() -> Self {
        Bindings::default()
    }

    /// Binds a uniform buffer, or a storage buffer that the shader only reads. It must be under 2 GiB.
    pub fn buffer<T: Pod>(self, slot: impl Into<Slot>, contents: &'a [T]) -> Self {
        self.with(slot.into(), Resource::Buffer(bytemuck::cast_slice(contents)))
    }

    /// Binds a buffer that the shader may write.
    pub fn buffer_mut<T: Pod>(self, slot: impl Into<Slot>, contents: &'a mut [T]) -> Self {
        self.with(slot.into(), Resource::BufferMut(bytemuck::cast_slice_mut(contents)))
    }

    /// Binds an image, texel buffer or input attachment that the shader only reads.
    pub fn texture(self, slot: impl Into<Slot>, texture: &'a Texture) -> Self {
        self.with(slot.into(), Resource::Texture(texture))
    }

    /// Binds a storage image or storage texel buffer that the shader may write.
    pub fn texture_mut(self, slot: impl Into<Slot>, texture: &'a mut Texture) -> Self {
        self.with(slot.into(), Resource::TextureMut(texture))
    }

    /// Binds an image whose texels are the caller's business.
    pub fn callbacks(self, slot: impl Into<Slot>, callbacks: &'a dyn TextureCallbacks) -> Self {
        self.with(slot.into(), Resource::Callbacks(callbacks))
    }

    /// Binds a sampler. A combined image and sampler takes both in the same slot.
    pub fn sampler(mut self, slot: impl Into<Slot>, sampler: Sampler) -> Self {
        self.samplers.insert(slot.into(), sampler);
        self
    }

    /// Copies the push constants, from offset zero on: at most 256 bytes.
    pub fn push_constants<T: Pod>(self, contents: &[T]) -> Self {
        Bindings { push_constants: bytemuck::cast_slice(contents).to_vec(), ..self }
    }

    fn with(mut self, slot: Slot, resource: Resource<'a>) -> Self {
        self.resources.insert(slot, resource);
        self
    }
}
