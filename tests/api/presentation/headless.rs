//! What all swapchains do, and `SCORIA_FRAMES`.

use std::path::Path;
use std::{fs, thread};

use ash::{ext, khr};
use tempfile::TempDir;

use super::*;
use crate::hazards;
use crate::synchronisation::submit;

const SIZE: [u32; 2] = [128, 9];

fn surface(gpu: &Gpu) -> Surface<'_> {
    let api = ext::headless_surface::Instance::new(entry(), &gpu.instance);
    Surface::new(gpu, raw!(api.create_headless_surface(&Default::default(), None)))
}

#[test]
fn images_come_in_turn_until_the_program_has_them_all() {
    let gpu = Gpu::new();
    let surface = surface(&gpu);
    assert_eq!(surface.extent(), Ok([u32::MAX; 2]));
    let swapchain = surface.swapchain(SIZE);
    for frame in 0..6 {
        let drawn = swapchain.draw_pattern(frame).unwrap();
        assert_eq!((drawn.index, swapchain.present(drawn)), (frame % 3, Ok(false)));
    }
    assert_eq!([0; 3].map(|timeout| swapchain.acquire(timeout)), [Ok(0), Ok(1), Ok(2)]);
    assert_eq!(swapchain.acquire(0), Err(vk::Result::NOT_READY));
    assert_eq!(swapchain.acquire(1000), Err(vk::Result::TIMEOUT));

    let release = vk::ReleaseSwapchainImagesInfoEXT::default().swapchain(swapchain.raw).image_indices(&[1]);
    raw!(gpu.extension(ext::swapchain_maintenance1::Device::new).release_swapchain_images(&release)).unwrap();
    assert_eq!(swapchain.acquire(0), Ok(1));
}

#[test]
fn checked_mode_reports_a_pixel_that_nothing_drew() {
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        let gpu = Gpu::new();
        let surface = surface(&gpu);
        let swapchain = surface.swapchain(SIZE);
        swapchain.show_pattern(0).unwrap();
        eprintln!("short");
        let (index, drawn) = (swapchain.acquire(PATIENCE_NS).unwrap(), gpu.semaphore());
        let image = swapchain.images[index as usize];
        let mut pass = gpu.pass(&[image]);
        pass.area.extent.height -= 1;
        let commands = [gpu.record(|cmd| {
            cmd.transition(image, vk::ImageLayout::UNDEFINED, vk::ImageLayout::GENERAL);
            cmd.render(&pass, |_| {});
            cmd.transition(image, vk::ImageLayout::GENERAL, vk::ImageLayout::PRESENT_SRC_KHR);
        })];
        let submit = vk::SubmitInfo::default()
            .command_buffers(&commands)
            .signal_semaphores(std::slice::from_ref(&drawn));
        raw!(gpu.queue_submit(gpu.queue, &[submit], vk::Fence::null())).unwrap();
        swapchain.present(Frame { index, drawn }).unwrap();
    });
    let end = " presents the pixel at (0, 8), which a transition from VK_IMAGE_LAYOUT_UNDEFINED discarded\n";
    let report = child.stderr.strip_prefix("short\nscoria: error: swapchain ");
    assert!(
        report.is_some_and(|report| report.ends_with(end) && report.lines().count() == 1),
        "{}",
        child.stderr
    );
}

#[test]
fn a_retired_swapchain_presents_what_was_acquired_and_is_then_out_of_date() {
    let gpu = Gpu::new();
    let surface = surface(&gpu);
    let old = surface.swapchain(SIZE);
    let frame = old.draw_pattern(0).unwrap();
    let new = surface.swapchain_with([7, 5], |info| info.old_swapchain(old.raw)).unwrap();
    assert_eq!(old.present(frame), Ok(false));
    let waiter = gpu.extension(khr::present_wait::Device::new);
    assert_eq!(
        raw!(waiter.wait_for_present(old.raw, 1, PATIENCE_NS)),
        Err(vk::Result::ERROR_OUT_OF_DATE_KHR)
    );
    assert_eq!(new.show_pattern(1), Ok(false));
}

