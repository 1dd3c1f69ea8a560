//! Names that a macro builds with `##`. The prefix is swapped where that is right for every name that can come of it.
//! Otherwise each such name becomes a macro for its HIP name, which the preprocessor expands after pasting.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names;
use super::syntax::{self, Macro};
use crate::lex::{Kind, Source, Token};
use crate::mappings::Row;
use crate::translate::Role;
use crate::translate::pass::Pass;

/// Whether `##` joins this word to another. Not in GNU's `, ## __VA_ARGS__`, where the word is no name of CUDA's.
pub fn is_piece(source: &Source, word: &Range<usize>) -> bool {
    let word = Token { kind: Kind::Word, start: word.start, end: word.end };
    !source.pastes.is_empty()
        && source.directive_at(word.start).is_some()
        && (source.precedes(word, "##") || source.follows(word, "##"))
}

enum Piece {
    Text(String),
    /// A parameter, by position.
    Argument(usize),
}

struct Chain {
    prefix: Token,
    rest: Vec<Piece>,
    owner: Macro,
}

pub fn apply(pass: &mut Pass) {
    let source = pass.source;
    let chains: Vec<_> =
        source.pastes.iter().filter(|&&at| !pass.is_off(at)).filter_map(|&at| chain(source, at)).collect();
    let mut candidates = FxHashMap::default();
    let (mut uses, mut aliases, mut settled) = (None, BTreeMap::new(), FxHashSet::default());
    // Real files have a few such macros. The limit keeps a file that is full of them linear.
    let mut budget = 256;
    for chain in &chains {
        let prefix = source.string(chain.prefix);
        let rows = candidates.entry(prefix.clone()).or_insert_with(|| pass.context.tables.names_from(&prefix));
        if rows.is_empty() || budget == 0 {
            continue;
        }
        budget -= 1;
        let possible: Vec<&Row> = rows
            .iter()
            .filter(|row| !matches!(row.kind, "namespace" | "member") && can_form(&prefix, &chain.rest, row.cuda))
            .collect();
        if possible.is_empty() {
            continue;
        }
        let uses = uses.get_or_insert_with(|| uses_of(source, &chains));
        let formed = formed(source, chain, uses);
        // A header's macro may be used anywhere.
        let known = formed.filter(|_| {
            pass.input.role != Role::Header || chain.rest.iter().all(|piece| matches!(piece, Piece::Text(_)))
        });
        let mut all_in_tables = true;
        let mut reached = Vec::new();
        for (name, place) in known.iter().flatten() {
            match possible.iter().find(|row| row.cuda == name) {
                Some(row) => {
                    names::report(pass, row, place.range());
                    reached.push(*row);
                }
                None => all_in_tables = false,
            }
        }
        let reached = if known.is_some() { reached } else { possible };
        let swap =
            common_prefix(&prefix, &reached).filter(|_| all_in_tables && (known.is_some() || chain.rest.len() > 1));
        if swap.is_none() && !pass.arms.is_live(chain.prefix.start) {
            continue;
        }
        for row in reached {
            pass.need(chain.prefix.start, row.needs);
            if swap.is_none()
                && row.renames()
                && !pass.memory.aliased.contains(row.cuda.as_bytes())
                && settled.insert(row.cuda)
            {
                aliases.insert(row.cuda.to_owned(), row.hip.to_owned());
            }
        }
        if let Some(swap) = swap {
            pass.edits.replace(chain.prefix.range(), swap);
        }
    }
    pass.prologue.aliases = aliases.into_iter().collect();
}

/// The chain whose first `##` is at `at`, if it starts with text that could begin a name of CUDA's.
fn chain(source: &Source, at: usize) -> Option<Chain> {
    let prefix = source.previous(Token { kind: Kind::Punct(b'#'), start: at, end: at + 2 })?;
    let letters = source.text(prefix).iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    if prefix.kind != Kind::Word || letters == 0 || prefix.range().len() < 2 || source.follows(prefix, "##") {
        return None;
    }
    let owner = Macro::of(source.directive_at(at)?, source)?;
    let position = |token| match source.text(token) {
        b"__VA_ARGS__" => Some(owner.parameters.len()),
        text => owner.parameters.iter().position(|&parameter| source.text(parameter) == text),
    };
    let (mut rest, mut last) = (Vec::new(), prefix);
    while source.precedes(last, "##") && rest.len() < 8 {
        last = source.after(last.end).nth(2)?;
        rest.push(position(last).map_or_else(|| Piece::Text(source.string(last)), Piece::Argument));
    }
    position(prefix).is_none().then_some(Chain { prefix, rest, owner })
}

