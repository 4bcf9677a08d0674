//! A clear that finds its value in place writes nothing. Whatever else has written there must never survive it.

use vk::{Format, ImageLayout};

use crate::harness::*;

/// Three tiles by two, of which the last are cut short.
const SIZE: [u32; 2] = [150, 100];
const GENERAL: ImageLayout = ImageLayout::GENERAL;

fn rect([x, y, width, height]: [u32; 4]) -> vk::Rect2D {
    vk::Rect2D { offset: vk::Offset2D { x: x as i32, y: y as i32 }, extent: vk::Extent2D { width, height } }
}

fn random_rect(random: &mut fastrand::Rng) -> [u32; 4] {
    let [x, y] = SIZE.map(|side| random.u32(..side));
    [x, y, random.u32(1..=SIZE[0] - x), random.u32(1..=SIZE[1] - y)]
}

fn clear_within(cmd: Cmd, gpu: &Gpu, area: [u32; 4], value: f32) {
    let clear_value = vk::ClearValue { color: vk::ClearColorValue { float32: [value; 4] } };
    let clear =
        vk::ClearAttachment { aspect_mask: vk::ImageAspectFlags::COLOR, color_attachment: 0, clear_value };
    let rect = vk::ClearRect { rect: rect(area), base_array_layer: 0, layer_count: 1 };
    raw!(gpu.cmd_clear_attachments(*cmd, &[clear], &[rect]));
}

#[test]
fn random_passes_over_layers_leave_what_a_model_does() {
    let gpu = Gpu::new();
    let image = gpu.image_with(Format::R32_SFLOAT, SIZE[0], SIZE[1], |info| info.array_layers(2));
    let samples = gpu.multisampled(Format::R32_SFLOAT, SIZE[0], SIZE[1], 4);
    let (mut random, mut model) = (fastrand::Rng::with_seed(5), [[[0f32; 150]; 100]; 2]);
    for _ in 0..300 {
        let (layer, value) = (random.usize(..2), f32::from(random.u8(1..3)));
        let target = image.layer(layer as u32);
        let area = if random.bool() { [0, 0, SIZE[0], SIZE[1]] } else { random_rect(&mut random) };
        let spot = [area[0] + random.u32(..area[2]), area[1] + random.u32(..area[3]), 1, 1];
        let mut pass = match random.bool() {
            true => gpu.pass(&[target]),
            false => gpu.pass(&[samples]).resolve(target, vk::ResolveModeFlags::AVERAGE),
        };
        pass.area = rect(area);
        let spots = &[(spot, 7.0)][..random.usize(..2)];
        pass.clear_colour([value; 4])
            .run(|cmd| spots.iter().for_each(|&(spot, value)| clear_within(cmd, &gpu, spot, value)));
        for &([x, y, width, height], value) in [(area, value)].iter().chain(spots) {
            let rows = &mut model[layer][y as usize..][..height as usize];
            rows.iter_mut().for_each(|row| row[x as usize..][..width as usize].fill(value));
        }
        image.read::<f32>().assert_eq(|x, y| model.as_flattened()[y as usize][x as usize]);
    }
}

#[test]
fn depth_and_stencil_are_remembered_apart() {
    let gpu = Gpu::new();
    let image = gpu.image(Format::D32_SFLOAT_S8_UINT, SIZE[0], SIZE[1]);
    for (depth, stencil) in [(0.0, 1), (1.0, 0), (0.0, 0), (0.0, 1), (0.5, 1)] {
        gpu.pass(&[image]).clear_depth_stencil(depth, stencil).run(|_| {});
        image.depth().read::<f32>().assert_eq(|_, _| depth);
        image.stencil().read::<u8>().assert_eq(|_, _| stencil as u8);
    }
}

fn image_in(gpu: &Gpu, memory: vk::DeviceMemory, offset: u64) -> Image<'_> {
    let info = gpu.image(Format::R32_SFLOAT, SIZE[0], SIZE[1]).info;
    let raw = gpu.own(raw!(gpu.create_image(&info, None)), ash::Device::destroy_image);
    raw!(gpu.bind_image_memory(raw, memory, offset)).unwrap();
    gpu.adopt_image(raw, &info)
}

