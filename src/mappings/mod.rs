//! The tables: what HIP calls each CUDA name and header, for one target.

pub mod build_names;
pub mod compat;
mod custom;
pub mod flags;
mod index;
pub mod renumbered;
mod row;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use compat::{Header, Needs};
use custom::Custom;
pub use row::{Row, RowKind, Status};

use crate::config::{Settings, Target, TorchHipify};
use crate::error::Result;
use crate::lex::WordFilter;

pub struct Tables {
    target: Target,
    custom: Custom,
}

impl Tables {
    pub fn load(settings: &Settings) -> Result<Self> {
        let mut custom = Custom::default();
        settings.maps.iter().try_for_each(|path| custom.read(path.as_path()))?;
        Ok(Self { target: settings.target, custom })
    }

    /// Admits the first identifier of every name.
    pub fn filter(&self) -> WordFilter {
        let mut filter = WordFilter(Box::new(*include_bytes!(concat!(env!("OUT_DIR"), "/filter.bin"))));
        self.custom
            .names
            .keys()
            .filter_map(|name| name.split("::").next())
            .for_each(|head| filter.insert(head.as_bytes()));
        filter
    }

    /// The row for an identifier or a qualified name.
    pub fn name(&self, name: &[u8]) -> Option<Row<'_>> {
        if !self.custom.names.is_empty()
            && let Some((from, to)) = str::from_utf8(name).ok().and_then(|name| self.custom.names.get_key_value(name))
        {
            return Some(custom_row(from, to, RowKind::Name));
        }
        self.choose(name)
    }

    /// The row for a header or for a folder above it, and the header's new name.
    pub fn header(&self, path: &str) -> Option<(Row<'_>, String)> {
        // CUDA 13 keeps libcu++, CUB and Thrust in this folder.
        let path = path.strip_prefix("cccl/").unwrap_or(path);
        self.header_named(path).or_else(|| {
            let found = self.header_named(&below_toolkit(path)?);
            found.filter(|(row, _)| row.library != "hip")
        })
    }

    fn header_named(&self, path: &str) -> Option<(Row<'_>, String)> {
        let folders = memchr::memrchr_iter(b'/', path.as_bytes()).map(|slash| &path[..=slash]);
        let marked = [&[index::HEADER as u8], path.as_bytes()].concat();
        std::iter::once(path).chain(folders).find_map(|key| {
            let custom = self.custom.headers.get_key_value(key).map(|(from, to)| custom_row(from, to, RowKind::Header));
            let row = custom.or_else(|| self.choose(&marked[..=key.len()]))?;
            let rest = if row.hip.ends_with('/') { &path[key.len()..] } else { "" };
            Some((row, [row.hip, rest].concat()))
        })
    }

    pub fn has_custom_name(&self, name: &[u8]) -> bool {
        !self.custom.names.is_empty() && str::from_utf8(name).is_ok_and(|name| self.custom.names.contains_key(name))
    }

    /// Whether `--map` names this header, which then wins even over a file of the project.
    pub fn has_custom_header(&self, path: &str) -> bool {
        self.custom.headers.contains_key(path)
    }

    /// The plain identifiers that start with `prefix`. One may come twice.
    pub fn names_from(&self, prefix: &str) -> impl Iterator<Item = &str> {
        let custom = self.custom.names.keys().map(String::as_str).filter(move |name| name.starts_with(prefix));
        row::keys_from(prefix).map(|name| name as &str).chain(custom).filter(|name| !name.contains(':'))
    }

    /// Of the rows that apply, the first for this ROCm; else the first, which does not exist in it.
    fn choose(&self, key: &[u8]) -> Option<Row<'static>> {
        let mut rows = row::with_key(key).filter(|row| match row.library {
            "torch" => self.target.torch.is_some(),
            "torch-v1" => self.target.torch == Some(TorchHipify::V1),
            "torch-v2" => self.target.torch == Some(TorchHipify::V2),
            _ => true,
        });
        let first = rows.next()?;
        Some(std::iter::once(first).chain(rows).find(|row| row.exists_in(self.target.rocm)).unwrap_or(first))
    }
}

/// Every compiled-in row, whatever the target.
pub fn all_rows() -> impl Iterator<Item = Row<'static>> {
    let mut keys: Vec<_> = row::keys_from("").collect();
    keys.dedup();
    keys.into_iter().flat_map(|key| row::with_key(key.as_bytes()))
}

/// Whether a library's table has this name, even if a compatibility header's row wins over it.
pub fn is_in_library(name: &str, library: &str) -> bool {
    row::with_key(name.as_bytes()).any(|row| row.library == library)
}

/// Whether some table gives `hip` for this name, even if a compatibility header's row wins over it.
pub fn is_renamed_to(name: &str, hip: &[u8]) -> bool {
    row::with_key(name.as_bytes()).any(|row| row.renames() && row.hip.as_bytes() == hip)
}

/// One name for all the HIP enumerators that have the same value.
pub fn canonical_enumerator(hip: &str) -> &str {
    let mut pairs = include_str!("../../mappings/equal.tsv").lines().filter_map(|line| line.split_once('\t'));
    pairs.find(|(name, _)| *name == hip).map_or(hip, |(_, canonical)| canonical)
}

/// What stands after `struct` or `enum` for a type of CUDA's, where HIP's name for it is no tag. It may be `void`.
pub fn tag(cuda: &str) -> Option<&'static str> {
    static TAGS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        include_str!("../../mappings/tags.tsv").lines().filter_map(|it| it.split_once('\t')).collect()
    });
    TAGS.get(cuda).copied()
}

/// The rest of a path that names a toolkit's include folder, as `/usr/local/cuda/include/cuda.h` does.
fn below_toolkit(path: &str) -> Option<String> {
    let path = path.contains("include").then(|| path.replace('\\', "/"))?;
    let (top, rest) = path.rsplit_once("/include/")?;
    let is_rooted = top.starts_with('/') || top.get(1..3) == Some(":/");
    let is_named_so = top.rsplit('/').next()?.trim_end_matches(|c: char| !c.is_alphabetic()) == "cuda";
    (is_rooted || is_named_so).then(|| rest.to_owned())
}

fn custom_row<'a>(cuda: &'a str, hip: &'a str, kind: RowKind) -> Row<'a> {
    // For a header, nothing means that the include goes.
    let is_blank = hip.is_empty() && kind == RowKind::Name;
    let (status, needs) = (if is_blank { Status::Blank } else { Status::Supported }, Needs::NONE);
    Row { cuda, hip, kind, status, since: None, removed: None, needs, library: "--map", proof: "unchecked", note: "" }
}
