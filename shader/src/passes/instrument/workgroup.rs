//! Finds races, uninitialised reads and divergent barriers, with records in workgroup memory itself.
//!
//! An *epoch* is the time between two barriers. Each granule of memory has a word that says in which epoch
//! it was last touched, how, and by whom. The word is zero until then, as workgroup memory starts.

use sampling::AtomicOp;

use super::{Instrumenter, Marker};
use crate::ir::{Access, Builder, Function, Inst, Local, Op, ProbeKind, Space, TRUE, Value, Values};
use crate::passes::barriers_may_diverge;
use crate::{Declarations, Extent, MAX_WORKGROUP_INVOCATIONS, SystemValue};

/// The low bits name the one who touched it, or are all set for several.
const SEVERAL: u32 = 2 * MAX_WORKGROUP_INVOCATIONS - 1;
/// The ways of touching add up by `or`, and several may touch a granule unless the sum is `WRITE`.
const READ: u32 = SEVERAL + 1;
const ATOMIC: u32 = 2 * READ;
const WRITE: u32 = READ | ATOMIC;
const EPOCH: u32 = 2 * ATOMIC;

#[derive(Clone, Copy)]
pub(super) struct Shadow {
    /// A multiple of [`EPOCH`].
    epoch: Local,
    /// The size of the smallest access.
    granule: u32,
    records: Extent,
    /// Two words for each invocation, which say in turns at which barrier it was last. Absent if invocations
    /// cannot part ways around a barrier.
    arrivals: Option<Extent>,
    invocations: u32,
    /// Barriers are all that can order its accesses, so those with none between them race.
    finds_races: bool,
}

fn words(count: usize) -> Access {
    Access { space: Space::Workgroup, bytes: 4, count: count as u8 }
}

impl Shadow {
    pub(super) fn new(function: &Function, declared: &mut Declarations, b: &mut Builder) -> Option<Shadow> {
        let invocations = declared.workgroup_invocations();
        if !declared.kind.has_workgroups() || !(1..=MAX_WORKGROUP_INVOCATIONS).contains(&invocations) {
            return None;
        }
        let (mut granule, mut has_flags, mut has_barriers) = (4, false, false);
        function.for_each_inst(&function.body, &mut |inst| match inst.op {
            Op::Load(access) | Op::Store(access) if access.space == Space::Workgroup => {
                granule = granule.min(access.bytes.into());
            }
            Op::Atomic { op, .. } => {
                has_flags |= matches!(op, AtomicOp::Load | AtomicOp::Exchange | AtomicOp::CompareExchange);
            }
            op => has_barriers |= op == Op::Barrier,
        });
        let records = declared.add_workgroup_memory(declared.workgroup_memory_bytes * (4 / granule));
        let may_diverge = has_barriers && barriers_may_diverge(function, declared);
        let arrivals = may_diverge.then(|| declared.add_workgroup_memory(8 * invocations));
        let (epoch, [zero, first]) = (b.local(1), [0, EPOCH].map(|bits| b.constant(bits)));
        b.emit(Op::StoreLocal(epoch), &[zero, first]);
        let finds_races = !(has_flags && declared.sites.orders_memory);
        Some(Shadow { epoch, granule, records, arrivals, invocations, finds_races })
    }
}

