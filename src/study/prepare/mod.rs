//! What to play against an opponent: a small repertoire, and what their games give away.

mod exploration;
mod goal;
mod habits;
mod lookahead;
mod parameters;
mod preparation;
mod scouting;
mod steering;
mod syllabus;
#[cfg(test)]
mod tests;
mod valuation;

pub(crate) use self::{
    goal::Goal,
    habits::{Habit, Habits, WeakSpot},
    preparation::{Outlook, Preparation, Prepared},
    scouting::RepeatedMistake,
    steering::Steering,
};
pub(super) use self::{lookahead::Lookahead, valuation::Path};
