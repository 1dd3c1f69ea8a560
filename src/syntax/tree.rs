//! A statement's expressions, parsed by C++'s precedence. Braces are left to the outline, so each byte is read once.

use std::ops::Range;

use super::words;
use crate::budget::DEEPEST;
use crate::lex::{Kind, Source, Token, Tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// With its qualifier and its template arguments.
    Name,
    Number,
    /// A string or a character.
    Literal,
    /// Its operand is the object.
    Member,
    /// `f(a)` or `T{a}`. The first operand is what is called.
    Call,
    /// `kernel<<<settings>>>`, without the call's arguments.
    Launch,
    Index,
    /// `(T)a` or `static_cast<T>(a)`.
    Cast,
    /// An operator with one operand, on either side. `return` and `case` count.
    Unary,
    Binary,
    /// `a ? b : c`.
    Choice,
    Braces,
    /// Text that is no expression, or a list in parentheses.
    Other,
}

pub(super) struct Part {
    pub form: Form,
    /// With any parentheses around it.
    pub range: Range<usize>,
    /// The operator, a name's last word, or the whole of a cast's type.
    pub token: Token,
    pub operands: Vec<usize>,
    pub parent: Option<usize>,
    /// All that it holds has the numbers from this one up to its own.
    pub first: usize,
}

/// A declaration reads as a row of expressions: `int` and `a = 1`.
#[derive(Default)]
pub(super) struct Tree {
    pub parts: Vec<Part>,
    pub roots: Vec<usize>,
    /// Where the semicolons between the roots are.
    pub semicolons: Vec<usize>,
    /// The start of each token that belongs to a part itself, and that part, in order.
    pub owners: Vec<(usize, usize)>,
}

impl Tree {
    /// Reads without the budget, because the outline keeps it.
    pub fn of(source: &Source, range: Range<usize>) -> Self {
        let mut parser = Parser { source, tokens: tokens(source, range), at: 0, tree: Self::default() };
        while let Some(token) = parser.peek() {
            if token.is(b';') {
                parser.tree.semicolons.push(token.start);
            }
            if parser.eat(";").or_else(|| parser.eat(",")).is_none() {
                let root = parser.expression(0, 0);
                parser.tree.roots.extend(root);
            }
        }
        parser.tree.owners.sort_unstable();
        parser.tree
    }
}

#[rustfmt::skip]
const OPERATORS: [&str; 24] = [
    "<<<", ">>>", "<<=", ">>=", "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=",
];

/// Each operator is one token, and so is all that stands in braces.
fn tokens(source: &Source, range: Range<usize>) -> Vec<Token> {
    let (mut all, mut at) = (Vec::<Token>::new(), range.start);
    while let Some(mut token) = Tokens::new(source.bytes, at.min(range.end)..range.end).next() {
        let rest = &source.bytes[token.start..range.end];
        if let Some(directive) = token.is(b'#').then(|| source.directive_at(token.start)).flatten()
            && directive.start == token.start
        {
            at = directive.end.max(token.end);
            continue;
        }
        if token.is(b'{') {
            token.end = source.brackets().partner(token.start).map_or(range.end, |close| close + 1);
            token.end = token.end.clamp(token.start + 1, range.end);
        } else if matches!(rest, [_, b'<' | b'>' | b'=' | b':' | b'+' | b'-' | b'&' | b'|', ..])
            && let Some(operator) = OPERATORS.iter().find(|it| rest.starts_with(it.as_bytes()))
        {
            token.end = token.start + operator.len();
        }
        at = token.end;
        match all.last_mut() {
            // nvcc lets a blank part the three chevrons.
            Some(last) if matches!((source.text(*last), source.text(token)), (b"<<", b"<") | (b">>", b">")) => {
                last.end = token.end
            }
            _ => all.push(token),
        }
    }
    all
}

const ASSIGNMENT: u8 = 1;
const TIGHTEST: u8 = 12;

fn rank(operator: &[u8]) -> Option<u8> {
    Some(match operator {
        _ if is_assignment(operator) => ASSIGNMENT,
        b"?" => ASSIGNMENT,
        b"||" | b"or" => 2,
        b"&&" | b"and" => 3,
        b"|" => 4,
        b"^" => 5,
        b"&" => 6,
        b"==" | b"!=" => 7,
        b"<" | b">" | b"<=" | b">=" => 8,
        b"<<" | b">>" => 9,
        b"+" | b"-" => 10,
        b"*" | b"/" | b"%" => 11,
        _ => return None,
    })
}

