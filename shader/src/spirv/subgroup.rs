//! Subgroup operations and derivatives, built from ballots and moves between lanes.

use rspirv::spirv::{GroupOperation, Op};

use super::binary::{Id, Inst};
use super::code::{Code, Num, Nums};
use super::integer::Sign::{self, Signed, Unsigned};
use super::lanes::butterfly;
use super::rewrite::Real;
use super::{Result, Translator, invalid, unsupported};
use crate::ir;

pub fn is_subgroup_operation(op: Op) -> bool {
    use Op::*;
    (GroupNonUniformElect..=GroupNonUniformQuadSwap).contains(&op)
        || matches!(op, GroupNonUniformRotateKHR | GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR)
        || has_no_scope(op)
}

fn has_no_scope(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        SubgroupBallotKHR
            | GroupNonUniformPartitionEXT
            | SubgroupFirstInvocationKHR
            | SubgroupReadInvocationKHR
            | SubgroupAllKHR
            | SubgroupAnyKHR
            | SubgroupAllEqualKHR
            | GroupNonUniformQuadAllKHR
            | GroupNonUniformQuadAnyKHR
    )
}

impl Code {
    pub fn ballot_vector(&self, lanes: Num) -> Nums {
        let zero = self.word(0);
        Nums::from_buf([lanes.low(), if lanes.is_pair() { lanes.high() } else { zero }, zero, zero])
    }

    fn first_active_lane(&self) -> Num {
        self.lowest_bit(self.ballot(self.boolean(true)))
    }

    fn all_agree(&self, condition: Num) -> Num {
        self.is_zero(self.ballot(self.not(condition)))
    }

    /// Gives each lane the value in the lane that `source` computes from its number and `operand`.
    fn move_lanes(&self, x: Num, operand: Num, source: &dyn Fn(Num, Num) -> Num) -> Num {
        if self.known(operand).is_none() {
            return self.read_lane(x, source(self.lane(), operand));
        }
        self.permute(x, |lane| self.known(source(self.word(lane), operand)).unwrap_or(0) as u32)
    }

    fn reduce(&self, x: Num, cluster: u32, combine: &dyn Fn(Num, Num) -> Num) -> Num {
        let distances = butterfly(cluster.min(self.span()));
        let result = distances.fold(x, |x, distance| combine(x, self.permute(x, |lane| lane ^ distance)));
        if cluster >= self.span() { self.read_lane(result, self.word(0)) } else { result }
    }

    /// Combines the lanes whose bits are set in `lanes`, which each lane has its own of.
    fn reduce_among(&self, lanes: Num, x: Num, identity: Num, combine: &dyn Fn(Num, Num) -> Num) -> Num {
        let term = |lane: u32| {
            let is_left_out = self.is_zero(self.and(lanes, self.lane_set(1 << lane)));
            self.select(is_left_out, identity, self.permute(x, |_| lane))
        };
        (1..self.span()).map(term).fold(term(0), combine)
    }

    /// Those of `lanes` that count towards this lane's result.
    fn contributors(&self, operation: GroupOperation, lanes: Num) -> Num {
        use GroupOperation::*;
        let ignored = match operation {
            InclusiveScan | PartitionedInclusiveScanEXT => !1,
            ExclusiveScan | PartitionedExclusiveScanEXT => !0,
            _ => return lanes,
        };
        self.and(lanes, self.not(self.shift_left(self.lane_set(ignored), self.lane())))
    }

    /// The value `distance` lanes down, or `fill` where there is none.
    fn shift_lanes(&self, x: Num, distance: u32, fill: Num) -> Num {
        let shifted = self.permute(x, |lane| lane.wrapping_sub(distance));
        self.select(self.less(Signed, self.lane(), self.word(distance)), fill, shifted)
    }

    fn scan(&self, x: Num, identity: Num, combine: &dyn Fn(Num, Num) -> Num) -> Num {
        butterfly(self.span()).fold(x, |x, distance| combine(self.shift_lanes(x, distance, identity), x))
    }
}

fn group_operation(inst: Inst) -> Result<GroupOperation> {
    let number = inst.arg(0);
    GroupOperation::from_u32(number).map_or_else(|| unsupported(format!("group operation {number}")), Ok)
}

