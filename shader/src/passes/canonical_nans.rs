//! Settles where NaNs get their one pattern, so that moves keep their bits.
//!
//! A `Canonical` mark is dropped if no arithmetic can have made its operand. If the operand may be
//! computed or may be an integer's bits, the mark moves back to the arithmetic.

use sampling::TexelClass;

use crate::ir::{
    Body, Definition, DoubleOp, Edges, End, Function, Inst, InstId, KnownBits, MatrixOp, Node, Op, Results,
    Space, Value, descend,
};
use crate::{Declarations, StageKind, SystemValue};

/// With `keep_all`, floats from memory count as an integer's bits too. Code that is not optimised needs that, since
/// its variables mix values that never meet at run time.
pub fn run(function: &mut Function, declarations: &Declarations, keep_all: bool) {
    let is_mark = |op| matches!(op, Op::Canonical | Op::Double(DoubleOp::Canonical));
    if !function.insts.iter().any(|inst| is_mark(inst.op) || inst.op == Op::FromBits) {
        return;
    }
    let computes = |op: Op| match op {
        Op::Image { op, .. } => op.uses_sampler() && op.class == TexelClass::Float,
        Op::Input(slot) => declarations.kind == StageKind::Fragment && !declarations.flat.contains(slot),
        Op::Interpolate(..) | Op::System(SystemValue::FragCoord(2 | 3)) => true,
        Op::Matrix(MatrixOp::MulAdd(product)) => product.is_float(),
        op => op.computes_float(),
    };
    let moves = Moves::of(function);
    let made_by = |wanted: &dyn Fn(Op) -> bool| -> Vec<Value> {
        function.insts.iter().filter(|inst| wanted(inst.op)).flat_map(|inst| inst.results.iter()).collect()
    };
    let values = (0..function.definitions.len() as u32).map(Value);
    let odd_nans = values.clone().filter(|&value| function.constant(value).is_some_and(is_odd_nan));
    let computed = reach(&moves.onward, made_by(&computes));
    let raw = reach(&moves.onward, made_by(&|op| keep_all || op == Op::FromBits).into_iter().chain(odd_nans));
    let has = |inst: &Inst, set: &[bool]| inst.args.iter().any(|arg| set[arg.index()]);
    let mixed =
        function.insts.iter().filter(|inst| is_mark(inst.op) && has(inst, &computed) && has(inst, &raw));
    let wanted = reach(&moves.backward, mixed.flat_map(|inst| inst.args.iter().copied()));

    let mut fates = vec![Fate::Stays; function.insts.len()];
    let mut moved: Vec<Value> = values.collect();
    // The arena is in program order, so an operand is settled before its use.
    for (index, fate) in fates.iter_mut().enumerate() {
        let inst = &mut function.insts[index];
        let (op, results) = (inst.op, inst.results);
        let is_needless = op == Op::FromBits || is_mark(op) && (!has(inst, &computed) || has(inst, &raw));
        substitute(&mut inst.args, &moved);
        if is_needless {
            *fate = Fate::Goes;
            results.iter().zip(&inst.args).for_each(|(result, &arg)| moved[result.index()] = arg);
        } else if computes(op) && results.iter().any(|result| wanted[result.index()]) {
            *fate = Fate::Marked(mark_results(function, op, results, &mut moved));
        }
    }
    edit(&mut function.body, &fates, &moved);
}

fn is_odd_nan(bits: u32) -> bool {
    f32::from_bits(bits).is_nan() && bits != f32::NAN.to_bits()
}

#[derive(Clone)]
enum Fate {
    Stays,
    Goes,
    /// These instructions follow it.
    Marked(std::ops::Range<u32>),
}

