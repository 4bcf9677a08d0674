//! Commands that are generated from sequences of tokens in memory.

use vk::{Handle as _, PrimitiveTopology as Topology};

use crate::feedback::Recorder;
use crate::harness::*;

const PIPELINES: i32 = vk::INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT;
const SHADERS: i32 = vk::INDIRECT_EXECUTION_SET_INFO_TYPE_SHADER_OBJECTS_EXT;
const DISPATCH: Token = Token::Action(vk::INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_EXT, 3);
const DRAW: Token = Token::Action(vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_EXT, 4);

/// Places and sizes are in words.
#[derive(Clone, Copy)]
enum Token {
    /// Binds members of this type.
    Set(i32),
    Constant(u32),
    SequenceIndex(u32),
    Indices(u32),
    Vertices,
    /// Its type and size.
    Action(i32, u32),
}

/// A layout whose tokens follow one another, and its execution set if it has one.
struct Generator<'g> {
    gpu: &'g Gpu,
    stages: Stage,
    layout: vk::IndirectCommandsLayoutEXT,
    stride: u32,
    set: vk::IndirectExecutionSetEXT,
    /// What is bound when there is no set.
    pipeline: vk::Pipeline,
    is_preprocessed: bool,
}

impl<'g> Generator<'g> {
    fn new(gpu: &'g Gpu, stages: Stage, pipeline: &Pipeline, tokens: &[Token]) -> Self {
        Self::with_flags(gpu, stages, pipeline, tokens, 0)
    }

    fn with_flags(gpu: &'g Gpu, stages: Stage, pipeline: &Pipeline, tokens: &[Token], flags: u32) -> Self {
        // A pipeline with no layout uses heaps, and push data.
        let (constant, sequence_index) = match pipeline.layout.is_null() {
            true => (
                vk::INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_EXT,
                vk::INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_SEQUENCE_INDEX_EXT,
            ),
            false => (
                vk::INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT,
                vk::INDIRECT_COMMANDS_TOKEN_TYPE_SEQUENCE_INDEX_EXT,
            ),
        };
        let describe = |&token: &Token| match token {
            Token::Set(ty) => {
                let words = if ty == SHADERS { stages.as_raw().count_ones() } else { 1 };
                (vk::INDIRECT_COMMANDS_TOKEN_TYPE_EXECUTION_SET_EXT, words, [ty as u32, stages.as_raw(), 0])
            }
            Token::Constant(word) => (constant, 1, [Stage::ALL.as_raw(), 4 * word, 4]),
            Token::SequenceIndex(word) => (sequence_index, 1, [Stage::ALL.as_raw(), 4 * word, 4]),
            Token::Indices(mode) => (vk::INDIRECT_COMMANDS_TOKEN_TYPE_INDEX_BUFFER_EXT, 4, [mode, 0, 0]),
            Token::Vertices => (vk::INDIRECT_COMMANDS_TOKEN_TYPE_VERTEX_BUFFER_EXT, 4, [0; 3]),
            Token::Action(ty, words) => (ty, words, [0; 3]),
        };
        let (described, mut stride): (Vec<_>, _) = (tokens.iter().map(describe).collect(), 0);
        let place = |(ty, words, data): &(i32, u32, [u32; 3])| {
            // Every member of the union points to a few words.
            let data = vk::IndirectCommandsTokenDataEXT { p_push_constant: data.as_ptr().cast() };
            stride += 4 * words;
            vk::IndirectCommandsLayoutTokenEXT {
                ty: *ty,
                data,
                offset: stride - 4 * words,
                ..Default::default()
            }
        };
        let tokens: Vec<_> = described.iter().map(place).collect();
        let info = vk::IndirectCommandsLayoutCreateInfoEXT {
            flags,
            shader_stages: stages,
            indirect_stride: stride,
            pipeline_layout: pipeline.layout,
            token_count: tokens.len() as u32,
            p_tokens: tokens.as_ptr(),
            ..Default::default()
        };
        let mut layout = vk::IndirectCommandsLayoutEXT::default();
        newer!(gpu.vkCreateIndirectCommandsLayoutEXT(gpu.handle(), &info, 0usize, &mut layout) -> vk::Result)
            .result()
            .unwrap();
        let is_preprocessed = flags & vk::INDIRECT_COMMANDS_LAYOUT_USAGE_EXPLICIT_PREPROCESS_BIT_EXT != 0;
        Self { gpu, stages, layout, stride, set: Default::default(), pipeline: pipeline.raw, is_preprocessed }
    }

