//! Finds the loads whose matrices become factors just as they are.

use rustc_hash::FxHashMap;

use super::panel::Role;
use crate::ir::{Body, Function, Label, MatrixOp, Node, Op, Product, Value, descend};

struct Packing {
    role: Role,
    /// The products that are still to come.
    uses: usize,
    /// A loop that the load is not in repeats one of them, so none is the last.
    is_pinned: bool,
}

/// Its keys are the first results of loads.
#[derive(Default)]
pub struct Plan {
    packings: FxHashMap<Value, Packing>,
    /// The innermost loop around each load.
    loops: FxHashMap<Value, Option<Label>>,
}

/// The two factors among a product's operands.
pub fn factors(product: Product, operands: &[Value]) -> [(Role, &[Value]); 2] {
    let (Product { rows, columns, depth, factors, .. }, [left, right, _]) = (product, product.words());
    [
        (Role { factor: factors[0], is_left: true, rows, columns: depth }, &operands[..left]),
        (Role { factor: factors[1], is_left: false, rows: depth, columns }, &operands[left..][..right]),
    ]
}

fn is_whole_load(function: &Function, role: Role, words: &[Value]) -> bool {
    function.producer(words[0]).is_some_and(|inst| {
        let Op::Matrix(MatrixOp::Load(access)) = inst.op else { return false };
        (access.rows, access.bytes) == (role.rows, role.factor.bytes())
            && inst.results.iter().eq(words.iter().copied())
    })
}

impl Plan {
    pub fn of(function: &Function) -> Plan {
        let mut plan = Plan::default();
        plan.body(function, &function.body, None);
        plan
    }

    fn body(&mut self, function: &Function, body: &Body, around: Option<Label>) {
        for node in &body.nodes {
            let Node::Inst(id) = node else {
                let around = if let Node::Loop(node) = node { Some(node.label) } else { around };
                node.bodies().iter().for_each(|inner| descend(|| self.body(function, inner, around)));
                continue;
            };
            let inst = function.inst(*id);
            match inst.op {
                Op::Matrix(MatrixOp::Load(_)) => _ = self.loops.insert(inst.results.get(0), around),
                Op::Matrix(MatrixOp::MulAdd(product)) => {
                    for (role, words) in factors(product, &inst.args) {
                        if is_whole_load(function, role, words) {
                            self.add_use(words[0], role, around);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn add_use(&mut self, load: Value, role: Role, around: Option<Label>) {
        let packing = self.packings.entry(load).or_insert(Packing { role, uses: 0, is_pinned: false });
        packing.uses += usize::from(packing.role == role);
        packing.is_pinned |= self.loops[&load] != around;
    }

    /// What a load is to be packed as.
    pub fn role(&self, load: Value) -> Option<Role> {
        self.packings.get(&load).map(|packing| packing.role)
    }

    /// If its load has packed a factor, notes a use of that panel, and says whether it is the last.
    pub fn count_use(&mut self, function: &Function, role: Role, words: &[Value]) -> Option<bool> {
        let packing = self.packings.get_mut(&words[0])?;
        (packing.role == role && is_whole_load(function, role, words)).then(|| {
            packing.uses -= 1;
            packing.uses == 0 && !packing.is_pinned
        })
    }
}
