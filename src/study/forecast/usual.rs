//! How many mistakes a usual game has, by Lichess's evaluations of rapid games.

use shakmaty::{Board, Chess, Position};

use crate::human::{Player, odds::logistic};

/// For some plies, counted from 0: the ply, and the logit of a mistake there, as a constant and the
/// weight of the player's skill. `scripts/bench forecast fit` writes them.
const KNOTS: &[[f64; 3]] = &include!("usual.in");
/// In a usual game a piece or pawn is captured about once in so many plies.
const PLIES_FOR_A_CAPTURE: usize = 4;

/// Both sides' mistakes in so many plies, from `first` on.
pub(super) fn mistakes(player: &Player, first: usize, plies: usize) -> f64 {
    let chance = |ply: usize| {
        let ply = (ply as f64).min(KNOTS[KNOTS.len() - 1][0]);
        let after = KNOTS.partition_point(|knot| knot[0] < ply).max(1);
        let [before, after] = [KNOTS[after - 1], KNOTS[after]];
        let share = (ply - before[0]) / (after[0] - before[0]);
        let term = |index: usize| before[index] + share * (after[index] - before[index]);
        logistic(term(1) + term(2) * player.skill())
    };
    (first..first + plies).map(chance).sum()
}

/// About how many plies a game takes to get to this board: a move for each piece that has left
/// home, or the time that its captures take.
pub(super) fn plies_to_reach(board: &Board) -> usize {
    let start = Chess::new();
    let moved = board
        .iter()
        .filter(|&(square, piece)| start.board().piece_at(square) != Some(piece));
    let captured = 32usize.saturating_sub(board.occupied().count());
    (moved.count() + 2 * captured).max(PLIES_FOR_A_CAPTURE * captured)
}
