//! The images that have their part of an allocation to themselves, and so can keep a record of their cleared tiles.

use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use rasterizer::ClearedTiles;

use crate::handle::lock;

/// By default it admits none, as suits memory that others can reach.
#[derive(Default)]
pub struct SoleUsers(Option<Mutex<Ranges>>);

#[derive(Default)]
struct Ranges {
    /// Nothing but `images` has ever been bound or mapped from here on.
    others_end: u64,
    /// In order. Those that have been destroyed give way to new ones.
    images: Vec<(Range<u64>, Weak<ClearedTiles>)>,
}

impl SoleUsers {
    pub fn of_private_memory() -> Self {
        Self(Some(Mutex::default()))
    }

    /// Notes that a range is bound or mapped. If nothing else uses it, it goes to the record that `make` gives.
    pub fn enter(
        &self,
        range: Range<u64>,
        make: impl FnOnce() -> Option<ClearedTiles>,
    ) -> Option<Arc<ClearedTiles>> {
        let Ranges { others_end, images } = &mut *lock(self.0.as_ref()?);
        let start = images.partition_point(|(own, _)| own.end <= range.start);
        let end = images.partition_point(|(own, _)| own.start < range.end).max(start);
        for (own, tiles) in images.drain(start..end).filter_map(|(own, tiles)| Some((own, tiles.upgrade()?)))
        {
            tiles.abandon();
            *others_end = own.end.max(*others_end);
        }
        let tiles = (range.start >= *others_end).then(make).flatten();
        let tiles = tiles.filter(|_| os::memory::reserve(images, 1).is_ok()).map(Arc::new);
        match &tiles {
            Some(tiles) => images.insert(start, (range, Arc::downgrade(tiles))),
            None => *others_end = range.end.max(*others_end),
        }
        tiles
    }
}
