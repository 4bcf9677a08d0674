//! Layouts, narrow storage, workgroup memory and bounds.

use super::*;

#[test]
fn layouts_place_each_member() {
    let gpu = Gpu::new();
    let input = gpu.buffer(&(0..64).map(|i| i as f32).collect::<Vec<_>>());
    for (layout, expected) in [
        ("std140", [4.0, 16.0, 25.0, 32.0]),
        ("std430", [4.0, 9.0, 13.0, 16.0]),
        ("scalar", [1.0, 6.0, 10.0, 13.0]),
    ] {
        let output = gpu.zeros::<f32>(4);
        let shader = format!(
            "layout(binding = 0, {layout}, row_major) uniform In {{ float a; vec3 b; float c[3]; mat2x3 m; float d; }};
            layout(binding = 1) buffer Out {{ vec4 result; }};
            void main() {{ mat2x3 whole = m; result = vec4(b.x, c[2], m[int(a) + 1].y, d + whole[0].x - m[0].x); }}"
        );
        gpu.dispatch(shader, &[input.uniform(), output.storage()], [1, 1, 1]);
        assert_eq!(output.read::<f32>(), expected, "{layout}");
    }
}

#[test]
fn narrow_stores_leave_their_neighbours() {
    let gpu = Gpu::new();
    let before = noise::<[u8; 6]>(40);
    let data = gpu.buffer(&before);
    let shader = "layout(local_size_x = 40) in;
        struct Record { uint8_t kept; u8vec3 bytes; int16_t sum; };
        layout(binding = 0, scalar) buffer Data { Record records[]; };
        layout(push_constant) uniform Constants { uint8_t unused; int8_t addend; };
        void main() {
            uint i = gl_LocalInvocationIndex;
            records[i].sum = int16_t(records[i].kept) + addend;
            if (i % 3 == 0) records[i].bytes = records[i].bytes.zxy;
        }";
    let pipeline = gpu.compute(shader, &[data.storage()]);
    gpu.run(|cmd| cmd.bind(&pipeline).push(&pipeline, &[0i8, -100, 0, 0]).dispatch([1, 1, 1]));
    let mut expected = before;
    for (i, record) in expected.iter_mut().enumerate() {
        let sum = i16::from(record[0]) - 100;
        record[4..].copy_from_slice(&sum.to_le_bytes());
        record[1..4].rotate_right(usize::from(i % 3 == 0));
    }
    assert_close(&data.read(), &expected, 0.0);
}

#[test]
fn large_values_are_copied_whole() {
    let gpu = Gpu::new();
    let values = noise::<u32>(2000);
    let data = gpu.buffer(&values);
    let shader = "layout(binding = 0) buffer Data { uint first[1000], second[1000]; };
        void main() { uint kept[1000] = first; first = second; second = kept; }";
    gpu.dispatch(shader, &[data.storage()], [1, 1, 1]);
    assert_close(&data.read(), &[&values[1000..], &values[..1000]].concat(), 0.0);
}

#[test]
fn calls_reuse_a_large_array() {
    let head =
        "uint through(uint x) { uint array[30000]; array[x % 30000] = x + 1; return array[x % 30000]; }";
    let (body, inputs) = (format!("y = x; {}", "y = through(y);".repeat(20)), noise::<u32>(4));
    let expected = each(&inputs, |x| x.wrapping_add(20));
    assert_close(&map(&Gpu::new(), head, ["uint"; 2], &body, &inputs), &expected, 0.0);
}

#[test]
fn workgroup_memory_starts_as_zeros_when_asked() {
    let head = "#extension GL_EXT_null_initializer : require\nshared uint counts[32] = {};";
    let inputs = noise::<u32>(32 * 20);
    let results: Vec<u32> = map(&Gpu::new(), head, ["uint"; 2], "y = atomicAdd(counts[i % 32], x)", &inputs);
    assert_close(&results, &[0; 32 * 20], 0.0);
}

#[test]
fn workgroup_blocks_alias() {
    let head = "#extension GL_EXT_shared_memory_block : require
        shared Words { uint words[32]; };
        layout(scalar) shared Bytes { uint8_t first; u8vec3 triples[42]; };";
    let inputs = noise::<[u8; 4]>(32);
    let body = "words[i] = x; barrier(); y = triples[i]";
    let expected = inputs.as_flattened()[1..97].as_chunks::<3>().0;
    assert_close(&map(&Gpu::new(), head, ["uint", "u8vec3"], body, &inputs), expected, 0.0);
}

#[test]
fn workgroup_blocks_without_the_decoration_do_not_alias() {
    let shader = Assembly {
        head: "OpCapability WorkgroupMemoryExplicitLayoutKHR
            OpCapability UntypedPointersKHR
            OpExtension \"SPV_KHR_workgroup_memory_explicit_layout\"
            OpExtension \"SPV_KHR_untyped_pointers\"",
        uses: "%first %second",
        annotations: "OpDecorate %Block Block\nOpMemberDecorate %Block 0 Offset 0",
        globals: "%Block = OpTypeStruct %uint
            %Shared = OpTypeUntypedPointerKHR Workgroup
            %first = OpUntypedVariableKHR %Shared Workgroup %Block
            %second = OpUntypedVariableKHR %Shared Workgroup %Block",
        body: "OpAtomicStore %first %2 %0 %10\nOpAtomicStore %second %2 %0 %12\n%y = OpLoad %uint %first",
        ..Assembly::default()
    };
    shader.check(&[0; 8], |_| 10);
}

