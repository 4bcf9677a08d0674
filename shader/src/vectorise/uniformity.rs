//! Classes each value by how it differs between the lanes that are active where it is defined, and
//! each construct by whether lanes part inside it.
//!
//! Values leave a construct only as its results, so a loop's counter stays uniform even when lanes
//! leave the loop at different times.

use jit::LANES;

use crate::SystemValue;
use crate::ir::{Body, End, Function, Inst, Label, Node, Op, Results, Space, Value, descend};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Uniform,
    /// `base + lane * stride`, with a base for each subgroup.
    Affine(i32),
    Varying,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub shape: Shape,
    /// How many low bits of a uniform value, or of an affine one's base, are known to be zero.
    pub low_zeros: u8,
    /// A uniform value that a vector register holds, as floats do.
    pub in_vector: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Flow {
    /// Lanes reach its end at different times, and wait there for each other.
    pub gathers: bool,
    /// Some lanes may break out past its end while others reach it.
    pub leaks: bool,
    pub results: Results,
}

pub struct Uniformity {
    facts: Vec<Option<Fact>>,
    flows: Vec<Flow>,
    used_as_scalar: Vec<bool>,
}

const LANE_BITS: u8 = LANES.ilog2() as u8;

impl Fact {
    pub const VARYING: Fact = Fact { shape: Shape::Varying, low_zeros: 0, in_vector: true };

    pub fn scalar(shape: Shape, low_zeros: u8) -> Fact {
        Fact { shape, low_zeros: low_zeros.min(32), in_vector: false }
    }

    fn of_shape(shape: Shape) -> Fact {
        if shape == Shape::Varying { Fact::VARYING } else { Fact::scalar(shape, 0) }
    }

    /// The stride, unless it is varying.
    pub fn stride(self) -> Option<i32> {
        match self.shape {
            Shape::Uniform => Some(0),
            Shape::Affine(stride) => Some(stride),
            Shape::Varying => None,
        }
    }

    fn join(self, other: Fact) -> Fact {
        let shape = match (self.shape, other.shape) {
            (a, b) if a == b => a,
            _ if self.stride() == Some(0) && other.stride() == Some(0) => Shape::Affine(0),
            _ => Shape::Varying,
        };
        if shape == Shape::Varying {
            return Fact::VARYING;
        }
        let in_vector = shape == Shape::Uniform && (self.in_vector || other.in_vector);
        Fact { shape, low_zeros: self.low_zeros.min(other.low_zeros), in_vector }
    }
}

impl Uniformity {
    /// `system` classes the system values, `Lane` aside.
    pub fn of(function: &Function, width: usize, system: &dyn Fn(SystemValue) -> Fact) -> Uniformity {
        let constant = |index| function.constant(Value(index as u32));
        let count = function.definitions.len();
        let facts = (0..count).map(|index| {
            constant(index).map(|bits| Fact::scalar(Shape::Uniform, bits.trailing_zeros() as u8))
        });
        let flows = vec![Flow::default(); function.label_count as usize];
        let found = Uniformity { facts: facts.collect(), flows, used_as_scalar: vec![false; count] };
        let mut analysis = Analysis { function, width, system, found, open: Vec::new(), changed: true };
        while std::mem::take(&mut analysis.changed) {
            analysis.body(&function.body, Results::default());
        }
        analysis.found
    }

    pub fn fact(&self, value: Value) -> Fact {
        self.facts[value.index()].unwrap_or(Fact::scalar(Shape::Uniform, 0))
    }

    pub fn flow(&self, label: Label) -> Flow {
        self.flows[label.index()]
    }

    /// Whether anything but float arithmetic reads it.
    pub fn is_used_as_scalar(&self, value: Value) -> bool {
        self.used_as_scalar[value.index()]
    }
}

/// Starts from knowing nothing of merges, and widens their facts until none changes.
struct Analysis<'f> {
    function: &'f Function,
    width: usize,
    system: &'f dyn Fn(SystemValue) -> Fact,
    found: Uniformity,
    open: Vec<Label>,
    changed: bool,
}

