//! The one pass over a file's bytes. It classifies 64 at a time and stops only where something may matter.

use std::ops::Range;

use super::classify::{self, Masks};
use super::directive::{Directive, Verb};
use super::encoding::BOM;
use super::filter::WordFilter;
use super::token::*;

#[derive(Debug, Default)]
pub struct Scan {
    /// The identifiers that the filter admits.
    pub words: Vec<Range<usize>>,
    /// Identifiers with a line splice inside.
    pub spliced_words: Vec<Range<usize>>,
    pub directives: Vec<Directive>,
    /// Comments, literals and header names.
    pub opaque: Vec<Range<usize>>,
    /// Where `<<` is followed by a third `<`, with or without space.
    pub chevrons: Vec<usize>,
    /// Where `##` is.
    pub pastes: Vec<usize>,
    /// The start of a comment or raw string that the file does not close.
    pub unterminated: Option<usize>,
}

impl Scan {
    pub fn of(source: &[u8], filter: &WordFilter) -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") {
            // SAFETY: the processor has the features that the function is compiled for.
            #[allow(unsafe_code)]
            return unsafe { Self::with_avx2(source, filter) };
        }
        Self::with(classify::portably, source, filter)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2")]
    fn with_avx2(source: &[u8], filter: &WordFilter) -> Self {
        Self::with(|block| classify::with_avx2(block), source, filter)
    }

    #[inline(always)]
    fn with(classify: impl Fn(&[u8; 64]) -> Masks, source: &[u8], filter: &WordFilter) -> Self {
        let mut scan = Self { opaque: Vec::with_capacity(source.len() / 256), ..Self::default() };
        let mut padded;
        // Blocks start where a token may start, so no word is ever cut in two.
        let mut base = first_byte(source);
        while base < source.len() {
            // With eight bytes to spare, a word's first eight can be loaded wherever it starts.
            let window: &[u8; 72] = match source[base..].first_chunk() {
                Some(window) => window,
                None => {
                    padded = [b' '; 72];
                    padded[..source.len() - base].copy_from_slice(&source[base..]);
                    &padded
                }
            };
            let Masks { words, marks, less } = classify(&window.as_chunks().0[0]);
            let marks = marks | less & (less >> 1 | 1 << 63);
            // A word that reaches the end of the block is left for the next.
            let until = if marks == 0 { 64 - words.leading_ones() } else { marks.trailing_zeros() } as usize;
            if until == 0 && marks == 0 {
                let word = base..word_end(source, base);
                base = word.end;
                scan.consider(word, source, filter);
                continue;
            }
            let words = words & !u64::MAX.unbounded_shl(until as u32);
            let (mut starts, mut ends) = (words & !(words << 1), !words & words << 1);
            while starts != 0 {
                let (start, end) = (starts.trailing_zeros() as usize & 63, ends.trailing_zeros() as usize);
                (starts, ends) = (starts & (starts - 1), ends & ends.wrapping_sub(1));
                if filter.admits_head(u64::from_le_bytes(window[start..start + 8].as_chunks().0[0]), end - start) {
                    scan.consider(base + start..base + end, source, filter);
                }
            }
            base = if marks == 0 { base + until } else { scan.mark(source, base + until) };
        }
        scan
    }

    #[inline(never)]
    fn consider(&mut self, word: Range<usize>, source: &[u8], filter: &WordFilter) {
        if filter.admits(&source[word.clone()]) {
            self.words.push(word);
        }
    }

    /// Deals with the marked byte at `at`, and says where to go on.
    #[inline(never)]
    fn mark(&mut self, source: &[u8], at: usize) -> usize {
        let end = match source[at..] {
            [b'/', b'/', ..] => Some(line_end(source, at)),
            [b'/', b'*', ..] => block_comment_end(source, at).or_else(|| self.never_ends(source, at)),
            [b'"' | b'\'', ..] => return self.quote(source, at),
            [b'#', ..] => return self.hash(source, at),
            [b'\\', ..] => return self.backslash(source, at),
            [b'<', b'<', ..] => {
                if source[at + 2..].trim_ascii_start().starts_with(b"<") {
                    self.chevrons.push(at);
                }
                return at + 2;
            }
            _ => None,
        };
        end.inspect(|&end| self.opaque.push(at..end)).unwrap_or(at + 1)
    }

    fn never_ends(&mut self, source: &[u8], at: usize) -> Option<usize> {
        self.unterminated = Some(at);
        Some(source.len())
    }

    fn quote(&mut self, source: &[u8], at: usize) -> usize {
        let start = word_start(source, at);
        if source[at] == b'\'' && source[start].is_ascii_digit() {
            return number_end(source, start).max(at + 1);
        }
        let raw = source[at] == b'"' && is_raw_prefix(&source[start..at]);
        let Some(end) = raw.then(|| raw_string_end(source, at)).flatten().or_else(|| quoted_end(source, at)) else {
            return at + 1;
        };
        if raw && end == source.len() && !source.ends_with(b"\"") {
            self.unterminated = Some(at);
        }
        self.opaque.push(at..end);
        end
    }

    fn hash(&mut self, source: &[u8], at: usize) -> usize {
        let in_directive = self.directives.last().is_some_and(|last| at < last.end);
        if in_directive && source[at..].starts_with(b"##") {
            self.pastes.push(at);
            return at + 2;
        }
        if in_directive || !self.starts_line(source, at) {
            return at + 1;
        }
        let directive = Directive::parse(source, at);
        self.directives.push(directive);
        let skipped = match directive.verb {
            Verb::Prose => Some(directive.body..directive.end),
            verb if verb.includes() => directive.header_name(source, directive.body),
            _ => None,
        };
        let resume = skipped.as_ref().map_or(directive.body, |range| range.end);
        self.opaque.extend(skipped.filter(|range| !range.is_empty()));
        resume
    }

    /// Whether only blanks and comments come before `at` on its line.
    fn starts_line(&self, source: &[u8], mut at: usize) -> bool {
        let mut comments = self.opaque.iter().rev();
        loop {
            at -= source[..at].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)).count();
            if at == first_byte(source) || matches!(source[at - 1], b'\n' | b'\r') {
                return true;
            }
            match comments.next() {
                Some(comment) if comment.end == at && source[comment.start] == b'/' => at = comment.start,
                _ => return false,
            }
        }
    }

    fn backslash(&mut self, source: &[u8], at: usize) -> usize {
        let start = word_start(source, at);
        let mut end = at;
        while start < at
            && end < source.len()
            && let Some(next) = splice_end(source, end).filter(|&next| word_end(source, next) > next)
        {
            end = word_end(source, next);
        }
        if end == at {
            return at + 1;
        }
        self.words.pop_if(|word| word.end == at);
        self.spliced_words.push(start..end);
        end
    }
}

