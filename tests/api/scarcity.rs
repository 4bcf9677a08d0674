//! Running out of memory, and giving it back. Each test looks at the whole process, and so runs in a child.

#![cfg(target_os = "linux")]

use ash::prelude::VkResult;

use crate::guest::{THREADS, heap_usage, keep_busy, run_on_queue_thread};
use crate::harness::process::status_bytes;
use crate::harness::*;

/// With one heap for all threads, the C library holds no spare address space.
const ONE_HEAP: [(&str, &str); 2] = [("MALLOC_ARENA_MAX", "1"), ("SCORIA_THREADS", "1")];

#[test]
fn a_full_heap_refuses_more_until_some_is_freed() {
    let child = in_child(&[], || {
        let gpu = Gpu::new();
        let heap =
            raw!(gpu.instance.get_physical_device_memory_properties(gpu.instance.physical)).memory_heaps[0];
        let size = heap.size / 3 + 1;
        let allocate =
            || raw!(gpu.allocate_memory(&vk::MemoryAllocateInfo::default().allocation_size(size), None));
        let [first, second, third] = [(); 3].map(|()| allocate());
        let counted = heap_usage(&gpu.instance) == 2 * size;
        raw!(gpu.free_memory(first.unwrap(), None));
        [second, allocate()].into_iter().for_each(|memory| raw!(gpu.free_memory(memory.unwrap(), None)));
        (third.unwrap_err(), counted, heap_usage(&gpu.instance))
    });
    assert_eq!(child.result, "(ERROR_OUT_OF_DEVICE_MEMORY, true, 0)");
    assert!(child.stderr.starts_with("scoria: error: vkAllocateMemory: cannot allocate"), "{}", child.stderr);
}

#[test]
fn the_programs_own_memory_counts_against_the_budget() {
    const OWN: u64 = 256 << 20;
    let child = in_child(&[], || {
        let (gpu, mut budget) = (Gpu::new(), vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default());
        let own = std::hint::black_box(vec![1u8; OWN as usize]);
        let mut properties = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budget);
        raw!(gpu.instance.get_physical_device_memory_properties2(gpu.instance.physical, &mut properties));
        let heap = properties.memory_properties.memory_heaps[0].size;
        let info = vk::MemoryAllocateInfo::default().allocation_size(heap - OWN / 2);
        let allocate =
            || raw!(gpu.allocate_memory(&info, None)).map(|memory| raw!(gpu.free_memory(memory, None)));
        let beside = allocate();
        drop(own);
        ((OWN..2 * OWN).contains(&(heap - budget.heap_budget[0])), beside, allocate())
    });
    assert_eq!(child.result, "(true, Err(ERROR_OUT_OF_DEVICE_MEMORY), Ok(()))");
}

/// Runs `body` while nothing more can be mapped.
fn without_room<T>(body: impl FnOnce() -> T) -> T {
    let mut original = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    assert_eq!(raw!(libc::getrlimit(libc::RLIMIT_AS, &mut original)), 0);
    let set = |rlim_cur| {
        assert_eq!(raw!(libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur, ..original })), 0)
    };
    set(0);
    let outcome = body();
    set(original.rlim_cur);
    outcome
}

#[test]
fn without_address_space_each_call_fails_cleanly_and_works_later() {
    let child = in_child(&THREADS, || {
        let gpu = Gpu::new();
        let entries = [vk::DescriptorSetLayoutBinding::default().descriptor_count(1 << 20)];
        let layouts = [gpu.set_layout(vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries))];
        let sizes = [vk::DescriptorPoolSize::default().descriptor_count(1 << 20)];
        let pool =
            gpu.descriptor_pool(vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes));
        let set = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let (memory, queries) = (vk::MemoryAllocateInfo::default(), vk::QueryPoolCreateInfo::default());
        let fence = gpu.fence();
        let errors = without_room(|| {
            [
                raw!(gpu.allocate_memory(&memory.allocation_size(1 << 28), None)).err(),
                raw!(gpu.create_query_pool(&queries.query_count(1 << 27), None)).err(),
                raw!(gpu.allocate_descriptor_sets(&set)).err(),
                raw!(gpu.queue_submit(gpu.queue, &[], fence)).err(),
            ]
        });
        let leaked = heap_usage(&gpu.instance);
        keep_busy(&gpu);
        (errors.map(Option::unwrap), leaked)
    });
    let device = "ERROR_OUT_OF_DEVICE_MEMORY";
    assert_eq!(child.result, format!("([{device}, {device}, {device}, ERROR_OUT_OF_HOST_MEMORY], 0)"));
    assert_eq!(child.stderr.lines().count(), 4, "{}", child.stderr);
}

