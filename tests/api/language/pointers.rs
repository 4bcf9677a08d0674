//! Pointers as values: variable, physical, untyped and raw.

use super::*;

/// Eight words for the invocations, and sixteen for them to point at.
fn words() -> Vec<u32> {
    (0..8).chain((0..16).map(|i| 0x0403_0201 * (i + 1))).collect()
}

#[test]
fn variable_pointers_are_chosen_passed_and_stepped() {
    let shader = Assembly {
        head: "OpCapability VariablePointers",
        annotations: "OpDecorate %WordPointer ArrayStride 4",
        globals: "%Holder = OpTypePointer Function %WordPointer
            %Step = OpTypeFunction %WordPointer %WordPointer %uint",
        variables: "%held = OpVariable %Holder Function",
        body: "%near = OpAccessChain %WordPointer %data %0 %8
            %far = OpAccessChain %WordPointer %data %0 %16
            %low = OpULessThan %bool %x %3
            %chosen = OpSelect %WordPointer %low %far %near
            OpStore %held %chosen
            %loaded = OpLoad %WordPointer %held
            %stepped = OpFunctionCall %WordPointer %step %loaded %x
            %distance = OpPtrDiff %uint %stepped %near
            %value = OpLoad %uint %stepped
            %y = OpIAdd %uint %value %distance",
        functions: "%step = OpFunction %WordPointer None %Step
            %from = OpFunctionParameter %WordPointer
            %count = OpFunctionParameter %uint
            %start = OpLabel
            %to = OpPtrAccessChain %WordPointer %from %count
            OpReturnValue %to
            OpFunctionEnd",
        ..Assembly::default()
    };
    let expected = [8, 9, 10, 3, 4, 5, 6, 7].map(|distance| words()[8 + distance] + distance as u32);
    assert_eq!(shader.run_on(8, &words()), expected);
}

#[test]
fn pointers_without_a_stride_differ_by_elements() {
    let shader = Assembly {
        head: "OpCapability VariablePointers",
        body: "%first = OpAccessChain %WordPointer %data %0 %3
            %other = OpAccessChain %WordPointer %data %0 %x
            %direct = OpPtrDiff %uint %other %first
            %low = OpULessThan %bool %x %5
            %chosen = OpSelect %WordPointer %low %other %first
            %indirect = OpPtrDiff %uint %chosen %first
            %y = OpIAdd %uint %direct %indirect",
        ..Assembly::default()
    };
    shader.check(&words()[..8], |x| ((x as i32 - 3) * if x < 5 { 2 } else { 1 }) as u32);
}

#[test]
fn variable_pointers_reach_workgroup_memory() {
    let shader = Assembly {
        head: "OpCapability VariablePointers",
        uses: "%first %second",
        globals: "%Shared = OpTypePointer Workgroup %uint
            %first = OpVariable %Shared Workgroup
            %second = OpVariable %Shared Workgroup",
        body: "OpAtomicStore %first %2 %0 %10
            OpAtomicStore %second %2 %0 %12
            %low = OpULessThan %bool %x %5
            %chosen = OpSelect %Shared %low %first %second
            %y = OpAtomicLoad %uint %chosen %2 %0",
        ..Assembly::default()
    };
    shader.check(&words()[..8], |x| if x < 5 { 10 } else { 12 });
}

#[test]
fn device_addresses_link_a_list() {
    let gpu = Gpu::new();
    let nodes = gpu.zeros::<[u64; 2]>(40);
    let address = |index: u64| nodes.address() + 16 * index;
    nodes.write(&(0..40).map(|i| [if i < 3 { 0 } else { address(i - 3) }, i]).collect::<Vec<_>>());
    let head = "layout(buffer_reference) buffer Node;
        layout(buffer_reference, scalar) buffer Node { Node next; uint value, visits; };";
    let body = "y = 0;
        for (Node node = Node(x); uint64_t(node) != 0; node = node.next) {
            y += node.value;
            atomicAdd(node.visits, 1);
        }";
    let sums: Vec<u32> =
        map(&gpu, head, ["uint64_t", "uint"], body, &(0..40).map(address).collect::<Vec<_>>());
    assert_close(&sums, &(0..40).map(|i| (i % 3..=i).step_by(3).sum()).collect::<Vec<u32>>(), 0.0);
    let visits = each(&nodes.read::<[u32; 4]>(), |node| node[3]);
    assert_close(&visits, &(0..40).map(|i| (39 - i) / 3 + 1).collect::<Vec<_>>(), 0.0);
}

#[test]
fn a_store_through_an_address_ignores_the_wrapped_offset_of_an_inactive_lane() {
    let gpu = Gpu::new();
    let out = gpu.zeros::<u32>(32);
    let source = "layout(local_size_x = 32) in;
        layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint words[]; };
        layout(binding = 0) uniform Job { Words target; uint skipped; };
        void main() { uint i = gl_GlobalInvocationID.x; if (i >= skipped) target.words[i - skipped] = i; }";
    for skipped in [1, 7, 8, 13] {
        out.write(&[0u32; 32]);
        gpu.dispatch(source, &[gpu.buffer(&[out.address(), skipped.into()]).uniform()], [1; 3]);
        assert_eq!(out.read::<u32>(), (skipped..32).chain((0..skipped).map(|_| 0)).collect::<Vec<u32>>());
    }
}

