//! The back end for x86-64 with AVX2.
//!
//! After three analyses (`folding`, `liveness`, `webs`), one walk over the blocks selects instructions and
//! allocates registers together, evicting the value whose next use is furthest away. `edges` reconciles the
//! registers where paths meet, and `assemble` lays out the frame and the blocks and encodes them.

mod assemble;
mod edges;
mod folding;
mod frame;
mod instruction;
mod liveness;
mod memory;
mod moves;
mod opcodes;
mod registers;
mod scalar;
mod sets;
mod vector;
mod webs;

use std::fmt::Write;

use iced_x86::{Decoder, DecoderOptions, Formatter, IntelFormatter};

use super::machine::Machine;
use crate::ir::{BlockId, Flow, Function, Op, Terminator, Type, Value};
use folding::Folding;
use instruction::{Exit, Pool, Reg, Sequence};
use liveness::Liveness;
use registers::{Registers, Storage};
use webs::Webs;

pub fn is_supported() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        use std::is_x86_feature_detected as has;
        has!("avx2") && has!("fma") && has!("f16c") && has!("bmi1") && has!("bmi2") && has!("lzcnt")
    }
    #[cfg(not(target_arch = "x86_64"))]
    false
}

pub fn compile(function: Function, flow: &Flow) -> Machine {
    let folding = Folding::new(&function);
    let liveness = Liveness::new(&function, flow, &folding);
    let webs = Webs::new(&function, flow, &liveness);
    let mut emitter = Emitter {
        function: &function,
        flow,
        folding: &folding,
        liveness: &liveness,
        webs: &webs,
        block: BlockId::ENTRY,
        position: 0,
        registers: Registers::EMPTY,
        locked: 0,
        released: Value::NONE,
        written: 0,
        storage: vec![Storage::default(); function.insts.len()],
        at_entry: vec![Registers::EMPTY; function.blocks.len()],
        at_exit: vec![Registers::EMPTY; function.blocks.len()],
        sequences: function.blocks.iter().map(|_| Sequence::default()).collect(),
        pool: Pool::new(&function),
    };
    function.block_ids().for_each(|block| emitter.emit_block(block));
    let Emitter { sequences, pool, written, .. } = emitter;
    let frame = frame::Frame::new(&function, flow, &liveness, &webs, &sequences, written);
    assemble::assemble(&function, flow, &frame, &sequences, pool)
}

pub fn disassemble(code: &[u8]) -> String {
    let (mut listing, mut formatter) = (String::new(), IntelFormatter::new());
    formatter.options_mut().set_branch_leading_zeros(false);
    formatter.options_mut().set_space_after_operand_separator(true);
    for instruction in Decoder::new(64, code, DecoderOptions::NONE) {
        write!(listing, "{:6X}  ", instruction.ip()).expect("a string accepts any text");
        formatter.format(&instruction, &mut listing);
        listing.push('\n');
    }
    listing
}

/// The walk over a function's blocks.
struct Emitter<'f> {
    function: &'f Function,
    flow: &'f Flow,
    folding: &'f Folding,
    liveness: &'f Liveness,
    webs: &'f Webs,
    block: BlockId,
    position: u32,
    /// A live value that is in no register is in its spill slot.
    registers: Registers,
    /// The registers that the instruction being selected needs.
    locked: u32,
    /// The last instruction whose dying operands have given up their registers.
    released: Value,
    /// Every register that the function writes.
    written: u32,
    storage: Vec<Storage>,
    at_entry: Vec<Registers>,
    at_exit: Vec<Registers>,
    sequences: Vec<Sequence>,
    pool: Pool,
}

impl Emitter<'_> {
    fn emit_block(&mut self, id: BlockId) {
        let block = &self.function[id];
        self.enter(id);
        self.sequences[id.index()].instructions.reserve(block.insts.len() * 3 / 2);
        for &value in &block.insts {
            self.position += 1;
            if !self.folding.is_folded(value) {
                self.emit_value(value);
                self.finish_value(value);
            }
        }
        self.position += 1;
        self.sequences[id.index()].exit = match block.end {
            Terminator::Jump(target, _) => Exit::Jump(target),
            Terminator::Branch(condition, targets) => {
                let test = self.prepare_test(condition);
                Exit::Branch(self.set_flags(test), targets)
            }
            Terminator::Return(result) => {
                result.into_iter().for_each(|result| self.copy_value(Reg::SCRATCH, result));
                Exit::Return
            }
        };
        self.free_temporaries();
        self.at_exit[id.index()] = self.registers;
        if let Terminator::Jump(header, _) = block.end
            && header <= id
        {
            self.connect(id, header);
        }
    }

    fn emit_value(&mut self, value: Value) {
        let inst = &self.function[value];
        match inst.op {
            op if op.has_address() || op == Op::Fence => self.emit_access(value),
            Op::Call => self.emit_call(value),
            Op::Extract(_) | Op::SignBits(_) => self.emit_vector(value),
            _ if inst.ty == Type::Vector => self.emit_vector(value),
            _ => self.emit_scalar(value),
        }
    }
}
