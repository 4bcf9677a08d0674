//! Descriptor sets in all their forms, push constants and device addresses.

use crate::harness::*;
use vk::{DescriptorBindingFlags as Flags, DescriptorType as Type};

fn entry(binding: u32, kind: Type, count: u32) -> vk::DescriptorSetLayoutBinding<'static> {
    let entry = vk::DescriptorSetLayoutBinding::default().binding(binding).stage_flags(Stage::COMPUTE);
    entry.descriptor_type(kind).descriptor_count(count)
}

/// A set from a pool of its own. `variable_count` applies if the last binding asks for one.
fn allocate(
    gpu: &Gpu,
    layout: vk::DescriptorSetLayoutCreateInfo,
    entries: &[vk::DescriptorSetLayoutBinding],
    variable_count: u32,
) -> (vk::DescriptorSet, vk::DescriptorSetLayout) {
    let flags = layout.flags | vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
    let layouts = [gpu.set_layout(layout.flags(flags).bindings(entries))];
    let size = |entry: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
        ty: entry.descriptor_type,
        descriptor_count: entry.descriptor_count,
    };
    let sizes: Vec<_> = entries.iter().map(size).collect();
    let mut inline =
        vk::DescriptorPoolInlineUniformBlockCreateInfo::default().max_inline_uniform_block_bindings(1);
    let pool =
        vk::DescriptorPoolCreateInfo::default().flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND);
    let pool = gpu.descriptor_pool(pool.max_sets(1).pool_sizes(&sizes).push_next(&mut inline));
    let counts = [variable_count];
    let mut counts =
        vk::DescriptorSetVariableDescriptorCountAllocateInfo::default().descriptor_counts(&counts);
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
    (raw!(gpu.allocate_descriptor_sets(&info.push_next(&mut counts))).unwrap()[0], layouts[0])
}

fn pipeline(
    gpu: &Gpu,
    shader: &str,
    (set, layout): (vk::DescriptorSet, vk::DescriptorSetLayout),
) -> Pipeline {
    Pipeline { set: Some(set), ..gpu.compute_with_sets(shader, &[layout]) }
}

fn whole(buffer: Buffer) -> vk::DescriptorBufferInfo {
    vk::DescriptorBufferInfo { buffer: buffer.raw, offset: 0, range: vk::WHOLE_SIZE }
}

const ADD: &str = "layout(binding = 0) buffer Sum { uint sum; };
    layout(binding = 1) uniform Term { uint term; };
    void main() { sum += term; }";

#[test]
fn a_million_descriptors_are_indexed_by_lane_and_written_after_binding() {
    let gpu = Gpu::new();
    let flags = [
        Flags::empty(),
        Flags::PARTIALLY_BOUND | Flags::VARIABLE_DESCRIPTOR_COUNT | Flags::UPDATE_AFTER_BIND,
    ];
    let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
    let entries = [entry(0, Type::STORAGE_BUFFER, 1), entry(1, Type::STORAGE_BUFFER, 1_000_010)];
    let set = allocate(
        &gpu,
        vk::DescriptorSetLayoutCreateInfo::default().push_next(&mut flags),
        &entries,
        1_000_000,
    );
    let places = [999_999u32, 0, 65_536, 7, 7, 500_000, 31, 999_998, 2];
    let numbers = gpu.buffer(&places);
    gpu.update(set.0, 0, 0, &numbers.storage());
    let shader = "layout(local_size_x = 9) in;
        layout(binding = 0) buffer Numbers { uint numbers[]; };
        layout(binding = 1) buffer Cell { uint value; } cells[];
        void main() {
            uint lane = gl_LocalInvocationIndex;
            numbers[lane] = cells[nonuniformEXT(numbers[lane])].value;
        }";
    let commands = gpu.record(|cmd| cmd.bind(&pipeline(&gpu, shader, set)).dispatch([1; 3]));
    places.iter().for_each(|&place| gpu.update(set.0, 1, place, &gpu.buffer(&[3 * place + 1]).storage()));
    gpu.submit(commands).unwrap();
    assert_eq!(numbers.read::<u32>(), places.map(|place| 3 * place + 1));
}

