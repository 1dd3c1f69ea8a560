//! Reports the fragments of `nvcuda::wmma` whose elements some matrix cores do not take.

use crate::diagnostic::{Code, Detail, Operands};
use crate::lex::Token;
use crate::syntax::Entity;
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "slow_fragments",
    task: "tell the type of this fragment",
    phase: Phase::Review,
    words: &["matrix_a"],
    run: |pass, words| words.iter().for_each(|&word| pass.attempt(word.range(), |pass| _ = review(pass, word))),
};

/// Each product has a `matrix_a`.
fn review(pass: &mut Pass, word: Token) -> Option<()> {
    let source = pass.source;
    let open = source.before(word).find(|it| !it.is(b':') && !source.precedes(*it, "::"))?;
    let fragment = source.previous(open).filter(|&it| open.is(b'<') && source.text(it) == b"fragment")?;
    pass.is_live_cuda(word.start).then_some(())?;
    let rest: Vec<_> = source.after(word.end).take_while(|it| !it.is(b'>') && !it.is(b';')).collect();
    let [_, _, _, depth, element, ..] = rest.split(|it| it.is(b',')).collect::<Vec<_>>()[..] else { return None };
    let named = match pass.lookup.declaration_of(*element.last()?) {
        Ok(alias) if alias.entity == Entity::Alias => alias.type_name,
        Ok(alias) if alias.entity == Entity::Macro => alias.value,
        _ => source.text(*element.last()?).to_vec(),
    };
    // CUDA has each of these depths for only one size of element.
    let depth = pass.lookup.value(depth.first()?.start..depth.last()?.end);
    let elements = match (named.rsplit(|&it| it == b':').next()?.trim_ascii(), depth) {
        (b"double", _) | (_, Some(4)) => "doubles",
        (b"tf32", _) | (_, Some(8)) => "tf32",
        (b"s4" | b"u4", _) | (_, Some(32)) => "4-bit integers",
        (b"b1", _) | (_, Some(128)) => "bits",
        _ => return None,
    };
    let (place, detail) = match elements {
        "doubles" | "tf32" => (", except on gfx90a, gfx942 and gfx950", Detail::Wmma(Operands::Wide)),
        _ => ("", Detail::None),
    };
    pass.report(Code::SlowEmulation, fragment.start..word.end, &format!("nvcuda::wmma for {elements}"), || {
        (
            format!("`nvcuda::wmma` for {elements} is emulated exactly, but slowly{place}"),
            "where speed matters, use halves, bfloat16 or 8-bit integers".to_owned(),
            detail,
        )
    });
    Some(())
}
