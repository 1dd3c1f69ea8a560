//! Which generation of torch's hipify the user's torch was built with.

use std::path::{Path, PathBuf};

use super::TorchHipify;
use crate::paths::Canonical;
use crate::{host, toolchain};

/// Asks the torch that an include folder names, then the active environment's. With neither, the newer.
pub fn generation(include_dirs: &[Canonical]) -> TorchHipify {
    let named = include_dirs.iter().filter_map(|folder| Some(folder.as_path().parent()?.to_owned()));
    let active =
        ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(host::var).flat_map(|root| packages(root.as_ref()));
    let version = |torch: PathBuf| std::fs::read_to_string(torch.join("utils/hipify/version.py")).ok();
    match named.chain(active.map(|folder| folder.join("torch"))).find_map(version) {
        Some(text) if text.contains("'1.") || text.contains("\"1.") => TorchHipify::V1,
        _ => TorchHipify::V2,
    }
}

fn packages(environment: &Path) -> Vec<PathBuf> {
    let mut libraries = toolchain::entries(&environment.join("lib"), |name| name.starts_with("python3"));
    libraries.push(environment.join("Lib"));
    libraries.into_iter().map(|folder| folder.join("site-packages")).collect()
}