#[test]
fn each_lane_samples_its_own_texture_whatever_the_formats() {
    let gpu = Gpu::new();
    let sampler = gpu.sampler(|info| info);
    let textures = [
        gpu.image(RGBA8, 1, 1).write(&[[51u8; 4]]),
        gpu.image(Format::R32_SFLOAT, 1, 1).write(&[7.5f32]),
        gpu.image(Format::R16_SNORM, 1, 1).write(&[-32767i16]),
    ];
    let out = gpu.zeros::<f32>(12);
    let shader = "layout(local_size_x = 12) in;
        layout(binding = 0) buffer Out { float red[]; };
        layout(binding = 1) uniform sampler2D textures[3];
        void main() {
            uint lane = gl_LocalInvocationIndex;
            red[lane] = textureLod(textures[nonuniformEXT(lane % 3)], vec2(0.5), 0).r;
        }";
    gpu.dispatch(
        shader,
        &[out.storage(), Binding::array(textures.map(|image| image.sampled(sampler)))],
        [1; 3],
    );
    assert_close(&out.read::<f32>(), &[0.2, 7.5, -1.0].repeat(4), 1e-6);
}

fn template(gpu: &Gpu, info: vk::DescriptorUpdateTemplateCreateInfo) -> vk::DescriptorUpdateTemplate {
    let size = size_of::<vk::DescriptorBufferInfo>();
    let entry = vk::DescriptorUpdateTemplateEntry::default().descriptor_count(1).stride(size);
    let entries = [
        entry.dst_binding(0).descriptor_type(Type::STORAGE_BUFFER).offset(size),
        entry.dst_binding(1).descriptor_type(Type::UNIFORM_BUFFER),
    ];
    let created =
        raw!(gpu.create_descriptor_update_template(&info.descriptor_update_entries(&entries), None));
    gpu.own(created, ash::Device::destroy_descriptor_update_template)
}

#[test]
fn a_template_writes_a_set_and_a_copy_takes_from_it() {
    let gpu = Gpu::new();
    let entries = [entry(0, Type::STORAGE_BUFFER, 1), entry(1, Type::UNIFORM_BUFFER, 1)];
    let [written, copied] = [(); 2].map(|()| allocate(&gpu, Default::default(), &entries, 0));
    let (sum, term) = (gpu.buffer(&[100u32]), gpu.buffer(&[23u32]));
    let template =
        template(&gpu, vk::DescriptorUpdateTemplateCreateInfo::default().descriptor_set_layout(written.1));
    raw!(gpu.update_descriptor_set_with_template(
        written.0,
        template,
        [whole(term), whole(sum)].as_ptr().cast()
    ));
    let copy = vk::CopyDescriptorSet::default().src_set(written.0).dst_set(copied.0).descriptor_count(1);
    raw!(gpu.update_descriptor_sets(&[], &[copy, copy.src_binding(1).dst_binding(1)]));
    gpu.run(|cmd| cmd.bind(&pipeline(&gpu, ADD, copied)).dispatch([1; 3]));
    assert_eq!(sum.read::<u32>(), [123]);
}

#[test]
fn pushed_descriptors_stay_with_the_commands_that_saw_them() {
    let gpu = Gpu::new();
    let push = gpu.extension(ash::khr::push_descriptor::Device::new);
    let entries = [entry(0, Type::STORAGE_BUFFER, 1), entry(1, Type::UNIFORM_BUFFER, 1)];
    let layout = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
    let layout = gpu.set_layout(layout.flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR));
    let adder = gpu.compute_with_sets(ADD, &[layout]);
    let info = vk::DescriptorUpdateTemplateCreateInfo::default()
        .template_type(vk::DescriptorUpdateTemplateType::PUSH_DESCRIPTORS_KHR);
    let template = template(&gpu, info.pipeline_bind_point(adder.point).pipeline_layout(adder.layout));
    let [sum, first, second] = [100u32, 20, 3].map(|number| gpu.buffer(&[number]));
    gpu.run(|cmd| {
        let data = [whole(first), whole(sum)];
        raw!(push.cmd_push_descriptor_set_with_template(
            *cmd,
            template,
            adder.layout,
            0,
            data.as_ptr().cast()
        ));
        cmd.bind(&adder).dispatch([1; 3]);
        cmd.barrier();
        let term = Descriptor::Buffer(whole(second));
        let write = term.write().dst_binding(1).descriptor_type(Type::UNIFORM_BUFFER);
        raw!(push.cmd_push_descriptor_set(*cmd, adder.point, adder.layout, 0, &[write]));
        cmd.dispatch([1; 3]);
    });
    assert_eq!(sum.read::<u32>(), [123]);
}

