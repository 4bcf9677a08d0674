//! Shader modules, and the stages that are compiled from them.

use std::sync::Arc;

use shader::{Module, Stage, StageKind, StageSource};

use crate::debug_utils::describe;
use crate::diagnostics::robustness;
use crate::prelude::*;

pub struct ShaderModule(Module);

object!(ShaderModule, vk::ShaderModule, destroy_shader_module);

pub fn create_shader_module(
    _: &Device,
    info: &Valid<vk::ShaderModuleCreateInfo>,
    allocator: Allocator,
) -> Result<vk::ShaderModule> {
    allocator.create(ShaderModule(parse(info)?))
}

fn parse(info: &Valid<vk::ShaderModuleCreateInfo>) -> Result<Module> {
    if !info.code_size.is_multiple_of(4) || !info.p_code.is_aligned() {
        return Err(Error::invalid(format_args!(
            "SPIR-V is aligned 32-bit words, and these {} bytes are not",
            info.code_size
        )));
    }
    Ok(Module::parse(info.code())?)
}

pub fn stage_kind(stage: vk::ShaderStageFlags) -> Result<StageKind> {
    Ok(match stage {
        vk::ShaderStageFlags::VERTEX => StageKind::Vertex,
        vk::ShaderStageFlags::TESSELLATION_CONTROL => StageKind::TessellationControl,
        vk::ShaderStageFlags::TESSELLATION_EVALUATION => StageKind::TessellationEvaluation,
        vk::ShaderStageFlags::GEOMETRY => StageKind::Geometry,
        vk::ShaderStageFlags::FRAGMENT => StageKind::Fragment,
        vk::ShaderStageFlags::COMPUTE => StageKind::Compute,
        _ => return Err(Error::invalid(format_args!("the stage {stage:?} is not supported"))),
    })
}

fn specialisation(info: &Valid<vk::SpecializationInfo>) -> Vec<(u32, u64)> {
    let constant = |entry: &vk::SpecializationMapEntry| {
        let bytes = info.data().iter().skip(entry.offset as usize).take(entry.size.min(8));
        (entry.constant_id, bytes.rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    };
    info.map_entries().iter().map(constant).collect()
}

pub fn compile_stage(
    device: &Device,
    pipeline: &Valid<impl vk::TaggedStructure>,
    info: &Valid<vk::PipelineShaderStageCreateInfo>,
    layout: &Arc<shader::Layout>,
) -> Result<Stage> {
    let inline;
    let module = match (info.module.try_get(), info.next()) {
        (Some(module), _) => &module.during().0,
        (None, Some(code)) => {
            inline = parse(code)?;
            &inline
        }
        (None, None) => return Err(Error::invalid("a stage has neither a module nor code")),
    };
    let (kind, entry) = (stage_kind(info.stage)?, info.name().unwrap_or_default().to_string_lossy());
    let specialisation = &info.specialization_info().map(specialisation).unwrap_or_default();
    let robustness = robustness(robustness(device.robustness, pipeline), info);
    Stage::new(
        &device.engine,
        StageSource { module, kind, entry: &entry, specialisation, layout: layout.clone(), robustness },
    )
    .map_err(|error| {
        let origin = info
            .module
            .try_get()
            .map(|_| format!(" of module {}", describe(info.module)))
            .unwrap_or_default();
        Error::from(error).about(format_args!("{kind:?} stage {entry:?}{origin}"))
    })
}
