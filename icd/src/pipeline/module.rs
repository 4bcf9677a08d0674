//! Shader modules, and the stages that are compiled from them.

use std::sync::Arc;

use runtime::{Archive, Compiler, Digest};
use shader::{Module, StageKind, StageSource, SubgroupSize};

use crate::checking::robustness;
use crate::device::Device;
use crate::prelude::*;
use crate::settings::SETTINGS;

pub struct ShaderModule(Module);

object!(ShaderModule, vk::ShaderModule, destroy_shader_module);

pub fn create_shader_module(
    info: &Valid<vk::ShaderModuleCreateInfo>,
    allocator: Allocator,
) -> Result<vk::ShaderModule> {
    allocator.create(ShaderModule(parse(info)?))
}

fn parse(info: &Valid<vk::ShaderModuleCreateInfo>) -> Result<Module> {
    check_words(info.p_code, info.code_size)?;
    Ok(Module::parse(info.code())?)
}

pub(super) fn check_words(code: *const u32, bytes: usize) -> Result {
    if !bytes.is_multiple_of(4) || !code.is_aligned() {
        return Err(invalid!("SPIR-V is aligned 32-bit words, and these {bytes} bytes are not"));
    }
    Ok(())
}

pub fn get_shader_module_identifier_ext(
    module: &ShaderModule,
    out: &mut Valid<vk::ShaderModuleIdentifierEXT>,
) {
    identify(module.0.digest(), out);
}

pub fn get_shader_module_create_info_identifier_ext(
    info: &Valid<vk::ShaderModuleCreateInfo>,
    out: &mut Valid<vk::ShaderModuleIdentifierEXT>,
) {
    // No pipeline is made from a module that cannot be read, so any identifier will do for it.
    identify(parse(info).map_or(0, |module| module.digest()), out);
}

fn identify(digest: Digest, out: &mut Valid<vk::ShaderModuleIdentifierEXT>) {
    out.identifier_size = size_of::<Digest>() as u32;
    out.identifier[..size_of::<Digest>()].copy_from_slice(&digest.to_le_bytes());
}

/// The module that a stage names by its identifier, which only a cache can supply.
fn identified(cache: Option<&Archive>, info: &Valid<vk::PipelineShaderStageCreateInfo>) -> Result<Module> {
    let named = info.next::<vk::PipelineShaderStageModuleIdentifierCreateInfoEXT>();
    let identifier = named.ok_or_else(|| invalid!("a stage has neither a module nor code"))?.identifier();
    let found = cache
        .zip(identifier.try_into().ok())
        .and_then(|(cache, bytes)| cache.modules().get(Digest::from_le_bytes(bytes)))
        .and_then(|bytes| Module::parse(&bytemuck::pod_collect_to_vec(&bytes)).ok());
    let reason = "no pipeline cache has the module that a stage names by its identifier";
    found.ok_or_else(|| Error::refusal(vk::Result::PIPELINE_COMPILE_REQUIRED, reason))
}

pub fn stage_kind(stage: vk::ShaderStageFlags) -> Result<StageKind> {
    Ok(match stage {
        vk::ShaderStageFlags::VERTEX => StageKind::Vertex,
        vk::ShaderStageFlags::TESSELLATION_CONTROL => StageKind::TessellationControl,
        vk::ShaderStageFlags::TESSELLATION_EVALUATION => StageKind::TessellationEvaluation,
        vk::ShaderStageFlags::GEOMETRY => StageKind::Geometry,
        vk::ShaderStageFlags::TASK_EXT => StageKind::Task,
        vk::ShaderStageFlags::MESH_EXT => StageKind::Mesh,
        vk::ShaderStageFlags::FRAGMENT => StageKind::Fragment,
        vk::ShaderStageFlags::COMPUTE => StageKind::Compute,
        vk::ShaderStageFlags::RAYGEN_KHR => StageKind::RayGeneration,
        vk::ShaderStageFlags::INTERSECTION_KHR => StageKind::Intersection,
        vk::ShaderStageFlags::ANY_HIT_KHR => StageKind::AnyHit,
        vk::ShaderStageFlags::CLOSEST_HIT_KHR => StageKind::ClosestHit,
        vk::ShaderStageFlags::MISS_KHR => StageKind::Miss,
        vk::ShaderStageFlags::CALLABLE_KHR => StageKind::Callable,
        _ => return Err(invalid!("the stage {stage:?} is not supported")),
    })
}

pub(super) fn specialisation(info: &Valid<vk::SpecializationInfo>) -> Vec<(u32, u64)> {
    let constant = |entry: &vk::SpecializationMapEntry| {
        let bytes = info.data().iter().skip(entry.offset as usize).take(entry.size.min(8));
        (entry.constant_id, bytes.rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    };
    info.map_entries().iter().map(constant).collect()
}

/// Of a pipeline's stage or a shader object, whose structures are one.
pub fn required_subgroup_size(info: &Valid<impl vk::TaggedStructure>) -> Option<u32> {
    info.next::<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo>()
        .map(|size| size.required_subgroup_size)
}

/// A stage that lets the size vary gets the default too, so that the setting reaches it.
pub fn subgroup_size(required: Option<u32>) -> Result<SubgroupSize> {
    let Some(size) = required else { return Ok(SETTINGS.subgroup_size) };
    let (min, max) = (SubgroupSize::MIN, SubgroupSize::MAX);
    SubgroupSize::new(size).ok_or_else(|| {
        shader::Error::Limit(format!(
            "subgroups of {size}, where powers of two from {min} to {max} are allowed"
        ))
        .into()
    })
}

/// Does what the settings ask for with each module that a stage is made from, even if its code is in a cache.
pub(super) fn note_use(module: &Module) -> Result {
    crate::findings::save(module);
    Ok(crate::coverage::register(module)?)
}

pub fn compile_stage<S>(
    device: &Device,
    cache: Option<&Archive>,
    pipeline: &Valid<impl vk::TaggedStructure>,
    info: &Valid<vk::PipelineShaderStageCreateInfo>,
    layout: &Arc<shader::Layout>,
    compile: impl FnOnce(&Compiler, StageSource) -> std::result::Result<S, shader::Error>,
) -> Result<S> {
    let inline;
    let module = match (info.module().try_borrow(), info.next()) {
        (Some(module), _) => &module.0,
        (None, Some(code)) => {
            inline = parse(code)?;
            &inline
        }
        (None, None) => {
            inline = identified(cache, info)?;
            &inline
        }
    };
    if let Some(cache) =
        cache.filter(|_| device.extensions.contains(generated::Extension::ExtShaderModuleIdentifier))
    {
        cache.modules().put(module.digest(), || bytemuck::cast_slice(module.words()).into());
    }
    note_use(module)?;
    let (kind, entry) = (stage_kind(info.stage)?, info.name().unwrap_or_default().to_string_lossy());
    let specialisation = &info.specialization_info().map(specialisation).unwrap_or_default();
    let robustness = robustness(robustness(device.robustness, pipeline), info);
    let subgroup_size = subgroup_size(required_subgroup_size(info))?;
    compile(
        &device.host.compiler,
        StageSource {
            module,
            kind,
            entry: &entry,
            specialisation,
            layout: layout.clone(),
            robustness,
            subgroup_size,
        },
    )
    .map_err(|error| {
        let origin = info
            .module()
            .try_get()
            .map(|_| format!(" of module {}", info.module().describe()))
            .unwrap_or_default();
        Error::from(error).about(format_args!("{kind:?} stage {entry:?}{origin}"))
    })
}
