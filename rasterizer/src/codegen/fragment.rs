//! Fragment code: the operations of "Fragment Operations" in their order, around the shader.
//!
//! The shader's lanes are fragments, and those of the tests and of blending are pixels. At a coarse rate, the latter
//! run once for each [`Part`] of the quads that are shaded.

use std::collections::BTreeMap;

use jit::{Float, Int, LANES, Label, Mask, Scalar, Var};
use runtime::{Compiler, Kernel};
use shader::{Error, Invocations, slot};

use super::interpolate::{Io, central_weights};
use super::lanes::Lanes;
use super::prepare::{self, Prepared};
use super::{color, depth_stencil, field, shadows};
use crate::api::Rate;
use crate::layout::{FragmentArguments, FragmentFn, Packing, Part};
use crate::program::{FragmentKey, Shaders, Timing, Variant};

/// The kernels of a variant, which give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FragmentForm {
    Blocks,
    /// One subgroup at a time, which is the quickest to compile.
    Quads,
    Pixels,
    /// Two or four subgroups of quads side by side.
    WideQuads,
}

impl FragmentForm {
    #[inline]
    pub fn packing(self) -> Packing {
        match self {
            Self::Blocks => Packing::Blocks,
            Self::Quads | Self::WideQuads => Packing::Quads,
            Self::Pixels => Packing::Pixels,
        }
    }

    /// The subgroups of one step.
    #[inline]
    pub fn width(self, shaders: &Shaders) -> usize {
        match self {
            Self::Quads => 1,
            Self::Blocks => 2,
            Self::Pixels => shaders.fragment_usage.width.max(1),
            Self::WideQuads => shaders.fragment_usage.width.max(2),
        }
    }
}

/// Coarse fragments are packed as quads.
pub fn compile_fragment(
    compiler: &Compiler,
    shaders: &Shaders,
    variant: &Variant<FragmentKey>,
    form: FragmentForm,
    rate: Rate,
) -> Result<Kernel<FragmentFn>, Error> {
    let name = match rate.size() {
        [1, 1] => format!("fragment {form:?}"),
        [width, height] => format!("fragment {width}x{height}"),
    };
    let keeps_shadows = compiler.options.diagnostics.checks.is_some_and(|checks| checks.undefined);
    compiler.kernel(&shaders.scope, (&name, variant), |b| {
        let (arguments, width) = (b.argument(0).as_ptr().readonly(), form.width(shaders));
        let counts = b.var(b.i64(0));
        let count = field!(arguments, FragmentArguments, count).load_i32();
        let (packing, varyings) = (form.packing(), shaders.varyings(variant.key.smooth_lines));
        let step = width * LANES / packing.lanes();
        let prepared = if rate == Rate::FINE { Prepared::new(b, varyings, packing, width) } else { None };
        let lanes = |part, first| Lanes { b, key: &variant.key, packing, part, width, arguments, first };
        let shade = |first, next| {
            let prepared = prepared.map(|all| all.of_step(first, step));
            let lanes: Vec<_> = Part::all(rate).map(|part| lanes(part, first)).collect();
            let parts =
                lanes.iter().map(|lanes| Pixels::new(lanes, prepared, shaders, keeps_shadows)).collect();
            Step { shaders, variant, lanes: &lanes[0], parts, counts, next }.emit();
        };
        match prepared {
            None => b.for_range(0, count, step, shade),
            Some(prepared) => b.for_range(0, count, prepare::STEPS * step, |start, _| {
                let end = count.umin(start + prepare::STEPS * step);
                b.for_range(start, end, step, |first, _| {
                    let lanes = lanes(Part { rate, corner: [0; 2] }, first);
                    prepared.of_step(first, step).write(&lanes, central_weights(&lanes));
                });
                b.for_range(start, end, step, shade);
            }),
        }
        b.leave(Some(counts.get()));
    })
}

struct Step<'a, 'k> {
    shaders: &'k Shaders,
    variant: &'k Variant<FragmentKey>,
    lanes: &'k Lanes<'a, 'k>,
    parts: Vec<Pixels<'a, 'k>>,
    counts: Var<'a, Scalar<'a>>,
    next: Label,
}

impl<'a, 'k> Step<'a, 'k> {
    fn emit(mut self) {
        let (b, key, declarations) = (self.lanes.b, self.lanes.key, &self.shaders.fragment_declarations);
        if key.tests.any() && key.tests.timing != Timing::Late {
            self.parts.iter_mut().for_each(|part| part.test(key.tests.timing == Timing::Early));
            b.break_if(
                self.next,
                self.parts.iter().fold(b.mask(false), |live, part| live | part.live()).none(),
            );
        }
        if declarations.early_fragment_tests {
            self.parts.iter().for_each(|part| self.count(&part.coverage, 0));
        }
        if declarations.post_depth_coverage {
            self.parts.iter_mut().for_each(|part| part.io.coverage = part.coverage.clone());
        }
        let mut parts = std::mem::take(&mut self.parts);
        match &mut parts[..] {
            [pixels] => {
                let survivors = self.shade(pixels.live(), &mut pixels.io);
                pixels.keep(survivors);
            }
            parts => self.shade_coarsely(parts),
        }
        for mut part in parts {
            part.apply_sample_mask();
            if key.alpha_to_coverage {
                part.apply_alpha();
            }
            if key.tests.any() && key.tests.timing != Timing::Early {
                part.test(true);
            }
            if !declarations.early_fragment_tests {
                self.count(&part.coverage, 0);
            }
            for (attachment, color) in key.colors.iter().enumerate() {
                color.inspect(|color| color::write(part.lanes, &part.io, attachment, color, &part.coverage));
                if let Some(color) = color.as_ref().filter(|_| part.keeps_shadows) {
                    shadows::write(part.lanes, &part.io, attachment, color, &part.coverage);
                }
            }
        }
    }

