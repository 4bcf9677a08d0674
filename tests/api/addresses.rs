//! The commands that name memory by its device address.

use vk::PrimitiveTopology as Topology;

use crate::feedback::{NUMBERED, Recorder, UNTOUCHED};
use crate::harness::*;

fn gpu() -> Gpu {
    without_validation("the layer is older than the extension");
    Gpu::new()
}

/// Some of a buffer's words.
fn words(buffer: Buffer, first: u64, count: u64) -> vk::DeviceAddressRangeKHR {
    vk::DeviceAddressRangeKHR { address: buffer.address() + 4 * first, size: 4 * count }
}

fn strided(range: vk::DeviceAddressRangeKHR, stride: u64) -> vk::StridedDeviceAddressRangeKHR {
    vk::StridedDeviceAddressRangeKHR { address: range.address, size: range.size, stride }
}

#[test]
fn memory_is_filled_updated_copied_and_marked() {
    let gpu = gpu();
    let (source, out) = (gpu.buffer(&[1u32, 2, 3, 4]), gpu.zeros::<u32>(12));
    // A destination may be longer than its source.
    let regions = [(words(source, 1, 2), words(out, 6, 3)), (words(source, 0, 1), words(out, 9, 1))]
        .map(|(src_range, dst_range)| vk::DeviceMemoryCopyKHR { src_range, dst_range, ..Default::default() });
    let copy =
        vk::CopyDeviceMemoryInfoKHR { region_count: 2, p_regions: regions.as_ptr(), ..Default::default() };
    let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
    let marker =
        vk::MemoryMarkerInfoAMD { stage, dst_range: words(out, 11, 1), marker: 99, ..Default::default() };
    gpu.run(|cmd| {
        newer!(gpu.vkCmdFillMemoryKHR(*cmd, &words(out, 1, 2), 0, 7));
        newer!(gpu.vkCmdUpdateMemoryKHR(*cmd, &words(out, 3, 3), 0, 8u64, &[8u32, 9]));
        newer!(gpu.vkCmdCopyMemoryKHR(*cmd, &copy));
        newer!(gpu.vkCmdWriteMarkerToMemoryAMD(*cmd, &marker));
    });
    assert_eq!(out.read::<u32>(), [0, 7, 7, 8, 9, 0, 2, 3, 0, 1, 0, 99]);
}

#[test]
fn images_are_copied_from_and_to_rows_at_an_address() {
    let gpu = gpu();
    let image = gpu.image(Format::R32_UINT, 4, 4).fill(|_, _| 0u32);
    let (source, out) = (gpu.buffer(&(0..16).collect::<Vec<u32>>()), gpu.zeros::<u32>(8));
    let region = |address_range, address_row_length| vk::DeviceMemoryImageCopyKHR {
        address_range,
        address_row_length,
        image_subresource: image.layers(),
        image_layout: vk::ImageLayout::GENERAL,
        image_offset: vk::Offset3D { x: 1, y: 2, z: 0 },
        image_extent: vk::Extent3D { width: 3, height: 2, depth: 1 },
        ..Default::default()
    };
    // The second range has room for one row alone, but its buffer holds both.
    let regions = [region(words(source, 2, 8), 5), region(words(out, 1, 3), 0)];
    let [up, down] = regions.each_ref().map(|region| vk::CopyDeviceMemoryImageInfoKHR {
        image: image.raw,
        region_count: 1,
        p_regions: region,
        ..Default::default()
    });
    gpu.run(|cmd| {
        newer!(gpu.vkCmdCopyMemoryToImageKHR(*cmd, &up));
        cmd.barrier();
        newer!(gpu.vkCmdCopyImageToMemoryKHR(*cmd, &down));
    });
    image.read::<u32>().assert_eq(|x, y| if x >= 1 && y >= 2 { 2 + (x - 1) + 5 * (y - 2) } else { 0 });
    assert_eq!(out.read::<u32>(), [0, 2, 3, 4, 7, 8, 9, 0]);
}

