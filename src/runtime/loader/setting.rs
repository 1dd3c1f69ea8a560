//! The machine as a loader sees it.

use std::ffi::OsString;
use std::path::PathBuf;

use super::cache::Cache;
use crate::host;

/// All that a loader knows besides the files.
pub struct Setting {
    pub library_path: OsString,
    /// What LD_PRELOAD and `/etc/ld.so.preload` name.
    pub forced: Vec<String>,
    pub cache: Cache,
    /// The RPATH of the Python that imports a module.
    pub python_rpath: Vec<PathBuf>,
    pub path: Vec<PathBuf>,
    pub windows_folder: Option<PathBuf>,
    /// The folder of the `python.exe` that imports a `.pyd`.
    pub python_folder: Option<PathBuf>,
    /// Added with `os.add_dll_directory`.
    pub dll_directories: Vec<PathBuf>,
}

impl Setting {
    pub fn of_this_machine() -> Self {
        let variable = |name| host::var(name).unwrap_or_default();
        let listed = std::fs::read_to_string("/etc/ld.so.preload").unwrap_or_default();
        let forced = format!("{} {listed}", variable("LD_PRELOAD").display());
        Self {
            library_path: variable("LD_LIBRARY_PATH"),
            forced: forced.replace(':', " ").split_whitespace().map(str::to_owned).collect(),
            cache: Cache::read(),
            path: std::env::split_paths(&variable("PATH")).filter(|folder| !folder.as_os_str().is_empty()).collect(),
            windows_folder: host::var("SystemRoot").map(PathBuf::from),
            python_rpath: Vec::new(),
            python_folder: None,
            dll_directories: Vec::new(),
        }
    }
}