impl Analysis<'_> {
    fn merge(&mut self, args: &[Value], merges: Results, gathers: bool) {
        for (&arg, merge) in args.iter().zip(merges.iter()) {
            self.found.used_as_scalar[arg.index()] = true;
            let arriving = if gathers { Fact::VARYING } else { self.found.fact(arg) };
            let known = &mut self.found.facts[merge.index()];
            let joined = known.map_or(arriving, |known| known.join(arriving));
            self.changed |= known.replace(joined).is_some_and(|before| before != joined);
        }
    }

    fn body(&mut self, body: &Body, yields_to: Results) {
        for node in &body.nodes {
            match node {
                Node::Inst(id) => self.inst(self.function.inst(*id)),
                _ => descend(|| self.construct(node)),
            }
        }
        match &body.end {
            End::Break(target, args) => self.leave(*target, args),
            end => {
                let flow = self.open.last().map(|&label| self.found.flow(label)).unwrap_or_default();
                self.merge(end.args(), yields_to, flow.gathers && yields_to == flow.results);
            }
        }
    }

    fn leave(&mut self, target: Label, args: &[Value]) {
        let flows = &mut self.found.flows;
        let crossed = self.open.iter().rev().take_while(|&&label| label != target);
        if crossed.clone().any(|label| flows[label.index()].gathers) {
            self.changed |= !std::mem::replace(&mut flows[target.index()].gathers, true);
            crossed.for_each(|label| flows[label.index()].leaks = true);
        }
        let flow = self.found.flow(target);
        self.merge(args, flow.results, flow.gathers);
    }

    fn construct(&mut self, node: &Node) {
        let label = node.label().expect("every construct has a label");
        let mut merges = node.results(self.function);
        self.found.flows[label.index()].results = merges;
        match node {
            Node::If(node) => {
                self.found.used_as_scalar[node.condition.index()] = true;
                self.found.flows[label.index()].gathers =
                    self.found.fact(node.condition).shape != Shape::Uniform;
            }
            Node::Loop(node) => {
                merges = node.parameters;
                self.merge(&node.initial, merges, false);
            }
            _ => {}
        }
        self.open.push(label);
        node.bodies().iter().for_each(|body| self.body(body, merges));
        self.open.pop();
    }

    fn inst(&mut self, inst: &Inst) {
        let fact = self.fact_of(inst);
        for result in inst.results.iter() {
            self.found.facts[result.index()] = Some(fact);
        }
        if !inst.op.computes_float() {
            inst.args.iter().for_each(|arg| self.found.used_as_scalar[arg.index()] = true);
        }
    }

    /// The shape of what is the same throughout each subgroup.
    fn per_subgroup(&self) -> Shape {
        if self.width == 1 { Shape::Uniform } else { Shape::Affine(0) }
    }

    fn fact_of(&self, inst: &Inst) -> Fact {
        let arg = |index: usize| self.found.fact(inst.args[index]);
        let all_uniform = |count: usize| (0..count).all(|index| arg(index).shape == Shape::Uniform);
        let in_vector = Fact { shape: Shape::Uniform, ..Fact::VARYING };
        match inst.op {
            Op::System(SystemValue::Lane) => Fact::scalar(Shape::Affine(1), 32),
            Op::System(value) => (self.system)(value),
            Op::Ballot => Fact::of_shape(self.per_subgroup()),
            Op::Shuffle | Op::Permute(_) if all_uniform(1) => in_vector,
            Op::Shuffle if self.width == 1 && arg(1).shape == Shape::Uniform => in_vector,
            Op::Buffer(_) | Op::Clock | Op::LoadTable(_) if all_uniform(inst.args.len()) => {
                Fact::of_shape(Shape::Uniform)
            }
            Op::Load(access) if all_uniform(inst.args.len() - 1) => match arg(inst.args.len() - 1).shape {
                // A subgroup with no active lane must not follow an unchecked address.
                Shape::Affine(0) if access.space == Space::Physical => Fact::VARYING,
                shape @ (Shape::Uniform | Shape::Affine(0)) => Fact::of_shape(shape),
                _ => Fact::VARYING,
            },
            Op::Image { op, .. } if op.is_shape_query() && all_uniform(inst.args.len()) => in_vector,
            op if op.is_integer() => self.integer(inst),
            op if op.is_arithmetic() && all_uniform(inst.args.len()) => in_vector,
            _ => Fact::VARYING,
        }
    }

    fn integer(&self, inst: &Inst) -> Fact {
        let facts = inst.args.iter().map(|&arg| self.found.fact(arg));
        let (a, b) = (self.found.fact(inst.args[0]), self.found.fact(inst.args[inst.args.len() - 1]));
        let low_zeros = match inst.op {
            Op::IAdd | Op::ISub | Op::Or | Op::SMin | Op::SMax | Op::UMin | Op::UMax => {
                a.low_zeros.min(b.low_zeros)
            }
            Op::IMul => a.low_zeros + b.low_zeros,
            Op::And => a.low_zeros.max(b.low_zeros),
            Op::Shl => a.low_zeros,
            _ => 0,
        };
        if facts.clone().all(|fact| fact.shape == Shape::Uniform) {
            let moves_bits = matches!(inst.op, Op::Select | Op::And | Op::Or | Op::Xor);
            let in_vector = moves_bits && facts.clone().any(|fact| fact.in_vector);
            return Fact { in_vector, ..Fact::scalar(Shape::Uniform, low_zeros) };
        }
        if facts.clone().all(|fact| fact.stride() == Some(0)) {
            return Fact::scalar(Shape::Affine(0), low_zeros);
        }
        let (Some(first), Some(second)) = (a.stride(), b.stride()) else { return Fact::VARYING };
        // Such lanes differ in their low bits alone.
        let counts_lanes = first == 1 && a.low_zeros >= LANE_BITS;
        let lane_mask = LANES as u32 - 1;
        let stride = match (inst.op, self.function.constant(inst.args[inst.args.len() - 1])) {
            (Op::IAdd, _) => first.wrapping_add(second),
            (Op::ISub, _) => first.wrapping_sub(second),
            (Op::IMul, Some(factor)) => first.wrapping_mul(factor as i32),
            (Op::ShrU | Op::ShrS, Some(count)) if counts_lanes && count >= LANE_BITS.into() => 0,
            (Op::And, Some(bits)) if counts_lanes && bits & lane_mask == 0 => 0,
            (Op::And, Some(bits)) if counts_lanes && bits & lane_mask == lane_mask => 1,
            _ => return Fact::VARYING,
        };
        Fact::scalar(if stride == 0 { self.per_subgroup() } else { Shape::Affine(stride) }, low_zeros)
    }
}
