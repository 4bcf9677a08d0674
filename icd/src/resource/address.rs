//! Ranges of device addresses. A buffer's device address is where it lies in the process.

use crate::checking::is_checking;
use crate::prelude::*;

pub fn address_range(range: &Valid<vk::DeviceAddressRangeKHR>) -> Result<Span> {
    // SAFETY: the contract of `Valid`.
    unsafe { device_span(range.address, range.size) }
}

pub fn strided_range(range: &Valid<vk::StridedDeviceAddressRangeKHR>) -> Result<Span> {
    // SAFETY: the contract of `Valid`.
    unsafe { device_span(range.address, range.size) }
}

/// The null address gives an empty span, and `VK_WHOLE_SIZE` one with no end. Only checked mode knows where the
/// buffers are, and so only it can fail.
///
/// # Safety
/// Outside checked mode, all of the span that is used lies in a buffer that outlives that use.
pub unsafe fn device_span(address: u64, size: u64) -> Result<Span> {
    if address == 0 || size == 0 {
        return Ok(Span::default());
    }
    let known = if size == vk::WHOLE_SIZE { 1 } else { size };
    if is_checking() && !shader::diagnose::buffer_holds(address..address.saturating_add(known)) {
        return Err(invalid!("no buffer holds the {known} bytes at the device address {address:#x}"));
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { Span::unbounded(std::ptr::with_exposed_provenance(address as usize)) }.cut(0, size))
}