    fn with_set(mut self, ty: i32, info: vk::IndirectExecutionSetInfoEXT) -> Self {
        let (gpu, info) =
            (self.gpu, vk::IndirectExecutionSetCreateInfoEXT { ty, info, ..Default::default() });
        newer!(gpu.vkCreateIndirectExecutionSetEXT(gpu.handle(), &info, 0usize, &mut self.set) -> vk::Result)
            .result()
            .unwrap();
        self
    }

    /// A set of four, of which only the first is written.
    fn with_pipelines(self) -> Self {
        let info = vk::IndirectExecutionSetPipelineInfoEXT {
            initial_pipeline: self.pipeline,
            max_pipeline_count: 4,
            ..Default::default()
        };
        self.with_set(PIPELINES, vk::IndirectExecutionSetInfoEXT { p_pipeline_info: &info })
    }

    fn write(&self, index: u32, pipeline: &Pipeline) {
        let write =
            vk::WriteIndirectExecutionSetPipelineEXT { index, pipeline: pipeline.raw, ..Default::default() };
        let gpu = self.gpu;
        newer!(gpu.vkUpdateIndirectExecutionSetPipelineEXT(gpu.handle(), self.set, 1, &write));
    }

    /// All that the buffer holds, unless the word at the address `count` says fewer. Tokens make at most two draws.
    fn execute(&self, cmd: Cmd, sequences: Buffer, count: u64) {
        let bound = vk::GeneratedCommandsPipelineInfoEXT { pipeline: self.pipeline, ..Default::default() };
        let (gpu, p_next) =
            (self.gpu, if self.set.is_null() { (&raw const bound).cast() } else { std::ptr::null() });
        let info = vk::GeneratedCommandsInfoEXT {
            p_next,
            shader_stages: self.stages,
            indirect_execution_set: self.set,
            indirect_commands_layout: self.layout,
            indirect_address: sequences.address(),
            indirect_address_size: sequences.size,
            max_sequence_count: sequences.size as u32 / self.stride,
            sequence_count_address: count,
            max_draw_count: 2,
            ..Default::default()
        };
        let question = vk::GeneratedCommandsMemoryRequirementsInfoEXT {
            p_next,
            indirect_execution_set: self.set,
            indirect_commands_layout: self.layout,
            max_sequence_count: info.max_sequence_count,
            max_draw_count: 2,
            ..Default::default()
        };
        let mut needs =
            vk::MemoryRequirements2::default().memory_requirements(vk::MemoryRequirements::default().size(1));
        newer!(gpu.vkGetGeneratedCommandsMemoryRequirementsEXT(gpu.handle(), &question, &mut needs));
        assert_eq!(needs.memory_requirements.size, 0);
        if self.is_preprocessed {
            newer!(gpu.vkCmdPreprocessGeneratedCommandsEXT(*cmd, &info, *cmd));
            cmd.barrier();
        }
        newer!(gpu.vkCmdExecuteGeneratedCommandsEXT(*cmd, u32::from(self.is_preprocessed), &info));
    }
}

impl Drop for Generator<'_> {
    fn drop(&mut self) {
        let gpu = self.gpu;
        newer!(gpu.vkDestroyIndirectExecutionSetEXT(gpu.handle(), self.set, 0usize));
        newer!(gpu.vkDestroyIndirectCommandsLayoutEXT(gpu.handle(), self.layout, 0usize));
    }
}

/// The flag of a pipeline that an execution set may hold.
fn bindable() -> vk::PipelineCreateFlags2CreateInfoKHR<'static> {
    vk::PipelineCreateFlags2CreateInfoKHR::default().flags(vk::PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT)
}