#[test]
fn dispatches_conditions_and_query_results_lie_at_addresses() {
    let gpu = gpu();
    let (parameters, out) = (gpu.buffer(&[0u32, 2, 3, 1]), gpu.zeros::<u32>(6));
    let source = "layout(binding = 0) buffer Out { uint count; }; void main() { atomicAdd(count, 1); }";
    let pipeline = gpu.compute(source, &[out.storage()]);
    let statistics = vk::QueryPoolCreateInfo::default()
        .query_type(vk::QueryType::PIPELINE_STATISTICS)
        .pipeline_statistics(vk::QueryPipelineStatisticFlags::COMPUTE_SHADER_INVOCATIONS);
    let pool = gpu.query_pool(statistics.query_count(3));
    let dispatch =
        vk::DispatchIndirect2InfoKHR { address_range: words(parameters, 1, 3), ..Default::default() };
    let conditions = gpu.extension(ash::ext::conditional_rendering::Device::new);
    gpu.run(|cmd| {
        cmd.bind(&pipeline);
        for (query, (word, inverted)) in (0..).zip([(1, 0), (0, 0), (0, 1)]) {
            let (address_range, flags) =
                (words(parameters, word, 1), vk::ConditionalRenderingFlagsEXT::from_raw(inverted));
            let condition =
                vk::ConditionalRenderingBeginInfo2EXT { address_range, flags, ..Default::default() };
            raw!(gpu.cmd_begin_query(*cmd, pool, query, Default::default()));
            newer!(gpu.vkCmdBeginConditionalRendering2EXT(*cmd, &condition));
            newer!(gpu.vkCmdDispatchIndirect2KHR(*cmd, &dispatch));
            raw!((conditions.fp().cmd_end_conditional_rendering_ext)(*cmd));
            raw!(gpu.cmd_end_query(*cmd, pool, query));
        }
        let (results, wait) = (strided(words(out, 1, 5), 8), vk::QueryResultFlags::WAIT);
        newer!(gpu.vkCmdCopyQueryPoolResultsToMemoryKHR(*cmd, pool, 0, 3, &results, 0, wait));
    });
    assert_eq!(out.read::<u32>(), [12, 6, 0, 0, 0, 6]);
}

#[test]
fn indirect_draws_read_their_parameters_counts_and_indices_at_addresses() {
    let gpu = gpu();
    let recorder = Recorder::new(&gpu);
    let pipeline = recorder.graphics(NUMBERED, Topology::POINT_LIST).build();
    // The count, and then three draws of six words each, which suit both kinds.
    let draws = gpu.buffer(&[2u32, 2, 1, 0, 0, 0, 0, 1, 1, 2, 0, 0, 0, 1, 1, 3, 0, 0, 0]);
    let indices = gpu.buffer(&[9u16, 9, 50, 51, 52, 53]);
    let (address_range, index_type) = (words(indices, 1, 2), vk::IndexType::UINT16);
    let bound = vk::BindIndexBuffer3InfoKHR { address_range, index_type, ..Default::default() };
    let address_range = strided(words(draws, 1, 18), 24);
    let plain = vk::DrawIndirect2InfoKHR { address_range, draw_count: 3, ..Default::default() };
    let counted = |max_draw_count| vk::DrawIndirectCount2InfoKHR {
        address_range,
        count_address_range: words(draws, 0, 1),
        max_draw_count,
        ..Default::default()
    };
    let captured = recorder.capture(&pipeline, 16, |cmd| {
        newer!(gpu.vkCmdBindIndexBuffer3KHR(*cmd, &bound));
        newer!(gpu.vkCmdDrawIndirect2KHR(*cmd, &plain));
        newer!(gpu.vkCmdDrawIndexedIndirect2KHR(*cmd, &plain));
        newer!(gpu.vkCmdDrawIndirectCount2KHR(*cmd, &counted(3)));
        newer!(gpu.vkCmdDrawIndexedIndirectCount2KHR(*cmd, &counted(1)));
    });
    assert_eq!(captured, [0, 1, 2, 3, 50, 51, 52, 53, 0, 1, 2, 50, 51]);
}

