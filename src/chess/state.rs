//! A position with as much of its past as the rules and the engines need.

use std::{num::NonZeroU32, sync::Arc};

use serde::{Deserialize, Serialize};
use shakmaty::{
    CastlingMode, Chess, EnPassantMode, Move, Position, Square, uci::UciMove, zobrist::Zobrist64,
};

use super::{fen, openings::Opening};

/// From this halfmove clock on, a search may run into the fifty-move rule.
const CLOCK_THAT_MATTERS: u32 = 40;
/// With so few men, a win can take most of the fifty moves, and tables can see it. Any clock matters.
const MEN_IN_TABLES: usize = 7;
pub(crate) const FIFTY_MOVES: u32 = 100;
/// How many of the last moves a state remembers, for the model of human play.
pub(crate) const RECENT_PLIES: usize = 6;

/// Whether the game goes on.
///
/// ```
/// use line_sharpness::{PositionReport, Status};
///
/// fn is_drawn(report: &PositionReport) -> bool {
///     matches!(report.status, Status::Stalemate | Status::Draw)
/// }
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// There is a move to make.
    Playing,
    /// The side to move is mated.
    Checkmate,
    /// The side to move has no move and is not in check.
    Stalemate,
    /// Dead material, a third repetition or the fifty-move rule.
    Draw,
}

#[derive(Debug, Clone)]
pub(crate) struct GameState {
    position: Chess,
    /// The latest first.
    recent: [Option<Move>; RECENT_PLIES],
    /// The position after the last capture or pawn move: nothing before it can recur.
    origin: Arc<Chess>,
    since_origin: Option<Arc<Past>>,
    has_repeated: bool,
    occurrences: usize,
    /// A draw could have been claimed and was not, so none is until the next capture or pawn move.
    is_played_on: bool,
    opening: Option<&'static Opening>,
}

/// A move, and through `earlier` those before it. The states of a tree share their common past.
#[derive(Debug)]
struct Past {
    played: Move,
    played_in: Zobrist64,
    earlier: Option<Arc<Past>>,
}

/// What an engine is told about a position. Two ways into one position give equal values,
/// unless their history can change the score.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct CanonicalPosition {
    pub fen: String,
    pub moves: Vec<UciMove>,
    /// `Chess960` only if the castling rights cannot be said in standard chess.
    pub mode: CastlingMode,
    /// The position after `moves`.
    pub reached: Chess,
}

impl GameState {
    pub(crate) fn new(position: Chess) -> Self {
        Self {
            origin: Arc::new(position.clone()),
            opening: Opening::at(&position),
            position,
            recent: [None; RECENT_PLIES],
            since_origin: None,
            has_repeated: false,
            occurrences: 1,
            is_played_on: false,
        }
    }

    pub(crate) fn position(&self) -> &Chess {
        &self.position
    }

    /// The state after a legal move.
    pub(crate) fn after(&self, legal: Move) -> Self {
        let mut position = self.position.clone();
        position.play_unchecked(legal);
        let mut recent = self.recent;
        recent.rotate_right(1);
        recent[0] = Some(legal);
        if legal.is_zeroing() {
            let new = Self::new(position);
            return Self {
                recent,
                opening: new.opening.or(self.opening),
                ..new
            };
        }
        let earlier = self.since_origin.clone();
        let since_origin = Some(Arc::new(Past {
            played: legal,
            played_in: hash(&self.position),
            earlier,
        }));
        let reached = hash(&position);
        // Further back than fifty moves, the game is drawn anyway.
        let earlier = self
            .past()
            .take(FIFTY_MOVES as usize)
            .filter(|past| past.played_in == reached)
            .count();
        Self {
            opening: Opening::at(&position).or(self.opening),
            position,
            recent,
            origin: Arc::clone(&self.origin),
            since_origin,
            has_repeated: self.has_repeated || earlier > 0,
            occurrences: earlier + 1,
            is_played_on: self.is_played_on,
        }
    }

    /// The state in which a move was made, and so one in which nobody claimed a draw.
    pub(crate) fn played_on(&self) -> Self {
        Self {
            is_played_on: self.is_played_on || self.draw_reason().is_some(),
            ..self.clone()
        }
    }

    /// Latest first.
    fn past(&self) -> impl Iterator<Item = &Past> {
        std::iter::successors(self.since_origin.as_deref(), |past| past.earlier.as_deref())
    }

