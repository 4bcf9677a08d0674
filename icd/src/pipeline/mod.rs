//! Pipelines. Creating one compiles its stages as far as shader IR; machine code is made when a draw or
//! dispatch first needs it, for the state and formats that it meets, or on an idle worker once those are known.

mod cache;
mod executables;
mod graphics;
mod module;
mod ray_tracing;
mod shader_object;
pub mod state;
mod static_state;
pub mod translate;

use std::sync::Arc;
use std::time::Instant;

pub use cache::*;
pub use executables::*;
pub use graphics::*;
pub use module::*;
pub use ray_tracing::*;
use runtime::{Archive, CacheScope, Digest, FirstUse};
use shader::{ComputeProgram, Stage};
pub use shader_object::*;
pub use static_state::vertex_attribute;
use vk::PipelineCreateFlags2 as Flags;

use crate::descriptor::{LayoutSize, stage_layout};
use crate::device::Device;
use crate::prelude::*;

pub struct Pipeline {
    pub kind: PipelineKind,
    pub layout_size: LayoutSize,
    /// The cache had code for it.
    was_cached: bool,
    /// Taken by the first command that is recorded with it.
    pub first_use: FirstUse,
    /// The shader objects that the driver made it of, unless it is the application's.
    pub shaders: Vec<Valid<vk::ShaderEXT>>,
}

pub enum PipelineKind {
    Graphics(Box<GraphicsPipeline>),
    Compute(Arc<ComputeProgram>),
    RayTracing(Box<RayPipeline>),
}

impl Pipeline {
    fn new(kind: PipelineKind, layout_size: LayoutSize, was_cached: bool) -> Self {
        Self { kind, layout_size, was_cached, first_use: FirstUse::default(), shaders: Vec::new() }
    }
}

object!(Pipeline, vk::Pipeline, destroy_pipeline);

/// Where a program with these stages keeps its code.
fn scope(cache: Option<&Archive>, mut stages: Vec<Digest>) -> CacheScope {
    stages.sort_unstable();
    let program = runtime::digest(stages);
    cache.map_or_else(|| CacheScope::new(program), |cache| cache.scope(program))
}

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
        let created = create(info, flags);
        let was_cached = created.as_ref().is_ok_and(|pipeline| pipeline.was_cached);
        match created.and_then(|pipeline| allocator.create(pipeline)) {
            Ok(pipeline) => *out = pipeline,
            Err(error) if flags.contains(Flags::EARLY_RETURN_ON_FAILURE) => return outcome.and(Err(error)),
            Err(error) => outcome = outcome.and(Err(error)),
        }
        if let Some(feedback) = info.next() {
            write_feedback(feedback, start, was_cached);
        }
    }
    outcome
}

fn write_feedback(
    feedback: &Valid<vk::PipelineCreationFeedbackCreateInfo>,
    start: Instant,
    was_cached: bool,
) {
    use vk::PipelineCreationFeedbackFlags as Feedback;
    if let Some(whole) = feedback.pipeline_creation_feedback() {
        let duration = start.elapsed().as_nanos() as u64;
        let hit = if was_cached { Feedback::APPLICATION_PIPELINE_CACHE_HIT } else { Feedback::empty() };
        whole.set(vk::PipelineCreationFeedback { flags: Feedback::VALID | hit, duration });
    }
    feedback.pipeline_stage_creation_feedbacks().iter().for_each(|stage| stage.set(Default::default()));
}

pub fn create_graphics_pipelines(
    device: &Device,
    cache: Option<&PipelineCache>,
    infos: &[Valid<vk::GraphicsPipelineCreateInfo>],
    allocator: Allocator,
    out: &mut [vk::Pipeline],
) -> Result {
    let cache = cache.map(PipelineCache::archive);
    create_each(
        infos,
        |info| info.flags,
        allocator,
        out,
        |info, flags| graphics_pipeline(device, cache, info, flags),
    )
}

pub fn create_compute_pipelines(
    device: &Device,
    cache: Option<&PipelineCache>,
    infos: &[Valid<vk::ComputePipelineCreateInfo>],
    allocator: Allocator,
    out: &mut [vk::Pipeline],
) -> Result {
    let cache = cache.map(PipelineCache::archive);
    create_each(
        infos,
        |info| info.flags,
        allocator,
        out,
        |info, flags| {
            let layout = &stage_layout(*info.layout(), flags, info.stage())?;
            let stage = compile_stage(device, cache, info, info.stage(), layout, Stage::new)?;
            compute_pipeline(device, cache, stage, layout)
        },
    )
}

fn compute_pipeline(
    device: &Device,
    cache: Option<&Archive>,
    stage: Stage,
    layout: &shader::Layout,
) -> Result<Pipeline> {
    let scope = scope(cache, vec![stage.digest()]).owned_by(stage.owner());
    let was_cached = !scope.is_empty();
    let program = Arc::new(ComputeProgram::new(&device.host.compiler, stage)?.with_scope(scope));
    // SAFETY: it is given no resources.
    unsafe { program.compile_early(&device.host, None) };
    Ok(Pipeline::new(PipelineKind::Compute(program), LayoutSize::of(layout), was_cached))
}
