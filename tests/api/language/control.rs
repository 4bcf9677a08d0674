//! Structured control flow, functions, constants and debug information.

use super::*;

#[test]
fn nested_loops_break_continue_and_return() {
    let inputs = noise::<u32>(200);
    let head = "uint walk(uint x, inout uint steps) {
            for (uint a = 0; a < x % 7; a++) {
                uint b = 0;
                do {
                    steps += a + 1;
                    switch ((x >> a + b) & 7) {
                        case 0: continue;
                        default: steps *= 3;
                        case 1: case 5: steps ^= b; break;
                        case 2: if (steps % 5 == 0) return a;
                    }
                    if (steps % 11 == 0) break;
                } while (++b < x % 5);
            }
            return 99;
        }";
    let walk = |x: u32| {
        let mut steps = 1u32;
        for a in 0..x % 7 {
            for b in 0..(x % 5).max(1) {
                steps = steps.wrapping_add(a + 1);
                match x >> (a + b) & 7 {
                    0 => continue,
                    1 | 5 => steps ^= b,
                    2 if steps.is_multiple_of(5) => return [a, steps],
                    2 => {}
                    _ => steps = steps.wrapping_mul(3) ^ b,
                }
                if steps.is_multiple_of(11) {
                    break;
                }
            }
        }
        [99, steps]
    };
    let body = "uint steps = 1; y.x = walk(x, steps); y.y = steps";
    assert_close(&map(&Gpu::new(), head, ["uint", "uvec2"], body, &inputs), &each(&inputs, walk), 0.0);
}

#[test]
fn no_loop_is_cut_short() {
    let body = "y = 1; for (uint k = 0; k < x; k++) y = y * 5 + k";
    let inputs = [70_000, 3, 0];
    let expected = each(&inputs, |x| (0..x).fold(1u32, |y, k| y.wrapping_mul(5).wrapping_add(k)));
    assert_close(&map(&Gpu::new(), "", ["uint"; 2], body, &inputs), &expected, 0.0);
}

#[test]
fn values_outlive_the_iteration_that_an_invocation_leaves_in() {
    let body = "OpBranch %header
        %header = OpLabel
        %k = OpPhi %uint %0 %entry %next %latch
        OpLoopMerge %end %latch None
        OpBranch %test
        %test = OpLabel
        %y = OpIMul %uint %k %k
        %done = OpUGreaterThanEqual %bool %y %x
        OpBranchConditional %done %end %latch
        %latch = OpLabel
        %next = OpIAdd %uint %k %1
        OpBranch %header
        %end = OpLabel";
    let next_square = |x| (0..).map(|k| k * k).find(|&square| square >= x).unwrap();
    Assembly { body, ..Assembly::default() }.check(&each(&noise::<u32>(32), |x| x % 500), next_square);
}

#[test]
fn a_switch_on_64_bits_feeds_phis_as_it_falls_through() {
    let shader = Assembly {
        head: "OpCapability Int64",
        globals: "%ulong = OpTypeInt 64 0",
        body: "%wide = OpUConvert %ulong %x
            %high = OpShiftLeftLogical %ulong %wide %16
            %selector = OpShiftLeftLogical %ulong %high %16
            OpSelectionMerge %end None
            OpSwitch %selector %end 0 1 %first 0 2 %second 3 0 %never
            %first = OpLabel
            OpBranch %second
            %second = OpLabel
            %start = OpPhi %uint %10 %first %5 %entry
            %sum = OpIAdd %uint %start %x
            OpBranch %end
            %never = OpLabel
            OpUnreachable
            %end = OpLabel
            %y = OpPhi %uint %16 %entry %sum %second",
        ..Assembly::default()
    };
    shader.check(&[0, 1, 2, 3, 2, 1, 9, 1], |x| [16, 11, 7].get(x as usize).copied().unwrap_or(16));
}

#[test]
fn specialization_constants_are_computed_with() {
    let gpu = Gpu::new();
    let data = gpu.zeros::<[i64; 5]>(1);
    let shader = "layout(constant_id = 0) const int A = 1;
        layout(constant_id = 1) const bool B = false;
        layout(constant_id = 2) const int64_t C = 1;
        layout(constant_id = 3) const int8_t D = int8_t(1);
        const ivec2 V = ivec2(A, A * A).yx;
        const int LENGTH = B ? V.x % 5 + 2 : 1;
        layout(binding = 0) buffer Data { int64_t data[5]; };
        void main() {
            int array[LENGTH];
            data = int64_t[](array.length(), V.y >> 1, C / A, D, A < 0 && B ? 1 : 0);
        }";
    let entries = [(0, 4), (8, 4), (16, 8), (24, 1)].map(|(offset, size)| vk::SpecializationMapEntry {
        constant_id: offset / 8,
        offset,
        size,
    });
    let values = [-7i64, 1, 7 << 40, -100];
    let constants = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::bytes_of(&values));
    let stage = gpu.stage(Stage::COMPUTE, shader).specialization_info(&constants);
    let pipeline = gpu.try_compute(stage, &[data.storage()]).unwrap();
    gpu.run(|cmd| cmd.bind(&pipeline).dispatch([1, 1, 1]));
    assert_eq!(data.read::<i64>(), [6, -4, -1 << 40, -100, 1]);
}

