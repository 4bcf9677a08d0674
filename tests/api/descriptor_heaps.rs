//! Descriptor heaps: mapped bindings, and shaders that name the heaps themselves.

use vk::{DescriptorMappingSourceDataEXT as Data, DescriptorType as Type, ImageViewType as ViewType};

use crate::harness::*;

type Mapping = vk::DescriptorSetAndBindingMappingEXT;

const SLOT: u32 = Heaps::SLOT;

fn mapping(first_binding: u32, source: vk::DescriptorMappingSourceEXT, source_data: Data) -> Mapping {
    let resource_mask = vk::SPIRV_RESOURCE_TYPE_ALL_EXT;
    Mapping { first_binding, binding_count: 1, resource_mask, source, source_data, ..Default::default() }
}

pub fn constant(binding: u32, constant_offset: vk::DescriptorMappingSourceConstantOffsetEXT) -> Mapping {
    mapping(binding, vk::DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT, Data { constant_offset })
}

pub fn slots_from(slot: u32) -> vk::DescriptorMappingSourceConstantOffsetEXT {
    vk::DescriptorMappingSourceConstantOffsetEXT {
        heap_offset: slot * SLOT,
        heap_array_stride: SLOT,
        ..Default::default()
    }
}

/// Binding `n` is slot `n` of the resource heap, with the first sampler.
pub fn in_order() -> [Mapping; 1] {
    [Mapping { binding_count: Heaps::SLOTS, ..constant(0, slots_from(0)) }]
}

fn pushed_index(binding: u32, shares: bool) -> Mapping {
    let push_index = vk::DescriptorMappingSourcePushIndexEXT {
        heap_index_stride: SLOT,
        heap_array_stride: SLOT,
        use_combined_image_sampler_index: shares.into(),
        sampler_push_offset: 4,
        sampler_heap_index_stride: SLOT,
        ..Default::default()
    };
    mapping(binding, vk::DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_PUSH_INDEX_EXT, Data { push_index })
}

fn sampler(mode: vk::SamplerAddressMode) -> vk::SamplerCreateInfo<'static> {
    vk::SamplerCreateInfo::default().address_mode_u(mode).max_lod(vk::LOD_CLAMP_NONE)
}

#[test]
fn each_kind_of_mapping_finds_its_buffer() {
    let gpu = Gpu::new();
    let (heaps, out) = (Heaps::new(&gpu), gpu.zeros::<u32>(16));
    heaps.buffer(0, Type::STORAGE_BUFFER, out);
    (1..10).for_each(|slot| heaps.buffer(slot, Type::UNIFORM_BUFFER, gpu.buffer(&[100 + slot])));
    let mut words = heaps.resources.read::<u32>();
    words[(12 * SLOT + 16) as usize / 4] = 200;
    heaps.resources.write(&words);
    let (direct, far) = (gpu.buffer(&[400u32]).address(), gpu.buffer(&[500u32]).address());
    let list = gpu.buffer(&[far as u32, (far >> 32) as u32, 5, 9, 7]).address();
    let indirect_index = vk::DescriptorMappingSourceIndirectIndexEXT {
        push_offset: 8,
        address_offset: 8,
        heap_index_stride: SLOT,
        heap_array_stride: SLOT,
        ..Default::default()
    };
    let indirect_index_array = vk::DescriptorMappingSourceIndirectIndexArrayEXT {
        push_offset: 8,
        address_offset: 12,
        heap_index_stride: SLOT,
        ..Default::default()
    };
    let heap_data = vk::DescriptorMappingSourceHeapDataEXT { heap_offset: 12 * SLOT, push_offset: 4 };
    let indirect_address =
        vk::DescriptorMappingSourceIndirectAddressEXT { push_offset: 8, address_offset: 0 };
    let mappings = [
        Mapping { binding_count: 2, ..constant(0, slots_from(0)) },
        pushed_index(2, false),
        mapping(3, vk::DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_EXT, Data { indirect_index }),
        mapping(
            4,
            vk::DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_ARRAY_EXT,
            Data { indirect_index_array },
        ),
        mapping(5, vk::DESCRIPTOR_MAPPING_SOURCE_RESOURCE_HEAP_DATA_EXT, Data { heap_data }),
        mapping(6, vk::DESCRIPTOR_MAPPING_SOURCE_PUSH_DATA_EXT, Data { push_data_offset: 32 }),
        mapping(7, vk::DESCRIPTOR_MAPPING_SOURCE_PUSH_ADDRESS_EXT, Data { push_address_offset: 16 }),
        mapping(8, vk::DESCRIPTOR_MAPPING_SOURCE_INDIRECT_ADDRESS_EXT, Data { indirect_address }),
    ];
    let block = |n| {
        format!("layout(binding = {n}) uniform B{n} {{ uint word; }} b{n}{};", if n < 5 { "[2]" } else { "" })
    };
    let source = format!(
        "layout(local_size_x = 2) in;
        layout(binding = 0) buffer Out {{ uint results[2][8]; }}; {}
        void main() {{
            nonuniformEXT uint i = gl_LocalInvocationIndex;
            results[i] = uint[](b1[i].word, b2[i].word, b3[i].word, b4[i].word, b5.word, b6.word, b7.word, b8.word);
        }}",
        (1..=8).map(block).collect::<String>()
    );
    heaps.dispatch(source, &mappings, &[16 << 32 | 3, list, direct, 0, 300]);
    let expected = [[101, 103, 105, 109, 200, 300, 400, 500], [102, 104, 106, 107, 200, 300, 400, 500]];
    assert_eq!(out.read::<[u32; 8]>(), expected);
}

