//! The commands that work on structures with no queue.

use super::{BuildInfo, Operation, Ranges, Timeline, serial_version, structure_property};
use crate::deferred::{defer, not_deferred};
use crate::device::Device;
use crate::prelude::*;

type Deferral = Valid<vk::DeferredOperationKHR>;

fn run(device: &Device, deferral: Deferral, operation: Operation) -> Result {
    if matches!(&operation, Operation::Build(builds) if builds.is_empty()) {
        return not_deferred(deferral);
    }
    let host = device.host.clone();
    defer(deferral, move || {
        let _slice = runtime::trace::Track::of_this_thread().slice("structure", || operation.name());
        operation.run(&host.pool)
    })
}

pub fn build_acceleration_structures_khr(
    device: &Device,
    deferral: Deferral,
    infos: &[BuildInfo],
    ranges: &[Ranges],
) -> Result {
    run(device, deferral, Operation::build(infos, ranges, Timeline::Host)?)
}

pub fn copy_acceleration_structure_khr(
    device: &Device,
    deferral: Deferral,
    info: &Valid<vk::CopyAccelerationStructureInfoKHR>,
) -> Result {
    run(device, deferral, Operation::copy(info))
}

pub fn copy_acceleration_structure_to_memory_khr(
    device: &Device,
    deferral: Deferral,
    info: &Valid<vk::CopyAccelerationStructureToMemoryInfoKHR>,
) -> Result {
    run(device, deferral, Operation::serialise(info))
}

pub fn copy_memory_to_acceleration_structure_khr(
    device: &Device,
    deferral: Deferral,
    info: &Valid<vk::CopyMemoryToAccelerationStructureInfoKHR>,
) -> Result {
    run(device, deferral, Operation::deserialise(info))
}

pub fn write_acceleration_structures_properties_khr(
    structures: &[Valid<vk::AccelerationStructureKHR>],
    ty: vk::QueryType,
    out: &mut [u8],
    stride: usize,
) -> Result {
    let property = structure_property(ty)?;
    for (index, structure) in structures.iter().enumerate() {
        let place = out.get_mut(index * stride..).and_then(|rest| rest.first_chunk_mut());
        let place = place.ok_or_else(|| invalid!("there is no room for the result of structure {index}"))?;
        *place = property.of(structure.get().span().into()).to_ne_bytes();
    }
    Ok(())
}

pub fn get_device_acceleration_structure_compatibility_khr(
    info: &Valid<vk::AccelerationStructureVersionInfoKHR>,
) -> vk::AccelerationStructureCompatibilityKHR {
    // SAFETY: the pointer is to two UUIDs.
    if unsafe { info.p_version_data.cast::<rays::Version>().read() } == serial_version() {
        return vk::AccelerationStructureCompatibilityKHR::COMPATIBLE;
    }
    log::info!("the acceleration structure was serialised by another driver or release");
    vk::AccelerationStructureCompatibilityKHR::INCOMPATIBLE
}
