//! Finds where the locals of a construct's merges become free for their next values.

use rustc_hash::FxHashMap;

use crate::ir::{Function, Node, Results, Value, descend};

/// For each value that a body yields: its merge, and the count of nodes after which nothing reads that.
pub type Successors = FxHashMap<Value, (Value, usize)>;

/// `nodes` are the last of a body that yields `args`.
pub fn successors(function: &Function, nodes: &[Node], args: &[Value], merges: Results) -> Successors {
    let mut free_after = vec![0; merges.len()];
    let mut note = |reads: &[Value], count: usize| {
        for read in reads.iter().filter(|&&read| merges.contains(read)) {
            free_after[read.index() - merges.get(0).index()] = count;
        }
    };
    (1..).zip(nodes).for_each(|(count, node)| visit_reads(function, node, &mut |reads| note(reads, count)));
    note(args, usize::MAX);
    args.iter().copied().zip(merges.iter().zip(free_after)).collect()
}

fn visit_reads(function: &Function, node: &Node, visit: &mut dyn FnMut(&[Value])) {
    match node {
        Node::Inst(id) => visit(&function.inst(*id).args),
        Node::If(node) => visit(&[node.condition]),
        Node::Loop(node) => visit(&node.initial),
        Node::Block(_) => {}
    }
    for body in node.bodies() {
        body.nodes.iter().for_each(|node| descend(|| visit_reads(function, node, visit)));
        visit(body.end.args());
    }
}
