//! Command buffers, render pass objects and queries.

use crate::harness::reference::{centre, covers, screen, vertex};
use crate::harness::*;

use crate::coverage::random_triangles;

/// A pipeline that appends its pushed digit to the decimal number in `number`.
pub fn appender(gpu: &Gpu, number: Buffer) -> Pipeline {
    let shader = "layout(binding = 0) buffer Number { uint number; };
        layout(push_constant) uniform Digit { uint digit; };
        void main() { number = 10 * number + digit; }";
    gpu.compute(shader, &[number.storage()])
}

pub fn append(cmd: Cmd, appender: &Pipeline, digit: u32) {
    cmd.bind(appender).push(appender, &[digit]).dispatch([1, 1, 1]);
    cmd.barrier();
}

fn secondary(
    gpu: &Gpu,
    flags: vk::CommandBufferUsageFlags,
    inheritance: vk::CommandBufferInheritanceInfo,
    record: impl FnOnce(Cmd),
) -> vk::CommandBuffer {
    let begin = vk::CommandBufferBeginInfo::default().inheritance_info(&inheritance);
    let begin = begin.flags(flags | vk::CommandBufferUsageFlags::SIMULTANEOUS_USE);
    gpu.record_with(vk::CommandBufferLevel::SECONDARY, &begin, record)
}

#[test]
fn secondaries_run_in_place_and_any_number_of_times() {
    let gpu = Gpu::new();
    let number = gpu.zeros::<u32>(1);
    let pipeline = appender(&gpu, number);
    let [two, three] = [2, 3].map(|digit| {
        secondary(&gpu, Default::default(), Default::default(), |cmd| append(cmd, &pipeline, digit))
    });
    gpu.run(|cmd| {
        append(cmd, &pipeline, 1);
        raw!(gpu.cmd_execute_commands(*cmd, &[two, three, two]));
        append(cmd, &pipeline, 4);
    });
    assert_eq!(number.read::<u32>(), [12324]);
}

#[test]
fn a_command_buffer_is_submitted_again_or_recorded_anew() {
    let gpu = Gpu::new();
    let number = gpu.zeros::<u32>(1);
    let pipeline = appender(&gpu, number);
    let commands = gpu.record(|cmd| append(cmd, &pipeline, 7));
    (0..2).for_each(|_| gpu.submit(commands).unwrap());
    raw!(gpu.begin_command_buffer(commands, &Default::default())).unwrap();
    raw!(gpu.end_command_buffer(commands)).unwrap();
    gpu.submit(commands).unwrap();
    assert_eq!(number.read::<u32>(), [77]);
}

#[test]
fn secondaries_continue_a_pass() {
    let gpu = Gpu::new();
    let target = gpu.image(Format::R32_SFLOAT, 9, 9);
    let mut pass = gpu.pass(&[target]);
    pass.flags = vk::RenderingFlags::CONTENTS_SECONDARY_COMMAND_BUFFERS;
    let graphics = pass.graphics(FULL_SCREEN, PUSHED_COLOUR);
    let subtract =
        graphics.blending(vk::BlendFactor::ONE, vk::BlendOp::SUBTRACT, vk::BlendFactor::ONE).build();
    let secondaries = [1f32, 10.0, 100.0].map(|value| {
        let mut formats = vk::CommandBufferInheritanceRenderingInfo::default()
            .color_attachment_formats(&pass.colour_formats)
            .rasterization_samples(pass.samples);
        let inheritance = vk::CommandBufferInheritanceInfo::default().push_next(&mut formats);
        secondary(&gpu, vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE, inheritance, |cmd| {
            cmd.bind(&subtract).push(&subtract, &[value; 4]).draw(0..3);
        })
    });
    pass.run(|cmd| raw!(gpu.cmd_execute_commands(*cmd, &secondaries)));
    target.read().assert_eq(|_, _| 91f32);
}

