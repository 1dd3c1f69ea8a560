//! The steps of a build, and the files that tell other tools of them.

pub mod builder;
pub mod cmake;
pub mod files;
mod json;
pub mod ninja;

use std::collections::{BTreeMap, BTreeSet};

use super::command::Command;
use super::flags::{Flags, Language};
use super::spec::Kind;

/// Paths are as seen from OUT.
pub struct Unit {
    /// The user's file. The constructor of `--preload` has none.
    pub source: Option<String>,
    /// What is compiled.
    pub file: String,
    pub object: String,
    pub language: Language,
    pub command: Command,
}

pub struct Linked {
    pub output: String,
    pub kind: Kind,
    pub command: Command,
    /// What it reads besides the target's objects.
    pub inputs: Vec<String>,
    pub flags: Flags,
}

pub struct Target {
    pub units: Vec<Unit>,
    pub linked: Option<Linked>,
}

#[derive(Default)]
pub struct Graph {
    pub targets: Vec<Target>,
    /// Sources of our own, by their paths in OUT.
    pub generated: Vec<(String, String)>,
    /// Each option that had no effect, and why.
    pub dropped: BTreeMap<String, &'static str>,
    pub warnings: BTreeSet<String>,
}

impl Graph {
    /// Each compile and link, by its output.
    pub fn steps(&self) -> impl Iterator<Item = (&str, &Command)> {
        self.targets.iter().flat_map(|target| {
            let compiles = target.units.iter().map(|unit| (&unit.object[..], &unit.command));
            compiles.chain(target.linked.iter().map(|linked| (&linked.output[..], &linked.command)))
        })
    }
}
