//! Shader objects give what pipelines give, however they are made and bound.

use vk::{Handle as _, ShaderStageFlags as Stage};

use crate::harness::reference::vertex;
use crate::harness::*;

const SIZE: u32 = 16;

/// Passes on `value`, and covers the viewport.
fn passing(value: u32) -> String {
    format!(
        "layout(location = 0) out float passed;
        void main() {{ passed = {value}; gl_Position = vec4(gl_VertexIndex * 4 % 8 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }}"
    )
}

/// Shows what it was passed, and `value`.
fn showing(value: u32) -> String {
    format!(
        "layout(location = 0) flat in float passed; layout(location = 0) out vec4 colour;
        void main() {{ colour = vec4(passed, {value}, 0, 1); }}"
    )
}

fn draw_pixel(objects: &ShaderObjects, cmd: Cmd, x: u32) {
    let pixel = vk::Rect2D {
        offset: vk::Offset2D { x: x as i32, y: 0 },
        extent: vk::Extent2D { width: 1, height: 1 },
    };
    raw!(objects.cmd_set_scissor_with_count(*cmd, &[pixel]));
    cmd.draw(0..3);
}

/// A binary in memory that is aligned as Vulkan demands.
struct Binary(Vec<u128>, usize);

impl Binary {
    fn of(gpu: &Gpu, objects: &ShaderObjects, shader: Shader) -> Self {
        let (get, mut size) = (objects.fp().get_shader_binary_data_ext, 0);
        assert_eq!(raw!(get(gpu.handle(), shader.raw, &mut size, std::ptr::null_mut())), vk::Result::SUCCESS);
        let (mut room, mut short) = (vec![0u128; size.div_ceil(16)], size - 1);
        assert_eq!(
            raw!(get(gpu.handle(), shader.raw, &mut short, room.as_mut_ptr().cast())),
            vk::Result::INCOMPLETE
        );
        assert!(short == 0 && room.iter().all(|&bytes| bytes == 0));
        assert_eq!(
            raw!(get(gpu.handle(), shader.raw, &mut size, room.as_mut_ptr().cast())),
            vk::Result::SUCCESS
        );
        Self(room, size)
    }

    fn info<'a>(&'a self, objects: &'a ShaderObjects, stage: Stage) -> vk::ShaderCreateInfoEXT<'a> {
        let bytes = &bytemuck::cast_slice(&self.0)[..self.1];
        objects.info(stage, &[]).code_type(vk::ShaderCodeTypeEXT::BINARY).code(bytes)
    }
}

#[test]
fn every_door_gives_the_same_bits() {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(7));
    let mut corner = |_| {
        let point = [(); 2].map(|()| rng.f64() * f64::from(SIZE));
        vertex(SIZE, point, 1.6 * rng.f32() - 0.4, [(); 4].map(|()| rng.f32()))
    };
    let vertices: Vec<_> = (0..36).map(&mut corner).collect();
    let image = gpu.image(RGBA32F, SIZE, SIZE);
    let (pass, objects) =
        (gpu.pass(&[image, gpu.image(Format::D32_SFLOAT, SIZE, SIZE)]), gpu.shader_objects());
    let state = pass.coloured(&vertices).depth_test(vk::CompareOp::LESS);
    let state = state.blending(vk::BlendFactor::SRC_ALPHA, vk::BlendOp::ADD, vk::BlendFactor::ONE);
    pass.draw(&state.build(), 36);
    let expected = image.read::<[u32; 4]>();
    assert!(expected.values.iter().filter(|pixel| pixel[0] != 0).count() > 50);

    let words = [glsl(Stage::VERTEX, COLOURED), glsl(Stage::FRAGMENT, VERTEX_COLOUR)];
    let infos = [
        objects.info(Stage::VERTEX, &words[0]).next_stage(Stage::FRAGMENT),
        objects.info(Stage::FRAGMENT, &words[1]),
    ];
    let unlinked = infos.map(|info| objects.create(info));
    let linked = objects.try_create(&infos.map(|info| info.flags(vk::ShaderCreateFlagsEXT::LINK_STAGE))).0;
    let load = |shader: Shader| {
        let binary = Binary::of(&gpu, &objects, shader);
        let next = if shader.stage == Stage::VERTEX { Stage::FRAGMENT } else { Stage::empty() };
        objects.create(binary.info(&objects, shader.stage).next_stage(next))
    };
    for shaders in [&unlinked[..], &linked, &unlinked.map(load)] {
        pass.run(|cmd| {
            objects.start(cmd, &state);
            objects.bind(cmd, shaders);
            cmd.draw(0..36);
        });
        image.read::<[u32; 4]>().assert_eq(|x, y| expected[(x, y)]);
    }
}

