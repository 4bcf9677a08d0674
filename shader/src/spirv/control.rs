//! Structured control flow, from SPIR-V's blocks and merge instructions to the IR's regions.
//!
//! Each function here is told `next`, the block that control reaches by falling off the end of the
//! current body. A branch there needs no code, a branch to one of `Translator::exits` is a break, and
//! any other branch continues in place.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::binary::{Id, Inst};
use super::code::{Code, Num};
use super::integer::Sign;
use super::module::Block;
use super::{Result, Translator, invalid, limits};
use crate::Error;
use crate::ir::{self, Label, descend};

impl Code {
    pub fn break_if(&self, condition: Num, exit: Label) {
        let mut builder = self.builder();
        match builder.function().constant(condition.value()) {
            Some(0) => {}
            Some(_) => builder.break_to(exit, &[]),
            None => {
                builder.begin_if(condition.value());
                builder.break_to(exit, &[]);
                builder.end(&[]);
            }
        }
    }

    /// A loop that runs `body` on each number from `start` up to `end`.
    pub fn count<R>(&self, start: Num, end: Num, step: u32, body: impl FnOnce(Num) -> R) -> R {
        let (counter, zero) = (self.local(1), self.word(0));
        self.store_local(counter, zero, start);
        let (exit, _) = self.builder().begin_loop(&[]);
        let index = self.load_local(counter, zero);
        self.break_if(self.not(self.less(Sign::Unsigned, index, end)), exit);
        let result = body(index);
        self.store_local(counter, zero, self.add(index, self.word(step)));
        self.builder().end(&[]);
        result
    }
}

impl<'m> Translator<'m> {
    /// Translates from the block `label` on, until control reaches `next` or leaves.
    pub(super) fn follow(&mut self, label: Id, next: Id) -> Result<()> {
        self.nesting += 1;
        if self.nesting > limits::NESTING {
            return Err(Error::Limit(format!(
                "control flow and calls nest more than {} deep",
                limits::NESTING
            )));
        }
        descend(|| {
            let (mut position, before) = (Some(label), self.path.len());
            while let Some(label) = position.filter(|&label| label != next && self.b.is_reachable()) {
                match self.exits.get(&label) {
                    Some(&exit) => self.b.builder().break_to(exit, &[]),
                    None if !self.on_path.insert(label) => {
                        return invalid(format!("%{label} is in a cycle that is not a structured loop"));
                    }
                    None => {
                        self.path.push(label);
                        position = self.construct_at(self.module.block(label)?, next)?;
                    }
                }
            }
            self.path.drain(before..).for_each(|label| _ = self.on_path.remove(&label));
            Ok(())
        })?;
        self.nesting -= 1;
        Ok(())
    }

    /// Translates a block and the construct that it heads. Returns the block that follows in place.
    fn construct_at(&mut self, block: Block<'m>, next: Id) -> Result<Option<Id>> {
        let Some(header) = block.merge else { return self.block(block, next) };
        let merge = header.arg(0);
        if header.op == Op::LoopMerge {
            self.repeat(block, merge, header.arg(1))?;
        } else {
            self.block_and_followers(block, merge)?;
        }
        Ok(Some(merge))
    }

    fn block_and_followers(&mut self, header: Block<'m>, next: Id) -> Result<()> {
        let joins = self.joins(header, next)?;
        self.region(next, joins.is_empty(), |this| this.through_joins(header, &joins, next))
    }

    /// Each join ends a region that starts at the header, so that it is translated once, for all who get there.
    fn through_joins(&mut self, header: Block<'m>, joins: &[Id], next: Id) -> Result<()> {
        let onward = match joins.split_first() {
            Some((&last, earlier)) => {
                descend(|| self.region(last, false, |this| this.through_joins(header, earlier, last)))?;
                Some(last)
            }
            None => self.block(header, next)?,
        };
        onward.map_or(Ok(()), |label| self.follow(label, next))
    }

