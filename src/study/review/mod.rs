//! One player's games, against what their peers would have done in the same positions.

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
    comparison::Comparison,
    findings::{Advice, Place, Recurrence, Review},
    game::{Moment, PlayedGame, ReviewedGame},
    reviewer::Reviewer,
    topic::{Kind, Phase, Standing, TimeLeft, Topic},
};
