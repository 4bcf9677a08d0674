//! Keeps track of what each register holds, and finds registers for operands and results.

use iced_x86::{Code, OpKind};

use super::Emitter;
use super::folding::operand_bytes;
use super::instruction::{Address, Base, Class, Instruction, Operand, Reg};
use crate::ir::{BlockId, Op, Type, Value};

/// A value that is used again within this distance is worth a free register.
const SOON: u32 = 12;
const BUCKETS: usize = 32;

#[derive(Clone, Copy)]
pub struct Registers {
    holders: [Value; 32],
    /// The occupied registers, by the low bits of their values.
    buckets: [u32; BUCKETS],
    pub occupied: u32,
    /// Those whose value is in its spill slot too.
    pub saved: u32,
}

impl Registers {
    pub const EMPTY: Registers =
        Registers { holders: [Value::NONE; 32], buckets: [0; BUCKETS], occupied: 0, saved: 0 };

    pub fn holder(&self, reg: Reg) -> Value {
        self.holders[reg.index()]
    }

    pub fn find(&self, value: Value) -> Option<Reg> {
        Reg::each(self.buckets[value.index() % BUCKETS]).find(|&reg| self.holder(reg) == value)
    }

    pub fn free(&self, class: Class) -> u32 {
        class.registers() & !self.occupied
    }

    pub fn assign(&mut self, reg: Reg, value: Value, saved: bool) {
        self.clear(reg);
        self.holders[reg.index()] = value;
        self.buckets[value.index() % BUCKETS] |= reg.bit();
        self.occupied |= reg.bit();
        self.saved |= if saved { reg.bit() } else { 0 };
    }

    pub fn clear(&mut self, reg: Reg) {
        self.buckets[self.holder(reg).index() % BUCKETS] &= !reg.bit();
        self.holders[reg.index()] = Value::NONE;
        self.occupied &= !reg.bit();
        self.saved &= !reg.bit();
    }
}

#[derive(Clone, Copy, Default)]
pub struct Storage {
    /// The register that the value was made in, and the number of instructions in its block by then.
    origin: Option<(Reg, u32)>,
    /// Whether the value is in its spill slot wherever it is alive.
    pub always_saved: bool,
    /// For the leader of a web, the register that its members like.
    pub preferred: Option<Reg>,
}

