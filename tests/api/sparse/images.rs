use vk::{Filter, ImageCreateFlags as Create, ImageLayout as Layout, SamplerAddressMode as Address};

use super::{BLOCK, bind, block, blocks};
use crate::copies::blit;
use crate::harness::*;
use crate::sampling::{evaluate, linear, points};

/// An image like `model`, with no memory.
fn unbound<'g>(gpu: &'g Gpu, model: Image, flags: Create) -> Image<'g> {
    let info = model.info.flags(model.info.flags | Create::SPARSE_BINDING | flags);
    let image =
        gpu.adopt_image(gpu.own(raw!(gpu.create_image(&info, None)), ash::Device::destroy_image), &info);
    gpu.run(|cmd| cmd.transition(image, Layout::UNDEFINED, Layout::GENERAL));
    image
}

/// An image like `model`, whose blocks lie in memory in the reverse order.
fn scattered<'g>(gpu: &'g Gpu, model: Image, flags: Create) -> Image<'g> {
    let image = unbound(gpu, model, flags);
    let count = raw!(gpu.get_image_memory_requirements(image.raw)).size / BLOCK;
    let memory = blocks(gpu, count);
    bind_opaque(gpu, image, &(0..count).map(|n| block(n, memory, count - 1 - n)).collect::<Vec<_>>());
    image
}

fn bind_opaque(gpu: &Gpu, image: Image, binds: &[vk::SparseMemoryBind]) {
    let images = [vk::SparseImageOpaqueMemoryBindInfo::default().image(image.raw).binds(binds)];
    bind(gpu, vk::BindSparseInfo::default().image_opaque_binds(&images)).unwrap();
}

/// Binds a rectangle of the first selected level and layer.
fn bind_box(gpu: &Gpu, image: Image, [x, y]: [i32; 2], [width, height]: [u32; 2], memory: vk::DeviceMemory) {
    let vk::ImageSubresourceRange { aspect_mask, base_mip_level, base_array_layer, .. } = image.range;
    let binds = [vk::SparseImageMemoryBind::default()
        .subresource(vk::ImageSubresource {
            aspect_mask,
            mip_level: base_mip_level,
            array_layer: base_array_layer,
        })
        .offset(vk::Offset3D { x, y, z: 0 })
        .extent(vk::Extent3D { width, height, depth: 1 })
        .memory(memory)];
    let images = [vk::SparseImageMemoryBindInfo::default().image(image.raw).binds(&binds)];
    bind(gpu, vk::BindSparseInfo::default().image_binds(&images)).unwrap();
}

/// The image and a sparse one, with the same random bytes. No byte makes a float infinite.
fn twins<'g>(gpu: &'g Gpu, plain: Image<'g>, flags: Create) -> [Image<'g>; 2] {
    let (sparse, mut bytes) = (scattered(gpu, plain, flags), vec![0; 1 << 16]);
    fastrand::Rng::with_seed(3).fill(&mut bytes[..65_521]);
    bytes.iter_mut().for_each(|byte| *byte &= 0xbf);
    let bytes = gpu.buffer(&bytes[..65_521].repeat(64));
    for image in [plain, sparse] {
        let levels: Vec<_> =
            (0..image.info.mip_levels).map(|level| image.level(level).whole_copy()).collect();
        gpu.run(|cmd| {
            raw!(gpu.cmd_copy_buffer_to_image(*cmd, bytes.raw, image.raw, Layout::GENERAL, &levels))
        });
    }
    [plain, sparse]
}

#[track_caller]
fn assert_alike(gpu: &Gpu, views: [View; 2], sampler: vk::Sampler, kind: &str, expression: &str) {
    let [plain, sparse] = views.map(|view| evaluate(gpu, kind, view.sampled(sampler), expression, &points()));
    assert!(plain.iter().any(|colour| *colour != plain[0]), "{expression} is constant");
    assert!(sparse == plain, "{expression}");
}

#[test]
fn every_size_of_texel_is_sampled_as_in_a_plain_image() {
    let gpu = Gpu::new();
    let sampler = gpu.sampler(|info| linear(info).address_mode_v(Address::CLAMP_TO_BORDER));
    for (format, width) in [
        (Format::R8_UNORM, 530),
        (Format::R16_SFLOAT, 530),
        (Format::R8G8B8A8_SRGB, 300),
        (Format::R16G16B16A16_SFLOAT, 300),
        (RGBA32F, 140),
        (Format::BC1_RGBA_UNORM_BLOCK, 600),
        (Format::BC7_UNORM_BLOCK, 530),
    ] {
        println!("{format:?}");
        let plain = gpu.image_with(format, width, 270, |info| info.mip_levels(9).array_layers(2));
        let views = twins(&gpu, plain, Create::SPARSE_RESIDENCY).map(|image| image.view());
        let expression = "textureLod(t, p.xyz / 2 + 0.5, p.w * p.w * 2) + textureGather(t, p.yxz) \
            + texelFetch(t, ivec3(p.xy * 40 + 60, 1), int(abs(p.z) * 2))";
        assert_alike(&gpu, views, sampler, "sampler2DArray", expression);
    }
}

