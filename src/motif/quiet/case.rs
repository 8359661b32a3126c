//! What the rules look at, and what they find.

use shakmaty::{Chess, Color, Move, Position};

use crate::motif::{evidence::Evidence, reason::Theme, sequence::Sequence};

/// A mistake, with its two lines.
pub(in crate::motif) struct Case<'a> {
    pub played: Move,
    /// The opponent's line after it, and the line of the best move.
    pub refutation: &'a Sequence,
    pub better: &'a Sequence,
    /// In centipawns for the mover: after the best move, and after this one.
    pub best_score: i32,
    pub score: i32,
    pub evidence: &'a Evidence,
}

pub(super) struct Finding {
    pub weight: f64,
    pub theme: Theme,
    pub text: String,
}

impl Finding {
    pub(super) fn new(weight: f64, theme: Theme, text: String) -> Option<Self> {
        Some(Self {
            weight,
            theme,
            text,
        })
    }
}

impl Case<'_> {
    pub(super) fn loss(&self) -> i32 {
        self.best_score - self.score
    }

    pub(super) fn before(&self) -> &Chess {
        self.better.before(0)
    }

    pub(super) fn after(&self) -> &Chess {
        self.refutation.before(0)
    }

    pub(super) fn us(&self) -> Color {
        self.before().turn()
    }

    pub(super) fn best(&self) -> Move {
        self.better.moves[0]
    }

    pub(super) fn reply(&self) -> Option<Move> {
        self.refutation.moves.first().copied()
    }

    /// The reply, unless the opponent plays that after the best move too.
    pub(super) fn own_reply(&self) -> Option<Move> {
        self.reply()
            .filter(|reply| self.better.moves.get(1) != Some(reply))
    }

    /// The positions so many plies from before the move, in the refutation and in the better line.
    pub(super) fn ends(&self, plies: usize) -> [&Chess; 2] {
        [
            self.refutation
                .before((plies - 1).min(self.refutation.moves.len())),
            self.better.before(plies.min(self.better.moves.len())),
        ]
    }

    /// A player who stood better has more likely missed something, and one who stood worse allowed it.
    pub(super) fn weight_of_a_miss(&self, weight: f64) -> f64 {
        match (self.best_score, self.score) {
            (150.., -100..) => 1.25 * weight,
            (..-50, _) => 0.8 * weight,
            _ => weight,
        }
    }
}
