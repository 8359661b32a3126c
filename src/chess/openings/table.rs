//! The names of positions, from lichess-org/chess-openings. Transpositions count.

use std::{fmt, sync::LazyLock};

use shakmaty::{Chess, EnPassantMode, Position, zobrist::Zobrist64};

/// No named line is longer, with room for a slower way there.
const LAST_NAMED_MOVE: u32 = 30;

#[derive(Debug, PartialEq)]
pub(crate) struct Opening {
    pub eco: &'static str,
    /// Such as "Sicilian Defense: Najdorf Variation, English Attack".
    pub name: &'static str,
    /// The usual way there, in SAN with spaces.
    pub moves: &'static str,

    key: u64,
}

/// In the order of their keys.
pub(super) static OPENINGS: LazyLock<Vec<Opening>> = LazyLock::new(|| {
    let opening = |row: &'static str| {
        let mut fields = row.split('\t');
        Some(Opening {
            key: u64::from_str_radix(fields.next()?, 16).ok()?,
            eco: fields.next()?,
            name: fields.next()?,
            moves: fields.next()?,
        })
    };
    let table = include_str!(concat!(env!("OUT_DIR"), "/openings.tsv"));
    table.lines().filter_map(opening).collect()
});

impl Opening {
    /// The name of this very position.
    pub(crate) fn at(position: &Chess) -> Option<&'static Self> {
        if position.fullmoves().get() > LAST_NAMED_MOVE {
            return None;
        }
        let Zobrist64(key) = position.zobrist_hash(EnPassantMode::Legal);
        let found = OPENINGS.binary_search_by_key(&key, |opening| opening.key);
        found.ok().map(|index| &OPENINGS[index])
    }
}

/// Such as "King's Gambit Accepted (C33)".
impl fmt::Display for Opening {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.name, self.eco)
    }
}
