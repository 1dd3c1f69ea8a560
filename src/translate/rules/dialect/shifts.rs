//! Shifts in device code whose count may reach the width of the type. `shift.h` gives them NVIDIA's result.

use std::ops::Range;

use memchr::memmem;

use crate::lex::{Kind, Source, Token, Verb};
use crate::mappings::Header;
use crate::preprocess::number;
use crate::syntax::{Entity, Space, Unknown, expression};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule { name: "shifts", task: "port this shift", phase: Phase::Enclose, words: &[], run };

/// No type that is shifted is narrower.
const NARROWEST: i64 = 32;

struct Shift {
    /// The last token of what is shifted.
    left: Token,
    count: Vec<Token>,
    range: Range<usize>,
}

fn run(pass: &mut Pass, _: &[Token]) {
    let source = pass.source;
    if !pass.may_have_device_code() {
        return;
    }
    for at in ["<<", ">>"].into_iter().flat_map(|operator| memmem::find_iter(source.bytes, operator)) {
        let is_code =
            || source.opaque_at(at).is_none() && source.directive_at(at).is_none_or(|it| it.verb == Verb::Define);
        if may_be_shift(source.bytes, at) && is_code() && !pass.orders.is_off(at) && !pass.is_hip_code(at) {
            pass.attempt(at..at + 2, |pass| _ = port(pass, at));
        }
    }
}

/// Rules out, by the bytes alone, most ends of templates, counts that are one number, and what prints.
fn may_be_shift(bytes: &[u8], at: usize) -> bool {
    let near = &bytes[at.saturating_sub(80)..bytes.len().min(at + 80)];
    let (before, after) = near.split_at(at.min(80));
    let line = [before.rsplit(|&byte| byte == b'\n').next(), after.split(|&byte| byte == b'\n').next()];
    let next = after[2..].iter().find(|byte| !matches!(byte, b' ' | b'='));
    next.is_some_and(|next| !b"<>:;,){\"'".contains(next))
        && !line
            .into_iter()
            .flatten()
            .any(|part| memmem::find(part, b"<< \"").is_some() || memmem::find(part, b"std::endl").is_some())
}

fn port(pass: &mut Pass, at: usize) -> Option<()> {
    let source = pass.source;
    let shift = Shift::at(source, at).filter(|it| !it.is_bounded(source))?;
    let is_mask = shift.makes_mask(source);
    match pass.lookup.space_at(at) {
        Ok(Space::Host) | Err(Unknown::TooCostly) => return None,
        // It may as well print, on the host.
        Err(Unknown::InMacro) if pass.macros.at(at).is_some() && !is_mask => return None,
        _ => {}
    }
    match pass.lookup.value(shift.range.clone()) {
        Some(count) => (count >= NARROWEST).then_some(())?,
        None => (is_mask || !is_fixed(pass, &shift)).then_some(())?,
    }
    let Range { start, end } = shift.range;
    (!may_shift_other(pass, &shift, at) && pass.edits.is_free(start..start) && pass.edits.is_free(end..end))
        .then_some(())?;
    if shift.inside_brackets(source).len() < shift.count.len() {
        pass.edits.insert_outside(start, "HIPIFY_SHIFT");
    } else {
        pass.edits.insert_outside(start, "HIPIFY_SHIFT(");
        pass.edits.insert(end, ")");
    }
    pass.need(at, Header::Shift);
    Some(())
}

impl Shift {
    fn at(source: &Source, at: usize) -> Option<Self> {
        let operator = Token::punct(source.bytes[at], at);
        let left = source.previous(operator).filter(|&it| expression::ends_value(source, it))?;
        let is_assignment = source.bytes.get(at + 2) == Some(&b'=');
        // A member may be a bit-field, to which no reference binds.
        (!is_assignment || expression::member_access(source, left).is_none()).then_some(())?;
        let count = expression::right_operand(source, at + 2 + usize::from(is_assignment), is_assignment)?;
        let range = count.first()?.start..count.last()?.end;
        let ends_template = operator.is(b'>') && may_end_templates(source, left, at);
        (!ends_template && source.text(count[0]) != b"HIPIFY_SHIFT").then_some(Self { left, count, range })
    }

