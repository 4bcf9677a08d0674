//! Set-up: from the shaded primitives of any source to the triangles of a chunk.

mod barycentrics;
mod clip;
mod conservative;
mod convex;
mod cull;
mod emit;
mod exact;
mod fan;
mod homogeneous;
mod lines;
mod polygon;
mod primitives;

pub use cull::{Culling, TriangleList, cull};
pub use emit::{Emitter, SetupScratch};
pub use primitives::fill_projected;

use super::context::Instance;
use crate::api::Counter;
use crate::layout::{Chunk, Primitives};
use crate::scratch::Fallible;

/// Counts and captures primitives, and clips, culls and adds those of the stream that is drawn.
pub fn set_up(
    instance: Instance,
    list: &Primitives,
    chunk: &mut Chunk,
    scratch: &mut SetupScratch,
) -> Fallible {
    let (pipeline, stream) = (instance.pipeline, list.stream);
    pipeline.count(Counter::PrimitivesGenerated(stream), list.len() as u64);
    if pipeline.feedback {
        let captures = &pipeline.shaders.captures[usize::from(stream)];
        chunk.captured.add(instance.record.ids.pipeline, captures, list)?;
    }
    if u32::from(stream) == pipeline.rasterization.stream {
        primitives::rasterize(Emitter::new(instance, chunk, scratch), list)?;
    }
    Ok(())
}
