//! Task and mesh shaders.

use vk::{PipelineCreateFlags, PrimitiveTopology as Topology, QueryPipelineStatisticFlags as Statistic};

use crate::harness::reference::vertex;
use crate::harness::*;
use crate::libraries::link;

const SIDE: u32 = 16;
const UINT: Format = Format::R32_UINT;

/// The middle of a pixel, by its number, and a triangle around it that covers no other.
const PLACES: &str = "
    vec4 centre(uint pixel) { return vec4((vec2(pixel % 16, pixel / 16) + 0.5) / 8 - 1, 0.5, 1); }
    vec4 around(uint pixel, uint corner) {
        return centre(pixel) + vec4(vec2[](vec2(-1, -1), vec2(1, -1), vec2(0, 1))[corner] / 20, 0, 0);
    }";

const SHOW_NUMBER: &str = "
    layout(location = 0) perprimitiveEXT flat in uint number;
    layout(location = 0) out uint colour;
    void main() { colour = number; }";

/// Each workgroup draws one point, with a number.
fn dot(declarations: &str, pixel: &str, number: &str) -> String {
    format!(
        "layout(local_size_x = 1) in;
        layout(points, max_vertices = 1, max_primitives = 1) out;
        layout(location = 0) perprimitiveEXT flat out uint number[];
        {PLACES} {declarations}
        void main() {{
            SetMeshOutputsEXT(1, 1);
            gl_MeshVerticesEXT[0].gl_Position = centre({pixel});
            gl_MeshVerticesEXT[0].gl_PointSize = 1;
            gl_PrimitivePointIndicesEXT[0] = 0;
            number[0] = {number};
        }}"
    )
}

fn numbers(task: Option<&str>, mesh: &str, fragment: &str, grid: [u32; 3]) -> Pixels<u32> {
    let gpu = Gpu::new();
    let image = gpu.image(UINT, SIDE, SIDE);
    let pass = gpu.pass(&[image]);
    let pipeline = pass.meshes(task, mesh, fragment).build();
    pass.run(|cmd| cmd.bind(&pipeline).draw_mesh_tasks(grid));
    image.read()
}

#[test]
fn tasks_and_meshes_fill_subgroups_of_the_default_size() {
    let task = "layout(local_size_x = 64) in;
        taskPayloadSharedEXT uint total;
        void main() {
            uint sum = subgroupAdd(1);
            if (gl_LocalInvocationIndex == 63) total = sum;
            EmitMeshTasksEXT(1, 1, 1);
        }";
    let mesh = format!(
        "layout(local_size_x = 100) in;
        layout(points, max_vertices = 100, max_primitives = 100) out;
        layout(location = 0) perprimitiveEXT flat out uint number[];
        taskPayloadSharedEXT uint total;
        {PLACES}
        void main() {{
            uint i = gl_LocalInvocationIndex;
            SetMeshOutputsEXT(100, 100);
            gl_MeshVerticesEXT[i].gl_Position = centre(i);
            gl_MeshVerticesEXT[i].gl_PointSize = 1;
            gl_PrimitivePointIndicesEXT[i] = i;
            uint rank = subgroupExclusiveAdd(1);
            if (i != 50) number[i] = 100 * total + rank; else number[50] = 7;
        }}"
    );
    for size in ["4", "64"] {
        let child = in_child(&[("SCORIA_SUBGROUP_SIZE", size)], || {
            let size: u32 = std::env::var("SCORIA_SUBGROUP_SIZE").unwrap().parse().unwrap();
            numbers(Some(task), &mesh, SHOW_NUMBER, [1; 3]).assert_eq(|x, y| match x + SIDE * y {
                50 => 7,
                i @ ..100 => 100 * size + i % size,
                _ => 0,
            });
        });
        assert_eq!(child.stderr, "");
    }
}

