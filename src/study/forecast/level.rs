//! How many mistakes real games have for each one that the model's own games expect.
//!
//! Strong players know their openings better than the model does, and its games drift from theirs.

use shakmaty::{Chess, Position};

use super::usual;
use crate::human::{Player, odds::weighed};

/// `scripts/bench forecast level` writes them.
const WEIGHTS: &[f64] = &include!("level.in");
/// What is special about the opening fades until this ply.
const END_OF_THE_OPENING: f64 = 24.0;

/// For games that go on from a position for so many plies.
pub(crate) fn terms(start: &Chess, player: &Player, plies: usize) -> [f64; 4] {
    let by_number =
        2 * (start.fullmoves().get() as usize - 1) + usize::from(start.turn().is_black());
    // A FEN often lacks its move number.
    let first = by_number.max(usual::plies_to_reach(start.board()));
    let earliness = |ply: usize| (1.0 - ply as f64 / END_OF_THE_OPENING).max(0.0);
    let early = (first..first + plies).map(earliness).sum::<f64>() / plies.max(1) as f64;
    [1.0, player.skill(), early, early * player.skill()]
}

pub(crate) fn of(terms: &[f64]) -> f64 {
    weighed(terms, WEIGHTS).exp()
}
