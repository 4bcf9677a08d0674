//! Remembers which tiles of an image hold nothing but a clear, so that the same clear need not write them again.
//!
//! Memory is always current, so nothing that reads an image knows of this. Passes keep the record, and whoever lets
//! anything else write the image must abandon it first.

use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::TILE_SHIFT;

/// For the first level of an image.
pub struct ClearedTiles {
    across: usize,
    down: usize,
    entries: Vec<TileEntry>,
    is_abandoned: AtomicBool,
}

/// Only a thread that has the whole tile sets it. Those that share one may ask and forget in any order, since each
/// answer concerns the asker's own texels.
#[derive(Default)]
pub(crate) struct TileEntry {
    is_known: AtomicBool,
    texel: [AtomicU32; 4],
}

/// The slices of a view, in the record of its image if that has one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClearRecord {
    tiles: Option<NonNull<ClearedTiles>>,
    first_slice: u32,
}

// SAFETY: the pointer is followed only by an unsafe function, and leads to atomics.
unsafe impl Send for ClearRecord {}
// SAFETY: as for `Send`.
unsafe impl Sync for ClearRecord {}

impl ClearedTiles {
    /// There is none for an image of one tile, or where memory is short. Each aspect counts as further slices.
    pub fn new(width: u32, height: u32, slices: u32) -> Option<Self> {
        let [across, down] = [width, height].map(|side| side.div_ceil(1 << TILE_SHIFT) as usize);
        let (count, mut entries) =
            ((across * down > 1).then_some(across * down * slices as usize)?, Vec::new());
        os::memory::reserve(&mut entries, count).ok()?;
        entries.resize_with(count, TileEntry::default);
        Some(Self { across, down, entries, is_abandoned: false.into() })
    }

    /// Whatever orders another write before a pass also orders this before that pass.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Relaxed);
    }

    pub fn record(&self, first_slice: u32) -> ClearRecord {
        ClearRecord { tiles: Some(self.into()), first_slice }
    }
}

impl ClearRecord {
    /// The entry of the tile that starts at `origin`.
    ///
    /// # Safety
    /// The image must live for `'a`.
    #[inline]
    pub(crate) unsafe fn entry<'a>(self, origin: [i32; 2], layer: u32) -> Option<&'a TileEntry> {
        // SAFETY: the caller's promise.
        let tiles =
            Some(unsafe { self.tiles?.as_ref() }).filter(|tiles| !tiles.is_abandoned.load(Relaxed))?;
        let [column, row] = origin.map(|pixel| pixel as usize >> TILE_SHIFT);
        tiles.entries.get(((self.first_slice + layer) as usize * tiles.down + row) * tiles.across + column)
    }
}

impl TileEntry {
    #[inline]
    pub fn holds(&self, texel: [u32; 4]) -> bool {
        self.is_known.load(Relaxed) && self.texel.each_ref().map(|word| word.load(Relaxed)) == texel
    }

    pub fn set(&self, texel: [u32; 4]) {
        self.texel.iter().zip(texel).for_each(|(own, word)| own.store(word, Relaxed));
        self.is_known.store(true, Relaxed);
    }

    /// Neighbours share a cache line, so one that is unknown already is not written.
    #[inline]
    pub fn forget(&self) {
        if self.is_known.load(Relaxed) {
            self.is_known.store(false, Relaxed);
        }
    }
}
