//! An enum that is used as a number, where HIP numbers its enumerators otherwise.

use rustc_hash::FxHashSet;

use crate::diagnostic::Code;
use crate::lex::Token;
use crate::mappings::RowKind;
use crate::mappings::renumbered::{self, Enum, Enumerator};
use crate::syntax::{Binding, Declaration, Entity, Expr, Form};
use crate::translate::{Name, Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "enum_numbers",
    task: "tell whether this enum is used as a number",
    phase: Phase::Review,
    words: &[],
    run,
};

/// A place, and an enumerator for which it means something else in HIP.
type Misuse<'a> = (Expr<'a>, &'static Enumerator);

fn run<'a>(pass: &mut Pass<'a>, _: &[Token]) {
    let (mut types, mut seen) = (Vec::new(), FxHashSet::default());
    let is_wanted = |name: &Name| matches!(name.row.kind, RowKind::Type | RowKind::Constant);
    pass.each_name(is_wanted, |pass, Name { first: word, row, .. }| match renumbered::find(row.cuda.as_bytes()) {
        _ if !pass.is_live_cuda(word.start) => {}
        Some(kind) if row.kind == RowKind::Type => types.push((word, kind)),
        Some(kind) => {
            let own =
                kind.members.iter().position(|it| it.name == row.cuda).map_or(&[][..], |at| &kind.members[at..=at]);
            let value = first_moved(own).and_then(|_| pass.outline.expression_at(word.start));
            let misuse = value.and_then(|value| as_number(pass, value, kind, own));
            report(pass, kind, misuse);
        }
        None => {}
    });
    while let Some((word, kind)) = types.pop() {
        pass.attempt(word.range(), |pass| {
            let misuse = from_cast(pass, word, kind);
            report(pass, kind, misuse);
            for declared in declared_with(pass, word) {
                let (source, name) = (pass.source, pass.source.text(declared.name));
                let misuse = from_start(pass, declared, kind);
                report(pass, kind, misuse);
                match seen.insert((name, kind.name)) {
                    true if declared.entity == Entity::Alias => {
                        types.extend(source.mentions(name).map(|it| (it, kind)))
                    }
                    true => review_uses(pass, name, kind),
                    false => {}
                }
            }
        });
    }
}

/// The named variables, parameters, functions and aliases whose type is this word.
fn declared_with<'a>(pass: &Pass<'a>, word: Token) -> Vec<&'a Declaration> {
    let outline = pass.outline;
    let all = match outline.function_taking(word.start) {
        Ok(Some(function)) => function.parameters(pass.source),
        _ => outline.declarations_at(word.start).unwrap_or_default(),
    };
    let paid = all.iter().take_while(|_| pass.source.budget.spend(1));
    paid.filter(|it| it.type_name.end == word.end && !it.name.range().is_empty()).collect()
}

fn type_of(pass: &Pass, name: Expr) -> Option<Binding> {
    let found = name.is_named().then(|| pass.lookup.operand(name.token()).ok())??;
    let spelled = pass.lookup.type_of(&found, &|name| renumbered::find(name).is_some()).ok()?;
    let type_name = spelled.type_name.strip_prefix(b"::").unwrap_or(&spelled.type_name).to_vec();
    Some(Binding { type_name, ..spelled })
}

fn review_uses<'a>(pass: &mut Pass<'a>, name: &[u8], kind: &'static Enum) {
    let (source, outline) = (pass.source, pass.outline);
    for word in source.mentions(name).collect::<Vec<_>>() {
        pass.attempt(word.range(), |pass| {
            let Some(name) = outline.expression_at(word.start).filter(|it| it.token() == word) else { return };
            let element =
                |it: &Expr| it.is(Form::Unary, "*") || it.form() == Form::Index && it.operand(0) == Some(name);
            let value = name.call().or(name.parent().filter(element)).unwrap_or(name);
            let misuse = as_number(pass, value, kind, &kind.members).or_else(|| {
                let assigned = value.change().filter(|it| it.word() == b"=")?.operand(1)?;
                from_number(pass, assigned, kind, false)
            });
            let has_type = |it: Binding| {
                renumbered::find(&it.type_name).is_some_and(|found| found.name == kind.name)
                    && (it.entity == Entity::Function || (it.is_pointer || it.is_array) == (value != name))
            };
            let is_use = || matches!(outline.declared_by(word), Ok(None)) && !pass.is_hip_code(word.start);
            let misuse = misuse.filter(|_| is_use() && type_of(pass, name).is_some_and(has_type));
            report(pass, kind, misuse);
        });
    }
}

/// A number that is written out, or a constant that holds one.
fn number(pass: &Pass, value: Expr) -> Option<i64> {
    let value = value.without_casts();
    match value.form() {
        Form::Unary if value.word() == b"-" => pass.lookup.value(value.operand(0)?.range())?.checked_neg(),
        Form::Name if pass.context.tables.name(value.word()).is_some() => None,
        _ => pass.lookup.value(value.range()),
    }
}

