//! The operations on cooperative matrices, which a whole subgroup does together.
//!
//! A word holds a *block* of a matrix, whatever that is used for, and words count the blocks column by column. In a
//! subgroup of four or eight, a block is that many neighbouring rows of one column. In a larger one, it is eight rows of
//! a neighbouring column for each vector.

use jit::LANES;

use super::Space;

/// The numbers of rows and of columns that these operations take.
pub const MATRIX_SIDES: [u32; 3] = [8, 16, 32];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum MatrixOp {
    /// `(address…, stride in bytes)` to the matrix, with zero-extended elements. Out of bounds, an element is zero.
    /// The operands are those of the first active lane.
    Load(MatrixAccess),
    /// `(address…, stride in bytes, matrix…)`. Out of bounds, an element is dropped.
    Store(MatrixAccess),
    /// `(left…, right…, addend…)` to `left × right + addend`. The addend and the result are 32-bit floats or
    /// wrapping integers. Each float starts as the addend's, and takes one fused multiply-add for each term in turn.
    MulAdd(Product),
}

/// A matrix in memory. Its *lines*, which are its rows or else its columns, are a stride apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct MatrixAccess {
    pub space: Space,
    /// Of an element: 1, 2 or 4.
    pub bytes: u8,
    pub rows: u8,
    pub columns: u8,
    pub row_major: bool,
    /// Of the subgroup.
    pub lanes: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Product {
    pub rows: u8,
    pub columns: u8,
    /// The number of terms. For integers it is a multiple of 16.
    pub depth: u8,
    /// Both are floats, or both integers.
    pub factors: [Factor; 2],
    /// Of the subgroup.
    pub lanes: u8,
}

/// How the elements of a factor are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Factor {
    Float,
    Half,
    BFloat,
    SignedByte,
    UnsignedByte,
}

fn words(rows: u8, columns: u8, lanes: u8) -> usize {
    usize::from(rows) * usize::from(columns) / usize::from(lanes)
}

impl MatrixOp {
    pub(super) fn signature(self) -> (usize, usize) {
        match self {
            MatrixOp::Load(access) => (access.place_words(), access.words()),
            MatrixOp::Store(access) => (access.place_words() + access.words(), 0),
            MatrixOp::MulAdd(product) => (product.words().iter().sum(), product.words()[2]),
        }
    }
}

impl MatrixAccess {
    /// The operands that say where it is: the address and the stride.
    pub fn place_words(self) -> usize {
        self.space.address_words() + 1
    }

    pub fn words(self) -> usize {
        words(self.rows, self.columns, self.lanes)
    }

    /// How many vectors its elements fill.
    pub fn vectors(self) -> usize {
        words(self.rows, self.columns, LANES as u8)
    }

    /// The number of lines, and of elements in each.
    pub fn lines(self) -> (usize, usize) {
        let (rows, columns) = (self.rows.into(), self.columns.into());
        if self.row_major { (rows, columns) } else { (columns, rows) }
    }
}

impl Product {
    /// The words of the left factor, the right one and the addend.
    pub fn words(self) -> [usize; 3] {
        [(self.rows, self.depth), (self.depth, self.columns), (self.rows, self.columns)]
            .map(|(rows, columns)| words(rows, columns, self.lanes))
    }

    pub fn is_float(self) -> bool {
        self.factors[0].is_float()
    }
}

impl Factor {
    pub fn is_float(self) -> bool {
        !matches!(self, Factor::SignedByte | Factor::UnsignedByte)
    }

    pub fn bytes(self) -> u8 {
        match self {
            Factor::Float => 4,
            Factor::Half | Factor::BFloat => 2,
            Factor::SignedByte | Factor::UnsignedByte => 1,
        }
    }
}
