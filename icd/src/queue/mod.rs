//! Queues: submission, scheduling and execution.

mod batch_notes;
mod contents;
mod cursor;
mod executor;
mod observer;
mod planner;
mod polling;
mod queries;
mod reports;
mod scheduler;
mod stretch;
mod submissions;
mod tracing;
mod waits;

use std::iter::empty;
use std::sync::{Arc, Mutex};

use batch_notes::TrackedQueue;
pub use scheduler::Scheduler;
use submissions::Batch;
pub use waits::*;

use crate::handle::lock;
use crate::prelude::*;
use crate::record::list::Label;
use crate::resource::Binds;
use crate::sync::{Point, Timeline, fence_point, signal_point, wait_point};

pub struct Queue {
    pub scheduler: Arc<Scheduler>,
    index: usize,
    /// What the latest batch that ends a frame signals, until that frame is presented.
    frame: Mutex<Option<Point>>,
    tracked: Option<TrackedQueue>,
}

object!(Queue, vk::Queue);

impl Queue {
    pub fn new(scheduler: Arc<Scheduler>, index: usize) -> Self {
        Self { scheduler, index, frame: Mutex::new(None), tracked: TrackedQueue::new() }
    }

    /// Tells checked mode the stage masks of a batch's waits and signals.
    #[inline]
    fn annotated(
        &self,
        mut batch: Batch,
        waits: impl Iterator<Item = u64>,
        signals: impl Iterator<Item = u64>,
    ) -> Batch {
        if let Some(tracked) = &self.tracked {
            tracked.annotate(&mut batch, waits, signals);
        }
        batch
    }

    /// The host has waited for all of its work.
    pub fn note_idle(&self) {
        self.tracked.iter().for_each(TrackedQueue::note_idle);
    }

    fn submit(
        &self,
        batches: impl Iterator<Item = Batch>,
        signal_count: usize,
        fence: Option<Point>,
    ) -> Result {
        let mark_frame = |mut batch: Batch| {
            if batch.commands.iter().flatten().any(|list| list.ends_frame) {
                let point = Point { timeline: Arc::new(Timeline::default()), value: 1 };
                batch.signals.push(lock(&self.frame).insert(point).clone());
            }
            batch
        };
        let fence = fence.map(|point| Batch { signals: [point].into_iter().collect(), ..Batch::default() });
        let fence = fence.map(|batch| self.annotated(batch, empty(), empty()));
        self.scheduler.submit(self.index, batches.map(mark_frame).chain(fence), signal_count + 2)?;
        // Whatever the host then writes too early comes after the reads that it could spoil, and so is seen.
        if self.tracked.is_some() {
            self.scheduler.run_ready();
        }
        Ok(())
    }

    /// Waits until a frame can be presented, and for no later work.
    pub fn wait_for_frame(&self, points: &[Point]) -> Result {
        // With no semaphore, either the program has waited already or it counts on the order of the queue. In the
        // first case the latest frame may be a later one, which waits for something that follows this call.
        let frame = lock(&self.frame).take();
        match points {
            [] => self.scheduler.wait_unless_stalled(self.index, frame.as_ref()),
            _ => self.scheduler.wait_for(points.iter().cloned(), true, u64::MAX),
        }
    }

    fn label(&self, begun: Option<&Valid<vk::DebugUtilsLabelEXT>>) {
        let Some(label) = Label::traced(begun.map(|label| label.label_name().unwrap_or_default())) else {
            return;
        };
        // Whatever stops this stops the next submission too, which has a result to say so with.
        self.submit([Batch { label: Some(label), ..Batch::default() }].into_iter(), 0, None).ok();
    }
}

pub fn queue_submit(queue: &Queue, submits: &[Valid<vk::SubmitInfo>], fence: Valid<vk::Fence>) -> Result {
    let batch = |submit: &Valid<vk::SubmitInfo>| Batch {
        commands: submit.command_buffers().iter().map(|cmd| cmd.get().executable()).collect(),
        ..empty_batch(submit.wait_semaphores(), submit.signal_semaphores(), submit.next())
    };
    let batch = |submit: &Valid<vk::SubmitInfo>| {
        queue.annotated(
            batch(submit),
            submit.wait_dst_stage_mask().iter().map(|mask| mask.as_raw().into()),
            empty(),
        )
    };
    let signal_count = submits.iter().map(|submit| submit.signal_semaphores().len()).sum();
    queue.submit(submits.iter().map(batch), signal_count, fence_point(fence))
}