/// Pipelines whose workgroups each add `factor * value + kept` to the word `place`.
fn adders<const N: usize>(gpu: &Gpu, out: Buffer, factors: [u32; N]) -> [Pipeline; N] {
    let (set, set_layout) = gpu.set(&[out.storage()]);
    let layout = gpu.pipeline_layout(&[set_layout]);
    factors.map(|factor| {
        let source = format!(
            "layout(push_constant) uniform Constants {{ uint kept, value, place; }};
            layout(binding = 0) buffer Out {{ uint sums[]; }};
            void main() {{ atomicAdd(sums[place], {factor} * value + kept); }}"
        );
        let (info, mut flags) = (vk::ComputePipelineCreateInfo::default().layout(layout), bindable());
        let pipeline =
            gpu.create_compute(info.stage(gpu.stage(Stage::COMPUTE, source)).push_next(&mut flags));
        Pipeline { set: Some(set), ..pipeline.unwrap() }
    })
}

fn at(buffer: Buffer, offset: u64, rest: [u32; 2]) -> [u32; 4] {
    let address = buffer.address() + offset;
    [address as u32, (address >> 32) as u32, rest[0], rest[1]]
}

#[test]
fn sequences_their_count_and_the_set_are_read_each_time_that_they_execute() {
    let gpu = Gpu::new();
    let out = gpu.zeros::<u32>(3);
    let [one, ten, hundred] = adders(&gpu, out, [1, 10, 100]);
    let tokens = [Token::Set(PIPELINES), Token::Constant(1), Token::SequenceIndex(2), DISPATCH];
    for flags in [0, vk::INDIRECT_COMMANDS_LAYOUT_USAGE_EXPLICIT_PREPROCESS_BIT_EXT] {
        let generator = Generator::with_flags(&gpu, Stage::COMPUTE, &one, &tokens, flags).with_pipelines();
        generator.write(3, &ten);
        generator.write(1, &hundred);
        let (sequences, count) = (gpu.zeros::<[u32; 6]>(3), gpu.zeros::<u32>(1));
        let commands = gpu.record(|cmd| {
            raw!(gpu.cmd_fill_buffer(*cmd, out.raw, 0, 12, 0));
            cmd.barrier();
            generator.execute(cmd.bind(&one).push(&one, &[1000u32, 0, 0]), sequences, count.address());
        });
        let rounds = [
            (9, [[3u32, 2, 77, 1, 1, 1], [0, 3, 77, 1, 2, 1], [1, 4, 77, 1, 1, 1]], [1020, 2006, 1400]),
            (2, [[1, 5, 77, 1, 1, 3], [3, 6, 77, 0, 1, 1], [0, 7, 77, 1, 1, 1]], [4500, 0, 0]),
            (0, [[2; 6]; 3], [0; 3]),
        ];
        for (number, contents, expected) in rounds {
            count.write(&[number]);
            sequences.write(&contents);
            gpu.submit(commands).unwrap();
            assert_eq!(out.read::<u32>(), expected);
        }
    }
}

#[test]
fn push_data_chooses_each_sequence_its_descriptor_in_a_heap() {
    let gpu = Gpu::new();
    let (heaps, outs) = (Heaps::new(&gpu), [(); 3].map(|()| gpu.zeros::<u32>(1)));
    (0..).zip(outs).for_each(|(slot, out)| heaps.buffer(slot, vk::DescriptorType::STORAGE_BUFFER, out));
    let push_index =
        vk::DescriptorMappingSourcePushIndexEXT { heap_index_stride: Heaps::SLOT, ..Default::default() };
    let mapping = vk::DescriptorSetAndBindingMappingEXT {
        binding_count: 1,
        resource_mask: vk::SPIRV_RESOURCE_TYPE_ALL_EXT,
        source: vk::DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_PUSH_INDEX_EXT,
        source_data: vk::DescriptorMappingSourceDataEXT { push_index },
        ..Default::default()
    };
    let source = "layout(push_constant) uniform Data { uint slot, sequence; };
        layout(binding = 0) buffer Out { uint found; };
        void main() { found = 10 + sequence; }";
    let pipeline = heaps.try_compute(source, &[mapping]).unwrap();
    let generator = Generator::new(
        &gpu,
        Stage::COMPUTE,
        &pipeline,
        &[Token::Constant(0), Token::SequenceIndex(1), DISPATCH],
    );
    let sequences = gpu.buffer(&[[2u32, 0, 1, 1, 1], [0, 0, 1, 1, 1]]);
    gpu.run(|cmd| {
        heaps.bind(cmd.bind(&pipeline));
        generator.execute(cmd, sequences, 0);
    });
    assert_eq!(outs.map(|out| out.read::<u32>()[0]), [11, 0, 10]);
}