#[test]
fn meshes_give_the_bits_of_the_same_vertices() {
    const COUNT: u32 = 60;
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(19));
    let mut corner = |_| {
        let point = [(); 2].map(|()| rng.f64() * 48.0 - 8.0);
        let [position, colour] = vertex(32, point, 1.6 * rng.f32() - 0.3, [(); 4].map(|()| rng.f32()));
        let w = 0.5 + rng.f32();
        [position.map(|coordinate| coordinate * w), colour]
    };
    let vertices: Vec<Vertex> = (0..COUNT).map(&mut corner).collect();
    let image = gpu.image(RGBA32F, 32, 32);
    let (pass, source) = (gpu.pass(&[image]), gpu.buffer(&vertices).storage());
    let fragment = "
        layout(location = 0) in vec4 blended; layout(location = 1) flat in float provoked;
        layout(location = 0) out vec4 colour;
        void main() { colour = vec4(blended.rgb, provoked); }";
    let plain = "
        layout(location = 0) in vec4 position; layout(location = 1) in vec4 colour;
        layout(location = 0) out vec4 blended; layout(location = 1) out float provoked;
        void main() { gl_Position = position; gl_PointSize = 3; blended = colour; provoked = colour.a; }";
    let kinds = [
        (Topology::POINT_LIST, "points", 1, "gl_PrimitivePointIndicesEXT[i] = i", ""),
        (Topology::LINE_LIST, "lines", 2, "gl_PrimitiveLineIndicesEXT[i] = 2 * i + uvec2(0, 1)", ""),
        (
            Topology::TRIANGLE_LIST,
            "triangles",
            3,
            "gl_PrimitiveTriangleIndicesEXT[i] = 3 * i + uvec3(0, 1, 2)",
            "",
        ),
        // A distance turns the fast path off.
        (
            Topology::TRIANGLE_LIST,
            "triangles",
            3,
            "gl_PrimitiveTriangleIndicesEXT[i] = 3 * i + uvec3(0, 1, 2)",
            "gl_MeshVerticesEXT[i].gl_CullDistance[0] = 1;",
        ),
    ];
    for (topology, output, size, indices, distance) in kinds {
        let mesh = format!(
            "layout(local_size_x = 11) in;
            layout({output}, max_vertices = 33, max_primitives = 30) out;
            layout(binding = 0) readonly buffer Source {{ vec4 source[][2]; }};
            layout(location = 0) out vec4 blended[]; layout(location = 1) out float provoked[];
            void main() {{
                SetMeshOutputsEXT(30, 30 / {size});
                for (uint i = gl_LocalInvocationIndex; i < 30; i += 11) {{
                    vec4 own[2] = source[30 * gl_WorkGroupID.x + i];
                    gl_MeshVerticesEXT[i].gl_Position = own[0]; gl_MeshVerticesEXT[i].gl_PointSize = 3;
                    blended[i] = own[1]; provoked[i] = own[1].a; {distance}
                    if (i < 30 / {size}) {indices};
                }}
            }}"
        );
        for mode in [vk::ProvokingVertexModeEXT::FIRST_VERTEX, vk::ProvokingVertexModeEXT::LAST_VERTEX] {
            let provoking = vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT::default()
                .provoking_vertex_mode(mode);
            let provoke = |state: &mut Graphics| state.raster.p_next = (&raw const provoking).cast();
            let expected = pass.graphics(plain, fragment).vertices(&vertices, &[(RGBA32F, 0), (RGBA32F, 16)]);
            pass.draw(&expected.topology(topology).with(provoke).build(), COUNT);
            let expected = image.read::<[u32; 4]>();
            assert!(expected.values.iter().filter(|&&texel| texel != [0; 4]).count() > 100);
            let whole =
                pass.meshes(None, &mesh, fragment).bindings(std::slice::from_ref(&source)).with(provoke);
            for pipeline in [whole.build(), link(&whole, PipelineCreateFlags::empty())] {
                pass.run(|cmd| cmd.bind(&pipeline).draw_mesh_tasks([2, 1, 1]));
                image.read().assert_eq(|x, y| expected[(x, y)]);
            }
        }
    }
}

#[test]
fn primitives_that_share_vertices_keep_their_own_outputs() {
    // Each triangle covers the picture, and its fragments keep to the row of its number.
    let mesh = |distance: &str| {
        format!(
            "layout(local_size_x = 16) in;
            layout(triangles, max_vertices = 3, max_primitives = 16) out;
            layout(location = 0) perprimitiveEXT flat out uint row[];
            layout(location = 1) flat out uint corner[];
            void main() {{
                uint i = gl_LocalInvocationIndex;
                SetMeshOutputsEXT(3, 16);
                if (i < 3) {{
                    gl_MeshVerticesEXT[i].gl_Position = vec4(vec2(i & 2, i << 1 & 2) * 2 - 1, 0.5, 1);
                    corner[i] = i; {distance}
                }}
                gl_PrimitiveTriangleIndicesEXT[i] = (i + uvec3(0, 1, 2)) % 3;
                row[i] = i;
                gl_MeshPrimitivesEXT[i].gl_PrimitiveID = int(100 * i + 100);
                gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = i % 5 == 1;
            }}"
        )
    };
    let fragment = "
        layout(location = 0) perprimitiveEXT flat in uint row;
        layout(location = 1) flat in uint corner;
        layout(location = 0) out uint colour;
        void main() { if (uint(gl_FragCoord.y) != row) discard; colour = gl_PrimitiveID + corner; }";
    for distance in ["", "gl_MeshVerticesEXT[i].gl_ClipDistance[0] = 1;"] {
        numbers(None, &mesh(distance), fragment, [1; 3])
            .assert_eq(|_, y| if y % 5 == 1 { 0 } else { 100 * y + 100 + y % 3 });
    }
}