#[test]
fn samplers_come_from_their_heap_or_from_the_mapping() {
    use vk::SamplerAddressMode as Mode;
    let gpu = Gpu::new();
    let (heaps, out) = (Heaps::new(&gpu), gpu.zeros::<u32>(5));
    heaps.buffer(0, Type::STORAGE_BUFFER, out);
    heaps.image(
        1,
        Type::SAMPLED_IMAGE,
        ViewType::TYPE_2D,
        gpu.image(Format::R32_UINT, 4, 1).write(&[10u32, 11, 12, 13]),
    );
    heaps.sampler(2, sampler(Mode::REPEAT));
    heaps.sampler(3, sampler(Mode::CLAMP_TO_EDGE));
    let mirrors = sampler(Mode::MIRRORED_REPEAT);
    let only = |resource_mask, mapping| Mapping { resource_mask, ..mapping };
    let mappings = [
        constant(0, slots_from(0)),
        only(vk::SPIRV_RESOURCE_TYPE_SAMPLER_BIT_EXT, constant(1, slots_from(3))),
        only(vk::SPIRV_RESOURCE_TYPE_SAMPLED_IMAGE_BIT_EXT, constant(1, slots_from(1))),
        constant(
            2,
            vk::DescriptorMappingSourceConstantOffsetEXT { sampler_heap_offset: 2 * SLOT, ..slots_from(1) },
        ),
        constant(
            3,
            vk::DescriptorMappingSourceConstantOffsetEXT { p_embedded_sampler: &mirrors, ..slots_from(1) },
        ),
        pushed_index(4, true),
    ];
    let source = "layout(binding = 0) buffer Out { uint results[5]; };
        layout(binding = 1) uniform sampler clamps;
        layout(binding = 1) uniform utexture2D image;
        layout(binding = 2) uniform usampler2D repeats;
        layout(binding = 3) uniform usampler2D mirrors;
        layout(binding = 4) uniform usampler2D pushed;
        #define AT(s) textureLod(s, vec2(1.4, 0), 0).x
        void main() {
            results = uint[](AT(usampler2D(image, clamps)), AT(repeats), AT(mirrors), AT(pushed), textureSize(image, 0).x);
        }";
    heaps.dispatch(source, &mappings, &[3u32 << 20 | 1, 2]);
    assert_eq!(out.read::<u32>(), [13, 11, 12, 13, 4]);
}

