//! The fast path for plain triangles, with the bits that set-up gives a [`VertexSource`]. Vertex code projects
//! its own vertices, and triangles are culled eight at a time.

use super::context::Instance;
use super::setup::{self, Culling, Emitter, SetupScratch, TriangleList};
use super::source::{VertexScratch, VertexSource, shade_vertices};
use crate::api::{Counter, ProvokingVertex};
use crate::layout::Chunk;
use crate::program::VertexOutputs;
use crate::scratch::{Fallible, PaddedVec};
use crate::simd::{Group, Isa};

#[inline(always)]
pub fn draw<I: Isa>(source: VertexSource, chunk: &mut Chunk, scratch: &mut SetupScratch) -> Fallible {
    let VertexScratch { assembled, clip_positions, shaded, .. } = source.scratch;
    let Instance { context, pipeline, view, .. } = source.first;
    for number in source.instances.take_while(|_| !context.is_stopped()) {
        let instance = Instance { number, ..source.first };
        let (base, stride, kept) = (chunk.vertices.len(), pipeline.vertex_groups(), chunk.triangles.len());
        let VertexOutputs { slots, map, .. } = &pipeline.shaders.vertex_outputs;
        shaded.truncate(0);
        let (out, groups) =
            (if map.is_some() { &mut *shaded } else { &mut chunk.vertices }, 1 + slots.len().div_ceil(4));
        if !shade_vertices(instance, assembled, groups, out, clip_positions)? {
            continue;
        }
        if let Some(map) = map {
            gather(shaded, groups, map, &mut chunk.vertices)?;
        }
        let list = TriangleList { corners: &assembled.corners, base: base as u32, stride: stride as u32 };
        pipeline.count(Counter::PrimitivesGenerated(0), list.len() as u64);
        if !pipeline.rasterization.discard {
            pipeline.count(Counter::ClippingInvocations, list.len() as u64);
            pipeline.count(Counter::ClippingPrimitives, list.len() as u64);
            let provoking_last = pipeline.assembler.provoking_vertex == ProvokingVertex::Last;
            let culling = Culling { provoking_last, ..Culling::new(&instance, 0, 0) };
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

/// Appends the vertices of unlinked code, each of so many groups, as the fragment stage reads them.
#[inline(never)]
fn gather(vertices: &[Group], groups: usize, map: &[Option<usize>], out: &mut PaddedVec<Group>) -> Fallible {
    let stride = 1 + map.len() / 4;
    let len = vertices.len() / groups * stride;
    for (from, to) in vertices.chunks_exact(groups).zip(out.room(len)?.chunks_exact_mut(stride)) {
        to[0] = from[0];
        for (word, source) in to[1..].as_flattened_mut().iter_mut().zip(map) {
            *word = source.map_or(0, |source| from[1..].as_flattened()[source]);
        }
    }
    out.advance(len);
    Ok(())
}
