//! The counter beneath every fence and semaphore.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::SharedPage;

#[derive(Default)]
#[repr(C)]
pub struct Counters {
    value: AtomicU64,
    /// How many signals of a binary semaphore have been submitted.
    binary_signals: AtomicU64,
}

pub enum Timeline {
    Private(Counters),
    /// Other devices and processes may signal it too.
    Shared(Arc<SharedPage>),
}

impl Timeline {
    pub fn new(value: u64, exportable: bool) -> std::io::Result<Self> {
        let timeline = match exportable {
            true => Self::Shared(Arc::new(SharedPage::new()?)),
            false => Self::Private(Counters::default()),
        };
        timeline.counters().value.store(value, Ordering::Release);
        Ok(timeline)
    }

    /// One on which a fence is signalled, and a binary semaphore has nothing to wait for.
    pub fn signalled() -> Self {
        Self::Private(Counters { value: AtomicU64::new(1), ..Counters::default() })
    }

    fn counters(&self) -> &Counters {
        match self {
            Self::Private(counters) => counters,
            Self::Shared(page) => page.counters(),
        }
    }

    pub fn shared(&self) -> Option<&Arc<SharedPage>> {
        match self {
            Self::Private(_) => None,
            Self::Shared(page) => Some(page),
        }
    }

    pub fn value(&self) -> u64 {
        self.counters().value.load(Ordering::Acquire)
    }

    pub fn reset(&self) {
        self.counters().value.store(0, Ordering::Release);
    }

    /// Counts submitted signals of a binary semaphore, and returns how many there are now.
    pub fn count_signals(&self, new: u64) -> u64 {
        self.counters().binary_signals.fetch_add(new, Ordering::AcqRel) + new
    }
}

impl Drop for Timeline {
    fn drop(&mut self) {
        self.shared().inspect(|page| page.retire());
    }
}

/// A value of a timeline, to wait for or to signal.
#[derive(Clone)]
pub struct Point {
    pub timeline: Arc<Timeline>,
    pub value: u64,
}

impl Point {
    pub fn is_reached(&self) -> bool {
        self.timeline.value() >= self.value
    }

    /// Only the scheduler calls this, as it has to wake those who wait.
    pub fn reach(&self) {
        self.timeline.counters().value.fetch_max(self.value, Ordering::AcqRel);
        self.timeline.shared().inspect(|page| page.announce());
    }
}
