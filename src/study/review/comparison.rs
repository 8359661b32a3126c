//! A player's errors in one topic, against those expected of their peers in the same positions.

use super::{
    game::{ReviewedGame, ReviewedMove},
    parameters::REVIEW,
    topic::Topic,
};
use crate::metric::evidence::{Counted, NINETEEN_IN_TWENTY};

#[derive(Debug, Clone)]
pub(crate) struct Comparison {
    pub topic: Topic,
    pub moves: usize,
    pub errors: Counted,
}

/// Whether a move belongs to a topic. `place` is its game's, from the oldest.
fn covers(topic: &Topic, place: usize, opening: Option<&Topic>, one: &ReviewedMove) -> bool {
    match topic {
        Topic::All | Topic::Kind(_) => true,
        Topic::Period(places) => places.contains(&place),
        Topic::Phase(phase) => one.phase == *phase,
        Topic::Opening(..) => opening == Some(topic) && one.ply < REVIEW.opening_plies,
        Topic::Standing(standing) => one.standing == *standing,
        Topic::TimeLeft(time_left) => one.time_left == Some(*time_left),
    }
}

pub(super) fn opening_of(game: &ReviewedGame) -> Option<Topic> {
    Some(Topic::Opening(
        game.played.side,
        game.played.opening()?.family(),
    ))
}

/// The game's moves in a topic, each with whether it is one of the topic's errors.
pub(super) fn moves_in<'a>(
    topic: &'a Topic,
    place: usize,
    game: &'a ReviewedGame,
) -> impl Iterator<Item = (&'a ReviewedMove, bool)> {
    let opening = opening_of(game);
    (game.moves.iter())
        .filter(move |one| covers(topic, place, opening.as_ref(), one))
        .map(move |one| match topic {
            Topic::Kind(kind) => (one, one.kind_of_error() == Some(*kind)),
            _ => (one, one.error().is_some()),
        })
}

impl Comparison {
    pub(super) fn new(topic: Topic, games: &[ReviewedGame]) -> Self {
        let expected = |one: &ReviewedMove| match topic {
            Topic::Kind(kind) => one.expected[kind as usize],
            _ => one.expected.iter().sum(),
        };
        let mut moves = 0;
        let mut errors = Counted::default();
        for (place, game) in games.iter().enumerate() {
            let within = Vec::from_iter(moves_in(&topic, place, game));
            if !within.is_empty() {
                moves += within.len();
                errors.add_batch(
                    within.iter().filter(|(_, is_error)| *is_error).count() as f64,
                    within.iter().map(|(one, _)| expected(one)).sum(),
                );
            }
        }
        Self {
            topic,
            moves,
            errors,
        }
    }

    /// Of the player's errors for each of their peers'.
    pub(crate) fn interval(&self) -> Option<[f64; 2]> {
        self.errors.ratio_within(NINETEEN_IN_TWENTY)
    }

    pub(crate) fn is_weakness(&self) -> bool {
        self.errors.actual() >= REVIEW.least_errors
            && (self.errors.ratio_within(REVIEW.beyond_chance))
                .is_some_and(|[low, _]| low > REVIEW.model_margin)
    }

    pub(crate) fn is_strength(&self) -> bool {
        (self.errors.ratio_within(REVIEW.beyond_chance))
            .is_some_and(|[_, high]| high < 1.0 / REVIEW.model_margin)
    }
}
