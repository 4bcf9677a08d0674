//! A bar that appears once work has taken a while, and is wiped when it ends.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(100);
const CELLS: usize = 40;
const WIPE_LINE: &str = "\r\x1b[K";

pub struct Progress {
    total: u64,
    done: u64,
    start: Instant,
    /// When it is next drawn, if there is a terminal.
    due: Option<Duration>,
    is_shown: bool,
}

impl Progress {
    pub fn on_terminal(total: u64) -> Progress {
        let due = io::stderr().is_terminal().then_some(PATIENCE);
        Progress { total, done: 0, start: Instant::now(), due, is_shown: false }
    }

    pub fn advance(&mut self, amount: u64) {
        self.done += amount;
        let elapsed = self.start.elapsed();
        if self.due.is_some_and(|due| elapsed >= due) {
            let share = self.done as f64 / self.total as f64;
            let (bar, left) =
                ("#".repeat((share * CELLS as f64) as usize), elapsed.as_secs_f64() * (1.0 / share - 1.0));
            eprint!("{WIPE_LINE}[{bar:CELLS$}] {:3.0}%, {left:.0} s left", (100.0 * share).floor());
            (self.due, self.is_shown) = (Some(elapsed + INTERVAL), true);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown {
            eprint!("{WIPE_LINE}");
        }
    }
}
