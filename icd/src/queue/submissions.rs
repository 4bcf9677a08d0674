//! The batches that have been submitted and have not finished, and which of them can go on.

use std::collections::VecDeque;
use std::sync::Arc;

use os::memory::{OutOfMemory, check, grow};
use runtime::trace::Track;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::prelude::*;
use crate::record::list::{CommandList, Label};
use crate::resource::Binds;
use crate::sync::Point;

#[derive(Default)]
pub struct Batch {
    pub waits: SmallVec<[Point; 2]>,
    pub binds: Binds,
    pub commands: SmallVec<[Result<Arc<CommandList>>; 2]>,
    pub signals: SmallVec<[Point; 2]>,
    pub label: Option<Label>,
}

impl Batch {
    /// Keeps only the signals that other devices may be waiting for.
    pub fn abandon(&mut self) {
        self.signals.retain(|point| point.timeline.shared().is_some());
    }

    /// Forgets the waits that are over, so that each is looked at about once.
    fn is_ready(&mut self) -> bool {
        while self.waits.last().is_some_and(Point::is_reached) {
            self.waits.pop();
        }
        self.waits.is_empty()
    }
}

pub struct Submissions {
    /// Each batch has its number in the order of submission.
    queues: Vec<VecDeque<(u64, Batch)>>,
    pub submitted: u64,
    /// The queue of the batch that is running.
    running: Option<usize>,
    /// The queue that will signal each point.
    signallers: FxHashMap<(usize, u64), usize>,
    /// Grows when a point may have been reached that a wait for any of several includes.
    pub news: u64,
    pub track: Track,
}

fn key(point: &Point) -> (usize, u64) {
    (Arc::as_ptr(&point.timeline).addr(), point.value)
}

impl Submissions {
    pub fn new(queue_count: usize) -> Self {
        Self {
            queues: std::iter::repeat_with(VecDeque::new).take(queue_count).collect(),
            submitted: 0,
            running: None,
            signallers: FxHashMap::default(),
            news: 0,
            track: Track::new("submissions"),
        }
    }

    pub fn reserve(&mut self, queue: usize, batches: usize, signals: usize) -> Result<(), OutOfMemory> {
        check()?;
        grow(|| self.queues[queue].try_reserve(batches).and_then(|()| self.signallers.try_reserve(signals)))
    }

    pub fn push(&mut self, queue: usize, batch: Batch) {
        self.signallers.extend(batch.signals.iter().map(|point| (key(point), queue)));
        self.queues[queue].push_back((self.submitted, batch));
        self.submitted += 1;
    }

    /// The queue that has a batch which signals just this point. Nothing else may then reach it sooner.
    pub fn signaller(&self, point: &Point) -> Option<usize> {
        self.signallers.get(&key(point)).copied()
    }

    pub fn is_idle(&self, queue: usize) -> bool {
        self.queues[queue].is_empty() && self.running != Some(queue)
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn is_empty(&self) -> bool {
        (0..self.queues.len()).all(|queue| self.is_idle(queue))
    }

    /// The oldest batch that can start now, as its number and its queue.
    pub fn next_ready(&mut self) -> Option<(u64, usize)> {
        let ready = |(queue, batches): (usize, &mut VecDeque<(u64, Batch)>)| {
            let (number, batch) = batches.front_mut()?;
            batch.is_ready().then_some((*number, queue))
        };
        self.running.is_none().then(|| self.queues.iter_mut().enumerate().filter_map(ready).min())?
    }

    /// Takes the first batch of a queue, which is ready.
    pub fn start(&mut self, queue: usize) -> Option<Batch> {
        let (_, batch) = self.queues[queue].pop_front()?;
        self.running = Some(queue);
        batch.label.iter().for_each(|label| label.record(self.track));
        Some(batch)
    }

    pub fn finish(&mut self, batch: &Batch) {
        self.running = None;
        self.signal(&batch.signals);
    }

    /// Reaches points, and finishes the batches without work that this or anything else has made ready.
    /// Those need no thread, so they never wait for another queue's work.
    pub fn signal(&mut self, points: &[Point]) {
        self.reach(points);
        let is_due = |(_, batch): &mut (u64, Batch)| {
            batch.commands.is_empty() && batch.binds.is_empty() && batch.is_ready()
        };
        while let Some((_, batch)) = (0..self.queues.len())
            .filter(|&queue| self.running != Some(queue))
            .find_map(|queue| self.queues[queue].pop_front_if(is_due))
        {
            batch.label.iter().for_each(|label| label.record(self.track));
            self.reach(&batch.signals);
        }
    }

    fn reach(&mut self, points: &[Point]) {
        for point in points {
            self.signallers.remove(&key(point));
            self.news += u64::from(point.timeline.has_listeners());
            point.reach();
        }
    }

    /// Drops all that has not started. Other devices would wait for ever for what it was to signal.
    pub fn abandon(&mut self) {
        self.queues.iter_mut().flat_map(|batches| batches.drain(..)).for_each(|(_, mut batch)| {
            batch.abandon();
            batch.signals.iter().for_each(Point::reach);
        });
        self.signallers.clear();
    }
}