    /// The last named position that the game has passed.
    pub(crate) fn opening(&self) -> Option<&'static Opening> {
        self.opening
    }

    pub(crate) fn last_move(&self) -> Option<Move> {
        self.recent[0]
    }

    /// The last few moves, the latest first.
    pub(crate) fn recent_moves(&self) -> impl Iterator<Item = Move> {
        self.recent.into_iter().flatten()
    }

    /// The square on which the last move captured.
    pub(crate) fn just_captured_on(&self) -> Option<Square> {
        self.last_move()
            .filter(|last| last.is_capture())
            .map(Move::to)
    }

    pub(crate) fn status(&self) -> Status {
        match (
            self.position.legal_moves().is_empty(),
            self.position.is_check(),
        ) {
            (true, true) => Status::Checkmate,
            (true, false) => Status::Stalemate,
            _ if self.draw_reason().is_some() => Status::Draw,
            _ => Status::Playing,
        }
    }

    /// How many moves there are to score: none once the game is over.
    pub(crate) fn choices(&self) -> usize {
        if self.draw_reason().is_some() {
            0
        } else {
            self.position.legal_moves().len()
        }
    }

    /// The rule that draws the game although a move is possible.
    pub(crate) fn draw_reason(&self) -> Option<&'static str> {
        if self.position.is_insufficient_material() {
            Some("insufficient material")
        } else if self.is_played_on {
            None
        } else if self.occurrences >= 3 {
            Some("threefold repetition")
        } else if self.position.halfmoves() >= FIFTY_MOVES {
            Some("the fifty-move rule")
        } else {
            None
        }
    }

    pub(crate) fn canonical(&self) -> CanonicalPosition {
        let history_matters = self.has_repeated || self.position.halfmoves() >= CLOCK_THAT_MATTERS;
        let (start, played, halfmoves) = if self.is_played_on {
            // Given its past, an engine would score every move as a draw.
            (&self.position, Vec::new(), 0)
        } else if history_matters {
            (
                &*self.origin,
                self.past().collect(),
                self.origin.halfmoves(),
            )
        } else {
            let is_ending = self.position.board().occupied().count() <= MEN_IN_TABLES;
            let halfmoves = if is_ending {
                self.position.halfmoves()
            } else {
                0
            };
            (&self.position, Vec::new(), halfmoves)
        };
        let mut setup = start.to_setup(EnPassantMode::Legal);
        setup.halfmoves = halfmoves;
        setup.fullmoves = NonZeroU32::MIN;
        let mode = CastlingMode::detect(&setup);
        CanonicalPosition {
            fen: fen::write_for_engine(setup, mode),
            moves: played
                .iter()
                .rev()
                .map(|past| past.played.to_uci(mode))
                .collect(),
            mode,
            reached: self.position.clone(),
        }
    }
}

/// Equal for positions that are the same under the repetition rule.
pub(crate) fn hash(position: &Chess) -> Zobrist64 {
    position.zobrist_hash(EnPassantMode::Legal)
}

pub(crate) fn is_pawn_ending(position: &Chess) -> bool {
    let board = position.board();
    board.occupied() == board.kings() | board.pawns()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::line::Line;

    fn state(text: &str) -> GameState {
        Line::parse(text).unwrap().end()
    }

    #[test]
    fn transpositions_make_one_request() {
        let (one, other) = (
            state("Nf3 Nf6 d4 d5").canonical(),
            state("d4 d5 Nf3 Nf6").canonical(),
        );
        assert_eq!((&one.fen, &one.moves), (&other.fen, &other.moves));
        assert!(one.fen.ends_with(" 0 1") && one.moves.is_empty());
    }

    #[test]
    fn history_is_sent_after_a_repetition_or_late_on_the_clock() {
        assert_eq!(
            state("e4 e5 Nf3 Nf6 Ng1 Ng8 Nc3").canonical().moves.len(),
            5
        );
        let late = state("4k3/8/8/8/8/8/8/R3K3 w - - 39 70 Ra2").canonical();
        assert_eq!(
            (late.fen.as_str(), late.moves.len()),
            ("4k3/8/8/8/8/8/8/R3K3 w - - 39 1", 1)
        );
    }

    #[test]
    fn an_ending_keeps_its_clock() {
        let ending = state("6N1/8/8/8/8/8/3B4/K2k4 w - - 37 60 Bf4").canonical();
        assert_eq!(ending.fen, "6N1/8/8/8/5B2/8/8/K2k4 b - - 38 1");
        assert!(ending.moves.is_empty());
    }

    #[test]
    fn the_rules_end_games() {
        for (text, status) in [
            ("f3 e5 g4 Qh4", Status::Checkmate),
            ("7k/5Q2/6K1/8/8/8/8/8 b - -", Status::Stalemate),
            ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", Status::Playing),
            ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", Status::Draw),
            ("4k3/8/8/8/8/8/8/N3K3 w - -", Status::Draw),
            ("4k3/8/4K3/8/8/8/8/R7 w - - 99 70 Ra2", Status::Draw),
            ("4k3/8/4K3/8/8/8/8/R7 w - - 99 70 Ra8", Status::Checkmate),
        ] {
            assert_eq!(state(text).status(), status, "{text}");
        }
    }
}
