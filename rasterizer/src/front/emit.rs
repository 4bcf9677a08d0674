//! Turns clipped primitives, one at a time, into a chunk's vertices and triangles.

use smallvec::SmallVec;

use super::Instance;
use super::clip::{Corner, Volume};
use super::cull::{Culling, Faces, PADDING, TriangleList, cull};
use super::primitives::Placed;
use crate::chunk::{Chunk, Tag};
use crate::simd::{Isa, Vectorised, dispatch};
use crate::varyings::{LINE_EDGES, POINT_COORD};
use crate::viewport::{Frame, PIXEL, ScreenPosition};

#[derive(Default)]
pub struct Scratch {
    /// The varyings of the primitive's vertices. Flat ones are taken from the first.
    pub varyings: [Vec<u32>; 3],
    /// The triangles that wait to be culled together.
    corners: Vec<u32>,
    pub placed: Vec<Placed>,
}

/// A point of a primitive in the framebuffer.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// In pixels.
    pub position: [f64; 2],
    pub z: f32,
    pub inverse_w: f32,
    /// Of the second and third vertex: perspective-correct, then linear.
    pub weights: [[f64; 2]; 2],
}

/// The varyings that rasterization makes.
#[derive(Clone, Copy)]
pub enum Generated {
    Nothing,
    PointCoord([f32; 2]),
    LineEdges([f32; 4]),
}

/// Where a primitive goes, and as what.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Destination {
    pub layer: u32,
    pub viewport: u32,
    /// Flags of a [`Tag`].
    pub flags: u32,
}

pub struct Emitter<'a> {
    pub instance: Instance<'a>,
    pub chunk: &'a mut Chunk,
    pub scratch: &'a mut Scratch,
    /// The clip w of the primitive's vertices.
    pub w: [f64; 3],
    destination: Destination,
    /// The positions of generated varyings.
    point_coord: Option<usize>,
    line_edges: Option<usize>,
}

impl<'a> Emitter<'a> {
    pub fn new(instance: Instance<'a>, chunk: &'a mut Chunk, scratch: &'a mut Scratch) -> Self {
        let varyings = instance.pipeline.varyings();
        Self {
            instance,
            chunk,
            scratch,
            w: [1.0; 3],
            destination: Destination { layer: instance.run.view, viewport: 0, flags: 0 },
            point_coord: varyings.position_of(POINT_COORD),
            line_edges: varyings.position_of(LINE_EDGES),
        }
    }

    pub fn destination(&self) -> Destination {
        self.destination
    }

    #[inline]
    pub fn send_to(&mut self, destination: Destination) {
        if destination != self.destination {
            self.flush();
            self.destination = destination;
        }
    }

