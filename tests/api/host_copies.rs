//! Copies between images and host memory that need no queue.

use crate::harness::*;
use vk::ImageUsageFlags as Usage;

use crate::blending::noise;
use crate::sampling::evaluate;

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

fn host_image(gpu: &Gpu, format: Format, width: u32, height: u32) -> Image<'_> {
    gpu.image_with(format, width, height, |info| info.usage(info.usage | Usage::HOST_TRANSFER_EXT))
}

fn upload<T>(gpu: &Gpu, image: Image, texels: &[T], row_length: u32) {
    let region = vk::MemoryToImageCopyEXT::default()
        .host_pointer(texels.as_ptr().cast())
        .memory_row_length(row_length)
        .image_subresource(image.layers())
        .image_extent(image.extent());
    let regions = [region];
    let info = vk::CopyMemoryToImageInfoEXT::default().dst_image(image.raw).dst_image_layout(GENERAL);
    raw!(gpu.extension(ash::ext::host_image_copy::Device::new).copy_memory_to_image(&info.regions(&regions)))
        .unwrap();
}

#[test]
fn texels_travel_from_memory_through_two_images_and_back() {
    let gpu = Gpu::new();
    let host = gpu.extension(ash::ext::host_image_copy::Device::new);
    let (texels, [first, second]) = (noise(140, 9, 1), [(); 2].map(|()| host_image(&gpu, RGBA8, 128, 9)));
    upload(&gpu, first, &texels.values, 140);
    first.read().assert_eq(|x, y| texels[(x, y)]);

    let between = vk::ImageCopy2::default().src_subresource(first.layers()).dst_subresource(second.layers());
    let regions = [between.extent(first.extent())];
    let info = vk::CopyImageToImageInfoEXT::default().src_image(first.raw).src_image_layout(GENERAL);
    raw!(host.copy_image_to_image(&info.dst_image(second.raw).dst_image_layout(GENERAL).regions(&regions)))
        .unwrap();

    let mut read = Pixels::from_fn(5, 4, |_, _| [0u8; 4]);
    let regions = [vk::ImageToMemoryCopyEXT::default()
        .host_pointer(read.values.as_mut_ptr().cast())
        .image_subresource(second.layers())
        .image_offset(vk::Offset3D { x: 100, y: 3, z: 0 })
        .image_extent(vk::Extent3D { width: 5, height: 4, depth: 1 })];
    let info = vk::CopyImageToMemoryInfoEXT::default().src_image(second.raw).src_image_layout(GENERAL);
    raw!(host.copy_image_to_memory(&info.regions(&regions))).unwrap();
    read.assert_eq(|x, y| texels[(x + 100, y + 3)]);
}

#[test]
fn blocks_that_the_host_wrote_are_sampled() {
    let gpu = Gpu::new();
    let image = host_image(&gpu, Format::BC1_RGB_UNORM_BLOCK, 8, 4);
    upload(&gpu, image, &[[0xf800u16, 0, 0, 0], [0x07e0, 0, 0, 0]], 0);
    let fetched = evaluate(
        &gpu,
        "texture2D",
        image.view().texture(),
        "texelFetch(t, ivec2(p), 0)",
        &[[3.0; 4], [4.0, 0.0, 0.0, 0.0]],
    );
    assert_eq!(fetched, [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]]);
}
