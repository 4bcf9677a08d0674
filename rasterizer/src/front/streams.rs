//! From shaded primitives onwards: the geometry shader, transform feedback, and the stream that is drawn.

use super::emit::{self, Emitter};
use super::{Instance, Primitives, primitives};
use crate::chunk::Chunk;
use crate::codegen::{self, PrimitiveArguments};
use crate::commands::{Counter, MAX_STREAMS};
use crate::geometry::{self, Amplifier, Stream};
use crate::program::GEOMETRY;
use crate::scratch::{Fallible, Spare};
use crate::simd::{Group, LANES};

/// A geometry shader is given as many primitives at a time as can fill this much memory.
const EMITTED_BYTES: usize = 128 << 10;

/// The working memory of one thread.
#[derive(Default)]
pub struct Streams {
    vertices: Spare<Group>,
    marks: Spare<u8>,
    counts: Spare<u32>,
    streams: [Stream; MAX_STREAMS],
}

impl Streams {
    /// Most of the memory that it holds.
    pub fn bytes(&self) -> usize {
        self.vertices.bytes()
    }

    /// Takes the output of the vertex or evaluation shader.
    pub fn run(
        &mut self,
        instance: Instance,
        input: &Primitives,
        chunk: &mut Chunk,
        scratch: &mut emit::Scratch,
    ) -> Fallible {
        let Some(amplifier) = &instance.pipeline.linked.amplifier else {
            return deliver(instance, 0, input, chunk, scratch);
        };
        let bytes = amplifier.places() * amplifier.layout.groups() * size_of::<Group>();
        let at_once = (EMITTED_BYTES / bytes)
            .next_multiple_of(LANES)
            .max(LANES)
            .div_ceil(amplifier.invocations as usize);
        for (first, corners) in (0..).step_by(at_once).zip(input.corners.chunks(at_once * input.size)) {
            let part = Primitives { corners, first_id: input.id(first), ..*input };
            if !self.amplify(instance, amplifier, &part)? {
                break;
            }
            for (number, stream) in (0..).zip(&self.streams).filter(|(_, stream)| !stream.corners.is_empty())
            {
                let output = Primitives {
                    layout: &amplifier.layout,
                    vertices: &self.vertices,
                    size: amplifier.size,
                    corners: &stream.corners,
                    strip_starts: &stream.strip_starts,
                    first_id: 0,
                    id_step: 0,
                };
                instance.pipeline.count(Counter::GeometryPrimitives, output.len() as u64);
                deliver(instance, number, &output, chunk, scratch)?;
            }
        }
        Ok(())
    }

    /// Runs the geometry shader. Says whether it has code, and was not stopped.
    fn amplify(&mut self, instance: Instance, amplifier: &Amplifier, input: &Primitives) -> Fallible<bool> {
        let kernel = instance.kernel(
            GEOMETRY,
            |all| &all.2,
            |compiler, scope, stage, keys| {
                codegen::compile_geometry(compiler, scope, stage, keys, input.layout, amplifier)
            },
        );
        let Some(kernel) = kernel else { return Ok(false) };
        let invocations = input.len() * amplifier.invocations as usize;
        let lanes = invocations.next_multiple_of(LANES);
        let groups = lanes * amplifier.places() * amplifier.layout.groups();
        self.vertices.truncate(0);
        let vertices = self.vertices.room(groups)?;
        let (marks, counts) = (self.marks.room(lanes * amplifier.places())?, self.counts.room(lanes)?);
        let arguments = input.arguments(instance);
        // SAFETY: the lists have room for whole vectors of invocations, the kernel keeps every index in
        // range, and `Rasterizer::begin` was promised that resources are valid.
        unsafe {
            kernel.call(
                &arguments,
                vertices.as_mut_ptr().cast(),
                marks.as_mut_ptr().cast(),
                counts.as_mut_ptr().cast(),
            )
        };
        if instance.context.is_stopped() {
            return Ok(false);
        }
        self.vertices.advance(groups);
        instance.pipeline.count(Counter::GeometryInvocations, invocations as u64);
        let provoking = instance.pipeline.shape.provoking_vertex;
        geometry::assemble(amplifier, provoking, marks, &counts[..invocations], &mut self.streams)?;
        Ok(true)
    }
}

fn deliver(
    instance: Instance,
    stream: u8,
    list: &Primitives,
    chunk: &mut Chunk,
    scratch: &mut emit::Scratch,
) -> Fallible {
    let pipeline = instance.pipeline;
    pipeline.count(Counter::PrimitivesGenerated(stream), list.len() as u64);
    if pipeline.feedback {
        chunk.captured.add(instance.context.batch, instance.record.bound.pipeline, stream, list)?;
    }
    if u32::from(stream) == pipeline.rasterization.stream {
        primitives::rasterize(Emitter::new(instance, chunk, scratch), list)?;
    }
    Ok(())
}

impl Primitives<'_> {
    pub(super) fn arguments(&self, instance: Instance) -> PrimitiveArguments {
        PrimitiveArguments {
            resources: instance.record.resources,
            vertices: self.vertices.as_ptr(),
            corners: self.corners.as_ptr(),
            size: self.size as u32,
            count: self.len() as u32,
            first_id: self.first_id,
            id_step: self.id_step,
            view: instance.run.view,
        }
    }
}