/// Adds marks on the results of an instruction to the arena.
fn mark_results(
    function: &mut Function,
    op: Op,
    results: Results,
    moved: &mut [Value],
) -> std::ops::Range<u32> {
    let is_double = matches!(op, Op::Double(_)) && results.len() == 2;
    let (op, words) = if is_double { (Op::Double(DoubleOp::Canonical), 2) } else { (Op::Canonical, 1) };
    let first = function.insts.len() as u32;
    for args in results.iter().collect::<Vec<_>>().chunks(words) {
        let marked = function.new_values(words, Definition::Inst(InstId(function.insts.len() as u32)));
        args.iter().zip(marked.iter()).for_each(|(arg, marked)| moved[arg.index()] = marked);
        function.insts.push(Inst { op, args: args.into(), results: marked, known: KnownBits::NONE });
    }
    first..function.insts.len() as u32
}

fn substitute(values: &mut [Value], moved: &[Value]) {
    values.iter_mut().for_each(|value| *value = moved[value.index()]);
}

fn edit(body: &mut Body, fates: &[Fate], moved: &[Value]) {
    for mut node in std::mem::take(&mut body.nodes) {
        let mut marks = 0..0;
        match &mut node {
            Node::Inst(id) => match &fates[id.index()] {
                Fate::Stays => {}
                Fate::Goes => continue,
                Fate::Marked(added) => marks = added.clone(),
            },
            Node::If(node) => node.condition = moved[node.condition.index()],
            Node::Loop(node) => substitute(&mut node.initial, moved),
            Node::Block(_) => {}
        }
        node.bodies_mut().iter_mut().for_each(|inner| descend(|| edit(inner, fates, moved)));
        body.nodes.push(node);
        body.nodes.extend(marks.map(|id| Node::Inst(InstId(id))));
    }
    if let End::Yield(args) | End::Break(_, args) = &mut body.end {
        substitute(args, moved);
    }
}

fn reach(edges: &Edges, starts: impl IntoIterator<Item = Value>) -> Vec<bool> {
    let mut reached = vec![false; edges.places()];
    let mut pending: Vec<usize> = starts.into_iter().map(Value::index).collect();
    while let Some(place) = pending.pop() {
        if !std::mem::replace(&mut reached[place], true) {
            pending.extend(edges.from(place));
        }
    }
    reached
}

/// How words move unchanged between places: the values, then the locals, and lastly workgroup memory.
struct Moves<'f> {
    function: &'f Function,
    onward: Edges,
    backward: Edges,
    results: Vec<Results>,
}

impl<'f> Moves<'f> {
    fn of(function: &'f Function) -> Self {
        let places = function.definitions.len() + function.locals.len() + 1;
        let results = vec![Results::default(); function.label_count as usize];
        let mut moves = Moves { function, onward: Edges::new(places), backward: Edges::new(places), results };
        moves.body(&function.body, Results::default());
        moves
    }

    fn add(&mut self, from: usize, to: usize) {
        self.onward.add(from, to);
        self.backward.add(to, from);
    }

    fn merge(&mut self, args: &[Value], merges: Results) {
        args.iter().zip(merges.iter()).for_each(|(arg, merge)| self.add(arg.index(), merge.index()));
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
        let sources = match inst.op {
            Op::Select => &inst.args[1..],
            // Selects on constants become these.
            Op::And | Op::Or => &inst.args[..],
            Op::Shuffle | Op::Permute(_) | Op::Exchange(_) => &inst.args[..1],
            Op::LoadLocal(local) | Op::StoreLocal(local) => {
                return self.access(inst, 1, self.function.definitions.len() + local.index());
            }
            Op::Load(access) | Op::Store(access) if access.space == Space::Workgroup => {
                return self.access(inst, access.space.address_words(), self.onward.places() - 1);
            }
            _ => return,
        };
        sources.iter().for_each(|source| self.add(source.index(), inst.results.get(0).index()));
    }

    fn access(&mut self, inst: &Inst, address_words: usize, memory: usize) {
        inst.args[address_words..].iter().for_each(|arg| self.add(arg.index(), memory));
        inst.results.iter().for_each(|result| self.add(memory, result.index()));
    }
}
