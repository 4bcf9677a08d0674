//! `SPV_NV_tensor_addressing`: tensor layouts and views, which are plain words, and the elements that they select.

use rspirv::spirv::{Op, TensorClampMode as Clamp};

use super::binary::{Id, Inst};
use super::code::{Code, Num, Nums};
use super::integer::Sign::{Signed, Unsigned};
use super::tiles::Sides;
use super::types::{MAX_RANK, Shape};
use super::{Result, Translator, invalid};

/// The lists have a number for each dimension, the outermost first.
pub struct Layout {
    mode: Clamp,
    block_size: Nums,
    dimension: Nums,
    pub stride: Nums,
    pub offset: Nums,
    span: Nums,
    pub clamp_value: Num,
}

pub struct View {
    has_dimensions: bool,
    permutation: [u8; MAX_RANK],
    dimension: Nums,
    stride: Nums,
    /// The first row, the number of rows, and the same for columns.
    clip: Nums,
}

/// Where an element of a matrix lies.
pub struct Element {
    /// The view leaves it out.
    pub is_clipped: Num,
    /// It lies outside the tensor, and is not moved into it.
    pub is_outside: Num,
    /// Of its block.
    pub index: Num,
    pub block: Nums,
    pub in_block: Nums,
}

impl Layout {
    fn from_words(mode: Clamp, words: &[Num]) -> Layout {
        let rank = words.len() / 5;
        let [block_size, dimension, stride, offset, span] =
            std::array::from_fn(|list| Nums::from_slice(&words[list * rank..][..rank]));
        Layout { mode, block_size, dimension, stride, offset, span, clamp_value: words[5 * rank] }
    }

    fn into_words(self) -> impl Iterator<Item = Num> {
        [self.block_size, self.dimension, self.stride, self.offset, self.span]
            .into_iter()
            .flatten()
            .chain([self.clamp_value])
    }

    pub fn rank(&self) -> usize {
        self.span.len()
    }

    /// "Tensor Layout and View" in `SPV_NV_cooperative_matrix2`.
    pub fn locate(
        &self,
        b: &Code,
        view: Option<&View>,
        sides: Sides,
        at: [Num; 2],
        is_store: bool,
    ) -> Element {
        let (is_clipped, mut rest) = match view {
            Some(view) => view.locate(b, &self.span, sides, at),
            None => (b.boolean(false), b.add(b.mul(at[0], b.word(sides.columns)), at[1])),
        };
        let mode = if is_store && self.mode != Clamp::Undefined { Clamp::Constant } else { self.mode };
        let (block, in_block) = (self.span.clone(), self.span.clone());
        let mut element = Element {
            is_clipped,
            is_outside: b.boolean(false),
            index: b.index_product(b.word(0), b.word(0)),
            block,
            in_block,
        };
        for axis in (0..self.rank()).rev() {
            let (size, coordinate) =
                (self.dimension[axis], b.add(b.take_digit(&mut rest, self.span[axis]), self.offset[axis]));
            let (is_inside, last) = (b.less(Unsigned, coordinate, size), b.sub(size, b.word(1)));
            let mut coordinate = match mode {
                Clamp::Undefined => coordinate,
                Clamp::Constant => {
                    element.is_outside = b.or(element.is_outside, b.not(is_inside));
                    coordinate
                }
                Clamp::ClampToEdge => b.clamp(Signed, coordinate, b.word(0), last),
                Clamp::Repeat => b.modulo(coordinate, size),
                Clamp::RepeatMirrored => {
                    let period = b.max(Signed, b.add(last, last), b.word(1));
                    let phase = b.modulo(coordinate, period);
                    b.min(Signed, phase, b.sub(period, phase))
                }
            };
            element.in_block[axis] = b.take_digit(&mut coordinate, self.block_size[axis]);
            element.block[axis] = coordinate;
            element.index = b.add(element.index, b.index_product(coordinate, self.stride[axis]));
        }
        element
    }

    /// For a tensor of two dimensions: whether the matrix's lines would be its rows, and the condition on which each
    /// line is consecutive elements, none of which is clipped or clamped.
    pub fn plain_lines(&self, b: &Code, view: Option<&View>, sides: Sides) -> Option<(bool, Num)> {
        if self.rank() != 2 || view.is_some_and(|view| view.has_dimensions) {
            return None;
        }
        let row_major = view.is_none_or(|view| view.permutation[0] == 0);
        let (one, sizes) = (b.word(1), [sides.rows, sides.columns].map(|side| b.word(side)));
        let at_most = |x, y| b.not(b.less(Unsigned, y, x));
        let mut conditions = vec![b.equal(self.stride[1], one)];
        for axis in 0..2 {
            let (span, size, offset) =
                (sizes[if row_major { axis } else { 1 - axis }], self.dimension[axis], self.offset[axis]);
            conditions.extend([b.equal(self.block_size[axis], one), b.equal(self.span[axis], span)]);
            conditions.extend([at_most(span, size), at_most(offset, b.sub(size, span))]);
            if let Some(View { clip, .. }) = view {
                conditions.extend([b.is_zero(clip[2 * axis]), at_most(sizes[axis], clip[2 * axis + 1])]);
            }
        }
        Some((row_major, b.all(conditions)))
    }
}

