//! How the lanes of a subgroup are likely to lie in an image that is read pixel for pixel.

use jit::{Builder, Int, LANES};

/// A guess that code tests at run time, and that changes no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grid {
    /// In a row, as in a workgroup.
    Row,
    /// Two quads side by side and the next subgroup below them, as fragments are.
    Quads,
}

impl Grid {
    /// The columns and rows of `width` subgroups.
    pub(super) fn size(self, width: usize) -> [i32; 2] {
        self.place(width * LANES - 1).map(|last| last + 1)
    }

    /// The column and row of a lane, counted through all parts. Each odd lane is to the right of the
    /// one before it.
    pub(super) fn place(self, lane: usize) -> [i32; 2] {
        let lane = lane as i32;
        match self {
            Grid::Row => [lane, 0],
            Grid::Quads => [lane % 2 + lane / 4 % 2 * 2, lane / 2 % 2 + lane / 8 * 2],
        }
    }

    /// Each lane's column or row.
    pub(super) fn places(self, b: &Builder, axis: usize, width: usize) -> Int<'_> {
        Int::from_fn(width, |part| b.ints(std::array::from_fn(|lane| self.place(part * LANES + lane)[axis])))
    }
}

/// The first lane of each part, in all its lanes.
pub(super) fn first_lane(value: Int) -> Int {
    value.permute(value.builder().int(0))
}