#[test]
fn stages_are_rebound_one_by_one_and_each_is_compiled_once() {
    let child = in_child(&[("SCORIA_DUMP", "lanes")], || {
        let gpu = Gpu::new();
        let image = gpu.image(RGBA32F, 9, 1);
        let (pass, objects) = (gpu.pass(&[image]), gpu.shader_objects());
        let vertex = [0, 1, 2].map(|value| objects.shader(Stage::VERTEX, passing(value), &[]));
        let fragment = [0, 1, 2].map(|value| objects.shader(Stage::FRAGMENT, showing(value), &[]));
        pass.run(|cmd| {
            objects.start(cmd, &pass.graphics(FULL_SCREEN, PUSHED_COLOUR));
            for x in 0..9 {
                if x % 3 == 0 {
                    objects.bind(cmd, &[vertex[x / 3]]);
                }
                objects.bind(cmd, &[fragment[x % 3]]);
                draw_pixel(&objects, cmd, x as u32);
            }
        });
        image.read::<[f32; 4]>().assert_eq(|x, _| [(x / 3) as f32, (x % 3) as f32, 0.0, 1.0]);
    });
    for stage in ["vertex", "fragment"] {
        let kernels = child.stderr.lines().filter(|line| line.contains(stage) && line.contains(": lane IR"));
        assert_eq!(kernels.count(), 3, "{stage}");
    }
}

#[test]
fn a_new_shader_at_an_old_address_runs_its_own_code() {
    let gpu = Gpu::new();
    let image = gpu.image(RGBA32F, 1, 1);
    let (pass, objects) = (gpu.pass(&[image]), gpu.shader_objects());
    let state = pass.graphics(FULL_SCREEN, PUSHED_COLOUR);
    let sources = [(Stage::VERTEX, passing as fn(u32) -> String), (Stage::FRAGMENT, showing)];
    let (mut shaders, mut values) =
        (sources.map(|(stage, source)| objects.shader(stage, source(0), &[])), [0; 2]);
    for (value, which) in (1..).zip([1, 1, 0, 0, 1, 0]) {
        let (stage, source) = sources[which];
        let words = glsl(stage, &source(value));
        objects.destroy(shaders[which]);
        (shaders[which], values[which]) = (objects.create(objects.info(stage, &words)), value);
        pass.run(|cmd| {
            objects.start(cmd, &state);
            objects.bind(cmd, &shaders);
            cmd.draw(0..3);
        });
        assert_eq!(image.read::<[f32; 4]>().values, [[values[0] as f32, values[1] as f32, 0.0, 1.0]]);
    }
}

#[test]
fn optional_stages_come_and_go() {
    let control = "layout(vertices = 3) out; layout(location = 0) in float last[]; layout(location = 0) out float next[];
        void main() {
            next[gl_InvocationID] = last[gl_InvocationID] + 10;
            gl_TessLevelOuter = float[4](1, 1, 1, 1); gl_TessLevelInner[0] = 1;
        }";
    let evaluation =
        "layout(triangles) in; layout(location = 0) in float last[]; layout(location = 0) out float next;
        void main() { next = last[0] + 100; gl_Position = vec4(4 * gl_TessCoord.xy - 1, 0, 1); }";
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) in float last[]; layout(location = 0) out float next;
        void main() { for (int i = 0; i < 3; i++) { next = last[i] + 1000; gl_Position = gl_in[i].gl_Position; EmitVertex(); } }";
    let gpu = Gpu::new();
    let image = gpu.image(RGBA32F, 4, 1);
    let (pass, objects) = (gpu.pass(&[image]), gpu.shader_objects());
    let always = [(Stage::VERTEX, passing(1)), (Stage::FRAGMENT, showing(0))]
        .map(|(stage, source)| objects.shader(stage, source, &[]));
    let optional = [
        (Stage::TESSELLATION_CONTROL, control),
        (Stage::TESSELLATION_EVALUATION, evaluation),
        (Stage::GEOMETRY, geometry),
    ]
    .map(|(stage, source)| objects.shader(stage, source, &[]));
    pass.run(|cmd| {
        objects.start(
            cmd,
            &pass
                .graphics(FULL_SCREEN, PUSHED_COLOUR)
                .with(|state| state.tessellation.patch_control_points = 3),
        );
        objects.bind(cmd, &always);
        raw!(objects.cmd_set_rasterization_stream(*cmd, 0));
        for (x, (tessellates, has_geometry)) in
            (0..).zip([(true, true), (true, false), (false, true), (false, false)])
        {
            for (shader, is_bound) in optional.into_iter().zip([tessellates, tessellates, has_geometry]) {
                objects.bind(
                    cmd,
                    &[if is_bound { shader } else { Shader { raw: vk::ShaderEXT::null(), ..shader } }],
                );
            }
            let topology = if tessellates {
                vk::PrimitiveTopology::PATCH_LIST
            } else {
                vk::PrimitiveTopology::TRIANGLE_LIST
            };
            raw!(objects.cmd_set_primitive_topology(*cmd, topology));
            draw_pixel(&objects, cmd, x);
        }
    });
    image.read::<[f32; 4]>().assert_eq(|x, _| [[1111.0, 111.0, 1001.0, 1.0][x as usize], 0.0, 0.0, 1.0]);
}

