//! `hipify-rs env`. Real shells read its output in `tests/runtime`.

use std::path::PathBuf;

use crate::support::{Run, Sandbox};

pub const LIBRARY_PATH: &str = if cfg!(windows) { "PATH" } else { "LD_LIBRARY_PATH" };
pub const LIBRARY_FOLDER: &str = if cfg!(windows) { "bin" } else { "lib" };

/// A sandbox with a ROCm for this system in `rocm`.
pub fn with_rocm() -> Sandbox {
    let runtime = if cfg!(windows) { "rocm/bin/amdhip64_6.dll" } else { "rocm/lib/libamdhip64.so" };
    Sandbox::new(&[(runtime, ""), ("rocm/include/hip/hip_runtime.h", ""), ("other/file", "")])
}

#[test]
fn rocm_comes_first_and_duplicates_go() {
    let sandbox = with_rocm();
    let (rocm, other) = (sandbox.path("rocm").join(LIBRARY_FOLDER), sandbox.path("other"));
    let before = std::env::join_paths([&other, &other.join("../rocm").join(LIBRARY_FOLDER), &other.join(".")]).unwrap();
    let mut command = sandbox.command(&["env", "--shell", "json", "--rocm-path", "rocm"]);
    let run = Run::from(command.env(LIBRARY_PATH, before).output().unwrap()).ok();
    let printed: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let variable = |name: &str| printed["variables"][name].as_str().unwrap();
    assert_eq!(std::env::split_paths(variable(LIBRARY_PATH)).collect::<Vec<_>>(), [rocm, other]);
    assert_eq!(PathBuf::from(variable("ROCM_PATH")), sandbox.path("rocm"));
    assert_eq!(printed["version"], 1);
}

#[test]
fn nothing_is_printed_without_a_runtime() {
    let sandbox = Sandbox::new(&[("headers/include/hip/hip_runtime.h", "")]);
    for (folder, cause) in [("headers", "has no library folder"), ("absent", "is not a folder")] {
        assert_eq!(sandbox.run(&["env", "--rocm-path", folder]).exits(2).says(cause).stdout, "");
    }
}
