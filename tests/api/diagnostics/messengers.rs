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
