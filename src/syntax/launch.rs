//! `kernel<<<grid, block>>>(arguments)`.

use std::ops::Range;

use super::expression;
use crate::lex::{Kind, Source, Token};

pub struct Launch {
    /// The three `<`, which nvcc lets blanks part.
    pub opener: Range<usize>,
    /// The three `>`, if they come.
    pub closer: Option<Range<usize>>,
}

impl Launch {
    /// The launch whose first `<` is at `at`, one of the source's `chevrons`. `operator<<<T>` is none.
    pub fn at(source: &Source, at: usize) -> Option<Self> {
        let third = source.after(at + 2).next().filter(|token| token.is(b'<'))?;
        let is_operator = source.says(source.previous(Token::punct(b'<', at)), "operator");
        (!is_operator).then(|| Self { opener: at..third.end, closer: closer(source, third) })
    }

    /// The expression that names the kernel.
    pub fn kernel(&self, source: &Source) -> Option<(Token, Token)> {
        let last = source.previous(Token::punct(b'<', self.opener.start))?;
        Some((expression::operand_start(source, last)?, last))
    }

    /// The grid, the block and the rest. `None` where a comma may part template arguments as well as settings.
    pub fn settings(&self, source: &Source) -> Option<Vec<Range<usize>>> {
        let mut token = source.after(self.opener.end).next()?;
        let (mut settings, mut setting, mut angles) = (Vec::new(), token.start..token.start, 0);
        while token.start < self.closer.as_ref()?.start {
            match token.kind {
                Kind::Punct(b'(' | b'[' | b'{') => token = source.partner(token)?,
                Kind::Punct(b'<') => angles += 1,
                Kind::Punct(b'>') if angles > 0 => angles -= 1,
                Kind::Punct(b',') if angles > 0 => return None,
                Kind::Punct(b',') => {
                    token = source.next(token)?;
                    settings.push(std::mem::replace(&mut setting, token.start..token.start));
                    continue;
                }
                _ => {}
            }
            setting.end = token.end;
            token = source.next(token)?;
        }
        settings.push(setting);
        Some(settings)
    }

    /// The parentheses of the kernel's arguments.
    pub fn arguments(&self, source: &Source) -> Option<(Token, Token)> {
        source.arguments(Token::punct(b'>', self.closer.as_ref()?.end - 1))
    }
}

/// The last three of the first run of three or more `>` outside brackets. Template arguments may end the run's start.
fn closer(source: &Source, opener: Token) -> Option<Range<usize>> {
    let next_launch = source.chevrons.get(source.chevrons.partition_point(|&at| at <= opener.start));
    let (mut depth, mut run) = (0, Vec::<Token>::new());
    for token in source.within(opener.end..next_launch.copied().unwrap_or(usize::MAX)) {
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
