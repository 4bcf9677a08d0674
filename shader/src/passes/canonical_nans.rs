//! Drops the `Canonical` marks on floats that no arithmetic can have made, so that moves keep their bits.

use crate::ir::{Body, DoubleOp, End, Function, Inst, Node, Op, Results, Space, Value, descend};

pub fn run(function: &mut Function) {
    let is_mark = |inst: &Inst| matches!(inst.op, Op::Canonical | Op::Double(DoubleOp::Canonical));
    if !function.insts.iter().any(is_mark) {
        return;
    }
    let mut flow = Flow {
        function,
        computed: vec![false; function.definitions.len()],
        in_memory: vec![false; function.locals.len() + 1],
        results: vec![Results::default(); function.label_count as usize],
        changed: true,
    };
    while std::mem::take(&mut flow.changed) {
        flow.body(&function.body, Results::default());
    }
    let computed = flow.computed;
    let mut moved: Vec<Value> = (0..function.definitions.len() as u32).map(Value).collect();
    let mut needless = vec![false; function.insts.len()];
    // The arena is in program order, so a mark's operand is settled before the mark.
    for (inst, needless) in function.insts.iter_mut().zip(&mut needless) {
        substitute(&mut inst.args, &moved);
        *needless = is_mark(inst) && !inst.args.iter().any(|arg| computed[arg.index()]);
        if *needless {
            inst.results.iter().zip(&inst.args).for_each(|(result, &arg)| moved[result.index()] = arg);
        }
    }
    remove(&mut function.body, &needless, &moved);
}

fn substitute(values: &mut [Value], moved: &[Value]) {
    values.iter_mut().for_each(|value| *value = moved[value.index()]);
}

fn remove(body: &mut Body, needless: &[bool], moved: &[Value]) {
    body.nodes.retain(|node| !matches!(node, Node::Inst(id) if needless[id.index()]));
    for node in &mut body.nodes {
        match node {
            Node::If(node) => node.condition = moved[node.condition.index()],
            Node::Loop(node) => substitute(&mut node.initial, moved),
            _ => {}
        }
        node.bodies_mut().iter_mut().for_each(|inner| descend(|| remove(inner, needless, moved)));
    }
    if let End::Yield(args) | End::Break(_, args) = &mut body.end {
        substitute(args, moved);
    }
}

/// Follows computed floats through moves.
struct Flow<'f> {
    function: &'f Function,
    computed: Vec<bool>,
    /// Whether each local may hold one, and lastly workgroup memory.
    in_memory: Vec<bool>,
    results: Vec<Results>,
    changed: bool,
}

impl Flow<'_> {
    fn merge(&mut self, args: &[Value], merges: Results) {
        for (arg, merge) in args.iter().zip(merges.iter()) {
            if self.computed[arg.index()] {
                self.changed |= !std::mem::replace(&mut self.computed[merge.index()], true);
            }
        }
    }

    fn body(&mut self, body: &Body, yields_to: Results) {
        for node in &body.nodes {
            let mut merges = node.results(self.function);
            if let Some(label) = node.label() {
                self.results[label.index()] = merges;
            }
            match node {
                Node::Inst(id) => self.inst(self.function.inst(*id)),
                Node::Loop(node) => {
                    self.merge(&node.initial, node.parameters);
                    merges = node.parameters;
                }
                _ => {}
            }
            node.bodies().iter().for_each(|inner| descend(|| self.body(inner, merges)));
        }
        let merges =
            if let End::Break(label, _) = body.end { self.results[label.index()] } else { yields_to };
        self.merge(body.end.args(), merges);
    }

    fn inst(&mut self, inst: &Inst) {
        let from_operand = inst.args.iter().any(|arg| self.computed[arg.index()]);
        let memory = match inst.op {
            Op::LoadLocal(local) | Op::StoreLocal(local) => Some(local.index()),
            Op::Load(access) | Op::Store(access) if access.space == Space::Workgroup => {
                Some(self.in_memory.len() - 1)
            }
            _ => None,
        };
        if let Some(place) = memory.filter(|_| from_operand) {
            self.changed |= !std::mem::replace(&mut self.in_memory[place], true);
        }
        let computed = match inst.op {
            // Selects on constants become `And` and `Or`.
            Op::Select | Op::And | Op::Or | Op::Shuffle | Op::Permute(_) => from_operand,
            Op::Image { op, .. } => op.uses_sampler(),
            Op::Input(_) | Op::Interpolate(..) | Op::ReadPort(_) => true,
            op => op.computes_float() || memory.is_some_and(|place| self.in_memory[place]),
        };
        inst.results.iter().for_each(|result| self.computed[result.index()] = computed);
    }
}
