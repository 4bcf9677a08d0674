//! Fences, semaphores and events.

use crate::harness::*;
use vk::PipelineStageFlags as Stages;

use crate::commands::{append, appender};

/// Submits with synchronization2. The pairs are semaphores and their timeline values.
pub fn submit(
    gpu: &Gpu,
    queue: vk::Queue,
    waits: &[(vk::Semaphore, u64)],
    commands: vk::CommandBuffer,
    signals: &[(vk::Semaphore, u64)],
) -> vk::Fence {
    let all = vk::SemaphoreSubmitInfo::default().stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS);
    let [waits, signals]: [Vec<_>; 2] = [waits, signals]
        .map(|pairs| pairs.iter().map(|&(semaphore, value)| all.semaphore(semaphore).value(value)).collect());
    let (commands, fence) = ([vk::CommandBufferSubmitInfo::default().command_buffer(commands)], gpu.fence());
    let info = vk::SubmitInfo2::default().wait_semaphore_infos(&waits).signal_semaphore_infos(&signals);
    raw!(gpu.queue_submit2(queue, &[info.command_buffer_infos(&commands)], fence)).unwrap();
    fence
}

#[test]
fn fences_signal_reset_and_time_out() {
    let gpu = Gpu::new();
    let fences = [gpu.fence(), gpu.fence()];
    assert_eq!(raw!(gpu.wait_for_fences(&fences, false, 1_000_000)), Err(vk::Result::TIMEOUT));
    raw!(gpu.queue_submit(gpu.queue, &[], fences[1])).unwrap();
    assert_eq!(raw!(gpu.wait_for_fences(&fences, false, PATIENCE_NS)), Ok(()));
    assert_eq!(raw!(gpu.wait_for_fences(&fences, true, 0)), Err(vk::Result::TIMEOUT));
    assert_eq!(fences.map(|fence| raw!(gpu.get_fence_status(fence))), [Ok(false), Ok(true)]);
    raw!(gpu.reset_fences(&fences)).unwrap();
    assert_eq!(raw!(gpu.get_fence_status(fences[1])), Ok(false));
}

#[test]
fn a_binary_semaphore_orders_queues_and_is_used_again() {
    let gpu = Gpu::new();
    let (number, semaphore) = (gpu.zeros::<u32>(1), [(gpu.semaphore(), 0)]);
    let pipeline = appender(&gpu, number);
    let digit = |digit| gpu.record(|cmd| append(cmd, &pipeline, digit));
    let other = *gpu.queues.last().unwrap();
    submit(&gpu, gpu.queue, &[], digit(1), &semaphore);
    submit(&gpu, other, &semaphore, digit(2), &semaphore);
    submit(&gpu, gpu.queue, &semaphore, digit(3), &[]);
    raw!(gpu.queue_wait_idle(gpu.queue)).unwrap();
    assert_eq!(number.read::<u32>(), [123]);
}

#[test]
fn a_submission_waits_for_a_timeline_value_from_the_host() {
    let gpu = Gpu::new();
    let (number, timeline) = (gpu.zeros::<u32>(1), gpu.timeline(3));
    let commands = gpu.record(|cmd| append(cmd, &appender(&gpu, number), 2));
    let fence = submit(&gpu, gpu.queue, &[(timeline, 5)], commands, &[(timeline, 9)]);
    let signal = |value| {
        raw!(gpu.signal_semaphore(&vk::SemaphoreSignalInfo::default().semaphore(timeline).value(value)))
    };
    signal(4).unwrap();
    assert_eq!(raw!(gpu.wait_for_fences(&[fence], true, 10_000_000)), Err(vk::Result::TIMEOUT));
    number.write(&[1u32]);
    signal(6).unwrap();
    raw!(gpu.wait_semaphores(
        &vk::SemaphoreWaitInfo::default().semaphores(&[timeline]).values(&[7]),
        PATIENCE_NS
    ))
    .unwrap();
    assert_eq!(raw!(gpu.get_semaphore_counter_value(timeline)), Ok(9));
    assert_eq!(number.read::<u32>(), [12]);
}

