//! Cooperative matrices of any size.
//!
//! The IR has operations on *tiles*, whose sides are among [`MATRIX_SIDES`]. Any other matrix is a grid of equal
//! tiles. It has the same order of words as if it were one, and lies in a local while loops work on it.

use rspirv::spirv::Op;
use smallvec::SmallVec;

use super::binary::{Id, Inst};
use super::code::{Code, Num, Nums};
use super::integer::Sign;
use super::lanes::VECTOR;
use super::memory::LARGE_VALUE_WORDS;
use super::pointer::{Base, Pointer};
use super::types::{Scalar, Shape, TypeId};
use super::values::Entry;
use super::{Result, Translator, invalid};
use crate::ir::{Local, MATRIX_SIDES};

/// The rows and columns are multiples of the least of [`MATRIX_SIDES`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Sides {
    pub rows: u32,
    pub columns: u32,
    /// How many lanes share the matrix.
    pub lanes: u32,
}

impl Sides {
    /// The rows and the columns that one word holds.
    pub fn block(self) -> [u32; 2] {
        [self.lanes.min(VECTOR), self.lanes.div_ceil(VECTOR)]
    }

    /// The words of one column.
    pub fn height(self) -> u32 {
        self.rows / self.block()[0]
    }

    pub fn words(self) -> u32 {
        self.rows * self.columns / self.lanes
    }

    /// Each side depends on that side alone, so the tiles of a product's operands fit together.
    pub fn tile(self) -> Sides {
        let side =
            |whole: u32| MATRIX_SIDES.into_iter().rfind(|&side| whole.is_multiple_of(side)).unwrap_or(whole);
        Sides { rows: side(self.rows), columns: side(self.columns), ..self }
    }

    /// The number of tiles down, and across.
    pub fn tiles(self) -> [u32; 2] {
        [self.rows / self.tile().rows, self.columns / self.tile().columns]
    }

    /// The numbers of a tile's words.
    fn words_of_tile(self, b: &Code, [down, across]: [Num; 2]) -> impl Iterator<Item = Num> {
        let (tile, height) = (self.tile(), self.height());
        let first = b.add(
            b.mul(down, b.word(tile.height())),
            b.mul(across, b.word(tile.columns / self.block()[1] * height)),
        );
        (0..tile.words())
            .map(move |word| b.add(first, b.word(word / tile.height() * height + word % tile.height())))
    }
}

/// Words that can be chosen at run time.
#[derive(Clone, Copy)]
pub struct Array {
    local: Local,
    start: Num,
}

impl Array {
    pub fn new(b: &Code, words: u32) -> Array {
        Array { local: b.local(words), start: b.word(0) }
    }

    pub fn get(self, b: &Code, word: Num) -> Num {
        b.load_local(self.local, b.add(self.start, word))
    }

    pub fn set(self, b: &Code, word: Num, value: Num) {
        b.store_local(self.local, b.add(self.start, word), value);
    }
}

/// The elements of a matrix, in their stored form.
pub enum Tiles {
    One(Nums),
    Grid(Sides, Array),
}

impl Tiles {
    pub fn new(b: &Code, sides: Sides) -> Tiles {
        if sides.tile() == sides {
            Tiles::One(Nums::new())
        } else {
            Tiles::Grid(sides, Array::new(b, sides.words()))
        }
    }

    pub fn get(&self, b: &Code, tile: [Num; 2]) -> Nums {
        match self {
            Tiles::One(words) => words.clone(),
            Tiles::Grid(sides, array) => {
                sides.words_of_tile(b, tile).map(|word| array.get(b, word)).collect()
            }
        }
    }

    pub fn set(&mut self, b: &Code, tile: [Num; 2], values: Nums) {
        match self {
            Tiles::One(words) => *words = values,
            Tiles::Grid(sides, array) => {
                sides.words_of_tile(b, tile).zip(values).for_each(|(word, value)| array.set(b, word, value))
            }
        }
    }
}

impl Code {
    /// Runs `body` on each number below `count`, in a loop unless there is just one.
    pub fn repeat<R>(&self, count: u32, body: impl FnOnce(Num) -> R) -> R {
        if count == 1 { body(self.word(0)) } else { self.count(self.word(0), self.word(count), 1, body) }
    }

    /// Passes words through `step` for each number below `count`.
    pub fn fold(
        &self,
        count: u32,
        first: Nums,
        step: impl FnOnce(Num, Nums) -> Result<Nums>,
    ) -> Result<Nums> {
        if count <= 1 {
            return if count == 0 { Ok(first) } else { step(self.word(0), first) };
        }
        let (words, carried) = (first.len() as u32, Array::new(self, first.len() as u32));
        let get = || (0..words).map(|word| carried.get(self, self.word(word))).collect();
        let set =
            |values: Nums| (0..).zip(values).for_each(|(word, x)| carried.set(self, self.word(word), x));
        set(first);
        self.repeat(count, |index| step(index, get()).map(set))?;
        Ok(get())
    }

    pub fn for_each_tile<R>(&self, sides: Sides, visit: impl FnOnce([Num; 2]) -> R) -> R {
        let [down, across] = sides.tiles();
        self.repeat(across, |across| self.repeat(down, |down| visit([down, across])))
    }

