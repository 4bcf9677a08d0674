//! The driver as a guest in a process of Windows.

#![cfg(windows)]

use std::fs;
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use libloading::Library;
use tempfile::TempDir;
use windows_sys::Win32::Foundation::{EXCEPTION_ACCESS_VIOLATION, EXCEPTION_SINGLE_STEP};
use windows_sys::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, CONTEXT, EXCEPTION_CONTINUE_EXECUTION, EXCEPTION_CONTINUE_SEARCH,
    EXCEPTION_POINTERS, RtlLookupFunctionEntry, RtlPcToFileHeader, RtlVirtualUnwind, UNW_FLAG_NHANDLER,
};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, SetProcessAffinityMask};
use windows_sys::w;

use crate::harness::*;

/// Large enough to have pages of its own.
const BYTES: usize = 1 << 20;
const TRAP_FLAG: u32 = 0x100;
/// Stepping ends after so many instructions in a row that are not generated, which covers either bridge.
const HOST_STEPS: usize = 30;

struct Step {
    is_generated: bool,
    /// The registers that unwinding gives for the first frame that is the test's own.
    unwound: Option<[u64; 10]>,
}

static STEPS: Mutex<Vec<Step>> = Mutex::new(Vec::new());

fn module_of(address: u64) -> usize {
    // SAFETY: the call takes any address.
    unsafe { RtlPcToFileHeader(address as *const _, &mut null_mut()) }.addr()
}

/// Unwinds as the system does for an exception.
fn unwind(mut context: CONTEXT) -> Option<[u64; 10]> {
    for _ in 0..200 {
        let CONTEXT { Rip, Rsp, Rbp, Rbx, Rsi, Rdi, R12, R13, R14, R15, .. } = context;
        // SAFETY: the context is of this thread, whose frames are all alive.
        unsafe {
            if module_of(Rip) == GetModuleHandleW(null()).addr() {
                return Some([Rip, Rsp, Rbp, Rbx, Rsi, Rdi, R12, R13, R14, R15]);
            }
            let mut base = 0;
            let function = RtlLookupFunctionEntry(Rip, &mut base, null_mut());
            if !function.is_null() {
                RtlVirtualUnwind(
                    UNW_FLAG_NHANDLER,
                    base,
                    Rip,
                    function,
                    &mut context,
                    &mut null_mut(),
                    &mut 0,
                    null_mut(),
                );
            } else if module_of(Rip) != 0 {
                (context.Rip, context.Rsp) = (*(Rsp as *const u64), Rsp + 8);
            } else {
                break;
            }
        }
    }
    None
}

/// Opens the page of a fault, and goes on one instruction at a time.
unsafe extern "system" fn step(exception: *mut EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes both structures, and the fault is in the buffer that the test closed.
    unsafe {
        let (record, context) = (&*(*exception).ExceptionRecord, &mut *(*exception).ContextRecord);
        match record.ExceptionCode {
            EXCEPTION_ACCESS_VIOLATION => {
                process::protect(record.ExceptionInformation[1] as *mut u8, 1, true)
            }
            EXCEPTION_SINGLE_STEP => {}
            _ => return EXCEPTION_CONTINUE_SEARCH,
        }
        let mut steps = STEPS.lock().unwrap();
        steps.push(Step { is_generated: module_of(context.Rip) == 0, unwound: unwind(*context) });
        let goes_on = steps.iter().rev().take(HOST_STEPS).any(|step| step.is_generated);
        context.EFlags = context.EFlags & !TRAP_FLAG | if goes_on { TRAP_FLAG } else { 0 };
    }
    EXCEPTION_CONTINUE_EXECUTION
}

