//! The constant data that tells the host which probe called.

use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use runtime::{Location, Position};
use rustc_hash::FxBuildHasher;

use crate::Stage;
use crate::ir::{Probe, ProbeKind};
use crate::sites::Argument;

/// The start of a message. The place, the subject, the types of printed arguments and the file follow it.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Header {
    /// Copies of one probe, as inlining and unrolling make them, agree in this.
    pub identity: u64,
    pub module: u64,
    /// In the file: a line, or else a byte.
    position: u32,
    is_line: u32,
    kind: u8,
    pub stage: u8,
    pub writes: u8,
    pub is_indexed: u8,
    pub is_robust: u8,
    pub is_buffer: u8,
    pub operands: u16,
    /// Where the binding's descriptors lie.
    pub table: u32,
    pub offset: u32,
    pub stride: u32,
    pub count: u32,
    lengths: [u32; 4],
}

impl Header {
    /// Only a heap's descriptors are named by their offsets.
    pub fn is_heap(&self) -> bool {
        self.stride == 1
    }
}

pub(super) struct Message<'m> {
    pub header: &'m Header,
    pub kind: ProbeKind,
    pub place: &'m str,
    pub subject: &'m str,
    pub arguments: &'m [Argument],
    file: &'m str,
}

/// The constant data of a probe.
pub fn message(stage: &Stage, probe: Probe) -> Vec<u8> {
    let declared = stage.declarations();
    let site = &declared.sites.list[probe.site as usize];
    let subject = match site.binding {
        Some(named) if named.is_of_heaps() => format!("{} (resource heap)", site.subject),
        Some(named) => format!("{} (set {}, binding {})", site.subject, named.set, named.binding),
        None => site.subject.clone(),
    };
    let (file, position, is_line) = match &site.location {
        Some(Location { file, position: Position::Line(line) }) => (&**file, *line, 1),
        Some(Location { file, position: Position::Byte(byte) }) => (&**file, *byte, 0),
        None => ("", 0, 0),
    };
    let parts =
        [site.place.as_bytes(), subject.as_bytes(), bytemuck::cast_slice(&site.arguments), file.as_bytes()];
    let mut header = Header {
        identity: FxBuildHasher.hash_one((probe.kind as u8, site.writes, parts)),
        module: declared.sites.module.0,
        position,
        is_line,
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
    pub fn location(&self) -> Option<Location> {
        let unit = if self.header.is_line != 0 { Position::Line } else { Position::Byte };
        (!self.file.is_empty())
            .then(|| Location { file: self.file.into(), position: unit(self.header.position) })
    }

    /// # Safety
    /// `start` must point to what [`message`] made, suitably aligned.
    pub unsafe fn read<'m>(start: *const Header) -> Message<'m> {
        // SAFETY: the header says how long the parts after it are, of which all but the third were strings, and
        // its kind was a `ProbeKind`.
        unsafe {
            let (header, mut next) = (&*start, start.add(1).cast::<u8>());
            let [place, subject, arguments, file] = header.lengths.map(|length| {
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
                file: str::from_utf8_unchecked(file),
            }
        }
    }
}