#[test]
fn vertex_ranges_end_where_they_say_and_may_keep_their_stride() {
    let gpu = gpu();
    let recorder = Recorder::new(&gpu);
    let source = "layout(location = 0) in uint given; layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out uint number;
        void main() { number = given; gl_PointSize = 1; }";
    let graphics =
        recorder.graphics(source, Topology::POINT_LIST).vertices(&[0u32], &[(Format::R32_UINT, 0)]);
    let pipeline =
        graphics.with(|state| state.dynamic.push(vk::DynamicState::VERTEX_INPUT_BINDING_STRIDE)).build();
    let vertices = gpu.buffer(&(10..20).collect::<Vec<u32>>());
    let null = vk::DeviceAddressRangeKHR { address: 0, size: 0 };
    let captured = recorder.capture(&pipeline, 9, |cmd| {
        for (range, stride) in [(words(vertices, 1, 6), 8), (words(vertices, 2, 4), 0), (null, 0)] {
            let (address_range, set_stride) = (strided(range, stride), (stride > 0).into());
            let info = vk::BindVertexBuffer3InfoKHR { address_range, set_stride, ..Default::default() };
            newer!(gpu.vkCmdBindVertexBuffers3KHR(*cmd, 0, 1, &info));
            cmd.draw(0..3);
        }
    });
    assert_eq!(captured, [11, 13, 15, 12, 14, 0, 0, 0, 0]);
}

#[test]
fn feedback_and_its_counters_lie_at_addresses() {
    let gpu = gpu();
    let recorder = Recorder::new(&gpu);
    let pipeline = recorder.graphics(NUMBERED, Topology::POINT_LIST).build();
    let (out, counters) = (gpu.buffer(&[UNTOUCHED; 6]), gpu.buffer(&[8u32, 0]));
    let info =
        |address_range| vk::BindTransformFeedbackBuffer2InfoEXT { address_range, ..Default::default() };
    recorder.pass.run(|cmd| {
        cmd.bind(&pipeline);
        newer!(gpu.vkCmdBindTransformFeedbackBuffers2EXT(*cmd, 0, 1, &info(words(out, 1, 4))));
        newer!(gpu.vkCmdBeginTransformFeedback2EXT(*cmd, 0, 1, &info(words(counters, 0, 1))));
        cmd.draw(5..8);
        newer!(gpu.vkCmdEndTransformFeedback2EXT(*cmd, 0, 1, &info(words(counters, 1, 1))));
        // With no counter it starts at the beginning.
        newer!(gpu.vkCmdBeginTransformFeedback2EXT(*cmd, 0, 1, 0usize));
        cmd.draw(9..10);
        newer!(gpu.vkCmdEndTransformFeedback2EXT(*cmd, 0, 0, 0usize));
    });
    assert_eq!(out.read::<u32>(), [UNTOUCHED, 9, UNTOUCHED, 5, 6, UNTOUCHED]);
    assert_eq!(counters.read::<u32>(), [8, 16]);
    let captured = recorder.capture(&pipeline, 4, |cmd| {
        newer!(gpu.vkCmdDrawIndirectByteCount2EXT(*cmd, 1, 0, &info(words(counters, 1, 1)), 4, 4));
    });
    assert_eq!(captured, [0, 1, 2]);
}

#[test]
fn checked_mode_refuses_a_range_that_leaves_its_buffer() {
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        let gpu = gpu();
        let out = gpu.zeros::<u32>(4);
        [4, 5].map(|count| {
            let cmd = gpu.record(|_| {});
            raw!(gpu.begin_command_buffer(cmd, &Default::default())).unwrap();
            newer!(gpu.vkCmdFillMemoryKHR(cmd, &words(out, 0, count), 0, 7));
            raw!(gpu.end_command_buffer(cmd))
        })
    });
    assert_eq!(child.result, "[Ok(()), Err(ERROR_UNKNOWN)]");
    assert!(
        child.stderr.contains("no buffer holds the 20 bytes at the device address 0x"),
        "{}",
        child.stderr
    );
}
