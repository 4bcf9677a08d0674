//! The instructions of `SPV_NV_cooperative_matrix2` that move the elements of a matrix, or hand them to a function.
//!
//! Moves work on *narrow* matrices, whose words each lie in one column. In a subgroup of several vectors, each vector
//! takes a narrow copy of the whole and does all the work, so results are those of a subgroup of eight.

use rspirv::spirv::{CooperativeMatrixReduce as Reduce, Op};

use super::binary::{Id, Inst};
use super::code::{Code, Num, Nums};
use super::integer::Sign::{self, Signed, Unsigned};
use super::lanes::butterfly;
use super::tiles::{Array, Sides};
use super::types::{Scalar, TypeId};
use super::values::Entry;
use super::{Result, Translator, invalid};
use crate::SystemValue;

/// The words that one result of a reduction comes from, or goes to.
#[derive(Clone, Copy)]
struct Groups {
    count: u32,
    /// From the first word of one group to that of the next.
    spacing: u32,
    length: u32,
    step: u32,
}

impl Groups {
    fn new(sides: Sides, mode: Reduce) -> Groups {
        let (height, columns) = (sides.height(), sides.columns);
        match (mode.contains(Reduce::ROW), mode.contains(Reduce::COLUMN)) {
            (true, true) => Groups { count: 1, spacing: 0, length: sides.words(), step: 1 },
            (true, false) => Groups { count: height, spacing: 1, length: columns, step: height },
            (false, _) => Groups { count: columns, spacing: height, length: height, step: 1 },
        }
    }

    fn word(self, b: &Code, group: Num, index: Num) -> Num {
        b.add(b.mul(group, b.word(self.spacing)), b.mul(index, b.word(self.step)))
    }
}

fn narrow(sides: Sides) -> Sides {
    Sides { lanes: sides.block()[0], ..sides }
}

fn sign_of(scalar: Scalar) -> Sign {
    if let Scalar::Int { signed: false, .. } = scalar { Unsigned } else { Signed }
}

impl Code {
    /// The word of the narrow matrix that one vector of a word is.
    fn narrow_word(&self, sides: Sides, word: Num, vector: Num) -> Num {
        let height = self.word(sides.height());
        let first_column = self.mul(self.div(Unsigned, word, height), self.word(sides.block()[1]));
        self.add(self.mul(self.add(first_column, vector), height), self.rem(Unsigned, word, height))
    }

    fn narrow_copy(&self, sides: Sides, matrix: Array) -> Array {
        if narrow(sides) == sides {
            return matrix;
        }
        let copy = Array::new(self, narrow(sides).words());
        self.repeat(sides.words(), |word| {
            let x = matrix.get(self, word);
            for vector in 0..sides.block()[1] {
                copy.set(self, self.narrow_word(sides, word, self.word(vector)), self.read_vector(x, vector));
            }
        });
        copy
    }

    /// Keeps each vector's share of its narrow copy.
    fn own_share(&self, sides: Sides, copy: Array) -> Array {
        if narrow(sides) == sides {
            return copy;
        }
        let share = Array::new(self, sides.words());
        self.repeat(sides.words(), |word| {
            share.set(self, word, copy.get(self, self.narrow_word(sides, word, self.own_vector())))
        });
        share
    }

    /// Transposes as many words as they have lanes: each round swaps the blocks off the diagonal, and the blocks double.
    fn transpose_square(&self, words: &mut [Num]) {
        let side = words.len() as u32;
        for distance in butterfly(side) {
            let is_upper = self.is_zero(self.and(self.system(SystemValue::Lane), self.word(distance)));
            for first in (0..words.len()).filter(|&word| word as u32 & distance == 0) {
                let second = first + distance as usize;
                let [x, y] = [first, second]
                    .map(|word| self.permute_within(side, words[word], |lane| lane ^ distance));
                words[first] = self.select(is_upper, words[first], y);
                words[second] = self.select(is_upper, x, words[second]);
            }
        }
    }

    /// Between the stored forms of two types, whose own signs count.
    fn convert_element(&self, from: Scalar, to: Scalar, x: Num) -> Num {
        if from == to {
            return x;
        }
        let wide = self.widen(from, sign_of(from), x);
        let converted = match (from.is_float(), to.is_float()) {
            (true, false) => self.float_to_int(sign_of(to), to.bits(), wide),
            (false, true) => self.int_to_float(sign_of(from), to.bits(), wide),
            _ => wide,
        };
        self.narrow(to, sign_of(to), converted)
    }
}

impl<'m> Translator<'m> {
    /// The types of a function's first parameters.
    pub(super) fn parameter_types<const N: usize>(&self, function: Id) -> Result<[TypeId; N]> {
        let parameters = self.module.insts(self.module.function(function)?);
        let parameters = parameters.take_while(|inst| inst.op == Op::FunctionParameter).take(N);
        let types = parameters.map(|inst| self.type_id(inst.ty)).collect::<Result<Vec<_>>>()?;
        types.try_into().or_else(|_| invalid(format!("function %{function} has fewer than {N} parameters")))
    }

    /// Inlines a function that gives an element.
    pub(super) fn call_back(&mut self, function: Id, arguments: &[Entry]) -> Result<Num> {
        let (inst, result) = (self.current, self.inline(function, arguments)?);
        self.current = inst;
        match result {
            Some(Entry::Value(span)) if self.types[span.ty].words == 1 => {
                Ok(Num::Word(self.words_of(span)[0]))
            }
            None => Ok(self.b.word(0)),
            _ => invalid(format!("function %{function} does not return an element")),
        }
    }