/// A batch that only waits and signals.
fn empty_batch(
    waits: &[Valid<vk::Semaphore>],
    signals: &[Valid<vk::Semaphore>],
    values: Option<&Valid<vk::TimelineSemaphoreSubmitInfo>>,
) -> Batch {
    let wait_values = values.map_or(&[][..], |values| values.wait_semaphore_values());
    let signal_values = values.map_or(&[][..], |values| values.signal_semaphore_values());
    Batch {
        waits: with_values(waits, wait_values).map(|(s, value)| wait_point(s, value)).collect(),
        signals: with_values(signals, signal_values).map(|(s, value)| signal_point(s, value)).collect(),
        ..Batch::default()
    }
}

/// Binary semaphores need no values.
fn with_values(
    semaphores: &[Valid<vk::Semaphore>],
    values: &[u64],
) -> impl Iterator<Item = (Valid<vk::Semaphore>, u64)> {
    semaphores.iter().copied().zip(values.iter().copied().chain(std::iter::repeat(0)))
}

pub fn queue_submit2(queue: &Queue, submits: &[Valid<vk::SubmitInfo2>], fence: Valid<vk::Fence>) -> Result {
    let batch = |submit: &Valid<vk::SubmitInfo2>| Batch {
        waits: submit
            .wait_semaphore_infos()
            .iter()
            .map(|info| wait_point(*info.semaphore(), info.value))
            .collect(),
        commands: submit
            .command_buffer_infos()
            .iter()
            .map(|info| info.command_buffer().get().executable())
            .collect(),
        signals: submit
            .signal_semaphore_infos()
            .iter()
            .map(|info| signal_point(*info.semaphore(), info.value))
            .collect(),
        ..Batch::default()
    };
    let batch = |submit: &Valid<vk::SubmitInfo2>| {
        let [waits, signals] = [submit.wait_semaphore_infos(), submit.signal_semaphore_infos()]
            .map(|infos| infos.iter().map(|info| info.stage_mask.as_raw()));
        queue.annotated(batch(submit), waits, signals)
    };
    let signal_count = submits.iter().map(|submit| submit.signal_semaphore_infos().len()).sum();
    queue.submit(submits.iter().map(batch), signal_count, fence_point(fence))
}

pub fn queue_begin_debug_utils_label_ext(queue: &Queue, label: &Valid<vk::DebugUtilsLabelEXT>) {
    queue.label(Some(label));
}

pub fn queue_end_debug_utils_label_ext(queue: &Queue) {
    queue.label(None);
}

pub fn queue_bind_sparse(
    queue: &Queue,
    infos: &[Valid<vk::BindSparseInfo>],
    fence: Valid<vk::Fence>,
) -> Result {
    let mut all = Vec::new();
    os::memory::reserve(&mut all, infos.len())?;
    for info in infos {
        all.push(Binds::new(info)?);
    }
    // This cannot wait for the batch's turn: by then the program may be writing to the memory again.
    if !all.iter().all(Binds::are_shared) {
        queue.scheduler.between_batches(|| all.iter().try_for_each(Binds::share))?;
    }
    Binds::check_room(&all)?;
    let batch = |(info, binds): (&Valid<vk::BindSparseInfo>, Binds)| Batch {
        binds,
        ..empty_batch(info.wait_semaphores(), info.signal_semaphores(), info.next())
    };
    let signal_count = infos.iter().map(|info| info.signal_semaphores().len()).sum();
    queue.submit(
        infos.iter().zip(all).map(|info| queue.annotated(batch(info), empty(), empty())),
        signal_count,
        fence_point(fence),
    )
}

pub fn queue_wait_idle(queue: &Queue) -> Result {
    queue.scheduler.wait_idle(queue.index..queue.index + 1).inspect(|()| queue.note_idle())
}
