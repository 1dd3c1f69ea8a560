//! Inline PTX to C++.

mod emit;
mod file;
mod registers;
mod rewrite;
mod statement;
mod syntax;
mod table;
mod template;
#[cfg(test)]
mod tests;

pub use self::file::File;
use self::rewrite::Variant;
use self::statement::{Extent, Statement};
use crate::edit::Edits;
use crate::lex::{Kind, Source, Token, Tokens};
use crate::mappings::{Header, Needs};

pub struct Port {
    /// Where the statement ends.
    pub end: usize,
    /// The compatibility headers that the edited statement needs.
    pub needs: Needs,
    pub verdict: Verdict,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Exact,
    Slow { instruction: String },
    Differs { instruction: String, how: String },
    Unported { instruction: String, why: String },
}

impl Verdict {
    /// Keeps the first of the worst.
    fn worsen(&mut self, other: Self) {
        let rank = |verdict: &Self| match verdict {
            Self::Exact => 0,
            Self::Slow { .. } => 1,
            Self::Differs { .. } => 2,
            Self::Unported { .. } => 3,
        };
        if rank(&other) > rank(self) {
            *self = other;
        }
    }
}

/// Ports the statement that starts with this `asm`. `None` means that it is no PTX.
pub fn port(file: &File, keyword: Token, edits: &mut Edits) -> Option<Port> {
    let source = file.source.bytes;
    let extent = Extent::find(source, keyword.start..file.source.limit(keyword.start))?;
    file.source.budget.spend(extent.inside.len()).then_some(())?;
    if clobbers_registers(file.source, &extent) {
        return None;
    }
    let ported = match quick_refusal(source, &extent) {
        Some(verdict) => Err(verdict),
        None => translate(file, &extent, edits)?,
    };
    Some(ported.unwrap_or_else(|verdict| {
        edits.replace(extent.head.clone(), "HIPIFY_PTX_UNPORTED(");
        Port { end: extent.end(), needs: Header::Ptx.into(), verdict }
    }))
}

/// Device code may only clobber `memory`, so this is a CPU's assembly. That can be thousands of lines long.
fn clobbers_registers(source: &Source, extent: &Extent) -> bool {
    let mut before = source.before(Token::punct(b')', extent.inside.end));
    let last = before.next().filter(|last| extent.is_closed && last.kind == Kind::Literal);
    last.is_some_and(|last| !matches!(source.text(last), b"\"memory\"" | b"\"cc\""))
        && before.next().is_some_and(|joint| joint.is(b',') || joint.is(b':'))
}

/// Settles the largest statements, those for NVIDIA's matrix units, without a look at their operands.
fn quick_refusal(source: &[u8], extent: &Extent) -> Option<Verdict> {
    let mut text = Vec::with_capacity(256);
    for token in Tokens::new(source, extent.inside.clone()).take_while(|token| !token.is(b':')) {
        (token.kind == Kind::Literal).then(|| template::decode(token.text(source), &mut text))?;
        // An opcode comes early, and its hundreds of registers after it.
        if text.len() > 100 && text.ends_with(b" ") {
            break;
        }
    }
    let text = template::string(text);
    let mut is_ptx = false;
    let verdict = syntax::instructions(&text).find_map(|instruction| {
        is_ptx = is_ptx || instruction.is_ptx();
        emit::refusal(&instruction)
    });
    verdict.filter(|_| is_ptx)
}

fn translate(file: &File, extent: &Extent, edits: &mut Edits) -> Option<Result<Port, Verdict>> {
    let source = file.source.bytes;
    let Some(variants) = statement::variants(source, extent.inside.clone()).filter(|_| extent.is_closed) else {
        let text = template::literals(source, Tokens::new(source, extent.inside.clone()));
        let why = "its brackets or `#if` lines do not pair up within the statement";
        return syntax::is_ptx(&text).then(|| Err(emit::unported(&opcode_in(&text), why)));
    };
    let statements: Vec<_> = variants.iter().map(|tokens| Statement::parse(tokens)).collect();
    let has_macros = |statement: &Statement| statement.template.iter().any(|token| token.kind != Kind::Literal);
    let variants: Vec<_> = statements
        .into_iter()
        .map(|statement| Variant {
            written: template::literals(source, statement.template.iter().copied()),
            texts: template::texts(file, &statement.template),
            has_macros: has_macros(&statement),
            statement,
        })
        .collect();
    let is_ptx = |variant: &Variant| {
        let mut letters = variant.statement.operands.iter().filter_map(|operand| operand.letters(source));
        let is_block = variant.written.starts_with('{') && variant.written.contains(';');
        let written = Some(&variant.written).filter(|written| !variant.texts.contains(written));
        variant.texts.iter().chain(written).any(|text| syntax::is_ptx(text))
            || variant.texts.is_empty() && (is_block || letters.any(|letter| matches!(letter, "l" | "h" | "f")))
    };
    match &variants[..] {
        _ if variants.iter().any(is_ptx) => Some(rewrite::rewrite(file, extent, &variants, edits)),
        [only] if !only.has_macros && syntax::items(&only.written).next().is_none() => {
            pin(file, extent, &only.statement, edits).map(Ok)
        }
        _ => None,
    }
}

/// An empty template pins its operands in registers. AMD GPUs lack most of CUDA's constraints, and take `r` for a
/// register that all lanes share.
fn pin(file: &File, extent: &Extent, statement: &Statement, edits: &mut Edits) -> Option<Port> {
    let source = file.source.bytes;
    let letters: Vec<_> = statement.operands.iter().map(|operand| operand.letters(source)).collect::<Option<_>>()?;
    if letters.is_empty()
        || !letters.iter().all(|letter| matches!(*letter, "h" | "r" | "l" | "f" | "d"))
        || letters.iter().all(|letter| matches!(*letter, "r" | "d")) && !file.is_device_code(extent.head.start)
    {
        return None;
    }
    for constraint in statement.operands.iter().map(|operand| operand.constraint[0]) {
        let text = String::from_utf8_lossy(constraint.text(source));
        let (access, letter) =
            text.trim_matches('"').split_at(text.trim_matches('"').find(char::is_alphabetic).unwrap_or(0));
        edits.replace(constraint.range(), format!("HIPIFY_PTX_REGISTER(\"{access}\", \"{letter}\")"));
    }
    Some(Port { end: extent.end(), needs: Header::Ptx.into(), verdict: Verdict::Exact })
}

/// A name for a statement in a report.
fn opcode_in(text: &str) -> String {
    let first = syntax::instructions(text)
        .find(|instruction| !instruction.opcode.starts_with(['?', '%']) && !instruction.name().is_empty());
    first.map_or_else(|| "asm".to_owned(), |instruction| instruction.opcode)
}
