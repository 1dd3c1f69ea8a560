//! Parts of expressions, which the tokens around a place show without an outline.

use std::ops::Range;

use super::declaration::{Declaration, Entity};
use super::words;
use crate::lex::{Kind, Source, Token};
use crate::preprocess::definition_of;

/// The tokens of each argument after `opener`, which is a bracket or a comma. `None` if the list does not close.
pub fn arguments(source: &Source, opener: Token) -> Option<Vec<Vec<Token>>> {
    let (mut parts, mut depth) = (vec![Vec::new()], 0);
    for token in source.after(opener.end) {
        match token.kind {
            Kind::Punct(b')' | b']' | b'}') if depth == 0 => return Some(parts),
            Kind::Punct(b';') if depth == 0 => return None,
            Kind::Punct(b',') if depth == 0 => {
                parts.push(Vec::new());
                continue;
            }
            Kind::Punct(b'(' | b'[' | b'{') => depth += 1,
            Kind::Punct(b')' | b']' | b'}') => depth -= 1,
            _ => {}
        }
        parts.last_mut()?.push(token);
    }
    None
}

/// The arguments with which `name` is called just here.
pub fn call_arguments(source: &Source, name: Token) -> Option<Vec<Vec<Token>>> {
    arguments(source, source.next(name).filter(|open| open.is(b'('))?)
}

/// `object.name` or `object->name`.
pub struct Member {
    /// The object's first token.
    pub object: Token,
    pub access: Token,
    pub name: Token,
}

pub fn member(source: &Source, name: Token) -> Option<Member> {
    let access = member_access(source, name)?;
    Some(Member { object: operand_start(source, source.previous(access)?)?, access, name })
}

/// The `.` or `->` just before `member`.
pub fn member_access(source: &Source, member: Token) -> Option<Token> {
    joint_before(source, member, &["->", "."])
}

/// The `::` just before `name`, and the last token of what that qualifies it with. A plain `::` has none.
pub fn qualifier(source: &Source, name: Token) -> Option<(Token, Option<Token>)> {
    let joint = joint_before(source, name, &["::"])?;
    let is_owner = |&last: &Token| match last.kind {
        Kind::Punct(b'>') => last.end == joint.start && template_start(source, last).is_some(),
        // In `public ::a` and `MACRO ::a`, the word before is no owner.
        _ if last.end < joint.start && joint.end == name.start => false,
        _ => is_name(source, last) && !words::is_specifier(source.text(last)),
    };
    Some((joint, source.previous(joint).filter(is_owner)))
}

fn joint_before(source: &Source, token: Token, joints: &[&str]) -> Option<Token> {
    let last = source.previous(token).filter(|last| matches!(last.kind, Kind::Punct(_)))?;
    let joint = joints.iter().find(|joint| source.bytes[..last.end].ends_with(joint.as_bytes()))?;
    Some(Token { end: last.end, ..Token::punct(joint.as_bytes()[0], last.end - joint.len()) })
}

/// Whether a word can be part of an operand. A keyword cannot, nor the name that a `#define` introduces.
fn is_name(source: &Source, token: Token) -> bool {
    let word = source.text(token);
    token.kind == Kind::Word
        && !words::is_operand_keyword(word)
        && !words::is_control(word)
        && definition_of(source, token).is_none()
}

/// The first token of the operand that ends with `last`, such as `a::b<c>(d)[e].f` or `(*p)`.
pub fn operand_start(source: &Source, mut last: Token) -> Option<Token> {
    loop {
        let first = match last.kind {
            Kind::Punct(b'>') => source.previous(template_start(source, last)?)?,
            Kind::Punct(b')' | b']') => {
                let open = source.partner(last)?;
                match source.previous(open).filter(|&callee| ends_operand(source, callee, open)) {
                    Some(callee) => {
                        last = callee;
                        continue;
                    }
                    None => return Some(open),
                }
            }
            _ => Some(last).filter(|&last| is_name(source, last))?,
        };
        let keyword = source.previous(first).filter(|&it| source.text(it) == b"template");
        let link = keyword.unwrap_or(first);
        last = match (joint_before(source, link, &["->", ".", "##"]), qualifier(source, link)) {
            (Some(joint), _) => source.previous(joint)?,
            (_, Some((_, Some(owner)))) => owner,
            (_, Some((joint, None))) => return Some(joint),
            _ => return Some(first),
        };
    }
}

/// Whether an operator after `last` has a left operand.
pub fn ends_value(source: &Source, last: Token) -> bool {
    last.kind == Kind::Number
        || last.is(b')')
        || last.is(b']')
        || is_name(source, last) && source.text(last) != b"operator"
}

