//! Draws, the buffers that they read and write, and the snapshots of state that they share.

use generated::ffi::Strided;
use rasterizer::{
    Draw, FeedbackBuffer, IndexBuffer, IndexType, MAX_STREAMS, MAX_VERTEX_INPUTS, Program, VertexBuffer,
};

use super::array::Slice;
use super::list::{Command, CommandList, DrawState, Feedback, Indirect};
use super::{BindPoint, CommandBuffer};
use crate::pipeline::state::{GraphicsState, overwrite};
use crate::pipeline::{GraphicsPipeline, Pipeline, PipelineKind, translate};
use crate::prelude::*;
use crate::resource::{Buffer, buffer_range};

/// Programs tend to cycle through a few states, and the rasterizer knows a state by its address.
const REUSED_STATES: usize = 8;

/// What draws use. Each snapshot is `None` once what it was taken of has changed.
#[derive(Clone, Default)]
pub(super) struct Graphics {
    pipeline: Option<(Ref<Pipeline>, Ref<Program>)>,
    values: GraphicsState,
    /// Holds the values that a pipeline covers while a snapshot is taken.
    aside: GraphicsState,
    vertex_buffers: [Span; MAX_VERTEX_INPUTS],
    bound_vertex_buffers: usize,
    index_buffer: IndexBuffer,
    feedback_buffers: [FeedbackBuffer; MAX_STREAMS],
    state_snapshot: Option<u32>,
    viewport_snapshot: Option<Slice>,
    vertex_snapshot: Option<Slice>,
}

impl Graphics {
    pub fn bind(&mut self, pipeline: Ref<Pipeline>, graphics: &GraphicsPipeline) {
        graphics.state.apply(&mut self.values);
        self.forget_snapshots();
        let program = pipeline.try_map(|pipeline| match &pipeline.kind {
            PipelineKind::Graphics(graphics) => graphics.program.as_ref(),
            _ => None,
        });
        self.pipeline = program.map(|program| (pipeline, program));
    }

    /// Leaves no index into the list.
    #[inline]
    pub fn forget_snapshots(&mut self) {
        (self.state_snapshot, self.viewport_snapshot, self.vertex_snapshot) = (None, None, None);
    }

    /// There may be fewer strides than ranges.
    #[inline]
    pub fn bind_vertices(
        &mut self,
        bindings: std::ops::Range<usize>,
        ranges: impl Iterator<Item = Span>,
        strides: impl Iterator<Item = u32>,
    ) {
        overwrite(&mut self.vertex_buffers, bindings.start, ranges);
        overwrite(self.change_strides(), bindings.start, strides);
        self.bound_vertex_buffers = bindings.end.clamp(self.bound_vertex_buffers, MAX_VERTEX_INPUTS);
    }

    #[inline]
    pub fn bind_indices(&mut self, range: Span, ty: vk::IndexType) {
        let index_type = match ty {
            vk::IndexType::UINT8_KHR => IndexType::U8,
            vk::IndexType::UINT16 => IndexType::U16,
            _ => IndexType::U32,
        };
        self.index_buffer = IndexBuffer { memory: range.into(), index_type, ..IndexBuffer::default() };
    }

    pub fn bind_feedback(&mut self, first: u32, ranges: impl Iterator<Item = Span>) {
        let bindings = self.feedback_buffers.iter_mut().skip(first as usize);
        bindings.zip(ranges).for_each(|(out, span)| out.memory = span.into());
    }

    pub fn change_state(&mut self) -> &mut GraphicsState {
        self.state_snapshot = None;
        &mut self.values
    }

    pub fn change_viewports(&mut self) -> &mut GraphicsState {
        self.viewport_snapshot = None;
        &mut self.values
    }

    pub fn change_strides(&mut self) -> &mut [u32] {
        self.vertex_snapshot = None;
        &mut self.values.strides
    }