#[test]
fn one_queue_waits_for_work_that_another_gets_later() {
    let gpu = Gpu::new();
    let (number, timeline) = (gpu.zeros::<u32>(1), gpu.timeline(0));
    let pipeline = appender(&gpu, number);
    submit(&gpu, gpu.queues[0], &[(timeline, 1)], gpu.record(|cmd| append(cmd, &pipeline, 2)), &[]);
    submit(&gpu, gpu.queues[1], &[], gpu.record(|cmd| append(cmd, &pipeline, 1)), &[(timeline, 1)]);
    raw!(gpu.device_wait_idle()).unwrap();
    assert_eq!(number.read::<u32>(), [12]);
}

#[test]
fn events_are_set_and_reset_by_the_host_and_the_queue() {
    let gpu = Gpu::new();
    let [from_host, from_queue, reset] = [(); 3].map(|()| gpu.event());
    assert_eq!(raw!(gpu.get_event_status(from_queue)), Ok(false));
    raw!(gpu.set_event(from_host)).unwrap();
    raw!(gpu.set_event(reset)).unwrap();
    gpu.run(|cmd| {
        raw!(gpu.cmd_wait_events(*cmd, &[from_host], Stages::HOST, Stages::ALL_COMMANDS, &[], &[], &[]));
        raw!(gpu.cmd_set_event(*cmd, from_queue, Stages::ALL_COMMANDS));
        raw!(gpu.cmd_reset_event(*cmd, reset, Stages::ALL_COMMANDS));
    });
    raw!(gpu.reset_event(from_host)).unwrap();
    let states = [from_host, from_queue, reset].map(|event| raw!(gpu.get_event_status(event)).unwrap());
    assert_eq!(states, [false, true, false]);
}

#[test]
fn an_event_orders_a_dispatch_after_a_transfer() {
    let gpu = Gpu::new();
    let (number, event) = (gpu.zeros::<u32>(1 << 20), gpu.event());
    let barriers = [vk::MemoryBarrier2::default()
        .src_stage_mask(vk::PipelineStageFlags2::TRANSFER)
        .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
        .dst_stage_mask(vk::PipelineStageFlags2::COMPUTE_SHADER)
        .dst_access_mask(vk::AccessFlags2::SHADER_READ | vk::AccessFlags2::SHADER_WRITE)];
    let dependency = vk::DependencyInfo::default().memory_barriers(&barriers);
    gpu.run(|cmd| {
        raw!(gpu.cmd_fill_buffer(*cmd, number.raw, 0, vk::WHOLE_SIZE, 4));
        raw!(gpu.cmd_set_event2(*cmd, event, &dependency));
        raw!(gpu.cmd_wait_events2(*cmd, &[event], &[dependency]));
        append(cmd, &appender(&gpu, number), 2);
    });
    assert_eq!(number.read::<u32>()[..2], [42, 4]);
}

#[test]
fn a_wait_times_out_while_work_runs() {
    let gpu = Gpu::new();
    let spinner = gpu.spinner();
    let fence = submit(&gpu, gpu.queue, &[], spinner.commands, &[]);
    assert_eq!(raw!(gpu.wait_for_fences(&[fence], true, 1_000_000_000)), Err(vk::Result::TIMEOUT));
    spinner.release();
    raw!(gpu.wait_for_fences(&[fence], true, u64::MAX)).unwrap();
}

