//! Decides which loops are unrolled, by running their counters.

use rustc_hash::FxHashMap;

use super::cost::weight;
use super::rewriter::Rewriter;
use crate::ir::{self, Body, End, Function, Inst, Label, Loop, Node, Op, Value};

const MAX_ITERATIONS: u32 = 64;
/// The most weight that an unrolled loop may have.
const BUDGET: u32 = 640;
/// The same for a loop that indexes a local, which may then become values.
const INDEXING_BUDGET: u32 = 2560;
/// The same if it works on cooperative matrices, whose many words cost nothing once they are values.
const MATRIX_BUDGET: u32 = 8192;
/// Inner loops are assumed to be unrolled this many times.
const INNER_ITERATIONS: u32 = 4;

/// How often the body is entered, if that is known and the loop is short enough to unroll.
pub fn unrolled_length(rewriter: &Rewriter, node: &Loop) -> Option<u32> {
    let mut found = Findings::default();
    let size = size(rewriter.old, &node.body, 0, &mut found)?.max(1);
    let limit =
        (if found.indexes_local { found.indexing_budget() } else { BUDGET } / size).clamp(1, MAX_ITERATIONS);
    let mut run = Iteration { rewriter, known: FxHashMap::default(), inner: Vec::new() };
    let mut parameters: Vec<_> = node.initial.iter().map(|&value| run.value(value)).collect();
    // The last entry usually does no more than test the counter.
    for entries in 1..=limit + 1 {
        run.known.clear();
        run.known.extend(node.parameters.iter().zip(parameters));
        if run.leaves(&node.body) {
            return Some(entries);
        }
        parameters = node.body.end.args().iter().map(|&value| run.value(value)).collect();
    }
    None
}

#[derive(Default)]
struct Findings {
    indexes_local: bool,
    has_matrices: bool,
}

impl Findings {
    fn indexing_budget(&self) -> u32 {
        if self.has_matrices { MATRIX_BUDGET } else { INDEXING_BUDGET }
    }
}

/// A body's weight, unless it is far too large. Giving up early keeps nested loops linear.
fn size(function: &Function, body: &Body, depth: u32, found: &mut Findings) -> Option<u32> {
    const MAX_DEPTH: u32 = 12;
    if depth > MAX_DEPTH {
        return None;
    }
    let mut total = 0;
    for node in &body.nodes {
        if let Node::Inst(id) = node {
            let inst = function.inst(*id);
            found.has_matrices |= matches!(inst.op, Op::Matrix(_));
            found.indexes_local |= matches!(inst.op, Op::LoadLocal(_) | Op::StoreLocal(_))
                && function.constant(inst.args[0]).is_none();
            // Barriers split a body into phases, which gain nothing from being repeated.
            total += if inst.op.is_barrier() { BUDGET / 2 } else { weight(inst.op) };
        }
        for inner in node.bodies() {
            let repeats = if matches!(node, Node::Loop(_)) { INNER_ITERATIONS } else { 1 };
            total += repeats * size(function, inner, depth + 1, found)?;
        }
        if total > found.indexing_budget() {
            return None;
        }
    }
    Some(total)
}

/// A constant, plus perhaps a value of the new function from before the loop.
type Sum = (Option<Value>, u32);

/// One iteration, of which only what follows from constants is known.
struct Iteration<'r> {
    rewriter: &'r Rewriter<'r>,
    /// The values that the loop defines.
    known: FxHashMap<Value, Option<Sum>>,
    /// The blocks inside the loop that enclose the position.
    inner: Vec<Label>,
}

impl Iteration<'_> {
    fn value(&self, value: Value) -> Option<Sum> {
        self.known.get(&value).copied().unwrap_or_else(|| match self.rewriter.constant(value) {
            Some(bits) => Some((None, bits)),
            None => Some(self.rewriter.new.function().split_constant(self.rewriter.mapped(value)?)),
        })
    }

    /// Gives no more than the builder will find when it copies the instruction.
    fn evaluate(&self, inst: &Inst) -> Option<Sum> {
        let args: Vec<Sum> = inst.args.iter().map(|&arg| self.value(arg)).collect::<Option<_>>()?;
        match (inst.op, &args[..]) {
            (Op::IAdd, &[(variable, a), (None, b)] | &[(None, a), (variable, b)]) => {
                Some((variable, a.wrapping_add(b)))
            }
            (op, &[(Some(variable), a), (other, b)]) if other == Some(variable) => {
                Some((None, self.rewriter.new.function().compare_sums(op, variable, [a, b])?))
            }
            (op, [_, ..]) if args.iter().all(|(variable, _)| variable.is_none()) => {
                Some((None, ir::evaluate(op, &args.iter().map(|&(_, bits)| bits).collect::<Vec<_>>())?))
            }
            _ => None,
        }
    }

    /// Whether every invocation that enters the body leaves the loop from within it.
    fn leaves(&mut self, body: &Body) -> bool {
        let function = self.rewriter.old;
        for node in &body.nodes {
            let results = node.results(function);
            self.known.extend(results.iter().map(|result| (result, None)));
            match node {
                Node::Inst(id) => {
                    if let Some(result) = self.evaluate(function.inst(*id)) {
                        self.known.insert(results.get(0), Some(result));
                    }
                }
                Node::If(node) => match self.value(node.condition) {
                    Some((None, bits)) if self.leaves(&node.arms[usize::from(bits == 0)]) => return true,
                    _ => {}
                },
                Node::Block(node) => {
                    self.inner.push(node.label);
                    let leaves = self.leaves(&node.body);
                    self.inner.pop();
                    if leaves {
                        return true;
                    }
                }
                Node::Loop(_) => {}
            }
            if self.may_skip_ahead(node) {
                return false;
            }
        }
        matches!(&body.end, End::Break(label, _) if !self.inner.contains(label))
    }

    /// Whether the node may break to a block that encloses it inside the loop.
    fn may_skip_ahead(&self, node: &Node) -> bool {
        node.bodies().iter().any(|body| {
            matches!(&body.end, End::Break(label, _) if self.inner.contains(label))
                || body.nodes.iter().any(|node| self.may_skip_ahead(node))
        })
    }
}
