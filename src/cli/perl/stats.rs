//! `-print-stats`, in the form that scripts read from hipify-perl.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use crate::lex::{Kind, Source, Tokens, WordFilter};
use crate::mappings::Tables;

#[derive(Debug, Default)]
pub struct Stats {
    /// How often each name became another.
    names: BTreeMap<(String, String), usize>,
    lines: usize,
    pub warnings: usize,
}

impl Stats {
    /// A translation only adds lines near the top, so from the end its lines are those of the original.
    pub fn of(original: &[u8], text: &[u8], tables: &Tables) -> Self {
        let breaks: Vec<_> = memchr::memchr_iter(b'\n', original).collect();
        let translated: Vec<_> = text.rsplit_str("\n").collect();
        let mut stats = Self { lines: breaks.len(), ..Self::default() };
        let mut count = |at: usize, cuda: &str, hip: &str| {
            let line = translated.get(breaks.len() - breaks.partition_point(|&end| end < at));
            if cuda != hip && !hip.is_empty() && line.is_some_and(|line| line.contains_str(hip)) {
                *stats.names.entry((cuda.to_owned(), hip.to_owned())).or_default() += 1;
            }
        };
        let source = Source::new(original, &WordFilter::default());
        for word in Tokens::new(original, 0..original.len()).filter(|token| token.kind == Kind::Word) {
            let in_include = source.directive_at(word.start).is_some_and(|directive| directive.verb.includes());
            if let Some(row) = tables.name(word.text(original)).filter(|row| row.renames() && !in_include) {
                count(word.start, row.cuda, row.hip);
            }
        }
        let includes = source.directives.iter().filter(|directive| directive.verb.includes());
        for name in includes.filter_map(|directive| directive.header_name(original, directive.body)) {
            let cuda = original[name.start + 1..name.end - 1].to_str_lossy();
            if let Some((_, hip)) = tables.header(&cuda) {
                count(name.start, &cuda, &hip);
            }
        }
        stats
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.warnings == 0
    }

    pub fn add(&mut self, other: Self) {
        other.names.into_iter().for_each(|(pair, count)| *self.names.entry(pair).or_default() += count);
        self.lines += other.lines;
        self.warnings += other.warnings;
    }

    pub fn render(&self, file: &str) -> String {
        let head = [
            format!("\n[HIPIFY] info: file '{file}' statistics:"),
            format!("  CONVERTED refs count: {}", self.names.values().sum::<usize>()),
            format!("  TOTAL lines of code: {}", self.lines),
            format!("  WARNINGS: {}", self.warnings),
            "[HIPIFY] info: CONVERTED refs by names:".to_owned(),
        ];
        let names = self.names.iter().map(|((cuda, hip), count)| format!("  {cuda} => {hip}: {count}"));
        head.into_iter().chain(names).collect::<Vec<_>>().join("\n")
    }
}
