//! One player's games, against what their peers would have done in the same positions.

mod advice;
mod comparison;
pub(crate) mod expectation;
mod findings;
mod game;
pub(crate) mod parameters;
mod reviewer;
#[cfg(test)]
mod tests;
mod topic;

pub(crate) use self::{
    advice::{Advice, Subject},
    comparison::Comparison,
    findings::{Place, Recurrence, Review},
    game::{Moment, PlayedGame, ReviewedGame, ReviewedMove},
    parameters::USUAL_GAMES,
    reviewer::Reviewer,
    topic::{Kind, Phase, Standing, TimeLeft, Topic},
};
