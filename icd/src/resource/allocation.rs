//! Zeroed memory from the system.

use std::io;
use std::os::fd::AsFd;

use bytemuck::allocation::try_zeroed_vec;
use bytemuck::{Pod, Zeroable};
use memmap2::{Advice, MmapOptions, MmapRaw};
use os::memory::{OutOfMemory, grow};

use crate::span::Span;

/// Below this, clearing the bytes costs less than a mapping and its page faults.
const SMALLEST_MAPPING: usize = 128 << 10;
const HUGE_PAGE: usize = 2 << 20;
/// Room after the end, so that a vector load that starts at the last byte stays in the allocation.
pub(super) const SLACK: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u8; 64]);

/// Memory that starts on a cache line and never moves. A large one costs nothing until it is touched.
pub struct Allocation {
    span: Span,
    _lines: Vec<Line>,
    _mapping: Option<MmapRaw>,
}

impl Allocation {
    pub fn zeroed(size: usize) -> io::Result<Self> {
        if size < SMALLEST_MAPPING {
            return Self::from_heap(size).map_err(io::Error::other);
        }
        let huge = size >= HUGE_PAGE;
        let length = size.saturating_add(SLACK + if huge { HUGE_PAGE } else { 0 });
        let mapping = MmapRaw::from(MmapOptions::new().len(length).no_reserve_swap().map_anon()?);
        let mut offset = 0;
        if huge {
            offset = mapping.as_ptr().align_offset(HUGE_PAGE);
            // Huge pages only save time, so a system without them is no error.
            mapping.advise_range(Advice::HugePage, offset, size).ok();
        }
        Ok(Self::mapped(mapping, offset, size))
    }

    pub fn from_heap(size: usize) -> Result<Self, OutOfMemory> {
        let mut lines: Vec<Line> = grow(|| try_zeroed_vec((size + SLACK).div_ceil(size_of::<Line>())))?;
        // SAFETY: the allocation owns the lines, and its users do not outlive it.
        let span = unsafe { Span::new(lines.as_mut_ptr().cast(), size) };
        Ok(Self { span, _lines: lines, _mapping: None })
    }

    /// The first bytes of a file, shared with whoever else maps it.
    pub fn shared(file: impl AsFd, size: usize) -> io::Result<Self> {
        Ok(Self::mapped(MmapOptions::new().len(size + SLACK).map_raw(&file.as_fd())?, 0, size))
    }

    fn mapped(mapping: MmapRaw, offset: usize, size: usize) -> Self {
        // SAFETY: the allocation owns the mapping, and its users do not outlive it.
        let span = unsafe { Span::new(mapping.as_mut_ptr().wrapping_add(offset), size) };
        Self { span, _lines: Vec::new(), _mapping: Some(mapping) }
    }

    pub fn span(&self) -> Span {
        self.span
    }
}
