//! The libraries and programs in a wheel, each at the place where pip would put it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::binary::{self, Binary, Unreadable};
use crate::error::{Error, IoContext, Result};

pub struct Wheel {
    pub path: PathBuf,
    /// The site-packages folder that it would go into.
    pub site: PathBuf,
    pub members: BTreeMap<PathBuf, Member>,
}

pub struct Member {
    pub name: String,
    pub binary: Rc<Binary>,
}

impl Wheel {
    pub fn read(path: &Path, site: &Path) -> Result<Self> {
        let damaged = |cause: &dyn std::fmt::Display| {
            let message = format!("cannot read {}: it is truncated or is no wheel ({cause})", path.display());
            Error::new(message, "download or build it again")
        };
        let file = io::BufReader::new(File::open(path).context("read", path)?);
        let mut archive = zip::ZipArchive::new(file).map_err(|cause| damaged(&cause))?;
        let mut members = BTreeMap::new();
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index).map_err(|cause| damaged(&cause))?;
            let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            let mut head = Vec::new();
            entry.by_ref().take(4).read_to_end(&mut head).map_err(|cause| damaged(&cause))?;
            let is_module = name.ends_with(".so") || name.ends_with(".pyd");
            if !binary::has_magic(&head) && !is_module {
                continue;
            }
            // A file without a name: no entry can choose where it lands, and none is left behind.
            let mut copy = tempfile::tempfile().context("make a temporary file for", path)?;
            io::copy(&mut head.as_slice().chain(entry), &mut copy).map_err(|cause| match cause.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Error::io("unpack", path, &cause),
                _ => damaged(&cause),
            })?;
            match binary::read(&copy) {
                Ok(binary) => drop(members.insert(installed(site, &name), Member { name, binary: binary.into() })),
                Err(cause) if is_library(&name) && is_damaged(&head, &cause) => {
                    return Err(unreadable(&format!("{}/{name}", path.display()), &cause));
                }
                // Object files, and data that only starts like a program.
                Err(_) => {}
            }
        }
        Ok(Self { path: path.to_owned(), site: site.to_owned(), members })
    }

    /// Where the entry `name` would be installed, if it is a library or a program.
    pub fn place_of(&self, name: &Path) -> Option<&PathBuf> {
        self.members.iter().find(|(_, member)| Path::new(&member.name).ends_with(name)).map(|(place, _)| place)
    }
}

pub fn unreadable(file: &str, cause: &Unreadable) -> Error {
    let help = "name a whole shared library, program or wheel; build or copy it again if it is damaged";
    Error::new(format!("cannot read {file}: {}", cause.0), help)
}

/// A wheel may hold GPU code or a linker script under a library's name.
fn is_damaged(head: &[u8], cause: &Unreadable) -> bool {
    cause.0 != binary::GPU_ONLY && (head.is_empty() || binary::has_magic(head) || !head.is_ascii())
}

fn is_library(name: &str) -> bool {
    [".so", ".pyd", ".dll"].iter().any(|suffix| name.ends_with(suffix)) || name.contains(".so.")
}

fn installed(site: &Path, name: &str) -> PathBuf {
    // `PREFIX/Lib/site-packages` on Windows, and `PREFIX/lib/python3.N/site-packages` elsewhere.
    let windows = site.ends_with("Lib/site-packages");
    let prefix = site.join(if windows { "../.." } else { "../../.." });
    path_clean::clean(match name.splitn(3, '/').collect::<Vec<_>>()[..] {
        [data, scheme, rest] if data.ends_with(".data") => match scheme {
            "scripts" => prefix.join(if windows { "Scripts" } else { "bin" }).join(rest),
            "data" => prefix.join(rest),
            _ => site.join(rest),
        },
        _ => site.join(name),
    })
}
