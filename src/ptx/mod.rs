//! Inline PTX to C++.

use std::ops::Range;

use crate::edit::Edits;
use crate::lex::{Kind, Tokens};

pub struct Port {
    /// Where the statement ends.
    pub end: usize,
    /// The compatibility headers that the edited statement needs.
    pub headers: Vec<&'static str>,
    pub verdict: Verdict,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Exact,
    Slow { instruction: String },
    Differs { instruction: String, how: String },
    Unported { instruction: String, why: String },
}

/// Ports the statement whose `asm` keyword starts `span`, which ends with the directive or the file.
/// `None` means that it is no PTX.
pub fn port(source: &[u8], span: Range<usize>, _edits: &mut Edits) -> Option<Port> {
    let first = Tokens::new(source, span).take(4).find(|token| token.kind == Kind::Literal)?;
    let text = String::from_utf8_lossy(first.text(source));
    let instruction = text.trim_matches('"').split_whitespace().next().filter(|word| word.contains('.'))?.to_owned();
    let verdict = Verdict::Unported { instruction, why: "it has no translation".into() };
    Some(Port { end: first.end, headers: Vec::new(), verdict })
}
