//! The searches that were made for one position. The list only grows, and all that is said of the
//! position follows from it.

use shakmaty::{Move, Position};

use super::settings::Settings;
use crate::{
    chess::{
        score::{Mover, Outcome, Score},
        state::GameState,
    },
    engine::evaluator::{Evaluation, Iteration},
    metric::confirmation::History,
};

/// So shallow a search takes less time than `ucinewgame`. It is also the deepest that the human
/// model asks how a move looks at.
pub(super) const GLANCE_DEPTH: u8 = 5;

pub(super) struct Searches<'a> {
    pub question: &'a Question<'a>,
    /// The search of the position itself, which comes before any other.
    pub position: Evaluation,
    /// In the order in which they were asked for.
    pub later: Vec<Search>,
    /// Each move at the first few depths, by an engine that knew no better. A lane's searches
    /// cannot show the human model how a move looks at first.
    pub glances: Vec<(Move, Evaluation)>,
}

/// All that decides which searches a position gets.
pub(super) struct Question<'a> {
    pub state: &'a GameState,
    pub settings: &'a Settings,
    /// The moves to score with their chances, if not all.
    pub shortlist: Option<Vec<(Move, f64)>>,
    /// Endgame tables give every score.
    pub is_exact: bool,
}

pub(super) enum Search {
    Move(MoveSearch),
    /// The position again, and deeper.
    Deeper(Evaluation),
}

/// A search of the position after a move.
pub(super) struct MoveSearch {
    pub legal: Move,
    pub purpose: Purpose,
    /// `None` if the move ends the game, and the rules gave its score.
    pub evaluation: Option<Evaluation>,
    pub score: Score<Mover>,
    /// It captures, promotes or checks.
    pub is_forcing: bool,
    /// If endgame tables gave its score: the mover's result were there no fifty-move rule.
    pub unhurried: Option<Outcome>,
}

/// Why a move was searched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It is legal, or on the shortlist.
    First,
    /// The same, in a lane.
    InLane,
    /// It was left out or stopped early, and turns out to matter.
    Again,
    /// Its score jumped at the last depth, or is too shallow to clear a move that was played.
    Settle,
    /// It is about to be called a mistake, or the move that makes one of another.
    Confirm,
}

impl Question<'_> {
    /// The move that a search of the position chose.
    pub(super) fn choice(&self, search: &Evaluation) -> Option<Move> {
        let chosen = search.last().variation.first()?;
        chosen.to_move(self.state.position()).ok()
    }

    pub(super) fn is_forcing(&self, legal: Move) -> bool {
        legal.is_capture() || legal.is_promotion() || self.state.after(legal).position().is_check()
    }
}

impl Purpose {
    pub(super) fn is_first(self) -> bool {
        matches!(self, Self::First | Self::InLane)
    }
}

impl MoveSearch {
    /// Shallowest first. A move that ends the game has none.
    pub(super) fn iterations(&self) -> &[Iteration] {
        (self.evaluation.as_ref()).map_or(&[], |evaluation| &evaluation.iterations)
    }

    pub(super) fn reached_its_limit(&self) -> bool {
        (self.evaluation.as_ref()).is_none_or(|evaluation| evaluation.complete)
    }
}

/// A move's scores, from the search of the position after it.
pub(super) fn move_history(iterations: &[Iteration]) -> History {
    history(iterations, |one| one.score.of_previous_move())
}

/// The best move's scores, from a search of the position itself.
pub(super) fn position_history(iterations: &[Iteration]) -> History {
    history(iterations, |one| one.score.of_chosen_move())
}

fn history(iterations: &[Iteration], score: impl Fn(&Iteration) -> Score<Mover>) -> History {
    History {
        depth: iterations.last().map_or(1, |last| last.depth),
        latest_first: iterations.iter().rev().map(score).collect(),
    }
}
