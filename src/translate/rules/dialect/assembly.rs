//! Inline PTX.

use bstr::ByteSlice;

use crate::diagnostic::{Code, Detail, Operands};
use crate::lex::{Kind, Source, Token};
use crate::preprocess::views::DEVICE;
use crate::ptx::{self, Verdict};
use crate::translate::{Pass, Phase, Role, Rule};

pub const RULE: Rule = Rule {
    name: "assembly",
    task: "port this inline assembly",
    phase: Phase::Statements,
    words: &["asm", "__asm", "__asm__"],
    run,
};

fn run(pass: &mut Pass, words: &[Token]) {
    let file = ptx::File::new(pass.lookup, pass.input.role == Role::Cuda);
    pass.each(words, |pass, word| {
        if !pass.is_hip_code(word.start) && !pass.arms.is_disabled(word.start) && !is_label(pass.source, word) {
            statement(pass, &file, word);
        }
    });
}

fn statement(pass: &mut Pass, file: &ptx::File, word: Token) {
    let Some(port) = ptx::port(file, word, &mut pass.edits) else { return };
    pass.need(word.start, port.needs);
    let own_arm = "give HIP an arm of its own under `#ifdef __HIP_PLATFORM_AMD__`";
    let range = word.start..port.end;
    match &port.verdict {
        Verdict::Exact => {}
        // The host pass makes no code of PTX.
        _ if !pass.arms.may_compile(word.start, DEVICE) => {}
        Verdict::Slow { instruction } => {
            let (name, operands) = (family(instruction), matrix_operands(instruction));
            let place = match operands {
                None => "",
                Some(Operands::Common) => ", on GPUs without matrix cores",
                Some(Operands::Wide) => ", except on gfx90a, gfx942 and gfx950",
                Some(Operands::Fp8) => ", except on gfx950 and gfx12",
            };
            pass.report_apart(Code::SlowEmulation, range, (name, &[name, place].concat()), || {
                (
                    format!("PTX `{name}` is emulated exactly, but slowly{place}"),
                    format!("where speed matters, {own_arm}"),
                    operands.map_or(Detail::Ptx, Detail::PtxMatrices),
                )
            })
        }
        Verdict::Differs { instruction, how } => {
            pass.report(Code::DifferentMeaning, range, family(instruction), || {
                (
                    format!("PTX `{}` is ported, but {how}", family(instruction)),
                    format!("if this code relies on that, {own_arm}"),
                    Detail::Ptx,
                )
            })
        }
        Verdict::Unported { instruction, why } => pass.report(Code::UnportedPtx, range, family(instruction), || {
            (format!("cannot port PTX `{}`: {why}", family(instruction)), own_arm.to_owned(), Detail::Ptx)
        }),
    }
}

/// `asm("name")` after a declaration names its symbol. PTX would have a blank, a brace or a semicolon.
fn is_label(source: &Source, word: Token) -> bool {
    let mut tokens = source.after(word.end);
    let is_symbol = |name: Token| name.kind == Kind::Literal && source.text(name).find_byteset(b" \\;{}").is_none();
    tokens.next().is_some_and(|open| open.is(b'('))
        && tokens.next().is_some_and(is_symbol)
        && tokens.next().is_some_and(|close| close.is(b')'))
}

/// An instruction's thousands of shapes and types are one finding.
fn family(instruction: &str) -> &str {
    instruction.match_indices('.').nth(1).map_or(instruction, |(dot, _)| &instruction[..dot])
}

/// For an instruction that some GPUs' matrix cores run, or that feeds them.
fn matrix_operands(instruction: &str) -> Option<Operands> {
    let has = |wanted: &[&str]| instruction.split('.').any(|part| wanted.contains(&part));
    match instruction.split('.').next()? {
        "ldmatrix" | "stmatrix" | "movmatrix" => Some(Operands::Common),
        "mma" if has(&["tf32", "f64"]) => Some(Operands::Wide),
        "mma" if has(&["sp", "sp::ordered_metadata", "m8n8k4", "s4", "u4", "b1"]) => None,
        "mma" if has(&["e4m3", "e5m2"]) => Some(Operands::Fp8),
        "mma" => Some(Operands::Common),
        _ => None,
    }
}
