//! Works out what a process would load, and from where, without loading anything.

mod cache;
mod disk;
mod glibc;
mod windows;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Serialize;

pub use self::disk::{Disk, FileId, file_name};
use super::binary::{Binary, Target};
use super::search_path::System;
use crate::host;

/// All that a loader knows besides the files.
pub struct Setting {
    pub library_path: OsString,
    /// What LD_PRELOAD and `/etc/ld.so.preload` name.
    pub forced: Vec<String>,
    pub cache: cache::Cache,
    /// The RPATH of the Python that imports a module.
    pub python_rpath: Vec<PathBuf>,
    pub path: Vec<PathBuf>,
    pub windows_folder: Option<PathBuf>,
    /// The folder of the `python.exe` that imports a `.pyd`.
    pub python_folder: Option<PathBuf>,
    /// Added with `os.add_dll_directory`.
    pub dll_directories: Vec<PathBuf>,
}

impl Setting {
    pub fn of_this_machine() -> Self {
        let variable = |name| host::var(name).unwrap_or_default();
        let listed = std::fs::read_to_string("/etc/ld.so.preload").unwrap_or_default();
        let forced = format!("{} {listed}", variable("LD_PRELOAD").display());
        Self {
            library_path: variable("LD_LIBRARY_PATH"),
            forced: forced.replace(':', " ").split_whitespace().map(str::to_owned).collect(),
            cache: cache::Cache::read(),
            path: std::env::split_paths(&variable("PATH")).filter(|folder| !folder.as_os_str().is_empty()).collect(),
            windows_folder: host::var("SystemRoot").map(PathBuf::from),
            python_rpath: Vec::new(),
            python_folder: None,
            dll_directories: Vec::new(),
        }
    }
}

/// What leads a loader to a place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Via {
    Name,
    Rpath,
    Variable,
    Runpath,
    Cache,
    System,
    Beside,
    Python,
    DllDirectory,
    WorkingFolder,
}

impl Via {
    pub fn describe(self, system: System) -> &'static str {
        match self {
            Self::Name => "by its path",
            Self::Rpath => "RPATH",
            Self::Variable => system.variable(),
            Self::Runpath => "RUNPATH",
            Self::Cache => "ld.so.cache",
            Self::System => "system folder",
            Self::Beside => "same folder",
            Self::Python if system == System::Linux => "Python's RPATH",
            Self::Python => "Python's folder",
            Self::DllDirectory => "DLL directory",
            Self::WorkingFolder => "working folder",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Place {
    pub path: PathBuf,
    pub via: Via,
}

/// A place that gave no library, and why not if there was a file.
#[derive(Debug, Clone)]
pub struct Attempt {
    pub place: Place,
    pub refusal: Option<String>,
}

/// When a library is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    Linked,
    Delayed,
    Preloaded,
    Plugin,
}

#[derive(Debug, Clone)]
pub enum Outcome {
    /// An index into [`Process::libraries`].
    Loaded(usize),
    /// Comes with Windows or with Python, which need not be on this machine.
    Provided(&'static str),
    Missing(Vec<Attempt>),
}

#[derive(Debug, Clone)]
pub struct Need {
    pub name: String,
    pub when: When,
    pub outcome: Outcome,
}

pub struct Library {
    /// As the loader spelled it, links and all: `$ORIGIN` is its folder.
    pub place: Place,
    pub id: FileId,
    pub binary: Rc<Binary>,
    pub needs: Vec<Need>,
    /// The first library to link to it. What is opened at run time has none, and so inherits no search path.
    pub parent: Option<usize>,
    /// Whether it is a plugin, or was first loaded for one.
    pub for_plugin: bool,
    /// The names that it answers to from now on.
    names: Vec<String>,
}

impl Library {
    pub fn folder(&self) -> &Path {
        self.place.path.parent().unwrap_or(Path::new("."))
    }
}

pub struct Process<'a> {
    pub disk: &'a Disk,
    pub setting: &'a Setting,
    pub target: Target,
    pub libraries: Vec<Library>,
    /// The file in question.
    pub root: usize,
}

impl<'a> Process<'a> {
    /// A process that loads each of `before`, and then the file at the absolute `path`.
    pub fn load(disk: &'a Disk, setting: &'a Setting, before: &[PathBuf], path: &Path) -> Option<Self> {
        let (id, Ok(binary)) = disk.open(path)? else { return None };
        let mut process = Self { disk, setting, target: binary.target, libraries: Vec::new(), root: 0 };
        if binary.target.system == System::Linux {
            process.start_glibc(&binary);
        }
        for path in before {
            process.open_path(path, false);
        }
        // The kernel tells a program its real place; a library has the one that it was opened by.
        let real = dunce::canonicalize(path).ok().filter(|_| binary.is_program && matches!(id, FileId::Real(_)));
        let first = process.libraries.len();
        let place = Place { path: real.unwrap_or_else(|| path.to_owned()), via: Via::Name };
        process.root = process.add(place, id, binary, None);
        process.complete(first);
        Some(process)
    }

    /// Has the root open a plugin: by its path if it has a folder in it, and else by a search for the name.
    pub fn open_plugin(&mut self, plugin: &Path) {
        let (first, name) = (self.libraries.len(), plugin.to_string_lossy());
        if plugin.is_absolute() {
            let outcome = self.open_path(plugin, true);
            self.libraries[self.root].needs.push(Need { name: file_name(plugin), when: When::Plugin, outcome });
        } else {
            self.request(self.root, &name, When::Plugin);
            self.complete(first);
        }
    }

