//! What decides whether a unit's compile gets to a place in one file: its directives, and the code that holds the place.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Context, Role};
use crate::diagnostic::Code;
use crate::lex::{Directive, Source, Token, WordFilter};
use crate::preprocess::{Arms, Compiled, Included, Macros, Outside, Script, Walk};
use crate::syntax::{Holder, Lookup, Outline, Space, Stage};

/// A macro, a template or a function, and how far a mention of it must get.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Use {
    pub name: Vec<u8>,
    pub is_macro: bool,
    pub stage: Stage,
}

#[derive(Debug, Clone)]
pub enum Hold {
    None,
    /// With the offset of the name in the definition that holds the place.
    Until(Use, usize),
    Unclear,
}

/// A finding's place, or a mention of what holds one.
#[derive(Debug, Clone)]
pub struct Site {
    pub arm: Option<usize>,
    pub stage: Stage,
    pub hold: Hold,
}

pub enum Mention {
    Use(Site),
    /// The arm and the offset of the name.
    Definition(Option<usize>, usize),
}

/// The names that a round of searches looks for.
pub struct Wanted<'a> {
    filter: WordFilter,
    by_name: FxHashMap<&'a [u8], Vec<&'a Use>>,
}

impl<'a> Wanted<'a> {
    pub fn new(uses: &'a [Use]) -> Self {
        let mut wanted = Self { filter: WordFilter::default(), by_name: FxHashMap::default() };
        for each in uses {
            wanted.filter.insert(&each.name);
            wanted.by_name.entry(&each.name).or_default().push(each);
        }
        wanted
    }
}

pub struct Holding<'a> {
    pub context: &'a Context,
    pub bytes: &'a [u8],
    pub role: Role,
}

impl Holding<'_> {
    /// The file's directives, and the site of each finding.
    pub fn read(
        &self,
        places: &[(Code, Range<usize>)],
        included: impl Fn(&Directive, Option<&str>) -> Included,
    ) -> (Script, Vec<Site>) {
        let source = Source::new(self.bytes, &WordFilter::default());
        self.look(&source, |lookup| {
            let name = |it: &Directive| {
                let range = it.header_name(source.bytes, it.body)?;
                str::from_utf8(&source.bytes[range.start + 1..range.end - 1]).ok()
            };
            let script = Script::of(&source, lookup.arms, |directive| included(directive, name(directive)));
            let site = |(code, range): &(Code, Range<usize>)| {
                site(lookup, range.start, || match code {
                    Code::UnportedPtx => Stage::Emitted,
                    Code::SharedMemory if is_array(lookup, range) => Stage::Emitted,
                    Code::MissingName if lookup.is_dependent_call(Token::word(range.clone())) => Stage::Instantiated,
                    // A launch from device code.
                    Code::MissingName if source.bytes[..range.end].ends_with(b"<") => Stage::Instantiated,
                    _ => Stage::Parsed,
                })
            };
            (script, places.iter().map(site).collect())
        })
    }

    pub fn mentions<'w>(&self, wanted: &Wanted<'w>) -> Vec<(&'w Use, Mention)> {
        let source = Source::new(self.bytes, &wanted.filter);
        let words = source.words.iter().cloned().map(Token::word);
        let words: Vec<_> = words.filter_map(|word| Some((word, wanted.by_name.get(source.text(word))?))).collect();
        if words.is_empty() {
            return Vec::new();
        }
        self.look(&source, |lookup| {
            let is_code = |word: Token| {
                let in_body = || lookup.outline.macros.at(word.start).is_some_and(|it| it.body.start <= word.start);
                lookup.arms.is_live(word.start) && (source.directive_at(word.start).is_none() || in_body())
            };
            let each = words.iter().filter(|(word, _)| is_code(*word));
            let each = each.flat_map(|(word, uses)| uses.iter().map(move |it| (*word, *it)));
            each.filter_map(|(word, wanted)| Some((wanted, mention(lookup, word, wanted)?))).collect()
        })
    }

    fn look<T>(&self, source: &Source, work: impl FnOnce(Lookup) -> T) -> T {
        let (arms, macros) = (Arms::of(source, self.context.known(self.role)), Macros::of(source));
        source.budget.renew();
        work(Lookup { outline: &Outline::of(source, &macros), arms: &arms, headers: &() })
    }
}

/// As opposed to the size that a call asks for.
fn is_array(lookup: Lookup, range: &Range<usize>) -> bool {
    let word = Token::word(range.clone());
    lookup.source().precedes(word, "[")
        && lookup.defines(word).is_some()
        && lookup.space_at(range.start) != Ok(Space::Host)
}

fn mention(lookup: Lookup, word: Token, wanted: &Use) -> Option<Mention> {
    let mut defines = None;
    lookup.source().budget.covers(|| defines = (!wanted.is_macro).then(|| lookup.defines(word)).flatten());
    match defines {
        Some(has_body) => has_body.then(|| Mention::Definition(lookup.arms.index_at(word.start), word.start)),
        None => Some(Mention::Use(site(lookup, word.start, || wanted.stage))),
    }
}

fn site(lookup: Lookup, at: usize, stage: impl FnOnce() -> Stage) -> Site {
    let (source, mut found) = (lookup.source(), (Stage::Parsed, Holder::Unclear));
    let is_covered = source.budget.covers(|| {
        let stage = stage();
        found = (stage, lookup.holder_at(at, stage));
    });
    let until = |name: Token, is_macro, stage| {
        Hold::Until(Use { name: source.text(name).to_vec(), is_macro, stage }, name.start)
    };
    let hold = match found.1 {
        _ if !is_covered => Hold::Unclear,
        Holder::None => Hold::None,
        Holder::Macro(name, stage) => until(name, true, stage),
        Holder::Named(name, stage) => until(name, false, stage),
        Holder::Unclear => Hold::Unclear,
    };
    Site { arm: lookup.arms.index_at(at), stage: found.0, hold }
}

/// What a unit compiles. The last of `files` is the unit itself.
pub fn compiled<'a>(
    context: &'a Context,
    files: impl Iterator<Item = usize>,
    (role, outside): (Role, Outside),
    file: &'a dyn Fn(usize) -> Option<(&'a Script, &'a [u8])>,
) -> Compiled {
    Walk::through(files, (context.known(role), outside), role != Role::Host, file)
}
