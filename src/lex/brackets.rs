//! Every bracket of a file with its partner, found once so that deep nesting stays linear.

use super::directive::{Directive, Verb};
use super::token::{Kind, Token, Tokens};

const NONE: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
struct Bracket {
    at: u32,
    partner: u32,
    /// The innermost bracket that is open just after this one.
    open: u32,
}

#[derive(Debug, Default)]
pub struct Brackets(Vec<Bracket>);

impl Brackets {
    pub fn of(source: &[u8], directives: &[Directive]) -> Self {
        let mut table = Self::default();
        let (mut open, mut done) = (NONE, 0);
        // Each arm of a conditional starts from the brackets that were open before the first.
        let mut at_chain_start = Vec::new();
        for directive in directives {
            open = table.read(Tokens::new(source, done..directive.start), open);
            match directive.verb {
                verb if verb.opens_chain() => at_chain_start.push(open),
                Verb::Elif | Verb::ElifDefined(_) | Verb::Else => open = *at_chain_start.last().unwrap_or(&open),
                Verb::Endif => drop(at_chain_start.pop()),
                _ => {}
            }
            table.0.push(Bracket { at: directive.start as u32, partner: NONE, open: NONE });
            table.read(directive.tokens(source), NONE);
            table.0.push(Bracket { at: directive.end as u32, partner: NONE, open });
            done = directive.end;
        }
        table.read(Tokens::new(source, done..source.len()), open);
        table
    }

    fn read(&mut self, tokens: Tokens, mut open: u32) -> u32 {
        for Token { kind, start, .. } in tokens {
            let index = self.0.len() as u32;
            let mut partner = NONE;
            match kind {
                // Until it is closed, an opening bracket's `partner` is unset and the entry before it knows its parent.
                Kind::Punct(b'(' | b'[' | b'{') => open = index,
                Kind::Punct(b')' | b']' | b'}') if open != NONE => {
                    partner = self.0[open as usize].at;
                    self.0[open as usize].partner = start as u32;
                    open = open.checked_sub(1).map_or(NONE, |before| self.0[before as usize].open);
                }
                _ => continue,
            }
            self.0.push(Bracket { at: start as u32, partner, open });
        }
        open
    }

    pub fn partner(&self, at: usize) -> Option<usize> {
        let found = self.0[self.0.binary_search_by_key(&(at as u32), |bracket| bracket.at).ok()?];
        (found.partner != NONE).then_some(found.partner as usize)
    }

    /// The innermost bracket that is open at `at`. A directive starts with none.
    pub fn enclosing(&self, at: usize) -> Option<usize> {
        let before = self.0.partition_point(|bracket| (bracket.at as usize) < at).checked_sub(1)?;
        self.0.get(self.0[before].open as usize).map(|bracket| bracket.at as usize)
    }
}
