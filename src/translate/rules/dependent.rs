//! nvcc takes `object.member<N>(...)` in a template without the keyword `template`, if N is no type. Clang reads two
//! comparisons. The keyword is right wherever the member is a template, so it is added without knowing the object's type.

use std::sync::LazyLock;

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::lex::{Kind, Source, Token, is_word_byte};
use crate::translate::pass::Pass;

const VALUE: &[&str] =
    &["int", "unsigned", "bool", "long", "auto", "size_t", "int32_t", "uint32_t", "int64_t", "uint64_t"];
const TYPE: &[&str] = &["typename", "class", "using"];
/// How many names are looked up in one file, each by a search of it.
const MOST_NAMES: usize = 64;

pub fn apply(pass: &mut Pass) {
    let (source, bytes) = (pass.source, pass.source.bytes);
    let mut known = FxHashMap::default();
    let mut is_declared = |name: std::ops::Range<usize>, kinds: &'static [&str]| {
        let key = (&bytes[name], kinds.len());
        (known.len() < MOST_NAMES || known.contains_key(&key))
            && *known.entry(key).or_insert_with(|| declares(source, key.0, kinds))
    };
    let word_before =
        |end: usize| end - bytes[..end].iter().rev().take(128).take_while(|&&byte| is_word_byte(byte)).count()..end;
    static CALL: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new(">("));
    for close in CALL.find_iter(bytes) {
        let is_plain = |byte: &&u8| is_word_byte(**byte) || matches!(byte, b',' | b' ' | b'+' | b'-' | b'*' | b'/');
        let first = close - bytes[..close].iter().rev().take(128).take_while(is_plain).count();
        if first == close || !bytes[..first].ends_with(b"<") {
            continue;
        }
        let member = word_before(first - 1);
        let qualifier = match bytes[..member.start] {
            _ if member.is_empty() || bytes[member.start].is_ascii_digit() => continue,
            [.., b'.'] | [.., b'-', b'>'] | [.., b'>', b':', b':'] => None,
            [.., b':', b':'] if !bytes[..member.start].ends_with(b"std::") => Some(word_before(member.start - 2)),
            _ => continue,
        };
        let argument = first..crate::lex::word_end(bytes, first);
        let is_literal = bytes[first].is_ascii_digit() || matches!(&bytes[argument.clone()], b"true" | b"false");
        let word = Token { kind: Kind::Word, start: member.start, end: member.end };
        if qualifier.is_none_or(|name| is_declared(name, TYPE))
            && (is_literal || is_declared(argument, VALUE))
            && source.opaque_at(close).is_none()
            && !pass.is_off(close)
            && !pass.is_hip_code(close)
            && !is_specialization(source, word)
        {
            pass.edits.insert(member.start, "template ");
        }
    }
}

/// Whether one of `kinds` comes just before one of the first mentions of `name`.
fn declares(source: &Source, name: &[u8], kinds: &[&str]) -> bool {
    let bytes = source.bytes;
    let is_whole =
        |&at: &usize| bytes[..at].ends_with(b" ") && bytes.get(at + name.len()).is_none_or(|&next| !is_word_byte(next));
    let follows_kind = |at: usize| {
        let last = source.previous(Token { kind: Kind::Word, start: at, end: at + name.len() });
        kinds.iter().any(|kind| source.says(last, kind))
    };
    let in_code = |&at: &usize| source.opaque_at(at).is_none();
    !name.is_empty() && memmem::find_iter(bytes, name).filter(is_whole).filter(in_code).take(4).any(follows_kind)
}

/// A declaration must not have the keyword.
fn is_specialization(source: &Source, member: Token) -> bool {
    let head =
        source.before(member).take(64).take_while(|token| !matches!(token.kind, Kind::Punct(b';' | b'{' | b'}')));
    source.follows(member, "::")
        && head.last().is_some_and(|first| matches!(source.text(first), b"template" | b"extern" | b"friend"))
}