#[test]
fn a_present_signals_its_fence_and_wakes_those_who_wait_for_its_id() {
    let gpu = Gpu::new();
    let surface = surface(&gpu);
    let swapchain = surface.swapchain(SIZE);
    let (waiter, handle) = (gpu.extension(khr::present_wait::Device::new), swapchain.raw);
    let wait = |id, timeout| raw!(waiter.wait_for_present(handle, id, timeout));
    let fences = [gpu.fence()];
    thread::scope(|scope| {
        let early = scope.spawn(|| wait(5, u64::MAX));
        let mut id = vk::PresentIdKHR::default().present_ids(&[7]);
        let mut fence = vk::SwapchainPresentFenceInfoEXT::default().fences(&fences);
        let chain = vk::PresentInfoKHR::default().push_next(&mut id).push_next(&mut fence);
        swapchain.present_with(swapchain.draw_pattern(0).unwrap(), chain).unwrap();
        assert_eq!(early.join().unwrap(), Ok(()));
    });
    assert_eq!(raw!(gpu.wait_for_fences(&fences, true, PATIENCE_NS)), Ok(()));
    assert_eq!([wait(7, 0), wait(8, 1000)], [Ok(()), Err(vk::Result::TIMEOUT)]);
}

#[test]
fn an_image_bound_to_a_mutable_swapchain_takes_views_of_another_format() {
    let gpu = Gpu::new();
    let surface = surface(&gpu);
    let formats = [BGRA8, Format::B8G8R8A8_SRGB];
    let mut list = vk::ImageFormatListCreateInfo::default().view_formats(&formats);
    let mutable = vk::SwapchainCreateFlagsKHR::MUTABLE_FORMAT;
    let swapchain = surface.swapchain_with(SIZE, |info| info.flags(mutable).push_next(&mut list)).unwrap();
    swapchain.acquire(0).unwrap();
    let index = swapchain.acquire(0).unwrap();
    let original = swapchain.images[index as usize];

    let flags = vk::ImageCreateFlags::MUTABLE_FORMAT | vk::ImageCreateFlags::EXTENDED_USAGE;
    let mut list = vk::ImageFormatListCreateInfo::default().view_formats(&formats);
    let mut owner = vk::ImageSwapchainCreateInfoKHR::default().swapchain(swapchain.raw);
    let info = original.info.flags(flags).push_next(&mut owner).push_next(&mut list);
    let alias = gpu.own(raw!(gpu.create_image(&info, None)), ash::Device::destroy_image);
    let mut place =
        vk::BindImageMemorySwapchainInfoKHR::default().swapchain(swapchain.raw).image_index(index);
    raw!(gpu.bind_image_memory2(&[vk::BindImageMemoryInfo::default().image(alias).push_next(&mut place)]))
        .unwrap();

    let alias = gpu.adopt_image(alias, &info);
    let attachments = [vk::RenderingAttachmentInfo::default()
        .image_view(alias.view_with(|view| view.format(formats[1])).0)
        .image_layout(vk::ImageLayout::GENERAL)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32: [0.5, 0.0, 1.0, 1.0] } })];
    let area = vk::Extent2D { width: SIZE[0], height: SIZE[1] }.into();
    let pass = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&attachments);
    gpu.run(|cmd| {
        cmd.transition(original, vk::ImageLayout::UNDEFINED, vk::ImageLayout::GENERAL);
        cmd.transition(alias, vk::ImageLayout::UNDEFINED, vk::ImageLayout::GENERAL);
        raw!(gpu.cmd_begin_rendering(*cmd, &pass));
        raw!(gpu.cmd_end_rendering(*cmd));
    });
    original.read::<[u8; 4]>().assert_eq(|_, _| [255, 0, 188, 255]);
}

#[test]
fn a_swapchain_that_cannot_be_made_is_refused_with_the_cause() {
    let child = in_child(&[], || {
        let gpu = Gpu::new();
        let surface = surface(&gpu);
        [
            surface.swapchain_with(SIZE, |info| info.min_image_count(65)).err(),
            surface.swapchain_with(SIZE, |info| info.image_format(RGBA32F)).err(),
            surface.swapchain_with([0, 4], |info| info).err(),
        ]
    });
    assert_eq!(child.result, format!("{:?}", [Some(vk::Result::ERROR_INITIALIZATION_FAILED); 3]));
    for cause in ["at most 64 images", "format R32G32B32A32_SFLOAT", "cannot be empty"] {
        assert!(child.stderr.contains(cause), "{}", child.stderr);
    }
}

/// Presents five frames of the pattern, and returns the messages.
fn record_frames(directory: &Path, numbers: &str) -> String {
    let variables = [("SCORIA_FRAMES", directory.to_str().unwrap()), ("SCORIA_FRAME_NUMBERS", numbers)];
    let child = in_child(&variables, || {
        let gpu = Gpu::new();
        let surface = surface(&gpu);
        let swapchain = surface.swapchain(SIZE);
        (1..=5).all(|frame| swapchain.show_pattern(frame) == Ok(false))
    });
    assert_eq!(child.result, "true");
    child.stderr
}

