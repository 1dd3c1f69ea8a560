//! `-hip-kernel-execution-syntax`. HIP compiles `<<<>>>` too, so a launch that the macro might misread stays.

use crate::edit::Edits;
use crate::lex::{Kind, Source, Token, WordFilter};

/// The text with `hipLaunchKernelGGL`, and the offsets in `text` of the launches that stay.
pub fn rewrite(text: &[u8]) -> (Vec<u8>, Vec<usize>) {
    let source = Source::new(text, &WordFilter::default());
    let (mut edits, mut left, mut out) = (Edits::default(), Vec::new(), Vec::new());
    for &at in &source.chevrons {
        let opener = Token { kind: Kind::Punct(b'<'), start: at, end: at + 1 };
        if !source.says(source.previous(opener), "operator") && launch(&source, opener, &mut edits).is_none() {
            left.push(at);
        }
    }
    edits.apply(text, &mut out);
    (out, left)
}

/// Edits nothing unless it succeeds.
fn launch(source: &Source, opener: Token, edits: &mut Edits) -> Option<()> {
    let last = source.previous(opener)?;
    let first = kernel(source, last)?;
    let (settings, closer) = settings(source, opener.start + 3)?;
    let (open, close) = source.arguments(closer)?;
    // The macro is a statement, and no directive may stand in its arguments.
    let before = source.previous(first);
    let is_statement = source.next(close).is_none_or(|next| next.is(b';'))
        && before.is_none_or(|it| it.kind == Kind::Word || b";{}):".iter().any(|&mark| it.is(mark)))
        && !source.says(before, "return");
    let next_directive = source.directives.partition_point(|directive| directive.start < first.start);
    let is_split = source.directives.get(next_directive).is_some_and(|directive| directive.start < close.end);
    if !is_statement || is_split || !(2..=4).contains(&settings.len()) {
        return None;
    }
    let has = |range: std::ops::Range<usize>, byte| source.bytes[range].contains(&byte);
    let is_template = has(first.start..last.end, b'<');
    edits.insert(first.start, if is_template { "hipLaunchKernelGGL(HIP_KERNEL_NAME(" } else { "hipLaunchKernelGGL(" });
    edits.insert(last.end, if is_template { ")" } else { "" });
    edits.replace(opener.start..opener.start + 3, ", ");
    // Braces do not hide a comma from the preprocessor.
    for setting in settings.iter().filter(|&setting| has(setting.clone(), b'{')) {
        edits.insert(setting.start, "(");
        edits.insert(setting.end, ")");
    }
    let comma = if source.next(open) == Some(close) { "" } else { ", " };
    edits.replace(closer.end - 3..closer.end, ", 0".repeat(4 - settings.len()));
    edits.replace(open.range(), comma);
    Some(())
}

/// The first token of the kernel's name, which ends with `last`: `a::b<c>`, `a##b`, `table[i]` or `(*pointer)`.
fn kernel(source: &Source, mut last: Token) -> Option<Token> {
    loop {
        let first = match last.kind {
            Kind::Word => last,
            Kind::Punct(b'>') => {
                last = source.previous(template_start(source, last)?).filter(|name| name.kind == Kind::Word)?;
                continue;
            }
            Kind::Punct(b')' | b']') => {
                let open = source.partner(last)?;
                let ends_name = |it: Token| is_name(source, it) || it.is(b']') || it.is(b'>');
                match source.previous(open) {
                    Some(name) if ends_name(name) || name.is(b')') && last.is(b']') => {
                        last = name;
                        continue;
                    }
                    _ => open,
                }
            }
            _ => return None,
        };
        let Some(joint) = ["::", "##", "->", "."].into_iter().find(|joint| source.follows(first, joint)) else {
            return Some(first);
        };
        let joint_start = source.before(first).nth(joint.len() - 1)?;
        match source.previous(joint_start) {
            Some(name) if joint != "::" || is_name(source, name) || name.is(b'>') => last = name,
            _ => return Some(joint_start),
        }
    }
}

/// Whether a word can be part of a kernel's name. One that a `#define` introduces is not.
fn is_name(source: &Source, token: Token) -> bool {
    let defined = source.directive_at(token.start).and_then(|directive| directive.subject(source.bytes));
    token.kind == Kind::Word
        && defined != Some(token)
        && !["else", "do", "return", "if", "for", "while", "constexpr"].iter().any(|it| source.says(Some(token), it))
}

fn template_start(source: &Source, mut token: Token) -> Option<Token> {
    let mut depth = 0;
    loop {
        match token.kind {
            Kind::Punct(b'>') => depth += 1,
            Kind::Punct(b'<') if depth == 1 => return Some(token),
            Kind::Punct(b'<') => depth -= 1,
            Kind::Punct(b')' | b']') => token = source.partner(token)?,
            Kind::Punct(b';' | b'{' | b'}' | b'(') => return None,
            _ => {}
        }
        token = source.previous(token)?;
    }
}

/// What stands between the chevrons, and the last `>`.
fn settings(source: &Source, at: usize) -> Option<(Vec<std::ops::Range<usize>>, Token)> {
    let mut token = source.after(at).next()?;
    let (mut settings, mut start, mut end, mut angles) = (Vec::new(), token.start, at, 0);
    loop {
        let closes =
            source.bytes[token.start..].starts_with(b">>>") && source.bytes.get(token.start + 3) != Some(&b'>');
        match token.kind {
            _ if closes => {
                settings.push(start..end);
                return Some((settings, Token { start: token.start + 2, end: token.start + 3, ..token }));
            }
            Kind::Punct(b'{') if token.start == start => return None,
            Kind::Punct(b'(' | b'[' | b'{') => token = source.partner(token)?,
            Kind::Punct(b'<') => angles += 1,
            Kind::Punct(b'>') if angles > 0 => angles -= 1,
            // It may part template arguments, or settings.
            Kind::Punct(b',') if angles > 0 => return None,
            Kind::Punct(b',') => {
                settings.push(start..end);
                start = source.next(token)?.start;
            }
            Kind::Punct(b';' | b')' | b']' | b'}') => return None,
            _ => {}
        }
        end = token.end;
        token = source.next(token)?;
    }
}
