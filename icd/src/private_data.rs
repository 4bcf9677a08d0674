//! Private data slots. The values live with the objects, and so die with them.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::handle::annotations;
use crate::prelude::*;

/// A number that no other slot has had, so that a new slot finds no old values.
pub struct PrivateDataSlot(u64);

object!(PrivateDataSlot, vk::PrivateDataSlot, destroy_private_data_slot);

pub fn create_private_data_slot(
    _: &Valid<vk::PrivateDataSlotCreateInfo>,
    allocator: Allocator,
) -> Result<vk::PrivateDataSlot> {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    allocator.create(PrivateDataSlot(NEXT.fetch_add(1, Ordering::Relaxed)))
}

pub fn set_private_data(_: vk::ObjectType, object: Valid<u64>, slot: &PrivateDataSlot, data: u64) -> Result {
    os::memory::check()?;
    let values = &mut annotations(&object).private_data;
    values.retain(|(number, _)| *number != slot.0);
    values.push((slot.0, data));
    Ok(())
}

pub fn get_private_data(_: vk::ObjectType, object: Valid<u64>, slot: &PrivateDataSlot) -> u64 {
    annotations(&object)
        .private_data
        .iter()
        .find(|(number, _)| *number == slot.0)
        .map_or(0, |(_, data)| *data)
}