#[test]
fn the_chosen_frames_are_saved() {
    let root = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    for (numbers, expected) in [("", &[1, 2, 3, 4, 5][..]), ("2, 4-", &[2, 4, 5])] {
        let directory = root.path().join(format!("New Frames/{}", expected.len()));
        assert_eq!(record_frames(&directory, numbers), "");
        assert_eq!(fs::read_dir(&directory).unwrap().count(), expected.len());
        for &frame in expected {
            assert!(Rgb::read(&directory.join(format!("frame-00000{frame}.png"))) == pattern(SIZE, frame));
        }
    }
}

#[test]
fn frames_that_cannot_be_saved_get_one_message_and_are_still_presented() {
    let file = tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let messages = record_frames(file.path(), "");
    assert!(messages.lines().count() == 1 && messages.contains("SCORIA_FRAMES: cannot write"), "{messages}");
}

#[test]
fn a_present_waits_for_its_frame_and_for_no_later_work() {
    let gpu = Gpu::new();
    let surface = surface(&gpu);
    let swapchain = surface.swapchain(SIZE);
    for has_semaphore in [true, false] {
        let (frame, spinner) = (swapchain.draw_pattern(0).unwrap(), gpu.spinner());
        let waits = [(frame.drawn, 0)];
        let fence = submit(&gpu, gpu.queue, &waits[has_semaphore.into()..], spinner.commands, &[]);
        let (waits, swapchains, indices) = ([frame.drawn], [swapchain.raw], [frame.index]);
        let info = vk::PresentInfoKHR::default().swapchains(&swapchains).image_indices(&indices);
        let info = info.wait_semaphores(&waits[..has_semaphore.into()]);
        assert_eq!(raw!(swapchain.api.queue_present(gpu.queue, &info)), Ok(false));
        assert_eq!(raw!(gpu.get_fence_status(fence)), Ok(false));
        spinner.release();
    }
}

#[test]
fn a_finished_frame_is_presented_while_the_next_waits_for_the_host() {
    let gpu = Gpu::new();
    let surface = surface(&gpu);
    let swapchain = surface.swapchain(SIZE);
    let (frame, gate) = (swapchain.draw_pattern(0).unwrap(), gpu.timeline(0));
    raw!(gpu.queue_wait_idle(gpu.queue)).unwrap();
    submit(&gpu, gpu.queue, &[(gate, 1)], gpu.record(|_| {}), &[]);
    let next = swapchain.draw_pattern(1).unwrap();
    let (swapchains, indices) = ([swapchain.raw], [frame.index]);
    let info = vk::PresentInfoKHR::default().swapchains(&swapchains).image_indices(&indices);
    assert_eq!(raw!(swapchain.api.queue_present(gpu.queue, &info)), Ok(false));
    raw!(gpu.signal_semaphore(&vk::SemaphoreSignalInfo::default().semaphore(gate).value(1))).unwrap();
    assert_eq!(swapchain.present(next), Ok(false));
}

#[test]
fn a_surface_takes_another_swapchain_only_in_place_of_its_last() {
    let child = in_child(&[], || {
        let gpu = Gpu::new();
        let surface = surface(&gpu);
        let first = surface.swapchain(SIZE);
        let beside = surface.swapchain_with(SIZE, |info| info).err();
        drop(first);
        (beside, surface.swapchain(SIZE).show_pattern(0))
    });
    assert_eq!(child.result, "(Some(ERROR_NATIVE_WINDOW_IN_USE_KHR), Ok(false))");
    assert!(child.stderr.contains("oldSwapchain"), "{}", child.stderr);
}

