//! Chooses the form of code that shades some fragments soonest. No result depends on the choice.

use std::sync::atomic::Ordering;

use shader::Usage;

use super::rules::FragmentPlan;
use crate::codegen::{FragmentForm, VertexForm};
use crate::layout::Packing;
use crate::program::{FragmentKey, Shaders, Variant, VertexKey};
use crate::simd::LANES;

/// Compiling an operation takes about as long as running it this often.
const COMPILE_RUNS: u64 = 6000;
/// Twice the width saves one part in so many, as some subgroups work while the others wait.
const WIDTH_GAIN: u32 = 8;
/// A second subgroup in the same registers saves one part in so many.
const PAIR_GAIN: u32 = 3;

const FORMS: [FragmentForm; 4] =
    [FragmentForm::Blocks, FragmentForm::Quads, FragmentForm::Pixels, FragmentForm::WideQuads];

/// About how many blocks, quads and pixels some fragments touch.
#[derive(Clone, Copy)]
pub struct FragmentCounts([u32; 3]);

impl FragmentCounts {
    #[inline(always)]
    pub fn of<const SAMPLES: usize>(masks: &[[u16; SAMPLES]]) -> Self {
        const POLLED: usize = 16;
        let (step, mut quads, mut pixels) = ((masks.len() / POLLED) | 1, 0, 0);
        for mask in masks.iter().skip(step / 2).step_by(step) {
            let covered = mask.iter().fold(0, |covered, sample| covered | sample);
            quads += ((((covered & 0x7777) + 0x7777) | covered) & 0x8888).count_ones();
            pixels += covered.count_ones();
        }
        Self([masks.len() as u32, quads * step as u32, pixels * step as u32])
    }
}

/// What one step of a pipeline's fragment code takes, in each form.
#[derive(Clone, Copy)]
pub struct CostModel {
    /// In operations. A form that the rules forbid has no cost.
    operations: [Option<u32>; FORMS.len()],
    /// The logarithm of its blocks, quads or pixels.
    step_shifts: [u32; FORMS.len()],
    /// The operations of a block, with no credit for its width.
    plain_block: Option<u32>,
}

impl CostModel {
    pub fn new(shaders: &Shaders, plan: &FragmentPlan) -> Self {
        let (work, groups) =
            (shaders.fragment_usage.cost.min(1 << 20) + 30, shaders.varyings(false).groups() as u32);
        let (blocks, quads) = (work + 8 * groups, work + 26 * groups + 35);
        let cost = |form: FragmentForm| {
            let mut subgroup = match form {
                FragmentForm::Blocks => plan.packs_blocks.then_some(blocks)?,
                FragmentForm::Quads => quads,
                FragmentForm::Pixels => plan.packs_pixels.then_some(work + 45 * groups + 90)?,
                FragmentForm::WideQuads => plan.widens_quads.then_some(quads)?,
            };
            let width = form.width(shaders) as u32;
            if plan.widens_quads {
                let gains = [second_subgroup_gain(&shaders.fragment_usage), WIDTH_GAIN];
                gains.iter().take(width.ilog2() as usize).for_each(|gain| subgroup -= subgroup / gain);
            }
            Some(subgroup * width)
        };
        let step = |form: FragmentForm| LANES * form.width(shaders) / form.packing().lanes();
        Self {
            operations: FORMS.map(cost),
            step_shifts: FORMS.map(|form| step(form).ilog2()),
            plain_block: plan.packs_blocks.then_some(2 * blocks),
        }
    }

    /// The blocks, quads or pixels that code takes at a time.
    #[inline(always)]
    pub fn step(&self, form: FragmentForm) -> usize {
        1 << self.step_shifts[form as usize]
    }

    /// The cheapest form that has code, or that has by now missed enough savings to be worth compiling.
    #[inline(always)]
    pub fn choose(
        &self,
        variant: &Variant<FragmentKey>,
        FragmentCounts(counts): FragmentCounts,
    ) -> FragmentForm {
        let (mut costs, mut best) = ([u64::MAX; FORMS.len()], 0);
        for form in 0..FORMS.len() {
            let steps =
                u64::from(counts[FORMS[form].packing() as usize].saturating_sub(1) >> self.step_shifts[form])
                    + 1;
            costs[form] = self.operations[form].map_or(u64::MAX, |cost| steps * u64::from(cost));
            best = if costs[form] < costs[best] { form } else { best };
        }
        if !variant.code.is_compiled(best) {
            best = self.weigh_compiling(variant, best, costs, counts[Packing::Blocks as usize]);
        }
        FORMS[best]
    }

    #[inline(never)]
    fn weigh_compiling(
        &self,
        variant: &Variant<FragmentKey>,
        best: usize,
        costs: [u64; FORMS.len()],
        blocks: u32,
    ) -> usize {
        let usable =
            (0..FORMS.len()).filter(|&form| variant.code.is_compiled(form) && costs[form] < u64::MAX);
        let Some(fallback) = usable.min_by_key(|&form| costs[form]) else {
            // The first kernel is one that compiles quickly, so none gets credit for its width.
            let quads = costs[FragmentForm::Quads as usize];
            let has_full_blocks =
                self.plain_block.is_some_and(|cost| u64::from(cost) * u64::from(blocks) < quads);
            return if has_full_blocks { FragmentForm::Blocks } else { FragmentForm::Quads } as usize;
        };
        let saving = costs[fallback] - costs[best];
        let missed = variant.code.missed_savings[best].fetch_add(saving, Ordering::Relaxed);
        // Only the thread that tips the balance compiles. The others go on with the code that there is.
        let price = COMPILE_RUNS * u64::from(self.operations[best].unwrap_or(0) + 100);
        if (missed..missed + saving).contains(&price) { best } else { fallback }
    }
}

fn second_subgroup_gain(usage: &Usage) -> u32 {
    if usage.pairs_subgroups { PAIR_GAIN } else { WIDTH_GAIN }
}

/// Whether a list of vertices is long enough for wide code, and enough such lists have come to make it worth compiling.
#[inline]
pub fn pays_to_widen(shaders: &Shaders, variant: &Variant<VertexKey>, vertices: usize) -> bool {
    let (form, step) = (VertexForm::Wide as usize, VertexForm::Wide.step());
    let missed = || variant.code.missed_savings[form].fetch_add((vertices / step) as u64, Ordering::Relaxed);
    let price = || u64::from(second_subgroup_gain(shaders.stages.vertex.usage())) * COMPILE_RUNS;
    vertices >= 4 * step && (variant.code.is_compiled(form) || missed() > price())
}
