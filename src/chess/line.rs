//! A start position and legal moves.

use shakmaty::{CastlingMode, Chess, Move, Position, san::San};

use super::{notation, openings::Opening, state::GameState};
use crate::error::{Result, refuse};

/// Far beyond any game that was ever played.
pub(crate) const MAX_PLIES: usize = 2000;

/// A start position and the moves that lead on from it. It cannot hold an illegal move.
///
/// ```
/// use line_sharpness::Line;
///
/// let opening = Line::parse("1.e4 c6 2.d4 d5")?;
/// let ending = Line::parse("4k3/8/8/8/8/8/4P3/4K3 w Kd2 Kd7")?;
/// # Ok::<(), line_sharpness::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Line {
    start: Chess,
    moves: Vec<Move>,
    end: Chess,
}

impl Line {
    pub(crate) fn new(start: Chess) -> Self {
        Self {
            end: start.clone(),
            start,
            moves: Vec::new(),
        }
    }

    /// The usual way to a named position.
    pub(crate) fn of(opening: &Opening) -> Self {
        let mut line = Self::new(Chess::new());
        for san in opening.moves.split(' ') {
            let legal = (san.parse::<San>().ok()).and_then(|san| san.to_move(&line.end).ok());
            (legal.and_then(|legal| line.push(legal).ok()))
                .expect("the build has played these moves");
        }
        line
    }

    pub(crate) fn push(&mut self, next: Move) -> Result<()> {
        if self.moves.len() >= MAX_PLIES {
            refuse!("the line is longer than the limit of {MAX_PLIES} plies");
        }
        if !self.end.is_legal(next) {
            refuse!("{next} is not legal in {}", super::fen::write(&self.end));
        }
        self.end.play_unchecked(next);
        self.moves.push(next);
        Ok(())
    }

    /// As far as these moves are legal and within the limit.
    pub(crate) fn followed_by(&self, moves: &[Move]) -> Self {
        let mut longer = self.clone();
        let _ = moves.iter().try_for_each(|&next| longer.push(next));
        longer
    }

    pub(crate) fn start(&self) -> &Chess {
        &self.start
    }

    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn end_position(&self) -> &Chess {
        &self.end
    }

    /// Every position of the line, with the move played in it. The last has none.
    pub(crate) fn steps(&self) -> Vec<(GameState, Option<Move>)> {
        let mut state = GameState::new(self.start.clone());
        let mut steps = Vec::with_capacity(self.moves.len() + 1);
        for &played in &self.moves {
            let next = state.after(played);
            steps.push((state, Some(played)));
            state = next;
        }
        steps.push((state, None));
        steps
    }

    /// Equal for equal lines, and quick to make.
    pub(crate) fn signature(&self) -> String {
        let moves = self
            .moves
            .iter()
            .map(|played| format!(" {}", played.to_uci(CastlingMode::Chess960)));
        format!(
            "{:?} {}{}",
            self.start.castles().mode(),
            super::fen::write(&self.start),
            moves.collect::<String>()
        )
    }

    /// Such as "1. e4 e5 2. Nf3".
    pub(crate) fn numbered_moves(&self) -> String {
        let sans: Vec<String> = self
            .steps()
            .iter()
            .filter_map(|(state, played)| Some(notation::san(state.position(), (*played)?)))
            .collect();
        notation::numbered(
            self.start.fullmoves().get(),
            self.start.turn().is_black().into(),
            &sans,
        )
    }

    pub(crate) fn end(&self) -> GameState {
        let start = GameState::new(self.start.clone());
        self.moves
            .iter()
            .fold(start, |state, &played| state.after(played))
    }
}