#[test]
fn the_stack_unwinds_from_every_instruction_of_a_kernel_and_of_its_bridges() {
    let body = || {
        let gpu = Gpu::new();
        // SAFETY: the handler has the type that is asked for.
        unsafe { AddVectoredExceptionHandler(1, Some(step)) };
        // The first returns, and the second calls the host.
        ["7", "clock2x32ARB().x"].map(|term| {
            let source = format!(
                "#extension GL_ARB_shader_clock : enable
                layout(binding = 0) buffer Data {{ uint data[]; }};
                void main() {{ data[0] = 1; memoryBarrier(); data[1] = {term}; }}"
            );
            let data = gpu.zeros::<u32>(BYTES / 4);
            let pipeline = gpu.compute(&source, &[data.storage()]);
            let commands = gpu.record(|cmd| cmd.bind(&pipeline).dispatch([1; 3]));
            // Work that the queue thread takes has no frame of ours below it, so it is tried again.
            (0..20).any(|_| {
                // SAFETY: a device address is one in this process, and the buffer's pages hold nothing else.
                unsafe { process::protect(data.address() as *mut u8, 1, false) };
                let submits = [commands];
                raw!(gpu.queue_submit(
                    gpu.queue,
                    &[vk::SubmitInfo::default().command_buffers(&submits)],
                    vk::Fence::null()
                ))
                .unwrap();
                raw!(gpu.queue_wait_idle(gpu.queue)).unwrap();
                let steps = std::mem::take(&mut *STEPS.lock().unwrap());
                assert!(steps[0].is_generated && steps.len() > HOST_STEPS + 2);
                assert!(steps.iter().all(|step| step.unwound == steps[0].unwound));
                steps[0].unwound.is_some()
            })
        })
    };
    for backend in ["", "cranelift"] {
        let variables = [("SCORIA_BACKEND", backend), ("SCORIA_THREADS", "1"), ("SCORIA_CHECK", "0")];
        assert_eq!(in_child(&variables, body).result, "[true, true]", "{backend}");
    }
}

#[test]
fn the_registered_copy_shows_only_to_processes_that_ask_for_scoria() {
    let body = || {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("vulkan_scoria_registered.dll");
        fs::copy(built_library(), &path).unwrap();
        // SAFETY: the library is the driver, whose symbol has this type.
        unsafe {
            let library = Library::new(path).unwrap();
            let get_instance_proc_addr = *library.get("vk_icdGetInstanceProcAddr").unwrap();
            let entry = ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr });
            let instance = entry.create_instance(&Default::default(), None).unwrap();
            let has_extensions = !entry.enumerate_instance_extension_properties(None).unwrap().is_empty();
            (has_extensions, instance.enumerate_physical_devices().unwrap().len())
        }
    };
    for (files, expected) in
        [("", "(false, 0)"), (r"C:\other.json", "(false, 0)"), (r"C:\Scoria_ICD.json", "(true, 1)")]
    {
        assert_eq!(in_child(&[("VK_DRIVER_FILES", files), ("VK_ICD_FILENAMES", "")], body).result, expected);
    }
}

#[test]
fn the_library_stays_mapped_once_it_has_made_an_instance() {
    let child = in_child(&[], || {
        // SAFETY: the library is the driver, whose symbol has this type, and nothing of it is used after it is closed.
        unsafe {
            let library = Library::new(built_library()).unwrap();
            let get_instance_proc_addr = *library.get("vk_icdGetInstanceProcAddr").unwrap();
            let entry = ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr });
            entry.create_instance(&Default::default(), None).unwrap().destroy_instance(None);
            library.close().unwrap();
            !GetModuleHandleW(w!("vulkan_scoria.dll")).is_null()
        }
    });
    assert_eq!(child.result, "true");
}

#[test]
fn the_workers_follow_the_affinity_of_the_process() {
    let child = in_child(&[("SCORIA_THREADS", "")], || {
        // SAFETY: the call takes only numbers.
        assert_ne!(unsafe { SetProcessAffinityMask(GetCurrentProcess(), 1) }, 0);
        let driver = Instance::default().extended::<vk::PhysicalDeviceDriverProperties>();
        driver.driver_info_as_c_str().unwrap().to_owned()
    });
    assert!(child.result.contains(" 1 thread"), "{}", child.result);
}
