//! Descriptor sets and their pools. Each set has memory of its own, so a pool never runs out.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{SetLayout, Target};
use crate::prelude::*;
use crate::resource::Allocation;

pub struct DescriptorSet {
    layout: Arc<SetLayout>,
    memory: Allocation,
}

object!(DescriptorSet, vk::DescriptorSet);

impl DescriptorSet {
    fn new(layout: Arc<SetLayout>, variable_count: u32) -> Result<Self> {
        let memory = Allocation::zeroed(layout.size_with(variable_count) as usize)
            .map_err(|cause| Error::new(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, cause))?;
        layout.initialise(memory.span());
        Ok(Self { layout, memory })
    }

    pub fn target(&self) -> Target<'_> {
        Target { layout: &self.layout, memory: self.memory.span() }
    }
}

#[derive(Default)]
pub struct DescriptorPool(FxHashSet<vk::DescriptorSet>);

object!(DescriptorPool, vk::DescriptorPool, destroy_descriptor_pool);

impl DescriptorPool {
    fn free(&mut self, sets: &[vk::DescriptorSet]) {
        sets.iter().filter(|set| self.0.remove(set)).for_each(|&set| Allocator::SYSTEM.destroy(set));
    }

    fn free_all(&mut self) {
        self.0.drain().for_each(|set| Allocator::SYSTEM.destroy(set));
    }
}

impl Drop for DescriptorPool {
    fn drop(&mut self) {
        self.free_all();
    }
}

pub fn create_descriptor_pool(
    _: &Device,
    _: &Valid<vk::DescriptorPoolCreateInfo>,
    allocator: Allocator,
) -> Result<vk::DescriptorPool> {
    allocator.create(DescriptorPool::default())
}

pub fn reset_descriptor_pool(
    _: &Device,
    pool: &mut DescriptorPool,
    _: vk::DescriptorPoolResetFlags,
) -> Result {
    pool.free_all();
    Ok(())
}

pub fn allocate_descriptor_sets(
    _: &Device,
    info: &Valid<vk::DescriptorSetAllocateInfo>,
    out: &mut [vk::DescriptorSet],
) -> Result {
    let counts = info.next::<vk::DescriptorSetVariableDescriptorCountAllocateInfo>();
    let count = |index| counts.and_then(|counts| counts.descriptor_counts().get(index).copied()).unwrap_or(0);
    out.fill(vk::DescriptorSet::null());
    info.descriptor_pool.get().change(|pool| {
        os::memory::grow(|| pool.0.try_reserve(out.len()))?;
        let outcome = info.set_layouts().iter().enumerate().try_for_each(|(index, layout)| {
            out[index] =
                Allocator::SYSTEM.create(DescriptorSet::new(layout.get().0.clone(), count(index))?)?;
            pool.0.insert(out[index]);
            Ok(())
        });
        if outcome.is_err() {
            pool.free(out);
            out.fill(vk::DescriptorSet::null());
        }
        outcome
    })
}

pub fn free_descriptor_sets(_: &Device, pool: &mut DescriptorPool, sets: &[vk::DescriptorSet]) -> Result {
    pool.free(sets);
    Ok(())
}
