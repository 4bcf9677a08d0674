//! Loads and stores of cooperative matrices through tensor layouts.
//!
//! In general each lane finds and moves its own elements. Most accesses are to a plain rectangle, and a test at run
//! time sends those the way of `OpCooperativeMatrixLoadKHR` and `OpCooperativeMatrixStoreKHR`.

use rspirv::spirv::{MemoryAccess, Op, TensorAddressingOperands as Operands};

use super::binary::{Id, Inst};
use super::code::{Code, Num};
use super::cooperative::MatrixPlace;
use super::integer::Sign::Unsigned;
use super::pointer::{Base, Pointer};
use super::tensor::{Element, Layout, View};
use super::tiles::{Array, Tiles};
use super::types::{MatrixLayout, Scalar, TypeId};
use super::values::Entry;
use super::{Result, Translator};
use crate::ir::{self, Space};

struct TensorAccess {
    /// Its pointer is to the tensor's start.
    place: MatrixPlace,
    scalar: Scalar,
    layout: Layout,
    view: Option<View>,
    decoder: Option<Id>,
}

impl Code {
    fn when(&self, condition: Num, body: impl FnOnce() -> Result<()>) -> Result<()> {
        match self.known(condition) {
            Some(0) => Ok(()),
            Some(_) => body(),
            None => {
                self.builder().begin_if(condition.value());
                body()?;
                self.builder().end(&[]);
                Ok(())
            }
        }
    }
}

impl<'m> Translator<'m> {
    fn tensor_access(&mut self, inst: Inst) -> Result<TensorAccess> {
        let with_operand =
            MemoryAccess::ALIGNED | MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE;
        let mask_at = 4 + (inst.arg(3) & with_operand.bits()).count_ones() as usize;
        let (mask, mut ids) =
            (Operands::from_bits_retain(inst.arg(mask_at)), inst.args_from(mask_at + 1).iter());
        let [view, decoder] = [Operands::TENSOR_VIEW, Operands::DECODE_FUNC]
            .map(|operand| mask.contains(operand).then(|| ids.next().copied().unwrap_or(0)));
        let is_store = inst.op == Op::CooperativeMatrixStoreTensorNV;
        let (sides, scalar) =
            if is_store { self.cooperative_type_of(inst.arg(1))? } else { self.cooperative_type(inst.ty)? };
        self.spend(sides.tile().words() as usize)?;
        let layout = self.tensor_layout(inst.arg(2))?;
        let view = view.map(|view| self.tensor_view(view, Some(layout.rank()))).transpose()?;
        Ok(TensorAccess { place: self.matrix_at(inst.arg(0), sides, scalar)?, scalar, layout, view, decoder })
    }

    /// Has `by_lines` serve a plain rectangle, and `by_element` each word of anything else.
    fn access_tensor(
        &mut self,
        (access, is_store): (&TensorAccess, bool),
        by_lines: impl FnOnce(&Self, &MatrixPlace),
        by_element: impl FnOnce(&mut Self, Num, Element) -> Result<()>,
    ) -> Result<()> {
        let (b, TensorAccess { place, layout, view, decoder, .. }) = (self.b, access);
        let plain = layout.plain_lines(b, view.as_ref(), place.sides);
        let plain = plain.filter(|_| decoder.is_none() && !self.accesses_by_element(place));
        if let Some((row_major, is_plain)) = plain {
            b.when(is_plain, || {
                let first = b.add(b.mul(layout.offset[0], layout.stride[0]), layout.offset[1]);
                let pointer = b.advance(place.pointer, first, place.unit);
                by_lines(self, &MatrixPlace { pointer, row_major, stride: layout.stride[0], ..*place });
                Ok(())
            })?;
        }
        b.when(plain.map_or(b.boolean(true), |(_, is_plain)| b.not(is_plain)), || {
            b.for_each_word(place.sides, |word, at| {
                by_element(self, word, layout.locate(b, view.as_ref(), place.sides, at, is_store))
            })
        })
    }

