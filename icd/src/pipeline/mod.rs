//! Pipelines. Creating one compiles its stages as far as shader IR; machine code is made when a draw or
//! dispatch first needs it, for the state and formats that it meets.

mod cache;
mod executables;
mod graphics;
mod module;
pub mod state;
mod static_state;
pub mod translate;

use std::time::Instant;

pub use cache::*;
pub use executables::*;
pub use graphics::*;
pub use module::*;
use shader::ComputeProgram;
pub use static_state::vertex_attribute;
use vk::PipelineCreateFlags2 as Flags;

use crate::prelude::*;

pub struct Pipeline {
    pub kind: PipelineKind,
    /// How much of the push constants the stages may read.
    pub push_constant_bytes: u32,
}

pub enum PipelineKind {
    Graphics(Box<GraphicsPipeline>),
    Compute(Box<ComputeProgram>),
}

object!(Pipeline, vk::Pipeline, destroy_pipeline);

fn create_flags<T: vk::TaggedStructure>(info: &Valid<T>, narrow: vk::PipelineCreateFlags) -> Flags {
    info.next::<vk::PipelineCreateFlags2CreateInfo>()
        .map_or(Flags::from_raw(narrow.as_raw().into()), |wide| wide.flags)
}

/// Creates each pipeline that it can, leaves the handles of the others null, and returns the first failure.
fn create_each<T: vk::TaggedStructure>(
    infos: &[Valid<T>],
    flags: fn(&T) -> vk::PipelineCreateFlags,
    allocator: Allocator,
    out: &mut [vk::Pipeline],
    create: impl Fn(&Valid<T>, Flags) -> Result<Pipeline>,
) -> Result {
    out.fill(vk::Pipeline::null());
    let mut outcome = Ok(());
    for (info, out) in infos.iter().zip(out) {
        let (flags, start) = (create_flags(info, flags(info)), Instant::now());
        match create(info, flags).and_then(|pipeline| allocator.create(pipeline)) {
            Ok(pipeline) => *out = pipeline,
            Err(error) if flags.contains(Flags::EARLY_RETURN_ON_FAILURE) => return outcome.and(Err(error)),
            Err(error) => outcome = outcome.and(Err(error)),
        }
        if let Some(feedback) = info.next() {
            write_feedback(feedback, start);
        }
    }
    outcome
}

fn write_feedback(feedback: &Valid<vk::PipelineCreationFeedbackCreateInfo>, start: Instant) {
    if let Some(whole) = feedback.pipeline_creation_feedback() {
        let duration = start.elapsed().as_nanos() as u64;
        whole.set(vk::PipelineCreationFeedback { flags: vk::PipelineCreationFeedbackFlags::VALID, duration });
    }
    feedback.pipeline_stage_creation_feedbacks().iter().for_each(|stage| stage.set(Default::default()));
}

pub fn create_graphics_pipelines(
    device: &Device,
    _: vk::PipelineCache,
    infos: &[Valid<vk::GraphicsPipelineCreateInfo>],
    allocator: Allocator,
    out: &mut [vk::Pipeline],
) -> Result {
    create_each(
        infos,
        |info| info.flags,
        allocator,
        out,
        |info, flags| graphics_pipeline(device, info, flags),
    )
}

pub fn create_compute_pipelines(
    device: &Device,
    _: vk::PipelineCache,
    infos: &[Valid<vk::ComputePipelineCreateInfo>],
    allocator: Allocator,
    out: &mut [vk::Pipeline],
) -> Result {
    create_each(
        infos,
        |info| info.flags,
        allocator,
        out,
        |info, _| {
            let layout = &info.layout.get().during().for_shaders;
            let program =
                ComputeProgram::new(&device.engine, compile_stage(device, info, info.stage(), layout)?)?;
            Ok(Pipeline {
                kind: PipelineKind::Compute(Box::new(program)),
                push_constant_bytes: layout.push_constant_bytes,
            })
        },
    )
}
