//! A peer's chance of each kind of error in one position, from a glance at it.
//!
//! The risk counts whatever Lichess's evaluations would call bad, their noise included. A review
//! counts only the errors that it confirms, which are about half as many. The constants were fitted
//! to that on the players of `scripts/bench review --tuning`.

use super::topic::Kind;
use crate::{
    analysis::Analysis,
    chess::score::Eval,
    human::odds::{logistic, logit},
    metric::stakes,
};

/// The logit of being confirmed: a constant, and the weights of the logit of being bad, of the
/// player's lead in pawns, and of their skill.
const CONFIRMED: [f64; 4] = [-2.24, 0.77, 0.18, -0.21];
const MOST_LEAD: f64 = 4.0;
/// What an error proves to be when a glance shows no tactic in it, for each of `Kind::ALL`.
const KINDS_OF_UNEXPLAINED: [f64; 4] = [0.07, 0.12, 0.07, 0.72];
/// How often a move that is too unlikely to be scored is an error of each kind, and what it then loses.
const KINDS_OF_UNSCORED: [f64; 4] = [0.16, 0.04, 0.09, 0.11];
const UNSCORED_LOSS_CENTIPAWNS: i32 = 300;

/// For each of `Kind::ALL`. Bad moves that change nothing in a decided game are left out.
pub(super) fn errors(glance: &Analysis) -> [f64; 4] {
    let mut expected = [0.0; 4];
    let Some(risk) = &glance.risk else {
        return expected;
    };
    let best = glance.moves[0].score;
    let [_, bad_from] = glance.settings.thresholds.boundaries(best);
    let would_matter =
        |centipawns: i32| stakes::matters(best.eval(), Eval::Cp(centipawns.min(bad_from as i32)));
    let lead = (f64::from(best.clamped_centipawns()) / 100.0).clamp(-MOST_LEAD, MOST_LEAD);
    let mut add = |chance: f64, kinds: [f64; 4]| {
        for (sum, share) in expected.iter_mut().zip(kinds) {
            *sum += chance * share;
        }
    };

    for verdict in &glance.moves {
        let bad_chance = risk.bad_chance_of(verdict.legal);
        if bad_chance > 0.0 && would_matter(verdict.score.clamped_centipawns()) {
            let terms = [1.0, logit(bad_chance), lead, risk.player.skill()];
            let confirmed = logistic(terms.iter().zip(CONFIRMED).map(|(a, b)| a * b).sum());
            let kinds = match Kind::of(verdict.reason(&glance.state).as_ref()) {
                Kind::Positional => KINDS_OF_UNEXPLAINED,
                seen => Kind::ALL.map(|kind| f64::from(kind == seen)),
            };
            add(risk.chance_of(verdict.legal) * confirmed, kinds);
        }
    }
    if would_matter(best.clamped_centipawns() - UNSCORED_LOSS_CENTIPAWNS) {
        add(risk.unscored_chance(), KINDS_OF_UNSCORED);
    }
    expected
}