    fn snapshot_state(
        &mut self,
        pipeline: &GraphicsPipeline,
        list: &mut CommandList,
        unrestricted_depth: bool,
    ) -> u32 {
        let index = pipeline.state.for_draw(&mut self.values, &mut self.aside, |values| {
            let GraphicsState { draw: ref mut state, depth_clip, is_stream_set, .. } = *values;
            let own = &mut state.rasterization;
            own.depth_clip = depth_clip.unwrap_or(!own.depth_clamp);
            own.unrestricted_depth = unrestricted_depth;
            let stream = own.stream;
            if stream != 0 && !is_stream_set && pipeline.ignores_stream() {
                own.stream = 0;
            }
            let mut recent = (0..list.states.len()).rev().take(REUSED_STATES);
            let known = recent.find(|&index| list.states[index] == *state);
            let index = known.unwrap_or_else(|| list.states.push(state.clone()));
            state.rasterization.stream = stream;
            index
        });
        *self.state_snapshot.insert(index as u32)
    }

    fn snapshot_viewports(&mut self, list: &mut CommandList) -> Slice {
        let GraphicsState { viewports, scissors, viewport_count, .. } = &self.values;
        let viewports =
            (0..*viewport_count).map(|index| translate::viewport(viewports[index], scissors[index]));
        *self.viewport_snapshot.insert(list.viewports.append(viewports))
    }

    fn snapshot_vertex_buffers(&mut self, list: &mut CommandList) -> Slice {
        let bound = self.vertex_buffers[..self.bound_vertex_buffers].iter().zip(self.values.strides);
        let buffers = bound.map(|(&span, stride)| VertexBuffer { memory: span.into(), stride });
        *self.vertex_snapshot.insert(list.vertex_buffers.append(buffers))
    }
}

impl CommandBuffer {
    #[inline]
    pub(super) fn draw_with(&mut self, command: impl FnOnce(DrawState) -> Command) {
        self.bind_shaders();
        let Some((pipeline, program)) = self.state.graphics.pipeline.filter(|_| self.state.in_pass) else {
            return self.fail(invalid!("a draw needs a graphics pipeline and a render pass"));
        };
        let PipelineKind::Graphics(bound) = &pipeline.kind else { unreachable!("it has a program") };
        let resources = self.resources(BindPoint::Graphics, pipeline);
        let (graphics, list) = (&mut self.state.graphics, &mut self.list);
        let state = graphics
            .state_snapshot
            .unwrap_or_else(|| graphics.snapshot_state(bound, list, self.unrestricted_depth));
        let viewports = graphics.viewport_snapshot.unwrap_or_else(|| graphics.snapshot_viewports(list));
        let vertex_buffers =
            graphics.vertex_snapshot.unwrap_or_else(|| graphics.snapshot_vertex_buffers(list));
        self.compile_early(&pipeline, &resources, Some(state));
        self.push(command(DrawState { program, state, viewports, vertex_buffers, resources }));
        if bound.prints {
            // Draws run together unless they are kept apart, and their lines would be sorted together.
            self.push(Command::Barrier);
        }
    }

    fn draw(&mut self, draw: Draw) {
        let index = self.list.commands.len();
        self.draw_with(|state| Command::Draw(state, draw));
        if matches!(self.list.commands.get(index), Some(Command::Draw(..))) {
            self.list.note_draw(index);
        }
    }

    fn indices(&self) -> Option<IndexBuffer> {
        Some(self.state.graphics.index_buffer)
    }

    /// Returns the index of the entry in the list.
    pub(super) fn feedback(&mut self, first: u32, ranges: impl Iterator<Item = Span>) -> usize {
        let mut counters = [Span::default(); MAX_STREAMS];
        overwrite(&mut counters, first as usize, ranges);
        self.list.feedback.push(Feedback { buffers: self.state.graphics.feedback_buffers, counters })
    }
}

/// The ranges of several buffers, whose sizes are optional.
fn ranges(buffers: &[Valid<vk::Buffer>], offsets: &[u64], sizes: &[u64]) -> impl Iterator<Item = Span> {
    let sizes = sizes.iter().copied().chain(std::iter::repeat(vk::WHOLE_SIZE));
    buffers
        .iter()
        .zip(offsets)
        .zip(sizes)
        .map(|((&buffer, &offset), size)| buffer_range(buffer, offset, size))
}

