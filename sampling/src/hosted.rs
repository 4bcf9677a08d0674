//! Images whose texels are the host's business: each instruction calls it for one subgroup at a time.

use jit::LANES;

use super::operation::Operands;
use super::{ImageDescriptor, ImageKey, ImageOp};

/// A word of each lane.
pub type Row = [u32; LANES];

pub trait HostedImage: Sync {
    /// Writes the results of the lanes in which `mask` is not zero. It must not unwind.
    fn run(&self, op: ImageOp, mask: &Row, operands: Operands<Row>, results: &mut [Row]);
}

impl ImageKey {
    /// Code cannot be specialised on this key, so a stage that may meet it must be compiled without keys.
    pub(super) const HOSTED: ImageKey = ImageKey(u32::MAX);
}

impl ImageDescriptor {
    /// `extent` is the width, the height, and the depth or the layers. The image and the pointer to it
    /// must outlive each use.
    pub fn hosted(
        image: &*const (dyn HostedImage + '_),
        extent: [u32; 3],
        levels: u32,
        samples: u32,
    ) -> ImageDescriptor {
        let base = std::ptr::from_ref(image).expose_provenance() as u64;
        ImageDescriptor { key: ImageKey::HOSTED, base, extent, levels, samples, ..ImageDescriptor::default() }
    }
}

/// # Safety
/// The descriptor must be a hosted one whose image is alive.
pub(super) unsafe fn run(descriptor: &ImageDescriptor, op: ImageOp, frame: &mut [Row]) {
    // SAFETY: the caller's promise.
    let image =
        unsafe { &**std::ptr::with_exposed_provenance::<*const dyn HostedImage>(descriptor.base as usize) };
    let given = frame.to_vec();
    frame.fill([0; LANES]);
    if !op.residency {
        image.run(op, &given[0], op.split(&given[1..]), &mut frame[..op.result_count()]);
    }
}
