//! The rules, one to a file.

mod assembly;
mod braces;
mod chevrons;
mod collisions;
mod constants;
mod cub;
mod dependent;
pub mod features;
mod guards;
mod includes;
mod lanes;
mod launch_bounds;
mod libraries;
mod merged;
mod names;
mod opening;
mod pastes;
mod portable;
mod properties;
mod refusals;
mod reliance;
mod removals;
mod shared_memory;
mod silence;
mod strings;
mod syntax;
mod torch_warps;
mod width;

pub use libraries::{LIBRARIES, Library};
pub use reliance::Relies;

use super::arms;
use super::pass::Pass;
use crate::diagnostic::Code;
use crate::lex::{Kind, Token};

/// Looks at one word. True if the tables have no say about it afterwards.
pub type WordRule = fn(&mut Pass, Token) -> bool;

/// What rules remember from one word to the next.
#[derive(Default)]
pub struct Memory<'a> {
    merged: merged::Seen<'a>,
    macros: std::cell::OnceCell<syntax::Macros<'a>>,
    /// Variables that are declared as device properties.
    properties: rustc_hash::FxHashSet<&'a [u8]>,
    /// Variables that are declared with a pair of halves as their type.
    pairs: rustc_hash::FxHashSet<&'a [u8]>,
    /// Names that the file already defines as their HIP counterparts.
    aliased: rustc_hash::FxHashSet<&'a [u8]>,
    /// Whether the file starts by including `string.h`.
    has_string_h: bool,
    has_warp_functions: std::cell::OnceCell<bool>,
    torch: torch_warps::Seen<'a>,
    strings: strings::Uses,
    shared: shared_memory::Total,
}

pub fn by_word() -> impl Iterator<Item = (&'static [u8], WordRule)> {
    let rules: [(&[&str], WordRule); _] = [
        (&["asm", "__asm", "__asm__"], assembly::statement),
        (braces::TYPES, braces::declaration),
        (collisions::FUNCTIONS, collisions::function),
        (collisions::LEAKED, collisions::leaked),
        (&["cub"], cub::namespace),
        (&["operator"], collisions::operator),
        (&["__has_include"], includes::has_include),
        (&["__launch_bounds__"], launch_bounds::convert),
        (&["warpSize"], properties::warp_size),
        (&["major", "minor"], properties::capability),
        (&["cudaDeviceProp"], properties::declaration),
        (torch_warps::HELPERS, torch_warps::helper),
        (width::WORDS, width::word),
        (lanes::BALLOTS, lanes::ballot),
        (lanes::SHUFFLES, lanes::shuffle),
        (lanes::INDICES, lanes::index),
        (shared_memory::ATTRIBUTES, shared_memory::attribute),
        (&["__shared__"], shared_memory::declaration),
        (strings::LOADERS, strings::loader),
        (strings::COMPILERS, strings::compiler),
    ];
    let guards = arms::STAND_INS.iter().map(|row| (row.0.as_bytes(), guards::stand_in as WordRule));
    let strings =
        reliance::STRING_FUNCTIONS.split(' ').map(|it| (it.as_bytes(), reliance::string_function as WordRule));
    let listed = rules.into_iter().flat_map(|(words, rule)| words.iter().map(move |word| (word.as_bytes(), rule)));
    listed.chain(guards).chain(strings)
}

/// What becomes of a word that a rule handles, and not a table.
pub fn explain(word: &str) -> Option<&'static str> {
    Some(match word {
        _ if arms::stand_in(word.as_bytes(), false).is_some() => {
            "gets a stand-in, so that guards choose as they would for --cuda-arch and --cuda-version"
        }
        "warpSize" => "is 32, in kernels and in the device's properties, unless the unit has native warps (--warp)",
        "__launch_bounds__" => "keeps its name, but a second argument is converted from blocks to wavefronts",
        "asm" | "__asm" | "__asm__" => "is translated instruction by instruction where it holds PTX; see docs/ptx.md",
        _ => return None,
    })
}

pub fn apply(pass: &mut Pass) {
    let source = pass.source;
    malformed(pass);
    includes::directives(pass);
    for range in &source.words {
        if range.start < pass.done || pass.is_off(range.start) || pastes::is_piece(source, range) {
            continue;
        }
        let word = Token { kind: Kind::Word, start: range.start, end: range.end };
        match pass.context.rules.get(source.text(word)) {
            Some(rule) if !pass.context.tables.has_custom_name(source.text(word)) && rule(pass, word) => {}
            _ => names::word(pass, word),
        }
    }
    names::spliced_words(pass);
    pastes::apply(pass);
    braces::apply(pass);
    chevrons::apply(pass);
    dependent::apply(pass);
    guards::give_way(pass);
    width::directives(pass);
    portable::prefer(pass);
    opening::place_prologue(pass);
    strings::apply(pass);
    refusals::apply(pass);
    features::gather(pass);
    silence::apply(pass);
}

fn malformed(pass: &mut Pass) {
    let bytes = pass.source.bytes;
    if let Some(at) = pass.source.unterminated {
        pass.report(Code::MalformedSource, at..at + 2, "unterminated", || {
            ("this comment or raw string never ends, so nothing after it was translated".into(), "close it".into())
        });
    }
    if let Some(at) = memchr::memchr(0, &bytes[..bytes.len().min(1024)]) {
        pass.report(Code::MalformedSource, at..at + 1, "binary", || {
            ("this looks like binary data, not source text".into(), "save it as text, or pass --exclude for it".into())
        });
    }
}
