//! Who is to move, and how a model reads that.

use std::ops::RangeInclusive;

use super::scale::{Rating, RatingScale};
use crate::chess::time_control::TimeControl;

/// The ratings of which the training games hold enough. Others count as the nearer end.
pub(crate) const COVERED_RATINGS: RangeInclusive<u16> = 700..=2700;
const RATING_STEP: usize = 200;
/// The lengths of game that the training games cover, in seconds for each player.
const COVERED_SECONDS: RangeInclusive<f64> = 40.0..=7200.0;
/// Players further apart than this are seldom paired.
const COVERED_GAP: i16 = 400;

/// A Lichess rating, the opponent, and the game's time control.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Player {
    pub rating: u16,
    /// What the rating was converted from. The model does not read it.
    pub given: Option<Rating>,
    /// How much higher the opponent is rated: 0 where that is not known.
    pub opponent_lead: i16,
    pub base_seconds: u32,
    pub increment_seconds: u32,
}

impl Player {
    pub(crate) fn new(rating: Rating, clock: TimeControl) -> Self {
        let [base_seconds, increment_seconds] = clock.0;
        Self {
            rating: rating.on(RatingScale::Lichess, clock).rating,
            given: Some(rating).filter(|rating| rating.scale != RatingScale::Lichess),
            opponent_lead: 0,
            base_seconds,
            increment_seconds,
        }
    }

    /// The rating on the scale that the player knows it by.
    pub(crate) fn own_rating(&self) -> Rating {
        self.given.unwrap_or(self.rating.into())
    }

    /// Such as "Lichess 1500", or "chess.com 1100 (about Lichess 1470)".
    pub(crate) fn describe_rating(&self) -> String {
        match self.given {
            Some(given) => format!("{given} (about Lichess {})", self.rating),
            None => format!("Lichess {}", self.rating),
        }
    }

    pub(crate) fn time_control(&self) -> TimeControl {
        TimeControl([self.base_seconds, self.increment_seconds])
    }

    /// The same player, with this clock if one is given.
    pub(crate) fn with_clock(mut self, clock: Option<[u32; 2]>) -> Self {
        [self.base_seconds, self.increment_seconds] = clock.unwrap_or(self.time_control().0);
        self
    }

    /// The same player, facing an opponent of this rating.
    pub(crate) fn against(self, opponent: u16) -> Self {
        let lead = i32::from(opponent) - i32::from(self.rating);
        Self {
            opponent_lead: lead.clamp(i16::MIN.into(), i16::MAX.into()) as i16,
            ..self
        }
    }

    /// Players like this one across the ratings that the data covers, at even steps on their own scale.
    pub(crate) fn across_ratings(self) -> impl Iterator<Item = Self> {
        let scale = self.own_rating().scale;
        let ratings = match scale {
            RatingScale::Lichess => COVERED_RATINGS,
            RatingScale::Chesscom => 400..=2400,
            RatingScale::Fide => 1400..=2400,
        };
        ratings.step_by(RATING_STEP).map(move |rating| Self {
            opponent_lead: self.opponent_lead,
            ..Self::new(Rating { scale, rating }, self.time_control())
        })
    }

    /// The rating as a model reads it: 0 at 1600, and 1 more for each 400 points.
    pub(crate) fn skill(&self) -> f64 {
        let rating = self
            .rating
            .clamp(*COVERED_RATINGS.start(), *COVERED_RATINGS.end());
        (f64::from(rating) - 1600.0) / 400.0
    }

    /// The opponent's lead, in the units of `skill`.
    pub(crate) fn odds(&self) -> f64 {
        f64::from(self.opponent_lead.clamp(-COVERED_GAP, COVERED_GAP)) / 400.0
    }

    /// The time control as a model reads it: 0 at ten minutes, and 1 more for each factor of four.
    pub(crate) fn leisure(&self) -> f64 {
        let seconds = self.time_control().length() as f64;
        (seconds.clamp(*COVERED_SECONDS.start(), *COVERED_SECONDS.end()) / 600.0).log2() / 2.0
    }
}
