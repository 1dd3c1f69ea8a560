//! Compilers read bytes, so only the wide encodings are converted.

use std::borrow::Cow;

pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// UTF-16 and UTF-32 as UTF-8, with LF if lines end in CR alone. Any other bytes stay as they are.
pub fn narrowed(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut text = in_bytes(bytes);
    if memchr::memchr(b'\n', &text).is_none() && memchr::memchr(b'\r', &text).is_some() {
        text.to_mut().iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    text
}

fn in_bytes(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (width, big, rest) = match bytes {
        [0xff, 0xfe, 0, 0, rest @ ..] => (4, false, rest),
        [0, 0, 0xfe, 0xff, rest @ ..] => (4, true, rest),
        [0xff, 0xfe, rest @ ..] => (2, false, rest),
        [0xfe, 0xff, rest @ ..] => (2, true, rest),
        // With no mark: a source starts with ASCII, which leaves every other byte zero.
        [9..=126, 0, 9..=126, 0, ..] if bytes.len().is_multiple_of(2) => (2, false, bytes),
        [0, 9..=126, 0, 9..=126, ..] if bytes.len().is_multiple_of(2) => (2, true, bytes),
        _ => return Cow::Borrowed(bytes),
    };
    let push = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
    let units = rest.chunks(width).map(|unit| if big { unit.iter().fold(0, push) } else { unit.iter().rfold(0, push) });
    let text: String = if width == 2 {
        char::decode_utf16(units.map(|unit| unit as u16)).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    } else {
        units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    Cow::Owned(text.into_bytes())
}

/// The text of a settings file, however an editor saved it.
pub fn text(bytes: &[u8]) -> String {
    let narrow = narrowed(bytes);
    String::from_utf8_lossy(narrow.strip_prefix(BOM).unwrap_or(&narrow)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_encodings_become_utf8() {
        let text = "// größe 𝛼\n";
        for mark in ["", "\u{feff}"] {
            let units: Vec<u16> = format!("{mark}{text}").encode_utf16().collect();
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = units.iter().copied().flat_map(order).collect();
                assert_eq!(narrowed(&bytes), text.as_bytes());
            }
        }
        let utf32: Vec<u8> = format!("\u{feff}{text}").chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
        assert_eq!(narrowed(&utf32), text.as_bytes());
        assert_eq!(narrowed(b"// gr\xf6\xdfe"), &b"// gr\xf6\xdfe"[..]);
    }
}
