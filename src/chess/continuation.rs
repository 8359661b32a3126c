//! Moves that lead on from a position, such as an engine's line.

use shakmaty::{Chess, Move, Position, uci::UciMove};

use super::notation;

/// The moves, up to the first that is not legal.
pub(crate) fn legal_part(start: &Chess, moves: &[UciMove]) -> Vec<Move> {
    let mut position = start.clone();
    let play = |next: &UciMove| {
        let legal = next.to_move(&position).ok()?;
        position.play_unchecked(legal);
        Some(legal)
    };
    moves.iter().map_while(play).collect()
}

/// Legal moves in SAN.
pub(crate) fn sans(start: &Chess, moves: impl IntoIterator<Item = Move>) -> Vec<String> {
    let mut position = start.clone();
    let write = |legal: Move| {
        let san = notation::san(&position, legal);
        position.play_unchecked(legal);
        san
    };
    moves.into_iter().map(write).collect()
}

/// The position after these moves.
pub(crate) fn after(start: &Chess, moves: &[Move]) -> Chess {
    let mut position = start.clone();
    for &played in moves {
        position.play_unchecked(played);
    }
    position
}