#[test]
fn pipelines_and_shaders_take_turns_and_leave_each_other_no_state() {
    let counting = |index: u32| {
        format!(
            "layout(binding = 0) buffer Counts {{ uint counts[]; }}; layout(location = 0) out vec4 colour;
            void main() {{ atomicAdd(counts[{index}], 1); colour = vec4(1); }}"
        )
    };
    let gpu = Gpu::new();
    let counts = gpu.zeros::<u32>(2);
    let (pass, objects) = (gpu.pass(&[gpu.multisampled(RGBA8, 1, 1, 4)]), gpu.shader_objects());
    let state = pass.graphics(FULL_SCREEN, counting(0)).bindings(&[counts.storage()]);
    let by_sample = |state: &mut Graphics| {
        state.multisample = state.multisample.sample_shading_enable(true).min_sample_shading(1.0);
    };
    let (pipeline, sets) = (state.clone().with(by_sample).build(), [gpu.set(&[counts.storage()]).1]);
    let mut stream = vk::PipelineRasterizationStateStreamCreateInfoEXT::default().rasterization_stream(1);
    let elsewhere = state.clone().with(|state| state.raster = state.raster.push_next(&mut stream)).build();
    let shaders = [
        objects.shader(Stage::VERTEX, FULL_SCREEN, &sets),
        objects.shader(Stage::FRAGMENT, counting(1), &sets),
    ];
    pass.run(|cmd| {
        cmd.bind(&pipeline).draw(0..3);
        // With no geometry shader the stream need not be set, but it counts if it is.
        objects.start(cmd.bind(&elsewhere), &state);
        objects.bind(cmd, &shaders);
        cmd.draw(0..3);
        raw!(objects.cmd_set_rasterization_stream(*cmd, 1));
        cmd.draw(0..3);
        // A pipeline replaces even shaders that no draw has used.
        objects.bind(cmd, &shaders);
        cmd.bind(&pipeline).draw(0..3);
    });
    assert_eq!(counts.read::<u32>(), [8, 1]);
}

/// A set with one word, and the commands that bind it and then dispatch a compute shader.
fn dispatch<'g>(
    gpu: &'g Gpu,
    objects: &ShaderObjects,
    create: impl FnOnce(&[vk::DescriptorSetLayout]) -> Shader,
) -> (Buffer<'g>, vk::CommandBuffer) {
    let word = gpu.zeros::<u32>(1);
    let (set, set_layout) = gpu.set(&[word.storage()]);
    let (shader, layout) = (create(&[set_layout]), gpu.pipeline_layout(&[set_layout]));
    let commands = gpu.record(|cmd| {
        raw!(gpu.cmd_bind_descriptor_sets(*cmd, vk::PipelineBindPoint::COMPUTE, layout, 0, &[set], &[]));
        raw!(gpu.cmd_push_constants(*cmd, layout, Stage::ALL, 0, &500u32.to_ne_bytes()));
        objects.bind(cmd, &[shader]);
        cmd.dispatch([3, 1, 1]);
    });
    (word, commands)
}

const SPECIALISED: &str =
    "layout(constant_id = 4) const uint step = 1; layout(push_constant) uniform Pushed { uint base; };
    layout(binding = 0) buffer Sum { uint sum; };
    void main() { atomicAdd(sum, base + step); }";

