//! The depth bounds, stencil and depth tests of one sample.

use jit::{Float, Int, Kind, Mask, Ptr, Wide};
use shader::slot;

use super::field;
use super::interpolate::Io;
use super::lanes::{Lanes, Plane};
use crate::api::{CompareOp, StencilOp, StencilOps};
use crate::layout::{DEPTH, Uniforms};

/// Returns the lanes of `covered` that pass. Attachments change only with `write`.
pub fn test<'a>(
    lanes: &Lanes<'a, '_>,
    io: &Io<'a, '_>,
    sample: usize,
    mut covered: Mask<'a>,
    write: bool,
) -> Mask<'a> {
    let (tests, scale) = (&lanes.key.tests, lanes.key.layout.depth_scale());
    let plane = Plane { attachment: DEPTH, word: 0, sample };
    if tests.depth_bounds {
        let stored = lanes.load(plane);
        let stored = scale.map_or(stored.as_float(), |scale| stored.to_float() / scale);
        let bound = |index: usize| -> Float {
            (field!(lanes.uniforms(), Uniforms, depth_bounds) + 4 * index).load_splat()
        };
        covered &= stored.ge(bound(0)) & stored.le(bound(1));
    }
    let depth = tests.depth.map(|test| {
        let depth = io
            .clamp_depth(io.written(slot::FRAG_DEPTH).map_or_else(|| io.depth(Some(sample)), Int::as_float));
        let new = scale.map_or(depth.as_int(), |scale| (depth * scale).round_to_int());
        let stored = lanes.load(plane);
        let passes = match scale {
            Some(_) => compare(test.compare, new, stored),
            None => compare(test.compare, depth, stored.as_float()),
        };
        (test, new, passes)
    });
    let depth_passes = depth.map_or(lanes.b.mask(true), |(_, _, passes)| passes);
    if let Some(faces) = tests.stencil {
        let (passes, flipped) =
            Stencil { io, uniforms: lanes.uniforms(), faces }.test(lanes.load_stencil(sample), depth_passes);
        if write && tests.writes_stencil() {
            lanes.flip_stencil(sample, flipped & covered.as_int());
        }
        covered &= passes;
    }
    covered &= depth_passes;
    if let Some((_, new, _)) = depth.filter(|(test, ..)| write && test.write) {
        lanes.store(plane, new, covered);
    }
    covered
}

fn compare<'a, K: Kind>(op: CompareOp, new: Wide<'a, K>, stored: Wide<'a, K>) -> Mask<'a> {
    match op {
        CompareOp::Never => new.builder().mask(false),
        CompareOp::Less => new.lt(stored),
        CompareOp::Equal => new.eq(stored),
        CompareOp::LessOrEqual => new.le(stored),
        CompareOp::Greater => new.gt(stored),
        CompareOp::NotEqual => new.ne(stored),
        CompareOp::GreaterOrEqual => new.ge(stored),
        CompareOp::Always => new.builder().mask(true),
    }
}

struct Stencil<'a, 'k> {
    io: &'k Io<'a, 'k>,
    uniforms: Ptr<'a>,
    faces: [StencilOps; 2],
}

impl<'a> Stencil<'a, '_> {
    fn by_face(&self, [front, back]: [Int<'a>; 2]) -> Int<'a> {
        if front.same_as(back) { front } else { self.io.is_front_facing().select(front, back) }
    }

    fn uniform(&self, pair: Ptr<'a>) -> Int<'a> {
        self.by_face([pair.load_splat(), (pair + 4).load_splat()])
    }

    /// The lanes that pass, and the bits that change.
    fn test(&self, stored: Int<'a>, depth_passes: Mask<'a>) -> (Mask<'a>, Int<'a>) {
        let exported = self.io.written(slot::STENCIL_REFERENCE).map(|reference| reference & 0xff);
        let reference = exported.unwrap_or_else(|| self.uniform(field!(self.uniforms, Uniforms, reference)));
        let mask = self.uniform(field!(self.uniforms, Uniforms, compare_mask));
        let passes = self
            .by_face(self.faces.map(|ops| compare(ops.compare, reference & mask, stored & mask).as_int()))
            .as_mask();
        let apply = |op| match op {
            StencilOp::Keep => stored,
            StencilOp::Zero => stored.builder().int(0),
            StencilOp::Replace => reference,
            StencilOp::IncrementAndClamp => (stored + 1).min(0xff),
            StencilOp::DecrementAndClamp => (stored - 1).max(0),
            StencilOp::Invert => !stored,
            StencilOp::IncrementAndWrap => stored + 1,
            StencilOp::DecrementAndWrap => stored - 1,
        };
        let new = self.by_face(self.faces.map(|ops| {
            let tested: Int = depth_passes.select(apply(ops.pass), apply(ops.depth_fail));
            passes.select(tested, apply(ops.fail))
        }));
        (passes, (stored ^ new) & self.uniform(field!(self.uniforms, Uniforms, write_mask)))
    }
}
