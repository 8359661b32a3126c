//! Lines of moves in words.

use shakmaty::{Chess, Move, Position};

use crate::{
    analysis::Verdict,
    chess::{continuation, notation},
};

/// So much of an engine's line is shown.
pub(super) const REFUTATION_PLIES: usize = 5;

/// Such as "3... d5 4. exd5".
pub(crate) fn numbered(position: &Chess, moves: &[Move]) -> String {
    let sans = continuation::sans(position, moves.iter().copied());
    let number = position.fullmoves().get();
    notation::numbered(number, position.turn().is_black().into(), &sans)
}

/// The first few moves of an engine's line.
pub(super) fn beginning(line: &[Move]) -> &[Move] {
    &line[..line.len().min(REFUTATION_PLIES)]
}

/// The move, and the first few of the engine's line after it.
pub(super) fn with_its_line(verdict: &Verdict) -> Vec<Move> {
    verdict.with_line(1 + REFUTATION_PLIES)
}
