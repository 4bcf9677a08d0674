//! The stencil test in the form that runs before shading, on a byte for each sample.

use crate::api::{CompareOp, StencilFace, StencilOp};
use crate::simd::{Ints, Isa};

/// The test and the operations of one face.
#[derive(Clone, Copy, Debug)]
pub struct EarlyStencil {
    compare: CompareOp,
    compare_mask: u32,
    /// Less the bits that are not compared.
    reference: u32,
    write_mask: u32,
    /// For samples that fail, that fail the depth test, and that pass both. Absent if they keep their value.
    updates: [Option<Update>; 3],
}

/// Any operation, as `(stored & keep ^ flip) + step`, which wraps, and then `+ up - down`, which saturate.
#[derive(Clone, Copy, Debug, Default)]
struct Update {
    keep: u32,
    flip: u32,
    step: u32,
    up: u32,
    down: u32,
}

/// Each constant fills a word, from which one load spreads it over a vector.
const fn repeated(byte: u8) -> u32 {
    u32::from_le_bytes([byte; 4])
}

#[inline(always)]
fn splat<I: Isa>(word: u32) -> Ints<I> {
    Ints::splat(word as i32)
}

impl Update {
    fn new(op: StencilOp, reference: u8) -> Option<Self> {
        let (zero, same) = (Self::default(), Self { keep: u32::MAX, ..Self::default() });
        Some(match op {
            StencilOp::Keep => return None,
            StencilOp::Zero => zero,
            StencilOp::Replace => Self { flip: repeated(reference), ..zero },
            StencilOp::IncrementAndClamp => Self { up: repeated(1), ..same },
            StencilOp::DecrementAndClamp => Self { down: repeated(1), ..same },
            StencilOp::Invert => Self { flip: u32::MAX, ..same },
            StencilOp::IncrementAndWrap => Self { step: repeated(1), ..same },
            StencilOp::DecrementAndWrap => Self { step: u32::MAX, ..same },
        })
    }
}

/// The bits that an operation changes in some of 32 samples.
#[inline(always)]
fn flipped<I: Isa>(update: &Option<Update>, stored: Ints<I>, samples: u32) -> Ints<I> {
    let Some(Update { keep, flip, step, up, down }) = *update else { return splat(0) };
    let wrapped = (stored & splat(keep) ^ splat(flip)).add_bytes(splat(step));
    let new = wrapped.saturating_add_bytes(splat(up)).saturating_sub_bytes(splat(down));
    (stored ^ new) & Ints::bytes_of_bits(samples)
}

impl EarlyStencil {
    pub fn new(StencilFace { ops, compare_mask, write_mask, reference }: StencilFace) -> Self {
        Self {
            compare: ops.compare,
            compare_mask: repeated(compare_mask),
            reference: repeated(reference & compare_mask),
            write_mask: repeated(write_mask),
            updates: [ops.fail, ops.depth_fail, ops.pass].map(|op| Update::new(op, reference)),
        }
    }

    /// A bit for each of 32 samples that passes.
    #[inline(always)]
    pub fn test<I: Isa>(&self, stored: Ints<I>) -> u32 {
        if self.compare == CompareOp::Always {
            return u32::MAX;
        }
        let (stored, reference) = (stored & splat(self.compare_mask), splat(self.reference));
        let equal = reference.eq_bytes(stored).byte_signs();
        let at_most = reference.saturating_sub_bytes(stored).eq_bytes(splat(0)).byte_signs();
        // Vulkan's numbers of the comparisons have a bit each for less, equal and greater.
        let accepts = |bit: u32| 0u32.wrapping_sub(self.compare as u32 >> bit & 1);
        at_most & !equal & accepts(0) | equal & accepts(1) | !at_most & accepts(2)
    }

    /// The new values of 32 samples. Of those that are `covered`, some passed this test, and some both tests.
    #[inline(always)]
    pub fn update<I: Isa>(&self, stored: Ints<I>, [covered, passed, both]: [u32; 3]) -> Ints<I> {
        let [fail, depth_fail, pass] = &self.updates;
        let changes = flipped(fail, stored, covered & !passed)
            | flipped(depth_fail, stored, passed & !both)
            | flipped(pass, stored, both);
        stored ^ changes & splat(self.write_mask)
    }
}