    /// Visits the number of each word, with the row and column of this lane's element there.
    pub fn for_each_word<R>(&self, sides: Sides, visit: impl FnOnce(Num, [Num; 2]) -> R) -> R {
        self.repeat(sides.words(), |word| {
            let (height, [rows, columns]) = (self.word(sides.height()), sides.block());
            let first_row = self.mul(self.rem(Sign::Unsigned, word, height), self.word(rows));
            let row = self.add(first_row, self.lane_within(rows));
            let mut column = self.div(Sign::Unsigned, word, height);
            if columns > 1 {
                column = self.add(self.mul(column, self.word(columns)), self.own_vector());
            }
            visit(word, [row, column])
        })
    }
}

/// Whether an instruction may make a matrix of its operands' elements, one by one.
fn works_by_element(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        SNegate | FNegate | IAdd | FAdd | ISub | FSub | IMul | FMul | UDiv | SDiv | FDiv | MatrixTimesScalar
    ) || matches!(
        op,
        ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert | Bitcast
    )
}

impl<'m> Translator<'m> {
    /// The sides and component of a type.
    pub(super) fn cooperative_type(&self, id: Id) -> Result<(Sides, Scalar)> {
        let ty = self.ty(id)?;
        match ty.shape {
            Shape::Cooperative { rows, columns } => {
                Ok((Sides { rows: rows.into(), columns: columns.into(), lanes: self.b.span() }, ty.scalar))
            }
            _ => invalid(format!("%{id} is not a cooperative matrix type")),
        }
    }

    pub(super) fn cooperative_type_of(&self, value: Id) -> Result<(Sides, Scalar)> {
        self.cooperative_type(self.module.definition(value)?.ty)
    }

    /// The words of a matrix, which must not be changed.
    pub(super) fn array_of(&mut self, matrix: Id) -> Result<Array> {
        let b = self.b;
        if let Entry::Stored(index) = self.entry(matrix)?
            && let pointer @ Pointer { base: Base::Local(local), .. } = self.pointers[index as usize]
        {
            return Ok(Array { local, start: b.offset(pointer) });
        }
        let (count, span) = (self.cooperative_type_of(matrix)?.0.words(), self.span(matrix)?);
        self.spend(count as usize)?;
        let (array, words) = (Array::new(b, count), self.words_of(span));
        match words {
            [first, rest @ ..] if rest.iter().all(|word| word == first) => {
                b.repeat(count, |word| array.set(b, word, Num::Word(*first)))
            }
            _ => b.fill_local(array.local, words),
        }
        Ok(array)
    }

    pub(super) fn tiles_of(&mut self, matrix: Id) -> Result<Tiles> {
        let sides = self.cooperative_type_of(matrix)?.0;
        self.spend(sides.tile().words() as usize)?;
        Ok(if sides.tile() == sides {
            Tiles::One(self.stored(matrix)?.1)
        } else {
            Tiles::Grid(sides, self.array_of(matrix)?)
        })
    }

    /// Defines a result as a new array, which nothing changes afterwards.
    pub(super) fn define_array(&mut self, inst: Inst, array: Array) -> Result<()> {
        let entry = self.snapshot(Pointer::new(Base::Local(array.local), self.type_id(inst.ty)?))?;
        self.set(inst.id, entry)
    }

    pub(super) fn define_tiles(&mut self, inst: Inst, tiles: Tiles) -> Result<()> {
        match tiles {
            Tiles::One(words) => self.define(inst, words),
            Tiles::Grid(_, array) => self.define_array(inst, array),
        }
    }

    /// A value of a type, from its words.
    pub(super) fn entry_of(&mut self, ty: TypeId, words: &[Num]) -> Result<Entry> {
        let start = self.words.len();
        self.words.extend(words.iter().map(|word| word.value()));
        self.close(ty, start).map(Entry::Value)
    }

    /// The type of a value's elements and its words, if it is a matrix.
    pub(super) fn elements_of(&mut self, value: Id) -> Result<Option<(TypeId, Array)>> {
        let ty = *self.ty(self.module.definition(value)?.ty)?;
        let Shape::Cooperative { .. } = ty.shape else { return Ok(None) };
        Ok(Some((ty.element, self.array_of(value)?)))
    }

    /// Whether an instruction computes the elements of a matrix that is too large to be kept as words.
    pub(super) fn makes_large_matrix(&self, inst: Inst) -> bool {
        self.module.survey.has_cooperative_matrices
            && works_by_element(inst.op)
            && self.cooperative_type(inst.ty).is_ok_and(|(sides, _)| sides.words() > LARGE_VALUE_WORDS)
    }

    /// A loop of the same instruction on numbers, in which each matrix's id stands for one of its elements.
    pub(super) fn compute_large_matrix(&mut self, inst: Inst<'m>) -> Result<()> {
        let (b, ty) = (self.b, *self.ty(inst.ty)?);
        let mut matrices = SmallVec::<[_; 2]>::new();
        for &id in inst.args.iter().take(2) {
            if let Some((element, array)) = self.elements_of(id)? {
                matrices.push((id, self.entry(id)?, element, array));
            }
        }
        let result = Array::new(b, ty.words);
        b.repeat(ty.words, |word| {
            for &(id, _, element, array) in &matrices {
                let entry = self.entry_of(element, &[array.get(b, word)])?;
                self.set(id, entry)?;
            }
            self.instruction(Inst { ty: self.types[ty.element].id, ..inst })?;
            self.stored(inst.id).map(|(_, numbers)| result.set(b, word, numbers[0]))
        })?;
        matrices.into_iter().try_for_each(|(id, whole, ..)| self.set(id, whole))?;
        self.define_array(inst, result)
    }
}
