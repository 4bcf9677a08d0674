//! Decides which thread runs the next batch, and lets the host wait.
//!
//! One thread at a time runs batches, with the help of the workers, and takes on others that become ready meanwhile.
//! Handing a small batch to another thread and back costs far more than running it, so the queue thread takes only those
//! that nobody has come for within [`GRACE`]. A batch cannot be interrupted, so a waiting thread runs one only if its wait
//! cannot end sooner: it has no timeout, and what it waits for lies behind that batch in its queue.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use os::PerProcess;
use os::memory::OutOfMemory;
use runtime::trace::{self, jobs};
use runtime::{Diagnostics, Host};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::executor::Executor;
use super::planner::{self, Queues};
use super::polling::{NAP, Question, nap_if_spinning};
use super::submissions::{Batch, Selection, Submissions, Work};
use crate::error::catch_panic;
use crate::handle::lock;
use crate::messengers::{Delivery, MessageScope, Messengers};
use crate::prelude::*;
use crate::sync::{Point, SharedPage};

const GRACE: Duration = Duration::from_micros(100);
/// Programs spell "no timeout" in many ways, all of them longer than this.
const FOREVER: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Scheduler {
    host: Arc<Host>,
    messengers: Arc<Messengers>,
    queue_count: usize,
    /// A forked child starts afresh, with threads of its own.
    state: PerProcess<Mutex<State>>,
    /// Tells such a child whether the fork has cut work short, or the device was lost before.
    is_unsettled: AtomicBool,
    /// Wakes the application's threads when something has been signalled.
    progress: Condvar,
    /// Wakes the queue thread.
    alarm: Condvar,
}

struct State {
    submissions: Submissions,
    /// The queue thread may take the batches with numbers below this.
    released: u64,
    /// Whoever runs batches takes this out.
    executor: Option<Box<Executor>>,
    /// In a trace, the job with which that last ended.
    last_job: Option<jobs::JobId>,
    waiters: usize,
    thread: Option<JoinHandle<()>>,
    /// A thread for each shared timeline that has been waited for, as other devices wake nobody here.
    watchers: FxHashMap<usize, (Arc<SharedPage>, JoinHandle<()>)>,
    /// The queue thread will not look for work unless it is woken.
    asleep: bool,
    stopping: bool,
    /// What the next command returns, once the device is lost.
    loss: Option<vk::Result>,
    cause_of_loss: Option<String>,
}

type Guard<'a> = MutexGuard<'a, State>;

/// How a wait stands.
enum Progress {
    Done,
    /// It cannot end before these batches do.
    Needs(Selection),
}

impl Progress {
    fn unless(done: bool) -> Self {
        if done { Self::Done } else { Self::Needs(Selection::default()) }
    }
}

fn try_collect(points: impl Iterator<Item = Point>) -> Result<SmallVec<[Point; 2]>, OutOfMemory> {
    let mut collected = SmallVec::new();
    collected.try_reserve_exact(points.size_hint().1.unwrap_or(0)).map_err(|_| OutOfMemory)?;
    collected.extend(points);
    Ok(collected)
}

impl State {
    /// The oldest batch that a thread could come for now, as its number and its queue.
    fn next_ready(&mut self) -> Option<(u64, usize)> {
        let all = self.executor.as_ref().map(|_| self.submissions.all())?;
        self.submissions.next_ready(&all)
    }

    fn check(&mut self) -> Result {
        let Some(code) = &mut self.loss else { return Ok(()) };
        Err(std::mem::replace(code, vk::Result::ERROR_DEVICE_LOST).into())
    }

    /// Reports the cause once. If that is a want of memory, the first command to hear of the loss says so.
    fn lose(&mut self, cause: &Error) {
        if self.loss.is_none() {
            cause.report("the device is lost");
            let wants_memory = cause.code == vk::Result::ERROR_OUT_OF_HOST_MEMORY;
            self.loss = Some(if wants_memory { cause.code } else { vk::Result::ERROR_DEVICE_LOST });
            self.cause_of_loss = cause.message().map(str::to_owned);
        }
        self.submissions.abandon();
    }
}

impl Scheduler {
    pub fn new(host: Arc<Host>, messengers: Arc<Messengers>, queue_count: usize) -> Self {
        Self {
            host,
            messengers,
            queue_count,
            state: PerProcess::default(),
            is_unsettled: false.into(),
            progress: Condvar::new(),
            alarm: Condvar::new(),
        }
    }

