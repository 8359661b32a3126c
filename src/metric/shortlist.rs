//! Which moves a person might play, and how deep each is worth searching.
//!
//! `scripts/bench likely` measures what these rules save and cost.

use shakmaty::Move;

use super::doubt::{Outlook, Trend};

/// The likeliest moves are scored until they hold this much of the chance.
const COVERED_CHANCE: f64 = 0.95;
/// No search stops further short of the full depth.
const MOST_PLIES_SPARED: u8 = 7;
/// The shallowest stop of a quick look, whose moves are searched in a lane.
pub(crate) const QUICK_STOP: u8 = 7;
/// That of a rough look. Such scores do for a sum of chances, but not for a verdict on one move.
pub(crate) const ROUGH_STOP: u8 = 4;
/// A search stops when the move's chance, times the doubt about its class, is below this. It is
/// divided by `GROWTH` for each ply that is left, since shallower plies are so much cheaper.
const TOLERANCE: f64 = 0.24;
const GROWTH: f64 = 1.6;
/// A sacrifice looks bad until it is seen to work.
const FORCING_WEIGHT: f64 = 3.0;
/// A move that scores so many centipawns above the position's own search may be the best after all.
const SURPRISE: i32 = 50;

/// The moves to score, likeliest first, each with its chance.
pub(crate) fn of(guess: &[(Move, f64)]) -> Vec<(Move, f64)> {
    let mut moves = guess.to_vec();
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut covered = 0.0;
    moves.retain(|&(_, chance)| {
        let is_needed = covered < COVERED_CHANCE;
        covered += chance;
        is_needed
    });
    moves
}

pub(crate) fn shallowest_stop(full_depth: u8, least: u8) -> u8 {
    full_depth.saturating_sub(MOST_PLIES_SPARED).max(least)
}

/// Whether a deeper search of a move with this chance would change the risk too little to be made.
pub(crate) fn is_known_well_enough(
    trend: &Trend,
    chance: f64,
    outlook: Outlook,
    boundaries: [f64; 2],
    full_depth: u8,
) -> bool {
    let lead = trend.latest.clamped_centipawns() - outlook.best.clamped_centipawns();
    let plies_left = i32::from(full_depth) - i32::from(trend.depth);
    let weight = if trend.forcing { FORCING_WEIGHT } else { 1.0 };
    lead < SURPRISE
        && weight * chance * trend.doubt(boundaries) < TOLERANCE / GROWTH.powi(plies_left)
}

#[cfg(test)]
mod tests {
    use std::iter;

    use shakmaty::{Chess, Position};

    use super::*;
    use crate::chess::score::{Eval, Score};

    #[test]
    fn the_likeliest_moves_are_taken_until_they_hold_nearly_all_the_chance() {
        let legal = Chess::new().legal_moves();
        let guess: Vec<_> = iter::zip(legal, [0.03, 0.6, 0.01, 0.3, 0.06]).collect();
        assert_eq!(of(&guess), [guess[1], guess[3], guess[4]]);
    }

    #[test]
    fn an_unlikely_move_gets_less_depth_than_a_likely_one() {
        let scores = |centipawns| iter::repeat(Score::new(Eval::Cp(centipawns)));
        let stop = |centipawns, chance| {
            (shallowest_stop(15, 8)..15).find(|&depth| {
                let trend = Trend::new(depth, scores(centipawns), false);
                is_known_well_enough(&trend, chance, Outlook::new(scores(0)), [-50.0, -120.0], 15)
            })
        };
        assert_eq!(stop(-115, 0.01), Some(8));
        assert!(stop(-115, 0.2) > stop(-115, 0.05));
        assert_eq!([stop(-115, 0.9), stop(80, 0.01)], [None, None]);
    }
}
