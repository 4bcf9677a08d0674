//! The instructions of ray queries.

use rays::RAY_WORDS;

/// The operands that name a query: its number among the invocation's, and whether it has been started. One that has
/// not stays as it is, and reads as zeros.
pub const QUERY_WORDS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum QueryOp {
    /// `(query…, the words of a ray…)`.
    Start,
    /// `(query…)` to whether it has stopped at a candidate.
    Proceed,
    /// `(query…)`: commits a triangle.
    Confirm,
    /// `(query…, t)`: commits a box.
    Generate,
    /// `(query…)`.
    Terminate,
    /// `(query…)` to `count` words of a [`rays::Query`], which is 1, 2 or 4.
    Read { offset: u8, count: u8 },
    /// `(address low, address high)` to `count` words of a structure, or zeros if the address is null.
    Follow { offset: u16, count: u8 },
}

impl QueryOp {
    /// The numbers of operands and of results.
    pub fn signature(self) -> (usize, usize) {
        match self {
            QueryOp::Start => (QUERY_WORDS + RAY_WORDS, 0),
            QueryOp::Proceed => (QUERY_WORDS, 1),
            QueryOp::Confirm | QueryOp::Terminate => (QUERY_WORDS, 0),
            QueryOp::Generate => (QUERY_WORDS + 1, 0),
            QueryOp::Read { count, .. } => (QUERY_WORDS, count.into()),
            QueryOp::Follow { count, .. } => (2, count.into()),
        }
    }

    pub fn only_reads(self) -> bool {
        matches!(self, QueryOp::Read { .. } | QueryOp::Follow { .. })
    }
}