    /// The blocks of a construct where its header's two ways meet before `next`. Each comes before those that lead to it.
    fn joins(&mut self, header: Block, next: Id) -> Result<Vec<Id>> {
        if header.terminator.op != Op::BranchConditional {
            return Ok(Vec::new());
        }
        // A depth-first search, in which a flag marks the second visit. Nested constructs are stepped over.
        let module = self.module;
        let onward = |block: Block<'_>| {
            let mut targets: SmallVec<[Id; 2]> = module.successors(block.terminator).collect();
            targets.dedup();
            targets.into_iter().map(|label| (label, false))
        };
        let mut stack: SmallVec<[_; 8]> = onward(header).collect();
        let (mut arrivals, mut postorder) = (FxHashMap::<Id, u32>::default(), Vec::new());
        while let Some((label, is_done)) = stack.pop() {
            if is_done {
                postorder.push(label);
            } else if ![next, header.label].contains(&label) && !self.exits.contains_key(&label) {
                self.spend(1)?;
                let block = module.block(label)?;
                if block.predecessors > 1 {
                    if *arrivals.entry(label).and_modify(|count| *count += 1).or_insert(1) > 1 {
                        continue;
                    }
                    stack.push((label, true));
                }
                match block.merge {
                    Some(merge) => stack.push((merge.arg(0), false)),
                    None => stack.extend(onward(block)),
                }
            }
        }
        postorder.retain(|label| arrivals[label] > 1);
        Ok(postorder)
    }

    fn repeat(&mut self, header: Block<'m>, merge: Id, continuation: Id) -> Result<()> {
        let (exit, _) = self.b.builder().begin_loop(&[]);
        self.watch_loop(exit, header.merge.unwrap_or(header.terminator))?;
        self.with_exit(merge, exit, |this| {
            let is_direct = this.leads_directly(header, continuation, merge)?;
            this.region(continuation, is_direct, |this| this.block_and_followers(header, continuation))?;
            this.follow(continuation, header.label)
        })?;
        self.b.builder().end(&[]);
        Ok(())
    }

    /// Makes branches to the block `label` break to `exit`, while `body` is translated.
    pub(super) fn with_exit(
        &mut self,
        label: Id,
        exit: Label,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer = self.exits.insert(label, exit);
        body(self)?;
        match outer {
            Some(outer) => self.exits.insert(label, outer),
            None => self.exits.remove(&label),
        };
        Ok(())
    }

    /// Translates `body`, after which comes the block `end`. Unless it is direct, breaks may go there.
    pub(super) fn region(
        &mut self,
        end: Id,
        is_direct: bool,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if is_direct {
            return body(self);
        }
        let exit = self.b.builder().begin_block();
        self.with_exit(end, exit, body)?;
        self.b.builder().end(&[]);
        Ok(())
    }

    /// Whether no branch from within a nested construct continues a loop.
    fn leads_directly(&self, header: Block, continuation: Id, merge: Id) -> Result<bool> {
        let entries = u32::from(continuation == header.label);
        Ok(match self.module.block(continuation)?.predecessors.saturating_sub(entries) {
            0 => true,
            1 => self.outermost_blocks(Block { merge: None, ..header }, merge).any(|block| {
                block.merge.is_none()
                    && self.module.successors(block.terminator).any(|label| label == continuation)
            }),
            _ => false,
        })
    }

    /// The blocks from `first` on that lie in no further construct, short of the block `exit`.
    pub(super) fn outermost_blocks<'b>(
        &'b self,
        first: Block<'b>,
        exit: Id,
    ) -> impl Iterator<Item = Block<'b>> {
        std::iter::successors(Some(first), move |block| {
            let mut onward = self.module.successors(block.terminator).filter(|&label| label != exit);
            let label = match block.merge {
                Some(header) => header.arg(0),
                None => onward.next().filter(|_| onward.next().is_none())?,
            };
            self.module.block(label).ok().filter(|follower| follower.start > block.start)
        })
    }

    /// Translates one block. Returns the block that follows in place.
    fn block(&mut self, block: Block<'m>, next: Id) -> Result<Option<Id>> {
        self.spend(block.end - block.start + 1)?;
        let counts = self.counts();
        if counts {
            self.count_after(self.module.inst(block.start - 1))?;
        }
        for inst in self.module.insts(block.start..block.end) {
            if !self.b.is_reachable() {
                return Ok(None);
            }
            self.instruction(inst)?;
            if counts {
                self.count_after(inst)?;
            }
        }
        let inst = block.terminator;
        self.current = inst;
        self.mark_uses(inst)?;
        if counts {
            self.count_arms(inst)?;
        }
        match inst.op {
            Op::Branch => return self.take_edge(block.label, inst.arg(0)).map(Some),
            Op::BranchConditional => return self.branch(block.label, inst, next),
            Op::Switch => self.switch(block.label, inst, next)?,
            Op::Return | Op::ReturnValue => self.leave_function(inst)?,
            op => {
                if op == Op::EmitMeshTasksEXT {
                    self.set_counts(inst, 3)?;
                } else if matches!(op, Op::IgnoreIntersectionKHR | Op::TerminateRayKHR) {
                    self.give_verdict(op)?;
                } else if op != Op::Unreachable {
                    self.b.emit(ir::Op::Demote, &[]);
                }
                self.terminate();
                self.b.check()?;
            }
        }
        Ok(None)
    }

    fn branch(&mut self, from: Id, inst: Inst, next: Id) -> Result<Option<Id>> {
        let (b, condition, targets) = (self.b, self.conditions(inst.arg(0))?[0], [inst.arg(1), inst.arg(2)]);
        if let Some(bits) = b.known(condition).or((targets[0] == targets[1]).then_some(0)) {
            return self.take_edge(from, targets[usize::from(bits == 0)]).map(Some);
        }
        // When one way leaves, the other needs no arm of its own.
        let leaving = targets.iter().position(|label| *label != next && self.exits.contains_key(label));
        b.builder().begin_if(condition.value());
        for (arm, target) in targets.into_iter().enumerate() {
            if arm == 1 {
                b.builder().begin_else(&[]);
            }
            if leaving.is_none_or(|leaving| leaving == arm) {
                self.take_edge(from, target)?;
                self.follow(target, next)?;
            }
        }
        b.builder().end(&[]);
        leaving.map(|arm| self.take_edge(from, targets[1 - arm])).transpose()
    }

    /// The value that a phi takes from a block.
    fn incoming(&mut self, phi: Inst, from: Id) -> Option<Id> {
        const FEW: usize = 16;
        let mut pairs = phi.args.chunks_exact(2).map(|pair| (pair[1], pair[0])).inspect(|_| ir::count_step());
        if pairs.len() <= FEW {
            return pairs.find(|&(block, _)| block == from).map(|(_, value)| value);
        }
        self.large_phis.entry(phi.id).or_insert_with(|| pairs.rev().collect()).get(&from).copied()
    }

    /// Gives the phis of the block `to` their values. Returns `to`.
    pub(super) fn take_edge(&mut self, from: Id, to: Id) -> Result<Id> {
        let (module, block) = (self.module, self.module.block(to)?);
        for phi in module.insts(block.start..block.end).take_while(|inst| inst.op == Op::Phi) {
            if !self.b.is_reachable() {
                break;
            }
            self.current = phi;
            let Some(incoming) = self.incoming(phi, from) else {
                return invalid(format!("it has no value for block %{from}"));
            };
            let (span, local) = (self.span(incoming)?, self.local_of_phi(phi.id, self.type_id(phi.ty)?)?);
            self.spend(self.range(span).len())?;
            self.b.fill_local(local, self.words_of(span));
        }
        Ok(to)
    }
}
