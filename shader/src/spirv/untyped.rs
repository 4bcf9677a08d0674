//! Access to memory whose type each instruction chooses: untyped pointers and raw access chains.

use rspirv::spirv::RawAccessChainOperands;

use super::binary::{Id, Inst};
use super::code::Num;
use super::integer::Sign;
use super::pointer::{Base, Pointer};
use super::types::{Shape, TypeId};
use super::{Result, Translator, invalid, unsupported};
use crate::ir::{self, Access, Space};

impl Translator<'_> {
    pub(super) fn is_untyped(&self, pointer: Id) -> Result<bool> {
        let ty = self.ty(self.module.definition(pointer)?.ty)?;
        Ok(matches!(ty.shape, Shape::Pointer { pointee: None, .. }))
    }

    /// A pointer that is used to access the type `ty`, which a typed pointer knows already.
    pub(super) fn pointer_to(&mut self, id: Id, ty: Id) -> Result<Pointer> {
        let pointer = self.pointer(id)?;
        if self.is_untyped(id)? { self.reinterpret(pointer, self.type_id(ty)?) } else { Ok(pointer) }
    }

    pub(super) fn reinterpret(&self, pointer: Pointer, ty: TypeId) -> Result<Pointer> {
        match pointer.base {
            _ if pointer.ty == ty => Ok(pointer),
            Base::Memory { .. } | Base::Descriptors(_) => Ok(self.enter_buffer(Pointer {
                offset: pointer.offset,
                dynamic: pointer.dynamic,
                window: pointer.window,
                ..Pointer::new(pointer.base, ty)
            })),
            _ => invalid("only buffers and workgroup memory can be accessed as another type"),
        }
    }

    /// `OpCopyMemory`, of which one side may be untyped.
    pub(super) fn copy_memory(&mut self, inst: Inst) -> Result<()> {
        let (mut target, mut source) = (self.pointer(inst.arg(0))?, self.pointer(inst.arg(1))?);
        if self.is_untyped(inst.arg(0))? {
            target = self.reinterpret(target, source.ty)?;
        } else if self.is_untyped(inst.arg(1))? {
            source = self.reinterpret(source, target.ty)?;
        }
        self.copy(target, source)
    }

    /// `OpCopyMemorySized`: whole words, and then the bytes that are left.
    pub(super) fn copy_bytes(&mut self, inst: Inst) -> Result<()> {
        let (b, size) = (self.b, self.scalar(inst.arg(2))?.low());
        let [target, source] = [self.pointer(inst.arg(0))?.coherent(), self.pointer(inst.arg(1))?];
        let (
            Base::Memory {
                space: to @ (Space::Storage | Space::Physical | Space::Workgroup),
                address: there,
            },
            Base::Memory { space: from, address: here },
        ) = (target.base, source.base)
        else {
            return self.copy_whole_variable(target, source, size);
        };
        let words_end = b.and(size, b.word(!3));
        for (start, end, bytes) in [(b.word(0), words_end, 4), (words_end, size, 1)] {
            b.count(start, end, bytes.into(), |at| {
                let address = |space, words, pointer| b.address(space, words, b.advance(pointer, at, 1));
                let access = |space| Access { space, bytes, count: 1 };
                let mut args = address(to, there, target);
                args.extend(b.emit_words(ir::Op::Load(access(from)), &address(from, here, source)));
                b.emit_words(ir::Op::Store(access(to)), &args);
            });
        }
        Ok(())
    }

    /// A sized copy to or from memory that has no layout, where only a whole scalar or vector has bytes.
    fn copy_whole_variable(&mut self, target: Pointer, source: Pointer, size: Num) -> Result<()> {
        let ty = if let Base::Memory { .. } = target.base { source.ty } else { target.ty };
        let is_whole = matches!(self.types[ty].shape, Shape::Scalar | Shape::Vector)
            && self.b.known(size) == Some(self.types[ty].packed_bytes.into());
        if !is_whole {
            return unsupported("a sized copy of a private variable that is not one whole scalar or vector");
        }
        self.copy(self.reinterpret(target, ty)?, self.reinterpret(source, ty)?)
    }

    /// `OpRawAccessChainNV`.
    pub(super) fn raw_access_chain(&mut self, inst: Inst) -> Result<()> {
        let (b, base, stride) = (self.b, self.pointer(inst.arg(0))?, self.constant(inst.arg(1))?);
        let mut pointer = self.reinterpret(base, self.pointee(self.type_id(inst.ty)?)?.1)?;
        let checks = RawAccessChainOperands::from_bits_retain(inst.arg(4));
        if let Base::Memory { address: [_, _, size], .. } = &mut pointer.base
            && checks.contains(RawAccessChainOperands::ROBUSTNESS_PER_ELEMENT_NV)
        {
            // An element that is cut short is out of bounds as a whole.
            let whole = |bytes| b.sub(bytes, b.rem(Sign::Unsigned, bytes, b.int(bytes, stride.into())));
            *size = whole(Num::Word(*size)).value();
            pointer.window.iter_mut().for_each(|window| window.buffer_size = whole(window.buffer_size));
        }
        pointer = b.advance_wide(pointer, Sign::Unsigned, self.scalar(inst.arg(2))?, stride);
        pointer = b.advance_wide(pointer, Sign::Unsigned, self.scalar(inst.arg(3))?, 1);
        self.define_pointer(inst.id, pointer)
    }

    /// `OpBitcast`, which only changes the pointee of a logical pointer.
    pub(super) fn cast(&mut self, inst: Inst) -> Result<()> {
        let ty = self.type_id(inst.ty)?;
        if self.types[ty].is_logical_pointer() {
            let pointer = self.pointer(inst.arg(0))?;
            return self.define_pointer(inst.id, self.reinterpret(pointer, self.pointee(ty)?.1)?);
        }
        self.bitcast(inst)
    }
}
