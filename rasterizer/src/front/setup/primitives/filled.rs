//! Filled triangles that need no clipping. They share their vertices, and get the bits that clipping gives.

use os::memory::reserve;
use shader::slot;

use super::PrimitiveSetup;
use crate::api::ProvokingVertex;
use crate::front::setup::emit::ProjectedVertex;
use crate::front::setup::{barycentrics, polygon};
use crate::layout::{Primitives, ScreenPosition, is_steep};
use crate::scratch::Fallible;
use crate::simd::{Ints, Isa, LANES, Vectorised};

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
        setup.project_all::<I>(primitives)?;
        let mut order = std::mem::take(&mut setup.emitter.scratch.order);
        order_by_layer(primitives, provoking_last, &mut order)?;
        for &number in &order {
            let [a, b, c] = primitives.corners.as_chunks::<3>().0[number as usize];
            let corners = if provoking_last { [c, a, b] } else { [a, b, c] };
            let vertices = || [a, b, c].map(|corner| primitives.vertex(corner));
            if (setup.cull_distances > 0 || setup.steered) && !setup.admit(&vertices())? {
                continue;
            }
            if !pipeline.keeps_outlines {
                setup.fill(vertices(), primitives.id(number))?;
                continue;
            }
            let viewport = setup.emitter.destination().viewport as u16;
            if numbered {
                placed[corners[0] as usize] = ProjectedVertex::NOWHERE;
            }
            if !pipeline.shares_vertices {
                corners.iter().for_each(|&corner| placed[corner as usize] = ProjectedVertex::NOWHERE);
            }
            let id = primitives.id(number);
            for corner in corners {
                if placed[corner as usize].viewport != viewport {
                    placed[corner as usize] = setup.place(primitives, corner, id)?;
                }
            }
            if !pipeline.shares_vertices {
                setup.add_barycentrics(vertices(), [a, b, c].map(|corner| placed[corner as usize]));
            }
            let [a, b, c] = corners.map(|corner| placed[corner as usize]);
            if a.outside | b.outside | c.outside == 0 && !is_steep([a.inverse_w, b.inverse_w, c.inverse_w]) {
                setup.emitter.triangle([a.start, b.start, c.start])?;
            } else if a.outside & b.outside & c.outside == 0 {
                setup.fill(vertices(), id)?;
            }
        }
        (setup.emitter.scratch.placed, setup.emitter.scratch.order) = (placed, order);
        Ok(())
    }
}

/// Triangles are culled and binned together while their layer stays the same, and only their order within a
/// layer matters. So this is a counting sort by the low bits of the layer.
fn order_by_layer(primitives: &Primitives, provoking_last: bool, order: &mut Vec<u32>) -> Fallible {
    const KEYS: usize = 16;
    order.clear();
    reserve(order, primitives.len())?;
    order.extend(0..primitives.len() as u32);
    let Some(word) = primitives.layout.word(slot::LAYER) else { return Ok(()) };
    let key = |corners: &[u32; 3]| {
        primitives.vertex(corners[2 * usize::from(provoking_last)])[word] as usize % KEYS
    };
    let (keys, mut starts) = (primitives.corners.as_chunks().0.iter().map(key), [0; KEYS + 1]);
    keys.clone().for_each(|key| starts[key + 1] += 1);
    (1..KEYS).for_each(|key| starts[key] += starts[key - 1]);
    for (number, key) in (0..).zip(keys) {
        order[starts[key]] = number;
        starts[key] += 1;
    }
    Ok(())
}

impl PrimitiveSetup<'_> {
    /// Projects the vertices eight at a time, unless they differ in their viewport or have clip distances.
    #[inline(always)]
    fn project_all<I: Isa>(&mut self, &Primitives { layout, vertices, .. }: &Primitives) -> Fallible {
        let (transform, positions) = (self.emitter.viewport().transform, &mut self.emitter.scratch.positions);
        positions.clear();
        let is_plain = self.volume.distances == 0 && layout.word(slot::VIEWPORT_INDEX).is_none();
        let Some(word) = layout.word(slot::POSITION).filter(|_| is_plain) else { return Ok(()) };
        let (stride, near) = (layout.groups(), self.volume.near.map(|near| near as f32));
        reserve(positions, vertices.len() / stride + LANES)?;
        for eight in vertices.chunks(LANES * stride) {
            let mut groups = [&[0; 4]; LANES];
            for (lane, group) in groups.iter_mut().enumerate() {
                *group = eight.get(lane * stride + word / 4).unwrap_or(group);
            }
            let [x, y, z, w] = Ints::<I>::from_groups(groups);
            let clip = [x.as_floats(), y.as_floats(), z.as_floats(), w.as_floats()];
            positions.extend(Ints::to_groups(transform.project_eight(clip, near)));
        }
        Ok(())
    }

    #[inline(never)]
    fn add_barycentrics(&mut self, vertices: [&[u32]; 3], placed: [ProjectedVertex; 3]) {
        let varyings = self.emitter.instance.pipeline.varyings();
        for (own, vertex) in placed.iter().enumerate().filter(|(_, vertex)| vertex.outside == 0) {
            let words = self.emitter.chunk.vertices[vertex.start as usize + 1..].as_flattened_mut();
            barycentrics::add(words, varyings, self.layout, &vertices, own);
        }
    }

    #[inline(never)]
    fn fill(&mut self, mut vertices: [&[u32]; 3], id: u32) -> Fallible {
        self.load(&vertices, self.provoking(&vertices), id);
        if self.emitter.instance.pipeline.assembler.provoking_vertex == ProvokingVertex::Last {
            vertices.rotate_right(1);
            self.emitter.rotate_rows();
        }
        let corners = vertices.map(|vertex| self.corner(vertex));
        polygon::fill(&mut self.emitter, &self.volume, corners)
    }

    #[inline(always)]
    fn place(&mut self, primitives: &Primitives, number: u32, id: u32) -> Fallible<ProjectedVertex> {
        let (vertex, viewport) = (primitives.vertex(number), self.emitter.destination().viewport as u16);
        let known = self.emitter.scratch.positions.get(number as usize);
        let position = match known.map(|&group| bytemuck::cast::<_, ScreenPosition>(group)) {
            Some(position) if position.inverse_w > 0.0 => position,
            _ => {
                let corner = self.corner(vertex);
                let outside = self.volume.planes_outside(&corner);
                if outside != 0 {
                    return Ok(ProjectedVertex { outside, viewport, ..ProjectedVertex::NOWHERE });
                }
                self.emitter.viewport().transform.project(corner.position.map(|value| value as f32))
            }
        };
        let pipeline = self.emitter.instance.pipeline;
        let (vertices, groups) = (&mut self.emitter.chunk.vertices, pipeline.vertex_groups());
        let start = vertices.len() as u32;
        let out = &mut vertices.room(groups)?[..groups];
        out[0] = position.into();
        for (word, &slot) in out[1..].as_flattened_mut().iter_mut().zip(&pipeline.varyings().slots) {
            *word = super::varying(self.layout, vertex, slot, id);
        }
        vertices.advance(groups);
        Ok(ProjectedVertex { start, inverse_w: position.inverse_w, outside: 0, viewport })
    }
}
