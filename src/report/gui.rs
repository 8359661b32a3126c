//! A position and its forecast in one line each, for the `info string` of a GUI.

use shakmaty::Move;

use super::{forecast::verdict, mistake::Mistake, phrases::percent};
use crate::{analysis::Analysis, chess::notation, study::forecast::Forecast};

/// `claim` is the rule by which a draw can be claimed. `risks` has the opponent's risk after each of some sound moves.
pub(crate) fn position(analysis: &Analysis, claim: Option<&str>, risks: &[(Move, f64)]) -> String {
    let (position, counts) = (analysis.position(), analysis.counts());
    let mut words = String::from_iter(
        claim.map(|rule| format!("A draw can be claimed by {rule}; this is if play goes on. ")),
    );
    if let Some(sharpness) = analysis.sharpness() {
        words += &format!("Sharpness {sharpness:.2} ");
    }
    words += &format!(
        "({} ok, {} inaccurate, {} bad).",
        counts.ok, counts.inaccurate, counts.bad
    );
    if let Some(risk) = &analysis.risk {
        let rating = risk.player.own_rating();
        words += &format!(" Risk {} at {rating}.", percent(risk.blunder));
    }
    words += &match analysis.traps.first() {
        Some(trap) => format!(
            " Trap: {}",
            Mistake::new(position, trap).as_trap(analysis.chance_of(trap.legal))
        ),
        None => " No trap.".to_owned(),
    };
    if !risks.is_empty() {
        let each = (risks.iter())
            .map(|&(legal, risk)| format!("{} {}", notation::san(position, legal), percent(risk)));
        words += &format!(" Their risk after {}.", Vec::from_iter(each).join(", "));
    }
    words
}

pub(crate) fn forecast(forecast: &Forecast) -> String {
    format!(
        "Forecast: index {:.2}, {}; in {} plies White makes {:.2} mistakes and Black {:.2}.",
        forecast.index(),
        verdict(forecast),
        forecast.plies,
        forecast.mistakes.white,
        forecast.mistakes.black
    )
}
