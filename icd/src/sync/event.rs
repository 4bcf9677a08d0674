//! Events.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::prelude::*;

#[derive(Default)]
pub struct Event(AtomicBool);

object!(Event, vk::Event, destroy_event);

impl Event {
    pub fn store(&self, set: bool) {
        self.0.store(set, Ordering::Release);
    }
}

pub fn create_event(_: &Device, _: &Valid<vk::EventCreateInfo>, allocator: Allocator) -> Result<vk::Event> {
    allocator.create(Event::default())
}

pub fn get_event_status(device: &Device, event: &Event) -> Result {
    let set = device.scheduler.poll(|| event.0.load(Ordering::Acquire))?;
    Err(if set { vk::Result::EVENT_SET } else { vk::Result::EVENT_RESET }.into())
}

pub fn set_event(_: &Device, event: &Event) -> Result {
    event.store(true);
    Ok(())
}

pub fn reset_event(_: &Device, event: &Event) -> Result {
    event.store(false);
    Ok(())
}
