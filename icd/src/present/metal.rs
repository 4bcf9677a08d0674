//! Layers of macOS. Each frame is copied to the layer's next drawable, so Metal runs no command of ours.
//!
//! The methods' types are those of `CAMetalLayer.h`, `CALayer.h`, `MTLTexture.h` and `MTLDrawable.h`.

use std::ffi::c_void;
use std::sync::Arc;

use vk::CompositeAlphaFlagsKHR as Alpha;

use super::Surface;
use super::memory::SharedFile;
use super::objc::{AutoreleasePool, Id, send, system_symbol};
use super::picture::{Picture, PixelFormat};
use super::window::{Buffer, Description, Window, surface_lost};
use crate::prelude::*;

/// `MTLPixelFormatBGRA8Unorm`. The bytes are shown as they are, so it serves sRGB images too.
const BGRA8_UNORM: usize = 80;

#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
struct CGSize {
    width: f64,
    height: f64,
}

#[repr(C)]
struct CGRect {
    x: f64,
    y: f64,
    size: CGSize,
}

#[repr(C)]
struct MTLRegion {
    origin: [usize; 3],
    size: [usize; 3],
}

/// A reference to the application's `CAMetalLayer`.
struct Layer(Id);

// SAFETY: Core Animation locks a layer's properties, and any thread may ask for a drawable.
unsafe impl Send for Layer {}
// SAFETY: likewise.
unsafe impl Sync for Layer {}

impl Layer {
    fn extent(&self) -> vk::Extent2D {
        // SAFETY: the layer is retained, and these are its properties.
        let (bounds, scale) =
            unsafe { (send!(self.0, c"bounds"; CGRect), send!(self.0, c"contentsScale"; f64)) };
        let [width, height] =
            [bounds.size.width, bounds.size.height].map(|side| (side * scale).round() as u32);
        vk::Extent2D { width, height }
    }

    /// A layer gives no drawable until it has a device.
    fn attach_device(&self) -> Result {
        const METAL: &str = "/System/Library/Frameworks/Metal.framework/Metal";
        // SAFETY: the layer is retained. The function gives a reference of our own, and the layer takes another.
        unsafe {
            if send!(self.0, c"device"; Option<Id>).is_none() {
                let create: unsafe extern "C" fn() -> Option<Id> =
                    system_symbol(METAL, "MTLCreateSystemDefaultDevice");
                let device = create().ok_or_else(|| {
                    surface_lost("there is no Metal device to show a layer with: use a headless surface")
                })?;
                send!(self.0, c"setDevice:", device => Id);
                send!(device, c"release");
            }
        }
        Ok(())
    }

    /// With no colour space, a display of a wider gamut would take the numbers as its own.
    fn show_srgb(&self) {
        const GRAPHICS: &str = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics";
        type Reference = *const c_void;
        // SAFETY: the layer is retained, and the types are those of `CGColorSpace.h`. The layer takes its own reference.
        unsafe {
            let name: *const Reference = system_symbol(GRAPHICS, "kCGColorSpaceSRGB");
            let create: unsafe extern "C" fn(Reference) -> Reference =
                system_symbol(GRAPHICS, "CGColorSpaceCreateWithName");
            let release: unsafe extern "C" fn(Reference) = system_symbol(GRAPHICS, "CGColorSpaceRelease");
            let space = create(*name);
            send!(self.0, c"setColorspace:", space => Reference);
            release(space);
        }
    }
}

impl Drop for Layer {
    fn drop(&mut self) {
        let _pool = AutoreleasePool::push();
        // SAFETY: the reference is this object's.
        unsafe { send!(self.0, c"release") }
    }
}

impl Window for Arc<Layer> {
    fn describe(&self) -> Result<Description> {
        let composite_alpha = Alpha::OPAQUE | Alpha::PRE_MULTIPLIED;
        Ok(Description { extent: Some(self.extent()), formats: &[PixelFormat::BGRA8], composite_alpha })
    }

    fn share(&self, picture: Picture, _: SharedFile, opaque: bool) -> Result<Box<dyn Buffer>> {
        let _pool = AutoreleasePool::push();
        self.attach_device()?;
        self.show_srgb();
        // SAFETY: the layer is retained, and these are its properties.
        unsafe {
            send!(self.0, c"setPixelFormat:", BGRA8_UNORM => usize);
            send!(self.0, c"setFramebufferOnly:", false => bool);
            send!(self.0, c"setDisplaySyncEnabled:", false => bool);
            send!(self.0, c"setOpaque:", opaque => bool);
        }
        Ok(Box::new(Frame { layer: self.clone(), picture }))
    }
}

struct Frame {
    layer: Arc<Layer>,
    picture: Picture,
}

impl Buffer for Frame {
    fn show(&self) -> Result {
        let (layer, Picture { span, extent, row_pitch, .. }) = (self.layer.0, self.picture);
        let size = CGSize { width: extent.width.into(), height: extent.height.into() };
        // A layer has three drawables, and gets each back only when it is released.
        let _pool = AutoreleasePool::push();
        // SAFETY: the layer is retained, and the pool keeps the drawable and its texture. The region lies within that
        // and the picture, whose pixels have the same size.
        unsafe {
            if send!(layer, c"drawableSize"; CGSize) != size {
                send!(layer, c"setDrawableSize:", size => CGSize);
            }
            // There is none if the system has held them all for a second, which only costs a frame.
            if let Some(drawable) = send!(layer, c"nextDrawable"; Option<Id>) {
                let texture = send!(drawable, c"texture"; Id);
                // The window's own thread may have set another size meanwhile.
                let width = send!(texture, c"width"; usize).min(extent.width as usize);
                let height = send!(texture, c"height"; usize).min(extent.height as usize);
                send!(
                    texture,
                    c"replaceRegion:mipmapLevel:withBytes:bytesPerRow:",
                    MTLRegion { origin: [0; 3], size: [width, height, 1] } => MTLRegion,
                    0 => usize,
                    span.start().cast() => *const c_void,
                    row_pitch => usize
                );
                send!(drawable, c"present");
            }
        }
        if self.layer.extent() == extent { Ok(()) } else { Err(vk::Result::SUBOPTIMAL_KHR.into()) }
    }
}

pub fn create_metal_surface_ext(
    info: &Valid<vk::MetalSurfaceCreateInfoEXT>,
    allocator: Allocator,
) -> Result<vk::SurfaceKHR> {
    let layer = Id::new(info.p_layer.cast_mut())
        .ok_or_else(|| Error::new(vk::Result::ERROR_INITIALIZATION_FAILED, "pLayer is null"))?;
    // SAFETY: valid usage makes it a layer.
    let layer = Layer(unsafe { send!(layer, c"retain"; Id) });
    allocator.create(Surface::new(Arc::new(layer)))
}
