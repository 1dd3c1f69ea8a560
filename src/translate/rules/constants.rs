//! The value of an integer expression, where the file alone settles it.

use std::iter::Peekable;

use memchr::memmem;

use super::syntax;
use crate::lex::{Kind, Token, Verb, is_word_byte, word_end};
use crate::translate::arms::number;
use crate::translate::pass::Pass;

/// How far back a variable's declaration is looked for, and how many names one expression may look up.
const REACH: usize = 8 << 10;
const MOST_NAMES: u32 = 24;
const LONGEST: usize = 64;

type Rest<'t> = Peekable<std::iter::Copied<std::slice::Iter<'t, Token>>>;

pub fn value(pass: &Pass, tokens: &[Token]) -> Option<i64> {
    Reader { pass, names_left: MOST_NAMES }.whole(tokens)
}

/// The size of a built-in type, by its last word.
pub fn size_of(name: &[u8]) -> Option<i64> {
    Some(match name {
        b"char" | b"bool" | b"int8_t" | b"uint8_t" | b"__nv_fp8_e4m3" | b"__nv_fp8_e5m2" => 1,
        b"short" | b"int16_t" | b"uint16_t" | b"half" | b"__half" | b"nv_bfloat16" | b"__nv_bfloat16" => 2,
        b"int" | b"unsigned" | b"uint" | b"int32_t" | b"uint32_t" | b"float" | b"half2" | b"__half2" => 4,
        b"double" | b"int64_t" | b"uint64_t" | b"size_t" | b"float2" | b"int2" | b"uint2" => 8,
        b"float4" | b"int4" | b"uint4" | b"double2" => 16,
        _ => return None,
    })
}

struct Reader<'p, 'a> {
    pass: &'p Pass<'a>,
    names_left: u32,
}

impl Reader<'_, '_> {
    fn whole(&mut self, tokens: &[Token]) -> Option<i64> {
        let mut rest = tokens.iter().copied().peekable();
        self.binary(&mut rest, 0).filter(|_| rest.peek().is_none())
    }

    fn binary(&mut self, rest: &mut Rest, least: u8) -> Option<i64> {
        let mut left = self.operand(rest)?;
        while let Some(Kind::Punct(operator)) = rest.peek().map(|token| token.kind) {
            let rank = match operator {
                b'<' => 1,
                b'+' | b'-' => 2,
                b'*' | b'/' => 3,
                _ => 0,
            };
            if rank <= least {
                break;
            }
            rest.next();
            if operator == b'<' {
                rest.next_if(|token| token.is(b'<'))?;
            }
            let right = self.binary(rest, rank)?;
            left = match operator {
                b'<' => left.checked_mul(2i64.checked_pow(right.try_into().ok()?)?),
                b'+' => left.checked_add(right),
                b'-' => left.checked_sub(right),
                b'*' => left.checked_mul(right),
                _ => left.checked_div(right),
            }?;
        }
        Some(left)
    }

    fn operand(&mut self, rest: &mut Rest) -> Option<i64> {
        let (source, token) = (self.pass.source, rest.next()?);
        match token.kind {
            Kind::Number => number(source.text(token)),
            Kind::Punct(b'(') => self.binary(rest, 0).filter(|_| rest.next().is_some_and(|close| close.is(b')'))),
            Kind::Word if source.text(token) == b"sizeof" => {
                rest.next_if(|open| open.is(b'('))?;
                size_of(source.text(rest.take_while(|inner| !inner.is(b')')).last()?))
            }
            Kind::Word => {
                self.names_left = self.names_left.checked_sub(1)?;
                let tokens = self.variable(token).or_else(|| self.macro_body(token))?;
                self.whole(&tokens).filter(|_| tokens.len() < LONGEST)
            }
            _ => None,
        }
    }

    /// What the nearest declaration before `name` gives it, if nothing has changed it since.
    fn variable(&self, name: Token) -> Option<Vec<Token>> {
        let (source, floor) = (self.pass.source, name.start.saturating_sub(REACH));
        for start in
            memmem::rfind_iter(&source.bytes[floor..name.start], source.text(name)).map(|at| floor + at).take(64)
        {
            let word = Token { kind: Kind::Word, start, end: start + name.end - name.start };
            let is_part =
                start > 0 && is_word_byte(source.bytes[start - 1]) || word_end(source.bytes, start) > word.end;
            if is_part || source.opaque_at(start).is_some() || !self.pass.arms.is_live(start) {
                continue;
            }
            let is_set = source.precedes(word, "=") && !source.precedes(word, "==");
            if syntax::follows_type(source, word) {
                let tokens = source.after(word.end).skip(1).take(LONGEST).take_while(|token| !token.is(b';'));
                return (is_set && !self.has_rival(start)).then(|| tokens.collect());
            }
            let is_changed = ["+=", "-=", "*=", "/=", ">>=", "<<="].iter().any(|change| source.precedes(word, change));
            if is_set || is_changed || source.follows(word, "&") {
                return None;
            }
        }
        None
    }

    fn macro_body(&self, name: Token) -> Option<Vec<Token>> {
        let source = self.pass.source;
        let found = syntax::own_macro(self.pass, source.text(name))?;
        let settled = self.pass.arms.is_live(found.body) && !self.has_rival(found.body);
        (settled && found.parameters.is_empty()).then(|| source.after(found.body).take(LONGEST).collect())
    }

    /// Whether the build may take another arm of the conditional around `at`.
    fn has_rival(&self, at: usize) -> bool {
        let arms = self.pass.arms;
        arms.index_at(at).is_some_and(|own| {
            let mut others = arms.chain(arms.all[own].first).take(16).filter(|&other| other != own);
            let is_default = arms.all[own].directive.verb == Verb::IfDefined(false) && arms.all[own].body.len() < 80;
            is_default || others.any(|other| arms.is_live(arms.all[other].body.start))
        })
    }
}