impl View {
    /// Whether an element is clipped, and its index in the layout's span.
    fn locate(&self, b: &Code, span: &Nums, sides: Sides, at: [Num; 2]) -> (Num, Num) {
        let [row, column] = [0, 1].map(|axis| b.sub(at[axis], self.clip[2 * axis]));
        let is_kept = |axis: usize, relative| {
            b.and(
                b.not(b.less(Unsigned, at[axis], self.clip[2 * axis])),
                b.less(Unsigned, relative, self.clip[2 * axis + 1]),
            )
        };
        let is_clipped = b.not(b.and(is_kept(0, row), is_kept(1, column)));
        let mut rest = b.add(b.mul(row, b.min(Unsigned, b.word(sides.columns), self.clip[3])), column);
        let (dimension, stride) = match self.has_dimensions {
            true => (&self.dimension, self.stride.clone()),
            false => (span, b.dense_strides(span)),
        };
        let axes = self.permutation[..dimension.len()].iter().rev().map(|&axis| usize::from(axis));
        let terms = axes.map(|axis| b.mul(b.take_digit(&mut rest, dimension[axis]), stride[axis]));
        (is_clipped, terms.fold(b.word(0), |sum, term| b.add(sum, term)))
    }
}

impl Code {
    /// Divides a number by a radix, and gives the remainder.
    fn take_digit(&self, number: &mut Num, radix: Num) -> Num {
        let quotient = self.div(Unsigned, *number, radix);
        self.sub(std::mem::replace(number, quotient), self.mul(quotient, radix))
    }

    fn dense_strides(&self, dimension: &[Num]) -> Nums {
        let mut strides = Nums::from_elem(self.word(1), dimension.len());
        for axis in (1..dimension.len()).rev() {
            strides[axis - 1] = self.mul(strides[axis], dimension[axis]);
        }
        strides
    }
}

impl Translator<'_> {
    fn shape_and_words(&mut self, id: Id) -> Result<(Shape, Nums)> {
        let span = self.span(id)?;
        Ok((self.types[span.ty].shape, self.split(span)))
    }

    pub(super) fn tensor_layout(&mut self, id: Id) -> Result<Layout> {
        match self.shape_and_words(id)? {
            (Shape::TensorLayout { clamp, .. }, words) => Ok(Layout::from_words(clamp, &words)),
            _ => invalid(format!("%{id} is not a tensor layout")),
        }
    }

    /// A view that fits a layout of the given rank, if there is one.
    pub(super) fn tensor_view(&mut self, id: Id, layout_rank: Option<usize>) -> Result<View> {
        let (Shape::TensorView { rank, has_dimensions, permutation }, words) = self.shape_and_words(id)?
        else {
            return invalid(format!("%{id} is not a tensor view"));
        };
        let rank = usize::from(rank);
        if !has_dimensions && layout_rank.is_some_and(|layout_rank| layout_rank != rank) {
            return invalid("a view with no dimensions of its own does not have its layout's rank");
        }
        let [dimension, stride, clip] =
            [0..rank, rank..2 * rank, 2 * rank..words.len()].map(|part| Nums::from_slice(&words[part]));
        Ok(View { has_dimensions, permutation, dimension, stride, clip })
    }

    pub(super) fn create_tensor_object(&mut self, inst: Inst) -> Result<()> {
        let (b, ty) = (self.b, *self.ty(inst.ty)?);
        let initial = |word: u32| match ty.shape {
            Shape::TensorLayout { rank, .. } => u32::from(word < rank.into()),
            _ if [1, 3].contains(&(ty.words - word)) => u32::MAX,
            _ => 0,
        };
        self.define(inst, (0..ty.words.min(5 * MAX_RANK as u32 + 1)).map(|word| b.word(initial(word))))
    }

    /// The operands after the first, of which there must be `count`.
    fn tensor_operands(&self, inst: Inst, count: usize) -> Result<Nums> {
        if inst.args_from(1).len() != count {
            return invalid(format!("it needs {count} numbers"));
        }
        inst.args_from(1).iter().map(|&id| Ok(self.scalar(id)?.low())).collect()
    }

    pub(super) fn change_tensor_layout(&mut self, inst: Inst) -> Result<()> {
        let (b, mut layout) = (self.b, self.tensor_layout(inst.arg(0))?);
        let rank = layout.rank();
        match inst.op {
            Op::TensorLayoutSetBlockSizeNV => layout.block_size = self.tensor_operands(inst, rank)?,
            Op::TensorLayoutSetStrideNV => layout.stride = self.tensor_operands(inst, rank)?,
            Op::TensorLayoutSetClampValueNV => layout.clamp_value = self.tensor_operands(inst, 1)?[0],
            Op::TensorLayoutSetDimensionNV => {
                layout.dimension = self.tensor_operands(inst, rank)?;
                let blocks = |(&size, &block)| b.div(Unsigned, b.add(size, b.sub(block, b.word(1))), block);
                layout.stride = b.dense_strides(
                    &layout.dimension.iter().zip(&layout.block_size).map(blocks).collect::<Nums>(),
                );
                (layout.span, layout.offset) = (layout.dimension.clone(), Nums::from_elem(b.word(0), rank));
            }
            _ => {
                for (axis, slice) in self.tensor_operands(inst, 2 * rank)?.chunks(2).enumerate() {
                    (layout.offset[axis], layout.span[axis]) =
                        (b.add(layout.offset[axis], slice[0]), slice[1]);
                }
            }
        }
        self.define(inst, layout.into_words())
    }

    pub(super) fn change_tensor_view(&mut self, inst: Inst) -> Result<()> {
        let mut view = self.tensor_view(inst.arg(0), None)?;
        match inst.op {
            Op::TensorViewSetClipNV => view.clip = self.tensor_operands(inst, view.clip.len())?,
            Op::TensorViewSetStrideNV => view.stride = self.tensor_operands(inst, view.stride.len())?,
            _ => {
                view.dimension = self.tensor_operands(inst, view.dimension.len())?;
                view.stride = self.b.dense_strides(&view.dimension);
            }
        }
        self.define(inst, [view.dimension, view.stride, view.clip].into_iter().flatten())
    }
}
