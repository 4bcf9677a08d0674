//! Points, lines and triangles, one at a time: culling by distance, clipping and polygon modes.

mod filled;

pub use filled::Placed;
use shader::slot;
use smallvec::SmallVec;

use super::clip::{Corner, MAX_DISTANCES, Polygon};
use super::cull::TriangleList;
use super::emit::{Destination, Emitter, Point};
use super::lines;
use crate::chunk::Tag;
use crate::commands::Counter;
use crate::simd::{Group, LANES, dispatch};
use crate::state::{PolygonMode, ProvokingVertex};
use crate::varyings::VertexLayout;

/// Shaded vertices and the primitives that they form. Each stage after the vertex shader takes such
/// a list and gives another.
#[derive(Clone, Copy)]
pub struct Primitives<'a> {
    pub layout: &'a VertexLayout,
    pub vertices: &'a [Group],
    /// The vertices of each primitive.
    pub size: usize,
    /// The provoking vertex is a primitive's first or last, as the pipeline's mode says.
    pub corners: &'a [u32],
    /// The primitives that start a line strip, in order. Empty if lines are not joined.
    pub strip_starts: &'a [u32],
    /// The `PrimitiveId` of the first, unless the layout has that slot.
    pub first_id: u32,
    /// One, or zero for the primitives of a patch.
    pub id_step: u32,
}

impl<'a> Primitives<'a> {
    pub fn len(&self) -> usize {
        self.corners.len() / self.size
    }

    pub fn id(&self, number: u32) -> u32 {
        self.first_id.wrapping_add(number * self.id_step)
    }

    #[inline(always)]
    pub fn vertex(&self, number: u32) -> &'a [u32] {
        self.vertices[number as usize * self.layout.groups()..][..self.layout.groups()].as_flattened()
    }
}

/// The weights of a primitive's own vertices.
const WEIGHTS: [[f64; 2]; 3] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];

/// Clips a triangle whose vertices are already in the chunk.
#[inline(never)]
pub fn clip_projected(
    mut emitter: Emitter,
    list: TriangleList,
    triangle: usize,
    positions: &[[[f32; LANES]; 4]],
) {
    let pipeline = emitter.instance.pipeline;
    let turn = if pipeline.shape.provoking_vertex == ProvokingVertex::Last { 2 } else { 0 };
    let mut polygon = Polygon::new();
    for (index, weights) in WEIGHTS.into_iter().enumerate() {
        let number = list.corners[3 * triangle + (index + turn) % 3];
        let words = emitter.chunk.vertices[(list.base + number * list.stride) as usize + 1..].as_flattened();
        emitter.scratch.varyings[index].clear();
        emitter.scratch.varyings[index].extend(&words[..pipeline.varyings().slots.len()]);
        let position = positions[number as usize / LANES].map(|lanes| lanes[number as usize % LANES].into());
        emitter.w[index] = position[3];
        polygon.push(Corner { position, weights, ..Corner::default() });
    }
    emitter.volume(false, 0).clip_polygon(&mut polygon);
    emitter.fill(&polygon);
    emitter.flush();
}

pub fn rasterize(emitter: Emitter, primitives: &Primitives) {
    let pipeline = emitter.instance.pipeline;
    if pipeline.rasterization.discard || primitives.size > 3 {
        return;
    }
    pipeline.count(Counter::ClippingInvocations, primitives.len() as u64);
    pipeline.count(Counter::ClippingPrimitives, primitives.len() as u64);
    let written = |first: u32| {
        (0..MAX_DISTANCES).rfind(|&index| primitives.layout.word(first + index as u32).is_some())
    };
    let [clip_distances, cull_distances] =
        [slot::CLIP_DISTANCE, slot::CULL_DISTANCE].map(|first| written(first).map_or(0, |last| last + 1));
    let mut stage =
        Rasterization { emitter, layout: primitives.layout, clip_distances, cull_distances, stipple: 0.0 };
    if primitives.size == 3 && pipeline.rasterization.polygon_mode == PolygonMode::Fill {
        dispatch(filled::Filled { stage: &mut stage, primitives });
        return stage.emitter.flush();
    }
    for (number, corners) in (0..).zip(primitives.corners.chunks_exact(primitives.size)) {
        if primitives.strip_starts.is_empty() || primitives.strip_starts.binary_search(&number).is_ok() {
            stage.stipple = 0.0;
        }
        let vertices: SmallVec<[&[u32]; 3]> =
            corners.iter().map(|&corner| primitives.vertex(corner)).collect();
        stage.primitive(&vertices, primitives.id(number));
    }
    stage.emitter.flush();
}

struct Rasterization<'a> {
    emitter: Emitter<'a>,
    layout: &'a VertexLayout,
    clip_distances: usize,
    cull_distances: usize,
    /// How far the stipple pattern has run, in pixels.
    stipple: f64,
}

