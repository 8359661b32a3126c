//! The ways in which a review sorts a player's moves.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};

use super::parameters::REVIEW;
use crate::{
    chess::{
        score::{Mover, Score},
        side::Side,
    },
    motif::{Reason, Theme},
};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Topic {
    All,
    /// The games at these places, counted from the oldest.
    Period(std::ops::Range<usize>),
    Phase(Phase),
    /// The player's side, and the family of the game's opening.
    Opening(Side, &'static str),
    Kind(Kind),
    Standing(Standing),
    TimeLeft(TimeLeft),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

/// Themes are too many for a hundred games to tell apart, so they are taken together.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    HangingPieces,
    AllowedTactics,
    MissedChances,
    Positional,
}

/// The library stores these names.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Standing {
    Winning,
    Level,
    Losing,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum TimeLeft {
    /// Half of the starting time, or more.
    Plenty,
    Some,
    /// Under a fifth.
    Little,
}

impl Phase {
    pub(super) const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    pub(crate) fn of(position: &Chess) -> Self {
        let board = position.board();
        let pieces = board.occupied() & !board.pawns() & !board.kings();
        if pieces.count() <= REVIEW.most_endgame_pieces {
            Self::Endgame
        } else if position.fullmoves().get() <= REVIEW.last_opening_move {
            Self::Opening
        } else {
            Self::Middlegame
        }
    }
}

impl Kind {
    pub(crate) const ALL: [Self; 4] = [
        Self::HangingPieces,
        Self::AllowedTactics,
        Self::MissedChances,
        Self::Positional,
    ];

    pub(crate) fn of(why: Option<&Reason>) -> Self {
        match why.and_then(|why| why.themes.first()) {
            Some(Theme::HangsPiece) => Self::HangingPieces,
            Some(
                Theme::AllowsMate
                | Theme::BackRank
                | Theme::Fork
                | Theme::Pin
                | Theme::Skewer
                | Theme::DiscoveredAttack
                | Theme::TrappedPiece
                | Theme::Promotion,
            ) => Self::AllowedTactics,
            Some(Theme::MissedMate | Theme::MissedCapture | Theme::MissedTactic) => {
                Self::MissedChances
            }
            _ => Self::Positional,
        }
    }
}

impl Standing {
    pub(super) const ALL: [Self; 3] = [Self::Winning, Self::Level, Self::Losing];

    pub(super) fn of(best: Score<Mover>) -> Self {
        match best.clamped_centipawns() {
            lead if lead >= REVIEW.clear_lead => Self::Winning,
            lead if lead <= -REVIEW.clear_lead => Self::Losing,
            _ => Self::Level,
        }
    }
}

impl TimeLeft {
    pub(super) const ALL: [Self; 3] = [Self::Plenty, Self::Some, Self::Little];

    pub(super) fn of(share_of_start: f64) -> Self {
        match share_of_start {
            ..0.2 => Self::Little,
            ..0.5 => Self::Some,
            _ => Self::Plenty,
        }
    }
}
