//! The checked settings of an analysis.

use super::effort::Effort;
use crate::{
    chess::time_control::TimeControl,
    engine::evaluator::Limit,
    error::{Result, refuse},
    human::{
        Player,
        scale::{RATINGS, Rating},
    },
    metric::classify::Thresholds,
};

pub(crate) const DEFAULT_TIME_CONTROL: [u32; 2] = [600, 0];

/// Everything but the position and the engine that a report depends on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Settings {
    pub limit: Limit,
    pub exhaustive: bool,
    pub effort: Effort,
    pub thresholds: Thresholds,
    pub player: Option<Player>,
    pub metrics: bool,
}

impl Settings {
    /// The limit of a first search, which a small effort lowers.
    pub(crate) fn first_limit(&self) -> Limit {
        self.effort.limit(self.limit)
    }
}

pub(crate) fn player(rating: impl Into<Rating>, time_control: Option<[u32; 2]>) -> Result<Player> {
    let rating = rating.into();
    if !RATINGS.contains(&rating.rating) {
        refuse!(
            "the rating must be from {} to {}, not {rating}",
            RATINGS.start(),
            RATINGS.end()
        );
    }
    let clock = TimeControl(time_control.unwrap_or(DEFAULT_TIME_CONTROL));
    Ok(Player::new(rating, clock))
}
