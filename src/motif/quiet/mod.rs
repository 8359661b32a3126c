//! Reasons for a mistake whose lines show no mate and no clear gain of material.
//!
//! Each rule looks for one thing that the move allows or misses, and checks it against the line of
//! the best move. It gives a weight, about in pawns, and the heaviest finding is told. The weights
//! were chosen on the errors of club players.

mod aim;
mod allowed;
mod gambit;
mod king;
mod missed;
mod pawns;
mod pieces;
mod principles;
mod trade;

use shakmaty::{Chess, Color, Move, Position};

pub(super) use self::gambit::gambit;
use super::{
    evidence::{Evidence, passed},
    material::takings,
    reason::{Reason, Theme},
    sequence::Sequence,
};

/// A mistake, with its two lines.
pub(super) struct Case<'a> {
    pub played: Move,
    /// The opponent's line after it, and the line of the best move.
    pub refutation: &'a Sequence,
    pub better: &'a Sequence,
    /// In centipawns for the mover: after the best move, and after this one.
    pub best_score: i32,
    pub score: i32,
    pub evidence: &'a Evidence,
}

struct Finding {
    weight: f64,
    theme: Theme,
    text: String,
}

const WEIGHT_OF_A_PAWN: f64 = 2.0;
const RULES: [fn(&Case) -> Option<Finding>; 20] = [
    allowed::lost_piece,
    allowed::ignored_threat,
    allowed::lost_pawn,
    allowed::strong_reply,
    king::exposed,
    king::attacked,
    king::outplayed_in_the_ending,
    missed::attack_on_the_king,
    missed::strong_move,
    pawns::weakened,
    pawns::passed_pawn,
    pieces::chased,
    pieces::misplaced,
    principles::slow_development,
    principles::released_tension,
    principles::released_pin,
    principles::seventh_rank,
    missed::later_gain,
    trade::bad_trade,
    trade::missed_trade,
];

impl Finding {
    fn new(weight: f64, theme: Theme, text: String) -> Option<Self> {
        Some(Self {
            weight,
            theme,
            text,
        })
    }
}

impl Case<'_> {
    /// `None` is an honest "no simple reason". `pawn` is what the lines say of a single pawn, which
    /// only a weighty finding comes before.
    pub(super) fn reason(&self, pawn: Option<Reason>) -> Option<Reason> {
        let findings = RULES.iter().filter_map(|rule| rule(self));
        let heaviest = findings.rev().max_by(|a, b| a.weight.total_cmp(&b.weight));
        if pawn.is_some()
            && heaviest
                .as_ref()
                .is_none_or(|one| one.weight <= WEIGHT_OF_A_PAWN)
        {
            return pawn;
        }
        let found = trade::wrong_capture(self, heaviest.as_ref()).or(heaviest)?;
        let is_about_material = matches!(found.theme, Theme::HangsPiece | Theme::MissedCapture);
        let reason = Reason::new(found.theme, found.text);
        Some(reason.with((!is_about_material).then_some(Theme::Positional)))
    }

    /// The positions whose searches show what each side threatens: before the move, after the reply,
    /// and after the best move. What a capture threatens is only to go on capturing.
    pub(super) fn positions_to_probe(&self) -> Vec<Chess> {
        let after_quiet = |line: &Sequence| {
            let first = line.moves.first().filter(|&&first| takings(first) == 0);
            first.and_then(|_| passed(line.after(0)))
        };
        let positions = [
            passed(self.before()),
            after_quiet(self.refutation),
            after_quiet(self.better),
        ];
        positions.into_iter().flatten().collect()
    }

    fn loss(&self) -> i32 {
        self.best_score - self.score
    }

    fn before(&self) -> &Chess {
        self.better.before(0)
    }

    fn after(&self) -> &Chess {
        self.refutation.before(0)
    }

    fn us(&self) -> Color {
        self.before().turn()
    }

    fn best(&self) -> Move {
        self.better.moves[0]
    }

    fn reply(&self) -> Option<Move> {
        self.refutation.moves.first().copied()
    }

    /// The reply, unless the opponent plays that after the best move too.
    fn own_reply(&self) -> Option<Move> {
        self.reply()
            .filter(|reply| self.better.moves.get(1) != Some(reply))
    }

    /// The positions so many plies from before the move, in the refutation and in the better line.
    fn ends(&self, plies: usize) -> [&Chess; 2] {
        [
            self.refutation
                .before((plies - 1).min(self.refutation.moves.len())),
            self.better.before(plies.min(self.better.moves.len())),
        ]
    }

    /// A player who stood better has more likely missed something, and one who stood worse allowed it.
    fn weight_of_a_miss(&self, weight: f64) -> f64 {
        match (self.best_score, self.score) {
            (150.., -100..) => 1.25 * weight,
            (..-50, _) => 0.8 * weight,
            _ => weight,
        }
    }
}
