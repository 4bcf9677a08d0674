//! Varying integers whose lanes lie at known distances from their subgroup's first.
//!
//! Indices such as `id % 4`, `id / 2 ^ 1` and `(8 * id + k) & 31` are not affine, and yet the same in every subgroup
//! but for a base. So, like affine values, they are computed in scalars for the first lane alone, and become vectors
//! only where that is needed.
//!
//! Where the distances depend on the low bits of something unknown, those are *guessed* to be zeros, as they are in
//! aligned rows and tiles. The bits that should be zeros are gathered in a *doubt*, which an access tests.

use jit::{Int, LANES, Scalar};
use rustc_hash::FxHashMap;

use super::Vectoriser;
use super::arithmetic::{integer, scalar};
use super::lanes::Lanes;
use super::uniformity::{Shape, Uniformity};
use crate::SystemValue;
use crate::ir::{self, End, Function, Inst, Loop, Node, Op, Results, Value};

/// A guess about more bits would seldom hold.
const MOST_GUESSED_BITS: u32 = 7;
/// The most instructions that are repeated to make a vector of a guessed value.
const MOST_REPEATED: u32 = 24;

/// Each lane's distance from the first.
pub(super) type Steps = [i32; LANES];

/// A value's lanes are `lanes` plus an unknown that the subgroup shares, of which the last `zeros` bits are zeros.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    lanes: [u32; LANES],
    zeros: u32,
    /// The bits of the first operand's unknown that are guessed to be zeros, and that operand's `lanes[0]`.
    guess: (u32, u32),
    /// How many instructions lead to it from values that need no guess.
    guessed_insts: u32,
}

impl Pattern {
    fn affine(first: u32, stride: i32, zeros: u32) -> Pattern {
        let lanes = std::array::from_fn(|lane| (lane as u32).wrapping_mul(stride as u32).wrapping_add(first));
        Pattern { lanes, zeros, guess: (0, 0), guessed_insts: 0 }
    }

    fn constant(bits: u32) -> Pattern {
        Pattern::affine(bits, 0, u32::BITS)
    }

    pub fn steps(&self) -> Steps {
        self.lanes.map(|lane| lane.wrapping_sub(self.lanes[0]) as i32)
    }

    pub fn is_certain(&self) -> bool {
        self.guessed_insts == 0
    }

    fn is_known(&self) -> bool {
        self.zeros == u32::BITS
    }

    /// `may_wrap` unless all lanes of `self` are known to be non-negative.
    fn combine(self, op: Op, other: Pattern, may_wrap: bool) -> Option<Pattern> {
        const TOP: u32 = 3 << 30;
        let constant = (other.is_known() && other.steps() == [0; LANES]).then_some(other.lanes[0]);
        // An unknown with this many zeros carries into all lanes or none, so operations on bits treat the two apart.
        let apart =
            u32::BITS - self.lanes.iter().fold(0, |all, lane| all | lane ^ self.lanes[0]).leading_zeros();
        // The zeros that the unknown needs, its other bits that must be zeros, and the zeros that the result has.
        let (needed, high, zeros) = match (op, constant) {
            _ if self.is_known() && other.is_known() => (0, 0, u32::BITS),
            (Op::IAdd | Op::ISub, _) => (0, 0, self.zeros.min(other.zeros)),
            (Op::IMul, Some(factor)) => (0, 0, u32::BITS.min(self.zeros + factor.trailing_zeros())),
            (Op::And | Op::Or | Op::Xor, Some(mask)) => {
                // Above these bits the mask keeps, clears, sets or negates all, which commutes with a sum.
                let needed = apart.min(u32::BITS - mask.leading_zeros().max(mask.leading_ones()));
                let unknown = u32::MAX << needed.max(self.zeros);
                (needed, 0, if op == Op::And { unknown & mask } else { unknown }.trailing_zeros())
            }
            (Op::ShrU | Op::ShrS, Some(count @ ..32)) if apart <= count.max(self.zeros) => {
                (apart, 0, self.zeros.saturating_sub(count))
            }
            // A multiple of the divisor may be divided by itself, unless the sum wraps in some lanes.
            (Op::ShrU | Op::ShrS, Some(count @ ..32)) if self.lanes.iter().all(|lane| lane & TOP == 0) => {
                (count, if may_wrap { TOP } else { 0 }, self.zeros.saturating_sub(count))
            }
            _ => return None,
        };
        let guessed = high | if needed > self.zeros { (1 << needed) - 1 } else { 0 };
        let earlier = self.guessed_insts + other.guessed_insts;
        let guessed_insts = earlier + u32::from(earlier > 0 || guessed != 0);
        (needed <= self.zeros + MOST_GUESSED_BITS && guessed_insts <= MOST_REPEATED).then(|| {
            let lane = |lane: usize| {
                ir::evaluate(op, &[self.lanes[lane], other.lanes[lane]]).expect("integers fold")
            };
            Pattern {
                lanes: std::array::from_fn(lane),
                zeros,
                guess: (guessed, self.lanes[0]),
                guessed_insts,
            }
        })
    }
}