#[test]
fn outputs_are_written_at_any_index_and_slot() {
    let cases = [
        "if (i >= 5 && i < 69) FILL(i - 5)",
        "if (i < 64) FILL(63 - i)",
        "if (i < 32) { FILL(2 * i) FILL(2 * i + 1) }",
        "if (i == 70) for (uint n = 0; n < 64; n++) FILL(n)",
    ];
    let fragment = "
        layout(location = 0) flat in uint words[3];
        layout(location = 0) out uint colour;
        void main() { colour = words[0] + 100 * words[1] + 10000 * words[2]; }";
    for body in cases {
        let mesh = format!(
            "layout(local_size_x = 80) in;
            layout(points, max_vertices = 64, max_primitives = 64) out;
            layout(location = 0) flat out uint words[][3];
            {PLACES}
            #define FILL(at) {{ uint v = at; gl_MeshVerticesEXT[v].gl_Position = centre(v); \\
                gl_MeshVerticesEXT[v].gl_PointSize = 1; gl_PrimitivePointIndicesEXT[v] = v; \\
                for (uint k = 0; k < 3; k++) words[v][(v + k) % 3] = v + k; }}
            void main() {{ uint i = gl_LocalInvocationIndex; SetMeshOutputsEXT(64, 64); {body} }}"
        );
        numbers(None, &mesh, fragment, [1; 3]).assert_eq(|x, y| {
            let v = SIDE * y + x;
            if v < 64 { (0..3).map(|k| (v + k) * 100u32.pow((v + k) % 3)).sum() } else { 0 }
        });
    }
}

#[test]
fn tasks_pass_payloads_to_their_meshes() {
    let payload = "
        struct Payload { uint count; float16_t half_; uint8_t bytes[3]; uint64_t wide; uint pixels[64]; };
        taskPayloadSharedEXT Payload payload;";
    let task = format!(
        "layout(local_size_x = 64) in;
        {payload}
        shared uint kept;
        void main() {{
            uint pixel = gl_GlobalInvocationID.x + 128 * gl_WorkGroupID.z;
            if (gl_LocalInvocationIndex == 63) {{
                kept = 0; payload.count = 0; payload.half_ = float16_t(pixel) / 2.0hf;
                payload.bytes[2] = uint8_t(gl_WorkGroupID.x + 1); payload.wide = 7ul << 32;
            }}
            barrier();
            if (pixel % 3 != 0) {{ payload.pixels[atomicAdd(kept, 1)] = pixel; atomicAdd(payload.count, 1); }}
            barrier();
            EmitMeshTasksEXT(1, kept, 1);
        }}"
    );
    let number =
        "uint(2.0hf * payload.half_) + 1000 * uint(payload.bytes[2]) + 10000 * uint(payload.wide >> 32)
        + payload.count - gl_NumWorkGroups.y";
    let mesh = dot(payload, "payload.pixels[gl_WorkGroupID.y]", number);
    numbers(Some(&task), &mesh, SHOW_NUMBER, [2, 1, 2]).assert_eq(|x, y| {
        let pixel = SIDE * y + x;
        if pixel.is_multiple_of(3) { 0 } else { (pixel | 63) + 1000 * (pixel / 64 % 2 + 1) + 70000 }
    });
}

#[test]
fn mesh_workgroups_share_memory_across_barriers() {
    let mesh = format!(
        "layout(local_size_x = 8, local_size_y = 8) in;
        layout(triangles, max_vertices = 192, max_primitives = 64) out;
        layout(location = 0) perprimitiveEXT flat out uint number[];
        shared uint sums[64];
        {PLACES}
        void main() {{
            uint i = gl_LocalInvocationIndex, pixel = 64 * gl_WorkGroupID.x + i;
            SetMeshOutputsEXT(192, 64);
            sums[i] = pixel;
            for (uint step = 1; step < 64; step *= 2) {{
                barrier();
                uint before = i >= step ? sums[i - step] : 0;
                barrier();
                sums[i] += before;
            }}
            for (uint c = 0; c < 3; c++) gl_MeshVerticesEXT[3 * i + c].gl_Position = around(pixel, c);
            gl_PrimitiveTriangleIndicesEXT[i] = 3 * i + uvec3(0, 1, 2);
            number[i] = sums[i];
        }}"
    );
    numbers(None, &mesh, SHOW_NUMBER, [4, 1, 1]).assert_eq(|x, y| (y / 4 * 64..=SIDE * y + x).sum());
}

