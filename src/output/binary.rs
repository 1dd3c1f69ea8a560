//! Knows a program or a library by what stays the same when it is stripped, patched or signed.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ReadCache, ReadRef};
use xxhash_rust::xxh3::xxh3_64;

use super::digest;

/// How much of a binary's code is read.
const SAMPLE: u64 = 1 << 20;

/// Of any regular file. For one that is no binary, it is the hash of its bytes.
pub fn hash_of(path: &Path) -> Option<u64> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    let file = ReadCache::new(File::open(path).ok()?);
    let code = || {
        let (start, length) = object::File::parse(&file).ok()?.section_by_name(".text")?.file_range()?;
        Some(digest((length, (&file).read_bytes_at(start, length.min(SAMPLE)).ok()?)))
    };
    let members = || {
        let names = ArchiveFile::parse(&file).ok()?.members().map(|member| Some(member.ok()?.name()));
        names.collect::<Option<Vec<_>>>().map(digest)
    };
    code().or_else(members).or_else(|| fs::read(path).ok().map(|bytes| xxh3_64(&bytes)))
}

/// Whether a file is a program or a library.
pub fn is_binary(path: &Path) -> bool {
    let mut head = [0; 7];
    let starts: [&[u8]; 4] = [b"\x7fELF", b"MZ", b"!<arch>", b"!<thin>"];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && starts.iter().any(|start| head.starts_with(start))
}
