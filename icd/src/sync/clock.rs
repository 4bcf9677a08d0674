//! Timestamps. The device's clock is the host's `CLOCK_MONOTONIC`, in nanoseconds.

use os::Clock;
use vk::TimeDomainKHR as Domain;

use crate::prelude::*;

pub fn timestamp() -> u64 {
    read_clock(Clock::MONOTONIC)
}

fn read_clock(clock: Clock) -> u64 {
    clock.read().unwrap_or_default().as_nanos() as u64
}

pub fn get_physical_device_calibrateable_time_domains_khr(out: Enumeration<Domain>) -> Result {
    Ok(out.fill([Domain::DEVICE, Domain::CLOCK_MONOTONIC, Domain::CLOCK_MONOTONIC_RAW])?)
}

/// Returns how far apart the readings may lie.
pub fn get_calibrated_timestamps_khr(
    infos: &[Valid<vk::CalibratedTimestampInfoKHR>],
    out: &mut [u64],
) -> Result<u64> {
    let start = timestamp();
    for (out, info) in out.iter_mut().zip(infos) {
        let raw = info.time_domain == Domain::CLOCK_MONOTONIC_RAW;
        *out = if raw { read_clock(Clock::MONOTONIC_RAW) } else { start };
    }
    Ok(timestamp() - start + 1)
}