impl Instrumenter<'_> {
    fn epoch(&mut self, shadow: Shadow) -> Value {
        let zero = self.constant(0);
        self.op(Op::LoadLocal(shadow.epoch), &[zero])
    }

    fn address(&mut self, extent: Extent, offset: Value) -> [Value; 3] {
        [self.constant(extent.start), self.constant(extent.size), offset]
    }

    fn any(&mut self, conditions: &[Value]) -> Value {
        let none = self.constant(0);
        conditions.iter().fold(none, |any, &condition| self.op(Op::Or, &[any, condition]))
    }

    /// Whether memory holds anything but what a store writes there.
    fn differs(&mut self, access: Access, store: &[Value]) -> Value {
        let (address, stored) = store.split_at(access.space.address_words());
        let held = self.rewriter.new.emit(Op::Load(access), address);
        let low_bits = u32::MAX >> (32 - 8 * u32::from(access.bytes));
        let changes: Values =
            held.iter().zip(stored).map(|(&old, &new)| self.op(Op::Xor, &[old, new])).collect();
        let changes = self.any(&changes);
        let changes = self.with(Op::And, changes, low_bits);
        let is_same = self.with(Op::IEq, changes, 0);
        self.rewriter.new.not(is_same)
    }

    pub(super) fn shared_access(&mut self, marker: Marker, inst: &Inst, args: &[Value], bytes: u32) {
        let Some(shadow) = self.shadow else { return self.rewriter.copy_with(inst, args) };
        let byte = self.op(Op::IAdd, &[args[0], args[2]]);
        let scaled = self.with(Op::IMul, byte, 4 / shadow.granule);
        let granules = (bytes / shadow.granule) as usize;
        let is_quiet = inst.results.iter().any(|result| self.quiet_loads.contains(&result));
        for first in (0..granules).step_by(4) {
            let offset = self.with(Op::IAdd, scaled, 4 * first as u32);
            let place = self.address(shadow.records, offset);
            let count = (granules - first).min(4);
            if is_quiet {
                let records = self.rewriter.new.emit(Op::Load(words(count)), &place);
                self.check_initialised(marker, &records);
            } else {
                self.touch(shadow, marker, (inst.op, args), place, count);
            }
        }
        self.rewriter.copy_with(inst, args);
        // Lanes that write one place at once all saw the same record, but only one's value stays.
        if let (Op::Store(access), true) = (inst.op, shadow.finds_races) {
            let was_overwritten = self.differs(access, args);
            let is_race = self.and_not(was_overwritten, marker.is_reported);
            let operands = [marker.index, self.constant(SEVERAL), self.constant(0)];
            self.report_if(is_race, ProbeKind::Race, marker, &operands);
        }
    }

    fn check_initialised(&mut self, marker: Marker, records: &[Value]) {
        if !self.site(marker).is_filled {
            let fresh: Values = records.iter().map(|&record| self.with(Op::IEq, record, 0)).collect();
            let is_fresh = self.any(&fresh);
            let is_uninitialised = self.and_not(is_fresh, marker.is_reported);
            self.report_if(is_uninitialised, ProbeKind::Uninitialised, marker, &[marker.index]);
        }
    }

    /// Checks and updates the records of `count` granules.
    fn touch(
        &mut self,
        shadow: Shadow,
        marker: Marker,
        (op, args): (Op, &[Value]),
        place: [Value; 3],
        count: usize,
    ) {
        let (way, reads) = match op {
            Op::Load(_) => (READ, true),
            Op::Atomic { op: AtomicOp::Load, .. } => (0, true),
            Op::Atomic { op, .. } => (ATOMIC, op != AtomicOp::Exchange),
            _ => (WRITE, false),
        };
        let by_subgroup = self.declared.sites.has_subgroup_barriers;
        let me = if by_subgroup { SystemValue::SubgroupId } else { SystemValue::LocalInvocationIndex };
        let (me, epoch) = (self.op(Op::System(me), &[]), self.epoch(shadow));
        let records = self.rewriter.new.emit(Op::Load(words(count)), &place);

        // Most loads and atomics repeat what the record says already, and few stores do.
        let is_settled =
            if way == WRITE { self.constant(0) } else { self.is_settled(&records, epoch, me, way) };
        let is_excused = self.op(Op::Or, &[is_settled, marker.is_reported]);
        let is_news = self.rewriter.new.not(is_excused);
        self.rewriter.new.begin_if(is_news);

        let mut updated = Values::from_slice(&place);
        let mut rival = self.constant(0);
        for &record in &records {
            let (new, is_race) = self.next_record(record, epoch, me, way);
            rival = self.op(Op::Select, &[is_race, record, rival]);
            updated.push(new);
        }
        if reads {
            self.check_initialised(marker, &records);
        }
        if way != 0 {
            self.rewriter.new.emit(Op::Store(words(count)), &updated);
            if shadow.finds_races {
                self.report_race(marker, (op, args), rival);
            }
        }
        self.rewriter.new.end(&[]);
    }

    /// Whether an access would leave all its records as they are, and race with nothing.
    fn is_settled(&mut self, records: &[Value], epoch: Value, me: Value, way: u32) -> Value {
        let (own, common) = (self.op(Op::IAdd, &[epoch, me]), self.with(Op::IAdd, epoch, way | SEVERAL));
        let (own, all) = (self.with(Op::IAdd, own, way), self.constant(TRUE));
        records.iter().fold(all, |all, &record| {
            let relevant = self.with(Op::And, record, !WRITE | way);
            let matches = [self.op(Op::IEq, &[relevant, own]), self.op(Op::IEq, &[record, common])];
            let matches = self.any(&matches);
            self.op(Op::And, &[all, matches])
        })
    }

    /// What a record becomes, and whether the access races with those before it.
    fn next_record(&mut self, record: Value, epoch: Value, me: Value, way: u32) -> (Value, Value) {
        let age = self.op(Op::Xor, &[record, epoch]);
        let is_current = self.with(Op::ULt, age, EPOCH);
        let owner = self.with(Op::And, record, SEVERAL);
        let is_mine = self.op(Op::IEq, &[owner, me]);
        let is_shared = self.and_not(is_current, is_mine);
        let ways = self.with(Op::And, record, WRITE & !way);
        let ways = self.op(Op::And, &[ways, is_current]);
        let ways = self.with(Op::Or, ways, way);
        let is_exclusive = self.with(Op::IEq, ways, WRITE);
        let several = self.with(Op::And, is_shared, SEVERAL);
        (self.any(&[epoch, ways, me, several]), self.op(Op::And, &[is_shared, is_exclusive]))
    }

    /// `rival` is the record that the access conflicts with, or zero.
    fn report_race(&mut self, marker: Marker, (op, args): (Op, &[Value]), rival: Value) {
        let is_alone = self.with(Op::IEq, rival, 0);
        let mut is_race = self.rewriter.new.not(is_alone);
        self.rewriter.new.begin_if(is_race);
        let ways = self.with(Op::And, rival, WRITE);
        let only_read = self.with(Op::IEq, ways, READ);
        // Many programs let all invocations write one value to a place, which ends the same in any order.
        if let Op::Store(access) = op {
            let differs = self.differs(access, args);
            is_race = self.op(Op::Or, &[only_read, differs]);
        }
        let unnamed = if self.declared.sites.has_subgroup_barriers { SEVERAL } else { 0 };
        let other = self.with(Op::And, rival, SEVERAL);
        let other = self.with(Op::Or, other, unnamed);
        self.report_if(is_race, ProbeKind::Race, marker, &[marker.index, other, only_read]);
        self.rewriter.new.end(&[]);
    }

    pub(super) fn barrier(&mut self, marker: Marker) {
        match self.shadow {
            Some(shadow @ Shadow { arrivals: Some(arrivals), .. }) => {
                self.roll_call(shadow, arrivals, marker)
            }
            _ => _ = self.rewriter.new.emit(Op::Barrier, &[]),
        }
        if let Some(shadow) = self.shadow {
            let epoch = self.epoch(shadow);
            let (zero, next_epoch) = (self.constant(0), self.with(Op::IAdd, epoch, EPOCH));
            self.rewriter.new.emit(Op::StoreLocal(shadow.epoch), &[zero, next_epoch]);
        }
    }

    /// A barrier at which, if some invocations are missing, one that is there finds its neighbour missing.
    fn roll_call(&mut self, shadow: Shadow, arrivals: Extent, marker: Marker) {
        let (me, epoch) = (self.op(Op::System(SystemValue::LocalInvocationIndex), &[]), self.epoch(shadow));
        let stamp = self.with(Op::Or, epoch, marker.site % EPOCH);
        let turn = self.with(Op::ShrU, epoch, EPOCH.ilog2());
        let turn = self.with(Op::And, turn, 1);
        let row = self.with(Op::IMul, turn, 4 * shadow.invocations);
        let store = |this: &mut Self, invocation| {
            let offset = this.with(Op::IMul, invocation, 4);
            let offset = this.op(Op::IAdd, &[offset, row]);
            let [start, size, offset] = this.address(arrivals, offset);
            [start, size, offset, stamp]
        };
        let own = store(self, me);
        self.rewriter.new.emit(Op::Store(words(1)), &own);
        self.rewriter.new.emit(Op::Barrier, &[]);

        let next = self.with(Op::IAdd, me, 1);
        let exists = self.with(Op::ULt, next, shadow.invocations);
        let neighbour = self.op(Op::And, &[next, exists]);
        let theirs = store(self, neighbour);
        let is_missing = self.differs(words(1), &theirs);
        self.report_if(is_missing, ProbeKind::Barrier, marker, &[neighbour]);
    }
}
