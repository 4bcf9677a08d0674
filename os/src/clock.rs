//! The system's clocks.

use std::time::Duration;

/// Any thread may read any clock.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Clock(pub i32);

impl Clock {
    pub const MONOTONIC: Self = Self(libc::CLOCK_MONOTONIC);
    /// Its rate is never adjusted.
    pub const MONOTONIC_RAW: Self = Self(libc::CLOCK_MONOTONIC_RAW);

    /// Measures the time that this thread spends on a core.
    #[inline]
    pub fn of_this_thread() -> Self {
        let mut id = 0;
        // SAFETY: the thread is alive, so the call cannot fail, and it writes only `id`.
        unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut id) };
        Self(id)
    }

    /// Nothing once the clock's thread has ended.
    pub fn read(self) -> Option<Duration> {
        // SAFETY: a `timespec` is plain data, and the call writes nothing else.
        let (status, time) = unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            (libc::clock_gettime(self.0, &mut time), time)
        };
        (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}