/// The tokens of the operand that starts at `at`, after a shift or else after an assignment. `None` if its end is in doubt.
pub fn right_operand(source: &Source, at: usize, is_assigned: bool) -> Option<Vec<Token>> {
    let (mut operand, mut depth, mut angles) = (Vec::<Token>::new(), 0, 0);
    for token in source.after(at) {
        let (rest, last) = (&source.bytes[token.start..], operand.last().copied());
        let follows = |text: &[u8]| source.bytes[..token.start].ends_with(text);
        match token.kind {
            Kind::Punct(b'(' | b'[') => depth += 1,
            Kind::Punct(b')' | b']') if depth > 0 => depth -= 1,
            Kind::Punct(b'{' | b'#' | b'@') => return None,
            Kind::Punct(b')' | b']' | b'}' | b';') => break,
            _ if depth > 0 => {}
            Kind::Punct(b'<') if follows(b"_cast") => angles += 1,
            Kind::Punct(b'>') if follows(b"-") => {}
            Kind::Punct(b'>') if angles > 0 => angles -= 1,
            // It may open a template's arguments.
            Kind::Punct(b'<')
                if last.is_some_and(|it| it.kind == Kind::Word && it.end == token.start)
                    && !rest.starts_with(b"<<") =>
            {
                return None;
            }
            Kind::Punct(b',') => break,
            _ if is_assigned || angles > 0 => {}
            Kind::Punct(b':') if rest.starts_with(b"::") || follows(b":") => {}
            Kind::Punct(b'!') if !rest.starts_with(b"!=") => {}
            Kind::Punct(b'<' | b'>' | b'=' | b'!' | b'&' | b'|' | b'^' | b'?' | b':') => break,
            Kind::Word if last.is_some_and(|it| it.kind == Kind::Word && source.text(it) != b"sizeof") => return None,
            _ => {}
        }
        operand.push(token);
    }
    let (first, last) = (*operand.first()?, *operand.last()?);
    let is_in_one_arm = source.directives.partition_point(|it| it.start < first.start)
        == source.directives.partition_point(|it| it.start < last.start);
    (depth == 0 && angles == 0 && is_in_one_arm).then_some(operand)
}

/// Whether `last` ends what the bracket `open` calls or indexes.
fn ends_operand(source: &Source, last: Token, open: Token) -> bool {
    match last.kind {
        Kind::Punct(b']') => true,
        Kind::Punct(b'>') => template_start(source, last).is_some(),
        // Parentheses before a whole operand are a cast, a condition or a macro's parameters.
        Kind::Punct(b')') => source.partner(last).is_some_and(|inner| {
            let is_cast = || source.next(inner).is_some_and(|first| first.kind == Kind::Word);
            match source.previous(inner) {
                _ if open.is(b'[') => true,
                Some(head) if head.kind == Kind::Word => is_name(source, head),
                Some(head) if head.is(b']') || head.is(b'>') => true,
                _ => !is_cast(),
            }
        }),
        _ => is_name(source, last),
    }
}

/// The `<` of `name<...>`, if what lies between can be template arguments.
pub fn template_start(source: &Source, close: Token) -> Option<Token> {
    let (mut token, mut depth) = (close, 0);
    loop {
        match token.kind {
            Kind::Punct(b'>') if source.bytes[..token.start].ends_with(b"-") => {}
            Kind::Punct(b'>') => depth += 1,
            Kind::Punct(b'<') if depth == 1 => break,
            Kind::Punct(b'<') => depth -= 1,
            Kind::Punct(b')' | b']') => token = source.partner(token)?,
            Kind::Punct(b'&' | b'|') if source.bytes[token.end..].starts_with(source.text(token)) => {
                // `a < b && c > (d).e` compares, but `k<A && B><<<` does not.
                source.bytes[close.end..].trim_ascii_start().starts_with(b"<<").then_some(())?;
            }
            // `a < b ? c : d > (e).f` compares too, but `f<a ? b : c>(d)` does not.
            Kind::Punct(b'?' | b'|') if source.bytes[close.start - 1].is_ascii_whitespace() => return None,
            Kind::Punct(b';' | b'{' | b'}' | b'(' | b'[') => return None,
            _ => {}
        }
        token = source.previous(token)?;
    }
    source.previous(token).filter(|&name| is_name(source, name)).and(Some(token))
}

/// False where the token before `name` shows that it is used, and not declared. That spares most files an outline.
pub(super) fn may_be_declared(source: &Source, name: Token) -> bool {
    source.previous(name).is_some_and(|last| match last.kind {
        Kind::Word => is_name(source, last),
        Kind::Punct(b'>') => !source.bytes[..last.start].ends_with(b"-"),
        Kind::Punct(b'.') => source.bytes[..last.start].ends_with(b".."),
        Kind::Punct(b':') => {
            source.bytes[..last.start].ends_with(b":") && !source.bytes[..last.end].ends_with(b"std::")
        }
        Kind::Punct(byte) => b"*&,{})[]".contains(&byte),
        _ => false,
    })
}

/// The lambda of which `body` is the body. It starts no earlier than `head`.
pub(super) fn lambda(source: &Source, head: usize, body: Range<usize>) -> Option<Declaration> {
    // The outline keeps what this gives, so it must not depend on the budget.
    let mut token = Token::punct(b'{', body.start - 1);
    let mut parameter_list = 0..0;
    let captures = loop {
        token = source.last_before(token).filter(|last| last.start >= head)?;
        match token.kind {
            Kind::Punct(b')' | b']') => {
                let open = Token::punct(b'(', source.brackets().partner(token.start)?);
                let before = source.last_before(open);
                let is_operand = |it: Token| is_name(source, it) || it.is(b']') || it.is(b'>');
                if token.is(b']') && !before.is_some_and(is_operand) {
                    break token;
                }
                parameter_list = if token.is(b')') { open.end..token.start } else { parameter_list };
                token = open;
            }
            Kind::Punct(b';' | b'{' | b'}' | b'(' | b'[' | b'=') => return None,
            _ => {}
        }
    };
    let mut lambda = Declaration::unnamed(Entity::Function, captures.end);
    let end = if parameter_list.is_empty() { body.start } else { parameter_list.start };
    (lambda.specifiers, lambda.parameter_list, lambda.body) = (captures.end..end - 1, parameter_list, Some(body));
    Some(lambda)
}
