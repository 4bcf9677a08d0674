//! The memory of a running wave. It comes from the heap, so deep recursion takes little of a thread's stack.

use std::ptr::NonNull;

use os::memory::{OutOfMemory, grow, reserve};

use crate::wave::{PADDING, Record, RecordRef};

const LINE_BYTES: usize = 64;

#[repr(C, align(64))]
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Line([u8; LINE_BYTES]);

/// Bytes that start as zeros, and that only pointers reach.
#[derive(Default)]
pub(super) struct Memory(Vec<Line>);

impl Memory {
    /// What it held is lost if it has to grow.
    pub fn at_least(&mut self, bytes: usize) -> Result<*mut u8, OutOfMemory> {
        let lines = bytes.div_ceil(LINE_BYTES);
        if self.0.len() < lines {
            self.0 = Vec::new();
            self.0 = grow(|| bytemuck::allocation::try_zeroed_vec(lines))?;
        }
        Ok(self.0.as_mut_ptr().cast())
    }
}

#[derive(Default)]
pub(super) struct Records {
    memory: Memory,
    list: Vec<RecordRef>,
}

impl Records {
    /// A padded list, which is good until the next call. All calls must name the program's largest payload.
    pub fn at_least(&mut self, count: usize, payload_words: usize) -> Result<&[RecordRef], OutOfMemory> {
        if self.list.len() < count {
            let count = count.next_power_of_two().max(PADDING);
            // An odd number of lines spreads the same field of all records over the cache's sets.
            let stride = ((size_of::<Record>() + 4 * payload_words).div_ceil(LINE_BYTES) | 1) * LINE_BYTES;
            self.list.clear();
            reserve(&mut self.list, count)?;
            let start = self.memory.at_least(count * stride)?;
            // SAFETY: each lies within the memory with its payload, and zeros are a valid record.
            let record =
                |index| unsafe { RecordRef::new(NonNull::new_unchecked(start.add(index * stride)).cast()) };
            self.list.extend((0..count).map(record));
        }
        Ok(&self.list)
    }
}

#[derive(Default)]
pub(super) struct Frame {
    pub locals: Memory,
    /// For the calls that the wave makes.
    pub outgoing: Records,
}
