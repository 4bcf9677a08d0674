//! Finds where a buffer ends, for the commands that name it by its address alone.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock, Weak};

use crate::span::Span;

pub struct Directory(RwLock<Entries>);

struct Entries {
    /// By their addresses, and then by the order in which they were listed.
    buffers: BTreeMap<(u64, u64), (Span, Option<Tenancy>)>,
    listed: u64,
    longest: u64,
}

/// Descriptors are read ahead of their use, and an array of variable size may end long before its layout says.
pub static DESCRIPTOR_BUFFERS: Directory = Directory::new();
/// GPUs ignore the size of an image copy's range, so programs come with sizes that are too small.
pub static TRANSFER_BUFFERS: Directory = Directory::new();

/// Lives as long as some memory. A buffer may outlive its memory, whose addresses a shorter buffer then gets.
#[derive(Default)]
pub struct Ownership(Arc<()>);

/// A buffer's view of the [`Ownership`] of its memory.
#[derive(Clone)]
pub struct Tenancy(Weak<()>);

impl Ownership {
    pub fn tenancy(&self) -> Tenancy {
        Tenancy(Arc::downgrade(&self.0))
    }
}

/// Keeps a buffer in a directory.
pub struct Listing(&'static Directory, (u64, u64));

impl Listing {
    /// A sparse buffer owns its addresses.
    pub fn new(place: &'static Directory, span: Span, tenancy: Option<Tenancy>) -> Self {
        let mut directory = place.0.write().unwrap_or_else(PoisonError::into_inner);
        let key = (span.address(), directory.listed);
        directory.listed += 1;
        directory.longest = directory.longest.max(span.size());
        directory.buffers.insert(key, (span, tenancy));
        Self(place, key)
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.0.0.write().unwrap_or_else(PoisonError::into_inner).buffers.remove(&self.1);
    }
}

impl Directory {
    const fn new() -> Self {
        Self(RwLock::new(Entries { buffers: BTreeMap::new(), listed: 0, longest: 0 }))
    }

    /// The bytes from an address to the end of the buffer that holds it. Of aliases, the longest counts.
    pub fn rest_at(&self, address: u64) -> Option<Span> {
        let directory = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let candidates =
            directory.buffers.range((address.saturating_sub(directory.longest), 0)..=(address, u64::MAX));
        let has_memory =
            |tenancy: &Option<Tenancy>| tenancy.as_ref().is_none_or(|memory| memory.0.strong_count() > 0);
        let spans = candidates.filter_map(|(_, (span, tenancy))| has_memory(tenancy).then_some(span));
        let rests = spans.map(|span| span.skip(address - span.address()));
        rests.filter(|rest| rest.size() > 0).max_by_key(|rest| rest.size())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_whose_memory_is_gone_does_not_lengthen_the_next_at_its_address() {
        let (bytes, old, new) = ([0u8; 256], Ownership::default(), Ownership::default());
        // SAFETY: the bytes outlive the spans, which nothing writes through.
        let span = |size| unsafe { Span::new(bytes.as_ptr(), size) };
        let _both = [(256, &old), (64, &new)]
            .map(|(size, memory)| Listing::new(&DESCRIPTOR_BUFFERS, span(size), Some(memory.tenancy())));
        let rest = || DESCRIPTOR_BUFFERS.rest_at(span(0).address() + 16).map(|rest| rest.size());
        assert_eq!(rest(), Some(240));
        drop(old);
        assert_eq!(rest(), Some(48));
    }
}