#[test]
fn draws_follow_the_index_that_was_pushed_for_each() {
    let gpu = Gpu::new();
    let (heaps, target) = (Heaps::new(&gpu), gpu.image(RGBA32F, 3, 1));
    let images = [
        gpu.image(RGBA8, 1, 1).write(&[[255u8, 0, 0, 255]]),
        gpu.image(RGBA32F, 1, 1).write(&[[0.5f32, 2.0, 3.0, 4.0]]),
        gpu.image(Format::B8G8R8A8_UNORM, 1, 1).write(&[[255u8, 0, 0, 0]]),
    ];
    (0..)
        .zip(images)
        .for_each(|(slot, image)| heaps.image(slot, Type::SAMPLED_IMAGE, ViewType::TYPE_2D, image));
    heaps.sampler(0, sampler(vk::SamplerAddressMode::REPEAT));
    let fragment = "layout(binding = 0) uniform sampler2D picture;
        layout(push_constant) uniform Data { uint column; };
        layout(location = 0) out vec4 colour;
        void main() { colour = texture(picture, vec2(0)); if (uint(gl_FragCoord.x) != column) discard; }";
    let (pass, mappings, flags) = (gpu.pass(&[target]), [pushed_index(0, false)], Heaps::flags());
    let chain = Heaps::chain(&mappings);
    let graphics = pass.graphics(FULL_SCREEN, fragment).with(|state| {
        (state.info.p_next, state.info.layout) = ((&raw const flags).cast(), vk::PipelineLayout::null());
        state.stages[1].p_next = (&raw const chain).cast();
    });
    let pipeline = graphics.build();
    pass.run(|cmd| {
        heaps.bind(cmd.bind(&pipeline));
        for column in 0..3u32 {
            heaps.push(cmd, &[column, 0]);
            cmd.draw(0..3);
        }
    });
    assert_eq!(
        target.read::<[f32; 4]>().values,
        [[1.0, 0.0, 0.0, 1.0], [0.5, 2.0, 3.0, 4.0], [0.0, 0.0, 1.0, 0.0]]
    );
}

#[test]
fn each_level_and_layer_of_a_view_is_found() {
    let gpu = Gpu::new();
    let (heaps, out) = (Heaps::new(&gpu), gpu.zeros::<u32>(20));
    let mut image = gpu.image_with(Format::R32_UINT, 1024, 5, |info| info.mip_levels(11).array_layers(3));
    for (level, layer) in (1..11).flat_map(|level| [(level, 1), (level, 2)]) {
        image.level(level).layer(layer).fill(|x, y| level << 24 | layer << 20 | y << 16 | x);
    }
    image.range = image.range.base_mip_level(1).level_count(10).base_array_layer(1).layer_count(2);
    heaps.buffer(0, Type::STORAGE_BUFFER, out);
    heaps.image(1, Type::SAMPLED_IMAGE, ViewType::TYPE_2D_ARRAY, image);
    let source = "layout(local_size_x = 20) in;
        layout(binding = 0) buffer Out { uint results[]; };
        layout(binding = 1) uniform utexture2DArray image;
        void main() {
            int i = int(gl_LocalInvocationIndex);
            results[i] = texelFetch(image, ivec3(textureSize(image, i / 2).xy - 1, i % 2), i / 2).x;
        }";
    heaps.dispatch(source, &in_order(), &[0u32]);
    let corner = |(level, layer): (u32, u32)| {
        level << 24 | layer << 20 | ((5 >> level).max(1) - 1) << 16 | ((1024 >> level) - 1)
    };
    assert_eq!(out.read::<u32>(), (0..20).map(|i| corner((1 + i / 2, 1 + i % 2))).collect::<Vec<_>>());
}

/// Adds a word of the heap to texel 0 of the image in slot 2, and stores the old value through the buffer in slot 1.
const DIRECT: &str = r#"
    OpCapability Shader
    OpCapability UntypedPointersKHR
    OpCapability DescriptorHeapEXT
    OpExtension "SPV_KHR_untyped_pointers"
    OpExtension "SPV_EXT_descriptor_heap"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %heap
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %heap BuiltIn ResourceHeapEXT
    OpDecorateId %images ArrayStrideIdEXT %slot
    OpMemberDecorate %contents 0 Offset 4
    OpMemberDecorateIdEXT %contents 1 OffsetIdEXT %slot
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpMemberDecorate %block 1 Offset 4
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %pair = OpTypeVector %uint 2
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %two = OpConstant %uint 2
    %slot = OpConstant %uint 128
    %origin = OpConstantNull %pair
    %image = OpTypeImage %uint 2D 0 0 0 2 R32ui
    %buffer = OpTypeBufferEXT StorageBuffer
    %size = OpConstantSizeOfEXT %uint %image
    %images = OpTypeRuntimeArray %image
    %contents = OpTypeStruct %uint %buffer
    %block = OpTypeStruct %uint %uint
    %in_heap = OpTypeUntypedPointerKHR UniformConstant
    %in_image = OpTypeUntypedPointerKHR Image
    %in_buffer = OpTypeUntypedPointerKHR StorageBuffer
    %heap = OpUntypedVariableKHR %in_heap UniformConstant
    %main = OpFunction %void None %function
    %start = OpLabel
    %word_place = OpUntypedAccessChainKHR %in_heap %contents %heap %zero
    %word = OpLoad %uint %word_place
    %image_place = OpUntypedAccessChainKHR %in_heap %images %heap %two
    %texel = OpUntypedImageTexelPointerEXT %in_image %image %image_place %origin %zero
    %old = OpAtomicIAdd %uint %texel %one %zero %word
    %buffer_place = OpUntypedAccessChainKHR %in_heap %contents %heap %one
    %out = OpBufferPointerEXT %in_buffer %buffer_place
    %first = OpUntypedAccessChainKHR %in_buffer %block %out %zero
    %second = OpUntypedAccessChainKHR %in_buffer %block %out %one
    OpStore %first %old
    OpStore %second %size
    OpReturn
    OpFunctionEnd"#;

