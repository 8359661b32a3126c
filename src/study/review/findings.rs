//! What the reviewed games come to.

use std::collections::{HashMap, HashSet};

use shakmaty::{Move, zobrist::Zobrist64};

use super::{
    comparison::{self, Comparison},
    game::{Moment, ReviewedGame, ReviewedMove},
    parameters::REVIEW,
    topic::{Kind, Phase, Standing, TimeLeft, Topic},
};
use crate::{
    chess::state::hash,
    engine::evaluator::Work,
    metric::{classify::Class, stakes},
};

pub(crate) struct Review {
    pub player: String,
    /// Oldest first.
    pub games: Vec<ReviewedGame>,
    /// So many more games were wanted when the review was stopped.
    pub unfinished: usize,
    pub work: Work,
}

/// A notable move, and where it was played.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    /// An index into the games.
    pub index: usize,
    pub game: &'a ReviewedGame,
    pub ply: usize,
    pub moment: &'a Moment,
}

/// One mistake in one position, in several games, latest first.
pub(crate) struct Recurrence<'a>(pub Vec<Place<'a>>);

impl<'a> Place<'a> {
    fn of(index: usize, game: &'a ReviewedGame, one: &'a ReviewedMove) -> Option<Self> {
        Some(Self {
            index,
            game,
            ply: one.ply,
            moment: one.moment.as_deref()?,
        })
    }

    /// Equal wherever the same move was played in the same position.
    pub(crate) fn key(&self) -> (Zobrist64, Move) {
        (
            hash(self.moment.state.position()),
            self.moment.verdict.legal,
        )
    }

    /// On how many moves running the player made this error. Only the costliest of them is a lesson.
    pub(crate) fn times_running(&self) -> usize {
        self.game.run_with(self.ply).len()
    }

    pub(super) fn win_loss(&self) -> f64 {
        self.moment.verdict.win_loss()
    }

    pub(crate) fn follows_a_blunder(&self) -> bool {
        let best = stakes::winning_chance(self.moment.verdict.best().score.eval());
        let earlier = self.game.moves.iter().find(|one| one.ply + 2 == self.ply);
        earlier
            .is_some_and(|earlier| best - stakes::winning_chance(earlier.eval) >= REVIEW.least_gift)
    }
}

impl Review {
    /// Of games that were reviewed earlier.
    pub(crate) fn of(player: String, games: Vec<ReviewedGame>) -> Self {
        Self {
            player,
            games,
            unfinished: 0,
            work: Work::default(),
        }
    }

    pub(crate) fn moves(&self) -> usize {
        self.games.iter().map(|game| game.moves.len()).sum()
    }

    pub(crate) fn compare(&self, topic: Topic) -> Comparison {
        Comparison::new(topic, &self.games)
    }

    fn compare_each(&self, topics: impl IntoIterator<Item = Topic>) -> Vec<Comparison> {
        let each = topics.into_iter().map(|topic| self.compare(topic));
        each.filter(|one| one.moves > 0).collect()
    }

    pub(crate) fn periods(&self) -> Vec<Comparison> {
        let games = self.games.len();
        let periods = REVIEW
            .most_periods
            .min(games / REVIEW.least_games_in_a_period);
        let period = |at| Topic::Period(at * games / periods..(at + 1) * games / periods);
        self.compare_each((0..periods).filter(|_| periods > 1).map(period))
    }

    pub(crate) fn phases(&self) -> Vec<Comparison> {
        self.compare_each(Phase::ALL.map(Topic::Phase))
    }

    /// The commonest first.
    pub(crate) fn openings(&self) -> Vec<Comparison> {
        let mut topics = Vec::new();
        for topic in self.games.iter().filter_map(comparison::opening_of) {
            if !topics.contains(&topic) {
                topics.push(topic);
            }
        }
        let mut openings = self.compare_each(topics);
        openings.retain(|one| one.errors.batches() >= REVIEW.least_games_of_an_opening);
        openings.sort_by_key(|one| std::cmp::Reverse(one.errors.batches()));
        openings.truncate(REVIEW.most_openings);
        openings
    }

