//! A loaded library, and what became of each name that it asked for.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Serialize;

use super::disk::FileId;
use crate::runtime::binary::Binary;
use crate::runtime::search_path::System;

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
    /// An index into the process's libraries.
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
    pub(super) names: Vec<String>,
}

impl Library {
    pub fn folder(&self) -> &Path {
        self.place.path.parent().unwrap_or(Path::new("."))
    }
}
