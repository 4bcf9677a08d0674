//! `SPV_KHR_cooperative_matrix`.
//!
//! To one invocation a matrix is a long vector, laid out as [`ir::MatrixOp`] describes, so variables, calls and all that
//! works element by element need nothing of their own. Only loads, stores and products involve the other lanes.

use jit::LANES;
use rspirv::spirv::{CooperativeMatrixLayout as Layout, CooperativeMatrixOperands as Operands, Op};

use super::binary::{Id, Inst};
use super::code::{Code, Num, Nums};
use super::integer::Sign;
use super::pointer::{Base, Pointer};
use super::types::{Scalar, Shape};
use super::{Result, Translator, invalid, unsupported};
use crate::SystemValue;
use crate::ir::{self, Access, Factor, MatrixAccess, MatrixOp, Product, Space, Value, Values};

/// Where a load or store finds its matrix.
pub struct MatrixPlace {
    access: MatrixAccess,
    pointer: Pointer,
    address: [Value; 3],
    /// The bytes that the stride counts in: those of the pointee, or one if there is none.
    unit: u32,
    stride: Num,
}

impl Code {
    /// How many pointees lie between a matrix's first one and its last.
    pub fn reach(&self, place: &MatrixPlace) -> Num {
        let (count, length) = place.access.lines();
        let in_line = (length as u32 * u32::from(place.access.bytes) - 1) / place.unit;
        self.add(self.mul(place.stride, self.word(count as u32 - 1)), self.word(in_line))
    }

    fn place_operands(&self, place: &MatrixPlace) -> Values {
        let mut operands = self.address(place.access.space, place.address, place.pointer);
        operands.push(self.mul(place.stride, self.word(place.unit)).value());
        operands
    }

    /// A loop over a matrix's words, with the ordinary access and the address by which each lane reaches its own.
    fn for_each_element(&self, place: &MatrixPlace, visit: impl FnOnce(Num, Access, Values)) {
        let MatrixAccess { space, bytes, rows, row_major, .. } = place.access;
        self.count(self.word(0), self.word(place.access.words() as u32), 1, |word| {
            let first = self.mul(word, self.word(LANES as u32));
            let lane = self.op(ir::Op::System(SystemValue::Lane), &[]);
            let row = self.add(self.and(first, self.word(u32::from(rows) - 1)), lane);
            let column = self.shift_right_by(first, rows.ilog2());
            let (line, position) = if row_major { (row, column) } else { (column, row) };
            let line = self.advance(place.pointer, self.mul(line, place.stride), place.unit);
            let address = self.address(space, place.address, self.advance(line, position, bytes.into()));
            visit(word, Access { space, bytes, count: 1 }, address);
        });
    }
}

