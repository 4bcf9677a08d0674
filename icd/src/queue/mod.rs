//! Queues: submission, scheduling and execution.

mod executor;
mod queries;
mod scheduler;
mod tracing;

use std::sync::Arc;

pub use scheduler::{Batch, Scheduler};
pub use tracing::{Label, start_trace};

use crate::prelude::*;
use crate::sync::{fence_point, signal_point, wait_point};

pub struct Queue {
    pub scheduler: Arc<Scheduler>,
    pub index: usize,
}

object!(Queue, vk::Queue);

impl Queue {
    pub fn submit(&self, batches: impl Iterator<Item = Batch>, fence: vk::Fence) -> Result {
        let fence = fence_point(fence)
            .map(|point| Batch { signals: [point].into_iter().collect(), ..Batch::default() });
        self.scheduler.submit(self.index, batches.chain(fence))
    }

    fn label(&self, begun: Option<&Valid<vk::DebugUtilsLabelEXT>>) {
        let Some(label) = Label::traced(begun) else { return };
        // Whatever stops this stops the next submission too, which has a result to say so with.
        self.scheduler
            .submit(self.index, [Batch { label: Some(label), ..Batch::default() }].into_iter())
            .ok();
    }
}

pub fn queue_submit(queue: &Queue, submits: &[Valid<vk::SubmitInfo>], fence: vk::Fence) -> Result {
    let batch = |submit: &Valid<vk::SubmitInfo>| {
        let values = submit.next::<vk::TimelineSemaphoreSubmitInfo>();
        let wait_values = values.map_or(&[][..], |values| values.wait_semaphore_values());
        let signal_values = values.map_or(&[][..], |values| values.signal_semaphore_values());
        Batch {
            waits: with_values(submit.wait_semaphores(), wait_values)
                .map(|(s, value)| wait_point(s, value))
                .collect(),
            commands: submit.command_buffers().iter().map(|cmd| cmd.get()).collect(),
            signals: with_values(submit.signal_semaphores(), signal_values)
                .map(|(s, value)| signal_point(s, value))
                .collect(),
            label: None,
        }
    };
    queue.submit(submits.iter().map(batch), fence)
}

/// Binary semaphores need no values.
fn with_values(semaphores: &[vk::Semaphore], values: &[u64]) -> impl Iterator<Item = (vk::Semaphore, u64)> {
    semaphores.iter().copied().zip(values.iter().copied().chain(std::iter::repeat(0)))
}

pub fn queue_submit2(queue: &Queue, submits: &[Valid<vk::SubmitInfo2>], fence: vk::Fence) -> Result {
    let batch = |submit: &Valid<vk::SubmitInfo2>| Batch {
        waits: submit
            .wait_semaphore_infos()
            .iter()
            .map(|info| wait_point(info.semaphore, info.value))
            .collect(),
        commands: submit.command_buffer_infos().iter().map(|info| info.command_buffer.get()).collect(),
        signals: submit
            .signal_semaphore_infos()
            .iter()
            .map(|info| signal_point(info.semaphore, info.value))
            .collect(),
        label: None,
    };
    queue.submit(submits.iter().map(batch), fence)
}

pub fn queue_begin_debug_utils_label_ext(queue: &Queue, label: &Valid<vk::DebugUtilsLabelEXT>) {
    queue.label(Some(label));
}

pub fn queue_end_debug_utils_label_ext(queue: &Queue) {
    queue.label(None);
}

pub fn queue_bind_sparse(_: &Queue, _: &[Valid<vk::BindSparseInfo>], _: vk::Fence) -> Result {
    Err(Error::invalid("no queue supports sparse binding"))
}

pub fn queue_wait_idle(queue: &Queue) -> Result {
    queue.scheduler.wait_idle(queue.index..queue.index + 1)
}