impl Emitter<'_> {
    pub(super) fn push(&mut self, instruction: Instruction) {
        self.sequences[self.block.index()].instructions.push(instruction);
    }

    pub(super) fn emit<const N: usize>(&mut self, code: Code, operands: [Operand; N]) {
        self.push(Instruction::new(code, operands));
    }

    pub(super) fn class(&self, value: Value) -> Class {
        Class::of(self.function[value].ty)
    }

    pub(super) fn is_floating(&self, value: Value) -> bool {
        self.function[value].op.is_floating()
    }

    pub(super) fn slot(&self, value: Value) -> Address {
        Address::new(Base::Spill(self.webs.leader(value)), 0)
    }

    pub(super) fn distance(&self, value: Value) -> u32 {
        self.liveness.distance(self.function, self.flow, value, self.block, self.position)
    }

    /// Whether the value's register may be overwritten by the current instruction.
    pub(super) fn dies(&self, value: Value) -> bool {
        if self.is_floating(value) {
            let header = self.flow.innermost_loop(self.block);
            let resident = header.is_some_and(|header| self.at_entry[header.index()].find(value).is_some());
            return !resident && self.distance(value) > SOON;
        }
        self.folding.is_folded(value)
            || !self.liveness.outlives(self.function, value, self.block, self.position)
    }

    pub(super) fn dies_in_register(&self, value: Value) -> bool {
        self.registers.find(value).is_some() && self.dies(value)
    }

    /// The logarithm of how often a block is thought to run.
    pub(super) fn heat(&self, block: BlockId) -> i32 {
        3 * self.flow.loop_depth(block) as i32 - 5 * i32::from(self.function[block].cold)
    }

    pub(super) fn is_saved(&self, reg: Reg) -> bool {
        let value = self.registers.holder(reg);
        self.registers.saved & reg.bit() != 0
            || self.storage[value.index()].always_saved
            || self.is_floating(value)
    }

    /// Makes sure that the register's value is in memory too, by a store here or where it was made.
    pub(super) fn save(&mut self, reg: Reg) {
        if self.is_saved(reg) {
            return;
        }
        let value = self.registers.holder(reg);
        let (home, slot) = (self.liveness.home(value), Operand::Memory(self.slot(value)));
        match self.storage[value.index()].origin {
            Some((origin, index)) if self.heat(home) <= self.heat(self.block) => {
                let store = Instruction::transfer(reg.class(), slot, origin.whole());
                self.sequences[home.index()].late_spills.push((index, store));
                self.storage[value.index()].always_saved = true;
            }
            _ => self.push(Instruction::transfer(reg.class(), slot, reg.whole())),
        }
        self.registers.saved |= reg.bit();
    }

    pub(super) fn evict(&mut self, reg: Reg) {
        if self.registers.occupied & reg.bit() != 0 {
            self.save(reg);
            self.registers.clear(reg);
        }
    }

    /// Gives an empty register for `value`, and locks it.
    fn allocate(&mut self, value: Value) -> Reg {
        let class = self.class(value);
        let free = self.registers.free(class) & !self.locked;
        let preferred = self.storage[self.webs.leader(value).index()].preferred.map_or(0, Reg::bit);
        // The registers that a loop starts with should be free for their values when it repeats.
        let resident =
            self.flow.innermost_loop(self.block).map_or(0, |top| self.at_entry[top.index()].occupied);
        let choices = [preferred, !resident & !Reg::PRESERVED, !resident, !0];
        let reg = choices.into_iter().find_map(|choice| Reg::lowest(free & choice)).unwrap_or_else(|| {
            let victim = Reg::each(class.registers() & !self.locked).max_by_key(|&reg| {
                let held = self.registers.holder(reg);
                let cheapness = if self.is_floating(held) { 4 } else { 1 + u32::from(self.is_saved(reg)) };
                self.distance(held) * cheapness
            });
            let victim = victim.expect("no instruction needs every register");
            self.evict(victim);
            victim
        });
        self.claim(reg);
        reg
    }

    pub(super) fn claim(&mut self, reg: Reg) {
        self.locked |= reg.bit();
        self.written |= reg.bit();
    }

    /// Brings an operand into a register.
    pub(super) fn register(&mut self, value: Value) -> Reg {
        if let Some(reg) = self.registers.find(value) {
            self.locked |= reg.bit();
            return reg;
        }
        let reg = self.allocate(value);
        self.copy_value(reg, value);
        self.registers.assign(reg, value, true);
        reg
    }

    /// Gives an operand whose low `bytes` bytes are read, in a register or in memory.
    pub(super) fn source(&mut self, value: Value, bytes: usize) -> Operand {
        if self.registers.find(value).is_none() {
            if self.folding.is_folded(value) {
                if operand_bytes(self.function, value).is_some_and(|loaded| loaded >= bytes) {
                    return Operand::Memory(self.address(value));
                }
            } else if !self.deserves_register(value)
                && let Some(address) = self.memory_of(value)
            {
                return Operand::Memory(address);
            }
        }
        self.register(value).low(bytes)
    }

    fn deserves_register(&self, value: Value) -> bool {
        self.registers.free(self.class(value)).count_ones() > 3 && self.distance(value) <= SOON
    }

    /// Where a value that is in no register can be read.
    pub(super) fn memory_of(&mut self, value: Value) -> Option<Address> {
        match self.function.vector_constant(value) {
            Some(bits) => Some(self.pool.vector(bits)),
            None => (!self.is_floating(value)).then(|| self.slot(value)),
        }
    }

    /// Puts a value in `target`, which does not become its home. The flags stay as they are.
    pub(super) fn copy_value(&mut self, target: Reg, value: Value) {
        match self.registers.find(value) {
            Some(reg) if reg == target => {}
            Some(reg) => self.push(Instruction::transfer(target.class(), target.whole(), reg.whole())),
            None if self.folding.is_folded(value) => {
                let address = self.address(value);
                self.emit_load(target, value, address);
            }
            None if self.is_floating(value) => self.materialise(target, value),
            None => {
                let slot = Operand::Memory(self.slot(value));
                self.push(Instruction::transfer(target.class(), target.whole(), slot));
            }
        }
    }

    pub(super) fn materialise(&mut self, target: Reg, floating: Value) {
        let inst = &self.function[floating];
        let at = |base| [target.whole(), Operand::Memory(Address::new(base, inst.imm as i32))];
        match (inst.op, inst.ty) {
            (Op::StackAddress, _) => self.emit(Code::Lea_r64_m, at(Base::Register(Reg::STACK))),
            (Op::DataAddress, _) => self.emit(Code::Lea_r64_m, at(Base::Pool)),
            (_, Type::Vector) => match self.function.constant_bits(floating) {
                [0, 0, 0, 0] => self.emit(Code::VEX_Vpxor_xmm_xmm_xmmm128, [target.low(16); 3]),
                bits if bits == [!0; 4] => self.emit(Code::VEX_Vpcmpeqd_ymm_ymm_ymmm256, [target.whole(); 3]),
                bits => {
                    let constant = Operand::Memory(self.pool.vector(bits));
                    self.push(Instruction::transfer(Class::Vector, target.whole(), constant));
                }
            },
            _ => self.load_integer(target, self.function.constant_bits(floating)[0]),
        }
    }

    pub(super) fn load_integer(&mut self, target: Reg, value: u64) {
        let (code, bytes, kind) = match (u32::try_from(value), i32::try_from(value as i64)) {
            (Ok(_), _) => (Code::Mov_r32_imm32, 4, OpKind::Immediate32),
            (_, Ok(_)) => (Code::Mov_rm64_imm32, 8, OpKind::Immediate32to64),
            _ => (Code::Mov_r64_imm64, 8, OpKind::Immediate64),
        };
        self.emit(code, [target.low(bytes), Operand::Immediate(kind, value as i64)]);
    }

    /// Frees the registers of the operands that are not needed after the instruction.
    fn release_operands(&mut self, user: Value) {
        if std::mem::replace(&mut self.released, user) == user {
            return;
        }
        let (function, folding) = (self.function, self.folding);
        folding.inputs(function, function.args(user), &mut |input| {
            if let Some(reg) = self.registers.find(input)
                && self.dies(input)
            {
                self.registers.clear(reg);
                self.locked &= !reg.bit();
            }
        });
        self.locked &= !self.clear_folded();
    }

    fn clear_folded(&mut self) -> u32 {
        let mut cleared = 0;
        for reg in Reg::each(self.locked & self.registers.occupied) {
            if self.folding.is_folded(self.registers.holder(reg)) {
                self.registers.clear(reg);
                cleared |= reg.bit();
            }
        }
        cleared
    }

    pub(super) fn free_temporaries(&mut self) {
        self.clear_folded();
        self.locked = 0;
    }

    /// The register for a result that is written once every operand has been read.
    pub(super) fn result(&mut self, value: Value) -> Reg {
        self.release_operands(value);
        self.separate_result(value)
    }

    /// The register for a result that is written while operands are still needed.
    pub(super) fn separate_result(&mut self, value: Value) -> Reg {
        let reg = self.allocate(value);
        self.registers.assign(reg, value, false);
        reg
    }

    /// The register for a result that starts as `operand`. The other operands must have been fetched.
    pub(super) fn result_over(&mut self, value: Value, operand: Value) -> Reg {
        if let Some(reg) = self.registers.find(operand) {
            self.locked |= reg.bit();
            if self.dies(operand) {
                self.registers.assign(reg, value, false);
                return reg;
            }
        }
        let reg = self.separate_result(value);
        self.copy_value(reg, operand);
        reg
    }

    pub(super) fn finish_value(&mut self, value: Value) {
        self.release_operands(value);
        self.locked = 0;
        if let Some(reg) = self.registers.find(value) {
            self.note_origin(value, reg);
        }
    }

    /// Records that the value has just been made in `reg`.
    pub(super) fn note_origin(&mut self, value: Value, reg: Reg) {
        if self.liveness.uses(value).is_empty() {
            return self.registers.clear(reg);
        }
        let index = self.sequences[self.block.index()].instructions.len() as u32;
        self.storage[value.index()].origin = Some((reg, index));
        self.storage[self.webs.leader(value).index()].preferred = Some(reg);
    }
}