impl Translator<'_> {
    /// The rows, columns and component of a type.
    fn cooperative_type(&self, id: Id) -> Result<(u8, u8, Scalar)> {
        let ty = self.ty(id)?;
        match ty.shape {
            Shape::Cooperative { rows, columns } => Ok((rows, columns, ty.scalar)),
            _ => invalid(format!("%{id} is not a cooperative matrix type")),
        }
    }

    fn cooperative_type_of(&self, value: Id) -> Result<(u8, u8, Scalar)> {
        self.cooperative_type(self.module.definition(value)?.ty)
    }

    /// Checked mode knows how to check ordinary accesses, so it gets those.
    fn accesses_by_element(&self) -> bool {
        self.declarations.sites.diagnostics.checks.is_some()
    }

    pub(super) fn matrix_place(&mut self, inst: Inst) -> Result<MatrixPlace> {
        let is_store = inst.op == Op::CooperativeMatrixStoreKHR;
        let (rows, columns, scalar) =
            if is_store { self.cooperative_type_of(inst.arg(1))? } else { self.cooperative_type(inst.ty)? };
        let layout = 1 + usize::from(is_store);
        let row_major = match Layout::from_u32(self.constant(inst.arg(layout))?) {
            Some(Layout::RowMajorKHR) => true,
            Some(Layout::ColumnMajorKHR) => false,
            _ => return unsupported("this layout of a matrix"),
        };
        let stride = inst.args.get(layout + 1).map_or(Ok(self.b.word(0)), |&id| self.scalar(id))?.low();
        let pointer = self.pointer(inst.arg(0))?.coherent();
        let Base::Memory { space: space @ (Space::Storage | Space::Physical | Space::Workgroup), address } =
            pointer.base
        else {
            return invalid("a matrix lies in a storage buffer or in workgroup memory");
        };
        let (bytes, pointee) = (scalar.bits() / 8, &self.types[pointer.ty]);
        let unit = match pointee.shape {
            _ if self.is_untyped(inst.arg(0))? => 1,
            Shape::Scalar | Shape::Vector => pointee.count * pointee.scalar.bits() / 8,
            _ => return invalid("its pointer is not to a scalar or vector"),
        };
        let access = MatrixAccess { space, bytes: bytes as u8, rows, columns, row_major };
        Ok(MatrixPlace { access, pointer, address, unit, stride })
    }

    pub(super) fn load_matrix(&mut self, inst: Inst) -> Result<()> {
        let (b, place) = (self.b, self.matrix_place(inst)?);
        if !self.accesses_by_element() {
            let words = b.emit_words(ir::Op::Matrix(MatrixOp::Load(place.access)), &b.place_operands(&place));
            return self.define(inst, words.into_iter().map(Num::Word));
        }
        let count = place.access.words() as u32;
        let local = b.local(count);
        b.for_each_element(&place, |word, access, address| {
            b.store_local(local, word, Num::from_words(&b.emit_words(ir::Op::Load(access), &address)));
        });
        self.define(inst, (0..count).map(|word| b.load_local(local, b.word(word))))
    }

    pub(super) fn store_matrix(&mut self, inst: Inst) -> Result<()> {
        let (b, place, (scalar, elements)) = (self.b, self.matrix_place(inst)?, self.stored(inst.arg(1))?);
        self.spend(elements.len())?;
        let words: Values = elements.into_iter().map(|x| b.exposed(scalar, x).value()).collect();
        if !self.accesses_by_element() {
            let operands = [b.place_operands(&place), words].concat();
            b.emit_words(ir::Op::Matrix(MatrixOp::Store(place.access)), &operands);
            return Ok(());
        }
        let local = b.local(words.len() as u32);
        b.fill_local(local, &words);
        b.for_each_element(&place, |word, access, mut operands| {
            operands.push(b.load_local(local, word).value());
            b.emit_words(ir::Op::Store(access), &operands);
        });
        Ok(())
    }

    pub(super) fn matrix_length(&mut self, inst: Inst) -> Result<()> {
        self.cooperative_type(inst.arg(0))?;
        self.define(inst, [self.b.word(self.ty(inst.arg(0))?.count)])
    }

    fn product(&self, inst: Inst, [left_sign, right_sign]: [Sign; 2]) -> Result<Product> {
        let (rows, columns, sum) = self.cooperative_type(inst.ty)?;
        let [left, right, addend] = [0, 1, 2].map(|index| self.cooperative_type_of(inst.arg(index)));
        let (left, right, addend) = (left?, right?, addend?);
        let depth = left.1;
        if (left.0, right.0, right.1, addend.0, addend.1) != (rows, depth, columns, rows, columns) {
            return invalid("the sizes of its matrices do not agree");
        }
        let factor = |scalar, sign: Sign| match scalar {
            _ if [sum, addend.2].iter().any(|sum| sum.is_float() != Scalar::is_float(scalar)) => {
                unsupported("a product of floats and integers")
            }
            Scalar::Float { bits: 32 } => Ok(Factor::Float),
            Scalar::Float { bits: 16 } => Ok(Factor::Half),
            Scalar::BFloat => Ok(Factor::BFloat),
            Scalar::Int { bits: 8, .. } if depth % 16 == 0 => {
                Ok(sign.pick(Factor::SignedByte, Factor::UnsignedByte))
            }
            _ => unsupported("a product of such matrices"),
        };
        Ok(Product {
            rows,
            columns,
            depth,
            factors: [factor(left.2, left_sign)?, factor(right.2, right_sign)?],
        })
    }

    pub(super) fn multiply_matrices(&mut self, inst: Inst) -> Result<()> {
        let (b, flags) = (self.b, Operands::from_bits_retain(inst.arg(3)));
        let [left_sign, right_sign, addend_sign, sign] = [
            Operands::MATRIX_A_SIGNED_COMPONENTS_KHR,
            Operands::MATRIX_B_SIGNED_COMPONENTS_KHR,
            Operands::MATRIX_C_SIGNED_COMPONENTS_KHR,
            Operands::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
        ]
        .map(|flag| if flags.contains(flag) { Sign::Signed } else { Sign::Unsigned });
        let product = self.product(inst, [left_sign, right_sign])?;
        self.spend(product.words().iter().sum())?;
        let addend = self.widened(inst.arg(2), addend_sign)?;
        // Only the addition of the finished product saturates.
        let saturates = flags.contains(Operands::SATURATING_ACCUMULATION_KHR) && !product.is_float();
        let mut operands = self.stored(inst.arg(0))?.1;
        operands.extend(self.stored(inst.arg(1))?.1);
        operands.extend(addend.iter().map(|&x| if saturates { b.word(0) } else { x }));
        let bits = self.ty(inst.ty)?.scalar.bits();
        let finish = |(sum, &addend)| match Num::Word(sum) {
            sum if saturates => b.add_saturating(sign, bits, sum, addend),
            sum => sum,
        };
        let sums = b.emit(ir::Op::Matrix(MatrixOp::MulAdd(product)), &operands);
        self.define_widened(inst, sign, &sums.into_iter().zip(&addend).map(finish).collect::<Nums>())
    }
}
