//! Graphics pipelines and their libraries. A whole pipeline is a library that has every part.

use std::sync::Arc;

use rasterizer::{AttachmentFormats, Linking, Program, Scopes, Stages};
use runtime::{Archive, CacheScope};
use shader::{Stage, StageKind};
use texel::Aspect;
use vk::{GraphicsPipelineLibraryFlagsEXT as Part, PipelineCreateFlags2 as Flags};

use super::state::{Source, StaticState};
use super::{Pipeline, PipelineKind, compile_stage, scope, stage_kind, static_state};
use crate::descriptor::{LayoutSize, stage_layout};
use crate::device::Device;
use crate::physical::known_format;
use crate::prelude::*;

const ALL_PARTS: Part = Part::from_raw(0b1111);

#[derive(Default)]
pub struct GraphicsPipeline {
    parts: Part,
    pub state: StaticState,
    /// A stage calls `debugPrintfEXT`.
    pub prints: bool,
    pub stages: Vec<(StageKind, Arc<Stage>)>,
    pub formats: AttachmentFormats,
    /// A library has none.
    pub program: Option<Program>,
}

impl GraphicsPipeline {
    /// Only a geometry shader needs a dynamic rasterization stream to be set.
    pub fn ignores_stream(&self) -> bool {
        self.state.has_dynamic_stream && self.stages.iter().all(|(kind, _)| *kind != StageKind::Geometry)
    }

    fn link(&self, scopes: Scopes, linking: Linking) -> Result<Program> {
        let stage =
            |wanted| self.stages.iter().find(|(kind, _)| *kind == wanted).map(|(_, stage)| stage.clone());
        Ok(Program::new(
            Stages {
                task: stage(StageKind::Task),
                vertex: stage(StageKind::Vertex)
                    .or_else(|| stage(StageKind::Mesh))
                    .ok_or_else(|| invalid!("the pipeline has no vertex or mesh stage"))?,
                control: stage(StageKind::TessellationControl),
                evaluation: stage(StageKind::TessellationEvaluation),
                geometry: stage(StageKind::Geometry),
                fragment: stage(StageKind::Fragment),
            },
            &|stage| match stage {
                Some(stage) => scopes(Some(stage)).owned_by(stage.owner()),
                None => scopes(None),
            },
            linking,
        )?)
    }
}

fn own_scope(cache: Option<&Archive>, stage: Option<&Stage>) -> CacheScope {
    scope(cache, stage.iter().map(|stage| stage.digest()).collect())
}

/// The pipeline of some shader objects.
pub(super) fn shader_pipeline(stages: impl Iterator<Item = (Arc<Stage>, LayoutSize)>) -> Result<Pipeline> {
    let state = StaticState::without_commands();
    let mut pipeline = GraphicsPipeline { parts: ALL_PARTS, state, ..Default::default() };
    let mut layout_size = LayoutSize::default();
    for (stage, size) in stages {
        layout_size.include(size);
        pipeline.prints |= stage.declarations().sites.prints();
        pipeline.stages.push((stage.declarations().kind, stage));
    }
    pipeline.program = Some(pipeline.link(&|stage| own_scope(None, stage), Linking::Optimised)?);
    let kind = PipelineKind::Graphics(Box::new(pipeline));
    Ok(Pipeline::new(kind, layout_size, false))
}

fn attachment_formats(info: &Valid<vk::GraphicsPipelineCreateInfo>) -> AttachmentFormats {
    let formats = |colors: &dyn Fn(usize) -> Option<vk::Format>, depth, stencil| AttachmentFormats {
        colors: std::array::from_fn(|index| known_format(colors(index)?)),
        depth: known_format(depth)
            .filter(|format| format.has_depth())
            .map(|f| f.aspect_format(Aspect::Depth)),
        stencil: known_format(stencil)
            .filter(|format| format.has_stencil())
            .map(|f| f.aspect_format(Aspect::Stencil)),
    };
    if let Some(pass) = info.render_pass().try_get() {
        let Some(subpass) = pass.subpasses.get(info.subpass as usize) else { return Default::default() };
        let format = |used: Option<usize>| Some(pass.attachments[used?].format);
        let depth_stencil = format(subpass.depth_stencil).unwrap_or_default();
        return formats(&|index| format(*subpass.colors.get(index)?), depth_stencil, depth_stencil);
    }
    let Some(named) = info.next::<vk::PipelineRenderingCreateInfo>() else { return Default::default() };
    let color = |index: usize| named.color_attachment_formats().get(index).copied();
    formats(&color, named.depth_attachment_format, named.stencil_attachment_format)
}

