//! CUDA has no operators for its vector types, and a build may turn off those for half. So projects define them.

use crate::lex::{Kind, Token};
use crate::translate::overloading::{self, Builtin};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "own_operators",
    task: "tell whether this clashes with an operator of HIP's",
    phase: Phase::Port,
    words: &["operator"],
    run: |pass, words| pass.each(words, mark),
};

fn mark(pass: &mut Pass, word: Token) {
    let source = pass.source;
    let is_symbol = |token: &Token| matches!(token.kind, Kind::Punct(byte) if b"+-*/%&|^~!=<>".contains(&byte));
    let mut tokens = source.after(word.end);
    let open = tokens.next().filter(is_symbol).and_then(|_| tokens.find(|token| !is_symbol(token)));
    if !open.is_some_and(|open| open.is(b'(')) {
        return;
    }
    // Most operators take a class first, which spares their files an outline. Only device code gives vectors aliases.
    let first = tokens.find(|&token| !matches!(source.text(token), b"const" | b"volatile"));
    let is_candidate = first.is_some_and(|first| overloading::builtin(source.text(first)).is_some())
        || source
            .before(word)
            .take_while(|it| !b";{}".iter().any(|&end| it.is(end)))
            .any(|it| source.text(it) == b"__device__");
    if is_candidate
        && let Some(function) = overloading::unmarked(pass, word)
        && overloading::builtin_parameters(pass, function).is_some_and(|kinds| kinds.contains(&Builtin::Compound))
    {
        overloading::mark(pass, function);
    }
}
