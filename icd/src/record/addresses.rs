//! The commands that name memory by its device address. Each finds its spans, and then is the command that names a
//! buffer. The flags of a range tell a GPU what kind of memory it is, and here all kinds are alike.

use super::CommandBuffer;
use super::dispatch::dispatch;
use super::draw::{draw_indirect, draw_mesh_tasks};
use super::list::{Command, Groups, Indirect};
use super::note::Note;
use crate::checking::is_checking;
use crate::prelude::*;
use crate::resource::transfer::{self, Place, Rows, Sink, Transfer};
use crate::resource::{TRANSFER_BUFFERS, address_range, strided_range};
use crate::sync::QueryPool;

type AddressRange = Valid<vk::DeviceAddressRangeKHR>;
type FeedbackRange = Valid<vk::BindTransformFeedbackBuffer2InfoEXT>;

impl CommandBuffer {
    /// A range that is not valid fails the recording.
    pub(super) fn span(&mut self, found: Result<Span>) -> Span {
        found.map_err(|error| self.fail(error)).unwrap_or_default()
    }

    fn range(&mut self, range: &AddressRange) -> Span {
        self.span(address_range(range))
    }

    /// The spans of as many ranges as there are streams.
    fn feedback_ranges(&mut self, infos: &[FeedbackRange]) -> impl Iterator<Item = Span> + use<> {
        let spans: [_; rasterizer::MAX_STREAMS] =
            std::array::from_fn(|index| Some(self.range(infos.get(index)?.address_range())));
        spans.into_iter().flatten()
    }

    /// A range that is too short for its copy runs on to the end of its buffer, but not in checked mode.
    fn copy_rows(
        &mut self,
        region: &Valid<vk::DeviceMemoryImageCopyKHR>,
        copy: impl Fn(Rows, Sink) -> Result,
    ) {
        let stated = self.range(region.address_range());
        let (row_length, image_height) = (region.address_row_length, region.address_image_height);
        let mut attempt = |memory| copy(Rows { memory, row_length, image_height }, &mut self.sink());
        let outcome = attempt(stated).or_else(|error| {
            TRANSFER_BUFFERS.rest_at(stated.address()).filter(|_| !is_checking()).map_or(Err(error), attempt)
        });
        self.check(outcome);
    }
}

pub fn cmd_bind_index_buffer3_khr(cmd: &mut CommandBuffer, info: &Valid<vk::BindIndexBuffer3InfoKHR>) {
    let range = cmd.range(info.address_range());
    cmd.state.graphics.bind_indices(range, info.index_type);
}

pub fn cmd_bind_vertex_buffers3_khr(
    cmd: &mut CommandBuffer,
    first: u32,
    infos: &[Valid<vk::BindVertexBuffer3InfoKHR>],
) {
    for (binding, info) in (first as usize..).zip(infos) {
        let range = cmd.span(strided_range(info.address_range()));
        let stride = (info.set_stride != vk::FALSE).then_some(info.address_range.stride as u32);
        cmd.state.graphics.bind_vertices(binding..binding + 1, [range].into_iter(), stride.into_iter());
    }
}

/// Defines an indirect draw and its version that reads the count from memory, given the function that records them.
macro_rules! indirect_draws {
    ($($plain:ident, $counted:ident: $draw:ident($($argument:expr),*);)*) => {$(
        pub fn $plain(cmd: &mut CommandBuffer, info: &Valid<vk::DrawIndirect2InfoKHR>) {
            let commands = cmd.span(strided_range(info.address_range()));
            $draw(cmd, $($argument,)* commands, None, info.draw_count, info.address_range.stride as u32);
        }

        pub fn $counted(cmd: &mut CommandBuffer, info: &Valid<vk::DrawIndirectCount2InfoKHR>) {
            let commands = cmd.span(strided_range(info.address_range()));
            let count = Some(cmd.range(info.count_address_range()));
            $draw(cmd, $($argument,)* commands, count, info.max_draw_count, info.address_range.stride as u32);
        }
    )*};
}

indirect_draws! {
    cmd_draw_indirect2_khr, cmd_draw_indirect_count2_khr: draw_indirect(false);
    cmd_draw_indexed_indirect2_khr, cmd_draw_indexed_indirect_count2_khr: draw_indirect(true);
    cmd_draw_mesh_tasks_indirect2_ext, cmd_draw_mesh_tasks_indirect_count2_ext: draw_mesh_tasks();
}

pub fn cmd_dispatch_indirect2_khr(cmd: &mut CommandBuffer, info: &Valid<vk::DispatchIndirect2InfoKHR>) {
    let parameters = cmd.range(info.address_range());
    dispatch(cmd, [0; 3], Groups::Indirect(parameters));
}

