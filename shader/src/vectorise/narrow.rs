//! Dot products of the bytes that words hold.

use jit::{Int, Short};

use super::Vectoriser;
use crate::ir::{Inst, Op};

/// Four bytes in each lane.
#[derive(Clone, Copy)]
struct Bytes<'a> {
    word: Int<'a>,
    is_signed: bool,
    /// The bits of the word that may be set.
    possible: u32,
}

impl<'a> Bytes<'a> {
    /// The largest value that a byte may have when it is read as unsigned.
    fn most(self) -> u32 {
        self.possible.to_le_bytes().into_iter().fold(0, u8::max).into()
    }

    fn reads_as(self, signed: bool) -> bool {
        self.is_signed == signed || self.most() < 0x80
    }

    /// The even and the odd bytes, each extended to 16 bits.
    fn spread(self) -> [Short<'a>; 2] {
        let pairs = self.word.as_short();
        if self.reads_as(false) { [pairs & 0xff, pairs >> 8] } else { [(pairs << 8).sar(8), pairs.sar(8)] }
    }
}

/// A number as the sum of the two signed 16-bit halves of its lane.
#[derive(Clone, Copy)]
pub(super) struct PairSums<'a> {
    halves: Short<'a>,
    /// No half has a greater magnitude.
    most: u32,
}

impl<'a> PairSums<'a> {
    const LIMIT: u32 = i16::MAX as u32;

    /// One instruction multiplies unsigned by signed bytes, but it saturates.
    fn of(unsigned: Bytes<'a>, signed: Bytes<'a>) -> Option<Self> {
        let most = 2 * unsigned.most() * signed.most().min(0x80);
        (unsigned.reads_as(false) && signed.reads_as(true) && most <= Self::LIMIT)
            .then(|| PairSums { halves: unsigned.word.as_byte().mul_add_pairs(signed.word.as_byte()), most })
    }

    fn plus(self, other: Self) -> Option<Self> {
        let most = self.most + other.most;
        (most <= Self::LIMIT).then(|| PairSums { halves: self.halves + other.halves, most })
    }
}

impl<'a> Vectoriser<'a, '_> {
    /// The result of a dot product, or of a sum of such that can be formed before they are widened.
    pub(super) fn sum_of_byte_products(&mut self, inst: &Inst) -> Option<Int<'a>> {
        let sums = match inst.op {
            Op::IAdd => self.pair_sums.get(&inst.args[0])?.plus(*self.pair_sums.get(&inst.args[1])?)?,
            Op::Dot4x8(first, second) => {
                let [a, b] = [(inst.args[0], first), (inst.args[1], second)].map(|(arg, is_signed)| Bytes {
                    word: self.vector(arg),
                    is_signed,
                    possible: self.function.known_bits(arg).possible,
                });
                let Some(sums) = PairSums::of(a, b).or_else(|| PairSums::of(b, a)) else {
                    let ([a_even, a_odd], [b_even, b_odd]) = (a.spread(), b.spread());
                    return Some(a_even.mul_add_pairs(b_even) + a_odd.mul_add_pairs(b_odd));
                };
                sums
            }
            _ => return None,
        };
        self.pair_sums.insert(inst.results.get(0), sums);
        Some(sums.halves.mul_add_pairs(self.b.short(1)))
    }
}