    pub(crate) fn kinds(&self) -> Vec<Comparison> {
        self.compare_each(Kind::ALL.map(Topic::Kind))
    }

    pub(crate) fn standings(&self) -> Vec<Comparison> {
        self.compare_each(Standing::ALL.map(Topic::Standing))
    }

    pub(crate) fn times_left(&self) -> Vec<Comparison> {
        self.compare_each(TimeLeft::ALL.map(Topic::TimeLeft))
    }

    /// Latest first.
    fn places(&self) -> impl Iterator<Item = Place<'_>> {
        let games = self.games.iter().enumerate().rev();
        games.flat_map(|(index, game)| {
            (game.moves.iter()).filter_map(move |one| Place::of(index, game, one))
        })
    }

    /// Worst first.
    pub(crate) fn errors_in(&self, topic: &Topic) -> Vec<Place<'_>> {
        let mut errors = Vec::new();
        for (index, game) in self.games.iter().enumerate().rev() {
            let wrong = comparison::moves_in(topic, index, game).filter(|(_, is_error)| *is_error);
            let plies = Vec::from_iter(wrong.map(|(one, _)| one.ply));
            let moves = game.moves.iter().filter(|one| plies.contains(&one.ply));
            errors.extend(moves.filter_map(|one| Place::of(index, game, one)));
        }
        errors.sort_by(|a, b| b.win_loss().total_cmp(&a.win_loss()));
        errors
    }

    /// The errors, with those that repeat each other on several moves running as one.
    pub(crate) fn lessons_in(&self, topic: &Topic) -> Vec<Place<'_>> {
        let mut lessons = self.errors_in(topic);
        lessons.retain(|place| place.game.is_lesson(place.ply));
        lessons
    }

    pub(crate) fn errors(&self) -> Vec<Place<'_>> {
        self.errors_in(&Topic::All)
    }

    pub(crate) fn thrown_wins(&self) -> Vec<Place<'_>> {
        let errors = self.errors().into_iter();
        errors.filter(|place| place.moment.throws_a_win()).collect()
    }

    pub(crate) fn unpunished(&self) -> Vec<Place<'_>> {
        let errors = self.errors().into_iter();
        errors.filter(Place::follows_a_blunder).collect()
    }

    /// The hardest first.
    pub(crate) fn finds(&self) -> Vec<Place<'_>> {
        let is_find = |place: &Place| place.moment.verdict.class == Class::Ok;
        let mut finds = Vec::from_iter(self.places().filter(is_find));
        finds.sort_by(|a, b| b.moment.risk.total_cmp(&a.moment.risk));
        finds
    }

    /// The dearest first.
    pub(crate) fn recurrences(&self) -> Vec<Recurrence<'_>> {
        let mut groups: Vec<Vec<Place>> = Vec::new();
        let mut group_of = HashMap::new();
        for place in self.places().filter(|one| one.moment.verdict.is_mistake()) {
            let index = *group_of.entry(place.key()).or_insert(groups.len());
            match groups.get_mut(index) {
                Some(group) if group.last().is_some_and(|last| last.index == place.index) => {}
                Some(group) => group.push(place),
                None => groups.push(vec![place]),
            }
        }
        groups.retain(|group| group.len() > 1);
        groups.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        groups.into_iter().map(Recurrence).collect()
    }

    /// The errors that make puzzles, each position once, the plain and costly first.
    pub(crate) fn homework(&self) -> Vec<Place<'_>> {
        let mut seen = HashSet::new();
        let mut puzzles = self.lessons_in(&Topic::All);
        puzzles.retain(|Place { moment, .. }| {
            moment.makes_a_puzzle() && seen.insert(hash(moment.state.position()))
        });
        puzzles.sort_by(|a, b| {
            (b.moment.worth_as_a_puzzle()).total_cmp(&a.moment.worth_as_a_puzzle())
        });
        puzzles
    }
}

/// In points of winning chance.
pub(super) fn cost(places: &[Place]) -> f64 {
    places.iter().map(Place::win_loss).sum()
}
