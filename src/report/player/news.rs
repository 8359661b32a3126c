//! What an update has changed.

use crate::{
    engine::evaluator::Work,
    library::ErrorTotals,
    study::{departures::Departures, overview::Overview},
};

pub(crate) struct Updated {
    pub players: Vec<News>,
    pub work: Work,
}

/// What an update has done for one player.
pub(crate) struct News {
    pub overview: Overview,
    pub new_games: usize,
    /// Of the games that it reviewed, which may have been fetched earlier.
    pub reviewed: Vec<ErrorTotals>,
    /// In the games that were waiting for a review.
    pub departures: Departures,
}
