//! Filled triangles that need no clipping. They share their vertices, and get the bits that clipping gives.

use os::memory::reserve;
use shader::slot;

use super::PrimitiveSetup;
use crate::api::ProvokingVertex;
use crate::front::setup::emit::ProjectedVertex;
use crate::front::setup::polygon;
use crate::layout::{Primitives, is_steep};
use crate::scratch::Fallible;
use crate::simd::{Isa, Vectorised};

pub(super) struct Filled<'s, 'a> {
    pub setup: &'s mut PrimitiveSetup<'a>,
    pub primitives: &'s Primitives<'s>,
}

impl Vectorised<Fallible> for Filled<'_, '_> {
    #[inline(always)]
    fn run<I: Isa>(self) -> Fallible {
        let Self { setup, primitives } = self;
        let (pipeline, layout) = (setup.emitter.instance.pipeline, primitives.layout);
        let mut placed = std::mem::take(&mut setup.emitter.scratch.placed);
        placed.clear();
        let count = primitives.vertices.len() / layout.groups();
        reserve(&mut placed, count)?;
        placed.resize(count, ProjectedVertex::NOWHERE);
        let provoking_last = pipeline.assembler.provoking_vertex == ProvokingVertex::Last;
        // A vertex that carries one primitive's number cannot provoke another.
        let numbered =
            primitives.id_step != 0 && pipeline.varyings().position_of(slot::PRIMITIVE_ID).is_some();
        for (number, &[a, b, c]) in (0..).zip(primitives.corners.as_chunks::<3>().0) {
            let corners = if provoking_last { [c, a, b] } else { [a, b, c] };
            let vertices = || [a, b, c].map(|corner| primitives.vertex(corner));
            if (setup.cull_distances > 0 || setup.steered) && !setup.admit(&vertices())? {
                continue;
            }
            let viewport = setup.emitter.destination().viewport as u16;
            if numbered {
                placed[corners[0] as usize] = ProjectedVertex::NOWHERE;
            }
            let id = primitives.id(number);
            for corner in corners {
                if placed[corner as usize].viewport != viewport {
                    placed[corner as usize] = setup.place(primitives.vertex(corner), id)?;
                }
            }
            let [a, b, c] = corners.map(|corner| placed[corner as usize]);
            if a.outside | b.outside | c.outside == 0 && !is_steep([a.inverse_w, b.inverse_w, c.inverse_w]) {
                setup.emitter.triangle([a.start, b.start, c.start])?;
            } else if a.outside & b.outside & c.outside == 0 {
                setup.fill(vertices(), id)?;
            }
        }
        setup.emitter.scratch.placed = placed;
        Ok(())
    }
}

impl PrimitiveSetup<'_> {
    #[inline(never)]
    fn fill(&mut self, mut vertices: [&[u32]; 3], id: u32) -> Fallible {
        let provoking = self.provoking(&vertices);
        if self.emitter.instance.pipeline.assembler.provoking_vertex == ProvokingVertex::Last {
            vertices.rotate_right(1);
        }
        self.load(&vertices, provoking, id);
        let corners = vertices.map(|vertex| self.corner(vertex));
        polygon::fill(&mut self.emitter, &self.volume, corners)
    }

    #[inline(always)]
    fn place(&mut self, vertex: &[u32], id: u32) -> Fallible<ProjectedVertex> {
        let corner = self.corner(vertex);
        let (outside, viewport) =
            (self.volume.planes_outside(&corner), self.emitter.destination().viewport as u16);
        if outside != 0 {
            return Ok(ProjectedVertex { outside, viewport, ..ProjectedVertex::NOWHERE });
        }
        let pipeline = self.emitter.instance.pipeline;
        let position = self.emitter.viewport().transform.project(corner.position.map(|value| value as f32));
        let (vertices, groups) = (&mut self.emitter.chunk.vertices, pipeline.vertex_groups());
        let start = vertices.len() as u32;
        let out = &mut vertices.room(groups)?[..groups];
        out[0] = position.into();
        for (word, &slot) in out[1..].as_flattened_mut().iter_mut().zip(&pipeline.varyings().slots) {
            *word = super::varying(self.layout, vertex, slot, id);
        }
        vertices.advance(groups);
        Ok(ProjectedVertex { start, inverse_w: position.inverse_w, outside, viewport })
    }
}
