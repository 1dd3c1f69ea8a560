//! Windows's rules for names. They are plain text logic, so that every platform tests them.

/// Whether Windows takes a file's name for a device, or cannot store it.
pub fn is_reserved_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    matches!(
        stem.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    ) || name.ends_with(['.', ' '])
        || name.contains(['<', '>', ':', '"', '|', '?', '*'])
}

/// `dunce` keeps `\\?\` on shares and long paths, which would give one file two spellings. The standard library puts
/// the prefix back where Windows needs it.
pub(super) fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    if rest.split('\\').skip(1).any(is_reserved_on_windows) {
        return None;
    }
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => (rest.as_bytes().get(1) == Some(&b':')).then(|| rest.to_owned()),
    }
}

/// After `\\?\`, a slash separates nothing.
pub(super) fn with_forward_slashes(path: &str) -> String {
    if path.starts_with(r"\\?\") { path.to_owned() } else { path.replace('\\', "/") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn device_names_are_reserved_whatever_their_extension() {
        assert!(["aux.hip", "Com1.h", "nul", "a:b.h", "dot."].into_iter().all(is_reserved_on_windows));
        assert!(!["auxiliary.hip", "com10.h", "k.con", ""].into_iter().any(is_reserved_on_windows));
    }

    #[test]
    fn verbatim_prefixes_go_unless_nothing_else_names_the_file() {
        let spelled = |path: &str| with_forward_slashes(&without_verbatim_prefix(path).unwrap_or(path.to_owned()));
        assert_eq!(spelled(r"\\?\C:\a"), "C:/a");
        assert_eq!(spelled(r"\\?\C:\"), "C:/");
        assert_eq!(spelled(r"\\?\UNC\host\share\a"), "//host/share/a");
        assert_eq!(spelled(&format!(r"\\?\C:{}", r"\long".repeat(60))), format!("C:{}", "/long".repeat(60)));
        for kept in [r"\\?\C:\dot.\a", r"\\?\C:\aux\a", r"\\?\Volume{1}\a"] {
            assert_eq!(spelled(kept), kept);
        }
    }
}
