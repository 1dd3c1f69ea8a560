//! Reads what a loader needs to know from a library or a program. Nothing here loads or runs one.

mod bundle;
mod elf;
mod kernels;
mod pe;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Read, Seek};
use std::ops::Range;
use std::path::PathBuf;

use object::{Endianness, FileKind, ReadCache, ReadRef};

pub use self::bundle::UNKNOWN as UNKNOWN_ARCHITECTURE;
pub use self::kernels::Kernels;
use super::preload;
use super::search_path::System;

/// What must be equal in all the files of one process.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Target {
    pub system: System,
    pub cpu: Cpu,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cpu {
    X86_64,
    Arm64,
    X86,
    Other { machine: u16, is_64: bool },
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.system == System::Linux { "ELF " } else { "PE " })?;
        match self.cpu {
            Cpu::X86_64 => f.write_str("x86-64"),
            Cpu::Arm64 => f.write_str("arm64"),
            Cpu::X86 => f.write_str("x86"),
            Cpu::Other { machine, is_64 } => write!(f, "machine {machine}, {}-bit", if is_64 { 64 } else { 32 }),
        }
    }
}

#[derive(Debug)]
pub struct Binary {
    pub target: Target,
    pub is_program: bool,
    pub links: Links,
    pub contents: Contents,
    /// Only for an ELF file that has its section headers.
    pub symbols: Option<Symbols>,
}

impl Binary {
    pub fn is_python_module(&self) -> bool {
        !self.is_program && self.symbols.as_ref().is_some_and(|symbols| symbols.has_python_entry)
    }
}

#[derive(Debug, Default)]
pub struct Symbols {
    /// As keys, because PyTorch defines a hundred thousand.
    pub defined: Vec<u64>,
    /// Without the weak ones, which may stay undefined.
    pub undefined: Vec<String>,
    has_python_entry: bool,
}

impl Symbols {
    pub fn key(name: &[u8]) -> u64 {
        xxhash_rust::xxh3::xxh3_64(name)
    }
}

/// What a file tells the loader.
#[derive(Debug, Default)]
pub struct Links {
    pub soname: Option<String>,
    pub needed: Vec<String>,
    /// DLLs that load at their first use.
    pub delayed: Vec<String>,
    pub rpath: Option<Vec<u8>>,
    pub runpath: Option<Vec<u8>>,
    /// Linked with `-z nodefaultlib`.
    pub shuns_system_folders: bool,
    pub interpreter: Option<PathBuf>,
    /// Symbol versions, such as `GLIBCXX_3.4.30`, each after the name of the library that must define it.
    pub versions_needed: Vec<(String, String)>,
    pub versions_defined: Vec<String>,
}

/// What compilers and `--preload` leave in sections of their own.
#[derive(Debug, Default)]
pub struct Contents {
    /// Such as `gfx90a:xnack-`.
    pub architectures: BTreeSet<String>,
    pub has_cuda_code: bool,
    pub preloads: Vec<String>,
}

/// Why a file is of no use. It completes "cannot read FILE: ".
#[derive(Debug, Clone)]
pub struct Unreadable(pub String);

pub const GPU_ONLY: &str = "it is code for a GPU alone";

impl Unreadable {
    fn truncated() -> Self {
        Self("it is truncated".into())
    }
}

impl From<object::Error> for Unreadable {
    fn from(cause: object::Error) -> Self {
        Self(format!("it is truncated or damaged ({cause})"))
    }
}

impl From<std::io::Error> for Unreadable {
    fn from(cause: std::io::Error) -> Self {
        Self(cause.to_string())
    }
}

pub fn has_magic(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF") || head.starts_with(b"MZ")
}

/// Reads only the parts that matter: PyTorch's libraries are gigabytes long.
pub fn read(mut file: &File) -> Result<Binary, Unreadable> {
    let mut head = Vec::new();
    file.rewind()?;
    file.take(64).read_to_end(&mut head)?;
    if !has_magic(&head) {
        return Err(Unreadable(format!("it is {}", foreign_kind(&head))));
    }
    let data = &ReadCache::new(file);
    match FileKind::parse(data)? {
        FileKind::Elf32 => elf::read::<object::elf::FileHeader32<Endianness>>(file, data),
        FileKind::Elf64 => elf::read::<object::elf::FileHeader64<Endianness>>(file, data),
        FileKind::Pe32 => pe::read::<object::pe::ImageNtHeaders32>(file, data),
        _ => pe::read::<object::pe::ImageNtHeaders64>(file, data),
    }
}

fn foreign_kind(head: &[u8]) -> &'static str {
    match head {
        [] => "empty",
        [b'#', b'!', ..] => "a script",
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => "made for macOS",
        _ if head.starts_with(b"!<arch>") => "a static library or an import library",
        _ if head.starts_with(b"version https://git-lfs") => "a Git LFS pointer",
        _ => "neither an ELF nor a PE file",
    }
}

type Data<'a> = &'a ReadCache<&'a File>;

/// The part of the file at `offset`, if the file is that long.
fn within(data: Data, (offset, size): (u64, u64)) -> Result<Range<u64>, Unreadable> {
    let end = offset.checked_add(size).filter(|&end| size == 0 || data.len().is_ok_and(|length| end <= length));
    Ok(offset..end.ok_or_else(Unreadable::truncated)?)
}

impl Contents {
    /// PE cuts section names to eight bytes.
    fn add(&mut self, name: &[u8], place: Range<u64>, file: &File, data: Data) {
        match name {
            b".hip_fatbin" | b".hip_fat" => self.architectures.extend(bundle::architectures(file, place)),
            b".nv_fatbin" | b".nv_fatb" => self.has_cuda_code = true,
            _ if name == preload::SECTION.as_bytes() => {
                let names = data.read_bytes_at(place.start, place.end - place.start).unwrap_or_default();
                self.preloads.extend(names.split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(text));
            }
            _ => {}
        }
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
