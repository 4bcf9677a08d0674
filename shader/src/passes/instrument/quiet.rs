//! Finds the loads from workgroup memory that cannot race, because barriers keep all writes away from them.
//!
//! A *stretch* is all the code that is connected by paths with no barrier. An epoch runs one stretch.

use rustc_hash::FxHashSet;

use crate::ir::{Body, End, Function, Node, Op, Space, Value, descend};

/// The first results of the loads whose stretch does not change their variable.
pub(super) fn quiet_loads(function: &Function) -> FxHashSet<Value> {
    let mut survey = Survey {
        function,
        parents: (0..=function.label_count as usize).collect(),
        loads: Vec::new(),
        changes: Vec::new(),
    };
    survey.body(&function.body, function.label_count as usize);
    let Survey { mut parents, loads, changes, .. } = survey;
    let changed: FxHashSet<_> =
        changes.into_iter().map(|(piece, variable)| (root(&mut parents, piece), variable)).collect();
    let is_quiet = |&(piece, variable, _): &_| {
        let stretch = root(&mut parents, piece);
        ![Some(variable), None].iter().any(|&variable| changed.contains(&(stretch, variable)))
    };
    loads.into_iter().filter(is_quiet).map(|(.., result)| result).collect()
}

/// A piece of code starts at a barrier, or at the end of the construct whose label has the same number.
type Piece = usize;

struct Survey<'f> {
    function: &'f Function,
    /// A forest of pieces, with a tree for each stretch.
    parents: Vec<Piece>,
    /// Variables go by their start.
    loads: Vec<(Piece, u32, Value)>,
    /// A variable pointer may change any variable.
    changes: Vec<(Piece, Option<u32>)>,
}

fn root(parents: &mut [Piece], mut piece: Piece) -> Piece {
    while parents[piece] != piece {
        parents[piece] = parents[parents[piece]];
        piece = parents[piece];
    }
    piece
}

impl Survey<'_> {
    fn join(&mut self, a: Piece, b: Piece) {
        let [a, b] = [a, b].map(|piece| root(&mut self.parents, piece));
        self.parents[a] = b;
    }

    /// Returns the piece in which the body yields.
    fn body(&mut self, body: &Body, start: Piece) -> Option<Piece> {
        let last = body.nodes.iter().fold(start, |piece, node| self.node(node, piece));
        if let End::Break(label, _) = body.end {
            self.join(last, label.index());
        }
        matches!(body.end, End::Yield(_)).then_some(last)
    }

    /// Returns the piece that follows the node.
    fn node(&mut self, node: &Node, piece: Piece) -> Piece {
        let Node::Inst(id) = node else {
            let after = node.label().expect("every construct has a label").index();
            for body in node.bodies() {
                if let Some(end) = descend(|| self.body(body, piece)) {
                    self.join(end, if let Node::Loop(_) = node { piece } else { after });
                }
            }
            return after;
        };
        let inst = self.function.inst(*id);
        if inst.op == Op::Barrier {
            self.parents.push(self.parents.len());
            return self.parents.len() - 1;
        }
        if let Some((Space::Workgroup, _)) = inst.op.extent() {
            let variable = self.function.constant(inst.args[0]);
            match inst.op {
                Op::Load(_) => self.loads.extend(variable.map(|start| (piece, start, inst.results.get(0)))),
                _ => self.changes.push((piece, variable)),
            }
        }
        piece
    }
}