/// What a reduction does with two values.
fn combine(real: Real, op: Op, sign: Sign, x: Num, y: Num) -> Num {
    use Op::*;
    let b = real.b;
    match op {
        GroupNonUniformIAdd => b.add(x, y),
        GroupNonUniformIMul => b.mul(x, y),
        GroupNonUniformFAdd => b.fadd(x, y),
        GroupNonUniformFMul => b.fmul(x, y),
        GroupNonUniformFMin => real.number_min(x, y),
        GroupNonUniformFMax => real.number_max(x, y),
        GroupNonUniformSMin | GroupNonUniformUMin => b.min(sign, x, y),
        GroupNonUniformSMax | GroupNonUniformUMax => b.max(sign, x, y),
        GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => b.and(x, y),
        GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr => b.or(x, y),
        _ => b.xor(x, y),
    }
}

fn identity(b: &Code, op: Op, sign: Sign, bits: u32, model: Num) -> Num {
    use Op::*;
    match op {
        GroupNonUniformIMul => b.int(model, 1),
        GroupNonUniformFMul => b.float(model, 1.0),
        GroupNonUniformFMin => b.float(model, f64::INFINITY),
        GroupNonUniformFMax => b.float(model, f64::NEG_INFINITY),
        GroupNonUniformSMin | GroupNonUniformUMin => b.range(sign, bits, model).1,
        GroupNonUniformSMax => b.range(sign, bits, model).0,
        GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => b.int(model, -1),
        _ => b.int(model, 0),
    }
}

