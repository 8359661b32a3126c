//! Scores inside the search: centipawns, with mates beyond them.

use crate::chess::score::Eval;

pub(super) const MAX_PLY: usize = 128;
/// The side to move has mated. A mate that is n plies away is worth n less.
pub(super) const MATE: i32 = 32_000;
pub(super) const INFINITE: i32 = MATE + 1;
pub(super) const DRAW: i32 = 0;
/// A deep search by Stockfish makes more of a lead than the shallow ones that the network was trained
/// on, and most of a small one. So a lead is scaled, and gets a bonus that is half reached at
/// `HALF_BONUS_LEAD`. `scripts/bench builtin scale` checks them.
const SCALE_PERCENT: i32 = 106;
const LEADERS_BONUS: i32 = 40;
const HALF_BONUS_LEAD: i32 = 50;
/// A reported score keeps this much of the last depth's, but moves no more than the second figure by it.
const STEADYING_PERCENT: i32 = 45;
const MOST_STEADYING: i32 = 15;

pub(super) fn mated_at(ply: usize) -> i32 {
    ply as i32 - MATE
}

pub(super) fn is_mate(value: i32) -> bool {
    value.abs() >= MATE - 2 * MAX_PLY as i32
}

pub(super) fn is_loss(value: i32) -> bool {
    value < 0 && is_mate(value)
}

pub(super) fn to_eval(value: i32) -> Eval {
    if is_mate(value) {
        Eval::Mate(value.signum() * ((MATE - value.abs() + 1) / 2))
    } else {
        let bonus = LEADERS_BONUS * value / (value.abs() + HALF_BONUS_LEAD);
        Eval::Cp(value * SCALE_PERCENT / 100 + bonus)
    }
}

/// Values waver from depth to depth, and a blend is nearer to a deep one than the last alone. A mate
/// and a dead draw are what they are.
pub(super) fn steadied(value: i32, before: i32) -> i32 {
    if value == DRAW || is_mate(value) {
        return value;
    }
    value + ((before - value) * STEADYING_PERCENT / 100).clamp(-MOST_STEADYING, MOST_STEADYING)
}
