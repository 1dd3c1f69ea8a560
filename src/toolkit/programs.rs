//! A toolkit's programs. Each is this whole program, which acts on its name, so they outlive the one that wrote them.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::Toolkit;
use crate::error::{IoContext, Result};
use crate::host::identity;

impl Toolkit {
    pub fn nvcc(&self) -> PathBuf {
        self.join(&format!("bin/nvcc{}", std::env::consts::EXE_SUFFIX))
    }

    /// `record` is its text.
    pub(super) fn place_programs(&self, program: &Path, record: &str, earlier: Option<&Self>) -> Result<()> {
        let nvcc = self.nvcc();
        for place in earlier.iter().flat_map(|it| it.record.compilers.keys()) {
            if !self.record.compilers.contains_key(place) && identity(&self.join(place)) == identity(&nvcc) {
                let _ = fs::remove_file(self.join(place));
            }
        }
        // Compiler caches know a compiler by its file, so the file must change with all that decides what it makes.
        let compilers: Vec<_> = self.record.compilers.values().map(|real| identity(real)).collect();
        let decisive = format!("{record} {:?} {compilers:?}", identity(program));
        let mark = xxhash_rust::xxh3::xxh3_128(decisive.as_bytes()).to_le_bytes();
        if end_of(&nvcc).ok() != Some(mark) {
            let marked = |new: &Path| {
                fs::copy(program, new)?;
                make_writable(new)?;
                File::options().append(true).open(new)?.write_all(&mark)
            };
            replace(&nvcc, marked)?;
        }
        let query = format!("bin/__nvcc_device_query{}", std::env::consts::EXE_SUFFIX);
        for copy in self.record.compilers.keys().chain([&query]).map(|place| self.join(place)) {
            if end_of(&copy).ok() != Some(mark) {
                replace(&copy, |new| fs::hard_link(&nvcc, new).or_else(|_| fs::copy(&nvcc, new).map(drop)))?;
            }
        }
        Ok(())
    }
}

fn end_of(file: &Path) -> io::Result<[u8; 16]> {
    let (mut file, mut end) = (File::open(file)?, [0; 16]);
    file.seek(SeekFrom::End(-16))?;
    file.read_exact(&mut end).map(|()| end)
}

/// Some package managers install programs that nobody may write to.
fn make_writable(file: &Path) -> io::Result<()> {
    let mut permissions = fs::metadata(file)?.permissions();
    #[cfg(unix)]
    std::os::unix::fs::PermissionsExt::set_mode(&mut permissions, 0o755);
    #[cfg(windows)]
    permissions.set_readonly(false);
    fs::set_permissions(file, permissions)
}

fn replace(program: &Path, make: impl Fn(&Path) -> io::Result<()>) -> Result<()> {
    let new = program.with_file_name(".hipify-new");
    let _ = fs::remove_file(&new);
    let made = fs::create_dir_all(program.parent().unwrap_or(program)).and_then(|()| make(&new));
    made.and_then(|()| crate::output::rename(&new, program)).context("write", program)
}
