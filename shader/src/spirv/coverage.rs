//! Where coverage is counted, and which lines and branches each counter stands for.
//!
//! A stretch of instructions that always run together is counted at the word of the label or call before it. Arm `n`
//! of a branch is counted `n` words into the branch, which has more words than arms.

use std::sync::Arc;

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::binary::{Id, Inst};
use super::code::Num;
use super::debug_info::DebugInfo;
use super::survey::is_terminator;
use super::{Module, Result, Translator};
use crate::diagnose::coverage::{Point, Points};
use crate::diagnose::emit_probe;
use crate::ir::ProbeKind;

/// Invocations may enter a call and never come out, and those that are demoted count no more.
fn starts_stretch(op: Op) -> bool {
    matches!(op, Op::Label | Op::FunctionCall | Op::DemoteToHelperInvocation)
}

/// Compilers make these with no source behind them, and leave them on whichever line came last.
fn may_be_glue(op: Op) -> bool {
    use Op::*;
    matches!(op, Branch | Return | Phi | Variable | Undef | LoopMerge | SelectionMerge)
}

/// The arm of each label that a branch can go to. A condition's first is for true, and a switch's is its default.
fn arms(module: &Module, branch: Inst) -> FxHashMap<Id, u32> {
    let mut arms = FxHashMap::default();
    for label in module.successors(branch) {
        let next = arms.len() as u32;
        arms.entry(label).or_insert(next);
    }
    arms
}

impl Module {
    /// The lines and branches of all its functions, whether or not an entry point calls them.
    pub fn coverage_points(&self) -> Points {
        let (info, mut points) = (DebugInfo::new(self), Points::new());
        let (mut files, mut branches) = (FxHashMap::default(), FxHashMap::default());
        let (mut stretch, mut last_end, mut last_line) = (None, 0, None);
        for inst in self.insts(self.first_function..self.len()) {
            let word = info.word(inst);
            if let Some(stretch) = stretch.filter(|_| inst.op != Op::Unreachable)
                && let Some((since, (file, line @ 1..))) = info.line(word)
                && let Some(file) = files.entry(file).or_insert_with(|| info.path(file).map(Arc::<str>::from))
            {
                let point = Point { file: file.clone(), line, arm: None };
                let is_repeated = last_line.replace(point.clone()).as_ref() == Some(&point);
                // A line holds only to the end of its block.
                let holds = since > last_end;
                if holds && !(is_repeated && may_be_glue(inst.op)) {
                    let counters = points.entry(point.clone()).or_default();
                    counters.extend((counters.last() != Some(&stretch)).then_some(stretch));
                }
                // But older compilers do not repeat it in the blocks that `&&` and `||` make of a condition.
                let arms = arms(self, inst).len() as u32;
                if arms > 1 && (holds || inst.op == Op::BranchConditional) {
                    let branch = branches.entry(point.clone()).or_insert(0);
                    let of_arm =
                        |arm| (Point { arm: Some([*branch, arm]), ..point.clone() }, vec![word as u32 + arm]);
                    points.extend((0..arms).map(of_arm));
                    *branch += 1;
                }
            }
            if starts_stretch(inst.op) {
                stretch = Some(word as u32);
            } else if is_terminator(inst.op) {
                (stretch, last_end) = (None, word);
            }
        }
        points
    }
}

impl Translator<'_> {
    #[inline]
    pub(super) fn counts(&self) -> bool {
        self.declarations.sites.counting.is_some()
    }

    /// Code without lines has nothing to count.
    pub(super) fn start_counting(&mut self) {
        let sites = &mut self.declarations.sites;
        if sites.diagnostics.coverage && self.debug_info.has_lines() {
            sites.counting = Some(sites.add(Default::default()));
        }
    }

    fn count(&mut self, counter: Num) -> Result<()> {
        /// What a probe adds to a shader, in the units of the limit on its size.
        const STEPS: usize = 4;
        if let Some(site) = self.declarations.sites.counting.filter(|_| self.b.is_reachable()) {
            let probe = (ProbeKind::Count, site);
            emit_probe(&mut self.b.builder(), &self.declarations, probe, None, &[counter.value()]);
        }
        self.spend(STEPS)
    }

    /// Counts the stretch that follows an instruction, if one starts there.
    pub(super) fn count_after(&mut self, inst: Inst) -> Result<()> {
        if !starts_stretch(inst.op) || !self.b.is_reachable() {
            return Ok(());
        }
        self.count(self.b.word(self.debug_info.word(inst) as u32))
    }

    /// Counts the way that each invocation is about to leave a block.
    pub(super) fn count_arms(&mut self, branch: Inst) -> Result<()> {
        let (b, arms) = (self.b, arms(self.module, branch));
        if arms.len() < 2 || !b.is_reachable() {
            return Ok(());
        }
        let first = self.debug_info.word(branch) as u32;
        if branch.op == Op::BranchConditional {
            return self.count(b.select(
                self.conditions(branch.arg(0))?[0],
                b.word(first),
                b.word(first + 1),
            ));
        }
        self.spend(branch.args.len())?;
        let (selector, bits) = (self.scalar(branch.arg(0))?, self.stored(branch.arg(0))?.0.bits());
        let counter = self.module.cases(branch).fold(b.word(first), |others, (literal, label)| {
            let is_chosen = b.equal(selector, b.int(selector, (literal & u64::MAX >> (64 - bits)) as i64));
            b.select(is_chosen, b.word(first + arms[&label]), others)
        });
        self.count(counter)
    }
}