/// The counters of transform feedback, whose offsets are optional.
fn counters(buffers: &[Valid<vk::Buffer>], offsets: &[u64]) -> impl Iterator<Item = Span> {
    let offsets = offsets.iter().copied().chain(std::iter::repeat(0));
    buffers.iter().zip(offsets).map(|(&buffer, offset)| buffer_range(buffer, offset, 4))
}

pub fn cmd_bind_vertex_buffers(
    cmd: &mut CommandBuffer,
    first: u32,
    buffers: &[Valid<vk::Buffer>],
    offsets: &[u64],
) {
    cmd_bind_vertex_buffers2(cmd, first, buffers, offsets, &[], &[]);
}

pub fn cmd_bind_vertex_buffers2(
    cmd: &mut CommandBuffer,
    first: u32,
    buffers: &[Valid<vk::Buffer>],
    offsets: &[u64],
    sizes: &[u64],
    strides: &[u64],
) {
    let (bindings, strides) =
        (first as usize..first as usize + buffers.len(), strides.iter().map(|&stride| stride as u32));
    cmd.state.graphics.bind_vertices(bindings, ranges(buffers, offsets, sizes), strides);
}

pub fn cmd_bind_index_buffer(
    cmd: &mut CommandBuffer,
    buffer: Valid<vk::Buffer>,
    offset: u64,
    ty: vk::IndexType,
) {
    cmd_bind_index_buffer2(cmd, buffer, offset, vk::WHOLE_SIZE, ty);
}

pub fn cmd_bind_index_buffer2(
    cmd: &mut CommandBuffer,
    buffer: Valid<vk::Buffer>,
    offset: u64,
    size: u64,
    ty: vk::IndexType,
) {
    cmd.state.graphics.bind_indices(buffer_range(buffer, offset, size), ty);
}

/// It lasts until an index buffer is bound.
pub fn cmd_set_primitive_restart_index_ext(cmd: &mut CommandBuffer, index: u32) {
    cmd.state.graphics.index_buffer.restart_index = index;
}

pub fn cmd_draw(cmd: &mut CommandBuffer, count: u32, instance_count: u32, first: u32, first_instance: u32) {
    cmd.draw(Draw { count, first, instance_count, first_instance, ..Draw::default() });
}

pub fn cmd_draw_indexed(
    cmd: &mut CommandBuffer,
    count: u32,
    instance_count: u32,
    first: u32,
    vertex_offset: i32,
    first_instance: u32,
) {
    cmd.draw(Draw {
        indices: cmd.indices(),
        count,
        first,
        vertex_offset,
        instance_count,
        first_instance,
        draw_index: 0,
    });
}

pub fn cmd_draw_multi_ext(
    cmd: &mut CommandBuffer,
    draws: Strided<vk::MultiDrawInfoEXT>,
    instance_count: u32,
    first_instance: u32,
) {
    for (draw_index, vk::MultiDrawInfoEXT { first_vertex: first, vertex_count: count }) in (0..).zip(draws) {
        cmd.draw(Draw { count, first, instance_count, first_instance, draw_index, ..Draw::default() });
    }
}

pub fn cmd_draw_multi_indexed_ext(
    cmd: &mut CommandBuffer,
    draws: Strided<vk::MultiDrawIndexedInfoEXT>,
    instance_count: u32,
    first_instance: u32,
    shared_offset: Option<&i32>,
) {
    for (draw_index, draw) in (0..).zip(draws) {
        let (count, first) = (draw.index_count, draw.first_index);
        let vertex_offset = shared_offset.copied().unwrap_or(draw.vertex_offset);
        cmd.draw(Draw {
            indices: cmd.indices(),
            count,
            first,
            vertex_offset,
            instance_count,
            first_instance,
            draw_index,
        });
    }
}

pub(super) fn draw_indirect(
    cmd: &mut CommandBuffer,
    indexed: bool,
    commands: Span,
    count: Option<Span>,
    max_count: u32,
    stride: u32,
) {
    let indices = cmd.indices().filter(|_| indexed);
    let indirect = Indirect::Commands { commands, stride, count, max_count, indices };
    cmd.draw_with(|state| Command::DrawIndirect(state, indirect));
}

