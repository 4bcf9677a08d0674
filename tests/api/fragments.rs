//! What fragment shaders can do besides colouring: leave, export stencil, take turns and read attachments.

use crate::harness::reference::{screen, vertex};
use crate::harness::*;

#[test]
fn demoted_lanes_serve_derivatives_and_neither_kind_of_leaver_stores() {
    let gpu = Gpu::new();
    for (leave, derivative) in [("demote", "dFdxFine(gl_FragCoord.x * 3)"), ("terminateInvocation", "3")] {
        let (target, count) = (gpu.image(Format::R32_SFLOAT, 16, 8), gpu.zeros::<u32>(1));
        let shader = format!(
            "#extension GL_EXT_demote_to_helper_invocation : require
            #extension GL_EXT_terminate_invocation : require
            layout(binding = 0) buffer Count {{ uint count; }};
            layout(location = 0) out float value;
            void main() {{
                if (int(gl_FragCoord.x) % 2 == 0) {leave};
                value = {derivative};
                atomicAdd(count, 1);
            }}"
        );
        let pass = gpu.pass(&[target]);
        pass.draw(&pass.graphics(FULL_SCREEN, shader).bindings(&[count.storage()]).build(), 3);
        target.read::<f32>().assert_eq(|x, _| (x % 2 * 3) as f32);
        assert_eq!(count.read::<u32>(), [64]);
    }
}

fn replacing_stencil(graphics: Graphics) -> Graphics {
    let face =
        vk::StencilOpState::default().pass_op(vk::StencilOp::REPLACE).compare_op(vk::CompareOp::ALWAYS);
    let face = face.write_mask(0xff);
    graphics.with(|g| g.depth_stencil = g.depth_stencil.stencil_test_enable(true).front(face).back(face))
}

fn exporting_stencil(value: &str) -> String {
    format!(
        "#extension GL_ARB_shader_stencil_export : require\nvoid main() {{ gl_FragStencilRefARB = {value}; }}"
    )
}

#[test]
fn the_shader_exports_the_stencil_reference() {
    let gpu = Gpu::new();
    let target = gpu.image(Format::S8_UINT, 40, 12);
    let pass = gpu.pass(&[target]);
    let shader = exporting_stencil("int(gl_FragCoord.x) * int(gl_FragCoord.y)");
    pass.draw(&replacing_stencil(pass.graphics(FULL_SCREEN, shader)).build(), 3);
    target.read().assert_eq(|x, y| (x * y) as u8);
}

#[test]
fn stencil_resolves_in_every_mode() {
    use vk::ResolveModeFlags as Mode;
    let gpu = Gpu::new();
    let resolved = gpu.image(Format::S8_UINT, 9, 9);
    for (mode, expected) in [(Mode::SAMPLE_ZERO, 40u8), (Mode::MIN, 7), (Mode::MAX, 200)] {
        let pass = gpu.pass(&[gpu.multisampled(Format::S8_UINT, 9, 9, 4)]).resolve(resolved, mode);
        let shader = exporting_stencil("int[](40, 200, 7, 90)[gl_SampleID]");
        pass.draw(&replacing_stencil(pass.graphics(FULL_SCREEN, shader)).build(), 3);
        resolved.read().assert_eq(|_, _| expected);
    }
}

#[test]
fn integers_resolve_to_their_first_sample() {
    let gpu = Gpu::new();
    let resolved = gpu.image(Format::R32_UINT, 9, 9);
    let pass = gpu.pass(&[gpu.multisampled(Format::R32_UINT, 9, 9, 8)]);
    let pass = pass.resolve(resolved, vk::ResolveModeFlags::SAMPLE_ZERO);
    let shader = "layout(location = 0) out uint value; void main() { value = 77 + gl_SampleID; }";
    pass.draw(&pass.graphics(FULL_SCREEN, shader).build(), 3);
    resolved.read().assert_eq(|_, _| 77u32);
}

#[test]
fn an_interlock_orders_fragments_that_cover_different_samples_of_a_pixel() {
    const SIZE: u32 = 4;
    let gpu = Gpu::new();
    // Strips a quarter of a pixel high, so that each has one sample of each pixel in its row.
    let strip = |n: u32| {
        let (top, colour) = (f64::from(n % (4 * SIZE)) / 4.0, [n as f32; 4]);
        [[0.0, top], [100.0, top + 0.125], [0.0, top + 0.25]].map(|point| vertex(SIZE, point, 0.0, colour))
    };
    let vertices: Vec<_> = (0..160).flat_map(strip).collect();
    let shader = "#extension GL_ARB_fragment_shader_interlock : require
        layout(pixel_interlock_ordered) in;
        layout(binding = 0) coherent buffer Sums { uint sums[4][4]; };
        layout(location = 0) flat in vec4 number;
        void main() {
            ivec2 p = ivec2(gl_FragCoord);
            beginInvocationInterlockARB();
            sums[p.y][p.x] = sums[p.y][p.x] * 31 + uint(number.x);
            endInvocationInterlockARB();
        }";
    let sums = gpu.zeros::<u32>(16);
    let pass = gpu.pass(&[gpu.multisampled(RGBA8, SIZE, SIZE, 4)]);
    pass.draw(
        &pass.coloured(&vertices).stage(Stage::FRAGMENT, shader).bindings(&[sums.storage()]).build(),
        480,
    );
    let in_order =
        |y| (0..160).filter(|n| n / 4 % SIZE == y).fold(0u32, |sum, n| sum.wrapping_mul(31).wrapping_add(n));
    Pixels { width: SIZE, values: sums.read::<u32>() }.assert_eq(|_, y| in_order(y));
}