#[test]
fn a_binary_keeps_its_constants_on_another_device() {
    let (words, seven) = (glsl(Stage::COMPUTE, SPECIALISED), 7u32.to_ne_bytes());
    let entries = [vk::SpecializationMapEntry { constant_id: 4, offset: 0, size: 4 }];
    let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&seven);
    let mut binary: Option<Binary> = None;
    for _ in 0..2 {
        let gpu = Gpu::new();
        let objects = gpu.shader_objects();
        let (sum, commands) = dispatch(&gpu, &objects, |sets| {
            let info = match &binary {
                Some(binary) => binary.info(&objects, Stage::COMPUTE),
                None => objects.info(Stage::COMPUTE, &words).specialization_info(&constants),
            };
            let shader = objects.create(info.set_layouts(sets));
            let again = Binary::of(&gpu, &objects, shader);
            assert!(binary.as_ref().is_none_or(|first| first.0 == again.0));
            binary = Some(again);
            shader
        });
        gpu.submit(commands).unwrap();
        assert_eq!(sum.read::<u32>(), [3 * 507]);
    }
}

#[test]
fn a_binary_keeps_its_required_subgroup_size() {
    let gpu = Gpu::new();
    let objects = gpu.shader_objects();
    let source = "layout(binding = 0) buffer Word { uint word; }; void main() { word = gl_SubgroupSize; }";
    let words = glsl(Stage::COMPUTE, source);
    let (word, commands) = dispatch(&gpu, &objects, |sets| {
        let mut size = vk::ShaderRequiredSubgroupSizeCreateInfoEXT::default().required_subgroup_size(32);
        let first =
            objects.create(objects.info(Stage::COMPUTE, &words).set_layouts(sets).push_next(&mut size));
        objects.create(Binary::of(&gpu, &objects, first).info(&objects, Stage::COMPUTE).set_layouts(sets))
    });
    gpu.submit(commands).unwrap();
    assert_eq!(word.read::<u32>(), [32]);
}

#[test]
fn a_damaged_or_foreign_binary_is_incompatible() {
    let gpu = Gpu::new();
    let objects = gpu.shader_objects();
    let whole = Binary::of(&gpu, &objects, objects.shader(Stage::COMPUTE, "void main() {}", &[]));
    for place in 0..whole.1 {
        let (mut flipped, cut) = (Binary(whole.0.clone(), whole.1), Binary(whole.0.clone(), place.max(1)));
        bytemuck::cast_slice_mut::<_, u8>(&mut flipped.0)[place] ^= 1 << (place % 8);
        for bad in [flipped, cut] {
            let (shaders, result) =
                objects.try_create(&[&whole, &bad].map(|binary| binary.info(&objects, Stage::COMPUTE)));
            assert_eq!(result, vk::Result::INCOMPATIBLE_SHADER_BINARY_EXT, "at {place}");
            assert!(!shaders[0].raw.is_null() && shaders[1].raw.is_null());
        }
    }
}

#[test]
fn the_watchdog_names_the_shader() {
    let child = in_child(&[("SCORIA_TIMEOUT", "0.3")], || {
        let gpu = Gpu::new();
        let objects = gpu.shader_objects();
        let (_, commands) = dispatch(&gpu, &objects, |sets| {
            let endless = "layout(binding = 0) buffer Word { volatile uint word; }; void main() { while (word == 0) {} }";
            let shader = objects.shader(Stage::COMPUTE, endless, sets);
            let name =
                vk::DebugUtilsObjectNameInfoEXT::default().object_handle(shader.raw).object_name(c"spinner");
            raw!(gpu.extension(ash::ext::debug_utils::Device::new).set_debug_utils_object_name(&name))
                .unwrap();
            shader
        });
        gpu.submit(commands)
    });
    assert_eq!(child.result, "Err(ERROR_DEVICE_LOST)");
    assert!(
        child.stderr.contains("shader \"spinner\": ") && !child.stderr.contains("pipeline"),
        "{}",
        child.stderr
    );
}

#[test]
fn the_commands_of_absent_extensions_are_there() {
    let gpu = Gpu::new();
    let address =
        |name: &std::ffi::CStr| raw!(gpu.instance.get_device_proc_addr(gpu.handle(), name.as_ptr()));
    assert!(address(c"vkCmdSetViewportSwizzleNV").is_some());
    assert!(address(c"vkCmdSetViewportWScalingNV").is_none(), "this one is not of shader objects");
}