#[test]
fn accesses_past_a_range_read_zero_and_write_nothing() {
    let gpu = Gpu::new();
    let (data, seen) = (gpu.buffer(&[7u32; 64]), gpu.zeros::<[u32; 2]>(32));
    let shader = "layout(local_size_x = 32) in;
        layout(binding = 0) buffer Data { uint data[]; };
        layout(binding = 1) buffer Seen { uvec2 seen[]; };
        void main() {
            int i = int(gl_LocalInvocationIndex);
            seen[i] = uvec2(data[i - 3], atomicAdd(data[i * i], 0));
            barrier();
            data[i - 3] = data.length();
        }";
    gpu.dispatch(
        shader,
        &[data.range(vk::DescriptorType::STORAGE_BUFFER, 64, 52), seen.storage()],
        [1, 1, 1],
    );
    let read = |index: i32| if (0..13).contains(&index) { 7 } else { 0 };
    assert_close(&seen.read(), &(0..32).map(|i| [read(i - 3), read(i * i)]).collect::<Vec<[u32; 2]>>(), 0.0);
    assert_eq!(data.read::<u32>(), [&[7; 16][..], &[13; 13], &[7; 35]].concat());
}

#[test]
fn a_range_may_end_in_any_of_the_subgroups_that_run_together() {
    let gpu = Gpu::new();
    let shader = "layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data { uint data[]; };
        layout(binding = 1) buffer Seen { uint seen[]; };
        void main() { uint i = gl_GlobalInvocationID.x; seen[i] = data[i]; data[i] = 9; }";
    for length in [7, 8, 15, 16, 17, 24, 31, 47] {
        let (data, seen) = (gpu.buffer(&[7u32; 64]), gpu.zeros::<u32>(64));
        let range = data.range(vk::DescriptorType::STORAGE_BUFFER, 0, 4 * length);
        gpu.dispatch(shader, &[range, seen.storage()], [1, 1, 1]);
        let split = |inside, outside| {
            (0..64).map(|i| if i < length { inside } else { outside }).collect::<Vec<u32>>()
        };
        assert_eq!((seen.read::<u32>(), data.read::<u32>()), (split(7, 0), split(9, 7)), "{length}");
    }
}

#[test]
fn a_uniform_buffer_may_end_in_an_unsized_array() {
    let gpu = Gpu::new();
    let data = gpu.buffer(&[2u32, 0, 1, 2, 1, 0, 0, 2]);
    let table = gpu.buffer(&[[10u32; 4], [20; 4], [30; 4]]);
    let shader = Assembly {
        uses: "%table",
        annotations: "OpDecorate %Rows ArrayStride 16
            OpDecorate %Table Block
            OpMemberDecorate %Table 0 Offset 0
            OpDecorate %table DescriptorSet 0
            OpDecorate %table Binding 1",
        globals: "%Rows = OpTypeRuntimeArray %uint
            %Table = OpTypeStruct %Rows
            %TablePointer = OpTypePointer Uniform %Table
            %RowPointer = OpTypePointer Uniform %uint
            %table = OpVariable %TablePointer Uniform",
        body: "%row = OpAccessChain %RowPointer %table %0 %x\n%y = OpLoad %uint %row",
        ..Assembly::default()
    };
    gpu.dispatch(shader.words(), &[data.storage(), table.uniform()], [1, 1, 1]);
    assert_eq!(data.read::<u32>(), [30, 10, 20, 30, 20, 10, 10, 30]);
}

#[test]
fn a_block_of_another_entry_point_does_not_lay_out_workgroup_memory() {
    let shader = Assembly {
        head: "OpCapability WorkgroupMemoryExplicitLayoutKHR
            OpExtension \"SPV_KHR_workgroup_memory_explicit_layout\"",
        uses: "%words\nOpEntryPoint GLCompute %other \"other\" %block",
        annotations: "OpExecutionMode %other LocalSize 1 1 1
            OpDecorate %Block Block
            OpMemberDecorate %Block 0 Offset 0",
        globals: "%Block = OpTypeStruct %uint
            %Eight = OpTypeArray %uint %8
            %BlockPointer = OpTypePointer Workgroup %Block
            %EightPointer = OpTypePointer Workgroup %Eight
            %Shared = OpTypePointer Workgroup %uint
            %order = OpConstant %uint 0x108
            %block = OpVariable %BlockPointer Workgroup
            %words = OpVariable %EightPointer Workgroup",
        body: "%mine = OpAccessChain %Shared %words %i
            OpStore %mine %x
            OpControlBarrier %2 %2 %order
            %j = OpBitwiseXor %uint %i %1
            %neighbour = OpAccessChain %Shared %words %j
            %y = OpLoad %uint %neighbour",
        functions: "%other = OpFunction %void None %Main\n%start = OpLabel\nOpReturn\nOpFunctionEnd",
        ..Assembly::default()
    };
    shader.check(&[0, 1, 2, 3, 4, 5, 6, 7], |x| x ^ 1);
}
