//! What an image keeps for those of its views that lie in descriptor heaps: one entry for each that differs.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use sampling::{CompactImage, ImageDescriptor};
use shader::diagnose::Lease;

use crate::handle::lock;
use crate::prelude::*;

#[derive(Default)]
pub struct HeapViews {
    /// The image is made from captured data.
    pub is_replayed: bool,
    /// By their bytes. Only paged images have any.
    whole: Mutex<FxHashMap<Box<[u8]>, Box<ImageDescriptor>>>,
    /// Only checked mode has any.
    leases: Mutex<FxHashMap<[u32; 16], Lease>>,
}

impl HeapViews {
    /// The address of a copy, which is the same each time.
    pub fn keep(&self, descriptor: ImageDescriptor) -> Result<u64> {
        if self.is_replayed {
            let reason =
                "a heap's descriptor for several levels or planes of a paged image cannot be replayed";
            return Err(Error::new(vk::Result::ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS, reason));
        }
        os::memory::check()?;
        let mut whole = lock(&self.whole);
        let kept =
            whole.entry(bytemuck::bytes_of(&descriptor).into()).or_insert_with(|| Box::new(descriptor));
        Ok(std::ptr::from_ref::<ImageDescriptor>(kept).expose_provenance() as u64)
    }

    pub fn hold(&self, descriptor: CompactImage, lease: impl FnOnce() -> Lease) {
        lock(&self.leases).entry(bytemuck::cast(descriptor)).or_insert_with(lease);
    }
}
