//! Between the words of a matrix in a subgroup of any size, and the *vectors* that memory and products work on.
//!
//! A vector is eight neighbouring rows of one column, and vectors are counted column by column.

use jit::{Int, LANES};

#[derive(Clone, Copy)]
pub struct Deal {
    /// Of a subgroup.
    lanes: usize,
    /// The vectors of one column.
    height: usize,
}

impl Deal {
    pub fn new(lanes: u8, rows: u8) -> Deal {
        Deal { lanes: lanes.into(), height: usize::from(rows) / LANES }
    }

    /// How many subgroups run at once, each with a matrix of its own.
    pub fn subgroups(self) -> usize {
        LANES.div_ceil(self.lanes)
    }

    pub fn width(self) -> usize {
        self.lanes.div_ceil(LANES)
    }

    /// One vector of one subgroup's matrix.
    pub fn vector<'a>(self, word: impl Fn(usize) -> Int<'a>, subgroup: usize, index: usize) -> Int<'a> {
        if self.subgroups() == 2 {
            return word(2 * index).halves(word(2 * index + 1), [subgroup as u8, 2 + subgroup as u8]);
        }
        let (column, down) = (index / self.height, index % self.height);
        word(column / self.width() * self.height + down).part(column % self.width())
    }

    /// One word, from the vectors of each subgroup.
    pub fn word<'a>(self, matrices: &[Vec<Int<'a>>], index: usize) -> Int<'a> {
        if let [low, high] = matrices {
            let half = (index % 2) as u8;
            return low[index / 2].halves(high[index / 2], [half, 2 + half]);
        }
        let (column, down) = (index / self.height * self.width(), index % self.height);
        Int::from_fn(self.width(), |part| matrices[0][(column + part) * self.height + down])
    }
}
