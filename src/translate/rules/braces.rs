//! `pair = {}` is ambiguous for HIP's pairs of halves, which can be assigned from two types. Naming the type settles it.

use crate::lex::{Kind, Source, Token};
use crate::mappings::Needs;
use crate::translate::pass::Pass;

pub const TYPES: &[&str] = &["half2", "__half2", "nv_half2", "__nv_half2", "nv_bfloat162", "__nv_bfloat162"];

/// Remembers the names that a declaration gives.
pub fn declaration(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    let is_declarator = |token: &Token| matches!(token.kind, Kind::Word | Kind::Punct(b'*' | b'&' | b','));
    let names = source.after(word.end).take(8).take_while(is_declarator).filter(|token| token.kind == Kind::Word);
    pass.memory.pairs.extend(names.map(|name| source.text(name)));
    false
}

pub fn apply(pass: &mut Pass) {
    let source = pass.source;
    if pass.memory.pairs.is_empty() {
        return;
    }
    for at in memchr::memchr_iter(b'=', source.bytes) {
        let brace = source.bytes.len() - source.bytes[at + 1..].trim_ascii_start().len();
        if source.bytes.get(brace) == Some(&b'{')
            && source.opaque_at(at).is_none()
            && !pass.is_off(at)
            && let Some((name, target)) = assigned(source, Token { kind: Kind::Punct(b'='), start: at, end: at + 1 })
            && pass.memory.pairs.contains(source.text(name))
        {
            // Whatever its type is, this is right.
            pass.edits.insert(brace, format!("hipify_plain<decltype({target})>"));
            pass.need(at, Needs::named("plain.h"));
        }
    }
}

/// For a statement `name[i]... =` or `*name =`: the name, and an expression of the type that is assigned to.
fn assigned(source: &Source, equals: Token) -> Option<(Token, String)> {
    let (mut name, mut indices) = (source.previous(equals)?, String::new());
    while name.is(b']') && indices.len() < 24 {
        name = source.previous(source.partner(name)?)?;
        indices += "[0]";
    }
    let before = source.previous(name).filter(|_| name.kind == Kind::Word)?;
    let (star, before) = if before.is(b'*') { ("*", source.previous(before)?) } else { ("", before) };
    let starts_statement =
        matches!(before.kind, Kind::Punct(b';' | b'{' | b'}' | b')')) || source.says(Some(before), "else");
    // `decltype(x) name = {}` and `struct {...} name = {}` declare.
    let opener = source.partner(before).filter(|_| before.is(b')')).and_then(|open| source.previous(open));
    let is_condition = opener.is_none_or(|word| matches!(source.text(word), b"if" | b"for" | b"while" | b"constexpr"));
    let ends_class = before.is(b'}')
        && source.partner(before).is_some_and(|open| {
            source.before(open).take(2).any(|word| matches!(source.text(word), b"struct" | b"union" | b"class"))
        });
    (starts_statement && is_condition && !ends_class).then(|| (name, format!("{star}{}{indices}", source.string(name))))
}