#[test]
fn cubes_volumes_and_parts_of_images_are_sampled_as_plain_ones() {
    let gpu = Gpu::new();
    let (sampler, sparse) = (gpu.sampler(linear), Create::SPARSE_RESIDENCY);
    let cube = gpu.image_with(RGBA8, 130, 130, |info| {
        info.flags(Create::CUBE_COMPATIBLE).array_layers(6).mip_levels(8)
    });
    let cubes = twins(&gpu, cube, sparse);
    assert_alike(
        &gpu,
        cubes.map(|cube| cube.view()),
        sampler,
        "samplerCube",
        "textureLod(t, p.xyz, p.w * 2 + 3)",
    );
    let sharp = gpu.sampler(|info| linear(info).anisotropy_enable(true).max_anisotropy(8.0));
    let stretched = "textureGrad(t, p.xy, p.zw / 4, vec2(0.01, 0))";
    assert_alike(&gpu, cubes.map(|cube| cube.layer(4).level(3).view()), sharp, "sampler2D", stretched);
    let whole = twins(&gpu, gpu.image(RGBA8, 300, 200), Create::empty());
    assert_alike(&gpu, whole.map(|image| image.view()), sampler, "sampler2D", "textureLod(t, p.xy, 0)");

    let volume = gpu.image_with(RGBA8, 70, 40, |info| {
        let info = info.image_type(vk::ImageType::TYPE_3D).extent(info.extent.depth(37));
        info.flags(Create::TYPE_2D_VIEW_COMPATIBLE_EXT).mip_levels(7)
    });
    let volumes = twins(&gpu, volume, sparse);
    assert_alike(
        &gpu,
        volumes.map(|image| image.view()),
        sampler,
        "sampler3D",
        "textureLod(t, p.xyz, p.w * p.w)",
    );
    for (level, slice) in [(0, 21), (1, 17)] {
        let flat = |image: Image| {
            image.level(level).layer(slice).view_with(|info| info.view_type(vk::ImageViewType::TYPE_2D))
        };
        assert_alike(&gpu, volumes.map(flat), sampler, "sampler2D", "textureLod(t, p.xy, 0)");
    }
    let [plain, sparse] = volumes.map(|image| {
        let mut part = vk::ImageViewSlicedCreateInfoEXT::default().slice_offset(13).slice_count(20);
        let view = image.level(0).view_with(|info| info.push_next(&mut part));
        evaluate(
            &gpu,
            "layout(rgba8) image3D",
            view.storage(),
            "imageLoad(t, ivec3(abs(p.xyz) * 11))",
            &points(),
        )
    });
    assert!(sparse == plain && plain[0] != plain[1]);
}

#[test]
fn draws_resolves_and_blits_give_the_bits_of_plain_images() {
    let gpu = Gpu::new();
    let corners = [[3.0, -5.0], [160.0, 40.0], [20.0, 149.0]].into_iter().zip(0..);
    let triangle: Vec<_> =
        corners.map(|(p, n)| reference::vertex(150, p, 0.5, [n as f32 / 2.0, 0.3, 1.0, 0.5])).collect();
    let [plain, sparse] = [false, true].map(|is_sparse| {
        let like = |model| if is_sparse { scattered(&gpu, model, Create::SPARSE_RESIDENCY) } else { model };
        let [colour, depth] =
            [RGBA32F, Format::D32_SFLOAT_S8_UINT].map(|format| like(gpu.multisampled(format, 150, 150, 4)));
        let [first, second] = [(); 2].map(|()| like(gpu.image(RGBA32F, 150, 150)));
        let pass = gpu.pass(&[colour, depth]).clear_colour([0.25; 4]);
        pass.run(|_| {});
        let pass = pass.load().resolve(first, vk::ResolveModeFlags::AVERAGE);
        pass.draw(&pass.coloured(&triangle).depth_test(vk::CompareOp::LESS).build(), 3);
        let region =
            vk::ImageResolve::default().src_subresource(colour.layers()).dst_subresource(second.layers());
        let region = [region.extent(second.extent())];
        gpu.run(|cmd| {
            raw!(gpu.cmd_resolve_image(
                *cmd,
                colour.raw,
                Layout::GENERAL,
                second.raw,
                Layout::GENERAL,
                &region
            ))
        });
        let blitted = [75, 150, 290].map(|size| {
            let copy = like(gpu.image(RGBA8, size, size));
            blit(&gpu, first, copy, [(0, 0), (size as i32, size as i32)], Filter::LINEAR);
            copy.read::<u32>()
        });
        (colour.read_sample(3), second.read::<[f32; 4]>(), blitted)
    });
    assert!(plain.1[(140, 140)] == [0.25; 4] && plain.1[(50, 50)][2] > 0.99);
    assert!(sparse == plain);
}

