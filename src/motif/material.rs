//! Material as players count it, and what captures do to it. Only legal captures count.

use shakmaty::{Chess, Move, Position, Role, Square};

/// In centipawns. A loss that is larger is about more than a pawn.
pub(super) const MOST_FOR_A_PAWN: i32 = 350;
/// How many captures are tried after a line's end. It also bounds the work in crowded positions.
const SETTLING_PLIES: u8 = 4;

pub(super) const fn points(role: Role) -> i32 {
    match role {
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen => 9,
        Role::King => 100,
    }
}

/// What a move wins before any reply.
pub(super) fn takings(played: Move) -> i32 {
    played.capture().map_or(0, points) + played.promotion().map_or(0, |role| points(role) - 1)
}

pub(super) fn after(position: &Chess, legal: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(legal);
    next
}

/// What a move wins once both sides have captured on its square for as long as that pays.
pub(super) fn exchange(position: &Chess, legal: Move) -> i32 {
    takings(legal) - to_be_won_on(&after(position, legal), legal.to())
}

/// What the side to move can win by capturing on a square.
pub(super) fn to_be_won_on(position: &Chess, square: Square) -> i32 {
    position
        .capture_moves()
        .into_iter()
        .filter(|capture| capture.to() == square)
        .min_by_key(|&capture| (points(capture.role()), -takings(capture)))
        .map_or(0, |cheapest| exchange(position, cheapest).max(0))
}

/// The captures that are still due in a position where an engine's line breaks off: those that
/// take back after the `last` move, or win more than a pawn, since a pawn may well be poisoned.
pub(super) fn captures_due(position: &Chess, last: Option<Move>) -> Vec<Move> {
    best_captures(position, last, SETTLING_PLIES).1
}

fn best_captures(position: &Chess, last: Option<Move>, plies: u8) -> (i32, Vec<Move>) {
    const TRIED: usize = 3;
    let mut best = (0, Vec::new());
    if plies == 0 {
        return best;
    }
    let owed = last.filter(|last| last.is_capture()).map(Move::to);
    let mut winning: Vec<(i32, Move)> = position
        .legal_moves()
        .into_iter()
        .filter(|&candidate| takings(candidate) > 0)
        .map(|candidate| (exchange(position, candidate), candidate))
        .filter(|&(gain, capture)| gain > 1 || (gain > 0 && owed == Some(capture.to())))
        .collect();
    winning.sort_by_key(|&(gain, _)| -gain);
    for (_, capture) in winning.into_iter().take(TRIED) {
        let (lost, mut line) = best_captures(&after(position, capture), Some(capture), plies - 1);
        let gain = takings(capture) - lost;
        if gain > best.0 {
            line.insert(0, capture);
            best = (gain, line);
        }
    }
    best
}