#[test]
fn workgroups_keep_their_order_over_many_rounds_and_batches() {
    // The payload fills a round with few tasks, and the declared outputs a batch with few meshes.
    let payload = "taskPayloadSharedEXT uint payload[4096];";
    let task = format!(
        "layout(local_size_x = 1) in; {payload}
        void main() {{
            uint task = gl_WorkGroupID.x + 15 * gl_WorkGroupID.y;
            payload[4095] = task;
            EmitMeshTasksEXT(task % 7, 2, 1);
        }}"
    );
    let number = "12 * payload[4095] + gl_WorkGroupID.x + 6 * gl_WorkGroupID.y";
    let mesh = dot(payload, &format!("({number}) % 251"), number)
        .replace("max_primitives = 1", "max_primitives = 256");
    let mut expected = [0; 256];
    for (task, y) in (0..300).flat_map(|task| [(task, 0), (task, 1)]) {
        (0..task % 7)
            .map(|x| 12 * task + x + 6 * y)
            .for_each(|number| expected[number as usize % 251] = number);
    }
    assert_eq!(numbers(Some(&task), &mesh, SHOW_NUMBER, [15, 20, 1]).values, expected);
}

#[test]
fn primitives_choose_their_layer_and_viewport() {
    let mesh = "
        layout(local_size_x = 6) in;
        layout(triangles, max_vertices = 3, max_primitives = 6) out;
        layout(location = 0) perprimitiveEXT flat out uint number[];
        void main() {
            int i = int(gl_LocalInvocationIndex);
            SetMeshOutputsEXT(3, 6);
            if (i < 3) gl_MeshVerticesEXT[i].gl_Position = vec4(vec2(i & 2, i << 1 & 2) * 2 - 1, 0.5, 1);
            gl_PrimitiveTriangleIndicesEXT[i] = uvec3(0, 1, 2);
            gl_MeshPrimitivesEXT[i].gl_Layer = i % 3;
            gl_MeshPrimitivesEXT[i].gl_ViewportIndex = i / 3;
            number[i] = i + 1;
        }";
    let gpu = Gpu::new();
    let image = gpu.image_with(UINT, SIDE, SIDE, |info| info.array_layers(3));
    let pass = gpu.pass(&[image]);
    let halves = |state: &mut Graphics| {
        state.viewports = [0.0, 8.0].map(|x| state.viewports[0].x(x).width(8.0)).into();
        state.scissors = vec![state.scissors[0]; 2];
    };
    let pipeline = pass.meshes(None, mesh, SHOW_NUMBER).with(halves).build();
    pass.run(|cmd| cmd.bind(&pipeline).draw_mesh_tasks([1; 3]));
    (0..3).for_each(|layer| image.layer(layer).read().assert_eq(|x, _| layer + 3 * (x / 8) + 1));
}

