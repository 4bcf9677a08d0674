//! The counter beneath every fence and semaphore.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::handle::Ref;

pub struct Timeline(AtomicU64);

impl Timeline {
    pub fn new(value: u64) -> Self {
        Self(AtomicU64::new(value))
    }

    pub fn value(&self) -> u64 {
        self.0.load(Ordering::Acquire)
    }

    pub fn reset(&self) {
        self.0.store(0, Ordering::Release);
    }
}

/// A value of a timeline, to wait for or to signal.
#[derive(Clone, Copy)]
pub struct Point {
    pub timeline: Ref<Timeline>,
    pub value: u64,
}

impl Point {
    pub fn is_reached(&self) -> bool {
        self.timeline.value() >= self.value
    }

    /// Only the scheduler calls this, as it has to wake those who wait.
    pub fn reach(&self) {
        self.timeline.0.fetch_max(self.value, Ordering::AcqRel);
    }
}
