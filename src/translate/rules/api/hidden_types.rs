//! `cudaError_t cudaError;` declares a name that CUDA has only as a tag. In HIP it would hide the type itself.

use crate::lex::Token;
use crate::mappings::RowKind;
use crate::syntax::{Entity, Scope};
use crate::translate::{Name, Pass, Phase, Rule};

pub const RULE: Rule =
    Rule { name: "hidden_types", task: "tell whether this hides a type", phase: Phase::Port, words: &[], run };

fn run(pass: &mut Pass, _: &[Token]) {
    let source = pass.source;
    let follows_type = |name: &Name| {
        name.row.kind == RowKind::Type
            && source
                .previous(name.first)
                .is_some_and(|before| source.text(before).ends_with(b"_t") || source.says(Some(before), "auto"))
    };
    pass.each_name(follows_type, |pass, name| _ = uncover(pass, name));
}

fn uncover(pass: &mut Pass, own: Name) -> Option<()> {
    let (source, at) = (pass.source, own.first.start);
    let hidden = match pass.outline.declared_by(own.first).ok()??.entity {
        Entity::Parameter => at..pass.outline.statement_at(at).ok()??.range.end,
        Entity::Variable | Entity::Function => match (pass.outline.scope_at(at).ok()?, pass.outline.block_at(at).ok()?)
        {
            (Scope::Class, block) => block,
            (_, block) => at..block.end,
        },
        _ => return None,
    };
    let first = pass.names.partition_point(|it| it.first.start < hidden.start);
    let inside = pass.names[first..].iter().take_while(|it| it.first.start < hidden.end && source.budget.spend(1));
    let types: Vec<_> = inside.filter(|it| it.row.hip == own.row.hip && it.row.cuda != own.row.cuda).copied().collect();
    for Name { first: word, row, .. } in types {
        if pass.edits.is_free(word.range()) && !source.follows(word, "::") {
            let gap = if source.bytes[..word.start].ends_with(b":") { " " } else { "" };
            pass.edits.replace(word.range(), format!("{gap}::{}", row.hip));
        }
    }
    Some(())
}
