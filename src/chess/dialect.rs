//! How a text of moves is to be read, and what may be left in doubt.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::language::Language;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Dialect {
    pub letters: Letters,
    pub rules: Rules,
}

/// The language of the piece letters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Letters {
    /// English, unless the moves show another.
    #[default]
    Untold,
    /// That of the file's other games, unless the moves show another.
    Likely(Language),
    Given(Language),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Rules {
    /// Whoever typed it is there to put it right, so a fault refuses all of it.
    #[default]
    Typed,
    /// A game keeps its legal part, and a position the castling rights that its pieces have.
    File,
}

/// Something that was read, but perhaps not as it was meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Doubt {
    Letters { taken: Language, other: Language },
    CastlingRights,
}

impl Dialect {
    pub(crate) fn typed(language: Option<Language>) -> Self {
        Self {
            letters: language.into(),
            rules: Rules::Typed,
        }
    }
}

impl From<Option<Language>> for Letters {
    fn from(given: Option<Language>) -> Self {
        given.map_or_else(Self::default, Self::Given)
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Letters { taken, other } => write!(
                formatter,
                "the piece letters are read as {taken}, but may be {other}"
            ),
            Self::CastlingRights => formatter
                .write_str("castling rights that the kings and rooks do not have are dropped"),
        }
    }
}