#[test]
fn an_inline_block_is_written_in_parts() {
    let gpu = Gpu::new();
    let entries = [entry(0, Type::STORAGE_BUFFER, 1), entry(1, Type::INLINE_UNIFORM_BLOCK, 16)];
    let (set, out) = (allocate(&gpu, Default::default(), &entries, 0), gpu.zeros::<u32>(4));
    gpu.update(set.0, 0, 0, &out.storage());
    for (offset, words) in [(0, &[1u32, 2, 3, 4][..]), (4, &[20, 30])] {
        let bytes = bytemuck::cast_slice(words);
        let mut block = vk::WriteDescriptorSetInlineUniformBlock::default().data(bytes);
        let write = vk::WriteDescriptorSet::default().dst_set(set.0).dst_binding(1).dst_array_element(offset);
        let write = write.descriptor_type(Type::INLINE_UNIFORM_BLOCK).descriptor_count(bytes.len() as u32);
        raw!(gpu.update_descriptor_sets(&[write.push_next(&mut block)], &[]));
    }
    let shader = "layout(binding = 0) buffer Out { uvec4 copy; };
        layout(binding = 1) uniform Block { uvec4 block; };
        void main() { copy = block; }";
    gpu.run(|cmd| cmd.bind(&pipeline(&gpu, shader, set)).dispatch([1; 3]));
    assert_eq!(out.read::<u32>(), [1, 20, 30, 4]);
}

#[test]
fn an_inline_block_of_variable_size_is_read_up_to_its_end() {
    let gpu = Gpu::new();
    let flags = [Flags::empty(), Flags::VARIABLE_DESCRIPTOR_COUNT];
    let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
    let layout = vk::DescriptorSetLayoutCreateInfo::default().push_next(&mut flags);
    let entries = [entry(0, Type::STORAGE_BUFFER, 1), entry(1, Type::INLINE_UNIFORM_BLOCK, 256)];
    let (set, out) = (allocate(&gpu, layout, &entries, 16), gpu.zeros::<u32>(4));
    gpu.update(set.0, 0, 0, &out.storage());
    let mut block =
        vk::WriteDescriptorSetInlineUniformBlock::default().data(bytemuck::cast_slice(&[1u32, 2, 3, 4]));
    let write = vk::WriteDescriptorSet::default().dst_set(set.0).dst_binding(1).descriptor_count(16);
    let write = write.descriptor_type(Type::INLINE_UNIFORM_BLOCK).push_next(&mut block);
    raw!(gpu.update_descriptor_sets(&[write], &[]));
    let shader = "layout(binding = 0) buffer Out { uvec4 copy; };
        layout(binding = 1) uniform Block { uvec4 block[16]; };
        void main() { copy = block[0]; }";
    gpu.run(|cmd| cmd.bind(&pipeline(&gpu, shader, set)).dispatch([1; 3]));
    assert_eq!(out.read::<u32>(), [1, 2, 3, 4]);
}

#[test]
fn dynamic_offsets_follow_the_order_of_the_bindings() {
    let gpu = Gpu::new();
    let numbers = gpu.buffer(&(0..256u32).collect::<Vec<_>>());
    let bindings =
        [Type::STORAGE_BUFFER_DYNAMIC, Type::UNIFORM_BUFFER_DYNAMIC].map(|kind| numbers.range(kind, 0, 16));
    let adder = gpu.compute(ADD, &bindings);
    gpu.run(|cmd| {
        raw!(gpu.cmd_bind_descriptor_sets(
            *cmd,
            adder.point,
            adder.layout,
            0,
            adder.set.as_slice(),
            &[512, 256]
        ));
        cmd.bind(&Pipeline { set: None, ..adder }).dispatch([1; 3]);
    });
    assert_eq!(numbers.read::<u32>()[127..130], [127, 128 + 64, 129]);
}