#[test]
fn shaders_are_told_which_texels_have_memory() {
    let gpu = Gpu::new();
    let image = unbound(
        &gpu,
        gpu.image_with(RGBA8, 256, 256, |info| info.mip_levels(4).array_layers(2)),
        Create::SPARSE_RESIDENCY,
    );
    let needs = raw!(gpu.get_image_sparse_memory_requirements(image.raw))[0];
    assert_eq!(needs.format_properties.image_granularity, vk::Extent3D { width: 128, height: 128, depth: 1 });
    assert_eq!((needs.image_mip_tail_first_lod, needs.image_mip_tail_size), (2, BLOCK));
    // Of the second layer, the right half of the first level and the tail.
    bind_box(&gpu, image.layer(1), [128, 0], [128, 256], blocks(&gpu, 2));
    let tail = (needs.image_mip_tail_offset + needs.image_mip_tail_stride) / BLOCK;
    bind_opaque(&gpu, image, &[block(tail, blocks(&gpu, 1), 0)]);
    let white = vk::ClearColorValue { float32: [1.0; 4] };
    gpu.run(|cmd| raw!(gpu.cmd_clear_color_image(*cmd, image.raw, Layout::GENERAL, &white, &[image.range])));

    let sampler = gpu.sampler(linear);
    let ask = |image: Image, call: &str, places: &[[f32; 4]]| {
        let data = gpu.buffer(places);
        let shader = format!(
            "#extension GL_ARB_sparse_texture2 : require
            layout(binding = 0) uniform sampler2DArray t;
            layout(binding = 1) buffer Data {{ vec4 data[]; }};
            void main() {{
                vec4 p = data[gl_WorkGroupID.x], texel;
                bool resident = sparseTexelsResidentARB({call});
                data[gl_WorkGroupID.x] = vec4(resident, round(texel.xyz * 64) / 64);
            }}"
        );
        gpu.dispatch(shader, &[image.sampled(sampler), data.storage()], [places.len() as u32, 1, 1]);
        data.read::<[f32; 4]>().iter().map(|answer| (answer[0] == 1.0, answer[1])).collect::<Vec<_>>()
    };
    let places = [
        [127.0, 9.0, 1.0, 0.0],
        [128.0, 200.0, 1.0, 0.0],
        [128.0, 0.0, 0.0, 0.0],
        [99.0, 0.0, 1.0, 1.0],
        [5.0, 5.0, 1.0, 3.0],
    ];
    let fetch = "sparseTexelFetchARB(t, ivec3(p), int(p.w), texel)";
    assert_eq!(
        ask(image, fetch, &places),
        [(false, 0.0), (true, 1.0), (false, 0.0), (false, 0.0), (true, 1.0)]
    );
    let plain = gpu.image_with(RGBA8, 256, 256, |info| info.array_layers(2));
    assert_eq!(ask(plain, fetch, &places[..1]), [(true, 0.0)]);
    let places = [[0.5, 0.5, 1.0, 0.0], [0.7, 0.5, 1.0, 0.0], [0.7, 0.5, 1.0, 0.25], [0.2, 0.5, 1.0, 2.5]];
    let sampled = ask(image, "sparseTextureLodARB(t, p.xyz, p.w, texel)", &places);
    assert_eq!(sampled, [(false, 0.5), (true, 1.0), (false, 0.75), (true, 1.0)]);
    assert_eq!(
        ask(image, "sparseTextureGatherARB(t, p.xyz, texel)", &places[..2]),
        [(false, 0.0), (true, 1.0)]
    );
}

#[test]
fn writes_reach_every_alias_and_nothing_that_is_unbound() {
    let gpu = Gpu::new();
    let model = gpu.image(Format::R32_UINT, 300, 130);
    let [image, alias] =
        [(); 2].map(|()| unbound(&gpu, model, Create::SPARSE_RESIDENCY | Create::SPARSE_ALIASED));
    let memory = blocks(&gpu, 2);
    bind_box(&gpu, image, [128, 0], [172, 128], memory);
    bind_box(&gpu, alias, [0, 0], [128, 130], memory);
    let shader = "layout(local_size_x = 20) in;
        layout(binding = 0, r32ui) uniform uimage2D image;
        void main() {
            ivec2 p = ivec2(gl_GlobalInvocationID);
            imageStore(image, p, uvec4(p.x));
            imageAtomicAdd(image, p, 1000u * p.y);
        }";
    gpu.dispatch(shader, &[image.storage()], [15, 130, 1]);
    image.read::<u32>().assert_eq(|x, y| if x >= 128 && y < 128 { x + 1000 * y } else { 0 });
    alias.read::<u32>().assert_eq(|x, y| match (x, y) {
        (0..128, 0..128) => 128 + x + 1000 * y,
        (0..44, _) => 256 + x + 1000 * (y - 128),
        _ => 0,
    });
    bind_box(&gpu, image, [128, 0], [128, 128], vk::DeviceMemory::null());
    image.read::<u32>().assert_eq(|x, y| if x >= 256 && y < 128 { x + 1000 * y } else { 0 });
}

