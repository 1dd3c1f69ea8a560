//! nvcc reads `<< <` as a launch and `operator<<<>` as none. Clang does the opposite.

use crate::lex::{Kind, Token};
use crate::translate::pass::Pass;

pub fn apply(pass: &mut Pass) {
    let source = pass.source;
    for (index, &at) in source.chevrons.iter().enumerate() {
        let first = Token { kind: Kind::Punct(b'<'), start: at, end: at + 1 };
        let Some(third) = source.after(at + 2).next().filter(|token| token.is(b'<') && !pass.is_off(at)) else {
            continue;
        };
        if source.says(source.previous(first), "operator") {
            if third.start == at + 2 {
                pass.edits.insert(third.start, " ");
            }
            continue;
        }
        let limit = source.chevrons.get(index + 1).copied().unwrap_or(usize::MAX);
        let closer = closer(source.after(third.end).take_while(|token| token.start < limit));
        for (range, text) in [(Some(at..third.end), "<<<"), (closer, ">>>")] {
            if let Some(range) = range.filter(|range| range.len() > 3) {
                pass.edits.replace(range, text);
            }
        }
    }
}

/// The last three of the first run of three or more `>` outside brackets. Template arguments may end the run's start.
fn closer(tokens: impl Iterator<Item = Token>) -> Option<std::ops::Range<usize>> {
    let (mut depth, mut run) = (0, Vec::<Token>::new());
    for token in tokens {
        match token.kind {
            Kind::Punct(b'>') if depth == 0 => {
                run.push(token);
                continue;
            }
            _ if run.len() >= 3 => break,
            Kind::Punct(b'(' | b'[' | b'{') => depth += 1,
            Kind::Punct(b')' | b']' | b'}') if depth > 0 => depth -= 1,
            Kind::Punct(b')' | b']' | b'}' | b';') if depth == 0 => return None,
            _ => {}
        }
        run.clear();
    }
    run.last_chunk().map(|[first, _, last]| first.start..last.end)
}
