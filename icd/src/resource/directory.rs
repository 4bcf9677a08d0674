//! Finds where a descriptor buffer ends, since it is bound by its address alone.
//!
//! Descriptors are read ahead of their use, and an array of variable size may end long before its layout says.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use crate::span::Span;

struct Directory {
    /// By their addresses and sizes, with the number of buffers that have each.
    spans: BTreeMap<(u64, u64), (Span, usize)>,
    longest: u64,
}

static DIRECTORY: RwLock<Directory> = RwLock::new(Directory { spans: BTreeMap::new(), longest: 0 });

/// Keeps a buffer in the directory.
pub struct Listing((u64, u64));

impl Listing {
    pub fn new(span: Span) -> Self {
        let key = (span.address(), span.size());
        let mut directory = DIRECTORY.write().unwrap_or_else(PoisonError::into_inner);
        directory.longest = directory.longest.max(span.size());
        directory.spans.entry(key).or_insert((span, 0)).1 += 1;
        Self(key)
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        let spans = &mut DIRECTORY.write().unwrap_or_else(PoisonError::into_inner).spans;
        if let Some((span, count @ 2..)) = spans.remove(&self.0) {
            spans.insert(self.0, (span, count - 1));
        }
    }
}

/// The bytes from an address to the end of the descriptor buffer that holds it. Of aliases, the longest counts.
pub fn descriptor_buffer_at(address: u64) -> Option<Span> {
    let directory = DIRECTORY.read().unwrap_or_else(PoisonError::into_inner);
    let candidates =
        directory.spans.range((address.saturating_sub(directory.longest), 0)..=(address, u64::MAX));
    let rests = candidates.map(|(_, (span, _))| span.skip(address - span.address()));
    rests.filter(|rest| rest.size() > 0).max_by_key(|rest| rest.size())
}
