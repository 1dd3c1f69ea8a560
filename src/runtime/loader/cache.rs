//! `/etc/ld.so.cache`, the index that `ldconfig` writes.

use std::path::PathBuf;

use bstr::ByteSlice;

/// Before glibc 2.32 a table in an older form comes first.
const MAGIC: &str = "glibc-ld.so.cache1.1";
const HEADER_SIZE: usize = 48;
const ENTRY_SIZE: usize = 24;

#[derive(Default)]
pub struct Cache(Vec<Entry>);

struct Entry {
    name: String,
    path: PathBuf,
    /// Built for certain CPUs only.
    is_tuned: bool,
}

impl Cache {
    /// The loader does without a cache that is missing or damaged.
    pub fn read() -> Self {
        std::fs::read("/etc/ld.so.cache").ok().and_then(|bytes| Self::parse(&bytes)).unwrap_or_default()
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let table = &bytes[bytes.find(MAGIC)?..];
        let number = |bytes: &[u8], at: usize| Some(u32::from_ne_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
        let string = |at: usize| table.get(at..)?.split_str("\0").next();
        let entries = table.get(HEADER_SIZE..)?.chunks_exact(ENTRY_SIZE).take(number(table, MAGIC.len())?);
        let entries = entries.map(|entry| {
            Some(Entry {
                name: string(number(entry, 4)?)?.to_str_lossy().into_owned(),
                path: string(number(entry, 8)?)?.to_path_lossy().into_owned(),
                is_tuned: entry[16..] != [0; 8],
            })
        });
        entries.collect::<Option<_>>().map(Self)
    }

    /// The files listed for `name`, best first. `levels` are the `glibc-hwcaps` folders that suit the CPU.
    pub fn paths(&self, name: &str, levels: &[&str]) -> Vec<PathBuf> {
        let rank = |entry: &Entry| match entry.path.parent() {
            Some(folder) if entry.is_tuned => levels.iter().position(|level| folder.ends_with(level)),
            _ => Some(levels.len()),
        };
        let named = self.0.iter().filter(|entry| entry.name == name);
        let mut ranked: Vec<_> = named.filter_map(|entry| Some((rank(entry)?, entry.path.clone()))).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, path)| path).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tuned_build_wins_only_on_its_cpu() {
        let strings = b"/l/a.so\0/l/glibc-hwcaps/x86-64-v3/a.so\0";
        let start = (HEADER_SIZE + 2 * ENTRY_SIZE) as u32;
        let numbers =
            [&[2, 0, 0, 0, 0, 0, 0][..], &[0, start + 3, start, 0, 0, 0], &[0, start + 3, start + 8, 0, 0, 1]];
        let numbers: Vec<u8> = numbers.concat().into_iter().flat_map(u32::to_ne_bytes).collect();
        let bytes = [b"ld.so-1.7.0\0", MAGIC.as_bytes(), &numbers, strings].concat();
        let cache = Cache::parse(&bytes).unwrap();
        assert_eq!(cache.paths("a.so", &[]), [PathBuf::from("/l/a.so")]);
        assert_eq!(cache.paths("a.so", &["x86-64-v3"])[0], PathBuf::from("/l/glibc-hwcaps/x86-64-v3/a.so"));
        assert!(Cache::parse(&bytes[..90]).is_none());
    }
}