    fn open_path(&mut self, path: &Path, for_plugin: bool) -> Outcome {
        let first = self.libraries.len();
        let outcome = self.try_places(vec![Place { path: path.to_owned(), via: Via::Name }], None);
        self.libraries[first..].iter_mut().for_each(|library| library.for_plugin = for_plugin);
        self.complete(first);
        outcome
    }

    /// Loads, breadth first, all that the libraries from `first` on link to. Then their constructors run.
    fn complete(&mut self, first: usize) {
        let mut next = first;
        while let Some(binary) = self.libraries.get(next).map(|library| library.binary.clone()) {
            if !self.is_part_of_windows(next) {
                binary.links.needed.iter().for_each(|name| self.request(next, name, When::Linked));
                binary.links.delayed.iter().for_each(|name| self.request(next, name, When::Delayed));
            }
            next += 1;
        }
        for index in (first..next).rev() {
            for name in &self.libraries[index].binary.clone().contents.preloads {
                let first = self.libraries.len();
                self.request(index, name, When::Preloaded);
                self.complete(first);
            }
        }
    }

    fn request(&mut self, asker: usize, name: &str, when: When) {
        let first = self.libraries.len();
        let outcome = self.loaded(name).map(Outcome::Loaded).unwrap_or_else(|| match self.target.system {
            System::Linux => self.try_places(self.glibc_places(asker, name), (when == When::Linked).then_some(asker)),
            System::Windows => self.find_dll(asker, name, when),
        });
        if let Outcome::Loaded(index) = outcome {
            self.libraries[index].names.push(name.to_owned());
        }
        let for_plugin = when == When::Plugin || self.libraries[asker].for_plugin;
        self.libraries[first..].iter_mut().for_each(|library| library.for_plugin = for_plugin);
        self.libraries[asker].needs.push(Need { name: name.to_owned(), when, outcome });
    }

    /// A name that is loaded already is never searched for.
    fn loaded(&self, name: &str) -> Option<usize> {
        self.libraries.iter().position(|library| match self.target.system {
            System::Linux => library.names.iter().any(|known| known == name),
            System::Windows => file_name(&library.place.path).eq_ignore_ascii_case(name),
        })
    }

    /// A file for another CPU is passed over, but a damaged one ends the search.
    fn try_places(&mut self, places: Vec<Place>, parent: Option<usize>) -> Outcome {
        let mut attempts = Vec::new();
        for place in places {
            match self.disk.open(&place.path) {
                None => attempts.push(Attempt { place, refusal: None }),
                Some((id, Ok(binary))) if binary.target == self.target => {
                    return Outcome::Loaded(self.add(place, id, binary, parent));
                }
                Some((_, Ok(other))) => {
                    attempts.push(Attempt { place, refusal: Some(format!("it is {}", other.target)) })
                }
                Some((_, Err(cause))) => {
                    attempts.push(Attempt { place, refusal: Some(format!("{}, which ends the search", cause.0)) });
                    break;
                }
            }
        }
        Outcome::Missing(attempts)
    }

    fn add(&mut self, mut place: Place, id: FileId, binary: Rc<Binary>, parent: Option<usize>) -> usize {
        self.libraries.iter().position(|library| library.id == id).unwrap_or_else(|| {
            place.path = std::path::absolute(&place.path).unwrap_or(place.path);
            let names = binary.links.soname.iter().cloned().collect();
            self.libraries.push(Library { place, id, binary, needs: Vec::new(), parent, for_plugin: false, names });
            self.libraries.len() - 1
        })
    }

    /// The libraries that `index` was loaded for, nearest first, after itself.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.libraries[index].parent)
    }

    /// The root and all that it needs, breadth first, each with the library that first asks for it.
    pub fn reached(&self) -> Vec<(usize, Option<usize>)> {
        let mut reached = vec![(self.root, None)];
        let mut next = 0;
        while let Some(&(asker, _)) = reached.get(next) {
            for need in &self.libraries[asker].needs {
                if let Outcome::Loaded(index) = need.outcome
                    && reached.iter().all(|&(known, _)| known != index)
                {
                    reached.push((index, Some(asker)));
                }
            }
            next += 1;
        }
        reached
    }

    /// Whether a usable library is at `path`.
    pub fn finds(&self, path: &Path) -> bool {
        matches!(self.disk.open(path), Some((_, Ok(binary))) if binary.target == self.target)
    }

    /// The library `name` in `folder`, if it is there.
    pub fn find_in(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let windows = self.target.system == System::Windows;
        Some(if windows { self.disk.ignoring_case(folder, name) } else { folder.join(name) })
            .filter(|it| self.finds(it))
    }

    /// Where `asker` would find `name` if it opened it itself.
    pub fn find_for(&self, asker: usize, name: &str) -> Option<PathBuf> {
        let places = match self.target.system {
            System::Linux => self.glibc_places(asker, name),
            System::Windows => self.windows_places(asker, name, When::Preloaded),
        };
        places.into_iter().map(|place| place.path).find(|path| self.finds(path))
    }
}
