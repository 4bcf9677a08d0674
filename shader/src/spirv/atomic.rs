//! Atomics and barriers. A workgroup runs on one thread, so only wider scopes need a fence.

use rspirv::spirv::{MemorySemantics, Op, Scope};
use sampling::AtomicOp;

use super::binary::{Id, Inst};
use super::code::{Num, Nums};
use super::pointer::Base;
use super::values::Entry;
use super::{Result, Translator, invalid, unsupported};
use crate::ir::{self, Space};

const RELEASES: MemorySemantics = MemorySemantics::RELEASE
    .union(MemorySemantics::ACQUIRE_RELEASE)
    .union(MemorySemantics::SEQUENTIALLY_CONSISTENT);
const ACQUIRES: MemorySemantics = MemorySemantics::ACQUIRE
    .union(MemorySemantics::ACQUIRE_RELEASE)
    .union(MemorySemantics::SEQUENTIALLY_CONSISTENT);

fn atomic_op(op: Op) -> AtomicOp {
    match op {
        Op::AtomicLoad => AtomicOp::Load,
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => AtomicOp::CompareExchange,
        Op::AtomicIIncrement | Op::AtomicIAdd => AtomicOp::Add,
        Op::AtomicIDecrement | Op::AtomicISub => AtomicOp::Sub,
        Op::AtomicSMin => AtomicOp::SignedMin,
        Op::AtomicUMin => AtomicOp::UnsignedMin,
        Op::AtomicSMax => AtomicOp::SignedMax,
        Op::AtomicUMax => AtomicOp::UnsignedMax,
        Op::AtomicAnd => AtomicOp::And,
        Op::AtomicOr => AtomicOp::Or,
        Op::AtomicXor => AtomicOp::Xor,
        Op::AtomicFAddEXT => AtomicOp::FloatAdd,
        Op::AtomicFMinEXT => AtomicOp::FloatMin,
        Op::AtomicFMaxEXT => AtomicOp::FloatMax,
        _ => AtomicOp::Exchange,
    }
}

impl Translator<'_> {
    pub(super) fn atomic(&mut self, inst: Inst) -> Result<()> {
        let (b, op) = (self.b, atomic_op(inst.op));
        let scalar =
            if inst.op == Op::AtomicStore { self.stored(inst.arg(3))?.0 } else { self.ty(inst.ty)?.scalar };
        if scalar.bits() < 32 {
            return unsupported(format!("atomics of {} bits", scalar.bits()));
        }
        let value = |index| self.scalar(inst.arg(index)).map(|x| b.exposed(scalar, x));
        let operands = match inst.op {
            Op::AtomicLoad => Nums::new(),
            Op::AtomicIIncrement | Op::AtomicIDecrement => {
                Nums::from_elem(if scalar.bits() == 64 { b.long(1) } else { b.word(1) }, 1)
            }
            _ if op == AtomicOp::CompareExchange => Nums::from_slice(&[value(4)?, value(5)?]),
            _ => Nums::from_elem(value(3)?, 1),
        };
        self.fence(inst.arg(1), inst.arg(2), RELEASES)?;
        let old = match self.entry(inst.arg(0))? {
            Entry::Texel(texel) => self.image_atomic(self.module.definition(texel)?, op, &operands)?,
            _ => self.memory_atomic(inst.arg(0), op, scalar.words() as u8, &operands)?,
        };
        self.fence(inst.arg(1), inst.arg(2), ACQUIRES)?;
        if inst.op == Op::AtomicStore { Ok(()) } else { self.define(inst, [old]) }
    }

    fn memory_atomic(&mut self, pointer: Id, op: AtomicOp, words: u8, operands: &[Num]) -> Result<Num> {
        let pointer = self.pointer(pointer)?.coherent();
        // Nothing writes a uniform buffer meanwhile.
        if op == AtomicOp::Load && matches!(pointer.base, Base::Memory { space: Space::Uniform, .. }) {
            let value = self.load(pointer)?;
            return Ok(Num::from_words(self.words_of(value)));
        }
        let Base::Memory {
            space: space @ (Space::Storage | Space::Physical | Space::Workgroup | Space::Payload),
            address,
        } = pointer.base
        else {
            return invalid("its pointer is not to a storage buffer, an image or workgroup memory");
        };
        let address = self.b.address(space, address, pointer).into_iter().map(Num::Word);
        Ok(self.b.op(
            ir::Op::Atomic { space, op, words },
            &address.chain(operands.iter().copied()).collect::<Nums>(),
        ))
    }

    /// Adds a fence if the semantics have one of `orders`, and concern other workgroups.
    fn fence(&self, scope: Id, semantics: Id, orders: MemorySemantics) -> Result<()> {
        let semantics = MemorySemantics::from_bits_retain(self.constant(semantics)?);
        let is_wide = matches!(
            Scope::from_u32(self.constant(scope)?),
            Some(Scope::Device | Scope::QueueFamily | Scope::CrossDevice)
        );
        let is_shared = semantics.intersects(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY);
        if is_wide && is_shared && semantics.intersects(orders) {
            self.b.emit(ir::Op::Fence, &[]);
        }
        Ok(())
    }

    pub(super) fn barrier(&mut self, inst: Inst) -> Result<()> {
        if inst.op == Op::MemoryBarrier {
            return self.fence(inst.arg(0), inst.arg(1), RELEASES | ACQUIRES);
        }
        self.fence(inst.arg(1), inst.arg(2), RELEASES | ACQUIRES)?;
        if self.constant(inst.arg(0))? == Scope::Workgroup as u32 {
            self.b.emit(ir::Op::Barrier, &[]);
        } else {
            self.declarations.has_subgroup_barriers = true;
        }
        Ok(())
    }
}
