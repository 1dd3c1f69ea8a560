//! What the host learns about the GPU must agree with what its kernels were compiled for.

use super::syntax;
use crate::diagnostic::Code;
use crate::lex::{Kind, Source, Token};
use crate::mappings::Needs;
use crate::translate::pass::Pass;

pub fn warp_size(pass: &mut Pass, word: Token) -> bool {
    super::removals::warp_size(pass, word);
    match object_of(pass.source, word) {
        Some(object) => wrap(pass, object, word, "hipify_warp_size_of", "warp_size.h"),
        None => pass.replace_with(word, "hipify_warpSize", "warp_size.h"),
    }
    true
}

/// Host code picks kernels by `major` and `minor`, and only those for the stated architecture have a body.
pub fn capability(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    let Some(object) = object_of(source, word).filter(|_| !pass.is_hip_code(word.start) && !source.precedes(word, "("))
    else {
        return true;
    };
    let mut words = source.after(object.start).take_while(|token| token.end <= object.access).take(16);
    let is_properties = |token: Token| {
        pass.memory.properties.contains(source.text(token))
            || token.kind == Kind::Word && syntax::lowercase(source, token).contains("prop")
    };
    if !words.any(is_properties) {
        return true;
    }
    if source.precedes(word, "=") && !source.precedes(word, "==") {
        pass.report(Code::DifferentMeaning, word.range(), &source.string(word), || {
            let message =
                format!("`{}` is set here, but reading it gives the stated architecture's", source.string(word));
            (message, "if this value is read back, keep it in a variable of your own".into())
        });
    } else {
        let function = if source.text(word) == b"major" { "hipify_major_of" } else { "hipify_minor_of" };
        wrap(pass, object, word, function, "capability.h");
    }
    true
}

pub fn declaration(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    let name =
        source.after(word.end).take(4).find(|&token| token.kind == Kind::Word && !source.says(Some(token), "const"));
    pass.memory.properties.extend(name.map(|name| source.text(name)));
    false
}

#[derive(Clone, Copy)]
struct Object {
    start: usize,
    /// The `.` or `->`.
    access: usize,
}

fn wrap(pass: &mut Pass, object: Object, member: Token, function: &str, header: &str) {
    let star = if pass.source.bytes[object.access] == b'-' { "*" } else { "" };
    pass.edits.insert(object.start, format!("{function}({star}"));
    pass.edits.replace(object.access..member.end, ")");
    pass.need(member.start, Needs::named(header));
}

/// The start of the `.`, `->` or `::` just before `token`.
fn access_before(source: &Source, token: Token, with_scope: bool) -> Option<Token> {
    let last = source.previous(token)?;
    match source.bytes[..last.end] {
        [.., b'-', b'>'] => source.previous(last),
        [.., b':', b':'] if with_scope => source.previous(last),
        _ => Some(last).filter(|last| last.is(b'.')),
    }
}

/// For `x.member`, the extent of the postfix expression x.
fn object_of(source: &Source, member: Token) -> Option<Object> {
    let access = access_before(source, member, false)?;
    let is_name = |token: Token| {
        token.kind == Kind::Word
            && !matches!(
                source.text(token),
                b"return" | b"else" | b"case" | b"if" | b"while" | b"for" | b"do" | b"throw"
            )
            && syntax::definition_of(source, token).is_none()
    };
    let (mut first, mut cursor) = (None, access);
    for _ in 0..64 {
        let Some(last) = source.previous(cursor) else { break };
        if last.is(b')') || last.is(b']') {
            let open = source.partner(last)?;
            // Parentheses before a whole operand are a cast, a condition or a macro's parameters.
            let header = source.previous(open).is_some_and(|token| token.kind == Kind::Word && !is_name(token));
            if first == Some(cursor) && last.is(b')') && cursor.is(b'(') && (header || is_cast(source, open)) {
                break;
            }
            (first, cursor) = (Some(open), open);
        } else if is_name(last) {
            first = Some(last);
            let Some(link) = access_before(source, last, true) else { break };
            if link.is(b':') {
                first = Some(link);
            }
            cursor = link;
        } else if last.is(b'>')
            && (cursor.is(b'(') || cursor.is(b':'))
            && let Some(open) = template_start(source, last)
        {
            cursor = open;
        } else {
            break;
        }
    }
    first.map(|first| Object { start: first.start, access: access.start })
}

fn is_cast(source: &Source, open: Token) -> bool {
    source.previous(open).is_none_or(|last| last.kind != Kind::Word && !last.is(b']') && !last.is(b'>'))
        && source.next(open).is_some_and(|first| first.kind == Kind::Word)
}

/// The `<` of `name<...>`, if what lies between can only be template arguments.
fn template_start(source: &Source, close: Token) -> Option<Token> {
    let mut depth = 1;
    let plain = |token: &Token| {
        matches!(token.kind, Kind::Word | Kind::Number | Kind::Punct(b'<' | b'>' | b':' | b'*' | b',' | b'&'))
    };
    let open = source.before(close).take(24).take_while(plain).find(|token| {
        depth += i32::from(token.is(b'>')) - i32::from(token.is(b'<'));
        depth == 0
    })?;
    let logical = source.bytes[open.start..close.start].windows(2).any(|pair| pair == b"&&");
    source.previous(open).filter(|name| name.kind == Kind::Word && !logical).and(Some(open))
}
