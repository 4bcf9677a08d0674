//! What surrounds every command: its messages reach its instance, and no panic gets out.

use std::sync::Arc;

use crate::error::catch_panic;
use crate::messengers::{Delivery, Hearing, Messengers, anyone_listens};
use crate::prelude::*;

/// The object that a command is called on, or `()` if it has none or ends that object's life.
pub trait Subject: Copy {
    fn messengers(self) -> Option<Arc<Messengers>>;

    /// A command that has no result to fail with has failed, so later work must not seem to succeed.
    fn spoil(self, command: &str, error: Error) {
        error.report(command);
    }
}

impl Subject for () {
    fn messengers(self) -> Option<Arc<Messengers>> {
        None
    }
}

impl Subject for vk::Instance {
    fn messengers(self) -> Option<Arc<Messengers>> {
        Some(self.try_get()?.messengers.clone())
    }
}

impl Subject for vk::PhysicalDevice {
    fn messengers(self) -> Option<Arc<Messengers>> {
        Some(self.try_get()?.messengers.clone())
    }
}

impl Subject for vk::Device {
    fn messengers(self) -> Option<Arc<Messengers>> {
        Some(self.try_get()?.scheduler.messengers().clone())
    }

    fn spoil(self, command: &str, error: Error) {
        self.try_get().inspect(|device| device.scheduler.lose(&error.about(command)));
    }
}

impl Subject for vk::Queue {
    fn messengers(self) -> Option<Arc<Messengers>> {
        Some(self.try_get()?.scheduler.messengers().clone())
    }
}

impl Subject for vk::CommandBuffer {
    fn messengers(self) -> Option<Arc<Messengers>> {
        Some(self.try_get()?.messengers.clone())
    }

    fn spoil(self, command: &str, error: Error) {
        self.try_get().inspect(|cmd| cmd.change(|cmd| cmd.fail(error.about(command))));
    }
}

#[inline]
fn hearing(subject: impl Subject) -> Option<Hearing> {
    anyone_listens().then(|| Some(Hearing::new(subject.messengers()?, Delivery::Now)))?
}

#[inline]
pub fn guard<T: Default>(command: &str, subject: impl Subject, body: impl FnOnce() -> T) -> T {
    let _hearing = hearing(subject);
    catch_panic(|| Ok(body())).unwrap_or_else(|error| {
        subject.spoil(command, error);
        T::default()
    })
}

#[inline]
pub fn guard_result(command: &str, subject: impl Subject, body: impl FnOnce() -> Result) -> vk::Result {
    let _hearing = hearing(subject);
    match catch_panic(body) {
        Ok(()) => vk::Result::SUCCESS,
        Err(error) => {
            error.report(command);
            error.code
        }
    }
}
