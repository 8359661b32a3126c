//! The chance that a bad-looking move proves to be an error in a review, and of which kind.
//!
//! The risk counts whatever Lichess's evaluations would call bad, their noise included. A review
//! counts only the errors that it confirms, which are about half as many. `scripts/train-risk` fits
//! the weights to such confirmations.

use super::odds::{logistic, logit, weighed};

/// The kinds of error that a review tells apart. It gives them their order.
pub(crate) const KINDS: usize = 4;
const WEIGHTS: &[f64] = &include!("errors_confirmed.in");
/// For each kind that a quick look shows, the errors of each kind that come of one that is expected.
/// The last row is for moves without a score: the errors for each such move that is bad.
const PROVE_TO_BE: [[f64; KINDS]; KINDS + 1] = include!("errors_kinds.in");

/// A scored move, as a quick look shows it.
pub(crate) struct Suspect {
    pub bad_chance: f64,
    /// Its loss, as a share of the loss from which a move is bad.
    pub loss: f64,
    /// The best move's score, in centipawns.
    pub lead: i32,
    /// The place of the kind of error that it seems to be.
    pub kind: usize,
}

impl Suspect {
    /// The chance that it is an error of each kind, if it is played.
    pub(crate) fn errors(&self) -> [f64; KINDS] {
        let confirmed = logistic(weighed(&self.terms(), WEIGHTS));
        PROVE_TO_BE[self.kind].map(|share| confirmed * share)
    }

    /// What the weights weigh.
    pub(crate) fn terms(&self) -> Vec<f64> {
        let lead = (f64::from(self.lead) / 400.0).clamp(-1.5, 1.5);
        let mut terms = vec![logit(self.bad_chance), self.loss.ln_1p(), lead, lead.abs()];
        terms.extend((0..KINDS).map(|kind| f64::from(kind == self.kind)));
        terms.push(1.0);
        terms
    }
}

/// The chance of an error of each kind, given that of a bad move among those without a score.
pub(crate) fn among_unscored(risk: f64) -> [f64; KINDS] {
    PROVE_TO_BE[KINDS].map(|share| risk * share)
}
