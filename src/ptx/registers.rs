//! The C++ variable for each register that a statement names.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::File;
use super::statement::Operand;
use super::syntax::{Instruction, Piece};
use crate::budget::DEEPEST;

const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

#[derive(Clone)]
struct Declaration {
    /// Tells variables of one name apart.
    suffix: String,
    is_predicate: bool,
    components: usize,
    /// It is `name<N>`.
    is_range: bool,
    /// Its variable is declared outside this statement's block.
    is_outside: bool,
}

pub struct Registers<'a, 'f> {
    file: &'a File<'f>,
    operands: &'a [Operand],
    /// Where the template ends.
    end: usize,
    scopes: Vec<FxHashMap<&'a str, Declaration>>,
    declared: usize,
    locals: Vec<String>,
    seen: FxHashSet<String>,
    /// The variables that later statements may use.
    pub lasting: Vec<String>,
    /// For each operand, whether it has surely been written, and whether its earlier value is read.
    written: Vec<bool>,
    read: Vec<bool>,
}

impl<'a, 'f> Registers<'a, 'f> {
    pub fn new(file: &'a File<'f>, operands: &'a [Operand], end: usize) -> Self {
        Self {
            file,
            operands,
            end,
            scopes: vec![FxHashMap::default()],
            declared: 0,
            locals: Vec::new(),
            seen: FxHashSet::default(),
            lasting: Vec::new(),
            written: vec![false; operands.len()],
            read: vec![false; operands.len()],
        }
    }

    pub fn open(&mut self) -> Option<()> {
        (self.scopes.len() < DEEPEST).then(|| self.scopes.push(FxHashMap::default()))
    }

    /// The brace may close a scope that an earlier statement opened.
    pub fn close(&mut self) {
        self.scopes.pop();
        if self.scopes.is_empty() {
            self.scopes.push(FxHashMap::default());
        }
    }

    /// Takes a `.reg` directive. With `lasts`, its scope outlives the statement.
    pub fn declare(&mut self, directive: &Instruction<'a>, lasts: bool) -> Option<()> {
        let has = |name: &str| directive.modifiers().any(|modifier| modifier == name);
        let components = [("v2", 2), ("v4", 4)].iter().find(|(name, _)| has(name)).map_or(0, |&(_, count)| count);
        (!has("b128")).then_some(())?;
        for operand in directive.operands() {
            let (name, is_range) = match *operand {
                [Piece::Word(name)] => (name, false),
                [Piece::Word(name), Piece::Sign(b'<'), _, Piece::Sign(b'>')] => (name, true),
                _ => return None,
            };
            let name = plain(name);
            self.declared += 1;
            let suffix = self.declared.to_string();
            let local = Declaration { suffix, is_predicate: has("pred"), components, is_range, is_outside: false };
            let outside = (lasts && !is_range && components == 0).then(|| self.find_in_source(name)).flatten();
            if let Some(variable) = outside.as_ref().map(|outside| variable(name, outside))
                && self.seen.insert(variable.clone())
            {
                self.lasting.push(variable);
            }
            self.scopes.last_mut()?.insert(name, outside.unwrap_or(local));
        }
        Some(())
    }

    /// The nearest `.reg` with this name in the file. Its place names the variable, so all statements agree on it.
    fn find_in_source(&self, name: &str) -> Option<Declaration> {
        let found = self.file.register(name, self.end)?;
        let (suffix, is_predicate) = (format!("at{}", found.at), found.is_predicate);
        Some(Declaration { suffix, is_predicate, components: 0, is_range: false, is_outside: true })
    }

    fn declaration(&self, name: &str) -> Option<Declaration> {
        let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
        let mut scopes = self.scopes.iter().rev();
        let found = scopes.find_map(|scope| scope.get(name).or_else(|| scope.get(stem).filter(|found| found.is_range)));
        found.cloned().or_else(|| self.find_in_source(name))
    }

