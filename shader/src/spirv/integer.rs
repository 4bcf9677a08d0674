//! Integer arithmetic on words and on pairs of words.

use super::code::{Code, Num};
use crate::ir::Op;
use crate::math::Routine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub fn pick<T>(self, signed: T, unsigned: T) -> T {
        if self == Sign::Signed { signed } else { unsigned }
    }
}

impl Code {
    pub fn add(&self, x: Num, y: Num) -> Num {
        let low = self.op(Op::IAdd, &[x.low(), y.low()]);
        if !x.is_pair() {
            return low;
        }
        // A true comparison is -1.
        let carry = self.op(Op::ULt, &[low, y.low()]);
        Num::pair(low, self.sub(self.add(x.high(), y.high()), carry))
    }

    pub fn sub(&self, x: Num, y: Num) -> Num {
        let low = self.op(Op::ISub, &[x.low(), y.low()]);
        if !x.is_pair() {
            return low;
        }
        let borrow = self.op(Op::ULt, &[x.low(), y.low()]);
        Num::pair(low, self.add(self.sub(x.high(), y.high()), borrow))
    }

    pub fn negate(&self, x: Num) -> Num {
        self.sub(self.int(x, 0), x)
    }

    pub fn mul(&self, x: Num, y: Num) -> Num {
        let low = self.op(Op::IMul, &[x.low(), y.low()]);
        if !x.is_pair() {
            return low;
        }
        let crossed = self.add(self.mul(x.low(), y.high()), self.mul(x.high(), y.low()));
        Num::pair(low, self.add(self.mul_high(Sign::Unsigned, x.low(), y.low()), crossed))
    }

    pub fn mul_high(&self, sign: Sign, x: Num, y: Num) -> Num {
        if !x.is_pair() {
            return self.op(sign.pick(Op::SMulHigh, Op::UMulHigh), &[x, y]);
        }
        let long = |word| self.to_pair(Sign::Unsigned, word);
        let product = |x, y| self.mul(long(x), long(y));
        let first = self.add(product(x.high(), y.low()), long(product(x.low(), y.low()).high()));
        let second = self.add(product(x.low(), y.high()), long(first.low()));
        let high = self.add(self.add(product(x.high(), y.high()), long(first.high())), long(second.high()));
        if sign == Sign::Unsigned {
            return high;
        }
        self.sub(high, self.add(self.and(self.sign_mask(x), y), self.and(self.sign_mask(y), x)))
    }

    pub fn div(&self, sign: Sign, x: Num, y: Num) -> Num {
        let routine = Op::Routine(sign.pick(Routine::SDiv64, Routine::UDiv64));
        self.op(if x.is_pair() { routine } else { sign.pick(Op::SDiv, Op::UDiv) }, &[x, y])
    }

    /// Takes the dividend's sign.
    pub fn rem(&self, sign: Sign, x: Num, y: Num) -> Num {
        let routine = Op::Routine(sign.pick(Routine::SRem64, Routine::URem64));
        self.op(if x.is_pair() { routine } else { sign.pick(Op::SRem, Op::URem) }, &[x, y])
    }

    /// Takes the divisor's sign.
    pub fn modulo(&self, x: Num, y: Num) -> Num {
        let divisor = self.known(y).filter(|&divisor| divisor < 1 << (y.bits() - 1));
        if let Some(divisor) = divisor.filter(|divisor| divisor.is_power_of_two()) {
            return self.and(x, self.int(x, divisor as i64 - 1));
        }
        let remainder = self.rem(Sign::Signed, x, y);
        if divisor.is_some() {
            return self.add(remainder, self.and(self.sign_mask(remainder), y));
        }
        let signs_differ = self.sign_mask(self.xor(remainder, y).high());
        self.select(self.and(signs_differ, self.is_nonzero(remainder)), self.add(remainder, y), remainder)
    }

    pub fn equal(&self, x: Num, y: Num) -> Num {
        let low = self.op(Op::IEq, &[x.low(), y.low()]);
        if x.is_pair() { self.and(low, self.equal(x.high(), y.high())) } else { low }
    }

    pub fn is_zero(&self, x: Num) -> Num {
        self.equal(x, self.int(x, 0))
    }

    pub fn is_nonzero(&self, x: Num) -> Num {
        self.not(self.is_zero(x))
    }

    pub fn less(&self, sign: Sign, x: Num, y: Num) -> Num {
        let high = self.op(sign.pick(Op::SLt, Op::ULt), &[x.high(), y.high()]);
        if !x.is_pair() {
            return high;
        }
        self.or(high, self.and(self.equal(x.high(), y.high()), self.op(Op::ULt, &[x.low(), y.low()])))
    }

    pub fn min(&self, sign: Sign, x: Num, y: Num) -> Num {
        if x.is_pair() {
            self.select(self.less(sign, x, y), x, y)
        } else {
            self.op(sign.pick(Op::SMin, Op::UMin), &[x, y])
        }
    }

    pub fn max(&self, sign: Sign, x: Num, y: Num) -> Num {
        if x.is_pair() {
            self.select(self.less(sign, x, y), y, x)
        } else {
            self.op(sign.pick(Op::SMax, Op::UMax), &[x, y])
        }
    }

    pub fn clamp(&self, sign: Sign, x: Num, low: Num, high: Num) -> Num {
        self.min(sign, self.max(sign, x, low), high)
    }

    /// All ones if `x` is negative, else zero.
    pub fn sign_mask(&self, x: Num) -> Num {
        let mask = self.less(Sign::Signed, x.high(), self.word(0));
        x.map(|_| mask)
    }

