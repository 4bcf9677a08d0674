//! Turns each word of the locals that only constants index into SSA values.
//!
//! A node gains a result, and a loop a parameter too, for each word that is stored inside it and may
//! be read outside it or in a later iteration.

use super::rewriter::Rewriter;
use crate::ir::{Body, End, Function, Inst, Label, Node, Op, Value, Values, descend};

/// Longer arrays would make more results than they save accesses.
const MAX_WORDS: u32 = 1024;

/// Returns `None` if no local can be promoted.
pub fn run(function: &Function) -> Option<Function> {
    let words = Words::of(function)?;
    let carried = carried_words(function, &words);
    let mut rewriter = Rewriter::new(function);
    let current = vec![rewriter.new.constant(0); words.count];
    let mut promoter = Promoter { rewriter, words: &words, carried: &carried, current };
    promoter.body(&function.body, None);
    Some(promoter.rewriter.finish())
}

/// Numbers the words of the locals that can be promoted.
struct Words<'f> {
    function: &'f Function,
    first: Vec<Option<usize>>,
    count: usize,
}

impl<'f> Words<'f> {
    fn of(function: &'f Function) -> Option<Self> {
        let mut promotable: Vec<bool> = function.locals.iter().map(|&words| words <= MAX_WORDS).collect();
        function.for_each_inst(&function.body, &mut |inst| {
            if let Op::LoadLocal(local) | Op::StoreLocal(local) = inst.op {
                promotable[local.index()] &=
                    function.locals[local.index()] == 1 || function.constant(inst.args[0]).is_some();
            }
        });
        let mut count = 0;
        let mut number = |words: u32| {
            count += words as usize;
            count - words as usize
        };
        let first =
            function.locals.iter().zip(promotable).map(|(&words, yes)| yes.then(|| number(words))).collect();
        (count > 0).then_some(Words { function, first, count })
    }

    /// The promoted word that an instruction loads or stores.
    fn accessed(&self, inst: &Inst) -> Option<usize> {
        let (Op::LoadLocal(local) | Op::StoreLocal(local)) = inst.op else { return None };
        let index =
            self.function.constant(inst.args[0]).unwrap_or(0).min(self.function.locals[local.index()] - 1);
        Some(self.first[local.index()]? + index as usize)
    }
}

/// A body that the walk is in: its number in program order, and its node.
type Open = (usize, Option<Label>);

/// Visits each access to a promoted word, with the bodies around it and whether it is a store.
fn for_each_access(words: &Words, visit: &mut dyn FnMut(usize, bool, &[Open])) {
    fn walk(
        words: &Words,
        body: &Body,
        open: &mut Vec<Open>,
        next: &mut usize,
        visit: &mut dyn FnMut(usize, bool, &[Open]),
    ) {
        for node in &body.nodes {
            if let Node::Inst(id) = node {
                let inst = words.function.inst(*id);
                if let Some(word) = words.accessed(inst) {
                    visit(word, matches!(inst.op, Op::StoreLocal(_)), open);
                }
            }
            for inner in node.bodies() {
                *next += 1;
                open.push((*next, node.label()));
                descend(|| walk(words, inner, open, next, visit));
                open.pop();
            }
        }
    }
    walk(words, &words.function.body, &mut vec![(0, None)], &mut 0, visit);
}

/// The words that each node carries out, by label.
fn carried_words(function: &Function, words: &Words) -> Vec<Vec<usize>> {
    // A word that is first stored in some body, and accessed only inside it, is dead outside that
    // body: its home, given by depth and number. The function's body is home to all others.
    let mut homes: Vec<Option<(usize, usize)>> = vec![None; words.count];
    for_each_access(words, &mut |word, is_store, open| {
        homes[word] = Some(match homes[word] {
            None if is_store => (open.len() - 1, open[open.len() - 1].0),
            Some((depth, number)) if open.get(depth).is_some_and(|body| body.0 == number) => (depth, number),
            _ => (0, 0),
        });
    });
    let mut carried = vec![Vec::new(); function.label_count as usize];
    let mut noted = rustc_hash::FxHashSet::default();
    for_each_access(words, &mut |word, is_store, open| {
        let home = homes[word].map_or(0, |(depth, _)| depth);
        let around = open[home + 1..].iter().rev().filter_map(|body| body.1);
        for label in around.take_while(|&label| is_store && noted.insert((label, word))) {
            carried[label.index()].push(word);
        }
    });
    carried
}

struct Promoter<'f> {
    rewriter: Rewriter<'f>,
    words: &'f Words<'f>,
    carried: &'f [Vec<usize>],
    /// What each word holds at the current position.
    current: Vec<Value>,
}

impl Promoter<'_> {
    /// The new forms of `args`, followed by the words that the node carries.
    fn with_carried(&mut self, args: &[Value], label: Option<Label>) -> Values {
        let mut values = self.rewriter.values(args);
        values.extend(
            label.iter().flat_map(|label| &self.carried[label.index()]).map(|&word| self.current[word]),
        );
        values
    }

    /// Takes the words that a node carries from the end of `values`.
    fn set_carried(&mut self, label: Label, values: &[Value]) {
        for (&word, &value) in self.carried[label.index()].iter().rev().zip(values.iter().rev()) {
            self.current[word] = value;
        }
    }

    /// Copies a body of the node `label`, and returns what it yields.
    fn body(&mut self, body: &Body, label: Option<Label>) -> Values {
        for node in &body.nodes {
            match node {
                Node::Inst(id) => self.inst(self.rewriter.old.inst(*id)),
                _ => descend(|| self.construct(node)),
            }
            if !self.rewriter.new.is_reachable() {
                return Values::new();
            }
        }
        match &body.end {
            End::Yield(args) => return self.with_carried(args, label),
            End::Break(target, args) => {
                let args = self.with_carried(args, Some(*target));
                self.rewriter.new.break_to(self.rewriter.label(*target), &args);
            }
            End::Unreachable => {}
        }
        Values::new()
    }

    fn inst(&mut self, inst: &Inst) {
        match (self.words.accessed(inst), inst.op) {
            (Some(word), Op::StoreLocal(_)) => self.current[word] = self.rewriter.value(inst.args[1]),
            (Some(word), _) => self.rewriter.define(inst.results.get(0), self.current[word]),
            (None, _) => self.rewriter.copy(inst),
        }
    }

    fn construct(&mut self, node: &Node) {
        let label = node.label().expect("every construct has a label");
        let yields = match node {
            Node::Inst(_) => unreachable!("an instruction is no construct"),
            Node::If(node) => {
                let (condition, before) =
                    (self.rewriter.value(node.condition), self.with_carried(&[], Some(label)));
                self.rewriter.new.begin_if(condition);
                let yields = self.body(&node.arms[0], Some(label));
                self.rewriter.new.begin_else(&yields);
                self.set_carried(label, &before);
                self.body(&node.arms[1], Some(label))
            }
            Node::Block(node) => {
                let new = self.rewriter.new.begin_block();
                self.rewriter.define_label(label, new);
                self.body(&node.body, Some(label))
            }
            Node::Loop(node) => {
                let initial = self.with_carried(&node.initial, Some(label));
                let (new, parameters) = self.rewriter.new.begin_loop(&initial);
                self.rewriter.define_label(label, new);
                self.rewriter.define_all(node.parameters, parameters.iter());
                self.set_carried(label, &parameters.iter().collect::<Values>());
                self.body(&node.body, Some(label))
            }
        };
        let results = self.rewriter.new.end(&yields);
        self.set_carried(label, &results);
        self.rewriter.define_all(node.results(self.rewriter.old), results);
    }
}
