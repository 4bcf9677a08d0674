//! The resources of a run. C keeps using them between runs, so they are only borrowed during one.

use std::collections::BTreeMap;
use std::ffi::c_void;

use scoria_shader::{Bindings, Sampler, Slot};

use crate::boundary::{Outcome, ScoriaResult, array, create, given, guard, items};
use crate::texture::{ScoriaCallbacks, ScoriaSampler, ScoriaTexture};

/// Buffers, textures, samplers and push constants. What a shader does not use is ignored.
///
/// Buffers and textures are not copied. During a run they must exist, nothing else may write them, and a
/// writable one must be bound only once and not be read by anything else.
#[derive(Default)]
pub struct ScoriaBindings {
    resources: BTreeMap<Slot, Resource>,
    samplers: BTreeMap<Slot, Sampler>,
    push_constants: Vec<u8>,
}

enum Resource {
    Buffer(*const [u8]),
    WritableBuffer(*mut [u8]),
    Texture(*const ScoriaTexture),
    WritableTexture(*mut ScoriaTexture),
    Callbacks(ScoriaCallbacks),
}

/// Where something is bound.
#[repr(C)]
pub struct ScoriaSlot {
    pub set: u32,
    pub binding: u32,
    /// The element, if the binding is an array.
    pub element: u32,
}

impl From<ScoriaSlot> for Slot {
    fn from(ScoriaSlot { set, binding, element }: ScoriaSlot) -> Slot {
        Slot { set, binding, element }
    }
}

/// # Safety
/// The rules of [`ScoriaBindings`] must hold for as long as the result lives.
pub unsafe fn borrow(bound: Option<&ScoriaBindings>) -> Bindings<'_> {
    let Some(bound) = bound else { return Bindings::new() };
    let mut bindings = Bindings::new().push_constants(&bound.push_constants);
    for (&slot, resource) in &bound.resources {
        // SAFETY: the caller's promise.
        bindings = unsafe {
            match *resource {
                Resource::Buffer(bytes) => bindings.buffer(slot, &*bytes),
                Resource::WritableBuffer(bytes) => bindings.buffer_mut(slot, &mut *bytes),
                Resource::Texture(texture) => bindings.texture(slot, &(*texture).0),
                Resource::WritableTexture(texture) => bindings.texture_mut(slot, &mut (*texture).0),
                Resource::Callbacks(ref callbacks) => bindings.callbacks(slot, callbacks),
            }
        };
    }
    bound.samplers.iter().fold(bindings, |bindings, (&slot, &sampler)| bindings.sampler(slot, sampler))
}

fn bind(
    bindings: Option<&mut ScoriaBindings>,
    slot: ScoriaSlot,
    resource: Outcome<Resource>,
) -> ScoriaResult {
    guard(|| {
        given("bindings", bindings)?.resources.insert(slot.into(), resource?);
        Ok(())
    })
}

/// Starts with nothing bound.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_bindings_create(bindings: Option<&mut *mut ScoriaBindings>) -> ScoriaResult {
    create(bindings, || Ok(ScoriaBindings::default()))
}

/// Binds `size` bytes as a uniform buffer, or as a storage buffer that the shader only reads.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_bind_buffer(
    bindings: Option<&mut ScoriaBindings>,
    slot: ScoriaSlot,
    contents: *const c_void,
    size: usize,
) -> ScoriaResult {
    bind(bindings, slot, array("contents", contents.cast::<u8>(), size).map(|bytes| Resource::Buffer(bytes)))
}

/// Binds `size` bytes as a buffer that the shader may write.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_bind_writable_buffer(
    bindings: Option<&mut ScoriaBindings>,
    slot: ScoriaSlot,
    contents: *mut c_void,
    size: usize,
) -> ScoriaResult {
    bind(bindings, slot, array("contents", contents.cast::<u8>(), size).map(Resource::WritableBuffer))
}

/// Binds an image, texel buffer or input attachment that the shader only reads.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_bind_texture(
    bindings: Option<&mut ScoriaBindings>,
    slot: ScoriaSlot,
    texture: *const ScoriaTexture,
) -> ScoriaResult {
    bind(bindings, slot, given("texture", (!texture.is_null()).then_some(Resource::Texture(texture))))
}

/// Binds a storage image or storage texel buffer that the shader may write.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_bind_writable_texture(
    bindings: Option<&mut ScoriaBindings>,
    slot: ScoriaSlot,
    texture: *mut ScoriaTexture,
) -> ScoriaResult {
    bind(bindings, slot, given("texture", (!texture.is_null()).then_some(Resource::WritableTexture(texture))))
}

/// Binds an image whose texels are the caller's business. The structure is copied.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_bind_callbacks(
    bindings: Option<&mut ScoriaBindings>,
    slot: ScoriaSlot,
    callbacks: Option<&ScoriaCallbacks>,
) -> ScoriaResult {
    bind(bindings, slot, given("callbacks", callbacks.copied().map(Resource::Callbacks)))
}

/// Binds a copy of a sampler. A combined image and sampler takes both in the same slot.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_bind_sampler(
    bindings: Option<&mut ScoriaBindings>,
    slot: ScoriaSlot,
    sampler: Option<&ScoriaSampler>,
) -> ScoriaResult {
    guard(|| {
        given("bindings", bindings)?.samplers.insert(slot.into(), given("sampler", sampler)?.checked()?);
        Ok(())
    })
}

/// Copies `size` bytes of push constants, from offset zero on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_bind_push_constants(
    bindings: Option<&mut ScoriaBindings>,
    contents: *const c_void,
    size: usize,
) -> ScoriaResult {
    guard(|| {
        // SAFETY: the header's contract.
        let contents = unsafe { items("contents", contents.cast(), size) }?;
        given("bindings", bindings)?.push_constants = contents.to_vec();
        Ok(())
    })
}

/// Frees bindings, but nothing that is bound.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_bindings_destroy(bindings: Option<Box<ScoriaBindings>>) {
    drop(bindings);
}
