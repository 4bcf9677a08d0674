//! `OpSwitch`, as one test after another. Cases that fall through into each other share a test, and follow
//! it in a row.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::binary::{Id, Inst};
use super::code::{Code, Num};
use super::{Result, Translator, invalid};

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
                    Some(_) => return this.fall_through(from, &cases, chain, merge),
                    None => {
                        b.builder().begin_if(chosen.value());
                        this.fall_through(from, &cases, chain, merge)?;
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

    /// Translates a chain of cases, for invocations that chose one of them. Each case runs for those that chose
    /// it or an earlier one, and have not left.
    fn fall_through(&mut self, from: Id, cases: &[Case], chain: &[usize], merge: Id) -> Result<()> {
        let b = self.b;
        // A phi that is given a value on a way not taken gets another before it is read.
        for &index in chain {
            self.take_edge(from, cases[index].label)?;
        }
        let mut entered = b.boolean(false);
        for pair in chain.windows(2) {
            let others = chain.iter().filter(|&&index| index != DEFAULT).map(|&index| cases[index].chosen(b));
            let chosen = if pair[0] == DEFAULT { b.not(b.any(others)) } else { cases[pair[0]].chosen(b) };
            entered = b.or(entered, chosen);
            let (label, next, known) = (cases[pair[0]].label, cases[pair[1]].label, b.known(entered));
            if known.is_none() {
                b.builder().begin_if(entered.value());
            }
            if known != Some(0) {
                self.region(next, false, |this| this.follow(label, next))?;
            }
            if known.is_none() {
                b.builder().end(&[]);
            }
        }
        self.follow(cases[chain[chain.len() - 1]].label, merge)
    }
}