#[test]
fn without_room_for_workers_the_work_is_still_done() {
    let child = in_child(&THREADS, || {
        let gpu = Gpu::new();
        let numbers = gpu.zeros::<u32>(1 << 22);
        // The C library aborts if a thread's first allocation fails.
        run_on_queue_thread(&gpu, |_| {});
        without_room(|| gpu.run(|cmd| raw!(gpu.cmd_fill_buffer(*cmd, numbers.raw, 0, vk::WHOLE_SIZE, 6))));
        numbers.read::<u32>().iter().all(|&number| number == 6)
    });
    assert_eq!(child.result, "true");
    assert!(child.stderr.starts_with("scoria: warning: running on one thread"), "{}", child.stderr);
}

/// Makes objects with no room for them until that fails, destroys them, and gives the error.
fn exhaust<T>(make: impl Fn() -> VkResult<T>, destroy: impl Fn(T)) -> vk::Result {
    let mut made = Vec::with_capacity(1 << 20);
    without_room(|| {
        let error = (0..made.capacity()).find_map(|_| make().map(|object| made.push(object)).err());
        made.drain(..).for_each(&destroy);
        error
    })
    .unwrap()
}

#[test]
fn small_objects_run_out_cleanly_again_and_again() {
    let child = in_child(&ONE_HEAP, || {
        let gpu = Gpu::new();
        let memory = vk::MemoryAllocateInfo::default().allocation_size(3000);
        let source = "layout(local_size_x = 64) in; shared float x[64];
            void main() { x[gl_LocalInvocationIndex] = sin(x[0]); }";
        let pipeline = vk::ComputePipelineCreateInfo::default().stage(gpu.stage(Stage::COMPUTE, source));
        let pipeline = [pipeline.layout(gpu.pipeline_layout(&[]))];
        // The harness's own allocations have no reserve.
        let make_pipeline = || {
            let (create, mut made) = (gpu.fp_v1_0().create_compute_pipelines, vk::Pipeline::null());
            raw!(
                create(gpu.handle(), gpu.cache, 1, pipeline.as_ptr(), std::ptr::null(), &mut made).result()
            )?;
            Ok(made)
        };
        let errors = [(); 3].map(|()| {
            [
                exhaust(
                    || raw!(gpu.allocate_memory(&memory, None)),
                    |made| raw!(gpu.free_memory(made, None)),
                ),
                exhaust(
                    || raw!(gpu.create_fence(&Default::default(), None)),
                    |made| raw!(gpu.destroy_fence(made, None)),
                ),
                exhaust(make_pipeline, |made| raw!(gpu.destroy_pipeline(made, None))),
            ]
        });
        keep_busy(&gpu);
        errors.as_flattened().iter().all(|&error| {
            [vk::Result::ERROR_OUT_OF_HOST_MEMORY, vk::Result::ERROR_OUT_OF_DEVICE_MEMORY].contains(&error)
        })
    });
    assert_eq!(child.result, "true");
}

#[test]
fn a_recording_that_runs_out_fails_at_its_end_and_can_begin_again() {
    let child = in_child(&ONE_HEAP, || {
        let gpu = Gpu::new();
        let (buffer, data, cmd) = (gpu.zeros::<u8>(1 << 16), [7; 1 << 16], gpu.record(|_| {}));
        let commands: [(u32, &dyn Fn()); 2] = [
            (2000, &|| raw!(gpu.cmd_update_buffer(cmd, buffer.raw, 0, &data))),
            (1_000_000, &|| raw!(gpu.cmd_fill_buffer(cmd, buffer.raw, 0, 4, 1))),
        ];
        let record = |count, command: &dyn Fn()| {
            raw!(gpu.begin_command_buffer(cmd, &Default::default()))?;
            (0..count).for_each(|_| command());
            raw!(gpu.end_command_buffer(cmd))
        };
        let outcomes = commands.map(|(count, command)| without_room(|| record(count, command)));
        record(1, commands[0].1).and_then(|()| gpu.submit(cmd)).unwrap();
        (outcomes, buffer.read::<u8>() == data)
    });
    let refused = "Err(ERROR_OUT_OF_HOST_MEMORY)";
    assert_eq!(child.result, format!("([{refused}, {refused}], true)"));
    assert_eq!(child.stderr.lines().count(), 2, "{}", child.stderr);
}

#[test]
fn a_sampling_routine_that_gets_no_code_fails_its_submission() {
    let child = in_child(&[("SCORIA_THREADS", "1")], || {
        let gpu = Gpu::new();
        let (data, sampler) = (gpu.zeros::<u32>(2), gpu.sampler(|info| info));
        let images = [RGBA8, RGBA32F].map(|format| gpu.image(format, 1, 1).sampled(sampler));
        let source = "layout(binding = 0) buffer Data { uint index; float red; };
            layout(binding = 1) uniform sampler2D images[2];
            void main() { red = textureLod(images[index], vec2(0), 0).r; }";
        let pipeline = gpu.compute(source, &[data.storage(), Binding::array(images)]);
        let [first, second] = [(); 2].map(|()| gpu.record(|cmd| cmd.bind(&pipeline).dispatch([1; 3])));
        gpu.submit(first).unwrap();
        data.write(&[1u32]);
        (without_room(|| gpu.submit(second)), raw!(gpu.device_wait_idle()))
    });
    // The interpreter needs no pages for code.
    if !std::env::var("SCORIA_BACKEND").is_ok_and(|name| name.starts_with("interpreter")) {
        assert_eq!(child.result, "(Err(ERROR_OUT_OF_HOST_MEMORY), Err(ERROR_DEVICE_LOST))");
        assert!(
            child.stderr.starts_with("scoria: error: the device is lost: out of memory"),
            "{}",
            child.stderr
        );
    }
}

