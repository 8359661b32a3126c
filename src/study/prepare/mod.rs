//! What to play against an opponent: a small repertoire, and what their games give away.

mod exploration;
mod goal;
mod habits;
mod lookahead;
mod parameters;
mod preparation;
mod scouting;
mod syllabus;
#[cfg(test)]
mod tests;
mod valuation;

pub(crate) use self::{
    goal::Goal,
    habits::{Habit, Habits, WeakSpot},
    preparation::{Preparation, Prepared},
    scouting::RepeatedMistake,
};
pub(super) use self::{lookahead::Lookahead, valuation::Path};
