//! Fragment code: the operations of "Fragment Operations" in their order, around the shader.

use jit::{Float, LANES, Label, Mask, Scalar, Var};
use runtime::{Compiler, Kernel};
use shader::{Error, Invocations, slot};

use super::interpolate::Io;
use super::lanes::Lanes;
use super::{color, depth_stencil, field};
use crate::layout::{FragmentArguments, FragmentFn, Packing};
use crate::program::{FragmentKey, Shaders, Timing, Variant};

/// The subgroups of one step.
#[inline]
pub fn fragment_width(shaders: &Shaders, packing: Packing) -> usize {
    if packing == Packing::Blocks { 2 } else { shaders.fragment_usage.width.max(1) }
}

pub fn compile_fragment(
    compiler: &Compiler,
    shaders: &Shaders,
    variant: &Variant<FragmentKey>,
    packing: Packing,
) -> Result<Kernel<FragmentFn>, Error> {
    let name = format!("fragment {packing:?}");
    compiler.kernel(&shaders.scope, (&name, variant), |b| {
        let (arguments, width) = (b.argument(0).as_ptr().readonly(), fragment_width(shaders, packing));
        let counts = b.var(b.i64(0));
        let count = field!(arguments, FragmentArguments, count).load_i32();
        b.for_range(0, count, width * LANES / packing.lanes(), |first, next| {
            let lanes = Lanes { b, key: &variant.key, packing, width, arguments, first };
            let io =
                Io::new(&lanes, &shaders.fragment_declarations, shaders.varyings(variant.key.smooth_lines));
            Step { shaders, variant, lanes: &lanes, coverage: io.coverage.clone(), io, counts, next }.emit();
        });
        b.leave(Some(counts.get()));
    })
}

struct Step<'a, 'k> {
    shaders: &'k Shaders,
    variant: &'k Variant<FragmentKey>,
    lanes: &'k Lanes<'a, 'k>,
    io: Io<'a, 'k>,
    /// The samples that are still alive.
    coverage: Vec<Mask<'a>>,
    counts: Var<'a, Scalar<'a>>,
    next: Label,
}

impl<'a> Step<'a, '_> {
    fn emit(mut self) {
        let (key, declarations) = (self.lanes.key, &self.shaders.fragment_declarations);
        if key.tests.any() && key.tests.timing != Timing::Late {
            self.test(key.tests.timing == Timing::Early);
            self.lanes.b.break_if(self.next, self.live().none());
        }
        if declarations.early_fragment_tests {
            self.count(&self.coverage, 0);
        }
        if declarations.post_depth_coverage {
            self.io.coverage = self.coverage.clone();
        }
        self.shade();
        self.apply_sample_mask();
        if key.alpha_to_coverage {
            self.apply_alpha();
        }
        if key.tests.any() && key.tests.timing != Timing::Early {
            self.test(true);
        }
        if !declarations.early_fragment_tests {
            self.count(&self.coverage, 0);
        }
        for (attachment, color) in key.colors.iter().enumerate() {
            color.inspect(|color| color::write(self.lanes, &self.io, attachment, color, &self.coverage));
        }
    }

    fn live(&self) -> Mask<'a> {
        self.coverage.iter().fold(self.lanes.b.mask(false), |live, &covered| live | covered)
    }

    fn test(&mut self, write: bool) {
        for (sample, covered) in self.coverage.iter_mut().enumerate() {
            *covered = depth_stencil::test(self.lanes, &self.io, sample, *covered, write);
        }
    }

    fn count(&self, masks: &[Mask<'a>], shift: u32) {
        for mask in masks.iter().filter(|_| self.lanes.key.counting) {
            let lanes = mask.broadcast(self.lanes.width).bits().count_ones();
            self.counts.set(self.counts.get() + (lanes.zero_extend() << shift));
        }
    }

    fn shade(&mut self) {
        let Some(stage) = &self.shaders.stages.fragment else { return };
        let (b, live) = (self.lanes.b, self.live());
        self.count(&[live], 32);
        self.io.prepare();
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
        let survivors = stage.emit(b, &invocations, &mut self.io);
        if usage.discards {
            self.coverage.iter_mut().for_each(|covered| *covered &= survivors);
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
