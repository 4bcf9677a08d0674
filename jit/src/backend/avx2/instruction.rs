//! Machine instructions whose spill slots, constants and jump targets have no address yet.

use iced_x86::{Code, OpKind, Register};
use rustc_hash::FxHashMap;

use crate::ir::{Bits, BlockId, Condition, Function, Import, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Scalar,
    Vector,
}

impl Class {
    pub const ALL: [Class; 2] = [Class::Scalar, Class::Vector];

    pub fn of(ty: Type) -> Class {
        if ty == Type::Vector { Class::Vector } else { Class::Scalar }
    }

    /// The registers that may hold values.
    pub fn registers(self) -> u32 {
        match self {
            Class::Scalar => 0xffff & !(Reg::SCRATCH.bit() | Reg::STACK.bit()),
            Class::Vector => 0xffff_0000,
        }
    }
}

/// A general register by its hardware number, or vector register `n` as `16 + n`. Sets of them are bit masks.
///
/// A general register that holds an `I32` has its high half clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(u8);

impl Reg {
    /// `rax`, which holds no value from one operation to the next.
    pub const SCRATCH: Reg = Reg(0);
    pub const RDX: Reg = Reg(2);
    pub const STACK: Reg = Reg(4);
    /// `r11`, which is free in the prologue.
    pub const LIMIT: Reg = Reg(11);
    pub const ARGUMENTS: [Reg; 6] = [Reg(7), Reg(6), Reg(2), Reg(1), Reg(8), Reg(9)];
    /// `rbx`, `rbp` and `r12` to `r15`.
    pub const PRESERVED: u32 = 0xf028;

    pub fn each(mut set: u32) -> impl Iterator<Item = Reg> {
        std::iter::from_fn(move || {
            let lowest = Reg::lowest(set)?;
            set &= set - 1;
            Some(lowest)
        })
    }

    pub fn lowest(set: u32) -> Option<Reg> {
        (set != 0).then(|| Reg(set.trailing_zeros() as u8))
    }