    pub fn messengers(&self) -> &Arc<Messengers> {
        &self.messengers
    }

    fn state(&self) -> Guard<'_> {
        lock(self.state.get_or_init(|| {
            let mut state = State {
                submissions: Submissions::new(self.queue_count),
                released: 0,
                executor: Some(Box::new(Executor::new(self.host.clone()))),
                last_job: None,
                waiters: 0,
                thread: None,
                watchers: FxHashMap::default(),
                asleep: false,
                stopping: false,
                loss: None,
                cause_of_loss: None,
            };
            if self.is_unsettled.load(Ordering::Relaxed) {
                state.lose(&Error::invalid(
                    "this process was forked while the device had unfinished work, which stays with the parent; \
                     wait for the work before forking, or create a device in the child",
                ));
            }
            Mutex::new(state)
        }))
    }

    /// Making a batch changes its semaphores, so none is made until there is room for all, and for so many
    /// signals.
    pub fn submit(
        self: &Arc<Self>,
        queue: usize,
        batches: impl Iterator<Item = Batch>,
        signal_count: usize,
    ) -> Result {
        let mut state = self.state();
        state.check()?;
        state.submissions.reserve(queue, batches.size_hint().0, signal_count)?;
        if state.thread.is_none() {
            state.thread = Some(self.spawn("scoria-queue", Self::serve)?);
        }
        self.is_unsettled.store(true, Ordering::Relaxed);
        let mut outcome = Ok(());
        for batch in batches {
            outcome = outcome.and_then(|()| self.watch(&mut state, &batch.waits));
            state.submissions.push(queue, batch);
        }
        outcome.unwrap_or_else(|cause| state.lose(&cause));
        state.submissions.signal(&[]);
        self.announce(&state);
        if std::mem::take(&mut state.asleep) {
            self.alarm.notify_one();
        }
        state.check()
    }

    pub fn lose(&self, cause: &Error) {
        let mut state = self.state();
        state.lose(cause);
        self.announce(&state);
    }

    pub fn cause_of_loss(&self) -> Option<String> {
        self.state().cause_of_loss.clone()
    }

    /// Signals points from the host.
    pub fn signal(&self, points: impl IntoIterator<Item = Point>) {
        let points: SmallVec<[Point; 2]> = points.into_iter().collect();
        let mut state = self.state();
        state.submissions.news += 1;
        state.submissions.signal(&points);
        self.announce(&state);
        self.release(&mut state);
    }

    /// Asks without waiting. A thread that polls will not run the work, so the queue thread starts on it.
    pub fn poll(&self, question: Question, mut done: impl FnMut() -> bool) -> Result<bool> {
        let mut state = self.state();
        state.check()?;
        if done() {
            return Ok(true);
        }
        self.release(&mut state);
        let mut outcome = Ok(false);
        // Only a batch that is running has a use for this thread's core.
        if state.executor.is_none() {
            nap_if_spinning(question, state.submissions.submitted, || {
                let mut state = self.sleep(state, NAP);
                outcome = state.check().map(|()| done());
            });
        }
        outcome
    }

    /// Waits, with no timeout, for a condition that batches bring about.
    pub fn wait(&self, mut done: impl FnMut() -> bool) -> Result {
        self.wait_until(Duration::MAX, &mut |_| Progress::unless(done()))
    }

    /// Runs the batches that can start now on this thread. A failure is left for the next command to tell of.
    pub fn run_ready(&self) {
        let mut state = self.state();
        while let Some((_, queue)) = state.next_ready() {
            let all = state.submissions.all();
            state = self.run(state, queue, all);
        }
    }

    /// Runs a job as soon as no batch does, and lets none start meanwhile.
    pub fn between_batches(&self, job: impl FnOnce() -> Result) -> Result {
        let (mut job, mut outcome) = (Some(job), Ok(()));
        self.wait_until(Duration::MAX, &mut |state| {
            if let Some(job) = job.take_if(|_| state.executor.is_some()) {
                outcome = job();
            }
            Progress::unless(job.is_none())
        })?;
        outcome
    }

    /// Waits for all of some points, or for any one. The timeout is in nanoseconds.
    pub fn wait_for(
        self: &Arc<Self>,
        points: impl Iterator<Item = Point>,
        all: bool,
        timeout: u64,
    ) -> Result {
        // This may live on the reserve: a program that is short of memory must be able to wait, and then free some.
        let mut points = try_collect(points)?;
        let timeout = Duration::from_nanos(timeout);
        self.watch(&mut self.state(), &points)?;
        if !all && points.len() > 1 {
            return self.wait_for_any(&points, timeout);
        }
        self.wait_until(timeout, &mut |state| {
            while points.last().is_some_and(Point::is_reached) {
                points.pop();
            }
            let Some(point) = points.last() else { return Progress::Done };
            Progress::Needs(state.submissions.signaller(point).unwrap_or_default())
        })
    }

    /// The points are looked at again only after news of one, however many other batches finish.
    fn wait_for_any(&self, points: &[Point], timeout: Duration) -> Result {
        let mut seen = None;
        points.iter().for_each(|point| point.timeline.add_listeners(1));
        let outcome = self.wait_until(timeout, &mut |State { submissions, .. }| {
            let is_news = seen.replace(submissions.news) != Some(submissions.news);
            Progress::unless(is_news && points.iter().any(Point::is_reached))
        });
        points.iter().for_each(|point| point.timeline.add_listeners(-1));
        outcome
    }

    pub fn wait_idle(&self, queues: Range<usize>) -> Result {
        self.wait_until(Duration::MAX, &mut |state| match queues
            .clone()
            .all(|queue| state.submissions.is_idle(queue))
        {
            true => Progress::Done,
            false => Progress::Needs(Selection { queues: queues.clone(), below: u64::MAX }),
        })
    }

    /// Waits for a point of a queue's, or else for all of its work, but only while some batch can run.
    pub fn wait_unless_stalled(&self, queue: usize, point: Option<&Point>) -> Result {
        self.wait_until(Duration::MAX, &mut |state| {
            let is_stalled = state.executor.is_some() && state.next_ready().is_none();
            if is_stalled || point.map_or(state.submissions.is_idle(queue), Point::is_reached) {
                return Progress::Done;
            }
            let all = Selection { queues: queue..queue + 1, below: u64::MAX };
            Progress::Needs(point.and_then(|point| state.submissions.signaller(point)).unwrap_or(all))
        })
    }

    fn wait_until(&self, timeout: Duration, progress: &mut dyn FnMut(&mut State) -> Progress) -> Result {
        let start = Instant::now();
        let mut state = self.state();
        let outcome = loop {
            state.check()?;
            let Progress::Needs(needed) = progress(&mut state) else { break Ok(()) };
            let remaining = timeout.saturating_sub(start.elapsed());
            if remaining.is_zero() {
                break Err(vk::Result::TIMEOUT.into());
            }
            state = match state.next_ready() {
                Some((number, queue))
                    if timeout >= FOREVER && needed.queues.contains(&queue) && number < needed.below =>
                {
                    self.run(state, queue, needed)
                }
                _ => self.sleep(state, remaining),
            };
        };
        self.release(&mut state);
        outcome
    }

    fn sleep<'a>(&self, mut state: Guard<'a>, timeout: Duration) -> Guard<'a> {
        self.release(&mut state);
        state.waiters += 1;
        state = self.progress.wait_timeout(state, timeout).unwrap_or_else(PoisonError::into_inner).0;
        state.waiters -= 1;
        state
    }

    /// Follows every change to the submissions.
    fn announce(&self, state: &State) {
        self.is_unsettled.store(state.loss.is_some() || !state.submissions.is_empty(), Ordering::Relaxed);
        if state.waiters > 0 {
            self.progress.notify_all();
        }
    }

    /// Has the queue thread start on whatever is ready, without delay.
    fn release(&self, state: &mut State) {
        if state.next_ready().is_some() {
            state.released = state.submissions.submitted;
            self.alarm.notify_one();
        }
    }

    /// Runs the next batch of a queue, which is ready, with the lock released. Those of `more` may join it.
    fn run<'a>(&'a self, mut state: Guard<'a>, queue: usize, more: Selection) -> Guard<'a> {
        let work = state.submissions.start(queue);
        let mut executor = state.executor.take().expect("one thread runs batches at a time");
        let last_job = state.last_job;
        drop(state);
        let _mode = jit::FloatMode::standard();
        jobs::begin("submission", last_job);
        jobs::turn_to("planning");
        let Diagnostics { checks, coverage, .. } = self.host.monitor.diagnostics();
        // SAFETY: this thread has the executor, so nothing else runs on the host.
        let outcome = catch_panic(|| unsafe {
            self.host.routines.trim();
            if self.host.pool.divides()
                && checks.is_none()
                && !coverage
                && !planner::is_trivial(&self.host, &work)
            {
                planner::run(&mut executor, work, &Running { scheduler: self, more })
            } else {
                work.binds.apply().and_then(|()| executor.execute(&work.commands))
            }
        });
        let last_job = jobs::end();
        crate::coverage::flush();
        let mut state = self.state();
        (state.executor, state.last_job) = (Some(executor), last_job);
        outcome.unwrap_or_else(|cause| state.lose(&cause));
        state.submissions.finish_all();
        self.announce(&state);
        state
    }

    fn spawn(
        self: &Arc<Self>,
        name: &str,
        body: impl FnOnce(&Self) + Send + 'static,
    ) -> Result<JoinHandle<()>> {
        let this = self.clone();
        let scoped = move || {
            let _scope = MessageScope::new(this.messengers.clone(), Delivery::Later);
            body(&this);
        };
        os::spawn_thread(name, scoped).map_err(|cause| {
            Error::new(vk::Result::ERROR_OUT_OF_HOST_MEMORY, format_args!("cannot start a thread: {cause}"))
        })
    }

    /// Makes sure that the scheduler hears when another device reaches one of these points.
    fn watch(self: &Arc<Self>, state: &mut State, points: &[Point]) -> Result {
        for point in points {
            let Some(page) = point.timeline.shared() else { continue };
            let key = Arc::as_ptr(page).addr();
            if point.is_reached()
                || state.submissions.signaller(point).is_some()
                || state.watchers.contains_key(&key)
            {
                continue;
            }
            if state.watchers.len() == state.watchers.capacity() {
                state.watchers.retain(|_, (_, thread)| !thread.is_finished());
            }
            let watched = page.clone();
            let thread = self.spawn("scoria-watcher", move |this| watched.watch(|| this.signal([])))?;
            state.watchers.insert(key, (page.clone(), thread));
        }
        Ok(())
    }

    /// The queue thread. While batches keep coming it naps, so that submitting needs no system call.
    fn serve(&self) {
        let mut state = self.state();
        while !state.stopping {
            state = match state.next_ready() {
                Some((number, queue)) if number < state.released => {
                    let all = state.submissions.all();
                    self.run(state, queue, all)
                }
                _ if state.released < state.submissions.submitted => {
                    let seen = state.submissions.submitted;
                    let mut state =
                        self.alarm.wait_timeout(state, GRACE).unwrap_or_else(PoisonError::into_inner).0;
                    state.released = state.released.max(seen);
                    state
                }
                _ => {
                    state.asleep = true;
                    self.alarm.wait(state).unwrap_or_else(PoisonError::into_inner)
                }
            };
        }
    }

    /// Ends this process's threads, once any batch that is running is done.
    pub fn stop(&self) {
        let Some(mut state) = self.state.get().map(lock) else { return };
        state.stopping = true;
        let (queue_thread, watchers) = (state.thread.take(), std::mem::take(&mut state.watchers));
        drop(state);
        self.alarm.notify_one();
        watchers.values().for_each(|(page, _)| page.retire());
        for thread in watchers.into_values().map(|(_, thread)| thread).chain(queue_thread) {
            if thread.join().is_err() {
                log::error!("a thread of the queues panicked");
            }
        }
        trace::flush();
    }
}

/// The queues, as the thread that runs their batches sees them.
struct Running<'s> {
    scheduler: &'s Scheduler,
    more: Selection,
}

impl Queues for Running<'_> {
    fn start(&self) -> Option<Work> {
        let mut state = self.scheduler.state();
        let (_, queue) = state.submissions.next_ready(&self.more).filter(|_| !state.stopping)?;
        Some(state.submissions.start(queue))
    }

    fn finish(&self, queue: usize) {
        let mut state = self.scheduler.state();
        state.submissions.finish(queue);
        self.scheduler.announce(&state);
    }
}
