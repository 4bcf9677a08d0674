//! Indirect commands layouts: what each sequence in memory holds, and where.

use std::ops::Range;

use shader::PUSH_CONSTANT_BYTES;
use vk::ShaderStageFlags as Stages;

use crate::physical::limits::{MAX_TOKENS, MEMORY_ALIGNMENT};
use crate::prelude::*;
use crate::resource::{requirements, write_requirements};

pub struct CommandsLayout {
    pub stride: u64,
    /// Each with its offset in a sequence. The last is the action.
    pub tokens: Vec<(u64, Token)>,
}

object!(CommandsLayout, vk::IndirectCommandsLayoutEXT, destroy_indirect_commands_layout_ext);

pub enum Token {
    Pipeline(vk::PipelineBindPoint),
    /// One for each stage, from the lowest bit up.
    Shaders(Stages),
    /// Some bytes of the push constants, which are the push data too.
    Constants(Range<usize>),
    SequenceIndex {
        offset: u32,
    },
    /// The type of the indices is a `VkIndexType` or a `DXGI_FORMAT`.
    IndexBuffer {
        is_dxgi: bool,
    },
    VertexBuffer {
        binding: usize,
    },
    Draw(DrawKind),
    /// The address, stride and count of several draws.
    Draws(DrawKind),
    Dispatch,
    TraceRays,
}

#[derive(Clone, Copy)]
pub enum DrawKind {
    Plain,
    Indexed,
    MeshTasks,
}

impl DrawKind {
    /// Of one draw's parameters.
    pub fn bytes(self) -> usize {
        match self {
            Self::Plain => size_of::<vk::DrawIndirectCommand>(),
            Self::Indexed => size_of::<vk::DrawIndexedIndirectCommand>(),
            Self::MeshTasks => size_of::<vk::DrawMeshTasksIndirectCommandEXT>(),
        }
    }
}

fn bind_point(stages: Stages) -> vk::PipelineBindPoint {
    if stages.intersects(Stages::ALL_GRAPHICS | Stages::TASK_EXT | Stages::MESH_EXT) {
        vk::PipelineBindPoint::GRAPHICS
    } else if stages.contains(Stages::COMPUTE) {
        vk::PipelineBindPoint::COMPUTE
    } else {
        vk::PipelineBindPoint::RAY_TRACING_KHR
    }
}

impl Token {
    fn new(token: &Valid<vk::IndirectCommandsLayoutTokenEXT>) -> Result<Self> {
        let no_data = || invalid!("a token of type {} lacks its data", token.ty);
        let constants = || {
            let vk::PushConstantRange { offset, size, .. } =
                token.push_constant().ok_or_else(no_data)?.update_range;
            let bytes = offset as usize..offset as usize + size as usize;
            if bytes.end > PUSH_CONSTANT_BYTES {
                return Err(invalid!(
                    "a token's {size} bytes at offset {offset} are past maxPushConstantsSize"
                ));
            }
            Ok(bytes)
        };
        Ok(match token.ty {
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_EXECUTION_SET_EXT => {
                let set = token.execution_set().ok_or_else(no_data)?;
                match set.ty {
                    vk::INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT => {
                        Self::Pipeline(bind_point(set.shader_stages))
                    }
                    _ => Self::Shaders(set.shader_stages),
                }
            }
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT
            | vk::INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_EXT => Self::Constants(constants()?),
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_SEQUENCE_INDEX_EXT
            | vk::INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_SEQUENCE_INDEX_EXT => {
                Self::SequenceIndex { offset: constants()?.start as u32 }
            }
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_INDEX_BUFFER_EXT => {
                let mode = token.index_buffer().ok_or_else(no_data)?.mode;
                Self::IndexBuffer { is_dxgi: mode == vk::INDIRECT_COMMANDS_INPUT_MODE_DXGI_INDEX_BUFFER_EXT }
            }
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_VERTEX_BUFFER_EXT => Self::VertexBuffer {
                binding: token.vertex_buffer().ok_or_else(no_data)?.vertex_binding_unit as usize,
            },
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_EXT => Self::Draw(DrawKind::Plain),
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_COUNT_EXT => Self::Draws(DrawKind::Plain),
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_INDEXED_EXT => Self::Draw(DrawKind::Indexed),
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_INDEXED_COUNT_EXT => Self::Draws(DrawKind::Indexed),
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_MESH_TASKS_EXT => Self::Draw(DrawKind::MeshTasks),
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_MESH_TASKS_COUNT_EXT => Self::Draws(DrawKind::MeshTasks),
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_EXT => Self::Dispatch,
            vk::INDIRECT_COMMANDS_TOKEN_TYPE_TRACE_RAYS2_EXT => Self::TraceRays,
            other => return Err(invalid!("tokens of type {other} are not supported")),
        })
    }
}

/// Push constants lie alike under every pipeline layout, so it does not matter how that is given.
pub fn create_indirect_commands_layout_ext(
    info: &Valid<vk::IndirectCommandsLayoutCreateInfoEXT>,
    allocator: Allocator,
) -> Result<vk::IndirectCommandsLayoutEXT> {
    if info.token_count > MAX_TOKENS {
        return Err(invalid!(
            "{} tokens are over maxIndirectCommandsTokenCount ({MAX_TOKENS})",
            info.token_count
        ));
    }
    let tokens = info.tokens().iter().map(|token| Ok((token.offset.into(), Token::new(token)?)));
    allocator.create(CommandsLayout {
        stride: info.indirect_stride.into(),
        tokens: tokens.collect::<Result<_>>()?,
    })
}

/// Commands are generated in the driver's own memory, so there is no buffer to preprocess into.
pub fn get_generated_commands_memory_requirements_ext(
    _: &Valid<vk::GeneratedCommandsMemoryRequirementsInfoEXT>,
    out: &mut Valid<vk::MemoryRequirements2>,
) {
    write_requirements(requirements(0, MEMORY_ALIGNMENT), out);
}
