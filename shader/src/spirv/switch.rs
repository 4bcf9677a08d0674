//! `OpSwitch`, as one test after another. Cases that fall through into each other nest as blocks.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::code::{Code, Num};
use super::module::{Id, Inst};
use super::{Result, Translator, invalid};
use crate::ir::descend;

struct Case {
    label: Id,
    selector: Num,
    /// The selector's values that name it. Whatever no case names goes to the default.
    literals: SmallVec<[u64; 1]>,
    /// The case that it falls through to.
    follower: Option<usize>,
    is_follower: bool,
}

impl Case {
    /// Made only where it is tested, so that no more than one such condition is live.
    fn chosen(&self, b: &Code) -> Num {
        b.any(
            self.literals.iter().map(|&literal| b.equal(self.selector, b.int(self.selector, literal as i64))),
        )
    }
}

/// The default's place among the cases.
const DEFAULT: usize = 0;

impl Translator<'_> {
    pub(super) fn switch(&mut self, from: Id, inst: Inst, merge: Id) -> Result<()> {
        let (b, cases) = (self.b, self.cases(inst, merge)?);
        let chain = |head| std::iter::successors(Some(head), |&index: &usize| cases[index].follower);
        let heads = (0..cases.len()).filter(|&index| !cases[index].is_follower);
        let mut chains: Vec<SmallVec<[usize; 4]>> = heads.map(|head| chain(head).collect()).collect();
        if chains.iter().map(SmallVec::len).sum::<usize>() != cases.len() {
            return invalid("its cases fall through in a circle");
        }
        chains.sort_by_key(|chain| chain.contains(&DEFAULT));
        self.region(merge, false, |this| {
            for chain in &chains {
                let chosen = b.any(chain.iter().map(|&index| cases[index].chosen(b)));
                let chosen = if chain.contains(&DEFAULT) { b.boolean(true) } else { chosen };
                match b.known(chosen) {
                    Some(0) => {}
                    Some(_) => return this.fall_through(from, &cases, chain, chain.len(), merge),
                    None => {
                        b.builder().begin_if(chosen.value());
                        this.fall_through(from, &cases, chain, chain.len(), merge)?;
                        this.follow(merge, 0)?;
                        b.builder().end(&[]);
                    }
                }
            }
            Ok(())
        })
    }

    fn cases(&mut self, inst: Inst, merge: Id) -> Result<Vec<Case>> {
        let (selector, bits) = (self.scalar(inst.arg(0))?, self.stored(inst.arg(0))?.0.bits());
        self.spend(inst.args.len())?;
        let new_case =
            |label| Case { label, selector, literals: SmallVec::new(), follower: None, is_follower: false };
        let mut cases = vec![new_case(inst.arg(1))];
        let mut places = FxHashMap::from_iter([(inst.arg(1), DEFAULT)]);
        for (literal, label) in self.module.cases(inst) {
            let place = *places.entry(label).or_insert(cases.len());
            if place == cases.len() {
                cases.push(new_case(label));
            }
            cases[place].literals.push(literal & u64::MAX >> (64 - bits));
        }
        places.retain(|label, _| *label != merge && !self.exits.contains_key(label));
        let is_shared = |label: &Id| self.module.block(*label).is_ok_and(|block| block.predecessors > 1);
        if places.keys().any(is_shared) {
            for index in
                (0..cases.len()).filter(|&index| places.contains_key(&cases[index].label)).collect::<Vec<_>>()
            {
                let follower = self.find_follower(cases[index].label, &places, merge)?;
                if let Some(follower) = follower.filter(|&follower| !cases[follower].is_follower) {
                    (cases[index].follower, cases[follower].is_follower) = (Some(follower), true);
                }
            }
        }
        Ok(cases)
    }

    /// The other case that some block of a case branches to.
    fn find_follower(&mut self, case: Id, places: &FxHashMap<Id, usize>, merge: Id) -> Result<Option<usize>> {
        let (mut pending, mut seen) = (vec![case], FxHashSet::from_iter([case, merge]));
        while let Some(label) = pending.pop() {
            let terminator = self.module.block(label)?.terminator;
            self.spend(terminator.args.len())?;
            for successor in self.module.successors(terminator).filter(|&successor| seen.insert(successor)) {
                if let Some(&place) = places.get(&successor) {
                    return Ok(Some(place));
                }
                if !self.exits.contains_key(&successor) {
                    pending.push(successor);
                }
            }
        }
        Ok(None)
    }

    /// Translates the first `count` cases of a chain, for invocations that chose one of its cases.
    fn fall_through(
        &mut self,
        from: Id,
        cases: &[Case],
        chain: &[usize],
        count: usize,
        next: Id,
    ) -> Result<()> {
        let label = cases[chain[count - 1]].label;
        if count == 1 {
            self.enter_chain(from, cases, chain)?;
        } else {
            self.nesting += 1;
            descend(|| {
                self.region(label, false, |this| this.fall_through(from, cases, chain, count - 1, label))
            })?;
            self.nesting -= 1;
        }
        self.follow(label, next)
    }

    /// Sends each invocation to its case, leaving those of the first where they are.
    fn enter_chain(&mut self, from: Id, cases: &[Case], chain: &[usize]) -> Result<()> {
        let b = self.b;
        let mut others: SmallVec<[usize; 4]> = chain[1..].into();
        others.sort_by_key(|&index| index == DEFAULT);
        for index in others {
            let chosen =
                if index == DEFAULT { b.not(cases[chain[0]].chosen(b)) } else { cases[index].chosen(b) };
            // A phi that is given a value on a way not taken gets another before it is read.
            self.take_edge(from, cases[index].label)?;
            b.break_if(chosen, self.exits[&cases[index].label]);
        }
        self.take_edge(from, cases[chain[0]].label).map(drop)
    }
}
