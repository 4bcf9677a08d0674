//! Who hears a message, and on which thread.

use std::ffi::c_void;
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::Duration;

use ash::ext::debug_utils;

use super::*;
use crate::synchronisation::submit;

type Heard = Mutex<Vec<(ThreadId, String)>>;

unsafe extern "system" fn hear(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    heard: *mut c_void,
) -> vk::Bool32 {
    let text = raw!((*data).message_as_c_str()).unwrap().to_str().unwrap();
    raw!(&*heard.cast::<Heard>()).lock().unwrap().push((thread::current().id(), text.into()));
    vk::FALSE
}

fn listening(gpu: &Gpu, body: impl FnOnce()) -> Vec<(ThreadId, String)> {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    let (heard, api) = (Heard::default(), debug_utils::Instance::new(entry(), &gpu.instance));
    let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::INFO | Severity::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::GENERAL)
        .pfn_user_callback(Some(hear))
        .user_data(std::ptr::from_ref(&heard).cast_mut().cast());
    let messenger = raw!(api.create_debug_utils_messenger(&info, None)).unwrap();
    body();
    raw!(api.destroy_debug_utils_messenger(messenger, None));
    heard.into_inner().unwrap()
}

#[test]
fn messages_reach_their_own_instance_within_its_own_calls() {
    without_validation("it asks for more memory than there is");
    let child = in_child(&[], || {
        let (gpu, other) = (Gpu::new(), Gpu::new());
        let source = "#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT(\"hello\"); }";
        let (printing, done) = (gpu.compute(source, &[]), gpu.zeros::<u32>(1));
        let commands = gpu.record(|cmd| {
            cmd.bind(&printing).dispatch([1; 3]);
            raw!(gpu.cmd_fill_buffer(*cmd, done.raw, 0, 4, 1));
        });
        let mut own = Vec::new();
        let foreign = listening(&other, || {
            own = listening(&gpu, || {
                // With nobody waiting, the queue's own thread runs it.
                submit(&gpu, gpu.queue, &[], commands, &[]);
                while done.read::<u32>() == [0] {
                    thread::sleep(Duration::from_millis(1));
                }
                raw!(other.device_wait_idle()).unwrap();
                let far_too_much = vk::MemoryAllocateInfo::default().allocation_size(1 << 50);
                assert!(raw!(gpu.allocate_memory(&far_too_much, None)).is_err());
            });
        });
        let start = |(thread, text): &(_, String)| (*thread == thread::current().id(), text[..5].to_owned());
        (own.iter().map(start).collect::<Vec<_>>(), foreign)
    });
    assert_eq!(child.result, r#"([(true, "hello"), (true, "vkAll")], [])"#);
}

unsafe extern "system" fn hear_report(
    flags: vk::DebugReportFlagsEXT,
    _: vk::DebugReportObjectTypeEXT,
    _object: u64,
    _location: usize,
    _code: i32,
    _prefix: *const std::ffi::c_char,
    message: *const std::ffi::c_char,
    heard: *mut c_void,
) -> vk::Bool32 {
    let text = format!("{flags:?} {}", raw!(CStr::from_ptr(message)).to_str().unwrap());
    raw!(&*heard.cast::<Heard>()).lock().unwrap().push((thread::current().id(), text));
    vk::FALSE
}

#[test]
#[allow(deprecated, reason = "it tests the old extensions")]
fn a_report_callback_hears_the_names_that_debug_markers_gave() {
    use vk::Handle as _;
    without_validation("the shader stores out of bounds");
    let child = in_child(&[("SCORIA_CHECK", "1")], || {
        let (gpu, heard) = (Gpu::new(), Heard::default());
        let reports = ash::ext::debug_report::Instance::new(entry(), &gpu.instance);
        let callbacks =
            [vk::DebugReportFlagsEXT::ERROR, vk::DebugReportFlagsEXT::PERFORMANCE_WARNING].map(|flags| {
                let info = vk::DebugReportCallbackCreateInfoEXT::default()
                    .flags(flags)
                    .pfn_callback(Some(hear_report));
                let info = info.user_data(std::ptr::from_ref(&heard).cast_mut().cast());
                raw!(reports.create_debug_report_callback(&info, None)).unwrap()
            });
        let source = format!("{DATA} void main() {{ data[9] = 1; }}");
        let pipeline = fragile(&gpu, source, &[gpu.zeros::<u32>(1).storage()]);
        let markers = gpu.extension(ash::ext::debug_marker::Device::new);
        let name =
            vk::DebugMarkerObjectNameInfoEXT::default().object_type(vk::DebugReportObjectTypeEXT::PIPELINE);
        raw!(markers.debug_marker_set_object_name(&name.object(pipeline.raw.as_raw()).object_name(c"old")))
            .unwrap();
        let marker = |name| vk::DebugMarkerMarkerInfoEXT::default().marker_name(name);
        gpu.run(|cmd| {
            raw!(markers.cmd_debug_marker_begin(*cmd, &marker(c"over")));
            raw!(markers.cmd_debug_marker_end(*cmd));
            raw!(markers.cmd_debug_marker_begin(*cmd, &marker(c"open")));
            raw!(markers.cmd_debug_marker_insert(*cmd, &marker(c"point")));
            cmd.bind(&pipeline).dispatch([1; 3]);
            raw!(markers.cmd_debug_marker_end(*cmd));
        });
        callbacks
            .into_iter()
            .for_each(|callback| raw!(reports.destroy_debug_report_callback(callback, None)));
        let start = |(_, text): (_, String)| text.split(':').next().unwrap().replace('"', "'");
        heard.into_inner().unwrap().into_iter().map(start).collect::<Vec<_>>()
    });
    assert_eq!(child.result, r#"["ERROR pipeline 'old' in 'open'"]"#);
}