    #[inline]
    pub fn frame(&self) -> &'a Frame {
        &self.instance.context.batch.frames(self.instance.record)[self.destination.viewport as usize]
    }

    /// The guard band, or with `exact` no more of it than the view volume.
    pub fn volume(&self, exact: bool, distances: usize) -> Volume {
        let (rasterization, limit) =
            (&self.instance.pipeline.rasterization, if exact { 1.0 } else { f64::MAX });
        let sides = [0, 1].map(|axis| self.frame().transform.guard_band(axis));
        Volume {
            sides: sides.map(|[low, high]| [low.max(-limit), high.min(limit)]),
            near: rasterization.depth_clip.then_some(if rasterization.negative_one_to_one {
                -1.0
            } else {
                0.0
            }),
            distances,
        }
    }

    #[inline(always)]
    pub fn project(&self, corner: &Corner) -> Point {
        let ScreenPosition { x, y, z, inverse_w } =
            self.frame().transform.project(corner.position.map(|c| c as f32));
        let linear = [0, 1].map(|index| corner.weights[index] * self.w[index + 1] / corner.position[3]);
        let position = [x, y].map(|fixed| f64::from(fixed) / f64::from(PIXEL));
        Point { position, z, inverse_w, weights: [corner.weights, linear] }
    }

    /// Adds a vertex at `offset` pixels from a point, and returns where it starts.
    #[inline(always)]
    pub fn vertex(&mut self, point: &Point, offset: [f64; 2], generated: Generated) -> u32 {
        let (varyings, groups) = (self.instance.pipeline.varyings(), self.instance.pipeline.vertex_groups());
        let words = self.chunk.vertices.room(groups)[1..groups].as_flattened_mut();
        let [first, second, third] = &self.scratch.varyings;
        let mixed = if point.weights[0] == [0.0; 2] { 0 } else { varyings.interpolated };
        for (index, (word, &bits)) in words.iter_mut().zip(first).enumerate() {
            *word = bits;
            if index < mixed {
                let [to_second, to_third] = point.weights[usize::from(index >= varyings.perspective)];
                let origin = f64::from(f32::from_bits(bits));
                let step = |weight: f64, to: u32| {
                    if weight == 0.0 { 0.0 } else { weight * (f64::from(f32::from_bits(to)) - origin) }
                };
                *word = ((origin + step(to_second, second[index]) + step(to_third, third[index])) as f32)
                    .to_bits();
            }
        }
        self.finish_vertex(point, offset, generated)
    }

    /// As [`Self::vertex`], for the same point as the last one.
    #[inline(always)]
    pub fn twin(&mut self, point: &Point, offset: [f64; 2], generated: Generated) -> u32 {
        let (vertices, groups) = (&mut self.chunk.vertices, self.instance.pipeline.vertex_groups());
        for group in 1..groups {
            let words = vertices[vertices.len() - groups + group];
            vertices.room(groups)[group] = words;
        }
        self.finish_vertex(point, offset, generated)
    }

    /// Adds what differs between the vertices around one point.
    #[inline(always)]
    fn finish_vertex(&mut self, point: &Point, offset: [f64; 2], generated: Generated) -> u32 {
        let (start, groups) = (self.chunk.vertices.len(), self.instance.pipeline.vertex_groups());
        let x = ((point.position[0] + offset[0]) * f64::from(PIXEL)).round_ties_even() as i32;
        let y = ((point.position[1] + offset[1]) * f64::from(PIXEL)).round_ties_even() as i32;
        let vertex = &mut self.chunk.vertices.room(groups)[..groups];
        vertex[0] = ScreenPosition { x, y, z: point.z, inverse_w: point.inverse_w }.into();
        let words = vertex[1..].as_flattened_mut();
        if let (Some(at), Generated::PointCoord(coordinates)) = (self.point_coord, generated) {
            words[at..at + 2].copy_from_slice(&coordinates.map(f32::to_bits));
        }
        if let (Some(at), Generated::LineEdges(edges)) = (self.line_edges, generated) {
            words[at..at + 4].copy_from_slice(&edges.map(f32::to_bits));
        }
        self.chunk.vertices.advance(groups);
        start as u32
    }

    #[inline]
    pub fn triangle(&mut self, vertices: [u32; 3]) {
        self.scratch.corners.extend(vertices);
    }

    #[inline]
    pub fn quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.scratch.corners.extend([a, b, c, a, c, d]);
    }

    pub fn fill(&mut self, polygon: &[Corner]) {
        let vertices: SmallVec<[u32; 8]> = polygon
            .iter()
            .map(|corner| self.vertex(&self.project(corner), [0.0; 2], Generated::Nothing))
            .collect();
        for pair in vertices.windows(2).skip(1) {
            self.triangle([vertices[0], pair[0], pair[1]]);
        }
    }

    /// "Basic Point Rasterization".
    #[inline(always)]
    pub fn point(&mut self, point: &Point, size: f32) {
        let size = f64::from(size.clamp(1.0, crate::state::MAX_POINT_SIZE));
        let (low, high) = (-size / 2.0, size / 2.0);
        let corners = [
            self.vertex(point, [low, low], Generated::PointCoord([0.0, 0.0])),
            self.twin(point, [high, low], Generated::PointCoord([1.0, 0.0])),
            self.twin(point, [high, high], Generated::PointCoord([1.0, 1.0])),
            self.twin(point, [low, high], Generated::PointCoord([0.0, 1.0])),
        ];
        self.quad(corners);
    }

    /// Culls the waiting triangles and adds the rest to the chunk.
    pub fn flush(&mut self) {
        if self.scratch.corners.is_empty() {
            return;
        }
        let (Instance { run, pipeline, .. }, Destination { layer, viewport, flags }) =
            (self.instance, self.destination);
        let (tag, frame) = (Tag::new(run.draw, viewport).with(flags), self.frame());
        let faces =
            if tag.has(Tag::WIDENED) { Faces::fixed(tag.has(Tag::FRONT_FACING)) } else { pipeline.faces };
        let scissor = frame.scissor;
        let culling =
            Culling { tag, scissor, multisampled: pipeline.samples > 1, provoking_last: false, faces };
        self.scratch.corners.extend([0; PADDING]);
        self.chunk.set_layer(layer);
        dispatch(CullAll { corners: &self.scratch.corners, culling, chunk: self.chunk });
        self.scratch.corners.clear();
    }
}

struct CullAll<'a> {
    corners: &'a [u32],
    culling: Culling,
    chunk: &'a mut Chunk,
}

impl Vectorised for CullAll<'_> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let (list, mut next) = (TriangleList { corners: self.corners, base: 0, stride: 1 }, 0);
        while next < list.len() {
            // After clipping, only a NaN looks as if it needed more. Its triangle is dropped.
            next = cull::<I>(list, next, &self.culling, self.chunk) + 1;
        }
    }
}