/// Defines an indirect draw, and its version that reads the count from a buffer.
macro_rules! indirect_draws {
    ($($plain:ident, $counted:ident: $indexed:literal;)*) => {$(
        pub fn $plain(cmd: &mut CommandBuffer, buffer: &Buffer, offset: u64, count: u32, stride: u32) {
            draw_indirect(cmd, $indexed, buffer.span.skip(offset), None, count, stride);
        }

        pub fn $counted(
            cmd: &mut CommandBuffer, buffer: &Buffer, offset: u64,
            count: &Buffer, count_offset: u64, max_count: u32, stride: u32,
        ) {
            let count = Some(count.span.skip(count_offset));
            draw_indirect(cmd, $indexed, buffer.span.skip(offset), count, max_count, stride);
        }
    )*};
}

indirect_draws! {
    cmd_draw_indirect, cmd_draw_indirect_count: false;
    cmd_draw_indexed_indirect, cmd_draw_indexed_indirect_count: true;
}

pub(super) fn draw_mesh_tasks(
    cmd: &mut CommandBuffer,
    commands: Span,
    count: Option<Span>,
    max_count: u32,
    stride: u32,
) {
    cmd.draw_with(|state| {
        Command::DrawIndirect(state, Indirect::MeshTasks { commands, stride, count, max_count })
    });
}

pub fn cmd_draw_mesh_tasks_ext(cmd: &mut CommandBuffer, x: u32, y: u32, z: u32) {
    let grid = cmd.list.arena.store(bytemuck::bytes_of(&[x, y, z]));
    draw_mesh_tasks(cmd, grid, None, 1, 0);
}

pub fn cmd_draw_mesh_tasks_indirect_ext(
    cmd: &mut CommandBuffer,
    buffer: &Buffer,
    offset: u64,
    count: u32,
    stride: u32,
) {
    draw_mesh_tasks(cmd, buffer.span.skip(offset), None, count, stride);
}

pub fn cmd_draw_mesh_tasks_indirect_count_ext(
    cmd: &mut CommandBuffer,
    buffer: &Buffer,
    offset: u64,
    count: &Buffer,
    count_offset: u64,
    max_count: u32,
    stride: u32,
) {
    draw_mesh_tasks(cmd, buffer.span.skip(offset), Some(count.span.skip(count_offset)), max_count, stride);
}

pub fn cmd_draw_indirect_byte_count_ext(
    cmd: &mut CommandBuffer,
    instance_count: u32,
    first_instance: u32,
    buffer: &Buffer,
    buffer_offset: u64,
    offset: u32,
    stride: u32,
) {
    let indirect = Indirect::ByteCount {
        counter: buffer.span.skip(buffer_offset),
        offset,
        stride,
        instance_count,
        first_instance,
    };
    cmd.draw_with(|state| Command::DrawIndirect(state, indirect));
}

pub fn cmd_bind_transform_feedback_buffers_ext(
    cmd: &mut CommandBuffer,
    first: u32,
    buffers: &[Valid<vk::Buffer>],
    offsets: &[u64],
    sizes: &[u64],
) {
    cmd.state.graphics.bind_feedback(first, ranges(buffers, offsets, sizes));
}

pub fn cmd_begin_transform_feedback_ext(
    cmd: &mut CommandBuffer,
    first: u32,
    buffers: &[Valid<vk::Buffer>],
    offsets: &[u64],
) {
    let entry = cmd.feedback(first, counters(buffers, offsets));
    cmd.push(Command::BeginFeedback(entry));
}

pub fn cmd_end_transform_feedback_ext(
    cmd: &mut CommandBuffer,
    first: u32,
    buffers: &[Valid<vk::Buffer>],
    offsets: &[u64],
) {
    let entry = cmd.feedback(first, counters(buffers, offsets));
    cmd.push(Command::EndFeedback(entry));
}

pub fn cmd_begin_conditional_rendering_ext(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::ConditionalRenderingBeginInfoEXT>,
) {
    let inverted = info.flags.contains(vk::ConditionalRenderingFlagsEXT::INVERTED);
    cmd.push(Command::BeginCondition { word: buffer_range(*info.buffer(), info.offset, 4), inverted });
}

pub fn cmd_end_conditional_rendering_ext(cmd: &mut CommandBuffer) {
    cmd.push(Command::EndCondition);
}
