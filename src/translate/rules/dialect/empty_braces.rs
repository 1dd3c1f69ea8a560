//! `pair = {}` is ambiguous for HIP's pairs of halves, which can be assigned from two types. Naming the type settles it.

use crate::lex::{Kind, Source, Token};
use crate::mappings::Header;
use crate::syntax::{Unknown, expression};
use crate::translate::{Pass, Phase, Role, Rule};

pub const RULE: Rule = Rule {
    name: "empty_braces",
    task: "tell whether this assigns to a pair of halves",
    phase: Phase::Port,
    words: PAIRS,
    run,
};

const PAIRS: &[&str] = &["half2", "__half2", "nv_half2", "__nv_half2", "nv_bfloat162", "__nv_bfloat162"];

fn run(pass: &mut Pass, pairs: &[Token]) {
    let source = pass.source;
    // A header may have an alias for a pair.
    if pairs.is_empty() && pass.input.role != Role::Cuda {
        return;
    }
    for brace in memchr::memchr_iter(b'{', source.bytes) {
        let before = source.bytes[..brace].trim_ascii_end();
        if before.ends_with(b"=") && source.opaque_at(brace).is_none() && !pass.orders.is_off(brace) {
            let (equals, brace) = (Token::punct(b'=', before.len() - 1), Token::punct(b'{', brace));
            pass.attempt(equals.range(), |pass| _ = name_type(pass, equals, brace, !pairs.is_empty()));
        }
    }
}

/// The edit is right whatever the type is, so it is also made where that may be a pair.
fn name_type(pass: &mut Pass, equals: Token, brace: Token, has_pairs: bool) -> Option<()> {
    let (source, lookup) = (pass.source, pass.lookup);
    let last = source.previous(equals).filter(|_| source.opaque_at(equals.start).is_none())?;
    let first = expression::operand_start(source, last)?;
    let first = source.previous(first).filter(|star| star.is(b'*')).unwrap_or(first);
    // Most declare, which needs no outline to see.
    source.previous(first).filter(|&it| it.kind != Kind::Word || source.text(it) == b"else")?;
    pass.outline.statement_at(first.start).ok()?.filter(|statement| statement.range.start == first.start)?;
    let target = target(source, first, equals)?;

    let is_pair = |name: &[u8]| PAIRS.iter().any(|pair| pair.as_bytes() == name);
    let variable = lookup.operand(last);
    let is_builtin_index = last.is(b']') && variable.as_ref().is_ok_and(|it| it.is_pointer || it.is_array);
    let spelled = variable.and_then(|variable| lookup.type_of(&variable, &is_pair));
    match spelled.and_then(|it| if it.type_name == b"auto" { Err(Unknown::Ambiguous) } else { Ok(it) }) {
        Ok(spelled) => is_pair(&spelled.type_name).then_some(())?,
        Err(_) if !has_pairs || !source.precedes(brace, "}") => return None,
        // A class's `[]` may not take 0, or may give a proxy.
        Err(unknown) if target.contains('[') && !is_builtin_index => {
            pass.undecided(first.start..brace.end, unknown);
            return None;
        }
        Err(_) => {}
    }
    pass.edits.is_free(brace.range()).then(|| {
        pass.edits.insert(brace.start, format!("hipify_plain<decltype({target})>"));
        pass.need(equals.start, Header::Plain);
    })
}

/// An expression of the type that is assigned to. An index may hold names to translate, so each becomes 0.
fn target(source: &Source, mut token: Token, equals: Token) -> Option<String> {
    let mut text = String::new();
    token = source.after(token.start).next()?;
    while token.start < equals.start {
        match token.kind {
            Kind::Punct(b'[') => (token, text) = (source.partner(token)?, text + "[0]"),
            Kind::Word | Kind::Punct(b'*' | b'.' | b'-' | b'>' | b':') => text += &source.string(token),
            _ => return None,
        }
        token = source.next(token)?;
    }
    Some(text)
}
