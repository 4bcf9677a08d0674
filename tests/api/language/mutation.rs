//! Modules with random damage are refused or run. `SCORIA_TEST_ROUNDS` makes the search longer.

use super::bad_modules::compile;
use super::matrices::{HEAD, with_full_subgroups};
use super::*;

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

const GRAPHICS: [(Stage, &str); 5] = [
    (
        Stage::VERTEX,
        "layout(location = 0) in vec4 position;
        layout(location = 0) out Block { vec2 uv; layout(location = 2) flat dvec3 far; } next;
        void main() { gl_Position = position; next.uv = vec2(gl_VertexIndex); next.far = position.xyz; }",
    ),
    (
        Stage::TESSELLATION_CONTROL,
        "layout(vertices = 3) out;
        layout(location = 0) in Block { vec2 uv; layout(location = 2) flat dvec3 far; } last[];
        layout(location = 0) out vec2 uv[];
        layout(location = 1) patch out float common_part[2];
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            uv[gl_InvocationID] = last[2].uv;
            barrier();
            common_part[gl_InvocationID & 1] = uv[1].x + float(last[gl_PrimitiveID].far.z);
            gl_TessLevelOuter[gl_InvocationID] = gl_TessLevelInner[0] = 2;
        }",
    ),
    (
        Stage::TESSELLATION_EVALUATION,
        "layout(triangles, fractional_odd_spacing) in;
        layout(location = 0) in vec2 uv[];
        layout(location = 1) patch in float common_part[2];
        layout(location = 0, component = 1) out vec2 moved;
        void main() {
            gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
            moved = uv[gl_PatchVerticesIn - 1] + common_part[1];
        }",
    ),
    (
        Stage::GEOMETRY,
        "layout(triangles, invocations = 2) in;
        layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0, component = 1) in vec2 moved[];
        layout(location = 0, xfb_buffer = 0, xfb_offset = 8) out vec2 pairs[2];
        void emit(int k) {
            gl_Position = gl_in[k].gl_Position; gl_ClipDistance[1] = 1; gl_Layer = 0; gl_PrimitiveID = k;
            pairs[gl_InvocationID] = moved[k];
            EmitVertex();
        }
        void main() { emit(0); emit(1); emit(2); EndPrimitive(); }",
    ),
    (
        Stage::FRAGMENT,
        "layout(location = 0) centroid in vec2 pairs[2];
        layout(location = 0) out vec4 colour;
        void main() {
            if (gl_FragCoord.x > 6 && gl_FrontFacing) discard;
            colour = vec4(fwidth(pairs[gl_PrimitiveID]), interpolateAtOffset(pairs[1], gl_PointCoord));
            gl_FragDepth = gl_ClipDistance[1];
            gl_SampleMask[0] = gl_SampleMaskIn[0] | gl_SampleID;
        }",
    ),
];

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

/// Gives `accepts` damaged copies of each module and its index, in a process whose messages are checked.
#[track_caller]
fn search(modules: &[Vec<u32>], accepts: impl Fn(&Gpu, usize, &[u32]) -> bool) {
    let rounds = std::env::var("SCORIA_TEST_ROUNDS").map_or(400, |text| text.parse().unwrap());
    let child = in_child(&[], || {
        let mut rng = fastrand::Rng::with_seed(rounds as u64);
        for (index, words) in modules.iter().enumerate() {
            let gpu = Gpu::new();
            assert!(accepts(&gpu, index, words));
            for length in (1..words.len()).step_by(17) {
                assert!(!accepts(&gpu, index, &words[..length]), "{length} words were accepted");
            }
            let accepted = (0..rounds).filter(|_| accepts(&gpu, index, &damaged(words, &mut rng))).count();
            assert!((rounds / 20..rounds).contains(&accepted), "{accepted} of {rounds} were accepted");
        }
    });
    let panics: Vec<_> = child.stderr.lines().filter(|line| line.contains("internal error")).collect();
    assert!(panics.is_empty(), "{panics:#?}");
}

#[test]
fn compute_shaders_survive_damage() {
    search(&[RUNNABLE, ONLY_COMPILED].map(|source| glsl(Stage::COMPUTE, source)), |gpu, index, words| {
        let bindings = vec![gpu.zeros::<u32>(512).storage(); 1 + 2 * index];
        let Ok(pipeline) = compile(gpu, words, &bindings) else { return false };
        if index == 0 {
            gpu.run(|cmd| cmd.bind(&pipeline).dispatch([1, 1, 1]));
        }
        true
    });
}

#[test]
fn matrices_and_tensors_survive_damage() {
    let source = format!(
        "{HEAD} #extension GL_NV_cooperative_matrix2 : require
        layout(local_size_x = 8) in;
        layout(binding = 0) buffer Data {{ float data[]; }};
        float add(const in float x, const in float y) {{ return x + y; }}
        float shift(const in uint row, const in uint column, const in float x, const in float y) {{ return x + y * row; }}
        void main() {{
            tensorLayoutNV<2> tensor = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 24, 8);
            C(float, 24, 8) tall; C(float, 8, 8) sums; B(float, 8, 24) wide;
            coopMatLoadTensorNV(tall, data, 0, tensor, setTensorViewClipNV(createTensorViewNV(2, false, 1, 0), 1, 9, 0, 8));
            coopMatReduceNV(sums, tall, gl_CooperativeMatrixReduceColumnNV, add);
            coopMatPerElementNV(sums, sums, shift, sums);
            coopMatTransposeNV(wide, tall);
            coopMatStoreTensorNV(coopMatMulAdd(A(float, 8, 8)(sums), wide, C(float, 8, 24)(1)), data, 0, tensor);
        }}"
    );
    search(&[with_full_subgroups(&source)], |gpu, _, words| {
        let pipeline = compile(gpu, words, &[gpu.zeros::<u32>(512).storage()]);
        pipeline.map(|pipeline| gpu.run(|cmd| cmd.bind(&pipeline).dispatch([1, 1, 1]))).is_ok()
    });
}

#[test]
fn graphics_stages_survive_damage() {
    let modules = GRAPHICS.map(|(stage, source)| glsl(stage, source));
    let corners = [[-1f32, -1.0, 0.5, 1.0], [1.0, -1.0, 0.5, 1.0], [0.0, 1.0, 0.5, 1.0]];
    search(&modules, |gpu, damaged, words| {
        let pass = gpu.pass(&[gpu.image(RGBA8, 8, 8)]);
        let mut graphics = pass.graphics(&modules[0], &modules[4]).vertices(&corners, &[(RGBA32F, 0)]);
        let mut code: [_; 5] = std::array::from_fn(|index| {
            vk::ShaderModuleCreateInfo::default().code(if index == damaged { words } else { &modules[index] })
        });
        let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main");
        graphics.stages = code
            .iter_mut()
            .zip(GRAPHICS)
            .map(|(code, (kind, _))| stage.stage(kind).push_next(code))
            .collect();
        graphics.tessellation.patch_control_points = 3;
        let built = graphics.topology(vk::PrimitiveTopology::PATCH_LIST).try_build();
        built.map(|pipeline| pass.draw(&pipeline, 3)).is_ok()
    });
}