impl Rasterization<'_> {
    fn primitive(&mut self, vertices: &[&[u32]], id: u32) {
        let pipeline = self.emitter.instance.pipeline;
        if self.is_culled(vertices) {
            return;
        }
        let provoking =
            if pipeline.shape.provoking_vertex == ProvokingVertex::Last { vertices.len() - 1 } else { 0 };
        if !self.steer(vertices[provoking]) {
            return;
        }
        self.load_varyings(vertices, provoking, id);
        let mut corners: Polygon =
            vertices.iter().zip(WEIGHTS).map(|(vertex, weights)| self.corner(vertex, weights)).collect();
        self.emitter.w = std::array::from_fn(|index| corners[index % corners.len()].position[3]);
        let filled = vertices.len() == 3 && pipeline.rasterization.polygon_mode == PolygonMode::Fill;
        let volume = self.emitter.volume(!filled, self.clip_distances);
        match *corners {
            [corner] if volume.planes_outside(&corner) == 0 => {
                self.point(&self.emitter.project(&corner), vertices[0], true)
            }
            [_] => {}
            [start, end] => {
                if let Some(ends) = volume.clip_line([start, end]) {
                    self.line(ends.map(|end| self.emitter.project(&end)), true);
                }
            }
            _ => {
                volume.clip_polygon(&mut corners);
                if filled {
                    self.emitter.fill(&corners);
                } else {
                    self.outline(&corners, vertices);
                }
            }
        }
    }

    fn is_culled(&self, vertices: &[&[u32]]) -> bool {
        let mut slots = slot::CULL_DISTANCE..slot::CULL_DISTANCE + self.cull_distances as u32;
        slots.any(|slot| vertices.iter().all(|vertex| self.float(vertex, slot) < 0.0))
    }

    #[inline(always)]
    fn float(&self, vertex: &[u32], slot: u32) -> f32 {
        f32::from_bits(self.layout.read(vertex, slot))
    }

    /// Chooses the layer and viewport. A primitive for a layer that does not exist is dropped.
    fn steer(&mut self, provoking: &[u32]) -> bool {
        let instance = self.emitter.instance;
        let (target, viewport) = (instance.context.target, self.layout.read(provoking, slot::VIEWPORT_INDEX));
        let layer =
            if target.view_mask == 0 { self.layout.read(provoking, slot::LAYER) } else { instance.run.view };
        let viewport = if viewport < instance.record.bound.frame_count { viewport } else { 0 };
        self.emitter.send_to(Destination { layer, viewport, ..self.emitter.destination() });
        target.view_mask != 0 || (layer as usize) < target.layers.len()
    }

    fn load_varyings(&mut self, vertices: &[&[u32]], provoking: usize, id: u32) {
        let varyings = self.emitter.instance.pipeline.varyings();
        for (index, words) in self.emitter.scratch.varyings.iter_mut().enumerate() {
            words.clear();
            words.extend(varyings.slots.iter().enumerate().map(|(position, &slot)| {
                let vertex =
                    if position < varyings.interpolated { index % vertices.len() } else { provoking };
                varying(self.layout, vertices[vertex], slot, id)
            }));
        }
    }

    #[inline(always)]
    fn corner(&self, vertex: &[u32], weights: [f64; 2]) -> Corner {
        let position = std::array::from_fn(|axis| self.float(vertex, slot::POSITION + axis as u32).into());
        let mut distances = [0.0; MAX_DISTANCES];
        for (distance, slot) in distances[..self.clip_distances].iter_mut().zip(slot::CLIP_DISTANCE..) {
            *distance = self.float(vertex, slot).into();
        }
        Corner { position, weights, distances }
    }

    fn widen(&mut self, front: bool, flags: u32) {
        let flags = flags | Tag::WIDENED | if front { Tag::FRONT_FACING } else { 0 };
        self.emitter.send_to(Destination { flags, ..self.emitter.destination() });
    }

    fn point(&mut self, point: &Point, vertex: &[u32], front: bool) {
        self.widen(front, 0);
        self.emitter.point(point, self.float(vertex, slot::POINT_SIZE));
    }

    fn line(&mut self, ends: [Point; 2], front: bool) {
        self.widen(front, lines::flags(&self.emitter.instance.pipeline.lines));
        lines::draw(&mut self.emitter, ends, &mut self.stipple);
    }

    /// "Polygon Mode". Facing and depth bias are those of the polygon.
    fn outline(&mut self, polygon: &[Corner], vertices: &[&[u32]]) {
        let pipeline = self.emitter.instance.pipeline;
        let mut points: SmallVec<[Point; 8]> =
            polygon.iter().map(|corner| self.emitter.project(corner)).collect();
        let [across, down, area] = normal(&points);
        let winding = usize::from(area >= 0.0);
        if points.is_empty() || !pipeline.faces.kept[winding] {
            return;
        }
        if let Some(bias) = &pipeline.bias {
            let gradients = [across, down].map(|slope| if area == 0.0 { 0.0 } else { (slope / area) as f32 });
            let offset = bias.offset(gradients, points.iter().map(|point| point.z.abs()).fold(0.0, f32::max));
            points.iter_mut().for_each(|point| point.z += offset);
        }
        let front = pipeline.faces.front[winding];
        for (index, point) in points.iter().enumerate() {
            if pipeline.rasterization.polygon_mode == PolygonMode::Line {
                self.line([*point, points[(index + 1) % points.len()]], front);
            } else if let Some(vertex) = WEIGHTS.iter().position(|weights| *weights == point.weights[0]) {
                self.point(point, vertices[vertex], front);
            }
        }
    }
}

/// What a vertex of the primitive `id` gives the fragment stage in a slot.
#[inline(always)]
fn varying(layout: &VertexLayout, vertex: &[u32], slot: u32, id: u32) -> u32 {
    layout.word(slot).map_or(if slot == slot::PRIMITIVE_ID { id } else { 0 }, |word| vertex[word])
}

/// A polygon's normal (Newell). Its z is twice the area, and positive for a clockwise winding.
fn normal(points: &[Point]) -> [f64; 3] {
    let coordinates = |point: &Point| [point.position[0], point.position[1], point.z.into()];
    points.iter().zip(points.iter().cycle().skip(1)).fold([0.0; 3], |sum, (from, to)| {
        let (a, b) = (coordinates(from), coordinates(to));
        std::array::from_fn(|axis| {
            let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
            sum[axis] + (a[u] - b[u]) * (a[v] + b[v])
        })
    })
}