#[test]
fn a_swapchain_image_is_rendered_with_several_samples_and_hdr_metadata_changes_nothing() {
    without_validation("the layer is older than VK_EXT_multisampled_render_to_swapchain");
    let gpu = Gpu::new();
    let (surface, flag) = (surface(&gpu), vk::SWAPCHAIN_CREATE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_BIT_EXT);
    let mut offered = vk::SwapchainFlagsSurfaceCapabilitiesEXT::default();
    let mut all = vk::SurfaceCapabilities2KHR { p_next: (&raw mut offered).cast(), ..Default::default() };
    let (api, asked) = (
        khr::get_surface_capabilities2::Instance::new(entry(), &gpu.instance),
        vk::PhysicalDeviceSurfaceInfo2KHR::default().surface(surface.raw),
    );
    raw!(api.get_physical_device_surface_capabilities2(gpu.instance.physical, &asked, &mut all)).unwrap();
    assert!(offered.swapchain_supported_flags.contains(flag | vk::SwapchainCreateFlagsKHR::MUTABLE_FORMAT));

    let swapchain = surface.swapchain_with(SIZE, |info| info.flags(flag)).unwrap();
    let dim = vk::HdrMetadataEXT::default().max_luminance(1.0);
    raw!(gpu.extension(ext::hdr_metadata::Device::new).set_hdr_metadata(&[swapchain.raw], &[dim]));
    let image = swapchain.images[swapchain.acquire(PATIENCE_NS).unwrap() as usize];
    let mut pass = gpu.pass(&[image]);
    pass.samples = vk::SampleCountFlags::TYPE_4;
    let source =
        "layout(location = 0) out vec4 colour; void main() { colour = vec4(gl_SampleID == 2 ? 0.8 : 0); }";
    let pipeline = pass.graphics(FULL_SCREEN, source).build();
    let mut several = vk::MultisampledRenderToSingleSampledInfoEXT::default()
        .multisampled_render_to_single_sampled_enable(true)
        .rasterization_samples(pass.samples);
    let colours = [pass.colours[0].resolve_mode(vk::ResolveModeFlags::AVERAGE)];
    let info = vk::RenderingInfo::default().render_area(pass.area).layer_count(1).color_attachments(&colours);
    gpu.run(|cmd| {
        cmd.transition(image, vk::ImageLayout::UNDEFINED, vk::ImageLayout::GENERAL);
        raw!(gpu.cmd_begin_rendering(*cmd, &info.push_next(&mut several)));
        cmd.bind(&pipeline).draw(0..3);
        raw!(gpu.cmd_end_rendering(*cmd));
    });
    image.read::<[u8; 4]>().assert_eq(|_, _| [51; 4]);
}

/// Four frames on three images, each with a transition from a stage and a wait for its acquisition in another.
fn frames(gpu: &Gpu, [waits_in, transition_from]: [vk::PipelineStageFlags2; 2], presents_after_work: bool) {
    use vk::{AccessFlags2 as Use, ImageLayout as Layout, PipelineStageFlags2 as Step};
    let surface = surface(gpu);
    let swapchain = surface.swapchain(SIZE);
    for _ in 0..4 {
        let (acquired, drawn) = (gpu.semaphore(), gpu.semaphore());
        let (index, _) =
            raw!(swapchain.api.acquire_next_image(swapchain.raw, PATIENCE_NS, acquired, vk::Fence::null()))
                .unwrap();
        let signal = [(drawn, 0, Step::ALL_COMMANDS)];
        let (early, late) = signal.split_at((!presents_after_work).into());
        hazards::submit(gpu, 0, &[], early, |_| {});
        hazards::submit(gpu, 0, &[(acquired, 0, waits_in)], late, |cmd| {
            let (from, to) = ((transition_from, Use::NONE), (Step::NONE, Use::NONE));
            let image = swapchain.images[index as usize];
            hazards::transition(gpu, cmd, image, (from, Layout::UNDEFINED), (to, Layout::PRESENT_SRC_KHR));
        });
        swapchain.present(Frame { index, drawn }).unwrap();
        if !presents_after_work {
            break;
        }
    }
}

#[test]
fn a_transition_must_chain_with_the_wait_for_its_image() {
    use vk::PipelineStageFlags2 as Step;
    let parts =
        ["write after read: a layout transition", "which vkQueuePresentKHR read", "vkAcquireNextImageKHR"];
    hazards::twins(hazards::Layer::Agrees, &parts, |gpu, is_mended| {
        let stage = Step::COLOR_ATTACHMENT_OUTPUT;
        frames(gpu, [stage, if is_mended { stage } else { Step::NONE }], true)
    });
}

#[test]
fn a_present_must_wait_for_the_work_on_its_image() {
    let parts = ["read after write: vkQueuePresentKHR", "have the presentation wait for it"];
    hazards::twins(hazards::Layer::Agrees, &parts, |gpu, is_mended| {
        frames(gpu, [vk::PipelineStageFlags2::ALL_COMMANDS; 2], is_mended)
    });
}
