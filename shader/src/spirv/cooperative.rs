//! `SPV_KHR_cooperative_matrix`.
//!
//! To one invocation a matrix is a long vector, laid out as [`ir::MatrixOp`] describes, so variables, calls and all that
//! works element by element need nothing of their own. Only loads, stores and products involve the other lanes.

use rspirv::spirv::{CooperativeMatrixLayout as Layout, CooperativeMatrixOperands as Operands, Op};

use super::binary::{Id, Inst};
use super::code::{Code, Num, Nums};
use super::integer::Sign;
use super::pointer::{Base, Pointer};
use super::tiles::{Array, Sides, Tiles};
use super::types::{Scalar, Shape};
use super::{Result, Translator, invalid, unsupported};
use crate::ir::{self, Access, Factor, MatrixAccess, MatrixOp, Product, Space, Values};

/// Where a load or store finds its matrix.
#[derive(Clone, Copy)]
pub struct MatrixPlace {
    pub sides: Sides,
    /// Of an element.
    pub bytes: u32,
    pub row_major: bool,
    pub pointer: Pointer,
    pub space: Space,
    /// The bytes that the stride counts in.
    pub unit: u32,
    pub stride: Num,
}

impl MatrixPlace {
    /// From a row and a column to a line and a position in it.
    fn in_lines<T>(&self, [row, column]: [T; 2]) -> [T; 2] {
        if self.row_major { [row, column] } else { [column, row] }
    }

    fn tile_access(&self) -> MatrixAccess {
        let (Sides { rows, columns, lanes }, MatrixPlace { space, bytes, row_major, .. }) =
            (self.sides.tile(), *self);
        MatrixAccess {
            space,
            bytes: bytes as u8,
            rows: rows as u8,
            columns: columns as u8,
            row_major,
            lanes: lanes as u8,
        }
    }
}

impl Code {
    /// How many pointees lie between a matrix's first one and its last.
    pub fn reach(&self, place: &MatrixPlace) -> Num {
        let [count, length] = place.in_lines([place.sides.rows, place.sides.columns]);
        self.add(
            self.mul(place.stride, self.word(count - 1)),
            self.word((length * place.bytes - 1) / place.unit),
        )
    }

    fn element_pointer(&self, place: &MatrixPlace, row_and_column: [Num; 2]) -> Pointer {
        let [line, position] = place.in_lines(row_and_column);
        let line = self.advance_wide(
            place.pointer,
            Sign::Unsigned,
            self.index_product(line, place.stride),
            place.unit,
        );
        self.advance(line, position, place.bytes)
    }

    fn place_operands(&self, pointer: Pointer) -> Values {
        let Base::Memory { space, address } = pointer.base else { unreachable!("a matrix lies in memory") };
        self.address(space, address, pointer)
    }

    /// The ordinary access to one element, and its address.
    pub fn element_address(&self, place: &MatrixPlace, element: Pointer) -> (Access, Values) {
        let access = Access { space: place.space, bytes: place.bytes as u8, count: 1 };
        (access, self.place_operands(element))
    }

    fn tile_operands(&self, place: &MatrixPlace, [down, across]: [Num; 2]) -> Values {
        let tile = place.sides.tile();
        let corner = [self.mul(down, self.word(tile.rows)), self.mul(across, self.word(tile.columns))];
        let mut operands = self.place_operands(self.element_pointer(place, corner));
        operands.push(self.mul(place.stride, self.word(place.unit)).value());
        operands
    }
}

