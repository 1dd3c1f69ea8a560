//! On ROCm torch's own warp helpers span the wavefront, and their header is never translated. So a call gets the width.

use std::cell::LazyCell;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::config::Warp;
use crate::diagnostic::Code;
use crate::lex::Token;
use crate::mappings::Header;
use crate::preprocess::definition_of;
use crate::syntax::{Unknown, expression};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "torch_helpers",
    task: "tell whether this helper is torch's",
    phase: Phase::Port,
    words: HELPERS,
    run,
};

const HELPERS: &[&str] =
    &["WARP_BALLOT", "WARP_SHFL", "WARP_SHFL_DOWN", "WARP_SHFL_UP", "WARP_SHFL_XOR", "WarpReduceMax", "WarpReduceSum"];

/// What a file shows by its text, in the order of `SIGNS`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    IncludesHelpers,
    KnowsWideWarps,
}

static SIGNS: LazyLock<AhoCorasick> =
    LazyLock::new(|| AhoCorasick::new(["/DeviceUtils.cuh", "C10_WARP_SIZE"]).expect("two short words"));

fn run(pass: &mut Pass, words: &[Token]) {
    let source = pass.source;
    let signs = || {
        SIGNS.find_iter(source.bytes).map(|it| [Sign::IncludesHelpers, Sign::KnowsWideWarps][it.pattern().as_usize()])
    };
    let is_narrow = pass.context.target.warp == Warp::Lanes32;
    let sign = LazyCell::new(|| signs().filter(|&sign| !is_narrow || sign != Sign::KnowsWideWarps).max());
    if pass.context.target.torch.is_some() {
        pass.each(words, |pass, word| _ = port(pass, word, *sign));
    }
}

fn port(pass: &mut Pass, word: Token, sign: Option<Sign>) -> Option<()> {
    let (source, name) = (pass.source, pass.source.text(word));
    let (is_shuffle, is_ballot) = (name.starts_with(b"WARP_SHFL"), name == b"WARP_BALLOT");
    let is_torchs_reduction = || expression::qualifier(source, word).is_some_and(|it| source.says(it.1, "cuda_utils"));
    let arguments = expression::call_arguments(source, word).filter(|all| all.len() == 1 + usize::from(is_shuffle))?;
    // Projects often have helpers of their own with these names.
    let is_own = || {
        definition_of(source, word).is_some()
            || !matches!(pass.lookup.declaration_of(word), Err(Unknown::Undeclared | Unknown::InMacro))
    };
    let is_helper = is_shuffle || is_ballot || is_torchs_reduction();
    (is_helper && sign != Some(Sign::KnowsWideWarps) && !pass.is_hip_code(word.start) && !is_own()).then_some(())?;
    match (sign, arguments.last()?.last()) {
        (Some(_), Some(last)) if is_shuffle => {
            pass.edits.insert(last.end, ", hipify_warpSize");
            pass.need(word.start, Header::WarpSize);
        }
        (Some(_), _) if is_ballot => pass.replace_with(word, "hipify_ballot", Header::Warp),
        _ => pass.report(Code::DifferentMeaning, word.range(), &source.string(word), || {
            let help = "if this is torch's and the code assumes 32 lanes, pass `warpSize` as the width or use CUDA's own functions";
            (format!("torch's `{}` spans the whole wavefront, which may have 64 lanes", source.string(word)), help.into())
        }),
    }
    Some(())
}
