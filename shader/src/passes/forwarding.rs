//! Forwards stores to the loads of the same invocation in workgroup memory, across any barriers and control flow.
//!
//! A *slot* is a word whose offset is a linear function of the local id, such as `tile[y][x]` or `sums[4 * index + 1]`.
//! If all stores to a variable go to slots, and no two of those meet in any invocations, each word has one writer,
//! even in a program with races. That invocation keeps a copy in a local, which promotion turns into values. The stores
//! stay only if others read the variable too.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::rewriter::{Rewriter, copy_body};
use crate::ir::{Access, Function, Inst, Local, MatrixOp, Op, Space, Value};
use crate::{Declarations, SystemValue};

/// More slots would not stay in registers.
const MOST_SLOTS: usize = 64;

/// The factors of the local id's x, y and z, and then a constant. All wrap.
type Linear = [u32; 4];

/// The start and the size of a variable.
type Place = [u32; 2];

#[derive(Default)]
struct Variable {
    /// Those that are stored to, each with its word in the local.
    slots: BTreeMap<Linear, u32>,
    has_other_writes: bool,
    has_other_reads: bool,
    has_own_reads: bool,
}

pub fn run(function: &Function, declarations: &Declarations) -> Option<Function> {
    // A call would keep the copies in memory, and a probe shows workgroup memory to the host.
    let is_watched = || function.insts.iter().any(|inst| matches!(inst.op, Op::Probe(_)));
    if declarations.workgroup_memory_bytes == 0 || function.has_subroutines() || is_watched() {
        return None;
    }
    let offsets = Offsets::of(function, declarations.workgroup_size);
    let mut variables = offsets.variables()?;
    variables.retain(|&[_, bytes], variable| {
        variable.gains() && variable.has_one_writer_for_each_word(bytes, declarations.workgroup_size)
    });
    if variables.is_empty() {
        return None;
    }

    let mut rewriter = Rewriter::new(function);
    let locals: BTreeMap<Place, Local> = variables
        .iter()
        .map(|(&place, variable)| (place, rewriter.new.local(variable.slots.len() as u32)))
        .collect();
    copy_body(&mut rewriter, &function.body, &mut |rewriter, inst| {
        let own = offsets.place(inst).and_then(|place| {
            let variable = variables.get(&place)?;
            Some((variable, locals[&place], variable.words(offsets.slots(inst)?)?))
        });
        let Some((variable, local, words)) = own else { return rewriter.copy(inst) };
        for (index, word) in words.into_iter().enumerate() {
            let word = rewriter.new.constant(word);
            if let Op::Load(_) = inst.op {
                let value = rewriter.new.op(Op::LoadLocal(local), &[word]);
                rewriter.define(inst.results.get(index), value);
            } else {
                let value = rewriter.value(inst.args[Space::Workgroup.address_words() + index]);
                rewriter.new.emit(Op::StoreLocal(local), &[word, value]);
            }
        }
        if variable.has_other_reads && matches!(inst.op, Op::Store(_)) {
            rewriter.copy(inst);
        }
    });
    Some(rewriter.finish())
}

impl Variable {
    fn words(&self, slots: impl Iterator<Item = Linear>) -> Option<Vec<u32>> {
        slots.map(|slot| self.slots.get(&slot).copied()).collect()
    }

    /// A copy that crosses a barrier waits in memory too. So beside stores that stay, it is only better than slots whose
    /// lanes are not neighbours.
    fn gains(&self) -> bool {
        let is_scattered = self.slots.keys().any(|slot| slot[0] != 4);
        !self.has_other_writes && (!self.has_other_reads || self.has_own_reads && is_scattered)
    }

    fn has_one_writer_for_each_word(&self, bytes: u32, [width, height, depth]: [u32; 3]) -> bool {
        let mut is_taken = vec![false; bytes as usize / 4];
        let ids =
            (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z, 1])));
        self.slots.keys().all(|slot| {
            ids.clone().all(|id| {
                let offset =
                    (0..4).fold(0u32, |sum, term| sum.wrapping_add(slot[term].wrapping_mul(id[term])));
                let word = is_taken.get_mut(offset as usize / 4).filter(|_| offset.is_multiple_of(4));
                word.is_some_and(|is_taken| !std::mem::replace(is_taken, true))
            })
        })
    }
}

