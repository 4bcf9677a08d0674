//! The forms that a shader value takes in lane code, and the ways between them.

use jit::{Int, LANES, Mask, Ptr, Scalar, Scalars};

use super::Vectoriser;
use super::uniformity::Shape;
use crate::ir::Value;

/// At least one form of a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Lanes<'a> {
    /// Each vector's base. All are the same for a uniform value.
    pub bases: Option<Scalars<'a>>,
    /// One part for a uniform value.
    pub vector: Option<Int<'a>>,
    /// A uniform boolean as zero or one, which a branch can fuse with its comparison.
    pub flag: Option<Scalar<'a>>,
}

impl<'a> Lanes<'a> {
    pub fn of_scalar(scalar: Scalar<'a>) -> Self {
        Lanes::of_bases(1, |_| scalar)
    }

    pub fn of_bases(width: usize, base: impl FnMut(usize) -> Scalar<'a>) -> Self {
        Lanes { bases: Some(Scalars::from_fn(width, base)), ..Lanes::default() }
    }

    pub fn of_vector(vector: Int<'a>) -> Self {
        Lanes { vector: Some(vector), ..Lanes::default() }
    }

    pub fn of_flag(flag: Scalar<'a>) -> Self {
        Lanes { flag: Some(flag), ..Lanes::default() }
    }
}

/// A value whose lanes can be read one at a time, by a run-time index.
#[derive(Clone, Copy)]
pub(super) enum Staged<'a> {
    Uniform(Scalar<'a>),
    Row(Ptr<'a>),
}

impl<'a> Staged<'a> {
    pub fn lane(self, lane: Scalar<'a>) -> Scalar<'a> {
        match self {
            Staged::Uniform(scalar) => scalar,
            Staged::Row(row) => row.index(lane, 4).load_i32(),
        }
    }
}

pub(super) fn join_words<'a>(low: Scalar<'a>, high: Scalar<'a>) -> Scalar<'a> {
    high.zero_extend() << 32 | low.zero_extend()
}

pub(super) fn split_words(long: Scalar<'_>) -> [Scalar<'_>; 2] {
    [long.truncate(), (long >> 32).truncate()]
}

impl<'a> Vectoriser<'a, '_> {
    pub(super) fn shape(&self, value: Value) -> Shape {
        self.uniformity.fact(value).shape
    }

    pub(super) fn define(&mut self, value: Value, lanes: Lanes<'a>) {
        self.values[value.index()] = Some(lanes);
    }

    pub(super) fn define_vector(&mut self, value: Value, vector: Int<'a>) {
        let vector = if self.shape(value) == Shape::Uniform { vector.part(0) } else { vector };
        self.define(value, Lanes::of_vector(vector));
    }

    pub(super) fn forms(&self, value: Value) -> Lanes<'a> {
        self.values[value.index()].unwrap_or_else(|| {
            let bits = self.function.constant(value).expect("a definition precedes its uses");
            Lanes::of_scalar(self.b.u32(bits))
        })
    }

    /// A uniform value.
    pub(super) fn scalar(&self, value: Value) -> Scalar<'a> {
        self.base(value, 0)
    }

    /// Lane 0 of one vector.
    pub(super) fn base(&self, value: Value, part: usize) -> Scalar<'a> {
        match self.forms(value) {
            Lanes { bases: Some(bases), .. } => bases.part(part),
            Lanes { flag: Some(flag), .. } => -flag,
            Lanes { vector, .. } => vector.expect("a value has a form").part(part).extract(0),
        }
    }

    /// A uniform boolean, as something that is zero when it is false.
    pub(super) fn condition(&self, value: Value) -> Scalar<'a> {
        match self.forms(value) {
            Lanes { flag: Some(flag), .. } => flag,
            Lanes { bases: None, vector: Some(vector), .. } => vector.as_mask().any(),
            _ => self.scalar(value),
        }
    }

    pub(super) fn vector(&self, value: Value) -> Int<'a> {
        if let Some(bits) = self.function.constant(value) {
            return self.b.uint(bits);
        }
        self.forms(value).vector.unwrap_or_else(|| match self.shape(value) {
            Shape::Affine(stride) => {
                Int::from_fn(self.width, |part| self.base(value, part).splat()) + self.steps(stride)
            }
            Shape::Uniform => self.scalar(value).splat(),
            Shape::Varying => self.in_all_lanes(value),
        })
    }

    /// One lane, counted through all vectors.
    pub(super) fn lane_of(&self, value: Value, lane: usize) -> Scalar<'a> {
        if self.shape(value) == Shape::Uniform {
            self.scalar(value)
        } else {
            self.vector(value).extract(lane)
        }
    }

    pub(super) fn boolean(&self, value: Value) -> Mask<'a> {
        self.vector(value).as_mask()
    }

    /// `lane * stride`, for one vector.
    pub(super) fn steps(&self, stride: i32) -> Int<'a> {
        self.b.ints(std::array::from_fn::<_, LANES, _>(|lane| (lane as i32).wrapping_mul(stride)))
    }

    /// Puts a value, unless it is uniform, into a row of the staging memory.
    pub(super) fn staged(&self, value: Value, row: usize) -> Staged<'a> {
        if self.shape(value) == Shape::Uniform {
            return Staged::Uniform(self.scalar(value));
        }
        self.row(row).store(self.vector(value).broadcast(self.width));
        Staged::Row(self.row(row))
    }

    /// Runs `compute` in each lane of `mask`, and gathers the words that it gives into rows from
    /// `first_row` on. Other lanes get zero.
    pub(super) fn lane_by_lane(
        &self,
        mask: Mask<'a>,
        first_row: usize,
        count: usize,
        compute: impl FnOnce(Scalar<'a>) -> Vec<Scalar<'a>>,
    ) -> Vec<Int<'a>> {
        let rows = (first_row..first_row + count).map(|row| self.row(row));
        rows.clone().for_each(|row| row.store(self.b.int(0).broadcast(self.width)));
        self.b.for_each_bit(mask.broadcast(self.width).bits(), |lane| {
            rows.clone().zip(compute(lane)).for_each(|(row, word)| row.index(lane, 4).store_i32(word));
        });
        rows.map(|row| row.load_wide(self.width)).collect()
    }
}
