//! The variables that `env` prints and `run` applies.

use std::collections::BTreeMap;
use std::ffi::OsString;

use super::search_path::System;
use crate::error::{Error, Result};
use crate::host;
use crate::toolchain::{Search, Source};

/// Variables to set. All others stay as they are.
pub type Environment = BTreeMap<&'static str, OsString>;

/// Makes the loader try the chosen ROCm before any other folder.
pub fn rocm_first(search: &Search) -> Result<Environment> {
    let rocm = search.required()?;
    let folders = rocm.runtime_folders();
    if folders.is_empty() {
        return Err(Error::new(
            format!("the ROCm in {} has no library folder", rocm.root),
            "install its HIP runtime, or name another ROCm with --rocm-path",
        ));
    }
    let name = System::HOST.variable();
    let mut environment = Environment::new();
    environment.insert(name, System::HOST.put_first(&folders, &host::var(name).unwrap_or_default())?);
    // What runs in this environment never sees the flag, and would choose another ROCm.
    if search.tried.last().is_some_and(|tried| tried.source == Source::Flag) {
        environment.insert("ROCM_PATH", rocm.root.as_path().into());
    }
    Ok(environment)
}
