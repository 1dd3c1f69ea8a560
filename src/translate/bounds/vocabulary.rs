//! What a file says, as far as that may bear on the kernels of another.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::lex::{Kind, Source, Token, Tokens, WordFilter};
use crate::preprocess::{Macro, Macros, is_only_tested};
use crate::translate::Facts;
use crate::translate::project_macros::{self, Definition};

/// A hash. Two that collide only keep a bound from being inferred.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    /// It has code that we have not read: an include that was not followed, or a word that spans two lines.
    pub const HIDDEN_CODE: Self = Self(0);
    pub const PASTE: Self = Self(1);
    pub const CANDIDATES: Self = Self(2);

    /// Its code has this word or number.
    pub fn word(word: &[u8]) -> Self {
        Self(xxh3_64_with_seed(word, 1))
    }

    /// It defines this macro. The key counts twice where the build may have a say.
    pub fn definition(name: &[u8]) -> Self {
        Self(project_macros::key(name))
    }

    /// This macro may expand to several arguments.
    pub fn list(name: &[u8]) -> Self {
        Self(xxh3_64_with_seed(name, 2))
    }

    /// One of its macros has this name in its body.
    pub fn in_macro(name: &[u8]) -> Self {
        Self(xxh3_64_with_seed(name, 4))
    }

    /// One of its macros may declare or change a variable of this name, wherever it is used.
    pub fn change(name: &[u8]) -> Self {
        Self(xxh3_64_with_seed(name, 3))
    }
}

/// A file's keys. Only definitions repeat.
pub fn vocabulary(bytes: &[u8], facts: &Facts) -> Vec<Key> {
    let source = Source::new(bytes, &WordFilter::default());
    let words = Tokens::new(bytes, 0..bytes.len()).filter(|it| matches!(it.kind, Kind::Word | Kind::Number));
    let mut keys: FxHashSet<_> = words.map(|word| Key::word(word.text(bytes))).collect();
    Macros::of(&source).all().for_each(|definition| read_macro(&source, definition, &mut keys));
    let mut doubtful = Vec::new();
    for directive in source.directives.iter().filter(|it| it.verb.opens_chain() || it.verb.continues_chain()) {
        let tested = directive.tokens(bytes).filter(|&it| it.kind == Kind::Word && is_only_tested(&source, it));
        doubtful.extend(tested.map(|word| Key::definition(word.text(bytes))));
    }
    let is_hidden = facts.has_unfollowed_include || !source.spliced_words.is_empty() || source.budget.is_overdrawn();
    keys.extend(is_hidden.then_some(Key::HIDDEN_CODE));
    keys.extend((!facts.candidates.is_empty()).then_some(Key::CANDIDATES));
    let mut keys = Vec::from_iter(keys);
    for &(name, definition) in &facts.project_macros.defined {
        match definition {
            Definition::Dead => {}
            Definition::Certain(_) => keys.push(Key(name)),
            Definition::Doubtful => doubtful.push(Key(name)),
        }
    }
    keys.extend(doubtful.iter().flat_map(|&key| [key; 2]));
    keys
}

fn read_macro(source: &Source, definition: &Macro, keys: &mut FxHashSet<Key>) {
    let mut depth = 0;
    for token in source.within(definition.body.clone()) {
        depth += i32::from(token.is(b'(')) - i32::from(token.is(b')'));
        let text = source.text(token);
        let is_free = token.kind == Kind::Word && definition.parameter(source, token).is_none();
        if depth == 0 && (token.is(b',') || is_free || text == b"__VA_ARGS__") {
            keys.insert(Key::list(source.text(definition.name)));
        }
        keys.extend(is_free.then(|| Key::in_macro(text)));
        if is_free && may_change(source, token) {
            keys.insert(Key::change(text));
        }
        // GNU's `, ## __VA_ARGS__` joins nothing.
        if source.bytes[token.start..].starts_with(b"##") && !source.follows(token, ",") {
            keys.insert(Key::PASTE);
        }
    }
}

fn may_change(source: &Source, word: Token) -> bool {
    const AFTER: [&str; 15] = ["+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", ">>=", "<<=", "++", "--", ".", "(", "{"];
    let (before, after) = (source.previous(word), source.next(word));
    source.is_assigned(word)
        || after.is_some_and(|next| AFTER.iter().any(|it| source.bytes[next.start..].starts_with(it.as_bytes())))
        || before
            .is_some_and(|last| ["&", "++", "--"].iter().any(|it| source.bytes[..last.end].ends_with(it.as_bytes())))
}
