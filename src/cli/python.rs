//! The Python package, carried in the program so that it serves any Python, whether installed there or not.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, IoContext, Result};
use crate::host;
use crate::runtime::environment::Environment;

macro_rules! files {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../../python/", $name))),)*] };
}

const FILES: &[(&str, &str)] = files![
    "hipify_rs/__init__.py",
    "hipify_rs/__main__.py",
    "hipify_rs/_beside.py",
    "hipify_rs/_binary.py",
    "hipify_rs/_cmake.py",
    "hipify_rs/_declared.py",
    "hipify_rs/_disguise.py",
    "hipify_rs/_files.py",
    "hipify_rs/_host.py",
    "hipify_rs/_left_out.py",
    "hipify_rs/_sdist.py",
    "hipify_rs/_targets.py",
    "hipify_rs/_toolkit.py",
    "hipify_rs/_torch_build.py",
    "hipify_rs/_torch_load.py",
    "hipify_rs/backend.py",
    "hipify_rs/hipify_python.py",
    "hipify_rs/setuptools.py",
    "hipify_rs/torch.py",
    "run/sitecustomize.py",
];

/// The variables that make each Python take this package, and run `sitecustomize.py`.
pub fn environment() -> Result<Environment> {
    let folder = cached()?;
    let ours = [folder.join("run"), folder];
    let earlier = host::var("PYTHONPATH");
    let earlier = earlier.iter().flat_map(std::env::split_paths).filter(|entry| !ours.contains(entry));
    let path = std::env::join_paths(ours.iter().cloned().chain(earlier)).map_err(|cause| {
        Error::new(format!("cannot put {} in PYTHONPATH: {cause}", ours[1].display()), "set XDG_CACHE_HOME")
    })?;
    let program = std::env::current_exe().context("find", "hipify-rs itself")?;
    Ok([("PYTHONPATH", path), ("HIPIFY_RS_BIN", program.into())].into())
}

pub fn write(folder: &Path) -> Result<()> {
    FILES.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        if fs::read(&path).is_ok_and(|held| held == text.as_bytes()) {
            return Ok(());
        }
        // Several commands may do this at once.
        let parent = path.parent().unwrap_or(folder);
        let partial = path.with_extension(std::process::id().to_string());
        let written = fs::create_dir_all(parent).and_then(|()| fs::write(&partial, text));
        written.and_then(|()| fs::rename(&partial, &path)).context("write", &path)
    })
}

/// A folder that holds the files, and outlives this process.
fn cached() -> Result<PathBuf> {
    let text: String = FILES.iter().map(|(_, text)| *text).collect();
    let name = format!("python-{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
    let mut folders = host::cache_folders().map(|cache| cache.join(&name));
    if let Some(folder) = folders.find(|folder| write(folder).is_ok()) {
        return Ok(folder);
    }
    let folder = tempfile::tempdir().context("create a folder in", std::env::temp_dir())?.keep();
    write(&folder).map(|()| folder)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_module_of_the_package_is_carried() {
        let package = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/python/hipify_rs")).unwrap();
        for name in package.map(|entry| format!("hipify_rs/{}", entry.unwrap().file_name().display())) {
            assert!(!name.ends_with(".py") || super::FILES.iter().any(|file| file.0 == name), "{name}");
        }
    }
}
