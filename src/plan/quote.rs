//! Keeps arguments and paths text: in shells, in response files and in ninja files.

use std::borrow::Cow;

/// Who will split a line into arguments again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// `/bin/sh`.
    Shell,
    /// A Windows program's command line, and the response files of MSVC's tools.
    Windows,
    /// The response files of GCC and clang, which keep this syntax on Windows.
    Gnu,
}

impl Syntax {
    pub fn word(self, word: &str) -> Cow<'_, str> {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-+=.,/:@%".contains(&byte);
        if !word.is_empty() && word.bytes().all(|byte| plain(byte) || (byte == b'\\' && self == Self::Windows)) {
            return word.into();
        }
        match self {
            Self::Shell => format!("'{}'", word.replace('\'', r"'\''")),
            Self::Gnu => format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"")),
            Self::Windows => {
                // Backslashes are special only before a quote, the closing one included.
                let double_last = |part: &str| part.to_owned() + &part[part.trim_end_matches('\\').len()..];
                format!("\"{}\"", word.split('"').map(double_last).collect::<Vec<_>>().join("\\\""))
            }
        }
        .into()
    }

    pub fn line(self, words: &[impl AsRef<str>]) -> String {
        words.iter().map(|word| self.word(word.as_ref())).collect::<Vec<_>>().join(" ")
    }
}

/// Splits at white space outside quotes, expanding nothing. With `windows`, a backslash escapes only `"`.
pub fn split(line: &str, windows: bool) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        let escapes = |next: &char| match quote {
            Some('\'') => false,
            _ if windows => *next == '"',
            Some(_) => "\"\\$`".contains(*next),
            None => true,
        };
        match c {
            '\\' => word.get_or_insert_default().push(chars.next_if(escapes).unwrap_or(c)),
            _ if quote == Some(c) => quote = None,
            '"' | '\'' if quote.is_none() && !(windows && c == '\'' && word.is_some()) => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            _ if quote.is_none() && c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    match quote {
        Some(quote) => Err(format!("a {quote} is never closed")),
        None => Ok(words.into_iter().chain(word).collect()),
    }
}

/// The value of a ninja variable.
pub fn ninja_value(text: &str) -> Cow<'_, str> {
    if text.contains('$') { text.replace('$', "$$").into() } else { text.into() }
}

/// A path in a ninja `build` line. A bar has no escape, so it comes from the variable `bar`.
pub fn ninja_path(path: &str) -> Cow<'_, str> {
    if !path.contains(['$', ' ', ':', '|']) {
        return path.into();
    }
    path.replace('$', "$$").replace(' ', "$ ").replace(':', "$:").replace('|', "${bar}").into()
}

/// A path that a tool will not take for an option or a response file.
pub fn operand(path: &str) -> String {
    if cfg!(windows) && path.starts_with("//") {
        // MSVC's tools would take a share for an option.
        return path.replace('/', "\\");
    }
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path.to_owned() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn windows_words_follow_the_c_runtimes_rules() {
        let word = |text| Syntax::Windows.word(text);
        assert_eq!(word(r"C:\a\b"), r"C:\a\b");
        assert_eq!(word(r"C:\Program Files\"), r#""C:\Program Files\\""#);
        assert_eq!(word(r#"-DS="a\"b""#), r#""-DS=\"a\\\"b\"""#);
        assert_eq!(word(""), r#""""#);
    }

    #[test]
    fn splitting_keeps_the_backslashes_of_windows() {
        assert_eq!(split(r#"-I"C:\a b" \\host\O'x '/MD'"#, true).unwrap(), [r"-IC:\a b", r"\\host\O'x", "/MD"]);
        assert_eq!(split("a 'b", false).unwrap_err(), "a ' is never closed");
    }

    #[test]
    fn ninja_paths_escape_drive_letters() {
        assert_eq!(ninja_path("C:/a b/$x|y"), "C$:/a$ b/$$x${bar}y");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_quoted_splits_back(words in prop::collection::vec(r#"[a $'"\\é;`]{0,6}"#, 0..4)) {
            for syntax in [Syntax::Shell, Syntax::Gnu] {
                prop_assert_eq!(&split(&syntax.line(&words), false).unwrap(), &words);
            }
        }
    }
}
