//! `CUresult` and `cudaError_t` are one type in HIP. Where a project overloads on both, the driver's gets its own again.

use crate::lex::Token;
use crate::mappings::{self, Header, RowKind};
use crate::preprocess::definition_of;
use crate::syntax::Declaration;
use crate::translate::{Name, Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "driver_results",
    task: "tell the driver's result from the runtime's",
    phase: Phase::Port,
    words: &["CUresult", "cudaError_enum", "cudaError_t", "cudaError"],
    run,
};

fn run(pass: &mut Pass, words: &[Token]) {
    pass.each(words, |pass, word| {
        if let Some(taker) = taker(pass, word).filter(|_| pass.arms.is_live(word.start)) {
            let source = pass.source;
            pass.facts.result_takers.push((source.string(taker.name), is_driver_type(&source.string(word))));
        }
    });
    pass.each_name(is_of_driver, port);
}

fn is_driver_type(name: &str) -> bool {
    matches!(name, "CUresult" | "cudaError_enum")
}

fn is_code(name: &str) -> bool {
    name == "CUDA_SUCCESS" || name.starts_with("CUDA_ERROR_")
}

fn is_of_driver(Name { row, .. }: &Name) -> bool {
    let is_call = || row.kind == RowKind::Function && mappings::is_in_library(row.cuda, "driver");
    row.renames() && (is_code(row.cuda) || is_driver_type(row.cuda) || is_call())
}

/// The function that has this type in its parameters, or the specialization that has it in its arguments.
fn taker<'a>(pass: &Pass<'a>, word: Token) -> Option<&'a Declaration> {
    let source = pass.source;
    // Most mentions start a declaration, which needs no outline to see.
    let last = source.text(source.previous(word)?);
    (matches!(last, b"(" | b"," | b"<" | b":" | b"const" | b"enum") || last[0].is_ascii_uppercase() || last[0] == b'_')
        .then_some(())?;
    let is_specialized =
        |it: &&Declaration| it.is_template && it.name.end < word.start && source.precedes(it.name, "<");
    let specialization = || pass.outline.declarations_at(word.start).ok()?.first().filter(is_specialized);
    pass.outline.function_taking(word.start).ok()?.or_else(specialization).filter(|it| !it.name.range().is_empty())
}

fn port(pass: &mut Pass, Name { first: word, row, .. }: Name) {
    let source = pass.source;
    pass.facts.uses_driver_results = true;
    let is_code_of_file = definition_of(source, word).is_none() && pass.arms.testing_at(word.start).is_none();
    if !pass.input.project.distinct_results || !is_code_of_file || !pass.edits.is_free(word.range()) {
        return;
    }
    let text = match source.arguments(word) {
        _ if is_code(row.cuda) => format!("hipify_driver({})", row.hip),
        _ if is_driver_type(row.cuda) => "hipify_CUresult".to_owned(),
        Some((_, close)) if pass.outline.declared_by(word).is_ok_and(|it| it.is_none()) => {
            pass.edits.insert(close.end, ")");
            format!("hipify_driver({}", row.hip)
        }
        _ => return,
    };
    pass.edits.replace(word.range(), text);
    pass.need(word.start, Header::DriverResult);
}
