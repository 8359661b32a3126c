//! A game to review, and what the review makes of its moves.

use std::sync::Arc;

use chrono::NaiveDate;
use shakmaty::Move;

use super::{
    parameters::REVIEW,
    topic::{Kind, Phase, Standing, TimeLeft},
};
use crate::{
    analysis::{Miss, Verdict},
    chess::{openings::Opening, pgn::Game, score::Eval, side::Side, state::GameState},
    human::Player,
    input::clock,
    library::GameFacts,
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
    /// Its address on Lichess or chess.com.
    pub link: Option<String>,
    /// With a day for each move there is no time trouble, whatever the clocks show.
    pub is_daily: bool,
    /// The player's share of the point.
    pub score: Option<f64>,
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
    pub(crate) fn new(id: String, facts: GameFacts, game: Game, player: Player) -> Self {
        Self {
            id,
            date: facts.date(),
            source: facts.source.into(),
            record: facts.record,
            game,
            side: facts.side,
            player,
            opponent: facts.opponent,
            link: facts.link,
            is_daily: facts.is_daily,
            score: facts.score,
        }
    }

    pub(crate) fn opening(&self) -> Option<&'static Opening> {
        self.game.line().end().opening()
    }

    /// When the player came to this ply, which is what their clock showed after their last move.
    pub(crate) fn time_left(&self, ply: usize) -> Option<TimeLeft> {
        let nodes = &self.game.main_line.nodes;
        let shown = |ply: usize| clock::shown_in(&nodes.get(ply)?.comments);
        let at_first = shown(ply % 2).filter(|&seconds| seconds > 0.0 && !self.is_daily)?;
        let left = shown(ply.checked_sub(2).unwrap_or(ply))?;
        Some(TimeLeft::of(left / at_first))
    }
}

impl ReviewedGame {
    /// The errors that repeat each other on moves running, with the one at this ply among them.
    pub(super) fn run_with(&self, ply: usize) -> Vec<(usize, &Moment)> {
        let errors = self
            .moves
            .iter()
            .filter_map(|one| Some((one.ply, one.error()?)));
        let errors = Vec::from_iter(errors);
        let mut runs = errors.chunk_by(|(earlier_ply, earlier), (later_ply, later)| {
            later_ply - earlier_ply <= REVIEW.plies_of_a_run && later.repeats(earlier)
        });
        let run = runs.find(|run| run.iter().any(|&(other, _)| other == ply));
        run.unwrap_or_default().to_vec()
    }

    /// Whether the error at this ply is the costliest of its run.
    pub(crate) fn is_lesson(&self, ply: usize) -> bool {
        let by_cost = |a: &(usize, &Moment), b: &(usize, &Moment)| {
            (a.1.verdict.win_loss()).total_cmp(&b.1.verdict.win_loss())
        };
        let costliest = self.run_with(ply).into_iter().rev().max_by(by_cost);
        costliest.is_some_and(|(other, _)| other == ply)
    }
}

impl ReviewedMove {
    pub(crate) fn error(&self) -> Option<&Moment> {
        (self.moment.as_deref()).filter(|moment| moment.verdict.is_error())
    }

    pub(crate) fn kind_of_error(&self) -> Option<Kind> {
        Some(Kind::of(self.error()?.verdict.why.as_ref()))
    }
}

impl Moment {
    pub(crate) fn miss(&self) -> Option<Miss> {
        Miss::of(&self.verdict, self.own_chance, self.risk)
    }

    /// It misses the same move as the earlier error did, or another mate, or allows the same blow.
    fn repeats(&self, earlier: &Self) -> bool {
        let [own, other] = [self, earlier].map(|moment| &moment.verdict);
        let allows_the_same = own.line.first() == other.line.first()
            && [self, earlier].iter().all(|one| one.has(Theme::HangsPiece));
        own.best().legal == other.best().legal
            || allows_the_same
            || (self.has(Theme::MissedMate) && earlier.has(Theme::MissedMate))
    }

    pub(crate) fn makes_a_puzzle(&self) -> bool {
        self.verdict.best().score.clamped_centipawns() >= REVIEW.least_puzzle_score
    }

    /// What it cost, times how plain it is: peers avoid it, its reason is concrete, and one move solves it.
    pub(crate) fn worth_as_a_puzzle(&self) -> f64 {
        let is_quiet = Kind::of(self.verdict.why.as_ref()) == Kind::Positional;
        let vague = i32::from(is_quiet) + i32::from(!self.also_good.is_empty());
        self.verdict.win_loss() * (1.0 - self.risk / 2.0) * REVIEW.vague_puzzle_share.powi(vague)
    }

    fn has(&self, theme: Theme) -> bool {
        (self.verdict.why.as_ref()).is_some_and(|why| why.themes.contains(&theme))
    }

    pub(crate) fn throws_a_win(&self) -> bool {
        self.has(Theme::ThrowsWin)
    }
}