fn use_the_heap_directly() {
    let gpu = Gpu::new();
    let (heaps, out) = (Heaps::new(&gpu), gpu.zeros::<u32>(2));
    let image = gpu.image(Format::R32_UINT, 1, 1).write(&[30u32]);
    heaps.resources.write(&[0u32, 12]);
    heaps.buffer(1, Type::STORAGE_BUFFER, out);
    heaps.image(2, Type::STORAGE_IMAGE, ViewType::TYPE_2D, image);
    heaps.dispatch(assemble(DIRECT), &[], &[0u32]);
    assert_eq!((out.read::<u32>(), image.read::<u32>().values), (vec![30, 64], vec![42]));
}

#[test]
fn a_shader_reads_data_and_descriptors_from_the_heap_itself() {
    use_the_heap_directly();
}

#[test]
fn checked_mode_is_silent_about_sound_heaps() {
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        use_the_heap_directly();
        each_kind_of_mapping_finds_its_buffer();
        samplers_come_from_their_heap_or_from_the_mapping();
    });
    assert_eq!(child.stderr, "");
}

const CHOSEN: &str = "layout(binding = 0) buffer Out { uint result; };
    layout(binding = 1) uniform utexture2D images[];
    layout(binding = 2) uniform Word { uint word; } words[];
    layout(push_constant) uniform Data { uint chosen; };
    void main() {
        result = 7;
        if (chosen == 0) result += texelFetch(images[0], ivec2(0), 0).x;
        if (chosen > 1) result += texelFetch(images[chosen], ivec2(0), 0).x + words[chosen].word;
    }";

#[test]
fn unused_slots_may_be_garbage() {
    let gpu = Gpu::new();
    let (heaps, out) = (Heaps::new(&gpu), gpu.zeros::<u32>(1));
    heaps.buffer(0, Type::STORAGE_BUFFER, out);
    heaps.dispatch(CHOSEN, &in_order(), &[1u32]);
    assert_eq!(out.read::<u32>(), [7]);
}

#[test]
fn descriptors_past_the_heap_are_null() {
    without_validation("the shader reads past the heap");
    let gpu = Gpu::new();
    let (heaps, out) = (Heaps::new(&gpu), gpu.zeros::<u32>(1));
    heaps.buffer(0, Type::STORAGE_BUFFER, out);
    heaps.dispatch(CHOSEN, &in_order(), &[1_000_000u32]);
    assert_eq!(out.read::<u32>(), [7]);
}

#[test]
fn checked_mode_reports_a_slot_whose_image_is_gone() {
    without_validation("the shader uses an image that is gone");
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        let gpu = Gpu::new();
        let (heaps, out) = (Heaps::new(&gpu), gpu.zeros::<u32>(1));
        heaps.buffer(0, Type::STORAGE_BUFFER, out);
        gpu.briefly(|| {
            heaps.image(
                1,
                Type::SAMPLED_IMAGE,
                ViewType::TYPE_2D,
                gpu.image(Format::R32_UINT, 1, 1).write(&[1u32]),
            )
        });
        heaps.dispatch(CHOSEN, &in_order(), &[0u32]);
        assert_eq!(out.read::<u32>(), [7]);
    });
    let finding = "uses images (resource heap) at offset 128, whose descriptor names no view that exists\n";
    assert!(child.stderr.ends_with(finding) && child.stderr.lines().count() == 1, "{}", child.stderr);
}

