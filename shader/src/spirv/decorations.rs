//! The decorations of a module, by target, with groups applied.

use rspirv::spirv::{Decoration, Op};

use super::binary::{Binary, Id};
use super::{Result, limits};
use crate::Error;

/// Stands for the member of a decoration that is on the id itself.
const WHOLE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Record {
    target: Id,
    member: u32,
    kind: Decoration,
    value: u32,
}

/// Sorted by target and member.
pub struct Decorations(Vec<Record>);

/// The decorations of one id or member.
#[derive(Clone, Copy, Default)]
pub struct Decorated<'m>(&'m [Record]);

impl Decorated<'_> {
    /// The decoration's first operand, or zero if it has none.
    pub fn get(self, kind: Decoration) -> Option<u32> {
        self.0.iter().find(|record| record.kind == kind).map(|record| record.value)
    }

    pub fn has(self, kind: Decoration) -> bool {
        self.get(kind).is_some()
    }
}

impl Decorations {
    pub fn collect(module: &Binary) -> Result<Decorations> {
        let mut direct = Vec::new();
        for inst in module.globals() {
            let (member, rest) = match inst.op {
                Op::Decorate | Op::DecorateId => (WHOLE, 1),
                Op::MemberDecorate | Op::MemberDecorateIdEXT => (inst.arg(1), 2),
                _ => continue,
            };
            if let Some(kind) = Decoration::from_u32(inst.arg(rest)) {
                direct.push(Record { target: inst.arg(0), member, kind, value: inst.arg(rest + 1) });
            }
        }
        let mut decorations = Decorations::sorted(direct);
        let mut grouped = decorations.of_groups(module)?;
        if !grouped.is_empty() {
            grouped.append(&mut decorations.0);
            decorations = Decorations::sorted(grouped);
        }
        Ok(decorations)
    }

    fn sorted(mut records: Vec<Record>) -> Decorations {
        records.sort_by_key(|record| (record.target, record.member, record.kind));
        records.dedup_by_key(|record| (record.target, record.member, record.kind));
        Decorations(records)
    }

    fn of_groups(&self, module: &Binary) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        for inst in module.globals() {
            let words_per_target = match inst.op {
                Op::GroupDecorate => 1,
                Op::GroupMemberDecorate => 2,
                _ => continue,
            };
            for place in inst.args_from(1).chunks_exact(words_per_target) {
                let (target, member) = (place[0], place.get(1).copied().unwrap_or(WHOLE));
                records.extend(self.of(inst.arg(0)).0.iter().map(|&record| Record {
                    target,
                    member,
                    ..record
                }));
                if records.len() > limits::DECORATIONS {
                    return Err(
                        inst.blame(Error::Limit(format!("more than {} decorations", limits::DECORATIONS)))
                    );
                }
            }
        }
        Ok(records)
    }

    pub fn of(&self, id: Id) -> Decorated<'_> {
        self.of_member(id, WHOLE)
    }

    pub fn of_member(&self, id: Id, member: u32) -> Decorated<'_> {
        let rest = &self.0[self.0.partition_point(|record| (record.target, record.member) < (id, member))..];
        let count = rest.iter().take_while(|record| (record.target, record.member) == (id, member)).count();
        Decorated(&rest[..count])
    }

    /// The ids that have a decoration, and its operand.
    pub fn all(&self, kind: Decoration) -> impl Iterator<Item = (Id, u32)> {
        let matching = self.0.iter().filter(move |record| record.kind == kind && record.member == WHOLE);
        matching.map(|record| (record.target, record.value))
    }
}
