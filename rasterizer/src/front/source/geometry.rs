//! The primitives of the geometry shader ("Geometry Shading").

use os::memory::reserve;

use super::GeometrySource;
use crate::api::{Counter, MAX_STREAMS, ProvokingVertex};
use crate::codegen::compile_geometry;
use crate::front::context::Instance;
use crate::layout::Primitives;
use crate::program::{GeometryInfo, STARTS_STRIP};
use crate::scratch::{Fallible, PaddedVec};
use crate::simd::{Group, LANES};

/// A geometry shader is given as many primitives at a time as can fill this much memory.
const EMITTED_BYTES: usize = 128 << 10;

/// Runs a geometry shader on the primitives of another source.
pub struct GeometryShaderSource<'a, S> {
    pub upstream: S,
    pub geometry: &'a GeometryInfo,
    pub scratch: &'a mut GeometryScratch,
}

impl<S: GeometrySource> GeometrySource for GeometryShaderSource<'_, S> {
    fn produce(self, mut sink: impl FnMut(Instance, &Primitives) -> Fallible) -> Fallible {
        let Self { upstream, geometry, scratch } = self;
        let bytes = geometry.capacity() * geometry.layout.groups() * size_of::<Group>();
        let lanes = (EMITTED_BYTES / bytes).next_multiple_of(LANES).max(LANES);
        let at_once = lanes.div_ceil(geometry.invocations as usize);
        upstream.produce(|instance, input| {
            for (first, corners) in (0..).step_by(at_once).zip(input.corners.chunks(at_once * input.size)) {
                let part = Primitives { corners, first_id: input.id(first), ..*input };
                if !scratch.amplify(instance, geometry, &part)? {
                    break;
                }
                for (stream, Stream { corners, strip_starts, .. }) in (0..).zip(&scratch.streams) {
                    let list = Primitives::new(&geometry.layout, &scratch.vertices, geometry.size, corners);
                    if !corners.is_empty() {
                        instance.pipeline.count(Counter::GeometryPrimitives, list.len() as u64);
                        sink(instance, &Primitives { strip_starts, stream, ..list })?;
                    }
                }
            }
            Ok(())
        })
    }
}

#[derive(Default)]
pub struct GeometryScratch {
    vertices: PaddedVec<Group>,
    marks: PaddedVec<u8>,
    counts: PaddedVec<u32>,
    streams: [Stream; MAX_STREAMS],
}

impl GeometryScratch {
    /// Most of the memory that it holds.
    pub fn bytes(&self) -> usize {
        self.vertices.bytes()
    }

    /// Runs the geometry shader. Says whether it has code, and was not stopped.
    fn amplify(&mut self, instance: Instance, geometry: &GeometryInfo, input: &Primitives) -> Fallible<bool> {
        let Some(kernel) = instance.kernel(|all| &all.geometry, compile_geometry) else { return Ok(false) };
        let invocations = input.len() * geometry.invocations as usize;
        let lanes = invocations.next_multiple_of(LANES);
        let groups = lanes * geometry.capacity() * geometry.layout.groups();
        self.vertices.truncate(0);
        let vertices = self.vertices.room(groups)?;
        let (marks, counts) = (self.marks.room(lanes * geometry.capacity())?, self.counts.room(lanes)?);
        let arguments = instance.arguments(input);
        // SAFETY: the lists have room for whole vectors of invocations, the kernel keeps every index in
        // range, and `Rasterizer::begin` was promised that resources are valid.
        unsafe { kernel.call(&arguments, vertices.as_mut_ptr(), marks.as_mut_ptr(), counts.as_mut_ptr()) };
        if instance.context.is_stopped() {
            return Ok(false);
        }
        self.vertices.advance(groups);
        instance.pipeline.count(Counter::GeometryInvocations, invocations as u64);
        let provoking = instance.pipeline.assembler.provoking_vertex;
        assemble(geometry, provoking, marks, &counts[..invocations], &mut self.streams)?;
        Ok(true)
    }
}

/// The primitives of one vertex stream.
#[derive(Default)]
struct Stream {
    corners: Vec<u32>,
    /// The lines that start a strip.
    strip_starts: Vec<u32>,
    /// The length of the open strip, and its last two vertices.
    length: u32,
    recent: [u32; 2],
}

/// Replaces the streams' primitives with those of the vertices that invocations emitted.
fn assemble(
    geometry: &GeometryInfo,
    provoking: ProvokingVertex,
    marks: &[u8],
    counts: &[u32],
    streams: &mut [Stream; MAX_STREAMS],
) -> Fallible {
    for stream in streams.iter_mut() {
        stream.corners.clear();
        stream.strip_starts.clear();
    }
    for (first, &count) in (0..).step_by(geometry.capacity()).zip(counts) {
        for vertex in first..first + count {
            let mark = u32::from(marks[vertex as usize]);
            let Stream { corners, strip_starts, length, recent } = &mut streams[mark as usize % MAX_STREAMS];
            *length = if mark & STARTS_STRIP == 0 { *length + 1 } else { 1 };
            reserve(corners, 3)?;
            let [older, newer] = std::mem::replace(recent, [recent[1], vertex]);
            match geometry.size {
                size if (*length as usize) < size => {}
                1 => corners.push(vertex),
                2 => {
                    reserve(strip_starts, 1)?;
                    strip_starts.extend((*length == 2).then_some(corners.len() as u32 / 2));
                    corners.extend([newer, vertex]);
                }
                _ if *length % 2 == 1 => corners.extend([older, newer, vertex]),
                _ if provoking == ProvokingVertex::Last => corners.extend([newer, older, vertex]),
                _ => corners.extend([older, vertex, newer]),
            }
        }
    }
    Ok(())
}
