//! Of all the headers that nvcc includes unasked, HIP 7 leaves out only `string.h`.

use crate::lex::Token;
use crate::translate::pass::Inclusion;
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "string_header",
    task: "tell whether `string.h` is included",
    phase: Phase::Review,
    words: FUNCTIONS,
    run,
};

#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "bcmp", "bcopy", "bzero", "explicit_bzero", "ffs", "ffsl", "ffsll", "memccpy", "memchr", "memcmp", "memcpy",
    "memmem", "memmove", "mempcpy", "memrchr", "memset", "rindex", "stpcpy", "stpncpy", "strcasecmp", "strcasestr",
    "strcat", "strcat_s", "strchr", "strchrnul", "strcmp", "strcoll", "strcpy", "strcpy_s", "strcspn", "strdup",
    "strerror", "strerror_r", "strlen", "strncasecmp", "strncat", "strncmp", "strncpy", "strncpy_s", "strndup",
    "strnlen", "strpbrk", "strrchr", "strsep", "strsignal", "strspn", "strstr", "strtok", "strtok_r", "strtok_s",
    "strverscmp", "strxfrm", "memcpy_s", "_strdup", "_stricmp", "_strnicmp",
];

fn run(pass: &mut Pass, words: &[Token]) {
    let opens_file = |it: &&Inclusion| {
        matches!(it.foreign(), Some("string.h" | "cstring")) && !it.late && is_always_read(pass, it.at)
    };
    match pass.includes.iter().find(opens_file).map(|include| include.at) {
        Some(at) => pass.prologue.has_string_h = pass.facts.edges.first().is_none_or(|edge| at < edge.at),
        None => pass.facts.relies.string_h = words.iter().any(|word| pass.arms.is_live(word.start)),
    }
}

/// Under no condition but the one that we put around the header ourselves.
fn is_always_read(pass: &Pass, at: usize) -> bool {
    let (source, arms) = (pass.source, pass.arms);
    let is_ours = |arm: usize| source.says(arms.all[arm].directive.subject(source.bytes), "__HIPCC_RTC__");
    let mut is_read = false;
    source.budget.covers(|| is_read = arms.around(at).all(is_ours)) && is_read && arms.is_live(at)
}
