//! Practice: puzzles and repertoires as questions, which come back when they are due.

mod deck;
mod question;
mod queue;
mod schedule;
mod session;
#[cfg(test)]
mod tests;

#[cfg(feature = "server")]
pub(crate) use self::question::Bookmark;
pub(crate) use self::{
    deck::Deck,
    question::{AnswerCounts, DrillSummary, Feedback, Grade, Question, QuestionKind},
    queue::{Appetite, Item, NEW_CARDS_A_DAY, Queue},
    schedule::{Attempt, Schedule, epd},
    session::Drill,
};
pub(crate) use crate::library::Card;