#[test]
fn a_mutable_descriptor_is_a_buffer_and_then_an_image() {
    let gpu = Gpu::new();
    let kinds = [Type::STORAGE_BUFFER, Type::SAMPLED_IMAGE];
    let lists = [Default::default(), vk::MutableDescriptorTypeListEXT::default().descriptor_types(&kinds)];
    let mut lists = vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&lists);
    let entries = [entry(0, Type::STORAGE_BUFFER, 1), entry(1, Type::MUTABLE_EXT, 1)];
    let set = allocate(&gpu, vk::DescriptorSetLayoutCreateInfo::default().push_next(&mut lists), &entries, 0);
    let sum = gpu.buffer(&[100u32]);
    gpu.update(set.0, 0, 0, &sum.storage());
    let uses = [
        (gpu.buffer(&[20u32]).storage(), "buffer Term { uint term; }; void main() { sum += term; }"),
        (
            gpu.image(Format::R32_UINT, 1, 1).write(&[3u32]).view().texture(),
            "uniform utexture2D term; void main() { sum += texelFetch(term, ivec2(0), 0).r; }",
        ),
    ];
    for (term, rest) in uses {
        gpu.update(set.0, 1, 0, &term);
        let shader = format!("layout(binding = 0) buffer Sum {{ uint sum; }}; layout(binding = 1) {rest}");
        gpu.run(|cmd| cmd.bind(&pipeline(&gpu, &shader, set)).dispatch([1; 3]));
    }
    assert_eq!(sum.read::<u32>(), [123]);
}

#[test]
fn null_descriptors_and_the_far_side_of_a_range_read_as_zero() {
    let gpu = Gpu::new();
    let (out, numbers) = (gpu.buffer(&[9u32; 5]), gpu.buffer(&[5u32; 8]));
    let no_buffer = Descriptor::Buffer(vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE));
    let bindings = [
        out.storage(),
        numbers.range(Type::STORAGE_BUFFER, 0, 16),
        Binding::new(Type::STORAGE_BUFFER, no_buffer),
        View(vk::ImageView::null()).texture(),
    ];
    let shader = "layout(binding = 0) buffer Out { uint results[]; };
        layout(binding = 1) buffer Part { uint part[]; };
        layout(binding = 2) buffer Nothing { uint nothing[]; };
        layout(binding = 3) uniform utexture2D missing;
        void main() {
            results[0] = part[3];
            results[1] = part[4];
            results[2] = nothing[0] + nothing.length();
            results[3] = texelFetch(missing, ivec2(0), 0).r;
            results[4] = textureSize(missing, 0).x;
            part[5] = 1;
            nothing[1] = 1;
        }";
    gpu.dispatch(shader, &bindings, [1; 3]);
    assert_eq!((out.read::<u32>(), numbers.read::<u32>()), (vec![5, 0, 0, 0, 0], vec![5; 8]));
}

#[test]
fn the_last_push_constants_hold_an_address_that_leads_along_a_list() {
    let gpu = Gpu::new();
    let link = |next: u64, digit: u64| gpu.buffer(&[next, digit]).address();
    let mut constants = [0; 32];
    constants[31] = [3, 2, 1].into_iter().fold(0, link);
    let number = gpu.zeros::<u32>(1);
    let shader = "layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; uint digit; };
        layout(push_constant) uniform Constants { layout(offset = 248) Node first; };
        layout(binding = 0) buffer Number { uint number; };
        void main() {
            for (Node node = first; uint64_t(node) != 0; node = node.next) number = 10 * number + node.digit;
        }";
    let walker = gpu.compute(shader, &[number.storage()]);
    gpu.run(|cmd| cmd.bind(&walker).push(&walker, &constants).dispatch([1; 3]));
    assert_eq!(number.read::<u32>(), [123]);
}