/// One of `possible` for which this comparison comes out otherwise in HIP.
fn compared(possible: &'static [Enumerator], operator: &[u8], number: i64) -> Option<&'static Enumerator> {
    let outcome = |value: i64| match operator {
        b"<" | b">=" => value < number,
        b">" | b"<=" => value > number,
        _ => value == number,
    };
    possible.iter().find(|it| outcome(it.cuda) != outcome(it.hip))
}

fn first_moved(possible: &'static [Enumerator]) -> Option<&'static Enumerator> {
    possible.iter().find(|it| it.cuda != it.hip)
}

/// How `value`, which is one of `possible`, is taken for a number.
fn as_number<'a>(pass: &Pass<'a>, value: Expr<'a>, kind: &Enum, possible: &'static [Enumerator]) -> Option<Misuse<'a>> {
    let converts = |it: &Expr<'a>| {
        it.form() == Form::Cast && !it.is(Form::Cast, "bool") || it.callee().is_some_and(|it| it.word() == b"int")
    };
    let value = value.and_parents().skip(1).take_while(converts).last().unwrap_or(value);
    let as_truth = || Some((value, compared(possible, b"==", 0)?));
    let Some(user) = value.parent() else {
        let around = pass.outline.statements_around(value.range().start);
        let statement = around.first().filter(|it| it.condition() == Some(value))?;
        if statement.keyword() != b"switch" {
            return as_truth();
        }
        let labels = statement.body().into_iter().filter(|it| it.keyword() == b"case");
        let mut labels = labels.filter_map(|it| it.expressions().next()?.operand(0));
        return labels.find_map(|label| Some((label, compared(possible, b"==", number(pass, label)?)?)));
    };
    let (is_first, other) = (user.operand(0) == Some(value), value.beside().map(|(_, other)| other));
    let is_number = || other.and_then(|it| number(pass, it)).is_some();
    let moved = || Some((value, first_moved(possible)?));
    match (user.form(), user.word()) {
        (Form::Unary, b"!") | (Form::Cast, b"bool") | (Form::Binary, b"&&" | b"||") => as_truth(),
        (Form::Choice, _) if is_first => as_truth(),
        (Form::Binary, b"=") if !is_first => {
            as_truth().filter(|_| other.and_then(|it| type_of(pass, it)).is_some_and(|it| it.type_name == b"bool"))
        }
        (Form::Binary, operator @ (b"==" | b"!=" | b"<" | b">" | b"<=" | b">=")) => {
            let mirrored: &[u8] = if matches!(operator, b"<" | b">=") { b">" } else { b"<" };
            let is_symmetric = matches!(operator, b"==" | b"!=");
            Some((
                value,
                compared(possible, if is_first || is_symmetric { operator } else { mirrored }, number(pass, other?)?)?,
            ))
        }
        // A map takes the enum itself, and an array a number.
        (Form::Index, _) if !is_first => {
            let is_array = |it: Expr| it.form() == Form::Literal || type_of(pass, it).is_some_and(is_sequence);
            let array = user.and_heads().find(|it| it.form() != Form::Index);
            moved().filter(|_| array.is_some_and(is_array))
        }
        (Form::Binary, b"+" | b"-") if is_offset(kind, possible, other?, user.word()) => None,
        (Form::Binary, b"+" | b"-" | b"*" | b"/" | b"%") => moved(),
        // Flags are joined with these, and streams written to.
        (Form::Binary, b"&" | b"|" | b"^" | b"<<" | b">>") if is_number() => moved(),
        _ => None,
    }
}

fn is_sequence(variable: Binding) -> bool {
    variable.is_array || variable.is_pointer || matches!(&variable.type_name[..], b"std::array" | b"std::vector")
}

/// `CUBLAS_OP_N + transposed` and `op - CUBLAS_OP_N` hold in HIP too, where all the enumerators moved alike.
fn is_offset(kind: &Enum, possible: &[Enumerator], other: Expr, operator: &[u8]) -> bool {
    let moved_alike = kind.members.windows(2).all(|it| it[0].hip - it[0].cuda == it[1].hip - it[1].cuda);
    let is_named = possible.len() < kind.members.len();
    moved_alike && (is_named || operator == b"-" && renumbered::find(other.without_casts().word()).is_some())
}

