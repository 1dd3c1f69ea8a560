//! What a rule is given, and how it hands in edits and findings.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Draft, Facts, Input, Name, Prologue, Resolver, Role, Rule};
use crate::diagnostic::{Code, Detail, Finding, Locator};
use crate::edit::Edits;
use crate::lex::{Source, Token};
use crate::mappings::Needs;
use crate::preprocess::{Arms, Macros, Orders};
use crate::syntax::{Lookup, Outline, Unknown};

pub struct Pass<'a> {
    pub context: &'a Context,
    pub input: &'a Input<'a>,
    pub source: &'a Source<'a>,
    pub arms: &'a Arms,
    pub macros: &'a Macros<'a>,
    pub orders: Orders,
    pub outline: &'a Outline<'a>,
    pub lookup: Lookup<'a>,
    pub resolver: &'a RefCell<dyn Resolver + 'a>,
    /// The names that the tables have, in order.
    pub names: Vec<Name<'a>>,
    /// The file's `#include`s, from the second phase on.
    pub includes: Vec<Inclusion<'a>>,
    pub edits: Edits,
    pub facts: Facts,
    pub prologue: Prologue,
    /// Each occurrence, and its finding's index.
    pub occurrences: Vec<(Range<usize>, usize)>,
    pub findings: Vec<Finding>,
    /// By a hash of code and subject, which spares each repeat an allocation.
    known: FxHashMap<u64, usize>,
    /// The starts of the words that the tables have no say about.
    kept: FxHashSet<usize>,
    rule: Option<&'static Rule>,
}

pub struct Inclusion<'a> {
    /// Where the directive starts.
    pub at: usize,
    /// The header's name, without its delimiters.
    pub range: Range<usize>,
    pub path: Cow<'a, str>,
    /// HIP's name for it, if the tables have one.
    pub hip: Option<String>,
    pub is_own: bool,
    /// As in [`super::Edge`].
    pub late: bool,
}

impl Inclusion<'_> {
    /// The header that the translation includes, unless it is the project's.
    pub fn foreign(&self) -> Option<&str> {
        (!self.is_own).then(|| self.hip.as_deref().unwrap_or(&self.path))
    }
}

/// A finding's message, the way out, and its detail.
pub struct Description(String, String, Detail);

impl From<(String, String)> for Description {
    fn from((message, help): (String, String)) -> Self {
        Self(message, help, Detail::None)
    }
}

impl From<(String, String, Detail)> for Description {
    fn from((message, help, detail): (String, String, Detail)) -> Self {
        Self(message, help, detail)
    }
}

impl<'a> Pass<'a> {
    pub fn new(
        context: &'a Context,
        input: &'a Input<'a>,
        lookup: Lookup<'a>,
        resolver: &'a RefCell<dyn Resolver + 'a>,
    ) -> Self {
        let Lookup { outline, arms, .. } = lookup;
        Self {
            context,
            input,
            source: outline.source,
            arms,
            macros: outline.macros,
            orders: Orders::of(outline.source),
            outline,
            lookup,
            resolver,
            names: Vec::new(),
            includes: Vec::new(),
            edits: Edits::default(),
            facts: Facts::default(),
            prologue: Prologue::default(),
            occurrences: Vec::new(),
            findings: Vec::new(),
            known: FxHashMap::default(),
            kept: FxHashSet::default(),
            rule: None,
        }
    }

    pub fn start(&mut self, rule: &'static Rule) {
        self.rule = Some(rule);
        self.source.budget.renew();
    }

    /// Does a rule's work at one place. If the budget does not cover it, it is undone, and the place is reported.
    pub fn attempt(&mut self, place: Range<usize>, work: impl FnOnce(&mut Self)) {
        let (source, edits, occurrences) = (self.source, self.edits.mark(), self.occurrences.len());
        let is_covered = source.budget.covers(|| work(self));
        let overlaps = self.edits.has_refused_since(edits);
        debug_assert!(!overlaps, "an edit of {:?} at {place:?} overlaps another", self.rule.map(|rule| rule.name));
        if overlaps || !is_covered {
            self.edits.undo_since(edits);
            self.occurrences.truncate(occurrences);
            self.undecided(place, Unknown::TooCostly);
        }
    }

    /// Attempts the work at each word that is still there.
    pub fn each(&mut self, words: &[Token], mut work: impl FnMut(&mut Self, Token)) {
        for &word in words {
            if self.edits.is_free(word.range()) {
                self.attempt(word.range(), |pass| work(pass, word));
            }
        }
    }

