//! Primitive restart at an index of the program's choice.

use crate::feedback::{NUMBERED, Recorder};
use crate::harness::*;

#[test]
fn the_chosen_index_restarts_strips_until_an_index_buffer_is_bound() {
    without_validation("the layer is older than the extension");
    let gpu = Gpu::new();
    let recorder = Recorder::new(&gpu);
    let graphics = recorder.graphics(NUMBERED, vk::PrimitiveTopology::LINE_STRIP);
    let pipeline = graphics.with(|state| state.assembly.primitive_restart_enable = vk::TRUE).build();
    for (index_type, bytes) in
        [(vk::IndexType::UINT8_KHR, 1), (vk::IndexType::UINT16, 2), (vk::IndexType::UINT32, 4)]
    {
        let top = u32::MAX >> (32 - 8 * bytes);
        let indices = [1, 2, 7, 3, top, 4, 0, 5].map(u32::to_le_bytes);
        let indices =
            gpu.buffer(&indices.iter().flat_map(|index| &index[..bytes]).copied().collect::<Vec<_>>());
        let indirect = gpu.buffer(&[4u32, 1, 0, 0, 0]);
        let captured = recorder.capture(&pipeline, 64, |cmd| {
            raw!(gpu.cmd_bind_index_buffer(*cmd, indices.raw, 0, index_type));
            newer!(gpu.vkCmdSetPrimitiveRestartIndexEXT(*cmd, 7));
            raw!(gpu.cmd_draw_indexed(*cmd, 6, 1, 0, 0, 0));
            // It is compared before the offset is added.
            raw!(gpu.cmd_draw_indexed(*cmd, 4, 1, 0, 5, 0));
            raw!(gpu.cmd_draw_indexed_indirect(*cmd, indirect.raw, 0, 1, 0));
            // Indices past the end of the buffer are zero.
            newer!(gpu.vkCmdSetPrimitiveRestartIndexEXT(*cmd, 0));
            raw!(gpu.cmd_draw_indexed(*cmd, 7, 1, 4, 0, 0));
            raw!(gpu.cmd_bind_index_buffer(*cmd, indices.raw, 0, index_type));
            raw!(gpu.cmd_draw_indexed(*cmd, 5, 1, 2, 0, 0));
        });
        assert_eq!(
            captured,
            [&[1, 2, 3, top, top, 4][..], &[6, 7], &[1, 2], &[top, 4], &[7, 3, 4, 0]].concat()
        );
    }
}
