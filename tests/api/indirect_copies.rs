//! Copies whose regions are read from memory.

use crate::harness::*;

const LOCAL: vk::AddressCopyFlagsKHR = vk::ADDRESS_COPY_DEVICE_LOCAL_BIT_KHR;

fn regions(buffer: Buffer, stride: u64) -> vk::StridedDeviceAddressRangeKHR {
    vk::StridedDeviceAddressRangeKHR { address: buffer.address(), size: buffer.size, stride }
}

#[test]
fn regions_are_read_each_time_that_the_copy_executes() {
    let gpu = Gpu::new();
    let (source, out) = (gpu.buffer(&[1u32, 2, 3, 4]), gpu.zeros::<u32>(6));
    let (staged, read) = (gpu.zeros::<[u64; 4]>(2), gpu.zeros::<[u64; 4]>(2));
    let info = vk::CopyMemoryIndirectInfoKHR {
        src_copy_flags: LOCAL,
        dst_copy_flags: LOCAL,
        copy_count: 2,
        copy_address_range: regions(read, 32),
        ..Default::default()
    };
    let commands = gpu.record(|cmd| {
        raw!(gpu.cmd_copy_buffer(*cmd, staged.raw, read.raw, &[vk::BufferCopy::default().size(64)]));
        cmd.barrier();
        newer!(gpu.vkCmdCopyMemoryIndirectKHR(*cmd, &info));
    });
    let region =
        |[from, to, count]: [u64; 3]| [source.address() + 4 * from, out.address() + 4 * to, 4 * count, 0];
    for (words, expected) in
        [([[0, 4, 2], [3, 0, 1]], [4, 0, 0, 0, 1, 2]), ([[1, 1, 2], [0, 5, 1]], [4, 2, 3, 0, 1, 1])]
    {
        staged.write(&words.map(region));
        gpu.submit(commands).unwrap();
        assert_eq!(out.read::<u32>(), expected);
    }
}

#[test]
fn the_layers_of_a_region_are_the_slices_of_a_volume() {
    let gpu = Gpu::new();
    let source = gpu.buffer(&(1..64).collect::<Vec<u32>>());
    let array = gpu.image_with(Format::R32_UINT, 4, 4, |info| info.array_layers(3));
    let volume = gpu.image_with(Format::R32_UINT, 4, 4, |info| {
        info.image_type(vk::ImageType::TYPE_3D).extent(info.extent.depth(3))
    });
    for (image, count) in [(array, 2), (volume, 2), (volume, vk::REMAINING_ARRAY_LAYERS)] {
        let layers = image.fill(|_, _| 0u32).layers().base_array_layer(1).layer_count(count);
        let address = [source.address() as u32, (source.address() >> 32) as u32];
        let region = gpu.buffer(&[&address[..], &[3, 4], &[1, 0, 1, count], &[2, 1, 0], &[2, 3, 1]].concat());
        let info = vk::CopyMemoryToImageIndirectInfoKHR {
            src_copy_flags: LOCAL,
            copy_count: 1,
            copy_address_range: regions(region, region.size),
            dst_image: image.raw,
            dst_image_layout: vk::ImageLayout::GENERAL,
            p_image_subresources: &layers,
            ..Default::default()
        };
        gpu.run(|cmd| newer!(gpu.vkCmdCopyMemoryToImageIndirectKHR(*cmd, &info)));
        image.read::<u32>().assert_eq(|x, row| match (x, row % 4, row / 4) {
            (2.., y @ 1.., z @ 1..) => 1 + (x - 2) + 3 * (y - 1) + 12 * (z - 1),
            _ => 0,
        });
    }
}
