//! How the lanes of a subgroup are likely to lie in an image that is read pixel for pixel.

use jit::{Builder, Int, LANES};

/// A guess that code tests at run time, and that changes no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grid {
    /// Eight in a row, as in a workgroup.
    Row,
    /// Two quads side by side, as fragments are.
    Quads,
}

impl Grid {
    /// Columns and rows.
    pub(super) fn size(self) -> [i32; 2] {
        self.place(LANES - 1).map(|last| last + 1)
    }

    /// The column and row of a lane. Each odd lane is to the right of the one before it.
    pub(super) fn place(self, lane: usize) -> [i32; 2] {
        let lane = lane as i32;
        match self {
            Grid::Row => [lane, 0],
            Grid::Quads => [lane % 2 + lane / 4 * 2, lane / 2 % 2],
        }
    }

    /// Each lane's column or row.
    pub(super) fn places(self, b: &Builder, axis: usize) -> Int<'_> {
        b.ints(std::array::from_fn(|lane| self.place(lane)[axis]))
    }
}

/// The first lane of each part, in all its lanes.
pub(super) fn first_lane(value: Int) -> Int {
    value.permute(value.builder().int(0))
}
