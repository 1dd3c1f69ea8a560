//! The order in which places are tried.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use super::{Rocm, entries, newest_first};
use crate::error::{Error, Result};
use crate::host;

/// What led to a place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Flag,
    Variable(&'static str),
    Wheel,
    Path,
    Usual,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Flag => "--rocm-path",
            Self::Variable(name) => name,
            Self::Wheel => "AMD's Python wheels",
            Self::Path => "PATH",
            Self::Usual => "the usual folders",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tried {
    pub source: Source,
    /// `None` when the source offered no place, as an unset variable does.
    pub place: Option<PathBuf>,
}

#[derive(Debug, Clone, Default)]
pub struct Search {
    pub rocm: Option<Rocm>,
    /// Every place tried, in order. If ROCm was found, the last led to it.
    pub tried: Vec<Tried>,
}

impl Search {
    /// The ROCm, or an error that lists every place tried.
    pub fn required(&self) -> Result<&Rocm> {
        self.rocm.as_ref().ok_or_else(|| {
            let places: String = self.tried.iter().map(|tried| format!("\n  {tried}")).collect();
            Error::new(format!("cannot find ROCm; tried{places}"), "install ROCm, or name its folder with --rocm-path")
        })
    }

    /// Tries `places` in turn, and says whether `look` found ROCm at one.
    fn visit(
        &mut self,
        source: Source,
        places: impl IntoIterator<Item = PathBuf>,
        look: impl Fn(&Path) -> Option<Rocm>,
    ) -> bool {
        let before = self.tried.len();
        for place in places {
            if self.tried[before..].iter().any(|tried| tried.place.as_ref() == Some(&place)) {
                continue;
            }
            self.rocm = look(&place);
            self.tried.push(Tried { source, place: Some(place) });
            if self.rocm.is_some() {
                return true;
            }
        }
        if self.tried.len() == before {
            self.tried.push(Tried { source, place: None });
        }
        false
    }
}

impl fmt::Display for Tried {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.place, self.source) {
            (Some(place), source) => write!(f, "{source}: {}", place.display()),
            (None, Source::Wheel) => write!(f, "{}: no Python environment", self.source),
            (None, Source::Usual) => write!(f, "{}: none", self.source),
            (None, source) => write!(f, "{source}: not set"),
        }
    }
}

type Variables = Box<dyn Fn(&str) -> Option<OsString>>;

/// All that the search knows besides the disk, so that tests can stand in for any machine.
pub(super) struct Machine {
    var: Variables,
    /// This program, which pip installs into the same environment as AMD's wheels.
    program: fn() -> Option<PathBuf>,
    /// Where Linux's usual folders start. Windows has none.
    root: Option<PathBuf>,
}

impl Machine {
    pub(super) fn this() -> Self {
        let root = cfg!(unix).then(|| "/".into());
        Self { var: Box::new(host::var), program: || std::env::current_exe().ok(), root }
    }

    pub(super) fn find(&self, explicit: Option<&Path>) -> Result<Search> {
        let mut search = Search::default();
        if let Some(folder) = explicit {
            if search.visit(Source::Flag, [folder.to_owned()], named) {
                return Ok(search);
            }
            let cause = if folder.is_dir() { "holds no HIP headers, compiler or runtime" } else { "is not a folder" };
            return Err(Error::new(
                format!("--rocm-path {} {cause}", folder.display()),
                "name the folder that holds ROCm's bin, include and lib, such as /opt/rocm",
            ));
        }
        let _found = ["ROCM_PATH", "ROCM_HOME", "HIP_PATH"]
            .into_iter()
            .any(|name| search.visit(Source::Variable(name), self.folder(name), named))
            || search.visit(Source::Wheel, self.site_packages(), wheel)
            || search.visit(Source::Path, self.folders("PATH"), beside_compiler)
            || search.visit(Source::Usual, self.usual(), Rocm::at);
        Ok(search)
    }

    fn folder(&self, name: &str) -> Option<PathBuf> {
        (self.var)(name).map(PathBuf::from)
    }

    fn folders(&self, name: &str) -> Vec<PathBuf> {
        let list = (self.var)(name).unwrap_or_default();
        std::env::split_paths(&list).filter(|folder| !folder.as_os_str().is_empty()).collect()
    }

    /// Where AMD's wheels may be installed. Asking Python would take fifty times as long as a small translation.
    fn site_packages(&self) -> impl Iterator<Item = PathBuf> {
        let has_sdk =
            |scripts: &Path| scripts.join(if self.root.is_some() { "rocm-sdk" } else { "rocm-sdk.exe" }).exists();
        let own = (self.program)().and_then(|program| Some(program.parent()?.to_owned()));
        let own = own.filter(|scripts| scripts.with_file_name("pyvenv.cfg").exists() || has_sdk(scripts));
        let scripts = own.into_iter().chain(self.folders("PATH").into_iter().filter(move |scripts| has_sdk(scripts)));
        let prefixes = self.folder("VIRTUAL_ENV").into_iter().chain(scripts.filter_map(|at| Some(at.parent()?.into())));
        self.folders("PYTHONPATH").into_iter().chain(prefixes.flat_map(|prefix| {
            let pythons = entries(&prefix.join("lib"), |name| name.starts_with("python3"));
            let unix = pythons.into_iter().rev().flat_map(|at| [at.join("site-packages"), at.join("dist-packages")]);
            let windows = [prefix.join("Lib").join("site-packages"), prefix.join("site-packages")];
            unix.chain(windows).filter(|site| site.is_dir())
        }))
    }

    fn usual(&self) -> Vec<PathBuf> {
        let mut places = Vec::new();
        if let Some(root) = &self.root {
            places.extend([root.join("opt/rocm"), root.join("opt/rocm/core")]);
            places.extend(newest_first(&root.join("opt/rocm"), "core-"));
            places.extend(newest_first(&root.join("opt"), "rocm-"));
            places.extend([root.join("usr/local"), root.join("usr")]);
        }
        if let Some(programs) = self.folder("ProgramFiles") {
            let sdks = programs.join("AMD").join("ROCm");
            let versions = newest_first(&sdks, "");
            places.extend(if versions.is_empty() { vec![sdks] } else { versions });
        }
        places
    }
}

/// A folder that the user named. Before ROCm 6, HIP_PATH was the root's `hip` folder, and scripts still set it so.
fn named(folder: &Path) -> Option<Rocm> {
    folder.parent().filter(|_| folder.ends_with("hip")).and_then(Rocm::at).or_else(|| Rocm::at(folder))
}

/// The development package holds everything, once `rocm-sdk init` has unpacked it.
fn wheel(site: &Path) -> Option<Rocm> {
    Rocm::at(&site.join("_rocm_sdk_devel")).or_else(|| Rocm::at(&site.join("_rocm_sdk_core")))
}

/// The ROCm whose compiler is in this folder of PATH, or is linked from it as in `/usr/bin`.
fn beside_compiler(folder: &Path) -> Option<Rocm> {
    let names = ["amdclang++", "hipcc", "hipcc.exe"].map(|name| folder.join(name));
    names.iter().filter(|program| program.is_file()).find_map(|program| {
        let target = dunce::canonicalize(program).ok()?;
        // The deepest compiler is ROOT/lib64/rocm/llvm/bin/NAME. A launcher script has a `bin` but no headers near it.
        let roots = target.ancestors().skip(2).take(4).chain(folder.parent());
        roots.filter(|root| root.join("include/hip").is_dir()).find_map(Rocm::at)
    })
}

#[cfg(test)]
#[path = "tests.rs"]
mod tests;