pub fn graphics_pipeline(
    device: &Device,
    cache: Option<&Archive>,
    info: &Valid<vk::GraphicsPipelineCreateInfo>,
    flags: Flags,
) -> Result<Pipeline> {
    let libraries = info.next::<vk::PipelineLibraryCreateInfoKHR>().map_or(&[][..], |list| list.libraries());
    let is_library = flags.contains(Flags::LIBRARY);
    let own_parts = match info.next::<vk::GraphicsPipelineLibraryCreateInfoEXT>() {
        Some(library) => library.flags,
        None if is_library || !libraries.is_empty() => Part::empty(),
        None => ALL_PARTS,
    };

    let (mut pipeline, mut layout_size) = (GraphicsPipeline::default(), LayoutSize::default());
    for library in libraries.iter().map(|library| library.get()) {
        if let PipelineKind::Graphics(graphics) = &library.kind {
            pipeline.state.merge(&graphics.state);
            pipeline.stages.extend_from_slice(&graphics.stages);
            if graphics.parts.contains(Part::FRAGMENT_OUTPUT_INTERFACE) {
                pipeline.formats = graphics.formats;
            }
            pipeline.parts |= graphics.parts;
            layout_size.include(library.layout_size);
        }
    }
    let discards = pipeline.state.values.draw.rasterization.discard;
    // A pipeline with a mesh shader has no vertex input, and its pointers to that may dangle.
    let has_mesh = pipeline.stages.iter().any(|(kind, _)| *kind == StageKind::Mesh)
        || own_parts.contains(Part::PRE_RASTERIZATION_SHADERS)
            && info.stages().iter().any(|stage| stage.stage == vk::ShaderStageFlags::MESH_EXT);
    let read_parts = if has_mesh { own_parts & !Part::VERTEX_INPUT_INTERFACE } else { own_parts };
    pipeline.state.merge(&static_state::read(info, read_parts, discards)?);
    // Libraries may have brought state that the whole has no use for.
    let discards = pipeline.state.values.draw.rasterization.discard;
    pipeline.state.leave_out(|source| match source {
        Source::VertexInput => has_mesh,
        Source::DepthStencil | Source::Multisample | Source::Color => discards,
        _ => false,
    });
    pipeline.parts |= own_parts;
    if own_parts.contains(Part::FRAGMENT_OUTPUT_INTERFACE) && !discards {
        pipeline.formats = attachment_formats(info);
    }

    let has_stages = own_parts.intersects(Part::PRE_RASTERIZATION_SHADERS | Part::FRAGMENT_SHADER);
    for stage in if has_stages { info.stages() } else { &[] } {
        let kind = stage_kind(stage.stage)?;
        let part =
            if kind == StageKind::Fragment { Part::FRAGMENT_SHADER } else { Part::PRE_RASTERIZATION_SHADERS };
        if own_parts.contains(part) {
            let layout = stage_layout(*info.layout(), flags, stage)?;
            let stage = compile_stage(device, cache, info, stage, &layout, |compiler, source| {
                if flags.contains(Flags::VIEW_INDEX_FROM_DEVICE_INDEX) {
                    Stage::new(compiler, source)?.with_device_index_as_view().map(Arc::new)
                } else {
                    device.stages.get(compiler, source)
                }
            })?;
            pipeline.stages.push((kind, stage));
            layout_size.include(LayoutSize::of(&layout));
        }
    }
    pipeline.prints = pipeline.stages.iter().any(|(_, stage)| stage.declarations().sites.prints());
    let mut was_cached = false;
    if !is_library {
        let stages = || pipeline.stages.iter().map(|(_, stage)| &**stage);
        let program = if !libraries.is_empty() && !flags.contains(Flags::LINK_TIME_OPTIMIZATION_EXT) {
            was_cached = stages().all(|stage| !own_scope(cache, Some(stage)).is_empty());
            pipeline.link(&|stage| own_scope(cache, stage), Linking::Unlinked)
        } else {
            let whole = scope(cache, stages().map(Stage::digest).collect());
            was_cached = !whole.is_empty();
            pipeline.link(&|_| whole.clone(), Linking::Optimised)
        };
        pipeline.program = Some(program?);
    }
    Ok(Pipeline::new(PipelineKind::Graphics(Box::new(pipeline)), layout_size, was_cached))
}