/// Subpass 0 draws to attachment 0, which subpass 1 reads while it draws to attachment 1.
fn two_subpasses(gpu: &Gpu, format: Format) -> vk::RenderPass {
    let layout = vk::ImageLayout::GENERAL;
    let attachment =
        vk::AttachmentDescription::default().format(format).samples(vk::SampleCountFlags::TYPE_1);
    let attachments = [attachment.load_op(vk::AttachmentLoadOp::CLEAR).final_layout(layout); 2];
    let [first, second] = [0, 1].map(|attachment| [vk::AttachmentReference { attachment, layout }]);
    let subpasses = [
        vk::SubpassDescription::default().color_attachments(&first),
        vk::SubpassDescription::default().color_attachments(&second).input_attachments(&first),
    ];
    let dependencies = [vk::SubpassDependency {
        src_subpass: 0,
        dst_subpass: 1,
        src_stage_mask: vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT,
        dst_stage_mask: vk::PipelineStageFlags::FRAGMENT_SHADER,
        src_access_mask: vk::AccessFlags::COLOR_ATTACHMENT_WRITE,
        dst_access_mask: vk::AccessFlags::INPUT_ATTACHMENT_READ,
        dependency_flags: vk::DependencyFlags::BY_REGION,
    }];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    gpu.own(
        raw!(gpu.create_render_pass(&info.dependencies(&dependencies), None)),
        ash::Device::destroy_render_pass,
    )
}

#[test]
fn a_subpass_reads_what_the_last_one_drew() {
    let gpu = Gpu::new();
    let images = [(); 2].map(|()| gpu.image(RGBA32F, 100, 70));
    let (render_pass, views) = (two_subpasses(&gpu, RGBA32F), images.map(|image| image.view().0));
    let info = vk::FramebufferCreateInfo::default().render_pass(render_pass).attachments(&views);
    let info = info.width(100).height(70).layers(1);
    let framebuffer = gpu.own(raw!(gpu.create_framebuffer(&info, None)), ash::Device::destroy_framebuffer);
    let pass = gpu.pass(&images[..1]);
    let write = "layout(location = 0) out vec4 colour; void main() { colour.xy = floor(gl_FragCoord.xy); }";
    let read = "layout(binding = 0, input_attachment_index = 0) uniform subpassInput drawn;
        layout(location = 0) out vec4 colour;
        void main() { colour = 2 * subpassLoad(drawn).wzyx; }";
    let mut write = pass.graphics(FULL_SCREEN, write).with(|state| state.info.render_pass = render_pass);
    write.blends[0].color_write_mask = vk::ColorComponentFlags::R | vk::ColorComponentFlags::G;
    let read = pass.graphics(FULL_SCREEN, read).bindings(&[View(views[0]).input()]);
    let read = read.with(|state| state.info = state.info.render_pass(render_pass).subpass(1));
    let clears = [vk::ClearValue { color: vk::ClearColorValue { float32: [3.0; 4] } }; 2];
    let begin = vk::RenderPassBeginInfo::default().render_pass(render_pass).framebuffer(framebuffer);
    gpu.run(|cmd| {
        let inline = vk::SubpassContents::INLINE;
        raw!(gpu.cmd_begin_render_pass(*cmd, &begin.render_area(pass.area).clear_values(&clears), inline));
        cmd.bind(&write.build()).draw(0..3);
        raw!(gpu.cmd_next_subpass(*cmd, inline));
        cmd.bind(&read.build()).draw(0..3);
        raw!(gpu.cmd_end_render_pass(*cmd));
    });
    images[1].read().assert_eq(|x, y| [3, 3, y, x].map(|c| 2.0 * c as f32));
}

