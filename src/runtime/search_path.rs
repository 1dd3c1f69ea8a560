//! The variable that lists a loader's folders: LD_LIBRARY_PATH, or PATH on Windows.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};
use rustc_hash::FxHashSet;

use super::identity::Identity;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum System {
    Linux,
    Windows,
}

/// What makes two entries the same.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Folder(Identity),
    Spelling(Vec<u8>),
}

impl System {
    pub const HOST: Self = if cfg!(windows) { Self::Windows } else { Self::Linux };

    pub fn variable(self) -> &'static str {
        match self {
            Self::Linux => "LD_LIBRARY_PATH",
            Self::Windows => "PATH",
        }
    }

    /// The entries as they are spelled. glibc ends one at a semicolon too, and Windows allows quotes around one.
    pub fn split(self, list: &[u8]) -> Vec<&[u8]> {
        let mut quoted = false;
        let ends_entry = |&byte: &u8| {
            quoted ^= byte == b'"';
            match self {
                Self::Linux => byte == b':' || byte == b';',
                Self::Windows => byte == b';' && !quoted,
            }
        };
        if list.is_empty() { Vec::new() } else { list.split(ends_entry).collect() }
    }

    /// `list` with `folders` in front and without duplicates.
    pub fn put_first(self, folders: &[PathBuf], list: &OsStr) -> Result<OsString> {
        let ours = folders.iter().map(|folder| self.entry(folder)).collect::<Result<Vec<_>>>()?;
        let list = Vec::from_os_str_lossy(list);
        let mut seen = FxHashSet::default();
        let entries = ours.iter().map(Vec::as_slice).chain(self.split(&list));
        let kept = entries.filter(|entry| seen.insert(self.key(entry)));
        Ok(bstr::join(if self == Self::Linux { ":" } else { ";" }, kept).into_os_string_lossy())
    }

    fn entry(self, folder: &Path) -> Result<Vec<u8>> {
        let name = Vec::from_path_lossy(folder).into_owned();
        match self {
            _ if self.split(&name).len() == 1 => Ok(name),
            Self::Windows => Ok([b"\"", name.as_slice(), b"\""].concat()),
            Self::Linux => Err(Error::new(
                format!("LD_LIBRARY_PATH cannot hold {}: `:` and `;` end an entry", folder.display()),
                "rename that folder",
            )),
        }
    }

    fn key(self, entry: &[u8]) -> Key {
        let entry = if self == Self::Windows { entry.replace("\"", "") } else { entry.to_vec() };
        // A relative entry names another folder after each `cd`, so no absolute one stands for it.
        let path = entry.to_path_lossy();
        if let Some(folder) = Some(path).filter(|path| path.is_absolute()).and_then(|path| Identity::of(&path)) {
            return Key::Folder(folder);
        }
        let entry = if self == Self::Windows { entry.replace("\\", "/").to_lowercase() } else { entry };
        let root: &[u8] = if self == Self::Windows && entry.starts_with(b"//") { b"//" } else { b"/" };
        let names = bstr::join("/", entry.split_str("/").filter(|name| !matches!(*name, b"" | b".")));
        Key::Spelling([if entry.starts_with(b"/") { root } else { b"" }, &names].concat())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn first(system: System, folder: &str, list: &str) -> String {
        system.put_first(&[folder.into()], list.as_ref()).unwrap().into_string().unwrap()
    }

    #[test]
    fn an_empty_entry_is_kept_but_never_added() {
        assert_eq!(first(System::Linux, "/none/r", ""), "/none/r");
        assert_eq!(first(System::Linux, "/none/r", "/none/a::.:/none/b:"), "/none/r:/none/a::/none/b");
    }

    #[test]
    fn a_way_through_a_missing_folder_leads_nowhere() {
        assert_eq!(first(System::Linux, "/none/r", "/none/x/../a;/none/a"), "/none/r:/none/x/../a:/none/a");
    }

    #[test]
    fn windows_ignores_case_slashes_and_quotes() {
        let list = r#"Q:\Tools;"Q:\a;b";q:/rocm/BIN/;"q:\tools\";\\host\x;\host\x"#;
        assert_eq!(first(System::Windows, r"Q:\ROCm\bin", list), r#"Q:\ROCm\bin;Q:\Tools;"Q:\a;b";\\host\x;\host\x"#);
        assert_eq!(first(System::Windows, r"Q:\a;b", r#""q:\A;B""#), r#""Q:\a;b""#);
    }

    #[test]
    fn a_folder_that_the_list_cannot_hold_is_an_error() {
        assert!(System::Linux.put_first(&["/a:b".into()], "".as_ref()).unwrap_err().message.contains("/a:b"));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::with_cases(128) })]

        #[test]
        fn order_duplicates_and_idempotence(picks in prop::collection::vec((0..5_usize, 0..4_usize), 0..12)) {
            let root = tempfile::tempdir().unwrap();
            let folder = |number: usize| root.path().join(number.to_string());
            (0..5).for_each(|number| std::fs::create_dir(folder(number)).unwrap());
            let spell = |&(number, way): &(usize, usize)| {
                format!("{}{}", folder(number).display(), ["", "/", "/.", &format!("/../{number}")][way])
            };
            let mut expected = vec![(0, 0)];
            for pick in &picks {
                if expected.iter().all(|kept| kept.0 != pick.0) {
                    expected.push(*pick);
                }
            }
            let list = |picks: &[(usize, usize)]| std::env::join_paths(picks.iter().map(spell)).unwrap();
            let once = System::HOST.put_first(&[folder(0)], &list(&picks)).unwrap();
            prop_assert_eq!(&once, &list(&expected));
            prop_assert_eq!(System::HOST.put_first(&[folder(0)], &once).unwrap(), once);
        }
    }
}
