//! Counts the invocations that pass each point of a module.
//!
//! A counter is named by its module's hash and a word of that module. So code holds no address, and stored code
//! counts in any process that has registered the module.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use os::memory::{Headroom, OutOfMemory};
use runtime::ModuleId;

/// A line of source, or one way out of a branch on it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub file: Arc<str>,
    pub line: u32,
    /// Which of the line's branches, and which of its arms.
    pub arm: Option<[u32; 2]>,
}

/// The counters of each point. A line whose code lies in several blocks ran as often as the busiest of them.
pub type Points = BTreeMap<Point, Vec<u32>>;

struct Counters {
    module: ModuleId,
    counts: Box<[AtomicU64]>,
    /// With how much of each one's count has been taken.
    points: Vec<(Point, Vec<u32>, AtomicU64)>,
    has_news: AtomicBool,
}

/// Counters are never freed, so a program that makes the same module again and again costs no more.
static MODULES: Mutex<BTreeMap<u64, &'static Counters>> = Mutex::new(BTreeMap::new());

fn modules() -> MutexGuard<'static, BTreeMap<u64, &'static Counters>> {
    MODULES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives a module of so many words its counters, unless it has them.
pub fn register(module: ModuleId, words: usize, points: impl FnOnce() -> Points) -> Result<(), OutOfMemory> {
    /// The most memory that the counters and points take for each word.
    const BYTES_PER_WORD: usize = 128;
    if modules().contains_key(&module.0) {
        return Ok(());
    }
    let _room = Headroom::new(BYTES_PER_WORD * words)?;
    let points: Vec<_> = points().into_iter().map(|(point, counters)| (point, counters, 0.into())).collect();
    let counts = (0..if points.is_empty() { 0 } else { words }).map(|_| 0.into()).collect();
    let counters = Counters { module, counts, points, has_news: true.into() };
    modules().entry(module.0).or_insert_with(|| Box::leak(Box::new(counters)));
    Ok(())
}

/// Adds one to each of these counters.
pub(super) fn count(module: ModuleId, counters: impl Iterator<Item = u32>) {
    thread_local! {
        static LAST: Cell<Option<&'static Counters>> = const { Cell::new(None) };
    }
    let last = LAST.get().filter(|last| last.module == module);
    let Some(all) = last.or_else(|| modules().get(&module.0).copied()) else { return };
    LAST.set(Some(all));
    let mut counters = counters.peekable();
    while let Some(counter) = counters.next() {
        let run = 1 + std::iter::from_fn(|| counters.next_if_eq(&counter)).count();
        if let Some(count) = all.counts.get(counter as usize) {
            count.fetch_add(run as u64, Ordering::SeqCst);
        }
    }
    if !all.has_news.load(Ordering::SeqCst) {
        all.has_news.store(true, Ordering::SeqCst);
    }
}

/// What each point has gained since it was last taken, for the modules that are new or have run since.
pub fn take() -> Vec<(&'static Point, u64)> {
    let modules = modules();
    let changed = modules.values().copied().filter(|all| all.has_news.swap(false, Ordering::SeqCst));
    let gains = changed.flat_map(|all| {
        all.points.iter().map(|(point, counters, taken)| {
            let counts = counters.iter().map(|&counter| all.counts[counter as usize].load(Ordering::SeqCst));
            let count = counts.max().unwrap_or(0);
            (point, count - taken.swap(count, Ordering::Relaxed))
        })
    });
    gains.collect()
}
