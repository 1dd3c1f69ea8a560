//! Windows's 8.3 names.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

/// A path on a drive, with the short form of each name that has one.
pub fn short_path(path: &Path) -> Option<PathBuf> {
    const VERBATIM: &str = r"\\?\";
    let long: Vec<_> = VERBATIM.encode_utf16().chain(path.as_os_str().encode_wide()).chain([0]).collect();
    let mut short = vec![0; 2 * long.len()];
    // SAFETY: `long` ends with a zero, and `short` has the room that is stated.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    Some(OsString::from_wide(short.get(VERBATIM.len()..length as usize)?).into())
}