#[test]
fn a_condition_turns_generated_commands_off() {
    let gpu = Gpu::new();
    let (out, words) = (gpu.zeros::<u32>(2), gpu.buffer(&[0u32, 1]));
    let [pipeline] = adders(&gpu, out, [1]);
    let generator = Generator::new(&gpu, Stage::COMPUTE, &pipeline, &[Token::Constant(1), DISPATCH]);
    let (api, sequences) =
        (gpu.extension(ash::ext::conditional_rendering::Device::new), gpu.buffer(&[5u32, 1, 1, 1]));
    gpu.run(|cmd| {
        for place in 0..2u32 {
            let condition =
                vk::ConditionalRenderingBeginInfoEXT::default().buffer(words.raw).offset((4 * place).into());
            raw!((api.fp().cmd_begin_conditional_rendering_ext)(*cmd, &condition));
            generator.execute(cmd.bind(&pipeline).push(&pipeline, &[0, 0, place]), sequences, 0);
            raw!((api.fp().cmd_end_conditional_rendering_ext)(*cmd));
        }
    });
    assert_eq!(out.read::<u32>(), [0, 5]);
}

#[test]
fn generated_draws_bind_buffers_and_join_the_transform_feedback() {
    let gpu = Gpu::new();
    let recorder = Recorder::new(&gpu);
    let source = "layout(location = 0) in uint given; layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out uint number;
        void main() { number = given + 100 * gl_DrawID; gl_PointSize = 1; }";
    let graphics =
        recorder.graphics(source, Topology::POINT_LIST).vertices(&[7u32, 8], &[(Format::R32_UINT, 0)]);
    let pipeline =
        graphics.with(|state| state.dynamic.push(vk::DynamicState::VERTEX_INPUT_BINDING_STRIDE)).build();
    let (vertices, indices) = (gpu.buffer(&(10..30).collect::<Vec<u32>>()), gpu.buffer(&[2u16, 1, 3, 0]));
    let draws = gpu.buffer(&[[1u32, 1, 1, 0, 0], [1, 1, 0, 0, 0], [9; 5]]);
    let generator = |tokens: &[Token]| Generator::new(&gpu, Stage::VERTEX, &pipeline, tokens);
    let capture = |generator: Generator, words: &[&[u32]]| {
        let sequences = gpu.buffer(&words.concat());
        recorder.capture(&pipeline, 16, |cmd| {
            let own = [pipeline.vertices.unwrap()];
            raw!(gpu.cmd_bind_vertex_buffers2(*cmd, 0, &own, &[0], None, Some(&[4])));
            raw!(gpu.cmd_bind_index_buffer(*cmd, indices.raw, 0, vk::IndexType::UINT16));
            cmd.draw(0..1);
            generator.execute(cmd, sequences, 0);
            raw!(gpu.cmd_bind_vertex_buffers2(*cmd, 0, &own, &[0], None, Some(&[4])));
            cmd.draw(1..2);
        })
    };
    let (near, apart) = (at(vertices, 0, [80, 4]), at(vertices, 4, [76, 8]));
    let plain = capture(generator(&[Token::Vertices, DRAW]), &[&near, &[2, 1, 1, 0], &apart, &[2, 1, 1, 0]]);
    assert_eq!(plain, [7, 11, 12, 13, 15, 8]);

    let indexed = Token::Action(vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_INDEXED_EXT, 5);
    let modes = [
        (vk::INDIRECT_COMMANDS_INPUT_MODE_VULKAN_INDEX_BUFFER_EXT, 0, 1),
        (vk::INDIRECT_COMMANDS_INPUT_MODE_DXGI_INDEX_BUFFER_EXT, 57, 42),
    ];
    for (mode, short, long) in modes {
        let (short, long) = (at(indices, 0, [8, short]), at(indices, 4, [4, long]));
        let words: [&[u32]; 6] = [&near, &short, &[2, 1, 0, 5, 0], &apart, &long, &[1, 1, 0, 0, 0]];
        assert_eq!(
            capture(generator(&[Token::Vertices, Token::Indices(mode), indexed]), &words),
            [7, 17, 16, 17, 8]
        );
    }

    let several = |ty| {
        let words: [&[u32]; 4] = [&near, &at(draws, 0, [20, 3]), &apart, &at(draws, 20, [20, 1])];
        capture(generator(&[Token::Vertices, Token::Action(ty, 4)]), &words)
    };
    assert_eq!(several(vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_COUNT_EXT), [7, 11, 110, 11, 8]);
    assert_eq!(several(vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_INDEXED_COUNT_EXT), [7, 11, 112, 15, 8]);
}

