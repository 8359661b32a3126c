//! A game's result, in the spellings that arbiters and programs use.

use crate::text::DASHES;

const DRAW: &str = "1/2-1/2";
pub(crate) const UNKNOWN: &str = "*";

#[derive(Clone, Copy, PartialEq)]
enum Points {
    None,
    Half,
    Whole,
    /// The opponent did not turn up.
    Awarded,
    Forfeited,
}

/// A spelling stands before any that it starts with.
const POINTS: [(&str, Points); 12] = [
    ("1/2", Points::Half),
    ("0.5", Points::Half),
    ("0,5", Points::Half),
    (".5", Points::Half),
    ("½", Points::Half),
    ("=", Points::Half),
    ("1F", Points::Whole),
    ("0F", Points::Forfeited),
    ("1", Points::Whole),
    ("0", Points::None),
    ("+", Points::Awarded),
    ("-", Points::Forfeited),
];

/// Only whole, since `1.0-0` is a first move.
const DECIMAL: [(&str, &str); 4] = [
    ("1.0-0.0", "1-0"),
    ("1,0-0,0", "1-0"),
    ("0.0-1.0", "0-1"),
    ("0,0-1,0", "0-1"),
];

/// Both sides' points at the start of a text, and the rest of it.
fn leading_points(text: &str) -> Option<([Points; 2], &str)> {
    fn one_side(text: &str) -> Option<(Points, &str)> {
        POINTS
            .iter()
            .find_map(|&(spelling, points)| Some((points, text.strip_prefix(spelling)?)))
    }
    let (white, rest) = one_side(text)?;
    // `+--` and `--+` are annotation symbols, so these signs need a colon between them.
    let takes_dash = !text.starts_with(['+', '-']);
    let is_separator = |c| c == ':' || (takes_dash && (c == '-' || DASHES.contains(&c)));
    let rest = rest.trim_start_matches(' ').strip_prefix(is_separator)?;
    let (black, rest) = one_side(rest.trim_start_matches(' '))?;
    let goes_on = rest.starts_with(|c: char| c.is_alphanumeric() || c == '-');
    (!goes_on).then_some(([white, black], rest))
}

/// The result that a text starts with, as the standard writes it, and its length in the text.
/// `0-0` is not among them, since it is castling too.
pub(crate) fn leading(text: &str) -> Option<(&'static str, usize)> {
    use Points::{Awarded, Forfeited, Half, None as Nothing, Whole};

    if let Some(&(spelling, result)) = DECIMAL.iter().find(|(one, _)| text.starts_with(one)) {
        return Some((result, spelling.len()));
    }
    let (points, rest) = leading_points(text)?;
    let length = text.len() - rest.len();
    let result = match points {
        [Whole | Awarded, Nothing | Forfeited] => "1-0",
        [Nothing | Forfeited, Whole | Awarded] => "0-1",
        [Half, Half] => DRAW,
        [Forfeited, Forfeited] | [Half, Nothing] | [Nothing, Half] => UNKNOWN,
        // Nobody castles with spaces.
        [Nothing, Nothing] if text[..length].contains(' ') => UNKNOWN,
        _ => return None,
    };
    Some((result, length))
}

/// The result that a whole word or tag gives.
pub(crate) fn named(text: &str) -> Option<&'static str> {
    match text.trim() {
        UNKNOWN => Some(UNKNOWN),
        "1/2" | "½" => Some(DRAW),
        text => leading(text).and_then(|(result, length)| (length == text.len()).then_some(result)),
    }
}

/// Whether a word or tag says that both sides lost, as `0-0` can.
pub(super) fn is_double_loss(text: &str) -> bool {
    let is_loss = |points| matches!(points, Points::None | Points::Forfeited);
    leading_points(text.trim())
        .is_some_and(|(points, rest)| rest.is_empty() && points.into_iter().all(is_loss))
}

/// Where a result starts that is joined to the move before it, as in `Qxf7#1-0`.
pub(crate) fn joined_in(word: &str) -> Option<usize> {
    if !word.ends_with(['0', '1', '2', '5', '½', '*']) || word.len() < 3 {
        return None;
    }
    let ends_move = |before: &str| match before.as_bytes() {
        [.., b'a'..=b'h', b'1'..=b'8'] | [.., b'-', b'O'] | [.., b'0', b'-', b'0'] => true,
        [_, _, .., b'#' | b'+' | b'!' | b'?'] => true,
        [.., b'=' | b'1' | b'8', piece] => piece.is_ascii_uppercase(),
        _ => false,
    };
    word.char_indices()
        .map(|(at, _)| at)
        .find(|&at| ends_move(&word[..at]) && named(&word[at..]).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_names_its_result() {
        for (spellings, result) in [
            ("1-0|1:0|1 - 0|1–0|+:-|1F-0F|1.0-0.0", Some("1-0")),
            ("0-1|0 : 1|-:+|0F-1F|0,0-1,0", Some("0-1")),
            ("0.5-0.5|0,5:0,5|.5-.5|½ - ½|1/2:1/2|=-=|½", Some(DRAW)),
            ("*|-:-|0F-0F|½-0|0 - 0", Some(UNKNOWN)),
            ("0-0|0-0-0|1-1|+--|--+|+-|1-02|1|1.0-0", None),
        ] {
            for spelling in spellings.split('|') {
                assert_eq!(named(spelling), result, "{spelling}");
            }
        }
    }

    #[test]
    fn a_joined_result_is_parted_from_its_move() {
        for (played, result) in [
            ("Qxf7#", "1-0"),
            ("Re1", "1-0"),
            ("Kg1", "1/2-1/2"),
            ("a1=Q", "0-1"),
            ("O-O", "½-½"),
            ("0-0", "0-1"),
            ("e4!?", "*"),
        ] {
            assert_eq!(joined_in(&format!("{played}{result}")), Some(played.len()));
        }
        for word in ["Re1-e2", "Re1-0", "0-0-0", "Nb1d2", "1/2-1/2"] {
            assert_eq!(joined_in(word), None, "{word}");
        }
    }
}
