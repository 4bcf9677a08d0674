//! Copies, blits and clears.

use crate::harness::reference::{self, from_unorm8, to_unorm8};
use crate::harness::*;

use crate::blending::noise;

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

fn offset(x: i32, y: i32) -> vk::Offset3D {
    vk::Offset3D { x, y, z: 0 }
}

pub fn blit(gpu: &Gpu, source: Image, destination: Image, corners: [(i32, i32); 2], filter: vk::Filter) {
    let vk::Extent3D { width, height, .. } = source.extent();
    let region = vk::ImageBlit {
        src_subresource: source.layers(),
        src_offsets: [offset(0, 0), offset(width as i32, height as i32).z(1)],
        dst_subresource: destination.layers(),
        dst_offsets: [offset(corners[0].0, corners[0].1), offset(corners[1].0, corners[1].1).z(1)],
    };
    gpu.run(|cmd| {
        raw!(gpu.cmd_blit_image(*cmd, source.raw, GENERAL, destination.raw, GENERAL, &[region], filter))
    });
}

#[test]
fn buffers_are_filled_updated_and_copied() {
    let gpu = Gpu::new();
    let (source, destination) = (gpu.buffer(b"abcdefgh"), gpu.buffer(b"......................"));
    gpu.run(|cmd| {
        raw!(gpu.cmd_fill_buffer(*cmd, destination.raw, 12, vk::WHOLE_SIZE, u32::from_le_bytes(*b"fill")));
        raw!(gpu.cmd_update_buffer(*cmd, destination.raw, 8, b"NEW!"));
        let regions = [(5, 0, 3), (1, 5, 2)].map(|(src_offset, dst_offset, size)| vk::BufferCopy {
            src_offset,
            dst_offset,
            size,
        });
        raw!(gpu.cmd_copy_buffer(*cmd, source.raw, destination.raw, &regions));
    });
    assert_eq!(destination.read::<u8>(), b"fgh..bc.NEW!fillfill..");
}

#[test]
fn a_large_image_survives_the_round_trip() {
    let gpu = Gpu::new();
    let texels = noise(1031, 517, 1);
    assert!(gpu.image(RGBA8, 1031, 517).write(&texels.values).read() == texels);
}

#[test]
fn buffer_rows_and_layers_may_be_padded() {
    let gpu = Gpu::new();
    let image = gpu.image_with(Format::R16_UINT, 20, 20, |info| info.mip_levels(2).array_layers(2)).level(1);
    image.fill(|_, _| 0u16);
    let buffer = gpu.buffer(&(0..200).collect::<Vec<u16>>());
    let region = image.whole_copy().buffer_offset(8).buffer_row_length(9).buffer_image_height(6);
    let region =
        region.image_offset(offset(2, 3)).image_extent(vk::Extent3D { width: 7, height: 4, depth: 1 });
    gpu.run(|cmd| raw!(gpu.cmd_copy_buffer_to_image(*cmd, buffer.raw, image.raw, GENERAL, &[region])));
    image.read().assert_eq(|x, y| match (x, y % 10) {
        (2..9, row @ 3..7) => (4 + (y / 10 * 6 + row - 3) * 9 + x - 2) as u16,
        _ => 0,
    });
}

#[test]
fn images_of_one_texel_size_copy_their_bits() {
    let gpu = Gpu::new();
    let texels = noise(40, 30, 2);
    let source = gpu.image(Format::B8G8R8A8_SRGB, 40, 30).write(&texels.values);
    let destination = gpu.image(Format::R32_SFLOAT, 33, 33).fill(|_, _| 0u32);
    let region = vk::ImageCopy {
        src_subresource: source.layers(),
        src_offset: offset(9, 1),
        dst_subresource: destination.layers(),
        dst_offset: offset(2, 5),
        extent: vk::Extent3D { width: 31, height: 28, depth: 1 },
    };
    gpu.run(|cmd| raw!(gpu.cmd_copy_image(*cmd, source.raw, GENERAL, destination.raw, GENERAL, &[region])));
    destination.read().assert_eq(|x, y| if x >= 2 && y >= 5 { texels[(x + 7, y - 4)] } else { [0; 4] });
}

#[test]
fn a_nearest_blit_scales_mirrors_and_converts() {
    let gpu = Gpu::new();
    let texels = noise(6, 5, 3);
    let destination = gpu.image(RGBA32F, 20, 10).fill(|_, _| [0f32; 4]);
    blit(
        &gpu,
        gpu.image(RGBA8, 6, 5).write(&texels.values),
        destination,
        [(18, 0), (0, 10)],
        vk::Filter::NEAREST,
    );
    destination
        .read()
        .assert_close(1e-6, |x, y| if x < 18 { from_unorm8(texels[(5 - x / 3, y / 2)]) } else { [0.0; 4] });
}

#[test]
fn a_linear_blit_filters_into_the_next_level() {
    let gpu = Gpu::new();
    for (width, height) in [(32, 16), (21, 13)] {
        let texels = noise(width, height, 4);
        let image = gpu.image_with(RGBA8, width, height, |info| info.mip_levels(2)).write(&texels.values);
        let [half_width, half_height] = [width as i32 / 2, height as i32 / 2];
        blit(&gpu, image, image.level(1), [(0, 0), (half_width, half_height)], vk::Filter::LINEAR);
        let level = Pixels::from_fn(width, height, |x, y| from_unorm8(texels[(x, y)]));
        image.level(1).read().assert_close(2.0, |x, y| {
            let at = [(x as f32 + 0.5) / half_width as f32, (y as f32 + 0.5) / half_height as f32];
            to_unorm8(reference::sample(
                &level,
                vk::Filter::LINEAR,
                vk::SamplerAddressMode::CLAMP_TO_EDGE,
                at,
            ))
        });
    }
}

