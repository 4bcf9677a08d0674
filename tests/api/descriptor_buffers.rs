//! Sets that lie in the application's buffers.

use vk::{DescriptorSetLayoutCreateFlags as Create, DescriptorType as Type};

use crate::harness::*;

fn entry(binding: u32, kind: Type, count: u32) -> vk::DescriptorSetLayoutBinding<'static> {
    let entry = vk::DescriptorSetLayoutBinding::default().binding(binding).descriptor_type(kind);
    entry.descriptor_count(count).stage_flags(Stage::ALL)
}

#[test]
fn each_kind_of_descriptor_is_found_at_its_set_s_offset() {
    let gpu = Gpu::new();
    let buffers = DescriptorBuffers::new(&gpu);
    let kinds = [
        (Type::STORAGE_BUFFER, 1),
        (Type::UNIFORM_BUFFER, 2),
        (Type::COMBINED_IMAGE_SAMPLER, 2),
        (Type::STORAGE_IMAGE, 1),
        (Type::UNIFORM_TEXEL_BUFFER, 1),
        (Type::INLINE_UNIFORM_BLOCK, 4),
    ];
    let entries: Vec<_> =
        (0..).zip(kinds).map(|(binding, (kind, count))| entry(binding, kind, count)).collect();
    let layout = buffers.layout(vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries));
    let source = "layout(local_size_x = 2) in;
        layout(binding = 0) buffer Out { uint results[2][5]; };
        layout(binding = 1) uniform Word { uint word; } words[2];
        layout(binding = 2) uniform usampler2D textures[2];
        layout(binding = 3, r32ui) uniform uimage2D image;
        layout(binding = 4) uniform utextureBuffer texels;
        layout(binding = 5) uniform Inline { uint inlined; };
        void main() {
            int i = int(gl_LocalInvocationIndex);
            results[i] = uint[](
                words[nonuniformEXT(i)].word, textureLod(textures[nonuniformEXT(i)], vec2(0), 0).x,
                imageLoad(image, ivec2(0)).x, texelFetch(texels, i).x, inlined);
        }";
    let (pipeline, sampler) = (buffers.compute(source, &[layout]), gpu.sampler(|info| info));
    let image = |word: u32| gpu.image(Format::R32_UINT, 1, 1).write(&[word]);
    let outputs = [(); 2].map(|()| gpu.zeros::<u32>(10));
    let sets = [(100u32, outputs[0]), (200, outputs[1])].map(|(first, out)| {
        // The range holds one texel of the two.
        let address = gpu.buffer(&[first + 5, 9]).address();
        let texels =
            vk::DescriptorAddressInfoEXT::default().address(address).range(4).format(Format::R32_UINT);
        let parts = [
            buffers.descriptors(&out.storage()),
            buffers.descriptors(&Binding::array([0, 1].map(|n| gpu.buffer(&[first + n]).uniform()))),
            buffers.descriptors(&Binding::array([2, 3].map(|n| image(first + n).sampled(sampler)))),
            buffers.descriptors(&image(first + 4).storage()),
            buffers
                .get(Type::UNIFORM_TEXEL_BUFFER, vk::DescriptorDataEXT { p_uniform_texel_buffer: &texels }),
            (first + 6).to_le_bytes().to_vec(),
        ];
        buffers.set(layout, parts)
    });
    let buffer = buffers.buffer(&vec![0; 2 * sets[0].len()]);
    let commands = gpu.record(|cmd| {
        buffers.bind(cmd.bind(&pipeline), buffer);
        for offset in [0, sets[0].len()] {
            buffers.set_offset(cmd, &pipeline, offset);
            cmd.dispatch([1; 3]);
        }
    });
    buffer.write(&sets.concat());
    gpu.submit(commands).unwrap();
    assert_eq!(outputs[0].read::<u32>(), [100, 102, 104, 105, 106, 101, 103, 104, 0, 106]);
    assert_eq!(outputs[1].read::<u32>(), [200, 202, 204, 205, 206, 201, 203, 204, 0, 206]);
}

