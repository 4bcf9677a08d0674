//! The host routine behind every probe.

use jit::{Import, Type};
use runtime::{Finding, Host, ModuleId, Order, Report, watchdog};

use super::lifetime::is_in_buffer;
use super::message::{Header, Message};
use super::{coverage, finding, pause, printf};
use crate::Resources;
use crate::ir::{INVOCATION_WORDS, ProbeKind};

/// `(resources, message, operands, lanes, active lanes, lanes that are no helpers)` to a bit for each lane.
pub static IMPORT: Import = Import::new(
    "probe",
    &[Type::I64, Type::I64, Type::I64, Type::I32, Type::I32, Type::I32],
    Some(Type::I32),
    probe as *const (),
);

/// A probe's operands: a row for each, with a word for each lane.
struct Rows<'r> {
    words: &'r [u32],
    lanes: usize,
}

impl Rows<'_> {
    fn word(&self, row: usize, lane: usize) -> u32 {
        self.words[row * self.lanes + lane]
    }

    fn order(&self, stage: u8, lane: usize) -> Order {
        [stage.into(), self.word(2, lane), self.word(1, lane), self.word(0, lane)]
    }

    fn operands(&self, lane: usize) -> Vec<u32> {
        self.words.iter().skip(INVOCATION_WORDS * self.lanes + lane).step_by(self.lanes).copied().collect()
    }

    /// Those of the lanes that pass a test of their operands. Neighbours that agree share the answer.
    fn passing(&self, lanes: u32, test: impl Fn(usize) -> bool) -> u32 {
        let agree = |a, b| {
            (INVOCATION_WORDS..self.words.len() / self.lanes)
                .all(|row| self.word(row, a) == self.word(row, b))
        };
        let mut last = None;
        each(lanes).fold(0, |passing, lane| {
            last = last.filter(|&(other, _)| agree(lane, other));
            passing | u32::from(last.get_or_insert_with(|| (lane, test(lane))).1) << lane
        })
    }

    /// Those of the lanes whose device address lies in a buffer.
    fn valid_addresses(&self, lanes: u32) -> u32 {
        let mut known = 0..0;
        each(lanes).fold(0, |valid, lane| {
            let [low, high, offset, bytes] =
                [0, 1, 2, 3].map(|row| u64::from(self.word(INVOCATION_WORDS + row, lane)));
            let start = (high << 32 | low).wrapping_add(offset);
            valid | u32::from(is_in_buffer(start..start.saturating_add(bytes), &mut known)) << lane
        })
    }
}

fn each(lanes: u32) -> impl Iterator<Item = usize> {
    let remaining = std::iter::successors(Some(lanes), |&bits| Some(bits & bits.wrapping_sub(1)));
    remaining.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
}

/// # Safety
/// Only the code that the vectoriser writes for a probe may call this.
unsafe extern "C" fn probe(
    resources: &Resources,
    message: *const Header,
    words: *const u32,
    lanes: u32,
    active: u32,
    live: u32,
) -> u32 {
    let memory = words.cast();
    // SAFETY: the kernel passes its own data and a row for each operand, and its caller vouches for the host.
    let (monitor, message, words) = unsafe {
        let words = std::slice::from_raw_parts(words, usize::from((*message).operands) * lanes as usize);
        (&(*(resources.host as *const Host)).monitor, Message::read(message), words)
    };
    let (rows, origin) = (Rows { words, lanes: lanes as usize }, resources.origin);
    let order = |lane| rows.order(message.header.stage, lane);
    // SAFETY: the kernel's caller vouches for the tables.
    let describe = |lane| unsafe { finding::describe(&message, resources, &rows.operands(lane)) };
    let valid = match message.kind {
        ProbeKind::Address => rows.valid_addresses(active),
        ProbeKind::Buffer | ProbeKind::View | ProbeKind::Structure => {
            rows.passing(active, |lane| describe(lane).is_none())
        }
        _ => 0,
    };
    match message.kind {
        ProbeKind::Stop => monitor.stop_at(origin, message.place, message.location()),
        ProbeKind::Pause if active != 0 => watchdog::suspend(|| pause::pause(memory)),
        ProbeKind::Pause => {}
        ProbeKind::Count => {
            let counters = each(live).map(|lane| rows.word(INVOCATION_WORDS, lane));
            coverage::count(ModuleId(message.header.module), counters);
        }
        ProbeKind::Print => each(live).for_each(|lane| {
            let text = || printf::format(message.subject, message.arguments, &rows.operands(lane));
            monitor.print(order(lane), origin, text);
        }),
        _ => {
            // An empty descriptor is a fault in some lanes only. Of all else, the first lane's is enough.
            let varies = message.kind == ProbeKind::Descriptor;
            let suspects = each(live & !valid).filter(|&lane| !varies || describe(lane).is_some());
            if let Some(lane) = suspects.min_by_key(|&lane| order(lane)) {
                monitor.find((origin.pipeline, message.header.identity), order(lane), || {
                    let (kind, what) = describe(lane)?;
                    let text = format!("{}: {} {what}", message.place, finding::invocation(order(lane)));
                    let finding =
                        Finding { kind: finding::kind(message.kind)?, location: message.location() };
                    Some(Report { kind, origin, text, finding: Some(finding) })
                });
            }
        }
    }
    valid
}
