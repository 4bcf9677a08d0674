//! The host routine behind every probe, and the constant data that tells it which probe called.

use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use jit::{Import, Type};
use rustc_hash::FxBuildHasher;

use super::lifetime::is_in_buffer;
use super::monitor::Order;
use super::{Argument, Monitor, Probe, ProbeKind, Report, finding, printf};
use crate::{Engine, Resources, Stage};

/// The words that name an invocation, which come first among a probe's operands.
pub const INVOCATION_WORDS: usize = 3;

/// `(resources, message, operands, lanes, active lanes, lanes that are no helpers)` to a bit for each lane.
pub static IMPORT: Import = Import::new(
    "probe",
    &[Type::I64, Type::I64, Type::I64, Type::I32, Type::I32, Type::I32],
    Some(Type::I32),
    probe as *const (),
);

/// The start of a message. The place, the subject and the types of printed arguments follow it.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Header {
    /// Copies of one probe, as inlining and unrolling make them, agree in this.
    identity: u64,
    kind: u8,
    pub stage: u8,
    pub writes: u8,
    pub is_indexed: u8,
    pub is_robust: u8,
    pub is_buffer: u8,
    operands: u16,
    /// Where the binding's descriptors lie.
    pub table: u32,
    pub offset: u32,
    pub stride: u32,
    pub count: u32,
    lengths: [u32; 4],
}

pub(super) struct Message<'m> {
    pub header: &'m Header,
    pub kind: ProbeKind,
    pub place: &'m str,
    pub subject: &'m str,
    arguments: &'m [Argument],
}

/// The constant data of a probe.
pub fn message(stage: &Stage, probe: Probe) -> Vec<u8> {
    let declared = stage.declarations();
    let site = &declared.sites.list[probe.site as usize];
    let subject = match site.binding {
        Some(named) => format!("{} (set {}, binding {})", site.subject, named.set, named.binding),
        None => site.subject.clone(),
    };
    let parts = [site.place.as_bytes(), subject.as_bytes(), bytemuck::cast_slice(&site.arguments), &[]];
    let mut header = Header {
        identity: FxBuildHasher.hash_one((probe.kind as u8, site.writes, parts)),
        kind: probe.kind as u8,
        stage: declared.kind as u8,
        writes: site.writes.into(),
        is_indexed: site.is_indexed.into(),
        is_robust: site.is_robust.into(),
        operands: probe.operands,
        lengths: parts.map(|part| part.len() as u32),
        ..Header::default()
    };
    if let Some(named) = site.binding
        && let Some(layout) = stage.layout.bindings.get(&named).filter(|layout| !layout.inline_block)
    {
        (header.table, header.offset) = (layout.table, layout.offset);
        (header.stride, header.count) = (layout.stride, layout.count);
        header.is_buffer = declared.sites.bindings.contains(&(named, true)).into();
    }
    [bytemuck::bytes_of(&header), &parts.concat()].concat()
}

impl Message<'_> {
    /// # Safety
    /// `start` must point to what [`message`] made, suitably aligned.
    unsafe fn read<'m>(start: *const Header) -> Message<'m> {
        // SAFETY: the header says how long the parts after it are, of which the first two were strings, and
        // its kind was a `ProbeKind`.
        unsafe {
            let (header, mut next) = (&*start, start.add(1).cast::<u8>());
            let [place, subject, arguments, _] = header.lengths.map(|length| {
                let part = std::slice::from_raw_parts(next, length as usize);
                next = next.add(length as usize);
                part
            });
            Message {
                header,
                kind: std::mem::transmute::<u8, ProbeKind>(header.kind),
                place: str::from_utf8_unchecked(place),
                subject: str::from_utf8_unchecked(subject),
                arguments: bytemuck::cast_slice(arguments),
            }
        }
    }
}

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
    // SAFETY: the kernel passes its own data and a row for each operand, and its caller vouches for the engine.
    let (monitor, message, words): (&Monitor, _, _) = unsafe {
        let words = std::slice::from_raw_parts(words, usize::from((*message).operands) * lanes as usize);
        ((*(resources.engine as *const Engine)).monitor(), Message::read(message), words)
    };
    let (rows, origin) = (Rows { words, lanes: lanes as usize }, resources.origin);
    let order = |lane| rows.order(message.header.stage, lane);
    let valid = if message.kind == ProbeKind::Address { rows.valid_addresses(active) } else { 0 };
    match message.kind {
        ProbeKind::Stop => monitor.stop_at(origin, message.place),
        ProbeKind::Pause if active != 0 => super::excused(|| crate::standalone::pause(memory)),
        ProbeKind::Pause => {}
        ProbeKind::Print => each(live).for_each(|lane| {
            let text = || printf::format(message.subject, message.arguments, &rows.operands(lane));
            monitor.print(order(lane), origin, text);
        }),
        _ => {
            // SAFETY: the kernel's caller vouches for the tables.
            let describe = |lane| unsafe { finding::describe(&message, resources, &rows.operands(lane)) };
            // An empty descriptor is a fault in some lanes only. Of all else, the first lane's is enough.
            let varies = message.kind == ProbeKind::Descriptor;
            let suspects = each(live & !valid).filter(|&lane| !varies || describe(lane).is_some());
            if let Some(lane) = suspects.min_by_key(|&lane| order(lane)) {
                monitor.find((origin.pipeline, message.header.identity), order(lane), || {
                    let (kind, what) = describe(lane)?;
                    let text = format!("{}: {} {what}", message.place, finding::invocation(order(lane)));
                    Some(Report { kind, origin, text })
                });
            }
        }
    }
    valid
}
