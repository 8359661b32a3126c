//! Text from outside: decoding it, and showing it safely.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The UTF-16 flavour that a file starts in, told by its BOM or by where its zero bytes are.
pub(crate) fn utf16_flavour(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Decodes a whole file as UTF-8, UTF-16 or else Windows-1252, with `\n` for each line end.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let text = match (utf16_flavour(bytes), str::from_utf8(bytes)) {
        (Some(utf16), _) => utf16.decode(bytes).0,
        (None, Ok(text)) => text.into(),
        (None, Err(_)) => WINDOWS_1252.decode(bytes).0,
    };
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Replaces control characters, so that the text cannot drive a terminal or start a new line.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// The start of a text, printable and short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 160;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

/// Up to `count` of the candidates, those spelled most like `word` first.
pub(crate) fn nearest<T: AsRef<str>>(word: &str, mut candidates: Vec<T>, count: usize) -> Vec<T> {
    let word = excerpt(word).to_lowercase();
    candidates.sort_by_cached_key(|candidate| {
        strsim::damerau_levenshtein(&word, &candidate.as_ref().to_lowercase())
    });
    candidates.truncate(count);
    candidates
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |bom: &str, to_bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("{bom}a Réti\r\n").encode_utf16().flat_map(to_bytes).collect()
        };
        for bytes in [
            "\u{FEFF}a Réti\r\n".as_bytes().to_vec(),
            b"a R\xE9ti\r".to_vec(),
            utf16("\u{FEFF}", u16::to_le_bytes),
            utf16("\u{FEFF}", u16::to_be_bytes),
            utf16("", u16::to_le_bytes),
        ] {
            assert_eq!(decode(&bytes), "a Réti\n");
        }
    }

    #[test]
    fn an_excerpt_is_short_and_holds_no_escape() {
        assert_eq!(excerpt("a\x1b[2J\nb"), "a [2J b");
        assert_eq!(excerpt(&"é".repeat(999)).chars().count(), 161);
    }
}
