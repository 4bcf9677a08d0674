//! A thread that raises a flag when one piece of work has run for too long.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const LONGEST_TICK: Duration = Duration::from_millis(100);

#[repr(C)]
pub(super) struct Watchdog {
    /// The address of the flag, through which generated code reads it.
    pub flag_address: u64,
    timeout: Option<Duration>,
    shared: Arc<Shared>,
    /// Started by the first work. `None` if the system refused.
    thread: OnceLock<Option<JoinHandle<()>>>,
}

/// Every worker reads the flag all the time, so nothing that changes shares its cache line.
#[derive(Default)]
#[repr(align(128))]
struct Flag(AtomicU32);

#[derive(Default)]
struct Shared {
    stopped: Flag,
    /// Odd while work runs, and different for each piece of it.
    activity: AtomicU64,
    asleep: AtomicBool,
    closing: AtomicBool,
}

/// Work is being timed for as long as this lives. An engine has one at a time.
pub struct Watch<'m>(&'m Shared);

impl Watchdog {
    pub fn new(timeout: Option<Duration>) -> Watchdog {
        let shared = Arc::<Shared>::default();
        let flag_address = shared.stopped.0.as_ptr().expose_provenance() as u64;
        Watchdog { flag_address, timeout, shared, thread: OnceLock::new() }
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.shared.stopped.0.load(Relaxed) != 0
    }

    pub fn take_stop(&self) -> bool {
        self.is_stopped() && self.shared.stopped.0.swap(0, Relaxed) != 0
    }

    #[inline]
    pub fn watch(&self) -> Watch<'_> {
        if let Some(timeout) = self.timeout
            && let Some(thread) = self.thread.get_or_init(|| self.start(timeout))
        {
            self.shared.activity.fetch_or(1, SeqCst);
            if self.shared.asleep.load(SeqCst) {
                thread.thread().unpark();
            }
        }
        Watch(&self.shared)
    }

    fn start(&self, timeout: Duration) -> Option<JoinHandle<()>> {
        let shared = self.shared.clone();
        let spawned = crate::spawn_thread("scoria-watchdog", move || shared.guard(timeout));
        spawned.inspect_err(|error| log::warn!("running with no watchdog, as it cannot start: {error}")).ok()
    }
}

impl Shared {
    fn guard(&self, timeout: Duration) {
        let tick = (timeout / 8).clamp(Duration::from_millis(1), LONGEST_TICK);
        let mut running = Duration::ZERO;
        while !self.closing.load(SeqCst) {
            let (seen, start) = (self.activity.load(SeqCst), Instant::now());
            thread::park_timeout(tick);
            if self.activity.load(SeqCst) != seen {
                running = Duration::ZERO;
            } else if seen % 2 == 0 {
                self.sleep_while(seen);
            } else {
                // A tick that takes longer has spent the rest stopped, as in a debugger.
                running += start.elapsed().min(tick);
                self.stopped.0.fetch_or((running >= timeout).into(), Relaxed);
            }
        }
    }

    fn sleep_while(&self, activity: u64) {
        self.asleep.store(true, SeqCst);
        while self.activity.load(SeqCst) == activity && !self.closing.load(SeqCst) {
            thread::park();
        }
        self.asleep.store(false, SeqCst);
    }
}

impl Watch<'_> {
    /// Gives the next piece of work the whole time again.
    #[inline]
    pub fn restart(&self) {
        self.0.activity.store(self.0.activity.load(Relaxed) + 2, Relaxed);
    }
}

impl Drop for Watch<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.activity.store((self.0.activity.load(Relaxed) | 1) + 1, Relaxed);
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take().flatten() {
            self.shared.closing.store(true, SeqCst);
            thread.thread().unpark();
            // The thread only counts and sleeps, so it has no panic to pass on.
            let _ = thread.join();
        }
    }
}
