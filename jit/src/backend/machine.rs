//! Machine code, as the back ends leave it and the host calls it.

use serde::{Deserialize, Serialize};

use crate::ir::{Import, MAX_PARAMS};

/// Figures that tell how well a function compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statistics {
    pub code_bytes: usize,
    pub instructions: usize,
    /// Instructions outside cold blocks that store a register to the stack.
    pub spills: usize,
    /// Instructions outside cold blocks that read a spilled value.
    pub reloads: usize,
    pub frame_bytes: usize,
}

/// Position-independent machine code: instructions, then constants, then a word for each import's address.
#[derive(Clone)]
pub(super) struct Machine {
    pub bytes: Vec<u8>,
    pub imports: Vec<&'static Import>,
    pub statistics: Statistics,
}

/// Any function of up to six integers. The supported ABIs pass them in registers, so a callee that takes
/// fewer, or narrower ones, ignores the rest.
type Routine = unsafe extern "C" fn(u64, u64, u64, u64, u64, u64) -> u64;

/// # Safety
/// `address` must be that of an `extern "C"` function of integers, for which this call is safe.
#[inline]
pub(super) unsafe fn call_address(address: *const (), arguments: &[u64]) -> u64 {
    let [a, b, c, d, e, f]: [u64; MAX_PARAMS] =
        std::array::from_fn(|i| arguments.get(i).copied().unwrap_or(0));
    // SAFETY: the caller vouches for the function, and `Routine` says why its type serves.
    unsafe { std::mem::transmute::<*const (), Routine>(address)(a, b, c, d, e, f) }
}