#[test]
fn a_storage_buffer_reaches_to_two_gibibytes() {
    let gpu = Gpu::new();
    let size = (1 << 31) - 256;
    let info = vk::BufferCreateInfo::default().size(size).usage(vk::BufferUsageFlags::STORAGE_BUFFER);
    let buffer = gpu.own(raw!(gpu.create_buffer(&info, None)), ash::Device::destroy_buffer);
    let memory = gpu.allocate(raw!(gpu.get_buffer_memory_requirements(buffer)));
    raw!(gpu.bind_buffer_memory(buffer, memory, 0)).unwrap();
    let large = Descriptor::Buffer(vk::DescriptorBufferInfo { buffer, offset: 0, range: size });
    let shader = "layout(binding = 0) buffer Large { uint words[]; };
        void main() { words[words.length() - 1] = words.length(); }";
    gpu.dispatch(shader, &[Binding::new(Type::STORAGE_BUFFER, large)], [1; 3]);
    let last = raw!(gpu.map_memory(memory, size - 4, 4, Default::default())).unwrap();
    assert_eq!(u64::from(raw!(last.cast::<u32>().read())), size / 4);
}

#[test]
fn a_larger_layout_sees_the_sets_that_were_bound_before_a_smaller_one_ran() {
    let gpu = Gpu::new();
    let (count, sum) = (gpu.limits().max_bound_descriptor_sets as usize, gpu.buffer(&[100u32]));
    let buffers = std::iter::once(sum).chain((1..count as u32).map(|set| gpu.buffer(&[set])));
    let (sets, layouts): (Vec<_>, Vec<_>) = buffers.map(|buffer| gpu.set(&[buffer.storage()])).unzip();
    let [small, large] = [1, count - 1].map(|last| {
        let shader = format!(
            "layout(binding = 0) buffer Sum {{ uint sum; }};
            layout(set = {last}, binding = 0) buffer Term {{ uint term; }};
            void main() {{ sum += term; }}"
        );
        gpu.compute_with_sets(shader, &layouts[..=last])
    });
    gpu.run(|cmd| {
        raw!(gpu.cmd_bind_descriptor_sets(*cmd, large.point, large.layout, 0, &sets, &[]));
        cmd.bind(&small).dispatch([1; 3]);
        cmd.barrier();
        cmd.bind(&large).dispatch([1; 3]);
    });
    assert_eq!(sum.read::<u32>(), [100 + count as u32]);
}

#[test]
fn a_storage_range_ends_at_its_last_byte() {
    let gpu = Gpu::new();
    let robustness = gpu.instance.extended::<vk::PhysicalDeviceRobustness2PropertiesEXT>();
    assert_eq!(robustness.robust_storage_buffer_access_size_alignment, 1);
    // The index is contiguous, scattered, and the same in all lanes.
    let indices = [
        "uint i = lane;",
        "uint i = lane * lane * lane * 2 + lane & 15;",
        "for (uint i = 0; i < 16; i++) if (i == lane)",
    ];
    for (bytes, index) in [1, 2, 4].into_iter().flat_map(|bytes| indices.map(|index| (bytes, index))) {
        let (ty, ranges) = (format!("uint{}_t", 8 * bytes), [1, 2, 3, 5, 6, 7, 13, 14, 15]);
        let source = format!(
            "layout(local_size_x = 16) in;
            layout(binding = 0) buffer Data {{ {ty} data[]; }};
            layout(binding = 1) buffer Out {{ uint found[]; }};
            void main() {{ uint lane = gl_LocalInvocationIndex; {index} {{ found[i] = data[i]; data[i] = {ty}(0); }} }}"
        );
        let (data, out) = (gpu.zeros::<u8>(64), gpu.zeros::<u32>(16));
        let pipeline = gpu.compute(source, &[data.storage(), out.storage()]);
        for range in ranges {
            data.write(&[0xffu8; 64]);
            gpu.update(
                pipeline.set.unwrap(),
                0,
                0,
                &data.range(vk::DescriptorType::STORAGE_BUFFER, 0, range),
            );
            gpu.run(|cmd| cmd.bind(&pipeline).dispatch([1; 3]));
            let whole = range / bytes;
            let found: Vec<_> =
                (0..16).map(|i| if i < whole { u32::MAX >> (32 - 8 * bytes) } else { 0 }).collect();
            let left: Vec<_> = (0..64).map(|byte| if byte < whole * bytes { 0u8 } else { 0xff }).collect();
            assert_eq!((out.read::<u32>(), data.read::<u8>()), (found, left), "{ty}, {range} bytes, {index}");
        }
    }
}