#[test]
fn colour_clears_convert_and_keep_to_their_range() {
    let gpu = Gpu::new();
    let colour = vk::ClearColorValue { float32: [1.0, 0.25, 0.0, 2.0] };
    let cases = [
        (RGBA8, 0xff00_40ff),
        (Format::B8G8R8A8_SRGB, 0xffff_8900),
        (Format::A2B10G10R10_UNORM_PACK32, 0xc004_03ff),
        (Format::R16G16_SFLOAT, 0x3400_3c00),
        (Format::B10G11R11_UFLOAT_PACK32, 0x001a_03c0),
        (Format::R32_UINT, 0x3f80_0000u32),
    ];
    for (format, bits) in cases {
        let image = gpu.image_with(format, 9, 9, |info| info.array_layers(3)).fill(|_, _| 7u32);
        gpu.run(|cmd| {
            raw!(gpu.cmd_clear_color_image(*cmd, image.raw, GENERAL, &colour, &[image.layer(1).range]))
        });
        image.read().assert_eq(|_, y| if y / 9 == 1 { bits } else { 7 });
    }
}

#[test]
fn depth_and_stencil_clear_apart() {
    let gpu = Gpu::new();
    let image = gpu.image(Format::D32_SFLOAT_S8_UINT, 9, 9);
    for (part, depth, stencil) in [(image, 0.5, 1), (image.stencil(), 1.0, 77), (image.depth(), 0.25, 2)] {
        let value = vk::ClearDepthStencilValue { depth, stencil };
        gpu.run(|cmd| {
            raw!(gpu.cmd_clear_depth_stencil_image(*cmd, image.raw, GENERAL, &value, &[part.range]))
        });
    }
    image.depth().read().assert_eq(|_, _| 0.25f32);
    image.stencil().read().assert_eq(|_, _| 77u8);
}

#[test]
fn clears_in_a_pass_keep_to_their_rectangles_and_their_turn() {
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32_SFLOAT, 150, 150).fill(|_, _| 1f32);
    let square = |at, size| vk::Rect2D {
        offset: vk::Offset2D { x: at, y: at },
        extent: vk::Extent2D { width: size, height: size },
    };
    let mut pass = gpu.pass(&[target]).clear_colour([2.0; 4]);
    pass.area = square(5, 130);
    let graphics = pass.graphics(FULL_SCREEN, PUSHED_COLOUR).with(|state| state.scissors[0] = square(20, 90));
    let add = graphics.blending(vk::BlendFactor::ONE, vk::BlendOp::ADD, vk::BlendFactor::ONE).build();
    let clear_value = vk::ClearValue { color: vk::ClearColorValue { float32: [3.0; 4] } };
    let clear =
        vk::ClearAttachment { aspect_mask: vk::ImageAspectFlags::COLOR, color_attachment: 0, clear_value };
    pass.run(|cmd| {
        cmd.bind(&add).push(&add, &[10f32; 4]).draw(0..3);
        raw!(gpu.cmd_clear_attachments(
            *cmd,
            &[clear],
            &[vk::ClearRect::default().rect(square(41, 33)).layer_count(1)]
        ));
        cmd.draw(0..3);
    });
    target.read::<f32>().assert_eq(|x, y| match (x, y) {
        (41..74, 41..74) => 13.0,
        (20..110, 20..110) => 22.0,
        (5..135, 5..135) => 2.0,
        _ => 1.0,
    });
}

#[test]
fn an_unscaled_blit_flips_and_reorders_channels() {
    let gpu = Gpu::new();
    let texels = noise(21, 5, 5);
    let source = gpu.image(RGBA8, 21, 5).write(&texels.values);
    for (format, order) in [(RGBA8, [0, 1, 2, 3]), (Format::B8G8R8A8_UNORM, [2, 1, 0, 3])] {
        let destination = gpu.image(format, 21, 5);
        blit(&gpu, source, destination, [(0, 5), (21, 0)], vk::Filter::LINEAR);
        destination.read().assert_eq(|x, y| order.map(|channel| texels[(x, 4 - y)][channel]));
    }
}

#[test]
fn every_queue_family_copies_best_by_single_texels() {
    without_validation("the layer is older than VK_KHR_maintenance11");
    let instance = Instance::default();
    let mut optimal = [vk::QueueFamilyOptimalImageTransferGranularityPropertiesKHR::default(); 3];
    let mut families = optimal.each_mut().map(|link| vk::QueueFamilyProperties2 {
        p_next: std::ptr::from_mut(link).cast(),
        ..Default::default()
    });
    raw!(instance.get_physical_device_queue_family_properties2(instance.physical, &mut families));
    let one = vk::Extent3D { width: 1, height: 1, depth: 1 };
    assert_eq!(optimal.map(|family| family.optimal_image_transfer_granularity), [one; 3]);
}
