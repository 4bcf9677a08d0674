//! Ballots and moves between the lanes of a subgroup of any size.
//!
//! The IR's ballots and shuffles stay within a vector. A smaller subgroup takes its half of them, and a larger one
//! combines them with `Exchange`, which only renames vectors.

use jit::{LANES, MAX_PARTS};
use smallvec::SmallVec;

use super::code::{Code, Num, Nums};
use super::integer::Sign::Unsigned;
use crate::interface::SystemValue;
use crate::ir::Op;

/// The lanes of a vector.
pub const VECTOR: u32 = LANES as u32;

/// The distances at which `lanes` lanes meet each other, in a butterfly.
pub fn butterfly(lanes: u32) -> impl Iterator<Item = u32> {
    (0..u32::BITS).map(|step| 1 << step).take_while(move |&distance| distance < lanes)
}

fn is_identity(pattern: &[u8]) -> bool {
    pattern.iter().enumerate().all(|(place, &source)| place == usize::from(source))
}

impl Code {
    pub fn system(&self, value: SystemValue) -> Num {
        self.op(Op::System(value), &[])
    }

    /// The invocation's place in its subgroup.
    pub fn lane(&self) -> Num {
        self.lane_within(self.span())
    }

    /// The same in an aligned group of lanes, which is no larger than a subgroup.
    pub fn lane_within(&self, group: u32) -> Num {
        let index =
            self.system(if group > VECTOR { SystemValue::LocalInvocationIndex } else { SystemValue::Lane });
        if group == VECTOR { index } else { self.and(index, self.word(group - 1)) }
    }

    /// Which of its subgroup's vectors the invocation is in.
    pub fn own_vector(&self) -> Num {
        self.shift_right_by(self.lane(), VECTOR.ilog2())
    }

    /// Where the invocation's quad starts in its vector.
    pub fn quad_start(&self) -> Num {
        self.and(self.system(SystemValue::Lane), self.word(4))
    }

    /// Whether a set of lanes takes two words.
    pub fn has_long_ballots(&self) -> bool {
        self.subgroup_size() > u32::BITS
    }

    /// A set of lanes, with as many words as a ballot.
    pub fn lane_set(&self, bits: u64) -> Num {
        if self.has_long_ballots() { self.long(bits) } else { self.word(bits as u32) }
    }

    pub fn all_lanes(&self) -> Num {
        self.lane_set(u64::MAX >> (u64::BITS - self.subgroup_size()))
    }

    /// The set of the subgroup's active lanes in which a condition holds.
    pub fn ballot(&self, condition: Num) -> Num {
        let (own, vectors) = (self.op(Op::Ballot, &[condition]), self.span() / VECTOR);
        let word = |first: u32| {
            let byte = |vector| self.shift_left_by(self.read_vector(own, vector), (vector - first) * VECTOR);
            self.any((first..vectors.min(first + u32::BITS / VECTOR)).map(byte))
        };
        let low = match vectors {
            0 => self.and(self.shift_right(Unsigned, own, self.quad_start()), self.word(0xf)),
            1 => own,
            _ => word(0),
        };
        if self.has_long_ballots() { Num::pair(low, word(u32::BITS / VECTOR)) } else { low }
    }

    /// The value in the lane of that number, modulo the lanes that the subgroup spans.
    pub fn read_lane(&self, x: Num, lane: Num) -> Num {
        let shuffle = |x: Num, lane| x.map(|word| self.op(Op::Shuffle, &[word, lane]));
        match (self.span(), self.known(lane)) {
            (VECTOR, _) => shuffle(x, lane),
            (_, Some(known)) => self.permute(x, |_| known as u32),
            (span @ ..VECTOR, _) => {
                shuffle(x, self.or(self.quad_start(), self.and(lane, self.word(span - 1))))
            }
            (span, _) => {
                let choices: Nums =
                    (0..span / VECTOR).map(|vector| shuffle(self.read_vector(x, vector), lane)).collect();
                self.choose(
                    self.shift_right_by(self.and(lane, self.word(span - 1)), VECTOR.ilog2()),
                    &choices,
                )
            }
        }
    }

    /// The value at the lane's own place in one of the vectors of a subgroup that has several.
    pub fn read_vector(&self, x: Num, vector: u32) -> Num {
        let vectors = self.span() / VECTOR;
        self.exchange(x, std::array::from_fn(|own| (own as u32 / vectors * vectors + vector) as u8))
    }

    fn exchange(&self, x: Num, pattern: [u8; MAX_PARTS]) -> Num {
        if is_identity(&pattern) { x } else { x.map(|word| self.op(Op::Exchange(pattern), &[word])) }
    }

    /// Gives each lane the value in the lane of its subgroup that `source` names.
    pub fn permute(&self, x: Num, source: impl Fn(u32) -> u32) -> Num {
        self.permute_within(self.span(), x, source)
    }

    /// The same in aligned groups of lanes. A source's place in its vector must follow from the lane's place in its
    /// own, as it does in shifts, rotations, butterflies and broadcasts.
    pub fn permute_within(&self, group: u32, x: Num, source: impl Fn(u32) -> u32) -> Num {
        let sources: SmallVec<[u32; LANES]> = (0..group).map(|lane| source(lane) % group).collect();
        let origin = |lane: usize| lane - lane % sources.len() + sources[lane % sources.len()] as usize;
        let pattern = std::array::from_fn(|lane| (origin(lane) % LANES) as u8);
        let turn = || x.map(|word| self.op(Op::Permute(pattern), &[word]));
        if group <= VECTOR {
            return turn();
        }
        let turned = if is_identity(&pattern) { x } else { turn() };
        // After a shift, the places at one end of a vector come from one neighbour, and the rest from another.
        let routes: [[u8; MAX_PARTS]; LANES] = std::array::from_fn(|place| {
            std::array::from_fn(|vector| (origin(vector * LANES + place) / LANES) as u8)
        });
        let changes = (1..LANES).filter(|&place| routes[place] != routes[place - 1]);
        changes.fold(self.exchange(turned, routes[0]), |before, place| {
            let is_before = self.less(Unsigned, self.system(SystemValue::Lane), self.word(place as u32));
            self.select(is_before, before, self.exchange(turned, routes[place]))
        })
    }
}
