//! The primitives of the vertex shader.

use std::ops::Range;

use os::memory::reserve;

use super::GeometrySource;
use super::assembly::Assembled;
use crate::api::Counter;
use crate::batch::StripRange;
use crate::codegen::{VertexForm, compile_vertex};
use crate::front::context::{Context, Instance};
use crate::layout::{PADDING, Primitives, VertexArguments};
use crate::pipeline::pays_to_widen;
use crate::scratch::{Fallible, PaddedVec};
use crate::simd::{Group, LANES};

#[derive(Default)]
pub struct VertexScratch {
    pub assembled: Assembled,
    /// For each eight projected vertices, their clip coordinates.
    pub clip_positions: PaddedVec<[[f32; LANES]; 4]>,
    /// Vertices as the vertex shader wrote them.
    pub shaded: PaddedVec<Group>,
    strip_starts: Vec<u32>,
}

impl VertexScratch {
    pub fn bytes(&self) -> usize {
        self.assembled.bytes() + self.clip_positions.bytes() + self.shaded.bytes()
    }
}

/// Assembled primitives, which are shaded for each of some instances.
pub struct VertexSource<'a> {
    pub first: Instance<'a>,
    pub instances: Range<u32>,
    pub scratch: &'a mut VertexScratch,
    strip_ranges: &'a [StripRange],
    first_id: u32,
}

impl<'a> VertexSource<'a> {
    #[inline(always)]
    pub fn assemble(
        first: Instance<'a>,
        instance_count: u32,
        strip_ranges: &'a [StripRange],
        first_id: u32,
        scratch: &'a mut VertexScratch,
    ) -> Fallible<Self> {
        let Instance { record, pipeline, number, .. } = first;
        scratch.assembled.assemble(&record.draw, pipeline, strip_ranges)?;
        pipeline
            .count(Counter::VertexInvocations, scratch.assembled.count as u64 * u64::from(instance_count));
        Ok(Self { first, instances: number..number + instance_count, scratch, strip_ranges, first_id })
    }
}

impl GeometrySource for VertexSource<'_> {
    fn produce(self, mut sink: impl FnMut(Instance, &Primitives) -> Fallible) -> Fallible {
        let VertexScratch { assembled, clip_positions, shaded, strip_starts } = self.scratch;
        let (assembler, layout) = (self.first.pipeline.assembler, &self.first.pipeline.shaders.vertex_layout);
        strip_starts.clear();
        if assembler.is_line_strip() {
            let next_start = |start: &mut u32, range: &StripRange| {
                Some(std::mem::replace(start, *start + range.primitives.len() as u32))
            };
            reserve(strip_starts, self.strip_ranges.len())?;
            strip_starts.extend(self.strip_ranges.iter().scan(0, next_start));
        }
        let corners = &assembled.corners[..assembled.corners.len() - PADDING];
        for number in self.instances.take_while(|_| !self.first.context.is_stopped()) {
            let instance = Instance { number, ..self.first };
            shaded.truncate(0);
            if shade_vertices(instance, assembled, layout.groups(), shaded, clip_positions)? {
                let list = Primitives::new(layout, shaded, assembler.size(), corners);
                sink(instance, &Primitives { strip_starts, first_id: self.first_id, id_step: 1, ..list })?;
            }
        }
        Ok(())
    }
}

/// Runs vertex code, which appends `stride` groups to `out` for each vertex.
/// Says whether there is code, and it was not stopped.
#[inline(always)]
pub fn shade_vertices(
    instance: Instance,
    assembled: &Assembled,
    stride: usize,
    out: &mut PaddedVec<Group>,
    clip_positions: &mut PaddedVec<[[f32; LANES]; 4]>,
) -> Fallible<bool> {
    let Instance { context: Context { host, batch, .. }, record, pipeline, view, number, .. } = instance;
    let variant = &batch.vertex_variants[record.ids.vertex_variant as usize];
    let buffers =
        &batch.vertex_buffers[record.ids.first_vertex_buffer as usize..][..variant.key.bindings.len()];
    let form = match variant.key.stays_within(buffers, assembled.greatest) {
        false => VertexForm::Checked,
        true if pipeline.widens_vertices && pays_to_widen(&pipeline.shaders, variant, assembled.count) => {
            VertexForm::Wide
        }
        true => VertexForm::Plain,
    };
    let compile = || compile_vertex(&host.compiler, &pipeline.shaders, variant, form);
    let Some(kernel) = batch.check(variant.code.kernel(form as usize, compile)) else {
        return Ok(false);
    };
    let (draw, vectors) = (&record.draw, assembled.count.next_multiple_of(form.step()) / LANES);
    let arguments = VertexArguments {
        resources: record.resources,
        buffers: buffers.as_ptr(),
        vertices: assembled.vertices[..vectors * LANES].as_ptr(),
        out: out.room(vectors * LANES * stride)?.as_mut_ptr(),
        clip_positions: clip_positions.room(vectors)?.as_mut_ptr(),
        transform: batch.viewports(record)[0].transform,
        count: assembled.count as u32,
        instance: number,
        first_instance: draw.first_instance,
        base_vertex: if draw.indices.is_some() { draw.vertex_offset as u32 } else { draw.first },
        draw_index: draw.draw_index,
        view,
    };
    // SAFETY: the lists have room for whole steps, fetches are checked here or in the kernel, and
    // `Rasterizer::begin` was promised that resources are valid.
    unsafe { kernel.call(&arguments) };
    out.advance(assembled.count * stride);
    Ok(!instance.context.is_stopped())
}