#[test]
fn pushed_descriptors_and_embedded_samplers_need_no_buffer() {
    let gpu = Gpu::new();
    let buffers = DescriptorBuffers::new(&gpu);
    let samplers = [vk::SamplerAddressMode::REPEAT, vk::SamplerAddressMode::CLAMP_TO_EDGE]
        .map(|mode| [gpu.sampler(|info| info.address_mode_u(mode))]);
    let (out, image) = (gpu.zeros::<u32>(2), gpu.image(Format::R32_UINT, 2, 1).write(&[7u32, 8]));
    let pushed = [out.storage(), image.view().texture()];
    let embedded = [0, 1].map(|n| entry(n, Type::SAMPLER, 1).immutable_samplers(&samplers[n as usize]));
    let info = vk::DescriptorSetLayoutCreateInfo::default();
    let layouts = [
        buffers.layout(info.flags(Create::PUSH_DESCRIPTOR_KHR).bindings(&gpu.layout_entries(&pushed))),
        buffers.layout(info.flags(Create::EMBEDDED_IMMUTABLE_SAMPLERS_EXT).bindings(&embedded)),
    ];
    let source = "layout(binding = 0) buffer Out { uint results[2]; };
        layout(binding = 1) uniform utexture2D image;
        layout(set = 1, binding = 0) uniform sampler repeats;
        layout(set = 1, binding = 1) uniform sampler clamps;
        void main() {
            results[0] = textureLod(usampler2D(image, repeats), vec2(1.25, 0), 0).x;
            results[1] = textureLod(usampler2D(image, clamps), vec2(1.25, 0), 0).x;
        }";
    let pipeline = buffers.compute(source, &layouts);
    let writes = [0, 1]
        .map(|n| pushed[n].descriptors[0].write().dst_binding(n as u32).descriptor_type(pushed[n].kind));
    let (push, Pipeline { point, layout, .. }) =
        (gpu.extension(ash::khr::push_descriptor::Device::new), pipeline);
    gpu.run(|cmd| {
        raw!(push.cmd_push_descriptor_set(*cmd, point, layout, 0, &writes));
        raw!(buffers.raw.cmd_bind_descriptor_buffer_embedded_samplers(*cmd, point, layout, 1));
        cmd.bind(&pipeline).dispatch([1; 3]);
    });
    assert_eq!(out.read::<u32>(), [7, 8]);
}

/// The last array ends with its buffer, long before the element that the shader names.
fn run_among_garbage() {
    let gpu = Gpu::new();
    let buffers = DescriptorBuffers::new(&gpu);
    let entries = [
        entry(0, Type::STORAGE_BUFFER, 1),
        entry(1, Type::UNIFORM_BUFFER, 1),
        entry(2, Type::STORAGE_IMAGE, 1),
        entry(3, Type::COMBINED_IMAGE_SAMPLER, 1_000_000),
    ];
    let mut flags = [vk::DescriptorBindingFlags::empty(); 4];
    flags[3] = vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT;
    let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
    let layout =
        buffers.layout(vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries).push_next(&mut flags));
    let source = "layout(local_size_x = 8) in;
        layout(binding = 0) buffer Out { float results[8]; };
        layout(binding = 1) uniform Word { float word; };
        layout(binding = 2, rgba8) uniform image2D image;
        layout(binding = 3) uniform sampler2D textures[];
        void main() {
            uint i = gl_LocalInvocationIndex;
            float sum = i;
            for (float n = 0; n < results[i]; n++)
                sum += word + imageLoad(image, ivec2(n)).x + textureLod(textures[0], vec2(n), n).x
                    + textureLod(textures[999999], vec2(n), n).x;
            results[i] = sum;
        }";
    let pipeline = buffers.compute(source, &[layout]);
    let offset =
        |binding| raw!(buffers.raw.get_descriptor_set_layout_binding_offset(layout, binding)) as usize;
    for seed in 0..4 {
        let mut bytes = vec![0; offset(3) + buffers.properties.combined_image_sampler_descriptor_size];
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        let out = gpu.zeros::<f32>(8);
        let descriptor = buffers.descriptors(&out.storage());
        bytes[offset(0)..][..descriptor.len()].copy_from_slice(&descriptor);
        let buffer = buffers.buffer(&bytes);
        buffers.dispatch(&pipeline, buffer);
        assert_eq!(out.read::<f32>(), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        assert_eq!(buffer.read::<u8>(), bytes);
    }
}

#[test]
fn unused_descriptors_may_be_garbage_or_missing() {
    run_among_garbage();
}

#[test]
fn checked_mode_leaves_unused_garbage_alone() {
    assert_eq!(in_child(&[("SCORIA_CHECK", "1")], run_among_garbage).stderr, "");
}

