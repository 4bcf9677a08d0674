//! Functions that are called, and not inlined.

use super::large::{call_chain, calling};
use super::*;

const CALLS: (&str, &str) = ("SCORIA_INLINE", "0");

/// Runs the test with every call real on each back end, and without the optimiser. It must make so many subroutines.
#[track_caller]
fn with_calls(least_subroutines: usize, test: fn()) {
    let dumped = in_child(&[CALLS, ("SCORIA_DUMP", "shader")], test).stderr;
    let subroutines = dumped.lines().filter(|line| line.starts_with("subroutine")).count();
    assert!(subroutines >= least_subroutines, "{subroutines} subroutines in\n{dumped}");
    for setting in
        [("SCORIA_BACKEND", "cranelift"), ("SCORIA_BACKEND", "interpreter"), ("SCORIA_OPTIMISE", "0")]
    {
        assert_eq!(in_child(&[CALLS, setting], test).stderr, "");
    }
}

#[track_caller]
fn check(head: &str, body: &str, expected: impl Fn(u32) -> u32) {
    let inputs: Vec<u32> = (0..45).collect();
    assert_close(&map(&Gpu::new(), head, ["uint"; 2], body, &inputs), &each(&inputs, expected), 0.0);
}

#[test]
fn a_tree_of_a_million_calls_runs() {
    calling(&call_chain(19, 2)).check(&noise(8), |x| x.wrapping_add(1 << 20));
}

#[test]
fn code_follows_the_module_and_small_trees_are_inlined() {
    let shape = |depth: &str| {
        let child = in_child(&[("SCORIA_DUMP", "shader"), ("DEPTH", depth)], || {
            let (gpu, depth) = (Gpu::new(), std::env::var("DEPTH").unwrap().parse().unwrap());
            gpu.compute(calling(&call_chain(depth, 2)).words(), &[gpu.zeros::<u32>(8).storage()]);
        });
        (child.stderr.contains("subroutine"), child.stderr.lines().count())
    };
    let [small, large, huge] = ["6", "30", "120"].map(shape);
    assert!(!small.0 && large.0 && huge.0);
    assert!(large.1 < 2000 && huge.1 < 5 * large.1, "{large:?} {huge:?}");
}

#[test]
fn a_long_chain_of_real_calls_fits_a_small_stack() {
    let test = || {
        let run = || calling(&call_chain(600, 1)).check(&noise(8), |x| x.wrapping_add(1));
        std::thread::Builder::new().stack_size(192 << 10).spawn(run).unwrap().join().unwrap();
    };
    for backend in ["", "interpreter"] {
        in_child(&[CALLS, ("SCORIA_BACKEND", backend)], test);
    }
}

#[test]
fn values_variables_and_globals_pass_through_calls() {
    with_calls(8, || {
        let head = "struct Pair { uint64_t wide; bool odd; };
            uint seed = 7, history[4];
            const uint primes[6] = uint[](2, 3, 5, 7, 11, 13);
            uint next() { seed = seed * 5 + 1; history[seed % 4] += 1; return seed; }
            Pair split(uint x) { if (x > 30) return Pair(1ul << 40, true); return Pair(x, x % 2 == 1); }
            void swap(inout uint a, inout uint b) { uint kept = a; a = b; b = kept; }
            uint sum(uint few[3], uint count) {
                uint total = 0;
                for (uint k = 0; k < count; k++) total += few[k] * primes[k + count];
                return total;
            }
            void fill(inout uint many[600], uint x) { many[x * 13] += x + gl_LocalInvocationIndex; }
            uint twice(uint x) { return split(x).odd ? next() + next() : 0; }";
        check(head, "y = twice(x); y += seed + 1000 * history[0];", |x| {
            if x > 30 || x % 2 == 1 { 36 + 181 + 181 + 1000 } else { 7 }
        });
        check(
            head,
            "Pair p = split(x); y = uint(p.wide >> 38) + uint(p.wide);",
            |x| if x > 30 { 4 } else { x },
        );
        check(
            head,
            "uint z = 100; y = x; for (uint k = 0; k < x % 3; k++) swap(y, z); y = 2 * y + z;",
            |x| {
                if x % 3 == 1 { 200 + x } else { 2 * x + 100 }
            },
        );
        check(head, "y = sum(uint[](x, 1, 2), x % 3);", |x| [0, 3 * x, 5 * x + 7][x as usize % 3]);
        check(
            head,
            "uint many[600]; many[x * 13] = 1; fill(many, x); if (x < 9) fill(many, x); y = many[x * 13];",
            |x| 1 + (x + x % 32) * if x < 9 { 2 } else { 1 },
        );
    });
}

