//! `cudaError_t cudaError;` declares a name that CUDA has only as a tag. In HIP it would hide the type itself.

use crate::lex::Token;
use crate::syntax::Entity;
use crate::translate::{Name, Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "hidden_types",
    task: "tell whether this hides a type",
    phase: Phase::Port,
    words: &["cudaError"],
    run,
};

fn run(pass: &mut Pass, words: &[Token]) {
    let mut hides = false;
    pass.each(words, |pass, word| {
        let declared = pass.outline.declared_by(word).ok().flatten().map(|it| it.entity);
        hides |= matches!(declared, Some(Entity::Parameter | Entity::Variable | Entity::Function));
    });
    // Macros and member functions see the name from far away, so all of the file's uses change.
    pass.each_name(|name| hides && name.row.hip == "hipError_t" && name.row.cuda != "cudaError", uncover);
}

fn uncover(pass: &mut Pass, Name { first: word, .. }: Name) {
    let source = pass.source;
    let is_clear = ["::", "enum", "##"].iter().any(|it| source.follows(word, it)) || source.precedes(word, "##");
    let is_code = source.directive_at(word.start).is_none()
        || pass.outline.macros.at(word.start).is_some_and(|it| it.body.start <= word.start);
    if is_code
        && !is_clear
        && pass.edits.is_free(word.range())
        && !matches!(pass.outline.declared_by(word), Ok(Some(_)))
    {
        // C has only the second form, and a cast or a qualifier takes only the first.
        let is_cxx = ["(", "{", ":"].iter().any(|it| source.precedes(word, it));
        pass.edits.replace(word.range(), if is_cxx { " ::hipError_t" } else { "enum hipError_t" });
    }
}