    /// The operand that `%0` or `%[name]` is, or the output that it is tied to.
    fn operand(&self, word: &str) -> Option<usize> {
        let word = word.strip_prefix('%')?;
        let index = match word.strip_prefix('[') {
            Some(name) => {
                self.operands.iter().take_while(|_| self.file.source.budget.spend(1)).position(|operand| {
                    operand
                        .name
                        .is_some_and(|token| self.file.source.text(token) == name.trim_end_matches(']').as_bytes())
                })?
            }
            None => word.parse().ok()?,
        };
        self.operands.get(index).map(|_| self.tied(index).unwrap_or(index))
    }

    fn tied(&self, input: usize) -> Option<usize> {
        let output: usize = self.operands[input].letters(self.file.source.bytes)?.parse().ok()?;
        self.operands.get(output)?.is_output.then_some(output)
    }

    /// A variable of the statement's block.
    pub fn local(&mut self, variable: String) -> String {
        if self.seen.insert(variable.clone()) {
            self.locals.push(variable.clone());
        }
        variable
    }

    pub fn read(&mut self, word: &str) -> Option<String> {
        if let Some(index) = self.operand(word) {
            self.read[index] |= !self.written[index];
        }
        self.name(word)
    }

    pub fn name(&mut self, word: &str) -> Option<String> {
        if let Some(index) = self.operand(word) {
            return Some(format!("_op{index}"));
        }
        let word = plain(word);
        let (name, component) = word.split_once('.').unwrap_or((word, ""));
        let declaration = self.declaration(name)?;
        let fits = COMPONENTS[..declaration.components].contains(&component);
        (fits || declaration.components == 0 && component.is_empty()).then_some(())?;
        let variable = variable(word, &declaration);
        Some(if declaration.is_outside { variable } else { self.local(variable) })
    }

    pub fn surely_written(&mut self, word: &str) {
        if let Some(index) = self.operand(word) {
            self.written[index] = true;
        }
    }

    pub fn is_predicate(&self, word: &str) -> bool {
        self.operand(word).is_none() && self.declaration(plain(word)).is_some_and(|found| found.is_predicate)
    }

    /// The names of the parts of a vector register.
    pub fn components(&self, word: &str) -> Option<Vec<String>> {
        let count = self.scopes.iter().rev().find_map(|scope| scope.get(plain(word)))?.components;
        (count > 0).then(|| COMPONENTS[..count].iter().map(|component| format!("{word}.{component}")).collect())
    }

    /// `code` between the declarations that it needs and the stores to the outputs.
    pub fn wrap(&self, code: &str) -> String {
        let mut tied = FxHashMap::default();
        tied.extend((0..self.operands.len()).filter_map(|input| Some((self.tied(input)?, input))));
        let (mut variables, mut stores) = (Vec::new(), String::new());
        for index in (0..self.operands.len()).filter(|&index| self.operands[index].is_output) {
            variables.push(match tied.get(&index) {
                Some(input) => format!("_op{index} = _op{input}"),
                None if self.read[index] || !self.written[index] => format!("_op{index} = _out{index}"),
                None => format!("_op{index}"),
            });
            _ = write!(stores, "_out{index} = _op{index}; ");
        }
        variables.extend(self.locals.iter().map(|local| format!("{local} = 0")));
        format!("{}{code}{stores}", declare(&variables))
    }
}

/// One declaration each, as a bare comma would split a macro's argument.
pub fn declare(variables: &[String]) -> String {
    variables.iter().flat_map(|variable| ["hipify_ptx_reg ", variable, "; "]).collect()
}

/// In a template, `%%` is a percent sign.
pub fn plain(word: &str) -> &str {
    word.strip_prefix('%').filter(|rest| rest.starts_with('%')).unwrap_or(word)
}

fn variable(name: &str, declaration: &Declaration) -> String {
    format!("_{}_{}", name.chars().filter(char::is_ascii_alphanumeric).collect::<String>(), declaration.suffix)
}