#[test]
fn a_clear_covers_what_anything_else_has_written_since_the_last() {
    const BYTES: u64 = 1 << 20;
    type Writer = fn(&Gpu, Image, vk::DeviceMemory);
    let writers: [Writer; 8] = [
        |_, image, _| _ = image.fill(|x, y| if y == 40 { x as f32 } else { 1.0 }),
        |gpu, image, _| {
            let value = vk::ClearColorValue { float32: [5.0; 4] };
            gpu.run(|cmd| raw!(gpu.cmd_clear_color_image(*cmd, image.raw, GENERAL, &value, &[image.range])));
        },
        |gpu, image, _| {
            let source = gpu.image(Format::R32_SFLOAT, SIZE[0], SIZE[1]).fill(|_, _| 5f32);
            let layers = image.layers();
            let region = vk::ImageCopy::default().src_subresource(layers).dst_subresource(layers);
            let regions = [region.extent(image.extent())];
            gpu.run(|cmd| raw!(gpu.cmd_copy_image(*cmd, source.raw, GENERAL, image.raw, GENERAL, &regions)));
        },
        |gpu, image, _| {
            let source = "layout(binding = 0, r32f) uniform image2D image;
                void main() { imageStore(image, ivec2(70, 30), vec4(5)); }";
            gpu.dispatch(source, &[image.storage()], [1; 3]);
        },
        |gpu, _, memory| {
            let bytes = raw!(gpu.map_memory(memory, 0, BYTES, Default::default())).unwrap();
            raw!(bytes.cast::<u8>().write_bytes(3, BYTES as usize));
            raw!(gpu.unmap_memory(memory));
        },
        |gpu, _, memory| {
            let info = vk::BufferCreateInfo::default().size(BYTES).usage(vk::BufferUsageFlags::TRANSFER_DST);
            let buffer = gpu.own(raw!(gpu.create_buffer(&info, None)), ash::Device::destroy_buffer);
            raw!(gpu.bind_buffer_memory(buffer, memory, 0)).unwrap();
            gpu.run(|cmd| raw!(gpu.cmd_fill_buffer(*cmd, buffer, 0, BYTES, 3)));
        },
        |gpu, _, memory| {
            let other = image_in(gpu, memory, 4096);
            gpu.run(|cmd| cmd.transition(other, ImageLayout::UNDEFINED, GENERAL));
            gpu.pass(&[other]).clear_colour([5.0; 4]).run(|_| {});
        },
        |gpu, image, _| {
            let pass = gpu.pass(&[image]).load();
            let vertex = "void main() { gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex >> 1, 0, 1); }";
            let fragment = "layout(location = 0) out float value; void main() { value = 5; }";
            pass.draw(&pass.graphics(vertex, fragment).build(), 3);
        },
    ];
    let gpu = Gpu::new();
    for writer in writers {
        let memory = gpu.allocate(vk::MemoryRequirements { size: BYTES, alignment: 1, memory_type_bits: 1 });
        let image = image_in(&gpu, memory, 0);
        for _ in 0..3 {
            gpu.run(|cmd| cmd.transition(image, ImageLayout::UNDEFINED, GENERAL));
            gpu.pass(&[image]).clear_colour([1.0; 4]).run(|_| {});
            image.read::<f32>().assert_eq(|_, _| 1.0);
            writer(&gpu, image, memory);
        }
    }
}

#[test]
fn only_a_large_attachment_prefers_memory_of_its_own() {
    let gpu = Gpu::new();
    let prefers = |side, usage| {
        let image = gpu.image_with(Format::R32_SFLOAT, side, side, |info| info.usage(usage));
        let mut dedicated = vk::MemoryDedicatedRequirements::default();
        let mut out = vk::MemoryRequirements2::default().push_next(&mut dedicated);
        let info = vk::ImageMemoryRequirementsInfo2::default().image(image.raw);
        raw!(gpu.get_image_memory_requirements2(&info, &mut out));
        [dedicated.prefers_dedicated_allocation, dedicated.requires_dedicated_allocation]
    };
    assert_eq!(prefers(1024, vk::ImageUsageFlags::COLOR_ATTACHMENT), [1, 0]);
    assert_eq!(prefers(128, vk::ImageUsageFlags::COLOR_ATTACHMENT), [0, 0]);
    assert_eq!(prefers(1024, vk::ImageUsageFlags::SAMPLED), [0, 0]);
}
