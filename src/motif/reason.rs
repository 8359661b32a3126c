//! What is said about a mistake.

use serde::{Deserialize, Serialize};

/// A kind of mistake. The tactics are those that the move allows the opponent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) enum Theme {
    /// The opponent can force mate.
    AllowsMate,
    /// Material is lost, to none of the tactics below.
    HangsPiece,
    /// One piece attacks two, and takes one of them.
    Fork,
    /// A piece that shields its king is lost, or cannot capture.
    Pin,
    /// A piece steps out of an attack, and a lesser one behind it is taken.
    Skewer,
    /// A move uncovers a check, or an attack on a piece that is then taken.
    DiscoveredAttack,
    /// The king is mated behind its own men.
    BackRank,
    /// An attacked piece has no safe square.
    TrappedPiece,
    /// A pawn promotes.
    Promotion,
    /// The mover could have forced mate.
    MissedMate,
    /// The mover could have won material with one capture.
    MissedCapture,
    /// The mover could have won material with a combination.
    MissedTactic,
    /// A won position is no longer better.
    ThrowsWin,
    /// The opponent carries out what they already threatened.
    IgnoresThreat,
    /// The opponent's reply attacks or threatens something.
    AllowsThreat,
    /// The king is exposed or attacked.
    KingSafety,
    /// The wrong pieces are traded, or the wrong one captures.
    BadTrade,
    /// A piece is chased, and has to move again.
    LosesTempo,
    /// A pawn becomes doubled or isolated.
    PawnStructure,
    /// Their passed pawn advances, or the mover's could have.
    PassedPawn,
    /// A piece, or the king in an ending, does too little.
    PassivePiece,
    /// The best move attacks or threatens something, though its line wins nothing yet.
    MissedIdea,
    /// The move is a named gambit.
    Gambit,
    /// The engine's lines show no mate and no material. Alone, it means that no reason was found.
    Positional,
}

/// Why a move is a mistake.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct Reason {
    /// A phrase that follows the move, such as "leaves the bishop on g4 hanging".
    pub text: String,
    /// Never empty. The first is the one that the text is about.
    pub themes: Vec<Theme>,
}

impl Reason {
    pub(super) fn new(theme: Theme, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            themes: vec![theme],
        }
    }

    pub(super) fn with(mut self, themes: impl IntoIterator<Item = Theme>) -> Self {
        for theme in themes {
            if !self.themes.contains(&theme) {
                self.themes.push(theme);
            }
        }
        self
    }
}
