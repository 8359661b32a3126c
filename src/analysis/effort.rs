//! How much work a position gets. Studies choose among the presets here, and make up none of their own.

use crate::engine::evaluator::Limit;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Effort {
    pub moves: Moves,
    pub depth: Depth,
    /// The likeliest mistakes are confirmed and named as traps. Moves that were played always are.
    pub finds_traps: bool,
}

/// Which moves are scored. The engine's choice and the moves that were played always are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moves {
    All,
    /// Those that the player might choose. Without a player, that is all of them.
    Likely,
    /// No others, and so there is no risk.
    Played,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// The limit that the user chose.
    Full,
    /// No deeper than this.
    Shallow(u8),
    /// The same, and unlikely moves stop so early that their scores are good only for chances.
    Rough(u8),
}

impl Effort {
    /// The main job.
    pub(crate) const EVERY_MOVE: Self = Self {
        moves: Moves::All,
        depth: Depth::Full,
        finds_traps: true,
    };
    pub(crate) const LIKELY_MOVES: Self = Self {
        moves: Moves::Likely,
        ..Self::EVERY_MOVE
    };
    pub(crate) const WITHOUT_TRAPS: Self = Self {
        finds_traps: false,
        ..Self::LIKELY_MOVES
    };
    /// Compares the moves that were played with the best.
    pub(crate) const PLAYED_MOVES: Self = Self {
        moves: Moves::Played,
        ..Self::WITHOUT_TRAPS
    };
    /// For deciding where a study should look more closely.
    pub(crate) const QUICK: Self = Self::WITHOUT_TRAPS.up_to(9);

    /// For what a person would play, when no score is shown.
    pub(crate) const fn chances_only(depth: u8) -> Self {
        Self {
            depth: Depth::Rough(depth),
            ..Self::WITHOUT_TRAPS
        }
    }

    pub(crate) const fn up_to(self, depth: u8) -> Self {
        Self {
            depth: Depth::Shallow(depth),
            ..self
        }
    }

    /// The limit of a first search, given the one that the user chose.
    pub(crate) fn limit(self, full: Limit) -> Limit {
        match self.depth {
            Depth::Full => full,
            Depth::Shallow(depth) | Depth::Rough(depth) => full.brief(depth),
        }
    }
}
