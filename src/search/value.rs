//! Scores inside the search: centipawns, with mates beyond them.

use crate::chess::score::Eval;

pub(super) const MAX_PLY: usize = 128;
/// The side to move has mated. A mate that is n plies away is worth n less.
pub(super) const MATE: i32 = 32_000;
pub(super) const INFINITE: i32 = MATE + 1;
pub(super) const DRAW: i32 = 0;
/// Stockfish's deep scores are a little larger than the shallow ones that the evaluation was
/// fitted to. `scripts/bench builtin scale` measures by how much.
const SCALE_PERCENT: i32 = 106;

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
        Eval::Cp(value * SCALE_PERCENT / 100)
    }
}
