//! The driver as a guest in a process: what it leaves alone, what it leaves behind, and running out.
//!
//! Each test looks at the whole process, and so runs in a child.

use std::time::Duration;
use std::{fs, thread};

use crate::harness::*;

const THREADS: [(&str, &str); 1] = [("SCORIA_THREADS", "4")];

/// Work that is large enough for every thread, and that the queue thread has to start.
fn keep_busy(gpu: &Gpu) {
    let numbers = gpu.zeros::<u32>(1 << 18);
    let shader = "layout(local_size_x = 64) in; layout(binding = 0) buffer Numbers { uint numbers[]; };
        void main() { numbers[gl_GlobalInvocationID.x] = gl_GlobalInvocationID.x; }";
    let pipeline = gpu.compute(shader, &[numbers.storage()]);
    run_on_queue_thread(gpu, |cmd| cmd.bind(&pipeline).dispatch([1 << 12, 1, 1]));
    assert_eq!(numbers.read::<u32>()[(1 << 18) - 1], (1 << 18) - 1);
}

fn run_on_queue_thread(gpu: &Gpu, record: impl FnOnce(Cmd)) {
    let (commands, fence) = ([gpu.record(record)], gpu.fence());
    raw!(gpu.queue_submit(gpu.queue, &[vk::SubmitInfo::default().command_buffers(&commands)], fence))
        .unwrap();
    while raw!(gpu.wait_for_fences(&[fence], true, 1_000_000)) == Err(vk::Result::TIMEOUT) {}
}

fn field(status: &str, name: &str) -> String {
    status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')).unwrap().trim().to_owned()
}

/// A field of `/proc/self/status` that counts kibibytes, in bytes.
pub fn process_bytes(name: &str) -> u64 {
    1024 * field(&fs::read_to_string("/proc/self/status").unwrap(), name)
        .trim_end_matches(" kB")
        .parse::<u64>()
        .unwrap()
}

/// A field of the status of each of the driver's threads.
fn of_driver_threads(name: &str) -> Vec<String> {
    let tasks = fs::read_dir("/proc/self/task").unwrap();
    let statuses = tasks.filter_map(|task| fs::read_to_string(task.ok()?.path().join("status")).ok());
    statuses
        .filter(|status| field(status, "Name").starts_with("scoria-"))
        .map(|status| field(&status, name))
        .collect()
}

/// Waits for something that a loaded machine may delay.
fn comes_true(condition: impl Fn() -> bool) -> bool {
    (0..500).any(|_| {
        thread::sleep(Duration::from_millis(20));
        condition()
    })
}

fn heap_usage(instance: &Instance) -> u64 {
    let mut budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
    let mut chain = vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budget);
    raw!(instance.get_physical_device_memory_properties2(instance.physical, &mut chain));
    budget.heap_usage[0]
}

#[test]
fn no_thread_file_or_memory_outlives_the_instance() {
    let child = in_child(&THREADS, || {
        let open_files = || fs::read_dir("/proc/self/fd").unwrap().count();
        let (files, gpu) = (open_files(), Gpu::new());
        let before_work = of_driver_threads("Name").len();
        keep_busy(&gpu);
        let threads_started = comes_true(|| of_driver_threads("Name").len() >= 4);
        drop(gpu);
        let threads_ended = comes_true(|| of_driver_threads("Name").is_empty());
        (before_work, threads_started, threads_ended, open_files() - files, heap_usage(&Instance::default()))
    });
    assert_eq!((&*child.result, &*child.stderr), ("(0, true, true, 0, 0)", ""));
}

#[test]
fn signals_stay_with_the_host() {
    let child = in_child(&THREADS, || {
        // The C library keeps two real-time signals for itself, once there are threads.
        let standard = |mask: &str| u64::from_str_radix(mask, 16).unwrap() & 0x7fff_ffff;
        let own = || {
            let status = fs::read_to_string("/proc/thread-self/status").unwrap();
            ["SigCgt", "SigIgn", "SigBlk"].map(|name| standard(&field(&status, name)))
        };
        let (before, gpu) = (own(), Gpu::new());
        keep_busy(&gpu);
        let blocks = |mask: &String, signal: i32| standard(mask) >> (signal - 1) & 1 == 1;
        let is_polite = |mask: &String| blocks(mask, libc::SIGINT) && !blocks(mask, libc::SIGSEGV);
        (
            own() == before,
            comes_true(|| of_driver_threads("SigBlk").into_iter().filter(is_polite).count() >= 4),
        )
    });
    assert_eq!(child.result, "(true, true)");
}

#[test]
fn an_idle_device_sleeps_and_the_process_exits_with_it_alive() {
    let child = in_child(&THREADS, || {
        let gpu = Box::leak(Box::new(Gpu::new()));
        keep_busy(gpu);
        comes_true(|| {
            let switches = of_driver_threads("voluntary_ctxt_switches");
            thread::sleep(Duration::from_millis(200));
            let asleep = of_driver_threads("State").iter().all(|state| state.starts_with('S'));
            asleep && switches == of_driver_threads("voluntary_ctxt_switches")
        })
    });
    assert_eq!((&*child.result, &*child.stderr), ("true", ""));
}

#[test]
fn the_rounding_mode_of_the_caller_is_neither_used_nor_changed() {
    unsafe extern "C" {
        safe fn fesetround(mode: i32) -> i32;
        safe fn fegetround() -> i32;
    }
    const TOWARD_ZERO: i32 = if cfg!(target_arch = "x86_64") { 0xc00 } else { 0xc0_0000 };
    let gpu = Gpu::new();
    let (numbers, expected) = (gpu.buffer(&[1.0f32, 1e-7]), 1.0 + f32::EPSILON);
    let shader = "layout(binding = 0) buffer Numbers { float sum, term; }; void main() { sum += term; }";
    let stage = gpu.stage(Stage::COMPUTE, shader);
    let original = fegetround();
    assert_eq!(fesetround(TOWARD_ZERO), 0);
    let pipeline = gpu.try_compute(stage, &[numbers.storage()]).unwrap();
    gpu.run(|cmd| cmd.bind(&pipeline).dispatch([1; 3]));
    let after = fegetround();
    fesetround(original);
    assert_eq!((after, numbers.read::<f32>()[0]), (TOWARD_ZERO, expected));
}

#[test]
fn the_library_stays_mapped_when_it_is_closed() {
    let child = in_child(&[], || {
        raw!(libloading::Library::new(built_library())).unwrap().close().unwrap();
        let mapped = fs::read_to_string("/proc/self/maps").unwrap().contains("libvulkan_scoria");
        keep_busy(&Gpu::new());
        mapped
    });
    assert_eq!(child.result, "true");
}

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
