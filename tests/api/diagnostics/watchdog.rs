//! Work that does not end.

use std::process::Command;
use std::time::Duration;

use super::*;

const SHORT_TIMEOUT: (&str, &str) = ("SCORIA_TIMEOUT", "0.3");
const LOST: &str = "Err(ERROR_DEVICE_LOST)";
const ADVICE: &str = "was stopped after running for 0.3 s; SCORIA_TIMEOUT raises the limit";

fn fault_description(gpu: &Gpu) -> String {
    let (mut counts, mut info) = (vk::DeviceFaultCountsEXT::default(), vk::DeviceFaultInfoEXT::default());
    let get = gpu.extension(ash::ext::device_fault::Device::new).fp().get_device_fault_info_ext;
    assert_eq!(raw!(get(gpu.handle(), &mut counts, std::ptr::null_mut())), vk::Result::SUCCESS);
    assert_eq!(raw!(get(gpu.handle(), &mut counts, &mut info)), vk::Result::SUCCESS);
    info.description_as_c_str().unwrap().to_str().unwrap().to_owned()
}

#[test]
fn an_endless_dispatch_loses_its_device_and_no_other() {
    let child = in_child(&[SHORT_TIMEOUT], || {
        let gpu = Gpu::new();
        let pipeline = fragile(&gpu, assemble(WITH_LINES), &[gpu.zeros::<u32>(100).storage()]);
        let dispatch = |cmd: Cmd| labelled(&gpu, cmd, c"Blur", || cmd.bind(&pipeline).dispatch([64, 1, 1]));
        let outcome = gpu.submit(gpu.record(|cmd| labelled(&gpu, cmd, c"Frame", || dispatch(cmd))));
        assert_eq!(raw!(gpu.device_wait_idle()), outcome);
        let description = fault_description(&gpu);
        drop(gpu);
        assert_eq!(run_fragile(&Gpu::new(), "", "data[i] = i;", 8, 1)[7], 7);
        (outcome, description)
    });
    let text =
        format!("pipeline \"test\" in \"Frame / Blur\": compute shader \"main\" at spin.comp:7 {ADVICE}");
    assert_eq!(child.result, format!("({LOST}, {text:?})"));
    assert_eq!(child.stderr, format!("scoria: error: the device is lost: {text}\n"));
}

#[test]
fn every_kind_of_endless_dispatch_is_stopped() {
    let cases = [
        ("while (true) {}", 1),
        ("while (data[0] == 0) {}", 1),
        ("while (data[i] == 0) { barrier(); data[63] = i; }", 1),
        ("for (uint n = 0; n < 10; n += data[0]) data[1] = n;", 1),
        ("for (uint n = 0; n <= 0xffffffffu; n++) data[1] = n;", 1),
        ("atomicAdd(data[0], 1);", 65535),
    ];
    let child = in_child(&[SHORT_TIMEOUT], || {
        cases.map(|(body, groups)| {
            let gpu = Gpu::new();
            let source = format!(
                "layout(local_size_x = 48) in; {DATA} void main() {{ uint i = gl_LocalInvocationIndex; {body} }}"
            );
            let pipeline = fragile(&gpu, source, &[gpu.zeros::<u32>(64).storage()]);
            gpu.submit(gpu.record(|cmd| cmd.bind(&pipeline).dispatch([groups; 3])))
        })
    });
    assert_eq!(child.result, format!("[{}]", [LOST; 6].join(", ")));
    assert_eq!(child.stderr.lines().filter(|line| line.ends_with(ADVICE)).count(), 6, "{}", child.stderr);
}

#[test]
fn an_endless_draw_names_its_stage() {
    let vertex = "void main() { float x = 1; while (x > gl_VertexIndex - 5) x += 1; gl_Position = vec4(x); }";
    let fragment = "layout(location = 0) out vec4 colour;
        void main() { float x = 1; while (x > -gl_FragCoord.x) x += 1; colour = vec4(x); }";
    let child = in_child(&[SHORT_TIMEOUT], || {
        [(vertex, PUSHED_COLOUR, 1), (FULL_SCREEN, fragment, 1), (FULL_SCREEN, PUSHED_COLOUR, u32::MAX)].map(
            |(vertex, fragment, instances)| {
                let gpu = Gpu::new();
                let pass = gpu.pass(&[gpu.image(RGBA8, 256, 256)]);
                let pipeline = named(&gpu, pass.graphics(vertex, fragment).build());
                let draw = |cmd: Cmd| {
                    cmd.bind(&pipeline).push(&pipeline, &[1f32; 4]);
                    raw!(gpu.cmd_draw(*cmd, 3, instances, 0, 0));
                };
                gpu.submit(gpu.record(|cmd| cmd.render(&pass, draw)))
            },
        )
    });
    assert_eq!(child.result, format!("[{}]", [LOST; 3].join(", ")));
    let lines: Vec<_> = child.stderr.lines().collect();
    assert_eq!(lines.len(), 3, "{lines:?}");
    for (line, what) in lines.iter().zip(["vertex shader", "fragment shader", "a draw or dispatch"]) {
        assert!(line.contains(&format!("pipeline \"test\": {what}")) && line.ends_with(ADVICE), "{line}");
    }
}

/// Runs a shader that spins until `meanwhile` has returned.
fn spin_during(meanwhile: impl FnOnce()) -> ash::prelude::VkResult<()> {
    let gpu = Gpu::new();
    let (started, released) = (gpu.zeros::<u32>(1), gpu.zeros::<u32>(1));
    let source = "layout(binding = 0) buffer Started { uint started; };
        layout(binding = 1) buffer Released { uint released; };
        void main() { while (atomicOr(released, 0) == 0) atomicExchange(started, 1); }";
    let pipeline = gpu.compute(source, &[started.storage(), released.storage()]);
    let commands = [gpu.record(|cmd| cmd.bind(&pipeline).dispatch([1; 3]))];
    raw!(gpu.queue_submit(gpu.queue, &[vk::SubmitInfo::default().command_buffers(&commands)], gpu.fence()))?;
    while started.read::<u32>() == [0] {
        std::thread::sleep(Duration::from_millis(1));
    }
    meanwhile();
    released.write(&[1u32]);
    raw!(gpu.device_wait_idle())
}

#[test]
fn zero_turns_it_off() {
    let spin = || spin_during(|| std::thread::sleep(Duration::from_millis(300)));
    let child = in_child(&[("SCORIA_TIMEOUT", "0")], spin);
    assert_eq!((child.result.as_str(), child.stderr.as_str()), ("Ok(())", ""));
}

#[test]
fn time_spent_stopped_does_not_count() {
    let child = in_child(&[("SCORIA_TIMEOUT", "3")], || {
        spin_during(|| {
            let script = "kill -STOP $PPID; sleep 3.5; kill -CONT $PPID; sleep 0.3";
            assert!(Command::new("sh").args(["-c", script]).status().unwrap().success());
        })
    });
    assert_eq!((child.result.as_str(), child.stderr.as_str()), ("Ok(())", ""));
}
