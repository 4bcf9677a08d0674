//! A bounded map that forgets what was used least recently.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Holds at most `ENTRIES` values, of at most `BYTES` together.
pub struct Lru<K, V, const ENTRIES: usize, const BYTES: usize = { usize::MAX }> {
    /// Each value with its bytes and the time of its last use.
    entries: FxHashMap<K, (V, usize, u64)>,
    bytes: usize,
    now: u64,
}

impl<K, V, const ENTRIES: usize, const BYTES: usize> Default for Lru<K, V, ENTRIES, BYTES> {
    fn default() -> Self {
        Lru { entries: FxHashMap::default(), bytes: 0, now: 0 }
    }
}

impl<K: Copy + Eq + Hash, V, const ENTRIES: usize, const BYTES: usize> Lru<K, V, ENTRIES, BYTES> {
    pub fn get(&mut self, key: K) -> Option<&V> {
        let (value, _, used) = self.entries.get_mut(&key)?;
        self.now += 1;
        *used = self.now;
        Some(value)
    }

    /// Searching all entries for the oldest costs far less than the compiling that brings a new one.
    pub fn insert(&mut self, key: K, value: V, bytes: usize) {
        self.now += 1;
        self.bytes += bytes;
        self.bytes -= self.entries.insert(key, (value, bytes, self.now)).map_or(0, |(_, bytes, _)| bytes);
        while (self.entries.len() > ENTRIES || self.bytes > BYTES)
            && let Some((&oldest, _)) = self.entries.iter().min_by_key(|(_, (.., used))| used)
        {
            self.bytes -= self.entries.remove(&oldest).map_or(0, |(_, bytes, _)| bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_go_at_either_bound() {
        let mut lru = Lru::<u8, (), 3, 100>::default();
        let held = |lru: &Lru<u8, (), 3, 100>| [0, 1, 2, 3, 4].map(|key| lru.entries.contains_key(&key));
        (0..3).for_each(|key| lru.insert(key, (), 10));
        lru.get(0);
        lru.insert(3, (), 10);
        assert_eq!(held(&lru), [true, false, true, true, false]);
        lru.insert(4, (), 85);
        assert_eq!(held(&lru), [false, false, false, true, true]);
    }
}
