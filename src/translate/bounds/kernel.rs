//! The declarations that can take an inferred bound.

use crate::lex::{Kind, Source, Token};
use crate::syntax::{Declaration, Entity, Scope};
use crate::translate::Pass;

/// Any other word may be a macro that holds a bound or a linkage.
const PLAIN: [&[u8]; 6] = [b"__global__", b"void", b"static", b"inline", b"__forceinline__", b"__noinline__"];

/// A declaration of a kernel that has no bound, and that another unit cannot launch without a copy of its own.
pub struct Kernel {
    pub name: Token,
    pub template_parameters: Vec<Declaration>,
}

impl Kernel {
    pub fn declared_by(pass: &Pass, name: Token) -> Option<Self> {
        let source = pass.source;
        let function = pass.outline.declared_by(name).ok()??;
        let is_free = function.entity == Entity::Function
            && !function.is_instance
            && function.qualifier.is_empty()
            && source.directive_at(name.start).is_none()
            && pass.outline.scope_at(name.start) == Ok(Scope::Namespace);
        let is_editable = !pass.is_hip_code(name.start) && !pass.orders.is_off(name.start);
        (is_free && is_editable && pass.edits.is_free(name.range())).then_some(())?;

        let start = pass.outline.statement_at(name.start).ok()??.range.start;
        let is_specifier = |it: &Token| it.start >= start && !it.is(b'>');
        let specifiers: Vec<_> = source.before(name).take_while(is_specifier).map(|it| source.text(it)).collect();
        let after = source.next(source.arguments(name)?.1)?;
        let is_plain = specifiers.iter().all(|it| PLAIN.contains(it))
            && specifiers.contains(&PLAIN[0])
            && (after.is(b'{') || after.is(b';'))
            && (!function.is_template || source.says(source.after(start).next(), "template"))
            && !source.has_directive_in(start..after.start);
        let is_own = specifiers.contains(&&b"static"[..])
            || is_in_unnamed_namespace(source, name)
            || function.is_template && function.body.clone().is_some_and(|body| !has_state(source, body));
        (is_plain && is_own).then(|| Self { name, template_parameters: function.template_parameters(source) })
    }
}

fn is_in_unnamed_namespace(source: &Source, name: Token) -> bool {
    let braces = std::iter::successors(source.enclosing(name), |&inner| source.enclosing(inner));
    // `extern "C"` makes a name external even there.
    let heads = braces.map_while(|brace| source.previous(brace).filter(|head| head.kind != Kind::Literal));
    heads.into_iter().any(|head| source.text(head) == b"namespace")
}

/// Whether it has a static variable, which the units' copies would no longer share.
fn has_state(source: &Source, body: std::ops::Range<usize>) -> bool {
    let is_harmless = |next: Token| matches!(source.text(next), b"const" | b"constexpr" | b"__shared__");
    source
        .mentions_in(b"static", body)
        .any(|word| !source.next(word).is_some_and(is_harmless) && !source.previous(word).is_some_and(is_harmless))
}