    pub fn bit(self) -> u32 {
        1 << self.0
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn class(self) -> Class {
        if self.0 < 16 { Class::Scalar } else { Class::Vector }
    }

    /// The name of its low `bytes` bytes. A vector register's smallest part is its low half.
    pub fn part(self, bytes: usize) -> Register {
        let number = u32::from(self.0 % 16);
        match (self.class(), bytes) {
            (Class::Vector, 32) => Register::YMM0 + number,
            (Class::Vector, _) => Register::XMM0 + number,
            (_, 1) if number < 4 => Register::AL + number,
            (_, 1) => Register::SPL + (number - 4),
            (_, 2) => Register::AX + number,
            (_, 4) => Register::EAX + number,
            _ => Register::RAX + number,
        }
    }

    pub fn low(self, bytes: usize) -> Operand {
        Operand::Register(self.part(bytes))
    }

    pub fn whole(self) -> Operand {
        self.low(32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Register(Reg),
    /// The spill slot of the web that this value leads.
    Spill(Value),
    /// Two vectors of the frame, for moves that go round in a circle.
    Scratch,
    Pool,
    Imports,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Base,
    pub index: Option<Reg>,
    pub scale_log2: u8,
    pub offset: i32,
}

impl Address {
    pub fn new(base: Base, offset: i32) -> Address {
        Address { base, index: None, scale_log2: 0, offset }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    None,
    Register(Register),
    Memory(Address),
    Byte(u8),
    /// A signed immediate, and the encoding that the opcode gives it.
    Immediate(OpKind, i64),
}

/// An operand without its address or wide immediate, of which an instruction has one at most.
#[derive(Clone, Copy)]
pub enum Field {
    Register(Register),
    Memory,
    Byte(u8),
    Immediate(OpKind),
}

/// It is packed, since touching fresh memory takes much of the time to compile.
#[derive(Clone, Copy)]
pub struct Operation {
    pub code: Code,
    pub is_locked: bool,
    pub fields: [Option<Field>; 4],
    pub address: Option<Address>,
    pub immediate: i64,
}

impl Operation {
    fn new<const N: usize>(code: Code, is_locked: bool, operands: [Operand; N]) -> Operation {
        let mut operation = Operation { code, is_locked, fields: [None; 4], address: None, immediate: 0 };
        for (field, operand) in operation.fields.iter_mut().zip(operands) {
            *field = Some(match operand {
                Operand::None => break,
                Operand::Register(register) => Field::Register(register),
                Operand::Byte(byte) => Field::Byte(byte),
                Operand::Memory(address) => {
                    operation.address = Some(address);
                    Field::Memory
                }
                Operand::Immediate(kind, value) => {
                    operation.immediate = value;
                    Field::Immediate(kind)
                }
            });
        }
        operation
    }
}

#[derive(Clone, Copy)]
pub enum Instruction {
    Operation(Operation),
    /// The place that `Repeat` goes back to.
    Mark,
    Repeat(Condition),
}

impl Instruction {
    pub fn new<const N: usize>(code: Code, operands: [Operand; N]) -> Instruction {
        Instruction::Operation(Operation::new(code, false, operands))
    }

    pub fn locked(code: Code, operands: [Operand; 2]) -> Instruction {
        Instruction::Operation(Operation::new(code, true, operands))
    }

    /// Moves a whole register's worth, to or from a register.
    pub fn transfer(class: Class, to: Operand, from: Operand) -> Instruction {
        let code = match (class, to) {
            (Class::Scalar, Operand::Memory(_)) => Code::Mov_rm64_r64,
            (Class::Scalar, _) => Code::Mov_r64_rm64,
            (Class::Vector, Operand::Memory(_)) => Code::VEX_Vmovups_ymmm256_ymm,
            (Class::Vector, _) => Code::VEX_Vmovups_ymm_ymmm256,
        };
        Instruction::new(code, [to, from])
    }

    /// The web whose spill slot it touches, and whether it writes there.
    pub fn spill(&self) -> Option<(Value, bool)> {
        match *self {
            Instruction::Operation(Operation {
                code,
                address: Some(Address { base: Base::Spill(web), .. }),
                ..
            }) => Some((web, matches!(code, Code::Mov_rm64_r64 | Code::VEX_Vmovups_ymmm256_ymm))),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub enum Exit {
    Jump(BlockId),
    /// To the first target if the flags meet the condition.
    Branch(Condition, [BlockId; 2]),
    #[default]
    Return,
}

/// The code of one block.
#[derive(Default)]
pub struct Sequence {
    pub instructions: Vec<Instruction>,
    /// Spills found necessary later, each with the index of the instruction that it goes before.
    pub late_spills: Vec<(u32, Instruction)>,
    pub exit: Exit,
}

/// What follows the code: the function's data, the vector constants in use, and the imports.
pub struct Pool {
    pub bytes: Vec<u8>,
    pub imports: Vec<&'static Import>,
    vectors: FxHashMap<Bits, i32>,
}

impl Pool {
    pub fn new(function: &Function) -> Pool {
        let mut bytes = function.data.clone();
        bytes.resize(bytes.len().next_multiple_of(32), 0);
        Pool { bytes, imports: Vec::new(), vectors: FxHashMap::default() }
    }

    pub fn vector(&mut self, bits: Bits) -> Address {
        let offset = self.vectors.entry(bits).or_insert_with(|| {
            self.bytes.extend(bits.iter().flat_map(|word| word.to_le_bytes()));
            self.bytes.len() as i32 - 32
        });
        Address::new(Base::Pool, *offset)
    }

    pub fn import(&mut self, import: &'static Import) -> Address {
        let known = self.imports.iter().position(|&known| std::ptr::eq(known, import));
        let place = known.unwrap_or_else(|| {
            self.imports.push(import);
            self.imports.len() - 1
        });
        Address::new(Base::Imports, 8 * place as i32)
    }
}