    pub(super) fn map_matrix(&mut self, inst: Inst) -> Result<()> {
        let (b, sides, function) = (self.b, self.cooperative_type(inst.ty)?.0, inst.arg(1));
        let coordinate_types: [_; 2] = self.parameter_types(function)?;
        let operands = std::iter::once(inst.arg(0)).chain(inst.args_from(2).iter().copied());
        let operands = operands.map(|id| Ok((id, self.elements_of(id)?))).collect::<Result<Vec<_>>>()?;
        let result = Array::new(b, sides.words());
        b.for_each_word(sides, |word, coordinates| {
            let mut arguments = Vec::new();
            for (ty, coordinate) in coordinate_types.into_iter().zip(coordinates) {
                arguments.push(self.entry_of(ty, &[coordinate])?);
            }
            for &(id, elements) in &operands {
                arguments.push(match elements {
                    Some((ty, array)) => self.entry_of(ty, &[array.get(b, word)])?,
                    None => self.argument(id)?,
                });
            }
            self.call_back(function, &arguments).map(|element| result.set(b, word, element))
        })?;
        self.define_array(inst, result)
    }

    pub(super) fn transpose_matrix(&mut self, inst: Inst) -> Result<()> {
        let ((from, source_type), (to, ty)) =
            (self.cooperative_type_of(inst.arg(0))?, self.cooperative_type(inst.ty)?);
        if (from.rows, from.columns) != (to.columns, to.rows) {
            return invalid("the sizes of its matrices do not agree");
        }
        let (b, source) = (self.b, self.b.narrow_copy(from, self.array_of(inst.arg(0))?));
        let (whole, from, to) = (to, narrow(from), narrow(to));
        let result = Array::new(b, to.words());
        let word = |sides: Sides, down: Num, across: Num, column: u32| {
            let column = b.add(b.mul(across, b.word(to.lanes)), b.word(column));
            b.add(b.mul(column, b.word(sides.height())), down)
        };
        b.repeat(to.height(), |across| {
            b.repeat(from.height(), |down| {
                let element = |column| {
                    b.convert_element(source_type, ty, source.get(b, word(from, down, across, column)))
                };
                let mut square: Nums = (0..to.lanes).map(element).collect();
                b.transpose_square(&mut square);
                (0..).zip(square).for_each(|(column, x)| result.set(b, word(to, across, down, column), x));
            })
        });
        self.define_array(inst, b.own_share(whole, result))
    }

    fn combine(&mut self, function: Id, x: Num, y: Num) -> Result<Num> {
        let [first, second] = self.parameter_types(function)?;
        let arguments = [self.entry_of(first, &[x])?, self.entry_of(second, &[y])?];
        self.call_back(function, &arguments)
    }

    /// Each lane first combines its own elements, in the order of their words. Then lanes combine in pairs.
    pub(super) fn reduce_matrix(&mut self, inst: Inst) -> Result<()> {
        let (from, to) = (self.cooperative_type_of(inst.arg(0))?.0, self.cooperative_type(inst.ty)?.0);
        let (mode, function) = (Reduce::from_bits_retain(inst.arg(1)), inst.arg(2));
        let (b, source) = (self.b, self.b.narrow_copy(from, self.array_of(inst.arg(0))?));
        let (whole, from, to) = (to, narrow(from), narrow(to));
        let result = Array::new(b, to.words());
        if !mode.intersects(Reduce::ROW | Reduce::COLUMN) {
            if (from.rows, from.columns) != (2 * to.rows, 2 * to.columns) {
                return invalid("its result is not half as high and wide as its operand");
            }
            b.repeat(to.words(), |word| {
                self.reduce_squares(function, (source, to), word).map(|x| result.set(b, word, x))
            })?;
            return self.define_array(inst, b.own_share(whole, result));
        }
        let [read, written] = [from, to].map(|sides| Groups::new(sides, mode));
        if read.count != written.count {
            return invalid("the sizes of its matrices do not agree");
        }
        b.repeat(read.count, |group| {
            let term = |index| source.get(b, read.word(b, group, index));
            let mut total =
                b.fold(read.length - 1, Nums::from_slice(&[term(b.word(0))]), |index, total| {
                    self.combine(function, total[0], term(b.add(index, b.word(1))))
                        .map(|x| Nums::from_slice(&[x]))
                })?[0];
            if mode.contains(Reduce::COLUMN) {
                for distance in butterfly(to.lanes) {
                    total = self.combine(
                        function,
                        total,
                        b.permute_within(to.lanes, total, |lane| lane ^ distance),
                    )?;
                }
                total = b.permute_within(to.lanes, total, |_| 0);
            }
            b.repeat(written.length, |index| result.set(b, written.word(b, group, index), total));
            Result::Ok(())
        })?;
        self.define_array(inst, b.own_share(whole, result))
    }

    /// One word of a 2×2 reduction to the size `to`. It comes from two words in each of two columns.
    fn reduce_squares(&mut self, function: Id, (source, to): (Array, Sides), word: Num) -> Result<Num> {
        let (b, height) = (self.b, to.height());
        let [down, column] = [Code::rem, Code::div].map(|part| part(b, Unsigned, word, b.word(height)));
        let first = b.add(b.mul(column, b.word(4 * height)), b.add(down, down));
        let mut rows = [first; 2];
        for (below, row) in (0..).zip(&mut rows) {
            let [left, right] =
                [0, 2 * height].map(|across| source.get(b, b.add(first, b.word(below + across))));
            *row = self.combine(function, left, right)?;
        }
        let is_upper = b.less(Unsigned, b.lane_within(to.lanes), b.word(to.lanes / 2));
        let [even, odd] = [0, 1].map(|parity| {
            let [upper, lower] = rows.map(|row| b.permute_within(to.lanes, row, |lane| 2 * lane + parity));
            b.select(is_upper, upper, lower)
        });
        self.combine(function, even, odd)
    }
}