    /// Adds numbers of `bits` bits, which have been extended, and keeps the sum in their range.
    pub fn add_saturating(&self, sign: Sign, bits: u32, x: Num, y: Num) -> Num {
        let sum = self.add(x, y);
        let (least, most) = self.range(sign, bits, x);
        if bits < 32 {
            return self.clamp(sign, sum, least, most);
        }
        match sign {
            Sign::Unsigned => self.select(self.less(sign, sum, x), most, sum),
            Sign::Signed => {
                let overflowed = self.sign_mask(self.and(self.xor(sum, x), self.xor(sum, y)).high());
                self.select(overflowed, self.xor(most, self.sign_mask(x)), sum)
            }
        }
    }

    /// The least and the greatest integer of `bits` bits, with as many words as `model`.
    pub fn range(&self, sign: Sign, bits: u32, model: Num) -> (Num, Num) {
        let most = (u64::MAX >> (64 - bits + sign.pick(1, 0))) as i64;
        (self.int(model, sign.pick(!most, 0)), self.int(model, most))
    }

    pub fn shift_left(&self, x: Num, count: Num) -> Num {
        let count = count.low();
        let low = self.op(Op::Shl, &[x.low(), count]);
        if !x.is_pair() {
            return low;
        }
        let carried = self.op(Op::ShrU, &[self.shift_right_by(x.low(), 1), self.not(count)]);
        let near = Num::pair(low, self.or(self.shift_left(x.high(), count), carried));
        self.select(self.is_zero(self.and(count, self.word(32))), near, Num::pair(self.word(0), low))
    }

    pub fn shift_right(&self, sign: Sign, x: Num, count: Num) -> Num {
        let count = count.low();
        let high = self.op(sign.pick(Op::ShrS, Op::ShrU), &[x.high(), count]);
        if !x.is_pair() {
            return high;
        }
        let carried = self.shift_left(self.shift_left_by(x.high(), 1), self.not(count));
        let near = Num::pair(self.or(self.op(Op::ShrU, &[x.low(), count]), carried), high);
        self.select(self.is_zero(self.and(count, self.word(32))), near, self.to_pair(sign, high))
    }

    pub fn shift_left_by(&self, x: Num, count: u32) -> Num {
        self.shift_left(x, self.word(count))
    }

    pub fn shift_right_by(&self, x: Num, count: u32) -> Num {
        self.shift_right(Sign::Unsigned, x, self.word(count))
    }

    pub fn to_pair(&self, sign: Sign, x: Num) -> Num {
        match (x, sign) {
            (Num::Pair(..), _) => x,
            (_, Sign::Signed) => Num::pair(x, self.sign_mask(x)),
            (_, Sign::Unsigned) => Num::pair(x, self.word(0)),
        }
    }

    /// Widens a stored integer of `bits` bits, which has zeros above them.
    pub fn extend(&self, sign: Sign, bits: u32, x: Num) -> Num {
        if bits >= 32 || sign == Sign::Unsigned {
            return x;
        }
        self.shift_right(sign, self.shift_left_by(x, 32 - bits), self.word(32 - bits))
    }

    /// The stored form of an integer of `bits` bits.
    pub fn resize(&self, sign: Sign, bits: u32, x: Num) -> Num {
        match bits {
            64 => self.to_pair(sign, x),
            32 => x.low(),
            _ => self.and(x.low(), self.word((1 << bits) - 1)),
        }
    }

    /// The lowest `count` bits, which may be none or all.
    fn low_bits(&self, model: Num, count: Num) -> Num {
        let ones = self.int(model, -1);
        let is_partial = self.less(Sign::Unsigned, count, self.word(model.bits()));
        self.select(is_partial, self.not(self.shift_left(ones, count)), ones)
    }

    pub fn extract_field(&self, sign: Sign, x: Num, offset: Num, count: Num) -> Num {
        if sign == Sign::Unsigned {
            return self.and(self.shift_right(sign, x, offset), self.low_bits(x, count));
        }
        let spare = self.sub(self.word(x.bits()), count);
        let field = self.shift_right(sign, self.shift_left(x, self.sub(spare, offset)), spare);
        self.select(self.is_zero(count), self.int(x, 0), field)
    }

    pub fn insert_field(&self, x: Num, field: Num, offset: Num, count: Num) -> Num {
        let mask = self.shift_left(self.low_bits(x, count), offset);
        self.or(self.and(x, self.not(mask)), self.and(self.shift_left(field, offset), mask))
    }

    pub fn reverse_bits(&self, x: Num) -> Num {
        if x.is_pair() {
            return Num::pair(self.reverse_bits(x.high()), self.reverse_bits(x.low()));
        }
        [1, 2, 4, 8, 16].into_iter().fold(x, |x, distance| {
            let mask = self.word(u32::MAX / ((1 << distance) + 1));
            self.or(
                self.and(self.shift_right_by(x, distance), mask),
                self.shift_left_by(self.and(x, mask), distance),
            )
        })
    }

    pub fn count_bits(&self, x: Num) -> Num {
        let low = self.op(Op::PopCount, &[x.low()]);
        if x.is_pair() { self.add(low, self.count_bits(x.high())) } else { low }
    }

    /// The position of the highest set bit, or -1.
    pub fn highest_bit(&self, x: Num) -> Num {
        let low = self.sub(self.word(31), self.op(Op::LeadingZeros, &[x.low()]));
        if !x.is_pair() {
            return low;
        }
        self.select(self.is_zero(x.high()), low, self.add(self.highest_bit(x.high()), self.word(32)))
    }

    /// The position of the lowest set bit, or -1.
    pub fn lowest_bit(&self, x: Num) -> Num {
        self.highest_bit(self.and(x, self.negate(x)))
    }
}
