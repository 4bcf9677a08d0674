//! Shades the visible fragments of a tile: full vectors, then fragment code.

use super::Tile;
use super::packing::MAX_BLOCKS;
use crate::api::Counter;
use crate::codegen::compile_fragment;
use crate::layout::{DEPTH, FragmentArguments, Packing, Tag};
use crate::pipeline::FragmentCounts;
use crate::program::SampleShading;
use crate::simd::{Isa, Vectorised, dispatch};

impl Tile<'_> {
    #[inline(never)]
    pub(super) fn shade_waiting(&mut self) {
        self.tests_wait = false;
        match self.context.target.layout.samples {
            _ if self.scratch.fragments.len() == 0 => {}
            1 => dispatch(Shade::<1>(self)),
            2 => dispatch(Shade::<2>(self)),
            4 => dispatch(Shade::<4>(self)),
            _ => dispatch(Shade::<8>(self)),
        }
        self.scratch.fragments.clear();
    }
}

struct Shade<'a, 't, const SAMPLES: usize>(&'a mut Tile<'t>);

impl<const SAMPLES: usize> Vectorised for Shade<'_, '_, SAMPLES> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let tile = self.0;
        if tile.scratch.fragments.remove_hidden::<SAMPLES>() {
            // Nothing that the colours held can show.
            tile.loaded |= (1 << DEPTH) - 1;
        }
        let batch = tile.context.batch;
        let writes = |(tag, ..): (Tag, _, _)| batch.pipeline(&batch.draws[tag.draw()]).writes;
        let written =
            tile.scratch.fragments.draws::<SAMPLES>().map(writes).fold(0, |all, writes| all | writes);
        tile.load(written);
        tile.changed |= written;

        let Tile { context, origin, layer, ref mut planes, ref mut scratch, ref triangles, .. } = *tile;
        let packed = &mut scratch.packed;
        for (tag, places, masks) in scratch.fragments.draws::<SAMPLES>() {
            let record = &batch.draws[tag.draw()];
            let pipeline = batch.pipeline(record);
            let variant = &batch.fragment_variants[record.ids.fragment_variant as usize];
            for (places, masks) in places.chunks(MAX_BLOCKS).zip(masks.chunks(MAX_BLOCKS)) {
                if context.is_stopped() {
                    return;
                }
                let packing = pipeline.cost_model.choose(variant, FragmentCounts::of(masks));
                let compile =
                    || compile_fragment(&context.host.compiler, &pipeline.shaders, variant, packing);
                let Some(kernel) = batch.check(variant.code.kernel(packing as usize, compile)) else { break };
                let step = pipeline.cost_model.step(packing);
                let each_sample = variant.key.sample_shading != SampleShading::Off;
                let count = match packing {
                    Packing::Blocks => places.len(),
                    Packing::Pixels => packed.pixels::<I, SAMPLES>(places, masks),
                    Packing::Quads if each_sample || pipeline.plan.interlocked => {
                        packed.separate_quads(places, masks, step, each_sample, pipeline.plan.interlocked)
                    }
                    Packing::Quads => match packed.quads::<I, SAMPLES>(places, masks) {
                        count if pipeline.plan.ordered && packed.quads_overlap::<I>(count, step) => {
                            packed.separate_quads(places, masks, step, false, false)
                        }
                        count => count,
                    },
                };
                let (places, coverage) = match packing {
                    Packing::Blocks => (places.as_ptr(), masks.as_ptr().cast()),
                    _ => (packed.places.as_ptr(), packed.coverage.as_ptr()),
                };
                let arguments = FragmentArguments {
                    resources: record.resources,
                    places,
                    coverage,
                    records: triangles.records(),
                    planes: planes.as_mut_ptr(),
                    uniforms: &pipeline.uniforms,
                    count: count as u32,
                    origin: [origin[0] as f32, origin[1] as f32],
                    depth_range: batch.viewport(record, tag).depth_range,
                    layer,
                    view: if context.target.view_mask == 0 { 0 } else { layer },
                };
                // SAFETY: the lists are padded to whole vectors, places name waiting triangles and samples
                // of the layout in the kernel's key, and `Rasterizer::begin` was promised the resources.
                let counts = unsafe { kernel.call(&arguments) };
                pipeline.count(Counter::SamplesPassed, counts & u64::from(u32::MAX));
                pipeline.count(Counter::FragmentInvocations, counts >> 32);
            }
        }
    }
}
