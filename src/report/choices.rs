//! A position's legal moves, for a board that knows no rules.

use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Chess, Move, Position};

use super::playthrough::change;
use crate::chess::{
    fen, notation,
    side::Side,
    state::{GameState, Status},
};

#[derive(Serialize, JsonSchema)]
pub(crate) struct Choices {
    fen: String,
    turn: Side,
    /// How the game has ended, if it has.
    ending: Option<String>,
    /// The last named position that the line passed, such as "C33 King's Gambit Accepted".
    opening: Option<String>,
    /// The square of a king in check.
    check: Option<String>,
    legal: Vec<Choice>,
    /// The move that the request names.
    named: Option<Choice>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Choice {
    san: String,
    uci: String,
    /// Each square that changes, and the piece that is then on it or "-", as in e2-e4P.
    change: String,
    /// Where else the piece may be dropped to make this move: a king on its rook.
    #[serde(skip_serializing_if = "Option::is_none")]
    onto: Option<String>,
}

impl Choice {
    pub(crate) fn new(position: &Chess, legal: Move) -> Self {
        let mut after = position.clone();
        after.play_unchecked(legal);
        Self {
            san: notation::san(position, legal),
            uci: notation::uci(position, legal),
            change: change(position, &after),
            onto: legal.is_castle().then(|| legal.to().to_string()),
        }
    }

    pub(super) fn along(start: &Chess, moves: &[Move]) -> Vec<Self> {
        let mut position = start.clone();
        let step = |&legal: &Move| {
            let choice = Self::new(&position, legal);
            position.play_unchecked(legal);
            choice
        };
        moves.iter().map(step).collect()
    }
}

impl Choices {
    pub(crate) fn new(state: &GameState, named: Option<Move>) -> Self {
        let position = state.position();
        let turn = Side::from(position.turn());
        let choice = |legal| Choice::new(position, legal);
        let king = position.board().king_of(position.turn());
        Self {
            fen: fen::write(position),
            turn,
            ending: match state.status() {
                Status::Playing => None,
                Status::Checkmate => Some(format!("Checkmate: {} wins.", turn.other().name())),
                _ => Some(format!(
                    "Draw by {}.",
                    state.draw_reason().unwrap_or("stalemate")
                )),
            },
            opening: state
                .opening()
                .map(|opening| format!("{} {}", opening.eco, opening.name)),
            check: king
                .filter(|_| position.is_check())
                .map(|king| king.to_string()),
            legal: position.legal_moves().into_iter().map(choice).collect(),
            named: named.map(choice),
        }
    }
}
