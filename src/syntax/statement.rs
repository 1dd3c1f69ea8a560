//! A block's terms, split into statements.

use std::ops::Range;

use super::terms::{self, ANGLES, Terms};
use super::words;
use crate::lex::{Kind, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatementKind {
    /// A declaration or an expression. A function or a class is one, with its body.
    Simple,
    /// Braces that stand alone.
    Block,
    If,
    /// `for`, `while` or `do`.
    Loop,
    Switch,
    /// `try`, `catch`, or an `else` whose `if` is out of sight.
    Clause,
    /// `case X:`, `public:` and the like.
    Label,
}

#[derive(Debug, Clone)]
pub struct Statement {
    pub kind: StatementKind,
    /// With the statements that it governs.
    pub range: Range<usize>,
    /// The numbers of its own terms: of an `if` or a loop, only the keyword and the condition.
    pub(super) terms: Range<usize>,
    /// The `if` or the loop that governs it, within the block.
    pub(super) parent: Option<usize>,
}

/// The statements in the order of their starts.
pub(super) fn split(source: &Source, terms: &Terms) -> Vec<Statement> {
    let mut splitter = Splitter { source, terms, at: 0, statements: Vec::new(), open: Vec::new() };
    while splitter.at < terms.all.len() {
        splitter.statement();
    }
    let end = terms::span(&terms.all).end;
    splitter.open.iter().for_each(|(number, _)| splitter.statements[*number].range.end = end);
    splitter.statements
}

struct Splitter<'a> {
    source: &'a Source<'a>,
    terms: &'a Terms,
    /// The next term.
    at: usize,
    statements: Vec<Statement>,
    /// The statements that wait for the one that they govern, each with the keyword that may follow that.
    open: Vec<(usize, Option<&'static str>)>,
}

impl<'a> Splitter<'a> {
    fn word(&self, at: usize) -> &'a [u8] {
        self.terms.all.get(at).filter(|term| term.kind == Kind::Word).map_or(b"", |&term| self.source.text(term))
    }

    fn is(&self, at: usize, punct: u8) -> bool {
        self.terms.all.get(at).is_some_and(|term| term.is(punct))
    }

    fn statement(&mut self) {
        let start = self.at;
        let after_condition = |from: usize| from + usize::from(self.is(from, b'('));
        let (kind, end, sequel) = match self.word(start) {
            b"if" => {
                let end = after_condition(start + 1 + usize::from(!self.word(start + 1).is_empty()));
                (StatementKind::If, end, Some("else"))
            }
            b"for" | b"while" => (StatementKind::Loop, after_condition(start + 1), None),
            b"do" => (StatementKind::Loop, start + 1, Some("while")),
            b"switch" => (StatementKind::Switch, after_condition(start + 1), None),
            b"catch" => (StatementKind::Clause, after_condition(start + 1), None),
            b"else" | b"try" => (StatementKind::Clause, start + 1, None),
            _ if self.is(start, b'{') => return self.complete(StatementKind::Block, start + 1),
            word if !word.is_empty() && !words::is_specifier(word) && self.is(start + 1, b':') => {
                return self.add(StatementKind::Label, start + 2);
            }
            word => {
                let kind = if word == b"case" { StatementKind::Label } else { StatementKind::Simple };
                let (end, is_whole) = self.simple_end(kind);
                return if is_whole { self.complete(kind, end) } else { self.add(kind, end) };
            }
        };
        self.add(kind, end);
        self.open.push((self.statements.len() - 1, sequel));
    }

    fn add(&mut self, kind: StatementKind, end: usize) {
        let (terms, parent) = (self.at..end, self.open.last().map(|(number, _)| *number));
        self.statements.push(Statement { kind, range: terms::span(&self.terms.all[terms.clone()]), terms, parent });
        self.at = end;
    }

    /// Adds a statement, which ends those that waited for it.
    fn complete(&mut self, kind: StatementKind, end: usize) {
        self.add(kind, end);
        while let Some((number, sequel)) = self.open.pop() {
            let sequel = sequel.filter(|sequel| sequel.as_bytes() == self.word(self.at));
            self.at += usize::from(sequel.is_some());
            if sequel == Some("else") {
                return self.open.push((number, None));
            }
            for punct in if sequel.is_some() { &b"(;"[..] } else { &[] } {
                self.at += usize::from(self.is(self.at, *punct));
            }
            self.statements[number].range.end = self.terms.all[self.at - 1].end;
        }
    }

    /// Where the next statement ends, and whether it is a whole one. A macro before a keyword is not.
    fn simple_end(&self, kind: StatementKind) -> (usize, bool) {
        let (all, start) = (&self.terms.all[..], self.at);
        let mut is_expression = words::is_operand_keyword(self.word(start));
        // A `<` in a default argument can keep a template's head from being one term.
        let has_loose_head = self.word(start) == b"template" && self.is(start + 1, b'<');
        let (mut has_group, mut has_braces, mut has_initializers) = (false, false, false);
        for at in start..all.len() {
            // Each arm may have its own version of a function's head.
            let ends_arm = || self.terms.after_arm.get(&all[at].start).is_some_and(|&arm| arm <= all[start].start);
            if at > start && (self.starts_statement(at) || has_group && ends_arm()) {
                return (at, false);
            }
            match all[at].kind {
                Kind::Punct(b':') if kind == StatementKind::Label => return (at + 1, false),
                Kind::Punct(b';') => return (at + 1, true),
                Kind::Punct(b'(') => has_group = true,
                Kind::Punct(b':') => has_initializers = has_group,
                Kind::Punct(b'=') => is_expression |= !has_loose_head && self.word(at.max(1) - 1) != b"operator",
                Kind::Punct(b'{') if !is_expression => {
                    let is_class = !has_braces && terms::class_head(self.source, &all[start..at]).is_some();
                    let is_value = all[at - 1].kind == Kind::Word || all[at - 1].is(ANGLES) || all[at - 1].is(b'[');
                    let goes_on = is_value && (self.is(at + 1, b',') || has_initializers && self.is(at + 1, b'{'));
                    if !is_class && !goes_on && !self.is(at + 1, b';') && !self.is(at + 1, b'.') {
                        return (at + 1, true);
                    }
                    has_braces = true;
                }
                _ => {}
            }
        }
        (all.len(), true)
    }

    /// Whether a keyword shows that what came before it was a macro that needs no semicolon.
    fn starts_statement(&self, at: usize) -> bool {
        let last = self.terms.all[at - 1];
        let follows_macro = || last.kind == Kind::Word || last.is(b'(') || last.is(b'{');
        match (self.word(at), self.word(at - 1)) {
            (b"namespace", b"using" | b"inline") | (b"template", b"extern" | b"export") => false,
            (b"if" | b"for" | b"while" | b"do" | b"switch" | b"case" | b"else" | b"return" | b"namespace", _) => true,
            (b"template" | b"using" | b"static_assert", _) => follows_macro(),
            (b"public" | b"protected" | b"private" | b"default", _) => self.is(at + 1, b':'),
            _ => false,
        }
    }
}
