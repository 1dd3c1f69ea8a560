//! Two types of CUDA's that are one in HIP cannot tell overloads apart.

use rustc_hash::{FxHashMap, FxHashSet};

use super::driver_results;
use crate::diagnostic::Code;
use crate::lex::Token;
use crate::mappings::{Row, RowKind};
use crate::syntax::Declaration;
use crate::translate::{Name, Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "overloads",
    task: "tell whether this overload repeats another",
    phase: Phase::Review,
    words: &[],
    run,
};

fn run(pass: &mut Pass, _: &[Token]) {
    let (source, merged) = (pass.source, merged_types(pass));
    if merged.is_empty() {
        return;
    }
    // By scope and HIP signature, the first definition's CUDA signature and its place.
    let (mut firsts, mut done) = (FxHashMap::default(), FxHashSet::default());
    pass.each_name(
        |name| merged.contains(name.row.hip),
        |pass, name| {
            let Ok(Some(function)) = pass.outline.function_taking(name.first.start) else { return };
            let (place, Ok(block)) = (function.name.range(), pass.outline.block_at(function.name.start)) else {
                return;
            };
            if function.body.is_none()
                || place.is_empty()
                || !pass.arms.is_live(place.start)
                || !done.insert(place.start)
            {
                return;
            }
            let (cuda, hip) = (signature(pass, function, false), signature(pass, function, true));
            let scope = (block.start, &source.bytes[function.qualifier.clone()]);
            let (first, at) = firsts.entry((scope, hip.clone())).or_insert((cuda.clone(), place.start));
            if *first != cuda && !pass.arms.exclude_each_other(*at, place.start) {
                pass.report(Code::MergedTypes, place, &hip, || {
                    let help =
                        "give the two functions different names, or put one under `#ifndef __HIP_PLATFORM_AMD__`";
                    (format!("`{first}` and `{cuda}` both become `{hip}`"), help.into())
                });
            }
        },
    );
}

/// The types of HIP's that the file names in two ways. Results are ported, and need no report.
fn merged_types<'a>(pass: &Pass<'a>) -> FxHashSet<&'a str> {
    let is_type =
        |row: &Row| row.kind == RowKind::Type && row.renames() && !driver_results::RULE.words.contains(&row.cuda);
    let mut firsts = FxHashMap::default();
    let types = pass.names.iter().map(|&Name { row, .. }| row).filter(is_type);
    types.filter(|row| *firsts.entry(row.hip).or_insert(row.cuda) != row.cuda).map(|row| row.hip).collect()
}

fn signature(pass: &Pass, function: &Declaration, as_hip: bool) -> String {
    let source = pass.source;
    let word = |token: Token| match pass.context.tables.name(source.text(token)).filter(Row::renames) {
        Some(row) if as_hip => row.hip.to_owned(),
        _ => source.string(token),
    };
    let spell = |parameter: &Declaration| {
        let tokens: Vec<_> = source.within(parameter.specifiers.clone()).map(word).collect();
        tokens.join(" ") + &" *".repeat(parameter.dimensions.len())
    };
    let types: Vec<_> = function.parameters(source).iter().map(spell).collect();
    format!("{}({})", source.string(function.name), types.join(", "))
}
