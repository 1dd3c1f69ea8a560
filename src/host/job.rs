//! Windows's job objects.
#![allow(unsafe_code)]

use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_BREAKAWAY_OK, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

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

    /// Whether all its processes are ended when this one is.
    pub fn end_with_us(&self, ends: bool) {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_BREAKAWAY_OK | if ends { JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE } else { 0 };
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: `limits` has the type and size that `class` calls for.
        unsafe { SetInformationJobObject(self.0, class, (&raw const limits).cast(), size) };
    }

    pub fn peak(&self) -> Option<u64> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: `limits` is writable, and has the type and size that `class` calls for.
        let done = unsafe { QueryInformationJobObject(self.0, class, (&raw mut limits).cast(), size, null_mut()) };
        Some(limits.PeakProcessMemoryUsed as u64).filter(|&peak| done != 0 && peak > 0)
    }
}
