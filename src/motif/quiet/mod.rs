//! Reasons for a mistake whose lines show no mate and no clear gain of material.
//!
//! Each rule looks for one thing that the move allows or misses, and checks it against the line of
//! the best move. It gives a weight, about in pawns, and the heaviest finding is told. The weights
//! were chosen on the errors of club players.

mod aim;
mod allowed;
mod case;
mod gambit;
mod king;
mod missed;
mod pawns;
mod pieces;
mod principles;
mod trade;

use shakmaty::Chess;

use self::case::Finding;
pub(super) use self::{case::Case, gambit::gambit};
use super::{
    evidence::passed,
    material::takings,
    reason::{Reason, Theme},
    sequence::Sequence,
};

const WEIGHT_OF_A_PAWN: f64 = 2.0;
const RULES: [fn(&Case) -> Option<Finding>; 21] = [
    allowed::lost_piece,
    allowed::piece_for_pawns,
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
}