const UNTYPED: Assembly = Assembly {
    head: "OpCapability UntypedPointersKHR\nOpCapability Int16\nOpCapability StorageBuffer16BitAccess
        OpCapability Int8\nOpCapability StorageBuffer8BitAccess\nOpExtension \"SPV_KHR_untyped_pointers\"",
    uses: "%bytes",
    annotations: "OpDecorate %Shorts ArrayStride 2
        OpDecorate %bytes DescriptorSet 0
        OpDecorate %bytes Binding 0",
    globals: "%ushort = OpTypeInt 16 0
        %Shorts = OpTypeRuntimeArray %ushort
        %Untyped = OpTypeUntypedPointerKHR StorageBuffer
        %bytes = OpUntypedVariableKHR %Untyped StorageBuffer %Data",
    variables: "",
    body: "",
    functions: "",
};

#[test]
fn untyped_pointers_take_the_type_of_each_access() {
    let body = "%rest = OpUntypedAccessChainKHR %Untyped %Data %bytes %0 %8
        %place = OpUntypedAccessChainKHR %Untyped %Shorts %rest %x
        %short = OpLoad %ushort %place
        %wide = OpUConvert %uint %short
        %length = OpUntypedArrayLengthKHR %uint %Data %bytes 0
        %y = OpIAdd %uint %wide %length";
    let words = words();
    let expected = each(&bytemuck::cast_slice::<_, u16>(&words[8..])[..8], |short| u32::from(short) + 24);
    assert_eq!(Assembly { body, ..UNTYPED }.run_on(8, &words), expected);
}

#[test]
fn a_sized_copy_moves_only_its_bytes() {
    let body = "%twice = OpIMul %uint %x %2
        %index = OpIAdd %uint %twice %8
        %target = OpUntypedAccessChainKHR %Untyped %Data %bytes %0 %index
        %last = OpIAdd %uint %16 %8
        %source = OpUntypedAccessChainKHR %Untyped %Data %bytes %0 %last
        OpCopyMemorySized %target %source %x
        %y = OpCopyObject %uint %x";
    let gpu = Gpu::new();
    let data = gpu.buffer(&[&words()[..8], &[0; 16], &[!0; 2]].concat());
    gpu.dispatch(Assembly { body, ..UNTYPED }.words(), &[data.storage()], [1, 1, 1]);
    assert_eq!(data.read::<u64>()[4..12], std::array::from_fn::<u64, 8, _>(|bytes| (1 << (8 * bytes)) - 1));
}

#[test]
fn a_sized_copy_reaches_a_whole_private_variable() {
    let body = "%index = OpIAdd %uint %x %8
        %source = OpUntypedAccessChainKHR %Untyped %Data %bytes %0 %index
        OpCopyMemorySized %held %source %4
        %y = OpLoad %uint %held";
    let globals = &format!("{}\n%Holder = OpTypePointer Function %uint", UNTYPED.globals);
    let shader = Assembly { globals, variables: "%held = OpVariable %Holder Function", body, ..UNTYPED };
    assert_eq!(shader.run_on(8, &words()), words()[8..16]);
}

#[test]
fn untyped_pointers_differ_by_bytes_whatever_their_stride() {
    let body = "%first = OpUntypedAccessChainKHR %Untyped %Data %bytes %0 %0
        %other = OpUntypedAccessChainKHR %Untyped %Data %bytes %0 %x
        %y = OpPtrDiff %uint %other %first";
    let head = &format!("OpCapability VariablePointers\n{}", UNTYPED.head);
    let annotations = &format!("OpDecorate %Untyped ArrayStride 4\n{}", UNTYPED.annotations);
    Assembly { head, annotations, body, ..UNTYPED }.check(&words()[..8], |x| 4 * x);
}

#[test]
fn raw_access_chains_check_components_or_elements() {
    let head = "OpCapability RawAccessChainsNV\nOpExtension \"SPV_NV_raw_access_chains\"";
    // The buffer ends just after the first word of the fifth element.
    let words = [&[2, 3, 4, 5, 4, 3, 2, 9], &words()[8..17]].concat();
    for (check, elements) in [(1, 5), (2, 4)] {
        let body = &format!(
            "%place = OpRawAccessChainNV %WordPointer %data %16 %x %0 {check}\n%y = OpLoad %uint %place 2 4"
        );
        let expected = each(&words[..8], |x| if x < elements { words[4 * x as usize] } else { 0 });
        assert_eq!(Assembly { head, body, ..Assembly::default() }.run_on(8, &words), expected);
    }
}
