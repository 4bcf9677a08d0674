//! `VK_KHR_pipeline_executable_properties`: each stage's IR, disassembly and spill count.
//!
//! Draws make code for the state and textures that they meet. What is shown here is compiled on request, for
//! the pipeline's static state and for any textures.

use generated::ffi::padded;
use runtime::Listing;
use shader::{Stage, StageKind};
use vk::ShaderStageFlags as Stages;

use super::{Pipeline, PipelineKind};
use crate::device::Device;
use crate::prelude::*;

impl Pipeline {
    /// A library has none that could run.
    fn executables(&self) -> Vec<&Stage> {
        match &self.kind {
            PipelineKind::Compute(program) => vec![program.stage()],
            PipelineKind::RayTracing(rays) => rays.shaders().iter().map(|shader| shader.stage()).collect(),
            PipelineKind::Graphics(graphics) if graphics.program.is_none() => Vec::new(),
            PipelineKind::Graphics(graphics) => graphics.stages.iter().map(|(_, stage)| &**stage).collect(),
        }
    }
}

fn listing<'p>(
    device: &Device,
    info: &'p Valid<vk::PipelineExecutableInfoKHR>,
) -> Result<(&'p Stage, Listing)> {
    let (pipeline, index) = (info.pipeline().try_borrow(), info.executable_index);
    let missing = || invalid!("the pipeline has no executable {index}");
    let pipeline = pipeline.ok_or_else(missing)?;
    let stage = *pipeline.executables().get(index as usize).ok_or_else(missing)?;
    let listing = match &pipeline.kind {
        PipelineKind::Compute(program) => program.listing(&device.host.compiler),
        PipelineKind::RayTracing(rays) => rays.shaders()[index as usize].listing(&device.host.compiler),
        PipelineKind::Graphics(graphics) => {
            let (program, state) =
                (graphics.program.as_ref().ok_or_else(missing)?, &graphics.state.values.draw);
            program.listing(&device.host.compiler, stage.declarations().kind, state, &graphics.formats)
        }
    };
    Ok((stage, listing?))
}

pub fn get_pipeline_executable_properties_khr(
    info: &Valid<vk::PipelineInfoKHR>,
    out: Enumeration<Valid<vk::PipelineExecutablePropertiesKHR>>,
) -> Result {
    Ok(out.fill_with(info.pipeline().get().executables(), |out, stage| {
        let (stages, name) = match stage.declarations().kind {
            StageKind::Vertex => (Stages::VERTEX, "Vertex"),
            StageKind::TessellationControl => (Stages::TESSELLATION_CONTROL, "Tessellation control"),
            StageKind::TessellationEvaluation => (Stages::TESSELLATION_EVALUATION, "Tessellation evaluation"),
            StageKind::Geometry => (Stages::GEOMETRY, "Geometry"),
            StageKind::Task => (Stages::TASK_EXT, "Task"),
            StageKind::Mesh => (Stages::MESH_EXT, "Mesh"),
            StageKind::Fragment => (Stages::FRAGMENT, "Fragment"),
            StageKind::Compute => (Stages::COMPUTE, "Compute"),
            StageKind::RayGeneration => (Stages::RAYGEN_KHR, "Ray generation"),
            StageKind::Intersection => (Stages::INTERSECTION_KHR, "Intersection"),
            StageKind::AnyHit => (Stages::ANY_HIT_KHR, "Any hit"),
            StageKind::ClosestHit => (Stages::CLOSEST_HIT_KHR, "Closest hit"),
            StageKind::Miss => (Stages::MISS_KHR, "Miss"),
            StageKind::Callable => (Stages::CALLABLE_KHR, "Callable"),
        };
        (out.stages, out.name) = (stages, padded(name.as_bytes()));
        out.subgroup_size = stage.declarations().subgroup_size.get();
        out.description = padded(b"The shader and its fixed function, for the static state and any textures");
    })?)
}

pub fn get_pipeline_executable_statistics_khr(
    device: &Device,
    info: &Valid<vk::PipelineExecutableInfoKHR>,
    out: Enumeration<Valid<vk::PipelineExecutableStatisticKHR>>,
) -> Result {
    let jit::Statistics { code_bytes, instructions, spills, reloads, frame_bytes } =
        listing(device, info)?.1.statistics;
    let rows = [
        ("Instructions", "Machine instructions", instructions),
        ("Code size", "Bytes of machine code", code_bytes),
        ("Spills", "Stores of a register to the stack, outside cold code", spills),
        ("Reloads", "Reads of a spilled value, outside cold code", reloads),
        ("Stack size", "Bytes of the stack frame", frame_bytes),
    ];
    Ok(out.fill_with(rows, |out, (name, description, value)| {
        (out.name, out.description) = (padded(name.as_bytes()), padded(description.as_bytes()));
        out.format = vk::PipelineExecutableStatisticFormatKHR::UINT64;
        out.value.u64 = value as u64;
    })?)
}

pub fn get_pipeline_executable_internal_representations_khr(
    device: &Device,
    info: &Valid<vk::PipelineExecutableInfoKHR>,
    out: Enumeration<Valid<vk::PipelineExecutableInternalRepresentationKHR>>,
) -> Result {
    let (stage, Listing { lanes, assembly, .. }) = listing(device, info)?;
    let forms = [
        ("Shader IR", "One invocation, after the last pass", stage.to_string()),
        ("Lane IR", "The vectorised kernel", lanes),
        ("Assembly", "What the back end made of it", assembly),
    ];
    let mut whole = true;
    out.fill_with(forms, |out, (name, description, text)| {
        (out.name, out.description) = (padded(name.as_bytes()), padded(description.as_bytes()));
        out.is_text = vk::TRUE;
        whole &= write_text(out, &text);
    })?;
    if whole { Ok(()) } else { Err(vk::Result::INCOMPLETE.into()) }
}

/// Gives the size that a text needs, or as much of it as fits. Returns whether that was all that was wanted.
fn write_text(out: &mut Valid<vk::PipelineExecutableInternalRepresentationKHR>, text: &str) -> bool {
    let needed = text.len() + 1;
    if out.p_data.is_null() {
        out.data_size = needed;
        return true;
    }
    out.data_size = out.data_size.min(needed);
    let fitting = &text[..text.floor_char_boundary(out.data_size.saturating_sub(1))];
    let bytes = fitting.bytes().chain(std::iter::repeat(0));
    out.data().iter().zip(bytes).for_each(|(out, byte)| out.set(byte));
    out.data_size == needed
}