fn first_byte(source: &[u8]) -> usize {
    if source.starts_with(BOM) { BOM.len() } else { 0 }
}

pub(super) fn word_start(source: &[u8], end: usize) -> usize {
    let start = end - source[..end].iter().rev().take_while(|&&byte| is_word_byte(byte)).count();
    start.max(first_byte(source)).min(end)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn found(source: &str) -> Vec<Range<usize>> {
        let mut filter = WordFilter::default();
        filter.insert(b"key");
        let mut words = Scan::of(source.as_bytes(), &filter).words;
        words.retain(|word| &source[word.clone()] == "key");
        words
    }

    #[test]
    fn every_byte_is_classified_alike_on_every_processor() {
        let mut filter = WordFilter::default();
        filter.0.fill(0xff);
        for byte in 0..=u8::MAX {
            let source = [b"a", &[byte, byte][..], b"<b ", &[byte], b"c", &[byte]].concat().repeat(20);
            let [fast, portable] = [Scan::of(&source, &filter), Scan::with(classify::portably, &source, &filter)];
            assert_eq!(format!("{fast:?}"), format!("{portable:?}"), "{byte}");
        }
    }

    #[test]
    fn header_names_and_error_text_are_no_code() {
        assert_eq!(found("#include <a/key.h>\n/* */ # error key isn't\nkey").len(), 1);
    }

    #[test]
    fn a_comment_carries_a_directive_over_lines() {
        let scan = Scan::of(b"\xef\xbb\xbf#if A /* \n */ && B\nx # y\n#endif", &WordFilter::default());
        let found: Vec<_> = scan.directives.iter().map(|d| (d.verb, d.end)).collect();
        assert_eq!(found, [(Verb::If, 21), (Verb::Endif, 34)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_vector_scan_agrees_with_the_plain_lexer(parts in prop::collection::vec(prop::sample::select(vec![
            "key", " key ", "keys", "_", " ", "\n", "/*", "*/", "//", "\"", "'", "\\\"", " R\"x(", ")x\"", " 1'0 ", "<", "é",
            " \\\n", "                               ", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
        ]), 0..60)) {
            let source = parts.concat();
            let tokens = Tokens::new(source.as_bytes(), 0..source.len());
            let plain: Vec<_> = tokens.map(Token::range).filter(|range| &source[range.clone()] == "key").collect();
            prop_assert_eq!(found(&source), plain);
        }
    }
}