impl Translator<'_> {
    pub(super) fn subgroup_operation(&mut self, inst: Inst) -> Result<()> {
        use Op::*;
        let b = self.b;
        let inst = if has_no_scope(inst.op) { inst } else { Inst { args: inst.args_from(1), ..inst } };
        let operand = |index| self.scalar(inst.arg(index)).map(Num::low);
        let ballot = |index| self.lane_set(inst.arg(index)).map(|lanes| b.and(lanes, b.all_lanes()));
        let bit = |lanes, lane| b.is_nonzero(b.and(b.shift_right(Unsigned, lanes, lane).low(), b.word(1)));
        let in_quad = |condition| {
            b.is_nonzero(b.and(b.op(ir::Op::Ballot, &[condition]), b.shift_left(b.word(0xf), b.quad_start())))
        };
        let result = match inst.op {
            GroupNonUniformElect => b.equal(b.lane(), b.first_active_lane()),
            GroupNonUniformAll | SubgroupAllKHR => b.all_agree(operand(0)?),
            GroupNonUniformAny | SubgroupAnyKHR => b.is_nonzero(b.ballot(operand(0)?)),
            GroupNonUniformAllEqual | SubgroupAllEqualKHR => {
                b.all_agree(self.equals_lane(inst.arg(0), b.first_active_lane())?)
            }
            GroupNonUniformQuadAllKHR => b.not(in_quad(b.not(operand(0)?))),
            GroupNonUniformQuadAnyKHR => in_quad(operand(0)?),
            GroupNonUniformBallot | SubgroupBallotKHR => {
                return self.define(inst, b.ballot_vector(b.ballot(operand(0)?)));
            }
            GroupNonUniformPartitionEXT => {
                return self.define(inst, b.ballot_vector(self.partition(inst.arg(0))?));
            }
            GroupNonUniformInverseBallot => bit(self.lane_set(inst.arg(0))?, b.lane()),
            GroupNonUniformBallotBitExtract => bit(self.lane_set(inst.arg(0))?, operand(1)?),
            GroupNonUniformBallotFindLSB => b.lowest_bit(ballot(0)?),
            GroupNonUniformBallotFindMSB => b.highest_bit(ballot(0)?),
            GroupNonUniformBallotBitCount => b.count_bits(b.contributors(group_operation(inst)?, ballot(1)?)),
            op if (GroupNonUniformIAdd..=GroupNonUniformLogicalXor).contains(&op) => {
                return self.subgroup_arithmetic(inst);
            }
            _ => return self.subgroup_move(inst),
        };
        self.define_widened(inst, Unsigned, &[result])
    }

    /// The words of a ballot that can name lanes.
    fn lane_set(&self, ballot: Id) -> Result<Num> {
        match self.stored(ballot)?.1[..] {
            [low, high, ..] if self.b.has_long_ballots() => Ok(Num::pair(low, high)),
            [low, _, ..] => Ok(low.low()),
            _ => invalid(format!("%{ballot} is not a ballot")),
        }
    }

    /// Whether a scalar or vector is the same here as in `lane`.
    fn equals_lane(&self, id: Id, lane: Num) -> Result<Num> {
        let b = self.b;
        let equal = if self.stored(id)?.0.is_float() { Code::feq } else { Code::equal };
        Ok(b.all(self.widened(id, Unsigned)?.into_iter().map(|x| equal(b, x, b.read_lane(x, lane)))))
    }

    /// The active lanes that have this lane's value. A NaN is alone in its set.
    fn partition(&self, id: Id) -> Result<Num> {
        let b = self.b;
        let alike = (0..b.span()).try_fold(b.shift_left(b.lane_set(1), b.lane()), |alike, lane| {
            let is_alike = self.equals_lane(id, b.word(lane))?;
            Ok(b.or(alike, b.lane_set(1 << lane).map(|bit| b.and(is_alike, bit))))
        });
        alike.map(|alike| b.and(alike, b.ballot(b.boolean(true))))
    }

    fn subgroup_move(&mut self, inst: Inst) -> Result<()> {
        use Op::*;
        let (b, (_, components)) = (self.b, self.stored(inst.arg(0))?);
        let reads_first = matches!(inst.op, GroupNonUniformBroadcastFirst | SubgroupFirstInvocationKHR);
        let operand = if reads_first { b.first_active_lane() } else { self.scalar(inst.arg(1))?.low() };
        let cluster = match inst.op {
            GroupNonUniformQuadBroadcast => 4,
            _ => inst.args.get(2).map_or(Ok(b.span()), |&id| self.constant(id))?,
        };
        let within_cluster = |lane, index| {
            let mask = b.word(cluster.wrapping_sub(1));
            b.or(b.and(lane, b.not(mask)), b.and(index, mask))
        };
        let moved = |x| match inst.op {
            GroupNonUniformShuffleXor => b.move_lanes(x, operand, &|lane, mask| b.xor(lane, mask)),
            GroupNonUniformShuffleUp => b.move_lanes(x, operand, &|lane, delta| b.sub(lane, delta)),
            GroupNonUniformShuffleDown => b.move_lanes(x, operand, &|lane, delta| b.add(lane, delta)),
            GroupNonUniformRotateKHR => {
                b.move_lanes(x, operand, &|lane, delta| within_cluster(lane, b.add(lane, delta)))
            }
            GroupNonUniformQuadBroadcast => b.move_lanes(x, operand, &within_cluster),
            GroupNonUniformQuadSwap => {
                b.move_lanes(x, operand, &|lane, direction| b.xor(lane, b.add(direction, b.word(1))))
            }
            _ => b.read_lane(x, operand),
        };
        self.define(inst, components.into_iter().map(moved))
    }

    fn subgroup_arithmetic(&mut self, inst: Inst) -> Result<()> {
        use GroupOperation::*;
        let (b, real, bits) = (self.b, self.real(inst)?, self.ty(inst.ty)?.scalar.bits());
        let sign = if matches!(inst.op, Op::GroupNonUniformSMin | Op::GroupNonUniformSMax) {
            Signed
        } else {
            Unsigned
        };
        let operation = group_operation(inst)?;
        let (cluster, partition) = match operation {
            Reduce | InclusiveScan | ExclusiveScan => (b.span(), None),
            ClusteredReduce => (self.constant(inst.arg(2))?, None),
            _ => (b.span(), Some(b.contributors(operation, self.lane_set(inst.arg(2))?))),
        };
        let active = b.op(ir::Op::Active, &[]);
        let combine = |x, y| combine(real, inst.op, sign, x, y);
        self.map(inst, sign, [inst.arg(1)], |[x]| {
            let identity = identity(b, inst.op, sign, bits, x);
            let x = b.select(active, x, identity);
            match (operation, partition) {
                (_, Some(lanes)) => b.reduce_among(lanes, x, identity, &combine),
                (InclusiveScan, _) => b.scan(x, identity, &combine),
                (ExclusiveScan, _) => b.shift_lanes(b.scan(x, identity, &combine), 1, identity),
                _ => b.reduce(x, cluster, &combine),
            }
        })
    }

    pub(super) fn derivative(&mut self, inst: Inst) -> Result<()> {
        use Op::*;
        const RIGHT: u32 = 1;
        const DOWN: u32 = 2;
        let (b, is_coarse) = (self.b, matches!(inst.op, DPdxCoarse | DPdyCoarse | FwidthCoarse));
        let difference = |x, step: u32| {
            let start = |lane: u32| lane & !if is_coarse { RIGHT | DOWN } else { step };
            b.fsub(b.permute(x, |lane| start(lane) | step), b.permute(x, start))
        };
        self.map_floats(inst, [inst.arg(0)], |[x]| match inst.op {
            DPdx | DPdxFine | DPdxCoarse => difference(x, RIGHT),
            DPdy | DPdyFine | DPdyCoarse => difference(x, DOWN),
            _ => b.fadd(b.fabs(difference(x, RIGHT)), b.fabs(difference(x, DOWN))),
        })
    }
}
