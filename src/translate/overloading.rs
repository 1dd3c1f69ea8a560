//! Projects define what CUDA lacks and HIP has. A mark makes theirs another overload, and the one that calls choose.

use super::Pass;
use crate::lex::Token;
use crate::mappings::Header;
use crate::syntax::{Declaration, Entity, Scope, expression};

const SCALARS: [&str; 14] = [
    "char", "short", "int", "long", "unsigned", "signed", "float", "double", "uint", "size_t", "int32_t", "uint32_t",
    "int64_t", "uint64_t",
];
const ELEMENTS: [&str; 12] =
    ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "longlong", "ulonglong", "float", "double"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    Scalar,
    /// A vector or a 16-bit float.
    Compound,
}

pub fn builtin(word: &[u8]) -> Option<Builtin> {
    let bare = word.strip_prefix(b"__").unwrap_or(word);
    let is_vector = word.split_last().is_some_and(|(count, element)| {
        (b'1'..=b'4').contains(count) && ELEMENTS.iter().any(|known| known.as_bytes() == element)
    });
    let is_compound = is_vector
        || matches!(bare, b"half" | b"half2" | b"nv_half" | b"nv_half2" | b"nv_bfloat16" | b"nv_bfloat162" | b"dim3")
        || matches!(word, b"cuComplex" | b"cuFloatComplex" | b"cuDoubleComplex")
        || matches!(word, b"cufftComplex" | b"cufftDoubleComplex");
    let is_scalar = || SCALARS.iter().any(|scalar| scalar.as_bytes() == word);
    if is_compound { Some(Builtin::Compound) } else { is_scalar().then_some(Builtin::Scalar) }
}

/// The function that is declared by `name`, if it can clash with one of HIP's and has no mark yet.
pub fn unmarked<'a>(pass: &Pass<'a>, name: Token) -> Option<&'a Declaration> {
    let (source, function) = (pass.source, pass.outline.declared_by(name).ok()??);
    // A template gives way to HIP's function, as it did not have to in CUDA, but marking it would not change that.
    let is_plain = function.entity == Entity::Function && !function.is_template;
    // A friend must be declared as it is defined.
    let is_free = matches!(pass.outline.scope_at(name.start), Ok(Scope::Namespace | Scope::Macro))
        || function.has_specifier(source, "friend");
    let is_marked = function.has_specifier(source, "HIPIFY_OWN");
    (is_plain && is_free && !is_marked && !is_member(pass, function)).then_some(function)
}

/// Whether a definition's qualifier names anything but a namespace.
fn is_member(pass: &Pass, function: &Declaration) -> bool {
    let owner = expression::qualifier(pass.source, function.name).and_then(|(_, owner)| owner);
    owner.is_some_and(|it| !pass.lookup.declaration_of(it).is_ok_and(|it| it.entity == Entity::Namespace))
}

/// The kind of each parameter, if all are of CUDA's own types. In device code, a type that cannot be told counts.
pub fn builtin_parameters(pass: &Pass, function: &Declaration) -> Option<Vec<Builtin>> {
    let (source, lookup) = (pass.source, pass.lookup);
    let kind = |parameter: &Declaration| match lookup.type_of(&lookup.binding(parameter), &|it| builtin(it).is_some()) {
        Ok(spelled) => builtin(spelled.type_name.strip_prefix(b"std::").unwrap_or(&spelled.type_name)),
        Err(_) if !function.has_specifier(source, "__device__") => None,
        Err(_) => may_be_given_builtin(pass, Token::word(parameter.type_name.clone())).then_some(Builtin::Compound),
    };
    function.parameters(source).iter().map(kind).collect::<Option<Vec<_>>>().filter(|kinds| !kinds.is_empty())
}

/// False for a macro's parameter that the file's uses only give the project's types. Their functions may be declared
/// elsewhere too, without a mark.
fn may_be_given_builtin(pass: &Pass, name: Token) -> bool {
    let source = pass.source;
    let Some((around, position)) = pass.macros.parameter_at(name) else { return true };
    let uses = pass.macros.uses(source.text(around.name));
    let is_own = |&place: &Token| {
        let last = expression::call_arguments(source, place).and_then(|all| all.get(position)?.last().copied());
        last.is_some_and(|last| pass.lookup.declaration_of(last).is_ok_and(|it| it.entity == Entity::Class))
    };
    uses.is_empty() || !uses.iter().all(is_own)
}

pub fn mark(pass: &mut Pass, function: &Declaration) {
    let at = if function.qualifier.is_empty() { function.name.start } else { function.qualifier.start };
    pass.edits.insert(at, "HIPIFY_OWN ");
    pass.need(at, Header::Own);
}