    pub(super) fn load_tensor(&mut self, inst: Inst) -> Result<()> {
        let (b, access) = (self.b, self.tensor_access(inst)?);
        let (place, sides) = (&access.place, access.place.sides);
        let old = access.view.is_some().then(|| self.array_of(inst.arg(1))).transpose()?;
        let constant = b.and(access.layout.clamp_value, b.word(u32::MAX >> (32 - access.scalar.bits())));
        let result = Array::new(b, sides.words());
        let by_lines =
            |this: &Self, lines: &MatrixPlace| this.load_tiles(lines, &mut Tiles::Grid(sides, result));
        self.access_tensor((&access, false), by_lines, |this, word, element| {
            result.set(
                b,
                word,
                old.map_or(constant, |old| b.select(element.is_clipped, old.get(b, word), constant)),
            );
            b.when(b.not(b.or(element.is_clipped, element.is_outside)), || match access.decoder {
                Some(decoder) => this.decode(decoder, place, &element, |x| result.set(b, word, x)),
                None => {
                    let (one, address) = b.element_address(
                        place,
                        b.advance_wide(place.pointer, Unsigned, element.index, place.unit),
                    );
                    result.set(b, word, Num::from_words(&b.emit_words(ir::Op::Load(one), &address)));
                    Ok(())
                }
            })
        })?;
        self.define_array(inst, result)
    }

    /// The function takes a device address, which may escape the checks of a descriptor. So a block that does not
    /// lie within its buffer is not decoded, and gives zeros.
    fn decode(
        &mut self,
        decoder: Id,
        place: &MatrixPlace,
        element: &Element,
        define: impl Fn(Num),
    ) -> Result<()> {
        let (b, [pointer_type, block_type, in_block_type]) = (self.b, self.parameter_types(decoder)?);
        let ty = self.pointee(pointer_type)?.1;
        let bytes = match self.types[pointer_type].stride {
            0 => self.explicit_size(ty, MatrixLayout::default())?,
            stride => stride,
        };
        let block =
            Pointer { ty, array_stride: 0, ..b.advance_wide(place.pointer, Unsigned, element.index, bytes) };
        let Base::Memory { address: [_, _, size], .. } = block.base else {
            unreachable!("a matrix lies in memory")
        };
        let (offset, size) = (b.offset(block), Num::Word(size));
        let is_inside = match place.space {
            Space::Physical => b.boolean(true),
            _ => b.and(
                b.less(Unsigned, offset, size),
                b.not(b.less(Unsigned, b.sub(size, offset), b.word(bytes))),
            ),
        };
        define(b.word(0));
        b.when(is_inside, || {
            let pointer = Entry::Pointer(self.keep(block));
            let coordinates = [
                self.entry_of(block_type, &element.block)?,
                self.entry_of(in_block_type, &element.in_block)?,
            ];
            self.call_back(decoder, &[pointer, coordinates[0], coordinates[1]]).map(define)
        })
    }

    /// A decoding function's pointer into a storage buffer becomes a device address where it is needed as a value.
    pub(super) fn as_declared(&self, mut pointer: Pointer, pointer_type: TypeId) -> Pointer {
        if let Base::Memory { space: space @ Space::Storage, .. } = &mut pointer.base
            && !self.types[pointer_type].is_logical_pointer()
        {
            (*space, pointer.window) = (Space::Physical, None);
        }
        pointer
    }

    pub(super) fn store_tensor(&mut self, inst: Inst) -> Result<()> {
        let (b, access, source) = (self.b, self.tensor_access(inst)?, self.array_of(inst.arg(1))?);
        let (place, scalar) = (&access.place, access.scalar);
        let by_lines = |this: &Self, lines: &MatrixPlace| {
            this.store_tiles(lines, scalar, &Tiles::Grid(place.sides, source))
        };
        self.access_tensor((&access, true), by_lines, |_, word, element| {
            b.when(b.not(b.or(element.is_clipped, element.is_outside)), || {
                let (one, mut operands) = b.element_address(
                    place,
                    b.advance_wide(place.pointer, Unsigned, element.index, place.unit),
                );
                operands.push(b.exposed(scalar, source.get(b, word)).value());
                b.emit_words(ir::Op::Store(one), &operands);
                Ok(())
            })
        })
    }
}