#[test]
fn primitives_have_their_own_shading_rates_and_barycentrics() {
    let mesh = "
        #extension GL_EXT_fragment_shading_rate : require
        layout(local_size_x = 3) in;
        layout(triangles, max_vertices = 3, max_primitives = 3) out;
        perprimitiveEXT out gl_MeshPerPrimitiveEXT { int gl_PrimitiveID; int gl_PrimitiveShadingRateEXT; } gl_MeshPrimitivesEXT[];
        layout(location = 0) out float corner[];
        void main() {
            uint i = gl_LocalInvocationIndex;
            SetMeshOutputsEXT(3, 3);
            gl_MeshVerticesEXT[i].gl_Position = vec4(vec2(i & 1, i >> 1) * 4 - 1, 0.5, 1);
            corner[i] = i;
            gl_PrimitiveTriangleIndicesEXT[i] = (i + uvec3(0, 1, 2)) % 3;
            gl_MeshPrimitivesEXT[i].gl_PrimitiveID = int(i);
            gl_MeshPrimitivesEXT[i].gl_PrimitiveShadingRateEXT = int(5 * i);
        }";
    // Each triangle covers the picture, and its fragments keep to every third band of four rows.
    let fragment = "
        #extension GL_EXT_fragment_shading_rate : require
        #extension GL_EXT_fragment_shader_barycentric : require
        layout(location = 0) pervertexEXT in float corner[];
        layout(location = 0) out vec4 colour;
        void main() {
            if (int(gl_FragCoord.y) / 4 % 3 != gl_PrimitiveID) discard;
            colour = vec4(gl_ShadingRateEXT, corner[0], corner[2], gl_BaryCoordEXT[(4 - gl_PrimitiveID) % 3]);
        }";
    let gpu = Gpu::new();
    let image = gpu.image(RGBA32F, SIDE, SIDE);
    let pass = gpu.pass(&[image]);
    let rate = vk::PipelineFragmentShadingRateStateCreateInfoKHR::default()
        .fragment_size(vk::Extent2D { width: 1, height: 1 })
        .combiner_ops([
            vk::FragmentShadingRateCombinerOpKHR::REPLACE,
            vk::FragmentShadingRateCombinerOpKHR::KEEP,
        ]);
    let pipeline =
        pass.meshes(None, mesh, fragment).with(|state| state.info.p_next = (&raw const rate).cast()).build();
    pass.run(|cmd| cmd.bind(&pipeline).draw_mesh_tasks([1; 3]));
    image.read().assert_close(1e-5, |x, y| {
        let number = y / 4 % 3;
        let centre = (x >> number << number) as f32 + (1 << number) as f32 / 2.0;
        [(5 * number) as f32, number as f32, ((number + 2) % 3) as f32, centre / 32.0]
    });
}

#[test]
fn each_view_gets_the_meshes() {
    let mesh =
        format!("#extension GL_EXT_multiview : require\n{}", dot("", "gl_WorkGroupID.x", "gl_ViewIndex + 1"));
    let gpu = Gpu::new();
    let image = gpu.image_with(UINT, SIDE, SIDE, |info| info.array_layers(3));
    let mut pass = gpu.pass(&[image]);
    pass.view_mask = 0b101;
    let task = "layout(local_size_x = 1) in; void main() { EmitMeshTasksEXT(16, 1, 1); }";
    let pipeline = pass.meshes(Some(task), &mesh, SHOW_NUMBER).build();
    pass.run(|cmd| cmd.bind(&pipeline).draw_mesh_tasks([1; 3]));
    for view in [0, 2] {
        image.layer(view).read().assert_eq(|_, y| if y == 0 { view + 1 } else { 0 });
    }
}

#[test]
fn indirect_draws_are_counted_numbered_and_conditional() {
    let gpu = Gpu::new();
    let image = gpu.image(UINT, SIDE, SIDE);
    let (pass, commands) = (gpu.pass(&[image]), gpu.mesh_commands());
    let mesh = dot("", "16 * gl_DrawID + gl_WorkGroupID.x", "gl_NumWorkGroups.y");
    let pipeline = pass.meshes(None, &mesh, SHOW_NUMBER).build();
    let grids = [[0, 3, 0, 0], [5, 2, 1, 9], [16, 0, 1, 9], [2, 7, 2, 9], [9, 1, 1, 9u32]];
    let buffer = gpu.buffer(&grids).raw;
    let expect = |draws: u32| {
        image.read().assert_eq(|x, y| {
            grids.get(y as usize + 1).filter(|grid| y < draws && x < grid[0]).map_or(0, |grid| grid[1])
        })
    };
    pass.run(|cmd| raw!(commands.cmd_draw_mesh_tasks_indirect(*cmd.bind(&pipeline), buffer, 16, 4, 16)));
    expect(4);
    for most in [2, 4] {
        pass.run(|cmd| {
            raw!(commands.cmd_draw_mesh_tasks_indirect_count(
                *cmd.bind(&pipeline),
                buffer,
                16,
                buffer,
                4,
                most,
                16
            ))
        });
        expect(most.min(3));
    }
    let conditions = gpu.extension(ash::ext::conditional_rendering::Device::new);
    for (offset, draws) in [(0, 0), (4, 1)] {
        pass.run(|cmd| {
            let info = vk::ConditionalRenderingBeginInfoEXT::default().buffer(buffer).offset(offset);
            raw!((conditions.fp().cmd_begin_conditional_rendering_ext)(*cmd, &info));
            cmd.bind(&pipeline).draw_mesh_tasks([5, 2, 1]);
            raw!((conditions.fp().cmd_end_conditional_rendering_ext)(*cmd));
        });
        expect(draws);
    }
}

