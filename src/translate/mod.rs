//! One file's bytes to edits, includes and findings. Nothing here reads or writes a file.

mod arms;
#[cfg(any(test, fuzzing))]
pub mod invariants;
mod pass;
mod prologue;
mod rules;

use std::path::Path;

use arms::{Arms, Predefined};
pub use arms::{Reach, State};
use pass::Pass;
pub use prologue::{Inherited, Native, Prologue};
pub use rules::{LIBRARIES, Library, Relies, explain, features};
use rustc_hash::FxHashMap;

use crate::config::{Settings, Target};
use crate::diagnostic::{Finding, Place};
use crate::edit::Edits;
use crate::error::Result;
use crate::lex::{Source, WordFilter};
use crate::mappings::{Needs, Tables};

/// What all the files of a run share.
pub struct Context {
    pub tables: Tables,
    pub target: Target,
    /// Whether every place of a finding gets an excerpt, and not only the first.
    pub detailed: bool,
    predefined: Predefined,
    filter: WordFilter,
    rules: FxHashMap<&'static [u8], rules::WordRule>,
}

impl Context {
    pub fn new(settings: &Settings) -> Result<Self> {
        let tables = Tables::load(settings)?;
        let rules: FxHashMap<_, _> = rules::by_word().collect();
        let mut filter = tables.filter();
        rules.keys().for_each(|word| filter.insert(word));
        Ok(Self {
            tables,
            target: settings.target,
            detailed: false,
            predefined: Predefined::new(settings),
            filter,
            rules,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Role {
    /// A unit for nvcc.
    Cuda,
    /// A unit that is HIP already.
    Hip,
    /// A unit for the host compiler.
    Host,
    Header,
}

impl Role {
    /// `None` for a name that is not of the C family.
    pub fn of(name: impl AsRef<Path>) -> Option<Self> {
        let name = name.as_ref().as_os_str().as_encoded_bytes();
        let extension = &name[name.iter().rposition(|&byte| byte == b'.').filter(|&dot| dot > 0)? + 1..];
        let mut lower = [0; 5];
        let lower = lower.get_mut(..extension.len())?;
        lower.iter_mut().zip(extension).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
        Some(match str::from_utf8(lower).ok()? {
            "cu" => Self::Cuda,
            "hip" => Self::Hip,
            "c" | "cc" | "cpp" | "cxx" | "c++" => Self::Host,
            "h" | "hh" | "hpp" | "hxx" | "h++" | "cuh" | "inl" | "inc" | "ipp" | "tpp" | "txx" | "tcc" | "cuhpp" => {
                Self::Header
            }
            _ => return None,
        })
    }
}

pub struct Input<'a> {
    /// After `encoding::narrowed`.
    pub bytes: &'a [u8],
    pub role: Role,
    /// The way from this file's twin to the compatibility headers. With none, they are pasted in.
    pub compat_folder: Option<&'a str>,
    /// Whether the project tells `CUresult` from `cudaError_t`, which are one type in HIP.
    pub distinct_results: bool,
}

/// An `#include` or a `__has_include`.
pub struct Include<'a> {
    pub name: &'a str,
    pub quoted: bool,
    /// `#include_next`.
    pub next: bool,
}

pub enum Resolution {
    /// The project's own file. `spelling` names its twin where the include as written would not.
    Own {
        file: usize,
        spelling: Option<String>,
    },
    /// It lies in a system, CUDA, ROCm or torch folder.
    Foreign,
    Unknown,
}

/// Finds what one file includes.
pub trait Resolver {
    fn resolve(&mut self, include: &Include) -> Resolution;
    /// A folder of the project in which `name` would be found.
    fn folder_holding(&self, name: &str) -> Option<String>;
}

/// A live include of one of the project's files.
#[derive(Debug, Clone)]
pub struct Edge {
    /// As the resolver numbered it.
    pub file: usize,
    /// The offset of the directive.
    pub at: usize,
    /// Code or a macro comes before it, so the included file cannot safely bring in headers of ours.
    pub late: bool,
    /// As in [`Width`].
    pub switches: Vec<String>,
}

/// Evidence that the code picks its own warp width for ROCm.
#[derive(Debug, Clone)]
pub struct Width {
    pub why: String,
    pub place: Place,
    /// A comment on its line asks not to be told.
    pub is_silenced: bool,
    /// If there are any, it only holds when one of these macros is defined.
    pub switches: Vec<String>,
}

/// What other files need to know of this one.
#[derive(Debug, Default)]
pub struct Facts {
    pub needs: Needs,
    /// The compatibility headers that it included before this translation.
    pub supplied: Needs,
    /// Those that its includes name now, in the place of one of CUDA's or from before.
    pub named: Needs,
    pub relies: Relies,
    pub edges: Vec<Edge>,
    /// The files that it includes where HIP does not look.
    pub dead_includes: Vec<usize>,
    pub width: Option<Width>,
    pub defined_switches: Vec<String>,
    /// Names that HIP lacks and that it declares itself.
    pub declared: Vec<String>,
    pub features: features::Features,
    pub uses_driver_results: bool,
    /// Functions and templates that take a result, and whether it is the driver's.
    pub result_takers: Vec<(String, bool)>,
}

/// A translation that lacks only what depends on the files that it includes.
pub struct Draft {
    pub facts: Facts,
    pub findings: Vec<Finding>,
    pub prologue: Prologue,
    pub edits: Edits,
}

pub fn analyse(context: &Context, input: &Input, resolver: &mut dyn Resolver) -> Draft {
    let source = Source::new(input.bytes, &context.filter);
    let arms = Arms::of(&source, context, input.role);
    let mut pass = Pass::new(context, input, &source, &arms, resolver);
    rules::apply(&mut pass);
    pass.finish()
}

/// Whether some function or template is defined for both kinds of result.
pub fn tells_results_apart<'a>(takers: impl Iterator<Item = &'a (String, bool)>) -> bool {
    let mut seen = FxHashMap::default();
    takers.into_iter().any(|(name, driver)| *seen.entry(name).or_insert(driver) != driver)
}
