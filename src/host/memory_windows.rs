//! Windows's figures for memory.
#![allow(unsafe_code)]

use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, QueryInformationJobObject,
};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

pub fn available() -> Option<u64> {
    let mut status = MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: `status` is writable and states its own size.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then(|| status.ullAvailPhys.min(status.ullAvailPageFile))
}

/// A job object, which children join by themselves. It lasts as long as the process.
pub struct Job(HANDLE);

impl Job {
    pub fn around_this_process() -> Option<Self> {
        // SAFETY: null asks for the default attributes and no name, and the handle is checked before its use.
        unsafe {
            let job = CreateJobObjectW(null(), null());
            (!job.is_null() && AssignProcessToJobObject(job, GetCurrentProcess()) != 0).then_some(Self(job))
        }
    }

    pub fn peak(&self) -> Option<u64> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: `limits` is writable, and has the type and size that `class` calls for.
        let done = unsafe { QueryInformationJobObject(self.0, class, (&raw mut limits).cast(), size, null_mut()) };
        Some(limits.PeakProcessMemoryUsed as u64).filter(|&peak| done != 0 && peak > 0)
    }
}