#[test]
fn queries_count_invocations_and_primitives() {
    let task = "layout(local_size_x = 3) in; void main() { EmitMeshTasksEXT(gl_WorkGroupID.x, 1, 1); }";
    let mesh = format!(
        "layout(local_size_x = 7) in;
        layout(points, max_vertices = 7, max_primitives = 7) out;
        layout(location = 0) perprimitiveEXT flat out uint number[];
        {PLACES}
        void main() {{
            uint i = gl_LocalInvocationIndex;
            SetMeshOutputsEXT(5, 5);
            if (i >= 5) return;
            gl_MeshVerticesEXT[i].gl_Position = centre(i); gl_MeshVerticesEXT[i].gl_PointSize = 1;
            gl_PrimitivePointIndicesEXT[i] = i; number[i] = 1;
            gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = i == 2;
        }}"
    );
    let gpu = Gpu::new();
    let pass = gpu.pass(&[gpu.image(UINT, SIDE, SIDE)]);
    let pipeline = pass.meshes(Some(task), &mesh, SHOW_NUMBER).build();
    let one = vk::QueryPoolCreateInfo::default().query_count(1);
    let wanted = Statistic::TASK_SHADER_INVOCATIONS_EXT | Statistic::MESH_SHADER_INVOCATIONS_EXT;
    let pools = [
        one.query_type(vk::QueryType::PIPELINE_STATISTICS).pipeline_statistics(wanted),
        one.query_type(vk::QueryType::MESH_PRIMITIVES_GENERATED_EXT),
    ]
    .map(|info| gpu.query_pool(info));
    pass.run(|cmd| {
        pools.iter().for_each(|&pool| raw!(gpu.cmd_begin_query(*cmd, pool, 0, Default::default())));
        cmd.bind(&pipeline).draw_mesh_tasks([5, 1, 1]);
        pools.iter().for_each(|&pool| raw!(gpu.cmd_end_query(*cmd, pool, 0)));
    });
    assert_eq!(gpu.query_results::<[u64; 2]>(pools[0], 1), [[5 * 3, 10 * 7]]);
    assert_eq!(gpu.query_results::<u64>(pools[1], 1), [10 * 4]);
}

#[test]
fn shader_objects_draw_meshes_with_and_without_a_task() {
    let gpu = Gpu::new();
    let image = gpu.image(UINT, SIDE, SIDE);
    let (pass, objects) = (gpu.pass(&[image]), gpu.shader_objects());
    let create = |stage, source: &str, flags, next| {
        let words = glsl(stage, &with_mesh_extension(source));
        objects.create(objects.info(stage, &words).flags(flags).next_stage(next))
    };
    let (none, alone) = (vk::ShaderCreateFlagsEXT::empty(), vk::ShaderCreateFlagsEXT::NO_TASK_SHADER);
    let task = "layout(local_size_x = 1) in; void main() { EmitMeshTasksEXT(5, 1, 1); }";
    let task = create(Stage::TASK_EXT, task, none, Stage::MESH_EXT);
    let sources = [dot("", "gl_WorkGroupID.x", "1"), dot("", "gl_WorkGroupID.x + 16", "2")];
    let first = create(Stage::MESH_EXT, &sources[0], alone, Stage::FRAGMENT);
    let second = create(Stage::MESH_EXT, &sources[1], none, Stage::FRAGMENT);
    let fragment = create(Stage::FRAGMENT, SHOW_NUMBER, none, Stage::empty());
    let state = pass.meshes(None, &sources[0], SHOW_NUMBER);
    pass.run(|cmd| {
        objects.start(cmd, &state);
        objects.bind(cmd, &[first, fragment]);
        cmd.draw_mesh_tasks([3, 1, 1]);
        objects.bind(cmd, &[task, second]);
        cmd.draw_mesh_tasks([1; 3]);
    });
    image.read().assert_eq(|x, y| u32::from(y == 0 && x < 3) + 2 * u32::from(y == 1 && x < 5));
}

