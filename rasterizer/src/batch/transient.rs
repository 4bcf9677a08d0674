//! Samples that last for one pass, where it renders with several to an attachment that has one.

use os::memory::grow;
use shader::Error;
use texel::Surface;

use crate::api::{Attachment, ClearRecord, PassInfo, Resolve, ResolveMode, StoreOp};
use crate::layout::Bounds;

/// What may be read after the last texel of any surface.
const SLACK: usize = 128;

/// Makes `attachment` a multisampled one that is resolved to its own image, and gives the memory of its samples.
/// Unless the pass runs in several steps, they stay in the tiles and that memory is never touched.
pub fn replace(attachment: &mut Attachment, info: &PassInfo) -> Result<Vec<u8>, Error> {
    let image = attachment.surface;
    let area = Bounds::from(info.area)
        .intersect(Bounds { low: [0; 2], high: [image.width as i32, image.height as i32] });
    let layers = if info.view_mask == 0 { info.layers } else { info.view_mask.ilog2() + 1 };
    let [width, height] = area.high.map(|edge| edge.max(0) as u32);
    let picture =
        Surface::in_buffer(std::ptr::null_mut(), image.format, width, height, layers.min(image.slices));
    let slice_pitch = picture.sample_pitch * info.samples as usize;
    let bytes = slice_pitch * picture.slices as usize + SLACK;
    let mut memory = grow(|| bytemuck::try_zeroed_vec(bytes))
        .map_err(|_| Error::OutOfMemory(format!("no room for {bytes} bytes of an attachment's samples")))?;
    let samples = Surface { base: memory.as_mut_ptr(), samples: info.samples, slice_pitch, ..picture };
    let usual = if attachment.averages() { ResolveMode::Average } else { ResolveMode::SampleZero };
    let mode = attachment.resolve.map_or(usual, |resolve| resolve.mode);
    let resolve = Some(Resolve { surface: image, cleared: attachment.cleared, mode });
    *attachment = Attachment {
        surface: samples,
        cleared: ClearRecord::default(),
        load: attachment.load,
        store: StoreOp::DontCare,
        resolve,
    };
    Ok(memory)
}

impl Attachment {
    fn averages(&self) -> bool {
        let format = self.surface.format;
        !format.has_depth() && !format.info().numeric.is_integer()
    }
}
