//! Projects define what CUDA lacks and HIP has. A mark makes theirs another overload, and the one that calls choose.

use super::syntax;
use crate::lex::{Kind, Source, Token, Verb};
use crate::mappings::Needs;
use crate::translate::pass::Pass;

/// HIP has more overloads of these than CUDA has. What our own headers supply is marked too.
pub const FUNCTIONS: &[&str] = &[
    "atomicAdd",
    "atomicSub",
    "atomicMin",
    "atomicMax",
    "atomicExch",
    "atomicCAS",
    "atomicAnd",
    "atomicOr",
    "atomicXor",
    "atomicAdd_system",
    "atomicMin_system",
    "atomicMax_system",
    "unsafeAtomicAdd",
    "safeAtomicAdd",
    "min",
    "max",
    "__hmax",
    "__hmin",
    "__hmax_nan",
    "__hmin_nan",
    "__hmax2",
    "__hmin2",
    "__habs",
    "__habs2",
    "__hneg",
    "__ldg",
    "__hadd",
    "__hsub",
    "__hmul",
    "__hfma",
    "__hadd2",
    "__hmul2",
    "__hfma2",
    "make_half2",
    "__low2float",
    "__high2float",
    "__bfloat1622float2",
    "__float22bfloat162_rn",
    "__float2bfloat162_rn",
    "__halves2bfloat162",
    "__bfloat162bfloat162",
];
const SCALARS: [&str; 14] = [
    "char", "short", "int", "long", "unsigned", "signed", "float", "double", "uint", "size_t", "int32_t", "uint32_t",
    "int64_t", "uint64_t",
];
const ELEMENTS: [&str; 12] =
    ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "longlong", "ulonglong", "float", "double"];

/// HIP's headers leave these defined as macros.
pub const LEAKED: &[&str] = &["HW_ID", "MASK1", "MASK2", "XCC_ID"];

pub fn leaked(pass: &mut Pass, word: Token) -> bool {
    if !pass.is_hip_code(word.start) {
        pass.need(word.start, Needs::named("unreserved.h"));
    }
    true
}

pub fn is_listed(name: &str) -> bool {
    FUNCTIONS.contains(&name)
}

pub fn function(pass: &mut Pass, name: Token) -> bool {
    let source = pass.source;
    if source.bytes.get(name.end).is_some_and(|&next| next == b'(' || next.is_ascii_whitespace())
        && syntax::follows_type(source, name)
        && let Some((open, close)) = source.arguments(name)
    {
        let builtin = syntax::parts(source, open)
            .is_some_and(|parts| parts.iter().all(|part| builtin_type(source, part).is_some()));
        let is_common_word = matches!(source.text(name), b"min" | b"max");
        if syntax::body_follows(source, close) && (builtin || !is_common_word) || builtin && source.precedes(close, ";")
        {
            mark(pass, name);
        }
    }
    false
}

/// CUDA has no operators for its vector types, and a build may turn off those for half.
pub fn operator(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    let mut tokens = source.after(word.end).take(4);
    let symbol = |token: &Token| matches!(token.kind, Kind::Punct(byte) if b"+-*/%&|^~!=<>".contains(&byte));
    let Some(open) =
        tokens.next().filter(symbol).and_then(|_| tokens.find(|token| !symbol(token))).filter(|token| token.is(b'('))
    else {
        return true;
    };
    // Most operators take a class first, which one word shows.
    if !source.after(open.end).take(2).any(|token| is_builtin(source.text(token))) || source.follows(word, "::") {
        return true;
    }
    let kinds = syntax::parts(source, open)
        .and_then(|parts| parts.iter().map(|part| builtin_type(source, part)).collect::<Option<Vec<_>>>());
    let is_call = source.previous(word).is_none_or(|last| !syntax::follows_type(source, word) && !last.is(b'&'));
    if !is_call && kinds.is_some_and(|is_compound| is_compound.contains(&true)) {
        mark(pass, word);
    }
    true
}

fn is_compound(word: &[u8]) -> bool {
    let bare = word.strip_prefix(b"__").unwrap_or(word);
    matches!(bare, b"half" | b"half2" | b"nv_half" | b"nv_half2" | b"nv_bfloat16" | b"nv_bfloat162" | b"dim3")
        || matches!(
            word,
            b"cuComplex" | b"cuFloatComplex" | b"cuDoubleComplex" | b"cufftComplex" | b"cufftDoubleComplex"
        )
        || word.split_last().is_some_and(|(count, element)| {
            (b'1'..=b'4').contains(count) && ELEMENTS.iter().any(|e| e.as_bytes() == element)
        })
}

fn is_builtin(word: &[u8]) -> bool {
    is_compound(word) || SCALARS.iter().any(|scalar| scalar.as_bytes() == word)
}

/// If this declares a parameter of one of CUDA's own types: whether that is a vector or a 16-bit float.
fn builtin_type(source: &Source, parameter: &[Token]) -> Option<bool> {
    let declaration = parameter.iter().take_while(|token| !token.is(b'=')).map(|&token| source.text(token));
    let words: Vec<_> =
        declaration.filter(|text| !matches!(*text, b"const" | b"volatile" | b"__restrict__" | b"*" | b"&")).collect();
    let types = words.iter().take_while(|word| is_builtin(word)).count();
    (types > 0 && words.len() <= types + 1).then(|| is_compound(words[0]))
}

fn mark(pass: &mut Pass, name: Token) {
    let source = pass.source;
    let in_macro = source.directive_at(name.start).is_some_and(|directive| directive.verb == Verb::Define);
    let specifiers =
        || source.before(name).take(48).take_while(|token| !token.is(b';') && !token.is(b'{') && !token.is(b'}'));
    // A template gives way to HIP's function, as it did not have to in CUDA, but marking it would not change that.
    let excluded = specifiers().any(|token| matches!(source.text(token), b"template" | b"HIPIFY_OWN"));
    // A friend must be declared as it is defined.
    let is_friend = || specifiers().any(|token| source.text(token) == b"friend");
    if !excluded && (in_macro || is_friend() || is_at_namespace_scope(source, name)) {
        pass.edits.insert(name.start, "HIPIFY_OWN ");
        pass.need(name.start, Needs::named("own.h"));
    }
}

fn is_at_namespace_scope(source: &Source, name: Token) -> bool {
    source.enclosing(name).is_none_or(|open| {
        let mut head = source
            .before(open)
            .take(16)
            .take_while(|token| matches!(token.kind, Kind::Word | Kind::Literal | Kind::Punct(b':')));
        open.is(b'{') && head.any(|token| matches!(source.text(token), b"namespace" | b"extern"))
    })
}
