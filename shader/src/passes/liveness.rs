//! Finds the values and nodes that can affect what a shader writes.

use crate::diagnose::polled_site;
use crate::ir::{Body, Effect, End, Function, Inst, Label, Node, Op, Results, Value, descend};

pub struct Liveness<'f> {
    function: &'f Function,
    values: Vec<bool>,
    nodes: Vec<bool>,
    loaded_locals: Vec<bool>,
    /// The results of each block and loop.
    results: Vec<Results>,
    /// Whether a mark was made that an earlier part of the walk may have needed.
    changed: bool,
}

impl<'f> Liveness<'f> {
    pub fn of(function: &'f Function) -> Self {
        let labels = function.label_count as usize;
        let mut liveness = Liveness {
            function,
            values: vec![false; function.definitions.len()],
            nodes: vec![false; labels],
            loaded_locals: vec![false; function.locals.len()],
            results: vec![Results::default(); labels],
            changed: true,
        };
        while std::mem::take(&mut liveness.changed) {
            liveness.body(&function.body, Results::default());
        }
        liveness
    }

    pub fn value(&self, value: Value) -> bool {
        self.values[value.index()]
    }

    pub fn node(&self, label: Label) -> bool {
        self.nodes[label.index()]
    }

    pub fn inst(&self, inst: &Inst) -> bool {
        match inst.op {
            Op::StoreLocal(local) => self.loaded_locals[local.index()],
            op => inst.results.iter().any(|result| self.value(result)) || op.effect() == Effect::Writes,
        }
    }

    /// The members of `args` that feed the live ones among `merges`.
    pub fn feeding<'s>(&'s self, args: &'s [Value], merges: Results) -> impl Iterator<Item = Value> + 's {
        args.iter().zip(merges.iter()).filter(|&(_, merge)| self.value(merge)).map(|(&arg, _)| arg)
    }

    pub fn results(&self, label: Label) -> Results {
        self.results[label.index()]
    }

    fn mark_feeding(&mut self, args: &[Value], merges: Results) {
        for (arg, merge) in args.iter().zip(merges.iter()) {
            self.values[arg.index()] |= self.values[merge.index()];
        }
    }

    /// Walks a body backwards. Returns whether it does anything that is needed, besides yielding.
    fn body(&mut self, body: &Body, yields_to: Results) -> bool {
        let mut needed = match &body.end {
            End::Yield(args) => {
                self.mark_feeding(args, yields_to);
                false
            }
            End::Break(label, args) => {
                self.mark_feeding(args, self.results(*label));
                self.node(*label)
            }
            End::Unreachable => false,
        };
        for node in body.nodes.iter().rev() {
            needed |= match node {
                Node::Inst(id) => self.visit_inst(self.function.inst(*id)),
                _ => descend(|| self.construct(node)),
            };
        }
        needed
    }

    fn visit_inst(&mut self, inst: &Inst) -> bool {
        if !self.inst(inst) {
            return false;
        }
        if let Op::LoadLocal(local) = inst.op {
            self.changed |= !std::mem::replace(&mut self.loaded_locals[local.index()], true);
        }
        for arg in &inst.args {
            self.values[arg.index()] = true;
        }
        true
    }

    fn construct(&mut self, node: &Node) -> bool {
        let label = node.label().expect("every construct has a label");
        let results = node.results(self.function);
        self.results[label.index()] = results;
        self.nodes[label.index()] |= results.iter().any(|result| self.value(result));
        let yields_to = if let Node::Loop(node) = node { node.parameters } else { results };
        let live_count = |this: &Self| yields_to.iter().filter(|&merge| this.value(merge)).count();
        let live_before = live_count(self);
        // A loop that may never end is kept for the watchdog to find, even if it does nothing.
        let mut needed = matches!(node, Node::Loop(node) if polled_site(self.function, node).is_some());
        for body in node.bodies() {
            needed |= self.body(body, yields_to);
        }
        // Breaks and yields were visited before it was known that they matter.
        self.changed |=
            live_count(self) != live_before || needed && !self.node(label) && !matches!(node, Node::If(_));
        self.nodes[label.index()] |= needed;
        match node {
            Node::If(node) => self.values[node.condition.index()] |= self.nodes[label.index()],
            Node::Loop(node) => self.mark_feeding(&node.initial, node.parameters),
            _ => {}
        }
        self.node(label)
    }
}
