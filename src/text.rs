//! Text from outside: decoding it, and showing it safely.

use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// What word processors turn a hyphen into.
pub(crate) const DASHES: [char; 6] = ['‐', '‑', '‒', '–', '—', '−'];

/// A line that only one-byte encodings allow. `Кf3` and `“x”` would pass for East Asian pairs of bytes.
const SINGLE_BYTES: &[u8] = b"\xA0";

/// What a file is written in, where it is not UTF-8 or UTF-16.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct LegacyEncoding(&'static Encoding);

impl LegacyEncoding {
    pub(crate) fn name(self) -> &'static str {
        self.0.name()
    }
}

impl FromStr for LegacyEncoding {
    type Err = &'static str;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        Encoding::for_label(label.as_bytes())
            .filter(|encoding| encoding.is_ascii_compatible())
            .map(Self)
            .ok_or("write a name such as windows-1251, latin2 or gbk; UTF-16 needs no flag")
    }
}

/// Decodes one file a piece at a time, since collections are joined from UTF-8 and older files.
pub(crate) struct Decoder {
    given: Option<LegacyEncoding>,
    detector: EncodingDetector,
    has_looked_ahead: bool,
}

impl Decoder {
    pub(crate) fn new(given: Option<LegacyEncoding>) -> Self {
        Self {
            given,
            detector: EncodingDetector::new(Iso2022JpDetection::Deny),
            has_looked_ahead: false,
        }
    }

    /// `upcoming` is what follows in the file: its first name alone may be too little to go by.
    pub(crate) fn decode(&mut self, bytes: Vec<u8>, upcoming: &[u8]) -> String {
        String::from_utf8(bytes).unwrap_or_else(|legacy| {
            let bytes = legacy.as_bytes();
            let encoding = match self.given {
                Some(LegacyEncoding(given)) => given,
                None => self.guess(bytes, upcoming),
            };
            encoding.decode_without_bom_handling(bytes).0.into_owned()
        })
    }

    fn guess(&mut self, bytes: &[u8], upcoming: &[u8]) -> &'static Encoding {
        let is_first = !std::mem::replace(&mut self.has_looked_ahead, true);
        let later = [SINGLE_BYTES]
            .into_iter()
            .chain(upcoming.split(|&byte| byte == b'\n'))
            .take_while(|_| is_first)
            .filter(|line| str::from_utf8(line).is_err());
        for line in later.chain([bytes]) {
            self.detector.feed(line, false);
            self.detector.feed(b"\n", false);
        }
        // PGN's own encoding is Latin-1, and a Western domain tells the library to expect it.
        self.detector.guess(Some(b"de"), Utf8Detection::Deny)
    }
}

/// The UTF-16 flavour that a file starts in, told by its BOM or by where its zero bytes are.
pub(crate) fn utf16_flavour(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Decodes a whole file, with `\n` for each line end.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let text = match utf16_flavour(bytes) {
        Some(utf16) => utf16.decode(bytes).0.into_owned(),
        None => Decoder::new(None).decode(bytes.to_vec(), &[]),
    };
    text.trim_start_matches('\u{FEFF}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// Whether a character can drive a terminal, start a new line, or reverse the text around it.
pub(crate) fn is_control(c: char) -> bool {
    let is_line_break = matches!(c, '\u{2028}' | '\u{2029}');
    let sets_direction = matches!(
        c,
        '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
    );
    c.is_control() || is_line_break || sets_direction
}

/// The text with a space for each such character.
pub(crate) fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if is_control(c) { ' ' } else { c })
        .collect()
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
    use encoding_rs::WINDOWS_1252;

    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |bom: &str, to_bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("{bom}a Réti\r\n")
                .encode_utf16()
                .flat_map(to_bytes)
                .collect()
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
    fn a_legacy_encoding_is_told_from_the_words() {
        for (encoding, text) in [
            (encoding_rs::WINDOWS_1251, "[White \"Таль, Михаил\"]"),
            (encoding_rs::KOI8_U, "[White \"Ботвинник, Михаил\"]"),
            (
                encoding_rs::WINDOWS_1251,
                "[Site \"Москва\"] 1. Кf3 Кc6 2. Кc3 Кf6 3. Лb1 Лb8 4. Лg1 Лg8",
            ),
            (WINDOWS_1252, "[White \"Sørensen, Åse\"]"),
            (WINDOWS_1252, "[Event “x”] 1.\u{A0}e4± e5 ½-½"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn an_excerpt_is_short_and_holds_no_escape() {
        assert_eq!(excerpt("a\x1b[2J\nb"), "a [2J b");
        assert_eq!(excerpt("a\u{202E}b\u{2067}c\u{2028}"), "a b c ");
        // Persian names need the non-joiner.
        assert_eq!(excerpt("علی\u{200C}رضا"), "علی\u{200C}رضا");
        assert_eq!(excerpt(&"é".repeat(999)).chars().count(), 161);
    }
}
