//! Names that a macro builds with `##`. The prefix is swapped where that is right for every name that can come of it.
//! Otherwise each such name becomes a macro for its HIP name, which the preprocessor expands after pasting.

use std::collections::BTreeMap;
use std::rc::Rc;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::lex::{Kind, Token};
use crate::mappings::{Row, RowKind};
use crate::preprocess::Macro;
use crate::syntax::expression;
use crate::translate::rules::api::names;
use crate::translate::{Pass, Phase, Role, Rule};

pub const RULE: Rule =
    Rule { name: "pastes", task: "tell which names this `##` builds", phase: Phase::Port, words: &[], run };

/// What compiling a pattern takes from the budget.
const PATTERN_COST: usize = 1024;
/// The same for reporting a place.
const REPORT_COST: usize = 16;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Piece {
    Text(String),
    /// A parameter, by position.
    Argument(usize),
}

struct Chain<'a> {
    prefix: Token,
    rest: Vec<Piece>,
    owner: &'a Macro<'a>,
}

impl Chain<'_> {
    /// The positions of the parameters that it pastes.
    fn pasted(&self) -> Vec<usize> {
        let position = |piece: &Piece| if let Piece::Argument(index) = piece { Some(*index) } else { None };
        self.rest.iter().filter_map(position).collect()
    }
}

/// By pattern, the rows that match it.
type Matches<'a> = FxHashMap<String, Rc<[Row<'a>]>>;

/// The uses of a macro that have the same arguments to paste.
struct Call<'a> {
    /// One for each of [`Chain::pasted`].
    arguments: Vec<&'a [u8]>,
    places: Vec<Token>,
}

/// The names that a chain builds in this file.
struct Formed<'a> {
    /// Those that the tables have.
    rows: Vec<Row<'a>>,
    all_in_tables: bool,
}

/// `None` where the uses do not tell.
type Calls<'a> = Option<Rc<[Call<'a>]>>;

/// By a macro's name and the parameters that are pasted. Its further definitions need not read the uses again.
type KnownCalls<'a> = FxHashMap<(&'a [u8], Vec<usize>), Calls<'a>>;

fn run(pass: &mut Pass, _: &[Token]) {
    let (source, mut matches, mut aliases) = (pass.source, Matches::default(), BTreeMap::new());
    let (mut known_calls, mut reported) = (KnownCalls::default(), FxHashMap::default());
    for &at in source.pastes.iter() {
        pass.attempt(at..at + 2, |pass| {
            let Some(chain) = chain(pass, at) else { return };
            let Some(possible) = possible(pass, &chain, &mut matches).filter(|rows| !rows.is_empty()) else { return };
            let key = (source.text(chain.owner.name), source.text(chain.prefix), chain.rest.clone());
            let earlier = reported.get(&key).cloned();
            let formed = earlier.unwrap_or_else(|| formed(pass, &chain, &possible, &mut known_calls).map(Rc::new));
            port(pass, &chain, &possible, formed.as_deref(), &mut aliases);
            // An overdrawn budget takes the findings back. A chain without parameters is reported where it stands.
            if !source.budget.is_overdrawn() && !chain.pasted().is_empty() {
                reported.insert(key, formed);
            }
        });
    }
    pass.prologue.aliases = aliases.into_iter().collect();
}

fn port(
    pass: &mut Pass,
    chain: &Chain,
    possible: &[Row],
    formed: Option<&Formed>,
    aliases: &mut BTreeMap<String, String>,
) {
    let built = formed.map_or(possible, |formed| &formed.rows);
    if !pass.source.budget.spend(built.len()) {
        return;
    }
    let swap = common_prefix(&pass.source.string(chain.prefix), built)
        .filter(|_| formed.map_or(chain.rest.len() > 1, |formed| formed.all_in_tables));
    if swap.is_none() && !pass.arms.is_live(chain.prefix.start) {
        return;
    }
    for row in built {
        pass.need(chain.prefix.start, row.needs);
        let is_aliased = || pass.macros.named(row.cuda.as_bytes()).any(|it| names::is_alias(pass.source, it.name, row));
        if swap.is_none() && row.renames() && !aliases.contains_key(row.cuda) && !is_aliased() {
            aliases.insert(row.cuda.to_owned(), row.hip.to_owned());
        }
    }
    if let Some(swap) = swap {
        pass.edits.replace(chain.prefix.range(), swap);
    }
}

/// The chain whose first `##` is at `at`, if it starts with text that could begin a name of CUDA's.
fn chain<'a>(pass: &Pass<'a>, at: usize) -> Option<Chain<'a>> {
    let source = pass.source;
    let prefix = source.previous(Token::punct(b'#', at)).filter(|it| it.kind == Kind::Word && it.range().len() > 1)?;
    let owner = pass.macros.at(at).filter(|owner| owner.body.start <= prefix.start)?;
    let is_text = source.text(prefix).iter().any(u8::is_ascii_alphabetic) && owner.parameter(source, prefix).is_none();
    if !is_text || source.follows(prefix, "##") || pass.orders.is_off(at) || !pass.edits.is_free(prefix.range()) {
        return None;
    }
    let (mut rest, mut last) = (Vec::new(), prefix);
    while source.precedes(last, "##") {
        last = source.after(last.end).nth(2)?;
        rest.push(owner.parameter(source, last).map_or_else(|| Piece::Text(source.string(last)), Piece::Argument));
    }
    Some(Chain { prefix, rest, owner })
}