/// The patterns of the values that have one, and that differ within a subgroup.
pub(super) fn find(
    function: &Function,
    uniformity: &Uniformity,
    workgroup_size: [u32; 3],
) -> FxHashMap<Value, Pattern> {
    let mut finder = Finder { function, uniformity, workgroup_size, found: FxHashMap::default() };
    let is_scattered = |inst: &Inst| match inst.op {
        Op::Load(access) | Op::Store(access) => {
            uniformity.fact(inst.args[access.space.address_words() - 1]).shape == Shape::Varying
        }
        _ => false,
    };
    if function.insts.iter().any(is_scattered) {
        function.body.walk(&mut |node| match node {
            Node::Inst(id) => finder.inst(function.inst(*id)),
            Node::Loop(node) => finder.counters(node),
            _ => {}
        });
    }
    finder.found
}

struct Finder<'f> {
    function: &'f Function,
    uniformity: &'f Uniformity,
    workgroup_size: [u32; 3],
    found: FxHashMap<Value, Pattern>,
}

impl Finder<'_> {
    fn pattern(&self, value: Value) -> Option<Pattern> {
        let fact = self.uniformity.fact(value);
        let affine = || Some(Pattern::affine(0, fact.stride()?, fact.low_zeros.into()));
        self.function
            .constant(value)
            .map(Pattern::constant)
            .or(self.found.get(&value).copied())
            .or_else(affine)
    }

    fn inst(&mut self, inst: &Inst) {
        let Some(result) = inst.results.iter().next() else { return };
        let stride = self.uniformity.fact(result).stride();
        let pattern = match (inst.op, &inst.args[..]) {
            _ if stride == Some(0) => None,
            (Op::System(SystemValue::LocalInvocationId(axis)), _) if stride.is_none() => {
                self.local_id(axis.into())
            }
            (op, &[a, b]) if op.is_integer() => {
                let may_wrap = !self.function.known_bits(a).is_non_negative();
                self.pattern(a).and_then(|a| a.combine(op, self.pattern(b)?, may_wrap))
            }
            _ => None,
        };
        if let Some(pattern) = pattern.filter(|pattern| pattern.is_certain() || stride.is_none()) {
            self.found.insert(result, pattern);
        }
    }

    fn local_id(&self, axis: usize) -> Option<Pattern> {
        let (period, size) = (self.workgroup_size[..axis].iter().product::<u32>(), self.workgroup_size[axis]);
        if !(period.is_power_of_two() && size.is_power_of_two()) {
            return None;
        }
        let quotient =
            Pattern::affine(0, 1, LANES.ilog2()).combine(Op::ShrU, Pattern::constant(period.ilog2()), false);
        quotient?.combine(Op::And, Pattern::constant(size - 1), false)
    }

    /// A parameter keeps its first pattern if all its lanes take the same step.
    fn counters(&mut self, node: &Loop) {
        let End::Yield(next) = &node.body.end else { return };
        for ((parameter, &first), &next) in node.parameters.iter().zip(&node.initial).zip(next) {
            let Some(sum) = self.function.producer(next).filter(|inst| inst.op == Op::IAdd) else { continue };
            let Some(own) = sum.args.iter().position(|&arg| arg == parameter) else { continue };
            let step = self.uniformity.fact(sum.args[1 - own]);
            if let (Some(first), Some(0)) = (self.pattern(first), step.stride())
                && (first.is_certain() || self.uniformity.fact(parameter).shape == Shape::Varying)
            {
                self.found
                    .insert(parameter, Pattern { zeros: first.zeros.min(step.low_zeros.into()), ..first });
            }
        }
        self.final_counts(node);
    }

    /// Lanes that may leave a loop at different times mostly leave it together, and so with the same count.
    fn final_counts(&mut self, node: &Loop) {
        for body in node.body.nodes.iter().flat_map(Node::bodies) {
            let End::Break(label, args) = &body.end else { continue };
            for (result, &arg) in node.results.iter().zip(args).filter(|_| *label == node.label) {
                let is_count = node.parameters.contains(arg)
                    && self.pattern(arg).is_some_and(|count| count.steps() == [0; LANES]);
                if is_count && self.uniformity.fact(result).shape == Shape::Varying {
                    self.found.insert(result, Pattern { guessed_insts: 1, ..Pattern::affine(0, 0, 0) });
                }
            }
        }
    }
}