#[test]
fn a_heap_finds_the_levels_of_a_sparse_image() {
    let gpu = Gpu::new();
    let plain = gpu.image_with(RGBA8, 300, 270, |info| info.mip_levels(9));
    let source = "layout(local_size_x = 16) in;
        layout(binding = 0) buffer Out { vec4 results[]; };
        layout(binding = 1) uniform texture2D whole;
        layout(binding = 2) uniform texture2D tail;
        void main() {
            int i = int(gl_LocalInvocationIndex);
            results[i] = texelFetch(whole, ivec2(17 * i) >> i / 2, i / 2) + texelFetch(tail, ivec2(i), 0);
        }";
    let [plain, sparse] = twins(&gpu, plain, Create::SPARSE_RESIDENCY).map(|image| {
        let (heaps, out) = (Heaps::new(&gpu), gpu.zeros::<[f32; 4]>(16));
        heaps.buffer(0, vk::DescriptorType::STORAGE_BUFFER, out);
        for (slot, part) in [(1, image), (2, image.level(4))] {
            heaps.image(slot, vk::DescriptorType::SAMPLED_IMAGE, vk::ImageViewType::TYPE_2D, part);
        }
        heaps.dispatch(source, &crate::descriptor_heaps::in_order(), &[0u32]);
        out.read::<[f32; 4]>()
    });
    assert_ne!(plain[0], plain[1]);
    assert_eq!(sparse, plain);
}

#[test]
fn a_captured_descriptor_is_replayed() {
    let gpu = Gpu::new();
    let (descriptors, model) =
        (gpu.extension(ash::ext::descriptor_buffer::Device::new), gpu.image(RGBA8, 300, 200));
    let describe = |recorded: Option<u64>| {
        let mut chained = vk::OpaqueCaptureDescriptorDataCreateInfoEXT::default();
        let flags =
            Create::SPARSE_BINDING | Create::SPARSE_RESIDENCY | Create::DESCRIPTOR_BUFFER_CAPTURE_REPLAY_EXT;
        let mut info = model.info.flags(flags);
        if let Some(recorded) = &recorded {
            chained.opaque_capture_descriptor_data = std::ptr::from_ref(recorded).cast();
            info = info.push_next(&mut chained);
        }
        let image = gpu.own(raw!(gpu.create_image(&info, None)), ash::Device::destroy_image);
        let (query, mut captured) = (vk::ImageCaptureDescriptorDataInfoEXT::default().image(image), [0; 8]);
        raw!(descriptors.get_image_opaque_capture_descriptor_data(&query, &mut captured)).unwrap();
        let flags = vk::ImageViewCreateFlags::DESCRIPTOR_BUFFER_CAPTURE_REPLAY_EXT;
        let view = gpu.adopt_image(image, &info).view_with(|info| info.flags(flags));
        let texels = vk::DescriptorImageInfo::default().image_view(view.0).image_layout(Layout::GENERAL);
        let data = vk::DescriptorDataEXT { p_sampled_image: &texels };
        let (info, mut bytes) =
            (vk::DescriptorGetInfoEXT::default().ty(vk::DescriptorType::SAMPLED_IMAGE), [0; 256]);
        raw!(descriptors.get_descriptor(&info.data(data), &mut bytes));
        (u64::from_ne_bytes(captured), bytes)
    };
    let [first, second] = gpu.briefly(|| [describe(None), describe(None)]);
    assert_ne!(first.1, second.1);
    assert_eq!(describe(Some(second.0)), second);
}

#[test]
fn a_large_image_without_residency_has_no_sparse_requirements() {
    let gpu = Gpu::new();
    let info = gpu.image(RGBA8, 1, 1).info.flags(Create::SPARSE_BINDING).array_layers(5);
    let info = info.extent(vk::Extent3D { width: 16384, height: 16384, depth: 1 });
    let image = gpu.own(raw!(gpu.create_image(&info, None)), ash::Device::destroy_image);
    assert!(raw!(gpu.get_image_sparse_memory_requirements(image)).is_empty());
}