    fn inside_brackets(&self, source: &Source) -> &[Token] {
        match &self.count[..] {
            [open, inside @ .., close] if open.is(b'(') && source.partner(*open) == Some(*close) => inside,
            all => all,
        }
    }

    /// A number, `n & 31` or `n % 32`.
    fn is_bounded(&self, source: &Source) -> bool {
        let value = |token: Token| (token.kind == Kind::Number).then(|| number(source.text(token))).flatten();
        let is_one_operand = |last: Token, first: Token| expression::operand_start(source, last) == Some(first);
        match *self.inside_brackets(source) {
            [only] => only.kind == Kind::Number,
            [first, .., last, operator, limit] | [first @ last, operator, limit] => {
                let most = value(limit).map(|limit| limit - i64::from(operator.is(b'%')));
                (operator.is(b'&') || operator.is(b'%'))
                    && most.is_some_and(|it| it < NARROWEST)
                    && is_one_operand(last, first)
            }
            _ => false,
        }
    }

    /// `(1 << n) - 1`, a shift of all ones, or a count such as `32 - n`.
    fn makes_mask(&self, source: &Source) -> bool {
        let after = source.after(self.range.end).take(3).map(|token| source.text(token)).collect::<Vec<_>>();
        let left = source.text(self.left).to_ascii_lowercase();
        matches!(after[..], [b")", b"-", [b'1', ..]])
            || left.starts_with(b"0xffffffff")
            || source.follows(self.left, "~")
            || matches!(self.inside_brackets(source), [width, minus, ..] if minus.is(b'-') && matches!(source.text(*width), b"32" | b"64"))
    }
}

/// Whether the `>>` at `at` may close two lists of arguments, which can hold any operator.
fn may_end_templates(source: &Source, left: Token, at: usize) -> bool {
    let outward = |&token: &Token| match token.kind {
        Kind::Punct(b')' | b']') => source.previous(source.partner(token)?),
        _ => source.previous(token),
    };
    let level = std::iter::successors(Some(left), outward).take_while(|it| !b";{}([".iter().any(|&end| it.is(end)));
    let opens = |it: &Token| it.is(b'<') && !source.follows(*it, "<") && !source.precedes(*it, "<");
    expression::template_start(source, Token::punct(b'>', at + 1)).is_some()
        || left.end == at && level.filter(opens).nth(1).is_some()
}

/// Whether the count is made of template parameters and constants, of which the compiler warns if they are too large.
fn is_fixed(pass: &Pass, shift: &Shift) -> bool {
    shift.count.iter().filter(|it| it.kind == Kind::Word).all(|&word| {
        match pass.lookup.in_file().declaration_of(word) {
            Ok(it) => {
                it.mentions("constexpr")
                    || !matches!(it.entity, Entity::Variable | Entity::Parameter | Entity::Function | Entity::Macro)
            }
            Err(_) => !pass.source.text(word).iter().any(u8::is_ascii_lowercase),
        }
    })
}

/// A class's own operator may write to its count, and no reference binds to a member that is a bit-field.
fn may_shift_other(pass: &Pass, shift: &Shift, at: usize) -> bool {
    let (lookup, is_assignment) = (pass.lookup.in_file(), pass.source.bytes[at + 2] == b'=');
    let Ok(variable) = lookup.operand(shift.left) else { return false };
    let is_class = || {
        let spelled = lookup.type_of(&variable, &|_| false);
        let may_read = pass.source.bytes[at] == b'>' && shift.count.len() == 1;
        spelled.is_ok_and(|it| may_read && it.specifiers.trim_ascii_end().ends_with(b">") || pass.lookup.is_class(&it))
    };
    variable.is_member && is_assignment || shift.left.kind == Kind::Word && is_class()
}
