//! Finds ROCm, its compiler and the machine's GPUs.

mod gpus;
mod layout;
mod search;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

#[allow(unused_imports)]
pub use self::{
    gpus::{Gpus, gpus},
    layout::{Compiler, CompilerKind, Rocm},
    search::{Search, Source, Tried},
};
use crate::error::Result;
use crate::host;
use crate::version::Version;

/// Looks for ROCm, starting no process. Finding none is no error, unless `explicit` (`--rocm-path`) named a place.
pub fn find(explicit: Option<&Path>) -> Result<Search> {
    search::Machine::this().find(explicit)
}

/// The version of the ROCm that [`find`] chooses. It costs a few dozen `stat` calls.
pub fn installed_version() -> Option<Version> {
    find(None).ok()?.rocm?.version
}

/// The program that PATH gives for `name`. A name with a folder in it is not searched for. Links are not followed,
/// because many tools act on the name that they were called by.
pub fn which(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    which_in(name, &host::var("PATH").unwrap_or_default())
}

/// [`which`], with `path` for PATH.
pub fn which_in(name: impl AsRef<OsStr>, path: &OsStr) -> Option<PathBuf> {
    let name = Path::new(name.as_ref());
    let extensions = cfg!(windows).then(|| host::var("PATHEXT").unwrap_or_else(|| ".COM;.EXE;.BAT;.CMD".into()));
    let extensions = extensions.as_ref().map(|list| list.to_string_lossy());
    let found = if name.components().count() > 1 {
        program(name, extensions.as_deref())
    } else {
        std::env::split_paths(path)
            .filter(|_| !path.is_empty())
            .find_map(|folder| program(&folder.join(name), extensions.as_deref()))
    };
    std::path::absolute(found?).ok()
}

/// `extensions` is Windows's PATHEXT.
fn program(path: &Path, extensions: Option<&str>) -> Option<PathBuf> {
    let Some(extensions) = extensions else {
        return is_executable(path).then(|| path.to_owned());
    };
    let spelled = path.to_string_lossy().to_lowercase();
    extensions.to_lowercase().split(';').filter(|extension| !extension.is_empty()).find_map(|extension| {
        let mut whole = path.as_os_str().to_owned();
        whole.push(if spelled.ends_with(extension) { "" } else { extension });
        Some(PathBuf::from(whole)).filter(|whole| whole.is_file())
    })
}

fn is_executable(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}

/// The entries of a folder whose names pass `keep`, sorted. A folder that cannot be read has none.
pub fn entries(folder: &Path, keep: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    let mut kept: Vec<_> =
        all.filter(|entry| entry.file_name().to_str().is_some_and(&keep)).map(|e| e.path()).collect();
    kept.sort();
    kept
}

/// The entries of a folder that are named `prefix` and a version.
fn newest_first(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let version = |name: &str| name.strip_prefix(prefix)?.parse::<Version>().ok();
    let mut found = entries(folder, |name| version(name).is_some());
    found.sort_by_key(|path| path.file_name().and_then(|name| version(name.to_str()?)));
    found.reverse();
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_programs_are_found_by_their_extensions() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        for name in ["hipcc", "hipcc.bat", "python3.12.exe"] {
            std::fs::write(at(name), "").unwrap();
        }
        let find = |name| program(&at(name), Some(".EXE;.BAT"));
        assert_eq!(find("hipcc"), Some(at("hipcc.bat")));
        assert_eq!(find("hipcc.bat"), Some(at("hipcc.bat")));
        assert_eq!(find("python3.12"), Some(at("python3.12.exe")));
        assert_eq!(find("ninja"), None);
    }
}
