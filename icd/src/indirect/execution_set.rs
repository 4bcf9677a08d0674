//! Indirect execution sets: the pipelines or shader objects that generated commands bind by their indices.

use std::sync::{Mutex, MutexGuard};

use crate::handle::lock;
use crate::physical::limits::MAX_EXECUTION_SET_SIZE;
use crate::pipeline::Pipeline;
use crate::prelude::*;

/// Members that no command uses may be replaced while it executes.
pub struct ExecutionSet(Mutex<Vec<Member>>);

object!(ExecutionSet, vk::IndirectExecutionSetEXT, destroy_indirect_execution_set_ext);

#[derive(Clone, Copy)]
pub enum Member {
    Unwritten,
    Pipeline(Ref<Pipeline>),
    Shader(Valid<vk::ShaderEXT>),
}

impl ExecutionSet {
    fn new(size: u32, initial: impl Iterator<Item = Member>) -> Result<Self> {
        if size > MAX_EXECUTION_SET_SIZE {
            return Err(invalid!(
                "an execution set has at most {MAX_EXECUTION_SET_SIZE} members, not {size}"
            ));
        }
        let mut members = Vec::new();
        os::memory::reserve(&mut members, size as usize)?;
        members.extend(initial.chain(std::iter::repeat(Member::Unwritten)).take(size as usize));
        Ok(Self(Mutex::new(members)))
    }

    pub fn members(&self) -> MutexGuard<'_, Vec<Member>> {
        lock(&self.0)
    }

    fn write(&self, writes: impl Iterator<Item = (u32, Member)>) {
        let mut members = self.members();
        for (index, member) in writes {
            match members.get_mut(index as usize) {
                Some(place) => *place = member,
                None => {
                    let fault = format!("an execution set of {} members has no index {index}", members.len());
                    let message = crate::findings::record_fault(runtime::FindingKind::OutOfBounds, fault);
                    log::error!("{message}");
                }
            }
        }
    }
}

pub fn create_indirect_execution_set_ext(
    info: &Valid<vk::IndirectExecutionSetCreateInfoEXT>,
    allocator: Allocator,
) -> Result<vk::IndirectExecutionSetEXT> {
    let set = if let Some(info) = info.pipeline_info() {
        ExecutionSet::new(
            info.max_pipeline_count,
            [Member::Pipeline(info.initial_pipeline().get())].into_iter(),
        )
    } else if let Some(info) = info.shader_info() {
        ExecutionSet::new(info.max_shader_count, info.initial_shaders().iter().copied().map(Member::Shader))
    } else {
        Err(invalid!("an execution set holds neither pipelines nor shader objects"))
    };
    allocator.create(set?)
}

pub fn update_indirect_execution_set_pipeline_ext(
    set: Ref<ExecutionSet>,
    writes: &[Valid<vk::WriteIndirectExecutionSetPipelineEXT>],
) {
    set.write(writes.iter().map(|write| (write.index, Member::Pipeline(write.pipeline().get()))));
}

pub fn update_indirect_execution_set_shader_ext(
    set: Ref<ExecutionSet>,
    writes: &[Valid<vk::WriteIndirectExecutionSetShaderEXT>],
) {
    set.write(writes.iter().map(|write| (write.index, Member::Shader(*write.shader()))));
}