#[test]
fn each_sequence_draws_with_its_own_shader_objects() {
    let gpu = Gpu::new();
    let (objects, target) = (gpu.shader_objects(), gpu.image(Format::R32_UINT, 4, 1));
    let vertex = |value: u32| {
        format!(
            "layout(location = 0) out uint passed;
            void main() {{ passed = {value}; gl_Position = vec4((gl_VertexIndex - 1.5) / 2, 0, 0, 1); gl_PointSize = 1; }}"
        )
    };
    let fragment = |value: u32| {
        format!(
            "layout(location = 0) flat in uint passed; layout(location = 0) out uint sum; void main() {{ sum = passed + {value}; }}"
        )
    };
    let sources = [
        (Stage::VERTEX, vertex(1)),
        (Stage::FRAGMENT, fragment(10)),
        (Stage::FRAGMENT, fragment(20)),
        (Stage::VERTEX, vertex(2)),
    ];
    let shaders = sources.map(|(stage, source)| {
        objects.create(
            objects.info(stage, &glsl(stage, &source)).flags(vk::SHADER_CREATE_INDIRECT_BINDABLE_BIT_EXT),
        )
    });
    let pass = gpu.pass(&[target]);
    let state = pass.graphics(vertex(0), fragment(0)).topology(Topology::POINT_LIST);
    let initial = [shaders[0].raw, shaders[1].raw];
    let constants =
        vk::PushConstantRange::default().stage_flags(Stage::ALL).size(gpu.limits().max_push_constants_size);
    let info = vk::IndirectExecutionSetShaderInfoEXT {
        shader_count: 2,
        p_initial_shaders: initial.as_ptr(),
        max_shader_count: 4,
        push_constant_range_count: 1,
        p_push_constant_ranges: &constants,
        ..Default::default()
    };
    let generator =
        Generator::new(&gpu, Stage::VERTEX | Stage::FRAGMENT, &state.build(), &[Token::Set(SHADERS), DRAW])
            .with_set(SHADERS, vk::IndirectExecutionSetInfoEXT { p_shader_info: &info });
    let writes = [2, 3].map(|index| vk::WriteIndirectExecutionSetShaderEXT {
        index,
        shader: shaders[index as usize].raw,
        ..Default::default()
    });
    newer!(gpu.vkUpdateIndirectExecutionSetShaderEXT(gpu.handle(), generator.set, 2, &writes));
    let sequences = [[3u32, 2, 1, 1, 0, 0], [0, 2, 1, 1, 1, 0], [3, 1, 1, 1, 2, 0], [0, 1, 1, 1, 3, 0]];
    let buffers = [&sequences[..1], &sequences[1..]].map(|part| gpu.buffer(part));
    pass.run(|cmd| {
        objects.start(cmd, &state);
        for buffer in buffers {
            objects.bind(cmd, &shaders[..2]);
            generator.execute(cmd, buffer, 0);
        }
    });
    assert_eq!(target.read::<u32>().values, [22, 21, 12, 11]);
}