pub(super) fn is_assignment(operator: &[u8]) -> bool {
    matches!(operator, b"=" | b"+=" | b"-=" | b"*=" | b"/=" | b"%=" | b"&=" | b"|=" | b"^=" | b"<<=" | b">>=")
}

struct Parser<'a> {
    source: &'a Source<'a>,
    tokens: Vec<Token>,
    at: usize,
    tree: Tree,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<Token> {
        self.tokens.get(self.at).copied()
    }

    fn text(&self, at: usize) -> &'a [u8] {
        match self.tokens.get(at).map(|&token| self.source.text(token)) {
            Some([b'<', b'<', .., b'<']) => b"<<<",
            Some([b'>', b'>', .., b'>']) => b">>>",
            text => text.unwrap_or_default(),
        }
    }

    fn is_word(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == Kind::Word)
    }

    fn eat(&mut self, text: &str) -> Option<Token> {
        self.peek().filter(|_| self.text(self.at) == text.as_bytes()).inspect(|_| self.at += 1)
    }

    /// Adds a part that reaches from `start` to the last token that was read.
    fn add(&mut self, form: Form, start: usize, token: Token, operands: Vec<usize>) -> usize {
        let (parts, range) = (&mut self.tree.parts, start..self.tokens[self.at - 1].end);
        let number = parts.len();
        operands.iter().for_each(|&operand| parts[operand].parent = Some(number));
        let first = operands.first().map_or(number, |&operand| parts[operand].first);
        parts.push(Part { form, range, token, operands, parent: None, first });
        self.tree.owners.push((token.start, number));
        number
    }

    /// Takes a token at least, unless there is none. Only operators above the rank `floor` continue it.
    fn expression(&mut self, floor: u8, depth: usize) -> Option<usize> {
        let mut left = self.operand(depth)?;
        while let Some(rank) = rank(self.text(self.at)).filter(|&rank| rank > floor && depth < DEEPEST) {
            let operator = self.tokens[self.at];
            self.at += 1;
            let mut operands = vec![left];
            if operator.is(b'?') {
                operands.extend(self.inner(0, depth));
                self.eat(":");
            }
            operands.extend(self.inner(if rank == ASSIGNMENT { 0 } else { rank }, depth));
            let form = match (operator.is(b'?'), operands.len()) {
                (true, 3) => Form::Choice,
                (false, 2) => Form::Binary,
                _ => Form::Other,
            };
            left = self.add(form, self.tree.parts[left].range.start, operator, operands);
        }
        Some(left)
    }

    /// An expression within another, unless that one ends here.
    fn inner(&mut self, floor: u8, depth: usize) -> Option<usize> {
        let is_end = matches!(self.text(self.at), b")" | b"]" | b"," | b";" | b":" | b">>>");
        if is_end { None } else { self.expression(floor, depth + 1) }
    }

    fn list(&mut self, closer: &str, depth: usize, mut items: Vec<usize>) -> Vec<usize> {
        while self.peek().is_some() && self.eat(closer).is_none() {
            if self.eat(",").is_none() {
                items.extend(self.expression(0, depth + 1));
            }
        }
        items
    }

    fn operand(&mut self, depth: usize) -> Option<usize> {
        let (token, text) = (self.peek()?, self.text(self.at));
        self.at += 1;
        let unary = |parser: &mut Self, form, own, floor| {
            let operand = parser.inner(floor, depth);
            parser.add(if operand.is_some() { form } else { Form::Other }, token.start, own, Vec::from_iter(operand))
        };
        let primary = match (token.kind, text) {
            _ if depth >= DEEPEST => return Some(self.add(Form::Other, token.start, token, Vec::new())),
            (_, b"return" | b"case") => return Some(unary(self, Form::Unary, token, 0)),
            (_, b"!" | b"not" | b"~" | b"-" | b"+" | b"*" | b"&" | b"++" | b"--") => {
                return Some(unary(self, Form::Unary, token, TIGHTEST));
            }
            (_, b"(") if let Some(close) = self.cast_end() => {
                let (inside, spelled) = (self.at..close, self.span(self.at..close));
                self.at = close + 1;
                let cast = unary(self, Form::Cast, spelled, TIGHTEST);
                self.own(inside, cast);
                return Some(cast);
            }
            (_, b"(") => match self.list(")", depth, Vec::new())[..] {
                [only] => {
                    self.tree.parts[only].range = token.start..self.tokens[self.at - 1].end;
                    self.tree.owners.push((token.start, only));
                    only
                }
                ref items => self.add(Form::Other, token.start, token, items.to_vec()),
            },
            (Kind::Word, _) | (_, b"::") => self.name(depth),
            (Kind::Number, _) => self.add(Form::Number, token.start, token, Vec::new()),
            (Kind::Literal, _) => self.add(Form::Literal, token.start, token, Vec::new()),
            (Kind::Punct(b'{'), _) => self.add(Form::Braces, token.start, token, Vec::new()),
            _ => return Some(self.add(Form::Other, token.start, token, Vec::new())),
        };
        Some(self.suffixes(primary, depth))
    }

    fn suffixes(&mut self, mut left: usize, depth: usize) -> usize {
        while let Some(mut token) = self.peek() {
            let (text, is_name) = (self.text(self.at), self.tree.parts[left].form == Form::Name);
            self.at += 1;
            let (form, operands) = match text {
                b"(" => (Form::Call, self.list(")", depth, vec![left])),
                b"[" => (Form::Index, self.list("]", depth, vec![left])),
                b"<<<" => (Form::Launch, self.list(">>>", depth, vec![left])),
                b"++" | b"--" => (Form::Unary, vec![left]),
                [b'{', ..] if is_name => {
                    (Form::Call, vec![left, self.add(Form::Braces, token.start, token, Vec::new())])
                }
                b"." | b"->" if self.is_word(self.at) => {
                    token = self.tokens[self.at];
                    self.at += 1;
                    self.at = self.angles_end().filter(|&end| self.text(end) == b"(").unwrap_or(self.at);
                    (Form::Member, vec![left])
                }
                _ => {
                    self.at -= 1;
                    break;
                }
            };
            left = self.add(form, self.tree.parts[left].range.start, token, operands);
        }
        left
    }

    /// Its first token has been read.
    fn name(&mut self, depth: usize) -> usize {
        self.at -= 1;
        let (first, mut last) = (self.at, self.tokens[self.at]);
        self.eat("::");
        while self.is_word(self.at) {
            last = self.tokens[self.at];
            self.at += 1;
            let open = self.at;
            self.at = self.angles_end().unwrap_or(open);
            if self.source.text(last).ends_with(b"_cast") && self.at > open + 2 && self.eat("(").is_some() {
                let inside = open + 1..self.at - 2;
                let operands = self.list(")", depth, Vec::new());
                let form = if operands.len() == 1 { Form::Cast } else { Form::Other };
                let cast = self.add(form, self.tokens[first].start, self.span(inside.clone()), operands);
                self.own(first..inside.end, cast);
                return cast;
            }
            if self.eat("::").is_none() {
                break;
            }
        }
        let name = self.add(Form::Name, self.tokens[first].start, last, Vec::new());
        self.own(first..first + 1, name);
        name
    }

    fn span(&self, tokens: Range<usize>) -> Token {
        Token::word(self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end)
    }

    fn own(&mut self, tokens: Range<usize>, part: usize) {
        self.tree.owners.extend(self.tokens[tokens].iter().map(|token| (token.start, part)));
    }

    /// The token after the template arguments that start here, if that is what they are.
    fn angles_end(&self) -> Option<usize> {
        (self.text(self.at) == b"<").then_some(())?;
        let (mut angles, mut brackets) = (0usize, 0usize);
        for at in (self.at..self.tokens.len()).take(DEEPEST) {
            match self.text(at) {
                b"(" | b"[" => brackets += 1,
                b")" | b"]" => brackets = brackets.checked_sub(1)?,
                _ if brackets > 0 => {}
                b"<" => angles += 1,
                closers @ (b">" | b">>" | b">>>") => angles = angles.checked_sub(closers.len())?,
                b"&&" | b"||" | b"and" | b"or" | b"?" | b";" | b"=" => return None,
                _ => {}
            }
            if angles == 0 {
                return Some(at + 1).filter(|&end| self.tokens.get(end).is_none_or(|it| it.kind != Kind::Number));
            }
        }
        None
    }

    /// The `)` of the cast whose `(` has just been read.
    fn cast_end(&self) -> Option<usize> {
        let fits = |at: usize| self.is_word(at) || matches!(self.text(at), b"::" | b"*" | b"&" | b"<" | b">");
        let close = (self.at..).find(|&at| !fits(at)).filter(|&at| self.is_word(self.at) && self.text(at) == b")")?;
        let last = self.text(close - 1);
        let is_type = matches!(last, b"*" | b"&") || words::is_builtin_type(last) || last.ends_with(b"_t");
        let is_cast = match self.tokens.get(close + 1)?.kind {
            Kind::Punct(b'&' | b'*' | b'-' | b'+') => is_type,
            Kind::Punct(_) => matches!(self.text(close + 1), b"(" | b"!" | b"~"),
            _ => rank(self.text(close + 1)).is_none(),
        };
        is_cast.then_some(close)
    }
}
