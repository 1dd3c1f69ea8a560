//! A device function whose result points to its own variable, as in `return view(&values);`. nvcc lets that work
//! where the function is `__forceinline__`.

use std::sync::LazyLock;

use memchr::{memchr, memchr_iter, memmem::Finder};

use crate::lex::Token;
use crate::mappings::Header;
use crate::syntax::{Declaration, Entity, Expr, Form, is_builtin_type, looks_like_macro, words_in};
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
/// How deep macros for specifiers are followed.
const MACROS: usize = 6;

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
    address.and_parents().last().filter(|it| it.is(Form::Unary, "return"))?;
    let function = pass.outline.function_at(sign).ok()??;
    let body = function.body.clone()?;
    (may_return_address(pass, function) && !address.and_parents().any(is_read_through)).then_some(())?;

    let declared = pass.lookup.in_file().declaration_of(name).ok()?.at.filter(|at| body.contains(at))?;
    let variable = pass.outline.declared_by(Token::word(declared..declared + name.range().len())).ok()??;
    // The copy is made here, so nothing else may have a way to the variable.
    let is_harmless = |word: Token| word == name || word == variable.name || is_assigned_to(pass, word);
    let is_alone = source.mentions_in(source.text(name), body).all(is_harmless);
    (is_alone && is_automatic(pass, variable) && pass.edits.is_free(sign..name.end)).then_some(())?;

    pass.edits.replace(sign..name.end, format!("HIPIFY_LASTING({})", source.string(name)));
    pass.need(sign, Header::Lasting);
    Some(())
}

/// A constant expression could not make the copy.
fn may_return_address(pass: &Pass, function: &Declaration) -> bool {
    let result = &pass.source.bytes[function.type_name.clone()];
    let is_number = !function.is_pointer && result != b"auto" && is_builtin_type(result);
    let says = |word| says(pass, &pass.source.bytes[function.specifiers.clone()], word, 0);
    !is_number && says("__forceinline__") && !says("constexpr")
}

fn is_automatic(pass: &Pass, variable: &Declaration) -> bool {
    let (source, specifiers) = (pass.source, &pass.source.bytes[variable.specifiers.clone()]);
    let is_unknown_macro =
        |word: Token| looks_like_macro(source.text(word)) && pass.lookup.declaration_of(word).is_err();
    variable.entity == Entity::Variable
        && source.previous(variable.name).is_some_and(|last| last.end == variable.specifiers.end && !last.is(b'['))
        && !source.within(variable.specifiers.clone()).any(is_unknown_macro)
        && !["static", "extern", "__shared__"].iter().any(|word| says(pass, specifiers, word, 0))
}

/// Whether the text has this word, or a macro that may bring it.
fn says(pass: &Pass, text: &[u8], word: &str, depth: usize) -> bool {
    let brings = |name| pass.lookup.macro_bodies(name).iter().any(|body| says(pass, body, word, depth + 1));
    depth < MACROS
        && pass.source.budget.spend(text.len())
        && words_in(text).any(|it| it == word.as_bytes() || brings(it))
}

/// `name = ...`, or the same for a member or an element. A lambda may do that later, so it does not count.
fn is_assigned_to(pass: &Pass, name: Token) -> bool {
    let Some(start) = pass.outline.expression_at(name.start) else { return false };
    let is_part = |it: &Expr| {
        *it == start || matches!(it.form(), Form::Member | Form::Index) && it.and_heads().any(|head| head == start)
    };
    let place = start.and_parents().take_while(is_part).last();
    let is_in_lambda = pass.outline.function_at(name.start).ok().flatten().is_none_or(|it| it.name.range().is_empty());
    !is_in_lambda && place.and_then(Expr::change).is_some_and(|it| it.is_assignment() && it.parent().is_none())
}

fn is_read_through(expression: Expr) -> bool {
    expression.is(Form::Unary, "*") || expression.form() == Form::Index
}
