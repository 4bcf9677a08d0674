//! Whether an acceleration structure is fit to trace, with all that its instances name.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};

use rays::layout::Kind;
use rustc_hash::FxHashMap;

use super::lifetime::{endings, structure_exists};

/// What is wrong with the instances of each top level that has been looked at.
type Verdicts = FxHashMap<u64, Option<String>>;

static WRITES: AtomicU64 = AtomicU64::new(0);

/// Says that some structure has been built or copied, so that what was learnt of them no longer holds.
pub fn note_structure_written() {
    WRITES.fetch_add(1, Ordering::Release);
}

/// What is wrong with the top level at `address`. Null is fit.
pub(super) fn structure_fault(address: u64) -> Option<String> {
    thread_local! {
        static VERDICTS: RefCell<([u64; 2], Verdicts)> = RefCell::default();
    }
    VERDICTS.with_borrow_mut(|(as_of, verdicts)| {
        let now = [endings(), WRITES.load(Ordering::Acquire)];
        if std::mem::replace(as_of, now) != now {
            verdicts.clear();
        }
        match fault_of_level(address, true) {
            Some(fault) => Some(format!("which {fault}")),
            None if address == 0 => None,
            None => verdicts.entry(address).or_insert_with(|| fault_of_instances(address)).clone(),
        }
    })
}

fn fault_of_level(address: u64, is_top: bool) -> Option<&'static str> {
    if address == 0 {
        return None;
    }
    if !structure_exists(address) {
        return Some("does not exist, or whose buffer or memory is gone");
    }
    // SAFETY: a structure lies there, and each is larger than a header.
    match unsafe { rays::header_at(address) }.leaf_kind() {
        None => Some("was never built"),
        Some(Kind::Instance) => (!is_top).then_some("is a top level"),
        Some(_) => is_top.then_some("is a bottom level"),
    }
}

fn fault_of_instances(address: u64) -> Option<String> {
    // SAFETY: a top level exists there, and has been built.
    let instances = unsafe { rays::instances_at(address) };
    let faults =
        instances.filter_map(|one| Some((one.index, one.structure, fault_of_level(one.structure, false)?)));
    faults
        .min()
        .map(|(index, bottom, fault)| format!("whose instance {index} names {bottom:#x}, which {fault}"))
}
