//! Decides which batch runs next, and on which thread.
//!
//! One batch runs at a time, since each can use every worker. Handing a small batch to another thread and
//! back costs far more than running it, so a thread that waits runs batches itself, and the queue thread
//! takes only those that nobody has come for within [`GRACE`].

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use shader::Engine;
use shader::trace::{self, Track};
use smallvec::SmallVec;

use super::Label;
use super::executor::Executor;
use crate::error::{catch_panic, take_dropped_work};
use crate::handle::lock;
use crate::prelude::*;
use crate::record::CommandBuffer;
use crate::sync::{Point, SharedPage};

const GRACE: Duration = Duration::from_micros(100);
/// A batch cannot be interrupted, so a thread that will wait less than this leaves the work to others.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Batch {
    pub waits: SmallVec<[Point; 2]>,
    pub commands: SmallVec<[Ref<CommandBuffer>; 4]>,
    pub signals: SmallVec<[Point; 2]>,
    pub label: Option<Label>,
}

pub struct Scheduler {
    state: Mutex<State>,
    /// Wakes the application's threads when something has been signalled.
    progress: Condvar,
    /// Wakes the queue thread.
    alarm: Condvar,
    track: Track,
}

struct State {
    /// Each batch has its number in the order of submission.
    queues: Vec<VecDeque<(u64, Batch)>>,
    submitted: u64,
    /// The queue thread may take the batches with numbers below this.
    released: u64,
    /// Whoever runs a batch takes this out.
    executor: Option<Box<Executor>>,
    running_queue: Option<usize>,
    waiters: usize,
    thread: Option<JoinHandle<()>>,
    /// A thread for each shared timeline that has been waited for, as other devices wake nobody here.
    watchers: Vec<(Arc<SharedPage>, JoinHandle<()>)>,
    /// The queue thread will not look for work unless it is woken.
    asleep: bool,
    stopping: bool,
    lost: bool,
    cause_of_loss: Option<String>,
}

type Guard<'a> = MutexGuard<'a, State>;

impl State {
    /// The oldest batch that can start now, as its number and its queue.
    fn next_ready(&self) -> Option<(u64, usize)> {
        self.executor.as_ref().filter(|_| !self.lost)?;
        let fronts =
            self.queues.iter().enumerate().filter_map(|(queue, batches)| Some((queue, batches.front()?)));
        let ready = fronts.filter(|(_, (_, batch))| batch.waits.iter().all(Point::is_reached));
        ready.map(|(queue, (number, _))| (*number, queue)).min()
    }

    fn check(&self) -> Result {
        if self.lost { Err(vk::Result::ERROR_DEVICE_LOST.into()) } else { Ok(()) }
    }

    /// Reports the cause once. Later commands only return the code.
    fn lose(&mut self, cause: &Error) {
        if !std::mem::replace(&mut self.lost, true) {
            cause.report("the device is lost");
            self.cause_of_loss = cause.message().map(str::to_owned);
        }
        self.queues.iter_mut().for_each(VecDeque::clear);
    }
}

impl Scheduler {
    pub fn new(engine: Arc<Engine>, queue_count: usize) -> Self {
        let state = State {
            queues: std::iter::repeat_with(VecDeque::new).take(queue_count).collect(),
            submitted: 0,
            released: 0,
            executor: Some(Box::new(Executor::new(engine))),
            running_queue: None,
            waiters: 0,
            thread: None,
            watchers: Vec::new(),
            asleep: false,
            stopping: false,
            lost: false,
            cause_of_loss: None,
        };
        Self {
            state: Mutex::new(state),
            progress: Condvar::new(),
            alarm: Condvar::new(),
            track: Track::new("submissions"),
        }
    }

    pub fn submit(self: &Arc<Self>, queue: usize, batches: impl Iterator<Item = Batch>) -> Result {
        let mut state = lock(&self.state);
        if take_dropped_work() {
            state.lose(&Error::invalid("an earlier command failed"));
        }
        state.check()?;
        if state.thread.is_none() {
            state.thread = Some(self.spawn("scoria-queue", Self::serve)?);
        }
        for batch in batches {
            self.watch(&mut state, &batch.waits)?;
            let number = state.submitted;
            state.submitted += 1;
            state.queues[queue].push_back((number, batch));
        }
        self.wake_waiters(&state);
        if std::mem::take(&mut state.asleep) {
            self.alarm.notify_one();
        }
        Ok(())
    }

    pub fn cause_of_loss(&self) -> Option<String> {
        lock(&self.state).cause_of_loss.clone()
    }

    /// Signals points from the host.
    pub fn signal(&self, points: impl IntoIterator<Item = Point>) {
        let mut state = lock(&self.state);
        points.into_iter().for_each(|point| point.reach());
        self.wake_waiters(&state);
        self.release(&mut state);
    }

    /// Asks without waiting. A thread that polls will not run the work, so the queue thread starts on it.
    pub fn poll(&self, done: impl Fn() -> bool) -> Result<bool> {
        let mut state = lock(&self.state);
        state.check()?;
        let done = done();
        if !done {
            self.release(&mut state);
        }
        Ok(done)
    }