#[test]
fn a_binding_with_no_mapping_is_refused() {
    without_validation("a binding has no mapping");
    let child = in_child(&[], || {
        let gpu = Gpu::new();
        assert!(Heaps::new(&gpu).try_compute(CHOSEN, &[constant(0, slots_from(0))]).is_err());
    });
    assert!(child.stderr.contains("set 0, binding 1 has no mapping for a SampledImage"), "{}", child.stderr);
}

#[test]
fn a_shader_record_holds_indices_addresses_and_data() {
    let gpu = Gpu::new();
    let (heaps, out) = (Heaps::new(&gpu), gpu.zeros::<u32>(2));
    heaps.buffer(5, Type::STORAGE_BUFFER, out);
    let shader_record_index = vk::DescriptorMappingSourceShaderRecordIndexEXT {
        shader_record_offset: 8,
        heap_index_stride: SLOT,
        ..Default::default()
    };
    let mappings = [
        mapping(
            0,
            vk::DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_SHADER_RECORD_INDEX_EXT,
            Data { shader_record_index },
        ),
        mapping(
            1,
            vk::DESCRIPTOR_MAPPING_SOURCE_SHADER_RECORD_ADDRESS_EXT,
            Data { shader_record_address_offset: 0 },
        ),
        mapping(
            2,
            vk::DESCRIPTOR_MAPPING_SOURCE_SHADER_RECORD_DATA_EXT,
            Data { shader_record_data_offset: 16 },
        ),
    ];
    let source = "layout(binding = 0) buffer Out { uint results[2]; };
        layout(binding = 1) uniform Far { uint far; };
        layout(binding = 2) uniform Near { uint near; };
        void main() { results = uint[](far, near); }";
    let (chain, flags, far) = (Heaps::chain(&mappings), Heaps::flags(), gpu.buffer(&[11u32]).address());
    let groups = gpu.ray_groups(&[out.storage()]).general(Stage::RAYGEN_KHR, source).with(|groups| {
        (groups.info.p_next, groups.info.layout) = ((&raw const flags).cast(), vk::PipelineLayout::null());
        groups.stages[0].p_next = (&raw const chain).cast();
    });
    let mut rays = groups.record(&[far as u32, (far >> 32) as u32, 5, 0, 22]).build();
    rays.pipeline.set = None;
    gpu.run(|cmd| {
        heaps.bind(cmd);
        cmd.trace_rays(&rays, [1; 3]);
    });
    assert_eq!(out.read::<u32>(), [11, 22]);
}

#[test]
fn a_shader_s_binary_keeps_what_it_uses_of_its_mappings() {
    let gpu = Gpu::new();
    let (heaps, objects, out) = (Heaps::new(&gpu), gpu.shader_objects(), gpu.zeros::<u32>(1));
    heaps.buffer(3, Type::STORAGE_BUFFER, out);
    let words =
        glsl(Stage::COMPUTE, "layout(binding = 0) buffer Out { uint result; }; void main() { result = 9; }");
    let mappings = [constant(0, slots_from(3))];
    let info = objects.info(Stage::COMPUTE, &words).push_constant_ranges(&[]);
    let info = vk::ShaderCreateInfoEXT { p_push_constant_ranges: std::ptr::null(), ..info };
    let (info, chain) = (info.flags(vk::SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT), Heaps::chain(&mappings));
    let first = objects.create(vk::ShaderCreateInfoEXT { p_next: (&raw const chain).cast(), ..info });
    let binary = raw!(objects.get_shader_binary_data(first.raw)).unwrap();
    let unused = vk::DescriptorMappingSourceConstantOffsetEXT { sampler_heap_offset: SLOT, ..slots_from(3) };
    let mappings = [constant(7, slots_from(1)), Mapping { binding_count: 5, ..constant(0, unused) }];
    let chain = Heaps::chain(&mappings);
    let alike = objects.create(vk::ShaderCreateInfoEXT { p_next: (&raw const chain).cast(), ..info });
    assert!(raw!(objects.get_shader_binary_data(alike.raw)).unwrap() == binary);
    let second = objects.create(info.code_type(vk::ShaderCodeTypeEXT::BINARY).code(&binary));
    gpu.run(|cmd| {
        heaps.bind(cmd);
        raw!(objects.cmd_bind_shaders(*cmd, &[Stage::COMPUTE], &[second.raw]));
        cmd.dispatch([1; 3]);
    });
    assert_eq!(out.read::<u32>(), [9]);
}
