//! Structured control flow, as begin and end calls and as closures.
//!
//! A value made inside a construct may be used after it only if every path there computes it; anything else
//! travels in a [`Var`](super::Var). Code that cannot be reached is accepted and dropped.

use super::draft::{Construct, Otherwise, Shape};
use super::ranges::Range;
use super::{Builder, Scalar, ScalarOperand, Variable};
use crate::ir::{BlockId, Terminator, Type};

/// Names an open block or loop, for `break_` and `continue_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(usize);

impl Builder {
    fn open(&self, shape: Shape) -> Label {
        let draft = &mut *self.draft.borrow_mut();
        draft.constructs.push(Construct { exits: Vec::new(), was_cold: draft.cold, shape });
        Label(draft.constructs.len() - 1)
    }

    fn innermost(&self) -> Label {
        Label(self.draft.borrow().constructs.len().checked_sub(1).expect("no construct is open"))
    }

    fn close(&self) {
        let draft = &mut *self.draft.borrow_mut();
        let mut construct = draft.constructs.pop().expect("no construct is open");
        construct.exits.extend(draft.current.take());
        draft.cold = construct.was_cold;
        draft.join(&construct.exits);
    }

    /// Whether the code being written can be reached.
    pub fn is_reachable(&self) -> bool {
        self.draft.borrow().current.is_some()
    }

    /// Marks the rest of the current arm as rarely run: it is placed out of line, and takes no registers
    /// from the code around it.
    fn mark_cold(&self, began: Option<BlockId>) {
        let draft = &mut *self.draft.borrow_mut();
        if let Some(block) = draft.current.filter(|&block| Some(block) != began) {
            draft.cold = true;
            draft.function.blocks[block.index()].cold = true;
        }
    }

    pub fn begin_if(&self, condition: Scalar<'_>) {
        let current = self.draft.borrow().current;
        let otherwise = match (current, condition.constant()) {
            (Some(block), Some(0)) => {
                self.draft.borrow_mut().current = None;
                Otherwise::Continuing(block)
            }
            (Some(block), None) => {
                self.draft.borrow_mut().branch(block, condition.value);
                Otherwise::Branching(block)
            }
            _ => Otherwise::Never,
        };
        self.open(Shape::If(otherwise));
    }

    /// Begins an `if` whose first arm rarely runs: it is placed out of line and costs the rest nothing.
    pub fn begin_if_unlikely(&self, condition: Scalar<'_>) {
        let before = self.draft.borrow().current;
        self.begin_if(condition);
        self.mark_cold(before);
    }

    pub fn begin_else(&self) {
        self.switch_arm();
    }

    /// Begins a second arm that rarely runs.
    pub fn begin_else_unlikely(&self) {
        if let Otherwise::Branching(_) = self.switch_arm() {
            self.mark_cold(None);
        }
    }

    fn switch_arm(&self) -> Otherwise {
        self.break_(self.innermost());
        let draft = &mut *self.draft.borrow_mut();
        let construct = draft.constructs.last_mut().expect("no construct is open");
        let Shape::If(otherwise) = std::mem::replace(&mut construct.shape, Shape::Else) else {
            panic!("`else` without `if`")
        };
        draft.cold = construct.was_cold;
        match otherwise {
            Otherwise::Never => {}
            Otherwise::Continuing(block) => draft.current = Some(block),
            Otherwise::Branching(block) => draft.begin_second_arm(block),
        }
        otherwise
    }

    pub fn end_if(&self) {
        let Label(index) = self.innermost();
        if !matches!(self.draft.borrow().constructs[index].shape, Shape::Else) {
            self.begin_else();
        }
        self.close();
    }

    /// Begins a block that `break_` can leave.
    pub fn begin_block(&self) -> Label {
        self.open(Shape::Block)
    }

    pub fn end_block(&self) {
        self.close();
    }

    /// Begins a loop. Reaching `end_loop` repeats it; only `break_` leaves it.
    pub fn begin_loop(&self) -> Label {
        let header = self.draft.borrow_mut().begin_loop();
        self.open(Shape::Loop(header))
    }

    pub fn end_loop(&self) {
        let label = self.innermost();
        self.continue_(label);
        if let Some(header) = self.header(label) {
            self.draft.borrow_mut().end_loop(header);
        }
        self.close();
    }

    fn header(&self, Label(index): Label) -> Option<BlockId> {
        let Shape::Loop(header) = self.draft.borrow().constructs[index].shape else { panic!("not a loop") };
        header
    }

