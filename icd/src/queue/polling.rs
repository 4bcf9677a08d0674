//! Tells a thread that spins from one that asks now and then, between jobs of its own.
//!
//! A spinning thread takes a core from the work that it waits for, and yielding does not stop the system from
//! giving it its share. It cannot run the work, as a poll must return. So it naps.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// The longest that a poll takes. The end of a batch cuts it short.
pub const NAP: Duration = Duration::from_micros(200);
/// A thread that stays away for this long has something else to do.
const LONGEST_GAP: Duration = Duration::from_micros(100);
/// Work that ends sooner is not worth the time that waking takes.
const PATIENCE: Duration = Duration::from_micros(400);

/// The address of the object that a poll asks about, and which of its queries or values.
pub type Question = (usize, u64);

/// Polls in vain, close together, that ask the same with nothing submitted in between.
#[derive(Clone, Copy)]
pub struct Streak {
    question: Question,
    submitted: u64,
    first: Instant,
    last: Instant,
}

thread_local! {
    static STREAK: Cell<Option<Streak>> = const { Cell::new(None) };
}

impl Streak {
    fn after(earlier: Option<Streak>, question: Question, submitted: u64, now: Instant) -> Streak {
        let goes_on = |streak: &Streak| {
            (streak.question, streak.submitted) == (question, submitted) && now - streak.last < LONGEST_GAP
        };
        Streak {
            question,
            submitted,
            first: earlier.filter(goes_on).map_or(now, |streak| streak.first),
            last: now,
        }
    }

    fn is_spinning(self) -> bool {
        self.last - self.first >= PATIENCE
    }
}

/// Counts a poll of this thread's that was in vain, and calls `nap` if the thread spins.
pub fn nap_if_spinning(question: Question, submitted: u64, nap: impl FnOnce()) {
    let mut streak = Streak::after(STREAK.get(), question, submitted, Instant::now());
    if streak.is_spinning() {
        nap();
        streak.last = Instant::now();
    }
    STREAK.set(Some(streak));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of a hundred polls find the thread spinning. Each is a query, a count of submissions and a time.
    fn naps(poll: impl Fn(u64) -> [u64; 3]) -> usize {
        let (start, mut streak) = (Instant::now(), None);
        let spins = |&[query, submitted, time]: &[u64; 3]| {
            let next = Streak::after(streak, (1, query), submitted, start + Duration::from_micros(time));
            streak.insert(next).is_spinning()
        };
        (0..100).map(poll).filter(spins).count()
    }

    #[test]
    fn only_a_thread_that_does_nothing_else_naps() {
        assert_eq!(naps(|index| [0, 0, 20 * index]), 80);
        assert_eq!(naps(|index| [0, 0, index]), 0, "it is brief");
        assert_eq!(naps(|index| [0, 0, 150 * index]), 0, "it works between polls");
        assert_eq!(naps(|index| [index, 0, 20 * index]), 0, "it goes through its queries");
        assert_eq!(naps(|index| [0, index / 10, 20 * index]), 0, "it submits");
    }
}
