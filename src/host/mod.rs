//! The only reader of the environment, the CPUs and the memory.
#![allow(clippy::disallowed_methods)]

mod memory;
#[cfg(windows)]
mod memory_windows;
mod probe;

use std::ffi::OsString;

pub use memory::{MemoryMeter, available_memory};
pub use probe::output_within;

/// An environment variable. An empty one counts as unset.
pub fn var(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// The CPUs that this process may use, after affinity and cgroup quota.
pub fn cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
