//! Truncated, damaged and unsupported modules get an error and a message, never a crash or a hang.

use ash::prelude::VkResult;

use super::large::{call_chain, calling, nested_body};
use super::*;

fn compile(gpu: &Gpu, words: &[u32], bindings: &[Binding]) -> VkResult<Pipeline> {
    let mut code = vk::ShaderModuleCreateInfo::default().code(words);
    let stage = vk::PipelineShaderStageCreateInfo::default().stage(Stage::COMPUTE).name(c"main");
    gpu.try_compute(stage.push_next(&mut code), bindings)
}

fn with_body(body: &str) -> Vec<u32> {
    Assembly { body, ..Assembly::default() }.words()
}

/// Checks that each module is refused, with one line that holds its words.
#[track_caller]
fn check_refusals(cases: &[(Vec<u32>, &[&str])]) {
    let child = in_child(&[], || {
        let gpu = Gpu::new();
        let bindings = [gpu.zeros::<u32>(8).storage()];
        cases.iter().filter(|(words, _)| compile(&gpu, words, &bindings).is_err()).count()
    });
    assert_eq!(child.result, cases.len().to_string(), "{}", child.stderr);
    assert_eq!(child.stderr.lines().count(), cases.len(), "{}", child.stderr);
    for (line, (_, expected)) in child.stderr.lines().zip(cases) {
        assert!(expected.iter().all(|words| line.contains(words)), "{line:?} lacks one of {expected:?}");
    }
}

#[test]
fn each_fault_is_named() {
    let good = with_body("%y = OpIAdd %uint %x %1");
    let changed = |index: usize, word| [&good[..index], &[word], &good[index + 1..]].concat();
    let shared = "%Shared = OpTypePointer Input %uint\n%vertex = OpVariable %Shared Input";
    let vertex_index = Assembly {
        uses: "%vertex",
        annotations: "OpDecorate %vertex BuiltIn VertexIndex",
        globals: shared,
        body: "%y = OpLoad %uint %vertex",
        ..Assembly::default()
    };
    let recursive = call_chain(1, 1).replace("OpIAdd %uint %1", "OpFunctionCall %uint %f0");
    check_refusals(&[
        (changed(0, 7), &["magic number"]),
        (changed(1, 0x0001_0900), &["version 1.9"]),
        (changed(5, 0x0002_fff0), &["opcode 65520 at word 5"]),
        (good[..good.len() - 3].to_vec(), &["OpStore", "cut short"]),
        (good[..good.len() - 1].to_vec(), &["OpEntryPoint", "not a function"]),
        (with_body("%y = OpIAdd %uint %x %missing"), &["OpIAdd", "nothing defines"]),
        (with_body("%y = OpIAdd %uint %x %y"), &["OpIAdd", "before it has a value"]),
        (with_body("%y = OpIAdd %uint %ids %ids"), &["OpIAdd", "3 words"]),
        (with_body("%y = OpSelect %uint %x %1 %2"), &["OpSelect", "not a boolean"]),
        (with_body("%y = OpCompositeExtract %uint %ids 3"), &["OpCompositeExtract", "no part 3"]),
        (with_body("%y = OpSizeOf %uint %own"), &["OpSizeOf", "not supported"]),
        (with_body("OpEmitVertex"), &["OpEmitVertex", "stage does not have"]),
        (
            with_body("OpBranch %back\n%back = OpLabel\nOpBranch %back\n%rest = OpLabel"),
            &["OpBranch", "structured"],
        ),
        (vertex_index.words(), &["OpLoad", "stage does not have"]),
        (calling(&recursive).words(), &["OpFunctionCall", "recursive"]),
    ]);
}

#[test]
fn each_limit_is_named() {
    let mut large_bound = with_body("%y = OpIAdd %uint %x %1");
    large_bound[3] = 1 << 30;
    let large_array = Assembly {
        globals: "%many = OpConstant %uint 0x10000000
            %Array = OpTypeArray %uint %many
            %ArrayPointer = OpTypePointer Function %Array",
        variables: "%array = OpVariable %ArrayPointer Function",
        ..Assembly::default()
    };
    check_refusals(&[
        (large_bound, &["id bound", "4194303"]),
        (with_body(&nested_body(5000)), &["nest more than"]),
        (calling(&call_chain(40, 2)).words(), &["inlined", "instructions"]),
        (large_array.words(), &["OpVariable", "more than"]),
    ]);
}