impl Translator<'_> {
    /// Checked mode knows how to check ordinary accesses, so it gets those. With 64-bit indexing, lines may lie
    /// further apart than one window reaches.
    pub(super) fn accesses_by_element(&self, place: &MatrixPlace) -> bool {
        self.declarations.sites.diagnostics.checks.is_some() || self.b.is_wide(place.pointer)
    }

    /// A matrix whose rows all start at a pointer, with a stride that counts in elements.
    pub(super) fn matrix_at(&mut self, pointer: Id, sides: Sides, scalar: Scalar) -> Result<MatrixPlace> {
        let (pointer, bytes) = (self.pointer(pointer)?.coherent(), scalar.bits() / 8);
        let Base::Memory { space: space @ (Space::Storage | Space::Physical | Space::Workgroup), .. } =
            pointer.base
        else {
            return invalid("a matrix lies in a storage buffer or in workgroup memory");
        };
        Ok(MatrixPlace { sides, bytes, row_major: true, pointer, space, unit: bytes, stride: self.b.word(0) })
    }

    pub(super) fn matrix_place(&mut self, inst: Inst) -> Result<MatrixPlace> {
        let is_store = inst.op == Op::CooperativeMatrixStoreKHR;
        let (sides, scalar) =
            if is_store { self.cooperative_type_of(inst.arg(1))? } else { self.cooperative_type(inst.ty)? };
        let layout = 1 + usize::from(is_store);
        let row_major = match Layout::from_u32(self.constant(inst.arg(layout))?) {
            Some(Layout::RowMajorKHR) => true,
            Some(Layout::ColumnMajorKHR) => false,
            _ => return unsupported("this layout of a matrix"),
        };
        let stride = inst.args.get(layout + 1).map_or(Ok(self.b.word(0)), |&id| self.scalar(id))?.low();
        let place = self.matrix_at(inst.arg(0), sides, scalar)?;
        let pointee = &self.types[place.pointer.ty];
        let unit = match pointee.shape {
            _ if self.is_untyped(inst.arg(0))? => 1,
            Shape::Scalar | Shape::Vector => pointee.count * pointee.scalar.bits() / 8,
            _ => return invalid("its pointer is not to a scalar or vector"),
        };
        Ok(MatrixPlace { row_major, unit, stride, ..place })
    }

    pub(super) fn load_tiles(&self, place: &MatrixPlace, tiles: &mut Tiles) {
        let (b, load) = (self.b, ir::Op::Matrix(MatrixOp::Load(place.tile_access())));
        b.for_each_tile(place.sides, |tile| {
            tiles.set(
                b,
                tile,
                b.emit_words(load, &b.tile_operands(place, tile)).into_iter().map(Num::Word).collect(),
            );
        });
    }

    pub(super) fn store_tiles(&self, place: &MatrixPlace, scalar: Scalar, tiles: &Tiles) {
        let b = self.b;
        b.for_each_tile(place.sides, |tile| {
            let mut operands = b.tile_operands(place, tile);
            operands.extend(tiles.get(b, tile).into_iter().map(|x| b.exposed(scalar, x).value()));
            b.emit_words(ir::Op::Matrix(MatrixOp::Store(place.tile_access())), &operands);
        });
    }

    pub(super) fn load_matrix(&mut self, inst: Inst) -> Result<()> {
        let (b, place) = (self.b, self.matrix_place(inst)?);
        if !self.accesses_by_element(&place) {
            let mut tiles = Tiles::new(b, place.sides);
            self.spend(place.sides.tile().words() as usize)?;
            self.load_tiles(&place, &mut tiles);
            return self.define_tiles(inst, tiles);
        }
        let result = Array::new(b, place.sides.words());
        b.for_each_word(place.sides, |word, at| {
            let (access, address) = b.element_address(&place, b.element_pointer(&place, at));
            result.set(b, word, Num::from_words(&b.emit_words(ir::Op::Load(access), &address)));
        });
        self.define_array(inst, result)
    }

    pub(super) fn store_matrix(&mut self, inst: Inst) -> Result<()> {
        let (b, place, scalar) = (self.b, self.matrix_place(inst)?, self.cooperative_type_of(inst.arg(1))?.1);
        if !self.accesses_by_element(&place) {
            return self.tiles_of(inst.arg(1)).map(|tiles| self.store_tiles(&place, scalar, &tiles));
        }
        let source = self.array_of(inst.arg(1))?;
        b.for_each_word(place.sides, |word, at| {
            let (access, mut operands) = b.element_address(&place, b.element_pointer(&place, at));
            operands.push(b.exposed(scalar, source.get(b, word)).value());
            b.emit_words(ir::Op::Store(access), &operands);
        });
        Ok(())
    }

    pub(super) fn matrix_length(&mut self, inst: Inst) -> Result<()> {
        self.define(inst, [self.b.word(self.cooperative_type(inst.arg(0))?.0.words())])
    }

    /// The product of one tile of each factor, and how many of those make a tile of the result.
    fn product(&self, inst: Inst, [left_sign, right_sign]: [Sign; 2]) -> Result<(Product, u32)> {
        let (sides, sum) = self.cooperative_type(inst.ty)?;
        let [left, right, addend] = [0, 1, 2].map(|index| self.cooperative_type_of(inst.arg(index)));
        let (left, right, addend) = (left?, right?, addend?);
        if (left.0.rows, left.0.columns, right.0.columns) != (sides.rows, right.0.rows, sides.columns)
            || addend.0 != sides
        {
            return invalid("the sizes of its matrices do not agree");
        }
        let (Sides { rows, columns, lanes }, depth) = (sides.tile(), left.0.tile().columns);
        let factor = |scalar, sign: Sign| match scalar {
            _ if [sum, addend.1].iter().any(|sum| sum.is_float() != Scalar::is_float(scalar)) => {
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
        let factors = [factor(left.1, left_sign)?, factor(right.1, right_sign)?];
        Ok((
            Product {
                rows: rows as u8,
                columns: columns as u8,
                depth: depth as u8,
                factors,
                lanes: lanes as u8,
            },
            left.0.tiles()[1],
        ))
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
        let (product, steps) = self.product(inst, [left_sign, right_sign])?;
        let ((sides, scalar), addend_type) =
            (self.cooperative_type(inst.ty)?, self.cooperative_type_of(inst.arg(2))?.1);
        let (left, right, addends) =
            (self.tiles_of(inst.arg(0))?, self.tiles_of(inst.arg(1))?, self.tiles_of(inst.arg(2))?);
        // Only the addition of the finished product saturates.
        let saturates = flags.contains(Operands::SATURATING_ACCUMULATION_KHR) && !product.is_float();
        let mut result = Tiles::new(b, sides);
        b.for_each_tile(sides, |tile @ [down, across]| {
            let addend: Nums =
                addends.get(b, tile).into_iter().map(|x| b.widen(addend_type, addend_sign, x)).collect();
            let first = addend.iter().map(|&x| if saturates { b.word(0) } else { x }).collect();
            let sums = b.fold(steps, first, |step, sums| {
                let operands = [left.get(b, [down, step]), right.get(b, [step, across]), sums].concat();
                Ok(b.emit(ir::Op::Matrix(MatrixOp::MulAdd(product)), &operands)
                    .into_iter()
                    .map(Num::Word)
                    .collect())
            })?;
            let finish = |(sum, addend)| {
                b.narrow(
                    scalar,
                    sign,
                    if saturates { b.add_saturating(sign, scalar.bits(), sum, addend) } else { sum },
                )
            };
            result.set(b, tile, sums.into_iter().zip(addend).map(finish).collect());
            Result::Ok(())
        })?;
        self.define_tiles(inst, result)
    }
}