#[test]
fn pointers_that_alias_or_name_buffers_pass_through_calls() {
    with_calls(3, || {
        let shader = Assembly {
            head: "OpCapability VariablePointers",
            globals: "%Own = OpTypePointer Function %uint
                %Both = OpTypeFunction %uint %Own %Own
                %Far = OpTypeFunction %uint %WordPointer",
            variables: "%a = OpVariable %Own Function %1\n%b = OpVariable %Own Function %2",
            body: "%apart = OpFunctionCall %uint %both %a %b
                %same = OpFunctionCall %uint %both %b %b
                %old = OpFunctionCall %uint %far %own
                %new = OpLoad %uint %own
                %left = OpLoad %uint %b
                %t0 = OpIMul %uint %same %16
                %t1 = OpIAdd %uint %t0 %apart
                %t2 = OpIAdd %uint %t1 %old
                %t3 = OpIAdd %uint %t2 %new
                %y = OpIAdd %uint %t3 %left",
            functions: "%both = OpFunction %uint None %Both
                %written = OpFunctionParameter %Own
                %read = OpFunctionParameter %Own
                %start = OpLabel
                OpStore %written %9
                %found = OpLoad %uint %read
                OpReturnValue %found
                OpFunctionEnd
                %far = OpFunction %uint None %Far
                %word = OpFunctionParameter %WordPointer
                %begin = OpLabel
                %before = OpLoad %uint %word
                %after = OpIMul %uint %before %3
                OpStore %word %after
                OpReturnValue %before
                OpFunctionEnd",
            ..Assembly::default()
        };
        shader.check(&[0, 1, 2, 3, 50, 60, 70, 80], |x| 16 * 9 + 2 + 4 * x + 9);
    });
}

#[test]
fn callees_see_their_active_lanes_and_workgroup_and_barriers_are_inlined() {
    with_calls(3, || {
        let source = "layout(local_size_x = 64) in;
            layout(binding = 0) buffer Data { uint data[]; };
            shared uint tile[64];
            uint voters() { return subgroupAdd(1); }
            void put(uint x) { tile[gl_LocalInvocationIndex] = x + 100 * gl_WorkGroupID.x; }
            uint get() { return tile[63 - gl_LocalInvocationIndex]; }
            uint exchange(uint x) { put(x); barrier(); uint other = get(); barrier(); return other; }
            void main() {
                uint i = gl_LocalInvocationIndex, x = i;
                if (i % 8 < 3) x += 1000 * voters();
                data[gl_GlobalInvocationID.x] = exchange(x) + exchange(1);
            }";
        let gpu = Gpu::new();
        let data = gpu.zeros::<u32>(128);
        gpu.dispatch(source, &[data.storage()], [2, 1, 1]);
        let expected =
            |id: u32| 63 - id % 64 + if (63 - id % 64) % 8 < 3 { 3000 } else { 0 } + 200 * (id / 64) + 1;
        assert_eq!(data.read::<u32>(), (0..128).map(expected).collect::<Vec<_>>());
    });
}

#[test]
fn fragment_callees_sample_take_derivatives_demote_and_discard() {
    with_calls(6, || {
        let gpu = Gpu::new();
        let (target, sampler) = (gpu.image(RGBA32F, 8, 8), gpu.sampler(|info| info));
        let textures = [3f32, 5.0].map(|value| {
            let image = gpu.image(Format::R32_SFLOAT, 1, 1);
            image.write(&[value]);
            image.sampled(sampler)
        });
        let fragment = "#version 460
            #extension GL_EXT_demote_to_helper_invocation : require
            layout(binding = 0) uniform sampler2D first;
            layout(binding = 1) uniform sampler2D second;
            layout(location = 0) in vec2 uv;
            layout(location = 0) out vec4 colour;
            float look(sampler2D image) { return texture(image, uv).x; }
            void drop() { if (int(gl_FragCoord.y) == 7) discard; }
            void thin() { if (int(gl_FragCoord.x) == 2) demote; }
            void cull() { thin(); colour.w = dFdx(gl_FragCoord.x * 4); colour.x = look(first) + 10 * look(second); drop(); }
            float mate() { return dFdx(float(helperInvocationEXT())); }
            void main() { thin(); colour.y = mate(); cull(); colour.z = 9; }";
        let pass = gpu.pass(&[target]).clear_colour([-1.0; 4]);
        pass.draw(&pass.graphics(FULL_SCREEN, fragment).bindings(&textures).build(), 3);
        target.read().assert_eq(|x, y| {
            if x == 2 || y == 7 { [-1f32; 4] } else { [53.0, if x == 3 { -1.0 } else { 0.0 }, 9.0, 4.0] }
        });
    });
}

