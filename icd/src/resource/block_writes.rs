//! Keeps the decoded copy of a compressed image current when shaders write its blocks through a view.
//!
//! Any kind of dependency can follow such a write, and a shader may have any number of descriptors that
//! it does not write. So the write itself raises a flag, which is looked at when its command ends.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use shader::Engine;

use super::transfer::Transfer;
use crate::prelude::*;

/// The flag of each such view, and what to do when it is raised.
static VIEWS: Mutex<Vec<(Weak<AtomicBool>, Transfer)>> = Mutex::new(Vec::new());

/// A flag that is watched for as long as it lives.
pub(super) fn watch(decode: Transfer) -> Arc<AtomicBool> {
    let written = Arc::default();
    VIEWS.lock().unwrap_or_else(PoisonError::into_inner).push((Arc::downgrade(&written), decode));
    written
}

/// The lock is held throughout, so that no queue goes on while another decodes its blocks.
pub fn decode_written_blocks(engine: &Engine) -> Result {
    let mut views = VIEWS.lock().unwrap_or_else(PoisonError::into_inner);
    views.retain(|(written, _)| written.strong_count() > 0);
    let raised =
        |written: &Weak<AtomicBool>| written.upgrade().is_some_and(|flag| flag.swap(false, Ordering::AcqRel));
    views.iter().filter(|(written, _)| raised(written)).try_for_each(|(_, decode)| decode.run(engine))
}
