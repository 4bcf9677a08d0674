//! Shades the visible fragments of a tile: records for their triangles, full vectors, fragment code.

use std::sync::atomic::Ordering;

use bytemuck::cast;
use shader::Kernel;

use super::layout::{place, record};
use super::packing::{MAX_BLOCKS, Packed, Packing};
use super::planes::{Binned, WINDOW, Window};
use super::{Context, Tile};
use crate::batch::DrawRecord;
use crate::chunk::Tag;
use crate::codegen::{self, FragmentArguments, FragmentKey, SampleShading};
use crate::commands::Counter;
use crate::pipeline::Pipeline;
use crate::simd::{Group, Ints, Isa, LANES, Vectorised, dispatch};
use crate::variants::Variant;

/// Compiling an operation takes about as long as running it on this many lanes.
const COMPILE_LANES: u64 = 50_000;

#[derive(Default)]
pub struct Scratch {
    window: Window,
    records: Vec<Group>,
    packed: Packed,
}

impl Tile<'_> {
    #[inline(never)]
    pub(super) fn shade_waiting(&mut self) {
        self.tests_wait = false;
        match self.context.target.layout.samples {
            _ if self.scratch.fragments.len() == 0 => {}
            1 => dispatch(Shade::<1>(self)),
            4 => dispatch(Shade::<4>(self)),
            _ => dispatch(Shade::<8>(self)),
        }
    }
}

struct Shade<'a, 't, const SAMPLES: usize>(&'a mut Tile<'t>);

impl<const SAMPLES: usize> Vectorised for Shade<'_, '_, SAMPLES> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        let Tile { context, origin, layer, ref mut planes, ref mut scratch, .. } = *self.0;
        let (mut places, mut masks) = scratch.fragments.take_visible::<SAMPLES>();
        let stride = context.batch.record_groups;
        if scratch.shading.records.len() < WINDOW * stride {
            scratch.shading.records.resize(WINDOW * stride, [0; 4]);
        }
        let mut shader = Shader { context, origin, layer, planes, scratch: &mut scratch.shading, stride };
        while !places.is_empty() {
            let done = shader.shade_window::<I, SAMPLES>(&scratch.triangles, places, masks);
            (places, masks) = (&mut places[done..], &mut masks[done..]);
        }
    }
}

struct Shader<'a> {
    context: &'a Context<'a>,
    origin: [i32; 2],
    layer: u32,
    planes: &'a mut [u32],
    scratch: &'a mut Scratch,
    /// The groups from one record to the next.
    stride: usize,
}

