//! Ray-tracing pipelines, their libraries, and the handles of their groups.

use std::sync::Arc;

use os::memory::reserve;
use rays::ray_flags;
use runtime::Archive;
use shader::{GROUP_HANDLE_BYTES, GroupHandle, RayGroup, RayProgram, RayShader, StageKind};
use vk::PipelineCreateFlags2 as Flags;

use super::{Pipeline, PipelineCache, PipelineKind, compile_stage, create_each, scope};
use crate::deferred::not_deferred;
use crate::descriptor::{LayoutSize, stage_layout};
use crate::device::Device;
use crate::prelude::*;

pub struct RayPipeline {
    /// Its own, and then those of its libraries.
    groups: Vec<RayGroup>,
    /// Likewise. A pipeline that links this one may make groups of them.
    stages: Vec<Arc<RayShader>>,
    /// A library has none.
    pub program: Option<RayProgram>,
}

impl RayPipeline {
    pub fn shaders(&self) -> &[Arc<RayShader>] {
        self.program.as_ref().map_or(&[], RayProgram::shaders)
    }
}

impl Pipeline {
    fn ray_groups(&self) -> &[RayGroup] {
        match &self.kind {
            PipelineKind::RayTracing(pipeline) => &pipeline.groups,
            _ => &[],
        }
    }

    fn ray_stages(&self) -> &[Arc<RayShader>] {
        match &self.kind {
            PipelineKind::RayTracing(pipeline) => &pipeline.stages,
            _ => &[],
        }
    }
}

pub fn create_ray_tracing_pipelines_khr(
    device: &Device,
    operation: Valid<vk::DeferredOperationKHR>,
    cache: Option<&PipelineCache>,
    infos: &[Valid<vk::RayTracingPipelineCreateInfoKHR>],
    allocator: Allocator,
    out: &mut [vk::Pipeline],
) -> Result {
    let cache = cache.map(PipelineCache::archive);
    create_each(
        infos,
        |info| info.flags,
        allocator,
        out,
        |info, flags| ray_pipeline(device, cache, info, flags),
    )?;
    not_deferred(operation)
}

fn ray_pipeline(
    device: &Device,
    cache: Option<&Archive>,
    info: &Valid<vk::RayTracingPipelineCreateInfoKHR>,
    flags: Flags,
) -> Result<Pipeline> {
    let mut layout_size = LayoutSize::default();
    let (mut shaders, mut was_cached) = (Vec::new(), false);
    reserve(&mut shaders, info.stages().len())?;
    for named in info.stages() {
        let layout = &stage_layout(*info.layout(), flags, named)?;
        layout_size.include(LayoutSize::of(layout));
        let stage = compile_stage(device, cache, info, named, layout, |compiler, source| {
            device.stages.get(compiler, source)
        })?;
        if !stage.declarations().kind.traces_rays() {
            return Err(invalid!("a ray-tracing pipeline cannot have the stage {:?}", named.stage));
        }
        let scope = scope(cache, vec![stage.digest()]).owned_by(stage.owner());
        was_cached |= !scope.is_empty();
        shaders.push(Arc::new(RayShader::new(&device.host.compiler, stage, scope)?));
    }
    let libraries = info.library_info().map_or(&[][..], |list| list.libraries());
    for library in libraries.iter().map(Lookup::get) {
        reserve(&mut shaders, library.ray_stages().len())?;
        shaders.extend_from_slice(library.ray_stages());
    }

    let mut groups = Vec::new();
    reserve(&mut groups, info.groups().len())?;
    for described in info.groups() {
        os::memory::check()?;
        groups.push(group(described, &shaders, flags)?);
    }
    for library in libraries.iter().map(Lookup::get) {
        reserve(&mut groups, library.ray_groups().len())?;
        groups.extend_from_slice(library.ray_groups());
        layout_size.include(library.layout_size);
    }
    let depth = info.max_pipeline_ray_recursion_depth;
    let program = (!flags.contains(Flags::LIBRARY)).then(|| link(&groups, depth, flags)).transpose()?;
    let kind = PipelineKind::RayTracing(Box::new(RayPipeline { groups, stages: shaders, program }));
    Ok(Pipeline::new(kind, layout_size, was_cached))
}

