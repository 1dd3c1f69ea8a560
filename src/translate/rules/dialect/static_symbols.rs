//! A device variable that is private to its file, and that the host may copy to or from. `host_uses.h` says why.

use rustc_hash::FxHashSet;

use crate::lex::Token;
use crate::mappings::Header;
use crate::syntax::{Declaration, Entity, Scope, expression};
use crate::translate::{Name, Pass, Phase, Role, Rule};

pub const RULE: Rule = Rule {
    name: "static_symbols",
    task: "tell whether the host uses this variable",
    phase: Phase::Port,
    words: &["__constant__", "__device__"],
    run,
};

const MARK: &str = "HIPIFY_HOST_USES";

fn run(pass: &mut Pass, words: &[Token]) {
    let (source, mut passed) = (pass.source, FxHashSet::default());
    let takes_symbol = |name: &Name| name.row.cuda.starts_with("cuda") && name.row.cuda.contains("Symbol");
    pass.each_name(takes_symbol, |_, name| {
        let arguments = expression::call_arguments(source, name.last).into_iter().flatten().flatten();
        passed.extend(arguments.map(|token| source.text(token)));
    });
    // A header's constant memory is there for its includers to fill.
    let is_for_others = |word: Token| pass.input.role == Role::Header && source.text(word) == b"__constant__";
    let wanted: Vec<_> = words.iter().copied().filter(|&word| !passed.is_empty() || is_for_others(word)).collect();
    let mut done = 0;
    pass.each(&wanted, |pass, word| {
        if word.start >= done && !pass.is_hip_code(word.start) {
            done = mark(pass, word, &passed).unwrap_or(done);
        }
    });
}

/// Returns the end of the statement.
fn mark(pass: &mut Pass, word: Token, passed: &FxHashSet<&[u8]>) -> Option<usize> {
    let (source, outline) = (pass.source, pass.outline);
    (outline.scope_at(word.start).ok()? == Scope::Namespace).then_some(())?;
    let end = outline.statement_at(word.start).ok()??.range.end;
    let is_private = |it: &Declaration| it.has_specifier(source, "static") || is_in_unnamed_namespace(pass, word);
    let is_wanted = |it: &&Declaration| {
        let is_for_others = pass.input.role == Role::Header && it.has_specifier(source, "__constant__");
        it.entity == Entity::Variable
            && !it.is_template
            && it.qualifier.is_empty()
            && is_private(it)
            && (passed.contains(source.text(it.name)) || is_for_others && it.value.is_empty())
    };
    let variables = outline.declarations_at(word.start).ok()?.iter().filter(is_wanted);
    let marks: String = variables.map(|it| format!(" {MARK}({})", source.string(it.name))).collect();
    if !marks.is_empty() && source.bytes[..end].ends_with(b";") && !source.says(source.after(end).next(), MARK) {
        pass.edits.insert(end, marks);
        pass.need(word.start, Header::HostUses);
    }
    Some(end)
}

fn is_in_unnamed_namespace(pass: &Pass, word: Token) -> bool {
    let source = pass.source;
    let mut braces = std::iter::successors(source.enclosing(word), |&brace| source.enclosing(brace));
    braces.any(|brace| source.says(source.previous(brace), "namespace"))
}
