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

/// By pattern, the rows that match it.
type Matches<'a> = FxHashMap<String, Rc<[Row<'a>]>>;

fn run(pass: &mut Pass, _: &[Token]) {
    let (mut matches, mut aliases) = (Matches::default(), BTreeMap::new());
    for &at in pass.source.pastes.iter() {
        pass.attempt(at..at + 2, |pass| {
            if let Some(chain) = chain(pass, at)
                && let Some(possible) = possible(pass, &chain, &mut matches).filter(|rows| !rows.is_empty())
            {
                port(pass, &chain, &possible, &mut aliases);
            }
        });
    }
    pass.prologue.aliases = aliases.into_iter().collect();
}

fn port(pass: &mut Pass, chain: &Chain, possible: &[Row], aliases: &mut BTreeMap<String, String>) {
    // A header's macro may be used anywhere.
    let is_fixed = chain.rest.iter().all(|piece| matches!(piece, Piece::Text(_)));
    let known = (pass.input.role != Role::Header || is_fixed).then(|| formed(pass, chain)).flatten();
    let (mut built, mut all_in_tables) = (Vec::new(), true);
    for (name, place) in known.iter().flatten() {
        match possible.binary_search_by_key(&name.as_str(), |row| row.cuda) {
            Ok(number) => {
                names::report(pass, &possible[number], place.range());
                built.push(possible[number]);
            }
            Err(_) => all_in_tables = false,
        }
    }
    let built = if known.is_some() { &built } else { possible };
    if !pass.source.budget.spend(built.len()) {
        return;
    }
    let swap = common_prefix(&pass.source.string(chain.prefix), built)
        .filter(|_| all_in_tables && (known.is_some() || chain.rest.len() > 1));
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

/// The names that the file's uses build, unless one of them passes on another macro's parameter.
fn formed(pass: &Pass, chain: &Chain) -> Option<Vec<(String, Token)>> {
    let source = pass.source;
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
        let arguments = expression::call_arguments(source, place).filter(|_| source.budget.spend(chain.rest.len()))?;
        let is_passed_on = |&token: &Token| pass.macros.parameter_at(token).is_some();
        let pasted = chain
            .rest
            .iter()
            .filter_map(|piece| if let Piece::Argument(index) = piece { arguments.get(*index) } else { None });
        if pasted.flatten().any(is_passed_on) { None } else { Some((build(&arguments)?, place)) }
    };
    pass.macros.uses(source.text(chain.owner.name)).iter().map(one).collect()
}

/// What `prefix` becomes, if that is all that changes in each of the names that HIP has.
fn common_prefix(prefix: &str, rows: &[Row]) -> Option<String> {
    let mut swaps =
        rows.iter().filter(|row| !row.hip.is_empty()).map(|row| row.hip.strip_suffix(&row.cuda[prefix.len()..]));
    let first = swaps.next()??;
    (!first.is_empty() && swaps.all(|swap| swap == Some(first))).then(|| first.to_owned())
}
