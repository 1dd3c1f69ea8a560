//! Every rule, and the order in which they run.

use rustc_hash::FxHashMap;

use super::rules::ALL;
use super::{Name, Pass};
use crate::lex::Token;
use crate::preprocess::{Include, is_pasted};

pub struct Rule {
    /// That of its file, and of its folder in `tests/rules`.
    pub name: &'static str,
    /// What it does, to follow "could not" in a finding.
    pub task: &'static str,
    pub phase: Phase,
    /// It gets each mention of these in code. Other rules may ask for the same words.
    pub words: &'static [&'static str],
    /// Called once for each file, even one with none of the words.
    pub run: fn(&mut Pass, &[Token]),
}

/// In order. Within a phase, rules run in the order of their list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Finds the file's headers.
    Includes,
    /// Replaces whole statements or labels. Later rules do not get the words that are gone.
    Statements,
    /// Edits words, and the code beside them.
    Port,
    /// Puts brackets or marks around code, and so around the edits in it.
    Enclose,
    /// Renames what is left, by the tables.
    Rename,
    /// Only reports, or records facts.
    Review,
    /// Chooses between arms, by the findings in them.
    Arms,
    /// Needs all the includes and findings.
    Finish,
    /// Comes last, so that silence never changes a translation.
    Silence,
}

pub struct Registry {
    /// In the order in which they run.
    rules: Vec<&'static Rule>,
    /// For each word, a bit for each rule that asks for it.
    by_word: FxHashMap<&'static [u8], u128>,
}

impl Registry {
    pub fn new() -> Self {
        const { assert!(ALL.len() <= u128::BITS as usize) };
        let mut rules = ALL.to_vec();
        rules.sort_by_key(|rule| rule.phase);
        let mut by_word = FxHashMap::default();
        for (number, rule) in rules.iter().enumerate() {
            rule.words.iter().for_each(|word| *by_word.entry(word.as_bytes()).or_default() |= 1 << number);
        }
        Self { rules, by_word }
    }

    pub fn words(&self) -> impl Iterator<Item = &'static [u8]> {
        self.by_word.keys().copied()
    }

    pub fn apply(&self, pass: &mut Pass) {
        for (rule, words) in self.rules.iter().zip(&self.sort_words(pass)) {
            pass.start(rule);
            (rule.run)(pass, words);
        }
    }

    /// Gives each rule its words, and the pass the names that the tables have.
    fn sort_words(&self, pass: &mut Pass) -> Vec<Vec<Token>> {
        let (source, tables) = (pass.source, &pass.context.tables);
        let (mut sorted, mut done) = (vec![Vec::new(); self.rules.len()], 0);
        for word in source.words.iter().cloned().map(Token::word) {
            if word.start < done || pass.orders.is_off(word.start) || is_pasted(source, word) {
                continue;
            }
            // The words in a qualified name or in a header's name mean nothing alone.
            pass.attempt(word.range(), |pass| match Name::at(&pass.lookup, tables, word) {
                Some(name) => {
                    done = name.last.end;
                    pass.names.push(name);
                }
                None => done = Include::asked_for(source, word).map_or(done, |header| header.end),
            });
            let asked = self.by_word.get(source.text(word)).filter(|_| !tables.has_custom_name(source.text(word)));
            let mut rest = asked.copied().unwrap_or(0);
            while rest != 0 {
                sorted[rest.trailing_zeros() as usize].push(word);
                rest &= rest - 1;
            }
        }
        sorted
    }
}

#[test]
fn each_rule_has_a_folder_of_tests() {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rules")).unwrap().map(Result::unwrap);
    let mut folders: Vec<_> = entries.filter(|it| it.path().is_dir()).map(|it| it.file_name()).collect();
    let mut names: Vec<_> = ALL.iter().map(|rule| rule.name).collect();
    folders.sort();
    names.sort_unstable();
    assert_eq!(folders, names);
}
