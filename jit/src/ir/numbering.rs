//! A hash table from instructions to the values that compute them.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Inst, Value};

/// Holds only values, and finds their instructions in the function, which keeps it small enough for the cache.
#[derive(Default)]
pub struct Numbering {
    /// Hashes and values, with linear probing.
    entries: Vec<(u32, Value)>,
    used: usize,
}

impl Numbering {
    /// The value recorded for `inst`. If it is [`Value::NONE`], the caller must record one.
    pub fn entry(&mut self, insts: &[Inst], inst: &Inst) -> &mut Value {
        if self.used * 2 >= self.entries.len() {
            self.grow();
        }
        let hash = hash(inst);
        let place = self.find(hash, |value| insts[value.index()] == *inst);
        let entry = &mut self.entries[place];
        self.used += usize::from(entry.1 == Value::NONE);
        entry.0 = hash;
        &mut entry.1
    }

    fn find(&self, hash: u32, matches: impl Fn(Value) -> bool) -> usize {
        let mut place = hash as usize;
        loop {
            place &= self.entries.len() - 1;
            let (found, value) = self.entries[place];
            if value == Value::NONE || (found == hash && matches(value)) {
                return place;
            }
            place += 1;
        }
    }

    fn grow(&mut self) {
        let larger = vec![(0, Value::NONE); (self.entries.len() * 4).max(512)];
        for (hash, value) in std::mem::replace(&mut self.entries, larger) {
            if value != Value::NONE {
                let place = self.find(hash, |_| false);
                self.entries[place] = (hash, value);
            }
        }
    }
}

fn hash(inst: &Inst) -> u32 {
    let [a, b, c, _] = inst.args.map(|operand| operand.index() as u64);
    let mut hasher = FxHasher::default();
    inst.op.hash(&mut hasher);
    hasher.write_u64(a << 32 | b);
    hasher.write_u64(c << 32 ^ inst.imm as u64);
    hasher.finish() as u32
}