#[test]
fn freed_memory_goes_back_to_the_system() {
    let child = in_child(&[], || {
        let gpu = Gpu::new();
        let before = status_bytes("VmRSS");
        let info = vk::MemoryAllocateInfo::default().allocation_size(10_000);
        let allocate = |_| {
            let memory = raw!(gpu.allocate_memory(&info, None)).unwrap();
            raw!(gpu.map_memory(memory, 0, 10_000, Default::default()).unwrap().write_bytes(1, 10_000));
            memory
        };
        let all: Vec<_> = (0..12_000).map(allocate).collect();
        // This lies above them in the heap, and stays.
        gpu.own(Ok(allocate(0)), ash::Device::free_memory);
        let used = status_bytes("VmRSS") - before;
        all.into_iter().for_each(|memory| raw!(gpu.free_memory(memory, None)));
        (used > 100 << 20, status_bytes("VmRSS") < before + (24 << 20))
    });
    assert_eq!(child.result, "(true, true)");
}

#[test]
fn memory_that_comes_and_goes_is_not_faulted_in_again_and_reads_as_zeros() {
    const BYTES: usize = 1 << 20;
    let child = in_child(&[], || {
        let gpu = Gpu::new();
        let faults = || -> u64 {
            let status = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
            status.rsplit(')').next().unwrap().split_whitespace().nth(7).unwrap().parse().unwrap()
        };
        let (info, zeros) =
            (vk::MemoryAllocateInfo::default().allocation_size(BYTES as u64), vec![0u8; BYTES]);
        let round = |count: usize| {
            let allocate = |_| {
                let memory = raw!(gpu.allocate_memory(&info, None)).unwrap();
                let start = raw!(gpu.map_memory(memory, 0, BYTES as u64, Default::default())).unwrap();
                // SAFETY: the memory is mapped, and this long.
                let bytes = unsafe { std::slice::from_raw_parts_mut(start.cast::<u8>(), BYTES) };
                assert!(*bytes == *zeros);
                bytes.fill(1);
                memory
            };
            let all: Vec<_> = (0..count).map(allocate).collect();
            all.into_iter().for_each(|memory| raw!(gpu.free_memory(memory, None)));
        };
        (0..2).for_each(|_| round(3));
        let (faults_before, resident_before) = (faults(), status_bytes("VmRSS"));
        (0..20).for_each(|_| round(3));
        let is_reused = faults() < faults_before + 60;
        round(100);
        (is_reused, status_bytes("VmRSS") < resident_before + (34 << 20))
    });
    assert_eq!(child.result, "(true, true)");
}

#[test]
fn a_shader_too_large_for_the_memory_that_is_left_is_refused() {
    let child = in_child(&ONE_HEAP, || {
        let gpu = Gpu::new();
        // Each function calls the one before twice, so a small module is large once its barriers are inlined.
        let doubling = |n| format!("uint f{}(uint x) {{ return f{n}(f{n}(x)); }}", n + 1);
        let source = format!(
            "layout(binding = 0) buffer Data {{ uint word; }}; uint f0(uint x) {{ barrier(); return x * x + 1; }}
            {} void main() {{ word = f14(word); }}",
            (0..14).map(doubling).collect::<String>()
        );
        let word = gpu.zeros::<u32>(1);
        let stage = gpu.stage(Stage::COMPUTE, source);
        let pipeline = gpu.try_compute(stage, &[word.storage()]).unwrap();
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(pipeline.layout)];
        let commands = gpu.record(|cmd| cmd.bind(&pipeline).dispatch([1; 3]));
        run_on_queue_thread(&gpu, |_| {});
        let other = gpu.stage(Stage::COMPUTE, "void main() {}");
        let created =
            without_room(|| raw!(gpu.create_compute_pipelines(gpu.cache, &info, None)).unwrap_err().1);
        let ran = without_room(|| gpu.submit(commands));
        (created, ran, gpu.try_compute(other, &[]).is_ok())
    });
    assert_eq!(child.result, "(ERROR_OUT_OF_HOST_MEMORY, Err(ERROR_OUT_OF_HOST_MEMORY), true)");
    assert_eq!(child.stderr.lines().count(), 2, "{}", child.stderr);
}