    /// Waits for a condition that batches or host signals bring about. The timeout is in nanoseconds.
    pub fn wait(&self, timeout: u64, done: impl Fn() -> bool) -> Result {
        self.wait_until(Duration::from_nanos(timeout), &|_| done())
    }

    /// Waits for all of some points, or for any one.
    pub fn wait_for(
        self: &Arc<Self>,
        points: impl IntoIterator<Item = Point>,
        all: bool,
        timeout: u64,
    ) -> Result {
        let points: SmallVec<[Point; 2]> = points.into_iter().collect();
        self.watch(&mut lock(&self.state), &points)?;
        let needed = if all { points.len() } else { 1 };
        self.wait(timeout, || points.iter().filter(|point| point.is_reached()).count() >= needed)
    }

    pub fn wait_idle(&self, queues: Range<usize>) -> Result {
        let is_idle = |state: &State, queue: usize| {
            state.queues[queue].is_empty() && state.running_queue != Some(queue)
        };
        self.wait_until(Duration::MAX, &|state| queues.clone().all(|queue| is_idle(state, queue)))
    }

    fn wait_until(&self, timeout: Duration, done: &dyn Fn(&State) -> bool) -> Result {
        let start = Instant::now();
        let mut state = lock(&self.state);
        let outcome = loop {
            if state.lost || done(&state) {
                break state.check();
            }
            let remaining = timeout.saturating_sub(start.elapsed());
            if remaining.is_zero() {
                break Err(vk::Result::TIMEOUT.into());
            }
            state = match state.next_ready() {
                Some((_, queue)) if timeout >= PATIENCE => self.run(state, queue),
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

    fn wake_waiters(&self, state: &State) {
        if state.waiters > 0 {
            self.progress.notify_all();
        }
    }

    /// Has the queue thread start on whatever is ready, without delay.
    fn release(&self, state: &mut State) {
        if state.next_ready().is_some() {
            state.released = state.submitted;
            self.alarm.notify_one();
        }
    }

    /// Runs the first batch of a queue, which is ready, with the lock released.
    fn run<'a>(&'a self, mut state: Guard<'a>, queue: usize) -> Guard<'a> {
        let Some((_, batch)) = state.queues[queue].pop_front() else { return state };
        batch.label.iter().for_each(|label| label.record(self.track));
        if let Some(mut executor) = state.executor.take_if(|_| !batch.commands.is_empty()) {
            state.running_queue = Some(queue);
            drop(state);
            let slice = self.track.slice("submit", || format!("submit to queue {queue}"));
            let outcome = catch_panic(|| executor.execute(&batch.commands));
            drop(slice);
            trace::flush();
            state = lock(&self.state);
            (state.executor, state.running_queue) = (Some(executor), None);
            outcome.unwrap_or_else(|cause| state.lose(&cause));
        }
        if !state.lost {
            batch.signals.iter().for_each(Point::reach);
        }
        self.wake_waiters(&state);
        state
    }

    fn spawn(
        self: &Arc<Self>,
        name: &str,
        body: impl FnOnce(&Self) + Send + 'static,
    ) -> Result<JoinHandle<()>> {
        let scheduler = self.clone();
        shader::spawn_thread(name, move || body(&scheduler)).map_err(|cause| {
            Error::new(vk::Result::ERROR_OUT_OF_HOST_MEMORY, format_args!("cannot start a thread: {cause}"))
        })
    }

    /// Makes sure that the scheduler hears when another device reaches one of these points.
    fn watch(self: &Arc<Self>, state: &mut State, points: &[Point]) -> Result {
        for point in points {
            let Some(page) = point.timeline.shared().filter(|_| !point.is_reached()) else { continue };
            state.watchers.retain(|(_, thread)| !thread.is_finished());
            if !state.watchers.iter().any(|(watched, _)| Arc::ptr_eq(watched, page)) {
                let watched = page.clone();
                let thread = self.spawn("scoria-watcher", move |this| watched.watch(|| this.signal([])))?;
                state.watchers.push((page.clone(), thread));
            }
        }
        Ok(())
    }

    /// The queue thread. While batches keep coming it naps, so that submitting needs no system call.
    fn serve(&self) {
        let mut state = lock(&self.state);
        while !state.stopping {
            state = match state.next_ready() {
                Some((number, queue)) if number < state.released => self.run(state, queue),
                _ if state.released < state.submitted => {
                    let seen = state.submitted;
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

    /// Ends the threads, once any batch that is running is done.
    pub fn stop(&self) {
        let mut state = lock(&self.state);
        state.stopping = true;
        let (queue_thread, watchers) = (state.thread.take(), std::mem::take(&mut state.watchers));
        drop(state);
        self.alarm.notify_one();
        watchers.iter().for_each(|(page, _)| page.retire());
        for thread in watchers.into_iter().map(|(_, thread)| thread).chain(queue_thread) {
            if thread.join().is_err() {
                log::error!("a thread of the queues panicked");
            }
        }
        trace::flush();
    }
}