fn group(
    info: &Valid<vk::RayTracingShaderGroupCreateInfoKHR>,
    shaders: &[Arc<RayShader>],
    flags: Flags,
) -> Result<RayGroup> {
    let named: &[u32] = match info.ty {
        vk::RayTracingShaderGroupTypeKHR::GENERAL => &[info.general_shader],
        _ => &[info.closest_hit_shader, info.any_hit_shader, info.intersection_shader],
    };
    let shader = |index: u32| {
        let missing = || invalid!("a group names stage {index}, and the pipeline has {}", shaders.len());
        shaders.get(index as usize).cloned().ok_or_else(missing)
    };
    let members = named.iter().copied().filter(|&index| index != vk::SHADER_UNUSED_KHR).map(shader);
    let mut group = RayGroup::new(members.collect::<Result<_>>()?);
    let captured = info.p_shader_group_capture_replay_handle;
    if flags.contains(Flags::RAY_TRACING_SHADER_GROUP_HANDLE_CAPTURE_REPLAY) && !captured.is_null() {
        // SAFETY: valid usage has it point to the handle that the driver gave for one group.
        group.handle = unsafe { captured.cast::<GroupHandle>().read_unaligned() };
    }
    Ok(group)
}

fn link(groups: &[RayGroup], recursion_depth: u32, flags: Flags) -> Result<RayProgram> {
    let skips = [
        (Flags::RAY_TRACING_SKIP_TRIANGLES, ray_flags::SKIP_TRIANGLES),
        (Flags::RAY_TRACING_SKIP_AABBS, ray_flags::SKIP_BOXES),
    ];
    let ray_flags = skips.into_iter().filter(|skip| flags.contains(skip.0)).map(|skip| skip.1).sum();
    RayProgram::new(groups, recursion_depth, ray_flags)?.ok_or_else(|| {
        let reason = "two groups with different shaders replay the same handle";
        Error::refusal(vk::Result::ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS, reason)
    })
}

pub fn get_ray_tracing_shader_group_handles_khr(
    pipeline: &Pipeline,
    first: u32,
    count: u32,
    out: &mut [u8],
) -> Result {
    let (all, room) = (pipeline.ray_groups(), out.len() / GROUP_HANDLE_BYTES);
    let groups =
        all.get(first as usize..first as usize + count as usize).filter(|groups| groups.len() <= room);
    let groups = groups.ok_or_else(|| {
        invalid!(
            "{count} handles from {first} on are asked for, of {} groups and with room for {room}",
            all.len()
        )
    })?;
    for (group, out) in groups.iter().zip(out.chunks_exact_mut(GROUP_HANDLE_BYTES)) {
        out.copy_from_slice(bytemuck::bytes_of(&[group.handle, 0]));
    }
    Ok(())
}

/// A handle is all that it takes to replay itself.
pub fn get_ray_tracing_capture_replay_shader_group_handles_khr(
    pipeline: &Pipeline,
    first: u32,
    count: u32,
    out: &mut [u8],
) -> Result {
    get_ray_tracing_shader_group_handles_khr(pipeline, first, count, out)
}

pub fn get_ray_tracing_shader_group_stack_size_khr(
    pipeline: &Pipeline,
    group: u32,
    member: vk::ShaderGroupShaderKHR,
) -> u64 {
    let member_of = |kind| match kind {
        StageKind::ClosestHit => vk::ShaderGroupShaderKHR::CLOSEST_HIT,
        StageKind::AnyHit => vk::ShaderGroupShaderKHR::ANY_HIT,
        StageKind::Intersection => vk::ShaderGroupShaderKHR::INTERSECTION,
        _ => vk::ShaderGroupShaderKHR::GENERAL,
    };
    let mut shaders = pipeline.ray_groups().get(group as usize).into_iter().flat_map(|group| &group.shaders);
    shaders.find(|shader| member_of(shader.kind()) == member).map_or(0, |shader| shader.stack_bytes() as u64)
}
