//! A source and its translation, as the source's lines and how the translation differs from them.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::DeflateEncoder;
use serde::Serialize;

use crate::lex::encoding;

#[derive(Serialize)]
struct Pair<'a> {
    text: &'a str,
    /// The lines that the translation adds, and how many of the source's come before them.
    added: &'a [&'a str],
    at: usize,
    /// From 0.
    changed: Vec<(usize, &'a str)>,
}

/// JSON, deflated, in Base64.
pub fn pack(original: &[u8], translation: &[u8]) -> String {
    let [text, translation] = [original, translation].map(encoding::text);
    let [old, new] = [&text, &translation].map(|text| text.split('\n').collect::<Vec<_>>());
    // Line N stays line N, but for one run of added lines. It lies where that leaves the most lines alike.
    let extra = new.len().saturating_sub(old.len());
    let gains = old.iter().zip(&new).zip(&new[extra..]).scan(0, |gain, ((old, unmoved), moved)| {
        *gain += isize::from(old == unmoved) - isize::from(old == moved);
        Some(*gain)
    });
    let at = std::iter::once(0).chain(gains).zip(0..).min_by_key(|(gain, _)| -gain).map_or(0, |(_, at)| at);
    let translated = |index: usize| new.get(if index < at { index } else { index + extra }).copied().unwrap_or("");
    let changed = (0..old.len()).map(|index| (index, translated(index))).filter(|&(index, line)| old[index] != line);
    let pair = Pair { text: &text, added: &new[at..at + extra], at, changed: changed.collect() };
    let mut packer = DeflateEncoder::new(Vec::new(), Compression::new(3));
    let _ = packer.write_all(&serde_json::to_vec(&pair).unwrap_or_default());
    BASE64_STANDARD.encode(packer.finish().unwrap_or_default())
}