pub fn cmd_begin_conditional_rendering2_ext(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::ConditionalRenderingBeginInfo2EXT>,
) {
    let inverted = info.flags.contains(vk::ConditionalRenderingFlagsEXT::INVERTED);
    let word = cmd.range(info.address_range());
    cmd.push(Command::BeginCondition { word, inverted });
}

pub fn cmd_bind_transform_feedback_buffers2_ext(
    cmd: &mut CommandBuffer,
    first: u32,
    infos: &[FeedbackRange],
) {
    let ranges = cmd.feedback_ranges(infos);
    cmd.state.graphics.bind_feedback(first, ranges);
}

pub fn cmd_begin_transform_feedback2_ext(cmd: &mut CommandBuffer, first: u32, counters: &[FeedbackRange]) {
    let counters = cmd.feedback_ranges(counters);
    let entry = cmd.feedback(first, counters);
    cmd.push(Command::BeginFeedback(entry));
}

pub fn cmd_end_transform_feedback2_ext(cmd: &mut CommandBuffer, first: u32, counters: &[FeedbackRange]) {
    let counters = cmd.feedback_ranges(counters);
    let entry = cmd.feedback(first, counters);
    cmd.push(Command::EndFeedback(entry));
}

pub fn cmd_draw_indirect_byte_count2_ext(
    cmd: &mut CommandBuffer,
    instance_count: u32,
    first_instance: u32,
    counter: &FeedbackRange,
    offset: u32,
    stride: u32,
) {
    let counter = cmd.range(counter.address_range());
    let indirect = Indirect::ByteCount { counter, offset, stride, instance_count, first_instance };
    cmd.draw_with(|state| Command::DrawIndirect(state, indirect));
}

pub fn cmd_copy_memory_khr(cmd: &mut CommandBuffer, info: Option<&Valid<vk::CopyDeviceMemoryInfoKHR>>) {
    cmd.name_transfers("vkCmdCopyMemoryKHR");
    for region in info.iter().flat_map(|info| info.regions()) {
        let (source, destination) = (cmd.range(region.src_range()), cmd.range(region.dst_range()));
        cmd.list.transfer(Transfer::Bytes { source, destination });
    }
}

pub fn cmd_copy_memory_to_image_khr(
    cmd: &mut CommandBuffer,
    info: Option<&Valid<vk::CopyDeviceMemoryImageInfoKHR>>,
) {
    cmd.name_transfers("vkCmdCopyMemoryToImageKHR");
    let Some(info) = info else { return };
    for region in info.regions() {
        let to = Place::new(info.image().get(), region.image_subresource, region.image_offset);
        cmd.copy_rows(region, |rows, sink| transfer::upload(rows, to, region.image_extent, sink));
    }
}

pub fn cmd_copy_image_to_memory_khr(
    cmd: &mut CommandBuffer,
    info: Option<&Valid<vk::CopyDeviceMemoryImageInfoKHR>>,
) {
    cmd.name_transfers("vkCmdCopyImageToMemoryKHR");
    let Some(info) = info else { return };
    for region in info.regions() {
        let from = Place::new(info.image().get(), region.image_subresource, region.image_offset);
        cmd.copy_rows(region, |rows, sink| transfer::download(from, rows, region.image_extent, sink));
    }
}

pub fn cmd_update_memory_khr(
    cmd: &mut CommandBuffer,
    range: &AddressRange,
    _: vk::AddressCommandFlagsKHR,
    data: &[u8],
) {
    cmd.note(|| Note::Transfers { name: "vkCmdUpdateMemoryKHR", is_update: true });
    let (source, destination) = (cmd.list.arena.store(data), cmd.range(range));
    cmd.list.transfer(Transfer::Bytes { source, destination });
}

pub fn cmd_fill_memory_khr(
    cmd: &mut CommandBuffer,
    range: &AddressRange,
    _: vk::AddressCommandFlagsKHR,
    word: u32,
) {
    cmd.name_transfers("vkCmdFillMemoryKHR");
    let destination = cmd.range(range);
    cmd.list.transfer(Transfer::Fill { destination, word });
}

pub fn cmd_copy_query_pool_results_to_memory_khr(
    cmd: &mut CommandBuffer,
    pool: Ref<QueryPool>,
    first: u32,
    count: u32,
    range: &Valid<vk::StridedDeviceAddressRangeKHR>,
    _: vk::AddressCommandFlagsKHR,
    flags: vk::QueryResultFlags,
) {
    let out = cmd.span(strided_range(range));
    cmd.push(Command::CopyQueries { pool, queries: first..first + count, out, stride: range.stride, flags });
}

pub fn cmd_write_marker_to_memory_amd(cmd: &mut CommandBuffer, info: &Valid<vk::MemoryMarkerInfoAMD>) {
    let place = cmd.range(info.dst_range());
    cmd.write_marker(place, info.marker);
}
