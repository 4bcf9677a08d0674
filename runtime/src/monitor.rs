//! Collects what running shaders have to say, and hands it over in an order that threads do not change.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashSet;

use crate::watchdog::{self, Watchdog};
use crate::{Diagnostics, Error, Finding, FindingKind, Location, lock};

/// The most memory that the printed lines of one draw or dispatch may take while they wait to be sorted.
const MAX_PRINTED_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportKind {
    /// A shader called `debugPrintfEXT`.
    Print,
    /// Something that is allowed, and was asked about.
    Notice,
    /// A shader did something whose result is undefined.
    Fault,
    /// The watchdog stopped the work, whose results are incomplete.
    Timeout,
}

/// Names a draw or dispatch in reports. Only whoever starts the work gives the numbers a meaning.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Origin {
    pub pipeline: u64,
    pub label: u64,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub kind: ReportKind,
    pub origin: Origin,
    pub text: String,
    /// Absent from printed lines, and from notices about them.
    pub finding: Option<Finding>,
}

/// The stage, then an invocation's ids, most significant first.
pub type Order = [u32; 4];
/// The pipeline, and a hash of the place and the kind of finding.
type Identity = (u64, u64);

#[derive(Default)]
struct Pending {
    prints: Vec<(Order, Report)>,
    printed_bytes: usize,
    dropped_prints: u64,
    /// Of each finding, the first invocation's.
    findings: BTreeMap<Identity, (Order, Report)>,
    /// Where the overdue invocation noticed the watchdog's flag, or else where another did.
    stopped_at: Option<(Origin, String, Option<Location>)>,
    failure: Option<Error>,
}

#[derive(Default)]
struct State {
    pending: Pending,
    reported: FxHashSet<Identity>,
}

pub struct Monitor {
    pub(crate) watchdog: Arc<Watchdog>,
    diagnostics: Diagnostics,
    state: Mutex<State>,
    has_pending: AtomicBool,
}

impl Monitor {
    pub(crate) fn new(diagnostics: Diagnostics, threads: usize) -> Monitor {
        let watchdog = Arc::new(Watchdog::new(diagnostics.timeout.unwrap_or_default(), threads));
        Monitor { watchdog, diagnostics, state: Mutex::default(), has_pending: AtomicBool::new(false) }
    }

    #[inline]
    pub fn diagnostics(&self) -> Diagnostics {
        self.diagnostics
    }

    /// Whether the work is given up. Kernels then return early, and what they were to write is not to be used.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.watchdog.flags().stop.load(Ordering::Relaxed) != 0
    }

    /// Gives the work up, for a host routine that cannot do what a kernel asks of it.
    #[cold]
    pub fn fail(&self, error: Error) {
        self.fail_locked(&mut lock(&self.state).pending, error);
    }

    fn fail_locked(&self, pending: &mut Pending, error: Error) {
        pending.failure.get_or_insert(error);
        self.watchdog.flags().stop.store(1, Ordering::Relaxed);
    }

    #[inline]
    pub fn has_reports(&self) -> bool {
        self.has_pending.load(Ordering::Relaxed) || self.is_stopped()
    }

    /// Takes what the work so far has to say: printed lines, then findings, then a timeout, which is blamed
    /// on `last` if no shader was caught running. Work that failed has only its error. Afterwards work can run again.
    pub fn take_reports(&self, last: Origin) -> Result<Vec<Report>, Error> {
        let mut state = lock(&self.state);
        self.has_pending.store(false, Ordering::Relaxed);
        let Pending { mut prints, dropped_prints, findings, stopped_at, failure, .. } =
            std::mem::take(&mut state.pending);
        let was_stopped = self.is_stopped() && self.watchdog.flags().stop.swap(0, Ordering::Relaxed) != 0;
        failure.map_or(Ok(()), Err)?;
        let _room = os::memory::Headroom::new(2 * size_of_val(&prints[..]))?;
        state.reported.extend(findings.keys());
        prints.sort_by_key(|&(order, _)| order);
        let mut findings: Vec<_> = findings.into_values().collect();
        findings.sort_by(|a, b| (a.0, &a.1.text).cmp(&(b.0, &b.1.text)));
        let mut reports: Vec<_> = prints.into_iter().chain(findings).map(|(_, report)| report).collect();
        if dropped_prints > 0 {
            let limit = MAX_PRINTED_BYTES >> 20;
            let text = format!("{dropped_prints} printed lines were dropped, as they were past {limit} MiB");
            reports.push(Report { kind: ReportKind::Notice, origin: last, text, finding: None });
        }
        if was_stopped {
            let (origin, place, location) =
                stopped_at.unwrap_or_else(|| (last, "a draw or dispatch".into(), None));
            let finding = Some(Finding { kind: FindingKind::Timeout, location });
            let seconds = self.diagnostics.timeout.unwrap_or_default().as_secs_f64();
            let text = format!("{place} was stopped after running for {seconds} s");
            reports.push(Report { kind: ReportKind::Timeout, origin, text, finding });
        }
        Ok(reports)
    }

    /// Lets what has been reported be reported again.
    pub fn forget_findings(&self) {
        lock(&self.state).reported.clear();
    }

    pub fn print(&self, order: Order, origin: Origin, text: impl FnOnce() -> String) {
        let pending = &mut lock(&self.state).pending;
        if pending.printed_bytes > MAX_PRINTED_BYTES {
            pending.dropped_prints += 1;
            return;
        }
        if let Err(cause) = os::memory::check().and_then(|()| os::memory::reserve(&mut pending.prints, 1)) {
            return self.fail_locked(pending, cause.into());
        }
        let text = text();
        pending.printed_bytes += text.len() + size_of::<(Order, Report)>();
        pending.prints.push((order, Report { kind: ReportKind::Print, origin, text, finding: None }));
        self.has_pending.store(true, Ordering::Relaxed);
    }

    pub fn find(&self, identity: Identity, order: Order, report: impl FnOnce() -> Option<Report>) {
        let mut state = lock(&self.state);
        let is_first = state.pending.findings.get(&identity).is_none_or(|&(earliest, _)| order < earliest);
        if is_first
            && !state.reported.contains(&identity)
            && let Some(report) = report()
        {
            state.pending.findings.insert(identity, (order, report));
            self.has_pending.store(true, Ordering::Relaxed);
        }
    }

    pub fn stop_at(&self, origin: Origin, place: &str, location: Option<Location>) {
        let stopped_at = &mut lock(&self.state).pending.stopped_at;
        if stopped_at.is_none() || watchdog::is_overdue() {
            *stopped_at = Some((origin, place.to_owned(), location));
        }
    }
}
