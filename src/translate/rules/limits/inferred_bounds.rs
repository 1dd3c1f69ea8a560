//! A kernel without `__launch_bounds__` is built for 1,024 threads, which leaves each few registers. This marks the
//! kernels whose launches are all in their own file, with a known block. `bounds` says how a unit turns a mark on.

use std::collections::BTreeMap;

use crate::diagnostic::Code;
use crate::lex::{Source, Token};
use crate::mappings::Header;
use crate::preprocess::is_pasted;
use crate::syntax::{Unknown, expression, looks_like_macro};
use crate::translate::bounds::{Candidate, Kernel, Launches, Site};
use crate::translate::{Pass, Phase, Role, Rule};

pub const RULE: Rule =
    Rule { name: "inferred_bounds", task: "infer this bound", phase: Phase::Enclose, words: &["__global__"], run };

/// These take a kernel, but neither launch it nor tell how many threads it may have.
const SETTERS: [&[u8]; 3] = [b"cudaFuncSetAttribute", b"cudaFuncSetCacheConfig", b"cudaFuncSetSharedMemConfig"];

/// A kernel without a bound is still right, so what the budget does not cover is not reported.
fn run(pass: &mut Pass, words: &[Token]) {
    let source = pass.source;
    pass.facts.has_unfollowed_include = has_unfollowed_include(pass);
    if words.is_empty() || !pass.input.is_regenerated || !matches!(pass.input.role, Role::Cuda | Role::Header) {
        return;
    }
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    let mut is_named_by_build = false;
    for &at in source.chevrons.iter().filter(|&&at| !pass.arms.is_disabled(at)) {
        let is_covered = source.budget.covers(|| {
            let Some(site) = Site::at(source, at) else { return };
            let name = source.text(site.name);
            is_named_by_build |=
                looks_like_macro(name) && matches!(pass.lookup.declaration_of(site.name), Err(Unknown::Undeclared));
            by_name.entry(name).or_default().push(site);
        });
        if !is_covered || is_named_by_build {
            return;
        }
    }
    let mut launches = Launches::new(pass.lookup);
    for (name, sites) in by_name.iter().filter(|(name, _)| name.is_ascii()) {
        let mut marks = None;
        if source.budget.covers(|| marks = infer(pass, &mut launches, name, sites))
            && let Some((marks, candidate)) = marks
        {
            for (at, bound) in marks {
                pass.edits.insert(at, format!("HIPIFY_INFERRED_BOUND({}, {bound}) ", candidate.name));
                pass.need(at, Header::InferredBound);
            }
            pass.facts.candidates.push(candidate);
        }
    }
}

fn has_unfollowed_include(pass: &Pass) -> bool {
    let is_off = |at: usize| pass.orders.is_off(at);
    pass.findings
        .iter()
        .any(|it| it.code == Code::UnresolvedInclude || it.code == Code::Undecided && it.subject == "includes")
        || pass.orders.has_off() && pass.source.directives.iter().any(|it| it.verb.includes() && is_off(it.start))
}

/// The place and the bound of each mark, if every mention of the name is understood.
fn infer(
    pass: &Pass,
    launches: &mut Launches,
    name: &[u8],
    sites: &[Site],
) -> Option<(Vec<(usize, String)>, Candidate)> {
    let (source, mut kernels) = (pass.source, Vec::new());
    for word in source.mentions(name).filter(|word| !pass.arms.is_disabled(word.start)) {
        (!is_pasted(source, word)).then_some(())?;
        let is_launched = sites.binary_search_by_key(&word.start, |site| site.name.start).is_ok();
        if !is_launched && !is_only_configured(source, word) {
            kernels.push(Kernel::declared_by(pass, word)?);
        }
    }
    let parameters = kernels.iter().flat_map(|kernel| &kernel.template_parameters);
    let mut names = parameters.map(|it| it.name).filter(|it| !it.range().is_empty());
    let is_renamed = |it: Token| !pass.edits.is_free(it.range()) || pass.context.tables.name(source.text(it)).is_some();
    (!kernels.is_empty() && !names.any(is_renamed)).then_some(())?;
    let (bounds, conditions) = launches.bounds(&kernels, sites)?;
    let marks = kernels.iter().map(|kernel| kernel.name.start).zip(bounds).collect();
    Some((marks, Candidate { name: String::from_utf8_lossy(name).into_owned(), conditions }))
}

/// Whether it is the first argument of a setter, but for a cast, `&` or a namespace.
fn is_only_configured(source: &Source, word: Token) -> bool {
    let is_cast =
        |it: &Token| b"()*&:".iter().any(|&mark| it.is(mark)) || matches!(source.text(*it), b"const" | b"void");
    let is_namespace = |it: &Token| {
        source
            .next(*it)
            .and_then(|next| source.after(next.end + 1).next())
            .is_some_and(|inner| expression::qualifier(source, inner).is_some_and(|(_, owner)| owner == Some(*it)))
    };
    source
        .before(word)
        .find(|it| !is_cast(it) && !is_namespace(it))
        .is_some_and(|it| SETTERS.contains(&source.text(it)))
}
