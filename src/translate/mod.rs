//! One file's bytes to edits, includes and findings. Nothing here reads or writes a file.

mod accessors;
pub mod bounds;
mod conditions;
mod facts;
pub mod holding;
#[cfg(any(test, fuzzing))]
pub mod invariants;
mod liveness;
mod lockstep;
mod name;
mod overloading;
mod pass;
mod prologue;
mod registry;
mod resolver;
mod rules;
mod uniform;
mod vectors;

use std::cell::{OnceCell, RefCell};

pub use facts::{Edge, Facts, ProjectFacts, Relies, Width};
pub use liveness::Liveness;
use name::Name;
use pass::Pass;
pub use prologue::{Inherited, Native, Prologue};
use registry::{Phase, Registry, Rule};
use resolver::Included;
pub use resolver::{Catalogue, Cataloguer, Resolution, Resolver};
pub use rules::api::libraries::Library;
pub use rules::preprocessor::project_macros;
pub use vectors::VectorSigns;

use crate::config::{Settings, Target};
use crate::diagnostic::Finding;
use crate::edit::Edits;
use crate::error::Result;
use crate::lex::{Source, WordFilter};
use crate::mappings::Tables;
use crate::preprocess::{Arms, Compiler, Known, Macros, Predefined, stand_in};
pub use crate::role::Role;
use crate::syntax::{Lookup, Outline, Summary};

/// What all the files of a run share.
pub struct Context {
    pub tables: Tables,
    pub target: Target,
    /// Whether every place of a finding gets an excerpt, and not only the first.
    pub detailed: bool,
    predefined: Predefined,
    filter: WordFilter,
    registry: Registry,
}

impl Context {
    pub fn new(settings: &Settings) -> Result<Self> {
        let (tables, registry) = (Tables::load(settings)?, Registry::new());
        let mut filter = tables.filter();
        registry.words().for_each(|word| filter.insert(word));
        let predefined = Predefined::new(settings);
        Ok(Self { tables, target: settings.target, detailed: false, predefined, filter, registry })
    }

    /// The macros as they are before a file's first line.
    fn known(&self, role: Role) -> Known<'_> {
        Known::new(Compiler { predefined: &self.predefined, target: &self.target, tables: &self.tables, role })
    }
}

pub struct Input<'a> {
    /// After `encoding::narrowed`.
    pub bytes: &'a [u8],
    pub role: Role,
    /// The way from this file's translation to the compatibility headers. With none, they are pasted in.
    pub compat_folder: Option<&'a str>,
    pub project: ProjectFacts,
    /// The translation is made anew whenever a source changes, so it may rest on what the sources do not do.
    pub is_regenerated: bool,
}

/// A translation that lacks only what depends on the files that it includes.
pub struct Draft {
    pub facts: Facts,
    pub findings: Vec<Finding>,
    pub prologue: Prologue,
    pub edits: Edits,
}

pub fn analyse<R: Resolver>(context: &Context, input: &Input, resolver: R) -> (Draft, R) {
    let source = Source::new(input.bytes, &context.filter);
    let (arms, macros) = (Arms::of(&source, context.known(input.role)), Macros::of(&source));
    let (outline, resolver) = (Outline::of(&source, &macros), RefCell::new(resolver));
    let (direct, catalogue) = (OnceCell::new(), OnceCell::new());
    let headers = Included { context, source: &source, arms: &arms, resolver: &resolver, direct, catalogue };
    let mut pass = Pass::new(context, input, Lookup { outline: &outline, arms: &arms, headers: &headers }, &resolver);
    context.registry.apply(&mut pass);
    let draft = pass.finish();
    (draft, resolver.into_inner())
}

/// What a header declares for the files that include it.
pub fn summarize(context: &Context, bytes: &[u8]) -> Summary {
    let source = Source::new(bytes, &WordFilter::default());
    let (arms, macros) = (Arms::of(&source, context.known(Role::Header)), Macros::of(&source));
    Summary::of(&Outline::of(&source, &macros), &arms)
}

/// What becomes of a word that a rule handles, and not a table.
pub fn explain(word: &str) -> Option<&'static str> {
    Some(match word {
        _ if stand_in(word.as_bytes(), false).is_some() => {
            "gets a stand-in, so that guards choose as they would for --cuda-arch and --cuda-version"
        }
        "warpSize" => "is 32, in kernels and in the device's properties, unless the unit has native warps (--warp)",
        "__launch_bounds__" => {
            "keeps its name, but a second argument is converted from blocks to wavefronts; see docs/registers.md"
        }
        "asm" | "__asm" | "__asm__" => "is translated instruction by instruction where it holds PTX; see docs/ptx.md",
        _ => return None,
    })
}