#[test]
fn an_endless_wait_ends_on_its_signal_while_other_work_runs() {
    let gpu = Gpu::new();
    let (spinner, timeline) = (gpu.spinner(), gpu.timeline(0));
    // The work signals the same semaphore, but the host gets to the awaited value first.
    let fence = submit(&gpu, gpu.queue, &[], spinner.commands, &[(timeline, 2)]);
    let device: &ash::Device = &gpu;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            raw!(device.signal_semaphore(&vk::SemaphoreSignalInfo::default().semaphore(timeline).value(1)))
        });
        let semaphores = [timeline];
        let wait = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&[1]);
        raw!(gpu.wait_semaphores(&wait, u64::MAX)).unwrap();
    });
    // Nor does another queue's fence wait for it.
    let others = [fence, gpu.fence()];
    raw!(gpu.queue_submit(gpu.queues[1], &[], others[1])).unwrap();
    raw!(gpu.wait_for_fences(&others, false, u64::MAX)).unwrap();
    assert_eq!(raw!(gpu.get_fence_status(fence)), Ok(false));
    spinner.release();
}

#[test]
fn waits_for_many_fences_see_each_one() {
    let gpu = Gpu::new();
    let (gates, number) = ([gpu.timeline(0), gpu.timeline(0)], gpu.zeros::<u32>(1));
    let submit_behind = |gate, word| {
        let commands = gpu.record(|cmd| raw!(gpu.cmd_fill_buffer(*cmd, number.raw, 0, 4, word)));
        submit(&gpu, gpu.queue, &[(gate, 1)], commands, &[])
    };
    let fences: Vec<_> =
        (0..2000).map(|index| submit_behind(gates[usize::from(index > 999)], index)).collect();
    let open =
        |gate| raw!(gpu.signal_semaphore(&vk::SemaphoreSignalInfo::default().semaphore(gate).value(1)));
    open(gates[0]).unwrap();
    raw!(gpu.wait_for_fences(&fences[999..], false, PATIENCE_NS)).unwrap();
    assert_eq!(raw!(gpu.wait_for_fences(&fences, true, 0)), Err(vk::Result::TIMEOUT));
    assert_eq!(number.read::<u32>(), [999]);
    open(gates[1]).unwrap();
    raw!(gpu.wait_for_fences(&fences, true, PATIENCE_NS)).unwrap();
    assert_eq!(number.read::<u32>(), [1999]);
}

#[test]
fn a_binary_wait_takes_the_oldest_signal() {
    without_validation("the layer pairs a wait with the newest signal");
    let gpu = Gpu::new();
    let (number, binary, timeline) = (gpu.zeros::<u32>(1), [(gpu.semaphore(), 0)], [(gpu.timeline(0), 1)]);
    let pipeline = appender(&gpu, number);
    let digit = |digit| gpu.record(|cmd| append(cmd, &pipeline, digit));
    submit(&gpu, gpu.queues[0], &[], digit(1), &binary);
    submit(&gpu, gpu.queues[0], &timeline, digit(3), &binary);
    submit(&gpu, gpu.queues[1], &binary, digit(2), &timeline);
    let fence = submit(&gpu, gpu.queues[1], &binary, digit(4), &[]);
    raw!(gpu.wait_for_fences(&[fence], true, PATIENCE_NS)).unwrap();
    assert_eq!(number.read::<u32>(), [1234]);
}

#[test]
fn a_submission_keeps_its_commands_when_their_buffer_is_recorded_again() {
    without_validation("this is invalid, but programs get away with it on a GPU");
    let gpu = Gpu::new();
    let (number, gate) = (gpu.zeros::<u32>(2), gpu.timeline(0));
    let commands = gpu.record(|cmd| raw!(gpu.cmd_update_buffer(*cmd, number.raw, 0, &[1; 4])));
    submit(&gpu, gpu.queue, &[(gate, 1)], commands, &[]);
    raw!(gpu.begin_command_buffer(commands, &Default::default())).unwrap();
    raw!(gpu.cmd_update_buffer(commands, number.raw, 4, &[2; 4]));
    raw!(gpu.end_command_buffer(commands)).unwrap();
    raw!(gpu.signal_semaphore(&vk::SemaphoreSignalInfo::default().semaphore(gate).value(1))).unwrap();
    gpu.submit(commands).unwrap();
    assert_eq!(number.read::<u8>(), [1, 1, 1, 1, 2, 2, 2, 2]);
}
