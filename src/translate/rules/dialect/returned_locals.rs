//! A device function whose result points to its own variable, as in `return view(&values);`. nvcc lets that work
//! where the function is `__forceinline__`.

use std::sync::LazyLock;

use memchr::{memchr, memchr_iter, memmem::Finder};

use crate::lex::Token;
use crate::mappings::Header;
use crate::syntax::{Declaration, Entity, Expr, Form, Space, is_builtin_type};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "returned_locals",
    task: "tell whether this address is returned",
    phase: Phase::Port,
    words: &[],
    run,
};

static RETURN: LazyLock<Finder> = LazyLock::new(|| Finder::new("return "));
/// No statement of this kind is longer.
const STATEMENT: usize = 400;

fn run(pass: &mut Pass, _: &[Token]) {
    let bytes = pass.source.bytes;
    for at in RETURN.find_iter(if pass.may_have_device_code() { bytes } else { &[] }) {
        let rest = &bytes[at..bytes.len().min(at + STATEMENT)];
        let statement = &rest[..memchr(b';', rest).unwrap_or(0)];
        // Most only read their variable as another type.
        if statement.starts_with(b"return *") {
            continue;
        }
        for sign in memchr_iter(b'&', statement) {
            let is_unary = matches!(statement[..sign].trim_ascii_end(), b"return" | [.., b'(' | b')' | b',' | b'{']);
            if is_unary && statement.get(sign + 1).is_some_and(|&next| next.is_ascii_alphabetic() || next == b'_') {
                pass.attempt(at + sign..at + sign + 1, |pass| _ = port(pass, at + sign));
            }
        }
    }
}

fn port(pass: &mut Pass, sign: usize) -> Option<()> {
    let source = pass.source;
    (source.opaque_at(sign).is_none() && !pass.is_hip_code(sign) && !pass.orders.is_off(sign)).then_some(())?;
    let address = pass.outline.expression_at(sign).filter(|it| it.is(Form::Unary, "&"))?;
    let name = address.operand(0).filter(|it| it.form() == Form::Name && it.range() == it.token().range())?.token();
    let whole = address.and_parents().last().filter(|it| it.is(Form::Unary, "return"))?;
    let function = pass.outline.function_at(sign).ok()??;
    let body = function.body.clone()?;
    (may_hold_address(pass, function) && !address.and_parents().any(is_read_through)).then_some(())?;

    let variable = pass.lookup.in_file().declaration_of(name).ok().filter(|it| it.entity == Entity::Variable)?;
    let declaration = pass.outline.declared_by(Token::word(variable.at?..variable.at? + name.range().len())).ok()??;
    // Any further word may be `static` or `__shared__`, or a macro for them.
    let before_type = source.within(declaration.specifiers.start..declaration.type_name.start);
    let is_plain = before_type.map(|it| source.text(it)).all(|it| matches!(it, b"const" | b"typename" | b"unsigned"))
        && !variable.mentions("__shared__")
        && !variable.mentions("static");
    // The copy is made here, so nothing else may reach the variable afterwards.
    let is_other_way = |it: Expr| {
        it.token() != name
            && (whole.range().contains(&it.range().start) || it.parent().is_some_and(|it| it.is(Form::Unary, "&")))
    };
    let is_alone = !pass.outline.uses_in(source.text(name), body.clone()).any(is_other_way);
    let is_for_device = pass.lookup.space_at(sign).is_ok_and(|space| space != Space::Host);
    (body.contains(&variable.at?) && is_plain && is_alone && is_for_device).then_some(())?;
    pass.edits.is_free(sign..name.end).then_some(())?;

    pass.edits.replace(sign..name.end, format!("HIPIFY_LASTING({})", source.string(name)));
    pass.need(sign, Header::Lasting);
    Some(())
}

/// A macro may spell `__forceinline__`, so that is not asked for. A constant expression could not make the copy.
fn may_hold_address(pass: &Pass, function: &Declaration) -> bool {
    let (source, result) = (pass.source, &pass.source.bytes[function.type_name.clone()]);
    let is_number = !function.is_pointer && result != b"auto" && is_builtin_type(result);
    !is_number && !function.has_specifier(source, "constexpr")
}

fn is_read_through(expression: Expr) -> bool {
    expression.is(Form::Unary, "*") || expression.form() == Form::Index
}