#[test]
fn post_depth_coverage_leaves_out_the_samples_that_failed() {
    let gpu = Gpu::new();
    let [colour, depth] = [RGBA32F, Format::D32_SFLOAT].map(|format| gpu.multisampled(format, 8, 8, 4));
    let pass = gpu.pass(&[colour, depth]);
    let near = "void main() { gl_SampleMask[0] = 6; gl_FragDepth = 0.25; }";
    let far = "#extension GL_ARB_post_depth_coverage : require
        layout(early_fragment_tests, post_depth_coverage) in;
        layout(location = 0) out vec4 colour;
        void main() { colour = vec4(gl_SampleMaskIn[0]); }";
    let pipelines =
        [near, far].map(|shader| pass.graphics(FULL_SCREEN, shader).depth_test(vk::CompareOp::LESS).build());
    pass.run(|cmd| pipelines.iter().for_each(|pipeline| cmd.bind(pipeline).draw(0..3)));
    colour.read_sample(3).assert_eq(|_, _| [9.0; 4]);
}

#[test]
fn a_draw_reads_what_the_last_one_left_in_a_relocated_attachment() {
    let gpu = Gpu::new();
    let [first, second] = [(); 2].map(|()| gpu.image(RGBA32F, 70, 9));
    let pass = gpu.pass(&[first, second]);
    let doubling = "layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier;
        layout(location = 0) out vec4 colour;
        void main() { colour = 2 * subpassLoad(earlier); }";
    let locations = [vk::ATTACHMENT_UNUSED, 0];
    let relocated = vk::RenderingAttachmentLocationInfoKHR::default().color_attachment_locations(&locations);
    let mut chained = relocated;
    let mut reader = pass.graphics(FULL_SCREEN, doubling).bindings(&[first.view().input()]);
    reader.info = reader.info.push_next(&mut chained);
    let (writer, reader) = (pass.coloured(&screen(0.0, [1.0, 2.0, 3.0, 4.0])).build(), reader.build());
    let local_read = gpu.extension(ash::khr::dynamic_rendering_local_read::Device::new);
    pass.run(|cmd| {
        cmd.bind(&writer).draw(0..3);
        let barrier = vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT)
            .src_access_mask(vk::AccessFlags2::COLOR_ATTACHMENT_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::FRAGMENT_SHADER)
            .dst_access_mask(vk::AccessFlags2::INPUT_ATTACHMENT_READ);
        let by_region = vk::DependencyInfo::default().dependency_flags(vk::DependencyFlags::BY_REGION);
        raw!(gpu.cmd_pipeline_barrier2(*cmd, &by_region.memory_barriers(&[barrier])));
        raw!((local_read.fp().cmd_set_rendering_attachment_locations_khr)(*cmd, &relocated));
        cmd.bind(&reader).draw(0..3);
    });
    first.read().assert_eq(|_, _| [1f32, 2.0, 3.0, 4.0]);
    second.read().assert_eq(|_, _| [2f32, 4.0, 6.0, 8.0]);
}

#[test]
fn an_attachment_that_the_pipeline_does_not_name_is_not_written() {
    let gpu = Gpu::new();
    let shader =
        "layout(location = 0) out vec4 colours[2]; void main() { colours[0] = colours[1] = vec4(1); }";
    let targets = [(); 2].map(|()| gpu.image(RGBA8, 1, 1));
    let pipeline = gpu.pass(&targets[..1]).graphics(FULL_SCREEN, shader).build();
    gpu.pass(&targets).draw(&pipeline, 3);
    assert_eq!(targets.map(|target| target.read::<u32>().values[0]), [u32::MAX, 0]);
}

#[test]
fn the_view_index_can_be_that_of_the_device() {
    let gpu = Gpu::new();
    let shader = "#extension GL_EXT_multiview : require
        layout(location = 0) out uint view; void main() { view = 10 + gl_ViewIndex; }";
    let from_device = vk::PipelineCreateFlags::VIEW_INDEX_FROM_DEVICE_INDEX;
    for (flags, expected) in [(Default::default(), [10, 11]), (from_device, [10, 10])] {
        let target = gpu.image_with(Format::R32_UINT, 1, 1, |info| info.array_layers(2));
        let mut pass = gpu.pass(&[target]);
        pass.view_mask = 0b11;
        pass.draw(
            &pass.graphics(FULL_SCREEN, shader).with(|graphics| graphics.info.flags |= flags).build(),
            3,
        );
        assert_eq!(target.read::<u32>().values, expected);
    }
}
