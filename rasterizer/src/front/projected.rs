//! The fast path for plain triangles, with the bits that set-up gives a [`VertexSource`] or a [`MeshSource`].
//! Generated code projects the vertices, and triangles are culled eight at a time.

use super::context::Instance;
use super::setup::{self, Culling, Emitter, SetupScratch, TriangleList};
use super::source::{MeshSource, VertexScratch, VertexSource, shade_vertices};
use crate::api::{Counter, ProvokingVertex};
use crate::layout::Chunk;
use crate::program::VertexOutputs;
use crate::scratch::{Fallible, PaddedVec};
use crate::simd::{Group, Isa, LANES};

#[inline(always)]
pub fn draw<I: Isa>(source: VertexSource, chunk: &mut Chunk, scratch: &mut SetupScratch) -> Fallible {
    let VertexScratch { assembled, clip_positions, shaded, .. } = source.scratch;
    let Instance { context, pipeline, .. } = source.first;
    for number in source.instances.take_while(|_| !context.is_stopped()) {
        let instance = Instance { number, ..source.first };
        let base = chunk.vertices.len();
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
        add_triangles::<I>(instance, base, &assembled.corners, clip_positions.storage(), chunk, scratch)?;
    }
    Ok(())
}

#[inline(always)]
pub fn draw_meshes<I: Isa>(
    mut source: MeshSource,
    chunk: &mut Chunk,
    scratch: &mut SetupScratch,
) -> Fallible {
    let instance = source.instance;
    loop {
        let base = chunk.vertices.len();
        let Some(mesh) = source.next(&mut chunk.vertices)? else { return Ok(()) };
        add_triangles::<I>(instance, base, mesh.corners, mesh.clip_positions, chunk, scratch)?;
    }
}

/// Their vertices are the chunk's last, from the group `base` on, and go again if no triangle is left.
#[inline(always)]
fn add_triangles<I: Isa>(
    instance: Instance,
    base: usize,
    corners: &[u32],
    clip_positions: &[[[f32; LANES]; 4]],
    chunk: &mut Chunk,
    scratch: &mut SetupScratch,
) -> Fallible {
    let (pipeline, kept) = (instance.pipeline, chunk.triangles.len());
    let list = TriangleList { corners, base: base as u32, stride: pipeline.vertex_groups() as u32 };
    pipeline.count(Counter::PrimitivesGenerated(0), list.len() as u64);
    if !pipeline.rasterization.discard {
        pipeline.count(Counter::ClippingInvocations, list.len() as u64);
        pipeline.count(Counter::ClippingPrimitives, list.len() as u64);
        let provoking_last = pipeline.assembler.provoking_vertex == ProvokingVertex::Last;
        let culling = Culling { provoking_last, ..Culling::new(&instance, 0, 0) };
        chunk.set_layer(instance.view)?;
        let mut next = 0;
        loop {
            next = setup::cull::<I, true>(list, next, &culling, chunk)?;
            if next == list.len() {
                break;
            }
            let emitter = Emitter::new(instance, chunk, scratch);
            setup::fill_projected(emitter, list, next, clip_positions)?;
            next += 1;
        }
    }
    if chunk.triangles.len() == kept {
        chunk.vertices.truncate(base);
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