    /// Attempts the work at each of the tables' names that `is_wanted`, but for those that a rule has kept.
    pub fn each_name(&mut self, is_wanted: impl Fn(&Name) -> bool, mut work: impl FnMut(&mut Self, Name<'a>)) {
        for number in 0..self.names.len() {
            if is_wanted(&self.names[number]) && !self.kept.contains(&self.names[number].first.start) {
                let name = self.names[number];
                self.attempt(name.range(), |pass| work(pass, name));
            }
        }
    }

    /// Whether the code at `at` was written for HIP, and so already has HIP's meaning.
    pub fn is_hip_code(&self, at: usize) -> bool {
        self.input.role == Role::Hip || self.arms.is_rocm_only(at)
    }

    /// Whether the code at `at` is CUDA that HIP may compile.
    pub fn is_live_cuda(&self, at: usize) -> bool {
        self.arms.is_live(at) && !self.is_hip_code(at)
    }

    pub fn may_have_device_code(&self) -> bool {
        self.input.role == Role::Cuda || self.outline.mentions_device()
    }

    /// The header is included even for an arm that looks dead, because the build may define other macros.
    pub fn need(&mut self, at: usize, needs: impl Into<Needs>) {
        let needs = needs.into();
        if !needs.is_empty() && !self.arms.is_disabled(at) {
            self.facts.needs |= needs;
        }
    }

    /// The tables then neither rename this word nor report it.
    pub fn keep(&mut self, word: Token) {
        self.kept.insert(word.start);
    }

    /// Replaces a word with a name that these headers supply.
    pub fn replace_with(&mut self, word: Token, text: &'static str, needs: impl Into<Needs>) {
        self.keep(word);
        self.edits.replace(word.range(), text);
        self.need(word.start, needs);
    }

    /// Records a finding if HIP may compile that place. The first place of a code and a subject describes it.
    pub fn report<D: Into<Description>>(
        &mut self,
        code: Code,
        range: Range<usize>,
        subject: &str,
        describe: impl FnOnce() -> D,
    ) {
        self.report_apart(code, range, (subject, subject), describe);
    }

    /// The same, but places share a finding only if they have the same `kind`.
    pub fn report_apart<D: Into<Description>>(
        &mut self,
        code: Code,
        range: Range<usize>,
        (subject, kind): (&str, &str),
        describe: impl FnOnce() -> D,
    ) {
        if !self.arms.is_live(range.start) {
            return;
        }
        let index = *self.known.entry(key(code, kind)).or_insert_with(|| {
            let Description(message, help, detail) = describe().into();
            self.findings.push(Finding { detail, ..Finding::new(code, subject, message, help) });
            self.findings.len() - 1
        });
        self.occurrences.push((range, index));
    }

    pub fn reported(&mut self, code: Code, subject: &str) -> Option<&mut Finding> {
        self.known.get(&key(code, subject)).map(|&index| &mut self.findings[index])
    }

    /// Reports that the rule leaves a place as it is, though it may need porting.
    pub fn undecided(&mut self, range: Range<usize>, unknown: Unknown) {
        let (name, task) = self.rule.map_or(("names", "look up this name"), |rule| (rule.name, rule.task));
        let (why, help) = match unknown {
            Unknown::TooCostly => ("the code around it is too long or too deeply nested", "split or simplify it"),
            Unknown::InMacro => ("that depends on where this macro is used", "look at the macro's uses"),
            Unknown::Undeclared => ("its declaration was not found", "pass the -I folder of the header that has it"),
            Unknown::Ambiguous => {
                ("that depends on the build or on a template's argument", "pass the build's -D flags")
            }
        };
        self.report(Code::Undecided, range, name, || {
            (format!("could not {task}: {why}"), format!("{help}, or port this place by hand"))
        });
    }

    pub fn finish(mut self) -> Draft {
        self.occurrences.sort_by_key(|(range, _)| range.start);
        let mut locator = Locator::new(self.source.bytes, self.source.start());
        for (range, index) in self.occurrences {
            let places = &mut self.findings[index].places;
            places.push(locator.place(range, self.context.detailed || places.is_empty()));
        }
        self.findings.retain(|finding| !finding.places.is_empty());
        self.findings.sort_by_key(|finding| (finding.places[0].line, finding.places[0].column));
        // These are kept for every file of a tree.
        self.facts.edges.shrink_to_fit();
        self.facts.project_macros.defined.shrink_to_fit();
        self.findings.iter_mut().for_each(|finding| finding.places.shrink_to_fit());
        self.findings.shrink_to_fit();
        Draft { facts: self.facts, findings: self.findings, prologue: self.prologue, edits: self.edits }
    }
}

fn key(code: Code, subject: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(subject.as_bytes(), code as u64)
}
