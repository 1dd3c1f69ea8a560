//! A command line of GCC or clang, as far as translation has to know it. Every other argument keeps its place.

use std::ffi::OsString;
use std::path::Path;

use crate::lex::encoding;
use crate::plan::flags::Language;
use crate::plan::quote;

/// The options whose value matters here. It is the rest of the argument, or the next one.
const VALUED: [&str; 16] = [
    "-include-pch",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-include",
    "-imacros",
    "-MF",
    "-MT",
    "-MQ",
    "-I",
    "-D",
    "-U",
    "-L",
    "-l",
    "-o",
    "-x",
];
/// The other options whose value is the next argument.
const PAIRS: &str = "-Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -isysroot -iprefix -iwithprefix -imultilib \
    -iwithprefixbefore -aux-info -dumpbase -dumpbase-ext -dumpdir -wrapper -target -arch -specs -MJ -T -B -u -z -e \
    --param --sysroot --serialize-diagnostics";
const DEEPEST_RESPONSE_FILE: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Argument {
    /// One of [`VALUED`], and its value.
    Valued(&'static str, String),
    /// C or C++ to compile, or a header to precompile.
    Source(String),
    /// Any other file.
    Input(String),
    Other(Vec<String>),
}

#[derive(Debug, Clone, Default)]
pub struct Line(pub Vec<Argument>);

impl Line {
    /// `None` for a line that only the compiler itself can judge.
    pub fn read(args: &[OsString]) -> Option<Self> {
        let words = args.iter().map(|arg| arg.to_str().map(str::to_owned)).collect::<Option<Vec<_>>>()?;
        let (mut line, mut language) = (Vec::new(), None::<String>);
        let mut words = expanded(words, 0)?.into_iter();
        while let Some(word) = words.next() {
            let is_pair = PAIRS.split_whitespace().any(|pair| pair == word);
            line.push(match VALUED.iter().find(|option| word.starts_with(**option)) {
                Some(option) => {
                    let value = if word == *option { words.next()? } else { word[option.len()..].to_owned() };
                    if *option == "-x" {
                        language = Some(value.clone()).filter(|name| name != "none");
                    }
                    Argument::Valued(option, value)
                }
                None if is_pair => Argument::Other(vec![word, words.next()?]),
                None if word.starts_with('-') => Argument::Other(vec![word]),
                None if is_source(&word, language.as_deref()) => Argument::Source(word),
                None => Argument::Input(word),
            });
        }
        Some(Self(without_clangs_detour(line)))
    }

    pub fn words(&self) -> Vec<String> {
        let words = |argument: &Argument| match argument {
            // clang takes no separate value for this one.
            Argument::Valued("-l", name) => vec![format!("-l{name}")],
            Argument::Valued(option, value) => vec![(*option).to_owned(), value.clone()],
            Argument::Source(file) | Argument::Input(file) => vec![file.clone()],
            Argument::Other(words) => words.clone(),
        };
        self.0.iter().flat_map(words).collect()
    }

    pub fn values<'a>(&'a self, wanted: &'a str) -> impl DoubleEndedIterator<Item = &'a str> {
        self.0.iter().filter_map(move |argument| match argument {
            Argument::Valued(option, value) if *option == wanted => Some(value.as_str()),
            _ => None,
        })
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|argument| if let Argument::Source(file) = argument { Some(&file[..]) } else { None })
    }

    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter_map(|argument| if let Argument::Other(words) = argument { Some(&words.first()?[..]) } else { None })
    }

    pub fn has(&self, wanted: &[&str]) -> bool {
        self.flags().any(|flag| wanted.contains(&flag))
    }

    pub fn links(&self) -> bool {
        !self.has(&["-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only"])
    }
}

/// CMake hands clang a precompiled header and its text through `-Xclang`. Only the text can be translated.
fn without_clangs_detour(line: Vec<Argument>) -> Vec<Argument> {
    let inner = |argument: Option<&Argument>| match argument {
        Some(Argument::Other(words)) if words[0] == "-Xclang" => Some(words[1].clone()),
        _ => None,
    };
    let (mut plain, mut rest) = (Vec::new(), line.iter());
    while let Some(argument) = rest.next() {
        match (inner(Some(argument)).as_deref(), inner(rest.clone().next())) {
            (Some("-include-pch"), Some(_)) => _ = rest.next(),
            (Some("-include"), Some(header)) => {
                plain.push(Argument::Valued("-include", header));
                rest.next();
            }
            _ => plain.push(argument.clone()),
        }
    }
    plain
}

fn is_source(file: &str, language: Option<&str>) -> bool {
    match language {
        Some(language) => ["c", "c++", "c-header", "c++-header"].contains(&language),
        None if [".h", ".hh", ".hpp", ".hxx"].iter().any(|end| file.ends_with(end)) => true,
        None => matches!(Language::of(Path::new(file)), Some(Language::C | Language::Cxx)),
    }
}

fn expanded(words: Vec<String>, depth: usize) -> Option<Vec<String>> {
    let mut all = Vec::with_capacity(words.len());
    for word in words {
        // A pipe can be read only once, and the compiler may need it.
        match word.strip_prefix('@').filter(|file| Path::new(file).is_file()) {
            Some(_) if depth == DEEPEST_RESPONSE_FILE => return None,
            Some(file) => {
                let inner = quote::split(&encoding::text(&std::fs::read(file).ok()?), false).ok()?;
                all.extend(expanded(inner, depth + 1)?);
            }
            None => all.push(word),
        }
    }
    Some(all)
}

#[test]
fn a_value_is_never_taken_for_a_source() {
    let args = "-o a.c -MT b.c -Xlinker c.c -include d.c -isystem/e f.c g.o -x c++ h.cu -x cuda i.cpp -x none j.cc -lm";
    let line = Line::read(&args.split(' ').map(OsString::from).collect::<Vec<_>>()).unwrap();
    assert_eq!(line.sources().collect::<Vec<_>>(), ["f.c", "h.cu", "j.cc"]);
    assert_eq!(line.words().join(" "), args.replace("-isystem", "-isystem "));
}