impl Shader<'_> {
    /// Shades the blocks of the first few triangles, and returns how many blocks those are.
    #[inline(always)]
    fn shade_window<I: Isa, const SAMPLES: usize>(
        &mut self,
        triangles: &[Binned],
        places: &mut [u32],
        masks: &[[u16; SAMPLES]],
    ) -> usize {
        let (mut numbers, mut ends) = ([0u16; WINDOW], [0u32; WINDOW]);
        let (mut slot, mut previous) = (0, places[0] >> place::TRIANGLE_SHIFT);
        let units = (self.stride * size_of::<Group>() / place::RECORD_UNIT) as u32;
        for (index, place) in (1..).zip(places.iter_mut()) {
            let number = *place >> place::TRIANGLE_SHIFT;
            slot += usize::from(number != previous);
            if slot >= WINDOW {
                break;
            }
            (numbers[slot], ends[slot], previous) = (number as u16, index, number);
            *place = *place & place::BLOCK_MASK | (slot as u32 * units) << place::TRIANGLE_SHIFT;
        }
        let count = (slot + 1).min(WINDOW);
        for (slot, &number) in numbers[..count].iter().enumerate() {
            self.scratch.window.set(slot, &triangles[usize::from(number)], self.context.chunks);
        }
        self.write_planes::<I>(count);
        let (mut slot, mut start) = (0, 0);
        while slot < count {
            let draw = self.scratch.window.tags[slot].draw();
            let record = &self.context.batch.draws[draw];
            let pipeline = self.context.batch.pipeline(record);
            while slot < count && self.scratch.window.tags[slot].draw() == draw {
                self.write_varyings(slot, &triangles[usize::from(numbers[slot])], record, pipeline);
                slot += 1;
            }
            let end = ends[slot - 1] as usize;
            for (places, masks) in
                places[start..end].chunks(MAX_BLOCKS).zip(masks[start..end].chunks(MAX_BLOCKS))
            {
                self.shade_blocks::<I, SAMPLES>(record, pipeline, places, masks);
            }
            start = end;
        }
        start
    }

    #[inline(always)]
    fn write_planes<I: Isa>(&mut self, count: usize) {
        for first in (0..count).step_by(LANES) {
            let corners = self.scratch.window.corners::<I>(first, self.origin);
            let (planes, w) = (corners.planes(), corners.inverse_w);
            let [[x1, y1], [x2, y2]] = planes.weights;
            let origins = Ints::to_groups([
                planes.origin[0].bits(),
                planes.origin[1].bits(),
                (w[1] / w[0]).bits(),
                (w[2] / w[0]).bits(),
            ]);
            let weights = Ints::to_groups([x1.bits(), y1.bits(), x2.bits(), y2.bits()]);
            let depths = Ints::to_groups([
                corners.z[0].bits(),
                planes.depth[0].bits(),
                planes.depth[1].bits(),
                w[0].bits(),
            ]);
            for lane in 0..LANES {
                let out = &mut self.scratch.records[(first + lane) * self.stride..][..record::VARYINGS];
                (out[record::ORIGIN], out[record::WEIGHTS], out[record::DEPTH]) =
                    (origins[lane], weights[lane], depths[lane]);
            }
        }
    }

    #[inline(always)]
    fn write_varyings(&mut self, slot: usize, binned: &Binned, draw: &DrawRecord, pipeline: &Pipeline) {
        let (varyings, tag) = (pipeline.varyings(), binned.triangle.tag);
        let (header, out) = self.scratch.records[slot * self.stride..].split_at_mut(record::VARYINGS);
        let [least, greatest] = self.context.batch.frame(draw, tag).depth_range;
        header[record::FACTS] = [tag.0, least.to_bits(), greatest.to_bits(), 0];
        if let Some(bias) = pipeline.bias.as_ref().filter(|_| !tag.has(Tag::WIDENED)) {
            let [depth, across, down, _]: [f32; 4] = cast(header[record::DEPTH]);
            header[record::DEPTH][0] =
                (depth + bias.offset([across, down], self.scratch.window.greatest_depth(slot))).to_bits();
        }
        let vertices = &*self.context.chunks[binned.chunk as usize].vertices;
        let (interpolated, groups) = (varyings.interpolated_groups(), varyings.groups());
        let [a, b, c] = binned.triangle.corners.map(|start| start as usize + 1);
        let (a, b, c) = (&vertices[a..][..groups], &vertices[b..][..groups], &vertices[c..][..groups]);
        for group in 0..groups {
            if group < interpolated {
                out[3 * group..][..3].copy_from_slice(&[
                    a[group],
                    difference(b[group], a[group]),
                    difference(c[group], a[group]),
                ]);
            } else {
                out[2 * interpolated + group] = a[group];
            }
        }
    }

    #[inline(always)]
    fn shade_blocks<I: Isa, const SAMPLES: usize>(
        &mut self,
        record: &DrawRecord,
        pipeline: &Pipeline,
        places: &[u32],
        masks: &[[u16; SAMPLES]],
    ) {
        let variant = &self.context.batch.fragment_variants[record.bound.fragment_variant as usize];
        let packing = choose_packing(pipeline, variant, Census::of(masks));
        let Some(kernel) = self.kernel(pipeline, variant, packing) else { return };
        let packed = &mut self.scratch.packed;
        let count = match packing {
            Packing::Blocks => places.len(),
            Packing::Pixels => packed.pixels::<I, SAMPLES>(places, masks),
            Packing::Quads if pipeline.plan.ordered => {
                let step = 2 * codegen::fragment_width(&pipeline.linked, packing);
                packed.separate_quads(places, masks, step, variant.key.sample_shading != SampleShading::Off)
            }
            Packing::Quads => packed.quads(places, masks),
        };
        let (places, coverage) = match packing {
            Packing::Blocks => (places.as_ptr(), masks.as_ptr().cast()),
            _ => (packed.places.as_ptr(), packed.coverage.as_ptr()),
        };
        let arguments = FragmentArguments {
            resources: record.resources,
            places,
            coverage,
            records: self.scratch.records.as_ptr(),
            planes: self.planes.as_mut_ptr(),
            uniforms: &pipeline.uniforms,
            count: count as u32,
            origin: self.origin.map(|corner| corner as f32),
            layer: self.layer,
            view: if self.context.target.view_mask == 0 { 0 } else { self.layer },
        };
        // SAFETY: the lists are padded to whole vectors, places name records that were written and
        // samples of the layout in the kernel's key, and `Rasterizer::begin` was promised the resources.
        let counts = unsafe { kernel.call(&[&raw const arguments as u64]) };
        pipeline.count(Counter::SamplesPassed, counts & u64::from(u32::MAX));
        pipeline.count(Counter::FragmentInvocations, counts >> 32);
    }

    #[inline(always)]
    fn kernel<'v>(
        &self,
        pipeline: &Pipeline,
        variant: &'v Variant<FragmentKey>,
        packing: Packing,
    ) -> Option<&'v Kernel> {
        let compile = || codegen::compile_fragment(self.context.engine, &pipeline.linked, variant, packing);
        self.context.batch.check(variant.kernel(packing as usize, compile))
    }
}

