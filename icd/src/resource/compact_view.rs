//! Image views as a heap holds them. They are no objects, and are good for as long as their image is.

use sampling::{CompactImage, ImageDescriptor};
use shader::diagnose::Resource;

use super::image_view::{describe_view, storage_depths, storage_descriptor};
use crate::checking::{is_checking, lease};
use crate::prelude::*;

pub fn compact_view(info: &Valid<vk::ImageViewCreateInfo>, is_storage: bool) -> Result<CompactImage> {
    let (image, view) = (info.image().get(), describe_view(info)?);
    let mut whole = ImageDescriptor::new(image.texels(), &view);
    if is_storage {
        image.abandon_cleared_tiles();
        whole = storage_descriptor(info, whole);
    }
    let compact =
        CompactImage::new(&whole, image.description(), view.slices.start, || image.heap_views.keep(whole))?;
    if is_checking() {
        let texture = || image.texture(&view, storage_depths(info).filter(|_| is_storage));
        image.heap_views.hold(compact, || lease(Resource::CompactView(&compact, texture()), &image.lease));
    }
    Ok(compact)
}
