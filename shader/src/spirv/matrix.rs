//! Products, determinants and inverses. A matrix's components are in column order.

use rspirv::spirv::Op;
use smallvec::SmallVec;

use super::binary::{Id, Inst};
use super::code::{Num, Nums};
use super::rewrite::Real;
use super::types::Shape;
use super::{Result, Translator, invalid};

struct Matrix {
    components: Nums,
    rows: usize,
    columns: usize,
}

type Indices = SmallVec<[usize; 4]>;

impl Matrix {
    fn at(&self, row: usize, column: usize) -> Num {
        self.components[column * self.rows + row]
    }

    fn from_fn(rows: usize, columns: usize, component: impl Fn(usize, usize) -> Num) -> Matrix {
        let components = (0..rows * columns).map(|index| component(index % rows, index / rows)).collect();
        Matrix { components, rows, columns }
    }

    fn transposed(&self) -> Matrix {
        Matrix::from_fn(self.columns, self.rows, |row, column| self.at(column, row))
    }

    fn times(&self, real: Real, other: &Matrix) -> Result<Matrix> {
        if self.columns != other.rows {
            return invalid("the operands' sizes do not match");
        }
        let terms =
            |row, column| (0..self.columns).map(move |inner| (self.at(row, inner), other.at(inner, column)));
        Ok(Matrix::from_fn(self.rows, other.columns, |row, column| real.sum_of_products(terms(row, column))))
    }

    /// The determinant of some rows and columns, expanded along the first column. Value numbering shares
    /// the smaller ones.
    fn minor(&self, real: Real, rows: &[usize], columns: &[usize]) -> Num {
        if let [row] = *rows {
            return self.at(row, columns[0]);
        }
        if let [top, bottom] = *rows {
            let diagonal = |first, second| [self.at(first, columns[0]), self.at(second, columns[1])];
            return real.difference_of_products(diagonal(top, bottom), diagonal(bottom, top));
        }
        real.sum_of_products(rows.iter().enumerate().map(|(position, &row)| {
            let entry = self.at(row, columns[0]);
            let rest = self.minor(real, &without(rows.iter().copied(), row), &columns[1..]);
            (if position % 2 == 0 { entry } else { real.b.fneg(entry) }, rest)
        }))
    }

    fn determinant(&self, real: Real) -> Num {
        let all: Indices = (0..self.rows).collect();
        self.minor(real, &all, &all)
    }

    fn inverse(&self, real: Real) -> Nums {
        let adjugate = Matrix::from_fn(self.rows, self.rows, |row, column| {
            let minor = self.minor(real, &without(0..self.rows, column), &without(0..self.rows, row));
            if (row + column) % 2 == 0 { minor } else { real.b.fneg(minor) }
        });
        let determinant = self.determinant(real);
        adjugate.components.iter().map(|&x| real.b.fdiv(x, determinant)).collect()
    }
}

fn without(indices: impl Iterator<Item = usize>, left_out: usize) -> Indices {
    indices.filter(|&index| index != left_out).collect()
}

impl Translator<'_> {
    /// A vector is one column.
    fn matrix(&mut self, id: Id) -> Result<Matrix> {
        let (components, value) = (self.floats(id)?, self.span(id)?);
        let ty = &self.types[value.ty];
        let columns = if let Shape::Matrix = ty.shape { ty.count as usize } else { 1 };
        Ok(Matrix { rows: components.len() / columns, columns, components })
    }

    pub(super) fn matrix_operation(&mut self, inst: Inst) -> Result<()> {
        let (real, left) = (self.real(inst)?, self.matrix(inst.arg(0))?);
        if inst.op == Op::Transpose {
            let stored = Matrix { components: self.stored(inst.arg(0))?.1, ..left };
            return self.define(inst, stored.transposed().components);
        }
        let right = self.matrix(inst.arg(1))?;
        let product = match inst.op {
            Op::Dot | Op::VectorTimesMatrix => left.transposed().times(real, &right),
            Op::OuterProduct => left.times(real, &right.transposed()),
            _ => left.times(real, &right),
        };
        self.define_floats(inst, &product?.components)
    }

    fn square_matrix(&mut self, id: Id) -> Result<Matrix> {
        let matrix = self.matrix(id)?;
        if matrix.rows == matrix.columns && matrix.rows > 1 {
            Ok(matrix)
        } else {
            invalid("the matrix is not square")
        }
    }

    pub(super) fn determinant(&mut self, inst: Inst) -> Result<()> {
        let determinant = self.square_matrix(inst.arg(0))?.determinant(self.real(inst)?);
        self.define_floats(inst, &[determinant])
    }

    pub(super) fn inverse(&mut self, inst: Inst) -> Result<()> {
        let inverse = self.square_matrix(inst.arg(0))?.inverse(self.real(inst)?);
        self.define_floats(inst, &inverse)
    }
}
