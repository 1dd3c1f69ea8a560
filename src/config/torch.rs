//! What the user's torch is: read from its files, since importing it takes seconds.

use std::fs;
use std::path::{Path, PathBuf};

use super::TorchHipify;
use crate::version::Version;
use crate::{host, toolchain};

/// Which generation of torch's hipify it was built with. With no torch, the newer.
pub fn generation(include_dirs: &[impl AsRef<Path>]) -> TorchHipify {
    match read(include_dirs, "utils/hipify/version.py") {
        Some(text) if text.contains("'1.") || text.contains("\"1.") => TorchHipify::V1,
        _ => TorchHipify::V2,
    }
}

/// The HIP that it was built with.
pub fn hip_version(include_dirs: &[impl AsRef<Path>]) -> Option<Version> {
    assigned(&read(include_dirs, "version.py")?, "hip")?.parse().ok()
}

/// The year of the oldest C++ that its headers take, which the main one tests for.
pub fn least_standard(include_dirs: impl IntoIterator<Item = impl AsRef<Path>>) -> Option<u16> {
    let header = |folder: &Path| fs::read_to_string(folder.join("ATen/ATen.h")).ok();
    let text = include_dirs.into_iter().find_map(|folder| header(folder.as_ref()))?;
    text.split_once("__cplusplus < ")?.1.get(..4)?.parse().ok()
}

/// The string in Python's `NAME = '...'` or `NAME: TYPE = '...'`.
pub fn assigned(text: &str, name: &str) -> Option<String> {
    text.lines().find_map(|line| {
        let (left, right) = line.split_once('=')?;
        let quoted = right.split(['\'', '"']).nth(1);
        quoted.filter(|_| left.split(':').next().map(str::trim) == Some(name)).map(str::to_owned)
    })
}

/// A file of the torch that an include folder names, or else of the active environment's.
fn read(include_dirs: &[impl AsRef<Path>], file: &str) -> Option<String> {
    let named = include_dirs.iter().filter_map(|folder| Some(folder.as_ref().parent()?.to_owned()));
    let active =
        ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(host::var).flat_map(|root| packages(root.as_ref()));
    let mut torches = named.chain(active.map(|folder| folder.join("torch")));
    fs::read_to_string(torches.find(|torch| torch.join("utils/hipify").is_dir())?.join(file)).ok()
}

fn packages(environment: &Path) -> Vec<PathBuf> {
    let mut libraries = toolchain::entries(&environment.join("lib"), |name| name.starts_with("python3"));
    libraries.push(environment.join("Lib"));
    libraries.into_iter().map(|folder| folder.join("site-packages")).collect()
}
