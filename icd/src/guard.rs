//! What surrounds every command: its messages reach its instance, and no panic gets out.

use std::sync::Arc;

use crate::error::catch_panic;
use crate::handle::Argument;
use crate::messengers::{Delivery, MessageScope, Messengers, anyone_listens};
use crate::prelude::*;

/// The object that a command is called on, or `()` if it has none or ends that object's life.
pub trait Subject: Copy {
    fn messengers(self) -> Option<Arc<Messengers>>;

    /// A command that has no result to fail with has failed, so later work must not seem to succeed.
    fn poison(self, command: &str, error: Error) {
        error.report(command);
    }
}

impl Subject for () {
    fn messengers(self) -> Option<Arc<Messengers>> {
        None
    }
}

impl Subject for Valid<vk::Instance> {
    fn messengers(self) -> Option<Arc<Messengers>> {
        Some(self.try_get()?.messengers.clone())
    }
}

impl Subject for Valid<vk::PhysicalDevice> {
    fn messengers(self) -> Option<Arc<Messengers>> {
        Some(self.try_get()?.messengers.clone())
    }
}

impl Subject for Valid<vk::Device> {
    fn messengers(self) -> Option<Arc<Messengers>> {
        Some(self.try_get()?.scheduler.messengers().clone())
    }

    fn poison(self, command: &str, error: Error) {
        self.try_get().inspect(|device| device.scheduler.lose(&error.about(command)));
    }
}

impl Subject for Valid<vk::Queue> {
    fn messengers(self) -> Option<Arc<Messengers>> {
        Some(self.try_get()?.scheduler.messengers().clone())
    }
}

impl Subject for Valid<vk::CommandBuffer> {
    fn messengers(self) -> Option<Arc<Messengers>> {
        Some(self.try_get()?.messengers.clone())
    }

    fn poison(self, command: &str, error: Error) {
        // SAFETY: a command buffer is externally synchronized for each of its commands.
        self.try_get().inspect(|cmd| unsafe { cmd.change(|cmd| cmd.fail(error.about(command))) });
    }
}

#[inline]
fn message_scope(subject: impl Subject) -> Option<MessageScope> {
    anyone_listens().then(|| Some(MessageScope::new(subject.messengers()?, Delivery::Now)))?
}

#[inline]
pub fn guard<T: Default>(command: &str, subject: impl Subject, body: impl FnOnce() -> T) -> T {
    let _scope = message_scope(subject);
    catch_panic(|| Ok(body())).unwrap_or_else(|error| {
        subject.poison(command, error);
        T::default()
    })
}

#[inline]
pub fn guard_result(command: &str, subject: impl Subject, body: impl FnOnce() -> Result) -> vk::Result {
    let _scope = message_scope(subject);
    match catch_panic(body) {
        Ok(()) => vk::Result::SUCCESS,
        Err(error) => {
            error.report(command);
            error.code
        }
    }
}

/// A command's function, which takes the object that it is called on only if it has a use for it. `Takes` is
/// inferred: `(That,)` or `()`.
#[diagnostic::on_unimplemented(message = "the parameters of `{Self}` are not those of its command")]
pub trait Handler<Subject, Takes, Rest, Output> {
    /// # Safety
    /// As for [`Argument::from_c`].
    unsafe fn call_on(self, subject: Subject, rest: Rest) -> Output;
}

macro_rules! handlers {
    ($(($($name:ident: $ty:ident),*))*) => {$(
        impl<S, O, $($ty,)* H: FnOnce($($ty),*) -> O> Handler<S, (), ($($ty,)*), O> for H {
            #[inline]
            unsafe fn call_on(self, _: S, ($($name,)*): ($($ty,)*)) -> O {
                self($($name),*)
            }
        }

        impl<S, O, T: Argument<S>, $($ty,)* H: FnOnce(T, $($ty),*) -> O> Handler<S, (T,), ($($ty,)*), O> for H {
            #[inline]
            unsafe fn call_on(self, subject: S, ($($name,)*): ($($ty,)*)) -> O {
                // SAFETY: the caller's promise.
                self(unsafe { T::from_c(subject) }, $($name),*)
            }
        }
    )*};
}

handlers! {
    () (a: A) (a: A, b: B) (a: A, b: B, c: C) (a: A, b: B, c: C, d: D) (a: A, b: B, c: C, d: D, e: E)
    (a: A, b: B, c: C, d: D, e: E, f: F) (a: A, b: B, c: C, d: D, e: E, f: F, g: G)
}
