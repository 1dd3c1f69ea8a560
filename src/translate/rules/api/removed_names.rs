//! HIP code that ROCm 7 no longer takes. `names` reports the names that the target itself has lost.

use crate::diagnostic::Code;
use crate::lex::Token;
use crate::preprocess::{definition_of, is_only_tested};
use crate::syntax::{Declaration, Entity, expression};
use crate::translate::{Name, Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "removed_names",
    task: "tell whether ROCm 7 takes this",
    phase: Phase::Port,
    words: &["warpSize"],
    run,
};

fn run(pass: &mut Pass, words: &[Token]) {
    pass.each(words, warp_size);
    pass.each_name(|name| name.row.removed.is_some() && name.row.cuda == name.row.hip, removed);
}

/// A name of HIP's own that some release removed.
fn removed(pass: &mut Pass, Name { first: word, row, .. }: Name) {
    let (source, arms) = (pass.source, pass.arms);
    let Some(removed) = row.removed.filter(|_| definition_of(source, word).is_none()) else { return };
    let testing = arms.testing_at(word.start);
    let around = testing.map(|arm| arm.first).into_iter().chain(arms.around(word.start));
    let mut tested = around.flat_map(|arm| arms.siblings(arm)).flat_map(|arm| arms.words(arm, source));
    if tested.any(|other| source.says(Some(other), row.cuda) && is_only_tested(source, other)) {
        // The code asks first whether it is there.
        pass.keep(word);
    } else if testing.is_some() || pass.context.target.rocm < removed {
        pass.report(Code::RemovedFeature, word.range(), row.cuda, || {
            let effect = if testing.is_some() { ", and a condition then reads it as 0" } else { "" };
            let help = if row.note.is_empty() { "move to its successor" } else { row.note };
            (format!("ROCm {removed} removed `{}`{effect}", row.cuda), help.to_owned())
        });
    }
}

/// `warpSize` where only a constant will do. It never was one in CUDA, so this is code for an older HIP.
fn warp_size(pass: &mut Pass, word: Token) {
    let source = pass.source;
    if expression::member_access(source, word).is_some() || source.is_assigned(word) {
        return;
    }
    let (Ok(Some(statement)), Ok(declared)) =
        (pass.outline.statement_at(word.start), pass.outline.declarations_at(word.start))
    else {
        return;
    };
    let needs_constant = |it: &Declaration| {
        it.entity == Entity::Variable && it.value.contains(&word.start) && it.has_specifier(source, "constexpr")
            || it.dimensions.iter().any(|length| length.contains(&word.start)) && it.has_specifier(source, "__shared__")
    };
    let opening: Vec<_> = source.after(statement.range.start).take(2).map(|token| source.text(token)).collect();
    if matches!(opening[..], [b"static_assert", _] | [b"if", b"constexpr"]) || declared.iter().any(needs_constant) {
        pass.report(Code::RemovedFeature, word.range(), "warpSize", || {
            let message = "`warpSize` is no constant from ROCm 7.0 on, so only the translation of this still compiles";
            (message.into(), "define a constant of your own: 64 if `__GFX9__` is defined, and else 32".into())
        });
    }
}
