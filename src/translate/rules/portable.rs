//! Where a function has a fast body for new GPUs and a portable one for old, the portable one beats an emulation.

use rustc_hash::FxHashSet;

use super::{guards, syntax};
use crate::diagnostic::Code;
use crate::lex::{Kind, Source, Token};
use crate::translate::arms::lanes::{DEVICE, HOST};
use crate::translate::arms::{Arm, Treatment};
use crate::translate::pass::Pass;

/// Parts of the words with which a body says that it does not do the job.
const GIVING_UP: [&str; 12] = [
    "assert",
    "trap",
    "abort",
    "exit",
    "throw",
    "printf",
    "unsupported",
    "unreachable",
    "implemented",
    "invalid",
    "no_device",
    "unused",
];
/// A longer body is more than a wrapper, and may share a layout with others.
const LONGEST: usize = 16 << 10;

pub fn prefer(pass: &mut Pass) {
    let arms = pass.arms;
    let costly = |code| matches!(code, Code::SlowEmulation | Code::UnportedPtx | Code::MissingName);
    let places = pass.occurrences.iter().filter(|(_, finding)| costly(pass.findings[*finding].code));
    let troubled: FxHashSet<usize> = places.flat_map(|(range, _)| arms.around(range.start)).collect();
    let mut avoided: Vec<usize> = troubled.iter().copied().filter(|&arm| can_avoid(pass, arm, &troubled)).collect();
    if avoided.is_empty() {
        return;
    }
    avoided.sort_unstable();
    pass.occurrences.retain(|(range, _)| !arms.around(range.start).any(|arm| avoided.binary_search(&arm).is_ok()));
    for directive in avoided.into_iter().map(|index| &arms.all[index].directive) {
        guards::wrap_condition(pass, directive, "0 && ", "");
        pass.report(Code::PortableArm, directive.start..directive.end, "portable arm", || {
            let help = "nothing to do, unless the other arm does not compute the same: then give HIP an arm of its own";
            ("this arm would be slow or unported, so HIP takes the function's portable arm".into(), help.into())
        });
    }
}

fn can_avoid(pass: &Pass, index: usize, troubled: &FxHashSet<usize>) -> bool {
    let (source, arms) = (pass.source, pass.arms);
    let arm = &arms.all[index];
    if arm.holds[DEVICE] != Some(true) || arm.holds[HOST] != Some(false) || arm.treatment != Treatment::Rewrite {
        return false;
    }
    let chain: Vec<_> = arms.chain(arm.first).take(16).collect();
    let fallback = chain.iter().find(|&&later| later > index && arms.all[later].holds[DEVICE] != Some(false));
    let Some(fallback) = fallback.filter(|later| !troubled.contains(later)).map(|&later| &arms.all[later]) else {
        return false;
    };
    let (start, end) = (arms.all[arm.first].directive.start, arms.all[chain[chain.len() - 1]].end);
    end - start < LONGEST
        && fallback.holds[DEVICE] == Some(true)
        && arms.is_live(fallback.body.start)
        && parameters(source, start, end)
            .is_some_and(|parameters| does_the_same_job(source, arm, fallback, &parameters))
}

/// The parameters of the function whose whole body is `start..end`.
fn parameters(source: &Source, start: usize, end: usize) -> Option<Vec<Token>> {
    // Just outside the directives, so that the look goes to the code around them.
    let edge = |at| Token { kind: Kind::Word, start: at, end: at };
    let mut before = source.before(edge(start.checked_sub(1)?)).take(4);
    before.next().filter(|token| token.is(b'{'))?;
    source.after((end + 1).min(source.bytes.len())).next().filter(|token| token.is(b'}'))?;
    let close = before.find(|&token| !source.says(Some(token), "const")).filter(|token| token.is(b')'))?;
    let open = source.partner(close)?;
    let name = source.previous(open)?;
    if matches!(source.text(name), b"if" | b"for" | b"while" | b"switch" | b"constexpr") {
        return None;
    }
    let declared = |part: &Vec<Token>| {
        part.iter().take_while(|t| !t.is(b'=') && !t.is(b'[')).filter(|t| t.kind == Kind::Word).last().copied()
    };
    Some(syntax::parts(source, open)?.iter().filter_map(declared).collect())
}

/// The fallback must compute something from every parameter that the fast arm uses.
fn does_the_same_job(source: &Source, fast: &Arm, fallback: &Arm, parameters: &[Token]) -> bool {
    let code =
        |arm: &Arm| -> Vec<Token> { source.after(arm.body.start + 1).take_while(|t| t.end <= arm.body.end).collect() };
    let (fast, fallback) = (code(fast), code(fallback));
    let uses = |code: &[Token], name: Token| code.iter().any(|&token| source.text(token) == source.text(name));
    let gives_up = |&token: &Token| {
        token.kind == Kind::Word && GIVING_UP.iter().any(|part| syntax::lowercase(source, token).contains(part))
    };
    let discards =
        fallback.windows(3).any(|three| three[0].is(b'(') && source.says(Some(three[1]), "void") && three[2].is(b')'));
    !parameters.is_empty()
        && !discards
        && !fallback.iter().any(gives_up)
        && fallback.iter().any(|&token| token.is(b'=') || source.says(Some(token), "return"))
        && parameters.iter().all(|&name| !uses(&fast, name) || uses(&fallback, name))
}