/// The GLSL compiler allows derivatives in neither stage, so negations stand in for the instruction `opcode`.
fn with_derivative(stage: Stage, source: &str, opcode: u32) -> Vec<u32> {
    const EXTENSION: u32 = 10;
    const ENTRY_POINT: u32 = 15;
    const EXECUTION_MODE: u32 = 16;
    const CAPABILITY: u32 = 17;
    const F_NEGATE: u32 = 127;
    const DERIVATIVE_CONTROL: u32 = 51;
    const QUADS_CAPABILITY: u32 = 5288;
    const QUADS_MODE: u32 = 5289;
    let words = glsl(stage, &with_mesh_extension(source));
    let (mut out, mut rest) = (words[..5].to_vec(), &words[5..]);
    let mut put = |opcode: u32, operands: &[u32]| {
        out.push((operands.len() as u32 + 1) << 16 | opcode);
        out.extend(operands);
    };
    put(CAPABILITY, &[DERIVATIVE_CONTROL]);
    put(CAPABILITY, &[QUADS_CAPABILITY]);
    let mut name = Some(bytemuck::pod_collect_to_vec(b"SPV_KHR_compute_shader_derivatives\0\0"));
    while let Some(&head) = rest.first() {
        let (found, operands) = (head & 0xffff, &rest[1..head as usize >> 16]);
        put(if found == F_NEGATE { opcode } else { found }, operands);
        match found {
            EXTENSION => name.take().into_iter().for_each(|name| put(EXTENSION, &name)),
            ENTRY_POINT => put(EXECUTION_MODE, &[operands[1], QUADS_MODE]),
            _ => {}
        }
        rest = &rest[1 + operands.len()..];
    }
    out
}

#[test]
fn both_stages_take_derivatives() {
    const DPDX_FINE: u32 = 210;
    const DPDY_FINE: u32 = 211;
    let shared = "
        layout(local_size_x = 4, local_size_y = 4) in;
        taskPayloadSharedEXT float across[16];
        float height() { vec2 p = gl_LocalInvocationID.xy; return p.x * p.x + 10 * p.y * p.y; }";
    let task = format!(
        "{shared} void main() {{ across[gl_LocalInvocationIndex] = -height(); EmitMeshTasksEXT(1, 1, 1); }}"
    );
    let mesh = format!(
        "{shared} {PLACES}
        layout(points, max_vertices = 16, max_primitives = 16) out;
        layout(location = 0) perprimitiveEXT flat out uint number[];
        void main() {{
            uint i = gl_LocalInvocationIndex;
            SetMeshOutputsEXT(16, 16);
            gl_MeshVerticesEXT[i].gl_Position = centre(i); gl_MeshVerticesEXT[i].gl_PointSize = 1;
            gl_PrimitivePointIndicesEXT[i] = i;
            number[i] = uint(across[i] + -height());
        }}"
    );
    let step = |at: u32| if at < 2 { 1 } else { 5 };
    let gpu = Gpu::new();
    let image = gpu.image(UINT, SIDE, SIDE);
    let pass = gpu.pass(&[image]);
    let pipeline = pass
        .meshes(None, &mesh, SHOW_NUMBER)
        .stage(Stage::TASK_EXT, with_derivative(Stage::TASK_EXT, &task, DPDX_FINE))
        .stage(Stage::MESH_EXT, with_derivative(Stage::MESH_EXT, &mesh, DPDY_FINE))
        .build();
    pass.run(|cmd| cmd.bind(&pipeline).draw_mesh_tasks([1; 3]));
    image.read().assert_eq(|x, y| if y == 0 { step(x % 4) + 10 * step(x / 4) } else { 0 });
}

#[test]
fn both_stages_query_rays() {
    let shared = "
        #extension GL_EXT_ray_query : require
        layout(binding = 0) uniform accelerationStructureEXT scene;
        taskPayloadSharedEXT uint distances[32];
        uint distance_from(float z) {
            rayQueryEXT query;
            rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 255, vec3(0, 0, z), 0, vec3(0, 0, 1), 99);
            while (rayQueryProceedEXT(query)) {}
            return uint(round(rayQueryGetIntersectionTEXT(query, true)));
        }";
    let task = format!(
        "{shared} layout(local_size_x = 32) in;
        void main() {{
            distances[gl_LocalInvocationIndex] = distance_from(gl_LocalInvocationIndex);
            EmitMeshTasksEXT(32, 1, 1);
        }}"
    );
    let mesh = shared.to_owned()
        + &dot("", "gl_WorkGroupID.x", "distances[gl_WorkGroupID.x] + 100 * distance_from(43)");
    let gpu = Gpu::new();
    let wall = gpu.structure(&[gpu.triangles(&[[[-1.0, -1.0, 50.0], [1.0, -1.0, 50.0], [0.0, 1.0, 50.0]]])]);
    let image = gpu.image(UINT, SIDE, SIDE);
    let (pass, scene) = (gpu.pass(&[image]), gpu.scene(&[wall.placed()]));
    let pipeline = pass.meshes(Some(&task), &mesh, SHOW_NUMBER).bindings(&[scene.binding()]).build();
    pass.run(|cmd| cmd.bind(&pipeline).draw_mesh_tasks([1; 3]));
    image.read().assert_eq(|x, y| if y < 2 { 750 - SIDE * y - x } else { 0 });
}

