//! Deferred operations. The first thread to join one runs it whole, with the workers' help.

use std::sync::Mutex;

use crate::error::catch_panic;
use crate::handle::lock;
use crate::prelude::*;

enum State {
    Pending(Box<dyn FnOnce() -> Result + Send>),
    Running,
    Complete(vk::Result),
}

pub struct DeferredOperation(Mutex<State>);

object!(DeferredOperation, vk::DeferredOperationKHR, destroy_deferred_operation_khr);

/// Leaves the work to the operation, or does it now if that is null.
pub fn defer(
    operation: Valid<vk::DeferredOperationKHR>,
    work: impl FnOnce() -> Result + Send + 'static,
) -> Result {
    let Some(operation) = operation.try_get() else { return work() };
    os::memory::check()?;
    *lock(&operation.0) = State::Pending(Box::new(work));
    Err(vk::Result::OPERATION_DEFERRED_KHR.into())
}

/// The result of a command that could have been deferred, and has done its work at once.
pub fn not_deferred(operation: Valid<vk::DeferredOperationKHR>) -> Result {
    let Some(operation) = operation.try_get() else { return Ok(()) };
    *lock(&operation.0) = State::Complete(vk::Result::SUCCESS);
    Err(vk::Result::OPERATION_NOT_DEFERRED_KHR.into())
}

pub fn create_deferred_operation_khr(allocator: Allocator) -> Result<vk::DeferredOperationKHR> {
    allocator.create(DeferredOperation(Mutex::new(State::Complete(vk::Result::SUCCESS))))
}

pub fn get_deferred_operation_max_concurrency_khr(operation: &DeferredOperation) -> u32 {
    matches!(*lock(&operation.0), State::Pending(_)).into()
}

pub fn get_deferred_operation_result_khr(operation: &DeferredOperation) -> Result {
    match *lock(&operation.0) {
        State::Complete(vk::Result::SUCCESS) => Ok(()),
        State::Complete(code) => Err(code.into()),
        _ => Err(vk::Result::NOT_READY.into()),
    }
}

pub fn deferred_operation_join_khr(operation: &DeferredOperation) -> Result {
    let mut state = lock(&operation.0);
    let work = match std::mem::replace(&mut *state, State::Running) {
        State::Pending(work) => work,
        State::Running => return Err(vk::Result::THREAD_DONE_KHR.into()),
        complete => {
            *state = complete;
            return Ok(());
        }
    };
    drop(state);
    let failure = catch_panic(work).inspect_err(|error| error.report("a deferred operation")).err();
    *lock(&operation.0) = State::Complete(failure.map_or(vk::Result::SUCCESS, |error| error.code));
    Ok(())
}
