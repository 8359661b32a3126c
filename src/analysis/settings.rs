//! The checked settings of an analysis.

use std::ops::RangeInclusive;

use super::effort::Effort;
use crate::{
    engine::evaluator::Limit,
    error::{Result, refuse},
    human::Player,
    metric::classify::Thresholds,
};

pub(crate) const RATINGS: RangeInclusive<u16> = 100..=4000;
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

pub(crate) fn player(rating: u16, time_control: Option<[u32; 2]>) -> Result<Player> {
    if !RATINGS.contains(&rating) {
        refuse!(
            "the rating must be from {} to {}, not {rating}",
            RATINGS.start(),
            RATINGS.end()
        );
    }
    let [base_seconds, increment_seconds] = time_control.unwrap_or(DEFAULT_TIME_CONTROL);
    Ok(Player {
        rating,
        opponent_lead: 0,
        base_seconds,
        increment_seconds,
    })
}

/// The base time and increment of PGN's `300+2`, `600`, `40/7200:3600` or `1/86400`.
pub(crate) fn time_control(text: &str) -> Option<[u32; 2]> {
    let first_period = text.split(':').next()?.rsplit('/').next()?;
    let (base, increment) = first_period.split_once('+').unwrap_or((first_period, "0"));
    Some([base.trim().parse().ok()?, increment.trim().parse().ok()?])
        .filter(|&times| times != [0, 0])
}
