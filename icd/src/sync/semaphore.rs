//! Semaphores. A binary one is a timeline too: its n-th signal reaches the value n.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{Point, Timeline};
use crate::prelude::*;

pub struct Semaphore {
    timeline: Timeline,
    /// How many signals of a binary semaphore have been submitted.
    binary_signals: Option<AtomicU64>,
}

object!(Semaphore, vk::Semaphore, destroy_semaphore);

/// The point of a wait that is being submitted. A binary semaphore ignores the value.
pub fn wait_point(semaphore: vk::Semaphore, value: u64) -> Point {
    point(semaphore.get(), value, 0)
}

/// The point of a signal that is being submitted. A binary semaphore ignores the value.
pub fn signal_point(semaphore: vk::Semaphore, value: u64) -> Point {
    point(semaphore.get(), value, 1)
}

fn point(semaphore: Ref<Semaphore>, value: u64, new_signals: u64) -> Point {
    let count = |signals: &AtomicU64| signals.fetch_add(new_signals, Ordering::Relaxed) + new_signals;
    Point {
        timeline: semaphore.map(|s| &s.timeline),
        value: semaphore.binary_signals.as_ref().map_or(value, count),
    }
}

pub fn create_semaphore(
    _: &Device,
    info: &Valid<vk::SemaphoreCreateInfo>,
    allocator: Allocator,
) -> Result<vk::Semaphore> {
    let kind = info.next::<vk::SemaphoreTypeCreateInfo>();
    let initial =
        kind.filter(|kind| kind.semaphore_type == vk::SemaphoreType::TIMELINE).map(|kind| kind.initial_value);
    let binary_signals = initial.is_none().then(AtomicU64::default);
    allocator.create(Semaphore { timeline: Timeline::new(initial.unwrap_or(0)), binary_signals })
}

pub fn get_semaphore_counter_value(device: &Device, semaphore: &Semaphore) -> Result<u64> {
    device.scheduler.poll(|| false)?;
    Ok(semaphore.timeline.value())
}

pub fn signal_semaphore(device: &Device, info: &Valid<vk::SemaphoreSignalInfo>) -> Result {
    device.scheduler.signal([signal_point(info.semaphore, info.value)]);
    Ok(())
}

pub fn wait_semaphores(device: &Device, info: &Valid<vk::SemaphoreWaitInfo>, timeout: u64) -> Result {
    device.scheduler.wait(timeout, || {
        let mut points = info
            .semaphores()
            .iter()
            .zip(info.values())
            .map(|(&semaphore, &value)| wait_point(semaphore, value));
        match info.flags.contains(vk::SemaphoreWaitFlags::ANY) {
            true => points.any(|point| point.is_reached()),
            false => points.all(|point| point.is_reached()),
        }
    })
}