/// The tables' names that the chain can build, in order.
fn possible<'a>(pass: &Pass<'a>, chain: &Chain, matches: &mut Matches<'a>) -> Option<Rc<[Row<'a>]>> {
    let (budget, prefix) = (&pass.source.budget, pass.source.string(chain.prefix));
    let part = |piece: &Piece| if let Piece::Text(text) = piece { regex::escape(text) } else { ".*".into() };
    let pattern = format!("^{}{}$", regex::escape(&prefix), chain.rest.iter().map(part).collect::<String>());
    if !matches.contains_key(&pattern) {
        let (tables, mut rows) = (&pass.context.tables, Vec::new());
        let mut names: Vec<_> = tables.names_from(&prefix).take_while(|_| budget.spend(chain.rest.len())).collect();
        if !names.is_empty() {
            let matcher = budget.spend(PATTERN_COST).then(|| Regex::new(&pattern))?.ok()?;
            // `cu##X` does not stand for `cuda...`.
            let splits_word = |name: &str| prefix.len() == 2 && name[2..].starts_with(|c: char| c.is_ascii_lowercase());
            names.retain(|name| !splits_word(name) && matcher.is_match(name));
            names.sort_unstable();
            names.dedup();
            rows.extend(names.into_iter().filter_map(|name| tables.name(name.as_bytes())));
            rows.retain(|row| !matches!(row.kind, RowKind::Namespace | RowKind::Member));
        }
        // An overdrawn budget has cut the list short.
        budget.spend(1).then_some(())?;
        matches.insert(pattern.clone(), rows.into());
    }
    matches.get(&pattern).cloned()
}

/// The names that the file's uses build, if they tell. It reports those that have findings.
fn formed<'a>(
    pass: &mut Pass<'a>,
    chain: &Chain,
    possible: &[Row<'a>],
    known: &mut KnownCalls<'a>,
) -> Option<Formed<'a>> {
    let (source, mut formed) = (pass.source, Formed { rows: Vec::new(), all_in_tables: true });
    for call in calls(pass, chain, known)?.iter() {
        let (mut name, mut arguments) = (source.text(chain.prefix).to_vec(), call.arguments.iter());
        for piece in &chain.rest {
            name.extend_from_slice(if let Piece::Text(text) = piece { text.as_bytes() } else { arguments.next()? });
        }
        source.budget.spend(name.len()).then_some(())?;
        let Ok(number) = possible.binary_search_by_key(&&name[..], |row| row.cuda.as_bytes()) else {
            formed.all_in_tables = false;
            continue;
        };
        let row = possible[number];
        if names::code(&row, pass.context.target.rocm).is_some() {
            source.budget.spend(REPORT_COST * call.places.len()).then_some(())?;
            call.places.iter().for_each(|place| names::report(pass, &row, place.range()));
        }
        formed.rows.push(row);
    }
    Some(formed)
}

fn calls<'a>(pass: &Pass<'a>, chain: &Chain, known: &mut KnownCalls<'a>) -> Calls<'a> {
    let key = (pass.source.text(chain.owner.name), chain.pasted());
    if key.1.is_empty() {
        return Some([Call { arguments: Vec::new(), places: vec![chain.prefix] }].into());
    }
    // A header's macro may be used anywhere.
    if pass.input.role == Role::Header {
        return None;
    }
    let calls = known.get(&key).cloned().unwrap_or_else(|| distinct_calls(pass, key.0, &key.1).map(Rc::from));
    if !pass.source.budget.is_overdrawn() {
        known.insert(key, calls.clone());
    }
    calls
}

/// `None` if one of the uses passes on another macro's parameter.
fn distinct_calls<'a>(pass: &Pass<'a>, name: &[u8], pasted: &[usize]) -> Option<Vec<Call<'a>>> {
    let (source, mut calls, mut numbers) = (pass.source, Vec::new(), FxHashMap::default());
    for &place in pass.macros.uses(name).iter() {
        let all = expression::call_arguments(source, place).filter(|_| source.budget.spend(pasted.len()))?;
        let first_token = |&index: &usize| {
            let tokens = all.get(index).filter(|it| it.iter().all(|&it| pass.macros.parameter_at(it).is_none()))?;
            Some(tokens.first().map_or(&[][..], |&token| source.text(token)))
        };
        let arguments: Vec<_> = pasted.iter().map(first_token).collect::<Option<_>>()?;
        let number = *numbers.entry(arguments).or_insert_with_key(|arguments| {
            calls.push(Call { arguments: arguments.clone(), places: Vec::new() });
            calls.len() - 1
        });
        calls[number].places.push(place);
    }
    Some(calls)
}

/// What `prefix` becomes, if that is all that changes in each of the names that HIP has.
fn common_prefix(prefix: &str, rows: &[Row]) -> Option<String> {
    let mut swaps =
        rows.iter().filter(|row| !row.hip.is_empty()).map(|row| row.hip.strip_suffix(&row.cuda[prefix.len()..]));
    let first = swaps.next()??;
    (!first.is_empty() && swaps.all(|swap| swap == Some(first))).then(|| first.to_owned())
}
