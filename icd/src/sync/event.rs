//! Events.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::prelude::*;

#[derive(Default)]
pub struct Event(AtomicBool);

object!(Event, vk::Event, destroy_event);

impl Event {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }

    pub fn store(&self, set: bool) {
        self.0.store(set, Ordering::Release);
    }
}

pub fn create_event(_: &Valid<vk::EventCreateInfo>, allocator: Allocator) -> Result<vk::Event> {
    allocator.create(Event::default())
}

pub fn set_event(event: &Event) -> Result {
    event.store(true);
    Ok(())
}

pub fn reset_event(event: &Event) -> Result {
    event.store(false);
    Ok(())
}