/// `(T)value`, `static_cast<T>(value)`, `T(value)` or `T{}`.
fn from_cast<'a>(pass: &Pass<'a>, word: Token, kind: &'static Enum) -> Option<Misuse<'a>> {
    let own = pass.outline.expression_at(word.start)?;
    if own.form() == Form::Cast {
        return from_number(pass, own.operand(0).filter(|_| own.token().end == word.end)?, kind, true);
    }
    // In `T (*f)(int)` and `operator T()` it is part of a declaration.
    let is_operator =
        || pass.source.before(word).find(|it| !it.is(b':')).is_some_and(|it| pass.source.text(it) == b"operator");
    let call = own.call().filter(|it| it.call().is_none() && !is_operator())?;
    match pass.outline.arguments(call)[..] {
        [] => Some((call, compared(&kind.members, b"==", 0)?)),
        [value] => from_number(pass, value, kind, true),
        _ => None,
    }
}

/// How `value` gives the enum a number. Without a cast only a constant is sure to be one.
fn from_number<'a>(pass: &Pass<'a>, value: Expr<'a>, kind: &'static Enum, is_cast: bool) -> Option<Misuse<'a>> {
    // A cast is reported by itself.
    (is_cast || value.form() != Form::Cast).then_some(())?;
    let origin = pass.lookup.origin(value);
    let is_empty = origin.form() == Form::Braces && pass.outline.arguments(origin).is_empty();
    if let Some(number) = number(pass, origin).or(is_empty.then_some(0)) {
        return Some((value, compared(&kind.members, b"==", number)?));
    }
    let is_enum = |it: Expr| {
        let is_cudas = |name: &[u8]| pass.context.tables.name(name).is_some() || name.starts_with(b"hip");
        it.is_named() && (is_cudas(it.word()) || type_of(pass, it).is_some_and(|it| is_cudas(&it.type_name)))
    };
    // A number that becomes a status has nearly always been one before.
    let is_status = ["Status", "Error", "Result"].iter().any(|it| kind.name.contains(it));
    let results = if origin.form() == Form::Choice { origin.operands().skip(1).collect() } else { vec![origin] };
    (is_cast && !is_status && !results.into_iter().flat_map(Expr::parts).any(is_enum)).then_some(())?;
    Some((value, first_moved(&kind.members)?))
}

/// How a variable starts as a number, or as zero because nothing sets it.
fn from_start<'a>(pass: &Pass<'a>, declared: &Declaration, kind: &'static Enum) -> Option<Misuse<'a>> {
    let (outline, name) = (pass.outline, declared.name);
    let is_value = matches!(declared.entity, Entity::Variable | Entity::Parameter) && !declared.is_pointer;
    let own = outline.expression_at(name.start).filter(|_| is_value)?;
    let values = outline.expressions_in(declared.value.clone());
    if let Some(misuse) = values.iter().find_map(|&value| from_number(pass, value, kind, false)) {
        return Some(misuse);
    }
    let zero = compared(&kind.members, b"==", 0).filter(|_| values.is_empty())?;
    let has_braces = own.and_parents().last()?.parts().any(|it| it.form() == Form::Braces);
    let is_zeroed = has_braces || declared.has_specifier(pass.source, "static") || is_zeroed_member(pass, name);
    let mut uses = is_zeroed.then(|| outline.uses_in(own.word(), 0..pass.source.bytes.len()))?;
    let is_set =
        uses.any(|it| it != own && (it.change().or_else(|| it.parent()?.change()).is_some() || it.call().is_some()));
    (!is_set).then_some((own, zero))
}

/// Whether it is a member of a class of which the file makes a variable with `{}` or `{0}`.
fn is_zeroed_member(pass: &Pass, member: Token) -> bool {
    let (source, outline) = (pass.source, pass.outline);
    let Ok(body) = outline.block_at(member.start) else { return false };
    let around = outline.declarations_at(body.start.saturating_sub(1)).unwrap_or_default();
    let is_class = around.first().is_some_and(|it| it.entity == Entity::Class && it.body == Some(body));
    let is_zeroed = |it: &&Declaration| {
        let braces = outline.expression_at(it.name.start).and_then(|it| it.parent()?.operand(1));
        braces.is_some_and(|it| it.form() == Form::Braces && outline.arguments(it).iter().all(|it| it.word() == b"0"))
    };
    let names = around.iter().filter(|it| is_class && it.entity != Entity::Variable && !it.name.range().is_empty());
    names
        .flat_map(|it| source.mentions(source.text(it.name)))
        .any(|word| declared_with(pass, word).iter().any(is_zeroed))
}

fn report(pass: &mut Pass, kind: &Enum, misuse: Option<Misuse>) {
    let Some((place, Enumerator { name, cuda, hip })) = misuse else { return };
    pass.report(Code::DifferentMeaning, place.range(), kind.name, || {
        (
            format!(
                "this takes a `{}` for a number, and HIP's differ: `{name}` is {cuda} in CUDA and {hip} there",
                kind.name
            ),
            "use the enumerators' names, and convert with `?:` or a `switch`".into(),
        )
    });
}