#[inline(always)]
fn difference(a: Group, b: Group) -> Group {
    let (a, b): ([f32; 4], [f32; 4]) = (cast(a), cast(b));
    cast([a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]])
}

/// How many blocks, quads and pixels some fragments touch.
#[derive(Clone, Copy)]
struct Census {
    blocks: u32,
    quads: u32,
    pixels: u32,
}

impl Census {
    #[inline(always)]
    fn of<const SAMPLES: usize>(masks: &[[u16; SAMPLES]]) -> Self {
        let mut census = Self { blocks: masks.len() as u32, quads: 0, pixels: 0 };
        for mask in masks {
            let pixels = mask.iter().fold(0, |pixels, sample| pixels | sample);
            census.quads += ((((pixels & 0x7777) + 0x7777) | pixels) & 0x8888).count_ones();
            census.pixels += pixels.count_ones();
        }
        census
    }
}

/// The cheapest packing that has code, or that has by now missed enough savings to be worth compiling.
#[inline(always)]
fn choose_packing(pipeline: &Pipeline, variant: &Variant<FragmentKey>, census: Census) -> Packing {
    let (plan, linked) = (&pipeline.plan, &pipeline.linked);
    let work = u64::from(linked.fragment_usage.cost) + 30;
    let loads = pipeline.varyings().record_groups() as u64;
    let lanes = |count: u32, packing| {
        u64::from(count).next_multiple_of((LANES * codegen::fragment_width(linked, packing)) as u64)
    };
    let costs = [
        if plan.packs_blocks { 16 * u64::from(census.blocks) * work } else { u64::MAX },
        lanes(4 * census.quads, Packing::Quads) * (work + 5 * loads + 20),
        if plan.packs_pixels {
            lanes(census.pixels, Packing::Pixels) * (work + 14 * loads + 30)
        } else {
            u64::MAX
        },
    ];
    const PACKINGS: [Packing; 3] = [Packing::Blocks, Packing::Quads, Packing::Pixels];
    let best = if costs[0] <= costs[1].min(costs[2]) { 0 } else { 1 + usize::from(costs[2] < costs[1]) };
    if variant.is_compiled(best) {
        return PACKINGS[best];
    }
    let usable = (0..PACKINGS.len()).filter(|&form| variant.is_compiled(form) && costs[form] < u64::MAX);
    let Some(fallback) = usable.min_by_key(|&form| costs[form]) else { return PACKINGS[best] };
    let missed = variant.missed_savings[best].fetch_add(costs[fallback] - costs[best], Ordering::Relaxed);
    PACKINGS[if missed > COMPILE_LANES * (work + 100) { best } else { fallback }]
}
