//! Commands on acceleration structures.

use super::CommandBuffer;
use super::list::{Command, Query};
use crate::prelude::*;
use crate::structure::{BuildInfo, Operation, Ranges, Timeline, structure_property};
use crate::sync::QueryPool;

fn record(cmd: &mut CommandBuffer, operation: Result<Operation>) {
    let recorded = operation.and_then(|operation| {
        os::memory::check()?;
        cmd.push(Command::Structure(Box::new(operation)));
        Ok(())
    });
    cmd.check(recorded);
}

pub fn cmd_build_acceleration_structures_khr(
    cmd: &mut CommandBuffer,
    infos: &[BuildInfo],
    ranges: &[Ranges],
) {
    record(cmd, Operation::build(infos, ranges, Timeline::Device));
}

pub fn cmd_build_acceleration_structures_indirect_khr(
    cmd: &mut CommandBuffer,
    infos: &[BuildInfo],
    addresses: &[u64],
    strides: &[u32],
    max_counts: &[Valid<*const u32>],
) {
    record(cmd, Operation::build_indirect(infos, addresses, strides, max_counts));
}

pub fn cmd_copy_acceleration_structure_khr(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::CopyAccelerationStructureInfoKHR>,
) {
    record(cmd, Ok(Operation::copy(info)));
}

pub fn cmd_copy_acceleration_structure_to_memory_khr(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::CopyAccelerationStructureToMemoryInfoKHR>,
) {
    record(cmd, Ok(Operation::serialise(info)));
}

pub fn cmd_copy_memory_to_acceleration_structure_khr(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::CopyMemoryToAccelerationStructureInfoKHR>,
) {
    record(cmd, Ok(Operation::deserialise(info)));
}

pub fn cmd_write_acceleration_structures_properties_khr(
    cmd: &mut CommandBuffer,
    structures: &[Valid<vk::AccelerationStructureKHR>],
    ty: vk::QueryType,
    pool: Ref<QueryPool>,
    first: u32,
) {
    let recorded = structure_property(ty).map(|property| {
        for (index, structure) in (first..).zip(structures) {
            cmd.push(Command::StructureQuery(Query { pool, index }, structure.get().span(), property));
        }
    });
    cmd.check(recorded);
}