    fn count(&self, masks: &[Mask<'a>], shift: u32) {
        for mask in masks.iter().filter(|_| self.lanes.key.counting) {
            let lanes = mask.broadcast(self.lanes.width).bits().count_ones();
            self.counts.set(self.counts.get() + (lanes.zero_extend() << shift));
        }
    }

    /// Returns the lanes that the shader has not discarded, if it may discard any.
    fn shade(&self, live: Mask<'a>, io: &mut Io<'a, 'k>) -> Option<Mask<'a>> {
        let stage = self.shaders.stages.fragment.as_ref()?;
        self.count(&[live], 32);
        io.prepare();
        let usage = stage.usage();
        let rows = live | live.shuffle([1, 0, 3, 2]);
        let active = if usage.needs_quads { rows | rows.shuffle([2, 3, 0, 1]) } else { live };
        let invocations = Invocations {
            width: self.lanes.width,
            active,
            live,
            resources: field!(self.lanes.arguments, FragmentArguments, resources),
            keys: self.variant.textures.as_ref(),
        };
        let survivors = stage.emit(self.lanes.b, &invocations, io);
        usage.discards.then_some(survivors)
    }

    fn shade_coarsely(&self, parts: &mut [Pixels<'a, 'k>]) {
        let mut io = parts[0].io.coarse(self.gather(parts, |part| &part.io.coverage));
        let survivors = self.shade(self.gather(parts, |part| &part.coverage).ne(0), &mut io);
        for part in parts {
            part.io.take_outputs(&io);
            part.keep(survivors.map(|survivors| survivors.shuffle(part.lanes.part.fragments())));
        }
    }

    /// The coverage mask of each coarse fragment, from that of each sample of each part.
    fn gather(
        &self,
        parts: &[Pixels<'a, 'k>],
        coverage: for<'p> fn(&'p Pixels<'a, 'k>) -> &'p [Mask<'a>],
    ) -> Int<'a> {
        // Parts whose pixels go to the same lanes are moved there together.
        let (zero, mut groups) = (self.lanes.b.int(0), BTreeMap::new());
        for part in parts {
            let bits = groups.entry(part.lanes.part.fragments()).or_insert(zero);
            for (sample, covered) in coverage(part).iter().enumerate() {
                *bits |= covered.as_int() & part.io.sample_bit(sample);
            }
        }
        let mut mask = zero;
        for (fragments, bits) in groups {
            for (pixel, fragment) in (0..).zip(fragments) {
                let own = self.lanes.in_each_quad([0, 1, 2, 3].map(|lane| -i32::from(lane == fragment)));
                mask |= bits.shuffle([pixel; 4]) & own;
            }
        }
        mask
    }
}

/// The pixels of one part.
struct Pixels<'a, 'k> {
    lanes: &'k Lanes<'a, 'k>,
    io: Io<'a, 'k>,
    /// The samples that are still alive.
    coverage: Vec<Mask<'a>>,
    keeps_shadows: bool,
}

impl<'a, 'k> Pixels<'a, 'k> {
    fn new(
        lanes: &'k Lanes<'a, 'k>,
        prepared: Option<Prepared<'a>>,
        shaders: &'k Shaders,
        keeps_shadows: bool,
    ) -> Self {
        let io = Io::new(
            lanes,
            prepared,
            &shaders.fragment_declarations,
            shaders.varyings(lanes.key.smooth_lines),
        );
        Self { lanes, coverage: io.coverage.clone(), io, keeps_shadows }
    }

    fn live(&self) -> Mask<'a> {
        self.coverage.iter().fold(self.lanes.b.mask(false), |live, &covered| live | covered)
    }

    fn keep(&mut self, survivors: Option<Mask<'a>>) {
        if let Some(survivors) = survivors {
            self.coverage.iter_mut().for_each(|covered| *covered &= survivors);
        }
    }

    fn test(&mut self, write: bool) {
        let tested = self.coverage.clone();
        for (sample, covered) in self.coverage.iter_mut().enumerate() {
            *covered = depth_stencil::test(self.lanes, &self.io, sample, *covered, write);
        }
        if self.keeps_shadows {
            shadows::test(self.lanes, &self.io, [&tested, &self.coverage], write);
        }
    }

    fn apply_sample_mask(&mut self) {
        let Some(mask) = self.io.written(slot::SAMPLE_MASK) else { return };
        for (sample, covered) in self.coverage.iter_mut().enumerate() {
            *covered &= (mask & self.io.sample_bit(sample)).ne(0);
        }
    }

    /// "Multisample Coverage": the share of samples that stays is the nearest to alpha.
    fn apply_alpha(&mut self) {
        let Some(alpha) = self.io.written(3) else { return };
        let kept: Float = alpha.as_float() * self.lanes.key.layout.samples as f32;
        for (sample, covered) in self.coverage.iter_mut().enumerate() {
            let number = self.lanes.sample_id().unwrap_or(self.lanes.b.int(sample as i32));
            *covered &= kept.ge(number.to_float() + 0.5);
        }
    }
}