    /// Jumps to the end of a block or loop, at any depth.
    pub fn break_(&self, Label(index): Label) {
        let draft = &mut *self.draft.borrow_mut();
        draft.constructs[index].exits.extend(draft.current.take());
    }

    /// Jumps to the start of a loop, at any depth.
    pub fn continue_(&self, label: Label) {
        if let Some(header) = self.header(label) {
            self.draft.borrow_mut().jump_back(header);
        }
    }

    pub fn break_if(&self, label: Label, condition: Scalar<'_>) {
        self.if_(condition, || self.break_(label));
    }

    /// Returns from the function.
    pub fn leave(&self, result: Option<Scalar<'_>>) {
        let draft = &mut *self.draft.borrow_mut();
        if let Some(block) = draft.current.take() {
            draft.function.blocks[block.index()].end = Terminator::Return(result.map(|result| result.value));
        }
    }

    /// Returns from the function, with zero if it has a result.
    pub fn abandon(&self) {
        let result = self.draft.borrow().function.signature.result;
        self.leave(result.map(|ty| self.scalar(ty, 0)));
    }

    pub fn if_(&self, condition: Scalar<'_>, then: impl FnOnce()) {
        self.begin_if(condition);
        then();
        self.end_if();
    }

    pub fn if_unlikely(&self, condition: Scalar<'_>, then: impl FnOnce()) {
        self.begin_if_unlikely(condition);
        then();
        self.end_if();
    }

    /// Gives the result of the arm that ran: nothing, or any value or array that a variable can hold.
    pub fn if_else<'a, T: Variable<'a>>(
        &'a self,
        condition: Scalar<'a>,
        then: impl FnOnce() -> T,
        otherwise: impl FnOnce() -> T,
    ) -> T {
        self.two_arms(condition, then, Self::begin_else, otherwise)
    }

    /// Like [`Self::if_else`], where the second arm rarely runs.
    pub fn if_likely_else<'a, T: Variable<'a>>(
        &'a self,
        condition: Scalar<'a>,
        then: impl FnOnce() -> T,
        otherwise: impl FnOnce() -> T,
    ) -> T {
        self.two_arms(condition, then, Self::begin_else_unlikely, otherwise)
    }

    fn two_arms<'a, T: Variable<'a>>(
        &'a self,
        condition: Scalar<'a>,
        then: impl FnOnce() -> T,
        begin_else: fn(&Self),
        otherwise: impl FnOnce() -> T,
    ) -> T {
        self.begin_if(condition);
        let result = self.var(then());
        begin_else(self);
        result.set(otherwise());
        self.end_if();
        result.get()
    }

    pub fn block(&self, body: impl FnOnce(Label)) {
        body(self.begin_block());
        self.end_block();
    }

    /// Repeats `body` until it breaks.
    pub fn loop_(&self, body: impl FnOnce(Label)) {
        body(self.begin_loop());
        self.end_loop();
    }

    /// Runs `body` for `start`, `start + step` and so on while below `end`, compared as unsigned. The body
    /// also gets a label: `break_` on it *skips to the next iteration*. Wrap the loop in a block to leave it.
    pub fn for_range<'a>(
        &'a self,
        start: impl ScalarOperand<'a>,
        end: impl ScalarOperand<'a>,
        step: impl ScalarOperand<'a>,
        body: impl FnOnce(Scalar<'a>, Label),
    ) {
        let ty = start.known_type().or(end.known_type()).unwrap_or(Type::I32);
        let (start, end, step) =
            (start.into_scalar(self, ty), end.into_scalar(self, ty), step.into_scalar(self, ty));
        let counter = self.var(start);
        self.begin_if(counter.get().ult(end));
        self.loop_(|repeat| {
            let index = counter.get();
            if let (Type::I32, [Some(start), Some(end), Some(step)]) =
                (ty, [start, end, step].map(Scalar::constant))
            {
                let range = Range::of_counter(start as u32, end as u32, step as u32);
                self.draft.borrow_mut().bound_counter(index.value, range);
            }
            self.block(|next| body(index, next));
            counter.set(index + step);
            self.break_if(repeat, counter.get().uge(end));
        });
        self.end_if();
    }

    /// Runs `body` with the position of each set bit, lowest first.
    pub fn for_each_bit<'a>(&'a self, bits: Scalar<'a>, body: impl FnOnce(Scalar<'a>)) {
        let remaining = self.var(bits);
        self.begin_if(bits);
        self.loop_(|repeat| {
            let bits = remaining.get();
            body(bits.trailing_zeros().truncate());
            remaining.set(bits & (bits - 1));
            self.break_if(repeat, remaining.get().eq(0));
        });
        self.end_if();
    }
}
