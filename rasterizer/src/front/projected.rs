//! The fast path for plain triangles, with the bits that set-up gives a [`VertexSource`]. Vertex code projects
//! its own vertices, and triangles are culled eight at a time.

use super::context::Instance;
use super::setup::{self, Culling, Emitter, SetupScratch, TriangleList};
use super::source::{VertexScratch, VertexSource, shade_vertices};
use crate::api::{Counter, ProvokingVertex};
use crate::layout::{Chunk, Tag};
use crate::scratch::Fallible;
use crate::simd::Isa;

#[inline(always)]
pub fn draw<I: Isa>(source: VertexSource, chunk: &mut Chunk, scratch: &mut SetupScratch) -> Fallible {
    let VertexScratch { assembled, clip_positions, .. } = source.scratch;
    let Instance { context, record, pipeline, draw, view, .. } = source.first;
    for number in source.instances.take_while(|_| !context.is_stopped()) {
        let instance = Instance { number, ..source.first };
        let (base, stride, kept) = (chunk.vertices.len(), pipeline.vertex_groups(), chunk.triangles.len());
        if !shade_vertices(instance, assembled, stride, &mut chunk.vertices, clip_positions)? {
            continue;
        }
        let list = TriangleList { corners: &assembled.corners, base: base as u32, stride: stride as u32 };
        pipeline.count(Counter::PrimitivesGenerated(0), list.len() as u64);
        if !pipeline.rasterization.discard {
            pipeline.count(Counter::ClippingInvocations, list.len() as u64);
            pipeline.count(Counter::ClippingPrimitives, list.len() as u64);
            let culling = Culling {
                tag: Tag::new(draw, 0),
                scissor: context.batch.viewports(record)[0].scissor,
                multisampled: pipeline.samples > 1,
                provoking_last: pipeline.assembler.provoking_vertex == ProvokingVertex::Last,
                faces: pipeline.faces,
            };
            chunk.set_layer(view)?;
            let mut next = 0;
            loop {
                next = setup::cull::<I, true>(list, next, &culling, chunk)?;
                if next == list.len() {
                    break;
                }
                let emitter = Emitter::new(instance, chunk, scratch);
                setup::fill_projected(emitter, list, next, clip_positions.storage())?;
                next += 1;
            }
        }
        if chunk.triangles.len() == kept {
            chunk.vertices.truncate(base);
        }
    }
    Ok(())
}
