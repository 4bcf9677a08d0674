//! Puts moves that happen at once into an order.

use rustc_hash::FxHashMap;

use super::Emitter;
use super::instruction::{Address, Base, Class, Instruction, Operand, Reg};
use crate::ir::Value;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Register(Reg),
    Memory(Address),
    Floating(Value),
}

/// No two moves of a set have the same destination.
pub struct Move {
    pub class: Class,
    pub to: Place,
    pub from: Place,
}

impl Place {
    fn registers(self) -> u32 {
        if let Place::Register(reg) = self { reg.bit() } else { 0 }
    }
}

impl Emitter<'_> {
    pub(super) fn place_of(&self, value: Value) -> Place {
        match self.registers.find(value) {
            Some(reg) => Place::Register(reg),
            None if self.is_floating(value) => Place::Floating(value),
            None => Place::Memory(self.slot(value)),
        }
    }

    /// Registers that no move names are taken to be dead, unless they are preserved across calls.
    pub(super) fn emit_moves(&mut self, mut moves: Vec<Move>) {
        let named = moves.iter().fold(0, |set, step| set | step.to.registers() | step.from.registers());
        moves.retain(|step| step.to != step.from);
        if moves.is_empty() {
            return;
        }
        let spare = Reg::lowest(Class::Vector.registers() & !named);
        let writers: FxHashMap<Place, usize> = moves.iter().map(|step| step.to).zip(0..).collect();
        // For each move, how many others still have to read its destination.
        let mut readers = vec![0u32; moves.len()];
        moves.iter().filter_map(|step| writers.get(&step.from)).for_each(|&writer| readers[writer] += 1);
        let mut done = vec![false; moves.len()];
        for first in 0..moves.len() {
            let mut next = Some(first);
            while let Some(index) = next.filter(|&index| !done[index] && readers[index] == 0) {
                let Move { class, to, from } = moves[index];
                self.emit_move(class, to, from, spare);
                done[index] = true;
                next = writers.get(&from).copied();
                next.into_iter().for_each(|writer| readers[writer] -= 1);
            }
        }
        // What is left are circles.
        for first in 0..moves.len() {
            if done[first] {
                continue;
            }
            let Move { class, to: start, .. } = moves[first];
            let parked = Place::Memory(Address::new(Base::Scratch, 0));
            self.emit_move(class, parked, start, spare);
            let mut index = first;
            while !std::mem::replace(&mut done[index], true) {
                let Move { to, from, .. } = moves[index];
                self.emit_move(class, to, if from == start { parked } else { from }, spare);
                index = writers[&from];
            }
        }
    }

    fn emit_move(&mut self, class: Class, to: Place, from: Place, spare: Option<Reg>) {
        let operand = |place| match place {
            Place::Register(reg) => reg.whole(),
            Place::Memory(address) => Operand::Memory(address),
            Place::Floating(_) => unreachable!("a constant is neither written nor read from a place"),
        };
        match (to, from) {
            (Place::Register(reg), Place::Floating(value)) => self.materialise(reg, value),
            (Place::Register(_), _) | (_, Place::Register(_)) => {
                self.push(Instruction::transfer(class, operand(to), operand(from)));
            }
            _ => {
                let free = if class == Class::Scalar { Some(Reg::SCRATCH) } else { spare };
                let through =
                    Place::Register(free.or(Reg::lowest(class.registers())).expect("a class has registers"));
                let parked = Place::Memory(Address::new(Base::Scratch, 32));
                if free.is_none() {
                    self.emit_move(class, parked, through, spare);
                }
                self.emit_move(class, through, from, spare);
                self.emit_move(class, to, through, spare);
                if free.is_none() {
                    self.emit_move(class, through, parked, spare);
                }
            }
        }
    }
}
