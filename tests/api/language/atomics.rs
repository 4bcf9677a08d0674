//! Wide and floating-point atomics, and the memory model.

use super::*;

/// Has 640 invocations apply each `operation` with their `value` to a total that starts at zero: in a
/// buffer, and in the memory of the first workgroup of 64.
fn totals<T: Pod>(ty: &str, value: &str, operations: [&str; 3]) -> Vec<[T; 3]> {
    let gpu = Gpu::new();
    let data = gpu.zeros::<[T; 3]>(2);
    let apply = |(index, name)| format!("{name}(all[{index}], value); {name}(own[{index}], value);");
    let applied: String = operations.into_iter().enumerate().map(apply).collect();
    let shader = format!(
        "#extension GL_EXT_shader_atomic_int64 : require
        #extension GL_EXT_shader_atomic_float : require
        #extension GL_EXT_shader_atomic_float2 : require
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data {{ {ty} all[3], first[3]; }};
        shared {ty} own[3];
        void main() {{
            int i = int(gl_GlobalInvocationID.x);
            {ty} value = {value};
            if (i % 64 < 3) own[i % 64] = 0;
            barrier();
            {applied}
            barrier();
            if (i < 3) first[i] = own[i];
        }}"
    );
    gpu.dispatch(shader, &[data.storage()], [10, 1, 1]);
    data.read()
}

const OPERATIONS: [&str; 3] = ["atomicAdd", "atomicMin", "atomicMax"];

/// The sum, least and greatest of `i - 20`, over all invocations and over one workgroup.
fn expected<T>(convert: impl Fn(i64) -> T) -> [[T; 3]; 2] {
    [640, 64].map(|count| [(-20..count - 20).sum(), -20, count - 21].map(&convert))
}

#[test]
fn long_atomics_carry_between_words() {
    let results = totals::<i64>("int64_t", "int64_t(i - 20) << 28", OPERATIONS);
    assert_eq!(results, expected(|total| total << 28));
}

#[test]
fn float_atomics_add_and_compare() {
    assert_eq!(totals::<f32>("float", "(i - 20) / 4.0", OPERATIONS), expected(|total| total as f32 / 4.0));
    assert_eq!(totals::<f64>("double", "(i - 20) / 4.0", OPERATIONS), expected(|total| total as f64 / 4.0));
}

#[test]
fn the_last_workgroup_to_release_sees_what_all_wrote() {
    let gpu = Gpu::new();
    let data = gpu.zeros::<u32>(2 + 3000);
    let shader = "#extension GL_KHR_memory_scope_semantics : require
        #pragma use_vulkan_memory_model
        layout(binding = 0) buffer Data { uint finished, sum; nonprivate uint parts[]; };
        void main() {
            parts[gl_WorkGroupID.x] = gl_WorkGroupID.x + 1;
            const int ORDER = gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible;
            if (atomicAdd(finished, 1, gl_ScopeDevice, gl_StorageSemanticsBuffer, ORDER) == parts.length() - 1) {
                for (int k = 0; k < parts.length(); k++) sum += parts[k];
            }
        }";
    gpu.dispatch(shader, &[data.storage()], [3000, 1, 1]);
    assert_eq!(data.read::<u32>()[..2], [3000, (1..=3000).sum()]);
}

#[test]
fn an_atomic_load_may_read_a_uniform_buffer() {
    let shader = Assembly {
        uses: "%constants",
        annotations: "OpDecorate %Constants Block
            OpMemberDecorate %Constants 0 Offset 0
            OpDecorate %constants DescriptorSet 0
            OpDecorate %constants Binding 1",
        globals: "%Constants = OpTypeStruct %uint
            %ConstantsPointer = OpTypePointer Uniform %Constants
            %ConstantPointer = OpTypePointer Uniform %uint
            %constants = OpVariable %ConstantsPointer Uniform",
        body: "%place = OpAccessChain %ConstantPointer %constants %0\n%y = OpAtomicLoad %uint %place %2 %0",
        ..Assembly::default()
    };
    let gpu = Gpu::new();
    let data = gpu.zeros::<u32>(8);
    gpu.dispatch(shader.words(), &[data.storage(), gpu.buffer(&[77u32; 4]).uniform()], [1; 3]);
    assert_eq!(data.read::<u32>(), [77; 8]);
}
