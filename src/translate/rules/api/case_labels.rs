//! Two constants of CUDA's that are one in HIP cannot both label a `switch`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::diagnostic::Code;
use crate::lex::{Kind, Token};
use crate::mappings::{self, RowKind};
use crate::translate::{Name, Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "case_labels",
    task: "tell whether this label repeats another",
    phase: Phase::Statements,
    words: &[],
    run,
};

/// By the `switch`'s brace and the HIP value: the first label.
type Firsts<'a> = FxHashMap<(usize, &'a str), Name<'a>>;

fn run(pass: &mut Pass, _: &[Token]) {
    let mut firsts = Firsts::default();
    let is_constant = |name: &Name| matches!(name.row.kind, RowKind::Constant | RowKind::Macro) && name.row.renames();
    pass.each_name(is_constant, |pass, name| _ = drop_repeat(pass, name, &mut firsts));
}

fn drop_repeat<'a>(pass: &mut Pass<'a>, name: Name<'a>, firsts: &mut Firsts<'a>) -> Option<()> {
    let (source, Name { first: word, row, .. }) = (pass.source, name);
    let range = label(pass, name).filter(|range| pass.arms.is_live(word.start) && pass.edits.is_free(range.clone()))?;
    let (switch, value) = (source.enclosing(Token::word(range.clone()))?, mappings::canonical_enumerator(row.hip));
    let first = *firsts.entry((switch.start, value)).or_insert(name);
    let (other, at) = (first.row.cuda, first.first.start);
    // A directive within the label would be lost with it.
    let is_split = source.bytes[range.clone()].contains(&b'#');
    (other != row.cuda && !is_split && !pass.arms.exclude_each_other(at, word.start)).then_some(())?;
    // The empty statement keeps a label before this one from ending the block.
    pass.edits.replace(range.clone(), format!("/* {}: the same as {other} in HIP */;", row.cuda));
    if !source.within(at..range.start).all(|token| token.kind == Kind::Word || token.is(b':')) {
        pass.report(Code::DifferentMeaning, word.range(), row.cuda, || {
            let message =
                format!("`{other}` and `{}` are both `{value}` in HIP, so only the first case is ever taken", row.cuda);
            (message, "make sure that the first case suits both".into())
        });
    }
    Some(())
}

/// The extent of `case NAME:`, or of `MACRO(NAME)` where the file's macro makes a whole case of it.
fn label(pass: &Pass, name: Name) -> Option<Range<usize>> {
    let (source, last) = (pass.source, pass.source.previous(name.first)?);
    if source.text(last) == b"case" {
        return source.next(name.last).filter(|colon| colon.is(b':')).map(|colon| last.start..colon.end);
    }
    let callee = (last.is(b'(') && source.directive_at(last.start).is_none()).then(|| source.previous(last))??;
    let definition = pass.macros.named(source.text(callee)).next_back()?;
    let mut body = source.after(definition.body.start);
    let makes_case = source.says(body.next(), "case") && definition.parameter(source, body.next()?) == Some(0);
    let leaves = makes_case && body.any(|token| matches!(source.text(token), b"return" | b"break"));
    leaves.then(|| source.partner(last))?.map(|close| callee.start..close.end)
}
