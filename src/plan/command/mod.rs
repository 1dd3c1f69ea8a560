//! Command lines, for a plan, for CMake and for the nvcc stand-in alike.

mod compile;
pub mod link;
pub mod places;
pub mod tools;

use std::rc::Rc;

pub use self::compile::{Commands, levels, translated_definition};
use super::flags::Language;
use super::quote::{Syntax, operand};

/// A program with the flags that several steps may share.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tool {
    pub program: Vec<String>,
    pub flags: Vec<String>,
    pub msvc: bool,
    /// That of its response files.
    pub syntax: Syntax,
}

#[derive(Debug, Clone)]
pub struct Command {
    pub tool: Rc<Tool>,
    pub rest: Vec<String>,
}

impl Command {
    pub fn compile(tool: &Rc<Tool>, source: &str, object: &str, depfile: Option<&str>) -> Self {
        let (source, object) = (operand(source), operand(object));
        let mut rest = Vec::with_capacity(8);
        if tool.msvc {
            rest.extend(depfile.map(|_| "/showIncludes".to_owned()));
            rest.extend(["/c".into(), source, format!("/Fo{object}")]);
        } else {
            rest.extend(depfile.into_iter().flat_map(|depfile| ["-MD".into(), "-MF".into(), operand(depfile)]));
            rest.extend(["-c".into(), source, "-o".into(), object]);
        }
        Self { tool: tool.clone(), rest }
    }

    /// All but the program.
    pub fn arguments(&self) -> impl Iterator<Item = &String> {
        self.tool.flags.iter().chain(&self.rest)
    }

    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.tool.program.iter().chain(self.arguments())
    }

    /// A short name for the whole line.
    pub fn key(&self) -> String {
        format!("{:016x}", crate::output::digest(self.words().collect::<Vec<_>>()))
    }

    /// The text of a response file for the arguments, if a command line may be too short for them. hipcc starts
    /// clang through a shell, whose limit on Windows is 8,191 characters.
    pub fn response(&self, windows: bool) -> Option<String> {
        let length: usize = self.words().map(|word| word.len() + 3).sum();
        (length > if windows { 6_000 } else { 60_000 }).then(|| {
            let text = self.tool.syntax.line(&self.arguments().collect::<Vec<_>>());
            // Without the mark, MSVC's tools read the file in the system's code page.
            if self.tool.msvc && !text.is_ascii() { format!("\u{feff}{text}") } else { text }
        })
    }
}

/// How a compiler tells which headers it read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Tracking {
    /// A depfile.
    Gnu,
    /// A depfile, which each pass overwrites, so that the device's headers have to come from a log.
    Hip,
    /// Notes on standard output.
    Msvc,
}

impl Tracking {
    pub fn of(language: Language, tool: &Tool) -> Self {
        match language {
            Language::Hip => Self::Hip,
            _ if tool.msvc => Self::Msvc,
            _ => Self::Gnu,
        }
    }
}

pub fn strings<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).into()
}
