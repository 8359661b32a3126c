//! A peer's chance of each kind of error in one position, from a quick look at it.
//!
//! Bad moves that change nothing in a decided game are left out.

use super::topic::Kind;
use crate::{
    analysis::{Analysis, Verdict},
    chess::score::Eval,
    human::errors::{self, Suspect},
    metric::stakes,
};

/// What a bad move is taken to lose, where it is too unlikely to be scored.
const UNSCORED_LOSS_CENTIPAWNS: i32 = 300;

/// For each of `Kind::ALL`.
pub(super) fn errors(quick_look: &Analysis) -> [f64; errors::KINDS] {
    let mut expected = errors::among_unscored(unscored_risk(quick_look));
    for verdict in &quick_look.moves {
        if let Some(suspect) = suspect(quick_look, verdict) {
            let played = quick_look.chance_of(verdict.legal).unwrap_or(0.0);
            for (sum, chance) in expected.iter_mut().zip(suspect.errors()) {
                *sum += played * chance;
            }
        }
    }
    expected
}

/// Nothing if the move cannot be an error.
pub(crate) fn suspect(quick_look: &Analysis, verdict: &Verdict) -> Option<Suspect> {
    let bad_chance = quick_look.risk.as_ref()?.bad_chance_of(verdict.legal);
    let may_be = bad_chance > 0.0 && would_matter(quick_look, verdict.score.clamped_centipawns());
    may_be.then(|| Suspect {
        bad_chance,
        loss: verdict.loss / quick_look.settings.thresholds.bad,
        lead: verdict.best().score.clamped_centipawns(),
        kind: Kind::of(verdict.reason(&quick_look.state).as_ref()) as usize,
    })
}

/// The chance of a bad move that matters, among those that are too unlikely to be scored.
pub(crate) fn unscored_risk(quick_look: &Analysis) -> f64 {
    let (Some(risk), Some(best)) = (&quick_look.risk, quick_look.best()) else {
        return 0.0;
    };
    let fallen = best.score.clamped_centipawns() - UNSCORED_LOSS_CENTIPAWNS;
    f64::from(would_matter(quick_look, fallen)) * risk.of_unscored()
}

/// Whether a move with this score would matter, were it to prove bad.
fn would_matter(quick_look: &Analysis, centipawns: i32) -> bool {
    let best = quick_look.moves[0].score;
    let [_, bad_from] = quick_look.settings.thresholds.boundaries(best);
    stakes::matters(best.eval(), Eval::Cp(centipawns.min(bad_from as i32)))
}