/// Scattered points are packed as single pixels, whose lanes are all live at first.
#[test]
fn a_call_does_not_revive_discarded_pixels() {
    with_calls(2, || {
        let gpu = Gpu::new();
        let target = gpu.image(RGBA32F, 32, 32);
        let vertex = "void main() {
                vec2 centre = vec2(gl_VertexIndex % 8, gl_VertexIndex / 8) * 4 + 0.5;
                gl_Position = vec4(centre / 16 - 1, 0, 1);
                gl_PointSize = 1;
            }";
        let fragment = "layout(location = 0) out vec4 colour;
            void drop() { if (int(gl_FragCoord.x) == 4) discard; }
            float row() { return floor(gl_FragCoord.y); }
            void main() { drop(); colour = vec4(row()); }";
        let pass = gpu.pass(&[target]).clear_colour([-1.0; 4]);
        pass.draw(&pass.graphics(vertex, fragment).topology(vk::PrimitiveTopology::POINT_LIST).build(), 64);
        target.read().assert_eq(|x, y| [if x % 4 == 0 && y % 4 == 0 && x != 4 { y as f32 } else { -1.0 }; 4]);
    });
}

#[test]
fn vertex_and_geometry_shaders_make_calls() {
    with_calls(2, || {
        let gpu = Gpu::new();
        let target = gpu.image(RGBA32F, 4, 1);
        let vertex = "layout(location = 0) out float number;
            void place() { number = gl_VertexIndex; }
            void main() { place(); }";
        let geometry = "layout(points) in; layout(points, max_vertices = 2) out;
            layout(location = 0) in float number[];
            layout(location = 0) flat out float value;
            float centre(float x) { return (x + 0.5) / 2 - 1; }
            void emit(float x) { gl_Position = vec4(centre(x), 0, 0, 1); gl_PointSize = 1; value = 3 * x; EmitVertex(); }
            void main() { emit(number[0]); emit(number[0] + 2); }";
        let fragment = "layout(location = 0) flat in float value; layout(location = 0) out vec4 colour;
            void main() { colour = vec4(value); }";
        let pass = gpu.pass(&[target]);
        let graphics = pass.graphics(vertex, fragment).stage(Stage::GEOMETRY, geometry);
        pass.draw(&graphics.topology(vk::PrimitiveTopology::POINT_LIST).build(), 2);
        target.read().assert_eq(|x, _| [3.0 * x as f32; 4]);
    });
}

#[test]
fn a_function_may_return_one_of_several_images_early() {
    let shader = Assembly {
        head: "OpCapability ImageBuffer\nOpCapability StorageTexelBufferArrayNonUniformIndexing
            OpCapability ShaderNonUniform",
        uses: "%images",
        annotations: "OpDecorate %images DescriptorSet 0\nOpDecorate %images Binding 1\nOpDecorate %chosen NonUniform",
        globals: "%Image = OpTypeImage %uint Buffer 0 0 0 2 R32ui
            %Images = OpTypeArray %Image %2
            %ImagesPointer = OpTypePointer UniformConstant %Images
            %ImagePointer = OpTypePointer UniformConstant %Image
            %Choose = OpTypeFunction %Image %uint
            %uvec4 = OpTypeVector %uint 4
            %images = OpVariable %ImagesPointer UniformConstant",
        body: "%chosen = OpFunctionCall %Image %choose %x
            %texel = OpImageRead %uvec4 %chosen %0
            %y = OpCompositeExtract %uint %texel 0",
        functions: "%choose = OpFunction %Image None %Choose
            %number = OpFunctionParameter %uint
            %start = OpLabel
            %low = OpULessThan %bool %number %3
            OpSelectionMerge %late None
            OpBranchConditional %low %early %late
            %early = OpLabel
            %firstPlace = OpAccessChain %ImagePointer %images %0
            %first = OpLoad %Image %firstPlace
            OpReturnValue %first
            %late = OpLabel
            %secondPlace = OpAccessChain %ImagePointer %images %1
            %second = OpLoad %Image %secondPlace
            OpReturnValue %second
            OpFunctionEnd",
        ..Assembly::default()
    };
    let gpu = Gpu::new();
    let data = gpu.buffer(&[0u32, 1, 2, 3, 4, 5, 6, 7]);
    let kind = vk::DescriptorType::STORAGE_TEXEL_BUFFER;
    let images = [10u32, 20].map(|texel| gpu.buffer(&[texel]).texels(kind, vk::Format::R32_UINT));
    gpu.dispatch(shader.words(), &[data.storage(), Binding::array(images)], [1; 3]);
    assert_eq!(data.read::<u32>(), [10, 10, 10, 20, 20, 20, 20, 20]);
}
