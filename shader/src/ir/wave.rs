//! The operations with which ray-tracing shaders call each other, through [records](crate::wave::Record).

use crate::wave::ShaderCall;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Side {
    /// The record of the call that started the invocation.
    Incoming,
    /// The record for the invocation's own calls.
    Outgoing,
}

/// `count` (1 to 4) consecutive words of a record. An operand adds to `first`, which only the payload may need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct RecordWords {
    pub side: Side,
    pub first: u8,
    pub count: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum WaveOp {
    /// `(index)`.
    Load(RecordWords),
    /// `(index, words…)`. Invocations that are not active may get any bits there, so it is only for the operands
    /// of a call, and for what all invocations leave behind at their end.
    Store(RecordWords),
    /// The invocation takes part in the next `Call`.
    Request,
    /// Waits for the whole wave, as a barrier does, and then runs the shaders that were requested.
    Call(ShaderCall),
}

impl WaveOp {
    /// The numbers of operands and of results.
    pub fn signature(self) -> (usize, usize) {
        match self {
            WaveOp::Load(words) => (1, words.count.into()),
            WaveOp::Store(words) => (1 + usize::from(words.count), 0),
            WaveOp::Request | WaveOp::Call(_) => (0, 0),
        }
    }
}