#[test]
fn checked_mode_reports_descriptors_that_name_nothing() {
    without_validation("the shader uses resources that are gone");
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        let gpu = Gpu::new();
        let (buffers, out) = (DescriptorBuffers::new(&gpu), gpu.zeros::<u32>(1));
        let image = gpu.image(Format::R32_UINT, 1, 1).write(&[1u32]);
        let bindings = [out.storage(), gpu.buffer(&[2u32]).uniform(), image.view().texture()];
        let layout = buffers.layout_of(&bindings);
        let source = "layout(binding = 0) buffer Out { uint result; };
            layout(binding = 1) uniform Word { uint word; };
            layout(binding = 2) uniform utexture2D image;
            void main() { result = 4 + word + texelFetch(image, ivec2(0), 0).x; }";
        let run = |set: &[u8]| {
            buffers.dispatch(&buffers.compute(source, &[layout]), buffers.buffer(set));
            out.read::<u32>()[0]
        };
        let mut parts = bindings.map(|binding| buffers.descriptors(&binding));
        assert_eq!(run(&buffers.set(layout, parts.clone())), 7);
        gpu.briefly(|| {
            parts[1] = buffers.descriptors(&gpu.buffer(&vec![2u32; 1 << 14]).uniform());
            parts[2] = buffers.descriptors(&image.view().texture());
        });
        assert_eq!(run(&buffers.set(layout, parts)), 4);
    });
    let mut findings: Vec<_> =
        child.stderr.lines().map(|line| line.split_once(") uses ").unwrap().1).collect();
    findings.sort_unstable();
    let expected = [
        "image (set 0, binding 2), whose descriptor names no view that exists",
        "word (set 0, binding 1), whose descriptor names no buffer that exists",
    ];
    assert_eq!(findings, expected);
}

#[test]
fn a_replayed_view_has_the_descriptor_that_was_captured() {
    let gpu = Gpu::new();
    let buffers = DescriptorBuffers::new(&gpu);
    let describe = |address: u64| {
        let info = vk::ImageCreateInfo::default()
            .flags(vk::ImageCreateFlags::DESCRIPTOR_BUFFER_CAPTURE_REPLAY_EXT)
            .image_type(vk::ImageType::TYPE_2D)
            .format(RGBA8)
            .extent(vk::Extent3D { width: 8, height: 8, depth: 1 })
            .mip_levels(3)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::SAMPLED);
        let image = gpu.own(raw!(gpu.create_image(&info, None)), ash::Device::destroy_image);
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(
            vk::MemoryAllocateFlags::DEVICE_ADDRESS | vk::MemoryAllocateFlags::DEVICE_ADDRESS_CAPTURE_REPLAY,
        );
        let mut place = vk::MemoryOpaqueCaptureAddressAllocateInfo::default().opaque_capture_address(address);
        let size = raw!(gpu.get_image_memory_requirements(image)).size;
        let needs = vk::MemoryAllocateInfo::default()
            .allocation_size(size)
            .push_next(&mut flags)
            .push_next(&mut place);
        let memory = gpu.own(raw!(gpu.allocate_memory(&needs, None)), ash::Device::free_memory);
        raw!(gpu.bind_image_memory(image, memory, 0)).unwrap();
        let replayed = vk::ImageViewCreateFlags::DESCRIPTOR_BUFFER_CAPTURE_REPLAY_EXT;
        let view = gpu.adopt_image(image, &info).view_with(|info| info.flags(replayed));
        let memory = vk::DeviceMemoryOpaqueCaptureAddressInfo::default().memory(memory);
        (raw!(gpu.get_device_memory_opaque_capture_address(&memory)), buffers.descriptors(&view.texture()))
    };
    let captured = gpu.briefly(|| describe(0));
    assert_ne!(describe(0).1, captured.1);
    assert_eq!(describe(captured.0), captured);
}

#[test]
fn a_sparse_image_is_replayed_from_its_opaque_data() {
    use vk::ImageCreateFlags as Create;
    let gpu = Gpu::new();
    let (buffers, model) = (DescriptorBuffers::new(&gpu), gpu.image(RGBA8, 256, 256).info);
    for sparse in [Create::SPARSE_BINDING, Create::SPARSE_BINDING | Create::SPARSE_RESIDENCY] {
        let describe = |captured: Option<&[u8; 64]>| {
            let mut info = model.flags(sparse | Create::DESCRIPTOR_BUFFER_CAPTURE_REPLAY_EXT);
            let mut replay = vk::OpaqueCaptureDescriptorDataCreateInfoEXT::default();
            if let Some(data) = captured {
                replay.opaque_capture_descriptor_data = data.as_ptr().cast();
                info = info.push_next(&mut replay);
            }
            let image = gpu.own(raw!(gpu.create_image(&info, None)), ash::Device::destroy_image);
            let (mut data, wanted) = ([0; 64], vk::ImageCaptureDescriptorDataInfoEXT::default().image(image));
            raw!(buffers.raw.get_image_opaque_capture_descriptor_data(&wanted, &mut data)).unwrap();
            let replayed = vk::ImageViewCreateFlags::DESCRIPTOR_BUFFER_CAPTURE_REPLAY_EXT;
            (
                data,
                buffers.descriptors(
                    &gpu.adopt_image(image, &info).view_with(|info| info.flags(replayed)).texture(),
                ),
            )
        };
        let captured = gpu.briefly(|| describe(None));
        assert_ne!(describe(None).1, captured.1);
        assert_eq!(describe(Some(&captured.0)), captured);
    }
}
