//! Decides what is outer code, and which labels are deferred.

use crate::SystemValue;
use crate::ir::{
    Block, Body, Effect, End, Function, If, Inst, Label, Node, Op, Results, Value, Values, descend,
};

/// Rewrites each `if` that holds a barrier as two blocks, so that invocations only ever part at breaks.
pub fn without_outer_ifs(function: &Function) -> Function {
    let mut function = function.clone();
    let mut body = std::mem::take(&mut function.body);
    rewrite_ifs(&mut function, &mut body);
    function.body = body;
    function
}

/// Returns whether the body holds a barrier.
fn rewrite_ifs(function: &mut Function, body: &mut Body) -> bool {
    let mut any = false;
    for node in &mut body.nodes {
        let mut holds_barrier = matches!(node, Node::Inst(id) if function.inst(*id).op == Op::Barrier);
        for inner in node.bodies_mut() {
            holds_barrier |= descend(|| rewrite_ifs(function, inner));
        }
        if let (Node::If(branch), true) = (&mut *node, holds_barrier) {
            *node = as_blocks(function, branch);
        }
        any |= holds_barrier;
    }
    any
}

fn as_blocks(function: &mut Function, node: &mut If) -> Node {
    let [test, skip] = [0, 1].map(|index| Label(function.label_count + index));
    function.label_count += 2;
    let [mut then, mut otherwise] = std::mem::take(&mut node.arms);
    let arms = [End::Yield(Values::new()), End::Break(skip, Values::new())]
        .map(|end| Body { nodes: Vec::new(), end });
    let none = Results::default();
    then.nodes
        .insert(0, Node::If(Box::new(If { label: test, condition: node.condition, arms, results: none })));
    if let End::Yield(args) = &mut then.end {
        then.end = End::Break(node.label, std::mem::take(args));
    }
    otherwise
        .nodes
        .insert(0, Node::Block(Box::new(Block { is_phase: false, label: skip, body: then, results: none })));
    Node::Block(Box::new(Block {
        is_phase: false,
        label: node.label,
        body: otherwise,
        results: node.results,
    }))
}

#[derive(Clone, Default)]
struct Construct {
    results: Results,
    holds_barrier: bool,
    /// It stands in a phase.
    inner: bool,
    deferred: bool,
}

pub struct Plan {
    constructs: Vec<Construct>,
    /// Whether each value may differ between invocations, or is made in a phase.
    inner_values: Vec<bool>,
    /// The constructs around the position.
    open: Vec<Label>,
    changed: bool,
}

impl Plan {
    /// Starts from everything being outer, and retreats until that is consistent.
    pub fn of(function: &Function) -> Plan {
        let mut plan = Plan {
            constructs: vec![Construct::default(); function.label_count as usize],
            inner_values: vec![false; function.definitions.len()],
            open: Vec::new(),
            changed: true,
        };
        plan.survey(function, &function.body);
        while std::mem::take(&mut plan.changed) {
            plan.body(function, &function.body, Results::default(), false);
        }
        plan
    }

    pub fn is_outer(&self, value: Value) -> bool {
        !self.inner_values[value.index()]
    }

    pub fn is_outer_construct(&self, label: Label) -> bool {
        !self.constructs[label.index()].inner
    }

    pub fn is_deferred(&self, label: Label) -> bool {
        self.constructs[label.index()].deferred
    }

    pub fn defers_any(&self) -> bool {
        self.constructs.iter().any(|construct| construct.deferred)
    }

    pub fn results(&self, label: Label) -> Results {
        self.constructs[label.index()].results
    }

    /// Notes each construct's results and barriers. Returns whether the body holds a barrier.
    fn survey(&mut self, function: &Function, body: &Body) -> bool {
        let mut any = false;
        for node in &body.nodes {
            let mut holds_barrier = matches!(node, Node::Inst(id) if function.inst(*id).op == Op::Barrier);
            for inner in node.bodies() {
                holds_barrier |= descend(|| self.survey(function, inner));
            }
            if let Some(label) = node.label() {
                let results = node.results(function);
                self.constructs[label.index()] = Construct { results, holds_barrier, ..Construct::default() };
            }
            any |= holds_barrier;
        }
        any
    }

    fn make_inner(&mut self, values: impl Iterator<Item = Value>) {
        for value in values {
            self.changed |= !std::mem::replace(&mut self.inner_values[value.index()], true);
        }
    }

    fn merge(&mut self, args: &[Value], merges: Results) {
        for (&arg, merge) in args.iter().zip(merges.iter()) {
            if !self.is_outer(arg) {
                self.make_inner([merge].into_iter());
            }
        }
    }

    fn is_common(&self, inst: &Inst) -> bool {
        let per_invocation =
            |value| !matches!(value, SystemValue::WorkgroupId(_) | SystemValue::NumWorkgroups(_));
        inst.op.effect() == Effect::Pure
            && !matches!(inst.op, Op::System(value) if per_invocation(value))
            && inst.args.iter().all(|&arg| self.is_outer(arg))
    }

    /// Returns whether the body needs a phase.
    fn body(&mut self, function: &Function, body: &Body, yields_to: Results, in_phase: bool) -> bool {
        let mut needs_phase = false;
        for node in &body.nodes {
            let inner = match node {
                Node::Inst(id) => in_phase || !self.is_common(function.inst(*id)),
                _ => descend(|| self.construct(function, node, in_phase)),
            };
            if inner {
                self.make_inner(node.results(function).iter());
            }
            needs_phase |= inner;
        }
        match &body.end {
            End::Break(target, args) => {
                self.merge(args, self.results(*target));
                let mut crossed = self.open.iter().rev().take_while(|&label| label != target);
                if self.is_outer_construct(*target)
                    && (in_phase || crossed.any(|&label| self.is_deferred(label)))
                {
                    self.changed |= !std::mem::replace(&mut self.constructs[target.index()].deferred, true);
                    self.make_inner(self.results(*target).iter());
                }
            }
            end => self.merge(end.args(), yields_to),
        }
        needs_phase
    }

    /// Returns whether the construct stands in a phase.
    fn construct(&mut self, function: &Function, node: &Node, in_phase: bool) -> bool {
        let label = node.label().expect("every construct has a label");
        let was_inner = in_phase || !self.is_outer_construct(label);
        let (mut merges, mut needs_phase) = (self.results(label), was_inner);
        match node {
            Node::If(node) => needs_phase |= !self.is_outer(node.condition),
            Node::Loop(node) => {
                merges = node.parameters;
                self.merge(&node.initial, merges);
                if was_inner {
                    self.make_inner(merges.iter());
                }
            }
            _ => {}
        }
        self.open.push(label);
        for body in node.bodies() {
            needs_phase |= self.body(function, body, merges, was_inner);
        }
        self.open.pop();
        let construct = &mut self.constructs[label.index()];
        if needs_phase && !construct.holds_barrier && !construct.inner {
            (construct.inner, construct.deferred, self.changed) = (true, false, true);
        }
        construct.inner
    }
}
