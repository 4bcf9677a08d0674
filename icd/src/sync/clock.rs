//! Timestamps. The device's clock is the host's `CLOCK_MONOTONIC`, in nanoseconds.

use vk::TimeDomainKHR as Domain;

use crate::physical::PhysicalDevice;
use crate::prelude::*;

pub fn timestamp() -> u64 {
    read_clock(libc::CLOCK_MONOTONIC)
}

fn read_clock(clock: libc::clockid_t) -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local of the right type.
    unsafe { libc::clock_gettime(clock, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

pub fn get_physical_device_calibrateable_time_domains_khr(
    _: &PhysicalDevice,
    out: Enumeration<Domain>,
) -> Result {
    Ok(out.fill([Domain::DEVICE, Domain::CLOCK_MONOTONIC, Domain::CLOCK_MONOTONIC_RAW])?)
}

/// Returns how far apart the readings may lie.
pub fn get_calibrated_timestamps_khr(
    _: &Device,
    infos: &[Valid<vk::CalibratedTimestampInfoKHR>],
    out: &mut [u64],
) -> Result<u64> {
    let start = timestamp();
    for (out, info) in out.iter_mut().zip(infos) {
        let raw = info.time_domain == Domain::CLOCK_MONOTONIC_RAW;
        *out = if raw { read_clock(libc::CLOCK_MONOTONIC_RAW) } else { start };
    }
    Ok(timestamp() - start + 1)
}