#[test]
fn mesh_tasks_are_generated_singly_and_several_at_once() {
    let gpu = Gpu::new();
    let pass = gpu.pass(&[gpu.image(RGBA8, 4, 4)]);
    let mesh = "layout(points, max_vertices = 1, max_primitives = 1) out;
        layout(push_constant) uniform Constants { uint sequence; };
        layout(binding = 0) buffer Out { uint groups[]; };
        void main() { atomicAdd(groups[2 * sequence + gl_DrawID], 1); SetMeshOutputsEXT(0, 0); }";
    let (out, grids) = (gpu.zeros::<u32>(4), gpu.buffer(&[[2u32, 3, 1, 0], [1, 1, 5, 0], [7, 1, 1, 0]]));
    let pipeline = pass.meshes(None, mesh, PUSHED_COLOUR).bindings(&[out.storage()]).build();
    let (single, several) = (
        vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_MESH_TASKS_EXT,
        vk::INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_MESH_TASKS_COUNT_EXT,
    );
    let cases = [
        (Token::Action(single, 3), vec![0, 2, 2, 1, 0, 1, 3, 3], [4, 0, 9, 0]),
        (
            Token::Action(several, 4),
            [&[0][..], &at(grids, 0, [16, 3]), &[0], &at(grids, 32, [12, 1])].concat(),
            [6, 5, 7, 0],
        ),
    ];
    for (action, words, expected) in cases {
        let stages = Stage::MESH_EXT | Stage::FRAGMENT;
        let (generator, sequences) =
            (Generator::new(&gpu, stages, &pipeline, &[Token::SequenceIndex(0), action]), gpu.buffer(&words));
        out.write(&[0u32; 4]);
        pass.run(|cmd| generator.execute(cmd.bind(&pipeline).push(&pipeline, &[0u32; 4]), sequences, 0));
        assert_eq!(out.read::<u32>(), expected);
    }
}

#[test]
fn each_sequence_launches_its_own_rays() {
    let gpu = Gpu::new();
    let out = gpu.zeros::<u32>(2);
    let source = "layout(push_constant) uniform Constants { uint sequence; };
        layout(shaderRecordEXT) buffer Record { uint weight; };
        layout(binding = 0) buffer Out { uint sums[]; };
        void main() { atomicAdd(sums[sequence], weight); }";
    let rays = gpu.ray_groups(&[out.storage()]).general(Stage::RAYGEN_KHR, source).record(&[1]);
    let rays = rays.general(Stage::RAYGEN_KHR, source).record(&[100]).build();
    let tokens =
        [Token::SequenceIndex(0), Token::Action(vk::INDIRECT_COMMANDS_TOKEN_TYPE_TRACE_RAYS2_EXT, 26)];
    let generator = Generator::new(&gpu, Stage::RAYGEN_KHR, &rays.pipeline, &tokens);
    let vk::StridedDeviceAddressRegionKHR { device_address, stride, .. } = rays.tables[0];
    let sequence = |record: u64, size: [u32; 4]| {
        let generation = [device_address + record * stride, stride];
        [&[0][..], bytemuck::cast_slice(&generation), &[0; 18], &size].concat()
    };
    let sequences = gpu.buffer(&[sequence(1, [2, 3, 1, 0]), sequence(0, [5, 1, 2, 0])].concat());
    gpu.run(|cmd| generator.execute(cmd.bind(&rays.pipeline), sequences, 0));
    assert_eq!(out.read::<u32>(), [600, 10]);
}

#[test]
fn an_index_that_was_never_written_loses_the_device_with_a_message() {
    without_validation("it binds a pipeline that is not there");
    let child = in_child(&[], || {
        let gpu = Gpu::new();
        let [pipeline] = adders(&gpu, gpu.zeros::<u32>(1), [1]);
        let generator = Generator::new(&gpu, Stage::COMPUTE, &pipeline, &[Token::Set(PIPELINES), DISPATCH])
            .with_pipelines();
        let sequences = gpu.buffer(&[0u32, 1, 1, 1, 2, 1, 1, 1]);
        gpu.submit(gpu.record(|cmd| generator.execute(cmd.bind(&pipeline), sequences, 0)))
    });
    assert_eq!(child.result, "Err(ERROR_DEVICE_LOST)");
    assert!(
        child.stderr.contains("sequence 1: the execution set has no pipeline at index 2"),
        "{}",
        child.stderr
    );
}