/// Neither loops nor device addresses, so whatever is accepted can be run.
const RUNNABLE: &str = "layout(local_size_x = 16) in;
    struct Item { mat2x3 m; f16vec2 h; double d[2]; };
    layout(constant_id = 0) const int COUNT = 3;
    layout(binding = 0) buffer Data { uint total; int64_t wide; Item items[]; };
    layout(push_constant) uniform Constants { ivec3 pushed; };
    shared vec4 tile[COUNT + 13];
    const float TABLE[5] = float[](1, 2, 3, 4, 5);
    float pick(Item item, int k, out int e) {
        if (k > 5) return frexp(item.m[k].y, e);
        switch (k) { case 0: e = findMSB(k); case 1: return float(item.d[k]); default: e = 2; }
        return TABLE[k] * item.h.y;
    }
    void main() {
        int i = int(gl_LocalInvocationIndex), e[COUNT];
        tile[i] = vec4(items[i].m * vec2(pick(items[i], i + pushed.y, e[i])), subgroupInclusiveAdd(i));
        barrier();
        wide = wide / (i + 1) << atomicAdd(total, packHalf2x16(tile[15 - i].wx));
        items[i].m[1] = i > e[1] && items.length() > 2 ? normalize(tile[i].xyz) : subgroupShuffle(tile[0].zyx, i);
    }";

const ONLY_COMPILED: &str = "layout(local_size_x = 64) in;
    layout(buffer_reference) buffer Node;
    layout(buffer_reference) buffer Node { Node next; uvec2 value; };
    layout(binding = 0) buffer Data { Node first; vec4 sum; };
    layout(binding = 1) uniform sampler2DArray images[2];
    layout(binding = 2, r32ui) uniform uimage2D counts;
    void main() {
        for (Node node = first; node.value.x > 0; node = node.next) {
            for (int k = 0; k < 3; k++) {
                if (node.value.y == k) continue;
                sum += textureGradOffset(images[k & 1], sum.xyz, sum.xy, sum.zw, ivec2(1));
                sum += textureGather(images[0], sum.xyz, 1) + texelFetch(images[1], textureSize(images[0], k), 0);
                if (imageAtomicAdd(counts, ivec2(node.value), 1) > 9) return;
            }
            barrier();
            imageStore(counts, ivec2(sum), node.value.xyxy);
        }
    }";

/// Changes a few words the way that mistakes do: to a neighbour, to another word, or by a bit.
fn damaged(words: &[u32], rng: &mut fastrand::Rng) -> Vec<u32> {
    let mut words = words.to_vec();
    for _ in 0..rng.usize(1..3) {
        let (place, other) = (rng.usize(5..words.len()), words[rng.usize(5..words.len())]);
        words[place] = match rng.u8(..8) {
            0 => words[place] ^ 1 << rng.u32(..32),
            1 | 2 => words[place].wrapping_add_signed(rng.i32(-3..4)),
            3 => words[place] & !0xffff | other & 0xffff,
            _ if words[place] < words[3] => rng.u32(..words[3]),
            _ => other,
        };
    }
    words
}

#[test]
fn damaged_modules_are_refused_or_run() {
    const ROUNDS: usize = 1500;
    let child = in_child(&[], || {
        let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(1));
        let data = gpu.zeros::<u32>(512).storage();
        let mut accepted = 0;
        for (source, bindings) in [(RUNNABLE, 1), (ONLY_COMPILED, 3)] {
            let (words, bindings) = (glsl(Stage::COMPUTE, source), vec![data.clone(); bindings]);
            compile(&gpu, &words, &bindings).unwrap();
            for length in (1..words.len()).step_by(17) {
                assert!(compile(&gpu, &words[..length], &bindings).is_err(), "{length} words were accepted");
            }
            for _ in 0..ROUNDS {
                let Ok(pipeline) = compile(&gpu, &damaged(&words, &mut rng), &bindings) else { continue };
                accepted += 1;
                if source == RUNNABLE {
                    gpu.run(|cmd| cmd.bind(&pipeline).dispatch([1, 1, 1]));
                }
            }
        }
        (ROUNDS / 10..ROUNDS).contains(&accepted)
    });
    assert_eq!(child.result, "true");
    let panics: Vec<_> = child.stderr.lines().filter(|line| line.contains("internal error")).collect();
    assert!(panics.is_empty(), "{panics:#?}");
}