#[test]
fn counts_and_indices_out_of_range_stay_within_the_mesh() {
    without_validation("the shader breaks the limits that it declares");
    let mesh = format!(
        "layout(local_size_x = 64) in;
        layout(points, max_vertices = 8, max_primitives = 8) out;
        layout(location = 0) perprimitiveEXT flat out uint number[];
        {PLACES}
        void main() {{
            uint i = gl_LocalInvocationIndex;
            SetMeshOutputsEXT(gl_WorkGroupID.x - 1, gl_WorkGroupID.x - 1);
            gl_MeshVerticesEXT[i].gl_Position = centre(i); gl_MeshVerticesEXT[i].gl_PointSize = 1;
            gl_PrimitivePointIndicesEXT[i] = i < 7 ? i : ~i; number[i] = i + 1;
            number[i * 1000003 + 8] = 99; number[gl_WorkGroupID.x - 1] = 99;
        }}"
    );
    numbers(None, &mesh, SHOW_NUMBER, [1; 3]).assert_eq(|x, y| if y == 0 && x < 8 { x + 1 } else { 0 });
}

/// What a draw of one task comes to, in a process with these settings.
fn outcome(variables: &[(&str, &str)], task: &str, mesh: &str) -> Child {
    in_child(variables, || {
        let gpu = Gpu::new();
        let pass = gpu.pass(&[gpu.image(UINT, SIDE, SIDE)]);
        let task = format!("layout(local_size_x = 32) in; {task}");
        let pipeline =
            pass.meshes(Some(&task), mesh, SHOW_NUMBER).bindings(&[gpu.zeros::<u32>(1).storage()]).build();
        gpu.submit(gpu.record(|cmd| cmd.render(&pass, |cmd| cmd.bind(&pipeline).draw_mesh_tasks([1; 3]))))
    })
}

const SPIN: &str = "
    layout(binding = 0) coherent readonly buffer Data { uint data; };
    uint spin() { while (data == 0) {} return 1; }";

#[test]
fn an_endless_task_is_stopped() {
    let task = format!("{SPIN} void main() {{ EmitMeshTasksEXT(spin(), 1, 1); }}");
    let child = outcome(&[("SCORIA_TIMEOUT", "0.3")], &task, &dot("", "0", "1"));
    assert_eq!(child.result, "Err(ERROR_DEVICE_LOST)");
    assert!(child.stderr.contains("task shader \"main\""), "{}", child.stderr);
}

#[test]
fn an_endless_mesh_is_stopped() {
    let task = "void main() { EmitMeshTasksEXT(2000, 2000, 1); }";
    let child = outcome(&[("SCORIA_TIMEOUT", "0.3")], task, &dot(SPIN, "0", "spin()"));
    assert_eq!(child.result, "Err(ERROR_DEVICE_LOST)");
    assert!(child.stderr.contains("mesh shader \"main\""), "{}", child.stderr);
}

#[test]
fn a_grid_past_the_limit_is_refused() {
    without_validation("the task emits too many workgroups");
    let child = outcome(&[], "void main() { EmitMeshTasksEXT(65536, 65536, 1); }", &dot("", "0", "1"));
    assert_eq!(child.result, "Err(ERROR_DEVICE_LOST)");
    assert!(child.stderr.contains("[65536, 65536, 1] task or mesh workgroups"), "{}", child.stderr);
}

#[test]
fn checked_mode_looks_at_both_stages() {
    without_validation("the shaders have faults");
    let task = "shared uint word; void main() { word = gl_LocalInvocationIndex; EmitMeshTasksEXT(word / 31 + 2, 1, 1); }";
    let mesh = dot("", "0", "1; number[gl_WorkGroupID.x] = 2");
    let stderr = outcome(&[("SCORIA_CHECK", "1")], task, &mesh).stderr;
    let has = |stage: &str, finding: &str| {
        stderr.lines().any(|line| line.contains(stage) && line.contains(finding))
    };
    assert!(has("task shader", "word in a race"), "{stderr}");
    assert!(has("mesh shader", "writes number out of bounds: index 1, length 1"), "{stderr}");
}
