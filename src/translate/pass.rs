//! The state that the rules share while they go over one file.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::arms::Arms;
use super::{Context, Draft, Facts, Input, Prologue, Resolver, Role, rules};
use crate::diagnostic::{Code, Finding, Locator};
use crate::edit::Edits;
use crate::lex::{Source, Token};
use crate::mappings::Needs;

pub struct Pass<'a> {
    pub context: &'a Context,
    pub input: &'a Input<'a>,
    pub source: &'a Source<'a>,
    pub arms: &'a Arms,
    pub resolver: &'a mut dyn Resolver,
    pub edits: Edits,
    pub facts: Facts,
    pub prologue: Prologue,
    pub memory: rules::Memory<'a>,
    /// A rule has dealt with the words before this offset.
    pub done: usize,
    /// Each occurrence, and its finding's index.
    pub occurrences: Vec<(Range<usize>, usize)>,
    pub findings: Vec<Finding>,
    /// By a hash of code and subject, which spares each repeat an allocation.
    known: FxHashMap<u64, usize>,
    off: Vec<Range<usize>>,
}

impl<'a> Pass<'a> {
    pub fn new(
        context: &'a Context,
        input: &'a Input<'a>,
        source: &'a Source<'a>,
        arms: &'a Arms,
        resolver: &'a mut dyn Resolver,
    ) -> Self {
        Self {
            context,
            input,
            source,
            arms,
            resolver,
            edits: Edits::default(),
            facts: Facts::default(),
            prologue: Prologue::default(),
            memory: rules::Memory::default(),
            done: 0,
            occurrences: Vec::new(),
            findings: Vec::new(),
            known: FxHashMap::default(),
            off: switched_off(source),
        }
    }

    /// Whether `at` lies between `// hipify-rs: off` and `// hipify-rs: on`.
    pub fn is_off(&self, at: usize) -> bool {
        self.off.get(self.off.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at)
    }

    /// Whether the code at `at` was written for HIP, and so already has HIP's meaning.
    pub fn is_hip_code(&self, at: usize) -> bool {
        self.input.role == Role::Hip || self.arms.is_rocm_only(at)
    }

    /// The header is included even for an arm that looks dead, because the build may define other macros.
    pub fn need(&mut self, at: usize, needs: Needs) {
        if !needs.is_empty() && !self.arms.is_disabled(at) {
            self.facts.needs |= needs;
        }
    }

    /// Replaces a word with a name that `header` supplies.
    pub fn replace_with(&mut self, word: Token, text: &'static str, header: &str) {
        self.edits.replace(word.range(), text);
        self.need(word.start, Needs::named(header));
    }

    /// Records a finding if HIP may compile that place. `describe` gives the message and the way out.
    pub fn report(
        &mut self,
        code: Code,
        range: Range<usize>,
        subject: &str,
        describe: impl FnOnce() -> (String, String),
    ) {
        if !self.arms.is_live(range.start) {
            return;
        }
        let index = *self.known.entry(key(code, subject)).or_insert_with(|| {
            let (message, help) = describe();
            self.findings.push(Finding::new(code, subject, message, help));
            self.findings.len() - 1
        });
        self.occurrences.push((range, index));
    }

    pub fn reported(&mut self, code: Code, subject: &str) -> Option<&mut Finding> {
        self.known.get(&key(code, subject)).map(|&index| &mut self.findings[index])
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
        Draft { facts: self.facts, findings: self.findings, prologue: self.prologue, edits: self.edits }
    }
}

fn key(code: Code, subject: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(subject.as_bytes(), code as u64)
}

fn switched_off(source: &Source) -> Vec<Range<usize>> {
    let mut regions: Vec<Range<usize>> = Vec::new();
    let end = source.bytes.len();
    for comment in source.opaque.iter().filter(|range| range.len() >= 15 && source.bytes[range.start] == b'/') {
        let text = source.bytes[comment.start + 2..comment.end].trim_ascii_start();
        let Some(order) = text.strip_prefix(b"hipify-rs:").map(<[u8]>::trim_ascii_start) else { continue };
        match (&order[..crate::lex::word_end(order, 0)], regions.last_mut().filter(|last| last.end == end)) {
            (b"off", None) => regions.push(comment.start..end),
            (b"on", Some(open)) => open.end = comment.start,
            _ => {}
        }
    }
    regions
}
