//! Packs a factor into the form that the micro-kernel reads.
//!
//! A panel is a grid of *cells*: one term as a 32-bit float, or two neighbouring terms as 16-bit integers. The kernel
//! reads the left panel by vectors, so there the rows of one step lie side by side. It reads the right one cell by
//! cell, so that keeps the order that it has in memory.

use jit::{Int, LANES, Ptr, kind};

use super::lines::Lines;
use crate::ir::Factor;

pub const CELL_BYTES: usize = 4;

/// What a matrix is to a product.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Role {
    pub factor: Factor,
    pub is_left: bool,
    pub rows: u8,
    pub columns: u8,
}

#[derive(Clone, Copy)]
pub struct Panel<'a> {
    pub start: Ptr<'a>,
    /// The bytes from one step of the sum to the next.
    pub step: usize,
    /// The bytes from one row of a left factor to the next, or one column of a right factor.
    pub across: usize,
}

/// Eight cells, from the place `at` on. Where lines cross the direction of the sum, `lines` has a cell's terms.
fn cells<'a>(factor: Factor, lines: &[Ptr<'a>], at: usize) -> Int<'a> {
    let signed = factor == Factor::SignedByte;
    match (factor, lines) {
        (Factor::Float, _) => (lines[0] + 4 * at).load(),
        (Factor::Half, _) => (lines[0] + 2 * at).load_low::<kind::I16>(16).f16_to_float().as_int(),
        (Factor::BFloat, _) => (lines[0] + 2 * at).load_widened(2, false) << 16,
        (_, &[even, odd]) => {
            (even + at).load_widened(1, signed) & 0xffff | (odd + at).load_widened(1, signed) << 16
        }
        _ => {
            let bytes = (lines[0] + 2 * at).load_low::<kind::I8>(16);
            if signed { bytes.widen() } else { bytes.widen_unsigned() }.as_int()
        }
    }
}

impl<'a> Panel<'a> {
    pub fn pack(lines: Lines<'a>, role: Role, start: Ptr<'a>) -> Self {
        let (b, (count, length)) = (start.builder(), lines.access.lines());
        let terms = if role.factor.is_float() { 1 } else { 2 };
        let follows_sum = lines.access.row_major == role.is_left;
        // The grid of cells as it lies in memory, and the lines that make one of its rows.
        let (height, width, lines_per_row) =
            if follows_sum { (count, length / terms, 1) } else { (count / terms, length, terms) };
        let is_turned = role.is_left && follows_sum;

        let pack_eight_rows = |first: jit::Scalar<'a>| {
            let mut next_line = lines.starts(lines.start + first * lines_per_row * lines.stride);
            let mut next_row = || (0..lines_per_row).map(|_| next_line()).collect::<Vec<_>>();
            if is_turned {
                let (rows, target) = ([(); LANES].map(|()| next_row()), start.index(first, CELL_BYTES));
                for at in (0..width).step_by(LANES) {
                    let square = Int::transpose8(rows.each_ref().map(|row| cells(role.factor, row, at)));
                    (at..)
                        .zip(square)
                        .for_each(|(at, cells)| (target + at * height * CELL_BYTES).store(cells));
                }
                return;
            }
            let target = start.index(first, width * CELL_BYTES);
            for index in 0..LANES {
                let row = next_row();
                for at in (0..width).step_by(LANES) {
                    (target + (index * width + at) * CELL_BYTES).store(cells(role.factor, &row, at));
                }
            }
        };
        if height == LANES {
            pack_eight_rows(b.i64(0));
        } else {
            b.for_range(b.i64(0), height, LANES, |first, _| pack_eight_rows(first));
        }
        match (is_turned, follows_sum) {
            (true, _) => Panel { start, step: height * CELL_BYTES, across: CELL_BYTES },
            (_, true) => Panel { start, step: CELL_BYTES, across: width * CELL_BYTES },
            _ => Panel { start, step: width * CELL_BYTES, across: CELL_BYTES },
        }
    }
}