#[test]
fn every_version_of_spirv_runs() {
    let gpu = Gpu::new();
    let shader = "#version 450
        struct Pair { uint a[2]; bool swap; };
        layout(binding = 0) buffer Data { Pair pair; };
        void main() { Pair copy = pair; pair = copy.swap ? Pair(uint[](copy.a[1], copy.a[0]), false) : copy; }";
    for minor in 0..=6 {
        let data = gpu.buffer(&[4u32, 9, 1]);
        gpu.dispatch(glsl_for(minor, Stage::COMPUTE, shader), &[data.storage()], [1, 1, 1]);
        assert_eq!(data.read::<u32>(), [9, 4, 0]);
    }
}

#[test]
fn debug_information_and_hints_change_nothing() {
    without_validation("the validator refuses this module's forward reference");
    let shader = Assembly {
        head: r#"OpCapability ExpectAssumeKHR
            OpExtension "SPV_KHR_expect_assume"
            OpExtension "SPV_KHR_relaxed_extended_instruction"
            %notes = OpExtInstImport "NonSemantic.Notes""#,
        annotations: r#"%file = OpString "shader.hlsl"
            OpName %x "x""#,
        globals: "%early = OpExtInstWithForwardRefsKHR %void %notes 1 %late
            %late = OpExtInst %void %notes 2 %file",
        body: "OpLine %file 3 1
            %small = OpULessThan %bool %x %16
            OpAssumeTrueKHR %small
            %note = OpExtInst %void %notes 3 %x
            %expected = OpExpectKHR %uint %x %2
            OpNoLine
            %y = OpIMul %uint %expected %3",
        ..Assembly::default()
    };
    shader.check(&[0, 1, 2, 3, 4, 5, 6, 7], |x| 3 * x);
}

#[test]
fn composites_are_replicated() {
    let shader = Assembly {
        head: r#"OpCapability ReplicatedCompositesEXT
            OpExtension "SPV_EXT_replicated_composites""#,
        globals: "%Rows = OpTypeArray %uvec3 %5
            %sevens = OpConstantCompositeReplicateEXT %uvec3 %7",
        body: "%xs = OpCompositeConstructReplicateEXT %uvec3 %x
            %sums = OpIAdd %uvec3 %xs %sevens
            %rows = OpCompositeConstructReplicateEXT %Rows %sums
            %y = OpCompositeExtract %uint %rows 4 2",
        ..Assembly::default()
    };
    shader.check(&noise(8), |x| x.wrapping_add(7));
}

#[test]
fn the_clock_never_runs_backwards() {
    let head = "#extension GL_ARB_shader_clock : require\n#extension GL_EXT_shader_realtime_clock : require";
    let body = "y.xy = u64vec2(clockARB(), clockRealtimeEXT());
        for (uint k = 0; k < x; k++) outputs[i].x += k;
        y.zw = u64vec2(clockARB(), clockRealtimeEXT())";
    let [a, b, later_a, later_b]: [u64; 4] = map(&Gpu::new(), head, ["uint", "u64vec4"], body, &[2000u32])[0];
    assert!(later_a > a && later_b > b);
}

#[test]
fn the_arms_of_a_selection_may_meet_before_its_end() {
    let body = "%bit = OpBitwiseAnd %uint %x %1
        %odd = OpIEqual %bool %bit %1
        %low = OpULessThan %bool %x %4
        OpBranch %head
        %head = OpLabel
        OpSelectionMerge %end None
        OpBranchConditional %odd %first %join
        %first = OpLabel
        OpSelectionMerge %third None
        OpBranchConditional %low %second %third
        %second = OpLabel
        OpBranch %third
        %third = OpLabel
        %inner = OpPhi %uint %2 %first %3 %second
        OpBranch %join
        %join = OpLabel
        %way = OpPhi %uint %1 %head %inner %third
        %y = OpIAdd %uint %way %x
        OpBranch %end
        %end = OpLabel";
    let way = |x: u32| [1, if x < 4 { 3 } else { 2 }][x as usize % 2];
    Assembly { body, ..Assembly::default() }.check(&[0, 1, 2, 3, 4, 5, 6, 7], |x| x + way(x));
}