fn can_form(prefix: &str, rest: &[Piece], name: &str) -> bool {
    fn matches(pieces: &[Piece], text: &str) -> bool {
        match pieces {
            [] => text.is_empty(),
            [Piece::Text(fixed), rest @ ..] => text.strip_prefix(fixed).is_some_and(|text| matches(rest, text)),
            [Piece::Argument(_), Piece::Argument(_), ..] => matches(&pieces[1..], text),
            [Piece::Argument(_), rest @ ..] => {
                (0..=text.len()).any(|cut| text.get(cut..).is_some_and(|text| matches(rest, text)))
            }
        }
    }
    let tail = &name[prefix.len()..];
    // `cu##X` does not stand for `cuda...`.
    let splits_word = prefix.len() == 2 && tail.starts_with(|c: char| c.is_ascii_lowercase());
    !splits_word && matches(rest, tail)
}

/// Every place where one of the chains' macros is named, but for its definitions.
fn uses_of<'a>(source: &Source<'a>, chains: &[Chain]) -> FxHashMap<&'a [u8], Vec<Token>> {
    let mut uses: FxHashMap<_, Vec<_>> =
        chains.iter().map(|chain| (source.text(chain.owner.name), Vec::new())).collect();
    for token in crate::lex::Tokens::new(source.bytes, 0..source.bytes.len()) {
        if let Some(places) =
            uses.get_mut(source.text(token)).filter(|_| syntax::definition_of(source, token).is_none())
        {
            places.push(token);
        }
    }
    uses
}

/// The names that the file's uses build, unless one of them passes on another macro's parameter.
fn formed(source: &Source, chain: &Chain, uses: &FxHashMap<&[u8], Vec<Token>>) -> Option<Vec<(String, Token)>> {
    let build = |arguments: &[Vec<Token>]| {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => Some(text.clone()),
            Piece::Argument(index) => {
                Some(arguments.get(*index)?.first().map(|&token| source.string(token)).unwrap_or_default())
            }
        };
        Some(source.string(chain.prefix) + &chain.rest.iter().map(piece).collect::<Option<String>>()?)
    };
    if let Some(fixed) = build(&[]) {
        return Some(vec![(fixed, chain.prefix)]);
    }
    let one = |&place: &Token| {
        let arguments = syntax::parts(source, source.next(place).filter(|token| token.is(b'('))?)?;
        let outer = source.directive_at(place.start).and_then(|directive| Macro::of(directive, source));
        let is_passed_on = |&token: &Token| {
            outer.as_ref().is_some_and(|outer| {
                source.says(Some(token), "__VA_ARGS__")
                    || outer.parameters.iter().any(|&p| source.text(p) == source.text(token))
            })
        };
        let pasted = chain
            .rest
            .iter()
            .filter_map(|piece| if let Piece::Argument(index) = piece { arguments.get(*index) } else { None });
        if pasted.flatten().any(is_passed_on) { None } else { Some((build(&arguments)?, place)) }
    };
    uses.get(source.text(chain.owner.name))?.iter().map(one).collect()
}

/// What `prefix` becomes, if that is all that changes in each of the names that HIP has.
fn common_prefix(prefix: &str, rows: &[&Row]) -> Option<String> {
    let mut swaps =
        rows.iter().filter(|row| !row.hip.is_empty()).map(|row| row.hip.strip_suffix(&row.cuda[prefix.len()..]));
    let first = swaps.next()??;
    (!first.is_empty() && swaps.all(|swap| swap == Some(first))).then(|| first.to_owned())
}
