//! `SPV_KHR_bfloat16`: the upper half of a float. All its conversions go by way of a whole float.

use super::code::{Code, Num};
use crate::ir::Op;

const DROPPED_BITS: u32 = 16;
const NAN: u32 = 0x7fc0;

impl Code {
    pub fn widen_bfloat(&self, x: Num) -> Num {
        self.op(Op::FromBits, &[self.shift_left_by(x, DROPPED_BITS)])
    }

    /// Rounds to the nearest even: just under half a unit is added, and the rest of that half if the unit's bit is set.
    pub fn round_to_bfloat(&self, x: Num) -> Num {
        let x = self.to_float(x);
        let is_odd = self.and(self.shift_right_by(x, DROPPED_BITS), self.word(1));
        self.upper_half(x, self.add(is_odd, self.word((1 << (DROPPED_BITS - 1)) - 1)))
    }

    pub fn truncate_to_bfloat(&self, x: Num) -> Num {
        self.upper_half(self.truncate_to(32, x), self.word(0))
    }

    /// A NaN could carry into its sign, or have all its payload in the lower half.
    fn upper_half(&self, x: Num, bias: Num) -> Num {
        self.select(self.is_nan(x), self.word(NAN), self.shift_right_by(self.add(x, bias), DROPPED_BITS))
    }
}