#[test]
fn occlusion_queries_count_the_samples_of_each_draw() {
    let gpu = Gpu::new();
    let triangles = random_triangles(128, 12, 4);
    let mut vertices: Vec<_> = triangles.iter().flatten().map(|&p| vertex(128, p, 0.5, [1.0; 4])).collect();
    vertices.extend(screen(0.25, [0.5; 4]));
    let pass = gpu.pass(&[gpu.image(RGBA8, 128, 128), gpu.image(Format::D16_UNORM, 128, 128)]);
    let pipeline = pass.coloured(&vertices).depth_test(vk::CompareOp::LESS).build();
    let pool = gpu
        .query_pool(vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::OCCLUSION).query_count(13));
    pass.run(|cmd| {
        for n in 0..13 {
            raw!(gpu.cmd_begin_query(*cmd, pool, n, vk::QueryControlFlags::PRECISE));
            cmd.bind(&pipeline).draw(3 * n..3 * n + 3);
            raw!(gpu.cmd_end_query(*cmd, pool, n));
        }
    });
    let first_hits =
        Pixels::from_fn(128, 128, |x, y| triangles.iter().position(|&t| covers(t, centre(x, y))));
    let count = |n| first_hits.values.iter().filter(|&&hit| hit == Some(n)).count() as u64;
    assert_eq!(gpu.query_results::<u64>(pool, 13), (0..12).map(count).chain([128 * 128]).collect::<Vec<_>>());
}

#[test]
fn timestamps_rise_and_copies_tell_which_are_available() {
    let gpu = Gpu::new();
    let pool = gpu
        .query_pool(vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(3));
    for query in 0..2 {
        gpu.run(|cmd| {
            raw!(gpu.cmd_write_timestamp(*cmd, vk::PipelineStageFlags::BOTTOM_OF_PIPE, pool, query))
        });
    }
    let times = gpu.query_results::<u64>(pool, 2);
    assert!(times[0] < times[1]);
    let copies = gpu.buffer(&[9u64; 6]);
    let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WITH_AVAILABILITY;
    gpu.run(|cmd| raw!(gpu.cmd_copy_query_pool_results(*cmd, pool, 0, 3, copies.raw, 0, 16, flags)));
    assert_eq!(copies.read::<u64>(), [times[0], 1, times[1], 1, 9, 0]);
    raw!(gpu.reset_query_pool(pool, 1, 1));
    let again = raw!(gpu.get_query_pool_results(pool, 1, &mut [0u32], Default::default()));
    assert_eq!(again, Err(vk::Result::NOT_READY));
}

#[test]
fn pipeline_statistics_count_vertices_primitives_and_invocations() {
    use vk::QueryPipelineStatisticFlags as Count;
    let gpu = Gpu::new();
    let counts =
        Count::INPUT_ASSEMBLY_VERTICES | Count::INPUT_ASSEMBLY_PRIMITIVES | Count::COMPUTE_SHADER_INVOCATIONS;
    let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::PIPELINE_STATISTICS);
    let pool = gpu.query_pool(info.query_count(1).pipeline_statistics(counts));
    let pass = gpu.pass(&[gpu.image(RGBA8, 8, 8)]);
    let strip =
        pass.coloured(&[screen(0.0, [1.0; 4]); 2].concat()).topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
    let compute = gpu.compute("layout(local_size_x = 5) in; void main() {}", &[]);
    gpu.run(|cmd| {
        raw!(gpu.cmd_begin_query(*cmd, pool, 0, Default::default()));
        cmd.render(&pass, |cmd| raw!(gpu.cmd_draw(*cmd.bind(&strip.build()), 6, 2, 0, 0)));
        cmd.bind(&compute).dispatch([2, 3, 1]);
        raw!(gpu.cmd_end_query(*cmd, pool, 0));
    });
    assert_eq!(gpu.query_results::<[u64; 3]>(pool, 1), [[12, 8, 30]]);
}

#[test]
fn an_unknown_bind_point_fails_the_recording() {
    without_validation("the bind point does not exist");
    let gpu = Gpu::new();
    let commands = gpu.record(|_| {});
    raw!(gpu.begin_command_buffer(commands, &Default::default())).unwrap();
    let point = ash::vk::PipelineBindPoint::from_raw(7);
    raw!(gpu.cmd_bind_descriptor_sets(commands, point, Default::default(), 0, &[], &[]));
    assert_eq!(raw!(gpu.end_command_buffer(commands)), Err(ash::vk::Result::ERROR_UNKNOWN));
}
