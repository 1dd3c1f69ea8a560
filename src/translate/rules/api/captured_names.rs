//! A name of the project's own that is also what one of CUDA's becomes. It would hide HIP's, so it gives way.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Code;
use crate::lex::{Token, is_word_byte};
use crate::syntax::{Entity, Scope, expression};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule =
    Rule { name: "captured_names", task: "tell whose name this is", phase: Phase::Port, words: &[], run };

static HIP: LazyLock<Finder> = LazyLock::new(|| Finder::new("hip"));

fn run(pass: &mut Pass, _: &[Token]) {
    let source = pass.source;
    let targets: FxHashSet<_> =
        pass.names.iter().filter(|it| it.row.renames()).map(|it| it.row.hip.as_bytes()).collect();
    let mut mentions = FxHashMap::<_, Vec<_>>::default();
    for at in HIP.find_iter(if targets.is_empty() { &[] } else { source.bytes }) {
        if at == 0 || !is_word_byte(source.bytes[at - 1]) {
            let word = Token::word(at..at + source.bytes[at..].iter().take_while(|&&byte| is_word_byte(byte)).count());
            if targets.contains(source.text(word)) && is_cuda_code(pass, word) {
                mentions.entry(source.text(word)).or_default().push(word);
            }
        }
    }
    mentions.into_values().for_each(|words| pass.attempt(words[0].range(), |pass| give_way(pass, &words)));
}

fn is_cuda_code(pass: &Pass, word: Token) -> bool {
    let source = pass.source;
    source.opaque_at(word.start).is_none()
        && source.directive_at(word.start).is_none()
        && !pass.is_hip_code(word.start)
        && !pass.orders.is_off(word.start)
        && expression::member_access(source, word).is_none()
}

fn give_way(pass: &mut Pass, words: &[Token]) {
    for &word in words {
        let here = pass.outline.declared_by(word).ok().flatten().filter(|it| it.entity == Entity::Parameter);
        let own = here.map(|it| pass.lookup.binding(it)).or_else(|| pass.lookup.in_file().declaration_of(word).ok());
        let Some(own) = own else { continue };
        let is_local = own.entity == Entity::Parameter
            || own.entity == Entity::Variable && own.at.is_some_and(|at| pass.outline.scope_at(at) == Ok(Scope::Code));
        if is_local {
            pass.edits.insert(word.end, "_own");
        } else if own.at == Some(word.start) && !own.scope.is_empty() {
            let name = pass.source.string(word);
            pass.report(Code::DifferentMeaning, word.range(), &name, || {
                (format!("this `{name}` hides HIP's, which the translation uses"), "rename it".into())
            });
        }
    }
}
