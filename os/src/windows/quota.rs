//! How much of the machine the process may use. A container's limits are those of the process's job.

use std::ptr::null_mut;
use std::sync::LazyLock;

use windows_sys::Win32::System::JobObjects::{
    JOB_OBJECT_CPU_RATE_CONTROL_ENABLE, JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP, JOB_OBJECT_LIMIT_JOB_MEMORY,
    JOB_OBJECT_LIMIT_PROCESS_MEMORY, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS,
    JobObjectCpuRateControlInformation, JobObjectExtendedLimitInformation, QueryInformationJobObject,
};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetProcessAffinityMask};

/// A job's rate is its share of all the cores, in these parts.
const WHOLE_RATE: usize = 10_000;

/// It is all zeros outside a job.
///
/// # Safety
/// `T` is plain data, with the layout of the class.
unsafe fn of_job<T: Default>(class: JOBOBJECTINFOCLASS) -> T {
    let mut info = T::default();
    // SAFETY: the caller's promise. No handle means the job of this process.
    unsafe {
        QueryInformationJobObject(
            null_mut(),
            class,
            (&raw mut info).cast(),
            size_of::<T>() as u32,
            null_mut(),
        )
    };
    info
}

/// Whether the process's job limits its memory or its CPU time.
pub(super) fn is_limited() -> bool {
    // SAFETY: the types are those of the classes, as below.
    let (job, [rate_flags, _]): (JOBOBJECT_EXTENDED_LIMIT_INFORMATION, [u32; 2]) =
        unsafe { (of_job(JobObjectExtendedLimitInformation), of_job(JobObjectCpuRateControlInformation)) };
    job.BasicLimitInformation.LimitFlags & (JOB_OBJECT_LIMIT_JOB_MEMORY | JOB_OBJECT_LIMIT_PROCESS_MEMORY)
        != 0
        || rate_flags & JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP != 0
}

/// The system itself refuses to commit what it could not page out.
pub fn private_bytes() -> u64 {
    0
}

pub fn memory_quota() -> u64 {
    static SIZE: LazyLock<u64> = LazyLock::new(|| {
        let mut machine =
            MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
        // SAFETY: each call writes only its own structure.
        let job: JOBOBJECT_EXTENDED_LIMIT_INFORMATION = unsafe {
            GlobalMemoryStatusEx(&mut machine);
            of_job(JobObjectExtendedLimitInformation)
        };
        [
            (JOB_OBJECT_LIMIT_JOB_MEMORY, job.JobMemoryLimit),
            (JOB_OBJECT_LIMIT_PROCESS_MEMORY, job.ProcessMemoryLimit),
        ]
        .into_iter()
        .filter(|(flag, _)| job.BasicLimitInformation.LimitFlags & flag != 0)
        .fold(machine.ullTotalPhys, |least, (_, limit)| least.min(limit as u64))
    });
    *SIZE
}

/// It counts one processor group, which has up to 64 cores.
pub fn cpu_quota() -> usize {
    let (all, mut allowed) = (std::thread::available_parallelism().map_or(1, usize::from), 0);
    // SAFETY: the first call writes only the masks. The class is two words: flags, and the rate that they choose.
    let [flags, rate]: [u32; 2] = unsafe {
        GetProcessAffinityMask(GetCurrentProcess(), &mut allowed, &mut 0);
        of_job(JobObjectCpuRateControlInformation)
    };
    // A process with threads in several groups has no mask.
    let allowed = if allowed == 0 { all } else { allowed.count_ones() as usize };
    let capped = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP;
    let rate = if flags & capped == capped { rate as usize } else { WHOLE_RATE };
    allowed.min(all * rate / WHOLE_RATE).max(1)
}
