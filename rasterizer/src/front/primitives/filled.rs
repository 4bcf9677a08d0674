//! Filled triangles that need no clipping. They share their vertices, and get the bits that clipping gives.

use os::memory::reserve;
use shader::slot;

use super::{Primitives, Rasterization};
use crate::front::emit::Placed;
use crate::front::polygon;
use crate::planes::is_steep;
use crate::scratch::Fallible;
use crate::simd::{Isa, Vectorised};
use crate::state::ProvokingVertex;

pub(super) struct Filled<'s, 'a> {
    pub stage: &'s mut Rasterization<'a>,
    pub primitives: &'s Primitives<'s>,
}

impl Vectorised<Fallible> for Filled<'_, '_> {
    #[inline(always)]
    fn run<I: Isa>(self) -> Fallible {
        let Self { stage, primitives } = self;
        let (pipeline, layout) = (stage.emitter.instance.pipeline, primitives.layout);
        let mut placed = std::mem::take(&mut stage.emitter.scratch.placed);
        placed.clear();
        let count = primitives.vertices.len() / layout.groups();
        reserve(&mut placed, count)?;
        placed.resize(count, Placed::NOWHERE);
        let provoking_last = pipeline.shape.provoking_vertex == ProvokingVertex::Last;
        // A vertex that carries one primitive's number cannot provoke another.
        let numbered =
            primitives.id_step != 0 && pipeline.varyings().position_of(slot::PRIMITIVE_ID).is_some();
        for (number, &[a, b, c]) in (0..).zip(primitives.corners.as_chunks::<3>().0) {
            let corners = if provoking_last { [c, a, b] } else { [a, b, c] };
            let vertices = || [a, b, c].map(|corner| primitives.vertex(corner));
            if (stage.cull_distances > 0 || stage.steered) && !stage.admit(&vertices())? {
                continue;
            }
            let viewport = stage.emitter.destination().viewport as u16;
            if numbered {
                placed[corners[0] as usize] = Placed::NOWHERE;
            }
            let id = primitives.id(number);
            for corner in corners {
                if placed[corner as usize].viewport != viewport {
                    placed[corner as usize] = stage.place(primitives.vertex(corner), id)?;
                }
            }
            let [a, b, c] = corners.map(|corner| placed[corner as usize]);
            if a.outside | b.outside | c.outside == 0 && !is_steep([a.inverse_w, b.inverse_w, c.inverse_w]) {
                stage.emitter.triangle([a.start, b.start, c.start])?;
            } else if a.outside & b.outside & c.outside == 0 {
                stage.fill(vertices(), id)?;
            }
        }
        stage.emitter.scratch.placed = placed;
        Ok(())
    }
}

impl Rasterization<'_> {
    #[inline(never)]
    fn fill(&mut self, mut vertices: [&[u32]; 3], id: u32) -> Fallible {
        let provoking = self.provoking(&vertices);
        if self.emitter.instance.pipeline.shape.provoking_vertex == ProvokingVertex::Last {
            vertices.rotate_right(1);
        }
        self.load(&vertices, provoking, id);
        let corners = vertices.map(|vertex| self.corner(vertex));
        polygon::fill(&mut self.emitter, &self.volume, corners)
    }

    #[inline(always)]
    fn place(&mut self, vertex: &[u32], id: u32) -> Fallible<Placed> {
        let corner = self.corner(vertex);
        let (outside, viewport) =
            (self.volume.planes_outside(&corner), self.emitter.destination().viewport as u16);
        if outside != 0 {
            return Ok(Placed { outside, viewport, ..Placed::NOWHERE });
        }
        let pipeline = self.emitter.instance.pipeline;
        let position = self.emitter.frame().transform.project(corner.position.map(|value| value as f32));
        let (vertices, groups) = (&mut self.emitter.chunk.vertices, pipeline.vertex_groups());
        let start = vertices.len() as u32;
        let out = &mut vertices.room(groups)?[..groups];
        out[0] = position.into();
        for (word, &slot) in out[1..].as_flattened_mut().iter_mut().zip(&pipeline.varyings().slots) {
            *word = super::varying(self.layout, vertex, slot, id);
        }
        vertices.advance(groups);
        Ok(Placed { start, inverse_w: position.inverse_w, outside, viewport })
    }
}
