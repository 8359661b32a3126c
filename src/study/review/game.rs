//! A game to review, and what the review makes of its moves.

use std::sync::Arc;

use chrono::NaiveDate;
use shakmaty::Move;

use super::topic::{Kind, Phase, Standing, TimeLeft};
use crate::{
    analysis::{Miss, Verdict},
    chess::{openings::Opening, pgn::Game, score::Eval, side::Side, state::GameState},
    human::Player,
    input::clock,
    motif::Theme,
};

#[derive(Clone)]
pub(crate) struct PlayedGame {
    /// It is the same in every run, and in every export of the game.
    pub id: String,
    pub source: Arc<str>,
    /// In its source, from 1.
    pub record: u64,
    pub game: Game,
    /// The side of the player under review.
    pub side: Side,
    pub player: Player,
    pub opponent: Option<String>,
    pub date: Option<NaiveDate>,
    /// With a day for each move there is no time trouble, whatever the clocks show.
    pub is_daily: bool,
}

pub(crate) struct ReviewedGame {
    pub played: PlayedGame,
    /// The player's moves, but for those that were forced.
    pub moves: Vec<ReviewedMove>,
}

pub(crate) struct ReviewedMove {
    pub ply: usize,
    pub phase: Phase,
    pub standing: Standing,
    pub time_left: Option<TimeLeft>,
    /// The eval after it, from the player's view.
    pub eval: Eval,
    /// A peer's chance of an error here, for each of `Kind::ALL`.
    pub expected: [f64; 4],
    /// If it is a mistake or a find, confirmed at the full depth.
    pub moment: Option<Box<Moment>>,
}

pub(crate) struct Moment {
    /// Before the move.
    pub state: GameState,
    pub verdict: Verdict,
    /// The chance that a peer plays a bad move here.
    pub risk: f64,
    /// The chance that a peer plays this move, and the best.
    pub own_chance: f64,
    pub best_chance: f64,
    /// For an error: the other moves that would have done, by a quick look at every move.
    pub also_good: Vec<Move>,
}

impl PlayedGame {
    pub(crate) fn opening(&self) -> Option<&'static Opening> {
        self.game.line().end().opening()
    }

    /// When the player came to this ply, which is what their clock showed after their last move.
    pub(super) fn time_left(&self, ply: usize) -> Option<TimeLeft> {
        let nodes = &self.game.main_line.nodes;
        let shown = |ply: usize| clock::shown_in(&nodes.get(ply)?.comments);
        let at_first = shown(ply % 2).filter(|&seconds| seconds > 0.0 && !self.is_daily)?;
        let left = shown(ply.checked_sub(2).unwrap_or(ply))?;
        Some(TimeLeft::of(left / at_first))
    }
}

impl ReviewedMove {
    pub(crate) fn error(&self) -> Option<&Moment> {
        (self.moment.as_deref()).filter(|moment| moment.verdict.is_error())
    }

    pub(super) fn kind_of_error(&self) -> Option<Kind> {
        Some(Kind::of(self.error()?.verdict.why.as_ref()))
    }
}

impl Moment {
    pub(crate) fn miss(&self) -> Option<Miss> {
        Miss::of(self.verdict.class, self.own_chance, self.risk)
    }

    pub(super) fn throws_a_win(&self) -> bool {
        let why = self.verdict.why.as_ref();
        why.is_some_and(|why| why.themes.contains(&Theme::ThrowsWin))
    }
}
