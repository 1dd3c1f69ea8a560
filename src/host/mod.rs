//! The only reader of the environment, the CPUs and the memory.
#![allow(clippy::disallowed_methods)]

mod children;
#[cfg(windows)]
mod job;
mod lock;
mod memory;
#[cfg(windows)]
mod memory_windows;
mod probe;
mod scratch;
#[cfg(windows)]
mod short_names;
mod signals;
mod temporary;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use children::{Family, end_with_our_reader, end_with_us};
pub use lock::{is_still, lock_file, lock_folder, open_lock};
pub use memory::{MemoryMeter, available_memory};
pub use probe::output_within;
pub use scratch::Scratch;
pub use signals::await_ending;
#[cfg(windows)]
pub use signals::leave_interrupts_to_child;
pub use temporary::{Temporaries, uninterrupted};

use crate::error::{Error, Result};

/// An environment variable. An empty one counts as unset.
pub fn var(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// The folders in which we may keep what can be made again, the preferred one first.
pub fn cache_folders() -> impl Iterator<Item = PathBuf> {
    let caches = [("XDG_CACHE_HOME", ""), ("LOCALAPPDATA", ""), ("HOME", ".cache")];
    let caches = caches.into_iter().filter_map(|(variable, below)| Some(Path::new(&var(variable)?).join(below)));
    caches.filter(|cache| cache.is_absolute()).map(|cache| cache.join("hipify-rs"))
}

/// The first of them that can be made.
pub fn cache_folder() -> Result<PathBuf> {
    let usable =
        cache_folders().find_map(|it| std::fs::create_dir_all(&it).and_then(|()| dunce::canonicalize(it)).ok());
    usable.ok_or_else(|| Error::new("there is no cache folder to write to", "set XDG_CACHE_HOME to a folder of yours"))
}

/// Changes when the file is replaced.
pub fn identity(file: &Path) -> Option<(u64, std::time::SystemTime)> {
    std::fs::metadata(file).ok().and_then(|it| Some((it.len(), it.modified().ok()?)))
}

/// The CPUs that this process may use, after affinity and cgroup quota.
pub fn cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The name by which to run tools in a canonical folder. Many of Windows's stop at 260 characters, so there a long
/// one gets its 8.3 names, from which the same relative paths hold.
pub fn folder_for_tools(folder: &Path) -> PathBuf {
    #[cfg(windows)]
    if let Some(short) = Some(folder).filter(|it| it.as_os_str().len() > 130).and_then(short_names::short_path) {
        return short;
    }
    folder.to_owned()
}