impl<'a> Vectoriser<'a, '_> {
    /// Defines the varying result of an instruction of two operands by its first lanes.
    pub(super) fn in_first_lanes(&mut self, inst: &Inst, pattern: Pattern) {
        let (result, args) = (inst.results.get(0), [inst.args[0], inst.args[1]]);
        if !pattern.is_certain() {
            let (guessed, first) = pattern.guess;
            let own = (0..self.width)
                .filter(|_| guessed != 0)
                .map(|part| (self.base(args[0], part) - first) & guessed);
            let doubt = own.fold(self.doubt(args[0]) | self.doubt(args[1]), |all, doubt| all | doubt);
            self.doubts.insert(result, doubt);
        }
        let base = |part| match pattern.is_known() && pattern.is_certain() {
            true => self.b.u32(pattern.lanes[0]),
            false => scalar(inst.op, &args.map(|arg| self.base(arg, part))),
        };
        self.define(result, Lanes::of_bases(self.width, base));
    }

    /// Hands the doubts about a loop's first values on to its parameters.
    pub(super) fn doubt_parameters(&mut self, node: &Loop) {
        for (parameter, first) in node.parameters.iter().zip(&node.initial) {
            if let Some(&doubt) = self.doubts.get(first).filter(|_| self.patterns.contains_key(&parameter)) {
                self.doubts.insert(parameter, doubt);
            }
        }
    }

    /// Tests the guess that a construct's results are the same in all lanes, active or not.
    pub(super) fn doubt_results(&mut self, results: Results) {
        for result in results.iter().filter(|result| self.patterns.contains_key(result)) {
            let lanes = self.vector(result);
            self.doubts.insert(result, lanes.eq(lanes.permute(self.b.int(0))).all().eq(0));
        }
    }

    /// Zero if the value's lanes follow its pattern.
    pub(super) fn doubt(&self, value: Value) -> Scalar<'a> {
        self.doubts.get(&value).copied().unwrap_or_else(|| self.b.i32(0))
    }

    /// All lanes of a value that [`Self::in_first_lanes`] has defined.
    pub(super) fn in_all_lanes(&self, value: Value) -> Int<'a> {
        let pattern = self.patterns[&value];
        match self.function.producer(value).filter(|_| !pattern.is_certain()) {
            Some(Inst { op, args, .. }) => {
                integer(*op, &[self.vector(args[0]), self.vector(args[1])], self.function.constant(args[1]))
            }
            None => {
                Int::from_fn(self.width, |part| self.base(value, part).splat()) + self.b.ints(pattern.steps())
            }
        }
    }
}
