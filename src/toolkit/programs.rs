//! A toolkit's programs. Each is this whole program, which acts on its name, so they outlive the one that wrote them.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::Toolkit;
use crate::error::{Error, IoContext, Result};
use crate::host::identity;

/// Each program ends in this and a hash.
const SIGN: &[u8; 16] = b"hipify-rs stated";

impl Toolkit {
    pub fn nvcc(&self) -> PathBuf {
        self.join(&format!("bin/nvcc{}", std::env::consts::EXE_SUFFIX))
    }

    /// The programs that are copies of nvcc.
    fn copies(&self) -> impl Iterator<Item = PathBuf> {
        let query = self.join(&format!("bin/__nvcc_device_query{}", std::env::consts::EXE_SUFFIX));
        self.record.compilers.keys().map(|place| self.join(place)).chain([query])
    }

    pub(super) fn refuse_users_programs(&self) -> Result<()> {
        let is_users = |file: &PathBuf| file.symlink_metadata().is_ok() && !is_ours(file);
        self.copies().chain([self.nvcc()]).find(is_users).map_or(Ok(()), |file| {
            let message = format!("{} is not the program that hipify-rs wrote", file.display());
            Err(Error::new(message, "move it away, or pass --force to replace it"))
        })
    }

    /// `record` is its text.
    pub(super) fn place_programs(&self, program: &Path, record: &str, earlier: Option<&Self>) -> Result<()> {
        let nvcc = self.nvcc();
        let folders = self.record.compilers.keys().filter_map(|place| Some(place.rsplit_once('/')?.0));
        folders.chain(["bin"]).try_for_each(|folder| crate::output::refuse_links(&self.root, folder))?;
        for place in earlier.iter().flat_map(|it| it.record.compilers.keys()) {
            if !self.record.compilers.contains_key(place) && is_ours(&self.join(place)) {
                let _ = fs::remove_file(self.join(place));
            }
        }
        // Compiler caches know a compiler by its file, so the file must change with all that decides what it makes.
        let compilers: Vec<_> = self.record.compilers.values().map(|real| identity(real)).collect();
        let decisive = format!("{record} {:?} {compilers:?}", identity(program));
        let mark = [*SIGN, xxhash_rust::xxh3::xxh3_128(decisive.as_bytes()).to_le_bytes()];
        if end_of(&nvcc).ok() != Some(mark) {
            let marked = |new: &Path| {
                fs::copy(program, new)?;
                make_writable(new)?;
                File::options().append(true).open(new)?.write_all(mark.as_flattened())
            };
            replace(&nvcc, marked)?;
        }
        for copy in self.copies() {
            if end_of(&copy).ok() != Some(mark) {
                replace(&copy, |new| fs::hard_link(&nvcc, new).or_else(|_| fs::copy(&nvcc, new).map(drop)))?;
            }
        }
        Ok(())
    }
}

fn is_ours(file: &Path) -> bool {
    end_of(file).is_ok_and(|[sign, _]| sign == *SIGN)
}

fn end_of(file: &Path) -> io::Result<[[u8; 16]; 2]> {
    let (mut file, mut end) = (File::open(file)?, [[0; 16]; 2]);
    file.seek(SeekFrom::End(-32))?;
    file.read_exact(end.as_flattened_mut()).map(|()| end)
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
