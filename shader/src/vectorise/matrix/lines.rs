//! Matrices in memory: one bounds check for the whole, and the moves between lines and words.

use jit::{Int, LANES, Ptr, Scalar};

use crate::ir::MatrixAccess;
use crate::vectorise::address::fits;
use crate::vectorise::transfer::store_dense;

/// Where a shader says that a matrix is.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub access: MatrixAccess,
    pub base: Ptr<'a>,
    /// The bytes after the base, unless it is a device address.
    pub size: Option<Scalar<'a>>,
    pub offset: Scalar<'a>,
    pub stride: Scalar<'a>,
}

/// A matrix whose every element may be touched.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    pub access: MatrixAccess,
    pub start: Ptr<'a>,
    /// An `I64`.
    pub stride: Scalar<'a>,
}

fn line_bytes(access: MatrixAccess) -> usize {
    access.lines().1 * usize::from(access.bytes)
}

impl<'a> Place<'a> {
    /// The lines themselves, or else a copy in `spare` that has zeros for what is out of bounds.
    pub fn read(self, spare: Ptr<'a>) -> Lines<'a> {
        self.lines_or(spare, || {
            self.for_each_element(spare, |element, copy, is_inside, bytes| {
                copy.store_scalar(self.base.builder().i32(0), bytes);
                self.base.builder().if_(is_inside, || copy.store_scalar(element.load_scalar(bytes), bytes));
            })
        })
    }

    /// Has `fill` write the lines themselves, or else a copy in `spare`, and then moves what is in bounds.
    pub fn write(self, spare: Ptr<'a>, fill: impl FnOnce(Lines<'a>)) {
        let b = self.base.builder();
        fill(self.lines_or(spare, || {}));
        b.if_unlikely(self.is_inside().eq(0), || {
            self.for_each_element(spare, |element, copy, is_inside, bytes| {
                b.if_(is_inside, || element.store_scalar(copy.load_scalar(bytes), bytes));
            })
        });
    }

    fn is_inside(self) -> Scalar<'a> {
        let last_line = self.offset.zero_extend() + self.stride.zero_extend() * (self.access.lines().0 - 1);
        let end = last_line + line_bytes(self.access);
        self.size.map_or(self.base.builder().i32(1), |size| end.le(size.zero_extend()))
    }

    fn lines_or(self, spare: Ptr<'a>, prepare_spare: impl FnOnce()) -> Lines<'a> {
        let own = || [(self.base + self.offset).address(), self.stride.zero_extend()];
        let [start, stride] = self.base.builder().if_likely_else(self.is_inside(), own, || {
            prepare_spare();
            [spare.address(), Lines::dense(self.access, spare).stride]
        });
        Lines { access: self.access, start: start.as_ptr(), stride }
    }

    /// Visits each element with its place in a dense copy, whether it is in bounds, and its size.
    fn for_each_element(self, copy: Ptr<'a>, visit: impl FnOnce(Ptr<'a>, Ptr<'a>, Scalar<'a>, usize)) {
        let Some(size) = self.size else { return };
        let (bytes, line_bytes) = (usize::from(self.access.bytes), line_bytes(self.access));
        self.base.builder().for_range(0, self.access.lines().0 * line_bytes, bytes, |at, _| {
            let offset = self.offset + (at >> line_bytes.ilog2()) * self.stride + (at & (line_bytes - 1));
            visit(self.base + offset, copy + at, fits(offset, bytes, size), bytes);
        });
    }
}

impl<'a> Lines<'a> {
    pub fn dense(access: MatrixAccess, start: Ptr<'a>) -> Self {
        Lines { access, start, stride: start.builder().i64(line_bytes(access) as i64) }
    }

    /// The starts of the lines from `first` on. One addition leads to each, so no loop keeps multiples of the stride.
    pub fn starts(self, first: Ptr<'a>) -> impl FnMut() -> Ptr<'a> {
        let mut line = None;
        move || *line.insert(line.map_or(first, |line: Ptr<'a>| (line.address() + self.stride).as_ptr()))
    }

    /// Visits each square of eight lines by eight elements, with the starts of its lines and its words' numbers.
    fn for_each_square(self, mut visit: impl FnMut([Ptr<'a>; LANES], [usize; LANES])) {
        let MatrixAccess { rows, bytes, row_major, .. } = self.access;
        let ((count, length), mut next_line) = (self.access.lines(), self.starts(self.start));
        for line in (0..count).step_by(LANES) {
            let starts: [Ptr<'a>; LANES] = std::array::from_fn(|_| next_line());
            for position in (0..length).step_by(LANES) {
                let (row, column) = if row_major { (line, position) } else { (position, line) };
                visit(
                    starts.map(|start| start + position * usize::from(bytes)),
                    std::array::from_fn(|step| ((column + step) * usize::from(rows) + row) / LANES),
                );
            }
        }
    }

    /// From a square's lines to its words, or back.
    fn turn(self, square: [Int<'a>; LANES]) -> [Int<'a>; LANES] {
        if self.access.row_major { Int::transpose8(square) } else { square }
    }

    pub fn load(self) -> Vec<Int<'a>> {
        let mut words = vec![self.start.builder().int(0); self.access.vectors()];
        self.for_each_square(|starts, numbers| {
            let square = self.turn(starts.map(|start| start.load_widened(self.access.bytes.into(), false)));
            numbers.into_iter().zip(square).for_each(|(number, word)| words[number] = word);
        });
        words
    }

    pub fn store(self, words: &[Int<'a>]) {
        self.for_each_square(|starts, numbers| {
            for (start, line) in starts.into_iter().zip(self.turn(numbers.map(|number| words[number]))) {
                store_dense(self.access.bytes.into(), &[line; 4], 0, start);
            }
        });
    }
}
