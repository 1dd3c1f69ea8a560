//! The constructor that `--preload` links into a library or a program.

use std::fmt::Write;

/// The section that holds the names, each ended by a zero, for `doctor` to read. The digit is the version of that form.
pub(super) const SECTION: &str = ".hipify1";

/// C source, valid as C++ too, that opens each of `sonames` in order when what it is linked into loads.
///
/// On Linux, link it with `-ldl` and with `$ORIGIN` in the RUNPATH. In a static library nothing refers to it, so the
/// linker would leave it out.
pub fn source(sonames: &[String], windows: bool) -> String {
    let names: String = sonames.iter().map(|name| format!("{} \"\\0\" ", literal(name))).collect();
    let template = if windows { include_str!("preload_windows.c") } else { include_str!("preload_linux.c") };
    template.replace("SECTION", SECTION).replace("NAMES ", &names)
}

/// Octal escapes end after three digits, and keep `?` from forming a trigraph.
fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b"._-+/$ ".contains(&byte) {
            literal.push(byte.into());
        } else {
            let _ = write!(literal, "\\{byte:03o}");
        }
    }
    literal + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        for windows in [false, true] {
            let source = source(&["libm.so.6".into(), "a\"\\é1".into()], windows);
            assert!(source.contains(r#"= "libm.so.6" "\0" "a\042\134\303\2511" "\0" "";"#), "{source}");
        }
    }
}