/// The values that are linear in the local id.
struct Offsets<'f> {
    function: &'f Function,
    linear: FxHashMap<Value, Linear>,
}

impl<'f> Offsets<'f> {
    fn of(function: &'f Function, size: [u32; 3]) -> Self {
        let mut offsets = Offsets { function, linear: FxHashMap::default() };
        function.for_each_inst(&function.body, &mut |inst| {
            if let Some(linear) = offsets.derive(inst, size) {
                offsets.linear.insert(inst.results.get(0), linear);
            }
        });
        offsets
    }

    fn get(&self, value: Value) -> Option<Linear> {
        self.function.constant(value).map(|bits| [0, 0, 0, bits]).or_else(|| self.linear.get(&value).copied())
    }

    fn derive(&self, inst: &Inst, size: [u32; 3]) -> Option<Linear> {
        let combine = |op: fn(u32, u32) -> u32| {
            let (a, b) = (self.get(inst.args[0])?, self.get(inst.args[1])?);
            Some(std::array::from_fn(|term| op(a[term], b[term])))
        };
        let mut linear: Linear = match inst.op {
            Op::System(SystemValue::LocalInvocationId(axis)) => {
                std::array::from_fn(|term| u32::from(term == usize::from(axis)))
            }
            Op::System(SystemValue::LocalInvocationIndex) => [1, size[0], size[0].wrapping_mul(size[1]), 0],
            Op::IAdd => combine(u32::wrapping_add)?,
            Op::ISub => combine(u32::wrapping_sub)?,
            Op::IMul => {
                let factor = self.function.constant(inst.args[1])?;
                self.get(inst.args[0])?.map(|term| term.wrapping_mul(factor))
            }
            _ => return None,
        };
        // An id that is always zero must not tell two names of one slot apart.
        (0..3).filter(|&axis| size[axis] == 1).for_each(|axis| linear[axis] = 0);
        Some(linear)
    }

    /// The variable that an instruction uses, if that is fixed.
    fn place(&self, inst: &Inst) -> Option<Place> {
        let word = |index: usize| self.function.constant(inst.args[index]);
        uses_workgroup_memory(inst.op).then(|| Some([word(0)?, word(1)?]))?
    }

    /// The slots of a plain load or store.
    fn slots(&self, inst: &Inst) -> Option<impl Iterator<Item = Linear> + use<>> {
        let (Op::Load(Access { bytes: 4, count, .. }) | Op::Store(Access { bytes: 4, count, .. })) = inst.op
        else {
            return None;
        };
        let [x, y, z, first] = self.get(inst.args[2])?;
        Some((0..u32::from(count)).map(move |word| [x, y, z, first.wrapping_add(4 * word)]))
    }

    /// Returns `None` if a pointer chooses between variables.
    fn variables(&self) -> Option<BTreeMap<Place, Variable>> {
        let mut accesses = Vec::new();
        self.function.for_each_inst(&self.function.body, &mut |inst| {
            accesses.extend(uses_workgroup_memory(inst.op).then_some(inst))
        });
        let (loads, writes): (Vec<_>, Vec<_>) = accesses
            .into_iter()
            .partition(|inst| matches!(inst.op, Op::Load(_) | Op::Matrix(MatrixOp::Load(_))));
        let mut variables = BTreeMap::<Place, Variable>::new();
        for inst in writes {
            let variable = variables.entry(self.place(inst)?).or_default();
            let slots = self.slots(inst).filter(|_| variable.slots.len() < MOST_SLOTS);
            variable.has_other_writes |= slots.is_none();
            for slot in slots.into_iter().flatten() {
                let next = variable.slots.len() as u32;
                variable.slots.entry(slot).or_insert(next);
            }
        }
        for inst in loads {
            let Some(variable) = variables.get_mut(&self.place(inst)?) else { continue };
            match self.slots(inst).and_then(|slots| variable.words(slots)) {
                Some(_) => variable.has_own_reads = true,
                None => variable.has_other_reads = true,
            }
        }
        Some(variables)
    }
}

fn uses_workgroup_memory(op: Op) -> bool {
    match op {
        Op::Matrix(MatrixOp::Load(access) | MatrixOp::Store(access)) => access.space == Space::Workgroup,
        op => op.extent().is_some_and(|(space, _)| space == Space::Workgroup),
    }
}
